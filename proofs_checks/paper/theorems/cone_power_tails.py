"""Theorem 3.3 with Pareto or stable noise, whose weighted sums scale with the coefficients' alpha-norm."""

from hsgd_theory import noise
from hsgd_theory.bounds.cone_lower import CONE_LOWER
from hsgd_theory.parameters import alpha
from proofs_checks.checking.lines import Line
from proofs_checks.checking.proofs import Proof
from proofs_checks.lemmas import powers
from proofs_checks.paper.entries import text
from proofs_checks.paper.theorems import cone_setting as setting
from proofs_checks.paper.theorems import stable

proof = setting.proof.section(
    integers="j",
    define={
        "pareto_tail(z)": text(noise.pareto_tail),
        "stable_tail(z)": text(noise.stable_tail_lower),
        "K": text(noise.K),
        "powers": "sum(weight(t)**alpha, t, 1, T)",
    },
)


def _tail_index(name: str, law: Proof) -> Line:
    formula = CONE_LOWER[name]
    conditions = [each for each in (*formula.domain, *formula.hypotheses) if each.has(alpha)]
    return law.assume(f"{name}: tail index", " and ".join(map(text, conditions)))


# The alpha-norm of the coefficients.
_norms = proof.for_each("", "alpha > 1")
_tangent = _norms.for_each("t", "1 <= t <= T").step(
    "the tangent at the mean coefficient",
    "weight(t)**alpha >= (1 - alpha)*(Gamma/T)**alpha + alpha*(Gamma/T)**(alpha - 1)*weight(t)",
    by=[setting.weights, powers.convex_tangent.at(x="weight(t)", m="Gamma/T", q="alpha")],
)
_jensen = _norms.step(
    "Jensen's inequality",
    "powers >= T*(1 - alpha)*(Gamma/T)**alpha + alpha*(Gamma/T)**(alpha - 1)*sum(weight(t), t, 1, T)",
    by=[_tangent],
)
_power_means = _norms.step(
    "power means",
    "powers >= T**(1 - alpha)*Gamma**alpha > 0 and powers**(1/alpha) >= T**(1/alpha - 1)*Gamma",
    by=[
        _jensen,
        setting.total,
        powers.increasing.at(a="T**(1 - alpha)*Gamma**alpha", b="powers", q="1/alpha"),
    ],
)
_centred = proof.for_each("t", "1 <= t <= T", "integrable(abs(xi(t))**p, t - 1)").cite(
    "a symmetric law with a moment has mean zero", "E[xi(t) | t - 1] == 0", given=[setting.symmetric]
)

# Pareto noise. The level is above every coefficient, so each term reaches it with its power-law chance.
_pareto = setting.with_law("pareto", proof)
_pareto_index = _tail_index("pareto", _pareto)
_pareto_signs = _pareto.step("pareto: the signs", "alpha > p and unit > 0 and theta > 0", by=[_pareto_index])
_draws = _pareto.for_each("t", "1 <= t <= T")
_pareto_law = _draws.for_each("y", "y >= 1").assume(
    "pareto: law", "P[abs(xi(t)) >= y | t - 1] == 2*pareto_tail(y)"
)
_pareto_cited = _draws.cite(
    "the moment of the Pareto law",
    f"E[abs(xi(t))**p | t - 1] == {text(noise.pareto_moment)}",
    given=[_pareto_index, _pareto_law],
)
_pareto_moments = _draws.step(
    "pareto: the moments", setting.MOMENTS, by=[_pareto_index, _pareto_cited, _centred]
)
_one_power = _norms.for_each("j n", "1 <= j", "0 <= n <= T").step(
    "one power against their sum",
    "if(j <= n, weight(j)**alpha, 0) <= sum(weight(t)**alpha, t, 1, n)",
    by=[setting.weights],
    induction="n",
    cases=["j <= n", "j <= n + 1"],
)
_root = _norms.for_each("w z", "w >= 0", "z > 0", "w**alpha <= 8*delta*z**alpha").step(
    "taking a root",
    "w**alpha <= z**alpha and w <= z",
    by=[powers.increasing.at(a="w**alpha", b="z**alpha", q="1/alpha")],
    cases=["w > 0"],
)
_levels = _pareto.for_each("z", "z > 0", "8*delta*z**alpha == powers")
_terms = _levels.for_each("t", "1 <= t <= T")
_above = _terms.step(
    "pareto: the level is above each coefficient",
    "weight(t) <= z",
    by=[_pareto_index, setting.weights, _one_power.at(j="t", n="T"), _root.at(w="weight(t)")],
)
_divided = proof.for_each("z t", "z > 0", "weight(t) > 0").step(
    "dividing by a coefficient",
    "large(t, z) == if(abs(xi(t)) >= z/weight(t), 1, 0)",
    cases=["abs(weight(t)*xi(t)) >= z"],
)
_pareto_given = _terms.step(
    "pareto: the chance of a large term, given the past",
    "E[large(t, z) | t - 1] == weight(t)**alpha/z**alpha",
    by=[_pareto_index, setting.weights, _above, _divided, _pareto_law.at(y="z/weight(t)")],
    cases=["weight(t) > 0"],
)
_pareto_large = _terms.step(
    "pareto: the chance of a large term",
    "E[large(t, z) | t - 1] == E[large(t, z)] == weight(t)**alpha/z**alpha",
    by=[_pareto_given],
)
_pareto_count = _levels.step(
    "pareto: the expected number of large terms",
    "expected(T, z) == powers/z**alpha == 8*delta",
    by=[_pareto_index, _pareto_large],
)
_pareto_event = _levels.step(
    "pareto: the event", "P[noise >= z] >= delta", by=[_pareto_large, _pareto_count, setting.one_large_term]
)
_PARETO_LEVEL = "powers**(1/alpha)*(8*delta)**(-1/alpha)"
_pareto_level = _pareto.step(
    "pareto: the level",
    f"{_PARETO_LEVEL} >= theta*unit*Gamma and P[noise >= {_PARETO_LEVEL}] >= delta",
    by=[_pareto_index, _power_means, _pareto_event.at(z=_PARETO_LEVEL)],
)
pareto_conclusions = setting.conclude(
    "pareto",
    _pareto,
    signs=_pareto_signs,
    moments=_pareto_moments,
    level=_PARETO_LEVEL,
    event=[_pareto_level],
)

# Stable noise. The weighted sum has the law of one draw times the alpha-norm.
_stable = setting.with_law("stable", proof)
_stable_index = _tail_index("stable", _stable)
_draws = _stable.for_each("t", "1 <= t <= T")
_stable_law = _draws.assume("stable: law", stable.LAW)
_stable_signs = _stable.step(
    "stable: the constants",
    f"alpha > p and K > 0 and {text(noise.stable_moment)} > 0 and unit > 0 and theta > 0",
    by=[_stable_index, stable.moment_is_positive, stable.density_is_positive],
)
_stable_moments = _draws.step(
    "stable: the moments",
    setting.MOMENTS,
    by=[_stable_index, _stable_law, stable.moment, _stable_signs, _centred],
)
_stability = _stable.for_each("y").cite(
    "a weighted sum of stable draws is stable",
    "P[noise >= powers**(1/alpha)*y] == P[xi(1) >= y | 0]",
    given=[_stable_index, _stable_law, setting.weights, setting.total],
)
_QUANTILE = "(K/(4*alpha*delta))**(1/alpha)"
_quantile = proof.for_each("", "alpha > 1", "K > 0").step(
    "the stable quantile", f"stable_tail({_QUANTILE}) >= delta"
)
_STABLE_LEVEL = f"powers**(1/alpha)*{_QUANTILE}"
_stable_event = _stable.step(
    "stable: the event",
    f"P[noise >= {_STABLE_LEVEL}] >= delta",
    by=[
        _stable_index,
        _stable_signs,
        _stable_law.at(t="1"),
        _stability.at(y=_QUANTILE),
        stable.tail.at(z=_QUANTILE, t="1"),
        _quantile,
    ],
)
_stable_level = _stable.step(
    "stable: the level",
    f"{_STABLE_LEVEL} >= theta*unit*Gamma",
    by=[_stable_index, _stable_signs, _power_means],
)
stable_conclusions = setting.conclude(
    "stable",
    _stable,
    signs=_stable_signs,
    moments=_stable_moments,
    level=_STABLE_LEVEL,
    event=[_stable_level, _stable_event],
)
