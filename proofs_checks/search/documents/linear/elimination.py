"""Finds weights, as functions of the parameters, with which some rows add up to a target.

A linear program at one sample point of the parameters tells which rows are needed. Their weights then come
from solving the equations exactly, and all the sample points must agree with the signs.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from proofs_checks.kernel.algebra import ZERO_FORM
from proofs_checks.kernel.forms import Form, Monomial, canonical, factored, integer_power
from proofs_checks.search.documents.linear.offers import Parts
from proofs_checks.search.forms.samples import COUNT, Array, Mask, Samples

MOST_POINTS = 4
TINY = 1e-7


@dataclass(frozen=True, eq=False)
class Row:
    """A combination that is not negative. One that is zero may take a weight of either sign."""

    parts: Parts
    is_zero: bool
    cost: float


class Solution(NamedTuple):
    """`rest` is what the weighted rows leave of the target."""

    weights: dict[Row, Form]
    rest: Parts


@dataclass(frozen=True)
class Elimination:
    """`sides(key)` are the signs that a key's coefficient may have in the rest."""

    target: Parts
    sides: Callable[[Monomial], tuple[int, ...]]
    samples: Samples
    tick: Callable[[], None]

    def solve(self, rows: Sequence[Row]) -> tuple[Solution | None, list[Row]]:
        """Also the rows that served at some point, which may help another method if no weights serve all."""
        rows, served = self._usable(rows), dict[Row, None]()
        if not self._is_reachable(rows):
            return None, []
        badness = self._badness([*self.target.values(), *(c for row in rows for c in row.parts.values())])
        is_open = np.ones(COUNT, dtype=bool)
        for attempt in range(MOST_POINTS):
            point = int(np.argmin(np.where(is_open, badness, np.inf)))
            if not is_open[point] or not np.isfinite(badness[point]):
                break
            badness[point] = np.inf
            if (found := self._needed(rows, point)) is None:
                if attempt:
                    return None, []
                break
            served |= dict.fromkeys(found[0])
            if (solution := self._exactly(*found, point)) is not None:
                if not (failures := self._failures(solution)).any():
                    return solution, list(served)
                is_open = failures if np.isfinite(badness[failures]).any() else is_open
        return None, list(served)

    def _usable(self, rows: Sequence[Row]) -> list[Row]:
        """Without those that hold a key which nothing else could cancel."""
        rows = [row for row in rows if any(row.parts)]
        while True:
            count: dict[Monomial, int] = dict.fromkeys(self.target, 1)
            for key in (key for row in rows for key in row.parts):
                count[key] = count.get(key, 0) + 1
            kept = [row for row in rows if all(count[key] > 1 or self.sides(key) for key in row.parts)]
            if len(kept) == len(rows):
                return _connected(self.target, kept)
            rows = kept

    def _is_reachable(self, rows: Sequence[Row]) -> bool:
        held = {key for row in rows for key in row.parts}
        alone = [(key, c) for key, c in self.target.items() if key not in held and key]
        return all(self.samples.signs(c) <= {0, *self.sides(key)} for key, c in alone)

    def _badness(self, coefficients: Iterable[Form]) -> Array:
        """Low at the points where no coefficient is extreme, or vanishes by chance."""
        forms = [c for c in dict.fromkeys(coefficients) if c.atoms and self.samples.signs(c) != {0}]
        if not forms:
            return np.zeros(COUNT)
        values = np.hstack([self.samples.value(c) for c in forms])
        with np.errstate(all="ignore"):
            sizes = np.nan_to_num(abs(np.log(abs(values))), nan=np.inf, posinf=60)
        atoms = dict.fromkeys(atom for c in forms for atom in c.support if atom.op == "variable")
        chance = sum((np.isin(self.samples.value(a**1)[:, 0], (0, 1, 2)) for a in atoms), np.zeros(COUNT))
        negative = sum((self.samples.value(a**1)[:, 0] < 0 for a in atoms), np.zeros(COUNT))
        return np.asarray(sizes.max(axis=1) + chance + negative)

    def _at(self, form: Form, point: int) -> float:
        value, size = self.samples.measure(form)
        return 0 if abs(value[point, 0]) <= 1e-12 * size[point, 0] else float(value[point, 0])

    def _needed(self, rows: Sequence[Row], point: int) -> tuple[list[Row], set[Monomial]] | None:
        """Rows that suffice at the point, none of them idle; and the keys of which something is left over."""
        keys = list(dict.fromkeys([*self.target, *(key for row in rows for key in row.parts)]))
        line = {key: place for place, key in enumerate(keys)}
        matrix, target = np.zeros((len(keys), len(rows))), np.zeros(len(keys))
        for column, parts in enumerate([*(row.parts for row in rows), self.target]):
            for key, c in parts.items():
                (matrix[:, column] if column < len(rows) else target)[line[key]] = self._at(c, point)
        matrix /= np.maximum(abs(matrix).max(axis=0, initial=0), 1e-300)
        target /= max(abs(target).max(initial=0), 1e-300)
        low = np.where([1 in self.sides(key) for key in keys], -np.inf, target)
        high = np.where([-1 in self.sides(key) for key in keys], np.inf, target)

        def weights(chosen: list[int]) -> Array | None:
            self.tick()
            if not chosen:
                return np.zeros(0) if (low <= TINY).all() and (high >= -TINY).all() else None
            flipped = [place for place, j in enumerate(chosen) if rows[j].is_zero]
            columns = np.hstack([matrix[:, chosen], -matrix[:, chosen][:, flipped]])
            cost = np.array([rows[j].cost for j in [*chosen, *(chosen[place] for place in flipped)]])
            x = milp(cost, constraints=LinearConstraint(columns, low, high), bounds=Bounds(0, 1e6)).x
            if x is None:
                return None
            x[flipped] -= x[len(chosen) :]
            return np.asarray(x[: len(chosen)])

        chosen = list(range(len(rows)))
        if (x := weights([])) is not None:
            chosen = []
        elif (x := weights(chosen)) is None:
            return None
        chosen, x = [j for j, w in zip(chosen, x, strict=True) if abs(w) > TINY], x[abs(x) > TINY]
        for j in sorted(chosen, key=lambda j: -rows[j].cost) if len(chosen) > 1 else ():
            others = [k for k in chosen if k != j]
            alone = (matrix[:, j] != 0) & ~matrix[:, others].any(axis=1)
            is_plainly_needed = (alone & ((low > TINY) | (high < -TINY))).any()
            if not is_plainly_needed and (fewer := weights(others)) is not None:
                chosen, x = others, fewer
        rest = target - matrix[:, chosen] @ x
        return [rows[j] for j in chosen], {
            key for key, r in zip(keys, rest, strict=True) if abs(r) > 10 * TINY
        }

    def _exactly(self, rows: list[Row], left_over: set[Monomial], point: int) -> Solution | None:
        """By Gauss's elimination, on the keys that cancel."""
        keys = list(dict.fromkeys([*self.target, *(key for row in rows for key in row.parts)]))
        equations: list[dict[Row | None, Form]] = [
            {row: row.parts[key] for row in rows if key in row.parts}
            | {None: self.target.get(key, ZERO_FORM)}
            for key in keys
            if key not in left_over
        ]
        solved: list[tuple[Row, dict[Row | None, Form]]] = []
        while len(solved) < len(rows):
            self.tick()
            pivots = [(e, row) for e in equations for row, c in e.items() if row and self._at(c, point)]
            if not pivots:
                return None
            equation, row = min(pivots, key=lambda pair: self._awkwardness(*pair))
            equations = [each for each in equations if each is not equation]
            inverse = integer_power(*factored(equation[row]), -1)
            scaled = {other: canonical(c * inverse) for other, c in equation.items() if other is not row}
            for each in [*equations, *(earlier for _, earlier in solved)]:
                if (factor := each.pop(row, None)) is not None:
                    for other, c in scaled.items():
                        each[other] = canonical(each.get(other, ZERO_FORM) - factor * c)
            solved.append((row, scaled))
        weights = {row: equation[None] for row, equation in solved if equation[None].terms}
        rest = dict(self.target)
        for row, weight in weights.items():
            for key, c in row.parts.items():
                rest[key] = rest.get(key, ZERO_FORM) - weight * c
        return Solution(weights, {key: form for key, c in rest.items() if (form := canonical(c)).terms})

    def _awkwardness(self, equation: dict[Row | None, Form], row: Row) -> tuple[bool, int, int]:
        pivot = equation[row]
        return self.samples.signs(pivot) not in ({1}, {-1}), len(pivot.text), len(equation)

    def _failures(self, solution: Solution) -> Mask:
        demands = [(w, (1, -1) if row.is_zero else (1,)) for row, w in solution.weights.items()]
        failed = np.zeros(COUNT, dtype=bool)
        for form, sides in [*demands, *((c, self.sides(key)) for key, c in solution.rest.items())]:
            signs = self.samples.signs_at(form)[:, 0]
            failed |= np.isin(signs, [side for side in (1, -1) if side not in sides])
            failed |= ~np.isfinite(self.samples.value(form)[:, 0]) & _divides(form)
        return failed


def _divides(form: Form) -> bool:
    return any(isinstance(e, int) and e < 0 for monomial in form.terms for _, e in monomial)


def _connected(target: Parts, rows: list[Row]) -> list[Row]:
    reached, found = set(target) - {()}, dict[Row, None]()
    while new := [row for row in rows if row not in found and not reached.isdisjoint(row.parts)]:
        found |= dict.fromkeys(new)
        reached |= {key for row in new for key in row.parts if key}
    return [row for row in rows if row in found]
