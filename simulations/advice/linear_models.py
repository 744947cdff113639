"""Constants that hold on a whole ball, for the mean of a loss of <u, x> over the rows (u, y) of a table.

A row's gradient is u times the derivative of the loss, so everything follows from the norms of the rows
and from matrices as large as the number of features.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import special

from hsgd_theory.arrays.special import Array
from hsgd_theory.errors import InputError
from simulations.advice.candidates import Candidate

if TYPE_CHECKING:
    from jax import Array as JaxArray

_BISECTIONS = 64


@dataclass(frozen=True)
class Loss:
    """A loss of the prediction z and the target y, in `numpy` or `jax.numpy`, whichever `xp` is.

    Attributes:
        steepest: The largest size of the derivative for |z| <= reach. It is at most 1 wherever it is given.
        curvature: The largest second derivative, if the loss is smooth.
    """

    value: Callable[[Any, Any, Any], Any]
    steepest: Callable[[Array, Array], Array] | None
    curvature: float | None

    def of_row(self, x: "JaxArray", u: "JaxArray", y: "JaxArray") -> Any:
        import jax.numpy as jnp

        return self.value(jnp, u @ x, y)


def _huber(xp: Any, z: Any, y: Any) -> Any:
    return xp.where(abs(z - y) <= 1, (z - y) ** 2 / 2, abs(z - y) - 0.5)


LOSSES = {
    "squared": Loss(lambda xp, z, y: (z - y) ** 2 / 2, None, 1),
    "absolute": Loss(lambda xp, z, y: abs(z - y), lambda reach, y: np.ones_like(reach), None),
    "huber": Loss(_huber, lambda reach, y: np.minimum(1, reach + abs(y)), 1),
    "logistic": Loss(lambda xp, z, y: xp.logaddexp(0, -y * z), lambda reach, y: special.expit(reach), 1 / 4),
}


def as_signs(labels: Array) -> Array:
    """Labels 0 and 1, or -1 and 1, as -1 and 1."""
    found = set(np.unique(labels).tolist())
    if not (found <= {0, 1} or found <= {-1, 1}):
        shown = ", ".join(f"{each:g}" for each in sorted(found)[:5])
        raise InputError(
            f"the logistic loss needs the labels 0 and 1, or -1 and 1, but the target has {shown}"
        )
    return np.where(labels == 1, 1.0, -1.0)


def candidates(loss: Loss, X: Array, y: Array, radius: float, orders: list[float]) -> Iterator[Candidate]:
    """Valid constants for each order p."""
    if loss.steepest is None:
        yield from map(_LeastSquares(X, y, radius).candidate, orders)
        return
    lengths = np.sqrt(np.einsum("ij,ij->i", X, X))
    sizes = lengths * loss.steepest(radius * lengths, y)
    top = np.linalg.eigvalsh(X.T @ X / len(X))[-1]
    # The derivative is at most 1, so the true gradient is no longer than M anywhere. No loss is below 0.
    M = min(np.sqrt(top), lengths.mean())
    shared = {"M": M, "D": 2 * radius, "R": radius, "Delta": loss.value(np, 0.0, y).mean()}
    shared |= {"L": loss.curvature * top} if loss.curvature else {}
    for p in orders:
        # Centring cannot raise a second moment. This sigma holds on the whole space too.
        sigma = min(_norm(lengths, 2), _norm(lengths, p) + M)
        yield Candidate(p, shared | {"G": _norm(sizes, p), "sigma": sigma, "K": 0})


def _norm(sizes: Array, p: float) -> float:
    return float(np.mean(sizes**p) ** (1 / p))


class _LeastSquares:
    """A quadratic function of x is held as the matrix Q with the value (x, 1) Q (x, 1)."""

    def __init__(self, X: Array, y: Array, radius: float) -> None:
        self.X, self.radius = X, radius
        self.rows = np.column_stack([X, -y])  # The residual of a row is its product with (x, 1).
        self.squares = np.einsum("ij,ij->i", X, X)
        self.gram = self._gram(np.ones(len(X)))
        self.gradient = self.gram[:-1]
        curvatures = np.linalg.eigvalsh(self.gram[:-1, :-1])
        least, best = largest_on_ball(-self.gram / 2, radius)
        self.residuals = self.rows @ np.append(best, 1)
        # Measured from a point that is feasible, this is never above the true gap.
        self.gap = self.gram / 2
        self.gap[-1, -1] -= np.mean(self.residuals**2) / 2
        is_unique = curvatures[0] > 1e-8 * curvatures[-1]
        self.shared = {
            "L": curvatures[-1],
            "D": 2 * radius,
            "R": min(radius, (1 + 1e-6) * float(np.linalg.norm(best))) if is_unique else radius,
            "Delta": self.gram[-1, -1] / 2 + least,
            "M": np.sqrt(largest_on_ball(self.gradient.T @ self.gradient, radius)[0]),
        }

    def _gram(self, weights: Array) -> Array:
        return np.asarray(self.rows.T @ (weights[:, None] * self.rows) / len(weights))

    def candidate(self, p: float) -> Candidate:
        """G and sigma are exact at p = 2. Below it, two guesses of a typical distance are tried."""
        distances = (self.radius,) if p == 2 else (self.radius, self.radius / 10)
        moments = [self._moments(p, distance) for distance in distances]
        G = min(largest_on_ball(raw, self.radius)[0] for raw, _ in moments) ** (1 / p)

        def noise_floor(K: float) -> float:
            return min(largest_on_ball(noise - K * self.gap, self.radius)[0] for _, noise in moments)

        return Candidate(p, self.shared | {"G": G}, noise_floor)

    def _moments(self, p: float, distance: float) -> tuple[Array, Array]:
        """Quadratics above E norm(g)^p and E norm(noise)^p.

        By concavity, s^p <= (p/2) c^(p-2) s^2 + (1 - p/2) c^p for every c > 0, with equality at s = c. So
        each row takes as c the size that its gradient has at about this distance from the minimiser.
        """
        spread = distance**2 / self.X.shape[1]
        typical = self.squares * (self.residuals**2 + spread * self.squares)
        typical += spread * np.sum(self.gram[:-1, :-1] ** 2)
        weights = p / 2 * typical ** (p / 2 - 1)
        raw = self._gram(weights * self.squares)
        raw[-1, -1] += (1 - p / 2) * np.mean(typical ** (p / 2))
        cross = self._gram(weights)[:-1].T @ self.gradient
        return raw, raw - cross - cross.T + weights.mean() * self.gradient.T @ self.gradient


def largest_on_ball(quadratic: Array, radius: float) -> tuple[float, Array]:
    """An upper bound on a quadratic over the ball, which is its maximum to rounding; and a point in the ball.

    For every mu >= 0 above the curvature, the free maximum of the quadratic + mu (radius^2 - norm(x)^2) is
    an upper bound. The best mu is found by bisection. For a concave quadratic the point is the maximiser.
    """
    curvatures, axes = np.linalg.eigh(quadratic[:-1, :-1])
    slopes, corner = axes.T @ quadratic[:-1, -1], quadratic[-1, -1]
    reach = float(np.linalg.norm(slopes)) / radius
    # This keeps mu clear of the rounding errors in the curvatures.
    clearance = 1e-14 * max(np.abs(curvatures).max(), reach) + np.finfo(float).tiny
    low = max(0.0, curvatures[-1]) + clearance
    high = low + reach
    for _ in range(_BISECTIONS):
        mu = (low + high) / 2
        low, high = (mu, high) if np.linalg.norm(slopes / (mu - curvatures)) > radius else (low, mu)
    point = slopes / (high - curvatures)
    parts = np.array([corner, high * radius**2, slopes @ point])
    return float(parts.sum() + 1e-13 * np.abs(parts).sum()), axes @ point
