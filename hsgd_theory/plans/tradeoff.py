"""Steps against batch size, for a bound that falls as either grows.

The runs of equal cost lie on a hyperbola T*B = samples. The best real point on it is found first, and then
the integers around it are tried. A small batch may be worse than none, so B = 1 is always tried on its own.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import mpmath
import sympy
from flint import arb

from hsgd_theory import evaluate
from hsgd_theory.balls import Values
from hsgd_theory.parameters import B, T, target
from hsgd_theory.plans.search import least, least_count

Point = tuple[int, int]

_NEIGHBOURS = 200
_GRID = 8
_GOLDEN = (3 - math.sqrt(5)) / 2


@dataclass(frozen=True)
class _Axis:
    """The smaller of the two counts, which is the one to try integer by integer, and its best value."""

    name: str
    centre: int

    def run(self, count: int, other: int) -> Point:
        return (count, other) if self.name == T.name else (other, count)

    def at(self, values: Values, count: int, other: int | Fraction) -> Values:
        return {**values, T.name: other, B.name: other, self.name: count}

    def outwards(self, is_worth_trying: Callable[[int], bool]) -> Iterator[int]:
        for first, direction in ((self.centre, -1), (self.centre + 1, 1)):
            for count in range(first, max(0, first + direction * _NEIGHBOURS), direction):
                if not is_worth_trying(count):
                    break
                yield count


def cheapest_run(bound: sympy.Expr, values: Values) -> Point:
    """The (T, B) of least product with `bound` <= target; among equals, the one with the fewest steps."""

    def cheaper(axis: _Axis, count: int, run: Point) -> Point:
        """The run, or the cheapest one with this count if that is better."""

        def excess(other: int, precision: int) -> arb:
            return evaluate.difference(bound, target, axis.at(values, count, other), precision)

        most = math.prod(run) // count
        other = most and excess(most, 0) <= 0 and least(excess, most)
        return min(run, axis.run(count, other), key=lambda each: (math.prod(each), each)) if other else run

    def could_be_cheaper(count: int) -> bool:
        other = Fraction(math.prod(best), count)
        return other >= 1 and evaluate.difference(bound, target, axis.at(values, count, other)) <= 0

    side = least_count(T, bound, target, {**values, B.name: T})
    best, cost = (side, side), 2 * side**2
    while math.prod(best) * (10**12 + 1) < cost * 10**12:
        cost = math.prod(best)
        axis = _best_on_hyperbola(bound, values, cost)
        best = cheaper(axis, axis.centre, best)
    for count in axis.outwards(could_be_cheaper):
        best = cheaper(axis, count, best)
    return cheaper(_Axis(B.name, 1), 1, best)


def best_split(bound: sympy.Expr, values: Values, samples: int) -> Point:
    """The (T, B) that makes `bound` least with at most so many samples."""
    axis = _best_on_hyperbola(bound, values, samples)
    best = evaluate.value(bound, {**values, T.name: samples, B.name: 1}), (samples, 1)

    def value(count: int, other: int | Fraction) -> mpmath.mpf:
        return evaluate.value(bound, axis.at(values, count, other)) if other >= 1 else mpmath.inf

    def could_be_better(count: int) -> bool:
        return bool(value(count, Fraction(samples, count)) < best[0])

    for count in axis.outwards(could_be_better):
        best = min(best, (value(count, samples // count), axis.run(count, samples // count)))
    return best[1]


def _best_on_hyperbola(bound: sympy.Expr, values: Values, samples: int) -> _Axis:
    """By a coarse grid and then golden sections, in the binary logarithm of the batch size."""

    def batch(bits: float) -> Fraction:
        return min(Fraction(2 ** (bits % 1)) * Fraction(2) ** int(bits), Fraction(samples))

    @cache
    def value(bits: float) -> mpmath.mpf:
        return evaluate.value(bound, {**values, T.name: samples / batch(bits), B.name: batch(bits)})

    spacing = math.log2(samples) / _GRID
    middle = min((spacing * index for index in range(1, _GRID + 1)), key=value)
    near, far = middle - spacing, min(middle + spacing, _GRID * spacing)
    while abs(far - near) > 1e-9:
        if abs(near - middle) > abs(far - middle):
            near, far = far, near
        trial = middle + _GOLDEN * (far - middle)
        near, middle, far = (middle, trial, far) if value(trial) < value(middle) else (near, middle, trial)
    count, name = min((samples / batch(middle), T.name), (batch(middle), B.name))
    return _Axis(name, max(1, int(count + Fraction(1, 1000))))
