"""Estimates with 99% intervals that stay honest under heavy tails.

With infinite variance, the mean plus or minus a few standard errors is nearly always too low, and would
confirm an upper bound falsely. So the normal interval is only for estimators known to have finite variance.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from hsgd_theory.errors import InputError
from simulations.numerics.traced import Floats
from simulations.reports.results import Curve, Estimate

# The chance of missing on each side.
_MISS = 0.005
_NORMAL_QUANTILE = float(special.ndtri(1 - _MISS))
# With fewer effective runs than this, a sample says too little about its own variance.
_ENOUGH_RUNS = 50
_ENOUGH_BEYOND = 15
_STAKES = np.array([*(2.0**-k for k in range(9, 0, -1)), 0.75, 0.9, 0.99])


def exactly(value: float) -> Estimate:
    return Estimate(value, value, value, 0.0)


def _normal(value: float, standard_error: float) -> Estimate:
    margin = _NORMAL_QUANTILE * standard_error
    return Estimate(value, value - margin, value + margin, standard_error)


def mean_interval(values: ArrayLike, ceiling: float = math.inf) -> Estimate:
    """The mean of independent, identically distributed values in [0, ceiling], whatever their law.

    Without a ceiling the interval has no upper end: a sample can show that a mean is large, never that it
    is small.
    """
    sample = np.asarray(values, dtype=np.float64).ravel()
    if not sample.size or not np.all((sample >= 0) & (sample <= ceiling)):
        raise InputError(f"mean_interval needs at least one value, and every value in [0, {ceiling}]")
    high = ceiling - _least_mean(ceiling - sample) if ceiling < math.inf else ceiling
    return Estimate(float(sample.mean()), _least_mean(sample), high)


def _least_mean(sample: Floats) -> float:
    """The least mean m that betting does not reject (Waudby-Smith and Ramdas, 2024).

    If m is the mean, a stake s in [0, 1] on each value multiplies wealth by 1 - s + s value/m, which is fair.
    So by Markov's inequality the wealth, averaged over some stakes, rarely reaches 1/_MISS.
    """
    from scipy import optimize  # It takes as long to load as a short simulation takes to run.

    # Lowering values keeps the bound valid, and keeps a diverged run from overflowing it.
    sample = np.minimum(sample, 1e200)
    values, counts = np.unique(sample, return_counts=True)

    def evidence(log_mean: float) -> float:
        returns = values * math.exp(-log_mean) - 1
        wealth = [np.sum(counts * np.log1p(stake * returns)) for stake in _STAKES]
        return float(np.logaddexp.reduce(wealth)) + math.log(_MISS / len(_STAKES))

    if sample.mean() < 1e-280:
        return 0.0
    top = math.log(sample.mean())
    return math.exp(optimize.brentq(evidence, top - 40, top, xtol=1e-10))


def _effective_runs(values: Floats) -> float:
    scaled = values / values.max() if values.any() else values
    return float(scaled.sum() ** 2 / max(np.square(scaled).sum(), 1))


def finite_variance_mean(values: Floats, ceiling: float) -> Estimate:
    """The normal interval for non-negative values, or `mean_interval` if a few runs make up the mean."""
    if _effective_runs(values) < _ENOUGH_RUNS:
        return mean_interval(values, ceiling)
    mean = float(values.mean())
    return _normal(mean, mean * float((values / mean).std(ddof=1)) / math.sqrt(len(values)))


def proportion(hits: int, runs: int) -> Estimate:
    """The exact interval of Clopper and Pearson."""
    low = special.betaincinv(hits, runs - hits + 1, _MISS) if hits else 0.0
    high = special.betaincinv(hits + 1, runs - hits, 1 - _MISS) if hits < runs else 1.0
    share = hits / runs
    return Estimate(share, float(low), float(high), math.sqrt(share * (1 - share) / runs))


def quantile(values: Floats, level: float) -> Estimate:
    """The `level` quantile of non-negative values, between two order statistics."""
    runs = len(values)
    ordered = np.concatenate([[0.0], np.sort(values), [math.inf]])
    low, high = np.searchsorted(special.bdtr(np.arange(runs + 1), runs, level), [_MISS, 1 - _MISS])
    return Estimate(float(ordered[math.ceil(level * runs)]), float(ordered[low]), float(ordered[high + 1]))


def upper_quantiles(values: Floats, weights: Floats, chances: Sequence[float]) -> dict[float, float]:
    """For each chance, the value that is reached with it, as far as enough weighted runs lie beyond."""
    order = np.argsort(-values)
    weights = weights[order]
    ranks = np.searchsorted(np.cumsum(weights) / len(values), chances)
    return {
        chance: float(values[order[rank]])
        for chance, rank in zip(chances, ranks, strict=True)
        if rank < len(values) and _effective_runs(weights[: rank + 1]) >= _ENOUGH_BEYOND
    }


def log_product(estimates: Sequence[Estimate], exponents: Sequence[float]) -> Estimate:
    """The log of a product of powers of independent estimates, by the delta method."""
    terms = list(zip(estimates, exponents, strict=True))
    if not all(each.value > 0 for each in estimates):
        return Estimate(math.inf, -math.inf, math.inf)
    errors = [math.inf if e.standard_error is None else k * e.standard_error / e.value for e, k in terms]
    return _normal(sum(k * math.log(each.value) for each, k in terms), math.hypot(*errors))


def fitted_exponent(horizons: Sequence[int], estimates: Sequence[Estimate]) -> Estimate:
    """The least-squares slope of the log of independent estimates against log T."""
    centred = np.log(horizons) - np.log(horizons).mean()
    return log_product(estimates, (centred / (centred @ centred)).tolist())


def spread(label: str, x: Sequence[float], samples: Floats, group: int = 0) -> tuple[Curve, Curve]:
    """The median of each row with a band of quantiles, and the mean."""
    low, median, high = map(
        tuple, np.quantile(samples, [0.1, 0.5, 0.9], axis=1, method="inverted_cdf").tolist()
    )
    return (
        Curve(f"{label}: median", tuple(x), median, "observed", group, "10% to 90% of runs", low, high),
        Curve(f"{label}: mean", tuple(x), tuple(samples.mean(axis=1).tolist()), "mean", group),
    )
