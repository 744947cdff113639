"""One problem has many valid sets of constants. This module picks the set with the best guarantee."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction

import numpy as np

from hsgd_theory.arrays.grid import Grid
from hsgd_theory.arrays.special import Array
from hsgd_theory.bounds.convex_sharp import SMOOTH_CONVEX
from hsgd_theory.errors import InputError
from hsgd_theory.exact import exact
from simulations.advice.ranking import Constants, convex_options

TOO_LARGE = "the gradients are too large for doubles; scale the data or the radius down"

_ROUND_UP = Context(prec=6, rounding=ROUND_CEILING)


@dataclass(frozen=True, eq=False)
class Candidate:
    """The constants for one order p.

    Either they include sigma and K, or `noise_floor` gives the least valid sigma^p for any K.
    """

    p: float
    constants: dict[str, float]
    noise_floor: Callable[[float], float] | None = None


def best_constants(candidates: Iterable[Candidate], budget: Constants) -> Constants:
    def guarantee(constants: Constants) -> float:
        return min(option.value for option in convex_options(constants, budget, batched=False))

    return min((_constants(each, budget) for each in candidates), key=guarantee)


def _constants(candidate: Candidate, budget: Constants) -> Constants:
    found = candidate.constants
    if not np.isfinite(list(found.values())).all():
        raise InputError(TOO_LARGE)
    if not all(found[name] > 0 for name in ("G", "R", "Delta")):
        raise InputError("there is nothing to advise: the start is already a minimiser")
    constants = {"p": exact("p", candidate.p)} | {name: _above(each) for name, each in found.items()}
    if candidate.noise_floor is None:
        return constants
    K, sigma = 0.0, max(0, candidate.noise_floor(0)) ** (1 / candidate.p)
    if "L" in found:
        # A coarse grid around the moment for each unit of gap, and then a fine one.
        typical = found["G"] ** candidate.p / max(found["Delta"], found["L"] * found["D"] ** 2)
        K, _ = _best_noise(candidate, np.append(0, typical * np.logspace(-3, 5, 25)), constants | budget)
        K, sigma = _best_noise(candidate, K * np.geomspace(1 / 2, 2, 31), constants | budget)
    return constants | {"sigma": _above(sigma), "K": _above(K)}


def _best_noise(candidate: Candidate, rates: Array, known: Constants) -> tuple[float, float]:
    """The K among `rates`, with its sigma, for which `smooth-convex` is least over a grid of steps."""
    assert candidate.noise_floor
    sigmas = np.array([max(0, candidate.noise_floor(K)) for K in rates]) ** (1 / candidate.p)
    steps = np.logspace(-20, 0, 1500, endpoint=False) / float(known["L"])
    grid = Grid({**known, "B": Fraction(1), "K": rates[:, None], "sigma": sigmas[:, None], "eta": steps})
    values = grid.value(SMOOTH_CONVEX.polynomial)
    for hypothesis in SMOOTH_CONVEX.hypotheses_for():
        values = np.where(grid.holds(hypothesis), values, np.inf)
    best = values.min(axis=1).argmin()
    return rates[best], sigmas[best]


def _above(number: float) -> Fraction:
    """Rounded up to six digits, since a larger constant is still valid."""
    return Fraction(_ROUND_UP.plus(Decimal(repr(float(number)))))
