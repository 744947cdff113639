"""Splits a job into tiles of runs and legs of steps, hands them to an executor, and gathers the readings."""

import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import Any

import jax
import numpy as np
import psutil
from numpy.typing import NDArray

from hsgd_theory.errors import InputError
from hsgd_theory.parameters import COUNT, Domain, Parameter
from simulations.engine.loop import Job, Reading, Tile, advance, begin, leg
from simulations.numerics.traced import Floats

HORIZON = Parameter("T", "the number of steps", Domain(1, 10**12, "[]", integer=True))
RUNS = Parameter("runs", "the number of independent runs", COUNT)
SEED = Parameter("seed", "the seed of the noise", Domain(0, 2**63 - 1, "[]", integer=True))

# The most runs and coordinates in a tile. A CPU's tile stays in its cache; a GPU needs far more to be busy.
_CPU_TILE = 2**11, 2**14
_GPU_TILE = 2**20, 2**22
# Coordinates times steps in a leg, a fraction of a second. Progress and Ctrl-C act between legs.
_LEG_SIZE = 2**25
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
    """Each output at each of the `times`, with axes (time, ..., run). Nothing is NaN."""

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
    dimension = len(job.problem.start)
    width = _tile_width(dimension, runs)
    state, reading = _shapes(job, width)
    in_flight = min(_MAX_IN_FLIGHT, max(_cores(), 2**22 // (width * dimension)))
    in_use = _bytes(state) * min(in_flight, -(-runs // width))
    _require_memory(_COPIES * in_use + _bytes(reading) // width * runs * (2 * len(times) + _COPIES))
    history = {name: np.empty((len(times), *each.shape[:-1], runs)) for name, each in reading.outputs.items()}
    weights, diverged = np.empty(runs), np.empty(runs, np.bool_)
    rows, steps_in_all = {time: row for row, time in enumerate(times)}, times[-1] * runs
    leg_length = max(1, _LEG_SIZE // (max(width * dimension, 512) * job.method.batch))
    tiles = (Tile(first, width) for first in range(0, runs, width))
    task, executor = partial(leg, job, seed), execution.executor or _threads()

    def submit(tile: Tile) -> tuple[Future[tuple[Tile, list[Reading]]], int, list[int]]:
        end = min(tile.done + leg_length, times[-1])
        stops = [*(time for time in times if tile.done < time < end), end]
        return executor.submit(task, tile, stops), tile.done, stops

    pending = deque(map(submit, islice(tiles, in_flight)))
    try:
        while pending:
            future, done, stops = pending.popleft()
            tile, readings = future.result()
            pending.extend(map(submit, [tile] if tile.done < times[-1] else islice(tiles, 1)))
            # The last tile is filled up with runs that nobody asked for.
            count = min(width, runs - tile.first_run)
            columns = slice(tile.first_run, tile.first_run + count)
            weights[columns], diverged[columns] = readings[-1].weight[:count], readings[-1].diverged[:count]
            for stop, reading in zip(stops, readings, strict=True):
                for name in history if stop in rows else ():
                    history[name][rows[stop], ..., columns] = reading.outputs[name][..., :count]
            execution.progress((tile.done - done) * count / steps_in_all)
    finally:
        for future, *_ in pending:
            future.cancel()
    return Record(tuple(times), history, weights, diverged)


def _tile_width(dimension: int, runs: int) -> int:
    """A power of two that ignores the number of cores, so that the same code runs on any."""
    most_runs, most_coordinates = _CPU_TILE if jax.default_backend() == "cpu" else _GPU_TILE
    return 1 << (min(2 * runs - 1, most_runs, max(1, most_coordinates // dimension)).bit_length() - 1)


@cache
def _threads() -> Executor:
    """Kept between jobs: JAX takes longer to set up a thread than to run a small tile."""
    return ThreadPoolExecutor(_cores())


def _cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1


def _shapes(job: Job, width: int) -> tuple[Any, Reading]:
    """Traces the job, which is where a function that JAX cannot compile shows."""
    try:
        with jax.enable_x64(True):
            streams, state = begin.trace(job, 0, 0, width).out_info
            shapes: tuple[Any, Reading] = advance.trace(job, streams, state, 0, 0).out_info
    except jax.errors.JAXTypeError as error:
        raise InputError(
            "JAX cannot compile the objective, the schedule or the method: write it with jax.numpy "
            "(jnp.sqrt, jnp.where), not with math, NumPy or an `if` on its argument"
        ) from error
    return shapes


def _bytes(shapes: Any) -> int:
    return sum(8 * math.prod(leaf.shape) for leaf in jax.tree.leaves(shapes))


def _require_memory(size: int) -> None:
    available = psutil.virtual_memory().available
    if size > available:
        raise InputError(
            f"the simulation needs about {size // 2**30:,} GiB of memory and "
            f"{available / 2**30:.1f} GiB is free; ask for fewer runs, dimensions or checkpoints"
        )
