"""Symmetric noise laws, as functions of signed uniforms.

The first uniform gives the sign, and the nearer it is to 0 the larger the noise. Importance sampling relies
on that.
"""

from typing import ClassVar

import jax.numpy as jnp
from jax import Array

from hsgd_theory.parameters import NON_NEGATIVE, PARAMETERS, Domain, Parameter
from simulations.numerics.traced import Traced
from simulations.numerics.vector_maths import log, power, sinpi

_SCALE = Parameter("scale", "the factor on the noise", NON_NEGATIVE)


class Noise(Traced):
    uniforms: ClassVar[int] = 1

    def draw(self, *uniforms: Array) -> Array:
        raise NotImplementedError


class Pareto(Noise):
    """`scale` times a symmetric X with P(|X| >= y) = y^-alpha for y >= 1."""

    alpha: float
    scale: float = 1.0

    def __post_init__(self) -> None:
        self._read(PARAMETERS["alpha"], _SCALE)

    def draw(self, *uniforms: Array) -> Array:
        (u,) = uniforms
        return jnp.copysign(self.scale * power(jnp.abs(u), -1 / self.alpha), u)


class Stable(Noise):
    """`scale` times an X with E exp(isX) = exp(-|s|^alpha), by the method of Chambers, Mallows and Stuck."""

    uniforms: ClassVar[int] = 2
    alpha: float
    scale: float = 1.0

    def __post_init__(self) -> None:
        self._read(Parameter("alpha", "the index of the stable law", Domain(1, 2, "(]")), _SCALE)

    def draw(self, *uniforms: Array) -> Array:
        u, w = uniforms
        # The angle is pi/2 (1 - |u|). Its cosine comes from u itself, or the far tail would cancel away.
        angle, cosine = (1 - jnp.abs(u)) / 2, sinpi(jnp.abs(u) / 2)
        base = -log(jnp.abs(w)) * cosine / sinpi(0.5 - (self.alpha - 1) * angle)
        return jnp.copysign(
            self.scale * sinpi(self.alpha * angle) / cosine * power(base, 1 - 1 / self.alpha), u
        )


class ThreePoint(Noise):
    """+size and -size with probability q/2 each, and otherwise 0."""

    q: float
    size: float

    def __post_init__(self) -> None:
        self._read(
            Parameter("q", "the probability of a jump", Domain(0, 1, "[]")),
            Parameter("size", "the size of a jump", NON_NEGATIVE),
        )

    def draw(self, *uniforms: Array) -> Array:
        (u,) = uniforms
        return jnp.where(jnp.abs(u) <= self.q, jnp.copysign(self.size, u), 0.0)


class NoNoise(Noise):
    def draw(self, *uniforms: Array) -> Array:
        return jnp.zeros_like(uniforms[0])


NO_NOISE = NoNoise()
