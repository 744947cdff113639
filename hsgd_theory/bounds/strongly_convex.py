"""Theorem 4.2: projected SGD on a strongly convex function."""

from hsgd_theory.formula import Formula
from hsgd_theory.parameters import G, T, eps, mu, p, t
from hsgd_theory.schedules import total

Q = (G**2 / (2 * mu)) ** (p / 2)
steps = 2 / (mu * t)

_SETTING = "F mu-strongly convex on a closed convex set; unbiased gradients g with E norm(g)^p <= G^p"
_GAP = "E[(F(x) - F*)^(p/2)] + (mu/2)^(p/2) E norm(x_(T+1) - x*)^p"

STRONGLY_CONVEX = Formula(
    name="strongly-convex",
    source="Theorem 4.2, sharpened to cover p = 2",
    setting=_SETTING,
    criterion=f"p {_GAP}, for an iterate x drawn uniformly",
    kind="upper",
    accuracy=eps ** (p / 2),
    expression=4 * Q * total(t ** (1 - p)) / T,
    fixed_steps=steps,
)

STRONGLY_CONVEX_PRINTED = Formula(
    name="strongly-convex-printed",
    source="Theorem 4.2",
    setting=_SETTING,
    criterion=f"{_GAP}, for an iterate x drawn uniformly",
    kind="upper",
    accuracy=eps ** (p / 2),
    expression=8 * Q * T ** (1 - p) / (2 - p),
    hypotheses=(p < 2,),
    fixed_steps=steps,
)

STRONGLY_CONVEX_WEIGHTED = Formula(
    name="strongly-convex-weighted",
    source="new, from the recursion of Theorem 4.2",
    setting=_SETTING,
    criterion=f"{_GAP}, for x = x_t drawn in proportion to t^(p-1)",
    kind="upper",
    accuracy=eps ** (p / 2),
    expression=4 * Q * T ** (1 - p),
    fixed_steps=steps,
)
