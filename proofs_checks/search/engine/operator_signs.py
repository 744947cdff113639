"""Prepares sums and expectations: takes out last terms, and proves the signs that normal forms need."""

from functools import partial

from proofs_checks.kernel.definedness import open_range
from proofs_checks.kernel.forms import as_rational
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.terms import Term, apply
from proofs_checks.search.engine.matching import ground, is_range
from proofs_checks.search.engine.paths import Path, Stuck
from proofs_checks.search.engine.state import Search, Task
from proofs_checks.search.forms.shapes import visible


def operators_in(goal: Goal) -> list[Term]:
    return [term for term in visible(*ground(goal)) if term.op in ("sum", "mean")]


def unfolded(path: Path, search: Search) -> Path:
    """With the last terms of sums taken out, and the signs of the operators in bases and divisors."""
    for term in operators_in(path.goal):
        if term.op == "sum":
            path = path.maybe(partial(_unfold, term, search))
    powers = [t for t in visible(*ground(path.goal)) if t.op in ("**", "/", "sqrt", "log")]
    operands = (t.args[t.op == "/"] for t in powers)
    return with_signs(path, [t for t in visible(*operands) if t.op in ("sum", "mean")], search)


def with_signs(path: Path, terms: list[Term], search: Search) -> Path:
    if search.is_under_way(Task("signs")):  # The sign of one term does not wait for those of all others.
        terms = [term for term in terms if term in visible(path.goal.formula)]
    for term in terms:
        for op in (">", ">=")[term.op == "mean" :] if term.is_scalar else ():
            if not path.algebra.evident(apply(op, term, 0)):
                path = path.maybe(partial(_sign, term, op, search))
    return path


def _sign(term: Term, op: str, search: Search, path: Path) -> Path:
    attempt = Task("sign", (op, term, frozenset(filter(is_range, path.algebra.hypotheses))))
    if search.is_under_way(task := Task("sign", term)):
        raise Stuck
    with search.unless_failed(attempt), search.under_way(Task("signs")), search.under_way(task):
        if term.op == "sum":
            index, body, _ = open_range(term)
            total = term.with_args(index, body, *term.args[2:])
            path = path.by("sum_up", apply(op, body, 0), total, side=search.quick)
        else:
            path = path.by("expect", apply(op, term.args[0], 0), term, side=search.quick)
    return path.know(apply(op, term, 0), search.as_given)


def _unfold(total: Term, search: Search, path: Path) -> Path:
    algebra = path.algebra
    for other in visible(*ground(path.goal)):
        if other.op == "sum" and other.sort == total.sort:
            gap = as_rational(algebra.form(total.args[3] - other.args[3]))
            same_terms = algebra.form(total.with_args(*total.args[:3], other.args[3])) == algebra.form(other)
            if gap is not None and 0 < gap <= 3 and same_terms:
                return path.by("sum_last", total, side=search.as_given)
    raise Stuck
