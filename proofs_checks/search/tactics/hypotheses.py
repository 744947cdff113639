"""Tactics that bring a hypothesis which is no plain bound within the reach of the others."""

from functools import partial

from flint import fmpq

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Form, constant, total
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.terms import FALSE, Term, negate, number
from proofs_checks.search.engine.inequality import Inequality
from proofs_checks.search.engine.paths import Path, Stuck, using_only
from proofs_checks.search.engine.state import Move, Moves, Search
from proofs_checks.search.forms.derivatives import inverse
from proofs_checks.search.forms.difficulty import difficulty
from proofs_checks.search.forms.parts import hard_hypotheses, unknowns
from proofs_checks.search.forms.samples import allows, samples_of
from proofs_checks.search.forms.shapes import comparisons, flattened, surplus, term_of

WEIGHTS = [constant(fmpq(*ratio)) for ratio in ((1, 1), (2, 1), (1, 2), (4, 1), (1, 4))]
MOST_HYPOTHESES = 3


def _without(algebra: Algebra, *dropped: Term) -> Algebra:
    return Algebra().assuming(*(h for h in algebra.hypotheses if h not in dropped))


def _inequalities(algebra: Algebra) -> dict[Term, Form]:
    relations = (h for h in comparisons(algebra) if h.op not in ("==", "!="))
    return {h: flattened(algebra, surplus(algebra, h))[0] for h in relations}


def square_hypothesis(problem: Inequality, search: Search) -> Moves:
    """Square a hypothesis that bounds the norm of a sum, which gives a bound on an inner product."""
    algebra = problem.algebra
    for h, flat in _inequalities(algebra).items():
        has_root = any(e == 1 and a.op == "norm" and algebra.definition(a) for m in flat.terms for a, e in m)
        small, large = h.args if h.op in ("<", "<=") else h.args[::-1]
        is_due = (
            has_root and not search.is_about_slider(h) and (small**2 <= large**2) not in algebra.hypotheses
        )
        if is_due and algebra.form(small).terms and allows(algebra, small >= 0):
            is_related = not set(unknowns(flat)).isdisjoint(unknowns(problem.f))
            yield Move(partial(_by_squaring, problem, small <= large), is_related)
            return


def _by_squaring(goal: Goal, relation: Term, search: Search) -> Step:
    return Path(goal).by("take_power", relation, number(2), side=search.quick).close(search)


def subtract_hypothesis(problem: Inequality, search: Search) -> Moves:
    """Subtract a multiple of some hypotheses from f, and prove the rest without them."""
    algebra, f = problem.algebra, problem.f
    hard, own = hard_hypotheses(algebra), set(unknowns(f))
    curved = {
        h: flat
        for h, flat in _inequalities(algebra).items()
        if (h in hard or len(flat.terms) > 2)
        and not search.is_about_slider(h)
        and len(own & set(unknowns(flat))) > 1
    }
    choices = [[h] for h in curved] + [list(curved)] * (len(curved) > 1)
    for chosen in choices if len(curved) <= MOST_HYPOTHESES and not algebra.rewrites else ():
        others, given = _without(algebra, *chosen), total(curved[h] for h in chosen)
        ratios = [
            Form({m: c}) * inverse(Form({m: given.terms[m]})) for m, c in f.terms.items() if m in given.terms
        ]
        for weight in dict.fromkeys([*ratios, *WEIGHTS]):
            if weight.terms[()] > 0 and Inequality(others, problem.formula, f).may_follow_from(
                f - weight * given
            ):
                yield Move(partial(_by_subtracting, problem, others, weight * given))
                return


def _by_subtracting(problem: Inequality, others: Algebra, part: Form, search: Search) -> Step:
    rest = term_of(problem.f - part)
    path = Path(problem).have(problem.like(rest), using_only(others, search))
    return path.have(term_of(part) >= 0, using_only(problem.algebra, search.as_given)).contradiction(
        lambda denial: denial + (rest - 0) + (term_of(part) - 0)
    )


def contrapose(goal: Goal, search: Search) -> Moves:
    """Deny the goal, and refute one hypothesis from the others."""
    if goal.formula is not FALSE and search.depth < 2:
        return
    algebra = goal.algebra
    candidates = list(_inequalities(algebra)) if goal.formula is FALSE else hard_hypotheses(algebra)
    candidates.sort(key=lambda h: -difficulty(Algebra(), surplus(algebra, h)))
    if not algebra.rewrites:
        yield from (Move(partial(_by_refuting, goal, h)) for h in candidates[:2] if h.op != "==")


def _by_refuting(goal: Goal, hypothesis: Term, search: Search) -> Step:
    path = Path(goal) if goal.formula is FALSE else Path(goal).by("contradict")
    others = _without(path.algebra, hypothesis)
    search = search if goal.formula is FALSE else search.shallower
    if not samples_of(others).exist:
        raise Stuck
    return path.have(negate(hypothesis), using_only(others, search)).close(search.as_given)
