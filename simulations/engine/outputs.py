"""What is kept of a run: running statistics of a fixed size, never the trajectory.

T steps give the iterates x_1, ..., x_(T+1). `Last` reads x_(T+1); the others see x_1, ..., x_T.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
from jax import Array

from simulations.methods.schedules import UNIFORM, Schedule
from simulations.numerics.traced import Traced
from simulations.numerics.vector_maths import norm
from simulations.problems.instance import Instance

Measure: TypeAlias = Callable[[Instance, Array], Any]


def point(problem: Instance, x: Array) -> Array:
    return x


def gap(problem: Instance, x: Array) -> Array:
    return problem.gap(x)


def value(problem: Instance, x: Array) -> Array:
    return problem.value(x)


def radius(problem: Instance, x: Array) -> Array:
    return norm(x)


def gradient_norm(problem: Instance, x: Array) -> Array:
    return problem.gradient_norm(x)


class Output(Traced):
    """`measure` is a function of the problem and a point, such as `gap`. It may return a dict of arrays."""

    measure: Measure

    def init(self, problem: Instance, x: Array) -> Any:
        return ()

    def observe(self, state: Any, problem: Instance, x: Array, t: Array, coin: Array) -> Any:
        return state

    def read(self, state: Any, problem: Instance, x: Array) -> Any:
        return state

    def _at(self, problem: Instance, x: Array) -> Any:
        # A function with branches may well have a finite value at NaN.
        finite = jnp.isfinite(x).all(axis=0)
        return jax.tree.map(lambda each: jnp.where(finite, each, jnp.inf), self.measure(problem, x))


class Last(Output):
    def read(self, state: Any, problem: Instance, x: Array) -> Any:
        return self._at(problem, x)


class _Weighted(Output):
    """The state is a value and the sum of the weights so far."""

    weights: Schedule = UNIFORM

    def init(self, problem: Instance, x: Array) -> Any:
        return jnp.zeros_like(x), jnp.zeros(())


class Average(_Weighted):
    """The measure at the weighted average of the iterates."""

    def observe(self, state: Any, problem: Instance, x: Array, t: Array, coin: Array) -> Any:
        weight = self.weights(t)
        return state[0] + weight * x, state[1] + weight

    def read(self, state: Any, problem: Instance, x: Array) -> Any:
        return self._at(problem, state[0] / state[1])


class Sampled(_Weighted):
    """The measure at one iterate, drawn in proportion to the weights by reservoir sampling."""

    def observe(self, state: Any, problem: Instance, x: Array, t: Array, coin: Array) -> Any:
        weight = self.weights(t)
        total = state[1] + weight
        return jnp.where(coin * total <= weight, x, state[0]), total

    def read(self, state: Any, problem: Instance, x: Array) -> Any:
        return self._at(problem, state[0])


class Expected(_Weighted):
    """The weighted average of the measure: what `Sampled` gives in expectation over its draw."""

    def init(self, problem: Instance, x: Array) -> Any:
        shapes = jax.eval_shape(partial(self.measure, problem), x)
        return jax.tree.map(jnp.zeros_like, shapes), jnp.zeros(())

    def observe(self, state: Any, problem: Instance, x: Array, t: Array, coin: Array) -> Any:
        weight = self.weights(t)
        sums = jax.tree.map(lambda total, new: total + weight * new, state[0], self.measure(problem, x))
        return sums, state[1] + weight

    def read(self, state: Any, problem: Instance, x: Array) -> Any:
        return jax.tree.map(lambda total: total / state[1], state[0])


class Least(Output):
    def init(self, problem: Instance, x: Array) -> Any:
        return jnp.full(x.shape[-1], jnp.inf)

    def observe(self, state: Any, problem: Instance, x: Array, t: Array, coin: Array) -> Any:
        return jnp.fmin(state, self.measure(problem, x))


class FirstTime(Least):
    """The first t at which the measure is at most `level`, and infinity if there is none."""

    level: float

    def observe(self, state: Any, problem: Instance, x: Array, t: Array, coin: Array) -> Any:
        return jnp.where(self.measure(problem, x) <= self.level, jnp.minimum(state, t), state)


class SettlingTime(FirstTime):
    """The first t from which the measure stays at most `level`, and infinity if it ends above."""

    def observe(self, state: Any, problem: Instance, x: Array, t: Array, coin: Array) -> Any:
        return jnp.where(self.measure(problem, x) <= self.level, jnp.minimum(state, t), jnp.inf)


def named(measure: Measure, steps: Schedule) -> dict[str, Output]:
    """The ways to choose the point that a method returns."""
    return {
        "last": Last(measure),
        "mean": Average(measure),
        "weighted": Average(measure, steps),
        "sampled": Sampled(measure),
        "weighted-sampled": Sampled(measure, steps),
    }
