"""The least value of a function plus a penalty on the distance, in doubles and in any units.

A general optimiser assumes that lengths and values are near 1. So each round first tries moves of every
length, which shows the problem's own units, and then runs the optimiser in those.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import NonlinearConstraint, minimize

from hsgd_theory.arrays.special import Array
from hsgd_theory.errors import InputError

_ROUNDS = 20
_SHORTEST, _LONGEST = -150, 150  # As powers of 10. The squares of these lengths still fit in a double.
_DECADES_PAST_THE_BEST = 3
_NO_MINIMUM = "found no proximal point; F must be bounded below, or rho larger"


@dataclass(frozen=True)
class ProximalProblem:
    """Minimise F + penalty where every entry of `slack` is non-negative. `project` maps onto that set."""

    F: Callable[[Array], float]
    penalty: Callable[[Array], float]
    project: Callable[[Array], Array]
    slack: Callable[[Array], Array]

    def value(self, y: Array) -> float:
        return float(self.F(y) + self.penalty(y))

    @np.errstate(all="ignore")
    def solve(self, start: Array) -> tuple[float, Array]:
        """The least value and its point, by rounds that go on until one gains next to nothing."""
        y, first = start, self.value(start)
        least, length = first, float(np.abs(start).max()) or 1.0
        for rounds in range(_ROUNDS):
            if not np.isfinite(least):
                break
            before, (y, found_length) = least, self._best_move(y)
            length = found_length or length
            y = min(y, self._descend(y, length), key=self.value)
            least = self.value(y)
            # Near a kink the gains shrink slowly, so the tolerance grows with each round.
            if before - least <= 1e-12 * 2**rounds * min(abs(least), first - least) < np.inf:
                return least, y
        raise InputError(_NO_MINIMUM)

    def _neighbours(self, y: Array, length: float) -> list[Array]:
        """The feasible points nearest to y + length and y - length along each axis, in pairs."""
        return [self.project(y + sign * length * axis) for axis in np.eye(len(y)) for sign in (1, -1)]

    def _best_move(self, y: Array) -> tuple[Array, float | None]:
        """The best of the moves along an axis or downhill, over all lengths; and its length."""
        best, least, best_length, here, misses = y, self.value(y), None, self.F(y), 0
        shortest = max(_SHORTEST, np.log10(np.abs(y).max()) - 14)
        for length in 10.0 ** np.arange(shortest, _LONGEST):
            points = self._neighbours(y, length)
            if not self.penalty(y) and all(self.F(point) == here for point in points):
                continue  # Rounding hides from F a move that the penalty already feels.
            values = np.array([self.value(point) for point in points])
            rise = values[::2] - values[1::2]
            if 0 < (steepest := np.abs(rise).max()) < np.inf:
                points.append(self.project(y - length * (rise / steepest)))
                values = np.append(values, self.value(points[-1]))
            lowest = int(np.where(np.isnan(values), np.inf, values).argmin())
            if values[lowest] < least:
                best, least, best_length, misses = points[lowest], values[lowest], length, 0
            elif not np.all(values == least):
                misses += 1
            if misses == _DECADES_PAST_THE_BEST:
                break
        if least == -np.inf or (best_length or 0) > 10.0 ** (_LONGEST - 2):
            raise InputError(_NO_MINIMUM)
        return best, best_length

    def _descend(self, y: Array, length: float) -> Array:
        """SLSQP from y, in units in which a move of `length` changes the value and each slack by about 1."""
        here, room = self.value(y), self.slack(y)
        changes = (abs(self.value(point) - here) for point in self._neighbours(y, length))
        height = max(filter(np.isfinite, changes), default=0) or 1
        constraints = []
        if room.size:
            moves = length * np.concatenate([np.eye(len(y)), -np.eye(len(y))])
            unit = np.max([abs(self.slack(y + move) - room) for move in moves], axis=0)
            unit[unit == 0] = 1
            constraints = [NonlinearConstraint(lambda u: self.slack(y + length * u) / unit, 0, np.inf)]

        def scaled(u: Any) -> float:
            return (self.value(y + length * u) - here) / height

        found = minimize(scaled, 0 * y, method="SLSQP", jac="3-point", constraints=constraints, tol=1e-13)
        return self.project(y + length * found.x)
