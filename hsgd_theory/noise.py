"""The three symmetric noise laws, before any scaling.

Pareto: P(|X| >= y) = y**-alpha for y >= 1. Stable: E exp(isX) = exp(-|s|**alpha).
Three-point: zero except with probability q, and E|X|^p = 1.
"""

import sympy
from sympy import cos, gamma, oo, pi, sin

from hsgd_theory.formula import Formula
from hsgd_theory.parameters import B, alpha, p, z

NOISES = ("three-point", "pareto", "stable")

# Averaging B independent draws of any centred law multiplies a bound on the p-th moment by this.
batch_factor = (1 + 2 ** (2 - p) * (B - 1)) / B**p


def three_point_atoms(q: sympy.Expr) -> tuple[tuple[sympy.Expr, sympy.Expr], ...]:
    """The pairs (value, probability) of the three-point law that is non-zero with probability q."""
    size = q ** (-1 / p)
    return (-size, q / 2), (sympy.Integer(0), 1 - q), (size, q / 2)


# E|X|^p and P(X >= z). The moments need p < alpha, and the Pareto tail z >= 1.
pareto_moment = alpha / (alpha - p)
pareto_tail = z**-alpha / 2
stable_moment = gamma(1 - p / alpha) / (gamma(1 - p) * cos(pi * p / 2))
stable_first_moment = 2 * gamma(1 - 1 / alpha) / pi

_frequency = sympy.Symbol("s")
stable_tail = sympy.Integral(
    sin(_frequency * z) * (1 - sympy.exp(-(_frequency**alpha))) / (pi * _frequency), (_frequency, 0, oo)
)

# The p-norm of the stable law. The printed one is negative.
stable_sigma = stable_moment ** (1 / p)
stable_sigma_printed = gamma(1 - p / alpha) / gamma(1 - p)

# The stable law's Lévy density is K |x|**(-1 - alpha). The printed lower bound on the tail takes K = 1.
K = gamma(alpha + 1) * sin(pi * alpha / 2) / pi
stable_tail_lower = 1 / (2 * (2 + alpha * z**alpha / K))
stable_tail_lower_printed = 1 / (2 * (2 + alpha * z**alpha))

_STABLE = "X is symmetric stable: E exp(isX) = exp(-|s|^alpha)"

STABLE_TAIL = Formula(
    name="stable-tail",
    source="proof of Theorem 3.3",
    setting=_STABLE,
    criterion="P(X >= z)",
    kind="value",
    expression=stable_tail,
    hypotheses=(alpha <= 2,),
    edge_cases=((sympy.Eq(z, 0), sympy.Rational(1, 2)), (z < 0, 1 + stable_tail)),
)

STABLE_MOMENT = Formula(
    name="stable-moment",
    source="proof of Theorem 3.3, repaired",
    setting=_STABLE,
    criterion="E |X|^p",
    kind="value",
    expression=stable_moment,
    hypotheses=(alpha <= 2,),
    edge_cases=((sympy.Eq(alpha, 2), 2**p * gamma((p + 1) / 2) / sympy.sqrt(pi)), (p >= alpha, oo)),
)

PARETO_MOMENT = Formula(
    name="pareto-moment",
    source="the noise of Section 6",
    setting="X is symmetric Pareto: P(|X| >= y) = y^-alpha for y >= 1",
    criterion="E |X|^p",
    kind="value",
    expression=pareto_moment,
    edge_cases=((p >= alpha, oo),),
)
