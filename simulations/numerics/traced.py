"""The base of everything that is handed to the compiled loop."""

import dataclasses
from typing import Any, Self, dataclass_transform

import jax
import numpy as np
import sympy
from numpy.typing import NDArray

from hsgd_theory.exact import double
from hsgd_theory.parameters import Parameter

Floats = NDArray[np.float64]


class _Fixed:
    """A field that is compiled in. A user's function is compared by identity, since `==` may fail on it."""

    def __init__(self, value: Any) -> None:
        self.value = value
        comparable = isinstance(value, int | str | sympy.Basic) or type(value).__module__.startswith(
            "simulations."
        )
        self._key = (value,) if comparable else id(value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Fixed) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"_Fixed({self._key})"


@dataclass_transform(frozen_default=True, eq_default=False)
class Traced:
    """A frozen dataclass and a JAX pytree.

    Its floats and arrays are arguments of the loop, so changing one compiles nothing anew. Its integers,
    strings, formulas and functions are compiled in.
    """

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(frozen=True, eq=False)(cls)
        jax.tree_util.register_pytree_node(cls, cls._flatten, cls._unflatten)

    def _flatten(self) -> tuple[list[Any], Any]:
        fixed = {
            name: _Fixed(value)
            for name, value in vars(self).items()
            if isinstance(value, int | str | sympy.Basic)
            or (callable(value) and not isinstance(value, Traced))
        }
        names = tuple(sorted(vars(self).keys() - fixed.keys()))
        return [getattr(self, name) for name in names], (names, tuple(sorted(fixed.items())))

    @classmethod
    def _unflatten(cls, structure: Any, leaves: Any) -> Self:
        # JAX passes tracers and placeholders here, which the constructor's checks would refuse.
        names, fixed = structure
        rebuilt = object.__new__(cls)
        vars(rebuilt).update(zip(names, leaves, strict=True), **{name: each.value for name, each in fixed})
        return rebuilt

    def _read(self, *parameters: Parameter) -> None:
        """Check the fields that these parameters name, and store them as floats or integers."""
        for parameter in parameters:
            value = parameter.read(getattr(self, parameter.name))
            vars(self)[parameter.name] = (
                int(value) if parameter.domain.integer else double(parameter.name, value)
            )


def has_only_our_classes(part: Any) -> bool:
    """Whether it holds no subclass of a user's, whose methods might change between two simulations."""
    if isinstance(part, dict):
        return all(map(has_only_our_classes, part.values()))
    if isinstance(part, Traced):
        return type(part).__module__.startswith("simulations.") and has_only_our_classes(vars(part))
    return True
