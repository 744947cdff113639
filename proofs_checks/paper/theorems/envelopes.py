"""Lemmas A.1 and A.2: the Moreau envelope and its proximal point, against the forward-backward envelope."""

from dataclasses import dataclass

import sympy

from hsgd_theory import stationarity
from hsgd_theory.parameters import nu
from proofs_checks.checking.lines import Line
from proofs_checks.checking.proofs import Proof
from proofs_checks.lemmas import norms
from proofs_checks.paper.entries import Theorem, store, text

FUNCTIONS = {
    "F(y)": "real",
    "grad(y)": "vector",
    "inside(y)": "truth",
    "prox(y)": "vector",
    "moreau(y)": "real",
    "best(y)": "vector",
    "fbe(y)": "real",
}


def definitions(order: sympy.Expr, weight: sympy.Expr) -> dict[str, str]:
    """Definition 5.3 with the given nu and rho."""
    values = {nu: order, stationarity.rho: weight}
    return {
        "model_penalty(distance)": text(stationarity.PENALTY.subs(values)),
        "model(y, z)": "inner(grad(y), z - y) + model_penalty(norm(z - y))",
        "from_model(least_model)": text(stationarity.ENVELOPE.subs(values)),
        "measure(envelope)": text(stationarity.MEASURE.subs(values)),
    }


def upper_curvature(proof: Proof, order: str) -> Line:
    return proof.for_each("y z", "inside(y)", "inside(z)").assume(
        "upper curvature", f"F(z) - F(y) - inner(grad(y), z - y) <= L/{order} * norm(z - y)**{order}"
    )


def lower_curvature(proof: Proof, order: str) -> Line:
    return proof.for_each("y z", "inside(y)", "inside(z)").assume(
        "lower curvature", f"F(z) - F(y) - inner(grad(y), z - y) >= -ell/{order} * norm(z - y)**{order}"
    )


def convex_set(proof: Proof) -> Line:
    return proof.for_each("y z s", "inside(y)", "inside(z)", "0 <= s <= 1").assume(
        "the set is convex", "inside(y + s * (z - y))"
    )


@dataclass(frozen=True)
class Envelope:
    """The assumptions that define an envelope: its minimiser is feasible and best, and gives its value."""

    feasible: Line
    least: Line
    value: Line


def moreau_envelope(proof: Proof) -> Envelope:
    """`moreau(y)` and `prox(y)`, for the proof's `penalty`."""
    points = proof.for_each("y", "inside(y)")
    return Envelope(
        points.assume("the proximal point is feasible", "inside(prox(y))"),
        points.for_each("z", "inside(z)").assume(
            "no point beats the proximal point",
            "F(prox(y)) + penalty(norm(prox(y) - y)) <= F(z) + penalty(norm(z - y))",
        ),
        points.assume("the Moreau envelope", "moreau(y) == F(prox(y)) + penalty(norm(prox(y) - y))"),
    )


def forward_backward_envelope(proof: Proof) -> Envelope:
    """`fbe(y)` and `best(y)`, the minimiser of the model, for a proof with the `definitions`."""
    points = proof.for_each("y", "inside(y)")
    return Envelope(
        points.assume("the model's minimiser is feasible", "inside(best(y))"),
        points.for_each("z", "inside(z)").assume(
            "no point beats the model's minimiser", "model(y, best(y)) <= model(y, z)"
        ),
        points.assume("the forward-backward envelope", "fbe(y) == from_model(model(y, best(y)))"),
    )


def not_negative(proof: Proof, fbe: Envelope) -> Line:
    return proof.for_each("y", "inside(y)").step(
        "the envelope is not negative", "fbe(y) >= 0", by=[fbe.least.at(z="y"), fbe.value]
    )


proof = Proof(
    store=store("envelopes"),
    vectors="x y z v",
    functions=FUNCTIONS,
    define={
        **definitions(nu, sympy.Symbol("rho1")),
        "penalty(distance)": text(stationarity.PENALTY),
        "C": "(nu - 1)/(nu * rho1**(1/(nu - 1)))",
        "r": "norm(prox(x) - x)",
        "pull": "inner(grad(prox(x)), x - prox(x))",
        "between(s)": "prox(x) + s * (x - prox(x))",
    },
)
proof.assume("parameters", "1 < nu <= 2 and L > 0 and rho > 0 and rho1 > 0")
upper = upper_curvature(proof, "nu")
moreau, fbe = moreau_envelope(proof), forward_backward_envelope(proof)

heavy = proof.section()
heavy.assume("the model's penalty is large", "rho1 >= rho + L")
heavy_points = heavy.for_each("x", "inside(x)")
through_best = heavy_points.step(
    "the model's minimiser is a candidate",
    "moreau(x) <= F(x) + inner(grad(x), best(x) - x) + (rho + L)/nu * norm(best(x) - x)**nu"
    " <= F(x) + model(x, best(x))",
    by=[
        fbe.feasible.at(y="x"),
        moreau.value.at(y="x"),
        moreau.least.at(y="x", z="best(x)"),
        upper.at(y="x", z="best(x)"),
    ],
)
least = proof.for_each("x", "inside(x)").step(
    "the model's least value", "model(x, best(x)) == -C * fbe(x)", by=[fbe.value.at(y="x")]
)
descent = heavy_points.step("Lemma A.1", "moreau(x) <= F(x) - C * fbe(x)", by=[through_best, least])

# The paper quotes the first-order condition at the proximal point. Here it comes from a step s towards x.
weakly_convex = proof.section(
    define={
        "shortfall": "rho * r**nu - pull",
        "K": "(L + 2**(2 - nu) * rho)/nu * r**nu",
        "small(d, k)": "(d/(d + k))**(1/(nu - 1))",
    }
)
weakly_convex.assume("the lower curvature's sign", "ell >= 0")
lower = lower_curvature(weakly_convex, "nu")
convex = convex_set(weakly_convex)
points = weakly_convex.for_each("x", "inside(x)")
nearer = weakly_convex.for_each("v s", "0 < s <= 1").step(
    "a step towards the centre",
    "norm(v - s*v)**nu <= (1 - nu*s + 2**(2 - nu) * s**nu) * norm(v)**nu",
    by=[norms.expansion.at(w="-s*v", p="nu")],
    cases=["norm(v) > 0"],
)
no_gain = points.for_each("s", "0 < s <= 1").step(
    "no step from the proximal point gains",
    "s * shortfall <= K * s**nu",
    by=[
        moreau.feasible.at(y="x"),
        convex.at(y="prox(x)", z="x"),
        moreau.least.at(y="x", z="between(s)"),
        upper.at(y="prox(x)", z="between(s)"),
        nearer.at(v="prox(x) - x"),
    ],
)
too_small = weakly_convex.for_each("d k", "d > 0", "k >= 0").step(
    "a small step would gain", "0 < small(d, k) <= 1 and small(d, k) * d > k * small(d, k)**nu"
)
first_order = points.step(
    "the first-order condition",
    "rho * r**nu <= pull",
    by=[too_small.at(d="shortfall", k="K"), no_gain.at(s="small(shortfall, K)")],
    cases=["shortfall > 0"],
)
monotone = points.step(
    "the gradient is nearly monotone",
    "pull <= inner(grad(x), x - prox(x)) + 2*ell/nu * r**nu",
    by=[moreau.feasible.at(y="x"), lower.at(y="x", z="prox(x)"), lower.at(y="prox(x)", z="x")],
)
candidate = points.step(
    "the proximal point is a candidate in the model",
    "inner(grad(x), x - prox(x)) <= C * fbe(x) + rho1/nu * r**nu",
    by=[moreau.feasible.at(y="x"), fbe.least.at(y="x", z="prox(x)"), least],
)
weakly_convex.assume("the proximal penalty is large", "rho > (rho1 + 2*ell)/nu")
distance = points.step(
    "Lemma A.2", "r**nu <= C * fbe(x)/(rho - (rho1 + 2*ell)/nu)", by=[first_order, monotone, candidate]
)

# The hill -y**2/2 on [-1, 1]. Its rho and rho1 are those of Theorem 5.4.
HILL = {
    "nu": "2",
    "L": "1",
    "ell": "1",
    "rho": "6",
    "rho1": "7",
    "inside(y)": "norm(y) <= 1",
    "proj(y)": "y / max(1, norm(y))",
    "F(y)": "-norm(y)**2 / 2",
    "grad(y)": "-y",
    "prox(y)": "proj(y * rho / (rho - 1))",
    "best(y)": "proj(y * (1 + 1/rho1))",
    "moreau(y)": "F(prox(y)) + rho/2 * norm(prox(y) - y)**2",
    "fbe(y)": "-2 * rho1 * (inner(grad(y), best(y) - y) + rho1/2 * norm(best(y) - y)**2)",
}
ENTRIES = (
    Theorem(
        "lemma.envelope-descent",
        "Lemma A.1",
        "For rho_1 >= rho + L, the Moreau envelope lies below F by a multiple of the forward-backward "
        "envelope.",
        descent,
        origin="printed",
        instance=HILL,
    ),
    Theorem(
        "lemma.prox-distance",
        "Lemma A.2",
        "For rho > (rho_1 + 2 ell)/nu, the forward-backward envelope bounds the distance to a proximal "
        "point. The printed proof has rho_1/p for rho_1/nu in one line.",
        distance,
        origin="printed",
        instance=HILL,
    ),
)
