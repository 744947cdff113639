"""The classical rate of SGD on a smooth function that need not be convex, with noise of bounded variance."""

from proofs_checks import Proof

proof = Proof(
    vectors="y z x1",
    integers="T t n",
    functions={"F(y)": "real", "grad(y)": "vector"},
    # The noise of step t is drawn at time t, so the iterate x(t) is known just before.
    random={"x(t)": ("vector", "t - 1"), "noise(t)": ("vector", "t")},
    define={"gap(t)": "F(x(t)) - Fmin", "steepness(t)": "norm(grad(x(t)))**2", "Delta": "F(x1) - Fmin"},
)
each = proof.for_each("t", "1 <= t <= T")

proof.assume("parameters", "L > 0 and T >= 1 and sigma >= 0 and 0 < eta <= 1/L")
proof.for_each("y").assume("bounded below", "F(y) >= Fmin", always=True)
smooth = proof.for_each("y z").assume("smooth", "F(z) <= F(y) + inner(grad(y), z - y) + L/2 * norm(z - y)**2")
start = proof.assume("start", "x(1) == x1")
update = each.assume("update", "x(t + 1) == x(t) - eta * (grad(x(t)) + noise(t))")
unbiased = each.assume("unbiased", "E[noise(t) | t - 1] == 0")
variance = each.assume("bounded variance", "E[norm(noise(t))**2 | t - 1] <= sigma**2")

pathwise = each.step(
    "descent on every path",
    "gap(t + 1) <= gap(t) - eta/2 * steepness(t) - (eta - L*eta**2) * inner(grad(x(t)), noise(t))"
    " + L*eta**2/2 * norm(noise(t))**2",
    by=[smooth.at(y="x(t)", z="x(t + 1)"), update],
)
descent = each.step(
    "descent in conditional mean",
    "0 <= E[gap(t + 1) | t - 1] <= gap(t) - eta/2 * steepness(t) + L*eta**2/2 * sigma**2",
    by=[pathwise, unbiased, variance],
)
bounds = each.step(
    "each term is dominated",
    "E[gap(t + 1) | t - 1] <= gap(t) + L*eta**2/2 * sigma**2"
    " and steepness(t) <= 2/eta * gap(t) + L*eta * sigma**2",
    by=[descent],
)
first = proof.step("the first gap", "gap(1) == Delta", by=[start])
finite = proof.for_each("t", "1 <= t <= T + 1").step(
    "the gaps have means", "E[gap(t)] >= 0", by=[first, bounds], induction="t"
)
recursion = each.step(
    "descent in the mean",
    "E[gap(t + 1)] + eta/2 * E[steepness(t)] <= E[gap(t)] + L*eta**2/2 * sigma**2",
    by=[finite, bounds, descent],
)
telescoped = proof.for_each("n", "0 <= n <= T").step(
    "telescoped",
    "E[gap(n + 1)] + eta/2 * sum(E[steepness(t)], t, 1, n) <= Delta + n * L*eta**2/2 * sigma**2",
    by=[first, finite, recursion],
    induction="n",
)
theorem = proof.step(
    "the rate",
    "sum(E[steepness(t)], t, 1, T) / T <= 2*Delta / (eta*T) + L*eta * sigma**2",
    by=[telescoped.at(n="T"), finite.at(t="T + 1")],
)

# One concrete problem shows that the assumptions can hold together. Each seed is 1 or -1.
instance = {
    "L": "1",
    "T": "3",
    "sigma": "1",
    "eta": "1/2",
    "Fmin": "0",
    "x1": "[1]",
    "F(y)": "norm(y)**2 / 2",
    "grad(y)": "y",
    "noise(t)": "[seed(t)]",
    "x(t)": "if(t <= 1, x1, x(t - 1) - eta * (x(t - 1) + noise(t - 1)))",
}
result = theorem.check(instance)
print(result)
raise SystemExit(result.verdict != "proved")
