"""Tactics that take expectations, and that show them to exist."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.expectation import Time, known, size
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Form
from proofs_checks.kernel.rules import Goal, instance
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import (
    ONE,
    QUANTIFIED,
    RELATIONS,
    ZERO,
    Term,
    apply,
    conjuncts,
    equal,
    subterms,
)
from proofs_checks.search.engine.matching import ground, matches
from proofs_checks.search.engine.paths import Path, Stuck, evidently
from proofs_checks.search.engine.state import Move, Moves, Search, Task
from proofs_checks.search.forms.shapes import visible
from proofs_checks.search.tactics.operators import Linear


def take_expectations(goal: Goal, search: Search) -> Moves:
    """Take expectations of the hypotheses that hold on every path, and spread each `E[...]` by linearity."""
    task = Task("expectations", goal.formula)

    def run(search: Search) -> Step:
        with search.under_way(task):
            if not (path := with_expectations(Path(goal), search)).steps:
                raise Stuck
            return path.close(search)

    if not search.is_under_way(task) and any(term.op == "mean" for term in visible(goal.formula)):
        yield Move(run)


def with_expectations(path: Path, search: Search) -> Path:
    """Take expectations of what holds on every path, at each time in the goal; then apply linearity."""
    times = dict.fromkeys(t.args[1:] for t in visible(path.goal.formula) if t.op == "mean")
    relations = _sure_relations(path.goal, search) if times else []
    for time in times:
        for relation in relations:
            path = path.maybe(partial(_expect, relation, time, search))
    # Spreading a mean writes it anew, so those that are done are known by their normal forms.
    done: set[Form] = set()
    form = Algebra().form
    while means := [t for t in visible(*ground(path.goal)) if t.op == "mean" and form(t) not in done]:
        for mean in means:
            done.add(form(mean))
            path = path.maybe(partial(_spread, mean, search))
    return path


def _expect(relation: Term, time: Time, search: Search, path: Path) -> Path:
    for option in _arrangements(path.goal, time, search, *relation.args):
        with suppress(Stuck, ClaimError):
            return path.by("expect", relation.with_args(*option.terms), *option.means, side=search.quick)
    raise Stuck


def _spread(mean: Term, search: Search, path: Path) -> Path:
    body, time = mean.args[0], mean.args[1:]
    if body.op == "sum":
        return path.by("mean_of_sum", mean, side=search.quick)
    if body.op == "mean" and len(body.args) == 2:
        return path.by("tower", apply("mean", body.args[0], *time), body.args[1], side=search.quick)
    # The factor 1 hides the whole body from the side on which it is taken apart.
    whole = apply("mean", ONE * body, *time)
    options = _arrangements(path.goal, time, search, body, whole=body)
    for option in (option for option in options if option.is_integrable or search.depth >= 1):
        with suppress(Stuck, ClaimError):
            return path.by(
                "expect", equal(ONE * body, *option.terms), whole, *option.means, side=search.quick
            )
    raise Stuck


def integrable(goal: Goal, search: Search) -> Moves:
    """An expectation exists if an integrable term dominates its argument, or by the tower rule."""
    if goal.formula.op != "integrable":
        return
    body, *rest = goal.formula.args
    time, mean = tuple(rest), apply("mean", *goal.formula.args)

    def move(rule: str, *args: Term) -> Move:
        def run(search: Search) -> Step:
            with search.under_way(Task("prove", goal.formula)):  # No premise may rest on the goal itself.
                return Path(goal).by(rule, *args, side=search).close(evidently)

        return Move(run)

    relations = _sure_relations(goal, search)
    larger = [body, *(bound for r in relations for bound in _upper_bounds(goal, r, body, time, search))]
    larger += body.args if body.op in ("norm", "abs", "min") else ()
    larger += [size(body.args[-2]) + size(body.args[-1])] if body.op in ("if", "min", "max") else ()
    larger += [size(body)] if goal.algebra.evident(apply("integrable", size(body), *time)) else ()
    options = [a for bound in larger for a in _arrangements(goal, time, search, bound, whole=body)]
    yield from (move("dominated", mean, *a.terms, *a.means) for a in options if a.is_integrable)
    if body.op == "sum":
        yield move("mean_of_sum", mean)
    if body.op == "mean" and body.args[1:] and goal.algebra.evident(apply("integrable", body.args[0], *time)):
        yield move("tower", apply("mean", body.args[0], *time), body.args[1])
    for later in _later_times(body, time, [*relations, *goal.algebra.hypotheses]):
        yield move("tower", mean, later)
    yield from (move("dominated", mean, *a.terms, *a.means) for a in options if not a.is_integrable)
    if search.depth >= 1:  # a lower moment is at most 1 plus a higher one
        noise = {part for part in subterms(body) if part.op == "random"}
        for h in goal.algebra.hypotheses:
            if (
                h.op == "integrable"
                and h.args[1:] == time
                and h.args[0].is_scalar
                and noise <= set(subterms(h))
            ):
                yield move("dominated", mean, 1 + h.args[0], apply("mean", *h.args))


def _later_times(body: Term, time: Time, formulas: list[Term]) -> list[Term]:
    conditioned = (t for t in visible(*formulas) if t.op in ("mean", "integrable") and len(t.args) == 2)
    return list(
        dict.fromkeys(t.args[1] for t in conditioned if t.args[1:] != time and _same(t.args[0], body))
    )


def _upper_bounds(goal: Goal, relation: Term, body: Term, time: Time, search: Search) -> Iterator[Term]:
    """The other side of the relation, where the term or its size stands on the smaller side."""
    orders = {"<": [relation.args], "<=": [relation.args], "==": [relation.args, relation.args[::-1]]}
    for small, large in orders.get(relation.op, [relation.args[::-1]]):
        if _same(small, body) or _same(small, size(body)):
            yield large
            continue
        linear = _at_time(goal, time, search)
        arranged = linear.arrange(small)
        for leaf in linear.leaves:
            if leaf.is_scalar and (_same(leaf, body) or _same(leaf, size(body))):
                zeros = dict.fromkeys(linear.leaves, ZERO)
                offset = _replaced(arranged, zeros)
                yield (large - offset) / (_replaced(arranged, zeros | {leaf: ONE}) - offset)


def _replaced(term: Term, values: dict[Term, Term]) -> Term:
    if term in values:
        return values[term] if term.is_scalar else 0 * term
    if term.op not in ("+", "-", "neg", "*", "inner"):
        return term
    return term.with_args(*(_replaced(arg, values) for arg in term.args))


def _same(a: Term, b: Term) -> bool:
    blank = Algebra()
    return a.is_scalar == b.is_scalar and blank.is_zero(blank.form(a - b))


def _sure_relations(goal: Goal, search: Search) -> list[Term]:
    """The random relations that hold on every path, with the quantified ones instantiated."""
    found: dict[Term, None] = {}
    for hypothesis in [h for h in goal.algebra.hypotheses if h.op in QUANTIFIED and not h.is_random]:
        for values in matches(goal, hypothesis):
            try:
                premises, conclusion = instance(hypothesis, values)
            except ClaimError:
                continue
            relations = [
                r for r in conjuncts(conclusion) if r.op in RELATIONS and r.op != "!=" and r.is_random
            ]
            if relations and all(_holds(goal, premise, search) for premise in premises):
                found |= dict.fromkeys(relations)
    return list(found)


def _holds(goal: Goal, formula: Term, search: Search) -> bool:
    try:
        search.as_given(goal.instead(formula))
    except (Stuck, ClaimError):
        return False
    return True


def _at_time(
    goal: Goal, time: Time, search: Search, is_leaf: Callable[[Term], bool] = lambda _: False
) -> Linear:
    return Linear(lambda term: _holds(goal, known(term, time), search), is_leaf)


@dataclass(frozen=True)
class Arrangement:
    terms: tuple[Term, ...]
    means: tuple[Term, ...]
    is_integrable: bool


def _arrangements(
    goal: Goal, time: Time, search: Search, *terms: Term, whole: Term | None = None
) -> list[Arrangement]:
    """Taken fully apart, or down to parts known to be integrable; those that need no proof come first."""

    def is_integrable(term: Term) -> bool:
        return term is not whole and term.is_random and goal.algebra.evident(apply("integrable", term, *time))

    found = []
    for linear in (_at_time(goal, time, search), _at_time(goal, time, search, is_integrable)):
        arranged = tuple(map(linear.arrange, terms))
        if whole not in linear.leaves:
            means = tuple(apply("mean", leaf, *time) for leaf in linear.leaves)
            found.append(Arrangement(arranged, means, all(map(is_integrable, linear.leaves))))
    return sorted(dict.fromkeys(found), key=lambda arrangement: not arrangement.is_integrable)
