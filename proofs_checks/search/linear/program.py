"""The linear program behind a combination: weighted multiples of rows by monomials that add up to zero."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import csc_array

from proofs_checks.kernel.signs import NEGATIVE, POSITIVE, ZERO_SIGN
from proofs_checks.language.terms import Term
from proofs_checks.search.engine.paths import Path
from proofs_checks.search.forms.samples import as_float
from proofs_checks.search.linear.polynomials import DIGIT, Polynomial, Space

ROUNDS = 4
CANDIDATES, MARKS = 3, 60  # the columns, and their terms, that are looked at for each column that is taken


@dataclass(frozen=True)
class Lemma:
    """A relation that is justified only if a combination needs it."""

    relation: Term
    justify: Callable[[Path], Path]


@dataclass(frozen=True, eq=False)
class Row:
    """A product of terms whose sign is `kind`: >, >= or ==."""

    polynomial: Polynomial
    kind: str
    factors: tuple[Term, ...]
    lemmas: tuple[Lemma, ...] = ()


class Column(NamedTuple):
    """A row times a monomial, and times `side`, which makes the monomial's sign +."""

    row: Row
    key: int = 0
    side: int = 1


class _Shape(NamedTuple):
    """A polynomial for quick use. A mark is twice a key, plus 1 if the coefficient is positive."""

    polynomial: Polynomial
    marks: list[int]
    values: list[float]


_ONE = Row({0: fmpq(1)}, ">", ())


class Program:
    """Its columns grow outwards from the monomials of the aim, those that bring fewest new ones first."""

    def __init__(self, space: Space, tick: Callable[[], None]) -> None:
        self._space, self._tick = space, tick
        self._columns: dict[Column, list[int]] = {}
        self._waiting: dict[Column, list[int]] = {}
        self._marks_found = 0
        self._shapes: dict[tuple[Row, int], _Shape] = {}
        self._holders: dict[int, list[tuple[Row, bool]]] = defaultdict(list)
        self._seen: set[int] = set()  # both marks of each monomial that a column holds
        self._demands: dict[int, bool] = {}  # whether the columns that cancel each mark have been sought

    def add(self, rows: Iterable[Row], as_columns: bool) -> None:
        for row in rows:
            for key, c in row.polynomial.items():
                self._holders[key].append((row, c > 0))
            if as_columns:
                self._columns[Column(row)] = self._marks(Column(row))

    def aim_at(self, columns: Iterable[Column]) -> None:
        for column in columns:
            self._take(column, self._marks(column))

    def _take(self, column: Column, marks: list[int]) -> None:
        self._columns[column] = marks
        for mark in marks:
            self._seen.update((mark, mark ^ 1))
            self._demands.setdefault(mark, False)

    def _shape(self, row: Row, special: int) -> _Shape:
        if (row, special) not in self._shapes:
            polynomial = row.polynomial
            if special:
                polynomial = self._space.multiply(polynomial, {special: fmpq(1)}) or {}
            largest = max(map(abs, polynomial.values()), default=1)
            marks = [2 * key + (c > 0) for key, c in polynomial.items()]
            values = [as_float(c / largest) for c in polynomial.values()]
            self._shapes[row, special] = _Shape(polynomial, marks, values)
        return self._shapes[row, special]

    def _marks(self, column: Column) -> list[int]:
        shift, flip = 2 * (column.key & ~DIGIT), column.side < 0
        return [(mark + shift) ^ flip for mark in self._shape(column.row, column.key & DIGIT).marks]

    def grow(self, size: int) -> bool:
        """Whether it found a new column."""
        before = len(self._columns)
        for _ in range(ROUNDS):
            for mark in [mark for mark, is_met in self._demands.items() if not is_met][: size // 8]:
                self._tick()
                if len(self._waiting) > CANDIDATES * size or self._marks_found > MARKS * size:
                    break
                self._demands[mark] = True
                self._find_cancelling(mark)
            for column in sorted(self._waiting, key=self._novelty)[: max(size - before, 0) // ROUNDS + 8]:
                self._take(column, self._waiting.pop(column))
        return len(self._columns) > before

    def _novelty(self, column: Column) -> float:
        marks = self._waiting[column]
        new = len(marks) - len(self._seen.intersection(marks))
        return new / len(marks) + 0.05 * new + 0.02 * len(column.row.factors)

    def _find_cancelling(self, mark: int) -> None:
        space = self._space
        for source, holders in self._holders.items():
            if space.sign(key := space.quotient(mark >> 1, source)) is None:
                continue
            natural = space.side(key)
            for row, is_positive in holders:
                side = -1 if is_positive == mark & 1 else 1
                if side == natural or row.kind == "==":
                    column = Column(row, key, side)
                    is_new = column not in self._columns and column not in self._waiting
                    if is_new and (marks := self._marks(column)):
                        self._waiting[column] = marks
                        self._marks_found += len(marks)

    def _is_strict(self, column: Column) -> bool:
        return column.row.kind == ">" and self._space.sign(column.key) in (POSITIVE, NEGATIVE)

    def solve(self) -> dict[Column, fmpq]:
        """Empty if the columns so far admit no combination."""
        columns = dict(self._columns)
        for (row, key, side), marks in self._columns.items():
            if row.kind == "==":
                columns[Column(row, key, -side)] = [mark ^ 1 for mark in marks]
        for key in dict.fromkeys(mark >> 1 for marks in columns.values() for mark in marks):
            for side in (1, -1) if self._space.sign(key) == ZERO_SIGN else {self._space.side(key)} - {0}:
                columns[Column(_ONE, key, side)] = [2 * key + (side > 0)]
        columns = _balanced(columns)
        strict = [j for j, column in enumerate(columns) if self._is_strict(column)]
        if not strict:
            return {}
        lines: dict[int, int] = {}  # line 0 says that the strict columns have the weight 1
        at_line, at_column, values = [0] * len(strict), strict, [1.0] * len(strict)
        for j, ((row, key, side), marks) in enumerate(columns.items()):
            at_line += [lines.setdefault(mark >> 1, len(lines) + 1) for mark in marks]
            at_column += [j] * len(marks)
            values += [side] if row is _ONE else [side * v for v in self._shape(row, key & DIGIT).values]
        matrix = csc_array((values, (at_line, at_column)), shape=(len(lines) + 1, len(columns)))
        sums = np.eye(1, len(lines) + 1)[0]
        cost = [1.0 + len(row.factors) + 20 * len(row.lemmas) for row, _, _ in columns]
        weights = milp(cost, constraints=LinearConstraint(matrix, sums, sums), options={"time_limit": 2}).x
        if weights is None:
            return {}
        return self._exact([column for column, x in zip(columns, weights, strict=True) if x > 1e-13])

    def _exact(self, support: Sequence[Column]) -> dict[Column, fmpq]:
        """The rational weights at the vertex that the floating-point program found."""
        polynomials = [
            {k + (key & ~DIGIT): side * c for k, c in self._shape(row, key & DIGIT).polynomial.items()}
            for row, key, side in support
        ]
        keys = dict.fromkeys(key for polynomial in polynomials for key in polynomial)
        equations = [[*(polynomial.get(key, 0) for polynomial in polynomials), 0] for key in keys]
        reduced, rank = fmpq_mat([*equations, [*(int(self._is_strict(c)) for c in support), 1]]).rref()
        weights = {}
        for *line, value in reduced.tolist()[:rank]:
            pivot = next((j for j, entry in enumerate(line) if entry != 0), None)
            if pivot is None or value < 0:
                return {}
            if value > 0:
                weights[support[pivot]] = value
        return weights


def _balanced(columns: dict[Column, list[int]]) -> dict[Column, list[int]]:
    """Without the columns that hold a monomial which nothing can cancel."""
    while True:
        present = set[int]().union(*columns.values())
        lonely = {mark for mark in present if mark ^ 1 not in present}
        if not lonely:
            return columns
        columns = {column: marks for column, marks in columns.items() if lonely.isdisjoint(marks)}
