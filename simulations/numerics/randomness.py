"""SplitMix64 (Steele, Lea and Flood, 2014), which gives the n-th number of a stream without the others.

Each run has its own streams, so its noise depends on the seed and its index alone. JAX's generators cost
several times a whole step of the cheaper instances.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.typing import ArrayLike


def word(key: Any, position: Any) -> Any:
    """The 64 bits at a position, counted from 1, of the stream that starts from `key`.

    Both are arrays, of NumPy or of JAX.
    """
    z = key + position.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> 27)) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> 31)


def signed_uniform(key: Array, position: ArrayLike) -> Array:
    """Uniform on [-1, 1] and never 0. Near 0, where the tails come from, it resolves 2^-62."""
    return (lax.bitcast_convert_type(word(key, jnp.asarray(position)), jnp.int64) | 1) * 2.0**-63


class Streams(NamedTuple):
    """The indices of some runs, and for each run a key for each use of randomness."""

    run: Any
    noise: Any
    output: Any
    sampler: Any
    oracle: Any


def streams(seed: int, first_run: int, count: int) -> Streams:
    index = np.arange(count, dtype=np.int64) + first_run
    return Streams(index, *word(word(np.uint64(seed), np.arange(1, 5))[:, None], index + 1))


class Batch:
    """The randomness behind one step's `size` gradients, for each run.

    `steer(state, u)` may replace the first uniform of each gradient. `steering` holds its state.
    """

    def __init__(
        self, keys: Streams, done: Array, size: int, steer: Callable[[Any, Array], Any], steering: Any
    ) -> None:
        self._keys, self._first, self.size, self._steer = keys, done * size, size, steer
        self.steering = steering

    def mean(self, draw: Callable[..., Array], uniforms: int, dimension: int) -> Array:
        """The mean of `draw` over the batch. It takes `uniforms` arrays, with axes (dimension, run)."""
        coordinate = np.arange(1, dimension + 1)[:, None]

        def one(sample: ArrayLike, steering: Any) -> tuple[Array, Any]:
            start = (self._first + sample) * uniforms
            first, *others = (
                signed_uniform(self._keys.noise, (start + each) * dimension + coordinate)
                for each in range(uniforms)
            )
            first, steering = self._steer(steering, first)
            return draw(first, *others), steering

        def add(sample: Array, so_far: tuple[Array, Any]) -> tuple[Array, Any]:
            drawn, steering = one(sample, so_far[1])
            return so_far[0] + drawn, steering

        total, self.steering = one(0, self.steering)
        if self.size == 1:
            return total
        total, self.steering = lax.fori_loop(1, self.size, add, (total, self.steering))
        return jnp.divide(total, self.size)

    def words(self) -> Array:
        """64 random bits for each gradient, with axes (sample, run). They are independent of `mean`'s."""
        bits: Array = word(self._keys.oracle, self._first + np.arange(1, self.size + 1)[:, None])
        return bits
