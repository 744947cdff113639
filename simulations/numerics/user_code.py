"""Calling a user's function from compiled code.

JAX runs such a function once, to record its arithmetic. So it must be recorded anew for every simulation, and
a random number that does not come from JAX would be one constant in all steps of all runs.
"""

import gc
import pickle
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import jax
import numpy as np
from jax.extend.core import jaxpr_as_fun

from hsgd_theory.errors import InputError

# JAX's caches of traced functions miss under a new value of this, also for those that the user's code calls.
_cache_key = jax.make_user_context()  # type: ignore[no-untyped-call]
_TRIALS = 4


@dataclass
class _Recording:
    """What is known of the user's functions while one simulation is being traced."""

    functions: dict[tuple[int, str], tuple[Any, ...]] = field(default_factory=dict)

    @cached_property
    def generators(self) -> list[Any]:
        kinds = {random.Random, *np.random.BitGenerator.__subclasses__()}
        return [each for each in gc.get_objects() if type(each) in kinds]


_current: ContextVar[_Recording | None] = ContextVar("recording", default=None)


@contextmanager
def recording() -> Iterator[None]:
    """Within this block, each function is recorded only once."""
    token = _current.set(_Recording())
    try:
        yield
    finally:
        _current.reset(token)


def call(name: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """`function(*arguments)`, as the function stands now. Messages refer to it by `name`."""
    known = _current.get() or _Recording()
    key = id(function), str(jax.tree.map(jax.typeof, arguments))
    if key not in known.functions:
        # Keeping the function keeps its id from being used again.
        known.functions[key] = *_record(name, function, arguments, known.generators), function
    traced, structure, _ = known.functions[key]
    return structure.unflatten(jaxpr_as_fun(traced)(*jax.tree.leaves(arguments)))


def _record(
    name: str, function: Callable[..., Any], arguments: Any, generators: list[Any]
) -> tuple[Any, Any]:
    """The function's arithmetic, if it is the same each time and no generator moves each time."""
    first, result = _trace(name, function, arguments)
    moving = generators
    for _ in range(_TRIALS - 1):
        before = [_state(each) for each in moving]
        again, _ = _trace(name, function, arguments)
        moving = [each for each, state in zip(moving, before, strict=True) if _state(each) != state]
        if not _same(first, again):
            break
    else:
        if not moving:
            return first, jax.tree.structure(result)
    raise InputError(
        f"{name} draws from NumPy's or Python's random numbers, or changes from call to call. JAX would call "
        "it once, and give every step of every run that one draw. For random gradients, pass noise= or "
        "oracle=lambda x, key: ... with jax.random, or use Problem.from_data"
    )


def _trace(name: str, function: Callable[..., Any], arguments: Any) -> tuple[Any, Any]:
    try:
        with _cache_key(object()):
            return jax.make_jaxpr(lambda given: function(*given), return_shape=True)(arguments)
    except (jax.errors.JAXTypeError, jax.errors.JAXIndexError) as error:
        raise InputError(
            f"JAX cannot compile {name}: write it with jax.numpy (jnp.sqrt, jnp.where, "
            "jnp.asarray(table)[i]), not with math, NumPy or an `if` on its argument"
        ) from error


def _state(generator: Any) -> bytes:
    return pickle.dumps(generator.getstate() if isinstance(generator, random.Random) else generator.state)


def _same(one: Any, other: Any) -> bool:
    return str(one) == str(other) and all(map(_equal, one.consts, other.consts))


def _equal(one: Any, other: Any) -> bool:
    if one is other or isinstance(one, jax.core.Tracer):
        return True
    if jax.dtypes.issubdtype(one.dtype, jax.dtypes.prng_key):
        return True
    return np.array_equal(one, other, equal_nan=True)
