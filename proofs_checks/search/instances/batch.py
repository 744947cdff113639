"""A sketch's formulas in floating point, at many settings of its knobs at once.

A number is an array whose last axis runs over the settings. Each seed and each quantified point has an axis
of its own, so a mean is a weighted sum along axes. Indices stay plain numbers. A formula evaluates to its
margin, between -1 and 1, which is positive where it holds. NaN stands for no value.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import cache, reduce
from pkgutil import resolve_name
from typing import Any

import numpy as np

from proofs_checks.language.functions import PRIMITIVES, unfolded
from proofs_checks.language.terms import (
    BINDERS,
    COMBINED_BY,
    RANGES,
    RELATIONS,
    SYMBOLS,
    Sort,
    Term,
    subterms,
)
from proofs_checks.search.instances.sketches import Sketch
from proofs_checks.verify.worlds import SEED, arguments

Value = Any  # a float, an array, or for a vector a tuple of those
TIE = 1e-12
_ROUNDING = 1e-10
_MOST_PATHS, _MOST_POINTS, _MOST_TERMS = 300, 6000, 400
_NEAR, _FAR = 2.0**-16, 2.0**20  # beyond any scale that the knobs can set
_BESIDE = 2.0**-10
_LINE = (0, _NEAR, -_NEAR, 0.25, -0.5, 1, -1, 3, _FAR, _FAR + 256, -_FAR, -_FAR - 256)
_PLANE = (
    *((0, 0), (_NEAR, 0), (0, -_NEAR), (1, 0), (0, 1), (-1, -0.5), (1, -1)),
    *((_FAR, 0), (0, _FAR), (-_FAR, 0), (0, -_FAR), (_FAR, _FAR)),
)


class OutOfReach(Exception):
    """The sketch has too many paths, or a term that floats do not cover."""


def _divide(x: Value, y: Value) -> Value:
    return x / np.where(y == 0, np.nan, y) if isinstance(y, np.ndarray) else x / (y or np.nan)


def _power(x: Value, y: Value) -> Value:
    if not isinstance(y, np.ndarray) and y > 0:
        return x * x if y == 2 else np.power(x, y)
    return np.where((x == 0) & (y <= 0), np.nan, np.power(x, y))[()]


def _margin(relation: str, x: Value, y: Value, scale: float = 1) -> Value:
    """A gap is put down to rounding if it is tiny beside the two sides and `scale`."""
    size = abs(x) + abs(y)
    gap = y - x if relation[0] == "<" else x - y if relation[0] == ">" else abs(x - y)
    margin = (-gap if relation == "==" else gap) / (size + 1e-300)
    return np.where(
        (abs(gap) <= _ROUNDING * (scale + size)) | (size == np.inf),
        TIE if relation in ("<=", ">=", "==") else -TIE,
        margin,
    )


def met(margin: Value) -> Value:
    """A formula without a value is not met."""
    return np.fmax(margin, -1)


@cache
def _operation(op: str) -> Callable[..., Value]:
    own: dict[str, Callable[..., Value]] = {
        "neg": operator.neg,
        "+": operator.add,
        "-": operator.sub,
        "*": operator.mul,
        "/": _divide,
        "**": _power,
        "pi": lambda: np.pi,
        "log": lambda x: np.log(np.where(x > 0, x, np.nan)),
        "integer": lambda x: _margin("==", x, np.round(x)),
    }
    if op not in own and op not in PRIMITIVES:
        raise OutOfReach
    return own[op] if op in own else resolve_name(PRIMITIVES[op].on_floats)


def _each(operation: Callable[..., Value], *values: Value) -> Value:
    """An operation on numbers, or on each component of vectors."""
    for value in values:
        if type(value) is tuple:
            columns = (each if type(each) is tuple else (each,) * len(value) for each in values)
            return tuple(map(operation, *columns))
    return operation(*values)


def _is_one(value: Value) -> bool:
    """Whether it is one number for all settings and paths."""
    return type(value) is not tuple and getattr(value, "ndim", 0) == 0


class Batch:
    """With `late`, hypotheses are tried at that index alone, after a past that is drawn at random."""

    def __init__(self, sketch: Sketch, knobs: Mapping[Term, Value], late: int | None = None) -> None:
        self.sketch, self.late = sketch, late
        self.indices = range(-1, sketch.indices.stop) if late is None else range(late, late + 1)
        if sketch.indices.stop - sketch.indices.start > _MOST_TERMS:
            raise OutOfReach
        self.cells = 1  # the most numbers that a term holds for one setting
        self._axes: dict[object, int] = {}
        self._seeds: dict[int, Value] = {}
        self._terms: dict[object, Value] = {}
        self._settings = max((np.size(value) for value in knobs.values()), default=1)
        basis = sketch.shop.basis
        self.top = _Scope(self, {})
        self.top.known |= {**knobs, **{e: tuple(float(e is other) for other in basis) for e in basis}}
        chances = [np.broadcast_to(self.top.value(each), self._settings) for each in sketch.chances]
        self._chances = np.stack(chances)

    def symbol(self, name: str, values: tuple[Value, ...]) -> Value:
        if name == SEED and name not in self.sketch.definitions:
            return self._seed(whole(values[0]))
        parameters, body = self.sketch.definitions[name]
        key = (name, *(value if _is_one(value) else id(value) for value in values))
        if key not in self._terms:
            # The arguments are kept, so that their ids stay theirs.
            self._terms[key] = _Scope(self, dict(zip(parameters, values, strict=True))).value(body), values
        return self._terms[key][0]

    def along(self, key: object, rows: Value) -> Value:
        """Rows of numbers, one for each setting or for all, laid along the axis with this key."""
        place = self._axes.setdefault(key, len(self._axes) + 1)
        return rows.reshape(len(rows), *(1,) * (place - 1), -1)

    def _seed(self, time: int) -> Value:
        if time not in self._seeds:
            atoms = len(self._chances)
            if self.late is not None and time < self.late:
                self._seeds[time] = (
                    np.random.default_rng(time + 1000).integers(atoms, size=self._settings) + 1.0
                )
            else:
                self._seeds[time] = self.along(time, np.arange(1.0, atoms + 1))
                paths = atoms ** sum(isinstance(key, int) for key in self._axes)
                self.cells = max(self.cells, paths)
                if paths > _MOST_PATHS:
                    raise OutOfReach
        return self._seeds[time]

    def points(self, sort: Sort, depth: int) -> Value:
        """Where to try a `forall` over numbers or vectors that stands inside `depth` others."""
        if (key := (sort, depth)) not in self._terms:
            is_plane = sort == Sort.VECTOR and len(self.sketch.shop.basis) == 2
            marks = list(map(self.top.value, self.sketch.shop.landmarks))
            rows: list[tuple[Value, ...]]
            if is_plane:
                half = len(marks) // 2
                rows = [*_PLANE, *((x, y) for x in marks[:half] for y in marks[half:])][:25]
            else:
                rows = [(x,) for x in (*_LINE, *marks)]
            if self.sketch.has_exponential:  # It would overflow far out.
                rows = [tuple(np.clip(x, -4, 4) for x in row) for row in rows]
            if (cells := len(rows) ** (depth + 1)) > _MOST_POINTS:
                raise OutOfReach
            self.cells = max(self.cells, cells)
            columns = tuple(
                self.along(key, np.stack([np.broadcast_to(x, self._settings) for x in column]).astype(float))
                for column in zip(*rows, strict=True)
            )
            self._terms[key] = columns if sort == Sort.VECTOR else columns[0]
        return self._terms[key]

    def _spread(self, value: Value, keys: Iterable[object]) -> list[tuple[object, int]]:
        """Those of the keys along whose axes the value varies, with the axes."""
        shape = np.shape(value)
        places = ((key, -1 - self._axes[key]) for key in keys)
        return [(key, axis) for key, axis in places if -axis <= len(shape) and shape[axis] > 1]

    def seeds_after(self, time: float) -> list[object]:
        return [key for key in self._axes if isinstance(key, int) and key > time]

    def mean(self, value: Value, time: float) -> Value:
        for key, axis in self._spread(value, self.seeds_after(time)):
            value = (value * self.along(key, self._chances)).sum(axis, keepdims=True)
        return value

    def least(self, value: Value, keys: Iterable[object]) -> Value:
        for _, axis in self._spread(value, keys):
            value = value.min(axis, keepdims=True)
        return value

    def worst(self, formula: Term) -> Value:
        """The least margin of a formula on any path, for each setting."""
        margin = np.asarray(self.top.value(formula), dtype=float)
        return np.broadcast_to(margin.min(tuple(range(margin.ndim - 1))), self._settings)


def whole(value: Value) -> int:
    if not _is_one(value) or not np.isfinite(value):
        raise OutOfReach
    return int(np.floor(value))


class _Scope:
    """Values for some bound variables. A term without any of them is evaluated once, at the top."""

    def __init__(self, batch: Batch, bound: Mapping[Term, Value], depth: int = 0) -> None:
        self._batch, self._bound, self._depth = batch, bound, depth
        self.known: dict[Term, Value] = dict(bound)

    def value(self, term: Term) -> Value:
        if (value := self.known.get(term)) is None:
            is_outer = self is not self._batch.top and term.free.isdisjoint(self._bound)
            value = self.known[term] = self._batch.top.value(term) if is_outer else self._compute(term)
        return value

    def _bind(self, variable: Term, value: Value, deeper: int = 0) -> _Scope:
        return _Scope(self._batch, {**self._bound, variable: value}, self._depth + deeper)

    def _compute(self, term: Term) -> Value:
        op, args, batch = term.op, term.args, self._batch
        if op == "number":
            return float(term.rational)
        if op in ("variable", "call", "random"):
            return batch.symbol(term.name, tuple(map(self.value, arguments(term))))
        if term.sort == Sort.TRUTH and op != "integer":
            return self._truth(term)
        if op == "if":
            if _is_one(margin := self.value(args[0])):
                return self.value(args[1 if margin > 0 else 2])
            return _each(lambda x, y: np.where(margin > 0, x, y) + 0 * margin, *map(self.value, args[1:]))
        if op in ("norm", "inner"):
            product = reduce(operator.add, map(operator.mul, self.value(args[0]), self.value(args[-1])))
            return np.sqrt(product) if op == "norm" else product
        if op == "mean":
            body, time = self.value(args[0]), whole(self.value(args[1])) if args[1:] else -np.inf
            return _each(lambda x: batch.mean(x, time), body)
        if op in RANGES:
            return self._over_range(term)
        if (opened := unfolded(term)) is not term:
            return self.value(opened)
        return _each(_operation(op), *map(self.value, args))

    def _over_range(self, term: Term) -> Value:
        index, body, *limits = term.args
        first, last = (whole(self.value(limit)) for limit in limits)
        if last - first > _MOST_TERMS:
            raise OutOfReach
        if last < first:
            empty = {"sum": 0.0, "prod": 1.0}.get(term.op, np.nan) if last == first - 1 else np.nan
            return empty if body.is_scalar else (empty,) * len(self._batch.sketch.shop.basis)
        operation = _operation(COMBINED_BY[term.op])
        terms = (self._bind(index, float(n)).value(body) for n in range(first, last + 1))
        return reduce(lambda x, y: _each(operation, x, y), terms)

    def _truth(self, formula: Term) -> Value:
        op, args, batch = formula.op, formula.args, self._batch
        if op in RELATIONS:
            # Late terms of a geometric sequence are tiny, and still not 0.
            scale = 0 if batch.late is not None and op in ("<", ">", "!=") else 1
            margins = _each(lambda x, y: _margin(op, x, y, scale), *map(self.value, args))
            return margins if args[0].is_scalar else reduce(np.minimum if op == "==" else np.maximum, margins)
        if op == "and":
            return reduce(np.minimum, map(self.value, args)) if args else 1.0
        if op == "or":
            return reduce(np.fmax, map(self.value, args), -1.0)
        if op == "implies":
            if _is_one(premise := met(self.value(args[0]))):
                return self.value(args[1]) if premise > 0 else 1.0
            return np.where(premise > 0, np.maximum(-premise, self.value(args[1])), np.fmax(-premise, TIE))
        if op == "surely":
            return batch.least(self.value(args[0]), batch.seeds_after(-np.inf))
        if op == "integrable":
            value = self.value(args[0])
            return 1 + 0 * (value if args[0].is_scalar else sum(value))
        bound, body = args
        if bound.sort == Sort.INTEGER:
            return reduce(np.minimum, (self._bind(bound, float(n)).value(body) for n in batch.indices))
        margins = self._bind(bound, batch.points(bound.sort, self._depth), deeper=1).value(body)
        # A hypothesis that makes a term the best point, as in a proximal step, fails right beside that term.
        anchors = map(self.value, _terms_like(bound, body) if not self._depth else ())
        beside = (_each(operator.add, x, step) for x in anchors for step in (-_BESIDE, _BESIDE))
        others = (self._bind(bound, y, deeper=1).value(body) for y in beside)
        return reduce(np.minimum, others, batch.least(margins, [(bound.sort, self._depth)]))


@cache
def _terms_like(point: Term, formula: Term) -> list[Term]:
    """The terms of sequences that could stand for the point."""
    inner = {part.args[0] for part in subterms(formula) if part.op in BINDERS}
    symbols = (part for part in subterms(formula) if part.op in SYMBOLS and part.sort == point.sort)
    terms = (each for each in symbols if all(x.sort == Sort.INTEGER for x in each.args))
    return [each for each in terms if each.free.isdisjoint(inner | {point})]
