"""Theorem 3.2: projected SGD on a convex function."""

from hsgd_theory import holder
from hsgd_theory.formula import Formula
from hsgd_theory.parameters import D, G, R, T, delta, p, t
from hsgd_theory.schedules import NON_INCREASING_STEPS, NON_NEGATIVE_STEPS, POSITIVE_STEPS, S, step, total

# E norm(x_t - x*)^p stays below C.
C = R**p + holder.constant * G**p * total(step(t) ** p)
tuned_step = R / (G * T ** (1 / p))

_ANY_SET = "F convex on a closed convex set; unbiased gradients g with E norm(g)^p <= G^p"
_BOUNDED_SET = f"{_ANY_SET}; the set has diameter at most D"

CONVEX = Formula(
    name="convex",
    source="Theorem 3.2",
    setting=_BOUNDED_SET,
    criterion="E[F(x) - F*] at the step-weighted average x",
    kind="upper",
    expression=D ** (2 - p) * C / (p * S),
    hypotheses=(R <= D,),
    step_hypotheses=NON_NEGATIVE_STEPS,
)

CONVEX_WEIGHTED = Formula(
    name="convex-weighted",
    source="Theorem 3.2",
    setting=_ANY_SET,
    criterion="sum E[w_t (F(x_t) - F*)] / sum E[w_t], with w_t = eta_t norm(x_t - x*)^(p-2)",
    kind="upper",
    expression=C ** (2 / p) / (p * S),
    step_hypotheses=POSITIVE_STEPS,
)

CONVEX_MEAN = Formula(
    name="convex-mean",
    source="Table 1, from the recursion of Theorem 3.2",
    setting=_BOUNDED_SET,
    criterion="E[F(x) - F*] at the simple average x",
    kind="upper",
    expression=D ** (2 - p) * (D**p / step(T) + holder.constant * G**p * total(step(t) ** (p - 1))) / (p * T),
    step_hypotheses=NON_INCREASING_STEPS,
)

CONVEX_UNBOUNDED = Formula(
    name="convex-unbounded",
    source="new, from the recursion of Theorem 3.2",
    setting=_ANY_SET,
    criterion=CONVEX.criterion,
    kind="upper",
    expression=C * G ** (2 - p) * (p * S) ** (1 - p),
    step_hypotheses=NON_NEGATIVE_STEPS,
)

CONVEX_MARKOV = Formula(
    name="convex-markov",
    source="eq. (7)",
    setting=_BOUNDED_SET,
    criterion="F(x) - F* at the average x, with probability at least 1 - delta",
    kind="upper",
    expression=5 * G * D ** (2 - p) * R ** (p - 1) * T ** (1 / p - 1) / delta,
    hypotheses=(R > 0, R <= D),
    fixed_steps=tuned_step,
)
