"""Tactics for a few bounded variables, which rest on the kernel's interval arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import isfinite

import numpy as np

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.calculus import derivative
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Atom, Form, as_form, constant
from proofs_checks.kernel.rules import Goal
from proofs_checks.kernel.signs import EULER, NONNEGATIVE, POSITIVE
from proofs_checks.language.terms import FALSE, ONE, QUANTIFIED, ZERO, Sort, Term, apply, number, substitute
from proofs_checks.search.engine.general_lemmas import for_all_with, new_variables, with_general
from proofs_checks.search.engine.inequality import Inequality
from proofs_checks.search.engine.paths import Path, by_rule, evidently, first, goals_after, using_only
from proofs_checks.search.engine.state import Move, Moves, Search, Task
from proofs_checks.search.engine.strategy import by_logic
from proofs_checks.search.forms.bounds import bounds, number_range
from proofs_checks.search.forms.derivatives import derivative_of, movable
from proofs_checks.search.forms.parts import is_polynomial, parts, unknowns
from proofs_checks.search.forms.samples import Samples, samples_of, slack
from proofs_checks.search.forms.shapes import (
    SYMBOLS,
    all_atoms,
    atom_term,
    comparisons,
    is_closed,
    surplus,
    term_of,
)

# For 1, 2 and 3 variables: the side of a grid, and the least slack on it that bisection can be asked to show.
GRIDS = {1: (400, 1e-13), 2: (30, 1e-5), 3: (10, 0.02)}
HIGHEST_ORDER, MOST_TERMS, TIE, SMALL = 10, 60, 1e-13, 100


def _outwards(x: float, side: int) -> Fraction:
    """x if it is a simple fraction, and otherwise one just beyond it."""
    simple = Fraction(x).limit_denominator(10**6)
    return simple if float(simple) == x else Fraction(round(x * 1000) + side, 1000)


def evaluate(goal: Goal, search: Search) -> Moves:
    """Decide a comparison of constants by interval arithmetic."""
    if goal.formula is not FALSE and is_closed(difference := goal.algebra.difference(goal.formula)):
        closed = goal.formula.with_args(term_of(difference), ZERO)
        yield Move(lambda search: Path(goal).by("enclosure", closed).close(search.as_given))


def enclose_on_box(goal: Goal, search: Search) -> Moves:
    """Bisection with Taylor forms, for up to three bounded variables and sides that never meet."""
    if goal.formula is FALSE:
        return
    algebra, f = goal.algebra, surplus(goal.algebra, goal.formula)
    xs = [atom for atom in all_atoms(f) if atom.op in SYMBOLS]
    if len(xs) not in GRIDS or any(x.op != "variable" or x.sort == Sort.VECTOR for x in xs):
        return
    if is_polynomial(f) and not isinstance(goal, Inequality):  # Exact methods come first.
        return
    ranges = [_likely_range(algebra, x) for x in xs]
    if all(isfinite(high - low) for low, high in ranges):
        side, least = GRIDS[len(xs)]
        # The sides most often meet at 0 or 1.
        points = (np.append(np.linspace(*ends, side), np.clip([0, 1], *ends)) for ends in ranges)
        axes = np.meshgrid(*points)
        if slack(f, {x: axis.reshape(1, -1) for x, axis in zip(xs, axes, strict=True)}).min() > least:
            yield Move(partial(_by_enclosure, goal, dict(zip(xs, ranges, strict=True))))


def _likely_range(algebra: Algebra, x: Atom) -> tuple[float, float]:
    """Where an equation such as x**2 + y**2 = 1 ties the variable, the samples stand in for its bounds."""
    low, high = number_range(algebra, x)
    if any(h.op == "==" and x in algebra.difference(h).atoms for h in comparisons(algebra)):
        values = samples_of(algebra).value(x**1)
        if abs(values).max() < SMALL:
            return max(low, np.floor(values.min())), min(high, np.ceil(values.max()))
    return low, high


def _by_enclosure(goal: Goal, ranges: dict[Atom, tuple[float, float]], search: Search) -> Step:
    corners = {x: (_outwards(low, -1), _outwards(high, 1)) for x, (low, high) in ranges.items()}
    box = [term for x, ends in corners.items() for term in (atom_term(x), *map(number, ends))]
    # Intervals are narrowest on the goal as it is written, so only its rewritten variables are replaced.
    relation = substitute(
        goal.formula, {x: term_of(goal.algebra.form(x)) for x in goal.formula.free - set(box)}
    )
    if not relation.free <= set(box):
        relation = relation.with_args(term_of(goal.algebra.difference(relation)), ZERO)
    # Taylor forms fail where the argument of an absolute value is 0, so an upper bound on one is two bounds.
    size = relation.args[relation.op in (">", ">=")]
    values = [size.args[0], -size.args[0]] if size.op == "abs" else [size]
    with search.unless_failed(Task("enclosure", (relation, *box))):
        path = Path(goal)
        for value in values:
            search.tick()
            bound = relation.with_args(*(value if side is size else side for side in relation.args))
            path = path.by("enclosure", bound, *box, side=search.at(1))
        if len(values) == 1:
            return path.close(search.as_given)
        return path.close(lambda last: by_rule(last, "cases", [values[0] >= 0], search.as_given))


def differentiate_at_tie(goal: Inequality, search: Search) -> Moves:
    """For a bounded variable and a zero of f: differentiate until a derivative is positive near it,
    by interval arithmetic. The rest of the range is a goal of its own."""
    if (x := _only_variable(goal)) is None:
        return
    algebra, (lower, upper), (low, high) = (
        goal.algebra,
        bounds(goal.algebra, x),
        number_range(goal.algebra, x),
    )
    if not isfinite(high - low):
        return
    for tie in (t for t in dict.fromkeys([*lower, *upper, ZERO, ONE]) if is_closed(algebra.form(t))):
        at = float(Samples({}).value(algebra.form(tie))[0, 0])
        if not low <= at <= high or not _vanishes(goal.f, x, at):
            continue
        if low < at < high:
            yield from goal.split(atom_term(x) >= tie)
            return
        side, derivatives = 1 if at == low else -1, [goal.f]
        while _is_short(derivatives) and _vanishes(derivatives[-1], x, at):
            derivatives.append(constant(side) * derivative_of(algebra, derivatives[-1], x))
        if any(algebra.sign(form) <= NONNEGATIVE for form in derivatives[1:3]):
            return  # Sliding finds this proof, and needs no cut.
        for width in (high - low, *(2.0**-k for k in range(-2, 8) if 2.0**-k < high - low)):
            if slack(derivatives[-1], {x: at + side * np.linspace(0, width, 100)[None]}).min() > 1e-9:
                end = _outwards(at + side * width, side)
                near = _Derivatives(
                    derivatives, x, tie, side, number(end), sorted((_outwards(at, -side), end))
                )
                yield Move(partial(_by_cutting, goal, x, near, width < high - low))
                return


def differentiate_in_tail(goal: Inequality, search: Search) -> Moves:
    """For one variable without an upper or a lower bound: differentiate until the sign is evident, and find a
    point at which all lower derivatives are positive. The rest of the range is a goal of its own."""
    if (x := _only_variable(goal)) is None or not _is_exponential_polynomial(goal, x):
        return
    low, high = number_range(goal.algebra, x)
    for side, near in (
        (side, near) for side, near, far in ((1, low, high), (-1, high, low)) if not isfinite(far)
    ):
        derivatives, outside = [goal.f], goal.algebra.assuming(side * atom_term(x) >= 1)
        while _is_short(derivatives) and outside.sign(derivatives[-1]) != POSITIVE:
            derivatives.append(constant(side) * derivative_of(goal.algebra, derivatives[-1], x))
        for start in (
            side * 2**k
            for k in range(9)
            if 2**k > side * near and len(derivatives) > 3 and _is_short(derivatives)
        ):
            if all(slack(form, {x: np.array([[float(start)]])})[0] > 1e-6 for form in derivatives):
                yield Move(
                    partial(_by_cutting, goal, x, _Derivatives(derivatives, x, number(start), side), True)
                )
                return


def _only_variable(goal: Inequality) -> Atom | None:
    """That of a smooth function of one real variable which is no polynomial."""
    xs = unknowns(goal.f)
    is_smooth = len(xs) == 1 and movable(goal.f) == xs and not is_polynomial(goal.f)
    is_smooth &= goal.samples.signs(goal.f) != {0}
    return xs[0] if is_smooth and xs[0].op == "variable" and xs[0].sort == Sort.REAL else None


def _is_exponential_polynomial(goal: Inequality, x: Atom) -> bool:
    pairs = [(atom, e) for monomial in parts(goal.f) for atom, e in monomial]
    return all(a is EULER and is_closed(derivative_of(goal.algebra, as_form(e), x)) for a, e in pairs)


def _is_short(derivatives: list[Form]) -> bool:
    return len(derivatives) <= HIGHEST_ORDER and 0 < len(derivatives[-1].terms) <= MOST_TERMS


def _vanishes(form: Form, x: Atom, at: float) -> bool:
    value, size = Samples({x: np.array([[at]])}).measure(form)
    return bool(np.isfinite(size[0, 0]) and abs(value[0, 0]) <= TIE * max(size[0, 0], 1))


@dataclass(frozen=True)
class _Derivatives:
    """f and its derivatives in the direction `side`. All are positive past `start`, as far as `end`."""

    forms: list[Form]
    x: Atom
    start: Term
    side: int
    end: Term | None = None
    box: Sequence[Fraction] = ()

    def past_start(self, z: Term) -> Term:
        return self.start < z if self.side > 0 else z < self.start

    def before_end(self, z: Term) -> list[Term]:
        return [] if self.end is None else [z <= self.end if self.side > 0 else z >= self.end]

    def lemma(self, order: int, z: Term) -> Term:
        return for_all_with(
            [z], [self.past_start(z), *self.before_end(z)], term_of(self.forms[order], {self.x: z}) > 0
        )


def _by_cutting(goal: Inequality, x: Atom, derivatives: _Derivatives, has_rest: bool, search: Search) -> Step:
    point = atom_term(x)

    def by_cases(conditions: list[Term], goal: Goal) -> Step:
        if not conditions:
            return _by_derivatives(derivatives, goal, search)
        inside, outside = goals_after(goal, "cases", conditions[0])
        rest = search(outside)
        return Step("cases", (conditions[0],), (by_cases(conditions[1:], inside), rest))

    conditions = [*(derivatives.before_end(point) if has_rest else ()), derivatives.past_start(point)]
    return by_cases([c for c in conditions if not goal.algebra.evident(c)], goal)


def _by_derivatives(derivatives: _Derivatives, goal: Goal, search: Search) -> Step:
    """From the highest derivative down, each is positive because it starts at 0 or above, and rises."""
    (z, s), last = new_variables(goal, 2), len(derivatives.forms) - 1
    plain = using_only(Algebra(), search)

    def easily(goal: Goal) -> Step:
        """Most side conditions need no instance of the lemmas, which are slow to find."""
        return first(partial(each, goal) for each in (search.as_given, search))

    def highest(goal: Goal) -> Step:
        if not derivatives.box:
            return search.quick(goal)
        return (
            Path(goal)
            .by("enclosure", goal.formula, z, *map(number, derivatives.box), side=search.quick)
            .close(evidently)
        )

    def rising(order: int, goal: Goal) -> Step:
        f = term_of(derivatives.forms[order], {derivatives.x: s})
        slope, at_start = (
            apply("<", ZERO, derivative(derivatives.side * f, s)),
            substitute(f, {s: derivatives.start}),
        )

        def premise(goal: Goal) -> Step:
            if goal.formula is slope:
                return (
                    Path(goal)
                    .by("use", derivatives.lemma(order + 1, z), s, side=easily)
                    .close(search.as_given)
                )
            if goal.formula.op in ("and", *QUANTIFIED):
                return by_logic(goal, premise)
            return easily(goal)

        path = Path(goal).know(at_start >= 0, plain)
        return path.by("monotone", derivatives.past_start(z), s, derivatives.side * f, side=premise).close(
            search.as_given
        )

    def lowest(goal: Goal) -> Step:
        path = with_general(Path(goal), derivatives.lemma(last, z), highest)
        for order in reversed(range(last)):
            path = with_general(path, derivatives.lemma(order, z), partial(rising, order))
        return path.close(evidently)

    path = Path(goal).have(derivatives.lemma(0, z), using_only(Algebra(), lowest))
    return path.by("use", derivatives.lemma(0, z), atom_term(derivatives.x), side=search.quick).close(
        search.as_given
    )
