"""Proves an inequality as a weighted sum of a pool's relations, and bounds a term in the same way."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from proofs_checks.kernel.expectation import Time
from proofs_checks.kernel.forms import Atom, Form, Monomial, constant, factored
from proofs_checks.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import ONE, RELATIONS, Sort, Term, apply, equal, variable
from proofs_checks.search.documents.facts.known import Known
from proofs_checks.search.documents.facts.reading import (
    is_known,
    is_plain,
    small_and_large,
    visible_parts,
)
from proofs_checks.search.documents.facts.scope import Scope, algebra_of, maybe, surplus_of
from proofs_checks.search.documents.linear.elimination import Elimination, Row, Solution
from proofs_checks.search.documents.linear.means import Fair, by_taking_means, fair_terms
from proofs_checks.search.documents.linear.offers import Offer, expanded, state_parts
from proofs_checks.search.documents.linear.pool import Pool
from proofs_checks.search.engine.paths import Stuck
from proofs_checks.search.forms.parts import form_of
from proofs_checks.search.forms.samples import Samples, samples_of
from proofs_checks.search.forms.shapes import added, atom_term, surplus_term, term_of

RETRIES, MOST_VECTORS = 8, 8
FAIR_COST = 3
_CUTS = ("if", "min", "max")


@dataclass(frozen=True)
class Allowance:
    """What a bound may be made of: terms known at `time`, and multiples of `terms`, each at its cost.

    `guess` gives the cost of any other term, or None. `accept` raises `Stuck` if a term cannot be allowed.
    """

    time: Time
    terms: Callable[[Pool], Sequence[Term]] = lambda _: ()
    guess: Callable[[Term], float | None] = lambda _: None
    accept: Callable[[Term], object] = lambda _: None


@dataclass(frozen=True)
class Bound:
    """`known` says that the term is at most `value`, in which each of the `leaves` stands linearly."""

    known: Known
    value: Term
    leaves: tuple[Term, ...]


Source = Offer | Fair | Term


class _Retry(Exception):
    """Something that the weights rely on could not be proved."""


def combination(pool: Pool, served: list[Offer] | None = None) -> Known:
    """`served` gets the offers that were of use at some values of the parameters."""
    return _Combination(pool, None, [] if served is None else served).found().known


def upper_bound(pool: Pool, allowance: Allowance) -> Bound:
    """For the smaller side of the pool's goal, whose larger side is 0."""
    return _Combination(pool, allowance, []).found()


class _Combination:
    def __init__(self, pool: Pool, allowance: Allowance | None, served: list[Offer]) -> None:
        self._pool, self._scope, self._allowance, self._served = pool, pool.scope, allowance, served
        small, large = small_and_large(pool.goal)
        self._target = self._form(large - small)
        self._sources: dict[Source, tuple[Form, bool, float]] = {}
        self._avoids_ties = False
        for offer in pool.usable:
            if offer.relation.args[0].is_scalar:
                self._add(offer)
        for offer in pool.usable:
            if not offer.relation.args[0].is_scalar and not self._scope.algebra.is_zero(
                self._form(offer.relation.args[0] - offer.relation.args[1])
            ):
                for each in self._projections(offer):
                    self._add(each)
        self._add_fair()
        self._add_multiples()
        if allowance is not None:
            self._add_allowed(allowance)

    def _form(self, term: Term) -> Form:
        return self._scope.algebra.form(self._pool.unfolding(term))

    def _add(self, offer: Offer) -> None:
        is_due = offer.relation not in self._pool.rejected
        if is_due and (form := maybe(self._form, surplus_term(offer.relation))) and maybe(state_parts, form):
            is_welcome = offer.relation.op in ("<", ">") and self._pool.goal.op in ("<", ">")
            self._sources[offer] = form, offer.relation.op == "==", offer.cost / (100 if is_welcome else 1)

    @property
    def _keys(self) -> list[Monomial]:
        forms = [self._target, *(form for form, _, _ in self._sources.values())]
        return list(dict.fromkeys(key for form in forms for key in state_parts(form)))

    def _projections(self, offer: Offer) -> Iterator[Offer]:
        """An equation of vectors, as its inner products with the vectors at hand."""
        products = (atom for key in self._keys for atom, _ in key if atom.op in ("inner", "norm"))
        vectors = dict.fromkeys(v for atom in products for arg in atom.args for v in arg.atoms)
        hole = variable("hole", Sort.VECTOR)
        for v in [atom_term(v) for v in vectors if v.sort == Sort.VECTOR and v.op != "name"][:MOST_VECTORS]:
            relation = equal(*(apply("inner", v, side) for side in offer.relation.args))

            def justify(v: Term = v) -> Known:
                known = offer.justify()
                return self._scope.by_axiom(
                    "congruence", known.formula, hole, apply("inner", v, hole), given=[known]
                )

            yield Offer(relation, justify, offer.cost)

    def _add_fair(self) -> None:
        pool = self._pool
        for mean, body in pool.opened.items():
            if mean.is_scalar and (form := maybe(self._form, mean - body)):
                self._sources[Fair(mean, body)] = form, True, FAIR_COST
        # The body of one mean of vectors may bring the factors for another.
        for _ in range(1 + (sum(not mean.is_scalar for mean in pool.opened) > 1)):
            keys = self._keys
            for mean, body in pool.opened.items():
                for fair in fair_terms(self._scope, mean, body, [self._form(body)], keys):
                    self._sources[fair] = self._form(fair.term), True, FAIR_COST
        self._sources = {
            s: row for s, row in self._sources.items() if getattr(s, "mean", None) not in pool.rejected
        }

    def _add_multiples(self) -> None:
        """What is known of a sum or a conditional mean, times each factor that stands beside it."""
        factors: dict[Atom, dict[Monomial, None]] = {}
        for key in (key for key in self._keys if len(key) > 1):
            for pair in (pair for pair in key if pair[0].op in ("sum", "mean") and pair[1] == 1):
                factors.setdefault(pair[0], {})[tuple(other for other in key if other is not pair)] = None
        for offer, (form, is_zero, cost) in list(self._sources.items()) if factors else ():
            alone = [key[0][0] for key in state_parts(form) if len(key) == 1]
            for key in dict.fromkeys(key for atom in alone for key in factors.get(atom, ())):
                if isinstance(offer, Offer) and (is_zero or self._sides(key) == (1,)) and len(alone) <= 2:
                    self._add(_multiple(self._scope, offer, term_of(form_of(key)), cost))

    def _add_allowed(self, allowance: Allowance) -> None:
        for term in (each for each in allowance.terms(self._pool) if each not in self._pool.rejected):
            self._sources[term] = self._form(term), True, 0.5
        guesses = [term_of(form_of(key)) for key in self._keys if not self._is_free(key)]
        guesses += [t for t in self._pool.visible("inner") if any(p.op in _CUTS for p in visible_parts(t))]
        for term in (each for each in guesses if each not in self._pool.rejected):
            if term not in self._sources and (cost := allowance.guess(term)) is not None:
                self._sources[term] = self._form(term), True, cost

    def _is_free(self, key: Monomial) -> bool:
        return self._allowance is not None and is_known(
            self._scope.algebra, term_of(form_of(key)), self._allowance.time
        )

    def _sides(self, key: Monomial) -> tuple[int, ...]:
        if self._is_free(key):
            return 1, -1
        signs = self._scope.algebra.sign(form_of(key))
        if self._avoids_ties and 0 in signs:
            return ()
        return (*(1,) * (signs <= NONNEGATIVE), *(-1,) * (signs <= NONPOSITIVE))

    # The search

    def found(self) -> Bound:
        for weights in dict.fromkeys([frozenset[Atom](), self._weight_atoms()]):
            target = state_parts(self._target, weights)
            if not any(target) and self._allowance is None:
                continue
            rows = self._rows(weights)
            samples = self._samples(weights)
            elimination = Elimination(target, self._sides, samples, self._scope.work.budget.spend)
            for _ in range(RETRIES):
                solution, served = elimination.solve(
                    [row for row, source in rows.items() if source in self._sources]
                )
                self._served += (offers := [each for row in served if isinstance(each := rows[row], Offer)])
                try:
                    if solution is None:
                        for guess in (each for each in offers if each.is_guess):
                            self._checked(guess, guess.justify)
                        break
                    return self._proved(solution, rows, samples)
                except _Retry:
                    continue
                except (Stuck, ClaimError):
                    break
        raise Stuck

    def _rows(self, weights: frozenset[Atom]) -> dict[Row, Source]:
        rows, seen = {}, set()
        for source, (form, is_zero, cost) in sorted(self._sources.items(), key=lambda item: item[1][2]):
            if (key := (expanded(form), is_zero, type(source))) not in seen or getattr(
                source, "clause", None
            ):
                seen.add(key)
                rows[Row(state_parts(form, weights), is_zero, cost)] = source
        return rows

    def _weight_atoms(self) -> frozenset[Atom]:
        """The scalars, such as an adaptive step, that multiply or divide other terms."""
        found: set[Atom] = set()
        facts = (form for source, (form, _, _) in self._sources.items() if getattr(source, "clause", None))
        for key in (key for form in (self._target, *facts) for key in state_parts(form)):
            found.update(atom for atom, e in key if isinstance(e, int) and e < 0)
            above = [atom for atom, e in key if not isinstance(e, int) or e > 0]
            weak = list(filter(_is_scalar_sequence, above))
            if len(weak) == len(above):
                weak = sorted(weak, key=lambda atom: len(self._scope.algebra.sign(atom**1)))[:-1]
            found.update(weak)
        time = self._allowance.time if self._allowance else None
        return frozenset(
            a for a in found if time is None or is_known(self._scope.algebra, atom_term(a), time)
        )

    def _samples(self, weights: frozenset[Atom]) -> Samples:
        """Points that meet what is known of the parameters, and of the atoms that count as weights."""

        def is_about_weights(relation: Term) -> bool:
            if relation.op not in RELATIONS or not relation.args[0].is_scalar:
                return False
            is_definition = (
                relation.op == "==" and set(self._form(relation.args[0]).atoms) <= weights != set()
            )
            return is_definition or not any(
                state_parts(self._form(relation.args[0] - relation.args[1]), weights)
            )

        signs = [each.formula for each in self._scope.signs]
        sure = tuple(each for each in signs if is_plain(each) or is_about_weights(each))
        offered = (
            offer.relation for offer in self._pool.usable if offer.clause and is_about_weights(offer.relation)
        )
        for formulas in ((*sure, *offered), sure):
            if (samples := samples_of(algebra_of(formulas))).exist:
                return samples
        raise Stuck

    # The proof

    def _proved(self, solution: Solution, rows: dict[Row, Source], samples: Samples) -> Bound:
        scope, pool = self._scope, self._pool
        used = {rows[row]: weight for row, weight in solution.weights.items()}
        fair = {source: term_of(w) for source, w in used.items() if isinstance(source, Fair)}
        allowed = {source: term_of(-w) for source, w in used.items() if isinstance(source, Term)}
        free = {key: c for key, c in solution.rest.items() if self._is_free(key)}
        rest = {key: c for key, c in solution.rest.items() if key not in free}
        times = [
            *((w, each.mean.args[1:] if each.mean.op == "mean" else pool.time) for each, w in fair.items())
        ]
        times += [(w, self._allowance.time) for w in allowed.values() if self._allowance]
        times += [(term_of(c), self._allowance.time) for c in free.values() if self._allowance]
        if not all(is_known(scope.algebra, w, time) for w, time in times):
            raise Stuck
        for term in (each for each in allowed if fair and not is_known(scope.algebra, each, pool.time)):
            self._checked(term, None)
        facts = {
            source: self._checked(source, source.justify) for source in used if isinstance(source, Offer)
        }
        for term in allowed if self._allowance else ():
            assert self._allowance is not None
            self._checked(term, partial(self._allowance.accept, term))

        demands: list[tuple[Form, tuple[int, ...], bool]] = [
            (used[offer], () if known.formula.op == "==" else (1,), known.formula.op in "<>")
            for offer, known in facts.items()
        ]
        demands += [(c, self._sides(key) or (0,), self._is_strict(key)) for key, c in rest.items()]
        demands += [(w, (), False) for w in (*free.values(), *(w for s, w in used.items() if s not in facts))]
        is_strict = pool.goal.op in ("<", ">")
        if is_strict and not self._avoids_ties and not any(can_be_strict for *_, can_be_strict in demands):
            self._avoids_ties = True
            for offer in (each for each in facts if each.is_own or each.clause is None):
                del self._sources[offer]
            raise _Retry
        signs = _signs(scope, samples, demands, is_strict)
        pieces = [term_of(used[offer]) * surplus_of(known) for offer, known in facts.items()]
        pieces += [term_of(c) * term_of(form_of(key)) for key, c in rest.items()]
        terms = [
            pool.goal,
            *(known.formula for known in facts.values()),
            *(each.term for each in fair),
            *allowed,
        ]
        rewrites = pool.unfolding.equations(*terms)

        def on_a_path(relation: Term, pulled: list[Known]) -> Known:
            total = added([*pieces, *(-surplus_of(known) for known in pulled)])
            return scope.combined(relation, total, [*facts.values(), *signs, *pulled], rewrites)

        leaves = tuple(ONE * term for term in allowed)
        value = added(
            [*(w * leaf for w, leaf in zip(allowed.values(), leaves, strict=True))]
            + [term_of(-c * form_of(key)) for key, c in free.items()]
        )
        goal = pool.goal if self._allowance is None else pool.goal.args[0] <= value
        if not fair:
            return Bound(on_a_path(goal, []), value, leaves)
        plain = goal if self._allowance is None else goal.args[0] <= term_of(scope.algebra.form(value))
        known = maybe(by_taking_means, scope, plain, pool.time, fair, on_a_path)
        if known is None:
            doubtful = (
                each for each in fair if not maybe(scope.prove, apply("integrable", each.body, *pool.time))
            )
            self._checked(next(doubtful, next(iter(fair))), None)
        assert known is not None
        return Bound(known if plain is goal else scope.follows(goal, (ONE, known)), value, leaves)

    def _is_strict(self, key: Monomial) -> bool:
        return self._scope.algebra.sign(form_of(key)) in (POSITIVE, NEGATIVE)

    def _checked(self, source: Source, justify: Callable[[], Known] | Callable[[], object] | None) -> Known:
        try:
            if justify is None:
                raise Stuck
            return justify()  # type: ignore[return-value]
        except (Stuck, ClaimError):
            del self._sources[source]
            self._pool.rejected.add(
                source
                if isinstance(source, Term)
                else source.mean
                if isinstance(source, Fair)
                else source.relation
            )
            raise _Retry from None


def _multiple(scope: Scope, offer: Offer, factor: Term, cost: float) -> Offer:
    is_equation = offer.relation.op == "=="
    relation = apply("==" if is_equation else ">=", factor * surplus_term(offer.relation), 0)
    prove = scope.equal_by if is_equation else scope.follows
    return Offer(relation, lambda: prove(relation, (factor, offer.justify())), cost + 0.5)


def _is_scalar_sequence(atom: Atom) -> bool:
    """Whether the atom may serve as a weight. Norms, inner products, means and values of functions do not."""
    if atom.op in ("call", "random", "**", "root", "abs"):
        return all(inner.sort != Sort.VECTOR for inner in atom.support)
    return atom.op not in ("norm", "inner", "mean", "sum", "min_over", "max_over")


def _signs(
    scope: Scope, samples: Samples, demands: list[tuple[Form, tuple[int, ...], bool]], is_strict: bool
) -> list[Known]:
    """What makes each form defined and gives it its side. A strict goal needs one strict piece."""
    found: dict[Term, Known] = {}

    def know(relation: Term) -> None:
        if not scope.algebra.assuming(*found).evident(relation):
            found[relation] = scope.prove(relation)

    for form, sides, can_be_strict in demands:
        for atom in (atom for atom, e in factored(form)[1] if isinstance(e, int) and e < 0):
            if 0 in scope.algebra.sign(atom**1):
                know(term_of(constant(samples.side(atom**1)) * atom**1) > 0)
        if sides == (0,) or (sides and samples.signs(form) == {0}):
            know(equal(term_of(form), 0))
        elif len(sides) == 1:
            signed = constant(sides[0]) * form
            op = ">" if is_strict and can_be_strict and samples.signs(signed) == {1} else ">="
            is_strict &= op != ">"
            factors = [atom**1 for atom, e in factored(form)[1] if isinstance(e, int) and e % 2]
            open_ = [
                f
                for f in factors
                if {-1, 1} <= scope.algebra.sign(f) or (op == ">" and 0 in scope.algebra.sign(f))
            ]
            for factor in open_ if all(map(samples.side, open_)) else ():
                know(apply(op, term_of(constant(samples.side(factor)) * factor), 0))
            know(apply(op, term_of(signed), 0))
    if is_strict:
        raise Stuck
    return list(found.values())
