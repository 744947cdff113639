"""Problems from data and from oracles, pytrees, kinks, and the minimum."""

import math

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from scipy import optimize

from hsgd_theory import InputError
from simulations import SGD, Ball, Box, Problem, minimise, run
from simulations.problems import data
from tests.simulations import numpy_loop

RANDOM = np.random.default_rng(0)
X = RANDOM.standard_normal((50, 4))
Y = X @ [1, -2, 0, 3] + RANDOM.standard_t(1.5, 50)


def test_batches_of_rows_with_a_pytree_and_optax_against_a_numpy_loop(monkeypatch):
    monkeypatch.setattr(data, "_BLOCK_SIZE", 200)
    problem = Problem.from_data(
        lambda p, row, y: (row @ p["w"] + p["b"] - y) ** 2 / 2, (X, Y), start={"w": [0, 0, 0, 0], "b": 1}
    )
    method = optax.multi_transform({"w": optax.sgd(0.1), "b": optax.sgd(0.02)}, {"w": "w", "b": "b"})
    found = run(problem, method, T=20, runs=2, batch=3, outputs="last", gradient_norms=True)

    A = np.column_stack([X, np.ones(50)])
    least = np.linalg.lstsq(A, Y)[1].item() / 100
    assert found.minimum == pytest.approx(least, rel=1e-12)
    for index in range(2):
        x, words = np.array([0.0, 0, 0, 0, 1]), numpy_loop.words(0, index, "oracle")
        for _ in range(20):
            rows = [next(words) * 50 >> 64 for _ in range(3)]
            x -= np.array([0.1] * 4 + [0.02]) * ((A[rows] @ x - Y[rows]) @ A[rows]) / 3
        assert [*found.points["last"]["w"][index], found.points["last"]["b"][index]] == pytest.approx(x)
        assert found.gaps["last"][-1, index] == pytest.approx(np.mean((A @ x - Y) ** 2) / 2 - least)
        assert found.gradient_norms["last"][-1, index] == pytest.approx(np.linalg.norm((A @ x - Y) @ A) / 50)


def test_an_oracle_gets_a_fresh_key_for_every_sample_step_and_run():
    problem = Problem(
        jnp.linalg.norm, start=[1.0], oracle=lambda x, key: x * jax.random.normal(key), minimum=0
    )
    points = run(problem, SGD(1), T=2, runs=20_000, batch=4, outputs="last").points["last"]
    # The product of two independent factors of mean 1 and variance 1/4.
    assert (points.mean(), points.var()) == pytest.approx((1, 1.25**2 - 1), abs=0.03)


def test_the_gradient_of_a_norm_at_zero_is_a_subgradient():
    def objective(x):
        return (
            jnp.linalg.norm(x[:2]) ** 2 / 2
            + jnp.linalg.norm(x[2:4])
            - 3 * x[2]
            + jnp.sqrt((x[4] - x[5]) ** 2)
        )

    problem = Problem(objective, start=[0, 0, 0, 0, 5, 5], minimum=-9)
    assert run(problem, SGD(1), T=1, runs=1, outputs="last").points["last"][0] == pytest.approx(
        [0, 0, 3, 0, 5, 5]
    )


def test_the_minimum_is_computed_and_shown_and_a_false_one_is_refused():
    def objective(x):
        return jnp.abs(x - 1).sum() - 5

    found = run(Problem(objective, start=[0, 0]), SGD(0.75), T=1, runs=1, outputs="last")
    assert found.gaps["last"].item() == pytest.approx(0.5)
    assert "minimum -5 (computed" in repr(found)
    # Only x_2 lies below it, which is no checkpoint.
    with pytest.raises(InputError, match=r"minimum = -4.2 is not the least value: a run reached -4.5"):
        run(Problem(objective, start=[0, 0], minimum=-4.2), SGD(0.75), T=2, runs=1, outputs="last")


def test_the_minimum_is_not_above_a_well_that_only_a_run_fell_into():
    def objective(x):
        return jnp.where(x[0] == 0.5, -7, x[0] ** 2)

    assert run(Problem(objective, start=1), SGD(0.25), T=5, runs=1, outputs="last").minimum == -7


def least_absolute_deviation(box):
    rows = np.block([[X, -np.eye(50)], [-X, -np.eye(50)]])
    cost, bounds = [0] * 4 + [1 / 50] * 50, [(-box, box)] * 4 + [(0, None)] * 50
    return optimize.linprog(cost, rows, np.concatenate([Y, -Y]), bounds=bounds).fun


@pytest.mark.parametrize(
    ("objective", "domain", "least"),
    [
        (lambda x: jnp.abs(X @ x - Y).mean(), Box(-1.5, 1.5), least_absolute_deviation(1.5)),
        (lambda x: jnp.abs(X @ x - Y).mean(), Ball(99), least_absolute_deviation(99)),
        (lambda x: 1e-20 * (x @ np.array([1, 2, 2, 4])), Ball(3), -15e-20),
        (lambda x: x[0] + x[1] ** 2, None, -math.inf),
    ],
)
def test_minimise(objective, domain, least):
    problem = Problem(objective, start=np.zeros(4), **({"domain": domain} if domain else {}))
    assert minimise(problem)[1] == pytest.approx(least, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: Problem.from_data(max, (X, Y[1:]), start=0), r"\[50, 49\] rows"),
        (lambda: Problem.from_data(max, [X, Y], start=0), "tuple"),
        (
            lambda: Problem.from_data(max, (X, np.where(Y[7] == Y, np.nan, Y)), start=0),
            r"array 1 .* nan at \[7\]",
        ),
        (lambda: Problem.from_data(max, ["a"], start=0), "not numbers"),
        (lambda: Problem(max, start={"w": "x"}), "start"),
        (lambda: Problem(3, start=0), "not a function"),
        (
            lambda: run(Problem(jnp.sum, start=[0, 0], oracle=lambda x, key: 1.0), SGD(1), T=1),
            "oracle returns",
        ),
    ],
)
def test_bad_input_names_its_cause(make, named):
    with pytest.raises(InputError, match=named):
        make()
