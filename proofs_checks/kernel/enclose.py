"""Relations on boxes, by bisection. A box is settled by intervals with exact ends, or by a Taylor form.

Ends are exact because a ball around [0, 1] holds negative numbers, where a root has no value.
"""

from collections.abc import Mapping
from fractions import Fraction
from itertools import product

from flint import arb, ctx, fmpq

from proofs_checks.kernel.arithmetic import (
    ZERO,
    Inexact,
    Number,
    Undecided,
    Undefined,
    bounds,
    calculate,
    compare,
    fraction,
    rational,
)
from proofs_checks.kernel.evaluate import Scope, accurate, decide
from proofs_checks.kernel.signs import ALLOWED
from proofs_checks.kernel.taylor import range_on_box
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.functions import PRIMITIVES, unfolded
from proofs_checks.language.terms import RELATIONS, Term

Interval = tuple[fmpq, fmpq]

MAX_OPERATIONS = 40_000
BITS = 128
ORDER, ORDER_IN_ONE_VARIABLE = 3, 8  # of Taylor forms
# Each is monotone in every operand on either side of 0, given the others.
_MONOTONE = {
    "neg",
    "+",
    "-",
    "*",
    "/",
    "**",
    *(op for op, f in PRIMITIVES.items() if f.is_piecewise_monotone),
}


def enclose(term: Term, bits: int = 64) -> tuple[Fraction, Fraction] | None:
    """Rational bounds of a closed term."""
    try:
        with ctx.workprec(bits + 8):
            low, high = bounds(accurate(term, bits=bits))
    except ClaimError:
        return None
    return fraction(low), fraction(high)


def holds_on_box(relation: Term, box: Mapping[Term, tuple[Fraction, Fraction]]) -> bool:
    """True only if the relation is defined and true on the whole closed box."""
    variables = [variable for variable in box if variable in relation.free]
    if set(variables) != relation.free or any(not v.is_scalar or box[v][0] > box[v][1] for v in variables):
        return False
    try:
        if not variables:
            return decide(relation) is True
        with ctx.workprec(BITS):
            whole = {v: (rational(box[v][0]), rational(box[v][1])) for v in variables}
            return relation.op in RELATIONS and _bisect(relation, whole)
    except ClaimError:
        return False


def _bisect(relation: Term, whole: dict[Term, Interval]) -> bool:
    closed, pending, work = Scope({}), [(whole, 0)], 0
    variables = [v for v, (low, high) in whole.items() if low < high]
    while pending:
        box, depth = pending.pop()
        known = dict(box)
        settled = _certain(relation, known, closed) or _by_taylor_form(relation, box, closed)
        if settled is False:
            return False
        work += len(known)
        if settled is None:
            if work > MAX_OPERATIONS or depth >= BITS // 2 * len(variables):
                return False
            variable = variables[depth % len(variables)]
            low, high = box[variable]
            halves = (low, (low + high) / 2), ((low + high) / 2, high)
            pending += [({**box, variable: half}, depth + 1) for half in halves]
    return True


def _certain(relation: Term, known: dict[Term, Interval], closed: Scope) -> bool:
    try:
        left, right = (_range(side, known, closed) for side in relation.args)
    except (Undefined, Undecided):
        return False
    if relation.op == "!=":
        return bool(left[1] < right[0] or left[0] > right[1])
    return all(compare(relation.op, x, y) for x, y in product(left, right))


def _by_taylor_form(relation: Term, box: dict[Term, Interval], closed: Scope) -> bool | None:
    """True if the relation holds on the box, False if it fails at the centre, and otherwise None."""
    for i, side in enumerate(relation.args):
        # |g| is not smooth where g is 0, but to bound it from above is to bound g and -g.
        if side.op == "abs" and relation.op[0] == "<>"[i]:
            (g,), other = side.args, relation.args[1 - i]
            pairs = ((other, signed) if i else (signed, other) for signed in (g, -g))
            verdicts = [_by_taylor_form(relation.with_args(*pair), box, closed) for pair in pairs]
            return False if False in verdicts else all(verdicts) or None
    balls = {x: arb(low).union(arb(high)) for x, (low, high) in box.items()}
    order = ORDER_IN_ONE_VARIABLE if len(box) == 1 else ORDER
    try:
        centre, whole = range_on_box(relation.args[0] - relation.args[1], balls, closed.ball, order)
    except (Undefined, Undecided):
        return None
    allowed = ALLOWED[relation.op]
    if any(side in allowed and side * whole > 0 for side in (-1, 1)):
        return True
    return False if any(side not in allowed and side * centre > 0 for side in (-1, 1)) else None


def _range(term: Term, known: dict[Term, Interval], closed: Scope) -> Interval:
    if term not in known:
        values = _extremes(term, known, closed) if term.free else [closed.number(term)]
        ends = [end for value in values for end in bounds(value)]
        known[term] = min(ends), max(ends)
    return known[term]


def _extremes(term: Term, known: dict[Term, Interval], closed: Scope) -> list[Number]:
    """Numbers between which the term stays. Raises unless it is defined throughout."""
    term = unfolded(term)
    if term.op not in _MONOTONE and term.op not in PRIMITIVES:
        raise ClaimError(f"{term} has no enclosure")
    ranges = [_range(arg, known, closed) for arg in term.args]
    if term.op not in _MONOTONE:
        value = PRIMITIVES[term.op].on_balls(*(arb(low).union(arb(high)) for low, high in ranges))
        if not value.is_finite():  # as at a pole of gamma
            raise Undecided
        return [Inexact(value)]
    if term.op == "**" and ranges[0][0] < 0 and ranges[1][0] != ranges[1][1]:
        raise Undecided
    corners = ({low, high, ZERO} if low < 0 < high else {low, high} for low, high in ranges)
    return [calculate(term.op, *corner) for corner in product(*corners)]
