"""Where the search for a proof starts. It deepens step by step, and prefers a proof without z3."""

from collections.abc import Sequence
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
from proofs_checks.search.tactics.indexed import with_series

DEEPEST = 7
# Shares of the budget: the early call to z3, and the search without z3 after that call succeeds or fails.
EARLY_Z3, AFTER_Z3, WITHOUT_Z3 = 0.1, 0.35, 0.7
EARLY_Z3_SECONDS = 1.0


def prove(
    formula: Term, facts: Sequence[Fact] = (), seconds: float = 10, trust_z3: bool = True, steps: float = inf
) -> Step | None:
    """A proof for the kernel to check. It counts processor time, so a busy machine finds the same proofs.

    `steps` limits the subgoals and moves that are tried, for runs that must not depend on a clock at all.
    """
    found = prove_or_show(formula, facts, seconds, trust_z3, steps)
    return found if isinstance(found, Step) else None


def prove_or_show(
    formula: Term,
    facts: Sequence[Fact],
    seconds: float,
    trust_z3: bool,
    steps: float = inf,
    cases: Sequence[Term] = (),
    induction: Term | None = None,
) -> Step | Term:
    """`prove`, with an author's advice. Without a proof it gives the part of the formula that resists."""
    start = process_time()

    def search_until(share: float, may_trust_z3: bool = False) -> Search:
        return Search(
            State(solve, TACTICS, Budget(start + share * seconds, share * steps), may_trust_z3), DEEPEST
        )

    early = _by_z3_as_written(formula, facts, search_until(EARLY_Z3)) if trust_z3 else None
    phases = (
        [(1.0, False)] if not trust_z3 else [(AFTER_Z3, False)] if early else [(WITHOUT_Z3, False), (1, True)]
    )
    for phase in phases:
        if (
            step := _attempt(formula, facts, search := search_until(*phase), tuple(cases), induction)
        ) is not None:
            return step
    return early or (formula if search.state.last_part is None else search.state.last_part.formula)


def _by_z3_as_written(formula: Term, facts: Sequence[Fact], search: Search) -> Step | None:
    """One short call for each algebraic part. z3 does best with equations that have not been solved."""

    def part(goal: Goal) -> Step:
        if goal.algebra.evident(goal.formula):
            return NORMALISE
        if goal.formula.op in ("and", *QUANTIFIED):
            return by_logic(goal, part)
        if not is_comparison(goal.formula):
            return search.quick(goal)
        is_inequality = goal.formula.op not in ("==", "!=")
        if not may_hold(goal) or (is_inequality and needs_lemmas(goal)):
            raise Stuck
        search.tick()
        return by_z3(Path(goal), min(search.state.budget.seconds_left, EARLY_Z3_SECONDS))

    with suppress(Stuck, OutOfBudget, ClaimError, RecursionError):
        return part(_root(formula, *(fact.formula for fact in facts)))
    return None


@lru_cache(50)
def _root(formula: Term, *hypotheses: Term) -> Goal:
    """The same goal for each try at a formula, so that a later one finds the caches filled."""
    return Goal(Algebra().assuming(*hypotheses), formula)


def _attempt(
    formula: Term, facts: Sequence[Fact], search: Search, cases: tuple[Term, ...], induction: Term | None
) -> Step | None:
    seconds = search.state.budget.seconds_left
    with suppress(Stuck, OutOfBudget, ClaimError, RecursionError):
        goal = _root(formula, *(fact.formula for fact in facts))
        step = _opening(search, cases, induction, goal)
        return pruned(goal, step, deadline=process_time() + seconds / 10)
    return None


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
    return first(partial(search.at(depth), goal) for depth in range(search.depth + 1))


def _start(formula: Term) -> Term:
    """The lower bound that a quantified formula puts on its variable."""
    n = formula.args[0]
    while formula.op in QUANTIFIED:
        for bound in conjuncts(formula.args[0]) if formula.op == "implies" else ():
            if bound.op in ("<=", ">=") and bound.args[bound.op == "<="] is n:
                return bound.args[bound.op == ">="]
        formula = formula.args[-1]
    raise Stuck
