"""Theorem 5.4: projected SGD on a Hölder-smooth function that need not be convex."""

from hsgd_theory import holder
from hsgd_theory.formula import Formula
from hsgd_theory.parameters import Delta, G, L, ell, eps, p, t
from hsgd_theory.schedules import NON_NEGATIVE_STEPS, S, step, total

q = p / (p - 1)
rho = 2 * (L + 2 * ell) / (p - 1)

_ORACLE = "unbiased gradients g with E norm(g)^p <= G^p"
_DRAWN = "for x = x_t drawn in proportion to eta_t"

NONCONVEX = Formula(
    name="nonconvex",
    source="Theorem 5.4, sharpened",
    setting=f"F has curvatures ell and L of order p on a closed convex set; {_ORACLE}",
    criterion=f"E S_(rho+L)(x), the squared stationarity measure with rho = 2(L + 2 ell)/(p-1), {_DRAWN}",
    kind="upper",
    accuracy=eps**2,
    expression=3 * ((Delta + holder.constant / p * rho * G**p * total(step(t) ** p)) / S),
    step_hypotheses=NON_NEGATIVE_STEPS,
)

NONCONVEX_PRINTED = Formula(
    name="nonconvex-printed",
    source="Theorem 5.4",
    setting=NONCONVEX.setting,
    criterion=NONCONVEX.criterion,
    kind="upper",
    accuracy=eps**2,
    expression=16 * q ** (2 * (p - 1) / p) * (Delta + 2 * rho * G**p * total(step(t) ** p)) / S,
    step_hypotheses=NON_NEGATIVE_STEPS,
)

NONCONVEX_UNCONSTRAINED = Formula(
    name="nonconvex-unconstrained",
    source="Theorem 5.4, sharpened for the whole space",
    setting=f"F has upper curvature L of order p on the whole space; {_ORACLE}",
    criterion=f"E norm(grad F(x))^2, {_DRAWN}",
    kind="upper",
    accuracy=eps**2,
    expression=(Delta + L / p * G**p * total(step(t) ** p)) / S,
    step_hypotheses=NON_NEGATIVE_STEPS,
)
