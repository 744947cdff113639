"""A place in a proof: what is assumed there, and what has been proved or tried."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from math import isinf
from time import process_time
from typing import Any, NamedTuple, TypeVar

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.facts import Step, walk
from proofs_checks.kernel.rules import AXIOMS, Goal
from proofs_checks.language.document import Sentence
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import (
    FALSE,
    QUANTIFIED,
    RELATIONS,
    Sort,
    Term,
    all_of,
    conjuncts,
    negate,
    variable,
)
from proofs_checks.search.documents.facts.clauses import Clause, clauses_of
from proofs_checks.search.documents.facts.known import Known, by_cases, for_any, implied, restated, rewriting
from proofs_checks.search.documents.facts.reading import is_plain, names_in
from proofs_checks.search.engine.paths import NORMALISE, Stuck
from proofs_checks.search.engine.state import Budget, OutOfBudget
from proofs_checks.search.forms.samples import allows
from proofs_checks.search.forms.shapes import added, surplus_term

T = TypeVar("T")
MOST_NESTED = 60


class Effort(NamedTuple):
    """How hard to try.

    Attributes:
        steps: How many steps the prover of inequalities may take on one goal.
        depth: How many moves that change the goal, such as an induction, may follow each other.
    """

    steps: int
    depth: int

    @property
    def shallower(self) -> Effort:
        return Effort(self.steps, self.depth - 1)


GLANCE = Effort(12, -1)  # for a guess that may well be false; it looks at the nearest facts only


@dataclass
class Work:
    """What all the scopes of one proof share.

    Attributes:
        routine: The effort for a condition that some step needs.
        resisting: The part of the sentence that was taken on last.
        hidden: The earlier lines whose relations are left out for now. That their means exist is still known.
        interruptions: How often the time has run out.
    """

    sentence: Sentence
    strategy: Callable[[Scope, Term, Effort], Known]
    budget: Budget
    routine: Effort = GLANCE
    resisting: Term | None = None
    hidden: frozenset[Sentence] = frozenset()
    interruptions: int = 0
    proved: dict[Term, list[Known]] = field(default_factory=dict)
    under_way: set[Hashable] = field(default_factory=set)
    names: set[str] = field(default_factory=set)

    def new_variable(self, like: Term) -> Term:
        stem = like.name.partition("'")[0]
        name = next(
            n for k in range(len(self.names) + 1) if (n := f"{stem}'{k}" if k else stem) not in self.names
        )
        self.names.add(name)
        return variable(name, like.sort)

    @contextmanager
    def alone(self, *task: Hashable) -> Iterator[None]:
        """Raises `Stuck` if the task is running already."""
        if task in self.under_way or len(self.under_way) > MOST_NESTED:
            raise Stuck
        self.under_way.add(task)
        try:
            yield
        finally:
            self.under_way.remove(task)

    @contextmanager
    def at_most(self, seconds: float) -> Iterator[None]:
        """Leaves the block after this time, unless the search has no deadline and so counts steps alone."""
        whole = self.budget
        if not isinf(whole.deadline):
            self.budget = Budget(min(whole.deadline, process_time() + seconds))
        try:
            yield
        except OutOfBudget:
            whole.require_some()
        finally:
            self.budget = whole


@lru_cache(500)
def algebra_of(formulas: tuple[Term, ...]) -> Algebra:
    return Algebra().assuming(*formulas)


@lru_cache(20_000)
def _allows(algebra: Algebra, relation: Term) -> bool:
    return algebra.evident(relation) or (not algebra.evident(negate(relation)) and allows(algebra, relation))


def maybe(action: Callable[..., T], *args: Any) -> T | None:
    with suppress(Stuck, ClaimError):
        return action(*args)
    return None


class Scope:
    """`signs` are the few facts that normal forms may use. All others are clauses, to be picked from."""

    def __init__(self, work: Work, parent: Scope | None = None, assumed: Sequence[Known] = ()) -> None:
        self.work, self.parent, self.assumed = work, parent, tuple(assumed)
        self.signs: list[Known] = [*parent.signs] if parent else []
        self.algebra: Algebra = parent.algebra if parent else Algebra()
        self._in_force: frozenset[Known] = frozenset([*assumed, *(parent._in_force if parent else ())])
        self._clauses: list[Clause] = []
        self._failed: dict[Term, list[tuple[Effort, Effort, frozenset[Sentence]]]] = {}
        self._kept: dict[Hashable, Any] = {}

    @property
    def clauses(self) -> list[Clause]:
        if self.parent is not None:
            return [*self.parent.clauses, *self._clauses]
        hidden = self.work.hidden
        return [c for c in self._clauses if c.sentence not in hidden or c.conclusion.op not in RELATIONS]

    def add(self, known: Known) -> None:
        """Offer a fact to later goals."""
        self._clauses += clauses_of(known)
        for part in conjuncts(known.formula):
            self.work.proved.setdefault(part, []).append(known.part(part))

    def learn(self, *signs: Known) -> None:
        """Let normal forms use these relations."""
        new = [each for each in signs if each.formula not in self.algebra.hypotheses]
        self.signs += new
        self.algebra = self.algebra.assuming(*(each.formula for each in new))

    @property
    def numbers(self) -> Algebra:
        """What is known of the parameters and indices."""
        plain = (each.formula for each in self.signs if is_plain(each.formula))
        return self.kept(("numbers", len(self.signs)), lambda: algebra_of(tuple(plain)))

    def allows(self, formula: Term) -> bool:
        """False only for a relation of plain numbers that fails at a sample point."""
        return formula.op not in RELATIONS or not is_plain(formula) or _allows(self.numbers, formula)

    def kept(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._kept:
            self._kept[key] = make()
        found: T = self._kept[key]
        return found

    def for_now(self, key: Hashable, make: Callable[[], T]) -> T:
        """Like `kept`, for what depends on the lines in view, or is left half built when time runs out."""
        return self.kept((key, self.work.hidden, self.work.interruptions), make)

    @property
    def outermost(self) -> Scope:
        return self if self.parent is None else self.parent.outermost

    def widest(self, formula: Term) -> Scope:
        """The outermost scope that gives the formula's variables the meaning that they have here."""
        is_needed = any(not each.formula.free.isdisjoint(formula.free) for each in self.assumed)
        is_outermost = self.parent is None or self.parent.parent is None
        return self if is_needed or is_outermost or self.parent is None else self.parent.widest(formula)

    # Proving

    def prove(self, formula: Term, effort: Effort | None = None) -> Known:
        effort = effort or self.work.routine
        if (known := self.recalled(formula)) is not None:
            return known
        tried = self._failed.setdefault(formula, [])
        routine, hidden = self.work.routine, self.work.hidden
        if any(_covers(a, effort) and _covers(b, routine) and unseen <= hidden for a, b, unseen in tried):
            raise Stuck
        self.work.budget.spend()
        with self.work.alone("prove", self, formula):
            try:
                known = self.work.strategy(self, formula, effort)
            except (Stuck, ClaimError, RecursionError):
                tried.append((effort, routine, hidden))
                raise Stuck from None
        self.work.proved.setdefault(formula, []).append(known)
        return known

    def premise(self, formula: Term) -> Known:
        """A condition of a fact that was picked on a guess. It may be false, so at first it gets a glance."""
        parts = conjuncts(formula)
        is_early = self.work.routine.depth < 1
        doubtful = [part for part in parts if is_early and part.op in RELATIONS and not is_plain(part)]
        for part in doubtful:
            self.prove(part, GLANCE)
        return self.prove(formula)

    def recalled(self, formula: Term) -> Known | None:
        for known in self.work.proved.get(formula, ()):
            if all(each.use is not None or each in self._in_force for each in known.hypotheses):
                return known
        return None

    def evident(self, formula: Term) -> Known | None:
        return maybe(self.checked, formula, NORMALISE) if self.algebra.evident(formula) else None

    def bearing_on(self, *formulas: Term) -> list[Known]:
        """The signs that are plain, or that speak only of what the formulas speak of."""
        names = frozenset[str]().union(*map(names_in, formulas))
        free = frozenset[Term]().union(*(each.free for each in formulas))

        def is_related(formula: Term) -> bool:
            vectors = {x for x in formula.free if x.sort == Sort.VECTOR}
            return names_in(formula) <= names and (bool(names_in(formula)) or vectors <= free)

        return [each for each in self.signs if is_related(each.formula)]

    def checked(self, formula: Term, step: Step, *needs: Known) -> Known:
        """The formula by this step, once the kernel accepts it. It gets as few of the signs as will do."""
        related = self.bearing_on(formula, *(need.formula for need in needs))
        sure = [each for each in related if not each.is_doubtful]
        plain = [each for each in sure if is_plain(each.formula)]
        simple = [each for each in sure if each.formula.op not in QUANTIFIED]
        for signs in dict.fromkeys(map(tuple, (plain, simple, sure, related, self.signs))):
            algebra = algebra_of(tuple(each.formula for each in signs))
            if accepts(algebra.assuming(*(need.formula for need in needs)), formula, step):
                return Known(formula, step, (*signs, *needs))
        raise Stuck

    def by_axiom(
        self, name: str, *args: Term, given: Sequence[Known] = (), effort: Effort | None = None
    ) -> Known:
        """The axiom's conclusion. Its premises are among those that are given, or else they are proved."""
        formula = AXIOMS[name](*args)
        if formula.op != "implies":
            return Known(formula, Step(name, args, (NORMALISE,)))
        at_hand = {each.formula: each for each in given}
        needs = [at_hand.get(part) or self.prove(part, effort) for part in conjuncts(formula.args[0])]
        return Known(formula.args[1], Step(name, args, (NORMALISE, NORMALISE)), tuple(needs))

    def follows(self, relation: Term, *weighted: tuple[Term, Known], rewrites: Sequence[Known] = ()) -> Known:
        """An inequality whose surplus is this sum of multiples of the surpluses of known relations."""
        total = added(weight * surplus_term(known.formula) for weight, known in weighted)
        return self.combined(relation, total, [known for _, known in weighted], rewrites)

    def combined(
        self, relation: Term, total: Term, needs: Sequence[Known], rewrites: Sequence[Known] = ()
    ) -> Known:
        """An inequality whose surplus equals `total`, which has its sign by those of the needed relations."""
        closings = [Step("combine", (surplus_term(negate(relation)) + total,)), NORMALISE]
        for closing in closings:
            step = rewriting(rewrites, Step("contradict", (), (closing,)))
            if (known := maybe(self.checked, relation, step, *needs, *rewrites)) is not None:
                return known
        raise Stuck

    def equal_by(self, equation: Term, *weighted: tuple[Term, Known]) -> Known:
        """An equation of numbers whose two sides differ by this sum of multiples of known equations."""
        total = added(weight * surplus_term(known.formula) for weight, known in weighted)
        step = Step("contradict", (), (Step("combine", (surplus_term(equation) + -total,)),))
        return self.evident(equation) or self.checked(equation, step, *(known for _, known in weighted))

    # Inner scopes

    def given(self, premise: Term) -> Scope:
        def make() -> Scope:
            inner = Scope(self.work, self, [Known(part) for part in conjuncts(premise)])
            for known in inner.assumed:
                inner.add(known)
            inner.learn(*(each for each in inner.assumed if _shapes_forms(each.formula)))
            return inner

        return self.kept(("given", premise), make)

    def within(self, total: Term) -> tuple[Term, Scope]:
        """An index that runs over the range of a sum or the like, and the scope in which it does."""
        first, last = total.args[2:]
        index = self.kept(("index", first, last), lambda: self.work.new_variable(total.args[0]))
        return index, self.given(all_of(first <= index, index <= last))

    def implication(self, premise: Term, known: Known) -> Known:
        """From what was proved in `given(premise)`."""
        return implied(premise, self.given(premise).assumed, known)

    def over_range(self, total: Term, known: Known) -> Known:
        """From what was proved `within(total)`."""
        index, inner = self.within(total)
        return for_any(index, self.implication(all_of(*(each.formula for each in inner.assumed)), known))

    def split(self, condition: Term, prove: Callable[[Scope], Known]) -> Known:
        scopes = [self.given(case) for case in (condition, negate(condition))]
        return by_cases("cases", condition, [(inner.assumed, prove(inner)) for inner in scopes])


def _covers(effort: Effort, other: Effort) -> bool:
    return effort.steps >= other.steps and effort.depth >= other.depth


def _shapes_forms(formula: Term) -> bool:
    """Whether it may settle a sign or the condition of an `if`. A quantified formula costs nothing there."""
    return formula is FALSE or formula.op in (*RELATIONS, *QUANTIFIED, "or", "integer", "call")


def accepts(algebra: Algebra, formula: Term, step: Step) -> bool:
    try:
        for _ in walk(Goal(algebra, formula), step):
            pass
    except ClaimError:
        return False
    return True


def both(formula: Term, parts: Sequence[Known]) -> Known:
    return parts[0] if len(parts) == 1 and parts[0].formula is formula else restated(formula, *parts)


def surplus_of(known: Known) -> Term:
    return surplus_term(known.formula)
