import itertools
import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import optax
import pytest

from hsgd_theory import bound
from hsgd_theory.constructions import cone as construction
from simulations import simulate
from simulations.instances import cone

THREE_POINT = {
    "noise": "three-point",
    "p": 1.5,
    "G": 2,
    "R": 3,
    "T": 6,
    "delta": 0.01,
    "eta": 0.5,
    "decay": 0.5,
}
PARETO = THREE_POINT | {"noise": "pareto", "alpha": 1.75, "T": 50}


def enumerated(output, p=1.5, G=2, R=3, T=6, delta=0.01):
    """The repaired instance and all its paths, from the theorem's proof and nothing of the package."""
    t = np.arange(1, T + 1)
    steps = 0.5 / np.sqrt(t)
    gamma = steps if output == "last" else steps * (T - t) / T
    theta = (1 - 1 / p) * (8 * delta) ** (-1 / p) * T ** (1 / p - 1)
    sigma, q = 2 * G / (2 + theta), 8 * delta / t[np.argmax(t ** (1 / p) * gamma)]
    a = theta * sigma / 2
    L, total = max(1 / gamma.sum(), a / R), 0
    for signs in itertools.product((-1, 0, 1), repeat=T):
        path = [a / L - R]
        for step, sign in zip(steps, signs, strict=True):
            path.append(path[-1] - step * (np.clip(L * path[-1], 0, a) - a + sign * sigma * q ** (-1 / p)))
        x = min(path[-1] if output == "last" else np.mean(path[:-1]), a / L)
        if L / 2 * max(x, 0) ** 2 - a * x + a**2 / (2 * L) >= a * R:
            total += math.prod(q / 2 if sign else 1 - q for sign in signs)
    return total


@pytest.mark.parametrize("output", ["last", "mean"])
def test_every_way_of_sampling_agrees_with_enumeration(output):
    truth = enumerated(output)
    exact, rare = (
        simulate("cone", **THREE_POINT, output=output, sampling=way) for way in ("exact", "importance")
    )
    assert exact.checks[0].observed == pytest.approx(truth, rel=1e-12)
    assert exact.runs == 3**6
    assert rare.checks[0].interval[0] < truth < rare.checks[0].interval[1]
    assert rare.checks[0].observed == pytest.approx(truth, rel=0.06)


def test_the_printed_instance_at_one_step_fails_with_the_stable_tail():
    settings = {"noise": "stable", "alpha": 1.9, "p": 1.5, "G": 1, "R": 1, "T": 1, "eta": 1, "decay": 0}
    for delta in 1e-3, 1e-30:
        (check,) = simulate("cone", **settings, delta=delta, form="printed", runs=2**18).checks
        truth = float(bound("stable-tail", alpha=1.9, z=0.75 * (4 * 1.9 * delta) ** (-1 / 1.9)))
        assert check.interval[0] < truth < check.interval[1] < delta
        assert check.verdict == "violated"


def test_intervals_of_importance_sampling_cover_with_few_runs_too():
    truth = enumerated("last", delta=1e-6)
    settings = THREE_POINT | {"delta": 1e-6, "runs": 2048}
    intervals = [simulate("cone", **settings, seed=seed).checks[0].interval for seed in range(40)]
    assert sum(not low <= truth <= high for low, high in intervals) <= 2


def test_a_jump_may_come_from_any_gradient_of_a_batch():
    """So far out, failure takes one jump, and B chances of one B times as large have odds B^(1 - alpha)."""
    settings = PARETO | {"delta": 1e-9, "decay": 0, "T": 20, "runs": 2**15}
    single, batched = (simulate("cone", **settings, batch=batch).checks[0] for batch in (1, 8))
    assert batched.observed == pytest.approx(single.observed * 8**-0.75, rel=0.1)
    assert batched.standard_error < 0.05 * batched.observed


def test_the_threshold_is_the_bound_and_a_greedy_one_is_violated(monkeypatch):
    promised = float(
        bound("cone-lower", **{k: v for k, v in THREE_POINT.items() if k not in ("eta", "decay")})
    )
    result = simulate("cone", **THREE_POINT, sampling="exact")
    assert f"{promised:.6g}" in result.notes[0]
    assert result.checks[0].verdict == "confirmed"
    instance = construction.REPAIRED["three-point"]
    monkeypatch.setitem(construction.REPAIRED, "three-point", replace(instance, gap=20 * instance.gap))
    assert simulate("cone", **THREE_POINT, sampling="exact").checks[0].verdict == "violated"
    monkeypatch.setitem(construction.REPAIRED, "three-point", replace(instance, scale=instance.scale / 20))
    assert simulate("cone", **THREE_POINT, sampling="exact").checks[0].verdict == "violated"


@pytest.mark.parametrize("T", [1, 2, 40_000, 3_000_000])
def test_blocks_sum_the_steps(T):
    steps, sizes = cone._blocks(T)
    assert sizes.sum() == T
    assert T > 40_000 or sizes.max() == 1
    assert sizes @ steps**-0.7 == pytest.approx(np.sum(np.arange(1.0, T + 1) ** -0.7), rel=1e-9)


def test_building_for_a_trillion_steps_needs_no_array_of_that_size():
    values = {name: Fraction(value) for name, value in (PARETO | {"T": 10**12}).items() if name != "noise"}
    assert cone.build(values, "pareto", "repaired", "last").chance.total == pytest.approx(
        8 * 10**1.5 - 7.43, rel=1e-3
    )


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"method": "clip-sgd"}, "not a cone method"),
        ({"method": optax.adam(0.1)}, "not a cone method"),
        ({"method": "heavy-ball"}, "SGD's coefficients"),
        ({"output": "sampled"}, "not fixed in advance"),
    ],
)
def test_says_when_the_theorem_does_not_apply(options, reason):
    result = simulate("cone", **PARETO, runs=64, **options)
    assert reason in result.notes[0]
    assert result.checks[0].expect is None
