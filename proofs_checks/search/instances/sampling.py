"""A quick test of an instance, with each unbounded `forall` tried on a grid. It can only find fault."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from flint import fmpq

from proofs_checks.kernel.evaluate import Value
from proofs_checks.language.terms import Sort, Term
from proofs_checks.verify.worlds import Path, Unbounded, World

_INTEGERS = [fmpq(n) for n in range(-1, 5)]
_REALS = [
    fmpq(*ratio) for ratio in ((0, 1), (1, 1), (-1, 1), (1, 2), (-3, 2), (3, 1), (1, 10), (-100, 1), (100, 1))
]
_OWN_POINTS = 4


class SampledWorld(World):
    def values_to_try(self, path: Path, formula: Term) -> Iterable[Value]:
        with suppress(Unbounded):
            return super().values_to_try(path, formula)
        return self._grids[formula.args[0].sort]

    @cached_property
    def _grids(self) -> dict[Sort, list[Value]]:
        """The instance's own constants join the grid, since an assumption is often tight at one of them."""
        constants = [use for use in self.symbols.values() if use.op == "variable"]
        vectors = [
            tuple(_REALS[k * (2 * i + 1) % len(_REALS)] for i in range(self.dimension))
            for k in range(len(_REALS))
        ]
        grids: dict[Sort, list[Value]] = {Sort.INTEGER: [*_INTEGERS]}
        for sort, grid in ((Sort.REAL, _REALS), (Sort.VECTOR, vectors)):
            own = [self.start().value(x) for x in constants if x.sort == sort][:_OWN_POINTS]
            grids[sort] = list(dict.fromkeys([*grid, *own]))
        return grids
