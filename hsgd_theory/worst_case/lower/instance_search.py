"""Searches the slopes and lengths of lines and triangles. Nothing here is trusted.

Each search yields ever better instances, so that one that is stopped still leaves its best.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product

import numpy as np

from hsgd_theory.worst_case.lower.line import Line
from hsgd_theory.worst_case.lower.line_search import Lattice, Policy
from hsgd_theory.worst_case.lower.triangle import Triangle
from hsgd_theory.worst_case.lower.triangle_search import Starts
from hsgd_theory.worst_case.setting import Setting

# The gap often has two peaks: a gentle slope with much noise, and a steep one with little.
_SLOPES = (0.72, 0.96, 0.45, 0.85, 0.6, 0.995, 0.3, 0.18, 0.08)
_TRIANGLE_SLOPES = (0.98, 0.85, 0.68)
_LEANING = 0.35  # The sine of the most by which a start leans away from the line.
_COSINES, _START_SLOPES = np.linspace(-_LEANING, 0.7, 4), np.linspace(0.2, 0.95, 6)


def lines(setting: Setting, cells: int, tick: Callable[[], None]) -> Iterator[Line]:
    """The slope is chosen with so many cells, and the last instance has four times as many."""
    lattice = Lattice(setting, _length(setting), cells)
    gaps: dict[float, float] = {}

    def attempt(slope: float) -> Iterator[Line]:
        policy = lattice.solve(_exact(slope), tick)
        if policy.gap > max(gaps.values(), default=0):
            yield policy.instance()
        gaps[slope] = policy.gap

    for slope in _SLOPES:
        yield from attempt(slope)
    for _ in range(2):
        tried = [0.02, *sorted(gaps), 0.9999]
        best = tried.index(max(gaps, key=gaps.__getitem__))
        for neighbour in (tried[best - 1], tried[best + 1]):
            yield from attempt((tried[best] + neighbour) / 2)
    chosen = _exact(max(gaps, key=gaps.__getitem__))
    yield Lattice(setting, _length(setting), 4 * cells).solve(chosen, tick).instance()


def triangles(setting: Setting, cells: int, tick: Callable[[], None]) -> Iterator[Triangle]:
    # A shorter line lets the start lean away from it within the same diameter. Then no move may be clipped.
    R, length = float(setting.R), _length(setting)
    sine = 0 if setting.cap and setting.cap < 2 * setting.eta else _LEANING
    shorter = min(length, max(0.5, math.sqrt(1 - R * R * (1 - sine**2)) - sine * R))
    shapes = dict.fromkeys([(shorter, sine), (length, 0)])
    best: tuple[Policy, Starts] | None = None
    for (length, sine), slope in product(shapes, _TRIANGLE_SLOPES):
        # A tilt takes its part of the moment from the steepest slopes.
        lattice, steepest = Lattice(setting, length, cells, math.tan(math.asin(sine))), math.sqrt(1 - sine**2)
        policy = lattice.solve(_exact(slope * steepest), tick, may_swerve=False)
        starts = Starts(policy, _COSINES, _START_SLOPES, tick)
        if starts.gap > (best[1].gap if best else 0):
            best = policy, starts
            yield starts.instance()
    if best:
        policy, starts = best
        row, around = starts.gaps.argmax(), np.linspace(-1, 1, 7)
        closer = Starts(policy, starts.cosines[row] + 0.24 * around, starts.slopes[row] + 0.12 * around, tick)
        if closer.gap > starts.gap:
            yield closer.instance()


def _length(setting: Setting) -> float:
    """A jump much longer than all the steps together wastes its moment."""
    return min(1.0, float(setting.R) + float(setting.rough_steps().sum()))


def _exact(slope: float) -> Fraction:
    """A prime denominator keeps the mean off the lattice, where the linear programme is degenerate."""
    return Fraction(round(slope * 100_003), 100_003)
