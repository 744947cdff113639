"""Lemma A.3: the p-th moment of a sum of martingale differences, in every dimension."""

from proofs_checks.checking.proofs import Line, Proof
from proofs_checks.lemmas import norms, powers
from proofs_checks.paper.entries import Theorem, store

SLOPE = {"slope(v, w)": "if(norm(v) > 0, norm(v)**(p - 2), 0) * inner(v, w)"}

pointwise = Proof(store=store("martingale-step"), vectors="v w", define=SLOPE)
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


def moment_of_sum(proof: Proof, term: str, before: str, count: str, centred: Line, finite: Line) -> Line:
    """The p-th moment of `term` summed over i up to n, for every n up to `count`.

    `term` and the time `before` it are templates for the index. The proof needs the integers i and n, and
    `SLOPE`. By `centred` a term has mean 0 before it, and by `finite` its p-th moment exists. The steps are
    written into the caller's proof, since a cited line holds for all variables but not for all sequences.
    """
    partial, new = f"sum({term.format('i')}, i, 1, {{}})".format, term.format("n")
    old, slope = partial("n - 1"), f"slope({partial('n - 1')}, {new})"
    each, later = (proof.for_each("n", f"{start} <= n <= {count}") for start in (1, 2))
    fair = later.step(
        "the cross term is fair", f"E[{slope} | {before.format('n')}] == 0", by=[centred.at(i="n")]
    )
    grown = later.step(
        "one more term, on every path",
        f"norm({partial('n')})**p <= norm({old})**p + p * {slope} + 2**(2 - p) * norm({new})**p",
        by=[_expansion.at(v=old, w=new)],
    )
    bounded = later.step(
        "a partial sum is dominated",
        f"norm({partial('n')})**p <= 2**(p - 1) * (norm({old})**p + norm({new})**p)",
        by=[norms.power_mean.at(v=old, w=new)],
    )
    sums = each.step(
        "the partial sums have moments",
        f"integrable(norm({partial('n')})**p)",
        by=[bounded, finite, finite.at(i="1")],
        induction="n",
    )
    known = [finite.at(i="n"), sums.at(n="n - 1")]
    vanishes = later.step(
        "the cross term has mean 0", f"E[{slope}] == 0", by=[fair, _dominated.at(v=old, w=new), *known]
    )
    in_mean = later.step(
        "one more term, in mean",
        f"E[norm({partial('n')})**p] <= E[norm({old})**p] + 2**(2 - p) * E[norm({new})**p]",
        by=[grown, vanishes, sums.at(n="n"), *known],
    )
    first = f"E[norm({term.format('1')})**p]"
    alone = proof.step(
        "the first term", f"0 <= {first} <= 2**(2 - p) * {first}", by=[finite.at(i="1"), _constant]
    )
    return each.step(
        "the moment of the sum",
        f"E[norm({partial('n')})**p] <= 2**(2 - p) * sum(E[norm({term.format('i')})**p], i, 1, n)",
        by=[alone, in_mean, finite],
        induction="n",
    )


proof = Proof(store=store("martingale"), integers="N n i", random={"X(i)": ("vector", "i")}, define=SLOPE)
proof.assume("parameters", "1 <= p <= 2 and N >= 1")
terms = proof.for_each("i", "1 <= i <= N")
centred = terms.assume("martingale differences", "norm(E[X(i) | i - 1]) == 0")
finite = terms.assume("finite moments", "integrable(norm(X(i))**p)")
sharp = moment_of_sum(proof, "X({})", "{} - 1", "N", centred, finite)
signs = proof.step("the moments are not negative", "sum(E[norm(X(i))**p], i, 1, N) >= 0", by=[finite])
moment = proof.step(
    "Lemma A.3",
    "E[norm(sum(X(i), i, 1, N))**p] <= 2**(2 - p) * sum(E[norm(X(i))**p], i, 1, N)"
    " <= 2 * sum(E[norm(X(i))**p], i, 1, N)",
    by=[sharp.at(n="N"), signs, _constant],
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
