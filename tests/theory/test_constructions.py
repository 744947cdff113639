"""The constructions' defining properties, compared in exact or ball arithmetic."""

from fractions import Fraction
from itertools import product

import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st
from sympy import Abs, Eq, sqrt

from hsgd_theory.bounds.nonconvex_lower import H1, tau
from hsgd_theory.constructions import cone, slope, two_point
from hsgd_theory.evaluate import approximation, holds, value
from hsgd_theory.noise import three_point_atoms
from hsgd_theory.parameters import PARAMETERS, Delta, G, L, R, T, eps, eta, nu, p, sigma, t
from hsgd_theory.schedules import step
from hsgd_theory.stationarity import moreau_envelope

x, w = cone.x, sympy.Symbol("w")
positive = st.fractions(Fraction(1, 50), 20, max_denominator=50)
reals = st.fractions(-5, 5, max_denominator=40)


def parameters(*names, **others):
    """Moderate values from the declared domains."""

    def inside(name):
        domain = PARAMETERS[name].domain
        values = (
            positive if domain.high is None else st.fractions(domain.low, domain.high, max_denominator=20)
        )
        return values.filter(domain.__contains__)

    return st.fixed_dictionaries({**{name: inside(name) for name in names}, **others})


def same(left, right):
    return Eq(left, right, evaluate=False)


def remainder(construction):
    return construction.objective.subs(x, w) - construction.objective - construction.gradient * (w - x)


RAMP_REMAINDER, SLOPE_REMAINDER = remainder(cone), remainder(slope)


@given(parameters("L", a=positive, x=reals, w=reals))
def test_the_ramp_is_convex_and_smooth(values):
    assert holds(RAMP_REMAINDER >= 0, values)
    assert holds(L / 2 * (w - x) ** 2 >= RAMP_REMAINDER, values)
    assert holds(cone.objective >= cone.minimum, values)


@given(parameters("L", "nu", "Delta", s=positive, y=reals, x=reals, w=reals))
def test_the_slope_is_convex_and_holder_smooth(values):
    assert holds(SLOPE_REMAINDER >= 0, values)
    assert holds(L / nu * Abs(w - x) ** nu >= SLOPE_REMAINDER, values)


@given(parameters("L", "nu", "Delta", "eps", share=st.fractions(0, 1, max_denominator=5)))
def test_neither_slope_falls_further_than_delta(values):
    values["eps"] /= 20
    assume(holds(H1, values))
    values["covered"] = values["share"] * values["Delta"] / (8 * values["eps"] ** 2)
    for instance in (slope.PRINTED, slope.REPAIRED):
        assert holds(instance.at(slope.minimum) >= 0, values)
        assert holds(instance.s > eps, values)


@given(parameters("L", "nu", "G"), st.integers(1, 50), st.randoms(use_true_random=False))
def test_the_bowl_is_convex_and_holder_smooth_in_any_dimension(values, dimension, random):
    u, v = ([Fraction(random.randint(-20, 20), 20) for _ in range(dimension)] for _ in "uv")
    assume(any(u))
    uu, uv, vv = sympy.symbols("uu uv vv")
    for name, left, right in (("uu", u, u), ("uv", u, v), ("vv", v, v)):
        values[name] = sum(i * j for i, j in zip(left, right, strict=True))
    at_u, at_v, slope_u = (
        part.xreplace({two_point.r: sqrt(square)})
        for part, square in ((two_point.objective, uu), (two_point.objective, vv), (two_point.gradient, uu))
    )
    excess = at_v - at_u - slope_u * (uv - uu) / sqrt(uu)
    assert holds(excess >= 0, values)
    assert holds(excess <= L / nu * (uu - 2 * uv + vv) ** (nu / 2), values)


def mean(atoms, function):
    return sum(probability * function(atom) for atom, probability in atoms)


@given(
    parameters("p", "nu", "L", "G", "eta", share=st.fractions(Fraction(1, 10), 1, max_denominator=10)),
    positive,
)
def test_the_two_point_oracle_from_its_atoms(values, ratio):
    values["sigma"] = values["share"] * values["G"]
    values["r"] = ratio / 5 * approximation(tau, values)
    assume(holds(two_point.is_noisy, values))
    atoms, gradient, r = two_point.atoms, two_point.gradient, two_point.r
    assert holds(same(mean(atoms, lambda g: g), gradient), values)
    assert holds(mean(atoms, lambda g: Abs(g - gradient, evaluate=False) ** p) <= (sigma / 2) ** p, values)
    for g, probability in atoms:
        assert holds(probability > 0, values)
        assert holds(same(Abs(r - eta * g, evaluate=False), sympy.Min(r, tau)), values)
    if holds(r > tau, values):
        assert holds(mean(atoms, lambda g: g**p) <= G**p, values)
    else:  # g_minus is 0, and a ball around 0 has no power
        assert holds(two_point.probability_plus * two_point.g_plus**p <= G**p, values)


@given(parameters("p", "G", "R", Gamma=positive, x=reals), st.integers(8, 10**9), st.integers(1, 1000))
def test_the_three_point_oracle_from_its_atoms(values, rarity, horizon):
    values |= {"delta": Fraction(1, rarity), "T": horizon, "k": horizon}
    instance = cone.REPAIRED["three-point"]
    atoms = [
        (instance.scale * atom, chance) for atom, chance in three_point_atoms(cone.three_point_probability)
    ]
    assert holds(same(mean(atoms, lambda xi: xi), 0), values)
    size, chance = atoms[-1]
    assert holds(same(2 * chance * size**p, cone.noise_norm["three-point"] ** p), values)
    # The slope is steepest, and the moment largest, left of 0.
    assert holds(mean(atoms, lambda xi: Abs(xi - instance.a, evaluate=False) ** p) <= G**p, values)


@pytest.mark.parametrize("noise", cone.REPAIRED)
@given(parameters("G", "R", Gamma=positive), st.integers(8, 10**9))
def test_the_repaired_cone_instance_has_the_prescribed_data(noise, values, rarity):
    values |= {"p": Fraction(5, 4), "alpha": Fraction(3, 2), "T": 100, "delta": Fraction(1, rarity)}
    instance = cone.REPAIRED[noise]
    assert holds(same(instance.a + instance.scale * cone.unit_norm[noise], G), values)
    assert holds(same(instance.at(cone.minimiser) - instance.start, R), values)
    assert holds(same(instance.a * R, instance.gap), values)


@pytest.mark.parametrize("method", cone.coefficients)
def test_the_cone_coefficients_reproduce_the_method(method):
    beta, horizon = cone.beta, 4
    g = sympy.symbols(f"g1:{horizon + 1}")
    iterates, momentum = [0], 0
    for index, g_t in enumerate(g, 1):
        momentum = beta * momentum + g_t
        direction = {"heavy-ball": momentum, "nesterov": g_t + beta * momentum}.get(method, g_t)
        iterates.append(iterates[-1] - step(index) * direction)
    output = sum(iterates[:-1]) / horizon if method == "mean" else iterates[-1]
    gamma = [cone.coefficients[method].subs({T: horizon, t: index + 1}).doit() for index in range(horizon)]
    assert sympy.expand(output + sum(c * g_t for c, g_t in zip(gamma, g, strict=True))) == 0


def test_three_point_noise_reaches_the_gap_with_probability_delta():
    values = {"p": Fraction(3, 2), "G": 1, "R": 1, "T": 3, "k": 3, "Gamma": 3, "delta": Fraction(1, 50)}
    instance = cone.REPAIRED["three-point"]
    fixed = {name: approximation(getattr(instance, name), values) for name in ("a", "L")}
    atoms = [
        (approximation(instance.scale * atom, values), approximation(chance, values))
        for atom, chance in three_point_atoms(cone.three_point_probability)
    ]
    reached = 0
    for path in product(atoms, repeat=3):
        at, chance = approximation(instance.start, values), 1
        for xi, probability in path:
            at, chance = at - approximation(cone.gradient, {**fixed, "x": at}) - xi, chance * probability
        reached += chance * holds(cone.objective - cone.minimum >= instance.gap, {**values, **fixed, "x": at})
    assert values["delta"] <= reached < 8 * values["delta"]


def numbers(names, row):
    return dict(zip(names.split(), map(Fraction, row.split()), strict=True))


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("2 2 1 1 1 1/2 1/4", "0.5 0.125 0.25 0.146446609406726 0.853553390593274 0.146446609406726 0.0625"),
        (
            "3/2 3/2 1 2 2 1/2 1/2",
            "2 0.666666666666667 0.5 0.292893218813452 1.70710678118655 0.146446609406726 0.274671028366952",
        ),
        (
            "5/4 7/4 2 3 2 1/10 1/20",
            "0.858535681914999 0.551915795516785 0.177827941003892 0 1 0.177827941003892 0.234163513174301",
        ),
    ],
)
def test_values_of_the_two_point_instance(row, expected):
    values = numbers("p nu L G sigma eta r", row)
    names = ("r_H", "C", "gradient", "g_minus", "g_plus", "probability_plus")
    central = mean(two_point.atoms, lambda g: Abs(g - two_point.gradient, evaluate=False) ** p)
    found = [float(value(each, values)) for each in (*(getattr(two_point, name) for name in names), central)]
    assert holds(two_point.is_noisy, values)
    assert found == pytest.approx(list(map(float, expected.split())), rel=1e-13)


@pytest.mark.parametrize(
    ("row", "start", "width"),
    [
        ("2 1 1 1/50", 1.4142135623731, 0.04),
        ("3/2 1 1 1/10", 1.65096362444731, 0.04),
        ("7/4 2 2 1/5", 1.52013854091435, 0.116960709528515),
    ],
)
def test_values_of_the_start_and_of_the_slopes_width(row, start, width):
    values = numbers("nu L Delta eps", row)
    assert float(value(two_point.start, values)) == pytest.approx(start, rel=1e-13)
    assert holds(same(two_point.inner_piece.subs(two_point.r, two_point.start), Delta), values)
    assert float(value(slope.PRINTED.at(slope.width), values)) == pytest.approx(width, rel=1e-13)


def test_the_moreau_envelope_on_the_bowls_outer_piece():
    F = sympy.lambdify(two_point.r, two_point.objective.subs({nu: sympy.Rational(3, 2), L: 1, G: 2}), "math")
    envelope, (proximal,) = moreau_envelope(lambda y: F(abs(y[0])), [10], rho=4, nu=1.5)
    assert (envelope - F(10), proximal) == pytest.approx((-1 / 48, 10 - 1 / 16), rel=1e-6)
