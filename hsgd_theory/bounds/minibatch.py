"""Section 5.3: mini-batch SGD on a smooth function, with a bound on the noise alone."""

import sympy

from hsgd_theory import holder
from hsgd_theory.formula import Formula
from hsgd_theory.parameters import B, Delta, L, T, eps, eta, p, sigma

# The paper's choices. Our copy does not give rho; its bound lambda_1 <= 3 Delta suggests 4 L.
printed_step = 1 / (2 * L)
printed_rho = 4 * L
printed_lambda = 3 * Delta
printed_batch = sympy.Pow(
    T * sigma**p * (printed_rho * printed_step / (2 * L * printed_lambda)) ** (p / 2),
    1 / (p - 1),
    evaluate=False,
)

_SETTING = (
    "F has upper curvature L of order 2 on a closed convex set; "
    "each step averages B unbiased gradients whose noise has E norm(noise)^p <= sigma^p"
)

MINIBATCH = Formula(
    name="minibatch",
    source="Section 5.3, repaired",
    setting=f"{_SETTING}; the step eta is constant",
    criterion="E[(mean_t D_(1/eta)(x_t))^(p/2)]; on the whole space D is norm(grad F)^2",
    kind="upper",
    accuracy=eps**p,
    expression=(2 * Delta / (eta * T)) ** (p / 2)
    + holder.constant * sigma**p * T ** (1 - p / 2) / B ** (p - 1),
    hypotheses=(eta <= 1 / L,),
)

MINIBATCH_PRINTED = Formula(
    name="minibatch-printed",
    source="Section 5.3, with rho = 4 L and lambda_1 = 3 Delta",
    setting=_SETTING,
    criterion="E[(mean_t D_(5L)(x_t))^(p/2)]; on the whole space D is norm(grad F)^2",
    kind="upper",
    accuracy=eps**p,
    expression=3 * (4 * printed_lambda / (printed_step * T)) ** (p / 2),
    hypotheses=(Delta > 0, sympy.Le(printed_batch, B, evaluate=False)),
    fixed_steps=printed_step,
)
