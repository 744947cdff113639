"""Clip-SGD on a convex function, with high probability."""

import sympy

from hsgd_theory.bounds.convex import CONVEX
from hsgd_theory.bounds.convex_sharp import SOURCE, kappa
from hsgd_theory.formula import Formula, Root
from hsgd_theory.parameters import D, G, R, delta, p, t, threshold
from hsgd_theory.schedules import POSITIVE_STEPS, S, step, total

# The threshold grows as the steps shrink, so every clipped step is at most h*D long.
h = sympy.Symbol("h")
longest_move = step(1) * threshold
W = (2 + h) * (8 + h) / (1 - h) / 12
log_odds = sympy.log(1 / delta, evaluate=False)

_bias = kappa * D * G**p * longest_move ** (1 - p) * total(step(t) ** p)
_deviation = (h * W).xreplace({h: longest_move / D}) * D**2 * log_odds

CLIP_CONVEX_PROBABILITY = Formula(
    name="clip-convex-probability",
    source=SOURCE,
    setting=f"{CONVEX.setting}; step t shortens g to a norm of at most threshold * eta(1)/eta(t)",
    criterion="F(x) - F* at the step-weighted average x, with probability at least 1 - delta",
    kind="upper",
    expression=(R**2 / 2 + _bias + _deviation) / S,
    hypotheses=(R <= D, sympy.Lt(longest_move / D, 1, evaluate=False)),
    step_hypotheses=POSITIVE_STEPS,
)

# With the best steps the bound grows with R**2/(2 h) + W D**2 log(1/delta). This h makes that least.
threshold_for_h = h * D / step(1)
best_h = Root(
    h,
    sympy.Eq(R**2 / (2 * h**2), (27 / (1 - h) ** 2 - 1) / 12 * D**2 * log_odds, evaluate=False),
    R / (2 * R + 5 * D * sympy.sqrt(log_odds, evaluate=False)),
    R / (R + D * sympy.sqrt(log_odds, evaluate=False)),
)
