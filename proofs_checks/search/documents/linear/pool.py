"""The relations that bear on a goal. They are gathered in stages, the nearest first."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from enum import IntEnum
from functools import cache, partial
from itertools import product

from proofs_checks.kernel.forms import Form, as_rational
from proofs_checks.language.builder import ZERO_VECTOR
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import RANGES, RELATIONS, ZERO, Sort, Term, all_of, substitute, subterms
from proofs_checks.search.documents.facts.clauses import Clause, Values
from proofs_checks.search.documents.facts.known import Known
from proofs_checks.search.documents.facts.matching import AtHand, instances
from proofs_checks.search.documents.facts.reading import (
    free_indices,
    index_of,
    is_plain,
    limits,
    names_in,
    plain_form,
    quantities,
    sequence_terms,
    shifted,
    small_and_large,
    split_index,
    tidied,
    time_of,
    visible_parts,
)
from proofs_checks.search.documents.facts.scope import Scope, maybe
from proofs_checks.search.documents.facts.unfolding import LONGEST_WRITTEN_OUT, Reach, Unfolding
from proofs_checks.search.documents.linear import (
    classical,
    events,
    functions,
    jensen,
    schwarz,
    summing,
    vectors,
)
from proofs_checks.search.documents.linear.chains import Chains
from proofs_checks.search.documents.linear.classical import TWO
from proofs_checks.search.documents.linear.means import exposed, without_means
from proofs_checks.search.documents.linear.offers import Offer, state_parts

MOST_OFFERS, MOST_RANGES = 250, 3
_ORIGIN = ZERO_VECTOR.args[1]
_EXTREMA = ("max_over", "min_over")


class Stage(IntEnum):
    ALGEBRA = 0  # what the goal's own terms satisfy
    LINES = 1  # the assumptions and earlier lines, at the goal's indices and points
    FACTS = 2  # also those about two points, such as convexity
    AHEAD = 3  # the facts about the next step
    CLASSICAL = 4  # sums of the earlier lines, Jensen, Markov and lemmas
    WIDE = 5  # sums of the assumptions, and facts at other points


class Pool:
    """Attributes:
    time: When the goal is known. Means at that time or later may be opened.
    opened: Each mean, or sum of means, that may be opened, with its body.
    """

    def __init__(
        self, scope: Scope, goal: Term, is_under_sum: bool = False, has_numbers: bool = False
    ) -> None:
        self.scope, self.goal, self.stage = scope, goal, Stage.ALGEBRA
        self.time = time_of(scope.algebra, goal)
        self.at_hand = AtHand()
        self.offers: dict[Term, Offer] = {}
        self.opened: dict[Term, Term] = {}
        self.rejected: set[Term] = set()
        self.takes: Callable[[Clause], bool] = lambda _: True
        self._is_under_sum, self._has_numbers = is_under_sum, has_numbers
        self._has_sums = any(part.op in RANGES for part in visible_parts(goal))
        self.unfolding = Unfolding(scope)
        self._choice: tuple[list[Term], Reach] = [], Reach.VECTORS
        self._terms: dict[Term, None] = {}
        self._visible: dict[Term, None] = {}
        self._tried: set[object] = set()
        self._chains = Chains(scope)
        self._ceiling: dict[Form, int] = {}
        self._note(goal)
        self._unfold()
        for _, base, offset in (found for term in self._terms for found in sequence_terms(term)):
            self._ceiling[base] = max(offset + is_under_sum, self._ceiling.get(base, offset))
        self._own = list(self._visible)
        self._horizon = {
            base: offset + 1
            for base, offset in sorted(
                (split_index(each.args[3]) for each in self._own if each.op in RANGES),
                key=lambda found: found[1],
            )
        }
        parts = state_parts(scope.algebra.form(self.unfolding(_difference(goal))))
        self._offer_all(offer for key in parts for offer in classical.about_product(scope, key))
        self._offer_all(classical.completed_squares(scope, parts) if not self.opened else ())

    def grow(self, stage: Stage) -> None:
        for each in (Stage.LINES, Stage.FACTS):
            if stage >= each > self.stage:
                self.stage = each
                self._instantiate(rounds=2 if each == Stage.LINES else 1)
        if stage >= Stage.AHEAD > self.stage:
            self.stage = Stage.AHEAD
            self._look_ahead()
        if stage >= Stage.CLASSICAL > self.stage:
            self.stage = Stage.CLASSICAL
            self._instantiate(rounds=1)
            self._add_classical()
            self._add_sums()
            self.suggest(functions.inside(self.scope, self.usable, self._visible))
        if stage >= Stage.WIDE > self.stage:
            self.stage = Stage.WIDE
            vectors = (x for x in self._own if x.op == "variable" and x.sort == Sort.VECTOR)
            self.at_hand.points += [x for x in vectors if x is not _ORIGIN]
            self._add_sums()

    def offer(self, offer: Offer) -> None:
        if offer.relation not in self.offers and len(self.offers) < MOST_OFFERS:
            self.scope.work.budget.spend()
            self.offers[offer.relation] = offer = replace(offer, justify=cache(offer.justify))
            self._note(offer.relation)
            if not offer.is_own:
                self._offer_all(classical.squared(self.scope, offer))
        elif offer.clause and offer.clause.is_lemma and (earlier := self.offers.get(offer.relation)):
            # Two lemmas may say the same under different assumptions, as with and without a constraint.
            either = cache(partial(_either, earlier.justify, offer.justify))
            self.offers[offer.relation] = replace(earlier, justify=either)

    def suggest(self, offers: Iterable[Offer]) -> None:
        self._offer_all(offers)
        self._unfold()

    def narrowed(self) -> "Pool | None":
        """With only what is supposed here, and the last line or chain that bounds a mean of the same body."""
        small = small_and_large(self.goal)[0]
        bodies = {plain_form(each.args[0]) for each in visible_parts(small) if each.op == "mean"}
        facts = [each for each in self.usable if each.clause and not each.is_own]
        supposed = [each for each in facts if each.clause and each.clause.sentence is None]
        for offer in (each for each in facts[::-1] if each not in supposed and each.relation.op == "<="):
            if (start := offer.relation.args[0]).op == "mean" and plain_form(start.args[0]) in bodies:
                pool = Pool(self.scope, self.goal)
                pool.suggest([*supposed, offer])
                return pool
        return None

    @property
    def usable(self) -> list[Offer]:
        return [offer for offer in self.offers.values() if offer.relation not in self.rejected]

    def visible(self, *ops: str) -> list[Term]:
        return [term for term in self._visible if term.op in ops]

    def _offer_all(self, offers: Iterable[Offer]) -> None:
        with suppress(ClaimError):
            for offer in offers:
                self.offer(offer)

    def _note(self, term: Term) -> None:
        if term in self._terms:
            return
        self._terms[term] = None
        self.at_hand.add(term)
        for part in visible_parts(term):
            if part not in self._visible and not is_plain(part):
                self._visible[part] = None
                self._offer_all(classical.by_meaning(self.scope, part))
                if part.op in RANGES:
                    self._note_range(part)
                elif part.op == "mean":
                    self._open(part)

    def _note_range(self, total: Term) -> None:
        index, body, first, last = total.args
        if (form := plain_form(total)) in self._tried:
            del self._visible[total]
            return
        self._tried.add(form)
        length = as_rational(self.scope.algebra.form(last - first + 1))
        if length is not None:
            for k in range(min(int(length.p), LONGEST_WRITTEN_OUT)):
                self._note(tidied(substitute(body, {index: first + k})))
        elif total.op == "sum" and not self._is_under_sum:
            self._offer_all(summing.spread(self.scope, total))
            self._offer_all(summing.geometric(self.scope, total))
            if self.stage >= Stage.CLASSICAL or total in visible_parts(self.goal):
                self._open(total)

    def _open(self, term: Term) -> None:
        if not self._is_under_sum and (body := exposed(self.scope, term, self.time)) is not None:
            self.opened[term] = body
            self._note(body)

    def _unfold(self) -> None:
        """The values of the rewrites are at hand too."""
        count = 0
        while count < len(self._terms) and not self._is_under_sum:
            count = len(self._terms)
            is_near = self.goal.is_random or self.stage >= Stage.AHEAD
            reach = Reach.VECTORS if self._is_step or (is_near and not self._has_sums) else Reach.FIRST_TERMS
            reach = Reach.NUMBERS if self._has_numbers else reach
            choice = [*self.visible("sum", "prod"), *self._known_parts()], reach
            if choice != self._choice:
                self._choice, self.unfolding = choice, Unfolding(self.scope, *choice)
            for rewrite in self.unfolding.rewrites(*self._terms):
                self._note(rewrite.value)

    def _known_parts(self) -> Iterator[Term]:
        """Each sum or product under a conditional mean of the goal, as far as it is known by then."""
        for mean in (each for each in visible_parts(self.goal) if each.op == "mean" and each.args[1:]):
            totals = (each for each in visible_parts(mean.args[0]) if each.op in ("sum", "prod"))
            yield from (each.with_args(*each.args[:3], mean.args[1]) for each in totals if each.is_random)

    @property
    def _is_step(self) -> bool:
        """Whether the goal speaks of two indices in a row. If it does not, x(T + 1) is best left as it is."""
        indices = {(base, offset) for _, base, offset in sequence_terms(self.goal) if base.terms}
        assumed = (each.formula for each in self.scope.assumed)
        indices |= {(base, offset) for formula in assumed for _, base, offset in sequence_terms(formula)}
        return any((base, offset + 1) in indices for base, offset in indices) or (
            not self._ceiling and not indices
        )

    # Facts

    def _instantiate(self, rounds: int, is_ahead: bool = False) -> None:
        clauses = [clause for clause in self.scope.clauses if clause.conclusion.op in RELATIONS - {"!="}]
        clauses = [each for each in clauses if not each.is_lemma or self.stage >= Stage.CLASSICAL]
        # Of the next step only what the lines say is wanted, and bounds at its points.
        clauses = [c for c in clauses if self.takes(c) and (not is_ahead or _is_line(c) or _is_of_a_point(c))]
        if self.stage == Stage.LINES:
            clauses = [c for c in clauses if sum(x.sort == Sort.VECTOR for x in c.variables) < 2]
        for _ in range(rounds):
            found = [(c, values) for c in clauses for values in instances(self.scope, c, self.at_hand)]
            for clause, values in found:
                if (clause, values) not in self._tried and not self._is_beyond(clause, values):
                    self._tried.add((clause, values))
                    self._offer_instance(clause, values)
            self._offer_all(self._chains.ends())
            self._unfold()

    def _is_beyond(self, clause: Clause, values: Values) -> bool:
        """Whether the instance is about a later step than the goal is, or about a step elsewhere."""
        points = [
            frozenset(base for _, base, _ in sequence_terms(v)) for v in values if v.sort == Sort.VECTOR
        ]
        if len(points) > 1 and self.stage < Stage.WIDE:
            bases = frozenset[Form]().union(*points)
            return len(set(filter(None, points))) > 1 or not bases <= self._ceiling.keys()
        moving = (p for p in clause.parts if index_of(p) is not None and p.free & {*clause.variables})
        indices = {found[1:] for part in moving for found in sequence_terms(clause.at(values, part))}
        if any(base not in self._ceiling and (base, offset + 1) in indices for base, offset in indices):
            return bool(self._ceiling) or self._has_sums
        if (
            any(not base.terms and base not in self._ceiling for base, _ in indices)
            and self.stage < Stage.WIDE
        ):
            return True
        ceiling = self._horizon | self._ceiling
        # The sign of a falling sequence may be assumed of its next term only.
        ahead = self.goal.args[-1] is ZERO and len(names_in(self.goal) | names_in(clause.conclusion)) == 1
        return any(offset > ceiling.get(base, offset) + ahead for base, offset in indices)

    def _offer_instance(self, clause: Clause, values: Values) -> None:
        relation, algebra = clause.at(values), self.scope.algebra
        points = [algebra.form(self.unfolding(value)) for value in values if value.sort == Sort.VECTOR]
        key = clause, *points, *(plain_form(value) for value in values if value.is_scalar)
        if (
            key in self._tried
            or (len(set(points)) < len(points) and relation is not self.goal)
            or (is_plain(relation) and algebra.evident(relation))
        ):
            return
        self._tried.add(key)
        sentence = clause.sentence
        is_line = sentence is not None and sentence.needs_proof
        cost: float = 1 if sentence in self.scope.work.sentence.cites or not is_line else 2
        cost += sum(not is_plain(premise) for premise in clause.premises) / 2
        is_wanted = clause.is_lemma or (clause.is_general and sentence in self.scope.work.sentence.cites)
        prove = self.scope.prove if is_wanted else self.scope.premise
        self.offer(offer := Offer(relation, cache(partial(clause.proved_at, values, prove)), cost, clause))
        if sentence is not None and is_line:
            self._chains.add(offer, sentence)

    def _look_ahead(self) -> None:
        offsets: dict[Form, set[int]] = {}
        for _, base, offset in sequence_terms(self.goal):
            offsets.setdefault(base, set()).add(offset)
        for base in (base for base, found in offsets.items() if len(found) == 1 and not self._has_sums):
            self._ceiling[base] += 1
        self._instantiate(rounds=2, is_ahead=True)

    def _add_classical(self) -> None:
        scope = self.scope
        indices = free_indices(all_of(self.goal, *(each.formula for each in scope.assumed)))
        for extremum, at in product(self.visible(*_EXTREMA), indices):
            self._offer_all([summing.extremum_bound(scope, extremum, shifted(at, 0))])
        means = self.visible("mean")
        own = [term for term in self._visible if term in self._own or self._is_near(term)]
        self._offer_all(jensen.of_means(scope, own, means))
        for term in own:
            self._offer_all(jensen.of_average(scope, term))
        self._add_about_vectors()
        if self.goal.op in RELATIONS:
            self._offer_all(
                events.covers(scope, self.goal, [each.relation for each in self.usable if each.clause])
            )
        for event in filter(events.is_event, self._own):
            self._offer_all(bounds := list(events.union_bound(scope, event)))
            self._own += [offer.relation.args[1] for offer in bounds]
        for indicator in self.visible("if"):
            self._offer_all(events.markov(scope, indicator, [mean.args[0] for mean in means]))
        for term in self._own:
            if term.op == "inner":
                self._offer_all(
                    classical.about_product(scope, next(iter(plain_form(_sizes(term)).terms), ()))
                )
        for total, at in product([each for each in self._own if each.op == "sum"], indices):
            self._offer_all(summing.one_term(scope, total, at))
        for extremum in self.visible(*_EXTREMA):
            self._offer_all(summing.extremum_bound(scope, extremum, shifted(i, 0)) for i in extremum.args[2:])
        self._unfold()

    def _add_about_vectors(self) -> None:
        scope, own = self.scope, self._own
        bodies = [body for mean, body in self.opened.items() if mean in own]
        facts = [offer.relation for offer in self.usable if offer.clause and not offer.is_own]
        written = {part for term in (self.goal, *bodies) for part in visible_parts(term)}
        bases = [each.args[0] for each in own if each in written and each.op == "**" and each.args[1] is TWO]
        sums = [base.args[0] if base.op in ("norm", "abs") else base for base in bases]
        lengths = [base.args[0] for base in bases if base.op == "norm"]
        sums += [lengths[0] + lengths[1]] if len(lengths) == 2 else []  # as where a projection is firm
        sums += [each.args[1] for each in facts if not each.args[1].is_scalar]
        for term in dict.fromkeys([*sums, *map(self.unfolding, sums)]):
            self._offer_all(vectors.youngs(term))
        if self.goal.op in RELATIONS and self.goal.args[0].is_scalar:
            small, large = small_and_large(self.goal)
            on_a_path = self.unfolding(without_means(large - small))
            parts = state_parts(scope.algebra.form(on_a_path))
            self._offer_all(classical.completed_squares(scope, parts) if bodies else ())
            bounds = [self.unfolding(each.relation) for each in self.usable if each.clause]
            self._offer_all(vectors.squares_left(scope, on_a_path, bounds))
        wanted, given = (
            [v for term in terms for v in vectors.unsquared(term)]
            for terms in ([self.goal, *bodies], [*facts, *self.opened.values()])
        )
        for offer in (each for each in self.usable if each.clause and not each.is_own):
            self._offer_all(vectors.roots(scope, wanted, offer))
        wanted += [each.args[1] for each in facts if each.op == "==" and each.args[0] in wanted]
        self._offer_all(vectors.triangles(scope, wanted, given, self.unfolding))
        for total in dict.fromkeys(
            p for v in wanted for p in visible_parts(v) if p.op == "sum" and p.sort == v.sort
        ):
            self.offer(bound := vectors.sum_triangle(scope, total))
            own.append(bound.relation.args[1])
        self._offer_all(schwarz.offers(scope, [each for each in own if each in written]))
        for each in (each for each in own if each.op == "inner"):
            self._offer_all(schwarz.of_inner(scope, each))
        for offer in (each for each in self.usable if each.clause and not each.is_own):
            self._offer_all(schwarz.with_bound(scope, [each for each in own if each.op == "abs"], offer))

    def _is_near(self, term: Term) -> bool:
        """Whether it is a function of a mean that the goal may be about."""
        return term.op in ("norm", "abs", "**") and any(part in self.opened for part in visible_parts(term))

    # Sums

    def _add_sums(self) -> None:
        own = [each for each in self._own if each.op == "sum" and each.is_scalar and each in self._visible]
        others = {limits(each): each for each in self.visible("sum", *_EXTREMA) if each in self._own}
        self._offer_all(
            offer for total in own for offer in summing.spread(self.scope, total, opens_norms=True)
        )
        ends = [
            *dict.fromkeys(
                part.args[3] for term in self._terms for part in subterms(term) if part.op in RANGES
            )
        ]
        self.suggest(
            offer for total in self.visible("sum") for offer in summing.spread(self.scope, total, ends)
        )
        for total in own:
            self._offer_all(summing.by_definitions(self.scope, total, self.visible("sum")))
        for total, other in product(own, others.values()):
            self._offer_all(summing.aligned(self.scope, total, other))
        ranges: dict[tuple[Form, ...], Term] = {}
        for total in self.visible("sum", *_EXTREMA):
            if as_rational(self.scope.algebra.form(total.args[3] - total.args[2])) is None:
                ranges.setdefault(limits(total), total)
        has_sums = any(part.op in RANGES for part in self._own)
        for total in list(ranges.values())[:MOST_RANGES] if has_sums else ():
            like = [each for each in self.visible("sum", *_EXTREMA) if limits(each) == limits(total)]
            for each in like:
                self._open(each)
            self._offer_all(self._summed(Term("sum", total.args), like))
            sums = [each for each in self.visible("sum") if limits(each) == limits(total) and each.is_scalar]
            self._offer_all(summing.shifts(self.scope, sums) if sums else ())
        self._offer_all(
            offer for total in self.visible("sum") for offer in summing.estimated(self.scope, total)
        )
        self._unfold()
        self._instantiate(rounds=1)

    def _summed(self, total: Term, like: list[Term]) -> Iterator[Offer]:
        index, inner = self.scope.within(total)
        bodies = {each: substitute(each.args[1], {each.args[0]: index}) for each in like}
        sizes = [body if body.is_scalar else classical.norm(body) for body in bodies.values()]
        inside = Pool(inner, Term("and", tuple(size >= 0 for size in sizes)), is_under_sum=True)
        inside.suggest(summing.extremum_bound(inner, each, index) for each in like if each.op in _EXTREMA)
        if self.stage < Stage.WIDE:
            inside.takes = lambda clause: _is_line(clause) or _is_of_a_point(clause)
        inside.grow(Stage.FACTS)
        wanted = [body for each, body in bodies.items() if each in self._own and body.is_scalar]
        given = [body for body in bodies.values() if body.is_scalar]
        signed = {term for size in sizes for term in (size,) if inner.algebra.evident(size >= 0)}
        inside.suggest(
            Offer(size >= 0, partial(inner.prove, size >= 0), 0.5, is_own=True)
            for size in sizes
            if size in signed
        )
        for offer in sorted(inside.usable, key=_is_bound):
            is_due = (
                self.stage >= Stage.WIDE
                or not offer.is_own
                or len(inner.algebra.difference(offer.relation).terms) == 1
            )
            if is_due and index in offer.relation.free and offer.relation.args[0].is_scalar:
                yield from summing.summed(self.scope, total, offer)
                summands = wanted if offer.clause else given
                if _is_bound(offer):  # It may be needed for what the sum of another fact has just brought in.
                    new = (
                        each for each in self.visible("sum")[::-1] if each.is_scalar and each.args[0] is index
                    )
                    summands = [*wanted, *(each.args[1] for each in new)]
                for weight in summing.weights(self.scope, total, summands, offer.relation):
                    yield from summing.summed(self.scope, total, offer, weight)
        for each in self.visible("sum"):
            if each.is_scalar and limits(each) == limits(total):
                leaf = substitute(each.args[1], {each.args[0]: index}) >= 0
                if inner.algebra.evident(leaf):
                    yield from summing.summed(
                        self.scope, total, Offer(leaf, partial(inner.prove, leaf), 0, is_own=True)
                    )


def _either(one: Callable[[], Known], other: Callable[[], Known]) -> Known:
    return maybe(one) or other()


def _is_line(clause: Clause) -> bool:
    return clause.sentence is None or clause.sentence.needs_proof


def _is_bound(offer: Offer) -> bool:
    """Whether it bounds one quantity by a parameter."""
    sides = offer.relation.args
    return (
        bool(offer.clause)
        and len(quantities(offer.relation)) == 1
        and any(is_plain(s) and s.free for s in sides)
    )


def _is_of_a_point(clause: Clause) -> bool:
    return [x.sort for x in clause.variables] == [Sort.VECTOR]


def _difference(goal: Term) -> Term:
    return goal.args[0] - goal.args[1] if goal.op in RELATIONS else Term("pi")


def _sizes(product: Term) -> Term:
    return classical.norm(product.args[0]) * classical.norm(product.args[1])
