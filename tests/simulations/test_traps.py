"""The slope and the two-point instance meet their bounds with equality, where doubles easily go wrong."""

import math
from fractions import Fraction

import jax
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from hsgd_theory import evaluate
from hsgd_theory.bounds import nonconvex_lower
from hsgd_theory.constructions import slope as slope_formulas
from hsgd_theory.constructions import two_point as formulas
from simulations import SGD, run, simulate
from simulations.instances import slope, two_point

SLOPE = {"nu": 2, "L": 1, "Delta": 1, "eps": "0.1", "eta": 1, "decay": 0, "T": 200}
BOWL = {"p": 2, "nu": 2, "L": 1, "G": 1, "sigma": 1, "eta": "1/2", "decay": "1/2"}
TWO_POINT = BOWL | {"Delta": 1, "eps": "1/50", "T": 7000, "runs": 8}


def exact(values):
    return {name: Fraction(value) for name, value in values.items()}


def checks(instance, settings, **changes):
    result = simulate(instance, **settings | changes)
    return result, *result.checks


@jax.jit
def _ask(problem, x, coins):
    return problem.sample(x, 1.0 + 0 * coins[0, 0], coins)


def oracle(point, coins, **changes):
    """The oracle's answers at the first step, one column for each coin."""
    with jax.enable_x64(True):
        x = np.tile(np.array(point, dtype=float)[:, None], len(coins))
        return np.asarray(
            _ask(two_point.build(exact(BOWL | changes), point), x, np.array([coins], dtype=float))
        )


@pytest.mark.parametrize(
    ("settings", "on_the_slope", "in_the_bowl"),
    [
        ("2 2 1 1 1 1 1/2 1/2 1/50", 98548, 6105),
        ("3/2 3/2 1 2 2 1 1/2 2/3 1/10", 779, 5526),
        ("5/4 7/4 2 3 2 2 1 4/5 1/5", 49, 1429),
    ],
)
def test_first_stationary_indices_found_independently(settings, on_the_slope, in_the_bowl):
    given = dict(
        zip(["p", "nu", "L", "G", "sigma", "Delta", "eta", "decay", "eps"], settings.split(), strict=True)
    )
    _, first, radius = checks("two-point", TWO_POINT | given)
    assert (first.observed, first.verdict, radius.verdict) == (in_the_bowl, "confirmed", "confirmed")
    _, _, halved = checks("slope", {name: given.get(name, 10**5) for name in SLOPE}, form="printed")
    assert (halved.observed, halved.verdict) == (on_the_slope, "confirmed")


def test_the_printed_slope_delivers_half_of_what_it_states():
    _, stated, halved = checks("slope", SLOPE, form="printed")
    assert (stated.observed, stated.bound, stated.verdict) == (14, 27, "violated")
    assert (halved.bound, halved.verdict) == (14, "confirmed")
    assert checks("slope", SLOPE)[1].verdict == "confirmed"


fractions = st.integers(1, 40).map(lambda n: Fraction(n, 10))
orders = st.integers(1001, 2000).map(lambda n: Fraction(n, 1000))


@given(p=orders, nu=orders, L=fractions, sigma=fractions, eta=fractions, r=fractions)
def test_the_oracle_is_the_declared_one(p, nu, L, sigma, eta, r):
    values = {"p": p, "nu": nu, "L": L, "G": 2 * sigma, "sigma": sigma, "eta": eta}
    at = values | {"r": r / 10}
    expected, coins = [evaluate.value(formulas.gradient, at)] * 2, [0.25, 0.75]
    if evaluate.holds(formulas.is_noisy, at):
        (minus, _), (plus, chance) = ([evaluate.value(each, at) for each in atom] for atom in formulas.atoms)
        expected, coins = [plus, minus], [chance * 0.999, 1 - (1 - chance) * 0.999]
    assert oracle([float(r / 10)], coins, **values)[0] == pytest.approx(list(map(float, expected)), rel=1e-10)


def test_changing_the_oracles_constants_changes_the_verdicts(monkeypatch):
    timid = tuple(
        (each.xreplace({formulas.tau_bar: formulas.tau_bar * 9 / 10}), q) for each, q in formulas.atoms
    )
    monkeypatch.setattr(formulas, "atoms", timid)
    assert [check.verdict for check in checks("two-point", TWO_POINT)[1:]] == ["violated", "violated"]


def test_changing_the_slopes_constants_changes_the_verdict(monkeypatch):
    eps, budget = sympy.Symbol("eps"), slope_formulas.budget
    monkeypatch.setattr(
        slope_formulas, "REPAIRED", slope_formulas.SlopeParameters(3 * eps / 2, eps * budget, budget)
    )
    assert checks("slope", SLOPE)[1].verdict == "violated"


@pytest.mark.parametrize("eta", ["0.3", "0.7", "1.1", "1.9"])
def test_trap_the_radius_holds_with_equality(eta):
    _, _, radius = checks("two-point", TWO_POINT, eta=eta, decay=0, d=3, T=5000)
    assert radius.observed == pytest.approx(radius.bound, rel=1e-12)
    assert radius.verdict == "confirmed"


def test_trap_orders_near_one_take_tau_below_the_doubles():
    result, first, radius = checks("two-point", TWO_POINT, p="1.0001", nu="1.0001", eta=1, decay=0, T=50)
    assert radius.verdict == "consistent"
    assert "cannot resolve tau = 2.5e-1506" in result.notes[-1]
    assert (result.diverged, first.verdict) == (0, "confirmed")


def test_trap_orders_near_one_take_the_join_and_the_bound_above_the_doubles():
    assert evaluate.value(formulas.r_H, exact(BOWL | {"nu": "1.001", "G": 10})) > 1e308
    assert oracle([100], [0.5], nu="1.001", G=10).item() == pytest.approx(2**-0.999 * 100**0.001)
    result, first, _ = checks("two-point", TWO_POINT, p="1.01", nu="1.01", eta=1, eps="0.001", T=50)
    assert (first.bound, first.verdict) == (math.inf, "confirmed")
    assert result.to_json()["checks"][0]["bound"] is None


def test_trap_a_start_far_beyond_tau():
    settings = {"G": 2, "sigma": "1e-17", "eta": 1, "decay": 0}
    assert float(evaluate.value(nonconvex_lower.tau, exact(BOWL | settings))) == 2.5e-18
    assert evaluate.value(formulas.probability_plus, exact(BOWL | settings | {"r": 1})) == 0.5
    result, first, radius = checks("two-point", TWO_POINT | settings, Delta="1/2", eps="1e-18", T=5)
    assert (radius.observed, radius.verdict, first.verdict) == (0, "consistent", "consistent")
    assert "cannot resolve tau = 2.5e-18" in result.notes[-1]


def test_trap_the_origin_absorbs_and_tiny_points_keep_their_direction():
    assert not oracle([0, 0], [0.1, 0.9], nu="1.3").any()
    np.testing.assert_allclose(oracle([1e-170, 0], [0.1, 0.9]), [[4e-170, 0], [0, 0]], rtol=1e-15)
    problem = two_point.build(exact(BOWL | {"nu": "1.3"}), np.zeros(2))
    assert not run(problem, SGD(0.5), T=5, runs=2, outputs="last").points["last"].any()


@pytest.mark.parametrize("eta", ["0.1", "0.25", "0.05", "1/3", "5/7"])
@pytest.mark.parametrize("form", ["printed", "repaired"])
def test_trap_rounding_does_not_carry_an_iterate_over_the_kink(form, eta):
    check = checks("slope", SLOPE, nu="1.01", eta=eta, form=form, T=600)[-1]
    assert check.observed == check.bound


def test_trap_a_tie_in_the_sum_of_steps():
    assert 0.5 * 25 > 1 / (8 * 0.1**2)
    assert slope.steps_within(slope_formulas.PRINTED.budget, exact(SLOPE | {"eta": "1/2"})) + 1 == 26


@pytest.mark.parametrize("form", ["printed", "repaired"])
def test_trap_summable_steps_never_arrive(form):
    _, first, *_ = checks("slope", SLOPE, decay=2, form=form)
    assert (first.observed, first.bound, first.verdict) == (None, math.inf, "confirmed")


def test_trap_a_tiny_probability_is_left_to_the_atoms():
    values = exact(BOWL | {"eta": "1e-18", "r": "1e-12"})
    mean = sum(value * chance for value, chance in formulas.atoms)
    assert float(evaluate.value(formulas.probability_plus, values)) == 5e-19
    assert evaluate.difference(mean, formulas.gradient, values) == 0
    # In doubles the step is too small to enter the ball, and the oracle stays unbiased without sampling it.
    assert oracle([1e-12], [2.0**-63, 0.5], eta="1e-18")[0].tolist() == [1e-12, 1e-12]


def test_trap_a_gradient_of_exactly_eps_is_stationary():
    # From sqrt(2), two steps of 1/2 and then one to the radius tau = 1/4.
    assert checks("two-point", TWO_POINT, eps="1/4", eta=1, decay=0, T=9)[1].observed == 4


def test_trap_the_edge_of_the_noisy_case_and_no_noise_are_deterministic():
    assert oracle([1 / 4], [1e-18, 1], eta=2, sigma=1).tolist() == [[1 / 4, 1 / 4]]
    assert oracle([1 / 4], [1e-18, 1], eta=1, sigma=0).tolist() == [[1 / 4, 1 / 4]]


@pytest.mark.parametrize(("eps", "bound"), [("0.24", math.inf), ("1/4", 1), ("0.26", 1)])
def test_trap_constant_steps_are_held_off_for_ever_or_not_at_all(eps, bound):
    _, first, _ = checks("two-point", TWO_POINT, eps=eps, eta=1, decay=0, T=9)
    assert (first.bound, first.verdict, first.observed is None) == (bound, "confirmed", bound == math.inf)


def test_trap_a_budget_that_is_a_whole_number_of_steps():
    indices = [slope.first_allowed(slope_formulas.budget, exact(SLOPE | {"eta": eta})) for eta in (1, 25, 26)]
    assert indices == [27, 3, 2]


def test_says_when_the_oracle_is_not_built_for_the_method():
    result, first, radius = checks("two-point", TWO_POINT, method="heavy-ball")
    assert (radius.verdict, radius.expect, first.expect) == ("violated", None, None)
    assert "built against plain SGD" in result.notes[0]
    assert result.as_expected
