"""SGD on the bowl of Proposition 5.7, in any dimension, against the two-point oracle built for each step."""

from hsgd_theory.bounds.nonconvex_lower import H1, H2, NONCONVEX_LOWER, r_eps, tau
from hsgd_theory.constructions import two_point
from hsgd_theory.schedules import POLYNOMIAL
from proofs_checks.checking.lines import Line
from proofs_checks.lemmas import powers
from proofs_checks.paper import shapes
from proofs_checks.paper.entries import line_of, text
from proofs_checks.paper.sections import lower
from proofs_checks.paper.sections import two_point as section
from proofs_checks.paper.theorems import slope

proof = slope.proof.section(
    random={
        "x(t)": ("vector", "t - 1"),
        "low(t)": ("real", "t - 1"),
        "high(t)": ("real", "t - 1"),
        "coin(t)": ("real", "t"),
        "g(t)": ("vector", "t"),
    },
    define={
        "F(r)": text(two_point.objective),
        "dF(r)": text(two_point.gradient),
        "tau(eta)": text(tau),
        "r_eps": text(r_eps),
        "noisy(r, eta)": text(two_point.is_noisy),
        "exact(r, eta)": text(~two_point.is_noisy),
        "g_minus(r, eta)": text(two_point.g_minus),
        "g_plus(r, eta)": text(two_point.g_plus),
        "plus(r, eta)": text(two_point.probability_plus),
        "along(v, length)": "if(norm(v) > 0, length/norm(v), 0)*v",
        "bowl(v)": "F(norm(v))",
        "bowl_grad(v)": "along(v, dF(norm(v)))",
        "radius(t)": "norm(x(t))",
        "heads(t)": "if(coin(t) <= 0, 1, 0)",
        "mix(chance, a, b)": "a + chance*(b - a)",
    },
)
_others = [
    each
    for each in (*NONCONVEX_LOWER.domain, *NONCONVEX_LOWER.hypotheses)
    if each not in (*slope.DOMAIN, H1, H2)
]
proof.assume("the other parameters", " and ".join(map(text, _others)))
_accuracy = proof.section().assume("the accuracy is small for the bowl", text(H2))
_each = proof.for_each("t", "1 <= t < T")
steps = _each.assume("polynomial steps", f"step(t) == {text(POLYNOMIAL)}")
_each.step("the steps are positive", "step(t) > 0", by=[steps], always=True)
_start = proof.assume("start on the bowl", f"radius(1) == {text(two_point.start)}")
_update = _each.assume("update on the bowl", "x(t + 1) == x(t) - step(t)*g(t)")
_oracle = _each.assume("the oracle tosses a coin", "g(t) == along(x(t), if(coin(t) <= 0, high(t), low(t)))")
_AT = "radius(t), step(t)"
_noisy = _each.for_each("", f"noisy({_AT})").assume(
    "the oracle's two values",
    f"low(t) == g_minus({_AT}) and high(t) == g_plus({_AT}) and E[heads(t) | t - 1] == plus({_AT})",
)
_exact = _each.for_each("", f"exact({_AT})").assume(
    "the exact oracle elsewhere", "low(t) == dF(radius(t)) and high(t) == dF(radius(t))"
)

# The bowl.
_SMOOTH = "0 <= bowl(w) - bowl(v) - inner(bowl_grad(v), w - v) <= L/nu*norm(w - v)**nu"
_smooth = proof.for_each("v w").step(
    "the bowl is convex and Hölder smooth",
    _SMOOTH,
    by=[line_of(section.ENTRIES, "two-point.smooth").at(x="v", y="w")],
)
_radii = proof.for_each("r", "r >= 0")
_capped = _radii.step("the gradient is capped", "0 <= dF(r) <= G/2")
_gradient = proof.for_each("v").step(
    "the gradient's norm",
    "norm(bowl_grad(v)) == dF(norm(v))",
    by=[_capped.at(r="norm(v)")],
    cases=["norm(v) > 0"],
)
_bounded = proof.for_each("v").step(
    "the bowl is Lipschitz", "norm(bowl_grad(v)) <= G", by=[_gradient, _capped.at(r="norm(v)")]
)
_bottom = proof.for_each("v").step("the bottom", "bowl(v) >= F(0)", by=[_smooth.at(v="0*v", w="v")])
_first = proof.step(
    "the start",
    "bowl(x(1)) - F(0) <= Delta and dF(radius(1)) > eps",
    by=[_accuracy, _start, line_of(lower.ENTRIES, "lower.start")],
)
_gap = proof.for_each("v").step(
    "the initial gap on the bowl", "bowl(x(1)) - bowl(v) <= Delta", by=[_first, _bottom]
)
_outside = _radii.for_each("", "r > r_eps").step(
    "no stationary point outside r_eps",
    "dF(r) > eps",
    by=[shapes.smaller_base.at(a="r_eps**(nu - 1)", b="r**(nu - 1)", q="1/(nu - 1)")],
)
_inside = _radii.for_each("", "dF(r) > eps").step(
    "only stationary points inside r_eps",
    "r > r_eps",
    by=[powers.increasing.at(a="r", b="r_eps", q="nu - 1")],
    cases=["r > r_eps"],
)


# The oracle at one point, in numbers.
def _two_values(r: str, eta: str, low: str, high: str, chance: str) -> str:
    return (
        f"mix({chance}, {low}, {high}) == dF({r}) "
        f"and mix({chance}, abs({low})**p, abs({high})**p) <= G**p "
        f"and mix({chance}, abs({low} - dF({r}))**p, abs({high} - dF({r}))**p) <= sigma**p "
        f"and abs({r} - {eta}*{low}) >= min({r}, tau({eta})) "
        f"and abs({r} - {eta}*{high}) >= min({r}, tau({eta}))"
    )


_points = proof.for_each("r h", "r > 0", "h > 0")
_half = proof.step(
    "half the noise level",
    "(sigma/2)**p <= sigma**p",
    by=[powers.increasing.at(a="sigma/2", b="sigma", q="p")],
)
_when_noisy = _points.for_each("", "noisy(r, h)").step(
    "the oracle where it is noisy",
    _two_values("r", "h", "g_minus(r, h)", "g_plus(r, h)", "plus(r, h)"),
    by=[
        _half,
        *(
            line_of(section.ENTRIES, f"two-point.{name}").at(eta="h")
            for name in ("unbiased", "raw-moment", "central-moment")
        ),
    ],
)
_when_exact = _points.for_each("chance", "exact(r, h)").step(
    "the oracle where it is exact",
    _two_values("r", "h", "dF(r)", "dF(r)", "chance"),
    by=[_capped, powers.increasing.at(a="dF(r)", b="G", q="p")],
)
_coin = _each.step("a coin", "0 <= heads(t) <= 1", cases=["coin(t) <= 0"])
_chance = _each.step("the coin's chance", "integrable(heads(t), t - 1)", by=[_coin])
_CHANCE = "E[heads(t) | t - 1]"
_off_centre = _each.for_each("", "radius(t) > 0")
_values = _off_centre.step(
    "the oracle at the iterate",
    _two_values("radius(t)", "step(t)", "low(t)", "high(t)", _CHANCE),
    by=[
        _chance,
        _noisy,
        _exact,
        _when_noisy.at(r="radius(t)", h="step(t)"),
        _when_exact.at(r="radius(t)", h="step(t)", chance=_CHANCE),
    ],
    cases=[f"noisy({_AT})"],
)

# The run.
_landing = _off_centre.step(
    "a radial step",
    "radius(t + 1) == abs(radius(t) - step(t)*if(coin(t) <= 0, high(t), low(t)))",
    by=[_update, _oracle],
    cases=["coin(t) <= 0"],
)
_kept = _off_centre.step(
    "the step stays outside the radius",
    "radius(t + 1) >= min(radius(t), tau(step(t)))",
    by=[_landing, _values],
    cases=["coin(t) <= 0"],
)
_visited = proof.for_each("t", "1 <= t <= T")
_beyond = proof.step(
    "the start is outside r_eps", "radius(1) > r_eps > 0", by=[_first, _inside.at(r="radius(1)")]
)
_positive = _visited.step("the centre is never reached", "radius(t) > 0", by=[_beyond, _kept], induction="t")
HELD_OFF = "forall t: 1 <= t < T => tau(step(t)) > r_eps"
_held = proof.for_each("", HELD_OFF).for_each("t", "1 <= t <= T")
_still = _each.for_each("level", "0 < level < radius(t)", "level < tau(step(t))").step(
    "a step stays outside a smaller radius",
    "radius(t + 1) > level",
    by=[_kept],
    cases=["radius(t) <= tau(step(t))"],
)
_far = _held.step("eq. (17)", "radius(t) > r_eps", by=[_beyond, _still.at(level="r_eps")], induction="t")
STUCK = "forall t: 1 <= t <= T => surely(norm(bowl_grad(x(t))) > eps)"
stuck = proof.for_each("", HELD_OFF).step(
    "never stationary", STUCK, by=[_far, _gradient.at(v="x(t)"), _outside.at(r="radius(t)")]
)


# The oracle's moments.
def _drawn(name: str, quantity: str, low: str, high: str) -> Line:
    return _each.step(
        f"{name}, on every path",
        f"{quantity} == mix(heads(t), {low}, {high})",
        by=[_positive, _oracle],
        cases=["coin(t) <= 0"],
    )


def _moment(name: str, vector: str, centre: str, limit: str) -> Line:
    low, high = (f"abs({value} - {centre})**p" for value in ("low(t)", "high(t)"))
    power = f"norm({vector})**p"
    mixed = _each.step(
        f"{name} of the two values", f"mix({_CHANCE}, {low}, {high}) <= {limit}**p", by=[_positive, _values]
    )
    return _each.step(
        name, f"E[{power} | t - 1] <= {limit}**p", by=[_chance, _drawn(name, power, low, high), mixed]
    )


_VECTORS = "along(x(t), low(t))", "along(x(t), high(t))"
_mean = _each.step(
    "the oracle's mean",
    f"E[g(t) | t - 1] == mix({_CHANCE}, {', '.join(_VECTORS)})",
    by=[_chance, _drawn("the oracle", "g(t)", *_VECTORS)],
)
_centred = _each.step(
    "the mean of the two values", f"dF(radius(t)) == mix({_CHANCE}, low(t), high(t))", by=[_positive, _values]
)
_moments = [
    _each.step(
        "the oracle is unbiased", "E[g(t) | t - 1] == bowl_grad(x(t))", by=[_positive, _mean, _centred]
    ),
    _moment("the raw moment", "g(t)", "0", "G"),
    _moment("the central moment", "g(t) - bowl_grad(x(t))", "dF(radius(t))", "sigma"),
]
_MOMENTS = (
    "E[g(t) | t - 1] == bowl_grad(x(t)) and E[norm(g(t))**p | t - 1] <= G**p "
    "and E[norm(g(t) - bowl_grad(x(t)))**p | t - 1] <= sigma**p"
)

ADMISSIBLE = (
    f"(forall v, w: {_SMOOTH}) and (forall v: norm(bowl_grad(v)) <= G) "
    f"and (forall v: bowl(x(1)) - bowl(v) <= Delta) and (forall t: surely(1 <= t < T => {_MOMENTS}))"
)
admissible = proof.step("the bowl is admissible", ADMISSIBLE, by=[_smooth, _bounded, _gap, *_moments])
