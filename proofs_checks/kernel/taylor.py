"""Taylor series of terms in Arb. A series about a ball encloses the series about each of its points."""

import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import prod
from typing import Any

from flint import arb, arb_series, ctx

from proofs_checks.kernel.arithmetic import Undecided
from proofs_checks.language.functions import PRIMITIVES, unfolded
from proofs_checks.language.terms import BINDERS, Sort, Term, conjuncts

Constants = Callable[[Term], arb]  # encloses a term without the variables of the expansion

_RING: dict[str, Callable[..., Any]] = {
    "neg": operator.neg,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}
_HIGHEST_PRODUCT = 64  # a higher power needs a positive base


@contextmanager
def up_to_order(order: int) -> Iterator[None]:
    """flint cuts every series to one global length."""
    saved, ctx.cap = ctx.cap, order + 1
    try:
        yield
    finally:
        ctx.cap = saved


class Expansion:
    """The series of terms, given that of each variable.

    It raises Undecided unless the term is certainly defined and smooth on the balls of the variables.
    """

    def __init__(self, variables: Mapping[Term, arb_series], constant: Constants) -> None:
        self._variables, self._constant, self._known = frozenset(variables), constant, dict(variables)

    def of(self, term: Term) -> arb_series:
        if term not in self._known:
            is_constant = term.free.isdisjoint(self._variables)
            self._known[term] = arb_series([self._constant(term)]) if is_constant else self._expand(term)
        return self._known[term]

    def _is_true(self, inequality: Term) -> bool:
        if inequality.op not in ("<", "<=", ">", ">="):
            raise Undecided
        left, right = (self.of(side)[0] for side in inequality.args)
        if not (left < right or left > right):
            raise Undecided
        return bool(left < right) == (inequality.op[0] == "<")

    def _expand(self, term: Term) -> arb_series:
        term = unfolded(term)
        if term.op == "if":
            return self.of(term.args[1 if self._is_true(term.args[0]) else 2])
        if not all(arg.is_scalar for arg in term.args) or term.op in BINDERS:
            raise Undecided
        series = [self.of(arg) for arg in term.args]
        operation: tuple[Any, ...] = (term.op, *series)
        match operation:
            case (op, *_) if op in _RING:
                return _RING[op](*series)
            case ("/", f, g) if g[0] > 0 or g[0] < 0:
                return f / g
            case ("**", f, _) if _is_small_natural(term.args[1]):
                return prod([f] * int(term.args[1].rational))
            case ("**", f, g) if f[0] > 0:
                return f**g
            case ("abs", f) if f[0] > 0 or f[0] < 0:
                return f if f[0] > 0 else -f
            case ("min" | "max", f, g) if f[0] < g[0] or f[0] > g[0]:
                return f if (f[0] < g[0]) == (term.op == "min") else g
            case (op, f) if op in PRIMITIVES and (smooth := PRIMITIVES[op].smooth) is not None:
                if all(map(self._is_true, conjuncts(smooth(*term.args)))):
                    return getattr(f, op)()
        raise Undecided


def _is_small_natural(term: Term) -> bool:
    return term.op == "number" and term.sort == Sort.INTEGER and 0 < term.rational <= _HIGHEST_PRODUCT


def range_on_box(term: Term, box: Mapping[Term, arb], constant: Constants, order: int) -> tuple[arb, arb]:
    """Encloses the term at the centre of the box, and on all of it.

    Each variable in turn leaves the centre, and Taylor's theorem bounds what that changes.
    """
    with up_to_order(order):
        at = {x: arb_series([ball.mid()]) for x, ball in box.items()}
        centre = value = Expansion(at, constant).of(term)[0]
        for x, ball in box.items():
            near, across = (
                Expansion({**at, x: arb_series([point, 1])}, constant).of(term)
                for point in (ball.mid(), ball)
            )
            coefficients = [*(near[j] for j in range(1, order)), across[order]]
            for j, coefficient in enumerate(coefficients, 1):
                value += coefficient * ball.rad() ** j * (arb(0, 1) if j % 2 else arb(0.5, 0.5))
            at[x] = arb_series([ball])
    return centre, value
