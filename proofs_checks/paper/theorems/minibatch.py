"""The mini-batch theorem of Section 5.3, by a direct proof that needs no lower curvature."""

import sympy

from hsgd_theory.bounds.minibatch import MINIBATCH
from hsgd_theory.parameters import eta
from proofs_checks.checking.proofs import Proof
from proofs_checks.lemmas import powers
from proofs_checks.paper.entries import Theorem, store, text
from proofs_checks.paper.theorems import envelopes, martingales
from proofs_checks.paper.theorems.descent import bounded_below
from proofs_checks.paper.theorems.sgd import projection

proof = Proof(
    store=store("minibatch"),
    vectors="y z x1 w",
    integers="T B t i n",
    functions={**envelopes.FUNCTIONS, "proj(y)": "vector"},
    random={
        "x(t)": ("vector", "(t - 1)*B"),
        "g(t, i)": ("vector", "(t - 1)*B + i"),
        "psi(t)": ("vector", "t*B"),
    },
    define={
        **envelopes.definitions(sympy.Integer(2), 1 / eta),
        "noise(t, i)": "g(t, i) - grad(x(t))",
        "batch_noise(t)": "sum(noise(t, i), i, 1, B)",
        "envelopes(n)": "sum(fbe(x(t)), t, 1, n)",
        "squares(n)": "sum(norm(psi(t))**2, t, 1, n)",
        "moments(n)": "sum(norm(psi(t))**p, t, 1, n)",
        "criterion": "(envelopes(T)/T)**(p/2)",
        "batch_moment": "2**(2 - p) * sigma**p / B**(p - 1)",
    },
)
proof.assume("parameters", " and ".join(map(text, (*MINIBATCH.domain, *MINIBATCH.hypotheses))))
each, visited = proof.for_each("t", "1 <= t <= T"), proof.for_each("t", "1 <= t <= T + 1")
samples, points = each.for_each("i", "1 <= i <= B"), proof.for_each("y", "inside(y)")
start = proof.assume("start", "x(1) == x1 and inside(x1)")
update = each.assume("update", "x(t + 1) == proj(x(t) - eta/B * sum(g(t, i), i, 1, B))")
unbiased = samples.assume("unbiased", "E[g(t, i) | (t - 1)*B + i - 1] == grad(x(t))")
moment = samples.assume("bounded central moment", "E[norm(noise(t, i))**p | (t - 1)*B + i - 1] <= sigma**p")
averaged = each.assume("the noise of a batch", "psi(t) == batch_noise(t)/B")
lands, obtuse = projection(proof)
bounded, initial = bounded_below(proof)
upper = envelopes.upper_curvature(proof, "2")
fbe = envelopes.forward_backward_envelope(proof)

# The noise of a batch.
small = samples.step("the moment of one sample", "E[norm(noise(t, i))**p] <= sigma**p", by=[moment])
centred = samples.step("the noise is centred", "E[noise(t, i) | (t - 1)*B + i - 1] == 0", by=[unbiased])
summed = each.step(
    "the moment of the sum",
    "E[norm(batch_noise(t))**p] <= 2**(2 - p) * sum(E[norm(noise(t, i))**p], i, 1, B)",
    by=[martingales.moment.at({"X(i)": "noise(t, i)"}, N="B", p="p"), centred, small],
)
added = each.step(
    "the moments of a batch", "sum(E[norm(noise(t, i))**p], i, 1, B) <= B * sigma**p", by=[small]
)
scaled = each.step(
    "the batch is averaged", "norm(psi(t))**p == norm(batch_noise(t))**p / B**p", by=[averaged]
)
batch = each.step(
    "the moment of the batch's noise",
    "E[norm(psi(t))**p] == E[norm(batch_noise(t))**p] / B**p <= batch_moment",
    by=[scaled, summed, added],
)

# Descent, on every path.
feasible = visited.step("the iterates are feasible", "inside(x(t))", by=[start, update, lands], induction="t")
sign = envelopes.not_negative(proof, fbe)
landing = "proj(y - eta * (grad(y) + w))"
noisy = points.for_each("w")
young = proof.for_each("z w").step(
    "Young's inequality", "inner(w, z) <= norm(z)**2/(2*eta) + eta/2 * norm(w)**2"
)
nearly_best = noisy.for_each("z", "inside(z)").step(
    "a noisy step nearly minimises the model",
    f"model(y, {landing}) <= model(y, z) + eta/2 * norm(w)**2",
    by=[obtuse.at(y="y - eta * (grad(y) + w)", z="z"), young.at(z=f"z - {landing}", w="w")],
)
short = proof.for_each("z").step("the step is short", "L/2 * norm(z)**2 <= norm(z)**2/(2*eta)")
above = points.for_each("z", "inside(z)").step(
    "the model lies above F", "F(z) <= F(y) + model(y, z)", by=[upper.at(y="y", z="z"), short.at(z="z - y")]
)
gain = noisy.step(
    "one noisy step",
    f"F({landing}) <= F(y) - eta/2 * fbe(y) + eta/2 * norm(w)**2",
    by=[
        lands.at(y="y - eta * (grad(y) + w)"),
        above.at(z=landing),
        fbe.feasible.at(y="y"),
        nearly_best.at(z="best(y)"),
        fbe.value.at(y="y"),
    ],
)
split = each.step("gradient and noise", "sum(g(t, i), i, 1, B) == B * grad(x(t)) + batch_noise(t)")
descent = each.step(
    "descent",
    "F(x(t + 1)) <= F(x(t)) - eta/2 * fbe(x(t)) + eta/2 * norm(psi(t))**2",
    by=[update, split, averaged, feasible.at(t="t"), gain.at(y="x(t)", w="psi(t)")],
)
so_far = proof.for_each("n", "0 <= n <= T")
telescoped = so_far.step(
    "telescoped",
    "F(x(n + 1)) <= F(x1) - eta/2 * envelopes(n) + eta/2 * squares(n)",
    by=[start, descent],
    induction="n",
)
signs = proof.step("the envelopes are not negative", "envelopes(T) >= 0", by=[sign, feasible])
mean = proof.step(
    "the mean envelope",
    "0 <= envelopes(T)/T <= 2*Delta/(eta*T) + squares(T)/T",
    by=[signs, telescoped.at(n="T"), feasible.at(t="T + 1"), bounded.at(y="x(T + 1)"), initial],
)

# The squares may have no mean, so the power p/2 comes first.
squares = so_far.step("the squares are not negative", "squares(n) >= 0")
added_one = proof.for_each("a b c d", "0 <= a <= b + d**2", "b >= 0", "d >= 0", "b**(p/2) <= c").step(
    "the power p/2 is subadditive",
    "a**(p/2) <= c + d**p",
    by=[powers.increasing.at(b="b + d**2", q="p/2"), powers.subadditive.at(a="b", b="d**2", q="p/2")],
    cases=["d > 0"],
)
halved = so_far.step(
    "from squares to p-th powers",
    "squares(n)**(p/2) <= moments(n)",
    by=[squares, added_one.at(a="squares(n + 1)", b="squares(n)", c="moments(n)", d="norm(psi(n + 1))")],
    induction="n",
)
power = proof.for_each("a b c", "b >= 0", "0 <= a <= 2*Delta/(eta*T) + b/T", "b**(p/2) <= c").step(
    "the power of the bound",
    "0 <= a**(p/2) <= (2*Delta/(eta*T))**(p/2) + c/T**(p/2)",
    by=[
        powers.increasing.at(b="2*Delta/(eta*T) + b/T", q="p/2"),
        powers.subadditive.at(a="2*Delta/(eta*T)", b="b/T", q="p/2"),
    ],
    cases=["b > 0", "Delta > 0"],
)
pathwise = proof.step(
    "the bound on every path",
    "0 <= criterion <= (2*Delta/(eta*T))**(p/2) + moments(T)/T**(p/2)",
    by=[
        mean,
        squares.at(n="T"),
        halved.at(n="T"),
        power.at(a="envelopes(T)/T", b="squares(T)", c="moments(T)"),
    ],
)
total = proof.step(
    "the noise of all batches",
    "E[moments(T)] == sum(E[norm(psi(t))**p], t, 1, T) <= T * batch_moment",
    by=[batch],
)
theorem = proof.step(
    "the mini-batch bound", f"E[criterion] <= {text(MINIBATCH.expression)}", by=[pathwise, total]
)

# The hill -y**2/2 on [-1, 1], with two batches of two.
_INSTANCE = {
    "p": "3/2",
    "sigma": "1",
    "L": "1",
    "eta": "1/2",
    "T": "2",
    "B": "2",
    "x1": "[1/4]",
    "Fstar": "-1/2",
    "Delta": "15/32",
    "inside(y)": "norm(y) <= 1",
    "proj(y)": "y / max(1, norm(y))",
    "F(y)": "-norm(y)**2 / 2",
    "grad(y)": "-y",
    "best(y)": "proj(y - eta * grad(y))",
    "fbe(y)": "-2/eta * inner(grad(y), best(y) - y) - norm(best(y) - y)**2 / eta**2",
    "g(t, i)": "grad(x(t)) + 4 * seed((t - 1)*B + i) * x1",
    "psi(t)": "(g(t, 1) + g(t, 2))/2 - grad(x(t))",
    "x(t)": "if(t <= 1, x1, proj(x(t - 1) - eta * (g(t - 1, 1) + g(t - 1, 2))/2))",
}
ENTRIES = (
    Theorem(
        "minibatch.batch-moment",
        "proof of Theorem 5.10",
        "The p-th moment of a batch's noise is at most 2 sigma^p/B^(p-1), even with 2^(2-p) for 2.",
        batch,
        instance=_INSTANCE,
    ),
    Theorem(
        "theorem.minibatch",
        MINIBATCH.source,
        "With upper curvature alone and a step of at most 1/L, the mean of the forward-backward envelopes "
        "has a moment of order p/2 of at most (2 Delta/(eta T))^(p/2) + 2^(2-p) sigma^p T^(1-p/2)/B^(p-1).",
        theorem,
        origin="repaired",
        instance=_INSTANCE,
    ),
)
