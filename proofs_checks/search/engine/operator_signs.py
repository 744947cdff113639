"""Prepares sums and expectations: takes out last terms, and proves the signs that normal forms need."""

from functools import partial
from operator import methodcaller

from proofs_checks.kernel.definedness import open_range
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import as_rational
from proofs_checks.kernel.rules import AXIOMS, Goal
from proofs_checks.language.terms import RANGES, ZERO, Term, apply, subterms
from proofs_checks.search.engine.matching import ground, is_range
from proofs_checks.search.engine.paths import Path, Stuck, evidently
from proofs_checks.search.engine.products import bounded_product, new_index
from proofs_checks.search.engine.state import Search, Task
from proofs_checks.search.forms.shapes import visible


def operators_in(goal: Goal) -> list[Term]:
    return [term for term in visible(*ground(goal)) if term.op in (*RANGES, "mean")]


def unfolded(path: Path, search: Search) -> Path:
    """With the last terms of sums taken out, and the signs of the operators in bases and divisors."""
    for term in operators_in(path.goal):
        if term.op in ("sum", "prod"):
            path = path.maybe(partial(_unfold, term, search))
        elif term.op != "mean":
            path = _with_extremum(path, term, search)
    powers = [t for t in visible(*ground(path.goal)) if t.op in ("**", "/", "sqrt", "log")]
    operands = (t.args[t.op == "/"] for t in powers)
    return with_signs(path, [t for t in visible(*operands) if t.op in (*RANGES, "mean")], search)


def _with_extremum(path: Path, extremum: Term, search: Search) -> Path:
    """That it bounds each of its terms. An explicit term calls for no instance, so it gets both ends."""
    index = new_index(path.goal, extremum)
    general = apply("forall", index, AXIOMS["extremum_bounds"](extremum, index))

    def prove(goal: Goal) -> Step:
        inside = Path(goal).by("introduce", index).by("introduce")
        return inside.by("extremum_bounds", extremum, index).close(evidently)

    if path.algebra.form(general) in {
        path.algebra.form(h) for h in path.algebra.hypotheses if h.op == "forall"
    }:
        return path
    path = path.have(general, prove)
    is_explicit = not any(part.op in ("call", "random") for part in subterms(extremum))
    for end in extremum.args[2:] if is_explicit else ():
        path = path.maybe(methodcaller("by", "extremum_bounds", extremum, end, side=search.as_given))
    return path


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
        elif term.op == "prod":
            path = bounded_product(path, term, op, new_index(path.goal, term), ZERO, 0, search.quick)
        elif term.op != "mean":
            path = path.by("extremum_attained", apply(op, term, 0), side=search.quick)
        else:
            path = path.by("expect", apply(op, term.args[0], 0), term, side=search.quick)
    return path.know(apply(op, term, 0), search.as_given)


def _unfold(total: Term, search: Search, path: Path) -> Path:
    algebra = path.algebra
    for other in visible(*ground(path.goal)):
        if other.op == total.op and other.sort == total.sort:
            gap = as_rational(algebra.form(total.args[3] - other.args[3]))
            same_terms = algebra.form(total.with_args(*total.args[:3], other.args[3])) == algebra.form(other)
            if gap is not None and 0 < gap <= 3 and same_terms:
                return path.by(f"{total.op}_last", total, side=search.as_given)
    raise Stuck
