"""The question that a bracket answers, and its reduction to G = D = 1."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np
from flint import arb, ctx, fmpq
from numpy.typing import NDArray

from hsgd_theory import balls, parameters
from hsgd_theory.errors import InputError
from hsgd_theory.schedules import total

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_POWER_SUM = total(parameters.t**-parameters.decay)


class Rejected(InputError):
    """A certificate does not show what it claims."""


def require(condition: object, reason: str) -> None:
    """A comparison of balls is true only if it is certain, so doubt rejects too."""
    if not condition:
        raise Rejected(reason)


def rational(number: Fraction | float) -> fmpq:
    return fmpq(*number.as_integer_ratio())


def ball(number: Fraction | float) -> arb:
    return arb(rational(number))


def midpoint(number: arb) -> Fraction:
    mantissa, exponent = number.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


@dataclass(frozen=True)
class Setting:
    """The parameters in units in which G = D = 1.

    Attributes:
        cap: The longest move that clipping lets through, which is the step size times the threshold. It is
            the same at every step, and None for plain SGD.
    """

    p: Fraction
    R: Fraction
    T: int
    eta: Fraction
    decay: Fraction
    cap: Fraction | None = None

    @classmethod
    def scaled(cls, given: Mapping[str, Fraction]) -> "Setting":
        G, D, eta = given["G"], given["D"], given["eta"]
        cap = eta * given["threshold"] / D if "threshold" in given else None
        return cls(given["p"], given["R"] / D, int(given["T"]), eta * G / D, given["decay"], cap)

    def step(self, t: int) -> arb:
        return ball(self.eta) * arb(t) ** ball(-self.decay)

    def step_sum(self, count: int, power: Fraction = Fraction(1)) -> arb:
        """The sum of a power of the first steps, at a cost that does not grow with their number."""
        if count == 0:
            return arb(0)
        return ball(self.eta) ** ball(power) * _power_sum(count, self.decay * power, ctx.prec)

    def rough_steps(self) -> Floats:
        """Every step as a double, for the searches."""
        decay = float(min(self.decay, Fraction(1000)))
        return float(self.eta) * np.power(np.arange(1, self.T + 1, dtype=np.float64), -decay)


@lru_cache(maxsize=1024)
def _power_sum(count: int, decay: Fraction, precision: int) -> arb:
    """Remembered for each precision, since the closed forms' searches ask for the same sums many times."""
    return balls.ball(_POWER_SUM, {"T": count, "decay": decay})
