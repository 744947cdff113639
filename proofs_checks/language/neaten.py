"""Terms that a program built, rid of clutter such as `1*x**1 + 0`. For display only: domains may grow."""

from fractions import Fraction
from functools import lru_cache

from proofs_checks.language.terms import ONE, ZERO, Term, number


@lru_cache(maxsize=4096)
def neatened(term: Term) -> Term:
    return _neat(term.with_args(*map(neatened, term.args)))


def _magnitude(term: Term) -> Term | None:
    """The term without its leading minus, if it has one."""
    if term.op == "number" and term.rational < 0:
        return number(-term.rational)
    return term.args[0] if term.op == "neg" else None


def _neat(term: Term) -> Term:
    """One node whose operands are neat. Minus signs move outwards, until a sum absorbs them."""
    if term.op == "neg":
        (inside,) = term.args
        if inside.op == "-":
            return _neat(inside.args[1] - inside.args[0])
        if inside.op == "number":
            return number(-inside.rational)
        return inside.args[0] if inside.op == "neg" else term
    if term.op not in ("+", "-", "*", "/", "**") or not term.is_scalar:
        return term
    if (value := _folded(term)) is not None:
        return number(value)
    left, right = term.args
    if (right is ZERO and term.op in ("+", "-")) or (right is ONE and term.op not in ("+", "-")):
        return left
    if (size := _magnitude(right)) is not None:
        if term.op in ("+", "-"):
            return _neat(left - size if term.op == "+" else left + size)
        if term.op != "**":
            return _neat(-_neat(term.with_args(left, size)))
        if size.op == "number":
            return _neat(1 / _neat(left**size))
    match term.op:
        case "+" | "-" if left is ZERO:
            return right if term.op == "+" else _neat(-right)
        case "+" if (size := _magnitude(left)) is not None:
            return _neat(right - size)
        case "+" | "-" if left.op in ("+", "-") and left.args[1].op == right.op == "number":
            return _neat(
                left.args[0] + _neat(term.with_args(_neat(left.with_args(ZERO, left.args[1])), right))
            )
        case "*" | "/" if left is ZERO or (right is ZERO and term.op == "*"):
            return ZERO
        case "*" | "/" if (size := _magnitude(left)) is not None:
            return _neat(-_neat(term.with_args(size, right)))
        case "*" if left is ONE:
            return right
        case "*" if right.op in ("*", "/"):
            return _neat(right.with_args(_neat(left * right.args[0]), right.args[1]))
        case "/" if right.op == "/":
            return _neat(_neat(left * right.args[1]) / right.args[0])
    return term


def _folded(term: Term) -> Fraction | None:
    if any(arg.op != "number" for arg in term.args):
        return None
    a, b = (arg.rational for arg in term.args)
    if term.op == "**":
        return a if a in (0, 1) and b > 0 else None
    if term.op == "/":
        return a / b if b else None
    return a * b if term.op == "*" else a + b if term.op == "+" else a - b
