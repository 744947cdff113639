"""Flattened forms as flint's polynomials, and those as terms."""

from collections.abc import Sequence
from math import lcm
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from proofs_checks.kernel.forms import (
    Atom,
    Exponent,
    Form,
    as_exponent,
    as_form,
    as_rational,
    constant,
    split_exponent,
)
from proofs_checks.language.terms import Term
from proofs_checks.search.forms.shapes import added, literal, multiplied, term_of

Polynomial = Any  # an fmpq_mpoly
Powers = tuple[int, ...]  # the exponents of a monomial


def polynomials_in(count: int) -> Any:
    return fmpq_mpoly_ctx.get(("x", count), "lex")


def terms_of(polynomial: Polynomial) -> dict[Powers, fmpq]:
    return {tuple(map(int, powers)): c for powers, c in polynomial.terms()}


def is_homogeneous(polynomial: Polynomial) -> bool:
    return len({sum(powers) for powers in polynomial.monoms()}) <= 1


def written(polynomial: Polynomial, values: Sequence[Term]) -> Term:
    """The polynomial at these values of its variables."""
    return added(
        multiplied([literal(c), *(x if k == 1 else x**k for x, k in zip(values, powers, strict=True) if k)])
        for powers, c in terms_of(polynomial).items()
    )


class Ring:
    """Each atom of the forms is a power of one variable: x is u**6 if both sqrt(x) and x**(1/3) occur.

    A power with a symbolic exponent is a variable of its own.
    """

    def __init__(self, *forms: Form) -> None:
        self._roots: dict[tuple[Atom, Exponent], int] = {}
        for pair in (pair for form in forms for monomial in form.terms for pair in monomial):
            for base, q in _rational_powers(*pair):
                self._roots[base] = lcm(self._roots.get(base, 1), int(q.q))
        self.atoms = [atom for atom, _ in self._roots]
        self.variables = [
            atom ** as_exponent(as_form(e) * constant(fmpq(1, root)))
            for (atom, e), root in self._roots.items()
        ]
        self.terms = [term_of(variable) for variable in self.variables]
        self.context = polynomials_in(len(self.variables))

    def __len__(self) -> int:
        return len(self.variables)

    def encode(self, form: Form) -> Polynomial | None:
        """None if the form is no polynomial in the variables."""
        terms = {}
        for monomial, c in form.terms.items():
            powers = dict.fromkeys(self._roots, 0)
            for base, q in (power for pair in monomial for power in _rational_powers(*pair)):
                if base not in powers or q < 0 or self._roots[base] % int(q.q):
                    return None
                powers[base] = int((q * self._roots[base]).p)
            terms[tuple(powers.values())] = c
        return self.context.from_dict(terms)


def _rational_powers(atom: Atom, e: Exponent) -> list[tuple[tuple[Atom, Exponent], fmpq]]:
    if (q := fmpq(e) if isinstance(e, int) else as_rational(e)) is not None:
        return [((atom, 1), q)]
    whole, rest = split_exponent(e)
    return [((atom, rest), fmpq(1)), *([((atom, 1), fmpq(whole))] if whole else [])]
