"""The strategy for a comparison of numbers, once its hypotheses are ready."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import lru_cache, partial
from itertools import islice, tee
from time import process_time

from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Form, constant
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import FALSE, RELATIONS, ZERO, Term, apply, negate
from proofs_checks.search.engine.moves import (
    Attempts,
    Inequality,
    Moves,
    hard_hypotheses,
    is_polynomial,
    is_sliding,
    power_parts,
    within,
)
from proofs_checks.search.engine.paths import Path, Search, Stuck, by_rule, first, identity
from proofs_checks.search.engine.preparation import doubts, goal_forms, problem_forms
from proofs_checks.search.forms.samples import allows, samples_of
from proofs_checks.search.forms.shapes import (
    all_atoms,
    comparisons,
    flattened,
    is_closed,
    surplus,
    term_of,
    visible,
)
from proofs_checks.search.linear import axiom_instances
from proofs_checks.search.linear.combination import combine
from proofs_checks.search.linear.program import Lemma
from proofs_checks.search.linear.relevance import helpful, needs_lemmas
from proofs_checks.search.smt import has_no_solution
from proofs_checks.search.tactics import algebraic, analytic, hypotheses, ranges, sliding, special_functions
from proofs_checks.search.tactics.factors import by_factors

TACTICS: tuple[Callable[[Inequality], Moves], ...] = (
    algebraic.expand_at_bounds,
    hypotheses.square_hypothesis,
    algebraic.square_out_root,
    analytic.take_exponentials,
    analytic.compare_sides,
    algebraic.complete_square,
    analytic.dominate,
    sliding.slide,
    ranges.enclose_on_box,
    hypotheses.subtract_hypothesis,
    analytic.estimate,
    ranges.rename_power,
    ranges.rename_exponential,
    ranges.change_variable,
    ranges.cut,
    ranges.split_range,
)
MOVES_PER_DEPTH = 3
MOST_LEMMAS_FOR_SOLVER = 30


def is_comparison(formula: Term) -> bool:
    return formula is FALSE or (formula.op in RELATIONS and formula.args[0].is_scalar)


def may_hold(goal: Goal) -> bool:
    return not samples_of(goal.algebra).exist if goal.formula is FALSE else allows(goal.algebra, goal.formula)


def bare(goal: Goal, search: Search) -> Attempts:
    formula = goal.formula
    if formula.op == "or" and formula is not FALSE:
        yield from (partial(via, goal, part, search) for part in formula.args)
    elif is_comparison(formula) and may_hold(goal):
        if formula.op == "==":
            yield partial(_both_ways, goal, search)
        elif formula.op == "!=":
            yield from (partial(via, goal, apply(op, *formula.args), search) for op in "><")
        elif not needs_lemmas(goal):
            yield partial(_combine, goal, search, 0)


def via(goal: Goal, stronger: Term, search: Search) -> Step:
    return Path(goal).have(stronger, search).close(search.bare)


def _both_ways(goal: Goal, search: Search) -> Step:
    left, right = goal.formula.args
    path = Path(goal).have(left <= right, search).have(left >= right, within(goal.algebra, search))
    if path.algebra.evident(goal.formula):
        return path.close(search)
    return path.by("contradict").close(lambda last: by_rule(last, "combine", [left - right], search))


def _lemmas(goal: Goal, search: Search, is_classical: bool, is_choosy: bool = True) -> list[Lemma]:
    """Raises Stuck if they cannot be enough."""
    offered = axiom_instances.definitions(goal, search.quick)
    offered += axiom_instances.inequalities(goal, search.quick) if is_classical else []
    by_relation = {lemma.relation: lemma for lemma in offered}
    if (chosen := helpful(goal, list(by_relation))) is None:
        raise Stuck
    lemmas = [by_relation[relation] for relation in chosen] if is_choosy else offered
    return lemmas + axiom_instances.constants(goal, lemmas)


def _combine(goal: Goal, search: Search, effort: int, is_classical: bool = False) -> Step:
    key = ("combine", *identity(goal), effort, is_classical)
    if key in search.memo:
        raise Stuck
    search.memo[key] = None
    lemmas = _lemmas(goal, search, is_classical, is_choosy=effort < 3) if effort > 0 or is_classical else []
    signature = ("program", *identity(goal), effort, *(lemma.relation for lemma in lemmas))
    if signature in search.memo:
        raise Stuck
    search.memo[signature] = None
    step = combine(goal, search, effort, lemmas)
    del search.memo[key], search.memo[signature]
    return step


def _briefly(goal: Goal, search: Search) -> Step:
    """The combination that is worth trying before the tactics."""
    if search.depth < 1:
        return _combine(goal, search, 1)
    is_plain = all(is_polynomial(flattened(goal.algebra, form)[0]) for form in goal_forms(goal))
    if is_plain and goal.formula is not FALSE and not needs_lemmas(goal):
        return _combine(goal, search, 1)
    if any(map(is_sliding, comparisons(goal.algebra))) and not hard_hypotheses(goal.algebra):
        raise Stuck  # A slope is seldom an instance of a classical inequality.
    return _combine(goal, search, 0, is_classical=True)


def compare(goal: Goal, search: Search) -> Attempts:
    formula = goal.formula
    if formula is not FALSE and is_closed(goal.algebra.difference(formula)):
        closed = formula.with_args(term_of(goal.algebra.difference(formula)), ZERO)
        yield lambda: Path(goal).by("enclosure", closed).close(search.bare)
    if formula.op == "!=":
        yield from (partial(via, goal, apply(op, *formula.args), search) for op in "><")
    if formula.op not in ("==", "!="):
        yield partial(_briefly, goal, search)
    if search.depth >= 1:
        yield from _with_settled_sign(goal, search)
    if splits := list(by_cases(goal, goal_forms(goal), search)):
        yield from splits
        if search.depth < 3 and not search.may_trust_solver:
            return
    if search.depth >= 1:
        yield from special_functions.unfold(goal, search)
    if formula.op == "==":
        yield partial(_both_ways, goal, search)
    elif formula.op == "!=":
        yield lambda: Path(goal).by("contradict").close(search)
    elif search.depth >= 1:
        yield from _inequality(goal, search, may_split=not splits)


def _inequality(goal: Goal, search: Search, may_split: bool) -> Attempts:
    if search.may_trust_solver:
        yield partial(_by_solver, goal, search)
    if goal.formula is not FALSE:
        yield from special_functions.by_whole_steps(goal, search)
        yield partial(by_factors, goal, _by_tactics, search)
    yield partial(_combine, goal, search, 1, is_classical=True)
    if may_split:
        yield from by_cases(goal, problem_forms(goal), search)
    if search.depth >= 2 or goal.formula is FALSE:
        yield from hypotheses.contrapose(goal, search.lower if goal.formula is not FALSE else search)
    if search.depth >= 2:
        yield partial(_combine, goal, search, 2, is_classical=True)
    if search.depth >= 5:
        yield partial(_combine, goal, search, 3, is_classical=True)


def _with_settled_sign(goal: Goal, search: Search) -> Attempts:
    """Prove the sign that the samples give to a divisor, or to what keeps an atom folded."""
    algebra, samples, forms = goal.algebra, samples_of(goal.algebra), goal_forms(goal)
    divisors = [a**1 for form in forms for m in form.terms for a, e in m if isinstance(e, int) and e < 0]
    for form in [*doubts(algebra, all_atoms(*forms)), *divisors] if samples.exist else ():
        known, seen, side = algebra.sign(form), samples.signs(form), samples.side(form)
        if side and -side in known and (key := ("settling", form, *algebra.hypotheses)) not in search.memo:
            term = term_of(constant(side) * form)
            yield partial(_settled, goal, term >= 0 if 0 in seen & known else term > 0, key, search)
            return


def _settled(goal: Goal, claim: Term, key: object, search: Search) -> Step:
    search.memo[key] = None  # The claim may hold the same doubt.
    try:
        path = Path(goal).have(claim, search)
    finally:
        del search.memo[key]
    return path.close(search)


def by_cases(goal: Goal, forms: list[Form], search: Search) -> Attempts:
    """Split on the first sign that keeps an atom folded."""
    for atom in all_atoms(*forms):
        for form in doubts(goal.algebra, [atom]):
            signs = goal.algebra.sign(form)
            if len(signs) > 1 and not (atom.op == "root" and search.depth < 2):
                condition = term_of(form) > 0 if 1 in signs else term_of(form) < 0
                if atom.op == "if":
                    tests = [t for t in visible(term_of(atom.args[0])) if t.op in RELATIONS]
                    undecided = (t for t in tests if not any(map(goal.algebra.evident, (t, negate(t)))))
                    condition = next(undecided, condition)
                if not any(case in goal.algebra.hypotheses for case in (condition, negate(condition))):
                    yield partial(by_rule, goal, "cases", [condition], search)
                    return


def _by_tactics(problem: Inequality, is_new: bool, search: Search) -> Step:
    """The best move costs no depth if it makes progress: depth counts the times that it is passed over."""

    def attempts() -> Attempts:
        if is_new and len(power_parts(problem.f)) == 1:
            yield partial(_briefly, problem.goal, search)
        for i, move in enumerate(islice(copy(_moves(problem)), MOVES_PER_DEPTH * search.depth - 1)):
            search.tick()
            yield partial(move.run, search if i == 0 and move.is_progress else search.lower)

    return first(attempts())


@lru_cache(500)
def _moves(problem: Inequality) -> Moves:
    """Found as they are asked for, and kept for the next, deeper visit: iterate over a copy."""

    def progress_first() -> Moves:
        others = []
        for tactic in (sliding.slide, *TACTICS) if _follows_a_slide(problem) else TACTICS:
            with suppress(ClaimError):
                for move in tactic(problem):
                    if move.is_progress:
                        yield move
                    else:
                        others.append(move)
        yield from others

    return tee(progress_first(), 1)[0]


def _follows_a_slide(problem: Inequality) -> bool:
    """Whether a hypothesis has the shape of f, so that one unknown may be moved onto it."""
    algebra = problem.algebra
    forms = (flattened(algebra, surplus(algebra, h))[0] for h in hard_hypotheses(algebra))
    return any(len(form.terms) == len(problem.f.terms) for form in forms)


def _by_solver(goal: Goal, search: Search) -> Step:
    key = ("solver", *identity(goal))
    if key in search.memo:
        raise Stuck
    search.memo[key] = None
    path = Path(goal)
    for lemma in _lemmas(goal, search, is_classical=True)[:MOST_LEMMAS_FOR_SOLVER]:
        path = path.maybe(lemma.justify)
    if goal.formula is not FALSE:
        path = path.by("contradict")
    relations = comparisons(path.algebra)
    if not has_no_solution(path.algebra, relations, min(1.0, max(search.deadline - process_time(), 0.01))):
        raise Stuck
    return path.close(lambda _: Step("solver", tuple(relations)))
