"""Plans whose step, threshold or batch comes from a search, against independent searches in doubles."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import minimize

from hsgd_theory import FORMULAS, bound, plan
from tests.theory import independent

CENTRAL = dict(p=1.5, M=1, sigma=3, D=5, R=2)
SMOOTH = dict(p=1.7, L=2, sigma=1, K=3, Delta=1, D=4, R=2)
CLIPPED = dict(p=1.5, G=2, D=3, R=1, delta=0.01)
NORMALISED = dict(p=1.5, sigma=1, L=1, Delta=1)


def test_the_sharp_bound_needs_a_quarter_of_the_steps():
    given = dict(p=1.5, G=1, D=1, R=1, target=0.01)
    assert (plan("convex-sharp", **given).T, plan("convex", **given).T) == (10**6, 4 * 10**6)


@pytest.mark.parametrize("decay", [0, 0.5])
@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("convex-central", CENTRAL | {"B": 3}),
        ("smooth-convex", SMOOTH | {"B": 1}),
        ("clip-convex-probability", CLIPPED),
        ("clip-convex-probability", CLIPPED | {"threshold": 300}),
        ("normalised-probability", NORMALISED | {"delta": 0.1, "B": 10**4}),
    ],
)
def test_the_plan_meets_the_target_and_no_tuning_saves_a_step(name, given, decay):
    run = plan(name, target=0.6, decay=decay, **given)
    chosen = {"eta": run.eta} | ({"threshold": run.threshold} if run.threshold else {})
    chosen = {key: x for key, x in chosen.items() if key not in given}
    assert independent.value(name, T=run.T, decay=decay, **given, **chosen) <= 0.6

    def one_step_fewer(logs):
        tried = {key: float(x) * math.exp(log) for (key, x), log in zip(chosen.items(), logs, strict=True)}
        return float(independent.value(name, T=run.T - 1, decay=decay, **given, **tried))

    assert minimize(one_step_fewer, [0.01] * len(chosen), method="Nelder-Mead", tol=1e-5).fun > 0.6


def test_a_tie_found_by_search_counts_as_met():
    run = plan("convex-central", p=2, M=3, sigma=4, D=1, R=1, target="1/6")
    assert (run.T, run.B, run.eta) == (900, 1, Fraction(1, 150))


def test_without_noise_the_step_goes_up_to_its_cap():
    run = plan("smooth-convex", **SMOOTH | {"sigma": 0, "K": 0, "T": 100})
    assert run.eta < 0.5
    assert float(run.value) == pytest.approx(0.04)


@pytest.mark.parametrize(
    ("p", "sigma", "target"), [(1.5, 1, 0.3), (1.2, 0.2, 0.19), (1.2, 0.2, 0.23), (2, 3, 0.4), (2, 1, 0.01)]
)
def test_normalised_sgd_gets_the_fewest_samples(p, sigma, target):
    batch = np.arange(1.0, 10**5)
    spare = target - sigma * (1 + 2 ** (2 - p) * (batch - 1)) ** (1 / p) / batch
    batch, steps = batch[spare > 0], np.ceil(2 / spare[spare > 0] ** 2 - 1e-9)
    run = plan("normalised", p=p, sigma=sigma, L=1, Delta=1, target=target)
    assert (run.samples, run.T) == min(zip(batch * steps, steps, strict=True))


@pytest.mark.parametrize("name", ["normalised", "minibatch"])
def test_a_budget_of_samples_is_split_well(name):
    batch = np.arange(1, 10**5 + 1)
    steps = 10**5 // batch
    eta = {"eta": np.sqrt(2 / steps), "decay": 0} if name == "normalised" else {"eta": 1}
    run = plan(name, samples=10**5, **NORMALISED)
    assert run.samples <= 10**5
    assert float(run.value) == pytest.approx(bound(name, T=steps, B=batch, **eta, **NORMALISED).value.min())


def test_a_batch_makes_up_for_steps_that_shrink_too_fast():
    free, single = (plan("convex-central", decay=0.9, target=2, **CENTRAL, **more) for more in ({}, {"B": 1}))
    assert free.B > 1
    assert free.samples < single.samples


def test_a_schedule_is_scaled_together_with_its_threshold():
    listed = plan("clip-convex-probability", steps=3 * np.arange(1, 501) ** -0.5, **CLIPPED)
    declared = plan("clip-convex-probability", T=500, decay=0.5, **CLIPPED)
    assert (3 * listed.eta, listed.threshold) == pytest.approx((declared.eta, declared.threshold))


def test_every_upper_bound_is_a_theorem_of_the_ledger():
    from proofs_checks.paper.contents import paper_ledger

    names = {each.name for each in FORMULAS if each.kind == "upper"} - {"minibatch-printed"}
    assert {f"theorem.{name}" for name in names} <= set(paper_ledger().entries)
