"""What a formula means as mathematics: that it is defined, and true. Conditions come from the raw term."""

from functools import lru_cache

from proofs_checks.kernel.errors import require
from proofs_checks.kernel.forms import CACHED
from proofs_checks.language.terms import (
    TRUE,
    Term,
    all_of,
    any_of,
    apply,
    for_all,
    fresh,
    implies,
    negate,
    substitute,
    surely,
    unequal,
)

_CONNECTIVES = ("or", "implies", "forall", "surely")


def defined_and_true(formula: Term) -> Term:
    """The formula with its conditions written out. A part that is undefined counts as false."""
    match formula.op, formula.args:
        case "and", parts:
            return all_of(*map(defined_and_true, parts))
        case "forall", (bound, body):
            return formula.with_args(bound, defined_and_true(body))
        case op, parts if op in _CONNECTIVES:
            return formula.with_args(*map(defined_and_true, parts))
    return all_of(defined(formula), formula)


@lru_cache(CACHED)
def defined(term: Term) -> Term:
    match term.op, term.args:
        case "if", (condition, then, otherwise):
            branches = implies(condition, defined(then)), implies(negate(condition), defined(otherwise))
            return all_of(defined(condition), *branches)
        case "sum", (_, _, first, last):
            index, body, in_range = open_range(term)
            inside = for_all(index, implies(in_range, defined(body)))
            return all_of(defined(first), defined(last), last >= first - 1, inside)
        case "mean" | "integrable", (body, *time):
            exists = apply("integrable", *term.args) if term.op == "mean" else TRUE
            return all_of(surely(defined(body)), *map(defined, time), exists)
        case op, parts if op in _CONNECTIVES:
            require(all(defined(part) is TRUE for part in parts), "the condition {} may be undefined", term)
            return TRUE
    return all_of(*map(defined, term.args), _domain(term))


def _domain(term: Term) -> Term:
    match term.op, term.args:
        case "/", (_, divisor) if divisor.op != "number" or divisor.rational == 0:
            return unequal(divisor, 0)
        case "sqrt", (x,):
            return x >= 0
        case "log", (x,):
            return x > 0
        case "gamma", (x,):
            return any_of(x > 0, all_of(x > -1, x < 0), unequal(x, apply("floor", x)))
        case "**", (base, exponent):
            if base.op == "number" and base.rational > 0:
                return TRUE
            if exponent.op == "number" and exponent.rational.denominator == 1:
                return TRUE if exponent.rational > 0 else unequal(base, 0)
            whole = all_of(apply("integer", exponent), any_of(unequal(base, 0), exponent > 0))
            return any_of(base > 0, all_of(base >= 0, exponent > 0), whole)
    return TRUE


def open_range(total: Term, *others: Term) -> tuple[Term, Term, Term]:
    """A sum's index, its summand and the index's range. The index is free in neither the sum nor `others`."""
    require(total.op == "sum", "{} is not a sum", total)
    bound, body, first, last = total.args
    index = fresh(bound, total, *others)
    return index, substitute(body, {bound: index}), all_of(first <= index, index <= last)
