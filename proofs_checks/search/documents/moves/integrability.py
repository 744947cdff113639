"""Shows that a mean exists.

A term is integrable if it lies between two that are, and the earlier lines of a proof usually give such
bounds. Where they do not, its shape decides. What a recursion defines is taken step by step.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from proofs_checks.kernel.expectation import Time, size
from proofs_checks.kernel.rules import AXIOMS
from proofs_checks.language.builder import ZERO_VECTOR
from proofs_checks.language.terms import ONE, RELATIONS, Term, apply, conjuncts, subterms
from proofs_checks.search.documents.facts.clauses import clauses_of
from proofs_checks.search.documents.facts.known import Known, on_every_path, restated
from proofs_checks.search.documents.facts.matching import AtHand, anchors
from proofs_checks.search.documents.facts.reading import (
    free_parts,
    is_known,
    is_no_later,
    names_in,
    plain_form,
    shifted,
    tidied,
    time_of,
    visible_parts,
)
from proofs_checks.search.documents.facts.scope import Scope, maybe
from proofs_checks.search.documents.facts.unfolding import Reach, Unfolding
from proofs_checks.search.documents.linear.combination import Allowance, Bound
from proofs_checks.search.documents.linear.functions import exponent_ratio, inside
from proofs_checks.search.documents.linear.inequalities import standard
from proofs_checks.search.documents.linear.means import towered
from proofs_checks.search.documents.linear.offers import Offer, expanded
from proofs_checks.search.documents.linear.pool import Pool, Stage
from proofs_checks.search.documents.moves.domination import (
    as_unfolded,
    below,
    bound_of,
    dominated,
    if_bounded,
)
from proofs_checks.search.documents.moves.induction import by_invariant, from_the_start, invariant, recursions
from proofs_checks.search.documents.moves.lookup import looked_up, stated
from proofs_checks.search.documents.moves.moments import Attempt, by_shape
from proofs_checks.search.documents.moves.signs import settle_signs
from proofs_checks.search.engine.paths import Stuck
from proofs_checks.search.forms.shapes import term_of
from proofs_checks.search.tactics.operators import Linear

MOST_POTENTIALS = 3


def integrable(scope: Scope, formula: Term) -> Known:
    body, *rest = formula.args
    if (plain := tidied(formula.with_args(_bare(body), *rest))) is not formula:
        return restated(formula, scope.prove(plain))
    with scope.work.alone("integrable", plain_form(formula)):
        for attempt in _attempts(scope, body, tuple(rest)):
            if (known := maybe(attempt)) is not None:
                scope.add(known)
                return known if known.formula is formula else restated(formula, known)
    raise Stuck


def _bare(body: Term) -> Term:
    return _bare(body.args[1]) if body.op == "*" and body.args[0] is ONE else body


def _attempts(scope: Scope, body: Term, time: Time) -> Iterator[Attempt]:
    formula = apply("integrable", body, *time)
    if is_known(scope.algebra, body, time):
        yield partial(dominated, scope, body, time, body, [])
        return
    if body.op == "exp" and _is_noise(scope, body, time):
        yield partial(if_bounded, scope, body, time)
    yield partial(looked_up, scope, formula)
    if is_known(scope.algebra, unfolded := (unfolding := Unfolding(scope))(body), time):
        yield partial(as_unfolded, scope, body, time, unfolded, [], unfolding.equations)
    settle_signs(scope, body)
    if time and body.op != "exp":
        yield from _with_last_terms_apart(scope, body, time)
    if body.op == "exp":
        yield from (
            partial(_lower_exponential, scope, body, time, *each) for each in _higher(scope, body, time)
        )
        yield from _by_exponent(scope, body, time) if time else ()
    linear = Linear(lambda term: is_known(scope.algebra, term, time))
    arranged = linear.arrange(body)
    by_leaves = [partial(dominated, scope, body, time, arranged, list(linear.leaves))] * (
        body not in linear.leaves
    )
    if body.op == "sum":
        yield lambda: _first(scope.by_axiom("mean_of_sum", apply("mean", body, *time)))
        return
    if by_leaves and body.op == "*" and _is_in_a_line(scope, body):
        # The lines may bound a term with its step size, which can be 0, and say nothing of the term alone.
        yield partial(_between, scope, body, time, False)
    if by_leaves and (body.op in ("*", "/", "neg", "inner") or _is_noise(scope, body, time)):
        yield from by_leaves
    if body.op == "mean" and body.args[1:]:
        yield lambda: (towered(scope, body, time), looked_up(scope, formula))[1]
    shapes = by_shape(scope, body, time) if body in linear.leaves else iter(by_leaves)
    if body.op == "call" and body.is_scalar and any(part.op == "sum" for part in visible_parts(body)):
        yield partial(_between, scope, body, time, True)
    if body.is_scalar and not _is_noise(scope, body, time):
        yield from _by_the_lines(scope, body, time)
    elif body.is_scalar and body.op != "*":  # A cross term is bounded by the two squares.
        yield from _step_by_step(scope, body, time) if _is_in_a_mean(scope, body) else ()
        yield partial(_by_tonelli, scope, body, time, False)
    has_value = any(part.op == "call" and part.is_scalar and part.is_random for part in visible_parts(body))
    yield from () if has_value else shapes
    if body.is_scalar:
        yield partial(_between, scope, body, time, True)
    yield from shapes
    if body.is_scalar:
        yield partial(_by_tonelli, scope, body, time, True)
        yield from _below_the_other_side(scope, body, time)
        yield from [partial(by_invariant, scope, formula)] * (not time)


def _with_last_terms_apart(scope: Scope, body: Term, time: Time) -> Iterator[Attempt]:
    """Of a running sum or product, all but the last term may be known."""
    running = (each for each in visible_parts(body) if each.op in ("sum", "prod"))
    heads = [
        each.with_args(*each.args[:3], time[0]) for each in running if not is_known(scope.algebra, each, time)
    ]
    if heads and (cut := (unfolding := Unfolding(scope, heads, Reach.FIRST_TERMS))(body)) is not body:
        yield partial(as_unfolded, scope, body, time, cut, [cut], unfolding.equations)


def _below_the_other_side(scope: Scope, body: Term, time: Time) -> Iterator[Attempt]:
    """The mean on a line's larger side may be supposed to exist, and its body may be larger on every path."""

    def prove(other: Term) -> Known:
        with scope.work.alone("other side"):
            known = scope.prove(body <= other)
        return below(scope, body, time, known, other, [other])

    supposed = (
        clause.conclusion for known in scope.assumed for clause in clauses_of(known) if not clause.variables
    )
    given = (each for each in supposed if each.op == "integrable")
    others = [each.args[0] for each in given if each.args[1:] == time and each.args[0].is_scalar]
    yield from (partial(prove, other) for other in others if scope.algebra.evident(body >= 0))


def _higher(scope: Scope, body: Term, time: Time) -> Iterator[tuple[Term, Term]]:
    """Each exponential stated to be integrable, of which the body is a lower power; and that power."""
    for clause, values in stated(scope, "integrable", AtHand(body)):
        other, *when = clause.at(values).args
        ratio = exponent_ratio(body, other)
        is_lower = ratio is not None and plain_form(ratio) != plain_form(ONE) and scope.allows(ratio <= 1)
        if ratio is not None and is_lower and [*map(plain_form, when)] == [*map(plain_form, time)]:
            yield from [(other, ratio)] * scope.allows(ratio > 0)


def _lower_exponential(scope: Scope, body: Term, time: Time, other: Term, ratio: Term) -> Known:
    factor = apply("exp", term_of(expanded(plain_form(body.args[0] - ratio * other.args[0]))))
    lower = standard(scope, "lower power", x=other, q=ratio, p=ONE)
    known = scope.follows(body <= factor * (1 + other), (factor, lower))
    return below(scope, body, time, known, factor * (1 + other), [other])


def _by_exponent(scope: Scope, body: Term, time: Time) -> Iterator[Attempt]:
    """The lines may bound the exponent, and a chain's last bound is the one that it was written for."""

    def prove(offer: Offer) -> Known:
        with scope.work.alone("exponent"):
            larger = offer.relation.args[1]
            return below(scope, body, time, offer.justify(), larger, [larger])

    if _is_noise(scope, body, time):
        return
    pool = Pool(scope, body <= 0)
    pool.takes = lambda clause: clause.sentence is not None and clause.sentence.needs_proof
    pool.grow(Stage.LINES)
    offers = inside(scope, pool.usable, [body])
    yield from [
        partial(prove, each) for each in offers if each.relation.op == "<=" and each.relation.args[0] is body
    ][:1]


def _is_in_a_mean(scope: Scope, body: Term) -> bool:
    """Whether an earlier line shows that it is integrable, perhaps if it was a step before."""
    found = (c.at(values) for c, values in stated(scope, "integrable", AtHand(body)))
    return any(plain_form(each.args[0]) == plain_form(body) for each in found)


def _is_in_a_line(scope: Scope, body: Term) -> bool:
    lines = (each for each in scope.clauses if each.sentence and each.sentence.needs_proof)
    return any(body in visible_parts(each.conclusion) for each in lines if each.conclusion.op in RELATIONS)


def _first(known: Known) -> Known:
    return known.part(conjuncts(known.formula)[0])


def _by_the_lines(scope: Scope, body: Term, time: Time) -> Iterator[Attempt]:
    for potential in _potentials(scope, body) if not time else ():
        if maybe(_at_every_step, scope, potential):
            yield partial(looked_up, scope, apply("integrable", body))
            break
    yield partial(_by_tonelli, scope, body, time, False)
    yield partial(_between, scope, body, time, False)
    yield from _step_by_step(scope, body, time)


def _step_by_step(scope: Scope, body: Term, time: Time) -> Iterator[Attempt]:
    """For a function of a running sum or product, such as an exponential martingale."""
    running = (each for each in visible_parts(body) if each.op in ("sum", "prod") and each.is_random)
    if not time and (total := next(running, None)) is not None:
        yield partial(from_the_start, scope, apply("integrable", body), total)


def _at_every_step(scope: Scope, potential: Term) -> object:
    with scope.work.alone("potential"):
        return invariant(scope, apply("integrable", potential))


def _is_noise(scope: Scope, body: Term, time: Time) -> bool:
    """Whether all that is unknown in it is drawn, and passes through no function and no recursion."""
    unknown = (part for part in subterms(body) if not is_known(scope.algebra, part, time))
    return not any(part.op in ("call", "mean") or part.name in recursions(scope) for part in unknown)


def _potentials(scope: Scope, wanted: Term) -> list[Term]:
    """The terms of a recursion whose conditional means the earlier lines bound, the latest first."""
    clauses = [each for each in scope.clauses if each.sentence and each.conclusion.op == "integrable"]
    bodies = (each.conclusion.args[0] for each in reversed(clauses) if each.conclusion.args[1:])
    known = recursions(scope)
    found = [body for body in dict.fromkeys(bodies) if body.is_scalar and names_in(body) & set(known)]
    drawn = {p for body in found for p in free_parts(body) if p.op == "random" and p.name not in known}
    states = (
        b
        for b in found
        if drawn.isdisjoint(free_parts(b)) or (b.op == wanted.op == "+" and names_in(b) == names_in(wanted))
    )
    return list(states)[:MOST_POTENTIALS]


def _bound(scope: Scope, term: Term, body: Term, time: Time, is_hopeful: bool) -> Bound:
    """An integrable bound. A hopeful one may hold simpler terms that are not yet known to be integrable."""

    def given(pool: Pool) -> Sequence[Term]:
        found = (clause.at(values) for clause, values in stated(scope, "integrable", pool.at_hand))
        bodies = (
            each.args[0] for each in found if [*map(plain_form, each.args[1:])] == [*map(plain_form, time)]
        )
        own = scope.algebra.form(body)
        return [each for each in bodies if each.is_scalar and scope.algebra.form(each) != own]

    def guess(leaf: Term) -> float | None:
        parts = [part for part in free_parts(leaf) if not is_known(scope.algebra, part, time)]
        is_simpler = leaf.op == "sum" or all(
            p.op not in ("call", "mean") or (not p.is_scalar and p.op == "call") for p in parts
        )
        if leaf.op == "mean" and body.op != "mean":
            return 8 if is_hopeful else None
        if leaf.op == "exp" and any(_higher(scope, leaf, time)):
            return 5
        if plain_form(leaf) in (plain_form(body), plain_form(size(body))) or not is_simpler:
            return None
        if _is_noise(scope, leaf, time) and (time or is_hopeful):
            is_torn = leaf.op != "inner" and any(part.op in ("if", "min", "max") for part in parts)
            return 6 if not is_torn else 20 if is_hopeful else None
        if leaf.op != "sum" and any(part.op == "call" for part in parts):
            return 60 if is_hopeful and all(part.op != "sum" for part in parts) else None
        return 10 if is_hopeful else None

    allowance = Allowance(time, given, guess, lambda leaf: scope.prove(apply("integrable", leaf, *time)))
    points = [] if time else anchors(scope)[:1] or [ZERO_VECTOR]
    return bound_of(scope, term, allowance, points if is_hopeful else None)


def _above_lower_bound(scope: Scope, body: Term, time: Time, is_hopeful: bool) -> tuple[Term, Known, Bound]:
    """The body less an integrable lower bound, that this is not negative, and minus that bound."""
    low = _bound(scope, -body, body, time, is_hopeful)
    excess = body + low.value if scope.algebra.form(low.value).terms else body
    return excess, scope.evident(excess >= 0) or scope.follows(excess >= 0, (ONE, low.known)), low


def _from_excess(scope: Scope, body: Term, time: Time, known: Known, low: Bound) -> Known:
    if (excess := known.formula.args[0]) is body:
        return known
    scope.add(known)
    return dominated(scope, body, time, ONE * excess - low.value, [ONE * excess, *low.leaves])


def _between(scope: Scope, body: Term, time: Time, is_hopeful: bool) -> Known:
    high = _bound(scope, body, body, time, is_hopeful)
    excess, sign, low = _above_lower_bound(scope, body, time, is_hopeful)
    known = below(scope, excess, time, high.known, high.value + low.value, [*high.leaves, *low.leaves], sign)
    return _from_excess(scope, body, time, known, low)


def _by_tonelli(scope: Scope, body: Term, time: Time, is_hopeful: bool) -> Known:
    """A term that is bounded below is integrable if its conditional mean, one step earlier, is."""
    (latest,) = time_of(scope.algebra, body)
    later = shifted(latest, -1)
    drawn = (
        p for p in free_parts(Unfolding(scope)(body)) if p.op == "random" and p.name not in recursions(scope)
    )
    is_new = any(not is_known(scope.algebra, part, (later,)) for part in drawn)
    is_new |= any(part.name in recursions(scope) or part.op in ("sum", "prod") for part in free_parts(body))
    if body.op == "mean" or is_no_later(scope.algebra, (later,), time):
        raise Stuck
    if not (is_hopeful and is_new):
        looked_up(scope, apply("integrable", body, later))
    excess, sign, low = _above_lower_bound(scope, body, time, is_hopeful)
    inner, mean = apply("mean", excess, later), apply("mean", excess, *time)
    scope.add(scope.by_axiom("expect", sign.formula, inner, given=[on_every_path(sign)]))
    outer = _between(scope, inner, time, is_hopeful)
    either = conjuncts(AXIOMS["tower"](mean, later).args[0])[-1]
    known = scope.by_axiom("tower", mean, later, given=[restated(either, on_every_path(sign), outer)])
    return _from_excess(scope, body, time, _first(known), low)
