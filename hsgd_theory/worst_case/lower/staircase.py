"""An instance in many dimensions with a closed form, for every T and all steps, with or without clipping.

The set is the cube [0, R/sqrt(K)]^K, the start is its far corner, and F is a slope times the largest
coordinate. With chance q the gradient lies along the first largest coordinate, and otherwise it is 0. The
slope q^(1 - 1/p) makes its moment 1. The last coordinate, and so the gap, cannot fall before the K-th
gradient that is not 0.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb
from scipy import special

from hsgd_theory.worst_case.setting import Setting, ball, require

# Beyond this dimension only q = 1 is evaluated, which needs no sum.
_MAX_NOISY_DIMENSION = 128
_BLOCKS = 256


@dataclass(frozen=True)
class Staircase:
    dimension: int
    chance: Fraction

    def slope(self, setting: Setting) -> arb:
        return ball(self.chance) ** ball(1 - 1 / setting.p)

    def gap(self, setting: Setting) -> arb:
        """Check the hypotheses, and bound the expected gap of the step-weighted average from below."""
        require(self.dimension >= 1 and 0 < self.chance <= 1, "a staircase needs a dimension and a chance")
        if self.chance == 1 and self.dimension >= setting.T:
            share = arb(1)
        else:
            require(self.dimension <= _MAX_NOISY_DIMENSION, f"over {_MAX_NOISY_DIMENSION} dimensions")
            share = sum((weight * self._standing(last - 1) for last, weight in _blocks(setting)), arb(0))
        return self.slope(setting) * ball(setting.R) / arb(self.dimension).sqrt() * share

    def _standing(self, draws: int) -> arb:
        """The chance that fewer than K of so many gradients are not 0."""
        if draws < self.dimension or self.chance == 1:
            return arb(int(draws < self.dimension))
        odds, term, total = (
            ball(self.chance / (1 - self.chance)),
            (ball(-self.chance).log1p() * draws).exp(),
            0,
        )
        for hits in range(self.dimension):
            total, term = total + term, term * odds * (draws - hits) / (hits + 1)
        return total


def _blocks(setting: Setting) -> list[tuple[int, arb]]:
    """Blocks that cover the steps: the last step of each, and its share of their sum.

    The chance that the gap still stands falls with time, so a block's last step gives a bound for all of it.
    """
    even = {-(-setting.T * index // _BLOCKS) for index in range(1, _BLOCKS + 1)}
    early = {min(setting.T, round(1.1**index)) for index in range(_BLOCKS if setting.decay else 0)}
    lasts = sorted(even | early)
    sums = [setting.step_sum(last) for last in (0, *lasts)]
    return [(last, (sums[index + 1] - sums[index]) / sums[-1]) for index, last in enumerate(lasts)]


def candidates(setting: Setting) -> list[Staircase]:
    """The staircase without noise, and the best with noise that a scan in doubles finds."""
    lasts, weights = zip(*_blocks(setting), strict=True)
    # Past this horizon only the expected number of hits matters.
    T = min(setting.T, 10**12)
    draws = np.array([(last - 1) * T // setting.T for last in lasts], float)
    dimensions = np.unique(np.geomspace(1, min(T, _MAX_NOISY_DIMENSION), 14).round())[:, None, None]
    chances = np.minimum(
        1, dimensions / T * np.r_[np.geomspace(0.05, 3, 41), np.geomspace(4, 4 + T, 12)][:, None]
    )
    standing = special.betaincc(dimensions, np.maximum(draws - dimensions + 1, 1), chances)
    shares = np.where(draws < dimensions, 1, standing) @ np.array([float(weight) for weight in weights])
    gaps = shares * chances[..., 0] ** (1 - 1 / float(setting.p)) / np.sqrt(dimensions[..., 0])
    row, column = np.unravel_index(gaps.argmax(), gaps.shape)
    chance = Fraction(f"{chances[row, column, 0]:.4g}") * T / setting.T
    return [Staircase(setting.T, Fraction(1)), Staircase(int(dimensions[row, 0, 0]), chance)]
