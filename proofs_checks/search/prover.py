"""Where the search for a proof starts. It deepens step by step, and trusts z3 only if all else fails."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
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
from proofs_checks.search.tactics.catalogue import TACTICS
from proofs_checks.search.tactics.indexed import with_series

DEEPEST = 7
SHARE_WITHOUT_Z3 = 0.7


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
    for may_trust_z3, share in ((False, SHARE_WITHOUT_Z3), (True, 1)) if trust_z3 else ((False, 1),):
        state = State(solve, TACTICS, Budget(start + share * seconds, share * steps), may_trust_z3)
        if (step := _attempt(formula, facts, Search(state, DEEPEST), tuple(cases), induction)) is not None:
            return step
    return formula if state.last_part is None else state.last_part.formula


def _attempt(
    formula: Term, facts: Sequence[Fact], search: Search, cases: tuple[Term, ...], induction: Term | None
) -> Step | None:
    seconds = search.state.budget.seconds_left
    with suppress(Stuck, OutOfBudget, ClaimError, RecursionError):
        goal = Goal(Algebra().assuming(*(fact.formula for fact in facts)), formula)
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
