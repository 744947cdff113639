"""How the paths of the noise are chosen, and what each weighs.

A sampler may replace the first uniform behind each gradient's noise. It sees nothing of the problem or
the method. The mean of weight * f(path) over the runs is an unbiased estimate of E f.
"""

from typing import Any, ClassVar

import jax.numpy as jnp
from jax import Array

from simulations.methods.schedules import Schedule
from simulations.numerics.randomness import Streams, signed_uniform
from simulations.numerics.traced import Traced


class Sampler(Traced):
    """Plain Monte Carlo."""

    def init(self, streams: Streams) -> Any:
        return jnp.ones(streams.run.shape)

    def steer(self, state: Any, u: Array, t: Array, batch: int) -> tuple[Array, Any]:
        return u, state

    def weight(self, state: Any) -> Any:
        return state


class OneJump(Sampler):
    """Importance sampling for events that one large jump of scalar noise brings about.

    Nine runs in ten pick one step t, with probability `chance(t)`, and one gradient of its batch, and make
    that |u| log-uniform on [floor, 1]. The weight is the reciprocal of the mixture's density, so it is at
    most `MAX_WEIGHT`.
    """

    MAX_WEIGHT: ClassVar[float] = 10.0
    chance: Schedule
    floor: float

    def init(self, streams: Streams) -> Any:
        # A run is steered at the step where its countdown passes 0. One that starts above 1 stays plain.
        countdown = jnp.abs(signed_uniform(streams.sampler, 1)) / (1 - 1 / self.MAX_WEIGHT)
        rare = self.floor ** jnp.abs(signed_uniform(streams.sampler, 2))
        return countdown, rare, jnp.zeros_like(rare)

    def steer(self, state: Any, u: Array, t: Array, batch: int) -> tuple[Array, Any]:
        countdown, rare, density = state
        chance = self.chance(t) / batch
        u = jnp.where((countdown > 0) & (countdown <= chance), jnp.copysign(rare, u), u)
        size = jnp.abs(u[0])
        return u, (countdown - chance, rare, density + jnp.where(size >= self.floor, chance / size, 0.0))

    def weight(self, state: Any) -> Any:
        return self.MAX_WEIGHT / (1 + (self.MAX_WEIGHT - 1) * state[2] / -jnp.log(self.floor))


class EveryPath(Sampler):
    """All 3^T paths of scalar three-point noise: the digits of a run's index in base 3 spell its path."""

    q: float

    def init(self, streams: Streams) -> Any:
        return streams.run, jnp.ones(streams.run.shape)

    def steer(self, state: Any, u: Array, t: Array, batch: int) -> tuple[Array, Any]:
        digits, weight = state
        sign = digits % 3 - 1
        u = jnp.where(sign == 0, 1.0, sign * self.q / 2)[None]
        return u, (digits // 3, weight * 3 * jnp.where(sign == 0, 1 - self.q, self.q / 2))

    def weight(self, state: Any) -> Any:
        return state[1]


PLAIN = Sampler()
