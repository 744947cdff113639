"""Feasible sets. Each projects the columns of an array."""

import jax.numpy as jnp
from jax import Array

from hsgd_theory.errors import InputError
from hsgd_theory.parameters import POSITIVE, Domain, Parameter
from simulations.numerics.traced import Traced
from simulations.numerics.vector_maths import clip


class Set(Traced):
    def project(self, x: Array) -> Array:
        raise NotImplementedError


class Space(Set):
    """All of R^d."""

    def project(self, x: Array) -> Array:
        return x


class Box(Set):
    """The points with every coordinate in [low, high]."""

    low: float
    high: float

    def __post_init__(self) -> None:
        self._read(*(Parameter(end, "an end of the box", Domain()) for end in ("low", "high")))
        if self.low > self.high:
            raise InputError(f"the box is empty: low = {self.low} must be at most high = {self.high}")

    @property
    def extent(self) -> float:
        return self.high - self.low

    def project(self, x: Array) -> Array:
        return jnp.clip(x, self.low, self.high)


class Ball(Set):
    """The points within `radius` of the origin."""

    radius: float

    def __post_init__(self) -> None:
        self._read(Parameter("radius", "the radius of the ball", POSITIVE))

    @property
    def extent(self) -> float:
        return self.radius

    def project(self, x: Array) -> Array:
        return clip(x, self.radius)


SPACE = Space()
