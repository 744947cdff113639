"""Any optax transformation as a method."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol, TypeAlias

import jax
import jax.numpy as jnp
from jax import Array

from hsgd_theory.errors import InputError
from simulations.methods.optimisers import BATCH, Method, Step
from simulations.methods.schedules import UNIFORM, Schedule
from simulations.numerics.user_code import call
from simulations.problems.instance import Instance


class Transformation(Protocol):
    """The shape of `optax.GradientTransformation`. Optax itself loads only when one is used."""

    init: Callable[..., Any]
    update: Callable[..., Any]


Optimiser: TypeAlias = Method | Transformation


class Optax(Method):
    """An optax transformation, applied to each run on its own. Its steps are its own, and hidden from us.

    The state is a list of the leaves of optax's, with the runs on the last axis. A counter that is the same
    in all runs is read once, so that a schedule or a bias correction is computed once too.
    """

    initial: Callable[..., Any]
    transform: Callable[..., Any]
    takes_extras: bool

    def _initial(self, problem: Instance, x: Array) -> Any:
        return call("the optimiser", self.initial, problem.parameters(x[:, 0]))

    def init(self, problem: Instance, x: Array) -> Any:
        first = map(_plain, jax.tree.leaves(self._initial(problem, x)))
        return [jnp.broadcast_to(leaf[..., None], (*leaf.shape, x.shape[-1])) for leaf in first]

    def update(self, g: Array, state: Any, step: Step) -> tuple[Array, Any]:
        like, structure = jax.tree.flatten(self._initial(step.problem, step.x))

        def one_run(g: Array, leaves: list[Array], x: Array, words: Array) -> tuple[Array, list[Array]]:
            old = jax.tree.unflatten(
                structure, (_restored(*pair, words[0]) for pair in zip(leaves, like, strict=True))
            )
            move, new = call("the optimiser", _transformed, self, step.problem, g, old, x, words)
            return move, list(map(_same_type, jax.tree.leaves(new), leaves))

        counters = [leaf.ndim == 1 and leaf.dtype == jnp.int32 for leaf in state]
        try:
            return _each_run(one_run, counters, g, state, step)
        except ValueError as error:
            if isinstance(error, InputError) or not any(counters):
                raise
            # A counter depends on the run, as one of skipped steps does.
            return _each_run(one_run, [False] * len(state), g, state, step)


def _transformed(method: Optax, problem: Instance, g: Array, state: Any, x: Array, words: Array) -> Any:
    import optax

    kind = optax.GradientTransformationExtraArgs if method.takes_extras else optax.GradientTransformation
    update = optax.with_extra_args_support(kind(method.initial, method.transform)).update
    gradient, parameters, loss = problem.parameters(g), problem.parameters(x), problem.loss(words)
    # Polyak's step and the line searches ask for these. The others ignore them.
    move, state = update(gradient, state, parameters, value=loss(parameters), grad=gradient, value_fn=loss)
    return problem.vector(move), state


def _each_run(
    one_run: Any, shared: list[bool], g: Array, state: list[Array], step: Step
) -> tuple[Array, Any]:
    axes = [None if each else -1 for each in shared]
    given = [leaf[0] if each else leaf for leaf, each in zip(state, shared, strict=True)]
    move, new = jax.vmap(one_run, (-1, axes, -1, -1), (-1, axes))(g, given, step.x, step.batch.words())
    return move, [jnp.broadcast_to(leaf, old.shape) for leaf, old in zip(new, state, strict=True)]


def _is_key(leaf: Any) -> bool:
    return jnp.issubdtype(jnp.asarray(leaf).dtype, jax.dtypes.prng_key)


def _plain(leaf: Any) -> Array:
    """A random key as its bits, which NumPy can hold between two legs."""
    return jax.random.key_data(leaf) if _is_key(leaf) else jnp.asarray(leaf)


def _restored(leaf: Array, like: Any, bits: Array) -> Array:
    """A key takes in bits of the run's own, or an optimiser that adds noise would add the same to all."""
    if not _is_key(like):
        return leaf
    key = jax.random.wrap_key_data(leaf, impl=jax.random.key_impl(like))
    return jax.random.fold_in(key, bits.astype(jnp.uint32))


def _same_type(leaf: Any, old: Array) -> Array:
    return _plain(leaf).astype(old.dtype)


def as_method(method: Optimiser, batch: object = None, steps: Schedule = UNIFORM) -> Method:
    """The optimiser as a method, with this batch size if one is given."""
    if not isinstance(method, Method):
        if isinstance(method, type) or not (hasattr(method, "init") and hasattr(method, "update")):
            raise InputError(
                f"method = {method!r} is not an optimiser; pass one such as SGD(0.1) or optax.adam(0.1)"
            )
        import optax

        method = Optax(
            steps, method.init, method.update, isinstance(method, optax.GradientTransformationExtraArgs)
        )
    if batch is None:
        return method
    size = int(BATCH.read(batch))
    if method.batch not in (1, size):
        raise InputError(f"the method has batch = {method.batch}, and batch = {size} is given too; give one")
    return replace(method, batch=size)
