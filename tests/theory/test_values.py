import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
import sympy
from flint import ctx
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hsgd_theory import FORMULAS, InputError, bound, noise, statement
from hsgd_theory.balls import ball
from hsgd_theory.evaluate import decimal, holds, value
from hsgd_theory.parameters import T, p, t, z
from tests.theory import independent
from tests.theory.strategies import points

REFERENCE = tomllib.loads((Path(__file__).parents[1] / "reference" / "bounds.toml").read_text())["bound"]
CONVEX = dict(p="3/2", G=3, D=5, R=2, T=1000, eta="2/3", decay="2/3")
CONE = dict(noise="stable", p=1.5, alpha=1.75, G=3, R=2, T=100, delta=0.01)
SMOOTH = dict(p=2, L=1, sigma=1, K=1, Delta=1, D=1, R=1, T=9, B=1, eta=0.5, decay=0)
LOWER = dict(p=2, nu=2, L=1, G=1, sigma=1, Delta=1, eta="1/2", decay="1/2", eps="1/50")


def close(actual, expected, digits):
    return actual == expected or abs(actual / expected - 1) < mpmath.mpf(10) ** -digits


def check_against_independent(name, precision=90, **parameters):
    printed = decimal(bound(name, **parameters).value)
    with mpmath.workdps(precision):
        assert close(mpmath.mpf(printed), independent.value(name, **parameters), 16)


@pytest.mark.parametrize("row", REFERENCE, ids=lambda row: f"{row['name']} {row['settings']}")
def test_reference_values(row):
    result = bound(row["name"], **dict(word.split("=") for word in row["settings"].split()))
    assert close(result.value, mpmath.mpf(row["value"]), 15)


@pytest.mark.parametrize(
    "formula", [each for each in FORMULAS if each.name != "stable-tail"], ids=lambda f: f.name
)
@settings(max_examples=6, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_agrees_with_an_independent_formula_far_into_the_corners(formula, data):
    law = {"noise": formula.noise} if formula.noise else {}
    check_against_independent(formula.name, **law, **data.draw(points(formula, decades=12)))


@pytest.mark.parametrize(
    ("alpha", "z"),
    [
        ("1.5", "-0.7"),
        ("1.0001", "1"),
        ("1.999999999999", "14"),
        ("1.2", "1e-9"),
        ("1.9", "1e12"),
        ("2", "100"),
    ],
)
def test_stable_tail_agrees_with_zolotarevs_integral(alpha, z):
    check_against_independent("stable-tail", precision=50, alpha=alpha, z=z)


def test_stable_tail_far_out_is_its_first_asymptotic_term():
    far = {"alpha": Fraction(3, 2), "z": Fraction(10**400)}
    assert close(value(noise.stable_tail, far), value(noise.K / noise.alpha * z**-noise.alpha, far), 15)


def test_stable_tail_ball_holds_the_known_value():
    with ctx.workprec(256):
        tail = ball(noise.stable_tail, {"alpha": Fraction(3, 2), "z": 4})
    assert tail.str(30, radius=False) == "0.0305754562114095147060025732340"


@pytest.mark.parametrize("offset", [0, Fraction(1, 10**40), -Fraction(1, 10**18)])
@pytest.mark.parametrize("T", [1, 2, 10**100])
def test_at_and_next_to_the_critical_decay(offset, T):
    check_against_independent("convex", **CONVEX | {"decay": Fraction(2, 3) + offset, "T": T})


def test_a_huge_decay_leaves_the_first_step():
    assert close(
        bound("convex", **CONVEX | {"decay": "1e50"}).value, bound("convex", **CONVEX | {"T": 1}).value, 15
    )


def test_constant_steps_are_held_off_for_ever_or_only_by_the_slope():
    assert bound("nonconvex-lower", **LOWER | {"decay": 0}).value == mpmath.inf
    # Here tau = r_eps exactly, which is not enough.
    assert float(bound("nonconvex-lower", **LOWER | {"decay": 0, "eta": "1/4", "eps": "1/8"})) == 32


def test_ties_between_irrational_sides_are_equalities():
    sides, at = (z ** (1 / p), (z**2) ** (1 / (2 * p))), {"z": Fraction(3), "p": Fraction(7, 5)}
    assert holds(sympy.Le(*sides), at)
    assert not holds(sympy.Lt(*sides), at)
    assert holds(sympy.Lt(sides[0], sides[1] + T), at | {"T": Fraction(1, 10**3000)})


def test_piecewise_takes_one_branch_and_short_sums_are_added_up():
    expression = sympy.Piecewise((1 / z, z > 0), (sympy.Sum(t * (T - t), (t, 1, T)), True))
    assert value(expression, {"z": 0, "T": 4}) == 10
    assert value(expression, {"z": 4, "T": 4}) == 0.25


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("convex", CONVEX | {"p": 1}, r"p = 1 is out of range.*\(1, 2\]"),
        ("convex", CONVEX | {"T": 0}, "T = 0 is out of range.*an integer >= 1"),
        ("convex", CONVEX | {"T": 2.5}, "T = 2.5 is out of range"),
        ("convex", CONVEX | {"T": 10**4000}, "over 4,000 digits"),
        ("convex", CONVEX | {"G": float("nan")}, "G = 'nan' is not a finite number.*> 0"),
        ("convex", CONVEX | {"R": 6}, "needs R <= D, which fails at D = 5, R = 6"),
        ("convex", CONVEX | {"decy": 1}, "unknown parameter 'decy' .did you mean decay"),
        ("convex", CONVEX | {"noise": "stable"}, "takes no parameter 'noise'"),
        ("convex", {"p": 2}, "missing G .*; D "),
        ("convx", CONVEX, "did you mean convex"),
        ("cone-lower", CONE | {"alpha": 1.5}, "needs alpha > p, which fails at alpha = 1.5, p = 1.5"),
        ("cone-lower", CONE | {"alpha": 2}, "needs alpha < 2"),
        ("cone-lower", CONE | {"delta": 0.2}, "needs delta <= 1/8"),
        ("cone-lower", CONE | {"noise": None}, "missing noise"),
        ("cone-lower", CONE | {"noise": "gauss"}, "choose from three-point, pareto, stable"),
        ("cone-lower", CONE | {"noise": "three-point"}, "unknown parameter 'alpha'"),
        ("strongly-convex-printed", dict(p=2, G=1, mu=1, T=9), "needs p < 2"),
        ("minibatch", dict(p=2, sigma=1, L=3, Delta=1, T=1, B=1, eta=0.34), "eta <= 1/L.*0.34 and 0.333"),
        ("minibatch-printed", dict(p=2, sigma=1, L=1, Delta=1, T=21600, B=7199), "7200"),
        ("smooth-convex", SMOOTH | {"eta": 1}, r"needs L\*eta < 1"),
        ("smooth-convex", SMOOTH | {"K": 2}, "< 1, which fails at .* sides are 1.0 and 1"),
        ("clip-convex-probability", CONVEX | {"threshold": 7.5, "delta": 0.1}, r"eta\*threshold/D < 1"),
        ("nonconvex-lower", LOWER | {"eps": "1/2"}, "needs eps < G/2"),
        ("nonconvex-lower", LOWER | {"Delta": "1/1000"}, "needs eps.*Delta = 0.001"),
        ("nonconvex-lower", LOWER | {"decay": "1e-2000"}, "exponent has over 1,000 digits"),
    ],
)
def test_bad_input_gets_one_message(name, parameters, message):
    with pytest.raises(InputError, match=message):
        bound(name, **parameters)


def test_threads_get_full_precision_and_leave_it_as_it_was():
    def at(digits):
        return bound(
            "convex", log10=True, **CONVEX | {"decay": Fraction(2, 3) + Fraction(1, 10**digits)}
        ).value

    cases, before, interval = [1, 30, 90] * 10, (ctx.prec, mpmath.mp.prec), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            found = list(pool.map(at, cases))
    finally:
        sys.setswitchinterval(interval)
    assert (ctx.prec, mpmath.mp.prec) == before
    assert found == list(map(at, cases))


def test_results_are_immutable_and_show_themselves():
    result = bound("holder-constant", p=2)
    assert repr(result) == "holder-constant(p=2) = 1.0"
    assert result._repr_latex_() == r"$\displaystyle 2^{2 - p} = 1.0$"
    assert "R <= D" in repr(statement("convex"))
    with pytest.raises(AttributeError):
        result.value = 0
    with pytest.raises(TypeError):
        result.parameters["p"] = 1
