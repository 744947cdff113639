"""The non-convex and mini-batch proofs fail when they should, and speak of the quantities that they name."""

from fractions import Fraction

import pytest

from hsgd_theory.stationarity import Box, forward_backward_envelope, moreau_envelope
from proofs_checks.language.parser import parse
from proofs_checks.language.scope import Scope
from proofs_checks.language.terms import number
from proofs_checks.paper.theorems import envelopes
from tests.paper.ledger import NO_HURRY, find
from tests.paper.mutations import assert_needs, assert_tight, without_certificate
from tests.verify.on_a_grid import check_on_a_grid


def less(term):
    return term * 99 / 100


@pytest.mark.parametrize(
    ("entry_id", "old", "new"),
    [
        ("theorem.nonconvex", "3", less),
        ("theorem.nonconvex-printed", "16", lambda _: number(1)),
        ("theorem.nonconvex-unconstrained", "G**p", lambda power: power.args[0]),
        ("theorem.minibatch", "B**(1 - p)", lambda power: power.args[0] ** (-power.args[1].args[1] / 2)),
        ("lemma.envelope-descent", "nu*rho1**(1/(nu - 1))", less),
        ("lemma.prox-distance", "2*ell", less),
        ("lemma.martingale-moment", "2**(2 - p)", lambda _: number(1)),
    ],
)
def test_a_tighter_conclusion_is_rejected(entry_id, old, new):
    assert_tight(entry_id, old, new)


@pytest.mark.parametrize("entry_id", ["theorem.nonconvex", "theorem.minibatch", "lemma.prox-distance"])
def test_the_search_finds_an_unchanged_conclusion_anew(entry_id):
    entry = find(entry_id)
    assert without_certificate(entry.line).check(entry.instance, timeout=NO_HURRY).verdict == "proved"


@pytest.mark.parametrize(
    ("entry_id", "step", "assumption"),
    [
        ("theorem.nonconvex", "the gradient points away from the proximal point", "lower curvature"),
        ("theorem.nonconvex-unconstrained", "descent", "bounded moment"),
        ("theorem.nonconvex-unconstrained", "the projection is idle", "the set is the whole space"),
        ("theorem.minibatch", "the noise is centred", "unbiased"),
        ("lemma.envelope-descent", "the model's minimiser is a candidate", "the model's penalty is large"),
        ("lemma.prox-distance", "no step from the proximal point gains", "the set is convex"),
        ("lemma.martingale-moment", "Lemma A.3", "martingale differences"),
    ],
)
def test_a_step_needs_its_assumption(entry_id, step, assumption):
    assert_needs(entry_id, step, assumption)


@pytest.mark.parametrize(
    "entry_id", ["theorem.nonconvex", "theorem.nonconvex-unconstrained", "theorem.minibatch"]
)
def test_the_bound_holds_over_the_paths_of_its_instance(entry_id):
    entry = find(entry_id)
    check_on_a_grid(entry.instance, [entry.line.statement])


@pytest.mark.parametrize("x", [Fraction(1, 4), Fraction(999, 1000)], ids=["inside", "at the end"])
def test_the_envelopes_of_the_proofs_are_those_that_hsgd_theory_computes(x):
    shape = {"nu": 2, "within": Box(-1, 1)}
    computed = {
        "fbe": forward_backward_envelope([x], [-x], rho=7, **shape),
        "moreau": moreau_envelope(lambda y: -(y[0] ** 2) / 2, [x], rho=6, **shape)[0],
    }
    scope = Scope().extend(vectors="x", functions=envelopes.FUNCTIONS)
    close = [
        parse(f"abs({name}(x) - ({float(value):.12f})) < 10**-7", scope) for name, value in computed.items()
    ]
    check_on_a_grid(envelopes.HILL | {"x": f"[{x}]"}, close)
