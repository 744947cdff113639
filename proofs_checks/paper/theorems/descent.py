"""What the bounds for non-convex functions share: a gap that is bounded below, and the sum of its descent."""

from hsgd_theory.formula import Formula
from hsgd_theory.parameters import G, T, p
from hsgd_theory.schedules import S
from proofs_checks.checking.lines import Line
from proofs_checks.checking.proofs import Proof
from proofs_checks.paper.entries import text

# The mean of `progress(t)/eta(t)` at an index t that is drawn in proportion to eta(t).
DRAWN = f"sum(E[progress(t)], t, 1, T) / {text(S)}"


def assume_hypotheses(proof: Proof, bound: Formula) -> None:
    """What the bound asks for beyond the setting of projected SGD."""
    constants = [relation for relation in bound.domain if not relation.has(p, G, T)]
    proof.assume("constants", " and ".join(map(text, constants)))
    for relation in bound.step_hypotheses:
        if relation.has(S):
            proof.assume("some step is positive", text(relation), always=True)


def bounded_below(proof: Proof) -> tuple[Line, Line]:
    lower = proof.for_each("y", "inside(y)").assume("lower bound", "F(y) >= Fstar")
    return lower, proof.assume("initial gap", "F(x1) - Fstar <= Delta")


def telescope(proof: Proof, descent: Line, signs: Line, initial: Line) -> Line:
    """The total mean progress, where the proof defines `gap(t)`, `progress(t)`, `rate` and `noise`.

    Args:
        descent: In conditional mean, the gap falls by `rate * progress(t)` less `noise * eta(t)**p`.
        signs: Neither the next gap nor the progress is negative.
        initial: The first gap lies between 0 and Delta.
    """
    each, room = proof.for_each("t", "1 <= t <= T"), "gap(t) + noise * eta(t)**p"
    dominated = each.step(
        "each term is dominated",
        f"0 <= E[gap(t + 1) | t - 1] <= {room} and 0 <= progress(t) <= ({room})/rate",
        by=[descent, signs],
    )
    first = proof.step("the first mean gap", "0 <= E[gap(1)] <= Delta", by=[initial])
    finite = proof.for_each("t", "1 <= t <= T + 1").step(
        "the gaps are integrable", "integrable(gap(t))", by=[first, dominated, signs], induction="t"
    )
    now, after = finite.at(t="t"), finite.at(t="t + 1")
    terms = each.step("the progress is integrable", "integrable(progress(t))", by=[now, dominated])
    tower = each.step(
        "the tower rule", "E[E[gap(t + 1) | t - 1]] == E[gap(t + 1)]", by=[now, after, dominated]
    )
    in_mean = each.step(
        "descent in mean",
        "E[gap(t + 1)] + rate * E[progress(t)] <= E[gap(t)] + noise * eta(t)**p",
        by=[descent, terms, tower, now],
    )
    telescoped = proof.for_each("n", "0 <= n <= T").step(
        "telescoped",
        "E[gap(n + 1)] + rate * sum(E[progress(t)], t, 1, n) <= Delta + noise * sum(eta(t)**p, t, 1, n)",
        by=[first, in_mean],
        induction="n",
    )
    last = proof.step("the last mean gap", "E[gap(T + 1)] >= 0", by=[finite.at(t="T + 1"), signs.at(t="T")])
    return proof.step(
        "the total progress",
        "rate * sum(E[progress(t)], t, 1, T) <= Delta + noise * sum(eta(t)**p, t, 1, T)",
        by=[telescoped.at(n="T"), last],
    )
