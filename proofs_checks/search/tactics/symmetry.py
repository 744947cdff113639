"""Arguments "without loss of generality"."""

from functools import partial
from itertools import combinations

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.terms import RELATIONS, Sort, Term, free_variables, fresh, substitute
from proofs_checks.search.engine.general_lemmas import for_all_with
from proofs_checks.search.engine.paths import Path, Stuck, goals_after, using_only
from proofs_checks.search.engine.state import Move, Moves, Search
from proofs_checks.search.forms.samples import samples_of
from proofs_checks.search.forms.shapes import all_atoms, goal_forms


def by_symmetry(goal: Goal, search: Search) -> Moves:
    """Before the cases of two or more absolute values: suppose x >= 0 if the sign of x does not matter, or
    x >= y if the two can be exchanged."""
    algebra, forms = goal.algebra, goal_forms(goal)
    if sum(atom.op == "abs" for atom in all_atoms(*forms)) < 2 or algebra.rewrites or goal.formula.is_random:
        return
    xs = [x for x in free_variables(goal.formula) if x.sort == Sort.REAL][:4]
    symmetries = [(x >= 0, {x: -x}) for x in xs] + [(x >= y, {x: y, y: x}) for x, y in combinations(xs, 2)]
    for condition, image in symmetries:
        if samples_of(algebra).side(algebra.difference(condition)):
            continue
        related = [h for h in algebra.hypotheses if not h.free.isdisjoint(image)]
        kept = [h for h in related if algebra.evident(substitute(h, image))]
        is_same = algebra.is_zero(forms[0] - algebra.difference(substitute(goal.formula, image)))
        if is_same and all(h in kept for h in related if h.op in RELATIONS):
            yield Move(partial(_by_lemma, goal, kept, condition, image), is_final=search.depth < 3)
            return


def _by_lemma(
    goal: Goal, related: list[Term], condition: Term, image: dict[Term, Term], search: Search
) -> Step:
    """Prove the goal under the condition for new variables, and use that at the old ones or their images."""
    names = (fresh(x, goal.formula, *goal.algebra.hypotheses) for x in image)
    new = dict(zip(image, names, strict=True))
    if len(set(new.values())) < len(new):
        raise Stuck
    conditions = (substitute(h, new) for h in (*related, condition))
    lemma = for_all_with(list(new.values()), conditions, substitute(goal.formula, new))
    others = Algebra().assuming(*(h for h in goal.algebra.hypotheses if h.free.isdisjoint(image)))
    path = Path(goal).have(lemma, using_only(others, search))
    cases = zip(goals_after(path.goal, "cases", condition), (list(image), list(image.values())), strict=True)
    steps = tuple(Path(case).by("use", lemma, *values).close(search.as_given) for case, values in cases)
    return path.close(lambda _: Step("cases", (condition,), steps))
