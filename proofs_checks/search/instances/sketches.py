"""A sketch is an instance whose shapes and whole numbers are chosen, and whose other numbers are knobs."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial, reduce
from itertools import count
from operator import add
from random import Random
from typing import TypeVar

from proofs_checks.kernel.witness import meets
from proofs_checks.language.builder import ZERO_VECTOR
from proofs_checks.language.names import spelling_key
from proofs_checks.language.terms import (
    ONE,
    SYMBOLS,
    ZERO,
    Sort,
    Term,
    all_of,
    apply,
    equal,
    fresh,
    number,
    substitute,
    subterms,
    variable,
)
from proofs_checks.search.instances import shapes
from proofs_checks.search.instances.demands import PROJECTION, Demands, is_plain
from proofs_checks.search.instances.equations import Clause, lower_bound, moved, shifted, time_of
from proofs_checks.search.instances.shapes import Knob, Workshop, by_seed
from proofs_checks.search.instances.writing import Definition, written_instance
from proofs_checks.verify.instances import Instance
from proofs_checks.verify.worlds import SEED, arguments

T = TypeVar("T")
_NEAR, _FAR = (0, 1, 2, 3), (4, 6, 10, 16, -1, -2)  # how far a whole number lies above its lower bound


@dataclass(frozen=True, eq=False)
class Sketch:
    """`indices` are those at which a sequence is looked at. `chances` are those of a seed's values."""

    definitions: Mapping[str, Definition]
    chances: tuple[Term, ...]
    shop: Workshop
    indices: range

    @property
    def key(self) -> object:
        return *self.definitions.items(), self.chances

    @cached_property
    def has_exponential(self) -> bool:
        functions = (each.body for each in self.definitions.values() if each.parameters)
        return any(part.op == "exp" for body in functions for part in subterms(body))

    def reached(self, *terms: Term) -> set[Term]:
        """All the parts of the terms, and of the definitions that they rest on."""
        bodies, parts = list(terms), set[Term]()
        for body in bodies:
            parts.update(new := [part for part in subterms(body) if part not in parts])
            bodies += {self.definitions[part.name].body for part in new if part.value in self.definitions}
        return parts

    def instance(self, values: Mapping[Term, Fraction]) -> Instance:
        return written_instance(self.definitions, self.chances, self.shop.basis, values)


class Experience:
    """How often each shape of each symbol has met the hypotheses. A half-line never has a diameter."""

    def __init__(self) -> None:
        self._tries, self._successes = Counter[object](), Counter[object]()

    def record(self, choices: Sequence[object], is_possible: bool) -> None:
        self._tries.update(choices)
        self._successes.update(choices if is_possible else ())

    def weight(self, choice: object) -> float:
        return (self._successes[choice] + 0.4) / (self._tries[choice] + 0.4)


class Sketcher:
    """Makes one sketch. With a `boldness` of 0 each choice is the plainest, and at 1 all are alike."""

    def __init__(self, demands: Demands, rng: Random, boldness: float, experience: Experience) -> None:
        self._experience, self.choices = experience, list[object]()
        self._demands, self._rng, self._boldness = demands, rng, boldness
        self._symbols = demands.symbols
        has_vectors = any(part.sort == Sort.VECTOR for part in subterms(demands.everything))
        is_plane = has_vectors and self._dares(1 if len(demands.sets) > 1 else 0.3)
        self._shop = Workshop(_basis(demands, 1 + is_plane))
        is_random = any(use.op == "random" for use in self._symbols.values())
        self._law = (self._choose(shapes.LAWS) if is_random else shapes.no_noise)(self._shop)
        self._made: dict[str, Definition] = {}

    def sketch(self, later: int = 0) -> Sketch:
        """`later` is added to each whole number, if the hypotheses allow it."""
        whole = self._whole_numbers(later)
        first = self._demands.first_index
        pinned = (shifted(n)[1] for x, n in self._demands.pinned.items() if x.sort == Sort.INTEGER)
        self._indices = range(first, max([first + 1, *whole.values(), *pinned]) + 1)
        self._made = {name: Definition((), number(value)) for name, value in whole.items()}
        for name, use in self._symbols.items():
            if name not in self._made:
                self._made[name] = self._definition(use)
        for name, (parameters, body) in self._made.items():
            self._made[name] = Definition(parameters, self._without_means(self._with_first_terms(body)))
        return Sketch(self._made, tuple(self._law.chances), self._shop, self._indices)

    def _choose(self, options: Sequence[T], eagerness: float = 1) -> T:
        decay = min(eagerness * self._boldness, 0.85)
        return self._rng.choices(options, [decay**place for place in range(len(options))])[0]

    def _shape(self, name: str, options: Sequence[T]) -> T:
        odds = [self._boldness**place * self._experience.weight((name, x)) for place, x in enumerate(options)]
        self.choices.append((name, chosen := self._rng.choices(options, odds)[0]))
        return chosen

    def _dares(self, chance: float) -> bool:
        return self._rng.random() < chance * self._boldness

    def _whole_numbers(self, later: int) -> dict[str, int]:
        lows = self._demands.whole_numbers
        for _ in range(30):
            is_far = self._dares(0.6 if len(self._law.weights) == 1 else 0.1)
            steps = {x: self._rng.choice(_NEAR + _FAR) if is_far else self._choose(_NEAR, 1.3) for x in lows}
            values = {x: low + steps[x] + later for x, low in lows.items()}
            if self._demands.allows(values):
                break
            self._boldness, later = max(self._boldness, 0.4), 0
        return {x.name: value for x, value in values.items()}

    def _definition(self, use: Term) -> Definition:
        if use is ZERO_VECTOR.args[1]:
            return Definition((), self._shop.vector([ZERO]))
        if use in self._demands.pinned:
            return Definition((), self._demands.pinned[use])
        clauses = self._demands.clauses.get(use.name, [])
        if clauses and not self._demands.defines(clauses[0]) and use.name in self._demands.recursive:
            clauses = (
                [] if self._dares(0.3) else clauses
            )  # A plain sequence may meet them, and is easier to prove.
        equations = [each for each in clauses if each.relation == "=="]
        # A sequence that only has to fall or to rise needs no recursion.
        bounds = [each for each in clauses if each.relation != "==" and each.body.value != use.name]
        if not any(each.is_general for each in equations) and bounds:
            # A bound by earlier terms is seldom met by luck.
            bound = self._rng.choice([each for each in bounds if each.is_recursive] or bounds)
            equations += [bound] * (self._rng.random() < (0.7 if bound.is_recursive else 0.4))
        parameters = self._parameters(use, equations)
        if equations:
            return Definition(parameters, self._by_clauses(use, parameters, equations))
        return Definition(parameters, self._free(use, parameters))

    def _parameters(self, use: Term, clauses: Sequence[Clause] = ()) -> tuple[Term, ...]:
        taken = [x for each in clauses for x in each.rule.formula.free - set(each.rule.variables)]
        taken += [variable(part.name) for each in clauses for part in subterms(each.body) if part.args]
        parameters: list[Term] = []
        for sort in self._demands.argument_sorts(use.name):
            parameters.append(
                fresh(variable("t" if sort == Sort.INTEGER else "y", sort), *taken, *parameters)
            )
        return tuple(parameters)

    # Symbols that the hypotheses define.

    def _by_clauses(self, use: Term, parameters: tuple[Term, ...], clauses: list[Clause]) -> Term:
        general = [each for each in clauses if each.is_general]
        points = [each for each in clauses if not each.is_general]
        pieces = [self._piece(use, parameters, each, is_alone=len(general) == 1) for each in general]
        pieces += [self._piece(use, parameters, each, is_alone=False) for each in points]
        if always := [body for conditions, body in pieces if not conditions]:
            rest, pieces = always[0], pieces[len(general) :]
        elif general and points:
            rest = pieces.pop()[1]
        else:
            rest = self._free(use, parameters if not general else (), is_first=bool(general))
        for conditions, body in reversed(pieces):
            rest = apply("if", all_of(*conditions), body, rest)
        return rest

    def _piece(
        self, use: Term, parameters: tuple[Term, ...], clause: Clause, is_alone: bool
    ) -> tuple[list[Term], Term]:
        """Where the clause applies, and the value there."""
        places = [shifted(arg) for arg in arguments(clause.head)]
        at = {x: moved(y, -shift) for (x, shift), y in zip(places, parameters, strict=True) if x is not None}
        body = substitute(clause.body, at)
        if clause.relation != "==" and self._dares(0.7):
            slack = ZERO  # in the long run, where it could break a sign
            for last in self._indices[3:0:-1]:
                slack = apply("if", parameters[0] <= last, self._shop.knob(Knob.EXTRA), slack)
            body = body - slack if clause.relation == "<=" else body + slack
        if clause.is_of_mean:
            body = body + self._noise(use, parameters, is_centred=True)
        if not clause.is_general:
            return [equal(parameters[0], places[0][1])], body
        conditions = [each for each in clause.rule.conditions if each.free & set(at)]
        if is_alone:
            looks_back = (
                clause.is_recursive or any(shift for _, shift in places) or self._demands.defines(clause)
            )
            conditions = [each for each in conditions if looks_back and _is_lower_bound(each, set(at))]
            index, shift = places[0] if places else (None, 0)
            if (
                index is not None
                and len(conditions) == 1
                and (low := lower_bound(index, tuple(conditions))) is not None
            ):
                return [parameters[0] >= low + shift], body
        return [substitute(each, at) for each in conditions], body

    def _with_first_terms(self, term: Term, depth: int = 4) -> Term:
        """With x_0 written out in `z_0 = x_0`, since a recursion may only read terms like x(t - 1)."""
        if term.op == "if" and not term.args[0].free and is_plain(term.args[0]):
            return self._with_first_terms(term.args[1 if meets([term.args[0]], {}) else 2], depth)
        if term.op in SYMBOLS and term.name in self._demands.clauses and depth:
            (parameters, body), indices = self._made[term.name], arguments(term)
            if len(indices) == 1 and shifted(indices[0])[0] is None:
                return self._with_first_terms(substitute(body, {parameters[0]: indices[0]}), depth - 1)
        return term.with_args(*(self._with_first_terms(arg, depth) for arg in term.args))

    def _without_means(self, term: Term) -> Term:
        """Each mean as a sum over the seeds, since nothing can be proved of a definition that holds one."""
        term = term.with_args(*map(self._without_means, term.args))
        if term.op != "mean":
            return term
        body, *given = term.args

        def is_open(time: Term) -> bool:
            stem, shift = shifted(time)
            return stem is shifted(given[0])[0] and shift > shifted(given[0])[1] if given else stem is None

        def opened(part: Term) -> Term:
            part = part.with_args(*map(opened, part.args))
            if part.op != "random" or not is_open(part.args[0]):
                return part
            parameters, definition = self._made[part.name]
            return opened(substitute(definition, dict(zip(parameters, arguments(part), strict=True))))

        def at(part: Term, time: tuple[Term | None, int], label: int) -> Term:
            if part.value == SEED and shifted(part.args[0]) == time:
                return number(label)
            return part.with_args(*(at(arg, time, label) for arg in part.args))

        if not given and any(part.op == "random" and part.args[0].free for part in subterms(body)):
            return term
        body = opened(body)
        seeds = (part.args[0] for part in subterms(body) if part.value == SEED)
        for time in dict.fromkeys(map(shifted, filter(is_open, seeds))):
            body = reduce(add, (p * at(body, time, label) for label, p in enumerate(self._law.chances, 1)))
        return body

    # Symbols that are left open.

    def _free(self, use: Term, parameters: tuple[Term, ...], is_first: bool = False) -> Term:
        points = [y for y in parameters if y.sort != Sort.INTEGER]
        if use.sort == Sort.INTEGER:
            return number(self._choose((1, 2, 3, 0)))
        if use.sort == Sort.TRUTH or use.name.removeprefix(PROJECTION) in self._demands.sets:
            return self._set(use, parameters)
        if points:
            return self._function(use, parameters, points)
        if use.op == "random" and not is_first:
            centre = self._demands.centre(use, parameters)
            if centre is None and not self._dares(0.3):
                return self._noise(use, parameters, is_centred=False)
            bias = self._of_sort(use, partial(self._shop.knob, Knob.EXTRA))
            noise = bias + self._noise(use, parameters, is_centred=True)
            return noise if centre is None else centre + noise
        centre = None if is_first or not parameters else self._demands.centre(use, parameters)
        if centre is not None and centre.sort == use.sort and self._dares(1):  # as an inexact gradient is
            return self._shop.knob() * centre + self._of_sort(use, partial(self._shop.knob, Knob.EXTRA))
        if len(parameters) == 1 and use.name in self._demands.implicit and self._dares(1):
            return self._of_sort(use, lambda: shapes.geometric(parameters[0], self._indices, self._shop))
        return self._of_sort(use, lambda: self._sequence(parameters, self._shop.knob))

    def _of_sort(self, use: Term, new: Callable[[], Term]) -> Term:
        return new() if use.is_scalar else self._shop.vector([new() for _ in self._shop.basis])

    def _sequence(self, parameters: Sequence[Term], new: Callable[[], Term]) -> Term:
        indices = [t for t in parameters if t.sort == Sort.INTEGER]
        if not indices:
            return new()
        shape = self._choose(shapes.SEQUENCES if self._demands.claim.links else shapes.SEQUENCES[1:])
        wider = range(self._indices.start, self._indices.stop + 1)
        return shape(indices[0], wider, lambda: self._sequence(indices[1:], new))

    def _noise(self, use: Term, parameters: tuple[Term, ...], is_centred: bool) -> Term:
        time, shop, law = time_of(use, parameters), self._shop, self._law
        if len(law.weights) == 1:
            return self._of_sort(use, lambda: ZERO if is_centred else self._sequence(parameters, shop.knob))
        centre = self._demands.centre(use, parameters)
        if centre is not None and centre.is_random and is_centred:
            is_likely = use.name in self._demands.bounded_by_the_path
            if (
                self._rng.random() < 0.7 if is_likely else self._dares(0.1)
            ):  # It is in proportion to the mean.
                return by_seed(time, law.values(shop.knob, is_centred)) * centre
        columns = [law.values(shop.knob, is_centred) for _ in (shop.basis if not use.is_scalar else "x")]
        atoms = [row[0] if use.is_scalar else shop.vector(row) for row in zip(*columns, strict=True)]
        noise, is_sequence = by_seed(time, atoms), not time.free.isdisjoint(parameters[:1])
        if is_sequence and self._dares(0.25):  # Its size depends on the step before.
            earlier = by_seed(time - 1, [ONE, *(shop.knob() for _ in law.weights[1:])])
            return apply("if", parameters[0] <= self._indices.start, 1, earlier) * noise
        if is_sequence and (
            len(self._indices) > (7 if len(law.weights) == 2 else 4) or self._dares(0.25)
        ):  # It stops, so the paths stay few.
            last = self._indices.start + self._choose((0, 1, 2))
            return apply("if", parameters[0] <= last, noise, self._of_sort(use, lambda: ZERO))
        if is_sequence and self._dares(0.25):
            return shapes.table(parameters[0], self._indices, shop.knob) * noise
        return noise

    def _set(self, use: Term, parameters: tuple[Term, ...]) -> Term:
        """Defines a set together with its projection, and returns the body of the one that was asked for."""
        if len(parameters) != 1 or parameters[0].sort == Sort.INTEGER:
            return all_of()
        name = use.name.removeprefix(PROJECTION)
        point, regions = self._shop.coordinates(parameters[0]), [*shapes.BOXES]
        if len(point) == 2:
            regions.insert(0 if len(self._demands.sets) > 1 else len(regions), shapes.half_plane)
        inside, nearest = self._shape(name, regions)(point, self._shop)
        bodies = {name: inside}
        if not parameters[0].is_scalar:
            bodies[PROJECTION + name] = self._shop.vector(nearest)
        return self._together(use, parameters, bodies)

    def _function(self, use: Term, parameters: tuple[Term, ...], points: list[Term]) -> Term:
        """A curve along each coordinate. A function is defined together with its gradient."""
        shop, gradients = self._shop, self._demands.gradients
        name = next((function for function, slope in gradients.items() if slope == use.name), use.name)
        has_gradient = name in gradients
        curves = shapes.WITH_SLOPES if has_gradient or not use.is_scalar else shapes.CURVES
        curve = self._shape(name, shapes.DIFFERENTIABLE if name in self._demands.differentiable else curves)

        def new(kind: Knob) -> Term:
            if use.op == "random":
                return by_seed(time_of(use, parameters), [shop.knob(kind) for _ in self._law.weights])
            return self._sequence(parameters, partial(shop.knob, kind))

        marks = shop.landmarks if parameters == tuple(points) and use.op != "random" else []
        along = [[curve(s, new, marks) for s in shop.coordinates(y)] for y in points]
        value = reduce(add, (value for pairs in along for value, _ in pairs))
        value += new(Knob.EXTRA) if not has_gradient or self._dares(0.3) else ZERO
        slopes = [slope for _, slope in along[0]]
        if not use.is_scalar and not has_gradient:
            if len(slopes) == 2:  # An operator may also turn its argument.
                turn, (s, r) = new(Knob.EXTRA), shop.coordinates(points[0])
                slopes = [slopes[0] - turn * r, slopes[1] + turn * s]
            return shop.vector(slopes)
        if not has_gradient:
            return value
        gradient = slopes[0] if points[0].is_scalar else shop.vector(slopes)
        return self._together(use, parameters, {name: value, gradients[name]: gradient})

    def _together(self, use: Term, parameters: tuple[Term, ...], bodies: dict[str, Term]) -> Term:
        for name in bodies.keys() & self._symbols.keys():
            if not self._demands.is_given(name):
                self._made[name] = Definition(parameters, bodies[name])
        return bodies[use.name]


def _is_lower_bound(condition: Term, indices: set[Term]) -> bool:
    return condition.op[0] in "<>" and bool(condition.args[condition.op[0] == "<"].free & indices)


def _basis(demands: Demands, dimension: int) -> tuple[Term, ...]:
    """Names for the unit vectors that the author has not used."""
    taken = {spelling_key(part.name) for part in subterms(demands.everything) if isinstance(part.value, str)}
    sets = ([f"{stem}{place}" for place in range(1, dimension + 1)] for stem in ("e" * n for n in count(1)))
    names = next(names for names in sets if taken.isdisjoint(map(spelling_key, names)))
    return tuple(variable(name, Sort.VECTOR) for name in names)
