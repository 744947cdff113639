import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.optimize import minimize_scalar

from hsgd_theory import FORMULAS, InputError, best_p, bound, plan, statement
from hsgd_theory.parameters import t
from hsgd_theory.plans.planner import problem_parameters
from tests.theory import independent

SINGLE_SAMPLE = [
    each for each in FORMULAS if each.kind == "upper" and not {"B", "threshold"} & {*each.parameters}
]
PROBLEM = dict(p="3/2", G=3, D=5, R=2, mu="1/10", L=2, ell=1, Delta=1, delta="1/10", sigma=1, decay="1/2")
CONVEX = dict(p=2, G=3, D=1, R=1)
MINIBATCH = dict(p="3/2", sigma=1, L=2, Delta=1)


def problem(formula, **change):
    return {name: (PROBLEM | change)[name] for name in problem_parameters(formula)}


def best_over_eta(name, around, **parameters):
    """The independent formula's minimum: at the vertex of parabolas through ever closer points."""

    def at(log_eta):
        return independent.value(name, eta=mpmath.nstr(mpmath.exp(log_eta), mpmath.mp.dps), **parameters)

    x, width = mpmath.log(float(around)) + 1e-3, mpmath.mpf(1e-3)
    while width > mpmath.eps**0.3:
        left, middle, right = at(x - width), at(x), at(x + width)
        x, width = x + width * (left - right) / (2 * (left - 2 * middle + right)), width**2
    return min(at(x), at(mpmath.log(around.numerator) - mpmath.log(around.denominator)))


def check_least(formula, target, **given):
    run = plan(formula.name, target=target, **given)
    printed = run.fields()
    with mpmath.workdps(2 * len(printed["T"]) + 60):
        limit = mpmath.mpf(target) * (1 + 1000 * mpmath.eps)
        if "eta" in formula.parameters:
            attained = independent.value(formula.name, T=printed["T"], eta=printed["eta"], **given)
            if attained > limit:  # Only an exact tie at an irrational step excuses that.
                assert abs(best_over_eta(formula.name, run.eta, T=run.T, **given) / limit - 1) < 1e-75
                assert attained / limit - 1 < 1e-60
            assert run.T == 1 or best_over_eta(formula.name, run.eta, T=run.T - 1, **given) > limit
        else:
            assert independent.value(formula.name, T=printed["T"], **given) <= limit
            assert run.T == 1 or independent.value(formula.name, T=run.T - 1, **given) > limit
    return run


@pytest.mark.parametrize("formula", SINGLE_SAMPLE, ids=lambda f: f.name)
@settings(max_examples=3, suppress_health_check=list(HealthCheck))
@given(
    p=st.sampled_from(["1.4", "3/2", "1.99"]),
    decay=st.sampled_from(["0", "1/3", "2/3", "0.8"]),
    target=st.sampled_from(["0.037", "1e-3", "7", "1e5"]),
)
@example(p="3/2", decay="0", target="1e-3")
def test_the_plan_meets_the_target_and_one_step_fewer_cannot(formula, p, decay, target):
    check_least(formula, target, **problem(formula, p=p, decay=decay))


@pytest.mark.parametrize(("decay", "target"), [("0", "7e-201"), ("1", "0.008")])
def test_four_hundred_digits(decay, target):
    convex = statement("convex")
    assert check_least(convex, target, **problem(convex, p=2, decay=decay)).T > 10**390


@pytest.mark.parametrize(
    ("name", "given", "T", "eta"),
    [
        ("convex", CONVEX | {"target": "3/10"}, 100, "1/30"),
        ("convex", CONVEX | {"target": "3e-200"}, 10**400, f"1/3{'0' * 200}"),
        ("convex", dict(p=1.5, G=1, D=1, R=1, target=0.1), 4000, "0.005"),
        ("strongly-convex-weighted", dict(p=1.5, G=2, mu=2, target="1/250"), 10**6, "1"),
        ("minibatch", dict(p=2, sigma=1, L=3, Delta=1, target="1e-30"), 12 * 10**30, "1/3"),
    ],
    ids=str,
)
def test_an_exact_tie_counts_as_met(name, given, T, eta):
    run = plan(name, **given)
    assert (run.T, run.fields()["eta"]) == (T, eta)


def test_a_hair_past_a_tie_costs_a_step():
    assert plan("convex", target=Fraction(3, 10) - Fraction(1, 10**90), **CONVEX).T == 101


def test_fixed_steps_are_reported():
    run = plan("convex-markov", p=2, G=1, D=2, R=2, delta=0.5, target=1)
    assert (run.T, run.eta, str(run.steps)) == (400, Fraction(1, 10), "R/(G*T**(1/p))")


def cheapest_by_scanning(p, sigma, L, Delta, target):
    steps = np.arange(1, 20 * L * Delta / target ** (2 / p) + 3)
    spare = target - (2 * Delta * L / steps) ** (p / 2)
    steps, spare = steps[spare > 0], spare[spare > 0]
    batch = np.maximum(1, np.ceil((2 ** (2 - p) * sigma**p * steps ** (1 - p / 2) / spare) ** (1 / (p - 1))))
    best = np.argmin(steps * batch)
    return steps[best], batch[best]


@settings(max_examples=20)
@given(st.integers(0, 2**32))
def test_minibatch_minimises_the_samples(seed):
    random = np.random.default_rng(seed)
    given = dict(
        p=random.uniform(1.6, 2), sigma=10 ** random.uniform(-3, 0.3), L=2, Delta=random.uniform(0.1, 2)
    )
    given["target"] = 10 ** random.uniform(-3, 1)
    run = plan("minibatch", **given)
    assert cheapest_by_scanning(**given) == (run.T, run.B)


def test_minibatch_known_plans():
    run = plan("minibatch", target="1/8", **MINIBATCH)
    assert (run.T, run.B, run.eta, run.samples) == (161, 6513, Fraction(1, 2), 161 * 6513)
    printed = plan("minibatch-printed", p=2, sigma=1, L=1, Delta=1, target="1/300")
    assert (printed.T, printed.B, printed.eta) == (21600, 7200, Fraction(1, 2))
    noiseless = plan("minibatch", p=2, sigma=0, L=1, Delta=1, target=0.01)
    assert (noiseless.T, noiseless.B) == (200, 1)


def test_minibatch_at_a_hundred_digits_beats_its_neighbours():
    given = dict(p="1.9", sigma=1, L=3, Delta=1)
    run = plan("minibatch", target="1e-100", **given)
    with mpmath.workdps(300):

        def meets(T, B):
            return independent.value("minibatch", T=T, B=B, eta=run.eta, **given) <= mpmath.mpf("1e-100")

        assert run.eta <= Fraction(1, 3)
        assert meets(run.T, run.B)
        assert not any(meets(T, (run.samples - 1) // T) for T in range(run.T - 20, run.T + 20))


def test_a_budget_gets_the_best_step():
    given = dict(p=1.5, G=3, L=2, Delta=1, T=1000)
    name = "nonconvex-unconstrained"
    found = minimize_scalar(lambda x: float(bound(name, eta=math.exp(x), decay=0.5, **given)), (-5, -4))
    for schedule in ({"decay": 0.5}, {"steps": 1 / sympy.sqrt(t)}, {"steps": np.arange(1, 1001) ** -0.5}):
        run = plan(name, **given, **schedule)
        assert (float(run.eta), float(run.value)) == pytest.approx((math.exp(found.x), found.fun))
    assert float(plan("minibatch", T=162, B=6517, **MINIBATCH).value) == pytest.approx(0.12478716606672045)


def test_the_lower_bound_stands_beside_the_upper_one():
    given = dict(p=1.5, G=3, L=2, Delta=1, decay=0.5)
    run = plan("nonconvex-unconstrained", target=0.01, **given)
    lower = bound("nonconvex-lower", nu=1.5, sigma=3, eta=run.eta, eps=0.1, **given)
    assert run.lower_bound == math.ceil(float(lower)) < run.T
    assert plan("nonconvex-unconstrained", target=4, **given).lower_bound is None
    assert plan("convex", target=1, **CONVEX).lower_bound is None


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("convex", CONVEX | {"R": 0, "target": 1}, "R = 0 leaves nothing to plan"),
        ("minibatch", MINIBATCH | {"Delta": 0, "target": 1}, "Delta = 0 leaves nothing to plan"),
        ("convex", CONVEX | {"target": "1e-2000"}, "T of over 4,000 digits"),
        ("convex", CONVEX | {"target": "1e-4", "decay": 1}, "T of over 4,000 digits"),
        ("minibatch", MINIBATCH | {"p": 1.0001, "target": 0.01}, "B of over 4,000 digits"),
        (
            "minibatch",
            MINIBATCH | {"p": 2, "sigma": "1e-4000", "target": "1e-4001"},
            "T of over 4,000 digits",
        ),
        ("convex", CONVEX | {"target": 0}, "target = 0 is out of range"),
        ("convex", CONVEX | {"target": 1, "decay": 1.5}, r"decay = 1.5 .* \[0, 1\]"),
        ("convex", CONVEX | {"target": 1, "R": 2}, "needs R <= D"),
        ("convex", CONVEX | {"target": 1, "T": 5}, "not both"),
        ("convex", CONVEX | {"target": 1, "eta": 5}, "eta = 5 is what a plan chooses"),
        ("convex", CONVEX, "missing target"),
        ("minibatch", MINIBATCH | {"T": 5}, "missing B"),
        ("minibatch-printed", MINIBATCH | {"T": 5000, "B": 1}, "<= B"),
        ("convex", CONVEX | {"samples": 9, "T": 5}, "not both"),
        ("minibatch", MINIBATCH | {"B": 5, "target": 1}, "leave B to the plan"),
        ("minibatch", MINIBATCH | {"B": 5, "samples": 4}, "less than one batch"),
        ("normalised", MINIBATCH | {"B": 5, "target": 0.01}, "leave B and the threshold to the plan"),
        ("convex-central", dict(p=2, M=0, sigma=0, D=1, R=1, T=5), "no step is best"),
        ("cone-lower", {}, "not an upper bound"),
    ],
)
def test_refusals(name, given, message):
    with pytest.raises(InputError, match=message):
        plan(name, **given)


@pytest.mark.parametrize("noise", ["pareto", "stable"])
def test_the_best_order_beats_the_others(noise):
    tuning = best_p("convex", noise=noise, alpha=1.5, scale=2, lipschitz=1, D=1, R=1, eps=0.01)

    def samples(p):
        G = 1 + 2 * float(bound(f"{noise}-moment", p=p, alpha=1.5)) ** (1 / p)
        return plan("convex", p=p, G=G, D=1, R=1, target=0.01).T

    assert pytest.approx(samples(float(tuning.p))) == tuning.plan.T
    assert all(samples(float(tuning.p) + shift) > tuning.plan.T for shift in (-0.1, -1e-3, 1e-3))
    prices = {float(each.p): each for each in tuning.prices}
    assert float(prices[1.3].guarantee) == pytest.approx(samples(1.3) / tuning.plan.T)
    assert prices[1.5].guarantee == mpmath.inf
    assert 1 == prices[float(tuning.p)].mistuned < prices[1.5].mistuned < prices[2].mistuned < mpmath.inf


def test_light_tails_choose_two_and_the_accuracy_keeps_its_units():
    tuning = best_p("strongly-convex-weighted", noise="pareto", alpha=4, lipschitz=0, mu=1, eps="1/300")
    assert (tuning.p, tuning.plan.T) == (2, pytest.approx(1200, abs=1))
    heavy = best_p("strongly-convex-weighted", noise="pareto", alpha=1.5, lipschitz=0, mu=1, eps=0.01)
    assert float(heavy.plan.value) == pytest.approx(0.01 ** (heavy.p / 2))
    with pytest.raises(InputError, match="unknown parameter 'target'"):
        best_p("strongly-convex", noise="pareto", alpha=1.5, lipschitz=0, mu=1, target=0.01)
    with pytest.raises(InputError, match="needs alpha <= 2"):
        best_p("strongly-convex", noise="stable", alpha=3, lipschitz=0, mu=1, eps=0.01)


@pytest.mark.parametrize(("noise", "alpha"), [("pareto", 1.5), ("pareto", 3), ("stable", 1.7), ("stable", 2)])
def test_the_moment_covers_noise_on_every_coordinate(noise, alpha):
    tuning = best_p("convex", noise=noise, alpha=alpha, d=200, scale=3, lipschitz=0, D=1, R=1, eps=0.1)
    law = stats.pareto(alpha) if noise == "pareto" else stats.levy_stable(alpha, 0)
    norms = 3 * np.linalg.norm(law.rvs((200, 200), random_state=0), axis=1)
    measured, G = np.mean(norms ** float(tuning.p)) ** (1 / tuning.p), tuning.plan.parameters["G"]
    # A sample misses most of a moment that is barely finite, but not of a variance.
    assert (0.9 if alpha >= 2 else 0.1) * G < measured < 1.03 * G


def test_a_plan_keeps_its_promise_in_the_simulator_in_a_thousand_dimensions():
    from simulations import SGD, Ball, Pareto, Problem, run

    problem = Problem(lambda x: x[0], start=np.zeros(1000), noise=Pareto(3, 0.3), domain=Ball(1), minimum=-1)

    def mean_gap(d):
        found = best_p("convex", noise="pareto", alpha=3, scale=0.3, d=d, lipschitz=1, D=2, R=1, eps=0.5).plan
        return run(problem, SGD(float(found.eta)), T=found.T, runs=8, outputs=["mean"]).gaps["mean"].mean()

    assert mean_gap(1000) < 0.5 < mean_gap(1)
