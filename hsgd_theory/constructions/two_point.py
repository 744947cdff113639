"""The instance of Proposition 5.7: a bowl, and an oracle that keeps SGD's step of size eta off its bottom.

Everything is radial. At a point x of norm r > 0, a gradient is its signed length times x/r; at 0 it is 0.
"""

import sympy
from sympy import Abs, Min, Piecewise

from hsgd_theory.bounds.nonconvex_lower import tau
from hsgd_theory.parameters import Delta, G, L, eta, nu

r = sympy.Symbol("r")

# A power of the norm up to the radius r_H, and a cone beyond it.
r_H = (G / (2 ** (nu - 1) * L)) ** (1 / (nu - 1))
C = (nu - 1) / (4 * nu) * (G**nu / L) ** (1 / (nu - 1))
inner_piece = L / (2 ** (2 - nu) * nu) * r**nu
outer_piece = G / 2 * r - C
objective = Piecewise((inner_piece, r <= r_H), (outer_piece, True))
inner_gradient = L / 2 ** (2 - nu) * r ** (nu - 1)
gradient = Min(inner_gradient, G / 2)

# Where the exact step would land inside the radius tau_bar, the oracle sends it to +tau_bar (by g_minus) or
# to -tau_bar (by g_plus). Elsewhere it returns the gradient.
tau_bar = Min(r, tau)
is_noisy = Abs(r - eta * gradient) < tau_bar
g_minus = (r - tau_bar) / eta
g_plus = (r + tau_bar) / eta
probability_plus = (tau_bar - (r - eta * gradient)) / (2 * tau_bar)
atoms = ((g_minus, 1 - probability_plus), (g_plus, probability_plus))

# The norm of x_1 in Theorem 5.5, at which the inner piece equals Delta.
start = (2 ** (2 - nu) * nu * Delta / L) ** (1 / nu)
