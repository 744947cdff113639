"""From a position found numerically to exact values, as simple as they can be."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from flint import arb

from proofs_checks.kernel.evaluate import decide
from proofs_checks.language.terms import PI, ZERO, Sort, Term, apply, number, substitute
from proofs_checks.search.counterexample.charts import SIMPLE, Chart, Place, Position
from proofs_checks.search.counterexample.roots import build, folded

_EXPONENTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 70, 100, 150, 200, 400, 1000, 4000)


def decimal(value: arb, digits: int) -> Term:
    """The value to this many significant digits, with a power of ten if it is far from 1."""
    mantissa, _, exponent = (int(part) for part in value.mid().mid_rad_10exp(digits + 5))
    if mantissa == 0:
        return ZERO
    excess = max(len(str(abs(mantissa))) - digits, 0)
    mantissa, exponent = round(Fraction(mantissa, 10**excess)), exponent + excess
    while mantissa % 10 == 0:
        mantissa, exponent = mantissa // 10, exponent + 1
    places = len(str(abs(mantissa))) - 1
    if abs(exponent + places) < 7:
        return number(mantissa * Fraction(10) ** exponent)
    power = apply("**", 10, exponent + places)
    return power if mantissa == 1 else Fraction(mantissa, 10**places) * power


def _shifted(anchor: Term, offset: arb, digits: int) -> Term:
    size = decimal(abs(offset), digits)
    if anchor is ZERO or (size.op == anchor.op == "number"):
        return build("+" if offset > 0 else "-", anchor, size)
    return anchor + size if offset > 0 else anchor - size


def _nearer_end(chart: Chart, position: Position, i: int) -> tuple[Term, arb]:
    place = position.places[i]
    end = place.other if place.kind == "between" and place.s > 0 else place.anchor
    return end, position.values[chart.variables[i]] - chart.value(end, position.values)


def exact_values(chart: Chart, position: Position) -> dict[Term, Term]:
    values: dict[Term, Term] = {}
    for i, (x, place) in enumerate(zip(chart.variables, position.places, strict=True)):
        end, offset = _nearer_end(chart, position, i)
        term = folded(substitute(end if place.kind == "at" else _shifted(end, offset, 25), values))
        if x.sort == Sort.INTEGER and not decide(apply("integer", term)):
            term = build("floor", build("+", term, Fraction(1, 2)))
        # 10**400 is an integer, but not by its sort.
        values[x] = term if term.sort == Sort.INTEGER or x.sort != Sort.INTEGER else apply("floor", term)
    return {x: _unfloored(term) for x, term in values.items()}


def _unfloored(term: Term) -> Term:
    return term.args[0] if term.op == "floor" and decide(apply("integer", term.args[0])) else term


def rescaled(chart: Chart, position: Position) -> Iterator[list[Place]]:
    """All variables rounded at once, in units of each: along a ray or a diagonal none can move alone."""
    values = [position.values[x] for x in chart.variables]
    tied = [place.kind == "at" and bool(place.anchor.free) for place in position.places]
    free = [value for value, is_tied in zip(values, tied, strict=True) if not is_tied]
    for digits, unit in product((1, 2, 3), [abs(value) for value in free if value != 0]):
        yield [
            place if is_tied else Place("at", decimal(value / unit, digits))
            for value, place, is_tied in zip(values, position.places, tied, strict=True)
        ]


def simpler(chart: Chart, position: Position, i: int) -> Iterator[list[Place]]:
    """The position with other places for the i-th variable, the simplest first."""
    place, value = position.places[i], position.values[chart.variables[i]]
    tried: set[Term] = set()
    for term in _candidates(value, *_nearer_end(chart, position, i)):
        if place.kind == "at" and term is place.anchor:
            return
        if term not in tried:
            tried.add(term)
            yield [*position.places[:i], Place("at", term), *position.places[i + 1 :]]


def _candidates(value: arb, end: Term, offset: arb) -> Iterator[Term]:
    yield from SIMPLE
    powers = [arb(10) ** k for k in _EXPONENTS]
    yield from (decimal(power * value.sgn(), 1) for power in powers if power < 10 * abs(value))
    yield from _approach(ZERO, value, powers)
    if not end.free:
        yield from _approach(end, offset, powers)
    for digits in (1, 2, 3, 4):
        yield decimal(value, digits)
        if digits == 2 and (fraction := _fraction(value, 30)) is not None:
            yield number(fraction)
    is_close = abs(offset) * 1000 < abs(value)
    if is_close and not end.free:
        yield end
    yield from (decimal(value, digits) for digits in (5, 6, 7, 8, 9, 10, 12))
    if is_close:
        yield from (*_approach(end, offset, powers), end)
    for digits in (1, 2, 3, 4, 6, 8, 12):
        yield decimal(value, digits + 12)
        if is_close and offset != 0:
            yield _shifted(end, offset, digits)


def _approach(end: Term, offset: arb, powers: list[arb]) -> Iterator[Term]:
    """Ever closer to the end, as far as the offset."""
    return (_shifted(end, offset.sgn() / power, 1) for power in powers if 0 < abs(offset) * power < 10)


def _fraction(value: arb, denominator: int) -> Fraction | None:
    return Fraction(float(value)).limit_denominator(denominator) if abs(value) < 1e12 else None


def recognised(chart: Chart, position: Position) -> Sequence[Place]:
    """Each free variable moved onto a closed form very close by, as when a search ends at a tie."""
    places = list(position.places)
    for i, x in enumerate(chart.variables[: position.placed + 1]):
        if places[i].kind != "at" and position.values[x].is_finite():
            end, offset = _nearer_end(chart, position, i)
            value = position.values[x]
            form = end if abs(offset) < 1e-9 * (1 + abs(value)) else _closed_form(value)
            places[i] = places[i] if form is None else Place("at", form)
    return places


def _closed_form(value: arb) -> Term | None:
    side, size = (-1 if value < 0 else 1), abs(value)
    forms = (
        (size, lambda r: r),
        (size**2, lambda r: build("sqrt", r)),
        (size.log(), lambda r: build("exp", r)),
        (size.exp(), lambda r: build("log", r)),
        (size / arb.pi(), lambda r: build("*", r, PI)),
        (size**3, lambda r: build("**", r, Fraction(1, 3))),
    )
    for image, undo in forms:
        guess = _fraction(image, 1000)
        if guess is not None and abs(image - float(guess)) < 1e-10:
            term: Term = undo(number(guess))
            return term if side > 0 else build("neg", term)
    return None
