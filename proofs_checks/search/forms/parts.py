"""A form as polynomial coefficients times its hard parts: fractional powers and functions."""

from functools import lru_cache

from flint import fmpq

from proofs_checks.kernel.algebra import ZERO_FORM, Algebra
from proofs_checks.kernel.forms import Atom, Exponent, Form, Monomial, factored, split_exponent, total
from proofs_checks.language.functions import PRIMITIVES
from proofs_checks.language.terms import Sort, Term
from proofs_checks.search.forms.shapes import (
    CACHED,
    SYMBOLS,
    all_atoms,
    comparisons,
    flattened,
    is_closed,
    surplus,
)

UNKNOWNS = (*SYMBOLS, "norm", "inner", "floor", "ceil")
FUNCTIONS = ("root", "**", *(op for op in PRIMITIVES if op not in UNKNOWNS))


@lru_cache(CACHED)
def parts(form: Form, functions: tuple[str, ...] = FUNCTIONS) -> dict[Monomial, Form]:
    """The polynomial coefficient of each product of fractional powers and functions that is no constant."""
    found: dict[Monomial, list[Form]] = {}
    for monomial, c in form.terms.items():
        splits = [(atom, *_split_power(atom, e, functions)) for atom, e in monomial]
        hard = tuple((atom, rest) for atom, _, rest in splits if rest != 0)
        plain = tuple((atom, whole) for atom, whole, _ in splits if whole != 0)
        found.setdefault(hard, []).append(Form({plain: c}))
    return {hard: total(terms) for hard, terms in found.items()}


def _split_power(atom: Atom, e: Exponent, functions: tuple[str, ...]) -> tuple[Exponent, Exponent]:
    """The exponent's share in the coefficient, and the rest."""
    whole, rest = (0, e) if atom.op in functions else split_exponent(e)
    return (e, 0) if is_closed(atom**rest) else (whole, rest)


def power_parts(form: Form) -> dict[Monomial, Form]:
    return parts(form, ())


def form_of(monomial: Monomial) -> Form:
    return Form({monomial: fmpq(1)})


def is_polynomial(form: Form) -> bool:
    return set(parts(form)) <= {()}


def unknowns(form: Form) -> list[Atom]:
    return [atom for atom in all_atoms(form) if atom.op in UNKNOWNS and atom.sort != Sort.VECTOR]


def open_factors(algebra: Algebra, form: Form) -> list[Form]:
    """Those that may change the sign of the form."""
    odd = (atom**1 for atom, e in factored(form)[1] if isinstance(e, int) and e % 2)
    return [factor for factor in odd if {-1, 1} <= algebra.sign(factor)]


def hard_hypotheses(algebra: Algebra) -> list[Term]:
    """The comparisons among the hypotheses that are not polynomial."""
    flat = {h: flattened(algebra, surplus(algebra, h))[0] for h in comparisons(algebra)}
    return [h for h, form in flat.items() if form != ZERO_FORM and not is_polynomial(form)]
