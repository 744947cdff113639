"""Any method on any problem."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

import jax.numpy as jnp
import numpy as np
import optax
from jax import Array
from numpy.typing import NDArray

from hsgd_theory.parameters import Domain, Parameter
from simulations.choices import choose
from simulations.engine.loop import Job
from simulations.engine.outputs import named
from simulations.engine.tiles import HORIZON, LOCAL, RUNS, SEED, Execution, log_spaced, record
from simulations.methods.optimisers import Method, as_method
from simulations.numerics.traced import Floats
from simulations.problems.problem import Instance

_CHECKPOINTS = Parameter("checkpoints", "the number of times that are kept", Domain(1, 1000, "[]", True))


@dataclass(frozen=True, repr=False)
class Runs:
    """What `run` kept, in read-only arrays.

    Attributes:
        times: The checkpoints; the last is T.
        points: For each output, where each run ended, with axes (run, coordinate).
        gaps: For each output, F - F* with axes (checkpoint, run).
        diverged: Which runs left the range of a double. They stay in every array, as infinities.
    """

    times: tuple[int, ...]
    points: Mapping[str, Floats]
    gaps: Mapping[str, Floats]
    diverged: NDArray[np.bool_]

    def __repr__(self) -> str:
        lines = [f"{len(self.diverged):,} runs of {self.times[-1]:,} steps, {self.diverged.sum():,} diverged"]
        for name, gaps in self.gaps.items():
            low, median, high = np.quantile(gaps[-1], [0.05, 0.5, 0.95], method="inverted_cdf")
            lines.append(f"gap of {name}: median {median:.4g}, 5% to 95% [{low:.4g}, {high:.4g}]")
        return "\n".join(lines)


def _point_and_gap(problem: Instance, x: Array) -> Array:
    return jnp.vstack([x, problem.gap(x)])


def run(
    problem: Instance,
    method: Method | optax.GradientTransformation,
    *,
    T: int,
    runs: int = 1024,
    seed: int = 0,
    outputs: str | Sequence[str] = ("last", "mean"),
    checkpoints: int = 1,
    execution: Execution = LOCAL,
) -> Runs:
    """Take T projected steps of the method, in many independent runs.

    Args:
        problem: A `Problem`.
        method: `SGD`, `ClipSGD` or another of this package, or any optax transformation.
        T: The number of steps. They lead from x_1 to x_(T+1).
        runs: The number of runs. A run's noise depends on the seed and its index alone.
        seed: The seed of the noise.
        outputs: Any of "last", x_(T+1); "mean" and "weighted", the average of x_1, ..., x_T with equal
            weights or by step size; "sampled" and "weighted-sampled", one of them drawn with those weights.
        checkpoints: At how many log-spaced times the gaps are kept.
        execution: An executor and a progress callback.

    >>> problem = Problem(lambda x: x @ x / 2, start=[1.0, 1.0], noise=Pareto(1.5), domain=Ball(2))
    >>> run(problem, SGD(Polynomial(1, 2 / 3)), T=1000).points["mean"].shape
    (1024, 2)
    """
    method = as_method(method)
    known = named(_point_and_gap, method.steps)
    names = [outputs] if isinstance(outputs, str) else outputs
    job = Job(problem, method, {name: known[choose("output", name, known)] for name in names})
    times = log_spaced(int(HORIZON.read(T)), int(_CHECKPOINTS.read(checkpoints)))
    found = record(job, times, int(RUNS.read(runs)), int(SEED.read(seed)), execution)
    for array in (*found.history.values(), found.diverged):
        array.flags.writeable = False
    return Runs(
        times,
        MappingProxyType({name: found[name][:-1].T for name in names}),
        MappingProxyType({name: found.history[name][:, -1] for name in names}),
        found.diverged,
    )
