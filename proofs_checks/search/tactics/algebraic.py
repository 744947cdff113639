"""Tactics that remove an atom from an inequality by algebra."""

from collections.abc import Iterator
from functools import partial
from itertools import product, zip_longest

from proofs_checks.kernel.algebra import HALF, ONE_FORM, ZERO_FORM, Algebra
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Form, constant, split_exponent, total
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.terms import Term, apply, negate
from proofs_checks.search.engine.inequality import Inequality
from proofs_checks.search.engine.paths import Path, Stuck, first, using_only
from proofs_checks.search.engine.state import Move, Moves, Search
from proofs_checks.search.forms.bounds import bounds
from proofs_checks.search.forms.difficulty import difficulty
from proofs_checks.search.forms.parts import parts
from proofs_checks.search.forms.shapes import (
    added,
    all_atoms,
    atom_term,
    coefficients,
    flattened,
    is_closed,
    multiplied,
    term_of,
)

HIGHEST_DEGREE = 14
Range = tuple[Term | None, Term | None]


def expand_at_bounds(problem: Inequality, search: Search) -> Moves:
    """Write f in powers of the distances from an atom to its bounds, and prove each coefficient."""
    algebra, f, options = problem.algebra, problem.f, []
    for atom in f.atoms:
        powers = coefficients(f, atom)
        if not 2 <= len(powers) <= HIGHEST_DEGREE + 1 or is_closed(atom**1):
            continue
        lower, upper = bounds(algebra, atom)
        for ends in list(product([*lower, None], [*upper, None]))[:-1]:
            if ends[1] is None and -1 in problem.samples.signs(powers[-1]):
                continue
            found = _coefficients_between(algebra, powers, ends)
            if f not in found and all(problem.samples.side(c) > 0 for c in found):
                run = partial(_by_coefficients, problem, atom_term(atom), ends, found)
                is_gone = atom not in all_atoms(*found) and not any(map(_has_cases, found))
                cost = sum(difficulty(algebra, c) ** 2 for c in found)
                if cost == 0:
                    yield Move(run)
                elif (is_easier := problem.is_harder_than(*found)) or is_gone:
                    options.append((cost, Move(run, is_easier)))
    yield from (move for _, move in sorted(options, key=lambda option: option[0])[:2])


def _has_cases(form: Form) -> bool:
    return any(atom.op in ("abs", "min", "max") for atom in all_atoms(form))


def _coefficients_between(algebra: Algebra, powers: list[Form], ends: Range) -> list[Form]:
    """Those of (x - low)**k * (high - x)**(n - k), where a missing bound's factor is 1."""
    a, b = (ZERO_FORM if end is None else algebra.form(end) for end in ends)
    # Up to the width, x and 1 are combinations of the two factors, with these weights.
    x = (a, ONE_FORM) if ends[1] is None else (-ONE_FORM, b) if ends[0] is None else (a, b)
    one = (
        (ONE_FORM, ZERO_FORM)
        if ends[1] is None
        else (ZERO_FORM, ONE_FORM)
        if ends[0] is None
        else (ONE_FORM, ONE_FORM)
    )

    def times(polynomial: list[Form], weights: tuple[Form, Form]) -> list[Form]:
        pairs = zip_longest(polynomial, [ZERO_FORM, *polynomial], fillvalue=ZERO_FORM)
        return [c * weights[0] + before * weights[1] for c, before in pairs]

    result, ones = [powers[-1]], [ONE_FORM]
    for coefficient in reversed(powers[:-1]):
        ones = times(ones, one)
        result = [c + coefficient * unit for c, unit in zip(times(result, x), ones, strict=True)]
    return result


def _by_coefficients(problem: Inequality, x: Term, ends: Range, found: list[Form], search: Search) -> Step:
    (low, high), n = ends, len(found) - 1
    distances = ([] if low is None else [x - low]), ([] if high is None else [high - x])
    width = [] if low is None or high is None else [high - low]
    claims = [_sign_claim(problem, problem.algebra.form(d), d) for d in (*distances[0], *distances[1])]
    claims += [_sign_claim(problem, c, term_of(c)) for c in found if c.terms]
    terms = [
        multiplied([term_of(c) - 0, *(d - 0 for d in distances[0] * k + distances[1] * (n - k))])
        for k, c in enumerate(found)
        if c.terms
    ]

    def combined(goal: Goal) -> Step:
        return Path(goal).contradiction(lambda denial: added([multiplied([denial, *width * n]), *terms]))

    def inside(strict: list[Term], goal: Goal) -> Step:
        """The combination may need the range to be wide and x to be inside it; otherwise x is at an end."""
        if not strict:
            raise Stuck
        at_edge = Path(problem.given(negate(strict[0]), *(d >= 0 for d in distances[0] + distances[1])))
        if width and strict[0].args[0] is width[0]:
            at_edge = at_edge.have(distances[0][0] <= 0, search.as_given)
        return Step("cases", (strict[0],), (close(strict[1:], goal.given(strict[0])), at_edge.close(search)))

    def close(strict: list[Term], goal: Goal) -> Step:
        return first([partial(combined, goal), partial(inside, strict, goal)])

    path = problem.with_proved(claims, search)
    for w in width:
        if not path.algebra.evident(w > 0) and 0 not in problem.samples.signs(problem.algebra.form(w)):
            path = path.maybe(
                partial(Path.have, formula=w > 0, solve=using_only(problem.algebra, search.quick))
            )
    strict = [d > 0 for d in width + (distances[0] + distances[1]) * problem.is_strict]
    return path.close(partial(close, [claim for claim in strict if not path.algebra.evident(claim)]))


def _sign_claim(problem: Inequality, form: Form, term: Term) -> Term:
    return term > 0 if problem.is_strict and 0 not in problem.samples.signs(form) else term >= 0


def complete_square(problem: Inequality, search: Search) -> Moves:
    """Take a square, or the square of a vector's norm, out of f so that an atom disappears."""
    algebra, samples = problem.algebra, problem.samples
    for lead, square in _squares(problem.f):
        if lead.terms and samples.side(lead) > 0:
            rest = flattened(algebra, constant(4) * lead * problem.f - algebra.form(square))[0]
            if problem.may_follow_from(rest):
                run = partial(_by_square, problem, term_of(lead), square)
                yield Move(run, problem.is_harder_than(rest, lead))


def _squares(f: Form) -> Iterator[tuple[Form, Term]]:
    """Pairs of a and (2*a*x + b)**2, for f = a*x**2 + b*x + c."""
    for atom in f.atoms:
        powers = coefficients(f, atom)
        if len(powers) == 3 and atom.op == "norm":
            (vector,) = atom.args
            mixed = {a: coefficients(f, a) for a in f.atoms if a.op == "inner" and vector in a.args}
            for weight in (1, 2) if any(len(c) > 2 for c in mixed.values()) else (1,) if mixed else ():
                slopes = {a: total(c * a**k for k, c in enumerate(cs[1:])) for a, cs in mixed.items()}
                others = total(constant(weight) * c * a.args[a.args[0] == vector] for a, c in slopes.items())
                yield powers[2], apply("norm", term_of(constant(2) * powers[2] * vector + others)) ** 2
        if len(powers) in (3, 5, 7, 9):
            half = len(powers) // 2
            for k in dict.fromkeys(k for k in (half, 2 * half - 1) if powers[k].terms):
                base = constant(2) * powers[-1] * atom**half + powers[k] * atom ** (k - half)
                yield powers[-1], term_of(base) ** 2


def _by_square(problem: Inequality, lead: Term, square: Term, search: Search) -> Step:
    if (
        0 in problem.samples.signs(problem.algebra.form(lead))
        and (lead > 0) not in problem.algebra.hypotheses
    ):
        flat = Path(problem.given(lead <= 0)).have(lead >= 0, using_only(problem.algebra, search))
        curved = _by_square(
            Inequality(problem.algebra.assuming(lead > 0), problem.formula, problem.f), lead, square, search
        )
        return Step("cases", (lead > 0,), (curved, flat.close(search)))
    rest = 4 * lead * problem.formula.args[0] - square
    path = problem.with_proved([lead > 0, problem.like(rest)], search)
    return path.contradiction(lambda denial: added([4 * (lead - 0) * denial, square, rest - 0]))


def square_out_root(problem: Inequality, search: Search) -> Moves:
    """For f = a + b*r with r a norm or a square root, compare a**2 with (b*r)**2."""
    algebra, samples, f = problem.algebra, problem.samples, problem.f
    roots = [(atom, 1) for atom in f.atoms if (d := algebra.definition(atom)) and d[0] == 2]
    halves = [atom for m in f.terms for atom, e in m if split_exponent(e)[1] == HALF]
    holders = [[m for m in f.terms if root in m] for root in roots]
    holders += [
        [m for m in f.terms if split_exponent(dict(m).get(atom, 0))[1] == HALF]
        for atom in dict.fromkeys(halves)
    ]
    is_algebraic = bool(roots) or all(split_exponent(e)[1] == HALF for hard in parts(f) for _, e in hard)
    for monomials in holders:
        b = Form({m: f.terms[m] for m in monomials})
        if not (a := f - b).terms or not b.terms:
            continue
        large, small = (a, -b) if samples.side(a) > 0 else (b, -a)
        if samples.side(large) > 0 and samples.side(-small) > 0:
            yield Move(partial(by_parts, problem, [large, -small]))
        elif samples.side(large) > 0 and samples.side(squares := large * large - small * small) > 0:
            is_easier = problem.is_harder_than(flattened(algebra, squares)[0]) or is_algebraic
            yield Move(partial(_by_squares, problem, term_of(large), term_of(small)), is_easier)
        elif mixed := [part for part in (a, b) if not samples.side(part)]:
            yield from problem.split(term_of(mixed[0]) >= 0, is_algebraic)


def by_parts(problem: Inequality, summands: list[Form], search: Search) -> Step:
    """For summands that add up to f."""
    claims = [term_of(part) >= 0 for part in summands]
    if problem.is_strict:
        i = min(range(len(summands)), key=lambda i: 0 in problem.samples.signs(summands[i]))
        claims[i] = term_of(summands[i]) > 0
    path = problem.with_proved(claims, search)
    return path.contradiction(lambda denial: added([denial, *(claim.args[0] - 0 for claim in claims)]))


def _by_squares(problem: Inequality, large: Term, small: Term, search: Search) -> Step:
    path = problem.with_proved([large >= 0, problem.like(large**2, small**2)], search)
    return path.contradiction(lambda denial: denial * (denial + 2 * (large - 0)) + (large**2 - small**2))
