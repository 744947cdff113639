"""How far a point is from stationary: the two envelopes of Section 5 and the measure of Definition 5.3.

With the penalty (rho/nu) norm(y - x)^nu, and y ranging over the feasible set:

- the Moreau envelope is the least value of F(y) + penalty;
- the forward-backward envelope D is a negative multiple of the least value of <grad F(x), y - x> + penalty;
- the stationarity measure S is a power of D. On the whole space it is norm(grad F(x))^2.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import mpmath
import sympy
from mpmath import mpf

from hsgd_theory.errors import InputError
from hsgd_theory.exact import brief, exact
from hsgd_theory.parameters import PARAMETERS, POSITIVE, Parameter, nu
from hsgd_theory.precision import mpmath_precision

rho, distance, least_model, envelope = sympy.symbols("rho distance least_model envelope")

PENALTY = rho / nu * distance**nu
ENVELOPE = -nu * rho ** (1 / (nu - 1)) / (nu - 1) * least_model
MEASURE = envelope ** (2 * (nu - 1) / nu)

_penalty = sympy.lambdify((distance, rho, nu), PENALTY, "mpmath")
_envelope = sympy.lambdify((least_model, rho, nu), ENVELOPE, "mpmath")
_measure = sympy.lambdify((envelope, nu), MEASURE, "mpmath")

_RHO = Parameter("rho", "the weight of the penalty", POSITIVE)
_RADIUS = Parameter("radius", "the radius of the ball", POSITIVE)


@dataclass(frozen=True)
class Space:
    """All of R^d. `Box` and `Ball` narrow it."""

    def slack(self, y: Sequence[Any]) -> list[Any]:
        """Quantities that are all non-negative exactly when y is feasible."""
        return []

    def move(self, x: Sequence[Fraction], v: Sequence[mpf]) -> list[mpf]:
        """Proj(x + v) - x, found without adding v to x, which would round a tiny v away."""
        return list(v)

    def project(self, y: Any) -> Any:
        """The nearest feasible point to a NumPy vector."""
        return y


@dataclass(frozen=True)
class Box(Space):
    """The points whose coordinates all lie in [low, high]."""

    low: float | Fraction
    high: float | Fraction

    def slack(self, y: Sequence[Any]) -> list[Any]:
        low, high = exact("low", self.low), exact("high", self.high)
        return [room for y_i in y for room in (y_i - low, high - y_i)]

    def move(self, x: Sequence[Fraction], v: Sequence[mpf]) -> list[mpf]:
        room = [_real(each) for each in self.slack(x)]
        return [min(max(v_i, -down), up) for v_i, down, up in zip(v, room[::2], room[1::2], strict=True)]

    def project(self, y: Any) -> Any:
        return y.clip(float(exact("low", self.low)), float(exact("high", self.high)))


@dataclass(frozen=True)
class Ball(Space):
    """The Euclidean ball about the origin."""

    radius: float | Fraction

    def slack(self, y: Sequence[Any]) -> list[Any]:
        return [_RADIUS.read(self.radius) ** 2 - sum(y_i**2 for y_i in y)]

    def move(self, x: Sequence[Fraction], v: Sequence[mpf]) -> list[mpf]:
        point, radius = [_real(x_i) for x_i in x], _real(_RADIUS.read(self.radius))
        excess = 2 * mpmath.fdot(point, v) + mpmath.fdot(v, v) - _real(self.slack(x)[0])
        if excess <= 0:
            return list(v)
        reach = mpmath.sqrt(radius**2 + excess)
        return [
            (radius * v_i - excess / (reach + radius) * x_i) / reach
            for x_i, v_i in zip(point, v, strict=True)
        ]

    def project(self, y: Any) -> Any:
        return y / max(1, math.hypot(*y) / float(_RADIUS.read(self.radius)))


WHOLE_SPACE = Space()


def forward_backward_envelope(
    x: Iterable[object], gradient: Iterable[object], *, rho: object, nu: object, within: Space = WHOLE_SPACE
) -> mpf:
    """D at the point x, given the gradient there. It may lie far outside the range of a double."""
    point, slope = _feasible(x, within), [exact("gradient", g_i) for g_i in gradient]
    if len(slope) != len(point):
        raise InputError(f"x has {len(point)} coordinates but the gradient has {len(slope)}")
    weight, order = _RHO.read(rho), PARAMETERS["nu"].read(nu)
    with mpmath_precision(_precision(order)):
        least = _least_model(point, [_real(g_i) for g_i in slope], _real(weight), _real(order), within)
        return _envelope(least, _real(weight), _real(order))


def stationarity_measure(
    x: Iterable[object], gradient: Iterable[object], *, rho: object, nu: object, within: Space = WHOLE_SPACE
) -> mpf:
    """S at the point x, given the gradient there."""
    D = forward_backward_envelope(x, gradient, rho=rho, nu=nu, within=within)
    order = PARAMETERS["nu"].read(nu)
    with mpmath_precision(_precision(order)):
        return _measure(D, _real(order))


def moreau_envelope(
    F: Callable[[Any], float], x: Iterable[object], *, rho: object, nu: object, within: Space = WHOLE_SPACE
) -> tuple[float, tuple[float, ...]]:
    """The Moreau envelope of F at x and the proximal point, by a local search from x in doubles.

    F takes a NumPy vector. The minimum is the global one when F plus the penalty is convex.
    """
    import numpy as np

    from hsgd_theory.proximal import ProximalProblem

    start = np.array(_feasible(x, within), dtype=np.float64)
    weight, order = float(_RHO.read(rho)), float(PARAMETERS["nu"].read(nu))
    problem = ProximalProblem(
        F,
        penalty=lambda y: _penalty(np.float64(math.hypot(*(y - start))), weight, order),
        project=within.project,
        slack=lambda y: np.array(within.slack(list(y)), dtype=np.float64),
    )
    least, point = problem.solve(start)
    return least, tuple(map(float, point))


def _least_model(x: Sequence[Fraction], g: Sequence[mpf], rho: mpf, nu: mpf, within: Space) -> mpf:
    """The minimiser is Proj(x - s g) for the s with rho s d^(nu-2) = 1, where d is its distance from x."""

    def move(log_s: mpf) -> list[mpf]:
        return within.move(x, [-mpmath.exp(log_s) * g_i for g_i in g])

    def excess(log_s: mpf) -> mpf:
        d = mpmath.norm(move(log_s))
        return mpmath.log(rho) + log_s + (nu - 2) * mpmath.log(d) if d else mpmath.inf

    if not any(move(mpf(0))):
        return mpf(0)
    # The slope of `excess` lies between nu - 1 and 1, which brackets its root.
    reach = abs(excess(mpf(0))) / (nu - 1)
    low, high = -reach, reach
    for _ in range(mpmath.mp.prec):
        middle = (low + high) / 2
        low, high = (middle, high) if excess(middle) < 0 else (low, middle)
    best = move(low)
    return min(mpf(0), mpmath.fdot(g, best) + _penalty(mpmath.norm(best), rho, nu))


def _feasible(x: Iterable[object], within: Space) -> list[Fraction]:
    point = [exact("x", x_i) for x_i in x]
    if any(room < 0 for room in within.slack(point)):
        raise InputError(f"x = ({', '.join(map(brief, point))}) is not in {within}; project it first")
    return point


def _precision(nu: Fraction) -> int:
    """Exponents of size 1/(nu - 1) magnify rounding errors, twice over."""
    return 160 + 2 * int(1 / (nu - 1)).bit_length()


def _real(number: Fraction) -> mpf:
    return mpf(number.numerator) / number.denominator
