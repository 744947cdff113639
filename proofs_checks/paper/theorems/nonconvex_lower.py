"""Theorem 5.5: before T1 the slope holds SGD off, and before T2 the bowl does."""

import sympy

from hsgd_theory.bounds.nonconvex_lower import NONCONVEX_LOWER, T1, T2
from hsgd_theory.parameters import T
from proofs_checks.paper.entries import Theorem, line_of, text
from proofs_checks.paper.sections import lower
from proofs_checks.paper.theorems import bowl, slope

# The formula with its edge cases. The language has no infinity, and T + 1 is as far above T as is needed.
_BOUND = sympy.Piecewise(
    *((value.subs(sympy.oo, T + 1), condition) for condition, value in NONCONVEX_LOWER.edge_cases),
    (NONCONVEX_LOWER.expression, True),
    evaluate=False,
)
proof = bowl.proof.section(define={"T1": text(T1), "T2": text(T2), "bound": text(_BOUND)})

_lipschitz = proof.for_each("v").step(
    "the slope's exact oracle meets the moment bound",
    "norm(slope_grad(v)) <= G",
    by=[slope.instance, slope.lipschitz],
)
_early = proof.for_each("", "T < T1")
_visited = _early.for_each("t", "1 <= t <= T")
_polynomial = _visited.step(
    "the sum of the steps", "spent(t) == sum(eta*j**(-decay), j, 1, t - 1)", by=[bowl.steps]
)
_budget = _visited.step(
    "before T1 the steps are within the budget",
    "spent(t) <= budget",
    by=[_polynomial, line_of(lower.ENTRIES, "lower.step-sum").at(T="t")],
)
_ON_THE_SLOPE = "forall t: 1 <= t <= T => norm(slope_grad(u(t))) > eps"
_on_the_slope = _early.step("before T1 the slope holds SGD off", _ON_THE_SLOPE, by=[_budget, slope.moving])

_decaying = proof.for_each("", "decay > 0", "T < T2").step(
    "before T2 the radii are large",
    bowl.HELD_OFF,
    by=[bowl.steps, line_of(lower.ENTRIES, "lower.threshold")],
)
_constant = proof.for_each("", "decay == 0", "tau(eta) > r_eps").step(
    "constant steps keep a large radius", bowl.HELD_OFF, by=[bowl.steps]
)
_late = proof.for_each("", "T < bound", "T >= T1")
_cases = _late.step(
    "the bound beyond T1",
    "(decay > 0 => T < T2) and (decay <= 0 => tau(eta) > r_eps)",
    cases=["decay > 0", "tau(eta) > r_eps"],
)
_held_off = _late.step(
    "beyond T1 the radii are large", bowl.HELD_OFF, by=[_cases, _decaying, _constant], cases=["decay > 0"]
)
_on_the_bowl = _late.step("beyond T1 the bowl holds SGD off", bowl.STUCK, by=[_held_off, bowl.stuck])

_EITHER = f"T < bound => ({_ON_THE_SLOPE}) or ({bowl.STUCK})"
_either = proof.step(
    "one instance holds SGD off", _EITHER, by=[_on_the_slope, _on_the_bowl], cases=["T < T1"]
)
theorem = proof.step(
    "Theorem 5.5",
    f"{slope.SHAPE} and (forall v: norm(slope_grad(v)) <= G) and {bowl.ADMISSIBLE} and ({_EITHER})",
    by=[slope.shape, _lipschitz, bowl.admissible, _either],
)

# On the bowl the radius stays 1/2, and each step flips the iterate with probability step(t)/2.
INSTANCE = {
    **slope.INSTANCE,
    "p": "2",
    "G": "4",
    "sigma": "4",
    "eta": "1",
    "decay": "1/2",
    "T": "4",
    "step(t)": "eta/sqrt(t)",
    "coin(t)": "seed(t)",
    "low(t)": "0",
    "high(t)": "1/step(t)",
    "g(t)": "2*if(coin(t) <= 0, high(t), low(t))*x(t)",
    "x(t)": "if(t <= 1, e/2, if(coin(t - 1) <= 0, -1, 1)*x(t - 1))",
}

ENTRIES = (
    Theorem(
        "theorem.nonconvex-lower",
        NONCONVEX_LOWER.source,
        "In any dimension, the slope and the bowl are convex, Hölder smooth and G-Lipschitz, with an initial "
        "gap of at most Delta and unbiased oracles that meet both moment bounds. For T < max(T1, T2), on one "
        "of them every iterate up to T has a gradient norm above eps, surely. The oracle may depend on "
        "the step's number: see two-point.one-oracle.",
        theorem,
        origin="printed",
        instance=INSTANCE,
        seeds={"0": "step(n)/2", "1": "1 - step(n)/2"},
    ),
)
