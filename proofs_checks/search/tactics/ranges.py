"""Tactics on the ranges of the unknowns: cuts, and changes of variable."""

from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise, permutations
from math import ceil, floor, inf, isfinite

import numpy as np

from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Atom, as_form, cleared
from proofs_checks.kernel.rules import Goal
from proofs_checks.kernel.signs import EULER, POSITIVE
from proofs_checks.language.terms import (
    ONE,
    ZERO,
    Sort,
    Term,
    all_of,
    apply,
    conjuncts,
    equal,
    for_all,
    fresh,
    implies,
    number,
    variable,
)
from proofs_checks.search.engine.inequality import Inequality
from proofs_checks.search.engine.paths import Path
from proofs_checks.search.engine.state import Move, Moves, Search
from proofs_checks.search.forms.bounds import bounds, number_range
from proofs_checks.search.forms.derivatives import derivative_of, mentions, movable
from proofs_checks.search.forms.parts import form_of, is_polynomial, power_parts, unknowns
from proofs_checks.search.forms.samples import Samples, slack
from proofs_checks.search.forms.shapes import all_atoms, atom_term, term_of

FAR = 1e4


def cut(problem: Inequality, search: Search) -> Moves:
    """For one unknown, cut off the tails and the points of equality, where f is monotone, from the rest."""
    if len(atoms := unknowns(problem.f)) != 1 or movable(problem.f) != atoms:
        return
    (x,), (low, high) = atoms, number_range(problem.algebra, atoms[0])
    grid = np.sinh(np.linspace(np.arcsinh(max(low, -FAR)), np.arcsinh(min(high, FAR)), 1500)).reshape(1, -1)
    if slack(problem.f, {x: grid}).min() < -1e-9:
        return
    signs = Samples({x: grid}).signs_at(derivative_of(problem.algebra, problem.f, x))[0]
    clear = np.flatnonzero(abs(signs) == 1)
    turns = [float(grid[0, i] + grid[0, j]) / 2 for i, j in pairwise(clear) if signs[i] != signs[j]]
    if not turns or len(turns) > 8:
        return
    if high == inf:
        between = turns[-1] + abs(turns[-1]) / 50 + 0.01, 2 * abs(turns[-1]) + 1
    elif low == -inf:
        between = -2 * abs(turns[0]) - 1, turns[0] - abs(turns[0]) / 50 - 0.01
    else:
        marks = [low, *turns, high]
        slacks = slack(problem.f, {x: np.array([marks])})
        i = int(slacks.argmin())
        a, b = marks[i], marks[i + 1] if i == 0 or (i < len(turns) and marks[i + 1] < high) else marks[i - 1]
        if 0 < i <= len(turns) and is_polynomial(problem.f):
            a, b = (
                a - (high - low) / 8,
                a + (high - low) / 8,
            )  # Expansion converges fastest about the minimum.
        between = (a + b) / 2 - abs(a - b) / 10, (a + b) / 2 + abs(a - b) / 10
    if low < (point := _simplest(*between)) < high and high - low > 1e-4:
        yield from problem.split(atom_term(x) >= number(point))


def _simplest(low: float, high: float) -> Fraction:
    scale = 1
    while ceil(low * scale) > floor(high * scale):
        scale *= 2
    return Fraction(min(ceil(low * scale), floor(high * scale), key=abs), scale)


def split_range(problem: Inequality, search: Search) -> Moves:
    """Treat the two sides of a natural point apart."""
    terms = [atom_term(atom) for atom in unknowns(problem.f)[:4]]
    conditions = (
        [x >= ZERO for x in terms] + [x >= y for x, y in combinations(terms, 2)] + [x >= ONE for x in terms]
    )
    mixed = [c for c in conditions if not problem.samples.side(problem.algebra.difference(c))]
    is_diagonal = is_polynomial(problem.f) and _is_tight(problem, *(x >= terms[0] for x in terms[1:]))
    for condition in sorted(mixed, key=lambda c: not _is_tight(problem, c))[:3]:
        yield from problem.split(condition, is_diagonal and condition.args[1] in terms)


def _is_tight(problem: Inequality, *conditions: Term) -> bool:
    """Whether f is 0 where each condition's unknown equals its right side."""
    samples = problem.samples
    for left, right in (map(problem.algebra.form, condition.args) for condition in conditions):
        samples = samples.moved(left.atoms[0], samples.value(right))
    return samples.signs(problem.f) == {0}


def change_variable(problem: Inequality, search: Search) -> Moves:
    """Bring a tie at infinity to 0, or scale one unknown by another where f is homogeneous in the two."""
    algebra, samples, atoms = problem.algebra, problem.samples, unknowns(problem.f)[:4]
    u = fresh(variable("u"), problem.formula, *algebra.hypotheses)
    for x in atoms:
        value, size = samples.moved(x, FAR * (1 + abs(samples.value(x**1)))).measure(problem.f)
        low, old = number_range(algebra, x)[0], atom_term(x)
        if isfinite(low) and not bounds(algebra, x)[1] and (abs(value) < size / FAR).mean() > 0.8:
            offset = 0 if algebra.sign(x**1) == POSITIVE else floor(low) - 1
            condition = all_of(u > 0, equal(old, 1 / u + offset))
            yield Move(partial(_by_substituting, problem, u, 1 / (old - offset), condition), low > offset)
    for x, y in permutations(atoms, 2):
        if algebra.sign(y**1) == POSITIVE and x.sort != Sort.INTEGER and _is_homogeneous(problem, x, y):
            old, scale = atom_term(x), atom_term(y)
            yield Move(
                partial(_by_substituting, problem, u, old / scale, equal(old, u * scale)), len(atoms) == 2
            )
            return


def rename_power(problem: Inequality, search: Search) -> Moves:
    """Make a product of powers the unknown, in the place of one of its bases."""
    f = problem.f
    u = fresh(variable("u"), problem.formula, *problem.algebra.hypotheses)
    inner = (cleared(atom**1)[0] for atom in all_atoms(f) if atom.op == "name")
    products = dict.fromkeys(powers for form in (f, *inner) for powers in power_parts(form) if powers)
    for powers in list(products)[:4]:
        for x, e in powers:
            rest = form_of(tuple(pair for pair in powers if pair[0] is not x))
            if x.op == "variable" and x.sort == Sort.REAL and not mentions(rest * as_form(e), x):
                value = (u / term_of(rest)) ** (1 / term_of(as_form(e)))
                if problem.is_harder_than(
                    problem.algebra.assuming(u > 0).form(term_of(f, {x: value})), margin=3
                ):
                    condition = all_of(u > 0, equal(atom_term(x), value))
                    yield Move(partial(_by_substituting, problem, u, term_of(form_of(powers)), condition))
                    return


def rename_exponential(problem: Inequality, search: Search) -> Moves:
    """Make exp(x) the unknown, where it stands inside a logarithm."""
    algebra, f = problem.algebra, problem.f
    u = fresh(variable("u"), problem.formula, *algebra.hypotheses)
    inside = all_atoms(*(atom.args[0] for atom in all_atoms(f) if atom.op == "log"))
    for x in unknowns(f)[:4] if EULER in inside else ():
        if x.op == "variable" and x.sort == Sort.REAL:
            old, value = atom_term(x), apply("log", u)
            if EULER not in all_atoms(algebra.assuming(u > 0).form(term_of(f, {x: value}))):
                condition = all_of(u > 0, equal(old, value))
                yield Move(partial(_by_substituting, problem, u, apply("exp", old), condition))
                return


def _is_homogeneous(problem: Inequality, x: Atom, y: Atom) -> bool:
    samples = problem.samples
    with np.errstate(all="ignore"):
        a, b, c = (
            samples.moved(x, k * samples.value(x**1)).moved(y, k * samples.value(y**1)).value(problem.f)
            for k in (1, 2, 4)
        )
        return bool((abs(a * c / b**2 - 1) < 1e-7).mean() > 0.7)


def _by_substituting(problem: Inequality, u: Term, value: Term, condition: Term, search: Search) -> Step:
    """The last part of the condition gives an unknown in terms of u."""

    def substituted(general: Goal) -> Step:
        path = Path(general).by("introduce", u).by("introduce")
        return path.by("rewrite", conjuncts(condition)[-1]).close(search)

    claim = for_all(u, implies(condition, problem.formula))
    return (
        Path(problem)
        .have(claim, substituted)
        .by("use", claim, value, side=search.as_given)
        .close(search.as_given)
    )
