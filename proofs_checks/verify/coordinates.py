"""What a formula says in a space of two or more dimensions, where a vector is a list of numbers."""

from collections.abc import Sequence
from functools import cache, reduce
from operator import add

from proofs_checks.language.terms import SYMBOLS, Sort, Term, all_of, any_of, apply, number


def in_coordinates(formula: Term, basis: Sequence[Term]) -> Term:
    """The variables in `basis` stand for the unit vectors. No text can name the coordinate `y#0` of `y`."""
    places = range(len(basis))

    @cache
    def parts(term: Term) -> tuple[Term, ...]:
        """One term for each coordinate of a vector, and one for anything else."""
        if term in basis:
            return tuple(number(int(term is e)) for e in basis)
        if term.op == "**" and term.args[0].op == "norm" and term.args[1] is number(2):
            return parts(apply("inner", *term.args[0].args * 2))
        op, operands = term.op, [parts(arg) for arg in term.args]
        if op in ("variable", *SYMBOLS):
            flat = tuple(x for operand in operands for x in operand)
            if term.sort == Sort.VECTOR:
                return tuple(Term(op, flat, f"{term.name}#{place}") for place in places)
            return (term.with_args(*flat),)
        if op == "forall":
            return (reduce(lambda body, x: apply("forall", x, body), operands[0][::-1], operands[1][0]),)
        if op in ("norm", "inner"):
            product = reduce(add, (x * y for x, y in zip(operands[0], operands[-1], strict=True)))
            return (apply("sqrt", product) if op == "norm" else product,)
        if all(len(operand) == 1 for operand in operands):
            return (term.with_args(*(x for (x,) in operands)),)
        # All other operations on vectors work on each coordinate by itself.
        rows = [Term(op, tuple(x[place % len(x)] for x in operands)) for place in places]
        if term.sort == Sort.VECTOR:
            return tuple(rows)
        return ({"==": all_of, "integrable": all_of, "!=": any_of}[op](*rows),)

    return parts(formula)[0]
