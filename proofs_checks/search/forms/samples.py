"""Floating-point points that meet the hypotheses. They only steer: a subgoal that fails at one is dropped."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from math import inf, prod
from pkgutil import resolve_name
from zlib import crc32

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from proofs_checks.kernel.algebra import Algebra, components
from proofs_checks.kernel.forms import Atom, Exponent, Form, Monomial
from proofs_checks.kernel.rules import Goal
from proofs_checks.kernel.signs import ALLOWED, Signs
from proofs_checks.language.functions import PRIMITIVES, cos, sin
from proofs_checks.language.terms import FALSE, Sort, Term
from proofs_checks.search.forms.shapes import (
    SYMBOLS,
    all_atoms,
    comparisons,
    flattened,
    linear_parts,
    surplus,
)

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
COUNT, DIMENSION = 300, 3
# Relative to the terms of a sum: what shows its sign, and what is no more than rounding.
CLEAR, ROUNDING = 1e-8, 1e-14
LEAST_LOG, WAVES = 1e-6, (sin.name, cos.name)
NEWTON_STEPS = 16
SHAPE = (COUNT, 1)
# Many claims are tight where the variables are equal, so all real ones take each of these values together.
DIAGONAL = (1, 1 / 2, 1 / 3, 1 / 4)


def _truth(op: str, a: Array, b: Array) -> Array:
    return np.isin(np.sign(a - b), list(ALLOWED[op])).astype(np.float64)


# Every value has a row for each point, and one column unless it is a vector.
OPERATIONS: dict[str, Callable[..., Array]] = {
    "name": lambda x: x,
    "e": lambda: np.full((1, 1), np.e),
    "pi": lambda: np.full((1, 1), np.pi),
    "norm": lambda v: np.sqrt((v * v).sum(axis=1, keepdims=True)),
    "inner": lambda u, v: (u * v).sum(axis=1, keepdims=True),
    "root": lambda x, degree: np.maximum(x, 0) ** (1 / degree),
    "**": lambda x, e: np.where((x == 0) | ((x < 0) & (e != np.round(e))), 0, x**e),
    "if": lambda condition, a, b: np.asarray(np.where(condition > 0, a, b)),
    "and": lambda *parts: np.minimum.reduce(np.broadcast_arrays(*parts, np.ones(SHAPE))),
    "or": lambda *parts: np.maximum.reduce(np.broadcast_arrays(*parts, np.zeros(SHAPE))),
    **{op: resolve_name(function.on_floats) for op, function in PRIMITIVES.items()},
    **{op: partial(_truth, op) for op in ALLOWED},
}


def as_float(c: fmpq) -> float:
    try:
        return int(c.p) / int(c.q)
    except OverflowError:
        return inf if c > 0 else -inf


def generator(atom: Atom, purpose: int) -> np.random.Generator:
    return np.random.default_rng([crc32(atom.text.encode()), purpose])


@lru_cache(2000)
def _drawn(atom: Atom) -> Array:
    random = generator(atom, 0)
    size = np.exp(random.normal(size=SHAPE) * random.choice([0.5, 1.2, 3], SHAPE, p=[0.45, 0.4, 0.15]))
    size = np.where(random.random(SHAPE) < 0.08, random.choice([0, 1, 1, 2], SHAPE), size)
    signed: Array = size * random.choice([-1, 1], SHAPE)
    if atom.op == "variable" and atom.sort == Sort.REAL:
        signed[: len(DIAGONAL), 0] = DIAGONAL
    if atom.sort == Sort.VECTOR:
        direction = random.normal(size=(COUNT, DIMENSION))
        direction[::5] = np.eye(DIMENSION)[0]
        direction[1::10, 1:] /= 10
        return signed * direction
    return np.round(2 * signed) if atom.sort == Sort.INTEGER else signed


class Samples:
    """Values of forms at the points. `exist` is false when no point is known to meet the hypotheses."""

    def __init__(self, free: dict[Atom, Array], exist: bool = True) -> None:
        self.free, self.exist = free, exist
        # A grid is a single row of points.
        self._zero = np.zeros((1, 1) if free and all(len(x) == 1 for x in free.values()) else SHAPE)
        self._atoms: dict[Atom, Array] = {}
        self._measures: dict[Form, tuple[Array, Array]] = {}
        self._signs: dict[Form, Signs] = {}

    def moved(self, atom: Atom, values: Array) -> Samples:
        return Samples({**self.free, atom: values}, self.exist)

    def value(self, form: Form) -> Array:
        return self.measure(form)[0]

    def measure(self, form: Form) -> tuple[Array, Array]:
        """The value, and the size of the terms that were added to get it."""
        if (known := self._measures.get(form)) is None:
            value: Array = self._zero
            size = value
            with np.errstate(all="ignore"):
                for monomial, c in form.terms.items():
                    term: Array = np.array(as_float(c))
                    for atom, e in monomial:
                        term = term * self.power(atom, e)
                    value, size = value + term, size + self._size(term, monomial, c)
            known = self._measures[form] = value, size
        return known

    def _size(self, term: Array, monomial: Monomial, c: fmpq) -> Array:
        """A logarithm or a wave near its zero has lost digits, so it counts as larger than it is."""
        if all(atom.op not in ("log", *WAVES) for atom, _ in monomial):
            return abs(term)
        sizes = (abs(self.power(atom, e)) + self._lost(atom) for atom, e in monomial)
        return prod(sizes, start=np.array(abs(as_float(c))))

    def _lost(self, atom: Atom) -> Array | float:
        return (
            np.minimum(abs(self.value(atom.args[0])), 10)
            if atom.op in WAVES
            else LEAST_LOG * (atom.op == "log")
        )

    def power(self, atom: Atom, e: Exponent) -> Array:
        if (base := self._atoms.get(atom)) is None:
            base = self._atoms[atom] = self.free[atom] if atom in self.free else self.evaluate(atom)
        return base ** self.value(e) if isinstance(e, Form) else base if e == 1 else base**e

    def evaluate(self, atom: Atom) -> Array:
        if atom.op == "name":
            value, size = self.measure(atom.args[0])
            return np.where(abs(value) < 10 * ROUNDING * size, 0, value)
        return OPERATIONS[atom.op](*map(self.value, atom.args)) if atom.op in OPERATIONS else _drawn(atom)

    def signs_at(self, form: Form) -> Array:
        """At each point -1, 0, 1, or nan where rounding leaves it open."""
        value, size = self.measure(form)
        with np.errstate(all="ignore"):
            share = abs(value) / size
            signs = np.where(share > CLEAR, np.sign(value), np.where(share < ROUNDING / 10, 0, np.nan))
            return np.where(size == 0, 0, np.where((size < 1e100) & (size > 1e-100), signs, np.nan))

    def signs(self, form: Form) -> Signs:
        if form not in self._signs:
            seen = self.signs_at(form)
            self._signs[form] = frozenset(s for s in (-1, 0, 1) if self.exist and (seen == s).any())
        return self._signs[form]

    def side(self, form: Form) -> int:
        """The sign that the form keeps, but for zeros; 0 if it changes."""
        signs = self.signs(form)
        return 1 if -1 not in signs else -1 if 1 not in signs else 0

    def meet(self, form: Form, op: str) -> Mask:
        """Where a relation with this surplus holds."""
        value, size = self.measure(form)
        with np.errstate(all="ignore"):
            slack = np.where(size < 1e100, 100 * ROUNDING * size, np.nan)
            if op in ("==", "!="):
                return abs(value) <= slack if op == "==" else abs(value) > slack
            return value > slack if op in ("<", ">") else value >= -slack


def slack(form: Form, points: dict[Atom, Array]) -> Array:
    """The form over the size of its terms, at a row of points. It is 0 where the form has no value."""
    value, size = Samples(points).measure(form)
    with np.errstate(all="ignore"):
        shares: Array = np.nan_to_num(value[0] / size[0])
    return shares


def allows(algebra: Algebra, relation: Term) -> bool:
    """Whether no point refutes the relation. Ties may be rounding: only several, with no underflow, count."""
    samples, difference = samples_of(algebra), algebra.difference(relation)
    wrong = samples.signs(difference) - ALLOWED[relation.op]
    if wrong != {0}:
        return not wrong
    forms = [difference, *(arg for atom in all_atoms(difference) for arg in atom.args)]
    has_powers = any(isinstance(e, Form) for form in forms for monomial in form.terms for _, e in monomial)
    return has_powers or bool((samples.value(difference) == 0).mean() < 0.02)


def may_hold(goal: Goal) -> bool:
    return not samples_of(goal.algebra).exist if goal.formula is FALSE else allows(goal.algebra, goal.formula)


@lru_cache(500)
def samples_of(algebra: Algebra) -> Samples:
    with np.errstate(all="ignore"):
        return _Fitting(algebra).samples()


@dataclass(frozen=True)
class _Condition:
    surplus: Form
    op: str
    atoms: list[Atom]
    lines: dict[Atom, tuple[Form, Form]]  # its offset and slope in each atom that can be moved to meet it


class _Fitting:
    """Moves random points onto the hypotheses, along the atoms in which those are linear."""

    def __init__(self, algebra: Algebra) -> None:
        self.at = Samples({})
        relations = [(surplus(algebra, h), h.op) for h in comparisons(algebra)]
        # Forms no longer show a norm or an inner product that was rewritten, but the vectors must agree.
        gram = {atom: value for atom, value in algebra.rewrites.items() if atom.op in ("norm", "inner")}
        relations += [(atom**1 - algebra.form(value), "==") for atom, value in gram.items()]
        self.conditions = [self._condition(algebra, form, op) for form, op in relations if form.terms]

    @staticmethod
    def _condition(algebra: Algebra, form: Form, op: str) -> _Condition:
        flat = flattened(algebra, form)[0]
        movable = [atom for atom in flat.atoms if atom.op in (*SYMBOLS, "norm", "inner") and op != "!="]
        lines = {atom: parts for atom in movable if (parts := linear_parts(flat, atom)) is not None}
        return _Condition(form, op, all_atoms(form), lines)

    def _valid(self, at: Samples) -> Mask:
        valid = np.ones(SHAPE, dtype=bool)
        for condition in self.conditions:
            valid &= at.meet(condition.surplus, condition.op)
        return valid

    def samples(self) -> Samples:
        atoms = list(dict.fromkeys(atom for condition in self.conditions for atom in condition.lines))
        for i, atom in enumerate(atoms):
            self._move(atom, [c for c in self.conditions if not set(c.atoms) & set(atoms[i + 1 :])], 1)
        for sweep in range(2, 6):
            if self._valid(self.at).mean() > 0.6:
                break
            for atom in reversed(atoms):
                self._move(atom, self.conditions, sweep)
        for condition in (c for c in self.conditions if c.op == "==" and not c.lines):
            self._solve(condition)
        return self._multiplied(np.flatnonzero(self._valid(self.at)))

    def _move(self, atom: Atom, conditions: list[_Condition], sweep: int) -> None:
        conditions = [condition for condition in conditions if atom in condition.lines]
        low, high = np.full(SHAPE, -inf), np.full(SHAPE, inf)
        wrong, is_open = np.zeros(SHAPE, dtype=bool), np.zeros((COUNT, 2), dtype=bool)
        if atom.op == "norm":
            low = np.zeros(SHAPE)
        for condition in conditions:
            offset, slope = map(self.at.value, condition.lines[atom])
            root, is_equation = -offset / slope, condition.op == "=="
            raises, lowers = (
                ((slope > 0) | is_equation) & (root >= low),
                ((slope < 0) | is_equation) & (root <= high),
            )
            low, high = np.where(raises, root, low), np.where(lowers, root, high)
            is_open = np.where(np.hstack([raises, lowers]), condition.op in ("<", ">"), is_open)
            wrong |= ~self.at.meet(condition.surplus, condition.op)
        if not wrong.any():
            return
        share, distance = _offsets(atom, sweep)
        share = np.where((share == 0) & is_open[:, :1] | (share == 1) & is_open[:, 1:], 0.5, share)
        distance = np.where((distance == 0) & is_open.any(axis=1, keepdims=True), 1, distance)
        end = np.where(low > -inf, low, high)
        beyond = end + np.where(low > -inf, 1, -1) * distance * np.where(end == 0, 1, abs(end))
        target = np.where(np.isfinite(high - low), low + share * (high - low), beyond)
        if atom.sort == Sort.INTEGER:
            target = np.where(np.ceil(target) <= high, np.ceil(target), np.floor(target))
        self._put(atom, np.where(wrong & np.isfinite(target), target, self.at.value(atom**1)))

    def _solve(self, equation: _Condition) -> None:
        """Newton's method on the logarithms of the variables' sizes, which keeps their signs."""
        atoms = [atom for atom in equation.atoms if atom.op == "variable" and atom.sort == Sort.REAL]
        for _ in range(NEWTON_STEPS if atoms else 0):
            at, gap = self.at, self.at.value(equation.surplus)
            slopes = [
                (at.moved(x, at.value(x**1) * (1 + 1e-7)).value(equation.surplus) - gap) / 1e-7 for x in atoms
            ]
            steps = np.nan_to_num(-gap * np.array(slopes) / sum(slope**2 for slope in slopes))
            for x, step in zip(atoms, np.clip(steps, -2, 2), strict=True):
                self.at = self.at.moved(x, at.value(x**1) * np.exp(step))

    def _put(self, atom: Atom, target: Array) -> None:
        if atom.op not in ("norm", "inner"):
            self.at = self.at.moved(atom, target)
            return
        (vector, weight), *_ = components(atom.args[0])
        direction, now = self.at.value(atom.args[-1]), self.at.value(atom**1)
        step = (target - now) / (now if atom.op == "norm" else OPERATIONS["inner"](direction, direction))
        change = np.nan_to_num(step * direction / self.at.value(weight), posinf=0, neginf=0)
        self.at = self.at.moved(vector, self.at.value(vector**1) + change)

    def _multiplied(self, good: NDArray[np.intp]) -> Samples:
        """Copies of the good points in place of the others, shaken apart if they are few."""
        if not len(good):
            return Samples({}, exist=False)
        atoms = dict.fromkeys(a for c in self.conditions for a in c.atoms if a.op not in OPERATIONS)
        free = {atom: self.at.value(atom**1)[np.resize(good, COUNT)] for atom in atoms}
        for sweep in range(6, 12) if len(good) < COUNT // 6 else ():
            shaken = {atom: _shaken(atom, values, sweep) for atom, values in free.items()}
            valid = self._valid(Samples(shaken))
            free = {atom: np.where(valid, shaken[atom], values) for atom, values in free.items()}
        return Samples(free)


@lru_cache(2000)
def _offsets(atom: Atom, sweep: int) -> tuple[Array, Array]:
    """Shares of the way between two bounds, and relative distances from a single one."""
    random = generator(atom, sweep)
    share = np.clip(random.beta(0.6, 0.6, SHAPE) * 1.02 - 0.01, 0, 1)
    distance = np.exp(1.7 * random.normal(size=SHAPE) - 0.3) * (random.random(SHAPE) > 0.08)
    return share, distance


def _shaken(atom: Atom, values: Array, sweep: int) -> Array:
    random = generator(atom, sweep)
    result: Array = values * np.exp(
        random.normal(size=values.shape) * random.choice([0, 0.05, 0.5, 1.5], SHAPE)
    )
    return np.round(result) if atom.sort == Sort.INTEGER else result
