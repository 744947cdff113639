"""Sequences in the step number t = 1, 2, ..., computed inside the loop."""

from collections.abc import Callable
from typing import TypeAlias

import jax.numpy as jnp
from jax import Array
from jax.typing import ArrayLike

from hsgd_theory.errors import InputError
from hsgd_theory.parameters import PARAMETERS, Domain, Parameter
from hsgd_theory.schedules import counts_from_zero
from simulations.numerics.traced import Traced
from simulations.numerics.user_code import call

Schedule: TypeAlias = Callable[[Array], ArrayLike]


class Polynomial(Traced):
    """eta * t**-decay. A negative decay grows, as a clipping threshold does."""

    eta: float
    decay: float = 0.0

    def __post_init__(self) -> None:
        self._read(PARAMETERS["eta"], Parameter("decay", "the exponent in eta * t**-decay", Domain()))

    def __call__(self, t: Array) -> Array:
        return self.eta * t**-self.decay


class _Constant(Traced):
    eta: float

    def __post_init__(self) -> None:
        self._read(PARAMETERS["eta"])

    def __call__(self, t: Array) -> float:
        return self.eta


class _Function(Traced):
    """A user's function of t, or an optax schedule, which counts its steps from 0."""

    function: Schedule

    def __call__(self, t: Array) -> Array:
        count = jnp.asarray(t, float) - counts_from_zero(self.function)
        value = jnp.asarray(call("the schedule", self.function, count), float)
        if value.size != 1:
            raise InputError(f"the schedule returns an array of shape {value.shape}; return one number")
        return value.reshape(())


def as_schedule(schedule: Schedule | float) -> Schedule:
    if not callable(schedule):
        return _Constant(schedule)
    return schedule if isinstance(schedule, Traced) else _Function(schedule)


UNIFORM = _Constant(1)
