"""Tactics that prove an inequality as a weighted sum of hypotheses and lemmas, or hand those to z3."""

from functools import partial

from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.terms import FALSE, apply
from proofs_checks.search.engine.paths import Path, Stuck
from proofs_checks.search.engine.state import Move, Moves, Search, Task, goal_key
from proofs_checks.search.forms.parts import hard_hypotheses, is_polynomial
from proofs_checks.search.forms.samples import may_hold
from proofs_checks.search.forms.shapes import all_atoms, comparisons, flattened, goal_forms, is_comparison
from proofs_checks.search.linear import axiom_instances
from proofs_checks.search.linear.combination import ALL_PAIRS, combine
from proofs_checks.search.linear.program import Lemma
from proofs_checks.search.linear.relevance import helpful, needs_lemmas
from proofs_checks.search.tactics.logic import by_stronger, by_two_inequalities
from proofs_checks.verify.solver import has_no_solution

MOST_LEMMAS_FOR_Z3, MANY_NORMS = 30, 5
LONG_GOAL, LONG_ROOT = 40, 12


def combine_as_given(goal: Goal, search: Search) -> Moves:
    """Add up multiples of the hypotheses as they stand. A linear program finds the weights."""
    for move in _plain_moves(goal):
        yield Move(partial(_as_given, move))


def _as_given(move: Move, search: Search) -> Step:
    return move.run(search.at(-1))


def _plain_moves(goal: Goal) -> Moves:
    formula = goal.formula
    if formula.op == "or" and formula is not FALSE:
        yield from (Move(partial(by_stronger, goal, part)) for part in formula.args)
    elif is_comparison(formula) and may_hold(goal):
        if formula.op == "==":
            yield Move(partial(by_two_inequalities, goal))
        elif formula.op == "!=":
            yield from (Move(partial(by_stronger, goal, apply(op, *formula.args))) for op in "><")
        elif not needs_lemmas(goal):
            yield Move(partial(_combine, goal, effort=0))


def combine_briefly(goal: Goal, search: Search) -> Moves:
    """A small combination that may also use what defines each function, or a classical inequality."""
    if _is_too_long(goal):
        return
    if search.depth < 1:
        yield Move(partial(_combine, goal, effort=1))
        return
    is_plain = all(is_polynomial(flattened(goal.algebra, form)[0]) for form in goal_forms(goal))
    if is_plain and goal.formula is not FALSE and not needs_lemmas(goal):
        yield Move(partial(_combine, goal, effort=1))
    # A derivative is seldom an instance of a classical inequality.
    elif hard_hypotheses(goal.algebra) or not any(map(search.is_about_slider, comparisons(goal.algebra))):
        yield Move(partial(_combine, goal, effort=0, is_classical=True))


def _is_too_long(goal: Goal) -> bool:
    """No small combination proves a goal that has far more terms than any hypothesis, or a long root."""
    given = [goal.algebra.difference(h) for h in comparisons(goal.algebra)]
    flats = [flattened(goal.algebra, form)[0] for form in goal_forms(goal)]
    roots = [atom.args[0] for atom in set(all_atoms(*flats)) - set(all_atoms(*given)) if atom.op == "name"]
    longest = max([2, *(len(form.terms) for form in given)])
    return any(len(f.terms) > LONG_GOAL * longest for f in flats) or any(
        len(f.terms) > LONG_ROOT for f in roots
    )


def combine_classical(goal: Goal, search: Search) -> Moves:
    """Combine with instances of Bernoulli's, Cauchy-Schwarz and the triangle inequality, and with squares."""
    if search.depth > 1 or not _is_too_long(goal):
        yield Move(partial(_combine, goal, effort=1, is_classical=True))


def combine_products(goal: Goal, search: Search) -> Moves:
    """Combine products of two hypotheses and, from depth 5, of three."""
    for effort in (2, 3) if search.depth >= 5 else (2,):
        yield Move(partial(_combine, goal, effort=effort, is_classical=True))


def combine_triangles(goal: Goal, search: Search) -> Moves:
    """For a goal that is linear in many norms, combine products of two triangle inequalities."""
    terms = [[(atom.op, e) for atom, e in monomial] for form in goal_forms(goal) for monomial in form.terms]
    if len(terms) >= MANY_NORMS and all(term == [("norm", 1)] for term in terms):
        yield Move(partial(_by_triangles, goal))


def _by_triangles(goal: Goal, search: Search) -> Step:
    with search.unless_failed(Task("triangles", goal_key(goal))):
        return combine(goal, search, ALL_PAIRS, list(axiom_instances.triangles(goal, search)))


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
    with search.unless_failed(Task("combine", (goal_key(goal), effort, is_classical))):
        wants_lemmas = effort > 0 or is_classical
        lemmas = _lemmas(goal, search, is_classical, is_choosy=effort < 3) if wants_lemmas else []
        # Another choice of lemmas may have led to the same linear program.
        program = goal_key(goal), effort, *(lemma.relation for lemma in lemmas)
        with search.unless_failed(Task("linear program", program)):
            return combine(goal, search, effort, lemmas)


def ask_z3(goal: Goal, search: Search) -> Moves:
    """Late in the search, give the hypotheses and lemmas to z3 as polynomials. The proof then trusts z3."""
    if search.state.may_trust_z3:
        yield Move(partial(_with_lemmas, goal))


def _with_lemmas(goal: Goal, search: Search) -> Step:
    with search.unless_failed(Task("z3", goal_key(goal))):
        path = Path(goal)
        for lemma in _lemmas(goal, search, is_classical=True)[:MOST_LEMMAS_FOR_Z3]:
            path = path.maybe(lemma.justify)
        return by_z3(path, min(search.state.budget.seconds_left, 1.0))


def by_z3(path: Path, seconds: float) -> Step:
    if path.goal.formula is not FALSE:
        path = path.by("contradict")
    relations = comparisons(path.algebra)
    if not has_no_solution(path.algebra, relations, max(seconds, 0.01)):
        raise Stuck
    return path.close(lambda _: Step("solver", tuple(relations)))
