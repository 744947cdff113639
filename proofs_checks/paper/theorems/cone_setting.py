"""The ramp against a cone method: the part of Theorem 3.3 that holds for any independent symmetric noise.

The coefficient gamma_t is `weight(t)`. Each noise law has a flag, on which its assumptions are conditional.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from hsgd_theory.bounds.cone_lower import CONE_LOWER, theta
from hsgd_theory.constructions import cone
from proofs_checks.checking.lines import Line
from proofs_checks.checking.proofs import Proof
from proofs_checks.lemmas import powers
from proofs_checks.paper.entries import line_of, store, text
from proofs_checks.paper.sections import cone as section

_ramp = line_of(section.ENTRIES, "cone.ramp")

FLAGS = {name: name.replace("-", "_") for name in CONE_LOWER}

proof = Proof(
    store=store("cone-lower"),
    integers="T t n",
    functions={"weight(t)": "real", **dict.fromkeys(FLAGS.values(), "truth")},
    random={
        "xi(t)": ("real", "t"),
        "query(t)": ("real", "t - 1"),
        "g(t)": ("real", "t"),
        "output": ("real", "T"),
    },
    define={
        "F(x)": text(cone.objective),
        "dF(x)": text(cone.gradient),
        "xstar": text(cone.minimiser),
        "gap(x)": "F(x) - F(xstar)",
        "noise": "sum(weight(t)*xi(t), t, 1, T)",
        "large(t, z)": "if(abs(weight(t)*xi(t)) >= z, 1, 0)",
        "count(n, z)": "sum(large(t, z), t, 1, n)",
        "none(n, z)": "if(count(n, z) <= 0, 1, 0)",
        "expected(n, z)": "sum(E[large(t, z)], t, 1, n)",
    },
)

# About numbers alone.
_minkowski = proof.for_each("a b v p", "a > 0", "b > 0", "v >= 0", "p > 1").step(
    "convexity of the power",
    "(a + b*v)**p <= (a + b)**(p - 1)*(a + b*v**p)",
    by=[powers.convex_tangent.at(x=x, m="(a + b*v)/(a + b)", q="p") for x in ("1", "v")],
)
_triangle = proof.for_each("m v a scale", "-a <= m <= 0", "scale > 0").step(
    "the triangle inequality", "abs(m + scale*v) <= a + scale*abs(v)", cases=["v >= 0", "m + scale*v >= 0"]
)
_shifted = proof.for_each(
    "m v a scale unit p", "-a <= m <= 0", "a > 0", "scale > 0", "unit > 0", "p > 1"
).step(
    "a power of a sum",
    "abs(m + scale*v)**p <= (a + scale*abs(v))**p "
    "<= (a + scale*unit)**(p - 1)*(a + scale*unit**(1 - p)*abs(v)**p)",
    by=[
        _triangle,
        powers.increasing.at(a="abs(m + scale*v)", b="a + scale*abs(v)", q="p"),
        _minkowski.at(b="scale*unit", v="abs(v)/unit"),
    ],
)
_exponential = proof.for_each("m u q", "m <= exp(-u)", "q <= 1").step(
    "one more factor", "m*(1 - q) <= exp(-u)*(1 - q) <= exp(-(u + q))"
)
_likely = proof.for_each("m u delta", "m <= exp(-u)", "0 < delta <= 1/8", "u >= 8*delta").step(
    "a Poisson bound", "m*(1 + u) <= 1 and m <= 1 - 4*delta"
)

_common = CONE_LOWER["three-point"]
proof.assume("parameters", " and ".join(map(text, (*_common.domain, *_common.hypotheses))))
_each = proof.for_each("t", "1 <= t <= T")
weights = _each.assume("non-negative coefficients", "weight(t) >= 0")
total = proof.assume("the coefficients have a positive sum", "Gamma == sum(weight(t), t, 1, T) and Gamma > 0")
proof.step("their sum", "Gamma > 0", by=[total], always=True)
_oracle = _each.assume("oracle", "g(t) == dF(query(t)) + scale*xi(t)")
_output = proof.assume("cone output", "output == x1 - sum(weight(t)*g(t), t, 1, T)")
# Given the past, xi(t) has the mirror image of its own law: so it is independent of the past, and symmetric.
symmetric = _each.for_each("y").assume(
    "independent symmetric noise", "P[xi(t) >= y | t - 1] == P[xi(t) <= -y]"
)

# One large term makes the sum large.
_levels = proof.for_each("z", "z > 0")
_sign_lemma = _levels.cite("the sign lemma", "P[noise >= z] >= (1 - E[none(T, z)])/4", given=[symmetric])
_independent = proof.for_each(
    "z", "forall t: 1 <= t <= T => surely(E[large(t, z) | t - 1] == E[large(t, z)])"
)
_later = _independent.for_each("n", "0 <= n < T")
_counts = proof.for_each("z n", "n >= 0").step("a count is not negative", "count(n, z) >= 0")
_product = proof.for_each("z n", "0 <= n < T").step(
    "no large term, one step on",
    "none(n + 1, z) == none(n, z) - none(n, z)*large(n + 1, z)",
    by=[_counts],
    cases=["count(n, z) <= 0", "abs(weight(n + 1)*xi(n + 1)) >= z"],
)
_bounded = proof.for_each("z n", "n >= 0").step(
    "an indicator is bounded", "0 <= none(n, z) <= 1", cases=["count(n, z) <= 0"]
)
_finite = proof.for_each("z n t", "n >= 0").step(
    "so it is integrable", "integrable(none(n, z), t) and integrable(none(n, z))", by=[_bounded]
)
_known = proof.for_each("z n", "0 <= n < T", "integrable(large(n + 1, z), n)").step(
    "the earlier terms are known",
    "E[none(n + 1, z) | n] == none(n, z)*(1 - E[large(n + 1, z) | n])",
    by=[_product, _finite.at(n="n + 1", t="n")],
)
_conditional = _later.step(
    "no large term, given the past",
    "E[none(n + 1, z) | n] == none(n, z)*(1 - E[large(n + 1, z)])",
    by=[_known],
)
_factor = _later.step(
    "independence",
    "E[none(n + 1, z)] == E[none(n, z)]*(1 - E[large(n + 1, z)])",
    by=[_conditional, _finite],
)
_indicator = proof.for_each("z t").step(
    "a term is large or not", "0 <= large(t, z) <= 1", cases=["abs(weight(t)*xi(t)) >= z"]
)
_chance = proof.for_each("z t").step("a chance is at most 1", "E[large(t, z)] <= 1", by=[_indicator])
_maximum = _independent.for_each("n", "0 <= n <= T").step(
    "the law of the largest term",
    "E[none(n, z)] <= exp(-expected(n, z))",
    by=[_factor, _chance, _exponential.at(m="E[none(n, z)]", u="expected(n, z)", q="E[large(n + 1, z)]")],
    induction="n",
)
one_large_term = _independent.for_each("", "z > 0", "expected(T, z) >= 8*delta").step(
    "one large term is enough",
    "P[noise >= z] >= delta",
    by=[_sign_lemma, _maximum.at(n="T"), _likely.at(m="E[none(T, z)]", u="expected(T, z)")],
)

# The ramp. Its nearest minimiser is xstar.
_SHAPE = "0 <= F(y) - F(x) - dF(x)*(y - x) <= L/2*(y - x)**2 and gap(x) >= 0 and (x < xstar => gap(x) > 0)"
_ramps = proof.for_each("", "a > 0", "L > 0")
_slopes = _ramps.for_each("x").step("the slopes", "-a <= dF(x) <= 0", by=[_ramp.at(y="x")])
_shape = _ramps.for_each("x y").step(
    "the ramp is convex and smooth",
    _SHAPE,
    by=[_ramp],
)
_oracles = _ramps.for_each("t", "1 <= t <= T", "scale > 0")
_unbiased = _oracles.for_each("", "E[xi(t) | t - 1] == 0").step(
    "the oracle is unbiased", "E[g(t) | t - 1] == dF(query(t))", by=[_oracle]
)
_scaled = _oracles.for_each("unit", "unit > 0")
_pathwise = _scaled.step(
    "the oracle's power",
    "abs(g(t))**p <= (a + scale*unit)**(p - 1)*(a + scale*unit**(1 - p)*abs(xi(t))**p)",
    by=[_oracle, _slopes.at(x="query(t)"), _shifted.at(m="dF(query(t))", v="xi(t)")],
)
_moment = _scaled.for_each("", "E[abs(xi(t))**p | t - 1] == unit**p").step(
    "Minkowski's inequality", "E[abs(g(t))**p | t - 1] <= (a + scale*unit)**p", by=[_pathwise]
)

_term = _oracles.step(
    "one term of the output",
    "weight(t)*g(t) >= scale*(weight(t)*xi(t)) - a*weight(t)",
    by=[_oracle, weights, _slopes.at(x="query(t)")],
)
_summed = _ramps.for_each("", "scale > 0").step(
    "eq. (9)",
    "sum(weight(t)*g(t), t, 1, T) >= scale*noise - a*sum(weight(t), t, 1, T) "
    "and output <= x1 + a*Gamma - scale*noise",
    by=[_term, _output, total],
)
_far = _ramps.for_each("x", "1/L <= Gamma", "xstar <= R", "x <= xstar - R - a*Gamma").step(
    "the gap behind the start", "x < 0 and gap(x) >= a*R"
)
_events = _ramps.for_each(
    "z bound",
    "scale > 0",
    "1/L <= Gamma",
    "xstar <= R",
    "x1 == xstar - R",
    "scale*z >= 2*a*Gamma",
    "bound <= a*R",
)
_inclusion = _events.for_each("", "noise >= z").step(
    "large noise leaves a large gap", "gap(output) >= bound", by=[_summed, _far.at(x="output")]
)
_indicators = _events.step(
    "the two events",
    "0 <= if(noise >= z, 1, 0) <= if(gap(output) >= bound, 1, 0) <= 1",
    by=[_inclusion],
    cases=["noise >= z", "gap(output) >= bound"],
)
_event = _events.step("their probabilities", "P[gap(output) >= bound] >= P[noise >= z]", by=[_indicators])

# The instance, for noise whose p-norm is `unit` before scaling.
ADMISSIBLE = (
    f"x1 == xstar - R and (forall x, y: {_SHAPE}) and (forall t: 1 <= t <= T => "
    "surely(E[g(t) | t - 1] == dF(query(t)) and E[abs(g(t))**p | t - 1] <= G**p))"
)
MOMENTS = "E[xi(t) | t - 1] == 0 and E[abs(xi(t))**p | t - 1] == unit**p"
_PLACED = "a > 0 and scale > 0 and L > 0 and 1/L <= Gamma and xstar <= R and x1 == xstar - R"
_TUNED = f"{_PLACED} and a + scale*unit <= G and scale*theta*unit >= 2*a and bound <= a*R"
_tuning = proof.for_each(
    "theta unit bound",
    "theta > 0 and unit > 0 and a == G*theta/(2 + theta) and scale == 2*G/(2 + theta)/unit",
    "L == max(1/Gamma, a/R) and x1 == xstar - R and bound == a*R",
).step("the instance is tuned", _TUNED, cases=["1/Gamma <= a/R"])
_placed = proof.for_each("", _PLACED)
_admissible = _placed.for_each(
    "unit", "unit > 0", "a + scale*unit <= G", f"forall t: 1 <= t <= T => surely({MOMENTS})"
).step(
    "the instance is admissible",
    ADMISSIBLE,
    by=[_shape, _unbiased, _moment, powers.increasing.at(a="a + scale*unit", b="G", q="p")],
)
_reached = _placed.for_each(
    "ratio z bound", "scale*ratio >= 2*a", "z >= ratio*Gamma", "bound <= a*R", "P[noise >= z] >= delta"
).step("the gap is reached", "scale*z >= 2*a*Gamma and P[gap(output) >= bound] >= delta", by=[_event])


@dataclass(frozen=True)
class Conclusions:
    admissible: Line
    gap: Line


def with_law(name: str, section: Proof) -> Proof:
    """A view for one noise law, with its theta, its p-norm before scaling, and its bound."""
    formulas = {"theta": theta[name], "unit": cone.unit_norm[name], "bound": CONE_LOWER[name].expression}
    definitions = {head: text(body) for head, body in formulas.items()}
    return section.section(define=definitions).for_each("", FLAGS[name])


def conclude(
    name: str, law: Proof, *, signs: Line, moments: Line, level: str, event: Sequence[Line]
) -> Conclusions:
    """The theorem for one law.

    Args:
        signs: That theta and the p-norm are positive.
        event: That `level` is at least theta*unit*Gamma, and the noise reaches it with probability delta.
    """
    built = cone.REPAIRED[name]
    values = {"a": built.a, "L": built.L, "x1": built.start, "scale": built.scale}
    instance = law.assume(
        f"{name}: the instance", " and ".join(f"{head} == {text(value)}" for head, value in values.items())
    )
    tuned = law.step(
        f"{name}: the instance is tuned",
        _TUNED,
        by=[signs, instance, _tuning.at(theta="theta", unit="unit", bound="bound")],
    )
    admissible = law.step(
        f"{name}: admissible", ADMISSIBLE, by=[signs, tuned, moments, _admissible.at(unit="unit")]
    )
    gap = law.step(
        f"{name}: the gap",
        "P[gap(output) >= bound] >= delta",
        by=[*event, signs, tuned, _reached.at(ratio="theta*unit", z=level, bound="bound")],
    )
    return Conclusions(admissible, gap)
