"""Optimisers, in optax's shape: `update` turns a gradient and a state into a step and the next state.

Arrays hold one run in each column. The loop adds the step to x and projects.
"""

from dataclasses import KW_ONLY
from typing import Any, NamedTuple

import jax.numpy as jnp
from jax import Array

from hsgd_theory.parameters import PARAMETERS, Domain, Parameter
from simulations.methods.schedules import Schedule, as_schedule
from simulations.numerics.randomness import Batch
from simulations.numerics.traced import Traced
from simulations.numerics.vector_maths import clip, norm, with_norm
from simulations.problems.instance import Instance

# A batch is drawn within one step, and Ctrl-C waits for the step.
BATCH = Parameter("batch", "the number of gradients that a step averages", Domain(1, 10**6, "[]", True))
MOMENTUM = Parameter("momentum", "the share of the last direction that is kept", Domain(0, 1, "[)"))


class Step(NamedTuple):
    """What a method may look at, besides the gradient: the iterate x_t, its number, and where g came from."""

    problem: Instance
    x: Array
    t: Array
    batch: Batch


class Method(Traced):
    """`steps` is a number, a `Polynomial` or a function of t. Each step averages `batch` gradients."""

    steps: Schedule
    _: KW_ONLY
    batch: int = 1

    def __post_init__(self) -> None:
        self._read(BATCH)
        vars(self)["steps"] = as_schedule(self.steps)

    def init(self, problem: Instance, x: Array) -> Any:
        return ()

    def update(self, g: Array, state: Any, step: Step) -> tuple[Array, Any]:
        raise NotImplementedError


class SGD(Method):
    """x - eta_t g. With `batch` above 1 this is mini-batch SGD."""

    def update(self, g: Array, state: Any, step: Step) -> tuple[Array, Any]:
        return -g * self.steps(step.t), state


class ClipSGD(Method):
    """x - eta_t g min(1, threshold_t / norm(g))."""

    threshold: Schedule

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self)["threshold"] = as_schedule(self.threshold)

    def update(self, g: Array, state: Any, step: Step) -> tuple[Array, Any]:
        return -clip(g, self.threshold(step.t)) * self.steps(step.t), state


class NormalisedSGD(Method):
    """x - eta_t g / norm(g), and no move where g = 0."""

    def update(self, g: Array, state: Any, step: Step) -> tuple[Array, Any]:
        return -with_norm(g, self.steps(step.t)), state


class _Momentum(Method):
    momentum: float = 0.9

    def __post_init__(self) -> None:
        super().__post_init__()
        self._read(MOMENTUM)

    def init(self, problem: Instance, x: Array) -> Any:
        return jnp.zeros_like(x)


class HeavyBall(_Momentum):
    """x - eta_t m, where m becomes momentum m + g."""

    def update(self, g: Array, state: Any, step: Step) -> tuple[Array, Any]:
        m = self.momentum * state + g
        return -m * self.steps(step.t), m


class Nesterov(_Momentum):
    """x - eta_t (g + momentum m), with m as in `HeavyBall`. The iterates are the look-ahead points."""

    def update(self, g: Array, state: Any, step: Step) -> tuple[Array, Any]:
        m = self.momentum * state + g
        return -(g + self.momentum * m) * self.steps(step.t), m


class MirrorDescent(Method):
    """p-SMD: y / norm(y)^(2-p), where y = x norm(x)^((2-p)/(p-1)) - eta_t g.

    The inner exponent is the repaired one. The method is stated on R^d; the Euclidean projection that
    follows is its own on a ball and on an interval, but not on a box in higher dimensions.
    """

    p: float

    def __post_init__(self) -> None:
        super().__post_init__()
        self._read(PARAMETERS["p"])

    def update(self, g: Array, state: Any, step: Step) -> tuple[Array, Any]:
        x = step.x
        # Norms are kept in logs: the inner exponent is 99 at p = 1.01.
        point, move = jnp.log(norm(x)) / (self.p - 1), jnp.log(norm(g) * self.steps(step.t))
        scale = jnp.nan_to_num(jnp.maximum(point, move))
        y = with_norm(x, jnp.exp(point - scale)) - with_norm(g, jnp.exp(move - scale))
        return with_norm(y, jnp.exp((self.p - 1) * (scale + jnp.log(norm(y))))) - x, state
