"""Proves a polynomial inequality as a sum of squares times hypotheses."""

from dataclasses import dataclass
from functools import partial, reduce
from itertools import combinations, combinations_with_replacement
from math import comb, inf, log2
from operator import mul

import numpy as np
from flint import fmpq

from proofs_checks.kernel.algebra import ONE_FORM, ZERO_FORM, Algebra
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Form, as_form, constant, product, total
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.terms import FALSE, ONE, ZERO, Term, apply
from proofs_checks.search.engine.paths import Path, Stuck, by_flattened
from proofs_checks.search.engine.state import Move, Moves, Search, Task, goal_key
from proofs_checks.search.forms.parts import is_polynomial
from proofs_checks.search.forms.samples import samples_of
from proofs_checks.search.forms.shapes import (
    added,
    comparisons,
    flattened,
    goal_forms,
    is_closed,
    is_vector,
    literal,
    multiplied,
    surplus,
    surplus_term,
    term_of,
)
from proofs_checks.search.linear.relevance import needs_lemmas
from proofs_checks.search.polynomial.ring import Polynomial, Ring, is_homogeneous, terms_of, written
from proofs_checks.search.polynomial.squares import Block, Squares, as_squares, without_idle, work

MOST_VARIABLES, MOST_HYPOTHESES, MOST_MULTIPLIERS, MOST_PRODUCTS = 9, 10, 40, 12_000
# What one step of the solver may cost, at depth 1 and deeper.
BUDGETS = 10**7, 4 * 10**8


@dataclass(frozen=True)
class _Known:
    """A polynomial that is 0 or not negative, and an equal term whose sign the kernel sees."""

    polynomial: Polynomial
    term: Term
    is_strict: bool = False


def sum_of_squares(goal: Goal, search: Search) -> Moves:
    """Write a polynomial as a sum of squares, each times some hypotheses. A semidefinite program finds it,
    and it is then rounded to an exact identity. Each further depth allows a higher degree."""
    flats = [flattened(goal.algebra, form)[0] for form in goal_forms(goal)]
    if search.depth < 2 and not all(map(is_polynomial, flats)):  # Roots are better squared out.
        return
    if any(not is_closed(as_form(e)) for flat in flats for monomial in flat.terms for _, e in monomial):
        return
    if not needs_lemmas(goal) or all(is_polynomial(flat) and _has_vectors(flat) for flat in flats):
        yield from (Move(partial(_by_squares, goal, extra)) for extra in range(min(search.depth, 3)))


def _by_squares(goal: Goal, extra_degree: int, search: Search) -> Step:
    budget = BUDGETS[search.depth > 1]
    with search.unless_failed(Task("squares", (goal_key(goal), extra_degree, budget))):
        problem = _Problem(goal)
        factor, degree = problem.raised(extra_degree)
        target = factor.polynomial * problem.target
        multipliers = problem.multipliers(degree)
        blocks = [(g, Block(g.polynomial, basis)) for g in multipliers for basis in problem.bases(g, degree)]
        zeros = [(h, m) for h in problem.zeros for m in problem.cofactors(h, degree)]
        if (
            sum(len(block.entries) * len(block.multiplier) for _, block in blocks) + len(zeros)
            > MOST_PRODUCTS
        ):
            raise Stuck
        multiples = [h.polynomial * m for h, m in zeros]
        needed = without_idle(target, [block for _, block in blocks], multiples)
        if work(needed) > budget:
            raise Stuck
        with search.unless_failed(Task("semidefinite program", (goal_key(goal), extra_degree))):
            if (found := as_squares(target, needed, multiples, search.tick)) is None:
                raise Stuck
        path, terms = Path(goal), [factor.term * term_of(problem.margin)]
        for (g, _), squares in zip(blocks, found[0], strict=True):
            if squares:
                path = path.have((squared := problem.written(squares)) >= 0)
                terms.append(g.term * (squared - 0))
        for h in (h for h in problem.zeros if h.term is not ZERO):
            cofactor = sum(c * m for (other, m), c in zip(zeros, found[1], strict=True) if other is h)
            terms += [h.term * written(cofactor, problem.terms) ** 1] if cofactor != 0 else []
        return by_flattened(path, goal, terms, factor.term)


def _has_vectors(flat: Form) -> bool:
    return any(atom.op == "inner" for atom in flat.atoms) and _vectors_as_numbers(flat) is not None


def _vectors_as_numbers(flat: Form) -> Form | None:
    """With u*v for inner(u, v) and v*v for norm(v)**2; None if a term has more than one of these.

    An identity of degree 2 in such numbers holds for vectors too, with squared norms for squares.
    """
    terms = []
    for monomial, c in flat.terms.items():
        products = [(atom, e) for atom, e in monomial if atom.op in ("norm", "inner")]
        if [(atom.op, e) for atom, e in products] not in ([], [("norm", 2)], [("inner", 1)]):
            return None
        rest = Form({tuple(pair for pair in monomial if pair not in products): c})
        terms.append(rest * product(atom.args[0] * atom.args[-1] for atom, _ in products))
    return total(terms)


class _Problem:
    """The goal and the hypotheses that bear on it, as polynomials."""

    def __init__(self, goal: Goal) -> None:
        algebra = goal.algebra
        flat = -ONE_FORM if goal.formula is FALSE else flattened(algebra, surplus(algebra, goal.formula))[0]
        self.margin = _margin(goal, flat)
        known = _related(algebra, flat)
        if _has_vectors(flat):
            known = [
                (g, op, term) for form, op, term in known if (g := _vectors_as_numbers(form)) is not None
            ]
            flat = _vectors_as_numbers(flat) or flat
        ring = Ring(flat, *(form for form, _, _ in known))
        if not 1 <= len(ring) <= MOST_VARIABLES or (target := ring.encode(flat - self.margin)) in (None, 0):
            raise Stuck
        self.ring, self.terms = ring, ring.terms
        self.target: Polynomial = target
        self.vectors = [i for i, atom in enumerate(ring.atoms) if is_vector(atom)]
        for x, term in zip(ring.variables, ring.terms, strict=True):
            for side in (side for side in (1, -1) if term.is_scalar and -side not in algebra.sign(x)):
                known.append((constant(side) * x, ">=" if 0 in algebra.sign(x) else ">", side * term))
        encoded = [(ring.encode(form), op, term) for form, op, term in known]
        self.zeros = [_Known(p, term) for p, op, term in encoded if p is not None and op == "=="]
        self.signed = [_Known(p, term, op == ">") for p, op, term in encoded if p is not None and op != "=="]
        self.signed.sort(key=lambda g: (g.polynomial.total_degree(), len(g.polynomial)))
        self.polynomials = [target, *(g.polynomial for g in (*self.zeros, *self.signed))]
        self.is_homogeneous = all(map(is_homogeneous, self.polynomials))

    def raised(self, extra: int) -> tuple[_Known, int]:
        """A positive factor for the target, and the degree of the identity."""
        one = _Known(self.ring.context.constant(1), ONE, is_strict=True)
        parts = [g for g in self.signed if g.polynomial.total_degree() == 1]
        if not parts:
            scalars = (x for i, x in enumerate(self.ring.context.gens()) if i not in self.vectors)
            parts = [_Known(x**2, written(x, self.terms) ** 2) for x in scalars]
        parts += [] if self.is_homogeneous else [one]
        if extra and not any(g.is_strict for g in parts):
            raise Stuck
        polynomial, term = sum(g.polynomial for g in parts), added(g.term for g in parts)
        factor = _Known(polynomial**extra, multiplied([term] * extra)) if extra else one
        degree = int((factor.polynomial * self.target).total_degree())
        if self.is_homogeneous:
            return factor, degree
        least = max(int(p.total_degree()) for p in self.polynomials) + extra
        return factor, max(degree, least + least % 2)

    def multipliers(self, degree: int) -> list[_Known]:
        """Products of distinct hypotheses, those with the fewest factors first."""
        found = [_Known(self.ring.context.constant(1), ONE)]
        for group in (group for count in range(1, 5) for group in combinations(self.signed, count)):
            polynomial = reduce(mul, (g.polynomial for g in group))
            if polynomial.total_degree() <= degree and self._vector_degree(polynomial) <= 2:
                found.append(_Known(polynomial, multiplied(g.term for g in group)))
        return found[:MOST_MULTIPLIERS]

    def bases(self, g: _Known, degree: int) -> list[list[Polynomial]]:
        """The monomials whose squares may multiply g: those that are numbers, and those that are vectors."""
        room = degree - int(g.polynomial.total_degree())
        if self.is_homogeneous and room % 2:
            return []
        kinds = (0, 1) if self.vectors and not self._vector_degree(g.polynomial) else (0,)
        return [self._monomials(room // 2, kind) for kind in kinds]

    def cofactors(self, h: _Known, degree: int) -> list[Polynomial]:
        return self._monomials(degree - int(h.polynomial.total_degree()), 0)

    def _monomials(self, degree: int, vector_degree: int) -> list[Polynomial]:
        count, degrees = len(self.ring), range(degree + 1)[-1 if self.is_homogeneous else 0 :]
        if degree > 0 and comb(count + degree - self.is_homogeneous, degree) > MOST_PRODUCTS // 10:
            raise Stuck
        choices = (choice for d in degrees for choice in combinations_with_replacement(range(count), d))
        fitting = (choice for choice in choices if sum(i in self.vectors for i in choice) == vector_degree)
        return [self.ring.context.term(1, tuple(map(choice.count, range(count)))) for choice in fitting]

    def _vector_degree(self, polynomial: Polynomial) -> int:
        return max(sum(powers[i] for i in self.vectors) for powers in terms_of(polynomial))

    def written(self, squares: Squares) -> Term:
        bases = ((c, written(polynomial, self.terms)) for c, polynomial in squares)
        return added(literal(c) * (base if base.is_scalar else apply("norm", base)) ** 2 for c, base in bases)


def _margin(goal: Goal, flat: Form) -> Form:
    """For a strict inequality, a positive number that the samples keep well below it; and otherwise 0."""
    if goal.formula.op not in ("<", ">"):
        return ZERO_FORM
    samples = samples_of(goal.algebra)
    least = float(np.nanmin(samples.value(flat))) if samples.exist else 1e-3
    if not 1e-6 < least < inf:
        raise Stuck
    return constant(fmpq(2) ** int(log2(least) - 10))


def _related(algebra: Algebra, flat: Form) -> list[tuple[Form, str, Term]]:
    """Hypotheses that share atoms with the form, or with others that do, and what defines those atoms.

    Each is a flattened form, its relation to 0, and an equal term.
    """
    others = []
    for h in comparisons(algebra):
        form, scale = flattened(algebra, surplus(algebra, h))
        is_plain_sign = len(form.terms) == 1 and len(form.atoms) == 1 and h.op != "=="
        if h.op != "!=" and form.atoms and not is_plain_sign:
            others.append((form, {"<": ">", "<=": ">="}.get(h.op, h.op), term_of(scale) * surplus_term(h)))
    atoms, found = list(flat.atoms or (a for form, _, _ in others for a in form.atoms)), []
    for atom in atoms:  # The list grows.
        new = [known for known in others if atom in known[0].atoms and known not in found]
        if (definition := algebra.definition(atom)) is not None:
            value, scale = flattened(algebra, definition[1])
            new.append((atom ** definition[0] * scale - value, "==", ZERO))
        found += new
        atoms += dict.fromkeys(a for form, _, _ in new for a in form.atoms if a not in atoms)
    if len(found) > MOST_HYPOTHESES:
        raise Stuck
    return found
