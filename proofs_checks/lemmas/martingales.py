"""The p-th moment of a sum of martingale differences, in every dimension."""

from pathlib import Path

from proofs_checks.checking.proofs import Proof
from proofs_checks.lemmas import norms, powers

__all__ = ["von_bahr_esseen"]

_CERTIFICATES = Path(__file__).with_name("certificates")
# The derivative of norm(v)**p in the direction w, over p. It is 0 at v = 0.
_SLOPE = {"slope(v, w)": "if(norm(v) > 0, norm(v)**(p - 2), 0) * inner(v, w)"}

pointwise = Proof(store=_CERTIFICATES / "martingale_step.json", vectors="v w", define=_SLOPE)
_pairs = pointwise.for_each("v w p", "1 <= p <= 2")
_constant = pointwise.for_each("p", "1 <= p <= 2").step(
    "the constant",
    "1 <= 2**(2 - p) <= 2",
    by=[powers.increasing.at(a="1", b="2", q="2 - p")],
    cases=["p < 2"],
)
_young = pointwise.for_each("a b p", "a > 0", "b >= 0", "1 <= p <= 2").step(
    "Young's inequality", "a**(p - 1) * b <= a**p + b**p", by=[powers.convex_tangent.at(x="b", m="a", q="p")]
)
_dominated = _pairs.step(
    "the slope is dominated",
    "abs(slope(v, w)) <= norm(v)**p + norm(w)**p",
    by=[_young.at(a="norm(v)", b="norm(w)")],
    cases=["norm(v) > 0"],
)
_expansion = _pairs.step(
    "the expansion holds at p = 1 too",
    "norm(v + w)**p <= norm(v)**p + p * slope(v, w) + 2**(2 - p) * norm(w)**p",
    by=[norms.expansion, norms.triangle],
    cases=["p > 1", "norm(v) > 0"],
)

proof = Proof(
    store=_CERTIFICATES / "martingales.json",
    integers="N n i",
    random={"X(i)": ("vector", "i")},
    define={**_SLOPE, "S(n)": "sum(X(i), i, 1, n)"},
)
proof.assume("parameters", "1 <= p <= 2 and N >= 1")
_terms = proof.for_each("i", "1 <= i <= N")
_centred = _terms.assume("martingale differences", "norm(E[X(i) | i - 1]) == 0")
_finite = _terms.assume("finite moments", "integrable(norm(X(i))**p)")

_each, _later = (proof.for_each("n", f"{start} <= n <= N") for start in (1, 2))
_last = {"v": "S(n - 1)", "w": "X(n)"}
_fair = _later.step(
    "the cross term is fair", "E[slope(S(n - 1), X(n)) | n - 1] == 0", by=[_centred.at(i="n")]
)
_grown = _later.step(
    "one more term, on every path",
    "norm(S(n))**p <= norm(S(n - 1))**p + p * slope(S(n - 1), X(n)) + 2**(2 - p) * norm(X(n))**p",
    by=[_expansion.at(**_last)],
)
_bounded = _later.step(
    "a partial sum is dominated",
    "norm(S(n))**p <= 2**(p - 1) * (norm(S(n - 1))**p + norm(X(n))**p)",
    by=[norms.power_mean.at(**_last)],
)
_sums = _each.step(
    "the partial sums have moments",
    "integrable(norm(S(n))**p)",
    by=[_bounded, _finite, _finite.at(i="1")],
    induction="n",
)
_known = [_finite.at(i="n"), _sums.at(n="n - 1")]
_vanishes = _later.step(
    "the cross term has mean 0", "E[slope(S(n - 1), X(n))] == 0", by=[_fair, _dominated.at(**_last), *_known]
)
_in_mean = _later.step(
    "one more term, in mean",
    "E[norm(S(n))**p] <= E[norm(S(n - 1))**p] + 2**(2 - p) * E[norm(X(n))**p]",
    by=[_grown, _vanishes, _sums.at(n="n"), *_known],
)
_alone = proof.step(
    "the first term",
    "0 <= E[norm(X(1))**p] <= 2**(2 - p) * E[norm(X(1))**p]",
    by=[_finite.at(i="1"), _constant],
)
_partial = _each.step(
    "the moment of the sum",
    "E[norm(S(n))**p] <= 2**(2 - p) * sum(E[norm(X(i))**p], i, 1, n)",
    by=[_alone, _in_mean, _finite],
    induction="n",
)
von_bahr_esseen = proof.step(
    "von Bahr-Esseen",
    "E[norm(S(N))**p] <= 2**(2 - p) * sum(E[norm(X(i))**p], i, 1, N)",
    by=[_partial.at(n="N")],
)
