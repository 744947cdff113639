"""The worst start beside a given line, by dynamic programming. Nothing here is trusted."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np

from hsgd_theory.worst_case.lower.line_search import Policy
from hsgd_theory.worst_case.lower.simplex import MOMENT, Laws, best_laws
from hsgd_theory.worst_case.lower.triangle import Leap, Triangle
from hsgd_theory.worst_case.setting import Floats

_INSIDE = 1 - 1e-9  # Keeps rounding from carrying a length past its limit.
_DROPS = np.r_[0, np.geomspace(0.05, 3, 9)]
_DIRECTIONS = np.linspace(0, 1, 7)


class Starts:
    """Tries many starts at distance R at once. Arrays have a row for each, and a column for each leap.

    Attributes:
        cosines: Of the angle between the start and the line.
        slopes: Of F, from the minimiser to the start.
    """

    def __init__(self, policy: Policy, cosines: Floats, slopes: Floats, tick: Callable[[], None]) -> None:
        lattice, self._policy = policy.lattice, policy
        self._radius, spacing = float(lattice.setting.R) * _INSIDE, float(lattice.spacing)
        length, steps = lattice.cells * spacing, lattice.steps
        widest = (self._radius**2 + length**2 - _INSIDE) / (2 * self._radius * length)
        cosines, slopes = (each.ravel() for each in np.meshgrid(cosines, slopes))
        self.slopes = np.clip(slopes, 0.01, 0.9999)
        # These limits keep the diameter and the tilt, and the line's functions below F at the start.
        leaning = np.minimum(self.slopes, math.sin(math.atan(lattice.tilt))) * _INSIDE
        cosines = np.clip(cosines, np.maximum(widest, -leaning), 0.99 * min(1, length / self._radius))
        self.slopes = np.maximum(self.slopes, cosines * float(policy.slope) / _INSIDE)
        self.cosines, self._sines = cosines, np.sqrt(1 - cosines**2)
        self._pieces = self._steepest_pieces()
        targets = np.unique(
            np.r_[0, np.geomspace(1, lattice.cells, 20), np.linspace(0, lattice.cells, 12)].round()
        )
        self._targets = np.repeat(targets.astype(int), len(_DROPS))
        self._choices: list[tuple[Laws, Floats, Floats]] = []
        whole, noisy = steps.sum(), len(policy.choices)
        worth = self._quiet(noisy)
        for t in range(noisy, 0, -1):
            tick()
            worth = self._step(t, worth)
        self.gaps = worth / whole

    def _quiet(self, done: int) -> Floats:
        """The worth of still waiting when the noise stops after so many steps."""
        steps = self._policy.lattice.steps
        travel = (steps[done:].sum() ** 2 - steps[done] ** 2) / 2
        return np.asarray(np.maximum(self.slopes * self._radius * steps.sum() - travel, 0))

    def _steepest_pieces(self) -> Floats:
        """Gradients from the line's direction to the start's, as long as the two slopes and G allow."""
        slope, cosines, sines = float(self._policy.slope), self.cosines[:, None], self._sines[:, None]
        slopes = self.slopes[:, None]
        # The two slopes leave this arc of the unit circle. If it is empty, one piece has both slopes.
        first, last = math.acos(slope), np.clip(np.arccos(cosines) - np.arccos(slopes), 0, np.pi / 2)
        angles = first + np.maximum(last - first, 0) * _DIRECTIONS
        x = np.cos(angles)
        y = np.minimum(np.sin(angles), (slopes - x * cosines) / sines)
        return np.stack([np.maximum(x, 0) * _INSIDE, y * _INSIDE])

    def _step(self, t: int, waiting: Floats) -> Floats:
        """The worth of being at the start at step t, given that of being there at step t + 1."""
        lattice, cosines, sines = self._policy.lattice, self.cosines[:, None], self._sines[:, None]
        step, ends = lattice.steps[t - 1], self._targets * float(lattice.spacing)
        drops = np.resize(_DROPS, len(ends)) * np.maximum(ends + self._radius, step)
        along, down = self._radius * cosines - ends, self._radius * sines + drops
        lengths, rises = np.hypot(along, down), (along * cosines + down * sines) / step
        x, y = self._pieces[..., None]
        at_start = (x * cosines[..., None] + y * sines[..., None]) * self._radius * lattice.steps[:t].sum()
        rewards = (at_start + x * self._policy.futures[t, self._targets]).max(axis=1)
        cap = lattice.setting.cap
        unclipped = lengths < (np.inf if cap is None else float(min(cap, Fraction(10**30))) * _INSIDE)
        moments = (lengths / step) ** lattice.p
        steep_enough = unclipped & (rises > self.slopes[:, None] * 1.001)
        cheapest = np.where(steep_enough, moments / np.maximum(rises, 0.01), np.inf)
        rewards = np.where(unclipped, rewards, -np.inf)
        feasible = cheapest.min(axis=1) * self.slopes < MOMENT
        first = np.column_stack([np.zeros(len(rises), int), cheapest.argmin(axis=1) + 1])
        rewards, rises, moments = (np.insert(each, 0, 0, axis=1) for each in (rewards, rises, moments))
        rewards[:, 0] = waiting
        laws = Laws(np.zeros((len(rises), 3), int), np.zeros((len(rises), 3)))
        if feasible.any():
            problems = (each[feasible] for each in (rewards, rises, moments, self.slopes, first))
            laws.atoms[feasible], laws.chances[feasible] = best_laws(*problems)
        mean_along = (laws.chances * laws.of_atoms(np.insert(along, 0, 0, axis=1))).sum(axis=1) / step
        noisy = np.where(mean_along < float(self._policy.slope) * _INSIDE, 1, 0) * (
            laws.chances * laws.of_atoms(rewards)
        ).sum(axis=1)
        # The first step needs a law, since its mean is what gives F its height at the start.
        quiet = self._quiet(t - 1) if t > 1 else np.zeros(len(rises))
        self._choices.insert(0, (laws, drops, noisy > quiet))
        return np.where(noisy > quiet, noisy, quiet)

    @property
    def gap(self) -> float:
        return float(self.gaps.max()) if self._choices else 0.0

    def instance(self) -> Triangle:
        """The triangle of the best start."""
        row = int(self.gaps.argmax())
        laws = []
        for choice, drops, is_noisy in self._choices:
            if not is_noisy[row]:
                break
            laws.append(choice.law(row, partial(self._leap, drops)))
        arrivals = {t: {leap[0] for leap in law.moves if leap} for t, law in enumerate(laws, 2)}
        start = Fraction(self._radius * self.cosines[row]), Fraction(self._radius * self._sines[row])
        pieces = dict.fromkeys((Fraction(x), Fraction(y)) for x, y in self._pieces[:, row].T)
        height = Fraction(self.slopes[row] * self._radius)
        return Triangle(self._policy.line(arrivals), start, height, tuple(pieces), tuple(laws))

    def _leap(self, drops: Floats, atom: int) -> Leap:
        return (int(self._targets[atom - 1]), Fraction(drops[atom - 1])) if atom else None
