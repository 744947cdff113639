"""Proofs as JSON: a table of terms, in which operands come first, and the tree of steps in prefix order.

A term is [op, *operands], with a name and a sort before the operands of a symbol, or ["number", top, bottom].
A step is [rule, terms, number of children]. Both refer to terms by row.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from hashlib import sha256
from typing import Any

from proofs_checks.kernel.errors import Rejected, require
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import CACHED, MAX_BITS
from proofs_checks.kernel.rules import require_small
from proofs_checks.language.terms import Sort, Term

VERSION = 1


class Table:
    """Terms by row. Each is listed once, after its operands."""

    def __init__(self) -> None:
        self._rows: dict[Term, int] = {}

    def row(self, term: Term) -> int:
        if term not in self._rows:
            for arg in term.args:
                self.row(arg)
            self._rows[term] = len(self._rows)
        return self._rows[term]

    def written(self) -> list[list[Any]]:
        return [_write(term, self._rows) for term in self._rows]


def read_table(rows: Any) -> dict[int, Term]:
    terms: dict[int, Term] = {}
    for op, *fields in rows:
        terms[len(terms)] = term = _read(op, fields, terms)
        require_small(term)
    return terms


@lru_cache(CACHED)
def digest(*terms: Term) -> str:
    """A short name for the content of some terms. It finds evidence; no verdict rests on it."""
    table = Table()
    rows = [table.row(term) for term in terms]
    return sha256(json.dumps([table.written(), rows]).encode()).hexdigest()[:16]


@contextmanager
def reading() -> Iterator[None]:
    """Turns whatever malformed JSON raises into a refusal."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, ZeroDivisionError) as error:
        raise Rejected(f"the certificate is malformed: {error}") from None


def encode(step: Step) -> dict[str, Any]:
    table, steps, pending = Table(), [], [step]
    while pending:
        step = pending.pop()
        steps.append([step.rule, [table.row(arg) for arg in step.args], len(step.children)])
        pending += reversed(step.children)
    return {"version": VERSION, "terms": table.written(), "steps": steps}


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
    stack: list[Step] = []
    with reading():
        require(data["version"] == VERSION, f"this release reads version {VERSION}, not {data['version']!r}")
        terms = read_table(data["terms"])
        for rule, args, count in reversed(data["steps"]):
            require(isinstance(rule, str) and count >= 0, "a step is malformed")
            stack.append(Step(rule, tuple(terms[i] for i in args), tuple(stack.pop() for _ in range(count))))
        (step,) = stack
    return step
