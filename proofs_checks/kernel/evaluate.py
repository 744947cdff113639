"""Terms and formulas at an exact point. The raw term is evaluated, so nothing hides where it has no value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import TypeAlias, TypeVar

from flint import arb, ctx, fmpq

from proofs_checks.kernel.arithmetic import (
    ONE,
    ZERO,
    Inexact,
    Number,
    Undecided,
    Undefined,
    as_integer,
    ball,
    calculate,
    compare,
    rational,
)
from proofs_checks.kernel.definedness import defined, domain
from proofs_checks.kernel.long_sums import long_sum
from proofs_checks.kernel.series import series_value
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.functions import FUNCTIONS, PRIMITIVES, unfolded
from proofs_checks.language.terms import COMBINED_BY, RANGES, RELATIONS, Sort, Term

Point = Mapping[Term, Term | tuple[Term, ...]]
Value: TypeAlias = Number | tuple[Number, ...]
Result = TypeVar("Result")

PRECISIONS = (128, 512, 2048, 8192, 32768)
EXACT_TERMS = 300  # a longer sum is enclosed
MAX_WORK = 1 << 24  # summands times precision, over all the sums of one evaluation
_UNINTERPRETED = ("call", "random", "mean", "integrable", "surely", "forall")
_domain = lru_cache(4096)(domain)


class Scope:
    """Values of variables, and of the terms evaluated so far, at the current precision."""

    def __init__(
        self, variables: Mapping[Term, Value], dimension: int = 1, parent: Scope | None = None
    ) -> None:
        self.variables, self.dimension = variables, dimension
        self.root: Scope = self if parent is None else parent.root
        self.known: dict[Term, Value] = dict(variables)
        self.terms_added = 0

    @classmethod
    def at(cls, point: Point) -> Scope:
        closed = Scope({})
        values: dict[Term, Value] = {}
        for variable, given in point.items():
            if isinstance(given, tuple) != (variable.sort == Sort.VECTOR):
                raise ClaimError(f"{variable.name} is of sort {variable.sort}, so it cannot be {given}")
            try:
                numbers = tuple(map(closed.number, given if isinstance(given, tuple) else (given,)))
            except Undefined as error:
                raise ClaimError(f"the value given for {variable.name} is not a number: {error}") from None
            if variable.sort == Sort.INTEGER and as_integer(numbers[0]) is None:
                raise ClaimError(f"{variable.name} is an integer, so it cannot be {given}")
            values[variable] = numbers if isinstance(given, tuple) else numbers[0]
        dimensions = {len(value) for value in values.values() if isinstance(value, tuple)}
        if len(dimensions) > 1 or 0 in dimensions:
            raise ClaimError("the vectors of a point need one dimension, of at least 1")
        return cls(values, max(dimensions, default=1))

    def bind(self, variable: Term, value: Value) -> Scope:
        return Scope({**self.variables, variable: value}, self.dimension, self)

    def number(self, term: Term) -> Number:
        if isinstance(value := self.value(term), tuple):
            raise ClaimError(f"{term} is a vector, not a number")
        return value

    def components(self, term: Term) -> tuple[Number, ...]:
        value = self.value(term)
        return value if isinstance(value, tuple) else (value,)

    def value(self, term: Term) -> Value:
        if term not in self.known:
            try:
                self.known[term] = self.compute(term)
            except Undefined as error:
                raise Undefined(term if error.term is None else error.term) from None
        return self.known[term]

    def compute(self, term: Term) -> Value:
        op, args = term.op, term.args
        if isinstance(term.value, Fraction):
            return rational(term.value)
        if op == "variable" or op in _UNINTERPRETED or term.sort == Sort.TRUTH:
            raise ClaimError(f"no value is given for {term}")
        if op == "if":
            return self.value(args[1] if self.condition(args[0]) else args[2])
        if op in RANGES:
            return self._over_range(term)
        if op == "series":
            return Inexact(
                series_value(term, self._integer(args[2]), partial(self._summand, term), self.ball)
            )
        if op in FUNCTIONS:
            return self._function(term)
        if op in ("norm", "inner"):
            pairs = zip(self.components(args[0]), self.components(args[-1]), strict=True)
            product = total([calculate("*", x, y) for x, y in pairs])
            return calculate("sqrt", product) if op == "norm" else product
        if term.sort != Sort.VECTOR:
            return calculate(op, *map(self.number, args))
        columns = [self.components(arg) * (self.dimension if arg.is_scalar else 1) for arg in args]
        return tuple(calculate(op, *row) for row in zip(*columns, strict=True))

    def _function(self, term: Term) -> Number:
        operands = [self.number(arg) for arg in term.args]
        if not self.truth(_domain(term)):
            raise Undefined
        return calculate(term.op, *operands) if term.op in PRIMITIVES else self.number(unfolded(term))

    def ball(self, term: Term) -> arb:
        return ball(self.number(term))

    def _integer(self, term: Term) -> int:
        if (value := as_integer(self.number(term))) is None:
            raise Undefined
        return int(value)

    def _row(self, term: Term, at: Number) -> tuple[Number, ...]:
        """The body of a sum, or the like, at one index."""
        self.root.terms_added += 1
        if self.root.terms_added * ctx.prec > MAX_WORK:
            raise Undecided
        return self.bind(term.args[0], at).components(term.args[1])

    def _summand(self, term: Term, at: int) -> arb:
        # The terms of a series are never needed exactly, and their powers would be long.
        return ball(self._row(term, Inexact(arb(at)) if term.op == "series" else fmpq(at))[0])

    def _over_range(self, term: Term) -> Value:
        _, body, *limits = term.args
        first, last = map(self._integer, limits)
        if not self.truth(_domain(term)):
            raise Undefined
        if term.op == "sum" and body.is_scalar and last - first >= EXACT_TERMS:
            return Inexact(long_sum(term, first, last, partial(self._summand, term), self.ball))
        if (last - first) * ctx.prec > MAX_WORK:
            raise Undecided
        rows = [self._row(term, fmpq(at)) for at in range(first, last + 1)]
        columns = ([row[i] for row in rows] for i in range(1 if body.is_scalar else self.dimension))
        values = tuple(total(column, COMBINED_BY[term.op]) for column in columns)
        return values[0] if body.is_scalar else values

    def condition(self, formula: Term) -> bool:
        """The truth of the condition of an `if`, in which an undefined part does not count as false."""
        value = self.truth(formula)
        if formula.op not in RELATIONS and not self.meets(defined(formula)):
            raise Undefined
        return value

    def truth(self, formula: Term) -> bool:
        op, args = formula.op, formula.args
        if op in RELATIONS:
            pairs = zip(*map(self.components, args), strict=True)
            if args[0].is_scalar:
                return compare(op, *next(pairs))
            return all_true(lambda pair: compare("==", *pair), list(pairs)) == (op == "==")
        if op == "integer":
            return as_integer(self.number(args[0])) is not None
        if op == "and":
            return all([self.truth(arg) for arg in args])  # noqa: C419 (each must be defined)
        if op == "or":
            return not all_true(lambda arg: not self.meets(arg), args)
        if op == "implies":
            return not self.meets(args[0]) or self.truth(args[1])
        raise ClaimError(f"{formula} has no truth value at a point")

    def meets(self, formula: Term) -> bool:
        """Defined and true."""
        if formula.op == "and":
            return all_true(self.meets, formula.args)
        try:
            return self.truth(formula)
        except Undefined:
            return False


def all_true(test: Callable[[Result], bool], items: Iterable[Result]) -> bool:
    """One certain failure outweighs any number of undecided items."""
    undecided = False
    for item in items:
        try:
            if not test(item):
                return False
        except Undecided:
            undecided = True
    if undecided:
        raise Undecided
    return True


def total(numbers: Sequence[Number], op: str = "+") -> Number:
    """Combined in halves, which keeps the history shallow."""
    if len(numbers) <= 1:
        return numbers[0] if numbers else ONE if op == "*" else ZERO
    half = len(numbers) // 2
    return calculate(op, total(numbers[:half], op), total(numbers[half:], op))


def refine(attempt: Callable[[], Result], precisions: Sequence[int] = PRECISIONS) -> Result:
    """The result at the first precision that decides it."""
    for bits in precisions:
        with ctx.workprec(bits):
            try:
                return attempt()
            except Undecided:
                continue
    raise Undecided("the value could not be decided")


def decide(formula: Term, point: Point | None = None) -> bool | None:
    """None if undecided. Raises Undefined."""
    try:
        return refine(lambda: Scope.at(point or {}).truth(formula))
    except Undecided:
        return None


def accurate(term: Term, point: Point | None = None, bits: int = 64) -> Number:
    """The value, exact or with this many correct bits. Raises Undefined or Undecided."""

    def attempt() -> Number:
        value = Scope.at(point or {}).number(term)
        if isinstance(value, Inexact) and value.ball.rel_accuracy_bits() < bits:
            if compare("==", value, ZERO):
                return ZERO
            raise Undecided
        return value

    return refine(attempt)


def approximate(term: Term, point: Point | None = None, bits: int = 64) -> arb:
    with ctx.workprec(bits + 8):
        return ball(accurate(term, point, bits))
