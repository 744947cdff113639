"""Three convex bounds that use the projection: no step, however large, moves further than the diameter."""

import sympy

from hsgd_theory.bounds.convex import CONVEX
from hsgd_theory.formula import Formula
from hsgd_theory.noise import batch_factor
from hsgd_theory.parameters import D, Delta, G, K, L, M, R, p, sigma, t
from hsgd_theory.schedules import NON_INCREASING_STEPS, NON_NEGATIVE_STEPS, S, step, total

SOURCE = "new, after an idea of Z. Liu, arXiv:2508.07473"
BOUNDED_SET = "F convex on a closed convex set of diameter at most D"

# The least constant with r*d - d**2/2 <= kappa * r**p for all r >= 0 and 0 <= d <= 1.
kappa = (2 * p - 2) ** (p - 1) / p**p

CONVEX_SHARP = Formula(
    name="convex-sharp",
    source=SOURCE,
    setting=CONVEX.setting,
    criterion=CONVEX.criterion,
    kind="upper",
    expression=(R**2 / 2 + kappa * D ** (2 - p) * G**p * total(step(t) ** p)) / S,
    hypotheses=(R <= D,),
    step_hypotheses=NON_NEGATIVE_STEPS,
)

_noise = kappa * D ** (2 - p) * batch_factor * sigma**p * total(step(t) ** p)

CONVEX_CENTRAL = Formula(
    name="convex-central",
    source=SOURCE,
    setting=f"{BOUNDED_SET}, with subgradients of norm at most M; each step averages B unbiased gradients "
    "whose noise has E norm(noise)^p <= sigma^p",
    criterion=CONVEX.criterion,
    kind="upper",
    expression=(R**2 / 2 + M**2 * total(step(t) ** 2) / 2 + _noise) / S,
    hypotheses=(R <= D,),
    step_hypotheses=NON_NEGATIVE_STEPS,
    batch_is_optional=True,
)

# c is the price of a unit of noise, and q the share of the gap that the noise feeds back at each step.
c = kappa * batch_factor * D ** (2 - p) * (1 - L * step(1)) ** (1 - p)
q = c * K * step(1) ** (p - 1)

SMOOTH_CONVEX = Formula(
    name="smooth-convex",
    source=SOURCE,
    setting=f"{BOUNDED_SET}, with upper curvature L of order 2; each step averages B unbiased gradients "
    "whose noise has E norm(noise)^p <= sigma^p + K (F(x) - F*)",
    criterion="E[F(x) - F*] at the step-weighted average x of x_2, ..., x_(T+1)",
    kind="upper",
    expression=(R**2 / 2 + q * step(1) * Delta + c * sigma**p * total(step(t) ** p)) / ((1 - q) * S),
    hypotheses=(R <= D, sympy.Lt(L * step(1), 1, evaluate=False), sympy.Lt(q, 1, evaluate=False)),
    step_hypotheses=NON_INCREASING_STEPS,
    batch_is_optional=True,
)
