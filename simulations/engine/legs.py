"""A job as compiled programs, and the task that an executor runs: one leg of one tile."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import jax
import numpy as np

from simulations.engine import loop
from simulations.engine.remote import Parcel, Tile
from simulations.numerics.programs import Program
from simulations.numerics.randomness import streams

_INTEGER = jax.ShapeDtypeStruct((), np.int64)


@dataclass(frozen=True)
class Programs:
    """The three functions of the loop, for one kind of job and one width of tile."""

    begin: Program
    advance: Program
    read: Program


def trace(program: Callable[..., Program], width: int) -> Programs:
    keys = streams(0, 0, width)
    begin = program(lambda *given: _strongly_typed(loop.begin(*given)), keys)
    state = begin.result
    return Programs(begin, program(loop.advance, keys, state, _INTEGER, _INTEGER), program(loop.read, state))


def _strongly_typed(tree: Any) -> Any:
    """Without JAX's weak types, which the state would lose in the first step."""
    return jax.tree.map(lambda leaf: leaf.astype(leaf.dtype), tree)


@dataclass(frozen=True)
class Leg:
    """Advances a tile through some stops. It returns the tile, and a reading's leaves for each checkpoint.

    Attributes:
        job: The leaves of the job.
        is_short: Whether compiling well would take longer than running the whole job.
    """

    programs: Programs
    job: list[Any]
    seed: int
    is_short: bool
    has_user_code: bool

    @property
    def _quick(self) -> bool:
        """As one kernel, our own loops lose nothing by a quick compilation. A user's might."""
        return self.is_short or (not self.has_user_code and self.programs.advance.is_one_kernel)

    def __call__(self, tile: Tile, checkpoints: Sequence[int], end: int) -> tuple[Tile, list[list[Any]]]:
        begin, advance, read = self.programs.begin, self.programs.advance, self.programs.read
        readings = []
        with jax.enable_x64(True):
            keys = streams(self.seed, tile.first_run, tile.width)
            state = tile.state or begin([*self.job, *keys])
            for done, stop in pairwise(sorted({tile.done, *checkpoints, end})):
                state = advance([*self.job, *keys, *state, np.int64(done), np.int64(stop)], self._quick)
                if stop in checkpoints:
                    readings.append(
                        [
                            np.asarray(each)
                            for each in read([*self.job, *state], self._quick or not self.has_user_code)
                        ]
                    )
            jax.block_until_ready(state)
        return tile._replace(done=end, state=state), readings

    def __reduce__(self) -> tuple[Any, ...]:
        return Parcel, (self._pickled,)

    @cached_property
    def _pickled(self) -> bytes:
        with jax.enable_x64(True):
            return pickle.dumps((self.programs, self.job, self.seed, self.is_short, self.has_user_code))


@lru_cache(maxsize=2)
def unpacked(pickled: bytes) -> Leg:
    # Outside the float64 scope, JAX would unpickle its arrays as float32.
    with jax.enable_x64(True):
        return Leg(*pickle.loads(pickled))
