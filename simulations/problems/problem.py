"""What the loop needs of a problem, and a user's own problem in that shape."""

from collections.abc import Callable
from dataclasses import KW_ONLY

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from hsgd_theory.errors import InputError
from hsgd_theory.parameters import Domain, Parameter
from simulations.numerics.traced import Floats, Traced
from simulations.problems.noise import NO_NOISE, Noise
from simulations.problems.sets import SPACE, Set


class Instance(Traced):
    """A function, a set and a gradient oracle. The methods take one point in each column."""

    _: KW_ONLY
    start: Floats
    noise: Noise = NO_NOISE
    domain: Set = SPACE

    def __post_init__(self) -> None:
        start = np.atleast_1d(self.start)
        if start.dtype.kind not in "iuf" or start.ndim != 1 or not start.size or not np.isfinite(start).all():
            raise InputError(f"start = {self.start!r} must be a finite number or a vector of them")
        if not isinstance(self.noise, Noise):
            raise InputError(f"noise = {self.noise!r} is not a noise law; pass one such as Pareto(1.5)")
        if not isinstance(self.domain, Set):
            raise InputError(f"domain = {self.domain!r} is not a set; pass Box(low, high) or Ball(radius)")
        vars(self)["start"] = start.astype(np.float64)

    def gap(self, x: Array) -> Array:
        raise NotImplementedError

    def gradient(self, x: Array) -> Array:
        raise NotImplementedError

    @property
    def noise_dimension(self) -> int:
        return len(self.start)

    def oracle(self, x: Array, t: Array, *uniforms: Array) -> Array:
        return self.gradient(x) + self.noise.draw(*uniforms)


class Problem(Instance):
    """Minimise `objective` over `domain`, given gradients with independent `noise` on each coordinate.

    Attributes:
        objective: A function from a vector to a number, written with `jax.numpy`.
        start: The first iterate, which is projected on the domain.
        noise: `Pareto`, `Stable` or `ThreePoint`; none by default.
        domain: `Box` or `Ball`; all of R^d by default.
        minimum: The least value of the objective, from which gaps are measured.
        subgradient: A function of the vector; by default JAX differentiates the objective.
    """

    objective: Callable[[Array], Array]
    _: KW_ONLY
    minimum: float = 0.0
    subgradient: Callable[[Array], Array] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._read(Parameter("minimum", "the least value of the objective", Domain()))

    def _value(self, point: Array) -> Array:
        value = jnp.asarray(self.objective(point), float)
        if value.size != 1:
            raise InputError(f"the objective returns an array of shape {value.shape}; return one number")
        return value.reshape(())

    def gap(self, x: Array) -> Array:
        return jax.vmap(self._value, -1)(x) - self.minimum

    def gradient(self, x: Array) -> Array:
        return jax.vmap(self.subgradient or jax.grad(self._value), -1, -1)(x)
