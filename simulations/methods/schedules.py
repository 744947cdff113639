"""Sequences in the step number t = 1, 2, ..., computed inside the loop."""

from collections.abc import Callable
from typing import TypeAlias

from jax import Array
from jax.typing import ArrayLike

from hsgd_theory.parameters import PARAMETERS, Domain, Parameter
from simulations.numerics.traced import Traced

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


def as_schedule(schedule: Schedule | float) -> Schedule:
    return schedule if callable(schedule) else _Constant(schedule)


UNIFORM = _Constant(1)
