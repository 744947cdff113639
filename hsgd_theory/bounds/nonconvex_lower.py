"""Theorem 5.5: how long SGD with steps eta * t**-decay can be kept from a stationary point."""

from functools import partial

import sympy

from hsgd_theory.formula import Formula
from hsgd_theory.parameters import Delta, G, L, decay, eps, eta, nu, p, sigma

# Left to evaluate these, SymPy hunts for imaginary parts, for half as long as it takes to import.
_power, _product = partial(sympy.Pow, evaluate=False), partial(sympy.Mul, evaluate=False)

k = nu / (nu - 1)

# The two-point oracle keeps a step of size eta outside radius tau. Inside r_eps the gradient is below eps.
tau = _product(sympy.Rational(1, 2), _power(eta ** (p - 1) * sigma**p / (2**p * L), 1 / (p + nu - 2)))
r_eps = _power(2 ** (2 - nu) * eps / L, 1 / (nu - 1))

# The steps that the slope instance and the two-point instance need.
T1 = _power((1 - decay) * Delta / (8 * eta * eps**2), 1 / (1 - decay))
T2 = (
    eta ** (1 / decay)
    * (sigma**p / (2**p * L)) ** (1 / (decay * (p - 1)))
    * (L / (2 * eps)) ** ((p + nu - 2) / (decay * (p - 1) * (nu - 1)))
)

# Neither instance starts at a stationary point.
H1 = sympy.Le(eps**k, k * Delta / 4 * (L / 2) ** (1 / (nu - 1)), evaluate=False)
H2 = sympy.Lt(eps**k, _product(nu, Delta, _power(L / 2 ** (2 - nu), 1 / (nu - 1))), evaluate=False)
_CONSTANT_STEPS = sympy.Eq(decay, 0, evaluate=False)
_HELD_OFF = sympy.Gt(tau, r_eps, evaluate=False)

NONCONVEX_LOWER = Formula(
    name="nonconvex-lower",
    source="Theorem 5.5",
    setting="SGD with steps eta * t**-decay on one of two convex problems with upper curvature L of order "
    "nu, built against it; the oracle may depend on t",
    criterion="a number of steps below which every iterate has norm(grad F) > eps, surely",
    kind="lower",
    expression=sympy.Max(T1, T2, evaluate=False),
    hypotheses=(sigma > 0, sigma <= G, decay < 1, eps < G / 2, H1, H2),
    # Constant steps never shrink the radius: it holds SGD off for ever or not at all.
    edge_cases=((sympy.And(_CONSTANT_STEPS, _HELD_OFF, evaluate=False), sympy.oo), (_CONSTANT_STEPS, T1)),
)

TWO_POINT_RADIUS = Formula(
    name="two-point-radius",
    source="Proposition 5.7",
    setting="one SGD step of size eta against the two-point oracle",
    criterion="the radius tau with norm(x_(t+1)) >= min(norm(x_t), tau)",
    kind="value",
    expression=tau,
    hypotheses=(sigma > 0,),
)
