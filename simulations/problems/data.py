"""A data set: arrays with one row for each example."""

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hsgd_theory.errors import InputError
from simulations.numerics.traced import Traced

# The most numbers that a pass over all rows holds at a time.
_BLOCK_SIZE = 2**21


class Rows(Traced):
    """The arrays are not copied, so a change to them shows in the next simulation."""

    arrays: tuple[Any, ...]

    def __post_init__(self) -> None:
        given = self.arrays if isinstance(self.arrays, tuple) else (self.arrays,)
        try:
            vars(self)["arrays"] = arrays = tuple(map(np.asarray, given))
        except ValueError:
            raise InputError("the data has rows of different lengths; pass a tuple such as (X, y)") from None
        counts = [len(each) if each.ndim else 0 for each in arrays]
        if len(set(counts)) != 1 or not counts[0]:
            raise InputError(
                f"the data's arrays have {counts} rows; each needs one row for each example, and at least one"
            )
        for index, array in enumerate(arrays):
            if array.dtype.kind not in "biuf":
                raise InputError(f"array {index} of the data holds {array.dtype}, not numbers; convert it")
            if not np.isfinite(array).all():
                place = np.argwhere(~np.isfinite(array))[0]
                raise InputError(
                    f"array {index} of the data has {array[tuple(place)]} at {place.tolist()}, counted "
                    "from 0; fill it in, or drop that row"
                )

    def __len__(self) -> int:
        return len(self.arrays[0])

    @property
    def row_size(self) -> int:
        return sum(int(np.prod(each.shape[1:])) for each in self.arrays)

    def drawn(self, words: Array) -> list[Array]:
        """One row for each word of random bits, uniformly and with replacement."""
        index = ((words >> 12) * (len(self) * 2.0**-52)).astype(int)
        return [_doubles(each.at[index].get(mode="promise_in_bounds")) for each in self.arrays]

    def mean(self, total: Callable[[list[Array], Array], Array], like: Array, cost: int) -> Array:
        """The mean over all rows, where `total(rows, counted)` sums the counted rows of a block.

        Blocks keep the memory small. One row takes `cost` numbers, and the result is shaped like `like`.
        """
        size = min(len(self), max(1, _BLOCK_SIZE // cost))

        def add(block: Array, so_far: Array) -> Array:
            # The last block reaches back into the one before, and counts only its own rows.
            first = jnp.minimum(block * size, len(self) - size)
            rows = [_doubles(lax.dynamic_slice_in_dim(each, first, size)) for each in self.arrays]
            return so_far + total(rows, first + jnp.arange(size) >= block * size)

        found: Array = lax.fori_loop(0, -(-len(self) // size), add, jnp.zeros_like(like))
        return found / len(self)


def _doubles(array: Array) -> Array:
    """Integers stay as they are, since they may be labels."""
    return array.astype(float) if jnp.issubdtype(array.dtype, jnp.floating) else array
