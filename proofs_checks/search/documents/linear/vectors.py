"""Young's and the triangle inequality, for the sums of vectors or numbers whose size a goal speaks of."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations

from proofs_checks.kernel.expectation import size
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import canonical, factored, integer_power
from proofs_checks.language.terms import BINDERS, ONE, PATH_BINDERS, Term, apply, conjuncts
from proofs_checks.search.documents.facts.known import Known
from proofs_checks.search.documents.facts.reading import is_plain, small_and_large
from proofs_checks.search.documents.facts.scope import Scope, maybe, surplus_of
from proofs_checks.search.documents.linear.classical import TWO, completed_squares, norm, square
from proofs_checks.search.documents.linear.inequalities import standard
from proofs_checks.search.documents.linear.means import times
from proofs_checks.search.documents.linear.offers import (
    Offer,
    Parts,
    collected,
    expanded,
    is_state_power,
    state_parts,
)
from proofs_checks.search.documents.linear.summing import summand
from proofs_checks.search.engine.paths import NORMALISE
from proofs_checks.search.forms.shapes import added, is_vector, term_of

MOST_SUMMANDS, MOST_SIZES, MOST_BOUNDS = 4, 8, 3


def _splits(term: Term) -> Iterator[list[Term]]:
    """A multiple of the term as a sum of two, of three and so on, as it is written."""
    if term.op == "neg" or (term.op == "/" and not term.is_scalar):
        yield from _splits(term.args[0])
    elif term.op == "*" and (is_plain(term.args[0]) or not term.args[1].is_scalar):
        yield from _splits(term.args[1])
    else:
        parts = [term]
        while parts[0].op in ("+", "-") and len(parts) < MOST_SUMMANDS:
            first, second = parts[0].args
            parts = [first, second if parts[0].op == "+" else -second, *parts[1:]]
            yield parts


def youngs(term: Term) -> Iterator[Offer]:
    """The squares by which that of a sum of n terms falls short of n times the sum of theirs."""
    for u, v in dict.fromkeys(pair for parts in _splits(term) for pair in combinations(parts, 2)):
        yield square(u - v if u.is_scalar else norm(u - v))


def squares_left(scope: Scope, surplus: Term, bounds: Iterable[Term]) -> Iterator[Offer]:
    """Young's inequality with any weight: the squares that remain once a bound on a squared norm is used."""
    form = scope.algebra.form
    wanted, rests = state_parts(form(surplus)), []
    for small, large in (each.args for each in bounds if each.op == "<=" and each.args[0].op == "**"):
        own, theirs = state_parts(form(small)), state_parts(form(large))
        shared = [
            key for key in theirs if key and key not in own and key in wanted and factored(theirs[key])[0]
        ]
        if small.args[0].op == "norm" and shared and len(own) > 1 and not own.keys().isdisjoint(wanted):
            weight = canonical(wanted[shared[0]] * integer_power(*factored(theirs[shared[0]]), -1))
            rests += [form(surplus) - weight * form(large - small)] * scope.allows(term_of(weight) > 0)
    for rest in [*dict.fromkeys(rests)][:MOST_BOUNDS]:
        yield from completed_squares(scope, state_parts(rest))


def unsquared(term: Term) -> Iterator[Term]:
    """What stands inside each norm or modulus that is not squared."""
    if term.op in ("norm", "abs") and not is_plain(term):
        yield term.args[0]
    elif term.op not in (*BINDERS, *PATH_BINDERS) and not (term.op == "**" and term.args[1] is TWO):
        yield from (found for arg in term.args for found in unsquared(arg))


def triangles(
    scope: Scope, own: Sequence[Term], others: Iterable[Term], unfolded: Callable[[Term], Term]
) -> Iterator[Offer]:
    """For the goal's `own` terms as they are written, and as combinations of two or three of the others."""
    form = scope.algebra.form
    splits = [
        parts[:2] for term in own for way in dict.fromkeys([term, unfolded(term)]) for parts in _splits(way)
    ]
    terms = list({form(size(each)): each for each in map(unfolded, [*own, *others])}.values())[:MOST_SIZES]
    for term in terms if own else ():
        like = [each for each in terms if each is not term and each.is_scalar == term.is_scalar]
        for chosen in (*combinations(like, 2), *combinations(like, 3)):
            parts = _as_combination(scope, term, chosen)
            splits += [[added(parts[:k]), parts[k]] for k in range(1, len(parts))]
    for u, v in dict.fromkeys(map(tuple, splits)):
        yield Offer(size(u + v) <= size(u) + size(v), partial(triangle, scope, u, v), 1, is_own=True)


def _as_combination(scope: Scope, term: Term, others: Sequence[Term]) -> list[Term]:
    """A multiple of each of the others, so that they add up to the term; or else nothing."""

    def coordinates(each: Term) -> Parts:
        form = scope.algebra.form(each)
        found = collected(
            expanded(form), is_state_power if each.is_scalar else lambda atom, _: is_vector(atom)
        )
        return {key: c for key, c in found.items() if factored(c)[0]}

    parts: list[Term] = []
    left = [*others]
    while left:
        own = ((each, key, c) for each in left for key, c in coordinates(each).items())
        alone = (found for found in own if all(e is found[0] or found[1] not in coordinates(e) for e in left))
        if (pivot := next(alone, None)) is None:
            return []
        other, key, c = pivot
        if (wanted := coordinates(added([term, *(-part for part in parts)])).get(key)) is None:
            return []
        parts.append(term_of(canonical(wanted * integer_power(*factored(c), -1))) * other)
        left.remove(other)
    return parts if scope.algebra.is_zero(scope.algebra.form(term - added(parts))) else []


def roots(scope: Scope, own: Sequence[Term], offer: Offer) -> Iterator[Offer]:
    """A bound on a square is one on the size itself."""
    form, (small, large) = scope.algebra.form, small_and_large(offer.relation)
    for term in own if small.is_scalar and offer.relation.op != "==" else ():
        if form(size(term) ** 2) == form(small):
            relation = size(term) <= apply("sqrt", large)
            yield Offer(relation, partial(_root, scope, relation, offer), offer.cost + 0.5, is_own=True)


def _root(scope: Scope, relation: Term, offer: Offer) -> Known:
    known = offer.justify()
    (side, root), square = relation.args, relation.args[0] ** 2 <= relation.args[1].args[0]
    given = [
        scope.follows(each, (ONE, known), *rest)
        for each, rest in ((square, ()), (root.args[0] >= 0, [(ONE, Known(side**2 >= 0, NORMALISE))]))
    ]
    return scope.checked(
        relation, NORMALISE, scope.by_axiom("take_power", square, ONE / 2, given=given), given[1]
    )


def triangle(scope: Scope, u: Term, v: Term) -> Known:
    a, b, c = size(u), size(v), size(u + v)
    if u.is_scalar:
        return standard(scope, "triangle", a=u, b=v)
    schwarz = scope.by_axiom("cauchy_schwarz", u, v)
    denial = c - (a + b)
    total = denial * (denial + 2 * (a + b)) + 2 * surplus_of(schwarz.part(conjuncts(schwarz.formula)[0]))
    closings = (Step("combine", (total,)), NORMALISE)
    found = (maybe(scope.checked, c <= a + b, Step("contradict", (), (each,)), schwarz) for each in closings)
    return scope.evident(c <= a + b) or next(filter(None, found), None) or scope.prove(c <= a + b)


def sum_triangle(scope: Scope, total: Term) -> Offer:
    index, sizes = scope.within(total)[0], size(summand(scope, total))
    relation = size(total) <= apply("sum", index, sizes, *total.args[2:])
    return Offer(relation, partial(_sum_triangle, scope, relation), 1, is_own=True)


def _sum_triangle(scope: Scope, relation: Term) -> Known:
    """Cauchy-Schwarz between the sum and each of its terms, added up."""
    (total,), sizes = relation.args[0].args, relation.args[1]
    body, inner = ONE * summand(scope, total), scope.within(total)[1]
    linear = times(total, body) <= size(total) * sizes.args[1]
    if total.is_scalar:
        step = Step("cases", (body >= 0,), (Step("cases", (total >= 0,), (NORMALISE, NORMALISE)),) * 2)
        each = inner.checked(linear, step)
    else:
        each = inner.checked(linear, NORMALISE, inner.by_axiom("cauchy_schwarz", total, body))
    whole = sizes.with_args(sizes.args[0], body, *sizes.args[2:])
    added = scope.by_axiom("sum_up", linear, whole, sizes, given=[scope.over_range(total, each)])
    signs = [scope.over_range(total, Known(sizes.args[1] >= 0, NORMALISE))]
    sign = scope.checked(
        sizes >= 0, NORMALISE, scope.by_axiom("sum_up", sizes.args[1] >= 0, sizes, given=signs)
    )
    denial = size(total) - sizes
    step = Step("contradict", (), (Step("combine", (denial * (denial + sizes) + surplus_of(added),)),))
    return scope.checked(relation, step, added, sign)
