"""The order in which an equation or an inequality is tried."""

from collections.abc import Iterator
from functools import partial

from proofs_checks.kernel.rules import Goal
from proofs_checks.language.terms import (
    BINDERS,
    INDEXED,
    ONE,
    PATH_BINDERS,
    RANGES,
    ZERO,
    Sort,
    Term,
    apply,
    conjuncts,
    equal,
    negate,
    subterms,
    variable,
)
from proofs_checks.search.documents.facts.clauses import clauses_of
from proofs_checks.search.documents.facts.known import Known, for_any, rewriting
from proofs_checks.search.documents.facts.nearness import is_close
from proofs_checks.search.documents.facts.reading import (
    guarded_powers,
    is_plain,
    names_in,
    sequence_terms,
    visible_parts,
)
from proofs_checks.search.documents.facts.scope import GLANCE, Effort, Scope, maybe
from proofs_checks.search.documents.facts.unfolding import Reach, Unfolding
from proofs_checks.search.documents.linear.classical import is_indicator, norm
from proofs_checks.search.documents.linear.combination import combination
from proofs_checks.search.documents.linear.events import is_event
from proofs_checks.search.documents.linear.functions import congruence
from proofs_checks.search.documents.linear.inequalities import (
    Method,
    by_algebra,
    hypotheses_for,
    patiently,
    with_repeats_as_numbers,
)
from proofs_checks.search.documents.linear.offers import Offer
from proofs_checks.search.documents.linear.pool import Pool, Stage
from proofs_checks.search.documents.linear.selection import by_selection
from proofs_checks.search.documents.moves.changes import (
    Attempt,
    by_both_sides,
    by_terms,
    changes,
    is_open,
)
from proofs_checks.search.documents.moves.cores import by_core, core_of
from proofs_checks.search.documents.moves.induction import (
    asks_for_induction,
    between_steps,
    inductions,
    is_unrolled,
    up_to,
)
from proofs_checks.search.documents.moves.lookup import looked_up
from proofs_checks.search.documents.moves.signs import (
    by_parts,
    is_sign,
    learn_assumed_signs,
    learn_of_parameters,
    settle_signs,
)
from proofs_checks.search.documents.moves.witnesses import at_extremum, at_failure, extrema
from proofs_checks.search.engine.paths import NORMALISE, Stuck


def attempts(scope: Scope, goal: Term, effort: Effort) -> Iterator[Attempt]:
    if scope.algebra.evident(negate(goal)):
        return
    if is_plain(goal) and not scope.allows(goal) and effort.depth >= 0:
        learn_of_parameters(scope)
        if _is_range_of_a_fact(scope, goal) and not scope.allows(goal):
            effort = GLANCE
    if (is_plain(goal) and scope.allows(goal)) or _is_explicit(goal):
        yield partial(_by_numbers, scope, goal, effort, by_algebra)
    # A strict one may fail on an edge of the parameters' range, which the samples miss.
    is_weak = goal.op in ("<=", ">=") and any(x.sort == Sort.REAL for x in goal.free)
    if is_plain(goal) and is_weak and scope.allows(goal) and effort.depth >= 0:
        yield lambda: scope.checked(goal, patiently(scope, Goal(hypotheses_for(scope, goal, ()), goal)))
    if is_plain(goal) and effort.depth >= 0:  # Rounding in a long term may also have misled the samples.
        yield partial(_by_numbers, scope, goal, effort, with_repeats_as_numbers)
    if goal.op == "!=":
        yield from (partial(_from, scope, goal, apply(op, *goal.args), effort) for op in "><")
        yield partial(looked_up, scope, goal)
        return
    if goal.is_random and not (start := _at_the_start(scope, goal)).is_random:
        yield lambda: Unfolding(scope).restated(scope.prove(start, effort), goal)
        return
    if events := [p.args[0] for p in visible_parts(goal) if is_event(p) and is_open(scope, p.args[0])]:
        yield partial(scope.split, events[0], lambda inner: inner.prove(goal, effort))
        return
    for always in (part.args[0] for part in visible_parts(goal) if is_event(part)):
        if negate(always) in scope.algebra.hypotheses and always.args[1].op == "implies":
            yield partial(at_failure, scope, goal, always, effort)
    if scope.parent is not None and (decided := _decided(scope, goal)) is not goal:
        yield lambda: scope.checked(goal, NORMALISE, scope.prove(decided, effort))
        return
    if is_sign(goal):
        learn_assumed_signs(scope)
    settle_signs(scope, goal)
    yield partial(_when_unfolded, _pool(scope, goal, effort))
    if effort.depth >= 0 and (base := next(_bases_in_doubt(scope, goal), None)) is not None:
        yield partial(scope.split, base > 0, lambda inner: inner.prove(goal, effort))
        return
    if goal.op == "==":
        yield from _by_arguments(scope, goal, effort)
        yield partial(_equation, scope, goal, effort)
        return
    if is_sign(goal) and goal.args[0].op in RANGES:
        yield partial(by_parts, scope, goal)
    pool, served = _pool(scope, goal, effort), list[Offer]()
    for stage in Stage:
        # The hint of a chain is that of each link, also of one that algebra settles.
        if stage == Stage.LINES and asks_for_induction(scope.work.sentence) and effort.depth > 0:
            yield from (
                partial(up_to, scope, goal, *each, effort.shallower) for each in inductions(scope, goal)
            )
        if pool.stage <= stage <= (Stage.FACTS if effort.depth < 0 else Stage.WIDE) and stage != Stage.AHEAD:
            yield partial(_combined, pool, stage, served, effort)
        if stage == Stage.FACTS and effort.depth >= 0:
            yield from _by_its_shape(pool, effort)
            if (core := maybe(core_of, scope, goal)) is not None:
                yield partial(by_core, scope, goal, core, effort)
    if is_sign(goal) and goal.args[0].op not in RANGES:
        yield partial(by_parts, scope, goal)
    elif effort.depth >= 0 and _has_step_of_numbers(scope, goal):
        yield lambda: _combined(Pool(scope, goal, has_numbers=True), Stage.FACTS, [], effort)
    yield partial(by_selection, pool, served, effort.steps, is_patient=effort.depth > 0)
    if effort.depth >= 0:
        yield from (partial(at_extremum, scope, goal, each, effort) for each in extrema(scope, goal)[:1])
    if effort.depth > 0:
        yield from changes(pool, effort.shallower)


def _by_its_shape(pool: Pool, effort: Effort) -> Iterator[Attempt]:
    """Moves that lose nothing, and leave a goal that is plainly simpler."""
    scope, goal = pool.scope, pool.goal
    indicators = (each for each in visible_parts(goal) if is_indicator(each) and not is_plain(each))
    signed = (each.args[0] for each in visible_parts(goal) if each.op == "sign" and not is_plain(each))
    conditions = [*(each.args[0] for each in indicators), *(case for a in signed for case in (a > 0, a < 0))]
    for condition in [each for each in conditions if is_open(scope, each)][:1]:
        yield partial(scope.split, condition, lambda inner: inner.prove(goal, effort))
    for each in inductions(scope, goal) if is_unrolled(goal) and not pool.time else ():
        yield partial(up_to, scope, goal, *each, Effort(effort.steps, 0))
    yield from (partial(up_to, scope, goal, *each, effort) for each in between_steps(scope, goal))
    if not _has_mean(goal):  # Means are added up as they stand.
        yield from by_both_sides(scope, goal, Effort(effort.steps, 0))
    yield from by_terms(pool, Effort(effort.steps, 0))


def _is_range_of_a_fact(scope: Scope, goal: Term) -> bool:
    """Whether it only compares indices, and is not what the line itself says."""
    is_own = any(is_plain(each) for each in conjuncts(scope.work.sentence.formula))
    return not is_own and bool(goal.free) and all(x.sort == Sort.INTEGER for x in goal.free)


def _is_explicit(goal: Term) -> bool:
    """Whether it is about sums or products of explicit terms, and about nothing else but numbers."""
    parts = list(subterms(goal))
    return (
        any(p.op in INDEXED for p in parts)
        and not names_in(goal)
        and all(p.sort != Sort.VECTOR for p in parts)
    )


def _at_the_start(scope: Scope, term: Term) -> Term:
    """With first terms and empty sums written out, which only look random."""
    if term.op == "sum" and term.is_scalar and not scope.algebra.form(term).terms:
        return ZERO
    if term.op in (*BINDERS, *PATH_BINDERS) or not term.is_random:
        return term
    inner = term.with_args(*(_at_the_start(scope, arg) for arg in term.args))
    return Unfolding(scope, reach=Reach.FIRST_TERMS)(inner) if term.op == "random" else inner


def _decided(scope: Scope, term: Term) -> Term:
    """Without the branches that the case at hand rules out."""
    if term.op in (*BINDERS, *PATH_BINDERS) or is_plain(term):
        return term
    if term.op == "if" and not is_plain(term.args[0]) and not is_open(scope, term.args[0]):
        return _decided(scope, term.args[1 if scope.algebra.evident(term.args[0]) else 2])
    parts = [_decided(scope, arg) for arg in term.args]
    if term.op == "*" and term.is_scalar and ZERO in parts and parts != [*term.args]:
        return ZERO
    return term.with_args(*parts)


def _has_step_of_numbers(scope: Scope, goal: Term) -> bool:
    """Whether a recursion of numbers could be applied inside a square or a function."""
    unfolding = Unfolding(scope, reach=Reach.NUMBERS)
    return any(
        term.is_scalar and base.terms and unfolding(term) is not term
        for term, base, _ in sequence_terms(goal)
    )


def _pool(scope: Scope, goal: Term, effort: Effort) -> Pool:
    lemmas, is_glance = sum(clause.is_lemma for clause in scope.clauses), effort.depth < 0
    pool = scope.for_now(("pool", goal, lemmas, is_glance), partial(Pool, scope, goal))
    if is_glance:
        pool.takes = partial(is_close, goal)
    pool.rejected.clear()
    return pool


def _by_numbers(scope: Scope, goal: Term, effort: Effort, method: Method) -> Known:
    problem = Goal(hypotheses_for(scope, goal, ()), goal)
    return scope.checked(goal, method(scope, problem, effort.steps))


def _from(scope: Scope, goal: Term, stronger: Term, effort: Effort) -> Known:
    return scope.checked(goal, NORMALISE, scope.prove(stronger, effort))


def _when_unfolded(pool: Pool) -> Known:
    scope, goal, unfolding = pool.scope, pool.goal, pool.unfolding
    if not scope.algebra.evident(unfolding(goal)):
        raise Stuck
    equations = unfolding.equations(goal)
    return scope.checked(goal, rewriting(equations, NORMALISE), *equations)


def _bases_in_doubt(scope: Scope, goal: Term) -> Iterator[Term]:
    """Each q that may be 0, if its powers are summed or assumed. Normal forms relate them where q > 0."""
    assumed = (each.conclusion for each in scope.clauses if each.sentence is None)
    sums = (part for part in visible_parts(goal) if part.op == "sum")
    bases = {power.args[0] for term in (*assumed, *sums) for power in guarded_powers(term)}
    for base in dict.fromkeys(power.args[0] for power in guarded_powers(goal)):
        is_due = base in bases and base.free <= goal.free and is_open(scope, base > 0)
        if is_due and (known := maybe(scope.prove, base >= 0)) is not None:
            scope.learn(known)
            yield from [base] * is_open(scope, base > 0)


def _by_arguments(scope: Scope, goal: Term, effort: Effort) -> Iterator[Attempt]:
    """Where the sides differ in one argument of a function, and that holds a mean or a sum."""

    def differing(left: Term, right: Term) -> Iterator[tuple[Term, Term, Term]]:
        is_alike = (left.op, left.value, len(left.args)) == (right.op, right.value, len(right.args))
        if is_alike and left.op not in (*BINDERS, *PATH_BINDERS):
            pairs = [(a, b) for a, b in zip(left.args, right.args, strict=True) if a is not b]
            for a, b in pairs if len(pairs) == 1 else ():
                yield from (
                    differing(a, b)
                    if left.op in ("+", "-", "neg", "*", "/") or a.op == b.op == "norm"
                    else [(left, a, b)]
                )

    def prove(a: Term, b: Term) -> Known:
        return scope.checked(
            goal, NORMALISE, congruence(scope, scope.prove(equal(a, b), effort), goal.args[0], a)
        )

    for function, a, b in differing(*goal.args):
        if a.is_scalar == b.is_scalar and any(part.op in ("mean", "sum") for part in visible_parts(a - b)):
            yield from (partial(prove, a, each) for each in (b, -b)[: 1 + (function.op in ("norm", "abs"))])


def _equation(scope: Scope, goal: Term, effort: Effort) -> Known:
    left, right = goal.args
    if left.is_scalar:
        return scope.checked(
            goal, NORMALISE, *(scope.prove(each, effort) for each in (left <= right, left >= right))
        )
    if any(part.op in ("mean", "sum") and not part.is_scalar for part in visible_parts(goal)):
        # Against a fixed vector the means and sums stand linearly.
        v = scope.kept(("direction", goal), partial(scope.work.new_variable, variable("v", Sort.VECTOR)))
        along = scope.prove(apply("inner", v, left - right) <= 0, effort)
        (clause,) = clauses_of(for_any(v, along))
        square = scope.follows(
            norm(left - right) ** 2 <= 0, (ONE, clause.proved_at((left - right,), scope.prove))
        )
    else:
        square = scope.prove(norm(left - right) ** 2 <= 0, effort)
    short = scope.checked(norm(left - right) <= 0, NORMALISE, square)
    return scope.by_axiom("same_vector", left, right, given=[short])


def _combined(pool: Pool, stage: Stage, served: list[Offer], effort: Effort) -> Known:
    is_new, count = stage > pool.stage, len(pool.offers)
    pool.grow(stage)
    if is_new and len(pool.offers) == count:
        raise Stuck
    if stage == Stage.LINES and effort.depth >= 0:
        facts = (offer.relation for offer in pool.usable if offer.clause and not offer.clause.is_lemma)
        for relation in (pool.unfolding(pool.goal), *facts):
            settle_signs(pool.scope, relation)
    # The step of an induction usually rests on its hypothesis and one recursion.
    is_step = any(o.clause and o.clause.sentence is None and _has_mean(o.relation) for o in pool.usable)
    narrow = pool.narrowed() if stage == Stage.LINES and is_step else None
    return (narrow and maybe(combination, narrow)) or combination(pool, served)


def _has_mean(term: Term) -> bool:
    return any(part.op == "mean" for part in visible_parts(term))
