"""Proposition 5.6, repaired: SGD on the slope along a unit vector e, in any dimension."""

from hsgd_theory.bounds.nonconvex_lower import H1, NONCONVEX_LOWER
from hsgd_theory.constructions import slope
from proofs_checks.checking.proofs import Proof
from proofs_checks.lemmas import powers
from proofs_checks.paper.entries import Theorem, line_of, store, text
from proofs_checks.paper.sections import lower

DOMAIN = [each for each in NONCONVEX_LOWER.domain if each.free_symbols <= H1.free_symbols]
NON_NEGATIVE = "forall t: 1 <= t < T => step(t) >= 0"
_SMOOTH = "0 <= slope(w) - slope(v) - inner(slope_grad(v), w - v) <= L/nu*norm(w - v)**nu"
SHAPE = f"(forall v, w: {_SMOOTH}) and (forall v: slope(u(1)) - slope(v) <= Delta)"

proof = Proof(
    store=store("nonconvex-lower"),
    vectors="e v w",
    integers="T t j",
    functions={"step(t)": "real", "u(t)": "vector"},
    define={
        "height(x)": text(slope.objective),
        "rate(x)": text(slope.gradient),
        "width": text(slope.width),
        "least": text(slope.minimum),
        "budget": text(slope.REPAIRED.budget),
        "slope(v)": "height(inner(e, v))",
        "slope_grad(v)": "rate(inner(e, v))*e",
        "spent(t)": "sum(step(j), j, 1, t - 1)",
    },
)
proof.assume("parameters of the slope", " and ".join([*map(text, DOMAIN), "T >= 1"]))
# An assumption made in a section of its own is seen only by the steps that cite it.
_accuracy = proof.section().assume("the accuracy is small for the slope", text(H1))
_direction = proof.section().assume("a unit direction", "norm(e) == 1")
instance = proof.section().assume(
    "the repaired slope", f"s == {text(slope.REPAIRED.s)} and y == {text(slope.REPAIRED.y)}"
)
_slope = proof.section()
_slope.step("the rate and the kink", "s > eps and s > 0 and y >= 0", by=[instance], always=True)
_steps = _slope.for_each("t", "1 <= t < T")
_start = _slope.assume("start on the slope", "u(1) == 0*e")
_update = _steps.assume("update on the slope", "u(t + 1) == u(t) - step(t)*slope_grad(u(t))")

# The shape.
_on_the_line = line_of(lower.ENTRIES, "lower.slope-shape")
_points, _pairs = _slope.for_each("v"), _slope.for_each("v w")
_cauchy = _points.step("Cauchy-Schwarz", "abs(inner(e, v)) <= norm(e)*norm(v)")
_APART = "abs(inner(e, w) - inner(e, v))"
_closer = _pairs.step(
    "coordinates are closer than points",
    f"{_APART} <= norm(w - v) and {_APART}**nu <= norm(w - v)**nu",
    by=[_direction, _cauchy.at(v="w - v"), powers.increasing.at(a=_APART, b="norm(w - v)", q="nu")],
)
_smooth = _pairs.step(
    "the slope is convex and Hölder smooth",
    _SMOOTH,
    by=[_closer, _on_the_line.at(x="inner(e, v)", w="inner(e, w)")],
)
lipschitz = _points.step(
    "the slope is Lipschitz",
    "norm(slope_grad(v)) <= s",
    by=[_direction, _on_the_line.at(x="inner(e, v)", w="0")],
)
_floor = _slope.for_each("x").step(
    "the slope levels off",
    "height(x) >= least",
    by=[powers.convex_tangent.at(x="x - y", m="width", q="nu")],
)
_ratio = proof.step("a power of 3/4", "(3/4)**(nu/(nu - 1)) <= (3/4)**2")
_drops = _slope.step(
    "the drops of the straight and the curved part",
    "s*y == 9*Delta/16 and s*width - L/nu*width**nu <= (3/4)**(nu/(nu - 1))*Delta/2 <= 9*Delta/32",
    by=[instance, _accuracy, _ratio],
)
_least = _slope.step("the minimum is not negative", "least >= 0", by=[_drops])
_gap = _points.step(
    "the initial gap on the slope",
    "slope(u(1)) - slope(v) <= Delta",
    by=[_start, _least, _floor.at(x="inner(e, v)")],
)
shape = _slope.step("the shape of the slope", SHAPE, by=[_smooth, _gap])

# The run.
_straight = _steps.for_each("", "inner(e, u(t)) <= y").step(
    "one step on the straight part",
    "inner(e, u(t + 1)) == inner(e, u(t)) + s*step(t)",
    by=[_direction, _update],
)
_kink = _slope.step("the kink is at the budget", "y == s*budget", by=[instance])
_POSITION = "spent(t) <= budget => inner(e, u(t)) == s*spent(t)"
_within = _steps.for_each("", "step(t) >= 0", "spent(t + 1) <= budget", _POSITION).step(
    "one step within the budget",
    "spent(t) <= budget and inner(e, u(t)) <= y and inner(e, u(t + 1)) == s*spent(t + 1)",
    by=[_straight, _kink],
)
_visited = _slope.for_each("", NON_NEGATIVE).for_each("t", "1 <= t <= T")
_position = _visited.step("the position within the budget", _POSITION, by=[_start, _within], induction="t")
moving = _visited.for_each("", "spent(t) <= budget").step(
    "not stationary within the budget",
    "inner(e, u(t)) <= y and norm(slope_grad(u(t))) > eps",
    by=[_position, _kink, _direction],
)

lemma = _slope.step(
    "Proposition 5.6, repaired",
    f"{SHAPE} and (forall v: norm(slope_grad(v)) <= s) "
    "and (forall t: 1 <= t <= T and spent(t) <= budget => norm(slope_grad(u(t))) > eps)",
    by=[_slope.assume("non-negative steps", NON_NEGATIVE), shape, lipschitz, moving],
)

# The steps pass the kink, and reach the curved part.
INSTANCE = {
    "nu": "2",
    "L": "1",
    "Delta": "1/8",
    "eps": "1/10",
    "T": "5",
    "s": "3/20",
    "y": "15/32",
    "e": "[3/5, 4/5]",
    "step(t)": "t/2",
    "u(t)": "if(t <= 1, 0*e, u(t - 1) - step(t - 1)*min(0, max(-s, inner(e, u(t - 1)) - y - s))*e)",
}

ENTRIES = (
    Theorem(
        "lemma.slope-instance",
        "Proposition 5.6, repaired",
        "The slope of rate 3 eps/2 is convex, Hölder smooth and Lipschitz, with an initial gap of at most "
        "Delta. SGD with any non-negative steps is not stationary on it while they sum to at most "
        "Delta/(4 eps^2).",
        lemma,
        origin="repaired",
        instance=INSTANCE,
    ),
)
