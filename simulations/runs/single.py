"""Any method on any problem."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np
from jax import Array
from numpy.typing import NDArray

from hsgd_theory.errors import InputError
from hsgd_theory.parameters import Domain, Parameter
from simulations.choices import choose
from simulations.engine import outputs as kept
from simulations.engine.loop import Job
from simulations.engine.tiles import HORIZON, LOCAL, RUNS, SEED, Execution, Record, log_spaced, record
from simulations.methods.from_optax import Optax, Optimiser, as_method
from simulations.methods.optimisers import Method
from simulations.numerics.traced import Floats
from simulations.problems.instance import Instance
from simulations.problems.minimum import lowest
from simulations.problems.problem import Problem

_CHECKPOINTS = Parameter("checkpoints", "the number of times that are kept", Domain(1, 1000, "[]", True))


@dataclass(frozen=True, repr=False)
class Runs:
    """What `run` kept, in read-only arrays.

    Attributes:
        times: The checkpoints; the last is T.
        points: For each output, where each run ended. It has the shape of the start, after an axis of runs.
        gaps: For each output, F - F* with axes (checkpoint, run).
        diverged: Which runs left the range of a double. They stay in every array, as infinities.
        minimum: F*, as given or as computed.
        gradient_norms: If asked for, the norm of F's gradient at each output, with axes (checkpoint, run).
    """

    times: tuple[int, ...]
    points: Mapping[str, Any]
    gaps: Mapping[str, Floats]
    diverged: NDArray[np.bool_]
    minimum: float
    minimum_is_computed: bool
    gradient_norms: Mapping[str, Floats]

    def __repr__(self) -> str:
        lines = [
            f"{len(self.diverged):,} runs of {self.times[-1]:,} steps, {self.diverged.sum():,} diverged",
            describe_minimum(self.minimum, self.minimum_is_computed),
        ]
        for measure, arrays in ("gap of", self.gaps), ("gradient norm at", self.gradient_norms):
            for name, values in arrays.items():
                low, median, high = np.quantile(values[-1], [0.05, 0.5, 0.95], method="inverted_cdf")
                lines.append(f"{measure} {name}: median {median:.4g}, 5% to 95% [{low:.4g}, {high:.4g}]")
        return "\n".join(lines)


def describe_minimum(minimum: float, computed: bool) -> str:
    if minimum == -math.inf:
        return "minimum -inf: the objective is unbounded below, so every gap is infinite"
    return f"minimum {minimum:.10g} ({'computed: the least value found' if computed else 'given'})"


def _point_and_value(problem: Instance, x: Array) -> dict[str, Array]:
    return {"point": x, "value": problem.value(x)}


def _with_gradient(problem: Instance, x: Array) -> dict[str, Array]:
    return _point_and_value(problem, x) | {"gradient": problem.gradient_norm(x)}


def job_for(problem: Instance, method: Method, outputs: Sequence[str], gradient_norms: bool) -> Job:
    """Its record has "NAME/point", "NAME/value" and perhaps "NAME/gradient" for each output."""
    if not isinstance(problem, Instance):
        raise InputError(f"problem = {problem!r} is not a problem; pass Problem(objective, start=...)")
    known = kept.named(_with_gradient if gradient_norms else _point_and_value, method.steps)
    watched = {name: known[choose("output", name, known)] for name in outputs}
    if not watched:
        raise InputError(f"no output is asked for; choose from {', '.join(known)}")
    if isinstance(method, Optax) and watched.keys() & {"weighted", "weighted-sampled"}:
        raise InputError(
            'the outputs "weighted" and "weighted-sampled" weigh iterates by their step sizes, which an '
            'optax optimiser does not reveal; ask for "mean" or "sampled"'
        )
    if isinstance(problem, Problem) and problem.value_is_cheap:
        watched["least/value"] = kept.Least(kept.value)
    return Job(problem, method, watched)


def checkpoint_times(T: object, checkpoints: object) -> tuple[int, ...]:
    return log_spaced(int(HORIZON.read(T)), int(_CHECKPOINTS.read(checkpoints)))


def settle_minimum(problem: Instance, records: Sequence[Record]) -> float:
    """The given minimum, unless a run undercuts it. Without one, the least that a search or a run finds."""
    values = [each for found in records for name, each in found.history.items() if name.endswith("/value")]
    reached = min(float(each.min()) for each in values)
    if problem.minimum is None:
        assert isinstance(problem, Problem)
        return min(reached, lowest(problem, [problem.start, _best_point(records)])[1])
    # The objective is rounded, and so may a minimum be that was worked out elsewhere.
    highest = max(float(np.max(each, where=np.isfinite(each), initial=-math.inf)) for each in values)
    rounding = 1e-9 * abs(problem.minimum) + 1e-12 * min(1, max(highest - problem.minimum, 1e-3))
    if reached < problem.minimum - rounding:
        raise InputError(
            f"minimum = {problem.minimum:.12g} is not the least value: a run reached {reached:.12g}. "
            "Correct it, or leave it out to have it computed"
        )
    return problem.minimum


def _best_point(records: Sequence[Record]) -> Floats:
    ends = (
        (found[name], found[name.replace("/value", "/point")])
        for found in records
        for name in found.history
        if name.endswith("/value") and name != "least/value"
    )
    values, points = min(ends, key=lambda end: end[0].min())
    return points[:, values.argmin()].copy()


def gaps_from(values: Floats, minimum: float) -> Floats:
    """Never negative, also where rounding puts a value a hair below the minimum."""
    if not math.isfinite(minimum):
        return np.full_like(values, math.inf)
    return np.maximum(values - minimum, 0)


def run(
    problem: Instance,
    method: Optimiser,
    *,
    T: int,
    runs: int = 1024,
    seed: int = 0,
    batch: int | None = None,
    outputs: str | Sequence[str] = ("last", "mean"),
    checkpoints: int = 1,
    gradient_norms: bool = False,
    execution: Execution = LOCAL,
) -> Runs:
    """Take T projected steps of the method, in many independent runs.

    Args:
        problem: A `Problem`.
        method: `SGD`, `ClipSGD` or another of this package, or any optax transformation.
        T: The number of steps. They lead from x_1 to x_(T+1).
        runs: The number of runs. A run's noise depends on the seed and its index alone.
        seed: The seed of the noise.
        batch: How many stochastic gradients each step averages; by default the method's own number.
        outputs: Any of "last", x_(T+1); "mean" and "weighted", the average of x_1, ..., x_T with equal
            weights or by step size; "sampled" and "weighted-sampled", one of them drawn with those weights.
        checkpoints: At how many log-spaced times the gaps are kept.
        gradient_norms: Whether to keep the norm of the true gradient too.
        execution: An executor and a progress callback.

    >>> problem = Problem(lambda x: x @ x / 2, start=[1.0, 1.0], noise=Pareto(1.5), domain=Ball(2))
    >>> run(problem, SGD(Polynomial(1, 2 / 3)), T=1000).points["mean"].shape
    (1024, 2)
    """
    names = [outputs] if isinstance(outputs, str) else list(outputs)
    job = job_for(problem, as_method(method, batch), names, gradient_norms)
    times = checkpoint_times(T, checkpoints)
    found = record(job, times, int(RUNS.read(runs)), int(SEED.read(seed)), execution)
    minimum = settle_minimum(problem, [found])
    gaps = {name: gaps_from(found.history[f"{name}/value"], minimum) for name in names}
    for array in (*found.history.values(), *gaps.values(), found.diverged):
        array.flags.writeable = False
    return Runs(
        times,
        MappingProxyType({name: problem.parameters(found[f"{name}/point"].T) for name in names}),
        MappingProxyType(gaps),
        found.diverged,
        minimum,
        problem.minimum is None,
        MappingProxyType({name: found.history[f"{name}/gradient"] for name in names if gradient_norms}),
    )
