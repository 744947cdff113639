"""Reduces an inequality to the signs of its factors, each in the shape that suits the tactics."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import islice, tee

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
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import FALSE, ZERO, apply
from proofs_checks.search.engine.inequality import Inequality
from proofs_checks.search.engine.paths import Path, Stuck, by_rule, first
from proofs_checks.search.engine.state import Kind, Move, Moves, Search
from proofs_checks.search.forms.derivatives import inverse
from proofs_checks.search.forms.difficulty import difficulty
from proofs_checks.search.forms.parts import power_parts
from proofs_checks.search.forms.samples import samples_of
from proofs_checks.search.forms.shapes import flattened, multiplied, surplus, term_of
from proofs_checks.search.tactics.combinations import combine_briefly

MOVES_PER_DEPTH = 3


def factorise(goal: Goal, search: Search) -> Moves:
    """Clear denominators, factor, and prove the sign of each factor with the tactics for a factor."""
    if goal.formula is not FALSE:
        yield Move(partial(_by_factors, goal))


def _by_factors(goal: Goal, search: Search) -> Step:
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
        return by_rule(goal, "cases", [condition], search if len(unsettled) > 1 or weak else search.shallower)
    path, rest, proved = Path(goal), canonical(flat), []
    for factor in unsettled:
        # A factor that is 0 throughout takes the sign that the others leave it.
        side = samples.side(canonical(flat) * inverse(factor) if samples.signs(factor) == {0} else factor)
        core, multiple = _core(algebra, constant(side) * factor)
        claim, is_new = apply(op, term_of(core), ZERO), len(core.terms) < len(flat.terms)
        step = _sign_of_factor(Inequality(algebra, claim, core), is_new, search)
        path = path.have(claim, partial(_known, step))
        proved += [term_of(core) - 0] * abs(factors[factor])
        rest *= product([inverse(constant(side) * multiple) * factor.atoms[0] ** -1] * abs(factors[factor]))
    if path.algebra.evident(goal.formula):
        return path.close(search.as_given)
    weight = term_of(scale if goal.formula.op in (">", ">=") else -scale)
    return path.contradiction(lambda denial: weight * denial + multiplied([term_of(rest), *proved]))


def _sign_of_factor(goal: Inequality, is_new: bool, search: Search) -> Step:
    """The best move costs no depth if it makes progress: depth counts the times that it is passed over.

    `is_new` says that other factors were split off, so that no combination has been tried on this one.
    """

    def attempts() -> Iterator[Callable[[], Step]]:
        if is_new and len(power_parts(goal.f)) == 1:
            yield from (partial(move.run, search) for move in combine_briefly(goal, search))
        # Moves are found as they are asked for, and kept for the next, deeper visit.
        if goal not in (known := search.state.factor_moves):
            known[goal] = tee(_progress_first(goal, search), 1)[0]
        for i, move in enumerate(islice(copy(known[goal]), MOVES_PER_DEPTH * search.depth - 1)):
            search.tick()
            yield partial(move.run, search if i == 0 and move.is_progress else search.shallower)

    return first(attempts())


def _progress_first(goal: Inequality, search: Search) -> Moves:
    others = []
    for tactic in search.state.tactics:
        with suppress(Stuck, ClaimError):
            for move in tactic.propose(goal, search) if tactic.kind == Kind.FACTOR else ():
                if move.is_progress:
                    yield move
                else:
                    others.append(move)
    yield from others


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
