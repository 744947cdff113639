"""Inequalities between powers of numbers."""

from pathlib import Path

from proofs_checks.checking.proofs import Proof

__all__ = [
    "concave_tangent",
    "convex_tangent",
    "decreasing",
    "increasing",
    "negative_tangent",
    "subadditive",
    "young",
]

proof = Proof(store=Path(__file__).with_name("certificates") / "powers.json")

young = proof.for_each("a b w", "a >= 0", "b >= 0", "0 < w < 1").step(
    "weighted AM-GM", "a**w * b**(1 - w) <= w*a + (1 - w)*b"
)
subadditive = proof.for_each("a b q", "a >= 0", "b >= 0", "0 < q <= 1").step(
    "a concave power is subadditive", "(a + b)**q <= a**q + b**q"
)
concave_tangent = proof.for_each("x m q", "x >= 0", "m > 0", "0 < q <= 1").step(
    "a concave power lies below its tangent", "x**q <= m**q + q * m**(q - 1) * (x - m)"
)
convex_tangent = proof.for_each("x m q", "x >= 0", "m > 0", "q >= 1").step(
    "a convex power lies above its tangent", "x**q >= m**q + q * m**(q - 1) * (x - m)"
)
negative_tangent = proof.for_each("x m q", "x > 0", "m > 0", "q <= 0").step(
    "a negative power lies above its tangent", "x**q >= m**q + q * m**(q - 1) * (x - m)"
)
increasing = proof.for_each("a b q", "0 <= a <= b", "q > 0").step(
    "a positive power increases", "a**q <= b**q"
)
decreasing = proof.for_each("a b q", "0 < a <= b", "q <= 0").step(
    "a negative power decreases", "b**q <= a**q"
)
