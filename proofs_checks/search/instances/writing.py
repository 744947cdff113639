"""A sketch with values for its knobs, as the text of an instance."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from proofs_checks.kernel.evaluate import decide
from proofs_checks.language.neaten import neatened
from proofs_checks.language.printer import to_text
from proofs_checks.language.terms import ONE, RELATIONS, ZERO, Sort, Term, number, subterms
from proofs_checks.verify.instances import FAIR_SIGN, Instance
from proofs_checks.verify.worlds import SEED


class Definition(NamedTuple):
    parameters: tuple[Term, ...]
    body: Term


def written_instance(
    definitions: Mapping[str, Definition],
    chances: Sequence[Term],
    basis: Sequence[Term],
    values: Mapping[Term, Fraction],
) -> Instance:
    @cache
    def filled(term: Term) -> Term:
        if term in values:
            return number(values[term])
        # What the author wrote stays as it is, since the kernel has to recognise it.
        if term.free.isdisjoint([*values, *basis]):
            return term
        return folded(term.with_args(*map(filled, term.args)))

    texts: dict[str, str | tuple[str, ...]] = {}
    bodies = {name: filled(each.body) for name, each in definitions.items()}
    has_basis = False
    for name, (parameters, _) in definitions.items():
        head = f"{name}({', '.join(x.name for x in parameters)})" if parameters else name
        if (body := bodies[name]).sort == Sort.VECTOR and (entries := _entries(body, basis)) is not None:
            texts[head] = tuple(map(exactly, entries))
        else:
            texts[head], has_basis = exactly(body), has_basis or not body.free.isdisjoint(basis)
    if has_basis:
        texts |= {e.name: tuple(str(int(e is other)) for other in basis) for e in basis}
    is_random = any(part.value == SEED for body in bodies.values() for part in subterms(body))
    seeds = {str(label): exactly(filled(chance)) for label, chance in enumerate(chances, 1)}
    return Instance(texts, seeds if is_random else FAIR_SIGN)


def exactly(term: Term) -> str:
    """A number as a fraction, since a decimal looks rounded."""
    return str(term.value) if term.op == "number" else to_text(term)


def _entries(vector: Term, basis: Sequence[Term]) -> list[Term] | None:
    """The components of a constant vector."""
    if not vector.free <= set(basis) or any(part.op in ("call", "random") for part in subterms(vector)):
        return None

    def along(term: Term, e: Term) -> Term:
        if term in basis:
            return ONE if term is e else ZERO
        return neatened(Term(term.op, tuple(along(arg, e) for arg in term.args))) if term.free else term

    return [along(vector, e) for e in basis]


def _is_zero(term: Term) -> bool:
    return term is ZERO or (term.op == "*" and term.args[0] is ZERO)


def _next(bound: Term) -> Term:
    """`t <= 3` for `t <= 2`."""
    return bound.args[0] <= neatened(bound.args[1] + 1)


def folded(term: Term) -> Term:
    """One node whose operands are folded, rid of the parts that its numbers make idle."""
    match term.op, term.args:
        case "if", (condition, then, otherwise):
            if then is otherwise or (_is_zero(then) and _is_zero(otherwise)):
                return then
            if condition.op == "<=" and otherwise.args[:2] == (_next(condition), then):
                return otherwise
            if condition.op in RELATIONS and all(side.op == "number" for side in condition.args):
                return then if decide(condition) else otherwise
        case "+" | "-", (left, right) if _is_zero(right):
            return left
        case "+", (left, right) if _is_zero(left):
            return right
        case "*", (left, right) if not term.is_scalar:
            if left is ONE or _is_zero(right):
                return right
        case "+", (left, right) if (
            right.op == "*" and right.args[0].op == "number" and right.args[0].rational < 0
        ):
            return folded(left - folded(number(-right.args[0].rational) * right.args[1]))
        case "**", (base, exponent) if base.op == "number" and exponent is number(2):
            return number(base.rational**2)
        case "/", (left, right) if left.op == "*" and left.args[0].op == right.op == "number":
            ratio, rest = left.args[0].rational / right.rational, left.args[1]
            return neatened(ratio.numerator * rest / ratio.denominator)
    return neatened(term) if term.is_scalar else term
