"""Sums as combinations of simplest sums, so that linearity, summed facts and telescoping are all linear."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from proofs_checks.kernel.algebra import ONE_FORM
from proofs_checks.kernel.forms import Atom, Exponent, Form, as_rational, factored, integer_power
from proofs_checks.kernel.rules import AXIOMS, Goal
from proofs_checks.kernel.signs import POSITIVE
from proofs_checks.language.builder import ZERO_VECTOR
from proofs_checks.language.terms import ONE, ZERO, Term, apply, conjuncts, equal, substitute
from proofs_checks.search.documents.facts.clauses import clauses_of
from proofs_checks.search.documents.facts.known import Known, for_any, restated, rewriting
from proofs_checks.search.documents.facts.reading import (
    guarded_powers,
    is_plain,
    is_state,
    limits,
    names_in,
    plain_form,
    shifted,
    small_and_large,
    tidied,
    visible_parts,
)
from proofs_checks.search.documents.facts.scope import GLANCE, Effort, Scope, maybe, surplus_of
from proofs_checks.search.documents.facts.unfolding import Reach, Unfolding
from proofs_checks.search.documents.linear.inequalities import standard, terms_below
from proofs_checks.search.documents.linear.means import without_means
from proofs_checks.search.documents.linear.offers import (
    Offer,
    Parts,
    collected,
    is_state_power,
    separated,
    split_powers,
    written_out,
)
from proofs_checks.search.engine.paths import NORMALISE
from proofs_checks.search.forms.parts import form_of
from proofs_checks.search.forms.shapes import added, atom_term, term_of
from proofs_checks.search.tactics.sums import estimates_of

MOST_WEIGHTS, MOST_ESTIMATES = 2, 3
_DEFINED = ("name", "root")
ESTIMATE = Effort(400, 0)


def summand(scope: Scope, total: Term) -> Term:
    return substitute(total.args[1], {total.args[0]: scope.within(total)[0]})


def _varies(index: Term, atom: Atom, e: Exponent = 1) -> bool:
    (moving,) = plain_form(index).atoms
    return moving in atom.support or (isinstance(e, Form) and moving in e.support)


def _leaves(scope: Scope, total: Term, term: Term, opens_norms: bool = False) -> Parts:
    """The term as a combination, with fixed coefficients, of products that vary with the index."""
    index, inner = scope.within(total)
    varies = partial(_varies, index)
    form = written_out(inner.algebra.form(term), lambda a: (opens_norms or a.op in _DEFINED) and varies(a))
    return separated(form, varies)


def _added_up(
    scope: Scope, total: Term, left: Term, op: str, right: Parts, sums: Sequence[Term] = ()
) -> tuple[Term, list[Term]]:
    """The relation between `left` and the leaves of `right`, and the sums of all their summands."""
    index = scope.within(total)[0]
    leaves = {term_of(form_of(key)): c for key, c in right.items()}
    pieces = [term_of(c) if leaf is ONE else term_of(c) * leaf for leaf, c in leaves.items()]
    found = [total.with_args(index, leaf, *total.args[2:]) for leaf in leaves if leaf is not ONE]
    return Term(op, (left, added(pieces) if pieces else ZERO if left.is_scalar else ZERO_VECTOR)), [
        *sums,
        *found,
    ]


def _conclusion(relation: Term, sums: Sequence[Term]) -> Term:
    return AXIOMS["sum_up"](relation, *sums).args[1]


def _summed(scope: Scope, relation: Term, sums: Sequence[Term], each: Known) -> Known:
    return scope.by_axiom("sum_up", relation, *sums, given=[scope.over_range(sums[0], each)])


def spread(
    scope: Scope, total: Term, ends: Sequence[Term] = (), opens_norms: bool = False
) -> Iterator[Offer]:
    """By linearity. A sum or product within is cut down to one of the `ends`, as an induction needs."""
    index, inner = scope.within(total)
    body = summand(scope, total)
    whole = total.with_args(index, ONE * body, *total.args[2:])
    for is_positive in (power.args[1] > 0 for power in guarded_powers(body)):
        if inner.allows(is_positive) and (known := maybe(inner.prove, is_positive, GLANCE)) is not None:
            inner.learn(known)
    nested = [p for p in visible_parts(body) if p.op in ("sum", "prod") and index not in p.args[3].free]
    shorter = (each.with_args(*each.args[:3], end) for each in nested for end in ends)
    unfolding = Unfolding(inner, shorter, Reach.FIRST_TERMS)
    cut = unfolding(body) if nested and ends else body
    relation, sums = _added_up(
        scope, total, ONE * body, "==", _leaves(scope, total, cut, opens_norms), [whole]
    )

    def justify() -> Known:
        equations = [] if cut is body else unfolding.equations(body)
        each = inner.checked(relation, rewriting(equations, NORMALISE), *equations)
        return _summed(scope, relation, sums, each)

    if len(sums) != 2 or plain_form(sums[1]) != plain_form(total):
        yield Offer(_conclusion(relation, sums), justify, 0.5, is_own=True)


def by_definitions(scope: Scope, total: Term, others: Sequence[Term]) -> Iterator[Offer]:
    """With the names in its terms written out, if that shows it to hold one of the other sums."""
    (index, inner), body = scope.within(total), summand(scope, total)
    alike = [each for each in others if limits(each) == limits(total) and each.is_scalar]
    if all(names_in(each) <= names_in(total) for each in alike):
        return
    unfolding, whole = Unfolding(inner), total.with_args(index, ONE * body, *total.args[2:])
    relation, sums = _added_up(
        scope, total, ONE * body, "==", _leaves(scope, total, unfolding(body)), [whole]
    )

    def justify() -> Known:
        equations = unfolding.equations(body)
        return _summed(
            scope, relation, sums, inner.checked(relation, rewriting(equations, NORMALISE), *equations)
        )

    foreign = {plain_form(each) for each in alike if not names_in(each) <= names_in(total)}
    if not foreign.isdisjoint(map(plain_form, sums[1:])):
        yield Offer(_conclusion(relation, sums), justify, 1)


def summed(scope: Scope, total: Term, offer: Offer, weight: Term = ONE) -> Iterator[Offer]:
    """The sum, over the range of `total`, of a multiple of what holds within it."""
    inner = scope.within(total)[1]
    small, large = small_and_large(offer.relation)
    op = "==" if offer.relation.op == "==" else "<="
    relation, sums = _added_up(scope, total, ZERO, op, _leaves(scope, total, weight * (large - small)))

    def justify() -> Known:
        known = offer.justify()
        if op == "==":
            return _summed(scope, relation, sums, inner.equal_by(relation, (weight, known)))
        each = inner.combined(relation, weight * surplus_of(known), [known, inner.prove(weight >= 0)])
        return _summed(scope, relation, sums, each)

    if sums:
        yield replace(offer, relation=_conclusion(relation, sums), justify=justify, cost=offer.cost + 0.5)


def _shapes(form: Form) -> Parts:
    """A squared norm stays whole, so that it telescopes as one term and its sign is plain."""
    return collected(written_out(form, lambda atom: atom.op == "name" and is_state(atom)), is_state_power)


def weights(scope: Scope, total: Term, wanted: Sequence[Term], relation: Term) -> list[Term]:
    """The factors that give a part of the relation the coefficient which it has in a wanted summand."""
    index, inner = scope.within(total)
    given = _shapes(inner.algebra.form(without_means(relation.args[0] - relation.args[1])))
    found = {}
    for term in wanted:
        for key, c in _shapes(inner.algebra.form(without_means(term))).items():
            for other, d in given.items():
                if not key or not other or set(other).isdisjoint(key) or not factored(d)[0]:
                    continue
                ratio = c * form_of(key) * integer_power(*factored(d * form_of(other)), -1)
                weight = form_of(split_powers(factored(ratio)[1], lambda *pair: not _varies(index, *pair))[1])
                atoms = [atom for atom in weight.atoms if is_state(atom)]
                if weight != ONE_FORM and all(inner.algebra.sign(atom**1) == POSITIVE for atom in atoms):
                    is_negative = inner.algebra.sign(-weight) == POSITIVE or not inner.allows(
                        term_of(weight) >= 0
                    )
                    found[weight] = term_of(-weight if is_negative else weight)
    return [weight for weight in found.values() if inner.allows(weight >= 0)][:MOST_WEIGHTS]


def shifts(scope: Scope, sums: Sequence[Term]) -> Iterator[Offer]:
    """Telescoping, for each of these sums over one range whose terms another has one step earlier."""
    index, inner = scope.within(sums[0])

    def kinds(term: Term) -> set[object]:
        form = inner.algebra.form(term)
        return {key or form for key in _shapes(form)}

    present = set[object]().union(*(kinds(summand(scope, total)) for total in sums))
    for total in sums:
        body = summand(scope, total)
        earlier = tidied(substitute(body, {index: index - 1}))
        if (
            len(_leaves(scope, total, body)) == 1
            and kinds(earlier) != kinds(body)
            and kinds(earlier) <= present
        ):
            relation = _telescope(total, index, body)
            yield Offer(relation, cache(partial(_telescoped, scope, relation, body)), 1, is_own=True)


def _telescope(total: Term, index: Term, body: Term) -> Term:
    """That the steps of `body`, over the range of the sum, add up to the difference of its ends."""
    earlier, last, start = (
        tidied(substitute(body, {index: at})) for at in (index - 1, total.args[3], total.args[2] - 1)
    )
    return equal(total.with_args(index, body - earlier, *total.args[2:]), last - start)


def _telescoped(scope: Scope, relation: Term, body: Term) -> Known:
    steps, start = relation.args[0], relation.args[1].args[1]
    return _step_by_step(scope, steps, steps.args[2], lambda n: substitute(body, {steps.args[0]: n}) - start)


def _step_by_step(
    scope: Scope, total: Term, first: Term, value: Callable[[Term], Term], has_sum: bool = False
) -> Known:
    """That the sum up to n is `value(n)`, by induction from the index before `first` up to its last.

    With `has_sum` the value ends in a sum that grows too.
    """
    n, start = scope.work.new_variable(total.args[0]), shifted(first, -1)
    claim = equal(total.with_args(*total.args[:3], n), value(n))
    base, general = conjuncts(AXIOMS["induction"](claim, n, start).args[0])
    premise, following = general.args[1].args
    inner = scope.given(premise)
    left, right = following.args
    peeled = [(ONE, inner.by_axiom("sum_last", left))]
    if has_sum:
        peeled.append((-ONE, inner.by_axiom("sum_last", right if right.op == "sum" else right.args[1])))
    grown = inner.equal_by(following, *peeled, (ONE, inner.assumed[-1]))
    given = [Known(base, NORMALISE), for_any(n, scope.implication(premise, grown))]
    (clause,) = clauses_of(scope.by_axiom("induction", claim, n, start, given=given))
    return clause.proved_at((total.args[3],), scope.prove)


def last_remainder(scope: Scope, total: Term) -> Term | None:
    """In a sum of w(t)*(d(t) - d(t + 1)) and other terms, w*d of the last step, which nothing cancels."""
    index, inner = scope.within(total)
    parts = collected(
        written_out(
            inner.algebra.form(summand(scope, total)), lambda atom: atom.op == "name" and is_state(atom)
        ),
        is_state_power,
    )
    atoms = {plain_form(atom_term(atom)): atom for key in parts for atom, _ in key if _varies(index, atom)}
    for later in atoms.values():
        earlier = plain_form(tidied(substitute(atom_term(later), {index: index - 1})))
        holders = [c * form_of(key) for key, c in parts.items() if later in dict(key)]
        if earlier in atoms and len(holders) == 1 and inner.algebra.sign(holders[0]) != POSITIVE:
            weight = holders[0] * later**-1
            if any(_varies(index, atom) for atom in weight.atoms if atom is not later):
                return tidied(substitute(term_of(-holders[0]), {index: total.args[3]}))
    return None


def aligned(scope: Scope, total: Term, other: Term) -> Iterator[Offer]:
    """The sum shifted to the range of another, or cut where that one starts or ends."""
    index, body, first, last = total.args
    start, end = other.args[2:]

    def offer(begin: Term, value: Callable[[Term], Term]) -> Offer:
        justify = partial(_step_by_step, scope, total, begin, value, has_sum=True)
        return Offer(equal(total, tidied(value(last))), justify, 1, is_own=True)

    def cut(at: Term) -> Offer:
        rest, head = shifted(at, 1), total.with_args(index, body, first, at)
        return offer(rest, lambda n: head + total.with_args(index, body, rest, n))

    if plain_form(start) == plain_form(first):
        if as_rational(plain_form(last - end)) is None and scope.allows(end <= last):
            yield cut(end)
    elif scope.allows(first <= start):
        shift = shifted(start - first, 0)
        if plain_form(end - last) == plain_form(shift) and index not in shift.free:
            moved = tidied(substitute(body, {index: index - shift}))
            yield offer(first, lambda n: total.with_args(index, moved, start, n + shift))
        if scope.allows(start - 1 <= last):
            yield cut(shifted(start, -1))


def geometric(scope: Scope, total: Term) -> list[Offer]:
    """1 - q times a sum of rising or falling powers of q telescopes, also where q is 0 or 1."""
    (index, inner), body = scope.within(total), summand(scope, total)
    power = next(iter(guarded_powers(body)), body) if body.op == "if" else body
    if power.op != "**" or not is_plain(body) or index in power.args[0].free:
        return []
    q, n = power.args
    slope = as_rational(plain_form(substitute(n, {index: index + 1}) - n))
    if slope not in (1, -1) or not (scope.allows(q >= 0) and inner.allows(n >= 0)):
        return []

    def raised(exponent: Term) -> Term:
        return apply("if", equal(exponent, 0), 1, q**exponent)

    potential = -raised(n + 1) if slope == 1 else raised(n)
    telescope = _telescope(total, index, potential)
    relation = equal((1 - q) * total, telescope.args[1])

    def justify() -> Known:
        steps, whole = telescope.args[0], total.with_args(index, ONE * body, *total.args[2:])
        linear = equal(steps.args[1], (1 - q) * whole.args[1])
        each = inner.equal_by(linear, (-ONE, standard(inner, "next power", q=q, n=n)))
        summed = _summed(scope, linear, [steps, whole], each)
        return scope.equal_by(relation, (ONE, _telescoped(scope, telescope, potential)), (-ONE, summed))

    offers = [Offer(relation, partial(scope.kept, ("geometric", relation), justify), 1)]
    if slope == -1:
        centre = shifted(n + index, 0)
        rising = tidied(AXIOMS["sum_reflect"](total, centre))
        offers.append(
            Offer(rising, lambda: restated(rising, scope.by_axiom("sum_reflect", total, centre)), 1)
        )
    return offers


def estimated(scope: Scope, total: Term) -> list[Offer]:
    """A closed form of a sum of explicit terms, or else bounds on it."""

    def find() -> list[Term]:
        found = list(islice(estimates_of(Goal(scope.numbers, total <= 0), total), MOST_ESTIMATES))
        return [each for each in found if each.op == "=="][:1] or found

    is_explicit = total.is_scalar and is_plain(total.args[1]) and total.args[0] in total.args[1].free
    is_due = is_explicit and not geometric(scope, total)
    relations = scope.kept(("estimates", plain_form(total)), find) if is_due else []
    return [Offer(relation, partial(scope.prove, relation, ESTIMATE), 2) for relation in relations]


def extremum_bound(scope: Scope, extremum: Term, at: Term) -> Offer:
    relation = AXIOMS["extremum_bounds"](extremum, at).args[1]
    justify: Callable[[], Known] = partial(scope.by_axiom, "extremum_bounds", extremum, at)
    return Offer(relation, justify, 1)


def one_term(scope: Scope, total: Term, at: Term) -> Iterator[Offer]:
    """A sum of terms that are not negative is at least any one of them."""
    (index, body, first, last), inner = total.args, scope.within(total)[1]
    is_inside = scope.allows(first <= at) and scope.allows(at <= last)
    if is_inside and total.is_scalar and inner.algebra.evident(summand(scope, total) >= 0):
        yield Offer(
            substitute(body, {index: at}) <= total, partial(_one_term, scope, total, at), 2, is_own=True
        )


def _one_term(scope: Scope, total: Term, at: Term) -> Known:
    (clause,) = clauses_of(terms_below(scope, total))
    return clause.proved_at((at,), scope.prove)
