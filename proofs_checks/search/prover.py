"""Where the search for a proof starts. It deepens step by step, and prefers a proof without z3."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from math import inf
from time import process_time

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.facts import Fact, Step
from proofs_checks.kernel.rules import AXIOMS, Goal
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import QUANTIFIED, Term, conjuncts
from proofs_checks.search.engine.paths import NORMALISE, Path, Stuck, by_rule, first
from proofs_checks.search.engine.preparation import prepared
from proofs_checks.search.engine.pruning import pruned
from proofs_checks.search.engine.state import Budget, OutOfBudget, Search, State
from proofs_checks.search.engine.strategy import by_logic, solve
from proofs_checks.search.forms.samples import may_hold
from proofs_checks.search.forms.shapes import is_comparison
from proofs_checks.search.linear.relevance import needs_lemmas
from proofs_checks.search.tactics.catalogue import TACTICS
from proofs_checks.search.tactics.combinations import by_z3
from proofs_checks.search.tactics.differences import is_long_polynomial
from proofs_checks.search.tactics.indexed import with_series

DEEPEST, DEEPEST_GLANCE = 7, 3
# Shares of the budget: the early call to z3, and the search without z3 after that call succeeds or fails.
EARLY_Z3, AFTER_Z3, WITHOUT_Z3 = 0.1, 0.35, 0.7
EARLY_Z3_SECONDS = 1.0


def prove(
    formula: Term, facts: Sequence[Fact] = (), seconds: float = 10, trust_z3: bool = True, steps: float = inf
) -> Step | None:
    """A proof for the kernel to check. It counts processor time, so a busy machine finds the same proofs.

    `steps` limits the subgoals and moves that are tried, for runs that must not depend on a clock at all.
    """
    return Prover(formula, facts).search(seconds, trust_z3, steps)


class Prover:
    """The search for one proof, which goes on where its time ran out.

    Attributes:
        resisting: The part of the formula that the search took on last.
    """

    def __init__(
        self, formula: Term, facts: Sequence[Fact], cases: Sequence[Term] = (), induction: Term | None = None
    ) -> None:
        """`cases` and `induction` are an author's advice."""
        self._problem = formula, *(fact.formula for fact in facts)
        self._advice = tuple(cases), induction
        self._state = State(solve, TACTICS, Budget(0))
        self.resisting = formula

    def glance(self, seconds: float, meanwhile: Callable[[], bool] = lambda: True) -> Step | None:
        """A shallow look, with small linear programs. The search that follows keeps its proofs.

        `meanwhile` is called at each step, and says whether to go on.
        """
        budget = Budget(process_time() + seconds)
        state = State(solve, TACTICS, budget, proofs=self._state.proofs, meanwhile=meanwhile)
        return self._attempt(Search(state, DEEPEST_GLANCE, is_hasty=True), seconds / 40)

    def search(self, seconds: float, trust_z3: bool, steps: float = inf) -> Step | None:
        start = process_time()

        def until(share: float) -> Budget:
            return Budget(start + share * seconds, share * steps)

        early = self._by_z3(until(EARLY_Z3)) if trust_z3 else None
        self._state.budget = until(1 if not trust_z3 else AFTER_Z3 if early else WITHOUT_Z3)
        step = self._attempt(Search(self._state, DEEPEST), seconds / 10) or early
        if step is None and trust_z3:
            trusting = State(solve, TACTICS, until(1), True, proofs={**self._state.proofs})
            return self._attempt(Search(trusting, DEEPEST), seconds / 10)
        return step

    def _by_z3(self, budget: Budget) -> Step | None:
        with suppress(Stuck, OutOfBudget, ClaimError, RecursionError):
            return _by_z3_as_written(Search(State(solve, TACTICS, budget), DEEPEST), _root(*self._problem))
        return None

    def _attempt(self, search: Search, pruning_seconds: float) -> Step | None:
        state = search.state
        with suppress(Stuck, OutOfBudget, ClaimError, RecursionError):
            goal = _root(*self._problem)
            step = _opening(search, *self._advice, goal)
            return pruned(goal, step, deadline=process_time() + pruning_seconds)
        self.resisting = self.resisting if state.last_part is None else state.last_part.formula
        return None


def _by_z3_as_written(search: Search, goal: Goal) -> Step:
    """One short call for each algebraic part. z3 does best with equations that have not been solved."""
    if goal.algebra.evident(goal.formula):
        return NORMALISE
    if goal.formula.op in ("and", *QUANTIFIED):
        return by_logic(goal, partial(_by_z3_as_written, search))
    if not is_comparison(goal.formula):
        return search.quick(goal)
    is_inequality = goal.formula.op not in ("==", "!=")
    if not may_hold(goal) or (is_inequality and needs_lemmas(goal)):
        raise Stuck
    search.tick()
    return by_z3(Path(goal), min(search.state.budget.seconds_left, EARLY_Z3_SECONDS))


@lru_cache(50)
def _root(formula: Term, *hypotheses: Term) -> Goal:
    """The same goal for each try at a formula, so that a later one finds the caches filled."""
    return Goal(Algebra().assuming(*hypotheses), formula)


def _opening(search: Search, cases: tuple[Term, ...], induction: Term | None, goal: Goal) -> Step:
    """Take the goal apart as the author asked. Then each part gets the least effort that proves it."""
    formula, again = goal.formula, partial(_opening, search, cases, induction)
    if goal.algebra.evident(formula):
        return NORMALISE
    if formula.op == "forall" and formula.args[0] is induction:
        without_induction = partial(_opening, search, cases, None)
        args = formula.args[1], induction, _start(formula)
        path = Path(goal)
        # The base comes last, since it would clutter the step.
        for premise in reversed(conjuncts(AXIOMS["induction"](*args).args[0])):
            path = path.have(premise, without_induction)
        path = path.by("induction", *args)
        return path.close(partial(_opening, search, (), None))
    if all(part.op in QUANTIFIED for part in conjuncts(formula)):
        return by_logic(goal, again)
    if cases:
        rule = "either" if cases[0].op == "or" and cases[0] in goal.algebra.hypotheses else "cases"
        return by_rule(goal, rule, cases[:1], partial(_opening, search, cases[1:], induction))
    if formula.op == "and":
        return prepared(with_series(goal, search), search.quick).close(lambda rest: by_logic(rest, again))
    search.state.last_part = goal
    least = 1 if is_long_polynomial(goal) else 0
    return first(partial(search.at(depth), goal) for depth in range(least, search.depth + 1))


def _start(formula: Term) -> Term:
    """The lower bound that a quantified formula puts on its variable."""
    n = formula.args[0]
    while formula.op in QUANTIFIED:
        for bound in conjuncts(formula.args[0]) if formula.op == "implies" else ():
            if bound.op in ("<=", ">=") and bound.args[bound.op == "<="] is n:
                return bound.args[bound.op == ">="]
        formula = formula.args[-1]
    raise Stuck
