"""Steps against batch size, for a bound that more steps or a larger batch can only lower.

A small batch may be worse than none, so B = 1 is always tried on its own.
"""

import heapq
from functools import cache
from itertools import pairwise
from math import isqrt

import mpmath
import sympy
from flint import arb

from hsgd_theory import evaluate
from hsgd_theory.balls import Values
from hsgd_theory.parameters import B, T, target
from hsgd_theory.plans.search import least, least_count

Point = tuple[int, int]

MAX_SPLITS = 150
_GRID = 8
_T, _B = 0, 1


def cheapest_run(bound: sympy.Expr, values: Values) -> Point:
    """The (T, B) of least product with `bound` <= target, by branch and bound on boxes of points.

    If `MAX_SPLITS` do not settle it, this is the best point found, with neither count any larger than needed.
    """

    def lowest(axis: int, other: int, first: int, last: int) -> Point | None:
        """The first point that meets the target, as one count runs through first..last."""

        def point(index: int) -> Point:
            return (first + index - 1, other) if axis == _T else (other, first + index - 1)

        def excess(index: int, precision: int) -> arb:
            return evaluate.difference(bound, target, _at(values, point(index)), precision)

        found = 1 if excess(1, 0) <= 0 else least(excess, last - first + 1)
        return point(found) if found else None

    side = least_count(T, bound, target, {**values, B.name: T})
    best = min(filter(None, [(side, side), lowest(_T, 1, 1, side**2)]), key=_cost)
    # A box is its least cost and two corners.
    boxes = [(2, (1, 2), (side**2, side**2))]
    for _ in range(MAX_SPLITS):
        if not boxes or boxes[0][0] > _cost(best)[0]:
            break
        _, low, high = heapq.heappop(boxes)
        high = min(high[_T], _cost(best)[0] // low[_B]), min(high[_B], _cost(best)[0] // low[_T])
        # Fix the count that has fewer values, and search along the other.
        along = _B if high[_T] - low[_T] <= high[_B] - low[_B] else _T
        fixed = 1 - along
        middle = isqrt(low[fixed] * high[fixed])
        found = lowest(along, middle, low[along], high[along])
        best = min(best, found or best, key=_cost)
        needed = found[along] if found else high[along] + 1
        for corners in (
            ((low[fixed], needed), (middle - 1, high[along])),
            ((middle + 1, low[along]), (high[fixed], needed - 1)),
        ):
            first, last = ((corner[fixed], corner[along]) for corner in corners)
            if first[_T] <= last[_T] and first[_B] <= last[_B]:
                heapq.heappush(boxes, (_cost(first)[0], first, last))
    best = lowest(_T, best[_B], 1, best[_T]) or best
    return lowest(_B, best[_T], 1, best[_B]) or best


def best_split(bound: sympy.Expr, values: Values, samples: int) -> Point:
    """The (T, B) that makes `bound` least with so many samples, on ever finer grids of B."""

    def point(batch: int) -> Point:
        return samples // batch, samples // (samples // batch) if batch > 1 else 1

    @cache
    def value(batch: int) -> mpmath.mpf:
        return evaluate.value(bound, _at(values, point(batch)))

    low, high = 1, samples
    while high - low > 16 * _GRID:
        grid = [low, high]
        while len(grid) <= _GRID:
            grid = sorted({*grid, *(max(a + 1, isqrt(a * b)) for a, b in pairwise(grid))})
        index = min(range(1, len(grid)), key=lambda each: value(grid[each]))
        low, high = grid[index - 1], grid[min(index + 1, len(grid) - 1)]
        if (high - low) * 10**9 < low:  # The bound is flat here to more digits than are printed.
            low = high = grid[index]
    return point(min([1, *range(low, high + 1)], key=value))


def _at(values: Values, point: Point) -> Values:
    return {**values, T.name: point[_T], B.name: point[_B]}


def _cost(point: Point) -> tuple[int, int]:
    """Of two runs with the same samples, the one with fewer steps is cheaper."""
    return point[_T] * point[_B], point[_T]
