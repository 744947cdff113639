"""Proofs as JSON: a table of terms, in which operands come first, and the tree of steps in prefix order.

A term is [op, *operands], with a name and a sort before the operands of a symbol, or ["number", top, bottom].
A step is [rule, terms, number of children]. Both refer to terms by row.
"""

from fractions import Fraction
from typing import Any

from proofs_checks.kernel.errors import Rejected, require
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import MAX_BITS
from proofs_checks.kernel.rules import require_small
from proofs_checks.language.terms import Sort, Term

VERSION = 1


def encode(step: Step) -> dict[str, Any]:
    rows: dict[Term, int] = {}

    def row(term: Term) -> int:
        if term not in rows:
            for arg in term.args:
                row(arg)
            rows[term] = len(rows)
        return rows[term]

    steps, pending = [], [step]
    while pending:
        step = pending.pop()
        steps.append([step.rule, [row(arg) for arg in step.args], len(step.children)])
        pending += reversed(step.children)
    return {"version": VERSION, "terms": [_write(term, rows) for term in rows], "steps": steps}


def _write(term: Term, rows: dict[Term, int]) -> list[Any]:
    operands = [rows[arg] for arg in term.args]
    if term.op == "number":  # hexadecimal, since Python limits the length of decimal integers
        return [term.op, *(f"{n:x}" for n in term.rational.as_integer_ratio())]
    return [term.op, *operands] if term.value is None else [term.op, term.name, term.sort.value, *operands]


def _read(op: str, fields: list[Any], terms: dict[int, Term]) -> Term:
    if op == "number":
        require(all(4 * len(digits) <= MAX_BITS for digits in fields), "a number is too long")
        numerator, denominator = (int(digits, 16) for digits in fields)
        return Term(op, (), Fraction(numerator, denominator))
    if op in ("variable", "call", "random"):
        name, sort, *operands = fields
        return Term(op, tuple(terms[i] for i in operands), name, Sort(sort))
    return Term(op, tuple(terms[i] for i in fields))


def decode(data: Any) -> Step:
    terms: dict[int, Term] = {}
    stack: list[Step] = []
    try:
        require(data["version"] == VERSION, f"this release reads version {VERSION}, not {data['version']!r}")
        for op, *fields in data["terms"]:
            terms[len(terms)] = term = _read(op, fields, terms)
            require_small(term)
        for rule, args, count in reversed(data["steps"]):
            require(isinstance(rule, str) and count >= 0, "a step is malformed")
            stack.append(Step(rule, tuple(terms[i] for i in args), tuple(stack.pop() for _ in range(count))))
        (step,) = stack
    except (ValueError, TypeError, LookupError, ZeroDivisionError) as error:
        raise Rejected(f"the certificate is malformed: {error}") from None
    return step
