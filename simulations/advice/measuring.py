"""Estimates of the constants for a loss of the user's own: the worst that a search of the ball finds.

The points that are tried lie on segments from the minimiser to the edge of the ball. The far ends are partly
random, and partly where gradient ascent finds the largest gradients or the largest loss.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from hsgd_theory.errors import InputError
from simulations.advice.candidates import Candidate
from simulations.numerics.traced import Floats
from simulations.problems.minimum import lowest
from simulations.problems.problem import Problem

_DIRECTIONS = 3
_ASCENT_STEPS = 15
_ALONG = np.array([0.01, 0.03, 0.1, 0.2, 0.4, 0.7, 1])


def candidates(problem: Problem, rows: list[Any], radius: float, orders: list[float]) -> Iterator[Candidate]:
    """`problem` comes from `Problem.from_data` with these rows, on the ball of this radius."""
    best, minimum = lowest(problem, [problem.start])
    start = problem.start / max(1, np.linalg.norm(problem.start) / radius)
    with jax.enable_x64(True):
        search = _Search(lambda x, *row: problem.objective(problem.parameters(x), *row), rows, radius, orders)
        ends = search.far_ends(len(best))
        points = np.array([start, best, *(best + share * (end - best) for end in ends for share in _ALONG)])
        values, gradients, raw, noise = map(np.array, zip(*map(search.measure, points), strict=True))
        bends = [search.sharpest_bend(point) for point in (start, best, *ends)]
    if not all(np.isfinite(each).all() for each in (values, raw)):
        raise InputError("the loss or its gradient has no finite value somewhere in the ball")
    gaps = np.maximum(values - minimum, 0)
    L = max(_secant_curvature(points, values, gradients), *filter(np.isfinite, bends), 0)
    shared = {
        "M": np.linalg.norm(gradients, axis=1).max(),
        "D": 2 * radius,
        "R": min(2 * radius, np.linalg.norm(best - start)),
        "Delta": gaps[0],
    } | ({"L": L} if L > 0 else {})
    for p, raw_moments, noise_moments in zip(orders, raw.T, noise.T, strict=True):
        floor = partial(_noise_floor, noise_moments, gaps)
        yield Candidate(p, shared | {"G": raw_moments.max() ** (1 / p)}, floor)


def _noise_floor(moments: Floats, gaps: Floats, K: float) -> float:
    return float((moments - K * gaps).max())


def _secant_curvature(points: Floats, values: Floats, gradients: Floats) -> float:
    """How far F rises above its tangents, over all pairs of points. This also sees a kink."""
    moves = points[None] - points[:, None]
    above = values[None] - values[:, None] - np.einsum("ik,ijk->ij", gradients, moves)
    rounding = 1e-9 * np.abs(values).max()
    if above.min() < -rounding:
        raise InputError("the mean loss is not convex on this ball, and the advice from data needs that")
    curved = above > rounding
    return float((2 * above[curved] / (moves**2).sum(axis=2)[curved]).max(initial=0))


class _Search:
    def __init__(self, loss: Callable[..., Any], rows: list[Any], radius: float, orders: list[float]) -> None:
        self.rows, self.radius = jax.device_put(rows), radius
        self.random = np.random.default_rng(0)

        def per_row(x: Array, rows: list[Array]) -> Any:
            one = jax.value_and_grad(lambda x, *row: jnp.reshape(loss(x, *row), ()))
            return jax.vmap(lambda *row: one(x, *row))(*rows)

        def measure(x: Array, rows: list[Array]) -> Any:
            values, g = per_row(x, rows)
            squares = jnp.stack([(each**2).sum(axis=1) for each in (g, g - g.mean(axis=0))])
            raw, noise = (squares[:, None] ** (np.array(orders)[:, None] / 2)).mean(axis=2)
            return values.mean(), g.mean(axis=0), raw, noise

        def bend(x: Array, direction: Array, rows: list[Array]) -> Any:
            return jax.jvp(lambda x: per_row(x, rows)[1].mean(axis=0), (x,), (direction,))[1]

        self._measure, self._bend = jax.jit(measure), jax.jit(bend)
        self._ascent = jax.jit(jax.grad(lambda x, rows: (per_row(x, rows)[1] ** 2).sum()))

    def measure(self, x: Floats) -> Any:
        """F, its gradient, and for each order the moments of a row's gradient and of its noise."""
        return self._measure(x, self.rows)

    def _iterate(self, step: Callable[[Floats], Any], direction: Floats) -> tuple[Floats, float]:
        """Power iteration: the last unit vector, and the length of its image."""
        direction, length = direction / np.linalg.norm(direction), 0.0
        for _ in range(_ASCENT_STEPS):
            image = np.asarray(step(direction))
            if not 0 < (length := float(np.linalg.norm(image))) < np.inf:
                break
            direction = image / length
        return direction, length

    def far_ends(self, dimension: int) -> list[Floats]:
        directions = self.random.standard_normal((_DIRECTIONS, dimension))
        directions = np.concatenate([directions, -directions])
        ascended = [
            self._iterate(slope, u)[0]
            for slope in (
                lambda u: self._ascent(self.radius * u, self.rows),
                lambda u: self.measure(self.radius * u)[1],
            )
            for u in directions
        ]
        return [self.radius * u / np.linalg.norm(u) for u in (*directions, *ascended)]

    def sharpest_bend(self, x: Floats) -> float:
        """The largest eigenvalue of the Hessian."""
        return self._iterate(lambda u: self._bend(x, u, self.rows), self.random.standard_normal(len(x)))[1]
