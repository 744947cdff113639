"""Normalised SGD, which steps along g/norm(g), on a smooth function that need not be convex."""

import sympy

from hsgd_theory.bounds.clipping import log_odds
from hsgd_theory.formula import Formula
from hsgd_theory.noise import batch_factor
from hsgd_theory.parameters import Delta, L, p, sigma, t
from hsgd_theory.schedules import NON_INCREASING_STEPS, NON_NEGATIVE_STEPS, S, step, total

_SOURCE = "new beside the paper, which cites earlier work for the rate"
_SETTING = (
    "F is bounded below and has upper curvature L of order 2 on the whole space; each step goes along "
    "g/norm(g), where g averages B unbiased gradients whose noise has E norm(noise)^p <= sigma^p"
)
_AVERAGE = "the step-weighted mean of norm(grad F(x_t))"

batch_noise = batch_factor ** (1 / p) * sigma
descent = Delta + L * total(step(t) ** 2) / 2
# No gradient along the run is longer than the bracket, so no step loses more than V.
V = 2 * step(1) * (sympy.sqrt(2 * L * Delta) + L * S)

NORMALISED = Formula(
    name="normalised",
    source=_SOURCE,
    setting=_SETTING,
    criterion=f"the expectation of {_AVERAGE}",
    kind="upper",
    expression=descent / S + batch_noise,
    step_hypotheses=NON_NEGATIVE_STEPS,
)

NORMALISED_PROBABILITY = Formula(
    name="normalised-probability",
    source=_SOURCE,
    setting=_SETTING,
    criterion=f"{_AVERAGE}, with probability at least 1 - delta",
    kind="upper",
    expression=(descent + V * log_odds) / S + (sympy.E - 1) * batch_noise,
    step_hypotheses=NON_INCREASING_STEPS,
)
