"""Arrays of intervals with outward rounding.

IEEE 754 rounds sums, products, quotients and square roots correctly, so the neighbouring doubles enclose the
true result. It promises nothing for powers, which therefore come from a table that Arb fills.
"""

import math
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from flint import arb

from hsgd_theory.worst_case.setting import Floats

_KNOTS = 4096
_EXPONENTS = range(-1073, 1025)


def above(value: arb) -> float:
    """A double that is no less than anything in the ball."""
    return math.nextafter(float(value.upper()), math.inf)


@dataclass(frozen=True)
class Interval:
    """A double or an array on the other side of an operator counts as exact."""

    low: Any
    high: Any

    __array_ufunc__ = None  # Makes NumPy leave `array * interval` to this class.

    @classmethod
    def of(cls, value: "Interval | arb | Floats | float") -> "Interval":
        if isinstance(value, arb):
            return cls(-above(-value), above(value))
        return value if isinstance(value, Interval) else cls(value, value)

    def __add__(self, other: Any) -> "Interval":
        other = Interval.of(other)
        return _widened(self.low + other.low, self.high + other.high)

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    def __sub__(self, other: Any) -> "Interval":
        return self + -Interval.of(other)

    def __rsub__(self, other: Any) -> "Interval":
        return -self + Interval.of(other)

    def __mul__(self, other: Any) -> "Interval":
        other = Interval.of(other)
        products = [one * two for one in (self.low, self.high) for two in (other.low, other.high)]
        return _widened(reduce(np.minimum, products), reduce(np.maximum, products))

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Any) -> "Interval":
        """The divisor must be positive. Where it may not be, the result is not a number."""
        other = Interval.of(other)
        low = np.where(other.low > 0, other.low, np.nan)
        return self * _widened(1 / other.high, 1 / low)

    def __abs__(self) -> "Interval":
        return Interval(0.0, np.maximum(-self.low, self.high))


def _widened(low: Any, high: Any) -> Interval:
    return Interval(np.nextafter(low, -np.inf), np.nextafter(high, np.inf))


def root_above(values: Floats) -> Floats:
    return np.nextafter(np.sqrt(values), np.inf)


class PowerAbove:
    """An upper bound on x**exponent, for x >= 0 and an exponent of at least 1.

    x is a mantissa in [1/2, 1) times a power of 2. The power is convex, so between two knots of the mantissa
    it lies below their chord.
    """

    def __init__(self, exponent: arb) -> None:
        knots = (arb(_KNOTS + index) / (2 * _KNOTS) for index in range(_KNOTS + 1))
        self._mantissas = np.array([above(knot**exponent) for knot in knots])
        self._scales = np.array([above(arb(2) ** (exponent * each)) for each in _EXPONENTS])

    def __call__(self, values: Floats) -> Floats:
        usable = np.isfinite(values) & (values > 0)
        mantissa, exponent = np.frexp(np.where(usable, values, 1.0))
        share, whole = np.modf(mantissa * (2 * _KNOTS) - _KNOTS)  # These operations are exact.
        index = whole.astype(int)
        left, right = self._mantissas[index], self._mantissas[index + 1]
        chord = _up(_up(left * (1 - share)) + _up(right * share))
        return np.where(usable, _up(chord * self._scales[exponent - _EXPONENTS.start]), values)


def _up(values: Floats) -> Floats:
    return np.nextafter(values, np.inf)
