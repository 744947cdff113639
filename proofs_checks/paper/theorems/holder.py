"""Inequality (3), with the printed constant and with the sharp one."""

from hsgd_theory import holder
from proofs_checks.checking.proofs import Proof
from proofs_checks.lemmas import norms, powers
from proofs_checks.paper.entries import Theorem, store, text

proof = Proof(
    store=store("holder"),
    vectors="v w",
    define={
        "expansion(v, w, c)": "norm(v)**p + p * inner(v, w) / norm(v)**(2 - p) + c * norm(w)**p",
        "excess(r)": "(r - 1)**p - 1 + p*r",
        "turn(r)": "(r - 1)**(p - 1) + 1 - (p - 1)*r",
        "sharp": text(holder.sharp_constant),
    },
)
proof.assume("the range of p", "1 < p <= 2")
pairs = proof.for_each("v w", "norm(v) > 0")

printed = pairs.step(
    "eq. (3)", f"norm(v + w)**p <= expansion(v, w, {text(holder.constant)})", by=[norms.expansion]
)
power_mean = proof.for_each("v w").step(
    "the power mean", "norm(v + w)**p <= 2**(p - 1) * (norm(v)**p + norm(w)**p)", by=[norms.power_mean]
)

# The derivative of excess(r)/r**p has the sign of turn(r), which falls through 0 at s.
worst = proof.section()
root = holder.worst_ratio
worst.assume("the worst ratio is large", f"s >= {text(root.low)}")
equation = worst.assume("the worst ratio's equation", text(root.equation))
ratios = worst.for_each("r", "r >= 2")
falling = proof.for_each("r b", "2 <= r", "r <= b").step(
    "the turn falls",
    "(b - 1)**(p - 1) <= (r - 1)**(p - 1) + (p - 1) * (r - 1)**(p - 2) * (b - r)"
    " and (p - 1) * (r - 1)**(p - 2) * (b - r) <= (p - 1) * (b - r) and turn(b) <= turn(r)",
    by=[
        powers.concave_tangent.at(x="b - 1", m="r - 1", q="p - 1"),
        powers.decreasing.at(a="1", b="r - 1", q="p - 2"),
    ],
)
before = proof.for_each("r b", "2 <= r", "r <= b", "turn(b) >= 0")
after = proof.for_each("r b", "2 <= b", "b <= r", "turn(b) <= 0")
up = before.step("a positive turn", "turn(r) >= 0", by=[falling])
down = after.step("a negative turn", "turn(r) <= 0", by=[falling.at(r="b", b="r")])
rising = before.step("the ratio rises", "excess(r) / r**p <= excess(b) / b**p", by=[up])
sinking = after.step("the ratio falls", "excess(r) / r**p <= excess(b) / b**p", by=[down])
attained = worst.step("the excess at s", "excess(s) == sharp * s**p")
greatest = ratios.step(
    "the ratio peaks at s",
    "excess(r) / r**p <= excess(s) / s**p",
    by=[rising.at(b="s"), sinking.at(b="s")],
    cases=["r <= s"],
)
covered = ratios.step("the constant covers the excess", "excess(r) <= sharp * r**p", by=[greatest, attained])
holds = worst.for_each("v w", "norm(v) > 0").step(
    "the sharp constant suffices",
    "norm(v + w)**p <= expansion(v, w, sharp)",
    by=[norms.expansion_with.at(c="sharp"), covered.at(r="2"), covered.at(r="norm(w)/norm(v)")],
    cases=["norm(w)/norm(v) >= 2"],
)
needed = worst.for_each("v c", "norm(v) > 0", "c < sharp").step(
    "a smaller constant fails", "norm(v - s*v)**p > expansion(v, -s*v, c)", by=[attained]
)
sharp = worst.for_each("v w c", "norm(v) > 0").step(
    "eq. (3), sharp",
    "norm(v + w)**p <= expansion(v, w, sharp) and (c < sharp => norm(v - s*v)**p > expansion(v, -s*v, c))",
    by=[holds, needed],
)

ENTRIES = (
    Theorem(
        "holder.expansion",
        "eq. (3), extended",
        "Inequality (3) holds at v = 0 too, with no linear term. The theorems use this form, "
        "since an iterate may sit at the minimiser.",
        norms.expansion,
        instance={},
    ),
    Theorem(
        "holder.norm-power",
        "eq. (3)",
        "The p-th power of the norm exceeds its linearisation by at most 2^(2-p) norm(w)^p, "
        "in any dimension.",
        printed,
        instance={"p": "3/2"},
    ),
    Theorem(
        "holder.sharp-constant",
        "eq. (3), sharpened",
        "The constant (p - 1) s^(2-p) serves in every dimension, and any smaller one fails at w = -s v.",
        sharp,
        instance={"p": "3/2", "s": "(1 + (1 + sqrt(2))**2)"},
    ),
    Theorem(
        "holder.power-mean",
        "proof of Proposition 5.7",
        "The p-th power of the norm of a sum is at most 2^(p-1) times the sum of the powers.",
        power_mean,
        instance={"p": "3/2"},
    ),
)
