"""The bounds that are known for an atom."""

from functools import lru_cache
from math import inf

from proofs_checks.kernel.algebra import Algebra, components
from proofs_checks.kernel.forms import Atom
from proofs_checks.kernel.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE
from proofs_checks.language.functions import PRIMITIVES
from proofs_checks.language.terms import ZERO, Sort, Term, apply
from proofs_checks.search.forms.samples import Samples
from proofs_checks.search.forms.shapes import (
    all_atoms,
    atom_term,
    comparisons,
    flattened,
    is_closed,
    solved_for,
    surplus,
    term_of,
)


def bounds(algebra: Algebra, atom: Atom) -> tuple[list[Term], list[Term]]:
    """The lower and the upper bounds that hypotheses and its own meaning put on an atom."""
    return _bounds(algebra, atom, 1, 2), _bounds(algebra, atom, -1, 2)


def has_fixed_range(algebra: Algebra, atom: Atom) -> bool:
    """Whether constants bound it on both sides."""
    return all(any(is_closed(algebra.form(end)) for end in ends) for ends in bounds(algebra, atom))


@lru_cache(2000)
def _bounds(algebra: Algebra, atom: Atom, side: int, reach: int) -> list[Term]:
    found = []
    for h in comparisons(algebra):
        flat = flattened(algebra, surplus(algebra, h))[0]
        solved = solved_for(algebra, flat, atom) if h.op not in ("==", "!=") and atom in flat.atoms else None
        if solved is not None and (algebra.sign(solved[0]) == POSITIVE) == (side > 0):
            found.append(solved[1])
    for nearer in [algebra.form(bound) for bound in found] if reach else ():
        if nearer.atoms and nearer == nearer.atoms[0] ** 1:
            found += _bounds(algebra, nearer.atoms[0], side, reach - 1)
    if reach and atom.sort != Sort.VECTOR and atom.op != "abs":
        sizes = [a for a in all_atoms(*map(algebra.difference, comparisons(algebra))) if a.op == "abs"]
        for size in (size for size in sizes if size.args[0] == atom**1):
            found += [-side * bound for bound in _bounds(algebra, size, -1, 0)]
    found += _own_bounds(atom, side)
    if algebra.sign(atom**1) <= (NONNEGATIVE if side > 0 else NONPOSITIVE):
        found.append(ZERO)
    distinct = {algebra.form(bound): bound for bound in reversed(found)}
    # Of the constants only the best is of use.
    constants = sorted(filter(is_closed, distinct), key=lambda c: side * Samples({}).value(c)[0, 0])
    kept = (form for form in reversed(distinct) if form not in constants[:-1] and atom not in all_atoms(form))
    return [distinct[form] for form in kept]


def _own_bounds(atom: Atom, side: int) -> list[Term]:
    match atom.op, atom.args:
        case "inner", (u, v):
            return [-side * apply("norm", term_of(u)) * apply("norm", term_of(v))]
        case "norm", (vector,) if len(terms := components(vector)) == 2:
            a, b = (apply("norm", term_of(c) * atom_term(v)) for v, c in terms)
            return [apply("abs", a - b) if side > 0 else a + b]
        case op, (x,) if op in PRIMITIVES:
            return list(PRIMITIVES[op].bounds(term_of(x)))[side < 0 :][:1]
    return []


def number_range(algebra: Algebra, atom: Atom) -> tuple[float, float]:
    """The best constant bounds of the atom, which are infinite where it has none."""
    lower, upper = (
        [float(Samples({}).value(end)[0, 0]) for end in map(algebra.form, ends) if is_closed(end)]
        for ends in bounds(algebra, atom)
    )
    return max(lower, default=-inf), min(upper, default=inf)
