"""Splits a job into tiles of runs and legs of steps, hands them to an executor, and gathers the readings."""

import math
import warnings
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any

import jax
import numpy as np
import psutil
from numpy.typing import NDArray

from hsgd_theory.parameters import COUNT, Domain, Parameter
from simulations.engine import memory
from simulations.engine.legs import Leg, trace
from simulations.engine.loop import Job
from simulations.engine.remote import Tile
from simulations.numerics import programs
from simulations.numerics.traced import Floats

HORIZON = Parameter("T", "the number of steps", Domain(1, 10**12, "[]", integer=True))
RUNS = Parameter("runs", "the number of independent runs", COUNT)
SEED = Parameter("seed", "the seed of the noise", Domain(0, 2**63 - 1, "[]", integer=True))

# The most runs and coordinates in a tile. A CPU's tile stays in its cache; a GPU needs far more to be busy.
_CPU_TILE = 2**11, 2**14
_GPU_TILE = 2**20, 2**22
_MANY_TILES = 32
# Coordinates times steps in a leg, a fraction of a second. Progress and Ctrl-C act between legs.
_LEG_SIZE = 2**25
# Below this many coordinates times steps in all, compiling takes longer than running.
_SHORT_JOB = 2**22
_MAX_IN_FLIGHT = 256
# Sorting and the estimators copy the results, and XLA copies the state.
_COPIES = 6


@dataclass(frozen=True)
class Execution:
    """Where the work runs and who hears of it. Neither changes a result.

    Attributes:
        executor: A `concurrent.futures` executor; by default a thread for each core.
        progress: Called with each further fraction of the work that is done.
    """

    executor: Executor | None = None
    progress: Callable[[float], object] = lambda fraction: None

    def share(self, fraction: float) -> "Execution":
        """The same, for a part that makes up this fraction of the work."""
        return Execution(self.executor, lambda done: self.progress(done * fraction))


LOCAL = Execution()


@dataclass(frozen=True)
class Record:
    """Each output at each of the `times`, with axes (time, run). Nothing is NaN.

    Of an output that is a vector, only the last time is kept.
    """

    times: tuple[int, ...]
    history: Mapping[str, Floats]
    weights: Floats
    diverged: NDArray[np.bool_]

    def __getitem__(self, output: str) -> Floats:
        """The output after the last step."""
        final: Floats = self.history[output][-1]
        return final


def log_spaced(T: int, count: int) -> tuple[int, ...]:
    """At most `count` steps, evenly spread in log t and ending at T."""
    return tuple(sorted({round(T ** (index / count)) for index in range(1, count)} | {T}))


def record(job: Job, times: Sequence[int], runs: int, seed: int, execution: Execution = LOCAL) -> Record:
    """Simulate up to the last of the increasing `times`, and read the outputs at each."""
    at_once = job.problem.numbers_at_once(job.method.batch)
    step_size = max(at_once, len(job.problem.start) * job.method.batch)
    width = _tile_width(at_once, runs)
    work = runs * (times[-1] * step_size + len(times) * job.problem.cost_of_value)
    with jax.enable_x64(True):
        traced, has_user_code = programs.traced_for(job, trace, width)
        leg = Leg(traced, programs.arguments(job), seed, work < _SHORT_JOB, has_user_code)

    reading, structure = traced.read.result, jax.tree.structure(traced.read.result)
    in_flight = min(_MAX_IN_FLIGHT, max(_cores(), 2**22 // (width * at_once)), -(-runs // width))
    shapes = {
        name: (len(times) if each.ndim == 1 else 1, *each.shape[:-1], runs)
        for name, each in reading.outputs.items()
    }
    in_use = (_bytes(traced.begin.result) + 8 * width * at_once) * in_flight
    kept = 8 * sum(map(math.prod, shapes.values()))
    memory.require(_COPIES * (in_use + _bytes(reading) // width * runs) + 2 * kept)
    history = {name: np.empty(shape) for name, shape in shapes.items()}
    weights, diverged = np.empty(runs), np.empty(runs, np.bool_)
    rows, steps_in_all = {time: row for row, time in enumerate(times)}, times[-1] * runs
    leg_length = max(1, _LEG_SIZE // max(width * step_size, 512 * step_size // at_once))
    tiles, executor = (
        (Tile(first, width) for first in range(0, runs, width)),
        execution.executor or _threads(),
    )

    def submit(tile: Tile) -> tuple[Future[tuple[Tile, list[Any]]], int, list[int]]:
        end = min(tile.done + leg_length, times[-1])
        checkpoints = [time for time in times if tile.done < time <= end]
        return executor.submit(leg, tile, checkpoints, end), tile.done, checkpoints

    with warnings.catch_warnings():
        # A process pool forks now. Its workers never touch the JAX that they inherit.
        warnings.filterwarnings("ignore", r".*fork\(\)")
        pending = deque(map(submit, islice(tiles, in_flight)))
    try:
        while pending:
            future, done, checkpoints = pending.popleft()
            tile, readings = future.result()
            pending.extend(map(submit, [tile] if tile.done < times[-1] else islice(tiles, 1)))
            # The last tile is filled up with runs that nobody asked for.
            count = min(width, runs - tile.first_run)
            columns = slice(tile.first_run, tile.first_run + count)
            for time, leaves in zip(checkpoints, readings, strict=True):
                found = jax.tree.unflatten(structure, leaves)
                weights[columns], diverged[columns] = found.weight[:count], found.diverged[:count]
                for name, array in history.items():
                    array[min(rows[time], len(array) - 1), ..., columns] = found.outputs[name][..., :count]
            execution.progress((tile.done - done) * count / steps_in_all)
    finally:
        for future, *_ in pending:
            future.cancel()
    return Record(tuple(times), history, weights, diverged)


def _tile_width(numbers: int, runs: int) -> int:
    """A power of two that ignores the number of cores, so that the same code runs on any."""
    most_runs, most_numbers = _CPU_TILE if jax.default_backend() == "cpu" else _GPU_TILE
    if runs >= _MANY_TILES * most_runs:
        most_runs *= 4  # The cores stay busy, and handing out a tile costs as much as 100 of its steps.
    return 1 << (min(2 * runs - 1, most_runs, max(1, most_numbers // numbers)).bit_length() - 1)


@cache
def _threads() -> Executor:
    """Kept between jobs: JAX takes longer to set up a thread than to run a small tile."""
    return ThreadPoolExecutor(_cores())


def _cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1


def _bytes(shapes: Any) -> int:
    return sum(8 * math.prod(leaf.shape) for leaf in jax.tree.leaves(shapes))
