"""The proofs whose stores release 0.1.0 wrote. Each returns its proof, its last line and an instance."""

from proofs_checks import Proof
from proofs_checks.lemmas import norms, powers


def halving(store):
    proof = Proof(store=store, integers="t n", functions={"a(t)": "real"})
    start = proof.assume("start", "a(1) <= 1")
    halves = proof.for_each("t", "t >= 1").assume("halving", "a(t + 1) <= a(t) / 2")
    line = proof.for_each("n", "n >= 1").step("decay", "a(n) <= 2/2**n", by=[start, halves], induction="n")
    return proof, line, {"a(t)": "2**(1 - t)"}


def with_lemmas(store):
    other = Proof()
    other.assume("large", "c >= 2")
    square = other.step("square", "c**2 >= 4")
    proof = Proof(store=store, vectors="x y", random={"X": ("real", "1")})
    proof.assume("parameters", "1 < q <= 2 and eps > 0 and norm(x) > 0")
    moment = proof.assume("moment", "E[X**2] <= eps")
    lines = [
        proof.step("mean", "E[2*X**2] <= 2*eps", by=[moment]),
        proof.step("far", "(eps + 2)**2 >= 4", by=[square.at(c="eps + 2")]),
        proof.step(
            "root", "(eps + 1)**(q/2) <= eps**(q/2) + 1", by=[powers.subadditive.at(a="eps", b="1", q="q/2")]
        ),
        proof.step(
            "expansion",
            "norm(x + y)**q <= norm(x)**q + q*inner(x, y)/norm(x)**(2 - q) + 2**(2 - q)*norm(y)**q",
            by=[norms.expansion.at(v="x", w="y", p="q")],
        ),
    ]
    square.check()
    return proof, proof.step("last", "E[2*X**2] <= 3*eps", by=lines), None
