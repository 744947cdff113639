"""Theorem 4.2 and its relatives."""

from hsgd_theory.bounds import strongly_convex as bounds
from proofs_checks.lemmas import powers
from proofs_checks.paper.entries import Theorem, text
from proofs_checks.paper.theorems.averages import convexity
from proofs_checks.paper.theorems.sgd import EXAMPLE, projected_sgd, towards

sgd = projected_sgd("strongly-convex")
proof = sgd.proof.section(
    vectors="xstar",
    integers="n",
    define={
        "r(t)": "norm(x(t) - xstar)",
        "gap(y)": "F(y) - F(xstar)",
        "Q": text(bounds.Q),
        "d(t)": "E[gap(x(t))**(p/2)]",
        "distance(t)": "(mu/2)**(p/2) * E[r(t)**p]",
    },
)
proof.assume("positive modulus", "mu > 0")
each, visited = proof.for_each("t", "1 <= t <= T"), proof.for_each("t", "1 <= t <= T + 1")
convex = convexity(proof, modulus="mu")
minimiser, feasible = convex.minimiser, sgd.feasible
steps = each.assume("steps", f"eta(t) == {text(bounds.steps)}")

# Quadratic growth: compare the minimiser with a point between it and y, and let that point approach it.
between = "(1 - w)*xstar + w*y"
nearly = proof.for_each("y w", "inside(y)", "0 < w <= 1").step(
    "growth along a segment",
    f"inside({between}) and F(xstar) <= F({between})"
    " and w * gap(y) >= w * (1 - w) * mu/2 * norm(y - xstar)**2"
    " and gap(y) >= (1 - w) * mu/2 * norm(y - xstar)**2",
    by=[
        minimiser,
        convex.of_set.at(y="xstar", z="y"),
        *(convex.of_function.at(y=between, z=end) for end in ("xstar", "y")),
    ],
)
growth = proof.for_each("y", "inside(y)").step(
    "quadratic growth",
    "gap(y) >= 0 and gap(y) >= mu/2 * norm(y - xstar)**2",
    by=[minimiser, nearly.at(w="1/2 - gap(y) / (mu * norm(y - xstar)**2)")],
    cases=["norm(y - xstar) > 0", "gap(y) >= mu/2 * norm(y - xstar)**2"],
)
traded = proof.for_each("a b", "a > 0", "b >= mu/2 * a**2").step(
    "trading distance for gap", "b > 0 and (mu/2)**(1 - p/2) * b**(p/2) <= a**(p - 2) * b"
)
pull = each.step(
    "the pull towards the minimiser",
    "gap(x(t)) >= 0 and slope(x(t) - xstar, grad(x(t)))"
    " >= mu/2 * r(t)**p + (mu/2)**(1 - p/2) * gap(x(t))**(p/2)",
    by=[
        minimiser,
        feasible,
        growth.at(y="x(t)"),
        convex.of_function.at(y="x(t)", z="xstar"),
        traded.at(a="r(t)", b="gap(x(t))"),
    ],
    cases=["r(t) > 0"],
)
descent = each.step(
    "eq. (10)",
    "E[r(t + 1)**p | t - 1] + p/t * (2/mu)**(p/2) * gap(x(t))**(p/2)"
    " <= (1 - p/t) * r(t)**p + 4 * (G / (mu * t))**p",
    by=[towards(sgd, each, "xstar", [minimiser]), pull, steps],
)
at_start = proof.step("the first distance", "r(1)**p == norm(x1 - xstar)**p", by=[sgd.start])
carried = each.step(
    "the conditional mean is dominated",
    "0 <= E[r(t + 1)**p | t - 1] <= r(t)**p + 4 * (G / (mu * t))**p"
    " and 0 <= gap(x(t))**(p/2) <= t/p * (mu/2)**(p/2) * (r(t)**p + 4 * (G / (mu * t))**p)",
    by=[descent, pull],
)
finite = visited.step("the moments are finite", "integrable(r(t)**p)", by=[at_start, carried], induction="t")
finite_terms = each.step(
    "each term is integrable",
    "d(t) >= 0 and E[E[r(t + 1)**p | t - 1]] == E[r(t + 1)**p]",
    by=[finite, carried],
)
recursion = each.step(
    "the recursion",
    "distance(t + 1) + p/t * d(t) <= (1 - p/t) * distance(t) + 4 * Q / t**p",
    by=[descent, finite, finite_terms],
)
signs = visited.step("the moments are not negative", "E[r(t)**p] >= 0", by=[finite])

# Weights t.
so_far = proof.for_each("n", "0 <= n <= T")
linear = each.step(
    "the recursion times t",
    "t * distance(t + 1) + p * d(t) <= (t - 1) * distance(t) + 4 * Q * t**(1 - p)",
    by=[recursion, signs],
)
telescoped = so_far.step(
    "telescoped",
    "n * distance(n + 1) + p * sum(d(t), t, 1, n) <= 4 * Q * sum(t**(1 - p), t, 1, n)",
    by=[linear, finite, finite_terms],
    induction="n",
)
theorem = proof.step(
    "the bound for a uniform iterate",
    f"p * sum(d(t), t, 1, T) / T + distance(T + 1) <= {text(bounds.STRONGLY_CONVEX.expression)}",
    by=[telescoped.at(n="T")],
)

below_two = proof.section()
below_two.assume("p below 2", text(bounds.STRONGLY_CONVEX_PRINTED.hypotheses[0]))
increment = below_two.for_each("n", "n >= 0").step(
    "a term is below an integral",
    "(2 - p) * (n + 1)**(1 - p) <= (n + 1)**(2 - p) - n**(2 - p)",
    by=[powers.concave_tangent.at(x="n", m="n + 1", q="2 - p")],
)
integral = below_two.for_each("n", "n >= 0").step(
    "the sum is below an integral",
    "(2 - p) * sum(t**(1 - p), t, 1, n) <= n**(2 - p)",
    by=[increment],
    induction="n",
)
gaps = proof.step("the gaps add up", "sum(d(t), t, 1, T) >= 0", by=[finite_terms])
printed = below_two.step(
    "the printed bound",
    "sum(d(t), t, 1, T) / T + distance(T + 1) <= 4 * Q * sum(t**(1 - p), t, 1, T) / T"
    f" <= {text(bounds.STRONGLY_CONVEX_PRINTED.expression)}",
    by=[telescoped.at(n="T"), gaps, integral.at(n="T")],
)

# Weights t**p.
bernoulli = proof.for_each("n", "n >= 0").step(
    "Bernoulli's inequality",
    "(n + 1)**p - p * (n + 1)**(p - 1) <= n**p",
    by=[powers.convex_tangent.at(x="n", m="n + 1", q="p")],
)
powered = each.step(
    "the recursion times t**p",
    "t**p * distance(t + 1) + p * t**(p - 1) * d(t) <= (t**p - p * t**(p - 1)) * distance(t) + 4 * Q"
    " <= (t - 1)**p * distance(t) + 4 * Q",
    by=[recursion, signs, bernoulli.at(n="t - 1")],
)
weighted_sum = so_far.step(
    "telescoped with weights",
    "n**p * distance(n + 1) + p * sum(t**(p - 1) * d(t), t, 1, n) <= 4 * Q * n",
    by=[powered, finite, finite_terms],
    induction="n",
)
mass = proof.for_each("n", "n >= 0").step(
    "the weights add up", "p * sum(t**(p - 1), t, 1, n) >= n**p", by=[bernoulli], induction="n"
)
weighted_gaps = proof.step(
    "the weighted gaps add up", "sum(t**(p - 1) * d(t), t, 1, T) >= 0", by=[finite_terms]
)
weighted = proof.step(
    "the bound for a weighted draw",
    "sum(t**(p - 1) * d(t), t, 1, T) / sum(t**(p - 1), t, 1, T) + distance(T + 1)"
    " <= p * sum(t**(p - 1) * d(t), t, 1, T) / T**p + distance(T + 1)"
    f" <= {text(bounds.STRONGLY_CONVEX_WEIGHTED.expression)}",
    by=[weighted_sum.at(n="T"), mass.at(n="T"), weighted_gaps],
)

INSTANCE = {**EXAMPLE, "mu": "1"}
ENTRIES = (
    Theorem(
        "theorem.strongly-convex",
        bounds.STRONGLY_CONVEX.source,
        "With steps 2/(mu t), the gap of a uniformly drawn iterate and the distance of the "
        "last one converge in "
        "their p/2-th and p-th moments. The bound keeps the exact sum, which is a logarithm at p = 2.",
        theorem,
        origin="new",
        instance=INSTANCE,
    ),
    Theorem(
        "theorem.strongly-convex-printed",
        bounds.STRONGLY_CONVEX_PRINTED.source,
        "For p < 2 the bound holds with the printed constant 8/(2 - p).",
        printed,
        origin="printed",
        instance=INSTANCE,
    ),
    Theorem(
        "theorem.strongly-convex-weighted",
        bounds.STRONGLY_CONVEX_WEIGHTED.source,
        "An iterate drawn in proportion to t^(p-1) has the rate T^(1-p) with the constant "
        "4, for p = 2 as well.",
        weighted,
        origin="new",
        instance=INSTANCE,
    ),
    Theorem(
        "strongly-convex.expected-recursion",
        "eq. (10)",
        "One step shrinks the mean p-th power of the distance by 1 - p/t, and pays for the "
        "gap's p/2-th moment.",
        recursion,
        instance=INSTANCE,
    ),
)
