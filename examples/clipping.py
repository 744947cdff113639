"""The second moment and the bias of a clipped gradient, when only a p-th moment is bounded."""

from proofs_checks import Proof

proof = Proof(
    vectors="v u",
    random={"g": ("vector", "1")},
    define={"clip(v)": "if(norm(v) <= tau, 1, tau / norm(v)) * v", "bias": "E[clip(g)] - E[g]"},
)
proof.assume("parameters", "1 < p <= 2 and G > 0 and tau > 0")
moment = proof.assume("bounded moment", "E[norm(g)**p] <= G**p")

# Three facts about one vector.
vectors, short = proof.for_each("v"), ["norm(v) <= tau"]
size = vectors.step("the size", "norm(clip(v)) <= tau", cases=short)
square = vectors.step("the square", "norm(clip(v))**2 <= tau**(2 - p) * norm(v)**p", cases=short)
loss = vectors.step("the loss", "norm(clip(v) - v) <= tau**(1 - p) * norm(v)**p", cases=short)

second_moment = proof.step(
    "the second moment",
    "E[norm(clip(g))**2] <= tau**(2 - p) * E[norm(g)**p] <= tau**(2 - p) * G**p",
    by=[square.at(v="g"), moment],
)

# The bias needs both means to exist. Its norm is then its inner product with its own direction.
whole = vectors.step("the whole", "norm(v) <= tau + tau**(1 - p) * norm(v)**p", cases=short)
means = proof.step(
    "the means exist", "integrable(g) and integrable(clip(g))", by=[whole.at(v="g"), size.at(v="g"), moment]
)
along = proof.for_each("u").step(
    "the loss along a direction",
    "inner(u, clip(g) - g) <= norm(u) * norm(clip(g) - g) <= norm(u) * tau**(1 - p) * norm(g)**p",
    by=[loss.at(v="g")],
)
mean_along = proof.for_each("u").step(
    "the bias along a direction",
    "inner(u, bias) <= norm(u) * tau**(1 - p) * E[norm(g)**p]",
    by=[along, means, moment],
)
bias = proof.step(
    "the bias",
    "norm(bias) <= tau**(1 - p) * G**p",
    by=[mean_along.at(u="bias"), moment],
    cases=["norm(bias) > 0"],
)

instance = {"p": "3/2", "G": "3", "tau": "2", "g": "[1 + 2*seed(1), 1]"}
results = [second_moment.check(instance), bias.check(instance)]
print(*results, sep="\n")
raise SystemExit(any(result.verdict != "proved" for result in results))
