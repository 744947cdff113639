"""Symmetric noise laws as weighted points, for quadrature.

Nothing here comes from `hsgd_theory.noise`: these laws are the independent route to its formulas.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@cache
def weighted_points(law: str, alpha: float, cells: int, reach: float) -> tuple[Array, Array]:
    """The middles and probabilities of `cells` cells on each side of 0, which widen out to `reach`."""
    if law == "signs":
        return np.array([-1.0, 1.0]), np.array([0.5, 0.5])
    # The cells are even near 0, and far out their logarithms widen, since a heavy tail's moment sits there.
    marks = np.sinh(np.sinh(np.linspace(0, np.arcsinh(np.arcsinh(reach)), 2 * cells + 1)))
    edges, middles = marks[2::2], marks[1::2]
    tails = {"pareto": _pareto_tail, "stable": _stable_tail}[law](edges, alpha)
    masses = -np.diff([1 / 2, *tails[:-1], 0])
    return np.concatenate([-middles[::-1], middles]), np.concatenate([masses[::-1], masses])


def _pareto_tail(levels: Array, alpha: float) -> Array:
    return np.minimum(1, levels**-alpha) / 2


def _stable_tail(levels: Array, alpha: float) -> Array:
    """P(X >= level) for 1 < alpha < 2, by Zolotarev's integral over an angle in (0, pi/2).

    The integral is taken at a few hundred levels, and its logarithm is interpolated between them.
    """
    low, high = np.arcsinh(np.log(levels[[0, -1]]))
    known = np.sinh(np.linspace(low, high, 400))[:, None]
    # The angle is pi/2 times a logistic function of u. For each level, u covers the integrand's mass.
    offsets, spacing = np.linspace(-15, 20, 280, retstep=True)
    u = offsets + alpha * np.maximum(known, 0)
    angle, rest = np.pi / 2 / (1 + np.exp(-u)), np.pi / 2 / (1 + np.exp(u))
    power = alpha / (alpha - 1)
    log_v = (power - 1) * np.log(np.sin(rest)) - power * np.log(np.sin(alpha * angle))
    log_v += np.log(np.cos((alpha - 1) * angle))
    integrand = np.exp(-np.exp(np.clip(power * known + log_v, -40, 6))) * angle * rest
    tails = integrand.sum(axis=1) * spacing * 2 / np.pi**2
    logarithms: Array = np.interp(np.log(levels), known[:, 0], np.log(tails))
    return np.exp(logarithms)
