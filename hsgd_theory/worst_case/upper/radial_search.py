"""Chooses the cells and the multipliers of the radial programme. Nothing here is trusted."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from flint import arb

from hsgd_theory.worst_case.setting import Floats, Setting
from hsgd_theory.worst_case.upper.radial import Arithmetic, Programme, Radial, at_the_radii

_GOLDEN = (math.sqrt(5) - 1) / 2
_PRECISION = 0.004


def search(setting: Setting, cells: int, tick: Callable[[], None]) -> Radial:
    """`tick` is called at each step."""
    p, steps = float(setting.p), np.maximum(setting.rough_steps(), 1e-30)
    exponent = p / max(p - 1, 1e-15)
    plain = Arithmetic(
        lambda x: float(x) if isinstance(x, arb) else x, np.asarray, np.sqrt, lambda x: x**exponent
    )
    radii = _radii(setting, cells)
    potential, found = steps[-1] * radii, []
    with np.errstate(all="ignore"):
        programme = Programme(setting, radii, plain)
        for step in steps[-2::-1]:
            tick()
            demands = partial(programme.ends, potential, budget=step**p)
            # A multiplier is a gain for each unit of rho^p. These are its scales for short and long steps.
            low, high = 0.01 * min(step, 1 / step) ** max(2 - p, p - 1), 2 + 2 * step ** (1 - p)
            found.append(_least(demands, np.full(len(radii) - 1, math.log(low)), math.log(high / low)))
            potential = at_the_radii(demands(found[-1]))
    return Radial(radii, np.array(found[::-1]))


def _radii(setting: Setting, cells: int) -> Floats:
    """Even cells as far as the steps can travel. They widen beyond, where the potential is nearly linear."""
    scale = min(2.0, float(setting.rough_steps().sum()) / 2)
    radii = scale * np.sinh(np.linspace(0, math.asinh(1 / scale), cells + 1))
    radii[-1] = 1
    start = min(1.0, math.nextafter(float(setting.R), 1))
    if start >= radii[1] / 1000:
        # The start replaces the nearest inner radius, so that no cell is much thinner than its neighbours.
        radii[1 + np.abs(radii[1:-1] - start).argmin()] = start
    return np.unique(radii)


def _least(demands: Callable[[Floats], Floats], low: Floats, width: float) -> Floats:
    """The best multiplier of every cell at once, by a golden-section search on its logarithm."""

    def cost(logarithms: Floats) -> Floats:
        total = demands(np.exp(logarithms)).sum(axis=0)
        return np.where(np.isnan(total), np.inf, total)

    best = low + _GOLDEN * width
    least = cost(best)
    while width > _PRECISION:
        trial = 2 * low + width - best
        value = cost(trial)
        # Too small a multiplier overflows, so a tie goes to the larger.
        better = np.where(trial > best, value <= least, value < least)
        best, loser = np.where(better, trial, best), np.where(better, best, trial)
        low, least, width = np.where(loser < best, loser, low), np.minimum(value, least), _GOLDEN * width
    return np.exp(best).astype(np.float32).astype(np.float64)
