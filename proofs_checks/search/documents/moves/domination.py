"""Bounds on the size of a term, and the rule that a term below an integrable one is integrable."""

from collections.abc import Callable, Iterator, Sequence

from proofs_checks.kernel.expectation import Time, size
from proofs_checks.kernel.facts import Step
from proofs_checks.language.terms import ONE, ZERO, Term, apply
from proofs_checks.search.documents.facts.known import Known, on_every_path, rewriting
from proofs_checks.search.documents.facts.reading import (
    index_of,
    is_known,
    names_in,
    sequence_terms,
    visible_parts,
)
from proofs_checks.search.documents.facts.scope import Effort, Scope, maybe, surplus_of
from proofs_checks.search.documents.linear.classical import is_indicator, replaced
from proofs_checks.search.documents.linear.combination import Allowance, Bound, upper_bound
from proofs_checks.search.documents.linear.functions import exponentials
from proofs_checks.search.documents.linear.inequalities import standard
from proofs_checks.search.documents.linear.pool import Pool, Stage
from proofs_checks.search.documents.linear.summing import summand
from proofs_checks.search.documents.linear.vectors import sum_triangle, triangle
from proofs_checks.search.documents.moves.induction import by_invariant, recursions
from proofs_checks.search.documents.moves.signs import settle_signs
from proofs_checks.search.engine.paths import NORMALISE, Stuck
from proofs_checks.search.forms.shapes import added

GUESS = Effort(60, 0)


def dominated(
    scope: Scope, body: Term, time: Time, bound: Term, leaves: Sequence[Term], *needs: Known
) -> Known:
    """By `needs` the body is evidently no larger in size than the bound, a combination of the leaves."""
    pathwise = on_every_path(scope.checked(size(body) <= size(bound), NORMALISE, *needs))
    means = (apply("mean", leaf, *time) for leaf in leaves)
    return scope.by_axiom("dominated", apply("mean", body, *time), bound, *means, given=[pathwise])


def as_unfolded(
    scope: Scope,
    body: Term,
    time: Time,
    bound: Term,
    leaves: Sequence[Term],
    equations: Callable[[Term], list[Known]],
) -> Known:
    """The body is the bound, once the equations have been applied to it."""
    used = equations(body)
    same = scope.checked(size(body) <= size(bound), rewriting(used, NORMALISE), *used)
    return dominated(scope, body, time, bound, leaves, same)


def below(
    scope: Scope, body: Term, time: Time, known: Known, bound: Term, leaves: Sequence[Term], *signs: Known
) -> Known:
    """`known` has the surplus of `size(body) <= bound`. `signs` may be needed to see that."""
    relation = size(body) <= bound
    small = scope.combined(relation, surplus_of(known), [known, *signs])
    positive = scope.evident(bound >= 0) or scope.combined(
        bound >= 0, surplus_of(small) + size(body), [small]
    )
    return dominated(scope, body, time, bound, leaves, small, positive)


def bound_of(scope: Scope, term: Term, allowance: Allowance, points: Sequence[Term] | None = None) -> Bound:
    """An upper bound on a number. With `points` it tries harder, and takes facts at those points too."""
    if (known := scope.evident(term <= 0)) is not None:
        return Bound(known, ZERO, ())
    settle_signs(scope, term)
    pool = scope.for_now(("bound", term, len(scope.clauses), points is None), lambda: Pool(scope, term <= 0))
    pool.rejected.clear()
    pool.at_hand.points += points or ()
    for stage in (Stage.LINES, Stage.FACTS, Stage.AHEAD if points is None else Stage.CLASSICAL):
        if stage < pool.stage:
            continue
        pool.grow(stage)
        for offer in (each for each in pool.usable if each.clause and term in visible_parts(each.relation)):
            settle_signs(scope, offer.relation)  # A step size may stand beside the term.
        narrow = pool.narrowed() if stage == Stage.LINES and term.op == "mean" else None
        for each in filter(None, (narrow, pool)):
            if (bound := maybe(upper_bound, each, allowance)) is not None:
                return bound
    raise Stuck


def size_of_product(scope: Scope, product: Term, u: Term, v: Term) -> Known:
    relation = size(product) <= size(u) * size(v)
    if (known := scope.evident(relation)) is not None:
        return known
    if u.is_scalar and v.is_scalar:
        return standard(scope, "size of a product", a=u, b=v)
    if product.op != "inner":
        return scope.prove(relation, GUESS)
    schwarz = scope.by_axiom("cauchy_schwarz", u, v)
    return scope.checked(relation, Step("cases", (product >= 0,), (NORMALISE, NORMALISE)), schwarz)


def bounded(scope: Scope, term: Term, time: Time) -> Known:
    """`size(term) <= bound`, for some bound that is known at the time."""
    found = scope.for_now(
        ("bounded", term, time, scope.work.routine), lambda: maybe(_bounded, scope, term, time)
    )
    if found is None:
        raise Stuck
    return found


def if_bounded(scope: Scope, body: Term, time: Time) -> Known:
    known = bounded(scope, body, time)
    return below(scope, body, time, known, known.formula.args[1], [])


def _bounded(scope: Scope, term: Term, time: Time) -> Known:
    if is_known(scope.algebra, term, time):
        return Known(size(term) <= size(term), NORMALISE)
    if term.op == "exp":
        return _exponential(scope, term, time)
    if is_indicator(term):
        return scope.checked(size(term) <= 1, Step("cases", term.args[:1], (NORMALISE, NORMALISE)))
    if term.op == "sum":
        return _sum(scope, term, time)
    if term.op in ("+", "-") and any(part.op == "sum" for part in visible_parts(term)):
        first, second = term.args[0], term.args[1] if term.op == "+" else -term.args[1]
        parts = [bounded(scope, arg, time) for arg in term.args]
        limit = added(each.formula.args[1] for each in parts)
        return scope.follows(
            size(term) <= limit, *((ONE, each) for each in (triangle(scope, first, second), *parts))
        )
    for guess in _guesses(scope, term, time):
        if (known := maybe(scope.prove, size(term) <= guess, GUESS)) is not None:
            return known
    if term.op == "/" and is_known(scope.algebra, term.args[0], time):
        return _reciprocal(scope, term, time)
    if term.op in ("*", "inner") and (known := maybe(_product, scope, term, time)) is not None:
        return known
    allowance = Allowance(time)
    if (bound := maybe(bound_of, scope, size(term), allowance)) is not None:
        return bound.known
    if not term.is_scalar or scope.algebra.evident(term >= 0):
        raise Stuck
    high, low = (bound_of(scope, side, allowance) for side in (term, -term))
    relation = size(term) <= apply("max", high.value, low.value)
    inner = scope.given(high.known.formula).given(low.known.formula)
    return _discharged(scope, inner.prove(relation, GUESS), high.known, low.known)


def _discharged(scope: Scope, known: Known, *facts: Known) -> Known:
    """From what was proved given the facts, one after the other."""
    scopes = [scope]
    for fact in facts[:-1]:
        scopes.append(scopes[-1].given(fact.formula))
    for outer, fact in zip(scopes[::-1], facts[::-1], strict=True):
        implication = outer.implication(fact.formula, known)
        known = Known(
            known.formula, Step("use", (implication.formula,), (NORMALISE,) * 2), (implication, fact)
        )
    return known


def _sum(scope: Scope, total: Term, time: Time) -> Known:
    index, inner = scope.within(total)
    each = bounded(inner, summand(scope, total), time)
    sums = [apply("sum", index, side, *total.args[2:]) for side in each.formula.args]
    summed = scope.by_axiom("sum_up", each.formula, *sums, given=[scope.over_range(total, each)])
    return scope.follows(size(total) <= sums[1], (ONE, sum_triangle(scope, total).justify()), (ONE, summed))


def _exponential(scope: Scope, term: Term, time: Time) -> Known:
    """Its exponent need only be bounded above."""
    (exponent,) = term.args
    has_sum = any(part.op == "sum" for part in visible_parts(exponent))
    if not has_sum and (high := maybe(bound_of, scope, exponent, Allowance(time))) is not None:
        order = high.known
    else:
        inner = bounded(scope, exponent, time)
        signed = scope.checked(exponent <= size(exponent), Step("cases", (exponent >= 0,), (NORMALISE,) * 2))
        order = scope.follows(exponent <= inner.formula.args[1], (ONE, signed), (ONE, inner))
    known = exponentials(scope, order)
    return scope.checked(size(term) <= known.formula.args[1], NORMALISE, known)


def _product(scope: Scope, term: Term, time: Time) -> Known:
    first, second = (bounded(scope, arg, time) for arg in term.args)
    whole, (a, b) = size_of_product(scope, term, *term.args), map(size, term.args)
    total = surplus_of(whole) + b * surplus_of(first) + (surplus_of(first) + a) * surplus_of(second)
    return scope.combined(
        size(term) <= first.formula.args[1] * second.formula.args[1], total, [whole, first, second]
    )


def _reciprocal(scope: Scope, term: Term, time: Time) -> Known:
    """A divisor may be bounded below by the facts, or by its first value, as an adaptive step's is."""
    top, divisor = term.args
    start, known = divisor, recursions(scope)
    for part, _, _ in sequence_terms(divisor):
        start = (
            replaced(start, part, known[part.name].at(known[part.name].first))
            if part.name in known
            else start
        )
    if start is divisor:
        low = bound_of(scope, -divisor, Allowance(time))
        least, fact = -low.value, low.known
    else:
        least = Pool(scope, start <= 0).unfolding(start)
        fact = by_invariant(scope, divisor >= least)
    if not is_known(scope.algebra, least, time):
        raise Stuck
    scope.learn(scope.prove(least > 0))
    return _discharged(scope, scope.given(fact.formula).prove(size(term) <= size(top) / least, GUESS), fact)


def _guesses(scope: Scope, term: Term, time: Time) -> Iterator[Term]:
    """A term that is normalised or cut off may be at most 1, or the level of the cut."""
    parts = visible_parts(term)
    listed = (names_in(each.conclusion) for each in scope.clauses if each.conclusion.op == "or")
    if term.op == "random" and frozenset({term.name}) in listed:  # It may be a coin.
        yield ONE
    cuts = [
        p
        for p in parts
        if p.op in ("if", "min", "max", "sin", "cos", "sign", "tanh") or (p.op == "/" and p.args[1].is_random)
    ]
    if (
        cuts
        and term.op not in ("+", "-")
        and all(p.op != "call" or index_of(p) is not None or not p.is_scalar for p in parts)
    ):
        yield ONE
        operands = (arg for cut in cuts for arg in (cut.args[0].args if is_indicator(cut) else cut.args))
        levels = (arg for arg in operands if arg.is_scalar and is_known(scope.algebra, arg, time))
        yield from dict.fromkeys(size(level) for level in levels if level.op != "number")
