"""The integers T and B with the least product that bring the mini-batch bound to its target.

Rounding the real optimum is not enough, and scanning T around it takes about T**(1/3) trials. But the points
that could cost at most a given level lie in a thin sliver between two hyperbolas. A few parallel lines, of a
slope that the continued fraction finds, cover all its integer points; and along a falling line the bound is
convex in log T, while the product is concave. So each line has just two candidates.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile
from math import isqrt

import sympy
from flint import arb

from hsgd_theory.balls import Values, enclose
from hsgd_theory.evaluate import approximation, difference, input_bits, refined
from hsgd_theory.optimum import minimiser
from hsgd_theory.parameters import B, T, target
from hsgd_theory.plans.search import GUARD_BITS, MAX_COUNT, least, least_count

Point = tuple[int, int]

_SAMPLES = sympy.Symbol("T*B")
_FEW_LINES = 12


def fewest_samples(bound: sympy.Expr, values: Values) -> Point:
    """The best (T, B) for `bound` <= target; among equals, the one with the fewest steps."""
    unbatched = bound.xreplace({B: sympy.Integer(1)})
    if values["sigma"] == 0:
        return least_count(T, unbatched, target, values), 1

    # Over the reals first: the least cost, rounded up, and the best T for it.
    at_cost = bound.xreplace({B: _SAMPLES / T})
    best_T = minimiser(at_cost, T)
    cost = least_count(_SAMPLES, at_cost.xreplace({T: best_T}), target, values, MAX_COUNT**2)
    centre = approximation(
        best_T, {**values, _SAMPLES.name: cost}, cost.bit_length() + input_bits(values) + 64
    )

    sliver = _Sliver(bound, values, cost - 1, max(1, int(centre)))
    if sliver.excess(sliver.centre, 1) <= 0:
        return least_count(T, unbatched, target, values, min(sliver.centre, MAX_COUNT)), 1
    return sliver.best()


def _cost(point: Point) -> tuple[int, int]:
    return point[0] * point[1], point[0]


def _convergents(numerator: int, denominator: int) -> Iterator[tuple[int, int]]:
    before, last = (0, 1), (1, 0)
    while denominator:
        whole, numerator, denominator = numerator // denominator, denominator, numerator % denominator
        before, last = last, (whole * last[0] + before[0], whole * last[1] + before[1])
        yield last


@dataclass(frozen=True)
class _Lines:
    """The lines r T + q B = k for k = first..last."""

    r: int
    q: int
    first: int
    last: int

    @property
    def count(self) -> int:
        return self.last - self.first + 1


@dataclass(frozen=True)
class _Sliver:
    """Every feasible point costs more than `floor`, and the real optimum has T within 1 of `centre`."""

    bound: sympy.Expr
    values: Values
    floor: int
    centre: int

    def excess(self, steps: int, batch: int | Fraction) -> arb:
        point = {**self.values, T.name: steps, B.name: batch}
        return difference(self.bound, target, point, self.floor.bit_length() + GUARD_BITS)

    def best(self) -> Point:
        """Bisect on the cost above the floor, between a sliver that is empty and one that has many lines."""
        steps = self.centre + 1
        best = steps, least_count(B, self.bound, target, {**self.values, T.name: steps})
        empty, crowded = 1, _cost(best)[0] - self.floor
        while True:
            margin = crowded if crowded <= 4 * empty else isqrt(empty * crowded)
            level = self.floor + margin
            window = self._window(level)
            lines = self._cover(level, window)
            if lines.count > _FEW_LINES and margin < crowded:
                crowded = margin
                continue
            for k in range(lines.first, lines.last + 1):
                best = min([best, *self._ends(lines, k, level, window)], key=_cost)
            if _cost(best)[0] <= level:
                return best
            empty = margin
            if crowded == margin:
                crowded = _cost(best)[0] - self.floor

    def _window(self, level: int) -> tuple[int, int]:
        """A range of T, at most an eighth too wide, outside which no feasible point costs `level` or less."""

        def width(index: int) -> int:
            return (8 + index % 8) << (index // 8) >> 3

        def edge(start: int, direction: int) -> int:
            def outside(index: int) -> bool:
                steps = start + direction * width(index)
                return not 1 <= steps <= level or bool(self.excess(steps, Fraction(level, steps)) > 0)

            return start + direction * (
                width(bisect_left(range(8 * level.bit_length()), True, key=outside)) - 1
            )

        return max(1, edge(self.centre, -1)), edge(self.centre + 1, 1)

    def _cover(self, level: int, window: tuple[int, int]) -> _Lines:
        """Few lines that cover all below the level's hyperbola and above a tangent to the floor's."""
        square, width = self.centre**2, window[1] - window[0]
        # A larger q follows the slope more closely, but packs more lines across the sliver.
        balanced = isqrt(
            width * square * self.centre // ((level - self.floor) * square + self.floor * width**2)
        )
        *_, (r, q) = takewhile(lambda slope: slope[1] <= max(1, balanced), _convergents(self.floor, square))
        first = min(r * x + q * self.floor * (2 * self.centre - x) // square for x in window)
        last = max(r * x + q * level // x for x in window)
        return min(_Lines(1, 0, *window), _Lines(r, q, first, last), key=lambda lines: lines.count)

    def _ends(self, lines: _Lines, k: int, level: int, window: tuple[int, int]) -> list[Point]:
        """The first and last feasible points of one line within the window, if there are any."""
        r, q = lines.r, lines.q
        if q == 0:
            batch = least(lambda n, _: self.excess(k, n), max(1, level // k))
            return [(k, batch)] if batch else []
        start = window[0] + (k * pow(r, -1, q) - window[0]) % q
        stop = min(window[1], (k - q) // r) if r else window[1]
        if start > stop or k < q:
            return []

        def point(index: int) -> Point:
            steps = start + (index - 1) * q
            return steps, (k - r * steps) // q

        def fall(index: int, _: int) -> arb:
            here, after = ({**self.values, T.name: x, B.name: y} for x, y in map(point, (index, index + 1)))
            return refined(lambda: enclose(self.bound, here) - enclose(self.bound, after), here, 64)

        count = (stop - start) // q + 1
        lowest = (least(fall, count - 1) if count > 1 else None) or count
        first = least(lambda index, _: self.excess(*point(index)), lowest)
        last = least(lambda index, _: self.excess(*point(count + 1 - index)), count + 1 - lowest)
        return [point(first), point(count + 1 - last)] if first and last else []
