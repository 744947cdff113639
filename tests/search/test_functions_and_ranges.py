"""The tactics for special functions, products, extrema and series, each with a false neighbour."""

import pytest

from proofs_checks.kernel.definedness import defined_and_true
from proofs_checks.kernel.facts import derive
from proofs_checks.language.parser import read_claim
from proofs_checks.search.counterexample import Hunt
from proofs_checks.search.prover import prove
from tests.search.test_prover import AMPLE, BRIEF

# A true claim, its assumptions, and the replacement that makes it false.
EXPLICIT = [
    ("tanh(x) <= x", "x >= 0", "<= x", "<= x/2"),
    ("tan(x) >= x", "0 <= x < pi/2", ">= x", ">= 1.1*x"),
    ("tan(x) < tan(y)", "-pi/2 < x < y < pi/2", "tan(y)", "tan(y/2)"),
    ("asin(x) < y => x < sin(y)", "-1 <= x <= 1 and 0 <= y <= pi/2", "x < sin", "1.1*x < sin"),
    ("factorial(x) >= sqrt(2*pi*x)*(x/exp(1))**x", "x > 0", "2*pi", "2.1*pi"),
    ("gamma(x) <= x**x", "x >= 1", "x**x", "x**(x/2)"),
    ("gamma(x + 1)/gamma(x + s) < (x + 1)**(1 - s)", "x > 0 and 0 < s < 1", "(x + 1)**", "x**"),
    ("abs(atan(x) - x/(1 + 0.28*x**2)) <= 0.004883", "abs(x) <= 1", "883", "88"),
    ("prod(1 - 1/(2*k), k, 1, n) <= 1/sqrt(2*n + 1)", "n >= 1", "2*n", "4*n"),
    ("max_over(t/(t + 1), t, 1, n) < 1", "n >= 1", "< 1", "< 0.9"),
    ("sum(1/k**2, k, 1, inf) < 1.645", "true", "645", "644"),
    ("sum(q**t, t, 0, inf) == 1/(1 - q)", "0 < q < 1", "1/(", "q/("),
]
GENERAL = [
    ("prod(1 - a(t), t, 1, n) >= 1 - sum(a(t), t, 1, n)", "forall t: 0 <= a(t) <= 1", ">=", "<="),
    (
        "min_over(a(t), t, 1, n) <= sum(b(t)*a(t), t, 1, n)/sum(b(t), t, 1, n)",
        "forall t: b(t) > 0",
        "min_",
        "max_",
    ),
    ("max_over(a(t), t, 1, n) <= max_over(a(t), t, 1, n + 1)", "true", "<=", "<"),
]


def proof_of(claim, budget):
    return prove(defined_and_true(claim.formula), trust_z3=False, **budget)


@pytest.mark.parametrize(("statement", "assumption", "true", "false"), EXPLICIT + GENERAL)
def test_a_claim_is_proved_and_its_neighbour_is_not(statement, assumption, true, false):
    is_general = "a(t)" in statement
    assume = [assumption, *["n >= 1"] * is_general]
    claim, neighbour = read_claim(statement, assume), read_claim(statement.replace(true, false), assume)
    assert derive(defined_and_true(claim.formula), proof_of(claim, AMPLE)).trusts == ()
    assert proof_of(neighbour, BRIEF) is None
    assert is_general or Hunt(neighbour).run(rounds=200, polish=False).finding.status == "refuted"


@pytest.mark.parametrize("term", ["asin(x)", "acosh(x - 3)", "atanh(x)", "factorial(-x)", "tan(pi*x/4)"])
def test_a_function_outside_its_domain_is_undefined(term):
    claim = read_claim(f"{term}**2 >= 0", ["x >= 2"])
    assert proof_of(claim, BRIEF) is None
    assert Hunt(claim).run(rounds=200, polish=False).finding.status == "undefined"
