"""A cited fact that is false, or that no model tests, keeps a theorem from being proved."""

from dataclasses import replace
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from scipy.stats import levy_stable

from proofs_checks import Proof
from proofs_checks.paper.entries import Model, Theorem
from proofs_checks.paper.numerics.laws import weighted_points
from proofs_checks.paper.numerics.trials import doubt
from tests.paper.ledger import find, result_of
from tests.paper.mutations import with_subterm

CONE = find("theorem.cone-lower")
CITED = {line.name: line for line in CONE.line.ancestry() if line.kind == "cited"}
PARETO = Model("pareto", {"alpha": "3/2", "xi(t)": "seed(t)"})


@pytest.mark.parametrize("alpha", [1.2, 1.5, 1.9])
def test_the_stable_points_have_the_tail_of_scipy_and_the_moment_of_the_transform(alpha):
    points, masses = weighted_points("stable", alpha, 20_000, 1e60)
    for z in (0.01, 1, 10, 40):
        assert masses[points >= z].sum() == pytest.approx(levy_stable.sf(z, alpha, 0), rel=2e-3)
    transform = mpmath.quad(
        lambda u: -mpmath.expm1(-mpmath.exp(alpha * u)) / mpmath.exp(u), [-200, -20, 0, 4, 60]
    )
    assert np.abs(points) @ masses == pytest.approx(float(2 / mpmath.pi * transform), rel=1e-3)


@pytest.mark.parametrize(
    ("name", "old", "factor"),
    [
        ("the sign lemma", "4", Fraction(9, 10)),
        ("a symmetric law with a moment has mean zero", "0", None),
        ("the moment of the Pareto law", "alpha - p", Fraction(101, 100)),
        ("Euler's reflection formula", "gamma(p)", Fraction(1001, 1000)),
        ("absolute moments of a stable law", "gamma(p)", Fraction(101, 100)),
        ("large jumps of a stable law", "gamma(alpha + 1)", 3),
        ("a weighted sum of stable draws is stable", "1/alpha", Fraction(4, 5)),
    ],
)
def test_each_cited_fact_passes_and_fails_once_it_is_changed(name, old, factor):
    fact = CITED[name]
    changed = with_subterm(
        fact.statement, old, lambda term: term * factor if factor else term + Fraction(1, 10)
    )
    models = [replace(model, is_instance=False, checks={}) for model in CONE.models]
    assert doubt(fact, models) is None
    assert doubt(
        replace(fact, sentence=replace(fact.sentence, formula=changed, variables=(), conditions=())), models
    ).startswith(f"the cited fact {name!r} fails")


@pytest.mark.parametrize(
    "model", [model for model in CONE.models if model.is_instance], ids=lambda model: model.law
)
@pytest.mark.parametrize(
    ("change", "failing"),
    [({"xi(t)": "seed(1)"}, "t = 2"), ({"scale": "1"}, "the instance")],
)
def test_a_wrong_instance_with_heavy_tails_fails(model, change, failing):
    assert failing in doubt(CONE.line, [replace(model, values={**model.values, **change})])


def test_the_cone_bound_has_an_instance_for_each_heavy_tail():
    assert {model.law for model in CONE.models if model.is_instance} == {"pareto", "stable"}


@pytest.mark.parametrize(
    ("condition", "mean", "models", "reason"),
    [
        ("t >= 1", "3", [PARETO], None),
        ("t >= 1", "3.03", [PARETO], "fails numerically with pareto noise at alpha = 3/2, t = 1"),
        ("t >= 1", "3", [], "is not tested"),
        ("t >= 5", "3", [PARETO], "is not tested"),
    ],
)
def test_the_verdict_needs_a_test_that_passes(condition, mean, models, reason):
    proof = Proof(integers="t", random={"xi(t)": ("real", "t")})
    fact = proof.for_each("t", condition).cite("a mean", f"E[abs(xi(t))] == {mean}")
    result = result_of(Theorem("a.b", "", "", fact, models=models))
    assert result.verdict == ("unknown" if reason else "proved")
    assert reason is None or reason in result.reason
