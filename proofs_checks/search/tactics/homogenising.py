"""Removes an equation between positive variables, by writing them in terms of free ones."""

from collections import defaultdict
from fractions import Fraction
from functools import partial

from flint import fmpq

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Form, Monomial, canonical, split_exponent
from proofs_checks.kernel.rules import Goal
from proofs_checks.kernel.signs import POSITIVE
from proofs_checks.language.terms import FALSE, ONE, Sort, Term, equal, free_variables, number, substitute
from proofs_checks.search.engine.general_lemmas import for_all_with, new_variables
from proofs_checks.search.engine.paths import Path, using_only
from proofs_checks.search.engine.state import Move, Moves, Search
from proofs_checks.search.forms.derivatives import inverse
from proofs_checks.search.forms.shapes import comparisons, flattened, multiplied, term_of


def homogenise(goal: Goal, search: Search) -> Moves:
    """For positive variables tied by an equation such as a*b*c = 1 or a**2 + b**2 + c**2 = 3, scale any
    positive numbers so that they meet it. The goal is then homogeneous, and the equation is gone."""
    equations = [h for h in comparisons(goal.algebra) if h.op == "==" and len(h.free) > 2]
    if not equations or goal.formula is FALSE or not goal.formula.free <= equations[0].free:
        return
    xs = free_variables(equations[0])
    if not all(x.sort == Sort.REAL and goal.algebra.evident(x > 0) for x in xs):
        return
    positive, us = Algebra().assuming(*(x > 0 for x in xs)), new_variables(goal, len(xs))
    flat = flattened(positive, positive.difference(equations[0]))[0]
    by_degree: dict[int, dict[Monomial, fmpq]] = defaultdict(dict)
    for monomial, c in flat.terms.items():
        if any(atom.op != "variable" or not isinstance(e, int) for atom, e in monomial):
            return
        by_degree[sum(split_exponent(e)[0] for _, e in monomial)][monomial] = c
    if len(by_degree) != 2 or max(by_degree) == 1:
        return
    low, high = sorted(by_degree)
    ratio = canonical(-Form(by_degree[high]) * inverse(Form(by_degree[low])))
    if positive.sign(ratio) != POSITIVE:
        return
    if len(flat.terms) > 2:
        yield Move(partial(_by_scaling, goal, xs, us, term_of(ratio), number(Fraction(1, high - low))))
        return
    # For a plain product, powers of the new variables spare the scale its root.
    raised, root = {x: u ** (high - low) for x, u in zip(xs, us, strict=True)}, Fraction(1, high - low)
    scale = term_of(Algebra().assuming(*(u > 0 for u in us)).form(substitute(term_of(ratio), raised) ** root))
    values = {x: raised[x] / scale for x in xs}
    yield Move(
        partial(_by_substituting, Path(goal), values, {u: x**root for u, x in zip(us, xs, strict=True)}, [])
    )
    if ratio == positive.form(multiplied(xs)):
        values = {x: us[k] / us[(k + 1) % len(us)] for k, x in enumerate(xs)}
        yield Move(
            partial(
                _by_substituting, Path(goal), values, {u: multiplied(xs[k:]) for k, u in enumerate(us)}, []
            )
        )


def _by_scaling(goal: Goal, xs: list[Term], us: list[Term], ratio: Term, root: Term, search: Search) -> Step:
    """The equation says that the ratio is 1, and its root has the degree 1."""
    (scale,) = new_variables(goal, 1, "scale")
    definition = equal(scale, substitute(ratio**root, dict(zip(xs, us, strict=True))))
    path = Path(goal).have(equal(ONE, ratio), search.as_given).by("take_power", equal(ONE, ratio), root)
    values = {x: u / scale for x, u in zip(xs, us, strict=True)}
    return _by_substituting(
        path, values, {**dict(zip(us, xs, strict=True)), scale: ONE}, [definition], search
    )


def _by_substituting(
    path: Path, old: dict[Term, Term], new: dict[Term, Term], definitions: list[Term], search: Search
) -> Step:
    """`old` gives the goal's variables in terms of the new ones, and `new` the other way round."""
    conditions = [*(u > 0 for u in new), *definitions]
    known = Algebra().assuming(*conditions)
    others = (h for h in comparisons(path.algebra) if h.op != "==" and h.free <= set(old) and not h.is_random)
    conditions += [h for other in others if not known.evident(h := substitute(other, old))]
    lemma = for_all_with(list(new), conditions, substitute(path.goal.formula, old))
    path = path.have(lemma, using_only(Algebra(), search))
    return path.by("use", lemma, *new.values(), side=search.quick).close(search.as_given)
