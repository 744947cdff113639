"""Sums too long to add term by term: Taylor's theorem on blocks of indices."""

import operator
from collections.abc import Callable
from typing import Any

from flint import arb, arb_series, ctx

from proofs_checks.kernel.arithmetic import Undecided, rational
from proofs_checks.language.declarations import Primitive
from proofs_checks.language.functions import PRIMITIVES, unfolded
from proofs_checks.language.terms import BINDERS, Term, conjuncts, variable

SHORT = 32  # a block of no more terms is added term by term
MAX_BLOCKS = 8000
_RING: dict[str, Callable[..., Any]] = {
    "neg": operator.neg,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}

_X = variable("x")

Constants = Callable[[Term], arb]


def long_sum(term: Term, first: int, last: int, summand: Callable[[int], arb], constant: Constants) -> arb:
    """`summand` encloses the body of the sum at an index, `constant` a subterm that is free of the index."""
    total, pending = arb(0), [(first, last)]
    scale = abs(summand(first)) + abs(summand(last))
    for _ in range(MAX_BLOCKS):
        low, high = pending.pop()
        middle = (low + high) // 2
        if high - low < SHORT:
            total += sum(map(summand, range(low, high + 1)))
        elif (block := _block(term, middle, middle - low, constant, scale)) is not None:
            total += block + (summand(high) if (high - low) % 2 else 0)
        else:
            pending += [(middle + 1, high), (low, middle)]
        if not pending:
            return total
    raise Undecided


def _block(term: Term, centre: int, reach: int, constant: Constants, scale: arb) -> arb | None:
    """The sum over |index - centre| <= reach, or None if the body is too rough there."""
    index, body, *_ = term.args
    order = min(ctx.prec // 4, 64)
    saved, ctx.cap = ctx.cap, order + 1  # flint cuts every series to this global length
    try:
        near, across = (
            _taylor(body, index, arb_series([at, 1]), constant) for at in (arb(centre), arb(centre, reach))
        )
    except Undecided:
        return None
    finally:
        ctx.cap = saved
    count = 2 * reach + 1
    remainder = across[order] * arb(reach) ** order * count * arb(0, 1)
    if not abs(remainder) <= (scale + abs(near[0]) * count).abs_upper() / 4**order:
        return None
    # The sum of k**j over |k| <= reach is 2 B_(j+1)(reach + 1)/(j + 1) for even j, and 0 for odd j.
    return remainder + sum(
        near[j] * 2 * arb(reach + 1).bernoulli_poly(j + 1) / (j + 1) for j in range(0, order, 2)
    )


def _is_smooth(function: Primitive, ball: arb) -> bool:
    def holds(inequality: Term) -> bool:
        small, large = inequality.args if inequality.op == "<" else inequality.args[::-1]
        return bool(_taylor(large - small, _X, arb_series([ball]), _literal)[0] > 0)

    return function.smooth is not None and all(map(holds, conjuncts(function.smooth(_X))))


def _literal(term: Term) -> arb:
    return arb(rational(term.rational))


def _taylor(term: Term, index: Term, at: arb_series, constant: Constants) -> arb_series:
    """Undecided unless the term is certainly defined and smooth on the whole ball `at[0]`."""
    if index not in term.free:
        return arb_series([constant(term)])
    if term is index:
        return at
    term = unfolded(term)
    if term.op == "if" and term.args[0].op in ("<", "<=", ">", ">="):
        condition, then, otherwise = term.args
        left, right = (_taylor(side, index, at, constant)[0] for side in condition.args)
        if left < right or left > right:
            return _taylor(
                then if (left < right) == (condition.op[0] == "<") else otherwise, index, at, constant
            )
    if not all(arg.is_scalar for arg in term.args) or term.op in BINDERS:
        raise Undecided
    series = [_taylor(arg, index, at, constant) for arg in term.args]
    operation: tuple[Any, ...] = (term.op, *series)
    match operation:
        case (op, *_) if op in _RING:
            return _RING[op](*series)
        case ("/", f, g) if g[0] > 0 or g[0] < 0:
            return f / g
        case ("**", f, _) if term.args[1].op == "number" and term.args[1].value == 2:
            return f * f
        case ("**", f, g) if f[0] > 0:
            return f**g
        case (op, f) if op in PRIMITIVES and _is_smooth(PRIMITIVES[op], f[0]):
            return getattr(f, op)()
        case ("abs", f) if f[0] > 0 or f[0] < 0:
            return f if f[0] > 0 else -f
        case ("min" | "max", f, g) if f[0] < g[0] or f[0] > g[0]:
            return f if (f[0] < g[0]) == (term.op == "min") else g
    raise Undecided
