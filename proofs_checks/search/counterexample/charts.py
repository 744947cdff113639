"""Coordinates that follow a claim's assumptions.

The variables are put in an order, and each is placed relative to anchors: terms in the earlier variables at
which an assumption changes its truth or the claim has a kink. A bound that depends on other variables is
then reached exactly, and a thin set is as easy to move in as a wide one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, product
from random import Random
from typing import Literal, NamedTuple

from flint import arb

from proofs_checks.kernel.arithmetic import Undecided
from proofs_checks.language.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Sort,
    Term,
    all_of,
    apply,
    free_variables,
    number,
    substitute,
    subterms,
)
from proofs_checks.search.counterexample.landmarks import gap
from proofs_checks.search.counterexample.roots import build, roots
from proofs_checks.search.counterexample.tape import NAN, Meter, NoValue, Tape, Values

SIMPLE = [number(Fraction(text)) for text in "0 1 2 1/2 -1 3 3/2 1/4 4 1/3 -2 -1/2 3/4 2/3 5 10 1/10".split()]  # noqa: SIM905
ATTEMPTS = 6
MAX_KINKS = 40


class Place(NamedTuple):
    """Where a variable lies, as a function of its coordinate s.

    at: anchor. line: anchor + sinh(s). offset: anchor + other*exp(s).
    between: anchor + (other - anchor)/(1 + exp(-s)).
    """

    kind: Literal["at", "line", "offset", "between"]
    anchor: Term
    other: Term = ONE
    s: float = 0.0


class Style(NamedTuple):
    """How one point is drawn: the spread of s, and the chances of a simple number, a boundary and a kink."""

    spread: float
    simple: float
    boundary: float
    kink: float


class Position(NamedTuple):
    """`placed` variables meet their assumptions; if that is not all of them, the next fails by `margin`."""

    places: tuple[Place, ...]
    values: Values
    placed: int
    margin: arb = NAN

    @property
    def reach(self) -> float:
        return max(abs(place.s) for place in self.places)


@dataclass
class _Stage:
    variable: Term
    test: Tape
    boundaries: list[Term]
    kinks: list[Term]
    solved: bool
    good_cells: list[int] = field(default_factory=list)


class Chart:
    def __init__(
        self,
        variables: Sequence[Term],
        assumptions: Sequence[Term],
        kinks: Sequence[Term],
        rng: Random,
        meter: Meter,
    ) -> None:
        self._rng, self._meter = rng, meter
        self._tapes: dict[Term, Tape] = {}
        self._stages: list[_Stage] = []
        self._arrange(list(variables), list(assumptions), list(kinks[:MAX_KINKS]))
        self.variables = [stage.variable for stage in self._stages]

    def _arrange(self, variables: list[Term], assumptions: list[Term], kinks: list[Term]) -> None:
        """From the last variable to the first."""
        while variables:
            solution = self._solution(assumptions)
            x = solution[0] if solution else max(variables, key=lambda v: self._ease(v, assumptions))
            variables.remove(x)
            own = [a for a in assumptions if x in a.free or not variables]
            assumptions = [a for a in assumptions if a not in own]
            if solution:
                _, equation, root = solution
                boundaries, soft = [root], []
                value = {x: root if x.sort != Sort.INTEGER or root.sort == x.sort else apply("floor", root)}
                assumptions += [substitute(a, value) for a in own if a is not equation]
                kinks = [substitute(kink, value) for kink in kinks]
            else:
                gaps = [gap(t) for t in subterms(all_of(*own)) if t.op in RELATIONS]
                boundaries = list(dict.fromkeys(root for term in gaps for root in roots(term, x)))
                soft = [root for kink in kinks if x in kink.free for root in roots(kink, x)]
                soft = list(dict.fromkeys([*soft, *variables, ONE]))
                assumptions = list(dict.fromkeys([*assumptions, *_room_for(x, own)]))
                # Where two boundaries cross, the room for x opens or closes.
                crossings = [build("-", *pair) for pair in combinations(boundaries[:5], 2)]
                kinks = [kink for kink in kinks + crossings if kink.free and x not in kink.free]
            test = Tape([all_of(*own)], self._meter)
            self._stages.insert(0, _Stage(x, test, boundaries, soft, solution is not None))

    def _solution(self, assumptions: list[Term]) -> tuple[Term, Term, Term] | None:
        """A variable, an equation and one of its roots; short equations and real variables go first."""
        options = [
            (
                len(equation.free) + 3 * (x.sort == Sort.INTEGER) + 1.5 * self._rng.random(),
                (x, equation, root),
            )
            for equation in assumptions
            if equation.op == "=="
            for x in free_variables(equation)
            for root in roots(gap(equation), x)
        ]
        return min(options, key=lambda option: option[0])[1] if options else None

    def _ease(self, x: Term, assumptions: list[Term]) -> float:
        """How well x serves as the last variable: best if every assumption on it is a plain bound."""
        shared = [a for a in assumptions if x in a.free and len(a.free) > 1 and a.op in RELATIONS]
        unsolved = sum(not roots(gap(a), x) for a in shared)
        buried = sum(x not in a.args for a in shared)
        return 2 * self._rng.random() - 3 * unsolved - buried - (x.sort == Sort.INTEGER)

    def value(self, term: Term, values: Values) -> arb:
        if term in values:
            return values[term]
        if term not in self._tapes:
            self._tapes[term] = Tape([term], self._meter)
        return _run(self._tapes[term], values)

    def locate(self, place: Place, x: Term, values: Values) -> arb:
        value = self.value(place.anchor, values)
        if place.kind == "line":
            value = (value + arb(place.s).sinh()).mid()
        elif place.kind == "offset":
            value = (value + self.value(place.other, values) * arb(place.s).exp()).mid()
        elif place.kind == "between":
            value = (value + (self.value(place.other, values) - value) / (1 + arb(-place.s).exp())).mid()
        return (value + 0.5).mid().floor() if x.sort == Sort.INTEGER else value

    def position(self, places: Sequence[Place]) -> Position:
        values: dict[Term, arb] = {}
        for placed, (stage, place) in enumerate(zip(self._stages, places, strict=True)):
            if not (margin := self._put(stage, place, values)) > 0:
                return Position(tuple(places), values, placed, margin)
        return Position(tuple(places), values, len(places))

    def _put(self, stage: _Stage, place: Place, values: dict[Term, arb]) -> arb:
        value = values[stage.variable] = self.locate(place, stage.variable, values)
        return _run(stage.test, values) if value.is_finite() else NAN

    def pressed(self, places: Sequence[Place], i: int) -> Place:
        """The i-th place, moved by secant steps to just inside a boundary that has no closed form."""
        values = dict(self.position(places).values)
        if len(values) <= i:
            return places[i]

        def margin(s: float) -> arb:
            self._meter.work += 2
            return self._put(self._stages[i], places[i]._replace(s=s), values).mid()

        old, new = places[i].s + 1e-3, places[i].s
        before, now = margin(old), margin(new)
        for _ in range(10):
            step = float((old - new) * now / (now - before))
            if not 1e-15 < abs(step) < 100:
                break
            old, new, before, now = new, new + step, now, margin(new + step)
        nudges = (0, 4e-15 * (1 + abs(new)), -4e-15 * (1 + abs(new)))
        return places[i]._replace(s=next((new + nudge for nudge in nudges if margin(new + nudge) > 0), new))

    def sample(self, style: Style) -> Position:
        places: list[Place] = []
        values: dict[Term, arb] = {}
        failure: tuple[int, arb] | None = None
        for stage in self._stages:
            ends = self._ends(stage, values)
            for attempt in range(1 if stage.solved or failure else ATTEMPTS):
                cell = self._rng.randrange(len(ends) - 1)
                if stage.good_cells and attempt % 2 == 0:
                    cell = min(self._rng.choice(stage.good_cells), len(ends) - 2)
                place = self._draw(stage, ends[cell], ends[cell + 1], style)
                if (margin := self._put(stage, place, values)) > 0:
                    if (
                        place.kind in ("offset", "between")
                        and place.anchor in ends
                        and cell not in stage.good_cells
                    ):
                        stage.good_cells.append(cell)
                    break
            else:
                failure = failure or (len(places), margin)
            places.append(place)
        return Position(tuple(places), values, *(failure or (len(places), NAN)))

    def _ends(self, stage: _Stage, values: Values) -> list[Term | None]:
        """The boundaries in rising order, with 0 among them and None for either infinity."""
        located = {ZERO: arb(0)} | {term: self.value(term, values).mid() for term in stage.boundaries}
        return [None, *sorted((t for t in located if located[t].is_finite()), key=located.__getitem__), None]

    def _draw(self, stage: _Stage, low: Term | None, high: Term | None, style: Style) -> Place:
        rng = self._rng
        if stage.solved:
            return Place("at", stage.boundaries[0])
        if rng.random() < style.simple:
            return Place("at", SIMPLE[int(len(SIMPLE) * rng.random() ** 2)])
        if rng.random() < style.boundary:
            return Place("at", rng.choice([end for end in (low, high) if end is not None]))
        s = rng.gauss(0, style.spread if rng.random() < 0.6 else 1.5)
        if stage.variable.sort == Sort.INTEGER and not style.kink:
            s = abs(s) + 1
        if rng.random() < style.kink:
            kink = rng.choice(stage.kinks)
            if rng.random() < 0.5:
                return Place("at", kink)
            low, high = rng.choice([(kink, high), (low, kink)])
        elif not stage.boundaries and style.spread < 5:
            return Place("line", ZERO, s=s)
        if low is not None and high is not None:
            return Place("between", low, high, s)
        anchor = next(end for end in (low, high) if end is not None)
        unit = build("abs", anchor) if anchor is not ZERO and rng.random() < 0.7 else ONE
        return Place("offset", anchor, unit if high is None else build("neg", unit), s)


def _room_for(x: Term, assumptions: list[Term]) -> list[Term]:
    """What the plain bounds on x ask of the other variables: each lower one is below each upper one."""
    ordered = [a.args[:: 1 if a.op[0] == "<" else -1] for a in assumptions if a.op[0] in "<>"]
    lows = [low for low, high in ordered if high is x and x not in low.free]
    highs = [high for low, high in ordered if low is x and x not in high.free]
    return [low <= high for low, high in product(lows[:3], highs[:3]) if low.free or high.free]


def _run(tape: Tape, values: Values) -> arb:
    try:
        return tape(values)[0]
    except (NoValue, Undecided):
        return NAN
