"""The strategy of the search. It deepens step by step, and trusts z3 only when all else has failed."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from time import process_time

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.facts import Fact, Step
from proofs_checks.kernel.rules import AXIOMS, Goal
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import FALSE, QUANTIFIED, Term, conjuncts, fresh
from proofs_checks.search.engine.moves import Attempts
from proofs_checks.search.engine.paths import (
    NORMALISE,
    OutOfTime,
    Path,
    Search,
    Solver,
    Stuck,
    by_rule,
    first,
    identity,
)
from proofs_checks.search.engine.preparation import prepared
from proofs_checks.search.engine.pruning import tidied
from proofs_checks.search.forms.shapes import visible
from proofs_checks.search.tactics import expectations, operators
from proofs_checks.search.tactics.comparison import bare, by_cases, compare, is_comparison, may_hold, via
from proofs_checks.search.tactics.sums import estimate_sums

DEEPEST = 7
SHARE_WITHOUT_SOLVER = 0.7


def prove(
    formula: Term, facts: Sequence[Fact] = (), seconds: float = 10, trust_z3: bool = True
) -> Step | None:
    """A proof for the kernel to check. It counts processor time, so a busy machine finds the same proofs."""
    start = process_time()
    for may_trust_solver, share in ((False, SHARE_WITHOUT_SOLVER), (True, 1)) if trust_z3 else ((False, 1),):
        search = Search(_solve, DEEPEST, start + share * seconds, {}, may_trust_solver)
        if (step := _attempt(formula, facts, search, (), None)) is not None:
            return step
    return None


def prove_step(
    formula: Term, facts: Sequence[Fact], seconds: float, cases: Sequence[Term], induction: Term | None
) -> Step | Goal:
    """A proof that trusts nothing; or the part of the formula that resists, with its hypotheses."""
    search = Search(_solve, DEEPEST, process_time() + seconds, {})
    if (step := _attempt(formula, facts, search, tuple(cases), induction)) is not None:
        return step
    part = search.memo.get("part")
    goal = part if isinstance(part, Goal) else Goal(Algebra(), formula)
    search = Search(_solve, 0, process_time() + seconds / 5, search.memo)
    with suppress(OutOfTime, ClaimError, RecursionError):
        return expectations.with_expectations(_ready(goal, search), search).goal
    return goal


def _attempt(
    formula: Term, facts: Sequence[Fact], search: Search, cases: tuple[Term, ...], induction: Term | None
) -> Step | None:
    start = process_time()
    with suppress(Stuck, OutOfTime, ClaimError, RecursionError):
        goal = Goal(Algebra().assuming(*(fact.formula for fact in facts)), formula)
        step = _opening(search, cases, induction, goal)
        return tidied(goal, step, deadline=process_time() + (search.deadline - start) / 10)
    return None


def _opening(search: Search, cases: tuple[Term, ...], induction: Term | None, goal: Goal) -> Step:
    """Take the goal apart as the author asked. Then each part gets the least effort that proves it."""
    formula, again = goal.formula, partial(_opening, search, cases, induction)
    if goal.algebra.evident(formula):
        return NORMALISE
    if formula.op == "forall" and formula.args[0] is induction:
        solve = partial(_opening, search, cases, None)
        args = formula.args[1], induction, _start(formula)
        path = Path(goal)
        # The base comes last, since it would clutter the step.
        for premise in reversed(conjuncts(AXIOMS["induction"](*args).args[0])):
            path = path.have(premise, solve)
        path = path.by("induction", *args)
        return path.close(partial(_opening, search, (), None))
    if all(part.op in QUANTIFIED for part in conjuncts(formula)):
        return _logic(goal, again)
    if cases:
        rule = "either" if cases[0].op == "or" and cases[0] in goal.algebra.hypotheses else "cases"
        return by_rule(goal, rule, cases[:1], partial(_opening, search, cases[1:], induction))
    if formula.op == "and":
        return prepared(Path(goal), search.quick).close(lambda ready: _logic(ready, again))
    search.memo["part"] = goal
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


def _solve(goal: Goal, search: Search) -> Step:
    if goal.algebra.evident(goal.formula):
        return NORMALISE
    if search.is_under_way(goal.formula):
        raise Stuck
    key = identity(goal)
    earlier = search.memo.get(key)
    if isinstance(earlier, Step):
        return earlier
    if isinstance(earlier, int) and earlier >= search.depth:
        raise Stuck
    search.memo[key] = search.depth
    if goal.formula.op in ("and", *QUANTIFIED):
        step = _logic(goal, search)
    elif search.depth < 0:
        step = first(bare(goal, search))
    else:
        step = _ready(goal, search).close(lambda ready: first(_attempts(ready, search)))
    search.memo[key] = step
    return step


def _ready(goal: Goal, search: Search) -> Path:
    key = ("ready", *identity(goal))
    if not isinstance(path := search.memo.get(key), Path):
        path = prepared(Path(goal), search)
        if (
            not path.algebra.evident(goal.formula)
            and (signed := operators.unfolded(path, search)) is not path
        ):
            path = prepared(signed, search)
        search.memo[key] = path
    return path


def _logic(goal: Goal, solve: Solver) -> Step:
    formula = goal.formula
    if formula.op == "forall":
        return by_rule(goal, "introduce", [fresh(formula.args[0], formula, *goal.algebra.hypotheses)], solve)
    if formula.op != "and":
        return by_rule(goal, "introduce", [], solve)
    hard, steps = [], []
    for part in conjuncts(formula):
        # An evident link of a chain is listed too, since only listed parts are given to the later ones.
        is_link = is_comparison(part) and part.args and len(goal.algebra.difference(part).terms) > 2
        if (
            part in hard
            or not goal.algebra.evident(part)
            or (is_link and part not in goal.algebra.hypotheses)
        ):
            hard.append(part)
            steps.append(solve(goal.instead(part)))
            goal = goal.given(part)
    return Step("split", tuple(hard), tuple(steps))


def _attempts(goal: Goal, search: Search) -> Attempts:
    formula, algebra = goal.formula, goal.algebra
    if algebra.evident(formula):
        yield lambda: NORMALISE
    yield from bare(goal, search.bare)
    if formula.op == "or" and formula is not FALSE:
        yield from (partial(via, goal, part, search) for part in formula.args)
        yield lambda: Path(goal).by("contradict").close(search)
        return
    if is_comparison(formula) and may_hold(goal):
        yield from compare(goal, search)
    if search.depth >= 1:
        yield from estimate_sums(goal, search)
    if formula.op == "integrable":
        yield from expectations.integrable(goal, search)
    elif operators.operators_in(goal):
        yield from _with_operators(goal, search)
    if formula.op == "==" and not formula.args[0].is_scalar:
        yield lambda: Path(goal).by("same_vector", *formula.args, side=search).close(search.bare)
    for disjunction in [h for h in algebra.hypotheses if _is_open_disjunction(algebra, h, search)][:1]:
        yield partial(by_rule, goal, "either", [disjunction], search)
    if not is_comparison(formula):
        yield from by_cases(goal, [algebra.form(formula)], search)
    if search.depth >= 1:
        yield from operators.induction(goal, search)


def _is_open_disjunction(algebra: Algebra, formula: Term, search: Search) -> bool:
    is_definedness = any(term.op == "integer" for term in visible(formula))
    is_due = search.depth >= (2 if is_definedness else 0)
    return formula.op == "or" and is_due and not any(map(algebra.evident, formula.args))


def _with_operators(goal: Goal, search: Search) -> Attempts:
    task = ("expectations", goal.formula)

    def take_expectations() -> Step:
        with search.under_way(task):
            path = expectations.with_expectations(Path(goal), search)
            if not path.steps:
                raise Stuck
            return path.close(search)

    if not search.is_under_way(task) and any(term.op == "mean" for term in visible(goal.formula)):
        yield take_expectations
    for op in ("mean", "sum"):
        terms = [term for term in operators.operators_in(goal) if term.op == op]
        if (signed := operators.with_signs(Path(goal), terms, search)).steps:
            yield partial(signed.close, search)
            return
        if op == "mean":
            yield from operators.pointwise(goal, search)
