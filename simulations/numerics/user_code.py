"""Calling a user's function from compiled code.

JAX runs such a function once, to record its arithmetic. So it must be recorded anew for every simulation, and
a random number that does not come from JAX would be one constant in all steps of all runs.
"""

import gc
import hashlib
import pickle
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.core import Literal, jaxpr_as_fun

from hsgd_theory.errors import InputError

# JAX's caches of traced functions miss under a new value of this, also for those that the user's code calls.
_cache_key = jax.make_user_context()
_TRIALS = 4


class _Trace:
    """The arithmetic that a function does now, on arguments of these shapes."""

    def __init__(self, name: str, function: Callable[..., Any], shapes: Any) -> None:
        self._source = name, function, shapes
        try:
            with _cache_key(object()):
                self._code, self._result = jax.make_jaxpr(lambda given: function(*given), return_shape=True)(
                    shapes
                )
        except (jax.errors.JAXTypeError, jax.errors.JAXIndexError) as error:
            raise InputError(
                f"JAX cannot compile {name}: write it with jax.numpy (jnp.sqrt, jnp.where, "
                "jnp.asarray(table)[i]), not with math, NumPy or an `if` on its argument"
            ) from error
        text = str(self._code)
        # The text only names a callback or a rule for the derivative, which may change behind that name.
        self.is_complete = "callback" not in text and "custom_" not in text
        digest = hashlib.sha256(text.encode())
        for array in _arrays(self._code):
            is_key = jnp.issubdtype(jax.typeof(array).dtype, jax.dtypes.prng_key)
            digest.update(np.asarray(jax.random.key_data(array) if is_key else array).tobytes())
        self._digest = digest.digest()

    def __call__(self, *arguments: Any) -> Any:
        leaves = jaxpr_as_fun(self._code)(*jax.tree.leaves(arguments))
        return jax.tree.unflatten(jax.tree.structure(self._result), leaves)

    def repeats(self) -> bool:
        return _Trace(*self._source)._digest == self._digest


def _arrays(code: Any) -> Iterator[Any]:
    """The numbers and arrays that recorded code refers to, which its text leaves out."""
    yield from getattr(code, "consts", ())
    yield from (each.val for each in getattr(code, "jaxpr", code).outvars if isinstance(each, Literal))
    for equation in code.eqns:
        yield from (each.val for each in equation.invars if isinstance(each, Literal))
        for parameter in equation.params.values():
            for inner in parameter if isinstance(parameter, tuple) else (parameter,):
                if hasattr(inner, "eqns"):
                    yield from _arrays(inner)


@dataclass
class Recording:
    """The user's functions that were called while some programs were traced."""

    traces: dict[tuple[int, str], _Trace] = field(default_factory=dict)

    def is_current(self) -> bool:
        """Whether each is known to do what it did then."""
        return all(each.is_complete and each.repeats() for each in self.traces.values())

    @cached_property
    def generators(self) -> list[Any]:
        kinds = {random.Random, *np.random.BitGenerator.__subclasses__()}
        return [each for each in gc.get_objects() if type(each) in kinds]


_current: ContextVar[Recording | None] = ContextVar("recording", default=None)


@contextmanager
def recording() -> Iterator[Recording]:
    """Collects the calls within the block, where each function is recorded only once."""
    token = _current.set(made := Recording())
    try:
        yield made
    finally:
        _current.reset(token)


def call(name: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """`function(*arguments)`, as the function stands now. Messages refer to it by `name`."""
    known = _current.get() or Recording()
    shapes = jax.tree.map(_shape, arguments)
    key = id(function), str(shapes)
    if key not in known.traces:
        trace = _Trace(name, function, shapes)
        if _is_random(trace, known.generators):
            raise InputError(
                f"{name} draws from NumPy's or Python's random numbers, or changes from call to call. JAX "
                "would call it once, and give every step of every run that one draw. For random gradients, "
                "pass noise= or oracle=lambda x, key: ... with jax.random, or use Problem.from_data"
            )
        known.traces[key] = trace
    return known.traces[key](*arguments)


def _shape(array: Any) -> Any:
    kind = jax.typeof(array)
    return jax.ShapeDtypeStruct(kind.shape, kind.dtype)


def _is_random(trace: _Trace, generators: list[Any]) -> bool:
    """Whether its arithmetic changes, or every call moves a generator: two draws may well be equal."""
    for _ in range(_TRIALS - 1):
        before = [_state(each) for each in generators]
        if not trace.repeats():
            return True
        generators = [each for each, state in zip(generators, before, strict=True) if _state(each) != state]
    return bool(generators)


def _state(generator: Any) -> bytes:
    return pickle.dumps(generator.getstate() if isinstance(generator, random.Random) else generator.state)
