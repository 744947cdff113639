"""A user's own problem, in the shape that the loop needs."""

from collections.abc import Callable
from dataclasses import KW_ONLY, field
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hsgd_theory.errors import InputError
from hsgd_theory.parameters import Domain, Parameter
from simulations.numerics.randomness import Batch
from simulations.numerics.user_code import call
from simulations.problems.data import Rows
from simulations.problems.instance import Instance
from simulations.problems.layout import Layout, flattened
from simulations.problems.noise import NO_NOISE, Noise, NoNoise
from simulations.problems.sets import SPACE, Set

_MINIMUM = Parameter("minimum", "the least value of the objective", Domain())


class Problem(Instance):
    """Minimise `objective` over `domain`, given stochastic gradients.

    Attributes:
        objective: A function from the parameters to a number, written with `jax.numpy`.
        start: The first iterate, which is projected on the domain: a number, an array or a pytree of arrays.
            The problem keeps it as one vector.
        noise: `Pareto`, `Stable` or `ThreePoint`, added to each coordinate of each gradient; none by default.
        domain: `Box` or `Ball`; all of R^d by default.
        minimum: The least value of the objective, from which gaps are measured. By default it is computed.
        subgradient: A function of the parameters; by default JAX differentiates the objective.
        oracle: A function of the parameters and a JAX key, which returns one stochastic gradient.
    """

    objective: Callable[..., Any]
    _: KW_ONLY
    start: Any
    minimum: float | None = None
    subgradient: Callable[[Any], Any] | None = None
    oracle: Callable[[Any, Array], Any] | None = None
    layout: Layout = field(default=None, repr=False)  # type: ignore[assignment]

    def __post_init__(self) -> None:
        for name in "objective", "subgradient", "oracle":
            function = getattr(self, name)
            if not callable(function) and (function is not None or name == "objective"):
                raise InputError(f"{name} = {function!r} is not a function")
        vector, layout = flattened(self.start)
        # `dataclasses.replace` hands the vector back, beside the layout that it came from.
        if self.layout is None or layout.shapes != ((self.layout.size,),):
            vars(self)["layout"] = layout
        vars(self)["start"] = vector
        super().__post_init__()
        if self.minimum is not None:
            self._read(_MINIMUM)

    @staticmethod
    def from_data(
        loss: Callable[..., Any],
        data: Any,
        *,
        start: Any,
        domain: Set = SPACE,
        minimum: float | None = None,
        noise: Noise = NO_NOISE,
    ) -> "Problem":
        """Minimise the mean of `loss(x, *row)`. Each gradient comes from a row that is drawn uniformly.

        Args:
            loss: A function of the parameters and of one row of each array.
            data: An array, or a tuple of arrays such as (X, y), with one row for each example.
            start, domain, minimum, noise: As for `Problem`.
        """
        return _FromData(loss, start=start, domain=domain, minimum=minimum, noise=noise, rows=Rows(data))

    @property
    def value_is_cheap(self) -> bool:
        """Whether the objective costs no more than a step, so that it can be read at every iterate."""
        return self.oracle is None

    def parameters(self, vector: Any) -> Any:
        return self.layout(vector)

    def vector(self, parameters: Any) -> Array:
        return self.layout.vector(parameters)

    def _number(self, name: str, point: Array, *row: Array) -> Array:
        value = jnp.asarray(call(name, self.objective, self.layout(point), *row), float)
        if value.size != 1:
            raise InputError(f"{name} returns an array of shape {value.shape}; return one number")
        return value.reshape(())

    def _returned(self, name: str, function: Callable[..., Any], point: Array, *others: Array) -> Array:
        return self.layout.vector(call(name, function, self.layout(point), *others), name)

    def value(self, x: Array) -> Array:
        return jax.vmap(partial(self._number, "the objective"), -1)(x)

    def gradient(self, x: Array) -> Array:
        one = jax.grad(partial(self._number, "the objective"))
        if self.subgradient is not None:
            one = partial(self._returned, "the subgradient", self.subgradient)
        return _across_kinks(jax.vmap(one, -1, -1), x)

    def estimate(self, x: Array, t: Array, batch: Batch) -> Array:
        g = self._without_noise(x, batch)
        if isinstance(self.noise, NoNoise):
            return g
        return g + batch.mean(self.noise.draw, self.noise.uniforms, len(x))

    def _without_noise(self, x: Array, batch: Batch) -> Array:
        if self.oracle is None:
            return self.gradient(x)
        keys = jax.random.wrap_key_data(
            lax.bitcast_convert_type(batch.words(), jnp.uint32), impl="threefry2x32"
        )
        one_run = jax.vmap(partial(self._returned, "the oracle", self.oracle), (None, 0))
        return _across_kinks(lambda points: jax.vmap(one_run, -1, -1)(points, keys).mean(axis=0), x)

    def numbers_at_once(self, batch: int) -> int:
        return len(self.start) * (1 if self.oracle is None else batch)


class _FromData(Problem):
    """`objective` is the loss of one row."""

    _: KW_ONLY
    rows: Rows

    @property
    def value_is_cheap(self) -> bool:
        return False

    def _losses(self, point: Array, rows: list[Array]) -> Array:
        return jax.vmap(partial(self._number, "the loss", point))(*rows)

    def _total(self, point: Array, rows: list[Array], counted: Array) -> Array:
        return jnp.where(counted, self._losses(point, rows), 0).sum()

    def _over_all_rows(self, total: Callable[..., Array], x: Array, like: Array) -> Array:
        each_run = jax.vmap(total, (-1, None, None), -1)
        return self.rows.mean(partial(each_run, x), like, x.size + self.rows.row_size)

    def value(self, x: Array) -> Array:
        return self._over_all_rows(self._total, x, x[0])

    def gradient(self, x: Array) -> Array:
        return _across_kinks(lambda points: self._over_all_rows(jax.grad(self._total), points, points), x)

    def _batch_loss(self, point: Array, words: Array) -> Array:
        return self._losses(point, self.rows.drawn(words)).mean()

    def _without_noise(self, x: Array, batch: Batch) -> Array:
        each_run = jax.vmap(jax.grad(self._batch_loss), -1, -1)
        return _across_kinks(lambda points: each_run(points, batch.words()), x)

    def loss(self, words: Array) -> Callable[[Any], Array]:
        return lambda parameters: self._batch_loss(self.vector(parameters), words)

    def numbers_at_once(self, batch: int) -> int:
        return max(len(self.start), self.rows.row_size * batch)

    @property
    def cost_of_value(self) -> int:
        return len(self.rows) * len(self.start)


def _across_kinks(gradient: Callable[[Array], Array], x: Array) -> Array:
    """The gradient at each column. Where that is nan, the mean of those just before and just behind it.

    Differentiating norm(x) at 0 gives 0/0, also inside a smooth function such as norm(x)**2. The mean of
    the gradients on two sides of a kink is a subgradient there. Outside the function's domain it stays nan.
    """
    g = gradient(x)
    # No two coordinates move alike, so that the points also leave a kink such as norm(x[0] - x[1]).
    direction = 1 + np.arange(1, len(x) + 1)[:, None] * (5**0.5 - 1) / 2 % 1

    def mended() -> Array:
        shift = 2.0**-44 * jnp.maximum(jnp.abs(x).max(axis=0), 1e-60) * direction
        sides = lax.map(lambda sign: gradient(x + sign * shift), jnp.array([-1.0, 1.0]))
        return jnp.where(jnp.isnan(g), sides.mean(axis=0), g)

    # A run that has diverged must not send every later step the slow way.
    found: Array = lax.cond((jnp.isnan(g) & jnp.isfinite(x)).any(), mended, lambda: g)
    return found
