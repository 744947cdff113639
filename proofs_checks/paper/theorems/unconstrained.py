"""Theorem 5.4 on the whole space, where F itself descends and no lower curvature is needed."""

from hsgd_theory.bounds.nonconvex import NONCONVEX_UNCONSTRAINED
from proofs_checks.paper.entries import Theorem, text
from proofs_checks.paper.theorems.descent import DRAWN, assume_hypotheses, bounded_below, telescope
from proofs_checks.paper.theorems.envelopes import upper_curvature
from proofs_checks.paper.theorems.sgd import EXAMPLE, projected_sgd

sgd = projected_sgd("nonconvex-unconstrained")
proof = sgd.proof.section(
    integers="n",
    define={
        "gap(t)": "F(x(t)) - Fstar",
        "progress(t)": "eta(t) * norm(grad(x(t)))**2",
        "rate": "1",
        "noise": "L/p * G**p",
    },
)
assume_hypotheses(proof, NONCONVEX_UNCONSTRAINED)
each = proof.for_each("t", "1 <= t <= T")
everywhere = proof.for_each("y").assume("the set is the whole space", "inside(y)")
bounded, initial = bounded_below(proof)
upper = upper_curvature(proof, "p")

idle = proof.for_each("y").step(
    "the projection is idle", "proj(y) == y", by=[everywhere, sgd.nonexpansive.at(z="y")]
)
update = each.step("the plain update", "x(t + 1) == x(t) - eta(t) * g(t)", by=[sgd.update, idle])
now, after = everywhere.at(y="x(t)"), everywhere.at(y="x(t + 1)")
signs = each.step(
    "gap and progress are not negative", "gap(t + 1) >= 0 and progress(t) >= 0", by=[bounded, after]
)
pathwise = each.step(
    "one step, on every path",
    "0 <= gap(t + 1) <= gap(t) - eta(t) * inner(grad(x(t)), g(t)) + L/p * eta(t)**p * norm(g(t))**p",
    by=[signs, update, upper.at(y="x(t)", z="x(t + 1)"), now, after],
)
descent = each.step(
    "descent",
    "E[gap(t + 1) | t - 1] + progress(t) <= gap(t) + noise * eta(t)**p",
    by=[pathwise, sgd.unbiased, sgd.moment],
)
first = proof.step("the first gap", "0 <= gap(1) <= Delta", by=[sgd.start, bounded.at(y="x1"), initial])
theorem = proof.step(
    "the bound on the whole space",
    f"{DRAWN} <= {text(NONCONVEX_UNCONSTRAINED.expression)}",
    by=[telescope(proof, descent, signs, first)],
)

ENTRIES = (
    Theorem(
        "theorem.nonconvex-unconstrained",
        NONCONVEX_UNCONSTRAINED.source,
        "On the whole space, with upper curvature of order p alone, the mean squared gradient at an iterate "
        "drawn in proportion to its step is at most (Delta + (L/p) G^p sum eta_t^p)/sum eta_t.",
        theorem,
        origin="new",
        # A well with a concave rim.
        instance=EXAMPLE
        | {
            "T": "2",
            "L": "3",
            "Delta": "1/2",
            "Fstar": "-1",
            "F(y)": "-1/(1 + norm(y)**2)",
            "grad(y)": "2*y/(1 + norm(y)**2)**2",
            "inside(y)": "true",
            "proj(y)": "y",
            "g(t)": "grad(x(t)) + seed(t) * x1",
        },
    ),
)
