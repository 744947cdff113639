"""Picks the few relations of a pool that a goal needs, and gives that small problem to the prover."""

from collections.abc import Iterator, Sequence
from functools import partial

from proofs_checks.kernel.forms import Atom
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.terms import INDEXED, Term, subterms
from proofs_checks.search.documents.facts.known import Known
from proofs_checks.search.documents.facts.reading import is_plain, is_state, names_in
from proofs_checks.search.documents.facts.scope import accepts, algebra_of, maybe
from proofs_checks.search.documents.linear.inequalities import (
    by_algebra,
    hypotheses_for,
    patiently,
    with_brackets_as_numbers,
    with_norms_as_numbers,
)
from proofs_checks.search.documents.linear.offers import Offer
from proofs_checks.search.documents.linear.pool import Pool
from proofs_checks.search.engine.paths import Stuck, first
from proofs_checks.search.forms.samples import may_hold, samples_of
from proofs_checks.search.forms.shapes import SYMBOLS, all_atoms, surplus

MOST_PICKED, MOST_NEAR, RETRIES = 5, 8, 3
_METHODS = with_brackets_as_numbers, with_norms_as_numbers, by_algebra


def by_selection(pool: Pool, served: Sequence[Offer], steps: int, is_patient: bool = False) -> Known:
    """With `is_patient` the relations that the sample points pick, which mostly suffice, get a longer try."""
    for _ in range(RETRIES):
        rejected = len(pool.rejected)
        selection = _Selection(pool)
        for offers in dict.fromkeys(selection.choices(served)):
            is_likely = is_patient and offers is selection.picked
            if (known := maybe(selection.proved, offers, steps, is_likely)) is not None:
                return known
            if len(pool.rejected) > rejected:
                break
        else:
            break
    raise Stuck


class _Selection:
    def __init__(self, pool: Pool) -> None:
        self._pool, self._scope = pool, pool.scope
        self._goal = pool.unfolding(pool.goal)
        self._relations = {
            offer: relation
            for offer in pool.usable
            if (relation := pool.unfolding(offer.relation)).args[0].is_scalar
            and not (offer.is_own and not _has_sum(relation))
            and not (is_plain(relation) and self._scope.algebra.evident(relation))
        }
        self.picked: tuple[Offer, ...] | None = None
        self._atoms = {offer: self._atoms_of(relation) for offer, relation in self._relations.items()}

    def _atoms_of(self, relation: Term) -> frozenset[Atom]:
        atoms = all_atoms(self._scope.algebra.difference(relation))
        return frozenset(atom for atom in atoms if atom.op in SYMBOLS and is_state(atom))

    def _problem(self, offers: Sequence[Offer]) -> Goal:
        return Goal(hypotheses_for(self._scope, self._goal, [self._relations[o] for o in offers]), self._goal)

    def choices(self, served: Sequence[Offer]) -> Iterator[tuple[Offer, ...]]:
        own, cites = self._atoms_of(self._goal), self._scope.work.sentence.cites
        self.picked = picked = self._picked(own)
        if picked is not None:
            yield picked
        near = [
            o
            for o, atoms in self._atoms.items()
            if atoms <= own and (atoms or self._goal.free & o.relation.free)
        ]
        cited = [
            o for o, atoms in self._atoms.items() if o.clause and o.clause.sentence in cites and atoms & own
        ]
        lemmas = [o for o, atoms in self._atoms.items() if o.clause and o.clause.is_lemma and atoms & own]
        useful = [offer for offer in served if offer in self._relations]
        for others in (useful, [*cited, *lemmas[:1], *near[::-1]]):
            offers = tuple(dict.fromkeys([*(picked or ()), *others]))[:MOST_NEAR]
            if others and may_hold(self._problem(offers)):
                yield offers

    def _picked(self, own: frozenset[Atom]) -> tuple[Offer, ...] | None:
        """Time and again, the relation that rules out most of the sample points at which the goal fails."""
        picked: list[Offer] = []
        if any(part.op in INDEXED and not names_in(part) for part in subterms(self._goal)):
            return ()  # The samples know nothing of an explicit sum.
        while not may_hold(problem := self._problem(picked)):
            self._scope.work.budget.spend()
            algebra, samples = problem.algebra, samples_of(problem.algebra)
            failing = ~samples.meet(surplus(algebra, self._goal), self._goal.op)
            scores = {}
            for offer, relation in self._relations.items():
                atoms = self._atoms[offer]
                is_tied = atoms & own or not atoms or (not own and relation.free & self._goal.free)
                if offer not in picked and is_tied:
                    broken = failing & ~samples.meet(surplus(algebra, relation), relation.op)
                    if broken.any():
                        scores[offer] = (
                            broken.sum() / failing.sum() - 0.3 * len(atoms - own) - 0.02 * offer.cost
                        )
            if not scores or len(picked) == MOST_PICKED:
                return None
            picked.append(max(scores, key=scores.__getitem__))
            own |= self._atoms[picked[-1]]
        for offer in picked[:-1]:
            if may_hold(self._problem([each for each in picked if each is not offer])):
                picked.remove(offer)
        return tuple(picked)

    def proved(self, offers: Sequence[Offer], steps: int, is_likely: bool) -> Known:
        pool, scope, problem, step = self._pool, self._scope, self._problem(offers), None
        tried = scope.kept(("steps", self._goal, *(self._relations[o] for o in offers)), lambda: [0])
        if tried[0] < steps:
            step = maybe(first, (partial(method, scope, problem, steps) for method in _METHODS))
            tried[0] = steps if step is None else tried[0]
        if step is None and is_likely:
            step = patiently(scope, problem, _METHODS)
        if step is None:
            raise Stuck
        for offer in sorted(offers, key=lambda each: -each.cost):
            others = [each for each in offers if each is not offer]
            offers = others if accepts(self._problem(others).algebra, self._goal, step) else offers
        needs = []
        for offer in offers:
            if (known := maybe(offer.justify)) is None:
                pool.rejected.add(offer.relation)
                raise Stuck
            needs.append(pool.unfolding.restated(known, self._relations[offer]))
        hypotheses = self._problem(offers).algebra.hypotheses
        signs = [each for each in scope.signs if each.formula in hypotheses]
        for sign in (each for each in signs[:] if each.is_doubtful or not is_plain(each.formula)):
            formulas = tuple(each.formula for each in (*signs, *needs) if each is not sign)
            if accepts(algebra_of(formulas), self._goal, step):
                signs.remove(sign)
        return pool.unfolding.restated(Known(self._goal, step, (*signs, *needs)), pool.goal)


def _has_sum(relation: Term) -> bool:
    return any(part.op == "sum" for part in subterms(relation))
