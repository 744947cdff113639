"""The printed proofs of Theorem 5.4 and of the mini-batch theorem, with their faults as options."""

import runpy
from functools import cache
from types import SimpleNamespace

import pytest
import sympy

from hsgd_theory import stationarity
from hsgd_theory.parameters import L, nu
from proofs_checks import Proof
from proofs_checks.lemmas import norms, powers
from proofs_checks.paper.entries import text
from proofs_checks.paper.theorems import envelopes, nonconvex
from proofs_checks.paper.theorems.sgd import projection
from proofs_checks.verify.worlds import InstanceError
from tests.paper.ledger import NO_HURRY
from tests.verify.on_a_grid import check_on_a_grid

# The hill -|y|**(3/2) / (3/2), on which rho/2 and rho/p differ.
SHARPER_HILL = {
    **dict.fromkeys(("p", "nu", "ell"), "3/2"),
    "rho": "16",
    "rho1": "17",
    "Fstar": "-2/3",
    "Delta": "7/12",
    "F(y)": "-norm(y)**nu / nu",
    "grad(y)": "-if(norm(y) > 0, 1/sqrt(norm(y)), 0) * y",
    "prox(y)": "proj(y / (1 - 1/rho**2))",
    "best(y)": "proj(y * (1 + 1/rho1**2))",
    "moreau(y)": "F(prox(y)) + rho/nu * norm(prox(y) - y)**nu",
    "fbe(y)": "-3 * rho1**2 * (inner(grad(y), best(y) - y) + rho1/nu * norm(best(y) - y)**nu)",
}


def assert_stops_at(last, faulty, instance, changes=None):
    """The earlier lines are proved, and the faulty one is false on an instance of the assumptions.

    The controls are the tests in which the repaired proofs go through.
    """
    lines = [line for line in last.ancestry() if line.book is last.book]
    for line in reversed(lines[: lines.index(faulty)]):
        if line.sentence.needs_proof and not line.book.store.evidence(line.sentence):
            assert line.check(instance, timeout=NO_HURRY).verdict == "proved", line.name
    result = last.check(instance, search="never")
    assert result.verdict == "unknown"
    assert result.reason.startswith(f"the step {faulty.name!r} fails")
    instance = instance | (changes or {})
    check_on_a_grid(instance, [line.statement for line in lines if line.kind == "assumption"])
    with pytest.raises(InstanceError, match="is false"):
        check_on_a_grid(instance, [faulty.statement])


numbers = Proof(vectors="v w")
denominator = numbers.for_each("a d k p", "1 < p <= 2", "a > 0", "k > 0", "a**p <= d/k").step(
    "the denominator",
    "d > 0 and d / a**(2 - p) >= k**((2 - p)/p) * d**(2*(p - 1)/p)",
    by=[powers.increasing.at(a="a**p", b="d/k", q="(2 - p)/p")],
    cases=["p < 2"],
)
young = numbers.for_each("v w k L", "k >= L", "L > 0").step(
    "Young's inequality",
    "inner(w, v) - k/2*norm(v)**2 <= inner(w, v) - L/2*norm(v)**2 <= norm(w)**2/(2*L)",
)


@cache
def setting():
    """The theorem's assumptions in a copy of its proof, so that the ledger's gains no lines."""
    s = SimpleNamespace(**runpy.run_path(nonconvex.__file__))
    s.by_lemma = s.points.step(
        "the distance, by Lemma A.2",
        "r(y)**p <= C * fbe(y) / (rho - (rho + L + 2*ell)/p)",
        by=[
            envelopes.distance.at(x="y", nu="p", rho="rho", rho1="rho + L", L="L", ell="ell"),
            envelopes.convex_set(s.proof),
            *(s.upper, s.lower, s.moreau.feasible, s.moreau.least, s.fbe.least, s.fbe.value),
        ],
    )
    return s


@cache
def up_to_equation_14(c):
    """`c` is the coefficient of the penalty."""
    s = setting()
    proof = s.proof.section(define={"c": c, "h": "x(t) - prox(x(t))"})
    points, each = proof.for_each("y", "inside(y)"), proof.for_each("t", "1 <= t <= T")
    value = points.step(
        f"the envelope with {c}", "moreau(y) == F(prox(y)) + c * r(y)**p", by=[s.moreau.value]
    )
    projected = each.step(
        f"non-expansiveness with {c}",
        "gap(t + 1) <= F(prox(x(t))) - Fstar + c * norm(h - eta(t) * g(t))**p",
        by=[
            s.candidate,
            s.anchor,
            s.sgd.update,
            s.sgd.nonexpansive.at(y="x(t) - eta(t)*g(t)", z="prox(x(t))"),
        ],
    )
    noise = "c * 2**(2 - p) * eta(t)**p * norm(g(t))**p"
    expanded = each.step(
        f"the expansion with {c}",
        f"gap(t + 1) <= gap(t) - c * p * eta(t) * slope(h, g(t)) + {noise}",
        by=[value.at(y="x(t)"), s.now, projected, norms.expansion.at(v="h", w="-eta(t) * g(t)")],
    )
    rest = f"{noise} - c * p * eta(t) * slope(h, g(t) - grad(x(t)))"
    recursion = each.for_each("", "r(x(t)) > 0").step(
        f"eq. (14) with {c}",
        f"gap(t + 1) <= gap(t) - c * p * eta(t) * C * fbe(x(t)) / r(x(t))**(2 - p) + {rest}",
        by=[expanded, s.now, s.direction.at(y="x(t)")],
    )
    return proof, value, recursion, rest


def theorem_5_4(c, factor):
    """`factor` multiplies the printed bound on the distance to the proximal point."""
    s, (proof, value, recursion, rest) = setting(), up_to_equation_14(c)
    proof = proof.section(define={"room": f"(rho - (L + 2*ell)/(p - 1)) / ({factor})"})
    variant, points = f"with {c} and {factor}", proof.for_each("y", "inside(y)")
    distance = points.step(f"the distance {variant}", "r(y)**p <= C * fbe(y) / room", by=[s.by_lemma])
    last = proof.for_each("t", "1 <= t <= T", "r(x(t)) > 0").step(
        f"the second recursion {variant}",
        f"gap(t + 1) <= gap(t) - c * p * eta(t) * room**((2 - p)/p) * (C * fbe(x(t)))**(2*(p - 1)/p)"
        f" + {rest}",
        by=[
            recursion,
            distance.at(y="x(t)"),
            s.now,
            denominator.at(a="r(x(t))", d="C * fbe(x(t))", k="room", p="p"),
        ],
    )
    return SimpleNamespace(value=value, distance=distance, last=last, instance=s.ENTRIES[0].instance)


def test_theorem_5_4_stops_at_the_coefficient_of_the_envelope():
    lines = theorem_5_4("rho/2", "1")
    assert_stops_at(lines.last, lines.value, lines.instance, SHARPER_HILL)


def test_theorem_5_4_stops_next_at_the_distance_to_the_proximal_point():
    lines = theorem_5_4("rho/p", "1")
    assert_stops_at(lines.last, lines.distance, lines.instance)


def test_theorem_5_4_gets_past_both_lines_once_they_are_repaired():
    lines = theorem_5_4("rho/p", "p/(p - 1)")
    assert lines.last.check(lines.instance, timeout=NO_HURRY).verdict == "proved"


PRINTED_POTENTIAL = "F(y) - Fstar + eta*rho*(moreau(y) - Fstar)"
SWAPPED_POTENTIAL = "moreau(y) - Fstar + eta*rho*(F(y) - Fstar)"
# F(y) = a*y - k*y**2/2 on [0, 20], least at an end, with its envelopes in closed form.
PARABOLA = {
    "L": "1",
    "u": "[1]",
    "inside(y)": "norm(y - 10*u) <= 10",
    "proj(y)": "min(20, max(0, inner(u, y))) * u",
    "F(y)": "a*inner(u, y) - k*norm(y - 10*u)**2/2",
    "Fstar": "F(0*u)",
    "grad(y)": "a*u - k*(y - 10*u)",
    "prox(y)": "proj(y - grad(y)/(rho - k))",
    "best(y)": "proj(y - grad(y)/(rho + L))",
    "moreau(y)": "F(prox(y)) + rho/2*norm(prox(y) - y)**2",
    "fbe(y)": "-2*(rho + L)*inner(grad(y), best(y) - y) - (rho + L)**2*norm(best(y) - y)**2",
}
LINE = PARABOLA | {"a": "1", "k": "0", "ell": "1", "rho": "4", "eta": "1/2", "x": "[1/100]", "psi": "[0]"}
STEEP = PARABOLA | {"a": "0", "k": "3", "ell": "3", "rho": "4", "eta": "1/4", "x": "[11]", "psi": "[3]"}
GENTLE = PARABOLA | {"a": "0", "k": "1", "ell": "1", "rho": "2", "eta": "1/2", "x": "[53/5]", "psi": "[1]"}


def minibatch_step(potential, curvature, factor):
    """One step from x with the noise psi, as far as the line that the paper then telescopes."""
    proof = Proof(
        vectors="x y z psi",
        functions={**envelopes.FUNCTIONS, "proj(y)": "vector"},
        define={
            **envelopes.definitions(sympy.Integer(2), stationarity.rho + L),
            "penalty(distance)": text(stationarity.PENALTY.subs(nu, 2)),
            "potential(y)": potential,
            "target": "x - eta*(grad(x) + psi)",
            "next": "proj(target)",
            "A": f"rho*eta*inner(psi, prox(x) - x) - rho*eta*(rho - {curvature})/2*norm(prox(x) - x)**2",
            "B": "rho*eta*inner(psi, x - next) - rho*(1 - eta*L)/2*norm(next - x)**2",
            "noise": "rho*eta/(2*L)*norm(psi)**2",
            "gain": "rho*eta/(2*(rho + L))*fbe(x)",
        },
    )
    proof.assume(
        "parameters", "L > 0 and ell >= 0 and rho >= 2*L and rho >= L + ell and eta > 0 and 2*eta*L <= 1"
    )
    proof.assume("feasible", "inside(x)", always=True)
    lands, obtuse = projection(proof)
    upper, lower = envelopes.upper_curvature(proof, "2"), envelopes.lower_curvature(proof, "2")
    moreau, fbe = envelopes.moreau_envelope(proof), envelopes.forward_backward_envelope(proof)
    proof.step("signs", "rho > 0 and rho + L > 0 and 1 - eta*L > 0", always=True)
    lemma = proof.step(
        "Lemma A.1",
        "moreau(x) <= F(x) - fbe(x)/(2*(rho + L))",
        by=[
            envelopes.descent.at(x="x", nu="2", rho="rho", rho1="rho + L", L="L"),
            *(upper, moreau.least, moreau.value, fbe.feasible, fbe.value),
        ],
    )
    inside = proof.step(
        "the points are feasible",
        "inside(next) and inside(prox(x))",
        by=[lands.at(y="target"), moreau.feasible.at(y="x")],
    )
    recursion = proof.step(
        "the quoted recursion",
        "potential(next) <= potential(x) - gain + A + B",
        by=[
            *(lemma, inside, obtuse.at(y="target", z="prox(x)")),
            *(upper.at(y="x", z="next"), lower.at(y="x", z="prox(x)")),
            *(moreau.value.at(y="x"), moreau.value.at(y="next"), moreau.least.at(y="next", z="prox(x)")),
        ],
    )
    first = proof.step(
        "term (A)", "A <= noise", by=[young.at(v="prox(x) - x", w="psi", L="L", k=f"rho - {curvature}")]
    )
    second = proof.step(
        "term (B)", "B <= noise", by=[young.at(v="x - next", w="psi", L="L", k="(1 - eta*L)/eta")]
    )
    both = proof.step("the terms combined", f"A + B <= {factor} * noise", by=[first, second])
    last = proof.step(
        "the line to telescope",
        f"potential(next) <= potential(x) - gain + {factor} * noise",
        by=[recursion, both],
    )
    return SimpleNamespace(recursion=recursion, both=both, last=last)


@pytest.mark.parametrize(
    ("potential", "curvature", "faulty", "instance"),
    [
        pytest.param(PRINTED_POTENTIAL, "L", "recursion", LINE, id="the potential"),
        pytest.param(SWAPPED_POTENTIAL, "L", "recursion", STEEP, id="the lower curvature"),
        pytest.param(SWAPPED_POTENTIAL, "ell", "both", GENTLE, id="the factor 2"),
    ],
)
def test_the_minibatch_proof_stops_at_each_fault_in_turn(potential, curvature, faulty, instance):
    lines = minibatch_step(potential, curvature, 1)
    assert_stops_at(lines.last, getattr(lines, faulty), instance)


def test_the_minibatch_proof_gets_past_its_faults_once_they_are_repaired():
    assert (
        minibatch_step(SWAPPED_POTENTIAL, "ell", 2).last.check(GENTLE, timeout=NO_HURRY).verdict == "proved"
    )
