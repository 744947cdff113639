"""Instances of quantified hypotheses, chosen by the symbols at hand."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, product

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.forms import Form, as_rational, cleared
from proofs_checks.kernel.rules import Goal, instance
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import (
    BINDERS,
    QUANTIFIED,
    RANGES,
    RELATIONS,
    Sort,
    Term,
    all_of,
    conjuncts,
    free_variables,
    leading_variables,
    substitute,
    subterms,
)
from proofs_checks.search.engine.paths import Path, Stuck
from proofs_checks.search.engine.state import Search, Task
from proofs_checks.search.forms.shapes import comparisons, term_of

MOST_INSTANCES = 6


def ground(goal: Goal) -> list[Term]:
    """The goal and the hypotheses that are not quantified."""
    return [goal.formula, *(h for h in goal.algebra.hypotheses if h.op not in QUANTIFIED)]


def with_instances(at_hand: Goal, path: Path, search: Search) -> Path:
    for hypothesis in [h for h in path.algebra.hypotheses if h.op in QUANTIFIED]:
        for values in matches(at_hand, hypothesis, search.sliders):
            path = path.maybe(partial(_use, hypothesis, values, search))
    return path


def _use(hypothesis: Term, values: tuple[Term, ...], search: Search, path: Path) -> Path:
    premises, conclusion = instance(hypothesis, values)
    conditions = [part for premise in premises for part in conjuncts(premise)]
    ranges = all_of(*filter(is_range, conditions))
    # Most instances fail on the range of an index, and stay so until more is known about integers.
    in_range = Task("range", (ranges, *filter(is_range, path.algebra.hypotheses)))
    is_known = all(part in path.algebra.hypotheses for part in conjuncts(conclusion))
    if is_known or search.is_under_way(Task("use", hypothesis)):
        raise Stuck
    with search.unless_failed(in_range):
        search.as_given(path.goal.instead(ranges))
    is_plain = not any(part.op in QUANTIFIED for part in conditions)
    with search.under_way(Task("use", hypothesis)), search.under_way(Task("signs")):
        return path.by("use", hypothesis, *values, side=search.as_given if is_plain else search.quick)


def is_range(formula: Term) -> bool:
    return formula.op in RELATIONS and formula.args[0].sort == formula.args[1].sort == Sort.INTEGER


def matches(goal: Goal, formula: Term, sliders: frozenset[Term] = frozenset()) -> list[tuple[Term, ...]]:
    """Values for the leading variables that make the formula speak of the symbols at hand, best first."""
    bound, body = leading_variables(formula)
    if not bound:
        return [()]
    form = goal.algebra.form
    present = [use for term in ground(goal) for use in _symbol_uses(term)]
    patterns = [use for use in _symbol_uses(body) if use.free & set(bound)]
    namesakes = set(bound) & frozenset().union(*(term.free for term in ground(goal)))
    options = [[x] * (x in namesakes) + _candidates(goal, x, patterns, present, set(bound)) for x in bound]
    if not patterns:  # A fact about numbers alone may be wanted at the point along which a tactic slides.
        variables = (v for h in reversed(comparisons(goal.algebra)) for v in free_variables(h))
        options[0] += [v for v in variables if v in sliders and v.sort == bound[0].sort][:1]
    known, in_goal = set(map(form, present)), set(map(form, _symbol_uses(goal.formula)))
    ranks: dict[tuple[Term, ...], tuple[bool, int, int]] = {}
    for values in islice(product(*map(dict.fromkeys, options)), 200):
        with suppress(ClaimError):
            uses = {form(substitute(use, dict(zip(bound, values, strict=True)))) for use in patterns}
            # Instances that bring new symbols breed further instances, so they must serve the goal itself.
            if list(values) == bound or uses <= known or uses & in_goal:
                ranks[values] = (list(values) != bound, len(uses - known), -len(uses & in_goal))
    return sorted(ranks, key=ranks.__getitem__)[:MOST_INSTANCES]


def _symbol_uses(term: Term) -> Iterator[Term]:
    """Applications of symbols, and sums, whose arguments mention no variable bound within the term."""
    inner = {part.args[0] for part in subterms(term) if part.op in BINDERS} - term.free
    for part in subterms(term):
        if part.op in ("call", "random", *RANGES) and part.args and not part.free & inner:
            yield part


def _candidates(
    goal: Goal, x: Term, patterns: list[Term], present: list[Term], bound: set[Term]
) -> list[Term]:
    found: dict[Form, Term] = {}
    for pattern, use in product(patterns, present):
        if (pattern.op, pattern.value, len(pattern.args)) == (use.op, use.value, len(use.args)):
            skipped = 2 if use.op in RANGES else int(use.op == "random")
            for slot, given in zip(pattern.args[skipped:], use.args[skipped:], strict=True):
                if slot.free & bound == {x} and (value := _solution(x, slot, given)) is not None:
                    found.setdefault(goal.algebra.form(value), value)
    return list(found.values())


def _solution(x: Term, slot: Term, given: Term) -> Term | None:
    """The value of x that makes the argument `slot`, which must be x or x plus an integer, the given one."""
    if not x.is_scalar == slot.is_scalar == given.is_scalar:
        return None
    if slot is not x:
        offset = as_rational(Algebra().form(slot - x))
        if offset is None or offset.q != 1 or not x.is_scalar:
            return None
        given -= int(offset.p)
    if given.sort == Sort.INTEGER and not given.is_random:
        given = term_of(cleared(Algebra().form(given))[0])
    return given if x.sort != Sort.INTEGER or given.sort == Sort.INTEGER else None
