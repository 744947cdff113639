"""Theorem 3.3, repaired, for its three noise laws together."""

from typing import Literal

from hsgd_theory import noise
from hsgd_theory.bounds.cone_lower import CONE_LOWER
from hsgd_theory.constructions import cone
from proofs_checks.paper.entries import Model, Text, Theorem, text
from proofs_checks.paper.theorems import cone_power_tails, cone_three_point, stable
from proofs_checks.paper.theorems.cone_setting import ADMISSIBLE, FLAGS, proof

_LAWS = cone_three_point.conclusions, cone_power_tails.pareto_conclusions, cone_power_tails.stable_conclusions
_SOME_LAW = " or ".join(FLAGS.values())
_GAPS = " and ".join(
    f"({FLAGS[name]} => P[gap(output) >= {text(formula.expression)}] >= delta)"
    for name, formula in CONE_LOWER.items()
)

_admissible = proof.step(
    "admissible with every law",
    ADMISSIBLE,
    by=[proof.assume("one of the three laws", _SOME_LAW), *(law.admissible for law in _LAWS)],
    cases=[_SOME_LAW],
)
theorem = proof.step(
    "Theorem 3.3, repaired", f"{ADMISSIBLE} and {_GAPS}", by=[_admissible, *(law.gap for law in _LAWS)]
)

# Four steps of SGD with three-point noise. Its paths are enumerated.
INSTANCE = {
    "three_point": "true",
    "pareto": "false",
    "stable": "false",
    "p": "2",
    "alpha": "3",
    "G": "5",
    "R": "1",
    "T": "4",
    "delta": "1/16",
    "weight(t)": "if(t == 2, 5/4, if(t == 3, 3/2, 1/8))",
    "sorted(t)": "if(t == 1, 3/2, if(t == 2, 5/4, 1/8))",
    "k": "2",
    "Gamma": "3",
    "theta": "sqrt(2)/4",
    "a": "G*theta/(2 + theta)",
    "scale": "2*G/(2 + theta)",
    "L": "a/R",
    "x1": "0",
    "xi(t)": "seed(t)",
    "query(t)": "if(t <= 1, x1, query(t - 1) - weight(t - 1)*g(t - 1))",
    "g(t)": "min(0, max(-a, L*query(t) - a)) + scale*xi(t)",
    "output": "query(T + 1)",
}


def _steps_of_sgd(
    law: Literal["pareto", "stable"], alpha: str, weights: tuple[str, str], T: int
) -> dict[str, Text]:
    """One or two steps of SGD on the ramp that `hsgd_theory` builds against them."""
    built = cone.REPAIRED[law]
    return {
        **{flag: "true" if name == law else "false" for name, flag in FLAGS.items()},
        "alpha": alpha,
        "p": "11/10",
        "G": "5",
        "R": "1",
        "T": f"{T}",
        "delta": "1/16",
        "K": noise.K,
        "a": built.a,
        "L": built.L,
        "x1": built.start,
        "scale": built.scale,
        "weight(t)": "if(t == 1, {}, {})".format(*weights),
        "Gamma": " + ".join(weights[:T]),
        "xi(t)": "seed(t)",
        "oracle(x, t)": "min(0, max(-a, L*x - a)) + scale*xi(t)",
        "query(t)": "if(t == 1, x1, x1 - weight(1)*oracle(x1, 1))" if T == 2 else "x1",
        "g(t)": "oracle(query(t), t)",
        "output": "x1 - sum(weight(n)*g(n), n, 1, T)",
    }


# Pareto and stable noise have no paths to enumerate, so their instances are checked by quadrature.
MODELS = (
    Model("pareto", _steps_of_sgd("pareto", "7/4", ("1", "3/2"), T=2), draws=2, is_instance=True),
    Model("stable", _steps_of_sgd("stable", "7/4", ("1", "3/2"), T=2), draws=2, is_instance=True),
    # With one draw, the grid is finer.
    Model("pareto", _steps_of_sgd("pareto", "3/2", ("2", "0"), T=1)),
    Model("stable", _steps_of_sgd("stable", "3/2", ("2", "0"), T=1), checks=stable.FAR_TAIL),
    # On two equal steps with random signs, the sign lemma has nothing to spare.
    Model("signs", _steps_of_sgd("pareto", "3/2", ("1", "1"), T=2), draws=2),
)

ENTRIES = (
    Theorem(
        "theorem.cone-lower",
        CONE_LOWER["stable"].source,
        "Against any output x_1 - sum gamma_t g_t with fixed gamma_t >= 0, not all 0, and any query points, "
        "the ramp with three-point, Pareto or stable noise is smooth and convex, its oracle meets the moment "
        "bound G, and the gap reaches G R theta/(2 + theta) with probability at least delta.",
        theorem,
        origin="repaired",
        instance=INSTANCE,
        seeds={"-2": "1/8", "0": "3/4", "2": "1/8"},
        models=MODELS,
    ),
)
