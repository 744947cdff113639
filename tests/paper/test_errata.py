"""Each repair survives its erratum's witnesses, and the closed forms in the errata are what SGD does."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import mpmath
import pytest

from hsgd_theory import noise
from hsgd_theory.evaluate import value
from proofs_checks.kernel.evaluate import approximate
from proofs_checks.kernel.witness import confirm
from proofs_checks.language.parser import parse
from proofs_checks.paper.entries import Counterexample, Erratum
from proofs_checks.paper.review import measure
from tests.paper.ledger import ENTRIES, result_of, reviewed

ERRATA = [name for name, entry in ENTRIES.items() if isinstance(entry, Counterexample)]
# These are repaired by narrowing a hypothesis, which puts the witness outside.
NARROWED = {"lower.accuracy-range", "nonconvex.complexity-constant-steps"}


def point(entry, values):
    return {
        entry.scope.variable(name): tuple(map(parse, given))
        if isinstance(given, tuple)
        else parse(str(given))
        for name, given in values.items()
    }


def evaluated(entry_id, term, **values):
    entry = ENTRIES[entry_id]
    return float(approximate(parse(term, entry.scope), point(entry, values)))


def test_a_repeat_inherits_from_an_erratum_that_is_counted():
    errata = {name: entry.inherits for name, entry in ENTRIES.items() if isinstance(entry, Erratum)}
    assert {errata[source] for source in errata.values() if source} == {None}


@pytest.mark.parametrize("entry_id", ERRATA)
def test_the_repair_survives_the_same_witness(entry_id):
    entry = ENTRIES[entry_id]
    repair = ENTRIES[entry.repair]
    assert not isinstance(repair, Counterexample)
    claim = repair.claim if entry.corrected is None else entry.read(entry.corrected)
    for witness in entry.witnesses:
        for end in (0, 1):
            measured = {name: bounds[end] for name, bounds in measure(entry, witness).items()}
            status = confirm(claim, point(entry, witness | measured)).status
            assert status == ("outside" if entry_id in NARROWED else "holds")


@pytest.mark.parametrize("entry_id", [name for name in ERRATA if "K" in ENTRIES[name].witness])
def test_an_order_of_growth_fails_for_three_constants(entry_id):
    found = reviewed(entry_id)
    results = (found.result, *found.family)
    assert [result.verdict for result in results] == ["refuted"] * 3
    assert [evaluated(entry_id, result.witness["K"]) for result in results] == [10, 10**3, 10**6]


@pytest.mark.parametrize(
    ("entry_id", "left", "right"),
    [
        ("cone.stable-moment", 0, -1.1355965669846114),
        ("cone.stable-tail", 0.030575456211409514, 1 / 28),
        ("cone.last-constant", 0.44544935907016965, 1 / 2),
        ("cone.average-weights", -2 / 3, 0),
        ("cone.infinite-mean", 10, 2.2054652401523882),
        ("strongly-convex.quadratic-moment", 0.59460355750136053, 1.6817928305074290),
        ("nonconvex.envelope-recursion", 9e-6, 7.4163675323681471e-6),
        ("nonconvex.second-recursion", 9e-6, 7.5743121907756518e-6),
        ("nonconvex.prox-distance", 1 / 64, 1 / 150),
        ("lower.slope-constant", 13, 25),
        ("lower.diameter", 50, 8),
        ("minibatch.lyapunov", -0.0104, -0.0199),
        ("minibatch.telescoped", 0.0121875, 0.0104),
        ("minibatch.lower-curvature", 0, -0.8346202761627907),
        ("minibatch.noise-terms", 3 / 5, 1 / 2),
        ("minibatch.moment-order", 1 / 8, 1 / 16),
    ],
)
def test_both_sides_agree_with_independent_values(entry_id, left, right):
    result = reviewed(entry_id).result
    assert (float(Fraction(result.left)), float(Fraction(result.right))) == pytest.approx(
        (left, right), rel=1e-13
    )


@pytest.mark.parametrize(
    ("entry_id", "change"),
    [
        ("cone.stable-tail", {"z": 1}),
        ("cone.stable-tail", {"alpha": 2}),
        ("cone.failure-probability", {"z": 10}),
        ("cone.last-constant", {"a": 100}),
        ("nonconvex.prox-distance", {"xh": 9}),
        ("nonconvex.complexity-fast-decay", {"T": 1000}),
        ("lower.slope-constant", {"covered": 11}),
        ("lower.diameter", {"eta": 4}),
        ("minibatch.lower-curvature", {"ell": 3, "rho": 4, "eta": "1/4", "psi": 3}),
        ("strongly-convex.uniform-iterate-at-p2", {"sigma": 1}),
        ("strongly-convex.uniform-iterate-at-p2", {"n": 1}),
    ],
)
def test_a_witness_that_breaks_a_hypothesis_or_meets_the_claim_refutes_nothing(entry_id, change):
    entry = ENTRIES[entry_id]
    assert reviewed(entry_id).result.verdict == "refuted"
    assert result_of(replace(entry, witness={**entry.witness, **change})).verdict == "unknown"


def test_the_untuned_average_is_that_of_sgd():
    x, weighted, total = 1.0, 0.0, 0.0
    for t in range(1, 51):
        weighted, total, x = weighted + x * t**-0.5, total + t**-0.5, max(0, x - t**-0.5 / 20)
    assert evaluated("convex.untuned-rate", "average", R=1, G="1/20", T=50) == pytest.approx(weighted / total)


def test_the_summed_gaps_are_those_of_every_noise_path():
    total = Fraction(0)
    for path in product((Fraction(-1, 2), Fraction(1, 2)), repeat=9):
        x = Fraction(0)
        for t, xi in enumerate(path, 1):
            x = max(-1, min(1, x - Fraction(2, t) * (x + xi)))
            total += x**2 / 2 / 2**9
    harmonics = sum(Fraction(1, t) for last in (9, 8) for t in range(1, last + 1))
    found = evaluated(
        "strongly-convex.uniform-iterate-at-p2", "summed_gaps", sigma="1/2", harmonics=harmonics
    )
    assert found == pytest.approx(float(total), rel=1e-14)


def test_sgd_creeps_down_the_hill_as_the_erratum_says():
    entry_id, eps = "nonconvex.complexity-fast-decay", 1 / 50
    b = 1 / 2 + 1 / (32 * eps)

    def slope(x):
        return x if x <= 1 / 4 else max(1 / 2 - x, -2 * eps) if x <= b else min(0, x - b - 2 * eps)

    grid = [index / 100 for index in range(250)]
    assert [evaluated(entry_id, "dF(x)", x=x, eps=eps) for x in grid] == pytest.approx(list(map(slope, grid)))
    assert [evaluated(entry_id, "-dF(-x)", x=x, eps=eps) for x in (0.1, 1, 9)] == [0.1, -2 * eps, 0]
    assert sum(map(slope, grid)) == pytest.approx(0, abs=0.02)  # The far end is as low as F(0), and no lower.
    iterates = [2 * eps, 2 * eps - (slope(2 * eps) - 3 / 4)]
    while abs(slope(iterates[-1])) > eps:
        iterates.append(iterates[-1] - len(iterates) ** -0.75 * slope(iterates[-1]))
    assert len(iterates) == 8100
    assert evaluated(entry_id, "xT", eps=eps, decay="3/4", T=7000) == pytest.approx(iterates[6999])


@pytest.mark.parametrize(("p", "moment"), [("1", noise.stable_first_moment), ("5/4", noise.stable_moment)])
@pytest.mark.parametrize("alpha", ["3/2", "19/10"])
def test_the_stable_moments_agree_with_quadrature(p, moment, alpha):
    exact = {"p": Fraction(p), "alpha": Fraction(alpha)}
    p, alpha = map(float, exact.values())
    integral = mpmath.quad(
        lambda u: -mpmath.expm1(-mpmath.exp(alpha * u)) * mpmath.exp(-p * u), [-200, -20, 0, 4, 60]
    )
    expected = 2 / mpmath.pi * mpmath.gamma(p + 1) * mpmath.sin(mpmath.pi * p / 2) * integral
    assert float(value(moment, exact)) == pytest.approx(float(expected), rel=1e-9)
