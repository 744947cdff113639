"""What the loop needs of a problem."""

from collections.abc import Callable
from dataclasses import KW_ONLY
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from hsgd_theory.errors import InputError
from simulations.numerics.randomness import Batch
from simulations.numerics.traced import Floats, Traced
from simulations.numerics.vector_maths import norm
from simulations.problems.noise import NO_NOISE, Noise
from simulations.problems.sets import SPACE, Set


class Instance(Traced):
    """A function, a set and a gradient oracle. The methods take one point in each column."""

    _: KW_ONLY
    start: Floats
    noise: Noise = NO_NOISE
    domain: Set = SPACE
    minimum: float | None = 0.0

    def __post_init__(self) -> None:
        if not isinstance(self.noise, Noise):
            raise InputError(f"noise = {self.noise!r} is not a noise law; pass one such as Pareto(1.5)")
        if not isinstance(self.domain, Set):
            raise InputError(f"domain = {self.domain!r} is not a set; pass Box(low, high) or Ball(radius)")
        vars(self)["start"] = np.atleast_1d(np.array(self.start, np.float64))

    def gap(self, x: Array) -> Array:
        raise NotImplementedError

    def value(self, x: Array) -> Array:
        return self.gap(x) + (0.0 if self.minimum is None else self.minimum)

    def gradient(self, x: Array) -> Array:
        raise NotImplementedError

    def gradient_norm(self, x: Array) -> Array:
        return norm(self.gradient(x))

    @property
    def noise_dimension(self) -> int:
        return len(self.start)

    def sample(self, x: Array, t: Array, *uniforms: Array) -> Array:
        """One stochastic gradient, from the uniforms that the noise takes."""
        return self.gradient(x) + self.noise.draw(*uniforms)

    def estimate(self, x: Array, t: Array, batch: Batch) -> Array:
        """The mean of a batch of stochastic gradients."""
        return batch.mean(lambda *u: self.sample(x, t, *u), self.noise.uniforms, self.noise_dimension)

    def loss(self, words: Array) -> Callable[[Any], Array]:
        """What a step's gradient is the gradient of, given one run's `Batch.words`. It takes parameters."""
        return lambda parameters: self.value(self.vector(parameters)[:, None])[0]

    def parameters(self, vector: Any) -> Any:
        """A point in the shape that the user's functions take. Coordinates are on the last axis."""
        return vector

    def vector(self, parameters: Any) -> Array:
        return jnp.asarray(parameters)

    def numbers_at_once(self, batch: int) -> int:
        """Roughly how many numbers a step of one run works on at a time."""
        return len(self.start)

    @property
    def cost_of_value(self) -> int:
        """Roughly how many numbers `value` reads for one run."""
        return len(self.start)
