"""Projected SGD with an unbiased oracle of bounded p-th moment: the setting that the upper bounds share."""

from dataclasses import dataclass

from proofs_checks.checking.lines import Line
from proofs_checks.checking.proofs import Proof
from proofs_checks.lemmas import norms
from proofs_checks.paper.entries import store


@dataclass(frozen=True)
class Setting:
    """`each` states lines for the steps 1 to T, and `visited` for the iterates 1 to T + 1."""

    proof: Proof
    each: Proof
    visited: Proof
    start: Line
    update: Line
    unbiased: Line
    moment: Line
    feasible: Line
    nonexpansive: Line


def projection(proof: Proof) -> tuple[Line, Line]:
    """What defines `proj`, the projection on the closed convex set of the points that are `inside`."""
    lands = proof.for_each("y").assume("the projection is in the set", "inside(proj(y))")
    pairs = proof.for_each("y z", "inside(z)")
    return lands, pairs.assume("the projection's inequality", "inner(y - proj(y), z - proj(y)) <= 0")


def projected_sgd(name: str) -> Setting:
    proof = Proof(
        store=store(name),
        vectors="y z x1",
        integers="T t",
        functions={
            "F(y)": "real",
            "grad(y)": "vector",
            "inside(y)": "truth",
            "proj(y)": "vector",
            "eta(t)": "real",
        },
        random={"x(t)": ("vector", "t - 1"), "g(t)": ("vector", "t")},
        define={"slope(y, z)": "if(norm(y) > 0, norm(y)**(p - 2), 0) * inner(y, z)"},
    )
    proof.assume("parameters", "1 < p <= 2 and G > 0 and T >= 1")
    each, visited = proof.for_each("t", "1 <= t <= T"), proof.for_each("t", "1 <= t <= T + 1")
    each.assume("non-negative steps", "eta(t) >= 0", always=True)
    start = proof.assume("start", "x(1) == x1 and inside(x1)")
    update = each.assume("update", "x(t + 1) == proj(x(t) - eta(t) * g(t))")
    unbiased = each.assume("unbiased", "E[g(t) | t - 1] == grad(x(t))")
    moment = each.assume("bounded moment", "E[norm(g(t))**p | t - 1] <= G**p")

    lands, obtuse = projection(proof)
    pairs = proof.for_each("y z", "inside(z)")
    closer = pairs.step(
        "Pythagoras", "norm(proj(y) - z)**2 + norm(y - proj(y))**2 <= norm(y - z)**2", by=[obtuse]
    )
    nonexpansive = pairs.step(
        "the projection is non-expansive",
        "norm(proj(y) - z) <= norm(y - z) and norm(proj(y) - z)**p <= norm(y - z)**p",
        by=[closer],
    )
    feasible = visited.step(
        "the iterates are feasible", "inside(x(t))", by=[start, update, lands], induction="t"
    )
    return Setting(proof, each, visited, start, update, unbiased, moment, feasible, nonexpansive)


def towards(sgd: Setting, each: Proof, anchor: str, inside: list[Line]) -> Line:
    """One step of the distance to a feasible point that is known before the step, in conditional mean."""
    before, after = f"x(t) - {anchor}", f"x(t + 1) - {anchor}"
    pathwise = each.step(
        "one step, on every path",
        f"norm({after})**p <= norm({before})**p - p * eta(t) * slope({before}, g(t))"
        " + 2**(2 - p) * eta(t)**p * norm(g(t))**p",
        by=[
            *inside,
            sgd.update,
            sgd.nonexpansive.at(y="x(t) - eta(t) * g(t)", z=anchor),
            norms.expansion.at(v=before, w="-eta(t) * g(t)"),
        ],
    )
    return each.step(
        "one step, in conditional mean",
        f"E[norm({after})**p | t - 1] <= norm({before})**p - p * eta(t) * slope({before}, grad(x(t)))"
        " + 2**(2 - p) * eta(t)**p * G**p",
        by=[pathwise, sgd.unbiased, sgd.moment],
    )


# A parabola on [-1, 1], with noise of either sign: eight paths.
EXAMPLE = {
    "p": "3/2",
    "G": "2",
    "T": "3",
    "x1": "[1]",
    "xstar": "[0]",
    "F(y)": "norm(y)**2 / 2",
    "grad(y)": "y",
    "inside(y)": "norm(y) <= 1",
    "proj(y)": "y / max(1, norm(y))",
    "eta(t)": "2/t",
    "g(t)": "x(t) + seed(t) * x1 / 2",
    "x(t)": "if(t <= 1, x1, proj(x(t - 1) - eta(t - 1) * g(t - 1)))",
}
