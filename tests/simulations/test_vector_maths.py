import jax
import mpmath
import numpy as np
import pytest

from simulations.numerics import vector_maths as maths

RANDOM = np.random.default_rng(0)


def computed(function, *arguments):
    with jax.enable_x64(True):
        return np.asarray(jax.jit(function)(*arguments))


def worst_ulps(found, exact, points):
    with mpmath.workdps(40):
        pairs = [(mpmath.mpf(y), exact(mpmath.mpf(x))) for x, y in zip(points, found, strict=True)]
        return max(abs(y - truth) / np.spacing(abs(float(truth))) for y, truth in pairs)


def test_log_is_within_two_ulps():
    x = np.concatenate([np.exp(RANDOM.uniform(-700, 700, 500)), RANDOM.uniform(0.5, 2, 1500), [1 + 2**-52]])
    assert worst_ulps(computed(maths.log, x), mpmath.log, x) < 2


def test_sinpi_is_within_three_ulps():
    x = np.concatenate([RANDOM.uniform(0, 1, 1500), 10 ** RANDOM.uniform(-200, 0, 100), [1 - 2**-53]])
    assert worst_ulps(computed(maths.sinpi, x), mpmath.sinpi, x) < 3


def test_power_loses_only_what_its_exponent_must():
    x, exponent = np.exp(RANDOM.uniform(-300, 300, 2000)), RANDOM.uniform(-2, 2, 2000)
    error = np.abs(computed(maths.power, x, exponent) / x**exponent - 1)
    assert np.all(error < 2**-51 * (2 + np.abs(exponent * np.log(x))))


def test_power_at_the_ends_of_the_range():
    assert computed(maths.power, np.array([0, 1e-300, 1, 1e300]), 5.0).tolist() == [0, 0, 1, np.inf]


@pytest.mark.parametrize("padding", [0, 30])
def test_norm_and_clip_hold_at_every_scale(padding):
    scales = np.array([1e200, 1, 1e-170, 0, 3e307])
    x = np.vstack([np.outer([3, 4], scales), np.zeros((padding, len(scales)))])
    assert computed(maths.norm, x) == pytest.approx(5 * scales, rel=1e-15, abs=0)
    clipped = computed(maths.clip, x, 1.0)[:2].T
    expected = [[0.6, 0.8], [0.6, 0.8], [3e-170, 4e-170], [0, 0], [0.6, 0.8]]
    np.testing.assert_allclose(clipped, expected, rtol=1e-15)
