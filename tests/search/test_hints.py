from math import inf

import pytest

from proofs_checks.kernel.definedness import defined_and_true
from proofs_checks.language.parser import read_claim
from proofs_checks.search.counterexample import Hunt
from proofs_checks.search.counterexample.hints import hint
from proofs_checks.search.prover import prove
from proofs_checks.verify.solver import certify


def proves(claim, seconds):
    step = prove(defined_and_true(claim.formula), seconds=inf, trust_z3=False, steps=150)
    return step is not None and certify(defined_and_true(claim.formula), step) is not None


def hinted(statement, assume, prover):
    claim = read_claim(statement, assume, vectors="v w", integers="T")
    return hint(claim, Hunt(claim).run(rounds=50).finding, prover, seconds=inf)


@pytest.mark.parametrize(
    ("statement", "assume", "text"),
    [
        ("(a + b)**2 <= 1.9*(a**2 + b**2)", [], "it holds with 2 in place of 1.9"),
        ("gamma(1 + s) >= 0.8856032", ["0 <= s <= 1"], "it holds with 0.8856 in"),
        ("norm(v + w)**2 <= norm(v)**2 + norm(w)**2", [], "it holds with a factor of 2"),
        ("log(2*T/delta) <= 2*log(T/delta)", ["T >= 1", "0 < delta < 1"], "it holds if also T >= 2"),
        ("(1 + x)**r >= 1 + r*x", ["x >= -1", "r > 0"], "it holds if also r >= 1"),
        ("abs(x - y) == x - y", [], "it holds if also x >= y"),
        ("1 - eta*L/2 >= 1/2", ["eta > 0", "L > 0"], "it holds if also L <= 1/eta"),
    ],
)
def test_the_least_repair_is_found_and_proved(statement, assume, text):
    assert hinted(statement, assume, proves).text.startswith(text)


def test_a_plainer_constant_is_given_if_the_least_one_is_not_proved():
    found = hinted("gamma(1 + s) >= 0.8856032", ["0 <= s <= 1"], lambda claim, _: "0.8856" not in str(claim))
    assert found.text.startswith("it holds with 7/8")


def test_every_family_is_tried_on_a_claim_with_vectors():
    assert hinted("inner(p*v - w, v + w) >= norm(v)**p", ["1 < p <= 2"], lambda *_: False) is None


def test_no_hint_without_a_proof():
    offered = []
    assert hinted("x**2 <= 0.9*x", ["0 <= x <= 1"], lambda claim, _: bool(offered.append(claim))) is None
    assert offered
