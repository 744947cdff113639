"""Theorem 5.4: projected SGD on a Hölder-smooth function that need not be convex.

The Moreau envelope descends, as in the paper. But the distance to the proximal point is absorbed by AM-GM,
with a term that the paper discards, and not bounded by Lemma A.2.
"""

from hsgd_theory import stationarity
from hsgd_theory.bounds.nonconvex import NONCONVEX, NONCONVEX_PRINTED, rho
from hsgd_theory.parameters import L, nu, p
from proofs_checks.checking.proofs import Proof
from proofs_checks.lemmas import powers
from proofs_checks.paper.entries import Theorem, store, text
from proofs_checks.paper.theorems import envelopes
from proofs_checks.paper.theorems.descent import DRAWN, assume_hypotheses, bounded_below, telescope
from proofs_checks.paper.theorems.sgd import EXAMPLE, projected_sgd, towards

# Where the constant 3 comes from. D is the forward-backward envelope, r the proximal distance.
numbers = Proof(
    store=store("nonconvex-constants"),
    define={"gamma": "2*(p - 1)/p", "C": "(p - 1)/(p * rho1**(1/(p - 1)))"},
)
_orders = numbers.for_each("p", "1 < p <= 2")
_worst = _orders.step(
    "the worst order is 2",
    "3**((2 - p)/p) <= 4**((2 - p)/p) and (3/2 * 2**(p - 1))**(2/p) <= 3",
    by=[powers.increasing.at(a="3", b="4", q="(2 - p)/p")],
    cases=["p < 2"],
)
_weights = _orders.for_each("rho rho1", "rho > 0", "0 < rho1 <= 3/2 * rho")
_third = _weights.step(
    "the coefficient is a third or more",
    "(rho/rho1)**(2/p) / 2**gamma >= 1/3",
    by=[_worst, powers.increasing.at(a="2/3", b="rho/rho1", q="2/p")],
)
_absorbed = _weights.for_each("D r a", "D >= 0", "r > 0", "a >= C*D + (1 - gamma) * rho * r**p").step(
    "AM-GM",
    "rho * r**(p - 2) * a >= (rho/rho1)**(2/p) / 2**gamma * D**gamma >= D**gamma / 3",
    by=[powers.concave_tangent.at(x="C*D/gamma", m="rho * r**p", q="gamma"), _third],
    cases=["D > 0"],
)
_factors = _orders.step(
    "the printed factors",
    "1 <= (p/(p - 1))**gamma and 2**(2 - p)/p <= 2",
    by=[powers.increasing.at(a="1", b="p/(p - 1)", q="gamma")],
)
_larger = _orders.for_each("a b s m", "a >= 0", "b >= 0", "s > 0", "m <= 3 * (a + 2**(2 - p)/p * b)/s").step(
    "the printed constants are larger",
    "m <= 16 * (a + 2*b)/s <= 16 * (p/(p - 1))**gamma * (a + 2*b)/s",
    by=[_factors],
)

sgd = projected_sgd("nonconvex")
proof = sgd.proof.section(
    integers="n",
    functions=envelopes.FUNCTIONS,
    define={
        **envelopes.definitions(p, rho + L),
        "rho": text(rho),
        "penalty(distance)": text(stationarity.PENALTY.subs(nu, p)),
        "S(y)": "measure(fbe(y))",
        "C": "(p - 1)/(p * (rho + L)**(1/(p - 1)))",
        "r(y)": "norm(y - prox(y))",
        "along(y)": "inner(y - prox(y), grad(y))",
        "gap(t)": "moreau(x(t)) - Fstar",
        "progress(t)": "eta(t) * S(x(t))",
        "rate": "1/3",
        "noise": "2**(2 - p)/p * rho * G**p",
    },
)
assume_hypotheses(proof, NONCONVEX)
each, points = proof.for_each("t", "1 <= t <= T"), proof.for_each("y", "inside(y)")
bounded, initial = bounded_below(proof)
upper, lower = envelopes.upper_curvature(proof, "p"), envelopes.lower_curvature(proof, "p")
moreau, fbe = envelopes.moreau_envelope(proof), envelopes.forward_backward_envelope(proof)

# At any feasible point.
lemma = points.step(
    "the envelopes, by Lemma A.1",
    "moreau(y) <= F(y) - C * fbe(y)",
    by=[
        envelopes.descent.at(x="y", nu="p", rho="rho", rho1="rho + L", L="L"),
        *(upper, moreau.least, moreau.value, fbe.feasible, fbe.value),
    ],
)
sign = envelopes.not_negative(proof, fbe)
sandwich = points.step(
    "the Moreau envelope lies between F* and F",
    "Fstar <= moreau(y) <= F(y)",
    by=[moreau.value, moreau.feasible, bounded.at(y="prox(y)"), moreau.least.at(z="y")],
)
direction = points.step(
    "the gradient points away from the proximal point",
    "along(y) >= C * fbe(y) + (rho - ell)/p * r(y)**p >= C * fbe(y) + (2 - p)/p * rho * r(y)**p",
    by=[lemma, moreau.value, moreau.feasible, lower.at(z="prox(y)")],
)
gain = points.step(
    "the gain is a third of the measure",
    "rho * slope(y - prox(y), grad(y)) >= S(y)/3",
    by=[direction, sign, _absorbed.at(p="p", rho="rho", rho1="rho + L", D="fbe(y)", r="r(y)", a="along(y)")],
    cases=["r(y) > 0"],
)

# One step.
now = sgd.feasible.at(t="t")
anchor = each.step("the anchor is feasible", "inside(prox(x(t)))", by=[now, moreau.feasible])
conditional = towards(sgd, each, "prox(x(t))", [anchor])
candidate = each.step(
    "the old proximal point is a candidate",
    "0 <= gap(t + 1) <= F(prox(x(t))) - Fstar + rho/p * norm(x(t + 1) - prox(x(t)))**p",
    by=[
        anchor,
        sgd.feasible.at(t="t + 1"),
        sandwich.at(y="x(t + 1)"),
        moreau.value.at(y="x(t + 1)"),
        moreau.least.at(y="x(t + 1)", z="prox(x(t))"),
    ],
)
expected = each.step(
    "the envelope, in conditional mean",
    "E[gap(t + 1) | t - 1] <= F(prox(x(t))) - Fstar + rho/p * E[norm(x(t + 1) - prox(x(t)))**p | t - 1]",
    by=[candidate, conditional],
)
moved = each.step(
    "the envelope after a step",
    "E[gap(t + 1) | t - 1] <= gap(t) - eta(t) * rho * slope(x(t) - prox(x(t)), grad(x(t)))"
    " + noise * eta(t)**p",
    by=[expected, conditional, now, moreau.value.at(y="x(t)")],
)
descent = each.step(
    "descent",
    "E[gap(t + 1) | t - 1] + rate * progress(t) <= gap(t) + noise * eta(t)**p",
    by=[moved, now, gain.at(y="x(t)")],
)

# All steps.
signs = each.step(
    "gap and progress are not negative",
    "gap(t + 1) >= 0 and progress(t) >= 0",
    by=[candidate, now, sign.at(y="x(t)")],
)
first = proof.step("the first gap", "0 <= gap(1) <= Delta", by=[sgd.start, sandwich.at(y="x1"), initial])
theorem = proof.step(
    "the sharpened bound",
    f"{DRAWN} <= {text(NONCONVEX.expression)}",
    by=[telescope(proof, descent, signs, first)],
)
summed = proof.step("the steps' powers are not negative", "sum(eta(t)**p, t, 1, T) >= 0")
printed = proof.step(
    "the printed bound",
    f"{DRAWN} <= {text(NONCONVEX_PRINTED.expression)}",
    by=[
        theorem,
        summed,
        _larger.at(
            p="p", a="Delta", b="rho * G**p * sum(eta(t)**p, t, 1, T)", s="sum(eta(t), t, 1, T)", m=DRAWN
        ),
    ],
)

_INSTANCE = {
    **EXAMPLE,
    **envelopes.HILL,
    "T": "2",
    "x1": "[1/4]",
    "p": "2",
    "Fstar": "-1/2",
    "Delta": "15/32",
    "eta(t)": "1/t",
    "g(t)": "grad(x(t)) + 3 * seed(t) * x1",
}
ENTRIES = (
    Theorem(
        "theorem.nonconvex",
        NONCONVEX.source,
        "On a closed convex set, with both curvatures of order p, the mean stationarity measure at an "
        "iterate drawn in proportion to its step is at most 3 (Delta + (2^(2-p)/p) rho G^p sum eta_t^p) "
        "over sum eta_t.",
        theorem,
        origin="new",
        instance=_INSTANCE,
    ),
    Theorem(
        "theorem.nonconvex-printed",
        NONCONVEX_PRINTED.source,
        "The bound holds with its printed constants, which are larger than those of theorem.nonconvex.",
        printed,
        origin="printed",
        instance=_INSTANCE,
    ),
)
