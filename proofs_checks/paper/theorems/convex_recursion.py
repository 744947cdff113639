"""What the convex theorems share: the recursion for the distance to the minimiser, and the averages."""

from hsgd_theory.bounds import convex as bounds
from proofs_checks.lemmas import powers
from proofs_checks.paper.entries import Theorem, text
from proofs_checks.paper.theorems.averages import convexity, jensen
from proofs_checks.paper.theorems.sgd import EXAMPLE, projected_sgd, towards

INSTANCE = {**EXAMPLE, "R": "1", "D": "2"}

sgd = projected_sgd("convex")
proof = sgd.proof.section(
    vectors="xstar",
    integers="n m",
    define={
        "r(t)": "norm(x(t) - xstar)",
        "gap(y)": "F(y) - F(xstar)",
        # The weight eta_t * r_t**(p - 2) times the gap, which is 0 at the minimiser.
        "weighted(t)": "eta(t) * if(r(t) > 0, r(t)**(p - 2), 0) * gap(x(t))",
        "S": "sum(eta(t), t, 1, T)",
        "C": text(bounds.C),
        "weighted_average": "sum(eta(t) * x(t), t, 1, T) / S",
        "simple_average": "sum(x(t), t, 1, T) / T",
    },
)
each, visited = proof.for_each("t", "1 <= t <= T"), proof.for_each("t", "1 <= t <= T + 1")
convex = convexity(proof)
minimiser, feasible = convex.minimiser, sgd.feasible
distance = proof.assume("initial distance", "R == norm(x1 - xstar)")

conditional = towards(sgd, each, "xstar", [minimiser])
signs = each.step("gaps are not negative", "gap(x(t)) >= 0 and weighted(t) >= 0", by=[minimiser, feasible])
tangent = each.step(
    "the tangent at the iterate",
    "gap(x(t)) <= inner(x(t) - xstar, grad(x(t)))",
    by=[convex.of_function.at(y="x(t)", z="xstar"), minimiser, feasible],
)
descent = each.step(
    "eq. (4)",
    "E[r(t + 1)**p | t - 1] + p * weighted(t) <= r(t)**p + 2**(2 - p) * eta(t)**p * G**p",
    by=[conditional, tangent],
)
at_start = proof.step("the first distance", "r(1)**p == R**p", by=[sgd.start])
carried = each.step(
    "the conditional mean is dominated",
    "0 <= E[r(t + 1)**p | t - 1] <= r(t)**p + 2**(2 - p) * eta(t)**p * G**p"
    " and 0 <= weighted(t) <= r(t)**p + 2**(2 - p) * eta(t)**p * G**p",
    by=[descent, signs],
)
finite = visited.step("the moments are finite", "integrable(r(t)**p)", by=[at_start, carried], induction="t")
finite_terms = each.step(
    "each term is integrable",
    "integrable(weighted(t)) and E[E[r(t + 1)**p | t - 1]] == E[r(t + 1)**p]",
    by=[finite, carried],
)
recursion = each.step(
    "eq. (5)",
    "E[r(t + 1)**p] + p * E[weighted(t)] <= E[r(t)**p] + 2**(2 - p) * eta(t)**p * G**p",
    by=[descent, finite, finite_terms],
)
first = proof.step("the first moment", "E[r(1)**p] == R**p", by=[at_start])
so_far = proof.for_each("n", "0 <= n <= T")
finite_sum = so_far.step(
    "the weighted gaps add up", "sum(E[weighted(t)], t, 1, n) >= 0", by=[finite_terms, signs]
)
telescoped = so_far.step(
    "telescoped",
    "E[r(n + 1)**p] + p * sum(E[weighted(t)], t, 1, n) <= R**p + 2**(2 - p) * G**p * sum(eta(t)**p, t, 1, n)",
    by=[recursion, first, finite_sum],
    induction="n",
)
growing = proof.for_each("n m", "0 <= n", "n <= m", "m <= T").step(
    "the sums of steps grow", "sum(eta(t)**p, t, 1, n) <= sum(eta(t)**p, t, 1, m)", induction="m"
)
moments = visited.step(
    "eq. (6)",
    "E[r(t)**p] <= C",
    by=[telescoped.at(n="t - 1"), finite_sum.at(n="t - 1"), growing.at(n="t - 1", m="T")],
)
level = proof.step("eq. (6), for every step", "forall t: 1 <= t <= T => E[r(t)**p] <= C", by=[moments])
total = proof.step("the weighted gaps", "p * sum(E[weighted(t)], t, 1, T) <= C", by=[telescoped.at(n="T")])

# On any set the gap grows at most linearly, so it is integrable.
young = proof.for_each("a", "a >= 0").step(
    "Young's inequality",
    "a <= G + (a**p - G**p) / (p * G**(p - 1))",
    by=[powers.convex_tangent.at(x="a", m="G", q="p")],
)
projected = each.step(
    "the gradient along the distance",
    "inner(x(t) - xstar, g(t)) <= r(t) * norm(g(t))"
    " <= r(t) * (G + (norm(g(t))**p - G**p) / (p * G**(p - 1)))",
    by=[young.at(a="norm(g(t))")],
)
outer = each.step(
    "the gradient along the distance, bounded",
    "inner(x(t) - xstar, g(t)) <= r(t) * (G + (norm(g(t))**p - G**p) / (p * G**(p - 1)))",
    by=[projected],
)
lipschitz = each.step(
    "F is G-Lipschitz",
    "inner(x(t) - xstar, E[g(t) | t - 1])"
    " <= r(t) * (G + (E[norm(g(t))**p | t - 1] - G**p) / (p * G**(p - 1)))"
    " and gap(x(t)) <= G * r(t)",
    by=[outer, sgd.unbiased, sgd.moment, tangent],
)
at_most = each.step(
    "the gap is dominated",
    "0 <= gap(x(t)) <= G * (G + (r(t)**p - G**p) / (p * G**(p - 1)))",
    by=[lipschitz, signs, young.at(a="r(t)")],
)
finite_gap = each.step(
    "the gaps are integrable",
    "integrable(gap(x(t))) and integrable(eta(t) * gap(x(t))) and integrable(1 * gap(x(t)))",
    by=[at_most, finite],
)

moving = proof.section()
some_step = moving.assume("some step is positive", "S > 0", always=True)
weighted_jensen = jensen(sgd, moving, convex, "weighted average", "eta(t)", finite_gap)
simple_jensen = jensen(sgd, proof, convex, "simple average", "1", finite_gap)


ENTRIES = (
    Theorem(
        "convex.recursion",
        "eqs. (4), (5)",
        "One step lowers the mean p-th power of the distance by p times the weighted gap, "
        "up to the noise term. "
        "That holds at the minimiser too, where the weighted gap is 0.",
        recursion,
        instance=INSTANCE,
    ),
    Theorem(
        "convex.moment",
        "eq. (6)",
        "The mean p-th power of the distance stays below C.",
        moments,
        instance=INSTANCE,
    ),
)
