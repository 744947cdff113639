"""Tactics that bound some terms of an inequality by a mean or by tangents: Jensen, Hölder and AM-GM."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations_with_replacement, islice, permutations, product
from math import floor, gcd, lcm

import numpy as np

from proofs_checks.kernel.algebra import ONE_FORM, Algebra
from proofs_checks.kernel.calculus import derivative
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import (
    Form,
    Monomial,
    as_form,
    as_rational,
    canonical,
    constant,
    factored,
    total,
)
from proofs_checks.kernel.rules import Goal
from proofs_checks.kernel.signs import NEGATIVE, POSITIVE
from proofs_checks.language.functions import exp, log
from proofs_checks.language.terms import FALSE, ONE, Sort, Term, free_variables, number, substitute
from proofs_checks.search.engine.classical import (
    Bounded,
    arithmetic_mean,
    geometric_mean,
    power_mean,
    power_norm,
    sum_of_means,
    with_holder,
    with_means,
    with_power_mean,
    with_power_norm,
)
from proofs_checks.search.engine.general_lemmas import for_all_with, new_variables
from proofs_checks.search.engine.paths import Path, using_only
from proofs_checks.search.engine.state import Move, Moves, Search
from proofs_checks.search.forms.derivatives import inverse
from proofs_checks.search.forms.parts import form_of
from proofs_checks.search.forms.samples import allows, samples_of
from proofs_checks.search.forms.shapes import (
    added,
    atom_term,
    is_closed,
    summands,
    surplus,
    surplus_term,
    term_of,
)

MOST_TERMS, HIGHEST_ROOT, MOST_MATCHINGS = 8, 6, 50
LEAST_SHARE = 1e-4  # of an inequality's slack that an estimate must leave at each sample


@dataclass(frozen=True)
class _Estimate:
    """The goal's summands with others in the place of some. `justify` proves that the sum does not grow.

    It returns the path that knows this, and the loss as a term whose sign the kernel sees.
    """

    goal: Goal
    old: Sequence[Term]
    new: Term
    justify: Callable[[Path, Search], tuple[Path, Term]]

    @cached_property
    def rest(self) -> Term:
        kept = Counter(_summands(self.goal)) - Counter(self.old)
        return added([*kept.elements(), self.new])

    def moves(self) -> Moves:
        samples, rest = samples_of(self.goal.algebra), self.goal.algebra.form(self.rest)
        if samples.side(rest) > 0 and np.isfinite(samples.value(rest)).mean() > 0.7:
            yield Move(self._run)

    def _run(self, search: Search) -> Step:
        formula = self.goal.formula
        claim = self.rest > 0 if formula.op in ("<", ">") else self.rest >= 0
        step = search(self.goal.instead(claim))
        path, loss = self.justify(Path(self.goal), search)
        side = 1 if formula.op in (">", ">=") else -1
        return path.have(claim, lambda _: step).contradiction(
            lambda denial: side * denial + loss + (self.rest - 0)
        )


def _times(factor: Term, bound: Callable[..., Bounded], *args: object) -> Callable[[Path, Search], Bounded]:
    """Justifies an estimate whose loss is the factor times the surplus of a classical inequality."""

    def justify(path: Path, search: Search) -> Bounded:
        path, known = bound(path.know(factor >= 0, search), *args, search)
        return path, factor * surplus_term(known)

    return justify


def _summands(goal: Goal) -> list[Term]:
    """Those of the larger side less the smaller, if there are samples to judge them by."""
    if goal.formula is FALSE or not samples_of(goal.algebra).exist:
        return []
    return summands(surplus_term(goal.formula))


def _factors(algebra: Algebra, term: Term) -> Monomial:
    """The factors of the term whose bases are not constant."""
    return tuple((atom, e) for atom, e in factored(algebra.form(term))[1] if not is_closed(atom**1))


def power_means(goal: Goal, search: Search) -> Moves:
    """Bound a sum of roots, fractions or symbolic powers by a weighted power mean, so that one root is left.
    This covers Jensen's inequality for powers, and Cauchy-Schwarz and Hölder with weights."""
    algebra = goal.algebra
    for side, signs in ((-1, NEGATIVE), (1, POSITIVE)):
        family = [
            t for t in _summands(goal) if algebra.sign(algebra.form(t)) == signs and _is_hard(algebra, t)
        ]
        if not 2 <= len(family) <= MOST_TERMS:
            continue
        values = [t if side > 0 else -t for t in family]
        exponents = [as_form(e) for t in values for _, e in _factors(algebra, t)]
        if symbolic := [e for e in exponents if as_rational(e) is None]:
            estimates = _for_symbolic(goal, family, values, side, symbolic[0], search)
        else:
            root = lcm(*(int(factored(e)[0].q) for e in exponents))
            # Two square roots or fractions are better cleared than estimated.
            estimates = (
                _for_roots(goal, family, values, side, root) if max(len(family), root) > 2 else iter(())
            )
        yield from islice((move for estimate in estimates for move in estimate.moves()), search.depth)


def _is_hard(algebra: Algebra, term: Term) -> bool:
    return any(not isinstance(e, int) or e < 0 for _, e in _factors(algebra, term))


def _by_power_mean(
    goal: Goal, family: list[Term], values: list[Term], side: int, weights: list[Term], r: Term
) -> _Estimate:
    justify = _times(ONE, with_power_mean, values, weights, r)
    return _Estimate(goal, family, side * power_mean(values, weights, r), justify)


def _for_symbolic(
    goal: Goal, family: list[Term], values: list[Term], side: int, p: Form, search: Search
) -> Iterator[_Estimate]:
    """For terms w*x**p: a mean, or a norm, of the x or of their squares."""
    algebra = goal.algebra
    powers = [[(atom, e) for atom, e in _factors(algebra, t) if not isinstance(e, int)] for t in values]
    if not all(powers) or any(
        as_rational(as_form(e) * inverse(p)) is None for pairs in powers for _, e in pairs
    ):
        return
    weights = [
        term_of(canonical(algebra.form(t) * inverse(form_of(tuple(m)))))
        for t, m in zip(values, powers, strict=True)
    ]
    for r in (1 / term_of(p), 2 / term_of(p)):
        if allows(algebra, r >= 1 if side < 0 else r <= 1) and samples_of(algebra).side(p):
            yield _by_power_mean(goal, family, values, side, weights, r)
        elif allows(algebra, r >= 1 if side > 0 else r <= 1) and allows(algebra, r > 0):
            yield _Estimate(
                goal, family, side * power_norm(values, r), _times(ONE, with_power_norm, values, r)
            )


def _for_roots(
    goal: Goal, family: list[Term], values: list[Term], side: int, root: int
) -> Iterator[_Estimate]:
    """The weights are tried on the samples; the simplest that leave some of the slack come first."""
    if root > HIGHEST_ROOT or (root == 1 and side < 0):
        return
    algebra, samples, r = goal.algebra, samples_of(goal.algebra), -side * root
    terms = np.hstack([samples.value(algebra.form(t)) for t in values])
    slack, size = samples.measure(surplus(algebra, goal.formula))
    is_clear = (slack > 1e-9 * size)[:, 0]
    for weights in _weights(algebra, values):
        ws = np.hstack([samples.value(algebra.form(w)) for w in weights])
        with np.errstate(all="ignore"):
            bound = ws.sum(1) * ((ws * (terms / ws) ** r).sum(1) / ws.sum(1)) ** (1 / r)
            left = 1 - side * (terms.sum(1) - bound) / slack[:, 0]
        if (ws > 0).all() and (left[is_clear] > LEAST_SHARE).all():
            yield _by_power_mean(goal, family, values, side, weights, number(r))
    if side > 0:
        shares = [number(Fraction(1, len(values)))] * len(values)
        count = number(len(values))
        yield _Estimate(
            goal, family, count * geometric_mean(values, shares), _times(count, with_means, values, shares)
        )


def _weights(algebra: Algebra, values: list[Term]) -> Iterator[list[Term]]:
    """The terms' values where all variables are 1; then polynomials, if the terms are rotations of one."""
    xs = free_variables(*values)
    if not xs or any(not x.is_scalar for x in xs):
        return
    at_one = [Algebra().form(substitute(t, dict.fromkeys(xs, ONE))) for t in values]
    is_even = len(set(at_one)) == 1 or not all(is_closed(form) and form.terms for form in at_one)
    yield [ONE] * len(values) if is_even else list(map(term_of, at_one))
    if len(xs) > 4:
        return
    rotations = [dict(zip(xs, xs[k:] + xs[:k], strict=True)) for k in range(len(xs))]
    images = {algebra.form(substitute(values[0], rotation)): rotation for rotation in rotations}
    if not all(algebra.form(t) in images for t in values):
        return
    choices = sorted(
        (c for c in product(range(4 if len(xs) < 4 else 2), repeat=len(xs)) if gcd(*c) == 1), key=sum
    )
    lines = {c: added(x if k == 1 else k * x for k, x in zip(c, xs, strict=True) if k) for c in choices}
    plain = [line for c, line in lines.items() if max(c) == 1]
    products = (a * b for a, b in combinations_with_replacement(plain[:7], 2))
    for weight in chain(lines.values(), products):
        yield [substitute(weight, images[algebra.form(t)]) for t in values]


def geometric_means(goal: Goal, search: Search) -> Moves:
    """Bound a product of three or more powers, whose exponents add up to at most 1, by the weighted sum."""
    algebra, samples = goal.algebra, samples_of(goal.algebra)
    for term in _summands(goal):
        powers = {atom_term(atom): e for atom, e in _factors(algebra, term) if not isinstance(e, int)}
        if len(powers) < 3 or samples.side(algebra.form(term)) >= 0:
            continue
        # Whole powers stay outside.
        shares = {x: e - constant(floor(np.nanmin(samples.value(e)) + 1e-9)) for x, e in powers.items()}
        if not algebra.is_zero(missing := ONE_FORM - total(shares.values())):
            shares[ONE] = missing
        if samples.side(missing) > 0:
            bases, weights = list(shares), list(map(term_of, shares.values()))
            factor = term_of(canonical(algebra.form(-term / geometric_mean(bases, weights))))
            justify = _times(factor, with_means, bases, weights)
            yield from _Estimate(goal, [term], -factor * arithmetic_mean(bases, weights), justify).moves()


def holder(goal: Goal, search: Search) -> Moves:
    """Bound a product of powers of sums, whose exponents add up to 1, from below by Hölder's inequality."""
    algebra = goal.algebra
    for term in _summands(goal):
        sums = [
            (a.args[0], as_form(e))
            for a, e in _factors(algebra, term)
            if a.op == "name" and not isinstance(e, int)
        ]
        if len(sums) < 2 or not algebra.is_zero(ONE_FORM - total(e for _, e in sums)):
            continue
        rows = [[Form({m: c}) for m, c in form.terms.items()] for form, _ in sums]
        are_positive = all(
            algebra.sign(f) == POSITIVE for f in chain(*rows, [algebra.form(term)], (e for _, e in sums))
        )
        if not are_positive or len({len(row) for row in rows}) > 1 or len(rows[0]) > MOST_TERMS:
            continue
        first, *others = ([term_of(f) for f in row] for row in rows)
        weights = [term_of(e) for _, e in sums]
        factor = term_of(
            canonical(algebra.form(term / geometric_mean([term_of(f) for f, _ in sums], weights)))
        )
        for orders in islice(
            product(*(islice(permutations(row), MOST_MATCHINGS) for row in others)), MOST_MATCHINGS
        ):
            matched = [first, *map(list, orders)]
            justify = _times(factor, with_holder, matched, weights)
            yield from _Estimate(goal, [term], factor * sum_of_means(matched, weights), justify).moves()


def tangent_lines(goal: Goal, search: Search) -> Moves:
    """Where the same function of each of three or more variables is added up, bound it by its tangent
    at their mean: as a function of x, of log(x) or of x**2. This covers Jensen's inequality."""
    algebra, (u,) = goal.algebra, new_variables(goal, 1)
    by_variable: dict[Term, list[Term]] = defaultdict(list)
    for term in (term for term in _summands(goal) if len(term.free) == 1 and not term.is_random):
        by_variable[next(iter(term.free))].append(term)
    xs = list(by_variable)
    if not 3 <= len(xs) <= MOST_TERMS or any(x.sort != Sort.REAL for x in xs):
        return
    curve, *others = dict.fromkeys(substitute(added(terms), {x: u}) for x, terms in by_variable.items())
    if others or is_closed(Algebra().form(derivative(curve, u))):
        return
    for scale, unscale in ((u, u), (log(u), exp(u)), (u**2, u ** Fraction(1, 2))):
        scaled = added(substitute(scale, {u: x}) for x in xs) / len(xs)
        if scale is not u and not all(algebra.evident(x > 0) for x in xs):
            return
        mean = term_of(canonical(algebra.form(substitute(unscale, {u: scaled}))))
        if scale is u or not mean.free:
            yield from _by_tangent(goal, by_variable, curve, scale, mean)


def _by_tangent(
    goal: Goal, by_variable: dict[Term, list[Term]], curve: Term, scale: Term, mean: Term
) -> Moves:
    """The tangent's point is a variable of the lemma too, unless it is a number."""
    algebra, xs, (u,) = goal.algebra, list(by_variable), scale.free
    point = new_variables(goal, 1, "m")[0] if mean.free else mean
    slope = derivative(curve, u) / derivative(scale, u)
    height, slope, start = (substitute(term, {u: point}) for term in (curve, slope, scale))
    tangent, variables = height + slope * (scale - start), [u, *point.free]
    values = [dict(zip(variables, (x, mean), strict=False)) for x in xs]
    gaps = (algebra.form(substitute(curve - tangent, at)) for at in values)
    if not all(samples_of(algebra).signs(gap) - {0} == POSITIVE for gap in gaps):
        return
    ranges = [u > 0, u >= 0, u < 1, *([] if mean.free else [u < len(xs) * mean, u <= len(xs) * mean])]
    ranges = [c for c in ranges if all(allows(algebra, substitute(c, at)) for at in values)]
    lemma = for_all_with(
        variables, (substitute(c, {u: v}) for v in variables for c in ranges), curve >= tangent
    )

    def justify(path: Path, search: Search) -> Bounded:
        path = path.have(lemma, using_only(Algebra(), search))
        for at in values:
            path = path.by("use", lemma, *at.values(), side=using_only(algebra, search))
        return path, added(substitute(curve - tangent, at) for at in values)

    new = added(substitute(tangent, at) for at in values)
    yield from _Estimate(goal, list(chain(*by_variable.values())), new, justify).moves()
