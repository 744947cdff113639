"""Tactics for disjunctions, equations and case distinctions."""

from functools import partial

from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Form, constant
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.terms import FALSE, RELATIONS, Sort, Term, apply, free_variables, negate
from proofs_checks.search.engine.paths import Path, by_rule, using_only
from proofs_checks.search.engine.preparation import deciding_forms, divisors_in
from proofs_checks.search.engine.state import Move, Moves, Search, Task
from proofs_checks.search.forms.bounds import bounds
from proofs_checks.search.forms.samples import samples_of
from proofs_checks.search.forms.shapes import (
    all_atoms,
    goal_forms,
    is_comparison,
    problem_forms,
    term_of,
    visible,
)

MOST_VALUES = 12


def by_stronger(goal: Goal, stronger: Term, search: Search) -> Step:
    return Path(goal).have(stronger, search).close(search.as_given)


def by_contradiction(goal: Goal, search: Search) -> Step:
    return Path(goal).by("contradict").close(search)


def by_two_inequalities(goal: Goal, search: Search) -> Step:
    left, right = goal.formula.args
    path = Path(goal).have(left <= right, search).have(left >= right, using_only(goal.algebra, search))
    if path.algebra.evident(goal.formula):
        return path.close(search)
    return path.by("contradict").close(lambda last: by_rule(last, "combine", [left - right], search))


def prove_alternative(goal: Goal, search: Search) -> Moves:
    """Prove one alternative of an `or`; or deny them all, and find a contradiction."""
    if goal.formula.op == "or" and goal.formula is not FALSE:
        yield from (Move(partial(by_stronger, goal, part)) for part in goal.formula.args)
        yield Move(partial(by_contradiction, goal), is_final=True)


def use_alternatives(goal: Goal, search: Search) -> Moves:
    """Take each alternative of a hypothesis with `or` as a case."""
    for h in goal.algebra.hypotheses:
        # The alternatives that only say when a power is defined are seldom needed.
        is_due = h.op == "or" and (search.depth >= 2 or all(term.op != "integer" for term in visible(h)))
        if is_due and not any(map(goal.algebra.evident, h.args)):
            yield Move(partial(by_rule, goal, "either", [h]))
            return


def try_each_integer(goal: Goal, search: Search) -> Moves:
    """Where an integer variable has only a few values, take each as a case."""
    algebra, samples = goal.algebra, samples_of(goal.algebra)
    for x in (x for x in free_variables(goal.formula) if x.sort == Sort.INTEGER and samples.exist):
        values = samples.value(form := algebra.form(x))
        if (
            form.atoms
            and 0 < values.max() - values.min() <= MOST_VALUES
            and all(bounds(algebra, form.atoms[0]))
        ):
            condition = x <= int(values.min())
            if not any(case in algebra.hypotheses for case in (condition, negate(condition))):
                yield Move(partial(by_rule, goal, "cases", [condition]))
                return


def order_unequal(goal: Goal, search: Search) -> Moves:
    """Prove `a != b` from `a > b` or from `a < b`."""
    if goal.formula.op == "!=":
        yield from (Move(partial(by_stronger, goal, apply(op, *goal.formula.args))) for op in "><")


def equation(goal: Goal, search: Search) -> Moves:
    """Prove `a == b` from `a <= b` and `a >= b`, and `a != b` by showing that `a == b` is impossible."""
    if goal.formula.op in ("==", "!="):
        yield Move(partial(by_two_inequalities if goal.formula.op == "==" else by_contradiction, goal))


def vector_equation(goal: Goal, search: Search) -> Moves:
    """Two vectors are equal if the norm of their difference is at most 0."""
    if goal.formula.op == "==" and not goal.formula.args[0].is_scalar:
        yield Move(lambda s: Path(goal).by("same_vector", *goal.formula.args, side=s).close(s.as_given))


def settle_goal_sign(goal: Goal, search: Search) -> Moves:
    """Prove the sign that the samples give to a divisor, or to the argument of `abs`, a power or the like."""
    algebra, samples, forms = goal.algebra, samples_of(goal.algebra), goal_forms(goal)
    for form in [*deciding_forms(algebra, all_atoms(*forms)), *divisors_in(*forms)] if samples.exist else ():
        known, seen, side = algebra.sign(form), samples.signs(form), samples.side(form)
        task = Task("settle a sign", (form, *algebra.hypotheses))
        if side and -side in known and not search.is_under_way(task):
            term = term_of(constant(side) * form)
            yield Move(partial(_with_sign, goal, term >= 0 if 0 in seen & known else term > 0, task))
            return


def _with_sign(goal: Goal, claim: Term, task: Task, search: Search) -> Step:
    with search.under_way(task):  # The claim may hold the same open sign.
        path = Path(goal).have(claim, search)
    return path.close(search)


def cases_in_comparison(goal: Goal, search: Search) -> Moves:
    """Split on a sign that decides an `abs`, `min`, `max`, `if` or power in the goal."""
    if (condition := _deciding_case(goal, goal_forms(goal), search)) is not None:
        is_final = search.depth < 3 and not search.state.may_trust_z3
        yield Move(partial(by_rule, goal, "cases", [condition]), is_final=is_final)


def cases_in_hypotheses(goal: Goal, search: Search) -> Moves:
    """If the goal has no such sign, split on one in a hypothesis."""
    is_due = _deciding_case(goal, goal_forms(goal), search) is None
    if is_due and (condition := _deciding_case(goal, problem_forms(goal), search)) is not None:
        yield Move(partial(by_rule, goal, "cases", [condition]))


def cases_in_statement(goal: Goal, search: Search) -> Moves:
    """Split on such a sign in a goal that compares no numbers, such as an equation of vectors."""
    forms = [] if is_comparison(goal.formula) else [goal.algebra.form(goal.formula)]
    if (condition := _deciding_case(goal, forms, search)) is not None:
        yield Move(partial(by_rule, goal, "cases", [condition]))


def _without_log(form: Form) -> Form:
    """x - 1 for log(x). The kernel finds the sign of the logarithm from that, but not the other way round."""
    logs = [atom for atom in form.atoms if atom.op == "log" and form == atom**1]
    return logs[0].args[0] - constant(1) if logs else form


def _deciding_case(goal: Goal, forms: list[Form], search: Search) -> Term | None:
    """The first open condition that would let the normal form simplify an atom of the forms."""
    for atom in all_atoms(*forms):
        for form in deciding_forms(goal.algebra, [atom]):
            signs = goal.algebra.sign(form := _without_log(form))
            if len(signs) > 1 and not (atom.op == "root" and search.depth < 2):
                condition = term_of(form) > 0 if 1 in signs else term_of(form) < 0
                if atom.op == "if":
                    tests = [t for t in visible(term_of(atom.args[0])) if t.op in RELATIONS]
                    undecided = (t for t in tests if not any(map(goal.algebra.evident, (t, negate(t)))))
                    condition = next(undecided, condition)
                if not any(case in goal.algebra.hypotheses for case in (condition, negate(condition))):
                    return condition
    return None
