"""Optimisers, in optax's shape: `update` turns a gradient and a state into a step and the next state.

Arrays hold one run in each column. The loop adds the step to x and projects.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY
from functools import partial
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
import optax
from jax import Array

from hsgd_theory.errors import InputError
from hsgd_theory.parameters import PARAMETERS, Domain, Parameter
from simulations.methods.schedules import UNIFORM, Schedule, as_schedule
from simulations.numerics.traced import Traced
from simulations.numerics.vector_maths import clip, norm, with_norm

Objective: TypeAlias = Callable[[Array], Array]

# A batch is drawn within one step, and Ctrl-C waits for the step.
BATCH = Parameter("batch", "the number of gradients that a step averages", Domain(1, 10**6, "[]", True))
MOMENTUM = Parameter("momentum", "the share of the last direction that is kept", Domain(0, 1, "[)"))


class Method(Traced):
    """`steps` is a number, a `Polynomial` or a function of t. Each step averages `batch` gradients."""

    steps: Schedule
    _: KW_ONLY
    batch: int = 1

    def __post_init__(self) -> None:
        self._read(BATCH)
        vars(self)["steps"] = as_schedule(self.steps)

    def init(self, x: Array) -> Any:
        return ()

    def update(self, g: Array, state: Any, x: Array, t: Array, objective: Objective) -> tuple[Array, Any]:
        raise NotImplementedError


class SGD(Method):
    """x - eta_t g. With `batch` above 1 this is mini-batch SGD."""

    def update(self, g: Array, state: Any, x: Array, t: Array, objective: Objective) -> tuple[Array, Any]:
        return -g * self.steps(t), state


class ClipSGD(Method):
    """x - eta_t g min(1, threshold_t / norm(g))."""

    threshold: Schedule

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self)["threshold"] = as_schedule(self.threshold)

    def update(self, g: Array, state: Any, x: Array, t: Array, objective: Objective) -> tuple[Array, Any]:
        return -clip(g, self.threshold(t)) * self.steps(t), state


class NormalisedSGD(Method):
    """x - eta_t g / norm(g), and no move where g = 0."""

    def update(self, g: Array, state: Any, x: Array, t: Array, objective: Objective) -> tuple[Array, Any]:
        return -with_norm(g, self.steps(t)), state


class _Momentum(Method):
    momentum: float = 0.9

    def __post_init__(self) -> None:
        super().__post_init__()
        self._read(MOMENTUM)

    def init(self, x: Array) -> Any:
        return jnp.zeros_like(x)


class HeavyBall(_Momentum):
    """x - eta_t m, where m becomes momentum m + g."""

    def update(self, g: Array, state: Any, x: Array, t: Array, objective: Objective) -> tuple[Array, Any]:
        m = self.momentum * state + g
        return -m * self.steps(t), m


class Nesterov(_Momentum):
    """x - eta_t (g + momentum m), with m as in `HeavyBall`. The iterates are the look-ahead points."""

    def update(self, g: Array, state: Any, x: Array, t: Array, objective: Objective) -> tuple[Array, Any]:
        m = self.momentum * state + g
        return -(g + self.momentum * m) * self.steps(t), m


class MirrorDescent(Method):
    """p-SMD: y / norm(y)^(2-p), where y = x norm(x)^((2-p)/(p-1)) - eta_t g.

    The inner exponent is the repaired one. The method is stated on R^d; the Euclidean projection that
    follows is its own on a ball and on an interval, but not on a box in higher dimensions.
    """

    p: float

    def __post_init__(self) -> None:
        super().__post_init__()
        self._read(PARAMETERS["p"])

    def update(self, g: Array, state: Any, x: Array, t: Array, objective: Objective) -> tuple[Array, Any]:
        # Norms are kept in logs: the inner exponent is 99 at p = 1.01.
        point, move = jnp.log(norm(x)) / (self.p - 1), jnp.log(norm(g) * self.steps(t))
        scale = jnp.nan_to_num(jnp.maximum(point, move))
        y = with_norm(x, jnp.exp(point - scale)) - with_norm(g, jnp.exp(move - scale))
        return with_norm(y, jnp.exp((self.p - 1) * (scale + jnp.log(norm(y))))) - x, state


class Optax(Method):
    """An optax transformation, applied to each run on its own. `steps` only weights the averages."""

    initial: Callable[..., Any]
    transform: Callable[..., Any]

    def init(self, x: Array) -> Any:
        return jax.vmap(self.initial, -1, -1)(x)

    def update(self, g: Array, state: Any, x: Array, t: Array, objective: Objective) -> tuple[Array, Any]:
        one_run = partial(self.transform, lambda point: objective(point[:, None])[0])
        move, state = jax.vmap(one_run, -1, -1)(g, state, x)
        return move, state


def _transform(update: Callable[..., Any], value_fn: Objective, g: Array, state: Any, x: Array) -> Any:
    # Polyak's step and the line searches ask for these. The others ignore them, and they compile away.
    return update(g, state, x, value=value_fn(x), grad=g, value_fn=value_fn)


def as_method(method: Method | optax.GradientTransformation, steps: Schedule = UNIFORM) -> Method:
    if isinstance(method, Method):
        return method
    if not (hasattr(method, "init") and hasattr(method, "update")):
        raise InputError(
            f"method = {method!r} is not an optimiser; pass one such as SGD(0.1) or optax.adam(0.1)"
        )
    return Optax(steps, method.init, partial(_transform, optax.with_extra_args_support(method).update))
