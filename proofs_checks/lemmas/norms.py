"""Inequalities between norms, in every dimension."""

from pathlib import Path

from proofs_checks.checking.proofs import Proof
from proofs_checks.lemmas import powers

__all__ = ["expansion", "expansion_with", "power_mean", "triangle"]

proof = Proof(
    store=Path(__file__).with_name("certificates") / "norms.json",
    vectors="v w",
    define={
        # The derivative of norm(v)**p in the direction w, over p. It is 0 at v = 0.
        "slope(v, w, p)": "if(norm(v) > 0, norm(v)**(p - 2), 0) * inner(v, w)",
        "excess(s, p)": "(s - 1)**p - 1 + p*s",
    },
)

triangle = proof.for_each("v w").step("triangle inequality", "norm(v + w) <= norm(v) + norm(w)")

_midpoint = proof.for_each("a b p", "a >= 0", "b >= 0", "p >= 1").step(
    "midpoint convexity",
    "(a + b)**p <= 2**(p - 1) * (a**p + b**p)",
    by=[powers.convex_tangent.at(x=x, m="(a + b)/2", q="p") for x in "ab"],
    cases=["a > 0", "b > 0"],
)
power_mean = proof.for_each("v w p", "p >= 1").step(
    "power mean",
    "norm(v + w)**p <= (norm(v) + norm(w))**p <= 2**(p - 1) * (norm(v)**p + norm(w)**p)",
    by=[triangle, _midpoint.at(a="norm(v)", b="norm(w)")],
)

# Scaled to norm(v) = 1, the expansion is about the numbers s = norm(w), u = inner(v, w), y = norm(v + w).
_scaled = proof.for_each("y s u p", "y >= 0", "s >= 0", "-s <= u", "y**2 == 1 + 2*u + s**2", "1 < p <= 2")
_near = _scaled.step(
    "near", "y**p <= 1 + p*u + p/2 * s**2", by=[powers.concave_tangent.at(x="y**2", m="1", q="p/2")]
)
_long = proof.for_each("s p", "s >= 2", "1 < p <= 2")
_flatter = _long.step("flatter tangent", "(s - 1)**(p - 2) <= 1")
_far = _scaled.for_each("", "s >= 2").step(
    "far",
    "y**p <= (s - 1)**p + p * (s - 1)**(p - 2) * (u + s) <= 1 + p*u + excess(s, p)",
    by=[powers.concave_tangent.at(x="y**2", m="(s - 1)**2", q="p/2"), _flatter],
)

# So any constant c serves that covers the excess at 2 and at s.
_constant = proof.for_each("s p c", "0 <= s <= 2", "1 < p <= 2", "excess(2, p) <= c * 2**p").step(
    "the constant covers the near range", "p/2 * s**2 <= p * 2**(1 - p) * s**p <= c * s**p"
)
_both = _scaled.for_each("c", "excess(2, p) <= c * 2**p", "s >= 2 => excess(s, p) <= c * s**p").step(
    "both ranges", "y**p <= 1 + p*u + c * s**p", by=[_near, _far, _constant], cases=["s >= 2"]
)
_ratio = "(norm(w)/norm(v))"
_aligned = proof.for_each("v w", "norm(v) > 0").step("Cauchy-Schwarz", f"-{_ratio} <= inner(v, w)/norm(v)**2")
expansion_with = proof.for_each(
    "v w p c",
    "norm(v) > 0",
    "1 < p <= 2",
    "excess(2, p) <= c * 2**p",
    f"{_ratio} >= 2 => excess({_ratio}, p) <= c * {_ratio}**p",
).step(
    "expansion with any covering constant",
    "norm(v + w)**p <= norm(v)**p + p * inner(v, w) / norm(v)**(2 - p) + c * norm(w)**p",
    by=[_aligned, _both.at(y="norm(v + w)/norm(v)", s=_ratio, u="inner(v, w)/norm(v)**2")],
)
_slower = _long.step(
    "midpoint concavity",
    "(s - 1)**(p - 1) + 1 <= 2**(2 - p) * s**(p - 1)",
    by=[powers.concave_tangent.at(x=x, m="s/2", q="p - 1") for x in ("s - 1", "1")],
)
_excess = _long.step("the excess", "excess(s, p) <= 2**(2 - p) * s**p", by=[_slower])
expansion = proof.for_each("v w p", "1 < p <= 2").step(
    "expansion of a power of the norm",
    "norm(v + w)**p <= norm(v)**p + p * slope(v, w, p) + 2**(2 - p) * norm(w)**p",
    by=[expansion_with.at(c="2**(2 - p)"), _excess.at(s=_ratio)],
    cases=["norm(v) > 0", f"{_ratio} >= 2"],
)
