"""The paper's rates, compared with those that hsgd_theory derives from the bounds' expressions.

The left side of each identity is derived, with all its cases; the right side is the paper's. Orders are up to
factors that depend on p and the decay alone.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import sympy

from hsgd_theory import Rates, rates, table
from hsgd_theory.parameters import D, G, R, T, eps, p
from proofs_checks.paper.entries import Statement, text

Quantities = Mapping[str, sympy.Expr]


@dataclass(frozen=True, kw_only=True)
class Derived(Statement):
    """A statement whose quantities are derived when it is first read, so that others need not wait."""

    derive: Callable[[], Quantities]

    @cached_property
    def definitions(self) -> dict[str, str]:
        return {name: text(quantity) for name, quantity in self.derive().items()}


def _by_case(derived: Rates, *fields: str) -> Quantities:
    """Fields of the rate as functions of p and decay. An infinite one reads 0, and matches nothing."""

    def piecewise(field: str) -> sympy.Expr:
        pieces = [(getattr(case.rate, field), sympy.And(*case.conditions)) for case in derived.cases]
        finite = [piece for piece in pieces if piece[0] != sympy.oo]
        return pieces[0][0] if len(pieces) == 1 else sympy.Piecewise(*finite, (0, True), evaluate=False)

    return {field: piecewise(field) for field in fields}


def _column(index: int) -> Quantities:
    column = table().columns[index]
    return {"step": column.step, "best_decay": column.decay, "complexity": column.complexity}


def _lower_at_best_decay(**fixed: object) -> Quantities:
    best = rates("nonconvex-lower", tuned=False, **fixed).best_decay
    at_best = rates("nonconvex-lower", tuned=False, decay=best, **fixed)
    return {"best_decay": best, **_by_case(at_best, "exponent")}


_SLOW = "(Delta/(eta*eps**2))**(1/(1 - decay))"
_NOISY = "eta**(1/decay)*({curvature}*G**p/eps**2)**(1/(decay*(p - 1)))"

ENTRIES = (
    Derived(
        "rates.table-convex",
        "Table 1, convex",
        "The best steps and the sample complexity that follow from convex-mean are the table's.",
        "step == D/G and best_decay == 1/p and complexity == (G*D/eps)**(p/(p - 1))",
        derive=lambda: _column(0),
    ),
    Derived(
        "rates.table-strongly-convex",
        "Table 1, strongly convex",
        "The sample complexity that follows from strongly-convex-weighted is the table's.",
        "step == 2/mu and best_decay == 1 and complexity == (G**2/(mu*eps))**(p/(2*(p - 1)))",
        derive=lambda: _column(1),
    ),
    Derived(
        "rates.table-nonconvex",
        "Table 1, non-convex",
        "The best steps and, up to a logarithm, the sample complexity that follow from "
        "nonconvex-unconstrained are the table's.",
        "step == (Delta/(L*G**p))**(1/p) and best_decay == 1/p "
        "and complexity == Delta*(L**(1/p)*G/eps**2)**(p/(p - 1))",
        assume=["Delta > 0"],
        derive=lambda: _column(2),
    ),
    Derived(
        "rates.convex-tuned",
        "Section 3.1, discussion",
        "With the constant step R/(G T^(1/p)), the convex bound has the stated order, and no logarithm.",
        "order == G*D**(2 - p)*R**(p - 1)/T**((p - 1)/p) and logs == 0",
        assume=["R > 0"],
        derive=lambda: _by_case(rates("convex", eta=R / (G * T ** (1 / p)), decay=0), "order", "logs"),
    ),
    Derived(
        "rates.convex-untuned",
        "Section 3.1, discussion",
        "With steps 1/sqrt(t) and p < 2, the convex bound has the stated order, once R^2 is read as R^p.",
        "order == D**(2 - p)*R**p/sqrt(T) + D**(2 - p)*G**p/T**((p - 1)/2)",
        assume=["p < 2", "R > 0"],
        derive=lambda: _by_case(rates("convex", eta=1, decay="1/2"), "order"),
    ),
    Derived(
        "rates.nonconvex-tuned",
        "Section 5.1, discussion",
        "With the best constant step, the bound of Theorem 5.4 has the stated order.",
        "order == (ell + L)**(1/p)*Delta**((p - 1)/p)*G/T**((p - 1)/p)",
        assume=["Delta > 0"],
        derive=lambda: _by_case(rates("nonconvex-printed", tuned=True, decay=0), "order"),
    ),
    Derived(
        "rates.nonconvex-untuned",
        "Section 5.1, discussion",
        "With steps 1/sqrt(t), the bound of Theorem 5.4 reaches eps^2 after eps^(-4/(p-1)) steps; at "
        "p = 2, up to a logarithm.",
        "exponent*4/(p - 1) == -2",
        derive=lambda: _by_case(rates("nonconvex-printed", eta=1, decay="1/2"), "exponent"),
    ),
    Derived(
        "rates.complexity",
        "eq. (15)",
        "For a decay below 1/p, the complexity that follows from Theorem 5.4 is the stated one, with L + ell "
        "for L.",
        f"complexity == {_SLOW} + {_NOISY.format(curvature='(L + ell)')} and logs == 0",
        assume=["0 < decay < 1/p", "Delta > 0"],
        derive=lambda: _by_case(rates("nonconvex-printed"), "complexity", "logs"),
    ),
    Derived(
        "rates.complexity-critical-decay",
        "eq. (15)",
        "At the decay 1/p it is the stated one up to a logarithm.",
        "complexity == (Delta/(eta*eps**2))**(p/(p - 1)) + eta**p*((L + ell)*G**p/eps**2)**(p/(p - 1)) "
        "and logs == 1",
        assume=["Delta > 0"],
        derive=lambda: _by_case(rates("nonconvex-printed", decay=1 / p), "complexity", "logs"),
    ),
    Derived(
        "rates.complexity-fast-decay",
        "eq. (15)",
        "For a decay above 1/p, the second term is not the stated one: it has the exponent of the first.",
        f"complexity == {_SLOW} + ((L + ell)*G**p*eta**(p - 1)/eps**2)**(1/(1 - decay))",
        assume=["1/p < decay < 1", "Delta > 0"],
        derive=lambda: _by_case(rates("nonconvex-printed"), "complexity"),
    ),
    Derived(
        "rates.lower",
        "eq. (18)",
        "At nu = p and sigma = G, the order of the bound of Theorem 5.5 is the stated one.",
        f"complexity == {_SLOW} + {_NOISY.format(curvature='L')}",
        assume=["0 < decay < 1", "Delta > 0"],
        derive=lambda: _by_case(rates("nonconvex-lower", sigma=G), "complexity"),
    ),
    Derived(
        "rates.lower-best-decay",
        "after eq. (18)",
        "For a fixed eta and nu = p, the lower bound is least at the decay 1/p, with order eps^(-2p/(p-1)).",
        "best_decay == 1/p and exponent == 2*p/(p - 1)",
        derive=_lower_at_best_decay,
    ),
    Derived(
        "rates.lower-bounded-set",
        "Table 2",
        "At p = nu = 2 and Delta = eps D, the lower bound has order eps^-3 at its best decay.",
        "exponent == 3",
        derive=lambda: _lower_at_best_decay(p=2, nu=2, Delta=eps * D),
    ),
    Derived(
        "rates.lower-smooth",
        "Section 5.2, comparison with prior work",
        "At nu = 2, the lower bound has order eps^(-(3p-2)/(p-1)) at its best decay.",
        "exponent == (3*p - 2)/(p - 1)",
        derive=lambda: _lower_at_best_decay(nu=2),
    ),
    Derived(
        "rates.minibatch",
        "Section 5.3, discussion",
        "The printed and the repaired mini-batch bound both give the stated sample complexity.",
        "printed == repaired == L*Delta/eps**2 "
        "+ (L*Delta)**(p/(2*(p - 1)))*sigma**(p/(p - 1))/eps**(2*p/(p - 1))",
        assume=["Delta > 0", "sigma > 0"],
        derive=lambda: {
            form: _by_case(rates(name, tuned=True), "complexity")["complexity"]
            for form, name in (("printed", "minibatch-printed"), ("repaired", "minibatch"))
        },
    ),
)
