"""For each upper bound, a problem on the line that meets its hypotheses, with bounded three-point noise.

The noise of the three rates jumps about four times in T steps, by as much as its p-th moment allows. They
start at the minimiser, so all their error comes from the noise.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

import sympy

from hsgd_theory.bounds import convex, minibatch, strongly_convex
from hsgd_theory.parameters import T, p

x = sympy.Symbol("x")
_HILL = x**2 / (1 + x**2)


@dataclass(frozen=True)
class Recipe:
    """A gap with its minimum 0 at x = 0, on [low, high] or the whole line, as formulas in p and T.

    Attributes:
        bounds: The bounds whose hypotheses it meets.
        steepest: The largest |F'|.
        steps: eta_t, a multiple of a power of t.
        jump: The probability that the noise is not 0.
        given: sigma, the noise's p-norm, and what else the bounds take that does not follow from the rest.
        rate: The statistic whose exponent is fitted, against that of the first bound.
        method: The method's name in `hsgd simulate`.
    """

    bounds: tuple[str, ...]
    gap: sympy.Expr
    steepest: sympy.Expr
    steps: sympy.Expr
    given: dict[str, object]
    ends: tuple[int, int] | None = None
    start: sympy.Rational = sympy.S.Zero
    jump: sympy.Expr = 4 / T
    rate: str = ""
    method: str = "sgd"


@cache
def _hill_range(order: int) -> tuple[sympy.Expr, sympy.Expr]:
    """The least and the greatest value of the hill's derivative of that order, which vanishes at infinity."""
    turns = sympy.real_roots(sympy.numer(sympy.together(_HILL.diff(x, order + 1))))
    heights = [sympy.S.Zero, *(_HILL.diff(x, order).subs(x, turn) for turn in turns)]
    return min(heights), max(heights)


def _convex(order: Fraction) -> Recipe:
    slope = T ** (1 / p - 1)
    return Recipe(
        ("convex", "convex-mean"), slope * x, slope, T ** (-1 / p), {"sigma": 1}, (0, 1), rate="mean gap"
    )


def _strongly_convex(order: Fraction) -> Recipe:
    bounds = "strongly-convex-weighted", "strongly-convex", *["strongly-convex-printed"] * (order < 2)
    given = {"sigma": sympy.Rational(1, 10 if order < 2 else 1), "mu": 1}
    return Recipe(bounds, x**2 / 2, sympy.S.One, strongly_convex.steps, given, (-1, 1), rate="late gap power")


def _nonconvex(order: Fraction) -> Recipe:
    """The Taylor remainder is at most min(c h^2/2, 2 steepest h), which gives the curvatures of order p."""
    (_, steepest), (lowest, highest) = _hill_range(1), _hill_range(2)
    ell, L = (p * (c / 2) ** (p - 1) * (2 * steepest) ** (2 - p) for c in (-lowest, highest))
    bounds = "nonconvex-unconstrained", "nonconvex", "nonconvex-printed"
    steps, given = (
        (4 if order < 2 else 1) * T ** (-1 / p),
        {"sigma": sympy.Rational(1, 4), "L": L, "ell": ell},
    )
    return Recipe(bounds, _HILL, steepest, steps, given, rate="squared gradient")


def _unbounded(order: Fraction) -> Recipe:
    return Recipe(("convex-unbounded",), sympy.sqrt(1 + x**2) - 1, sympy.S.One, T ** (-1 / p), {"sigma": 1})


def _weighted(order: Fraction) -> Recipe:
    """At the minimiser the weight is infinite and the bound says nothing, so this starts beside it."""
    return replace(_unbounded(order), bounds=("convex-weighted",), start=sympy.Rational(1, 10))


def _markov(order: Fraction) -> Recipe:
    """The prescribed step is 0 at the minimiser, so this starts beside it."""
    given = {"sigma": 1, "delta": sympy.Rational(1, 10)}
    return Recipe(
        ("convex-markov",), x, sympy.S.One, convex.tuned_step, given, (0, 1), sympy.Rational(1, 100)
    )


def _minibatch(order: Fraction) -> Recipe:
    given = {"sigma": sympy.Rational(1, 4), "L": _hill_range(2)[1], "B": 64}
    return Recipe(("minibatch",), _HILL, _hill_range(1)[1], minibatch.printed_step, given)


def _minibatch_printed(order: Fraction) -> Recipe:
    """The prescribed batch is infinite at the minimiser, so this starts beside it."""
    return replace(_minibatch(order), bounds=("minibatch-printed",), start=sympy.Rational(1, 2))


def _sharp(order: Fraction) -> Recipe:
    """From the far end of a slope, with the step that is best for `convex-sharp`."""
    slope, steps = T ** (1 / p - 1), p / (2 * p - 2) * T ** (-1 / p)
    given = {"sigma": 1, "M": slope, "L": 1 / T, "K": 0, "B": 1}
    bounds = "convex-sharp", "convex-central", "smooth-convex"
    return Recipe(bounds, slope * x, slope, steps, given, (0, 1), sympy.S.One)


def _clipped(order: Fraction) -> Recipe:
    """The threshold is below the noise's jumps, so that each of them is clipped."""
    given = {"sigma": 1, "threshold": T ** (1 / p) / 5, "delta": sympy.Rational(1, 10)}
    bounds = ("clip-convex-probability",)
    return replace(_sharp(order), bounds=bounds, steps=T ** (-1 / p), given=given, method="clip-sgd")


def _normalised(order: Fraction) -> Recipe:
    """Noise of either sign at every step, which makes the direction a fair coin wherever |F'| < sigma."""
    given = {"sigma": sympy.Rational(1, 4), "L": _hill_range(2)[1], "B": 1, "delta": sympy.Rational(1, 10)}
    bounds, steps = ("normalised", "normalised-probability"), 1 / sympy.sqrt(2 * T)
    return Recipe(
        bounds,
        _HILL,
        _hill_range(1)[1],
        steps,
        given,
        start=sympy.S.One,
        jump=sympy.S.One,
        method="normalised-sgd",
    )


RECIPES: dict[str, Callable[[Fraction], Recipe]] = {
    "convex": _convex,
    "strongly-convex": _strongly_convex,
    "nonconvex": _nonconvex,
    "convex-unbounded": _unbounded,
    "convex-weighted": _weighted,
    "convex-markov": _markov,
    "minibatch": _minibatch,
    "minibatch-printed": _minibatch_printed,
    "convex-sharp": _sharp,
    "clip-convex-probability": _clipped,
    "normalised": _normalised,
}
