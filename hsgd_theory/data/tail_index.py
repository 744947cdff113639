"""The index alpha of a tail P(X > x) ~ x**-alpha, with an interval that allows for the choice of cut-off.

Sort the sample downwards, and let Z_i be i times the difference of the logarithms of values i and i + 1.
Under a power law the Z_i are independent exponentials of mean 1/alpha. So Hill's estimate from the largest
k values, k/(Z_1 + ... + Z_k), has an exact interval. The rest of this module is there because real tails
bend.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from hsgd_theory.arrays.special import Array

LEVEL = 0.95
FEWEST = 10

_BEND_LEVEL = 0.001  # The chance, for each comparison, of seeing a bend in a straight tail.
_LOG_NORMAL_LEVEL = 0.001
_LIGHT_LEVEL = 0.0005
# A bend that a test cannot see still shifts the estimate, so only the far part of a straight tail is used.
_MOST, _MOST_BEFORE_A_BEND, _FEWEST = 1 / 4, 1 / 8, 1 / 30


@dataclass(frozen=True)
class TailIndex:
    """Hill's estimate from the `most` largest values. The interval covers all cut-offs down to `fewest`.

    `heavy` is True if the interval lies below 2, False if even the far tail speaks for a finite variance,
    and otherwise None.
    """

    alpha: float
    low: float
    high: float
    heavy: bool | None
    fewest: int
    most: int


def spacings(descending: Array) -> Array:
    return np.arange(1, len(descending)) * np.abs(np.diff(np.log(descending)))


def cut_offs(first: int, last: int, ratio: float = 1.4) -> Array:
    count = math.ceil(math.log(last / first, ratio)) + 1
    return np.unique(np.geomspace(first, last, count).round().astype(int))


@np.errstate(divide="ignore")
def hill(totals: Array, k: Array, level: float = LEVEL) -> tuple[Array, Array, Array]:
    """The estimate and its interval from the k largest values. `totals` are the spacings' running sums."""
    low, high = (special.gammaincinv(k, (1 + side * level) / 2) for side in (-1, 1))
    return k / totals[k - 1], low / totals[k - 1], high / totals[k - 1]


def tail_index(descending: Array) -> TailIndex:
    """From at least `FEWEST` positive values, sorted downwards."""
    gaps = spacings(descending)
    totals, half = np.cumsum(gaps), len(descending) // 2
    straight = _straight_length(totals, half)
    floor = min(half, max(FEWEST, round(math.sqrt(len(descending)) / 3)))
    shares = (_FEWEST, _MOST if straight == half else _MOST_BEFORE_A_BEND)
    fewest, most = (max(floor, round(share * straight)) for share in shares)
    ks = cut_offs(fewest, most, 3)
    estimates, lows, highs = hill(totals, ks)
    # A light bulk hides a heavy tail from all but the largest values, so each cut-off has a say in the low
    # end. A tail that keeps thinning is the danger at the high end, and a log-normal one stands for those.
    high = max(highs[-1], estimates.max())
    if not _outweighs_log_normal(gaps[: min(half, 4 * straight)], len(descending)):
        high = math.inf
    light = hill(totals, ks, 1 - 2 * _LIGHT_LEVEL)[1].min() > 2
    heavy = True if high < 2 else False if light else None
    return TailIndex(float(estimates[-1]), float(lows.min()), float(high), heavy, fewest, most)


@np.errstate(invalid="ignore")
def _share_of_the_largest(totals: Array, k: int) -> Array:
    """For several j < k, the chance that j of k like exponentials hold less of their sum than these do."""
    j = cut_offs(min(FEWEST, k // 2), k // 2)
    return np.nan_to_num(special.betainc(j, k - j, totals[j - 1] / totals[k - 1]), nan=0.5)


def _straight_length(totals: Array, longest: int) -> int:
    """How many of the largest values follow one power law, as far as a test can tell."""
    length = min(2 * FEWEST, longest)
    for k in cut_offs(length, longest, 1.2):
        if np.abs(_share_of_the_largest(totals, k) - 0.5).max() < 0.5 - _BEND_LEVEL / 2:
            length = int(k)
    return length


def _outweighs_log_normal(gaps: Array, count: int) -> bool:
    """Whether the largest values lie further apart than any log-normal law would put them."""
    chance = (np.arange(len(gaps)) + 1) / count
    hazard = np.exp(-(special.ndtri(chance) ** 2) / 2) / chance
    return bool(_share_of_the_largest(np.cumsum(gaps * hazard), len(gaps)).max() > 1 - _LOG_NORMAL_LEVEL)
