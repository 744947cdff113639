"""Theorem 3.2 on a bounded set: the weighted average, the simple average, and eq. (7)."""

from hsgd_theory.bounds import convex as bounds
from proofs_checks.lemmas import powers
from proofs_checks.paper.entries import Theorem, text
from proofs_checks.paper.theorems.convex_recursion import (
    INSTANCE,
    feasible,
    finite,
    finite_gap,
    finite_terms,
    minimiser,
    proof,
    recursion,
    signs,
    simple_jensen,
    some_step,
    total,
    weighted_jensen,
)

bounded = proof.section()
diameter = bounded.for_each("y z", "inside(y)", "inside(z)").assume("diameter", "norm(y - z) <= D")
bounded.assume("positive diameter", "D > 0")
bounded_each = bounded.for_each("t", "1 <= t <= T")
near = bounded.for_each("t", "1 <= t <= T + 1").step(
    "the iterates are near",
    "r(t) <= D and r(t)**p <= D**p",
    by=[diameter.at(y="x(t)", z="xstar"), feasible, minimiser],
)
unweighted = bounded_each.step(
    "dropping the random weight",
    "0 <= eta(t) * gap(x(t)) <= D**(2 - p) * weighted(t)",
    by=[near, signs, powers.increasing.at(a="r(t)", b="D", q="2 - p")],
    cases=["r(t) > 0", "p < 2"],
)
mean_gap = bounded_each.step(
    "the mean gap", "E[eta(t) * gap(x(t))] <= D**(2 - p) * E[weighted(t)]", by=[unweighted, finite_terms]
)
mean_gaps = bounded.step(
    "the mean gaps",
    "sum(E[eta(t) * gap(x(t))], t, 1, T) <= D**(2 - p) * sum(E[weighted(t)], t, 1, T) <= D**(2 - p) * C / p",
    by=[mean_gap, total],
)

theorem = bounded.step(
    "the bound on a bounded set",
    f"E[gap(weighted_average)] <= {text(bounds.CONVEX.expression)}",
    by=[weighted_jensen, mean_gaps, some_step],
)

# The simple average: divide the recursion by the step, and sum by parts.
falling = bounded.section()
falling.for_each("t", "1 <= t <= T").assume(
    "steps above 0", text(bounds.CONVEX_MEAN.step_hypotheses[0]), always=True
)
non_increasing = falling.for_each("t", "1 <= t < T").assume(
    "non-increasing steps", text(bounds.CONVEX_MEAN.step_hypotheses[1])
)
mean_near = bounded.for_each("t", "1 <= t <= T + 1").step(
    "the moments are small", "0 <= E[r(t)**p] <= D**p", by=[near, finite]
)
factor = bounded_each.step(
    "the step leaves the mean", "E[eta(t) * gap(x(t))] == eta(t) * E[gap(x(t))]", by=[finite_gap]
)
divided = falling.for_each("t", "1 <= t <= T").step(
    "the recursion over the step",
    "p * D**(p - 2) * E[gap(x(t))]"
    " <= (E[r(t)**p] - E[r(t + 1)**p]) / eta(t) + 2**(2 - p) * G**p * eta(t)**(p - 1)",
    by=[recursion, mean_gap, factor],
)
shifted = falling.for_each("t", "1 <= t < T").step(
    "the steps fall",
    "(D**p - E[r(t + 1)**p]) / eta(t) <= (D**p - E[r(t + 1)**p]) / eta(t + 1)",
    by=[non_increasing, mean_near],
)
by_parts = falling.for_each("n", "1 <= n <= T").step(
    "summation by parts",
    "p * D**(p - 2) * sum(E[gap(x(t))], t, 1, n)"
    " <= (D**p - E[r(n + 1)**p]) / eta(n) + 2**(2 - p) * G**p * sum(eta(t)**(p - 1), t, 1, n)",
    by=[divided, shifted.at(t="n"), mean_near, finite_gap],
    induction="n",
)
mean = falling.step(
    "the bound for the simple average",
    f"E[gap(simple_average)] <= {text(bounds.CONVEX_MEAN.expression)}",
    by=[simple_jensen, by_parts.at(n="T"), mean_near.at(t="T + 1")],
)

# Constant steps, then Markov's inequality.
tuned = bounded.section(
    define={"level": text(bounds.CONVEX_MARKOV.expression), "step": text(bounds.tuned_step)}
)
tuned.assume("a start off the minimiser", "R > 0 and 0 < delta < 1")
constant = tuned.for_each("t", "1 <= t <= T").assume("constant steps", "eta(t) == step")
sums = tuned.step(
    "the sums of constant steps",
    "sum(eta(t)**p, t, 1, T) == T * step**p"
    " and sum(E[eta(t) * gap(x(t))], t, 1, T) == step * sum(E[gap(x(t))], t, 1, T)",
    by=[constant, factor],
)
five = proof.step("the constant 5", "2**(2 - p) <= 2 and (1 + 2**(2 - p)) / p <= 5")
tuned_mean = tuned.step(
    "the tuned rate",
    "E[gap(simple_average)] <= (1 + 2**(2 - p)) / p * G * D**(2 - p) * R**(p - 1) * T**(1/p - 1)"
    " <= delta * level",
    by=[simple_jensen, mean_gaps, sums, five],
)
markov = tuned.step(
    "the bound in probability",
    "P[gap(simple_average) <= level] >= 1 - E[gap(simple_average)] / level >= 1 - delta",
    by=[tuned_mean, simple_jensen],
)

ENTRIES = (
    Theorem(
        "theorem.convex",
        bounds.CONVEX.source,
        "On a set of diameter D, with any non-negative steps, the step-weighted average has "
        "a mean gap of at most "
        "D^(2-p) C/(p S), where S is the sum of the steps and C = R^p + 2^(2-p) G^p sum eta_t^p.",
        theorem,
        origin="printed",
        instance=INSTANCE,
    ),
    Theorem(
        "theorem.convex-mean",
        bounds.CONVEX_MEAN.source,
        "On a set of diameter D, with positive steps that do not increase, the simple "
        "average converges in the "
        "mean. Steps D/(G t^(1/p)) give the optimal rate with no logarithm.",
        mean,
        origin="new",
        instance=INSTANCE,
    ),
    Theorem(
        "theorem.convex-markov",
        bounds.CONVEX_MARKOV.source,
        "With the tuned constant step, the gap of the average is within the bound with "
        "probability 1 - delta.",
        markov,
        origin="printed",
        instance={**INSTANCE, "p": "2", "T": "4", "eta(t)": "1/4", "delta": "1/10"},
    ),
)
