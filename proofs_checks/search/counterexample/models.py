"""Models from z3, for sets that sampling cannot hit: lattice points, or solutions of several equations."""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import z3

from proofs_checks.language.terms import Sort, Term, number

RESOURCES = 150_000  # z3's own count of work, which does not depend on the machine
MILLISECONDS = 500
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "neg": operator.neg,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "abs": z3.Abs,
    "min": lambda x, y: z3.If(x <= y, x, y),
    "max": lambda x, y: z3.If(x <= y, y, x),
    "floor": lambda x: z3.ToReal(z3.ToInt(x)),
    "ceil": lambda x: -z3.ToReal(z3.ToInt(-x)),
    "integer": z3.IsInt,
    "if": z3.If,
    "implies": z3.Implies,
}


def model(variables: Sequence[Term], formulas: Sequence[Term]) -> dict[Term, Term] | None:
    """Rational values that may meet the formulas. A subterm that is not algebraic is left free."""
    context = z3.Context()
    solver = z3.Solver(ctx=context)
    solver.set(rlimit=RESOURCES, timeout=MILLISECONDS)

    @cache
    def translate(term: Term) -> Any:
        if isinstance(term.value, Fraction):
            return z3.RealVal(term.value, context)
        if term.op == "variable" and term.sort == Sort.INTEGER:
            return z3.ToReal(z3.FreshInt(ctx=context))
        if term.op in _OPERATIONS:
            return _OPERATIONS[term.op](*map(translate, term.args))
        if term.op in ("and", "or"):
            return (z3.And if term.op == "and" else z3.Or)(*map(translate, term.args), context)
        if term.op == "**" and term.args[1].value in range(1, 9):
            return z3.Product(*[translate(term.args[0])] * int(term.args[1].name))
        unknown = z3.FreshReal(ctx=context)
        if term.op == "/":
            top, bottom = map(translate, term.args)
            solver.add(bottom != 0, unknown * bottom == top)
        if term.op == "sqrt":
            solver.add(unknown >= 0, unknown * unknown == translate(term.args[0]))
        return unknown

    solver.add(*map(translate, formulas))
    if solver.check() != z3.sat:
        return None
    values = (solver.model().eval(translate(x), model_completion=True) for x in variables)
    rationals = (value.approx(25) if z3.is_algebraic_value(value) else value for value in values)
    return {x: number(value.as_fraction()) for x, value in zip(variables, rationals, strict=True)}
