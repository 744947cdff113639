"""Inequalities and scaling laws, compared exactly or in ball arithmetic."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hsgd_theory import FORMULAS, holder, noise, statement
from hsgd_theory.evaluate import approximation, holds
from hsgd_theory.parameters import alpha, nu, p, z
from tests.theory.strategies import points, values, vectors

vv, vw, ww, c = sympy.symbols("vv vw ww c")
SUM = (vv + 2 * vw + ww) ** (p / 2)
HOLDER = sympy.Le(SUM, vv ** (p / 2) + p * vw * vv ** (p / 2 - 1) + c * ww ** (p / 2))
POWER_MEAN = sympy.Le(SUM, 2 ** (p - 1) * (vv ** (p / 2) + ww ** (p / 2)))
few = settings(max_examples=4, suppress_health_check=list(HealthCheck))


def gram(v, w):
    pairs = {"vv": (v, v), "vw": (v, w), "ww": (w, w)}
    return {name: sum(a * b for a, b in zip(*pair, strict=True)) for name, pair in pairs.items()}


@pytest.mark.parametrize("dimensions", [(1, 1), (2, 5), (6, 49), (50, 50)], ids=str)
@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(
    data=st.data(),
    order=values("p"),
    along=st.integers(-12, 3),
    spread=st.sampled_from([0, Fraction(1, 99), 1]),
)
def test_holder_inequalities(dimensions, data, order, along, spread):
    dimension = data.draw(st.integers(*dimensions))
    v, other = data.draw(vectors(dimension).filter(any)), data.draw(vectors(dimension))
    point = gram(v, [along * a + spread * b for a, b in zip(v, other, strict=True)]) | {"p": order}
    assert holds(POWER_MEAN, point)
    assert holds(HOLDER, point | {"c": holder.constant})
    assert holds(HOLDER, point | {"c": holder.sharp_constant, "s": holder.worst_ratio})


@given(values("p"))
def test_no_smaller_constant_than_the_sharp_one_will_do(order):
    at = {"p": order, "s": holder.worst_ratio}
    worst = Fraction(5) if order == 2 else approximation(holder.s, at)
    smaller = holder.sharp_constant * (1 - sympy.Rational(1, 10**30))
    assert not holds(HOLDER, at | gram([1], [-worst]) | {"c": smaller})


@given(values("p"), values("delta"))
def test_three_point_noise_is_centred_with_unit_moment(order, probability):
    atoms, at = noise.three_point_atoms(z), {"p": order, "z": probability}
    for moment, expected in (
        (lambda x: 1, 1),
        (lambda x: x, 0),
        (lambda x: sympy.Abs(x, evaluate=False) ** p, 1),
    ):
        assert holds(sympy.Eq(sum(moment(x) * weight for x, weight in atoms), expected, evaluate=False), at)


def test_pareto_moment_is_the_integral_of_its_tail():
    at = {alpha: sympy.Rational(7, 4), p: sympy.Rational(5, 4)}
    above_one = sympy.integrate((2 * p * z ** (p - 1) * noise.pareto_tail).subs(at), (z, 1, sympy.oo))
    assert 1 + above_one == noise.pareto_moment.subs(at)


@few
@given(values("p").filter(lambda x: x < 2), values("eps"))
def test_the_repaired_stable_tail_bound_holds(index, threshold):
    assert holds(
        sympy.Ge(noise.stable_tail, noise.stable_tail_lower, evaluate=False), {"alpha": index, "z": threshold}
    )


def test_the_printed_stable_constants_fail():
    at = {"alpha": Fraction(3, 2), "z": 4, "p": Fraction(5, 4)}
    assert holds(sympy.Lt(noise.stable_tail, noise.stable_tail_lower_printed, evaluate=False), at)
    assert holds(noise.stable_sigma_printed < 0, at)


@pytest.mark.parametrize("name", ["strongly-convex", "nonconvex"])
@few
@given(data=st.data())
def test_the_sharper_form_is_below_the_printed_one(name, data):
    printed = statement(f"{name}-printed")
    assert holds(
        sympy.Le(statement(name).polynomial, printed.polynomial, evaluate=False), data.draw(points(printed))
    )


@few
@given(points(statement("convex")))
def test_the_sharp_convex_bound_is_below_the_papers(point):
    sharp, printed = (statement(name).polynomial for name in ("convex-sharp", "convex"))
    assert holds(sympy.Le(sharp, printed, evaluate=False), point)


length, height = sympy.symbols("length height")
SLOPE = height / length
BOUND_UNITS = {
    "convex": height,
    "cone": height,
    "smooth": height,
    "clip": height,
    "normalised": SLOPE,
    "strongly": height ** (p / 2),
    "nonconvex": SLOPE**2,
    "minibatch": SLOPE**p,
    "nonconvex-lower": sympy.Integer(1),
    "two": length,
}


@pytest.mark.parametrize(
    "formula", [each for each in FORMULAS if len(each.parameters) > 2], ids=lambda f: f.name
)
@few
@given(data=st.data(), units=st.fixed_dictionaries({"length": values("D"), "height": values("D")}))
def test_bounds_scale_with_their_units(formula, data, units):
    point = data.draw(points(formula).filter(lambda at: formula.kind != "lower" or at.get("decay") != 0))
    smoothness = nu if "nu" in point else 2 if "B" in point else p
    unit = dict.fromkeys(["G", "M", "sigma", "eps", "threshold"], SLOPE) | dict.fromkeys(
        ["L", "ell"], height / length**smoothness
    )
    unit |= {"D": length, "R": length, "Delta": height, "mu": SLOPE / length, "eta": length / SLOPE}
    unit |= {"K": SLOPE**p / height} | ({"eta": length} if "normalised" in formula.name else {})
    scaled = formula.polynomial.xreplace(
        {sympy.Symbol(name): sympy.Symbol(name) * unit[name] for name in unit}
    )
    expected = BOUND_UNITS.get(formula.name) or BOUND_UNITS[formula.name.split("-")[0]]
    error = sympy.Abs(scaled - expected * formula.polynomial, evaluate=False)
    assert holds(sympy.Le(error * 10**40, scaled, evaluate=False), point | units)
