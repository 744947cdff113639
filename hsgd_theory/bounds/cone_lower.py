"""Theorem 3.3, repaired: no method whose output is x_1 - sum gamma_t g_t is safe from heavy tails."""

import sympy

from hsgd_theory.formula import Formula
from hsgd_theory.noise import K, stable_sigma
from hsgd_theory.parameters import G, R, T, alpha, delta, p

# With probability delta, the gamma-weighted mean of the noise reaches theta times the noise's p-norm.
theta = {
    "three-point": (1 - 1 / p) * (8 * delta) ** (-1 / p) * T ** (1 / p - 1),
    "pareto": (1 - p / alpha) ** (1 / p) * (8 * delta) ** (-1 / alpha) * T ** (1 / alpha - 1),
    "stable": (K / (4 * alpha * delta)) ** (1 / alpha) * T ** (1 / alpha - 1) / stable_sigma,
}

_TAIL_INDEX = {"three-point": (), "pareto": (alpha > p,), "stable": (alpha > p, alpha < 2)}

CONE_LOWER = {
    noise: Formula(
        name="cone-lower",
        source="Theorem 3.3, repaired",
        setting="the output is x_1 - sum gamma_t g_t with fixed gamma_t >= 0, not all 0, on a smooth "
        f"convex problem built against it, with {noise} noise and E |g|^p <= G^p",
        criterion="a gap F(x) - F* that the output reaches with probability at least delta",
        kind="lower",
        expression=G * R * theta[noise] / (2 + theta[noise]),
        hypotheses=(R > 0, delta <= sympy.Rational(1, 8), *_TAIL_INDEX[noise]),
        noise=noise,
    )
    for noise in theta
}
