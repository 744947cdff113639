"""The AdaGrad sum lemma, for any sequence: sum a_t / sqrt(a_1 + ... + a_t) <= 2 sqrt(a_1 + ... + a_T)."""

from proofs_checks import Proof

proof = Proof(integers="T t k n", functions={"a(t)": "real"}, define={"S(t)": "sum(a(k), k, 1, t)"})
proof.assume("length", "T >= 1")
proof.assume("first term", "a(1) > 0", always=True)
proof.for_each("t", "1 <= t <= T").assume("signs", "a(t) >= 0", always=True)

so_far = proof.for_each("n", "1 <= n <= T")
positive = so_far.step("the sums are positive", "S(n) > 0", induction="n")
one_term = proof.for_each("s b", "s >= 0", "b >= 0", "s + b > 0").step(
    "one term", "b / sqrt(s + b) <= 2 * (sqrt(s + b) - sqrt(s))"
)
increment = proof.for_each("n", "1 <= n < T").step(
    "the increment",
    "a(n + 1) / sqrt(S(n + 1)) <= 2 * (sqrt(S(n + 1)) - sqrt(S(n)))",
    by=[positive, one_term.at(s="S(n)", b="a(n + 1)")],
)
telescoped = so_far.step(
    "telescoped", "sum(a(t) / sqrt(S(t)), t, 1, n) <= 2 * sqrt(S(n))", by=[positive, increment], induction="n"
)
lemma = proof.step(
    "AdaGrad's sum", "sum(a(t) / sqrt(S(t)), t, 1, T) <= 2 * sqrt(S(T))", by=[telescoped.at(n="T")]
)

result = lemma.check({"T": "3", "a(t)": "t**2"})
print(result)
raise SystemExit(result.verdict != "proved")
