"""The special functions that formulas need on arrays of doubles."""

import math
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

Array = NDArray[Any]

# With 15 terms added directly, five corrections leave the Euler-Maclaurin formula an error below 1e-16.
_DIRECT_TERMS = 15
_CORRECTIONS = [float(sympy.bernoulli(2 * k)) / math.factorial(2 * k) for k in range(1, 6)]

_NODE_SPACING = 1 / 16
_NODES = np.arange(-36, 5, _NODE_SPACING) + 1j * np.pi / 8


def gamma(x: Array) -> Any:
    from scipy import special  # Slow to import, and only the stable law needs it.

    return special.gamma(x)


@np.errstate(all="ignore")
def log_power_sum(s: Array, log_count: Array) -> Any:
    """The logarithm of the sum of t**-s over t = 1..count, for s >= 0."""
    s = np.minimum(s, 100)  # Past this the sum is 1 to rounding.
    log_split = np.minimum(log_count, math.log(_DIRECT_TERMS + 1))
    head = sum((log_split > math.log(t + 0.5)) * float(t) ** -s for t in range(1, _DIRECT_TERMS + 1))

    def end_term(log_t: Array, sign: int) -> Any:
        inverse = np.exp(-log_t)
        square, series = inverse * inverse, np.float64(0)
        for k in reversed(range(len(_CORRECTIONS))):
            series = _CORRECTIONS[k] + (s + 2 * k + 1) * (s + 2 * k + 2) * square * series
        return np.exp(-s * log_t) * (0.5 + sign * s * inverse * series)

    # The integral of t**-s, in a form that is accurate at and next to s = 1.
    length = log_count - log_split
    growth = (1 - s) * length
    shrunk = np.where(growth == 0, length, -np.expm1(-abs(growth)) / abs(1 - s))
    log_integral = (1 - s) * log_split + np.maximum(growth, 0) + np.log(shrunk)
    return np.logaddexp(np.log(head + end_term(log_split, 1) + end_term(log_count, -1)), log_integral)


@np.errstate(all="ignore")
def log_stable_tail(alpha: Array, log_z: Array) -> Any:
    """log P(X >= z) for z > 0: the integral of `balls._stable_tail` by the trapezoid rule, times z**alpha."""
    from scipy import special

    log_scale = np.maximum(log_z, 0)
    frequency = 1j * np.exp(log_z - log_scale)
    correction = np.float64(0)
    for node in _NODES:
        log_s = node - log_scale
        power, shortfall = np.exp(alpha * log_s), -np.expm1((2 - alpha) * log_s)
        excess = power * shortfall
        ratio = np.where(abs(excess) < 1e-17, 1, np.expm1(excess) / excess)
        correction = (
            correction + (np.exp(frequency * np.exp(node) + alpha * node - power) * shortfall * ratio).imag
        )
    log_gaussian = special.log_ndtr(-np.exp(log_z) / math.sqrt(2))
    scaled = correction * _NODE_SPACING / np.pi + np.exp(log_gaussian + alpha * log_scale)
    return np.where(alpha == 2, log_gaussian, np.log(scaled) - alpha * log_scale)
