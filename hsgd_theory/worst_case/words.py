"""Says what an instance is, for which problems it counts, and what its noise does."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from flint import arb

from hsgd_theory.exact import brief, exact_text, rounded
from hsgd_theory.precision import arb_precision
from hsgd_theory.worst_case.ends import BITS, Instance
from hsgd_theory.worst_case.lower.bounce import Bounce
from hsgd_theory.worst_case.lower.laws import Move
from hsgd_theory.worst_case.lower.line import Line
from hsgd_theory.worst_case.lower.staircase import Staircase
from hsgd_theory.worst_case.lower.triangle import Triangle
from hsgd_theory.worst_case.setting import Setting, ball, midpoint

_NEGLIGIBLE = 1e-6  # A chance below this is only the margin that a search leaves for rounding.


def classes(instance: Instance, setting: Setting) -> dict[str, str]:
    """The problems for which each end holds."""
    knows_time = isinstance(instance, Triangle | Bounce) or (isinstance(instance, Line) and instance.laws)
    lower = (
        f"one convex F with kinks, in dimension {brief(Fraction(dimension(instance)))}, with an oracle that "
        f"depends on the point {'and the number of the step' if knows_time else 'alone'}"
    )
    if setting.R:
        lower += (
            "; differentiable F with an oracle of the point alone, the paper's class, come arbitrarily close"
        )
    upper = "every convex F in any dimension, with an oracle that may depend on the whole past"
    return {"lower": lower, "upper": upper}


def dimension(instance: Instance) -> int:
    if isinstance(instance, Staircase):
        return instance.dimension
    return 2 if isinstance(instance, Triangle) or (isinstance(instance, Line) and instance.swerves) else 1


def description(instance: Instance, setting: Setting) -> str:
    with arb_precision(BITS):
        if isinstance(instance, Staircase):
            return _staircase(instance, setting)
        if isinstance(instance, Bounce):
            return _bounce(instance, setting)
        if isinstance(instance, Triangle):
            return _triangle(instance, setting)
        return _line(instance, setting)


def _rough(number: Fraction | arb) -> str:
    return exact_text(Fraction(rounded(midpoint(number) if isinstance(number, arb) else number, 3)))


def _bounce(bounce: Bounce, setting: Setting) -> str:
    spike = ball(bounce.height) / setting.step(bounce.first)
    return (
        "F has the slope G on an interval, and the iterate slides down without noise from "
        f"{_rough(bounce.start(setting))} D. At the minimiser the gradient is 0, but for a rare spike that "
        f"throws the iterate out to {_rough(bounce.height)} D. At step {brief(Fraction(bounce.first))} it is "
        f"{_rough(spike)} G with chance {_rough(spike ** ball(-setting.p))}."
    )


def _staircase(stairs: Staircase, setting: Setting) -> str:
    count, slope = brief(Fraction(stairs.dimension)), stairs.slope(setting)
    if stairs.dimension == 1:
        shape = (
            f"F has the slope {_rough(slope)} G on an interval of length R, and the start is its upper end."
        )
    else:
        shape = (
            f"F is {_rough(slope)} G times the largest of {count} coordinates, and the start is a cube's "
            f"far corner. A gradient lowers one coordinate only, so the gap stands until {count} have come."
        )
    if stairs.chance == 1:
        return f"{shape} It takes no noise."
    spike = _rough(slope / ball(stairs.chance))
    return (
        f"{shape} The gradient is a spike of {spike} G with chance {_rough(stairs.chance)}, and otherwise 0."
    )


def _line(line: Line, setting: Setting) -> str:
    start = f"{_rough(line.start * line.spacing)} D from the minimiser" if line.start else "at the minimiser"
    parts = [f"F has the slope {_rough(line.slope)} G on {_interval(line)}, and the start is {start}."]
    if not line.laws:
        return f"{parts[0]} It takes no noise."
    if line.start and line.start in line.laws[0]:
        parts.append(f"The first gradient is {_outcomes(line, setting, 1, line.start)}.")
    parts += _at_the_minimiser(line, setting)
    if line.swerves:
        parts.append("The last gradient may point off the line, up a second slope of F.")
    return " ".join(parts)


def _triangle(triangle: Triangle, setting: Setting) -> str:
    line, step = triangle.line, setting.step(1)
    leaps, chances = triangle.laws[0].moves, triangle.chances(1, step)
    outcomes = []
    for leap, chance in _merged(
        leaps, chances, lambda one, other: bool(one and other and one[0] == other[0])
    ):
        if leap is None:
            outcomes.append(f"0 with chance {_rough(chance)}")
            continue
        size = ball(sum(each * each for each in triangle.move(leap))).sqrt() / step
        end = f"{_rough(leap[0] * line.spacing)} D along the interval" if leap[0] else "to the minimiser"
        outcomes.append(f"{_rough(size)} G with chance {_rough(chance)}, which throws the iterate {end}")
    return " ".join(
        [
            f"F has the slope {_rough(line.slope)} G on {_interval(line)} that ends at the minimiser. "
            f"The start lies beside it, with a gap of {_rough(triangle.height)} G D.",
            f"The first gradient is {'; or '.join(outcomes)}.",
            *_at_the_minimiser(line, setting),
        ]
    )


def _interval(line: Line) -> str:
    return f"an interval of length {_rough(line.cells * line.spacing)} D"


def _at_the_minimiser(line: Line, setting: Setting) -> list[str]:
    times = [t for t, laws in enumerate(line.laws, 1) if 0 in laws]
    return [f"At the minimiser, that of step {t} is {_outcomes(line, setting, t, 0)}." for t in times[:1]]


def _merged(
    moves: Sequence[Move], chances: Sequence[arb], alike: Callable[[Move, Move], bool]
) -> list[tuple[Move, arb]]:
    """A law from its likeliest move, with moves that are alike told as one."""
    merged: dict[Move, arb] = {}
    for move, chance in zip(reversed(moves), reversed(chances), strict=True):
        like = next((other for other in merged if alike(other, move)), move)
        merged[like] = merged.get(like, arb(0)) + chance
    return [(move, chance) for move, chance in merged.items() if chance > _NEGLIGIBLE]


def _outcomes(line: Line, setting: Setting, t: int, point: int) -> str:
    unit = setting.step(t) / ball(line.spacing)
    moves, chances = line.laws[t - 1][point].moves, line.chances(t, point, unit)
    return "; or ".join(
        f"{_rough(abs(move) / unit)}{' G' if move else ''} with chance {_rough(chance)}"
        + _effect(line, setting, point, move)
        for move, chance in _merged(moves, chances, lambda one, other: 8 * abs(one - other) <= abs(one) + 7)
    )


def _effect(line: Line, setting: Setting, point: int, move: int) -> str:
    end = line.landing(setting, point, move)
    if move < 0:
        return f", which throws the iterate out to {_rough(end * line.spacing)} D"
    if move > point - end:
        lost = 1 - Fraction(point - end, move)
        if end:
            return f", of which clipping discards {float(lost):.0%}"
        return f", which overshoots the minimiser, so that {float(lost):.0%} of it is lost"
    return ", a step towards the minimiser" if move else ""
