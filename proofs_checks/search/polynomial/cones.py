"""Difference substitution: a homogeneous polynomial is not negative where no variable is.

That is plain if no coefficient is negative. Otherwise take the cases x >= y and y >= x for two of the
variables, and put the difference in the place of the larger one. Each case is a narrower cone, and on narrow
enough cones the coefficients show the sign, unless the polynomial has a zero that no cut ever meets.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

from proofs_checks.search.polynomial.ring import Polynomial, terms_of

DEEPEST = 16


@dataclass(frozen=True, eq=False)
class Cone:
    """A polynomial that is not negative: by its coefficients if there are no cases."""

    polynomial: Polynomial
    cases: tuple[Case, ...] = ()


@dataclass(frozen=True)
class Case:
    """Once `smaller` is taken from `larger`, the variables in this `order` are those of the cone."""

    larger: int
    smaller: int
    order: tuple[int, ...]
    cone: Cone


class _GiveUp(Exception):
    pass


def subdivided(polynomial: Polynomial, most_terms: int, tick: Callable[[], None]) -> list[Cone]:
    """The cones of a proof, each after those that it rests on. Empty if they need too many terms in all."""
    for is_even in (False, True):
        subdivision = _Subdivision(is_even, most_terms, tick)
        try:
            subdivision.cone(polynomial, (1,) * polynomial.context().nvars(), DEEPEST)
        except _GiveUp:
            continue
        return list(subdivision.done.values())
    return []


class _Subdivision:
    """It takes the cut that leaves the fewest negative coefficients; or, if `is_even`, the coarsest cut."""

    def __init__(self, is_even: bool, most_terms: int, tick: Callable[[], None]) -> None:
        self.is_even, self.terms_left, self.tick = is_even, most_terms, tick
        self.done: dict[str, Cone] = {}

    def cone(self, polynomial: Polynomial, fineness: tuple[int, ...], depth: int) -> Cone:
        """`fineness` grows, for each edge of the cone, with the number of cuts that led to it."""
        if (key := str(polynomial)) not in self.done:
            self.tick()
            self.terms_left -= len(polynomial) + 20
            negative = [powers for powers, c in polynomial.terms() if c < 0]
            is_false = any(max(powers) == sum(powers) for powers in negative)  # It is negative on an edge.
            if self.terms_left < 0 or is_false or (negative and depth == 0):
                raise _GiveUp
            pairs = combinations(range(len(fineness)), 2)
            cuts = [(i, j) for i, j in pairs if any(powers[i] and powers[j] for powers in negative)]
            self.done[key] = Cone(polynomial, self._cases(polynomial, cuts, fineness, depth) if cuts else ())
        return self.done[key]

    def _cases(
        self, polynomial: Polynomial, cuts: list[tuple[int, int]], fineness: tuple[int, ...], depth: int
    ) -> tuple[Case, ...]:
        halves = {(i, j): _with_difference(polynomial, i, j) for cut in cuts for i, j in (cut, cut[::-1])}

        def cost(cut: tuple[int, int]) -> tuple[int, ...]:
            negative = sum(c < 0 for pair in (cut, cut[::-1]) for c in halves[pair].coeffs())
            fine = fineness[cut[0]] + fineness[cut[1]]
            return (negative > 0, fine, negative) if self.is_even else (negative, fine)

        best, cases = min(cuts, key=cost), []
        for i, j in (best, best[::-1]):
            order, renamed = _in_standard_order(halves[i, j])
            finer = tuple(fineness[k] + fineness[i] * (k == j) for k in order)
            cases.append(Case(i, j, order, self.cone(renamed, finer, depth - 1)))
        return tuple(cases)


def _with_difference(polynomial: Polynomial, larger: int, smaller: int) -> Polynomial:
    values = list(polynomial.context().gens())
    values[larger] += values[smaller]
    return polynomial.compose(*values)


def _in_standard_order(polynomial: Polynomial) -> tuple[tuple[int, ...], Polynomial]:
    """Cases that differ only by a symmetry then have the same polynomial, and share a proof."""
    variables, terms = polynomial.context().gens(), terms_of(polynomial).items()
    order = sorted(range(len(variables)), key=lambda i: sorted((powers[i], c) for powers, c in terms))
    return tuple(order), polynomial.compose(*(variables[order.index(i)] for i in range(len(order))))
