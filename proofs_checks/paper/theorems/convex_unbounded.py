"""Theorem 3.2 on any closed convex set: the weighted average, and the gap with random weights."""

from hsgd_theory.bounds import convex as bounds
from proofs_checks.lemmas import powers
from proofs_checks.paper.entries import Theorem, text
from proofs_checks.paper.theorems.convex_recursion import (
    INSTANCE,
    finite,
    finite_gap,
    finite_terms,
    level,
    lipschitz,
    moving,
    proof,
    signs,
    total,
    weighted_jensen,
)

# AM-GM splits the gap between the two quantities whose means are known.
tilted = proof.for_each("a b d", "a > 0", "b > 0", "0 <= d <= G * a").step(
    "splitting the gap",
    "(a/b)**(2 - p) <= p - 1 + (2 - p) * a/b"
    " and d <= (p - 1) * b**(2 - p) * a**(p - 2) * d + (2 - p) * b**(1 - p) * a**(p - 1) * d"
    " <= (p - 1) * b**(2 - p) * a**(p - 2) * d + (2 - p) * b**(1 - p) * G * a**p",
)
scaled = proof.for_each("b", "b > 0")
split = scaled.for_each("t", "1 <= t <= T").step(
    "the gap, split",
    "eta(t) * gap(x(t)) <= (p - 1) * b**(2 - p) * weighted(t) + (2 - p) * b**(1 - p) * G * eta(t) * r(t)**p",
    by=[tilted.at(a="r(t)", d="gap(x(t))"), lipschitz, signs],
    cases=["r(t) > 0"],
)
split_mean = scaled.for_each("t", "1 <= t <= T").step(
    "the mean gap, split",
    "E[eta(t) * gap(x(t))] <= (p - 1) * b**(2 - p) * E[weighted(t)]"
    " + (2 - p) * b**(1 - p) * G * eta(t) * E[r(t)**p]",
    by=[split, finite_gap, finite_terms, finite],
)
split_bound = scaled.for_each("t c", "1 <= t <= T", "E[r(t)**p] <= c").step(
    "the mean gap, bounded",
    "E[eta(t) * gap(x(t))] <= (p - 1) * b**(2 - p) * E[weighted(t)] + (2 - p) * b**(1 - p) * G * c * eta(t)",
    by=[split_mean],
)
split_sum = scaled.for_each("c", "forall t: 1 <= t <= T => E[r(t)**p] <= c").step(
    "the mean gaps, split",
    "sum(E[eta(t) * gap(x(t))], t, 1, T)"
    " <= (p - 1) * b**(2 - p) * sum(E[weighted(t)], t, 1, T) + (2 - p) * b**(1 - p) * G * c * S",
    by=[split_bound, finite_gap, finite_terms],
)
first_part = scaled.step(
    "the first part",
    "(p - 1) * b**(2 - p) * sum(E[weighted(t)], t, 1, T) <= (p - 1) * b**(2 - p) * C / p",
    by=[total],
)
unbounded = moving.step(
    "the bound on any set",
    f"E[gap(weighted_average)] <= {text(bounds.CONVEX_UNBOUNDED.expression)}",
    by=[weighted_jensen, split_sum.at(b="G * p * S", c="C"), first_part.at(b="G * p * S"), level],
)

# Random weights. A weight is infinite at the minimiser and may have no mean, so it is capped: that only
# shrinks the denominator, and the bound follows for the weights themselves, in [0, inf].
positive = proof.section(
    define={
        "cap(c)": "2/p * c**(1 - 2/p)",
        "capped(a, c)": "if(a > 0, min(a**(p - 2), cap(c)), cap(c))",
    }
)
positive_each = positive.for_each("t", "1 <= t <= T")
positive_each.assume("positive steps", text(bounds.CONVEX_WEIGHTED.step_hypotheses[0]), always=True)
above = positive.for_each("a c", "a >= 0", "c > 0").step(
    "the capped weight lies above a tangent",
    "0 <= capped(a, c) <= cap(c) and capped(a, c) >= cap(c) - (2/p - 1) * c**(-2/p) * a**p",
    by=[powers.negative_tangent.at(x="a**p", m="c", q="1 - 2/p")],
    cases=["a > 0"],
)
levels = positive.for_each("c", "c > 0", "forall t: 1 <= t <= T => E[r(t)**p] <= c")
on_path = positive_each.for_each("c", "c > 0").step(
    "the weight, on every path",
    "0 <= eta(t) * capped(r(t), c) <= eta(t) * cap(c)"
    " and eta(t) * capped(r(t), c) >= eta(t) * (cap(c) - (2/p - 1) * c**(-2/p) * r(t)**p)",
    by=[above.at(a="r(t)")],
)
mean_weight = positive_each.for_each("c", "c > 0", "E[r(t)**p] <= c").step(
    "the mean weight",
    "E[eta(t) * capped(r(t), c)] >= eta(t) * (cap(c) - (2/p - 1) * c**(-2/p) * E[r(t)**p])"
    " >= eta(t) * c**(1 - 2/p)",
    by=[on_path],
)
positive_level = positive.step("the level is positive", "S > 0 and C > 0")
weights = levels.step(
    "the mean weights",
    "sum(E[eta(t) * capped(r(t), c)], t, 1, T) >= c**(1 - 2/p) * S",
    by=[mean_weight],
)
weighted = positive.step(
    "the bound with random weights",
    "sum(E[weighted(t)], t, 1, T) / sum(E[eta(t) * capped(r(t), C)], t, 1, T)"
    f" <= {text(bounds.CONVEX_WEIGHTED.expression)}",
    by=[weights.at(c="C"), level, total, positive_level],
)


ENTRIES = (
    Theorem(
        "theorem.convex-weighted",
        bounds.CONVEX_WEIGHTED.source,
        "On any set, the gaps weighted by w_t = eta_t norm(x_t - x*)^(p-2) have a mean of "
        "at most C^(2/p)/(p S). "
        "The denominator caps each weight, so it is finite even at the minimiser; the weights themselves, "
        "which may have an infinite mean, only make the ratio smaller.",
        weighted,
        origin="printed",
        instance=INSTANCE,
    ),
    Theorem(
        "theorem.convex-unbounded",
        bounds.CONVEX_UNBOUNDED.source,
        "On any set, bounded or not, the step-weighted average has a mean gap of at most C "
        "G^(2-p) (p S)^(1-p).",
        unbounded,
        origin="new",
        instance=INSTANCE,
    ),
)
