"""Lemma A.3, which is the library's inequality of von Bahr and Esseen with a rounder constant."""

from proofs_checks.checking.proofs import Proof
from proofs_checks.lemmas import martingales
from proofs_checks.paper.entries import Theorem, store

proof = Proof(store=store("martingale"), integers="N i", random={"X(i)": ("vector", "i")})
proof.assume("parameters", "1 <= p <= 2 and N >= 1")
terms = proof.for_each("i", "1 <= i <= N")
centred = terms.assume("martingale differences", "norm(E[X(i) | i - 1]) == 0")
finite = terms.assume("finite moments", "integrable(norm(X(i))**p)")
signs = proof.step("the moments are not negative", "sum(E[norm(X(i))**p], i, 1, N) >= 0", by=[finite])
constant = proof.step("the constant", "2**(2 - p) <= 2")
moment = proof.step(
    "Lemma A.3",
    "E[norm(sum(X(i), i, 1, N))**p] <= 2**(2 - p) * sum(E[norm(X(i))**p], i, 1, N)"
    " <= 2 * sum(E[norm(X(i))**p], i, 1, N)",
    by=[martingales.von_bahr_esseen.at(N="N", p="p"), centred, finite, signs, constant],
)

ENTRIES = (
    Theorem(
        "lemma.martingale-moment",
        "Lemma A.3",
        "For p in [1, 2], the p-th moment of a sum of martingale differences is at most twice the sum of "
        "theirs, and even 2^(2-p) times.",
        moment,
        origin="printed",
        # A walk in the plane that turns by its last sign.
        instance={"p": "3/2", "N": "3", "X(i)": "[seed(i), seed(i) * if(i > 1, 1 + seed(i - 1), 0)]"},
    ),
)
