"""Finds what the Combine rule checks: products of hypotheses, times monomials, that cancel."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, combinations_with_replacement, islice, product

from flint import fmpq

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Atom, Form, constant, split_exponent
from proofs_checks.kernel.rules import Goal
from proofs_checks.kernel.signs import NEGATIVE, POSITIVE, ZERO_SIGN
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import FALSE, ONE, ZERO, Sort, Term, negate
from proofs_checks.search.engine.paths import NORMALISE, Path, Stuck, by_rule, evidently, first
from proofs_checks.search.engine.state import Search
from proofs_checks.search.forms.derivatives import inverse
from proofs_checks.search.forms.parts import form_of
from proofs_checks.search.forms.shapes import (
    added,
    all_atoms,
    atom_term,
    comparisons,
    is_closed,
    literal,
    multiplied,
    surplus,
    surplus_term,
    term_of,
)
from proofs_checks.search.linear.polynomials import DIGIT, Polynomial, Space
from proofs_checks.search.linear.program import Column, Lemma, Program, Row

# For each effort: the most factors in a product of hypotheses, and the sizes at which the program is solved.
EFFORTS = ((1, (50, 200)), (1, (100, 600)), (2, (400, 2000)), (3, (1500, 6000)))
# This effort solves one program, which holds the products of all pairs of lemmas.
ALL_PAIRS = len(EFFORTS)
RETRIES, MOST_BINOMIALS = 4, 30
LONG = 40  # terms; a longer goal seldom follows from squares of two terms


def combine(goal: Goal, search: Search, effort: int, lemmas: Sequence[Lemma] = ()) -> Step:
    """Prove an inequality or FALSE."""
    denied = goal if goal.formula is FALSE else goal.given(negate(goal.formula))
    if denied.algebra.contradictory:
        return Step("contradict", (), (NORMALISE,))
    divisors = _divisors(denied.algebra, [*comparisons(goal.algebra), *(lemma.relation for lemma in lemmas)])
    spaces = (Space(denied.algebra, folded) for folded in dict.fromkeys([divisors, ()]))
    return first(partial(_combine_in, space, goal, search, effort, lemmas) for space in spaces)


def _divisors(algebra: Algebra, relations: list[Term]) -> tuple[Atom, ...]:
    """The sums and norms that the relations divide by: rows cleared by different ones would never add up."""
    pairs = (
        pair for form in map(algebra.difference, relations) for monomial in form.terms for pair in monomial
    )
    divisors = dict.fromkeys(atom for atom, e in pairs if split_exponent(e)[0] < 0)
    return tuple(atom for atom in divisors if algebra.definition(atom) and not is_closed(atom**1))


def _combine_in(space: Space, goal: Goal, search: Search, effort: int, lemmas: Sequence[Lemma]) -> Step:
    aim = [] if goal.formula is FALSE else _rows_of(space, negate(goal.formula))
    rows = _distinct(space, aim, list(_base_rows(space, lemmas)))
    path = Path(goal)
    for _ in range(RETRIES):
        weights = _weights(space, aim, rows, effort, search)
        for lemma in dict.fromkeys(lemma for column in weights for lemma in column.row.lemmas):
            if lemma.relation not in path.algebra.hypotheses:
                before, path = path, path.maybe(lemma.justify)
                if path is before:
                    rows = [row for row in rows if lemma not in row.lemmas]
                    break
        else:
            combination = added(_written(space, column, weight) for column, weight in weights.items())
            path = path if goal.formula is FALSE else path.by("contradict")
            return path.close(partial(_finish, combination))
    raise Stuck


def _finish(combination: Term, goal: Goal) -> Step:
    return NORMALISE if goal.algebra.contradictory else by_rule(goal, "combine", [combination], evidently)


def _written(space: Space, column: Column, weight: fmpq) -> Term:
    return multiplied([literal(weight * column.side), term_of(space.decode(column.key)), *column.row.factors])


def _weights(
    space: Space, aim: list[Row], rows: list[Row], effort: int, search: Search
) -> dict[Column, fmpq]:
    program = Program(space, search.tick)
    program.add([*aim, *rows], as_columns=True)
    if effort == ALL_PAIRS:
        program.add(_products(space, [*(row for row in rows if row.lemmas), *aim], 2), as_columns=True)
    if weights := program.solve():
        return weights
    if effort == ALL_PAIRS:
        raise Stuck
    degree, sizes = EFFORTS[effort]
    if degree > 1:
        program.add(
            [*_products(space, [*rows, *aim], degree), *_squares(space, aim or rows)], as_columns=False
        )
    for row in (row for row in aim if degree > 1 or (effort > 0 and len(row.polynomial) <= LONG)):
        program.add(islice(_binomials(space, row, is_eager=degree > 1), MOST_BINOMIALS), as_columns=False)
    program.aim_at(map(Column, aim or rows))
    for row in aim if any(row.lemmas for row in rows) or effort > 0 else ():
        specials = [key for key in dict.fromkeys(key & DIGIT for key in row.polynomial) if key][:6]
        program.aim_at(Column(row, key, space.side(key)) for key in specials if space.side(key))
    for size in sizes[:1] if search.is_hasty else sizes:
        if program.grow(size) and (weights := program.solve()):
            return weights
    raise Stuck


def _row(space: Space, form: Form, kind: str, term: Term, *lemmas: Lemma) -> Row:
    flat, scale = space.flattened(form)
    return Row(space.encode(flat), kind, (term_of(scale), term), lemmas)


def _rows_of(space: Space, relation: Term, *lemmas: Lemma) -> list[Row]:
    kind = "==" if relation.op == "==" else ">=" if relation.op in ("<=", ">=") else ">"
    row = _row(space, surplus(space.algebra, relation), kind, surplus_term(relation), *lemmas)
    if relation.op != "!=":
        return [row]
    square = space.multiply(row.polynomial, row.polynomial) if len(row.polynomial) < 7 else None
    return [Row(square, ">", (multiplied(row.factors) ** 2,), lemmas)] if square else []


def _base_rows(space: Space, lemmas: Sequence[Lemma]) -> Iterator[Row]:
    algebra = space.algebra
    for h in comparisons(algebra):
        yield from _rows_of(space, h)
    for atom in space.folded:
        degree, value = algebra.definition(atom) or (1, atom**1)
        yield _row(space, atom**degree - value, "==", ZERO)
    for lemma in lemmas:
        with suppress(ClaimError):
            yield from _rows_of(space, lemma.relation, lemma)
    for atom in all_atoms(*map(algebra.difference, comparisons(algebra))):
        for form, kind in _own_signs(algebra, atom):
            yield _row(space, form, kind, term_of(form))


def _own_signs(algebra: Algebra, atom: Atom) -> Iterator[tuple[Form, str]]:
    """The signs that are lost when a defined atom is written out."""
    if atom.sort in (Sort.VECTOR, Sort.TRUTH) or (definition := algebra.definition(atom)) is None:
        return
    (degree, value), signs = definition, algebra.sign(atom**1)
    kind = ">=" if 0 in signs else ">"
    if len(value.terms) < 12 and (degree == 2 or (degree == 1 and {-1, 1} <= signs)):
        yield atom**2, kind
    if degree == 1 and not {-1, 1} <= signs:
        yield -(atom**1) if -1 in signs else atom**1, "==" if signs == ZERO_SIGN else kind


def _distinct(space: Space, aim: list[Row], rows: list[Row]) -> list[Row]:
    found: dict[object, Row] = {}
    for row in [*aim, *rows]:
        if row in aim or not _is_plain_sign(space, row):
            scale = abs(row.polynomial[min(row.polynomial)]) if row.polynomial else 1
            found.setdefault((row.kind, *sorted((k, str(c / scale)) for k, c in row.polynomial.items())), row)
    return [row for row in found.values() if row not in aim]


def _is_plain_sign(space: Space, row: Row) -> bool:
    """Whether the row says no more than the sign of a monomial, which every program has."""
    if len(row.polynomial) != 1 or row.kind == "==":
        return not row.polynomial and row.kind != ">"
    ((key, c),) = row.polynomial.items()
    return space.side(key) * c > 0 and (space.sign(key) in (POSITIVE, NEGATIVE) or row.kind == ">=")


def _products(space: Space, rows: list[Row], degree: int) -> Iterator[Row]:
    small = sorted((r for r in rows if r.kind != "=="), key=lambda r: (len(r.lemmas), len(r.polynomial)))
    for count, most in ((2, 22), (3, 9))[: degree - 1]:
        for group in combinations_with_replacement(small[:most], count):
            polynomial: Polynomial | None = group[0].polynomial
            for row in group[1:]:
                polynomial = polynomial and space.multiply(polynomial, row.polynomial)
            if polynomial and len(polynomial) <= 60:
                kind = ">" if all(row.kind == ">" for row in group) else ">="
                factors = tuple(f for row in group for f in row.factors)
                yield Row(polynomial, kind, factors, tuple(m for row in group for m in row.lemmas))


def _binomials(space: Space, aim: Row, is_eager: bool) -> Iterator[Row]:
    """Squares that set a positive term of the goal against another; unless eager, it has their third too."""
    good = [key for key, c in aim.polynomial.items() if space.side(key) * c < 0]
    for high, middle in product(good, [key for key in aim.polynomial if key not in good]):
        ratio = space.decode(high) * inverse(space.decode(middle))
        low = space.encode(space.decode(middle) * inverse(ratio))
        if len(ratio.terms) == 1 and (is_eager or set(low) <= set(good)):
            v = inverse(
                form_of(tuple(pair for pair in next(iter(ratio.terms)) if split_exponent(pair[1])[0] < 0))
            )
            weight = aim.polynomial[middle] / aim.polynomial[high] / 2
            for r in dict.fromkeys([weight, weight / abs(weight)]):
                square = term_of(ratio * v + constant(r) * v) ** 2
                yield _row(space, space.algebra.form(square), ">=", square)


def _squares(space: Space, rows: list[Row]) -> Iterator[Row]:
    """Of sums and differences of two atoms, or of an atom and 1."""
    atoms = dict.fromkeys(a for row in rows for key in row.polynomial for a in space.decode(key).atoms)
    terms = [ONE, *(atom_term(atom) for atom in list(atoms)[:7] if atom.op != "name")]
    for a, b in combinations(terms, 2):
        for square in ((a - b) ** 2, (a + b) ** 2):
            yield _row(space, space.algebra.form(square), ">=", square)
