"""The instance of Proposition 5.6: a noiseless slope that small steps take long to descend from x_1 = 0.

It falls at the rate s up to the kink y, and then levels off as fast as Hölder smoothness allows.
"""

from dataclasses import dataclass

import sympy
from sympy import Min, Piecewise

from hsgd_theory.parameters import Delta, L, eps, nu

x, s, y = sympy.symbols("x s y")
# The largest of the partial sums 0, eta_1, eta_1 + eta_2, ... that is within the printed instance's budget.
covered = sympy.Symbol("covered")

width = (s / L) ** (1 / (nu - 1))
minimum = Delta - s * y - s * width + L / nu * width**nu
objective = Piecewise(
    (Delta - s * x, x <= y), (Delta - s * x + L / nu * (x - y) ** nu, x <= y + width), (minimum, True)
)
gradient = Piecewise((-s, x <= y), (Min(0, -s + L * (x - y) ** (nu - 1)), True))


@dataclass(frozen=True)
class SlopeParameters:
    """The slope and the kink. No iterate is stationary while the steps before it sum to at most `budget`."""

    s: sympy.Expr
    y: sympy.Expr
    budget: sympy.Expr

    def at(self, expression: sympy.Expr) -> sympy.Expr:
        """`objective`, `gradient`, `width` or `minimum` for this instance."""
        return expression.xreplace({s: self.s, y: self.y})


# What the proposition states. Its own instance delivers half of it.
budget = Delta / (4 * eps**2)

PRINTED = SlopeParameters(2 * eps, 2 * eps * covered, budget / 2)
REPAIRED = SlopeParameters(3 * eps / 2, 3 * eps / 2 * budget, budget)
