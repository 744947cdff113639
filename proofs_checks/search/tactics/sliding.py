"""Moves one unknown to a point where the inequality is easier, on a way along which f does not grow."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations

import numpy as np

from proofs_checks.kernel.algebra import ONE_FORM
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Atom, Form, constant, factored, product, total
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import ONE, ZERO, Term, negate, substitute
from proofs_checks.search.engine.inequality import Inequality
from proofs_checks.search.engine.paths import Path, Stuck, using_only
from proofs_checks.search.engine.state import Move, Moves, Search, new_slider
from proofs_checks.search.forms.bounds import bounds
from proofs_checks.search.forms.derivatives import derivative_of, gathered, inverse, mentions, movable, zeros
from proofs_checks.search.forms.difficulty import difficulty
from proofs_checks.search.forms.parts import form_of, hard_hypotheses, open_factors, parts, power_parts
from proofs_checks.search.forms.samples import CLEAR, COUNT, Mask, Samples
from proofs_checks.search.forms.shapes import (
    all_atoms,
    atom_term,
    coefficients,
    flattened,
    linear_parts,
    surplus,
    term_of,
)

MOST_UNKNOWNS, MOST_DIVISORS, MOST_MOVES = 6, 6, 4
# How far from the anchor to the point f is probed: all the way, near the anchor, and somewhere between.
SHARES = np.hstack(
    [np.ones((COUNT, 1)), np.geomspace(0.3, 1e-3, COUNT)[:, None], np.linspace(0.1, 0.9, COUNT)[:, None]]
)


@dataclass(frozen=True)
class _Curve:
    """f over a positive divisor, as a function of one unknown."""

    problem: Inequality
    x: Atom
    divisor: Form
    shape: Form

    @cached_property
    def slope(self) -> Form:
        return derivative_of(self.problem.algebra, self.shape, self.x)

    @cached_property
    def turning(self) -> Form:
        """The factors of the slope that change their sign, with the sign of the slope."""
        algebra, samples = self.problem.algebra, self.problem.samples
        mixed = product(factor for factor in open_factors(algebra, self.slope) if not samples.side(factor))
        return constant(samples.side(mixed * self.slope)) * mixed

    @cached_property
    def z(self) -> Term:
        return new_slider(self.problem)

    @cached_property
    def term(self) -> Term:
        return term_of(self.shape, {self.x: self.z})

    def at(self, anchor: Term) -> Term:
        return substitute(self.term, {self.z: anchor})

    def end(self, anchor: Term) -> Form:
        return self.problem.algebra.form(self.at(anchor))


class _Way:
    """The segments from an anchor to the points."""

    def __init__(self, problem: Inequality, x: Atom, anchor: Term) -> None:
        samples, form = problem.samples, problem.algebra.form(anchor)
        there = samples.value(form)
        self.anchor, self.direction = anchor, samples.signs_at(x**1 - form)
        self.start: Samples = samples.moved(x, there)
        self.along: Samples = samples.moved(x, there + SHARES * (samples.value(x**1) - there))

    def rises(self, curve: _Curve) -> Mask:
        """For each point, whether the curve rises all the way from the anchor."""
        fails = self.along.signs_at(curve.slope) * self.direction < 0
        fails |= self.along.signs_at(curve.divisor) < 0
        is_lost = np.isnan(self.along.value(curve.slope)) & (abs(self.direction) == 1)
        return np.asarray(~(fails | is_lost if is_lost.mean() > 0.1 else fails).any(axis=1))

    def bends_down(self, curve: _Curve) -> bool:
        """Whether the slope, or the factor that decides its sign, only falls on the way."""
        for form in (curve.slope, curve.turning):
            value, size = self.along.measure(form)
            if not (value[:, 1:] < value[:, :1] - CLEAR * size[:, :1]).any():
                return True
        return False

    def starts_well(self, curve: _Curve) -> bool:
        return self.start.side(curve.shape) > 0 and np.isfinite(self.start.value(curve.shape)).mean() > 0.9


def slide_onto_hypothesis(problem: Inequality, search: Search) -> Moves:
    """Slide before all else if a hypothesis has the shape of f, since an unknown may be moved onto it."""
    algebra = problem.algebra
    forms = (flattened(algebra, surplus(algebra, h))[0] for h in hard_hypotheses(algebra))
    if any(len(form.terms) == len(problem.f.terms) for form in forms):
        yield from slide(problem, search)


def slide(problem: Inequality, search: Search) -> Moves:
    """Move one unknown to a bound or a stationary point, and prove by the derivative that f does not grow."""
    options: list[tuple[float, Move]] = []
    for x in movable(problem.f)[:MOST_UNKNOWNS]:
        with np.errstate(all="ignore"), suppress(ClaimError):
            options += _options(problem, x)
        if any(cost == 0 for cost, _ in options):
            break
    ranked = sorted(options, key=lambda option: (not option[1].is_progress, option[0]))
    yield from (move for _, move in ranked[:MOST_MOVES])


def _options(problem: Inequality, x: Atom) -> Iterator[tuple[float, Move]]:
    algebra, f = problem.algebra, gathered(_in_terms_of(problem, x))
    lower, upper = bounds(algebra, x)
    ways: dict[Form, _Way] = {}

    def ways_to(anchors: list[Term]) -> list[_Way]:
        forms = {algebra.form(anchor): anchor for anchor in reversed(anchors)}
        for form, anchor in forms.items():
            if form not in ways and not mentions(form, x):
                ways[form] = _Way(problem, x, anchor)
        return [ways[form] for form in reversed(forms) if form in ways]

    def option(curve: _Curve, anchors: list[Term], run: partial[Step]) -> tuple[float, Move]:
        left = [curve.slope, *map(curve.end, anchors)]
        cost = sum(difficulty(algebra, form) ** 2 for form in left) + 10 * (len(anchors) - 1)
        return cost, Move(run, problem.is_harder_than(*left))

    usual = [*lower, *upper, ZERO, ONE, *(atom_term(other) for other in movable(f) if other is not x)]
    for divisor in _divisors(problem, x):
        curve = _Curve(problem, x, divisor, f * inverse(divisor))
        if not curve.slope.terms:
            continue
        is_monotone = problem.samples.side(curve.slope) != 0
        good = [way for way in ways_to(usual) if way.starts_well(curve) and way.rises(curve).all()]
        if divisor == ONE_FORM if is_monotone else not good:
            found = ways_to([*zeros(algebra, curve.slope, x), *_balances(problem, x)])
            good += [
                way for way in found if way not in good and way.starts_well(curve) and way.rises(curve).all()
            ]
        for way in good[:3]:
            yield option(curve, [way.anchor], partial(_by_sliding, curve, way.anchor))
        if not is_monotone and not good:
            for low, high in _ends(curve, ways_to(lower), ways_to(upper)):
                cost, move = option(curve, [low, high], partial(_by_ends, curve, low, high))
                yield cost, Move(move.run, move.is_progress and ways_to([low])[0].bends_down(curve))


def _ends(curve: _Curve, lower: list[_Way], upper: list[_Way]) -> Iterator[tuple[Term, Term]]:
    """Ranges over which the curve first rises and then falls, as a concave one does."""
    for low in (way for way in lower if way.starts_well(curve)):
        for high in (way for way in upper if way.starts_well(curve)):
            if (low.rises(curve) | high.rises(curve)).all():
                yield low.anchor, high.anchor
                return


def _in_terms_of(problem: Inequality, x: Atom) -> Form:
    """f, in which a norm of a sum takes the place of an inner product of its terms."""
    f, definition = problem.f, problem.algebra.definition(x)
    for inner in [] if definition is None else [a for a in definition[1].atoms if a.op == "inner"][:1]:
        if definition is not None and (line := linear_parts(definition[1], inner)) is not None:
            value = (x**2 - line[0]) * inverse(line[1])
            return total(c * product([value] * k) for k, c in enumerate(coefficients(f, inner)))
    return f


def _divisors(problem: Inequality, x: Atom) -> list[Form]:
    """Positive factors after dividing by which some part of f is lost to the derivative."""
    f, samples = problem.f, problem.samples
    candidates = [c for hard, c in parts(f).items() if any(isinstance(e, int) for _, e in hard)]
    candidates += [c * form_of(powers) for powers, c in power_parts(f).items()]
    candidates += power_parts(f).values()
    found = {ONE_FORM: None}
    for candidate in candidates:
        factors = (atom**e for atom, e in factored(candidate)[1] if mentions(atom**e, x))
        plain = (g for g in factors if g.atoms[0].op != "name" or len(parts(g.atoms[0].args[0])) == 1)
        found[product(constant(samples.side(g)) * g for g in plain if samples.signs(g) in ({1}, {-1}))] = None
    return list(found)[:MOST_DIVISORS]


def _balances(problem: Inequality, x: Atom) -> list[Term]:
    """Where a logarithm vanishes, two of them or two bases agree, or a coefficient is 0: likely ties."""
    atoms = [atom for atom in all_atoms(problem.f) if atom.op == "log"]
    bases = [atom.args[0] for atom in atoms]
    bases += dict.fromkeys(
        atom**1 for powers in power_parts(problem.f) for atom, _ in powers if atom.op == "name"
    )
    forms = [a - b for a, b in combinations([ONE_FORM, *bases[:4]], 2)] + list(parts(problem.f).values())
    return [zero for form in forms if mentions(form, x) for zero in zeros(problem.algebra, form, x, 0)]


def _by_sliding(curve: _Curve, anchor: Term, search: Search) -> Step:
    problem, x = curve.problem, atom_term(curve.x)
    path, is_steep = _with_ends(curve, [anchor], search)
    side = problem.samples.side(problem.algebra.form(x - anchor))
    if side:
        return path.close(partial(_along, curve, anchor, side > 0, is_steep, problem, search))
    return path.close(partial(_both_ways, curve, anchor <= x, (anchor, anchor), is_steep, search))


def _by_ends(curve: _Curve, low: Term, high: Term, search: Search) -> Step:
    """Where the slope is positive it is so all the way back to the lower end, and likewise for the upper."""
    path, is_steep = _with_ends(curve, [low, high], search)
    condition = term_of(curve.turning) >= 0
    return path.close(partial(_both_ways, curve, condition, (low, high), is_steep, search))


def _with_ends(curve: _Curve, anchors: list[Term], search: Search) -> tuple[Path, bool]:
    """Also whether a strict inequality has to come from the slope."""
    problem = curve.problem
    is_steep = problem.is_strict and any(0 in problem.samples.signs(curve.end(a)) for a in anchors)
    ends = [curve.at(anchor) >= 0 if is_steep else problem.like(curve.at(anchor)) for anchor in anchors]
    divisors = [] if problem.algebra.evident(term_of(curve.divisor) > 0) else [term_of(curve.divisor) > 0]
    return problem.with_proved([*divisors, *ends], search), is_steep


def _both_ways(
    curve: _Curve, condition: Term, anchors: tuple[Term, Term], is_steep: bool, search: Search, goal: Goal
) -> Step:
    steps = (
        _along(
            curve,
            anchor,
            case is condition,
            is_steep,
            curve.problem.given(case),
            search,
            goal.given(case),
        )
        for case, anchor in zip((condition, negate(condition)), anchors, strict=True)
    )
    return Step("cases", (condition,), tuple(steps))


def _along(
    curve: _Curve, anchor: Term, is_rising: bool, is_steep: bool, original: Goal, search: Search, goal: Goal
) -> Step:
    """`original` is the goal without the hypotheses on the ends."""
    x = atom_term(curve.x)
    low, high = (anchor, x) if is_rising else (x, anchor)
    order, f = low < high if is_steep else low <= high, curve.term if is_rising else -curve.term
    if is_steep and order not in original.algebra.hypotheses and not _is_known(original, order, search):
        away = _along(curve, anchor, is_rising, is_steep, original.given(order), search, goal.given(order))
        there = Path(original.given(negate(order))).have(low <= high, search).close(search)
        return Step("cases", (order,), (away, there))
    path = Path(goal).by(
        "monotone", order, curve.z, f, side=using_only(original.algebra, search.sliding(curve.z))
    )
    return path.close(partial(_conclude, curve, anchor, is_rising, search))


def _is_known(goal: Goal, formula: Term, search: Search) -> bool:
    with suppress(Stuck):
        return search.quick(goal.instead(formula)) is not None
    return False


def _conclude(curve: _Curve, anchor: Term, is_rising: bool, search: Search, goal: Goal) -> Step:
    here, there = curve.at(atom_term(curve.x)), curve.at(anchor)
    gain = -(there - here) if is_rising else -(-here - -there)
    divisor = term_of(curve.divisor)
    with suppress(ClaimError):
        return Path(goal).contradiction(lambda denial: denial + divisor * (gain + (there - 0)))
    return search.as_given(goal)
