"""JAX records a function once. That must neither hide a change to it nor freeze its randomness."""

import random
from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest

from hsgd_theory import InputError
from simulations import SGD, Problem, run

LAM = 1.0


def end(problem, method):
    return run(problem, method, T=1, runs=1, outputs="last").points["last"].item()


@jax.jit
def with_a_global(x):
    return LAM * (x @ x)


def test_a_changed_global_is_seen_also_behind_jit_and_in_the_minimum(monkeypatch):
    problem = Problem(lambda x: with_a_global(x) + LAM, start=[1.0])
    for lam, gap in (1.0, 0.64), (3.0, 0.48):
        monkeypatch.setitem(globals(), "LAM", lam)
        found = run(problem, SGD(0.1), T=1, runs=1, outputs="last")
        assert (found.gaps["last"].item(), found.minimum) == pytest.approx((gap, lam))


@dataclass
class Model:
    centre: np.ndarray
    rate: np.ndarray

    def __call__(self, x):
        return jnp.sum((x - self.centre) ** 2) / 2

    def steps(self, t):
        return self.rate[0] / t


def test_changed_attributes_arrays_and_schedules_are_seen():
    model = Model(np.array([2.0]), np.array([0.5]))
    problem, method = Problem(model, start=0, minimum=0), SGD(model.steps)
    assert end(problem, method) == 1
    model.centre[0] = 4
    assert end(problem, method) == 2
    model.rate = np.array([0.25])
    assert end(problem, method) == 1
    other = Model(np.array([8.0]), np.array([1.0]))
    assert end(Problem(other, start=0, minimum=0), SGD(other.steps)) == 8


def test_an_array_behind_jit_and_a_rule_for_the_derivative_are_seen(monkeypatch):
    slopes = np.array([1.0, 1.0])
    hidden = Problem(jax.jit(lambda x: (x * slopes).sum()), start=0, minimum=-99)
    line = jax.custom_jvp(lambda x: x[0])
    line.defjvps(lambda tangent, value, x: LAM * tangent[0])
    ruled = Problem(line, start=0, minimum=-99)
    for lam in 1.0, 3.0:
        monkeypatch.setitem(globals(), "LAM", lam)
        slopes[1] = lam
        assert (end(hidden, SGD(1)), end(ruled, SGD(1))) == (-1 - lam, -lam)


def test_data_changed_in_place_is_seen():
    y = np.array([2.0, 2.0])
    problem = Problem.from_data(lambda x, y: (x[0] - y) ** 2 / 2, y, start=0, minimum=0)
    assert end(problem, SGD(1)) == 2
    y[:] = 3
    assert end(problem, SGD(1)) == 3


def test_an_optimiser_with_its_own_key_draws_other_noise_in_each_run():
    found = run(
        Problem(jnp.sum, start=0, minimum=-99), optax.noisy_sgd(1, key=0), T=1, runs=4, outputs="last"
    )
    assert len(np.unique(found.points["last"])) == 4


GENERATOR, OWN = np.random.default_rng(0), random.Random(0)


def square(x):
    return x @ x


@pytest.mark.parametrize(
    ("culprit", "problem", "method"),
    [
        ("subgradient", Problem(square, start=1, subgradient=lambda x: x + np.random.randn(1)), SGD(1)),
        (
            "subgradient",
            Problem(square, start=1, subgradient=lambda x: x + (GENERATOR.random() < 1e-9)),
            SGD(1),
        ),
        ("objective", Problem(lambda x: x[0] * np.random.default_rng().normal(), start=1), SGD(1)),
        ("oracle", Problem(square, start=1, oracle=lambda x, key: x + (OWN.random() < 1e-9)), SGD(1)),
        ("loss", Problem.from_data(lambda x, y: x[0] * y * random.choice([1, 1]), [1.0], start=1), SGD(1)),
        ("schedule", Problem(square, start=1), SGD(lambda t: random.random() / t)),
        ("optimiser", Problem(square, start=1), optax.sgd(lambda count: np.random.rand())),
    ],
)
def test_randomness_from_outside_jax_is_refused(culprit, problem, method):
    with pytest.raises(InputError, match=f"the {culprit} draws from NumPy's or Python's random numbers"):
        end(problem, method)
