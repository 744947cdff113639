"""SplitMix64 (Steele, Lea and Flood, 2014), which gives the n-th number of a stream without the others.

Each run has its own streams, so its noise depends on the seed and its index alone. JAX's generators cost
several times a whole step of the cheaper instances.
"""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.typing import ArrayLike


def word(key: Array, position: ArrayLike) -> Array:
    """The 64 bits at a position, counted from 1, of the stream that starts from `key`."""
    z = key + jnp.asarray(position, jnp.uint64) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> 27)) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> 31)


def signed_uniform(key: Array, position: ArrayLike) -> Array:
    """Uniform on [-1, 1] and never 0. Near 0, where the tails come from, it resolves 2^-62."""
    return (lax.bitcast_convert_type(word(key, position), jnp.int64) | 1) * 2.0**-63


class Streams(NamedTuple):
    """The indices of some runs, and for each run a key for each use of randomness."""

    run: Array
    noise: Array
    output: Array
    sampler: Array


def streams(seed: int, first_run: int, count: int) -> Streams:
    index = jnp.arange(count) + first_run
    return Streams(index, *word(word(jnp.uint64(seed), jnp.arange(1, 4))[:, None], index + 1))
