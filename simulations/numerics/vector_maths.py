"""Elementary functions in forms that are fast and do not overflow.

On a CPU, XLA calls the C library once per number for `log` and `sin` in float64. Polynomials vectorise.
"""

import math
from collections.abc import Sequence
from functools import reduce
from itertools import zip_longest
from typing import Any

import jax.numpy as jnp
from jax import Array, lax
from jax.typing import ArrayLike

_MANTISSA_BITS = 52
_ROOT_HALF_BITS = 0x3FE6A09E667F3BCD
_MAX_UNROLLED_ROWS = 16
# Taylor series, cut where the next term is below 2^-53 of the sum.
_ARTANH_SERIES = [2 / (2 * k + 1) for k in range(1, 10)]
_EXP2_SERIES = [math.log(2) ** k / math.factorial(k) for k in range(14)]
_SINPI_SERIES = [(-1) ** k * math.pi ** (2 * k + 1) / math.factorial(2 * k + 1) for k in range(11)]


def _polynomial(coefficients: Sequence[Any], z: Array) -> Array:
    """Estrin's scheme, whose short chains of dependence keep the processor busier than Horner's."""
    pairs = zip_longest(coefficients[::2], coefficients[1::2])
    halved = [even if odd is None else even + odd * z for even, odd in pairs]
    return jnp.asarray(halved[0]) if len(halved) == 1 else _polynomial(halved, z * z)


def log(x: Array) -> Array:
    """The logarithm of a positive, finite, normal double."""
    bits = lax.bitcast_convert_type(x, jnp.int64)
    exponent = (bits - _ROOT_HALF_BITS) >> _MANTISSA_BITS
    f = lax.bitcast_convert_type(bits - (exponent << _MANTISSA_BITS), jnp.float64) - 1
    s = f / (2 + f)
    # log(1 + f) = 2 artanh(s), and 2 s = f - s f keeps the leading term exact.
    return exponent * math.log(2) + (f - s * (f - s * s * _polynomial(_ARTANH_SERIES, s * s)))


def _exp2(y: Array) -> Array:
    # At the two ends the exponent's bits spell 0 and infinity.
    y = jnp.where(y < -1023, -1023, jnp.where(y > 1024, 1024, y))
    whole = jnp.rint(y)
    bits = lax.bitcast_convert_type(whole + (2.0**_MANTISSA_BITS + 1023), jnp.int64) << _MANTISSA_BITS
    return _polynomial(_EXP2_SERIES, y - whole) * lax.bitcast_convert_type(bits, jnp.float64)


def power(x: Array, exponent: ArrayLike) -> Array:
    """x**exponent for a finite x > 0, and 0 for x <= 0."""
    raised = _exp2(log(x) * (exponent / math.log(2))) if jnp.ndim(x) else jnp.power(x, exponent)
    return jnp.where(x <= 0, 0.0, raised)


def sinpi(x: Array) -> Array:
    """sin(pi x) on [0, 1]."""
    x = jnp.where(x < 0.5, x, 1 - x)
    return x * _polynomial(_SINPI_SERIES, x * x)


def column_sums(x: Array) -> Array:
    """A few rows are added one by one, which XLA fuses with what comes before and after."""
    return jnp.sum(x, axis=0) if len(x) > _MAX_UNROLLED_ROWS else reduce(jnp.add, x)


def _sum_of_squares(x: Array, scale: ArrayLike) -> Array:
    if len(x) > _MAX_UNROLLED_ROWS:
        return jnp.sum(jnp.square(x * scale), axis=0)
    return reduce(jnp.add, (jnp.square(row * scale) for row in x))


def _safe_scale(x: Array) -> Array:
    """A power of two for each column that keeps its squares in range."""
    rough = _sum_of_squares(x, 1.0)
    return jnp.where(rough > 2.0**800, 2.0**-600, jnp.where(rough < 2.0**-800, 2.0**600, 1.0))


def norm(x: Array) -> Array:
    """The Euclidean norm of each column."""
    if len(x) == 1:
        return jnp.abs(x[0])
    scale = _safe_scale(x)
    return jnp.sqrt(_sum_of_squares(x, scale)) / scale


def with_norm(x: Array, length: ArrayLike) -> Array:
    """Each column's direction times `length`. A column of zeros has none, and stays 0."""
    if len(x) == 1:
        return jnp.sign(x) * length
    # XLA repeats cheap work for every entry of a column, but not a division. So both factors end in one.
    scale = 1 / (1 / _safe_scale(x))
    scaled_norm = jnp.sqrt(_sum_of_squares(x, scale))
    return x * scale * (length / jnp.where(scaled_norm == 0, jnp.inf, scaled_norm))


def clip(x: Array, limit: ArrayLike) -> Array:
    """Each column, shortened to the norm `limit` if it is longer."""
    return jnp.where(norm(x) <= limit, x, with_norm(x, limit))
