"""A guess at how hard it is to prove the sign of a form, by which the search ranks its moves."""

from functools import lru_cache
from math import log2

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.forms import Form, split_exponent
from proofs_checks.search.forms.bounds import has_fixed_range
from proofs_checks.search.forms.parts import FUNCTIONS, is_polynomial, open_factors, power_parts, unknowns
from proofs_checks.search.forms.samples import samples_of
from proofs_checks.search.forms.shapes import CACHED, all_atoms, flattened, is_closed

ROOMY = 5  # the difficulty of a form that interval arithmetic settles


@lru_cache(2000)
def difficulty(algebra: Algebra, form: Form) -> float:
    """A rough count of what stands between a form and its sign."""
    if not {-1, 1} <= algebra.sign(form):
        return 0
    if _has_room(algebra, form):
        return ROOMY
    costs = [_weight(flattened(algebra, factor)[0]) for factor in open_factors(algebra, form)]
    return max(costs, default=0) + sum(costs) / 50


def _has_room(algebra: Algebra, form: Form) -> bool:
    """Whether it is a function of one bounded unknown that stays clear of 0, so that intervals will do."""
    if is_polynomial(form) or len(atoms := unknowns(form)) != 1:
        return False
    value, size = samples_of(algebra).measure(form)
    return has_fixed_range(algebra, atoms[0]) and bool((abs(value) > size / 50).all())


@lru_cache(CACHED)
def _weight(flat: Form) -> float:
    atoms = [atom for atom in all_atoms(flat) if not is_closed(atom**1)]
    functions = sum(
        atom.op in FUNCTIONS or (atom.op == "norm" and len(atom.args[0].terms) > 1) for atom in atoms
    )
    degree = max(
        (sum(split_exponent(e)[0] for atom, e in monomial if atom in atoms) for monomial in flat.terms),
        default=0,
    )
    size = log2(len(flat.terms) + 1) / 2 + degree / 5
    nested = {powers for atom in atoms if atom.op == "name" for powers in power_parts(atom.args[0]) if powers}
    return 7 * (len(power_parts(flat)) - 1) + 3 * len(nested) + 5 * functions + 2 * len(unknowns(flat)) + size
