from itertools import islice

import jax
import numpy as np
import pytest

from hsgd_theory import InputError, bound
from simulations import Pareto, Stable, ThreePoint
from simulations.numerics import randomness
from tests.simulations.numpy_loop import splitmix

COUNT = 2**19


@jax.jit
def _draw(law, position):
    keys = randomness.streams(1, 0, COUNT).noise
    return law.draw(*(randomness.signed_uniform(keys, position + each) for each in range(law.uniforms)))


def sample(law, position=1):
    with jax.enable_x64(True):
        return np.asarray(_draw(law, position))


def assert_frequency(events, probability):
    assert abs(events.mean() - probability) < 4 * np.sqrt(probability * (1 - probability) / len(events))


def test_the_generator_is_splitmix64():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    with jax.enable_x64(True):
        words = jax.jit(randomness.word)(np.uint64(1234567), np.arange(1, 4))
    assert words.tolist() == published == list(islice(splitmix(1234567), 3))


@pytest.mark.parametrize("alpha", [1.01, 1.5, 1.9, 2])
def test_stable_noise_has_its_characteristic_function_and_tail(alpha):
    x = sample(Stable(alpha, scale=2)) / 2
    for s in 0.1, 1, 2:
        assert abs(np.mean(np.exp(1j * s * x)) - np.exp(-(s**alpha))) < 4 / np.sqrt(COUNT)
    assert_frequency(x >= 4, float(bound("stable-tail", alpha=alpha, z=4)))


def test_the_far_tail_of_stable_noise_is_accurate():
    # Importance sampling goes this far. P(X >= z) is half the mean over w of the u at which X reaches z.
    w, z, u = (np.arange(20_000) + 0.5) / 20_000, 1e12, 1e-25
    with jax.enable_x64(True):
        x = np.asarray(jax.jit(Stable.draw)(Stable(1.7), np.full_like(w, u), w))
    tail = np.mean(u * (x / z) ** 1.7) / 2
    assert tail == pytest.approx(float(bound("stable-tail", alpha=1.7, z=z)), rel=1e-3)


def test_pareto_noise_starts_at_one_unlike_numpys():
    x = sample(Pareto(1.3))
    assert np.abs(x).min() >= 1
    for y in 1.5, 10, 300:
        assert_frequency(x >= y, y**-1.3 / 2)
        assert_frequency(x <= -y, y**-1.3 / 2)


def test_three_point_noise():
    x = sample(ThreePoint(q=0.01, size=7))
    assert set(x.tolist()) == {-7, 0, 7}
    assert_frequency(x == 7, 0.005)
    assert_frequency(x == -7, 0.005)


def test_neighbouring_runs_and_steps_are_independent():
    first, second = (sample(ThreePoint(0.1, 1), position) == 1 for position in (1, 2))
    assert_frequency(first & second, 0.05**2)
    assert_frequency(first[::2] & first[1::2], 0.05**2)


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: Stable(2.5), "alpha = 2.5"),
        (lambda: Pareto(1), "alpha = 1"),
        (lambda: Pareto(float("nan")), "alpha"),
        (lambda: ThreePoint(2, 1), "q = 2"),
        (lambda: Pareto(1.5, scale="1e400"), "range of a double"),
    ],
)
def test_bad_laws_are_refused(make, named):
    with pytest.raises(InputError, match=named):
        make()
