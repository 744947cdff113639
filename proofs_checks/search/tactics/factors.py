"""Reduces an inequality to the signs of its factors, each in the shape that suits the tactics."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from proofs_checks.kernel.algebra import ONE_FORM, Algebra
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import (
    Form,
    as_form,
    canonical,
    constant,
    factored,
    multiply_exponents,
    product,
)
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.terms import ZERO, apply
from proofs_checks.search.engine.moves import Inequality, difficulty, power_parts
from proofs_checks.search.engine.paths import Path, Search, Stuck, by_rule
from proofs_checks.search.forms.derivatives import inverse
from proofs_checks.search.forms.samples import samples_of
from proofs_checks.search.forms.shapes import flattened, multiplied, surplus, term_of

# Proves the sign of a factor; it is told whether there were others, so that the goal is a new one.
FactorSolver = Callable[[Inequality, bool, Search], Step]


def by_factors(goal: Goal, solve: FactorSolver, search: Search) -> Step:
    algebra, samples = goal.algebra, samples_of(goal.algebra)
    if not samples.exist:
        raise Stuck
    flat, scale = flattened(algebra, surplus(algebra, goal.formula))
    op = ">" if goal.formula.op in ("<", ">") else ">="
    factors = {atom**1: e for atom, e in factored(flat)[1] if isinstance(e, int)}
    unsettled = [
        f
        for f, e in factors.items()
        if (e % 2 and {-1, 1} <= algebra.sign(f)) or (op == ">" and 0 in algebra.sign(f))
    ]
    unsettled.sort(key=lambda f: difficulty(algebra, f))
    if mixed := [f for f in unsettled if not samples.side(f)]:
        # Alone, a factor can change its sign only where another one is 0.
        weak = [f for f in factors if 0 in algebra.sign(f) and f not in mixed]
        f = weak[0] if weak and len(mixed) == 1 else mixed[0]
        condition = term_of(f) > 0 if 1 in algebra.sign(f) else term_of(f) < 0
        return by_rule(goal, "cases", [condition], search if len(unsettled) > 1 or weak else search.lower)
    path, rest, proved = Path(goal), canonical(flat), []
    for factor in unsettled:
        # A factor that is 0 throughout takes the sign that the others leave it.
        side = samples.side(canonical(flat) * inverse(factor) if samples.signs(factor) == {0} else factor)
        core, multiple = _core(algebra, constant(side) * factor)
        claim, is_new = apply(op, term_of(core), ZERO), len(core.terms) < len(flat.terms)
        step = solve(Inequality(goal.instead(claim), core), is_new, search)
        path = path.have(claim, partial(_known, step))
        proved += [term_of(core) - 0] * abs(factors[factor])
        rest *= product([inverse(constant(side) * multiple) * factor.atoms[0] ** -1] * abs(factors[factor]))
    if path.algebra.evident(goal.formula):
        return path.close(search.bare)
    weight = term_of(scale if goal.formula.op in (">", ">=") else -scale)
    return path.contradiction(lambda denial: weight * denial + multiplied([term_of(rest), *proved]))


def _known(step: Step, _: Goal) -> Step:
    return step


def _core(algebra: Algebra, factor: Form) -> tuple[Form, Form]:
    """The factor, flattened, with each fractional power in the fewest parts; and the multiple that it is."""
    flat, scale = flattened(algebra, factor)
    groups, shift = [dict(powers) for powers in power_parts(flat)], ONE_FORM
    for atom in dict.fromkeys(atom for powers in groups for atom in powers):
        counts = Counter(powers.get(atom, 0) for powers in groups)
        e = max(
            counts, key=lambda e: (counts[e], e != 0 and samples_of(algebra).side(as_form(e)) < 0, e == 0)
        )
        shift *= atom ** multiply_exponents(e, -1)
    core, more = flattened(algebra, flat * shift)
    return core, scale * shift * more
