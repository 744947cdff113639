"""Theorem 3.3 with three-point noise: the k heaviest terms are large whenever their noise is not zero."""

from hsgd_theory import noise
from hsgd_theory.constructions import cone
from proofs_checks.lemmas import power_sums
from proofs_checks.paper.entries import text
from proofs_checks.paper.theorems import cone_setting as setting

_ATOMS = [tuple(map(text, atom)) for atom in noise.three_point_atoms(cone.three_point_probability)]

proof = setting.proof.section(
    integers="k j",
    functions={"sorted(t)": "real"},
    define={
        "q": text(cone.three_point_probability),
        "size": _ATOMS[-1][0],
        "equals(v, c)": "if(v == c, 1, 0)",
        "at_least(w, level)": "if(w >= level, 1, 0)",
        "up(t)": "equals(xi(t), size)",
        "down(t)": "equals(xi(t), -size)",
    },
)
_law = setting.with_law("three-point", proof)
_draws = _law.for_each("t", "1 <= t <= T")
_values = _draws.assume("three-point: values", " or ".join(f"xi(t) == {value}" for value, _ in _ATOMS))
_chances = _draws.assume(
    "three-point: chances",
    " and ".join(f"P[xi(t) == {value} | t - 1] == {chance}" for value, chance in _ATOMS),
)
_rearranged = _law.assume(
    "three-point: a rearrangement of the coefficients",
    "sum(sorted(t), t, 1, T) == Gamma and (forall level: "
    "sum(at_least(sorted(t), level), t, 1, T) == sum(at_least(weight(t), level), t, 1, T))",
)
_downwards = _law.for_each("t j", "1 <= t <= j <= T").assume(
    "three-point: sorted downwards", "sorted(t) >= sorted(j)"
)
_index = _law.assume("three-point: k is an index", "1 <= k <= T")
_maximal = _draws.assume("three-point: k is the maximiser", "t**(1/p)*sorted(t) <= k**(1/p)*sorted(k)")

# The law's moments.
_mass = proof.for_each("v c", "c > 0", "v == -c or v == 0 or v == c")
_split = _mass.step(
    "a draw by its atoms",
    "v == c*(equals(v, c) - equals(v, -c)) and abs(v)**p == c**p*(equals(v, c) + equals(v, -c))",
)
_split_large = _mass.for_each("w level", "w >= 0", "level > 0").step(
    "a large term by its atoms",
    "if(abs(w*v) >= level*c, 1, 0) == at_least(w, level)*(equals(v, c) + equals(v, -c))",
    cases=["w >= level"],
)
_atoms = _draws.step(
    "three-point: a draw by its atoms",
    "xi(t) == size*(up(t) - down(t)) and abs(xi(t))**p == size**p*(up(t) + down(t))",
    by=[_index, _values, _split.at(v="xi(t)", c="size")],
)
_moments = _draws.step(
    "three-point: the moments",
    setting.MOMENTS,
    by=[_index, _chances, _atoms],
)
_signs = _law.step("three-point: the signs", "theta > 0")

# The level of a large term.
_under = _draws.step(
    "three-point: a coefficient against the maximum",
    "sorted(t) <= k**(1/p)*sorted(k)*t**(-1/p)",
    by=[_index, _maximal],
)
_under_sum = _law.step(
    "three-point: their sum against the maximum",
    "Gamma == sum(sorted(t), t, 1, T) <= k**(1/p)*sorted(k)*sum(t**(-1/p), t, 1, T)",
    by=[_index, _rearranged, _under],
)
_integral = proof.for_each("W total", "Gamma <= W*total", "0 <= total <= T**(1 - 1/p)/(1 - 1/p)").step(
    "the maximum against the sum", "W > 0 and Gamma <= W*T**(1 - 1/p)/(1 - 1/p)"
)
_level = _law.step(
    "three-point: the level",
    "sorted(k) > 0 and sorted(k)*size >= theta*unit*Gamma",
    by=[
        _index,
        _under_sum,
        power_sums.at_most.at(r="1/p"),
        power_sums.at_least.at(r="1/p"),
        _integral.at(W="k**(1/p)*sorted(k)", total="sum(t**(-1/p), t, 1, T)"),
    ],
)

# The chance of a large term.
_heavy = _law.for_each("n", "0 <= n <= T").step(
    "three-point: k coefficients are heavy",
    "sum(at_least(sorted(t), sorted(k)), t, 1, n) >= min(n, k)",
    by=[_index, _downwards.at(t="n + 1", j="k")],
    induction="n",
    cases=["n < k"],
)
_thresholds = _law.for_each("level", "level > 0")
_terms = _thresholds.for_each("t", "1 <= t <= T")
_large_atoms = _terms.step(
    "three-point: a large term by its atoms",
    "large(t, level*size) == at_least(weight(t), level)*(up(t) + down(t))",
    by=[_index, _values, setting.weights, _split_large.at(v="xi(t)", c="size", w="weight(t)")],
)
_given = _terms.step(
    "three-point: the chance of a large term, given the past",
    "E[large(t, level*size) | t - 1] == q*at_least(weight(t), level)",
    by=[_index, _chances, _large_atoms],
)
_large = _terms.step(
    "three-point: the chance of a large term",
    "E[large(t, level*size) | t - 1] == E[large(t, level*size)] == q*at_least(weight(t), level)",
    by=[_index, _given],
)
_count = _thresholds.step(
    "three-point: the expected number of large terms",
    "expected(T, level*size) == q*sum(at_least(weight(t), level), t, 1, T) "
    "== q*sum(at_least(sorted(t), level), t, 1, T)",
    by=[_index, _large, _rearranged],
)
_enough = _law.step(
    "three-point: enough large terms",
    "expected(T, sorted(k)*size) >= 8*delta",
    by=[_index, _level, _count.at(level="sorted(k)"), _heavy.at(n="T")],
)
_event = _law.step(
    "three-point: the event",
    "P[noise >= sorted(k)*size] >= delta",
    by=[
        _index,
        _level,
        _enough,
        _large.at(level="sorted(k)"),
        setting.one_large_term.at(z="sorted(k)*size"),
    ],
)

conclusions = setting.conclude(
    "three-point", _law, signs=_signs, moments=_moments, level="sorted(k)*size", event=[_level, _event]
)
