"""The functions, sets, sequences and noise laws that an instance is made of, with knobs for their numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import reduce
from operator import add

from proofs_checks.language.terms import ONE, TRUE, ZERO, Term, all_of, apply, equal, number, variable
from proofs_checks.search.instances.equations import moved
from proofs_checks.verify.worlds import SEED


class Knob(Enum):
    """The values that a knob is likely to need."""

    ANY = auto()
    EXTRA = auto()  # mostly 0
    POSITIVE = auto()
    ODDS = auto()  # a whole number


Coefficient = Callable[[Knob], Term]


@dataclass
class Workshop:
    """Hands out knobs. `landmarks` are the places on the line where a formula is likeliest to be tight."""

    basis: tuple[Term, ...]
    knobs: dict[Term, Knob] = field(default_factory=dict)
    landmarks: list[Term] = field(default_factory=list)

    def knob(self, kind: Knob = Knob.ANY) -> Term:
        made = variable(f"#{len(self.knobs)}")
        self.knobs[made] = kind
        return made

    def coordinates(self, y: Term) -> list[Term]:
        return [y] if y.is_scalar else [apply("inner", y, e) for e in self.basis]

    def vector(self, coordinates: Sequence[Term]) -> Term:
        return reduce(add, (x * e for x, e in zip(coordinates, self.basis, strict=False)))


# Functions of one number. Each gives its value and its slope at s.


def quadratic(s: Term, new: Coefficient, marks: list[Term]) -> tuple[Term, Term]:
    a, b = new(Knob.ANY), new(Knob.EXTRA)
    marks.append(apply("if", equal(a, 0), 0, -b / a))
    return a * s**2 / 2 + b * s, a * s + b


def linear(s: Term, new: Coefficient, marks: list[Term]) -> tuple[Term, Term]:
    b = new(Knob.ANY)
    return b * s, b


def modulus(s: Term, new: Coefficient, marks: list[Term]) -> tuple[Term, Term]:
    a, b, c = new(Knob.EXTRA), new(Knob.EXTRA), new(Knob.ANY)
    return a * s**2 / 2 + b * s + c * apply("abs", s), a * s + b + c * apply("sign", s)


def huber(s: Term, new: Coefficient, marks: list[Term]) -> tuple[Term, Term]:
    """With a parabola of the other sign added, it has two wells."""
    a, c, width = new(Knob.EXTRA), new(Knob.ANY), new(Knob.POSITIVE)
    marks += [width, apply("if", equal(a, 0), 0, c * width / a)]
    outside = width * apply("abs", s) - width**2 / 2
    value = apply("if", apply("abs", s) <= width, s**2 / 2, outside)
    return a * s**2 / 2 + c * value, a * s + c * _clamped(s, -width, width)


def two_parabolas(s: Term, new: Coefficient, marks: list[Term]) -> tuple[Term, Term]:
    curvature = apply("if", s >= 0, new(Knob.ANY), new(Knob.ANY))
    return curvature * s**2 / 2, curvature * s


def plateau(s: Term, new: Coefficient, marks: list[Term]) -> tuple[Term, Term]:
    """A parabola whose right side bends over and ends flat: smooth, bounded below and not convex."""
    a, width = new(Knob.POSITIVE), new(Knob.POSITIVE)
    marks += [width, 2 * width]
    bend = apply("if", s <= 2 * width, width**2 - (s - 2 * width) ** 2 / 2, width**2)
    value = apply("if", s <= width, s**2 / 2, bend)
    return a * value, a * apply("if", s <= width, s, apply("if", s <= 2 * width, 2 * width - s, 0))


def step(s: Term, new: Coefficient, marks: list[Term]) -> tuple[Term, Term]:
    marks.append(edge := new(Knob.EXTRA))
    return apply("if", s > edge, new(Knob.ANY), new(Knob.ANY)), ZERO


def exponential(s: Term, new: Coefficient, marks: list[Term]) -> tuple[Term, Term]:
    a, b = new(Knob.ANY), new(Knob.ANY)
    return a * apply("exp", b * s), a * b * apply("exp", b * s)


def logarithm(s: Term, new: Coefficient, marks: list[Term]) -> tuple[Term, Term]:
    return new(Knob.ANY) * apply("log", apply("if", s > 0, s, 1)), ZERO


Curve = Callable[[Term, Coefficient, list[Term]], tuple[Term, Term]]
WITH_SLOPES: tuple[Curve, ...] = (quadratic, modulus, huber, plateau, linear, two_parabolas)
DIFFERENTIABLE = tuple(curve for curve in WITH_SLOPES if curve is not modulus)
CURVES = (quadratic, modulus, exponential, step, logarithm, huber, plateau, linear, two_parabolas)


def _clamped(s: Term, low: Term, high: Term) -> Term:
    return apply("max", low, apply("min", high, s))


# Sets of numbers. Each gives whether s is in it, and its nearest point to s.


def interval(s: Term, shop: Workshop) -> tuple[Term, Term]:
    centre, radius = shop.knob(Knob.EXTRA), shop.knob(Knob.POSITIVE)
    low, high = centre - radius, centre + radius
    shop.landmarks += [low, high]
    return all_of(low <= s, s <= high), _clamped(s, low, high)


def line(s: Term, shop: Workshop) -> tuple[Term, Term]:
    return TRUE, s


def ray(s: Term, shop: Workshop) -> tuple[Term, Term]:
    shop.landmarks.append(low := shop.knob(Knob.EXTRA))
    return low <= s, apply("max", low, s)


# Sets of points. Each gives whether the point with these coordinates is in it, and the nearest one that is.
Region = Callable[[list[Term], Workshop], tuple[Term, list[Term]]]


def _box(side: Callable[[Term, Workshop], tuple[Term, Term]]) -> Region:
    def region(point: list[Term], shop: Workshop) -> tuple[Term, list[Term]]:
        sides = [side(s, shop) for s in point]
        return all_of(*(inside for inside, _ in sides)), [nearest for _, nearest in sides]

    return region


def half_plane(point: list[Term], shop: Workshop) -> tuple[Term, list[Term]]:
    """Its edge slants. Two boxes that meet never pull a point in opposite directions."""
    (s, r), slope = point, shop.knob()
    excess = s + slope * r - shop.knob(Knob.EXTRA)
    distance = apply("max", 0, excess) / (1 + slope**2)
    return excess <= 0, [s - distance, r - slope * distance]


BOXES = tuple(map(_box, (interval, line, ray)))

# Sequences. Each gives the term with the index t, for a sequence that matters at these indices.


def constant(t: Term, indices: range, new: Callable[[], Term]) -> Term:
    return new()


def table(t: Term, indices: range, new: Callable[[], Term]) -> Term:
    """A value of its own at each of the first few indices, and one for all the rest."""
    firsts = indices[:4]
    return reduce(lambda rest, n: apply("if", t <= n, new(), rest), firsts[-2::-1], new())


def falling(t: Term, indices: range, new: Callable[[], Term]) -> Term:
    return new() / apply("max", 1, moved(t, 1 - indices.start))


def rising(t: Term, indices: range, new: Callable[[], Term]) -> Term:
    return new() * moved(t, 1 - indices.start)


SEQUENCES = (table, constant, falling, rising)


def geometric(t: Term, indices: range, shop: Workshop) -> Term:
    """The iterates of an implicit step on a parabola."""
    return shop.knob() / (1 + shop.knob(Knob.POSITIVE)) ** moved(t, -indices.start)


# Noise


@dataclass(frozen=True)
class Law:
    """A seed is 1, 2, ... with odds in the ratio of `weights`. A random name has a value for each."""

    weights: tuple[Term, ...]
    is_symmetric: bool = False

    @property
    def chances(self) -> list[Term]:
        return [weight / reduce(add, self.weights) for weight in self.weights]

    def values(self, new: Callable[[], Term], is_centred: bool) -> list[Term]:
        if not is_centred:
            return [new() for _ in self.weights]
        if self.is_symmetric:
            return [size := new(), -size, ZERO]
        sizes = [new() for _ in self.weights[1:]]
        balance = reduce(add, (weight * x for weight, x in zip(self.weights[1:], sizes, strict=True)), ZERO)
        return [-balance, *sizes]


def by_seed(time: Term, values: Sequence[Term]) -> Term:
    seed = Term("call", (time,), SEED)
    labelled = list(enumerate(values[:-1], 1))[::-1]
    return reduce(lambda rest, pair: apply("if", equal(seed, pair[0]), pair[1], rest), labelled, values[-1])


def no_noise(shop: Workshop) -> Law:
    return Law((ONE,))


def coin(shop: Workshop) -> Law:
    return Law((ONE, shop.knob(Knob.ODDS)))


def spikes(shop: Workshop) -> Law:
    """Mostly 0, and rarely far out on either side: the stand-in for a heavy tail."""
    return Law((ONE, ONE, number(2) * shop.knob(Knob.ODDS)), is_symmetric=True)


def three_atoms(shop: Workshop) -> Law:
    return Law((ONE, shop.knob(Knob.ODDS), shop.knob(Knob.ODDS)))


LAWS = (coin, no_noise, spikes, three_atoms)
