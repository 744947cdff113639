"""Each method, set and output against a plain NumPy loop fed the same noise."""

import math

import jax.numpy as jnp
import numpy as np
import optax
import pytest

from hsgd_theory import InputError
from simulations import (
    SGD,
    Ball,
    Box,
    ClipSGD,
    HeavyBall,
    MirrorDescent,
    Nesterov,
    NormalisedSGD,
    Pareto,
    Polynomial,
    Problem,
    run,
)
from simulations.methods.from_optax import as_method
from simulations.problems.sets import SPACE
from tests.simulations import numpy_loop

CENTRE, START, T, RUNS, SEED = np.array([1.0, -2.0]), [4.0, 1.0], 30, 3, 7
STEPS = Polynomial(0.3, 0.6)
norm = np.linalg.norm


def objective(x):
    return jnp.sum((x - CENTRE) ** 2) / 2 + 5


def eta(t):
    return 0.3 * t**-0.6


def sgd(x, g, t):
    return x - eta(t) * g


def with_momentum(look_ahead):
    m = np.zeros(2)

    def move(x, g, t):
        m[:] = 0.8 * m + g
        return x - eta(t) * (g + 0.8 * m if look_ahead else m)

    return move


def mirror(x, g, t, p=1.4):
    y = x * norm(x) ** ((2 - p) / (p - 1)) - eta(t) * g
    return y / norm(y) ** (2 - p)


def clipped_adam():
    m, v = np.zeros(2), np.zeros(2)

    def move(x, g, t):
        g = g * min(1, 3 / norm(g))
        m[:], v[:] = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        return x - 0.1 * m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)

    return move


def polyak(x, g, t):
    return x - min(1, np.sum((x - CENTRE) ** 2) / 2 / (g @ g)) * g


BALL = Ball(3), lambda x: x * min(1, 3 / norm(x))
BOX = Box(-1, 2), lambda x: np.clip(x, -1, 2)
FREE = SPACE, lambda x: x
CASES = {
    "sgd": (SGD(STEPS), lambda: sgd, BALL),
    "own schedule": (
        SGD(lambda t: jnp.cos(t / 20) ** 2),
        lambda: lambda x, g, t: x - math.cos(t / 20) ** 2 * g,
        BOX,
    ),
    "optax schedule": (
        SGD(optax.cosine_decay_schedule(0.3, T)),
        lambda: lambda x, g, t: x - 0.15 * (1 + math.cos(math.pi * (t - 1) / T)) * g,
        FREE,
    ),
    "mini-batch": (SGD(STEPS, batch=5), lambda: sgd, FREE),
    "clip": (
        ClipSGD(STEPS, Polynomial(2, -0.5)),
        lambda: lambda x, g, t: sgd(x, g * min(1, 2 * t**0.5 / norm(g)), t),
        BOX,
    ),
    "normalised": (NormalisedSGD(0.2), lambda: lambda x, g, t: x - 0.2 * g / norm(g), FREE),
    "heavy ball": (HeavyBall(STEPS, 0.8), lambda: with_momentum(False), BOX),
    "nesterov": (Nesterov(STEPS, 0.8), lambda: with_momentum(True), FREE),
    "p-smd": (MirrorDescent(STEPS, 1.4), lambda: mirror, FREE),
    "optax chain": (
        as_method(
            optax.apply_if_finite(optax.chain(optax.clip_by_global_norm(3), optax.adam(0.1)), 1), batch=3
        ),
        clipped_adam,
        BOX,
    ),
    "optax with the value": (optax.polyak_sgd(f_min=5), lambda: polyak, FREE),
}


def trajectories(make_move, project, batch=1):
    noises = (numpy_loop.pareto(SEED, index, 1.5, 2) for index in range(RUNS))
    return np.array(
        [
            numpy_loop.trajectory(START, lambda x: x - CENTRE, noise, make_move(), project, T, batch)
            for noise in noises
        ]
    )


def simulated(method, domain, minimum=5, **options):
    problem = Problem(objective, start=START, noise=Pareto(1.5), domain=domain, minimum=minimum)
    return run(problem, method, T=T, runs=RUNS, seed=SEED, **options)


@pytest.mark.parametrize("name", CASES)
def test_method(name):
    method, make_move, (domain, project) = CASES[name]
    expected = trajectories(make_move, project, getattr(method, "batch", 1))
    np.testing.assert_allclose(
        simulated(method, domain, outputs="last").points["last"], expected[:, -1], rtol=1e-9
    )


def test_outputs_and_checkpoints():
    paths = trajectories(lambda: sgd, BOX[1])
    names = "last", "mean", "weighted", "sampled", "weighted-sampled"
    found = simulated(SGD(STEPS), BOX[0], None, outputs=names, checkpoints=4, gradient_norms=True)
    assert found.times == (2, 5, 13, 30)
    assert found.minimum == pytest.approx(5.5)
    np.testing.assert_allclose(found.gradient_norms["last"], norm(paths[:, found.times] - CENTRE, axis=2).T)
    np.testing.assert_allclose(
        found.gaps["last"], np.sum((paths[:, found.times] - CENTRE) ** 2, axis=2).T / 2 - 0.5, atol=1e-12
    )
    for average, drawn, weights in (
        ("mean", "sampled", np.ones(T)),
        ("weighted", "weighted-sampled", eta(np.arange(1, T + 1))),
    ):
        np.testing.assert_allclose(found.points[average], np.average(paths[:, :T], axis=1, weights=weights))
        for index, path in enumerate(paths):
            coins = zip(weights / weights.cumsum(), numpy_loop.uniforms(SEED, index, "output"), strict=False)
            kept = max(t for t, (chance, coin) in enumerate(coins) if abs(coin) <= chance)
            np.testing.assert_allclose(found.points[drawn][index], path[kept])


def test_the_sampled_iterate_has_the_stated_law():
    ramp = Problem(lambda x: -x, start=0)
    found = run(ramp, SGD(Polynomial(1, -1)), T=4, runs=40_000, outputs=["sampled", "weighted-sampled"])
    for name, law in ("sampled", [0.25] * 4), ("weighted-sampled", [0.1, 0.2, 0.3, 0.4]):
        values, counts = np.unique(found.points[name].round(9), return_counts=True)
        assert values.tolist() == [0, 1, 3, 6]
        assert counts / 40_000 == pytest.approx(law, abs=0.01)


def test_clipping_a_gradient_whose_squares_overflow():
    steep = Problem(lambda x: -3e200 * x[0] - 4e200 * x[1], start=[0, 0])
    assert run(steep, ClipSGD(1, 1), T=1, runs=1, outputs="last").points["last"][0] == pytest.approx(
        [0.6, 0.8]
    )


@pytest.mark.parametrize(("p", "start"), [(1.5, 2), (1.01, 1e6), (1.01, 1e-6), (1.5, 0)])
def test_mirror_descent_stays_put_without_a_gradient(p, start):
    found = run(Problem(jnp.zeros_like, start=start), MirrorDescent(1, p), T=3, runs=1, outputs="last")
    assert found.points["last"].item() == pytest.approx(start, rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: Box(1, 0), "empty"),
        (lambda: SGD(-1), "eta = -1"),
        (lambda: HeavyBall(1, 1), "momentum = 1"),
        (lambda: SGD(1, batch=0), "batch = 0"),
        (lambda: Problem(objective, start=[np.nan]), "start"),
        (lambda: Problem(objective, start="here"), "start"),
        (lambda: Problem(objective, start=0, noise="pareto"), "noise"),
        (lambda: Problem(objective, start=0, domain=(0, 1)), "domain"),
        (lambda: simulated(optax.sgd(0.1), SPACE, outputs="weighted"), "does not reveal"),
        (lambda: simulated(SGD(1, batch=2), SPACE, batch=3), "give one"),
        (lambda: simulated("adam", SPACE), "not an optimiser"),
        (lambda: simulated(SGD(1), SPACE, outputs="lats"), "did you mean last"),
        (lambda: simulated(SGD(lambda t: 1 / math.sqrt(t)), SPACE), "jax.numpy"),
        (lambda: run(Problem(lambda x: x**2, start=START), SGD(1), T=1), "one number"),
        (lambda: run(Problem(objective, start=START), SGD(1), T=0), "T = 0"),
    ],
)
def test_bad_input_names_its_cause(call, named):
    with pytest.raises(InputError, match=named):
        call()
