"""Scalar terms compiled for quick evaluation in Arb, which neither overflows nor mistakes rounding for a gap.

A formula evaluates to its margin: positive when it holds, negative when it fails. Sides that this precision
cannot tell apart are presumed equal, and the margin is then TIE or -TIE.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from flint import arb

from proofs_checks.kernel.arithmetic import Undecided, rational
from proofs_checks.kernel.long_sums import long_sum
from proofs_checks.kernel.series import series_value
from proofs_checks.language.declarations import Primitive, everywhere
from proofs_checks.language.functions import PRIMITIVES, unfolded
from proofs_checks.language.terms import COMBINED_BY, INDEXED, RELATIONS, Term, free_variables

TIE = arb(2) ** -(10**9)
NAN = arb.nan()
DIRECT_TERMS = 150
SUMMANDS = range(6000, 80_000)  # allowed in one evaluation: more as the search goes on

Values = Mapping[Term, arb]


class NoValue(Exception):
    """An operand is outside the domain of its operation, or on the edge as far as this precision can tell."""


@dataclass
class Meter:
    """Counts work, 10 for a point and 1 for a summand, so that the search does the same on every machine."""

    work: int = 0
    limit: int = SUMMANDS.start

    def start(self) -> None:
        self.work += 10
        self.limit = self.work + min(SUMMANDS.start + self.work // 8, SUMMANDS.stop)

    def tick(self, amount: int) -> None:
        self.work += amount
        if self.work > self.limit:
            raise Undecided


def is_tie(margin: arb) -> bool:
    return bool(abs(margin) == TIE)


def _failure(*operands: arb) -> arb:
    if all(x.is_finite() for x in operands):
        raise NoValue
    return NAN


def _divide(x: arb, y: arb) -> arb:
    return x / y if y != 0 else _failure(y)


def _checked(function: Primitive, *operands: arb) -> arb:
    value = function.on_balls(*operands)
    return value if value.is_finite() or function.domain is everywhere else _failure(*operands)


def _sqrt(x: arb) -> arb:
    return _failure(x) if x < 0 else x.nonnegative_part().sqrt()


def _power(x: arb, y: arb) -> arb:
    if x > 0:
        return x**y
    if x < 0:
        return x ** (y.mid() + 0.5).floor() if y.contains_integer() else _failure(x, y)
    return arb(0, 1) * x.abs_upper() ** y if y > 0 else _failure(x, y)


def _gamma(x: arb) -> arb:
    return x.gamma() if x > 0 or not x.contains_integer() else _failure(x)


def _floor(x: arb) -> arb:
    return x.upper().floor() if x.rad() < 1e-20 else x.floor()


def _margin(relation: str, x: arb, y: arb) -> arb:
    gap = y - x
    if gap != 0:
        if relation[0] in "<>":
            return gap if relation[0] == "<" else -gap
        return -abs(gap) if relation == "==" else abs(gap)
    if not gap.is_finite():
        return NAN
    return TIE if relation in ("<=", ">=", "==") else -TIE


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "neg": operator.neg,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "**": _power,
    "pi": arb.pi,
    **{op: partial(_checked, function) for op, function in PRIMITIVES.items()},
    # These four are lenient where a ball touches an edge or a step.
    "sqrt": _sqrt,
    "gamma": _gamma,
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "integer": lambda x: _margin("==", x, (x.mid() + 0.5).floor()),
    "and": lambda *margins: min(margins, key=arb.mid, default=arb(1)),
    "or": lambda *margins: max(margins, key=arb.mid, default=arb(-1)),
    "implies": lambda premise, conclusion: max(-premise, conclusion, key=arb.mid),
    **{relation: partial(_margin, relation) for relation in RELATIONS},
}


class Tape:
    """Calling it gives the value of each term. It raises NoValue, or Undecided when a sum is too long."""

    def __init__(self, terms: Sequence[Term], meter: Meter) -> None:
        self._meter = meter
        self._inputs = free_variables(*terms)
        self._slots = {variable: slot for slot, variable in enumerate(self._inputs)}
        self._steps: list[tuple[Callable[..., Any], tuple[int, ...]]] = []
        self._outputs = [self._compile(term) for term in terms]

    def __call__(self, values: Values) -> list[arb]:
        slots = [values[variable] for variable in self._inputs]
        for operation, operands in self._steps:
            if len(operands) == 2:
                slots.append(operation(slots[operands[0]], slots[operands[1]]))
            elif not operands:
                slots.append(operation())
            elif len(operands) == 1:
                slots.append(operation(slots[operands[0]]))
            else:
                slots.append(operation(*[slots[slot] for slot in operands]))
        return [slots[slot] for slot in self._outputs]

    def _compile(self, term: Term) -> int:
        term = unfolded(term)
        if term not in self._slots:
            operation: Callable[..., Any]
            operands: Sequence[Term] = term.args
            if isinstance(term.value, Fraction):
                exact = term.value.numerator if term.value.denominator == 1 else rational(term.value)
                operation = partial(arb, exact)
            elif term.op in ("if", *INDEXED):
                operands = free_variables(term)
                lazy = self._branch(term) if term.op == "if" else self._over_range(term)
                operation = lambda *values: lazy(dict(zip(operands, values, strict=True)))  # noqa: E731
            else:
                operation = _OPERATIONS[term.op]
            slots = tuple(map(self._compile, operands))
            self._steps.append((operation, slots))
            self._slots[term] = len(self._slots)
        return self._slots[term]

    def _branch(self, term: Term) -> Callable[[Values], arb]:
        condition, then, otherwise = (Tape([arg], self._meter) for arg in term.args)
        return lambda values: (then if condition(values)[0] > 0 else otherwise)(values)[0]

    def _over_range(self, term: Term) -> Callable[[Values], arb]:
        index, body, *ends = term.args
        limits, tapes = Tape(ends, self._meter), {body: Tape([body], self._meter)}

        def total(values: Values) -> arb:
            def part(subterm: Term) -> arb:
                self._meter.tick(1)
                if subterm not in tapes:
                    tapes[subterm] = Tape([subterm], self._meter)
                return tapes[subterm](inside)[0]

            def summand(at: int) -> arb:
                inside[index] = arb(at)
                return part(body)

            inside, ends = dict(values), limits(values)
            if not all(end.is_integer() and abs(end) < 5e74 for end in ends):
                raise Undecided
            first, last = int(ends[0].unique_fmpz()), int(ends[-1].unique_fmpz())
            if term.op == "series":
                return series_value(term, first, summand, part)
            if last < (first - 1 if term.op in ("sum", "prod") else first):
                raise NoValue
            if term.op != "sum":
                combine = _OPERATIONS[COMBINED_BY[term.op]]
                return reduce(combine, map(summand, range(first, last + 1))) if last >= first else arb(1)
            if last - first < DIRECT_TERMS:
                return reduce(operator.add, map(summand, range(first, last + 1)), arb(0))
            self._meter.tick(30 * (last - first).bit_length())
            return long_sum(term, first, last, summand, part)

        return total
