"""The worst noise on a line of a given slope, by dynamic programming. Nothing here is trusted.

Backwards in time, each lattice point takes the law that keeps the iterate farthest from the minimiser.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from hsgd_theory.worst_case.lower.line import Line
from hsgd_theory.worst_case.lower.simplex import MOMENT, Laws, best_laws
from hsgd_theory.worst_case.setting import Floats, Integers, Setting


class Lattice:
    """About so many cells on an interval of at most this length, and the moves that are tried on them.

    The laws leave enough of the moment for a triangle of at most this tilt.
    """

    def __init__(self, setting: Setting, length: float, cells: int, tilt: float = 0) -> None:
        self.tilt = tilt
        self.setting, self.p, self.steps = setting, float(setting.p), setting.rough_steps()
        self.spacing = _spacing(setting, Fraction(length), cells)
        self.cells = min(math.floor(Fraction(length) / self.spacing), 4 * cells)
        self.points = np.arange(self.cells + 1)
        self.units = self.steps / float(self.spacing)
        longest = max(30 * self.cells, 3 * self.units[0])
        self._cap = math.floor(longest if setting.cap is None else min(longest, setting.cap / self.spacing))
        within, beyond = np.geomspace(1, self.cells, 48), np.geomspace(self.cells, longest, 36)
        self._common_moves = np.unique(np.r_[0, within, -within, beyond, self._cap, -self._cap].round())

    def solve(self, slope: Fraction, tick: Callable[[], None], may_swerve: bool = True) -> "Policy":
        """`tick` is called at each step."""
        rough = float(slope)
        noisy = self._noisy_steps(rough)
        second = np.maximum(self.points - rough * self.units[noisy], 0)
        time = np.minimum(self.units[noisy + 1 :].sum(), second / rough)
        futures = [self.units[noisy] * self.points + time * (second - rough * time / 2)]
        choices: list[Laws] = []
        swerves = np.zeros(len(self.points), bool)
        for unit in self.units[:noisy][::-1]:
            tick()
            moves = self._moves(unit, rough)
            landings = np.clip(self.points[:, None] - np.clip(moves, -self._cap, self._cap), 0, self.cells)
            laws = self._best(futures[-1][landings], moves, unit, rough)
            later = (laws.chances * futures[-1][laws.of_atoms(landings)]).sum(axis=1)
            if may_swerve and noisy == self.setting.T - 1 and not choices:
                swerving = self._swerving(rough)
                swerves, later = swerving > later, np.maximum(swerving, later)
            futures.append(unit * self.points + later)
            choices.append(Laws(laws.of_atoms(moves), laws.chances))
        return Policy(self, slope, np.array(futures[::-1]) * float(self.spacing) ** 2, choices[::-1], swerves)

    def _noisy_steps(self, slope: float) -> int:
        """Once a step is too short for the lattice, no law on it has the mean and the moment."""
        units = self.units[:-1]
        below, share = np.divmod(slope * units, 1)
        shorter, longer = (self._length(move, 1) ** self.p for move in (below, below + 1))
        return int(np.cumprod((1 - share) * shorter + share * longer < MOMENT * units**self.p).sum())

    def _length(self, moves: Floats | Integers, points: Integers | int) -> Floats:
        return np.sqrt((1.0 * moves) ** 2 + (self.tilt * np.maximum(moves - points, 0)) ** 2)

    def _swerving(self, slope: float) -> Floats:
        """The worth of a swerve from each point, which is 0 where none is allowed."""
        unit = self.units[-2]
        x, y = self.points + np.where(self.points, -slope, slope) * unit, math.sqrt(1 - slope**2) * unit
        farthest = np.hypot(np.maximum(x, self.cells - x), y) * float(self.spacing)
        unclipped = self.setting.cap is None or float(self.steps[-2]) / MOMENT < self.setting.cap
        allowed = unclipped & (x > 1e-6) & (x < self.cells - 1e-6) & (farthest < MOMENT)
        return np.where(allowed, self.units[-1] * (x + (1 - slope**2) / slope * unit), 0)

    def _moves(self, unit: float, slope: float) -> Integers:
        """For each point: the two moves around the mean, no move, many others, and those to the ends."""
        drift, full = math.floor(slope * unit), math.floor(unit)
        shared = np.r_[drift, drift + 1, 0, full, full + 1, -full, -full - 1, self._common_moves].astype(int)
        rows = np.broadcast_to(shared, (len(self.points), len(shared)))
        return np.column_stack([rows, self.points, self.points - self.cells])

    def _best(self, rewards: Floats, moves: Integers, unit: float, slope: float) -> Laws:
        count, gradients = len(rewards), moves / unit
        lengths = self._length(moves, self.points[:, None])
        moments = (lengths / unit) ** self.p
        # With a tilt no move may be clipped. The first three are needed, and are left to the checker.
        allowed = (not self.tilt) | (lengths < self._cap) | (np.arange(moves.shape[1]) < 3)
        offered = np.where(allowed, rewards, -np.inf)
        laws = best_laws(offered, gradients, moments, np.full(count, slope), np.tile([0, 1], (count, 1)))
        # At the minimiser the mean is free, so all the moment goes into one jump outwards.
        chances = np.where(allowed[0] & (gradients[0] < 0), MOMENT / np.maximum(moments[0], MOMENT), 0)
        jump = (chances * (rewards[0] - rewards[0, 2])).argmax()
        laws.atoms[0], laws.chances[0] = (jump, 2, 2), (chances[jump], 1 - chances[jump], 0)
        return laws


def _spacing(setting: Setting, length: Fraction, cells: int) -> Fraction:
    """About length/cells, and a divisor of the cap if that matters, or else of R or of the length."""
    wanted = length / cells
    if setting.cap is not None and setting.cap < length:
        parts = math.ceil(setting.cap / wanted)
        # Of the divisors of the cap, the one that leaves the start nearest to R.
        spacings = (setting.cap / count for count in range(parts, parts * 5 // 4 + 1))
        return min(spacings, key=lambda spacing: setting.R % spacing)
    return setting.R / math.ceil(setting.R / wanted) if wanted <= 2 * setting.R <= 2 * length else wanted


@dataclass(frozen=True, eq=False)
class Policy:
    """The best law at every step and point. `futures[t - 1]` is the sum of eta_s E x_s over s >= t."""

    lattice: Lattice
    slope: Fraction
    futures: Floats
    choices: list[Laws]
    swerves: NDArray[np.bool]

    @property
    def start(self) -> int:
        """With long steps the best start is the minimiser, from which the first jump is free."""
        within = math.floor(self.lattice.setting.R / self.lattice.spacing)
        return int(self.futures[0, : within + 1].argmax())

    @property
    def gap(self) -> float:
        return float(float(self.slope) * self.futures[0, self.start] / self.lattice.steps.sum())

    def instance(self) -> Line:
        return self.line({1: {self.start}})

    def line(self, arrivals: Mapping[int, set[int]]) -> Line:
        """The line with a law at each point that can be reached, if x_t can arrive at `arrivals[t]`."""
        lattice, layers = self.lattice, []
        line = Line(self.slope, lattice.spacing, lattice.cells, min(arrivals.get(1, {0})))
        reached: set[int] = set()
        for t, choice in enumerate(self.choices, 1):
            points = sorted(reached | arrivals.get(t, set()))
            if t == len(self.choices):
                line = replace(line, swerves=frozenset(point for point in points if self.swerves[point]))
                points = [point for point in points if point not in line.swerves]
            laws = {point: choice.law(point, int, 2 if point else 1) for point in points}
            reached = {line.landing(lattice.setting, at, move) for at in laws for move in laws[at].moves}
            layers.append(laws)
        return replace(line, laws=tuple(layers))
