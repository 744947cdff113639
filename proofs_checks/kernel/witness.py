"""What a claim does at one exact point. Every refutation comes from here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from flint import ctx

from proofs_checks.kernel.arithmetic import Inexact, Undecided, Undefined, ball, calculate
from proofs_checks.kernel.evaluate import PRECISIONS, Point, Scope, Value, refine
from proofs_checks.language.claims import Claim
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import RELATIONS, Term, all_of


@dataclass(frozen=True)
class Finding:
    status: Literal["refuted", "undefined", "holds", "outside", "undecided"]
    point: Point
    link: Term | None = None
    left: str | None = None
    right: str | None = None
    subterm: Term | None = None


def confirm(claim: Claim, point: Point, precisions: Sequence[int] = PRECISIONS) -> Finding:
    if missing := [variable.name for variable in claim.variables if variable not in point]:
        raise ClaimError(f"the point gives no value for {', '.join(missing)}")
    try:
        return refine(lambda: examine(claim, Scope.at(point), dict(point)), precisions)
    except Undecided:
        return Finding("undecided", dict(point))


def meets(assumptions: Iterable[Term], point: Point, precisions: Sequence[int] = PRECISIONS) -> bool:
    """True only if each assumption is certainly defined and true."""
    return confirm(Claim((), tuple(assumptions)), point, precisions).status == "holds"


def examine(claim: Claim, scope: Scope, point: Point) -> Finding:
    """What the claim does where `scope` gives the values, at the current precision. Raises Undecided."""
    if not scope.meets(all_of(*claim.assumptions)):
        return Finding("outside", point)
    truths: dict[Term, bool] = {}
    for link in claim.links:
        try:
            truths[link] = scope.truth(link)
        except Undefined as error:
            return Finding("undefined", point, link, subterm=error.term)
        except Undecided:
            continue
    for link, truth in truths.items():
        if not truth:
            sides = describe(*map(scope.value, link.args)) if link.op in RELATIONS else (None, None)
            return Finding("refuted", point, link, *sides)
    if any(link not in truths for link in claim.links):
        raise Undecided
    return Finding("holds", point)


def describe(left: Value, right: Value) -> tuple[str, str]:
    """Both as text, with digits enough to tell two numbers apart."""
    digits = 15
    if not isinstance(left, tuple) and not isinstance(right, tuple):
        gap = ball(calculate("-", left, right)).abs_lower()
        while digits < 1000 and 0 < gap * 10 ** (digits - 2) < abs(ball(left)):
            digits += 5
    with ctx.workdps(digits + 5):
        return show(left, digits), show(right, digits)


def show(value: Value, digits: int = 15) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(show(component, digits) for component in value)}]"
    if not isinstance(value, Inexact) and value.height_bits() <= 40:
        return str(value)
    return str(ball(value).str(digits, radius=False))
