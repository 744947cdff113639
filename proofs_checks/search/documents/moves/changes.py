"""Moves that change the goal: cases, induction, squares, logarithms, and comparing term by term."""

from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from proofs_checks.kernel.forms import Form, factored, integer_power
from proofs_checks.language.terms import (
    RANGES,
    RELATIONS,
    ZERO,
    Term,
    apply,
    negate,
)
from proofs_checks.search.documents.facts.known import Known
from proofs_checks.search.documents.facts.matching import instances
from proofs_checks.search.documents.facts.reading import (
    free_parts,
    is_plain,
    is_state,
    limits,
    sequence_terms,
    small_and_large,
    visible_parts,
)
from proofs_checks.search.documents.facts.scope import GLANCE, Effort, Scope, maybe
from proofs_checks.search.documents.linear import summing
from proofs_checks.search.documents.linear.classical import (
    from_squares,
    replaced,
    squared_term,
)
from proofs_checks.search.documents.linear.combination import combination
from proofs_checks.search.documents.linear.events import is_event
from proofs_checks.search.documents.linear.functions import monotone
from proofs_checks.search.documents.linear.offers import Offer
from proofs_checks.search.documents.linear.pool import Pool
from proofs_checks.search.documents.linear.selection import by_selection
from proofs_checks.search.documents.moves.induction import (
    at_any_step,
    by_invariant,
    inductions,
    recursions,
    up_to,
)
from proofs_checks.search.engine.paths import NORMALISE
from proofs_checks.search.forms.shapes import term_of

Attempt = Callable[[], Known]
_RISING = ("sqrt", "log", "exp", "**")
MOST_CASES, MOST_FACTS = 2, 2
LATE_STEPS = 100
PRODUCT_STEPS = 300  # enough to multiply two facts


def is_open(scope: Scope, condition: Term) -> bool:
    return not any(scope.algebra.evident(case) for case in (condition, negate(condition)))


def by_both_sides(scope: Scope, goal: Term, effort: Effort) -> Iterator[Attempt]:
    """Roots and norms are compared by their squares, and exponentials by their logarithms."""
    sides = small_and_large(goal)

    def by_squares() -> Known:
        scope.prove(sides[1] >= 0, GLANCE)
        return from_squares(scope, goal, scope.prove(goal.with_args(*map(squared_term, goal.args)), effort))

    def by_logarithms() -> Known:
        logarithms = goal.with_args(*(apply("log", side) for side in goal.args))
        plain = goal.with_args(*(term_of(scope.algebra.form(side)) for side in logarithms.args))
        given = [scope.checked(logarithms, NORMALISE, scope.prove(plain, effort))]
        return scope.by_axiom("drop_log", goal, given=given)

    roots = [factor for side in sides for factor in _factors(side) if factor.op == "sqrt"]
    has_root = not all(map(is_plain, roots)) or (bool(roots) and effort.depth > 0)
    if has_root or (sides[0].op == "norm" and sides[1].op not in ("+", "-")):
        yield by_squares
    exponents = (e for side in sides for _, e in factored(scope.algebra.form(side))[1] if isinstance(e, Form))
    if any(is_state(atom) for e in exponents for atom in e.atoms) and all(
        len(scope.algebra.form(side).terms) == 1 and scope.algebra.evident(side > 0) for side in sides
    ):
        yield by_logarithms


def by_terms(pool: Pool, effort: Effort) -> Iterator[Attempt]:
    """Where each side is made of sums over one range, and of nothing else."""
    sums, rest = [total for side in pool.goal.args for total in _linear_sums(side)], pool.goal
    for total in sums:
        rest = replaced(rest, total, ZERO)
    if len({*map(limits, sums)}) == 1 and not any(pool.scope.algebra.form(side).terms for side in rest.args):
        yield from (partial(_with, pool, offers) for offers in islice(_term_by_term(pool, effort), 1))


def _factors(term: Term) -> list[Term]:
    return [each for arg in term.args for each in _factors(arg)] if term.op in ("*", "/") else [term]


def changes(pool: Pool, effort: Effort) -> Iterator[Attempt]:
    scope, goal = pool.scope, pool.goal
    by_induction = iter([partial(up_to, scope, goal, *each, effort) for each in inductions(scope, goal)])
    is_recursive = any(term.name in recursions(scope) for term, _, _ in sequence_terms(goal))
    is_one_step = len({offset for _, base, offset in sequence_terms(goal) if base.terms}) > 1
    is_link = scope.work.sentence.kind == "step" and not any(
        part.op in RANGES for part in visible_parts(goal)
    )
    # One whose sides are both about step t seldom needs an induction, so that waits for a later round.
    if is_link and effort.steps < LATE_STEPS and all(map(_has_step, goal.args)):
        is_one_step = True
    if any(is_event(body) for body in pool.opened.values()):
        yield from (partial(_with, pool, offers) for offers in _on_paths(pool, effort))
    yield from by_both_sides(scope, goal, Effort(effort.steps, effort.depth + 1))
    yield from _by_monotony(pool, effort)
    yield from (partial(_with, pool, offers) for offers in _with_remainder(pool, effort))
    if is_recursive and not is_one_step and not pool.time:
        yield from by_induction
    for condition in list(dict.fromkeys(_conditions(pool)))[:MOST_CASES]:
        yield partial(scope.split, condition, lambda inner: inner.prove(goal, effort))
    yield from (partial(_with, pool, offers) for offers in _on_paths(pool, effort))
    yield from (partial(_with, pool, offers) for offers in _term_by_term(pool, effort))
    # A step from t to t + 1 that needs an induction says so. Unasked, one would only spread an earlier slip.
    if not (is_link and is_one_step):
        yield from by_induction
        yield partial(by_invariant, scope, goal, effort)
    yield partial(at_any_step, scope, goal, effort)


def _has_step(term: Term) -> bool:
    return any(base.terms for _, base, _ in sequence_terms(term))


def _with_remainder(pool: Pool, effort: Effort) -> Iterator[Callable[[], list[Offer]]]:
    """Summation by parts: differences with growing weights need an induction that keeps their last term."""
    scope, (small, large) = pool.scope, small_and_large(pool.goal)

    def guess(claim: Term, last: Term, induction: tuple[Term, Term, Term]) -> list[Offer]:
        sign = _proved(scope, last >= 0, effort)
        known = up_to(scope, claim, *induction, Effort(max(effort.steps, PRODUCT_STEPS), effort.depth))
        return [Offer(claim, lambda: known, 0.1), sign]

    for total in _linear_sums(small):
        if (last := maybe(summing.last_remainder, scope, total)) is not None:
            claim = replaced(small, total, total + last) <= large
            yield from (partial(guess, claim, last, each) for each in inductions(scope, claim))


def _by_monotony(pool: Pool, effort: Effort) -> Iterator[Attempt]:
    """Where both sides apply the same rising function, such as a root, its arguments are compared."""

    def prove(claim: Term) -> Known:
        offer = _proved(pool.scope, claim, Effort(effort.steps, effort.depth + 1))
        pool.suggest([offer])
        return by_selection(pool, [pool.offers[claim]], max(effort.steps, pool.scope.work.routine.steps) + 1)

    def like(term: Term, side: Term, other: Term) -> list[Term]:
        own = (part for part in visible_parts(side) if part not in visible_parts(other))
        return [part for part in own if part.op == term.op and part.args[1:] == term.args[1:]]

    small, large = small_and_large(pool.goal)
    for a in (part for part in visible_parts(small) if part.op in _RISING and not is_plain(part)):
        left, right = like(a, small, large), like(a, large, small)
        if a in left and len(left) == len(right) and all(each.op != "number" for each in a.args[1:]):
            yield from (partial(prove, a.args[0] <= b.args[0]) for b in right)
    # One that only the larger side has may stand for a like one in a fact.
    for b in (
        part for part in visible_parts(large) if part.op in ("sqrt", "log") and not like(part, small, large)
    ):
        others = [each for each in pool.visible(b.op) if each not in visible_parts(pool.goal)]
        yield from (
            partial(_with, pool, partial(_rising, pool.scope, a <= b, effort)) for a in others[-MOST_FACTS:]
        )


def _rising(scope: Scope, claim: Term, effort: Effort) -> list[Offer]:
    order = claim.with_args(*(side.args[0] for side in claim.args))
    known = monotone(scope, claim, scope.prove(order, effort))
    return [Offer(claim, lambda: known, 0.1)]


def _conditions(pool: Pool) -> Iterator[Term]:
    """The cases that earlier lines have told apart, and the conditions in the goal."""
    scope, cited = pool.scope, pool.scope.work.sentence.cites
    lines = (c for c in scope.clauses[::-1] if c.sentence and c.sentence.needs_proof and not c.is_lemma)
    found = []
    for clause in sorted(lines, key=lambda each: each.sentence not in cited):
        conditions = clause.sentence.conditions if clause.sentence else ()
        for premise in (each for each in clause.premises if each in conditions and each.op in RELATIONS):
            if not all(side.sort == "integer" for side in premise.args):
                # A case on the parameters fails at some samples, which must not rule out a cited line.
                loose = replace(clause, premises=()) if clause.sentence in cited else clause
                found += [clause.at(values, premise) for values in instances(scope, loose, pool.at_hand)[:1]]
    found += [part.args[0] for part in visible_parts(pool.goal) if part.op == "if" and not is_plain(part)]
    for condition in found:
        if is_open(scope, condition) and negate(condition) not in found[: found.index(condition)]:
            yield condition


def _with(pool: Pool, guess: Callable[[], list[Offer]]) -> Known:
    offers, alone = guess(), Pool(pool.scope, pool.goal)
    alone.suggest(offers)  # They often suffice, and the pool may be full by now.
    if (known := maybe(combination, alone)) is not None:
        return known
    pool.suggest(offers)
    return combination(pool)


def _proved(scope: Scope, claim: Term, effort: Effort) -> Offer:
    known = scope.prove(claim, effort)
    return Offer(claim, lambda: known, 0.1)


def _on_paths(pool: Pool, effort: Effort) -> Iterator[Callable[[], list[Offer]]]:
    """Without its means the goal may hold on every path, at least once a bound on a mean is taken off."""
    scope, (small, large) = pool.scope, small_and_large(pool.goal)
    form = scope.algebra.form

    def means(term: Term) -> list[Term]:
        return [p for p in visible_parts(term) if p.op == "mean" and p.is_scalar and p in pool.opened]

    def opened(term: Term, kept: Container[Term] = ()) -> Term:
        if term in pool.opened and term.is_scalar and term not in kept:
            return pool.opened[term]
        is_linear = term.op in ("+", "-", "neg", "*", "/")
        return term.with_args(*(opened(arg, kept) for arg in term.args)) if is_linear else term

    def rest(term: Term) -> Term:
        for mean in means(term):
            term = replaced(term, mean, ZERO)
        return term

    if not means(pool.goal) or opened(large - small) is large - small:
        return
    claims = []
    for offer in (each for each in pool.usable if each.clause and means(each.relation)):
        low, high = small_and_large(offer.relation)
        if low.is_scalar and form(rest(high - low)).terms and form(rest(large - small)).terms:
            ratio = form(rest(large - small)) * integer_power(*factored(form(rest(high - low))), -1)
            if len(factored(ratio)[1]) <= len(factored(form(rest(large - small)))[1]) + 1 and is_plain(
                term_of(ratio)
            ):
                claims.append(opened(small) + term_of(ratio) * opened(high - low) <= opened(large))
    claims = [*claims[:MOST_FACTS], opened(small) <= opened(large)]
    # A mean may also be a level that the other side is compared with.
    levels = {part for mean in means(pool.goal) for part in free_parts(mean.args[0]) if part.op == "mean"}
    claims += [opened(small, levels) <= opened(large, levels)]
    for claim in dict.fromkeys(claims):
        yield lambda claim=claim: [_proved(scope, claim, effort)]  # type: ignore[misc]


def _term_by_term(pool: Pool, effort: Effort) -> Iterator[Callable[[], list[Offer]]]:
    """Sums over one range are compared by their terms, alone or each with its share of the rest."""
    scope, sides = pool.scope, small_and_large(pool.goal)
    ranges: dict[tuple[Form, ...], list[Term]] = {}
    for total in dict.fromkeys(each for side in sides for each in _linear_sums(side)):
        ranges.setdefault(limits(total), []).append(total)

    def inside(term: Term, sums: list[Term], has_share: bool) -> Term:
        if term in sums:
            return summing.summand(scope, term)
        holders = [arg for arg in term.args if not set(sums).isdisjoint(_linear_sums(arg))]
        if set(sums).isdisjoint(_linear_sums(term)):
            return term / (sums[0].args[3] - sums[0].args[2] + 1) if has_share else ZERO
        moving = term.args if term.op in ("+", "-") else holders[:1]
        return term.with_args(*(inside(arg, sums, has_share) if arg in moving else arg for arg in term.args))

    def guess(total: Term, claim: Term) -> list[Offer]:
        return list(summing.summed(scope, total, _proved(scope.within(total)[1], claim, effort)))

    for sums in ranges.values():
        is_shared = all(not set(sums).isdisjoint(_linear_sums(side)) for side in sides)
        ways = [False] * is_shared + [True] * (len(ranges) == 1)
        for claim in dict.fromkeys(
            inside(sides[0], sums, way) <= inside(sides[1], sums, way) for way in ways
        ):
            yield partial(guess, sums[0], claim)


def _linear_sums(term: Term) -> list[Term]:
    """The sums of numbers that are neither divisors nor inside a function."""
    if term.op == "sum" and term.is_scalar:
        return [term]
    operands = term.args[:1] if term.op == "/" else term.args if term.op in ("+", "-", "neg", "*") else ()
    return [each for arg in operands for each in _linear_sums(arg)]
