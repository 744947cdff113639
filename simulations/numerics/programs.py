"""A function traced once, so that it can be compiled here or sent to another process."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from threading import Lock
from typing import Any, TypeVar

import jax
import numpy as np
from jax.extend.core import ClosedJaxpr, jaxpr_as_fun

from hsgd_theory.errors import InputError
from simulations.numerics import user_code, xla
from simulations.numerics.traced import has_only_our_classes

_Built = TypeVar("_Built")

# Traces hold on to the data that users' functions refer to, so few are kept.
_MAX_TRACED, _MAX_COMPILED = 24, 256
_traced: OrderedDict[Any, Any] = OrderedDict()
_compiled: OrderedDict[tuple[bytes, bool], Any] = OrderedDict()
_compiling = Lock()


class Program:
    """What a function computes on arguments shaped like the examples. Use it under `jax.enable_x64`.

    `jax.jit` knows a function by its identity, and so misses a changed global or attribute. A program is
    known by its code instead: two that do the same arithmetic share one compilation, and no others do.

    Attributes:
        result: The shapes of what the function returns. Calling the program gives their leaves.
    """

    def __init__(self, function: Callable[..., Any], *examples: Any) -> None:
        traced, self.result = jax.make_jaxpr(function, return_shape=True)(*examples)
        # Arrays that the function refers to become arguments, or XLA would copy them into the code.
        self._constants = jax.device_put(list(traced.consts))
        self._shapes = [jax.ShapeDtypeStruct(each.shape, each.dtype) for each in traced.in_avals]
        # The code takes only the leaves that it reads, so jobs that differ in the others can share it.
        mentioned = {id(each) for step in traced.eqns for each in step.invars}
        mentioned |= set(map(id, traced.jaxpr.outvars))
        places = self._places = [i for i, each in enumerate(traced.jaxpr.invars) if id(each) in mentioned]

        def code(constants: list[Any], read: list[Any]) -> Any:
            leaves = map(dict(zip(places, read, strict=True)).get, range(len(traced.in_avals)))
            return jaxpr_as_fun(ClosedJaxpr(traced.jaxpr, constants))(*leaves)

        # If JAX dropped more of them, two programs that read different ones could have the same code.
        self._jitted = jax.jit(code, keep_unused=True)
        self._executables: dict[bool, Any] = {}

    def __call__(self, leaves: Sequence[Any], quick: bool = True) -> list[Any]:
        results: list[Any] = self.executable(quick)(self._constants, _at(self._places, leaves))
        return results

    def executable(self, quick: bool) -> Any:
        """The compiled code. `quick` puts a short compilation before fast code."""
        if quick not in self._executables:
            with _compiling:
                self._executables[quick] = self._executables.get(quick) or self._compile(quick)
        return self._executables[quick]

    @cached_property
    def is_one_kernel(self) -> bool:
        """Whether XLA makes one kernel of its loop. A call to a library, as for a product, prevents it."""
        if not xla.tries_one_kernel() or "dot_general" in self._lowered.as_text():
            return False
        return "xla_cpu_small_call" in self.executable(quick=True).as_text()

    @cached_property
    def _lowered(self) -> Any:
        return self._jitted.lower(self._constants, _at(self._places, self._shapes))

    def _compile(self, quick: bool) -> Any:
        lowered, code = self._lowered, self._lowered.as_text()
        # The code does not say which Python function a callback calls.
        if "callback" in code:
            return lowered.compile(xla.options(quick))
        digest = hashlib.sha256(f"{len(self._constants)} {code}".encode()).digest()
        key = (digest, quick and (digest, False) not in _compiled)
        executable = _compiled.pop(key, None) or lowered.compile(xla.options(quick))
        _keep(_compiled, key, executable, _MAX_COMPILED)
        return executable

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickling the function would name it, and the other process might know another by that name.
        return _imported, (self._exported, self._constants, self._shapes, self._places)

    @cached_property
    def _exported(self) -> bytearray:
        try:
            read = _at(self._places, self._shapes)
            return jax.export.export(self._jitted)(self._constants, read).serialize()
        except (NotImplementedError, ValueError) as error:
            raise InputError(
                f"JAX cannot send this problem to another process ({error}); run it without an executor"
            ) from error


def traced_for(subject: Any, build: Callable[..., _Built], *options: Hashable) -> tuple[_Built, bool]:
    """`build(program, *options)`, or an earlier result that is still right, and whether users' code is in it.

    `program(function, *examples)` is the `Program` of `function(subject, *examples)`, which takes the leaves
    of the pytree `subject` first.
    """
    leaves, structure = jax.tree.flatten(subject)
    shapes = tuple(jax.ShapeDtypeStruct(np.shape(each), np.asarray(each).dtype) for each in leaves)
    key, is_ours = (structure, shapes, build, options), has_only_our_classes(subject)
    built, calls = _traced.pop(key, (None, None))

    def program(function: Callable[..., Any], *examples: Any) -> Program:
        return Program(
            lambda own, *rest: function(jax.tree.unflatten(structure, own), *rest), shapes, *examples
        )

    if not (calls and is_ours and calls.is_current()):
        with user_code.recording() as calls:
            built = build(program, *options)
    _keep(_traced, key, (built, calls), _MAX_TRACED)
    return built, bool(calls.traces) or not is_ours


def arguments(subject: Any) -> list[Any]:
    """The leaves of a pytree, as a program takes them."""
    leaves: list[Any] = jax.device_put([np.asarray(each) for each in jax.tree.leaves(subject)])
    return leaves


def _keep(recent: OrderedDict[Any, Any], key: Any, value: Any, limit: int) -> None:
    recent[key] = value
    if len(recent) > limit:
        recent.popitem(last=False)


def _at(places: Sequence[int], leaves: Sequence[Any]) -> list[Any]:
    return [leaves[place] for place in places]


def _imported(code: bytearray, constants: list[Any], shapes: list[Any], places: list[int]) -> Program:
    exported = jax.export.deserialize(code)
    return Program(lambda leaves: exported.call(constants, _at(places, leaves)), shapes)
