"""Real numbers: exact rationals where that is cheap, Arb balls otherwise.

Nothing is inferred from a comparison of balls being False, since that also means "cannot tell".
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from flint import arb, fmpq, fmpz

from proofs_checks.kernel.algebra import is_identically_zero
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.functions import PRIMITIVES, cos, sin
from proofs_checks.language.terms import Term, apply, number

MAX_BITS = 1 << 17  # a longer rational becomes a ball
MAX_HISTORY = 64  # a deeper computation is not examined for exact ties
HISTORY_BITS = 1500  # nor is one with a longer rational


class Undefined(ClaimError):
    def __init__(self, term: Term | None = None) -> None:
        super().__init__(f"{term} has no value")
        self.term = term


class Undecided(ClaimError):
    """This precision cannot tell."""


@dataclass(frozen=True, eq=False)
class Inexact:
    """A ball around one real number, with the operation that gave it, if any."""

    ball: arb
    op: str | None = None
    operands: tuple[Number, ...] = ()
    depth: int = MAX_HISTORY

    @cached_property
    def term(self) -> Term:
        operands = (x.term if isinstance(x, Inexact) else number(fraction(x)) for x in self.operands)
        return apply(str(self.op), *operands)


Number: TypeAlias = fmpq | Inexact

_FIELD: dict[str, Callable[..., Any]] = {
    "neg": operator.neg,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_ON_BALLS = _FIELD | {"**": operator.pow, "pi": arb.pi} | {op: f.on_balls for op, f in PRIMITIVES.items()}
_HOLDS_AT_SIGNS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}
ZERO, HALF, ONE = fmpq(0), fmpq(1, 2), fmpq(1)


def rational(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def ball(x: Number) -> arb:
    return x.ball if isinstance(x, Inexact) else arb(x)


def bounds(x: Number) -> tuple[fmpq, fmpq]:
    if not isinstance(x, Inexact):
        return x, x
    ends = x.ball.lower(), x.ball.upper()
    if any(abs(end.man_exp()[1]) > MAX_BITS for end in ends):
        raise Undecided
    return ends[0].fmpq(), ends[1].fmpq()


def sign(x: Number) -> int:
    value = x.ball if isinstance(x, Inexact) else x
    if value > 0 or value < 0:
        return 1 if value > 0 else -1
    if not isinstance(x, Inexact) or value == 0 or (x.depth < MAX_HISTORY and _is_zero(x.term)):
        return 0
    raise Undecided


def _is_zero(term: Term) -> bool:
    try:
        return is_identically_zero(term)
    except ValueError:  # too large for normal forms
        return False


def compare(relation: str, x: Number, y: Number) -> bool:
    return sign(calculate("-", x, y)) in _HOLDS_AT_SIGNS[relation]


def as_integer(x: Number) -> fmpz | None:
    """None if x is certainly no integer."""
    if not isinstance(x, Inexact):
        return x.p if x.q == 1 else None
    if not x.ball.contains_integer():
        return None
    candidate = bounds(x)[1].floor()
    if compare("==", x, fmpq(candidate)):
        return candidate
    raise Undecided


def calculate(op: str, *operands: Number) -> Number:
    """One arithmetic operation or primitive function, exactly where that is cheap.

    Raises Undefined or Undecided. Outside a function's domain it may be either.
    """
    operation: tuple[Any, ...] = (op, *operands)
    match operation:
        case ("/", _, y) if sign(y) == 0:
            raise Undefined
        case "**", x, y:
            return _power(x, y)
        case "sqrt", x:
            return _power(x, HALF)
        case "abs", x:
            return calculate("max", x, calculate("neg", x))
        case "min" | "max", x, y:
            try:
                return operands[0 if compare("<=" if op == "min" else ">=", x, y) else 1]
            except Undecided:
                return Inexact(ball(x).union(ball(y)))
        case "floor", x:
            return _floor(x)
        case "ceil", x:
            return -_floor(calculate("neg", x))
        case ("exp", fmpq() as x) if x == 0:
            return ONE
        case "gamma", x:
            return _gamma(x)
        case sin.name | cos.name, x:
            return _wave(op, x)
    if op not in _ON_BALLS:
        raise ClaimError(f"{op!r} is not an operation that Arb computes")
    if op not in _FIELD or any(isinstance(x, Inexact) for x in operands):
        return _enclosed(op, *operands)
    result = _FIELD[op](*operands)
    return result if result.height_bits() <= MAX_BITS else Inexact(arb(result))


def _enclosed(op: str, *operands: Number) -> Number:
    value = _ON_BALLS[op](*map(ball, operands))
    if not value.is_finite():
        raise Undecided
    if value.is_zero():
        return ZERO
    depth = 1 + max(map(_depth, operands), default=0)
    return Inexact(value, op, operands, depth) if depth < MAX_HISTORY else Inexact(value)


def _depth(x: Number) -> int:
    if isinstance(x, Inexact):
        return x.depth
    return 0 if x.height_bits() <= HISTORY_BITS else MAX_HISTORY


def _power(base: Number, exponent: Number) -> Number:
    side = sign(base)
    if side == 0:
        if sign(exponent) > 0:
            return ZERO
        raise Undefined
    if side < 0:
        if (whole := as_integer(exponent)) is None:
            raise Undefined
        magnitude = _power(calculate("neg", base), fmpq(whole))
        return calculate("neg", magnitude) if whole % 2 else magnitude
    if base == ONE or exponent == ZERO:
        return ONE
    if isinstance(base, fmpq) and isinstance(exponent, fmpq):
        bits, order = base.height_bits(), exponent.q
        if order <= bits and abs(exponent) * bits <= MAX_BITS:
            root = fmpq(base.p.root(int(order)), base.q.root(int(order)))
            if root**order == base:
                return root**exponent.p
    return _enclosed("**", base, exponent)


def _floor(x: Number) -> fmpq:
    low, high = (end.floor() for end in bounds(x))
    if low == high or compare(">=", x, fmpq(high)):
        return fmpq(high)
    raise Undecided


def _gamma(x: Number) -> Number:
    if sign(x) <= 0 and as_integer(x) is not None:
        raise Undefined
    if isinstance(x, fmpq) and 0 < x < 1000 and x.q <= 2:
        n = int(x.floor())
        if x.q == 1:
            return fmpq(fmpz.fac_ui(n - 1))
        return calculate("*", fmpq(fmpz.fac_ui(2 * n), 4**n * fmpz.fac_ui(n)), _power(_enclosed("pi"), HALF))
    return _enclosed("gamma", x)


def _wave(op: str, x: Number) -> Number:
    """Exact at the multiples of 15 degrees where the square of the value is rational."""
    steps = calculate("/", calculate("*", fmpq(12), x), _enclosed("pi"))
    try:
        whole = as_integer(steps)
    except Undecided:
        whole = None
    if whole is not None:
        angle = int(whole + (6 if op == cos.name else 0)) % 24
        if quarters := {2: 1, 3: 2, 4: 3, 6: 4}.get(min(angle % 12, -angle % 12)):
            return calculate("*", HALF if angle < 12 else -HALF, _power(fmpq(quarters), HALF))
        if angle % 12 == 0:
            return ZERO
    return _enclosed(op, x)
