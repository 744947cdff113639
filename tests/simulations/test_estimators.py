import math

import numpy as np
import pytest
from scipy import stats

from hsgd_theory import InputError
from simulations import Estimate, mean_interval
from simulations.reports import estimators
from simulations.reports.results import at_least, at_most, near


@pytest.fixture
def random():
    return np.random.default_rng(1)


def misses(estimates, truth):
    return sum(not each.low <= truth <= each.high for each in estimates)


def test_infinite_variance_can_violate_an_upper_bound_but_never_confirm_one(random):
    samples, truth = random.random((200, 300)) ** (-1 / 1.1), 11
    naive_high = samples.mean(axis=1) + 2.58 * samples.std(axis=1) / math.sqrt(300)
    assert np.mean(naive_high < truth) > 0.3
    estimates = [mean_interval(sample) for sample in samples]
    assert misses(estimates, truth) <= 1
    assert {at_most("mean", each, 1e9).verdict for each in estimates} == {"consistent"}
    assert {at_most("mean", each, 2).verdict for each in estimates} == {"violated"}


@pytest.mark.parametrize("chance", [0.002, 0.05, 0.5])
@pytest.mark.parametrize("estimator", [mean_interval, estimators.finite_variance_mean])
def test_bounded_means_are_covered_even_when_no_run_sees_the_event(random, estimator, chance):
    assert misses([estimator(10.0 * (random.random(200) < chance), 10) for _ in range(150)], 10 * chance) <= 4


def test_the_distribution_free_interval_is_nearly_as_narrow_as_the_normal_one(random):
    sample = random.random(10_000)
    free, normal = mean_interval(sample, 1), estimators.finite_variance_mean(sample, 1)
    assert 1 < (free.high - free.low) / (normal.high - normal.low) < 1.7


@pytest.mark.parametrize("sample", [[0.0], [1.0], [1e-300, 0], [1e300, 1], [math.inf, 1, 1]])
def test_extreme_samples_give_ordered_intervals(sample):
    found = mean_interval(sample)
    assert 0 <= found.low <= found.value <= found.high


@pytest.mark.parametrize("sample", [[], [-1], [2], [math.nan]])
def test_values_outside_the_promised_range_are_refused(sample):
    with pytest.raises(InputError):
        mean_interval(sample, 1)


@pytest.mark.parametrize("hits", [0, 3, 40])
def test_proportions_have_the_exact_interval(hits):
    found = estimators.proportion(hits, 40)
    assert (found.low, found.high) == pytest.approx(stats.binomtest(hits, 40).proportion_ci(0.99))


def test_quantiles_are_covered(random):
    assert misses([estimators.quantile(random.random(100), 0.9) for _ in range(1000)], 0.9) <= 15
    assert estimators.quantile(random.random(10), 0.9).high == math.inf


def test_weighted_quantiles_stop_where_the_runs_do(random):
    found = estimators.upper_quantiles(random.random(10_000), np.ones(10_000), [0.1, 0.01, 0.001])
    assert found == pytest.approx({0.1: 0.9, 0.01: 0.99}, abs=0.01)


def test_the_exponent_and_its_interval(random):
    horizons = [10, 100, 1000]
    fits = [
        estimators.fitted_exponent(
            horizons,
            [estimators.finite_variance_mean(random.exponential(T**-0.4, 500), math.inf) for T in horizons],
        )
        for _ in range(300)
    ]
    assert misses(fits, -0.4) <= 8
    assert misses(fits, -0.33) > 270


def test_a_verdict_needs_the_whole_interval():
    found = Estimate(2, 1, 3)
    assert [at_most("", found, bound).verdict for bound in (0.9, 2.5, 3)] == [
        "violated",
        "consistent",
        "confirmed",
    ]
    assert [at_least("", found, bound).verdict for bound in (1, 1.5, 3.1)] == [
        "confirmed",
        "consistent",
        "violated",
    ]
    assert [near("", found, target, 1).verdict for target in (2, 2.5, 5)] == [
        "confirmed",
        "consistent",
        "violated",
    ]
