"""Parameters of any shape, held by the loop as one vector."""

import math
from dataclasses import dataclass
from itertools import accumulate
from numbers import Number
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from hsgd_theory.errors import InputError
from simulations.numerics.traced import Floats


@dataclass(frozen=True)
class Layout:
    """The structure of a pytree and the shapes of its arrays. Calling it rebuilds one from a vector."""

    structure: Any
    shapes: tuple[tuple[int, ...], ...]

    @property
    def size(self) -> int:
        return sum(map(math.prod, self.shapes))

    def __call__(self, vector: Any) -> Any:
        """Axes before the vector's last go before each array's own."""
        ends = [0, *accumulate(map(math.prod, self.shapes))]
        return self.structure.unflatten(
            vector[..., low:high].reshape((*vector.shape[:-1], *shape))
            for low, high, shape in zip(ends, ends[1:], self.shapes, strict=False)
        )

    def vector(self, tree: Any, name: str = "the optimiser") -> Array:
        """The inverse. `name` is who made the tree, for the message."""
        leaves, structure = jax.tree.flatten(tree)
        sizes, wanted = [jnp.size(each) for each in leaves], [math.prod(each) for each in self.shapes]
        # A vector may come as a list of its coordinates.
        if sum(sizes) != sum(wanted) or (len(wanted) > 1 and (sizes, structure) != (wanted, self.structure)):
            raise InputError(
                f"{name} returns the shape {jax.tree.map(jnp.shape, tree)}, but the parameters have the "
                f"shape {self.structure.unflatten(self.shapes)}"
            )
        return jnp.concatenate([jnp.ravel(each).astype(float) for each in leaves])


def _is_written_array(node: Any) -> bool:
    """Whether it is a list of numbers, or a list of such lists of one shape."""
    if type(node) not in (list, tuple) or not node:
        return False
    if all(isinstance(each, Number) or getattr(each, "shape", None) == () for each in node):
        return True
    return all(map(_is_written_array, node)) and len({np.shape(each) for each in node}) == 1


def flattened(start: Any) -> tuple[Floats, Layout]:
    """A number is a vector of one coordinate, and a list of numbers is an array."""
    leaves, structure = jax.tree.flatten(start, is_leaf=_is_written_array)
    arrays = [np.asarray(each) for each in leaves]
    if jax.tree_util.treedef_is_leaf(structure):
        arrays = [np.atleast_1d(each) for each in arrays]
    if not sum(each.size for each in arrays) or not all(
        each.dtype.kind in "iuf" and np.isfinite(each).all() for each in arrays
    ):
        raise InputError(f"start = {start!r} must be a finite number, an array of them or a pytree of arrays")
    vector = np.concatenate([each.ravel() for each in arrays], dtype=np.float64)
    return vector, Layout(structure, tuple(each.shape for each in arrays))
