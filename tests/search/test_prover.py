"""Each method of the search on a claim that needs it, and on a false neighbour that it must not prove."""

from math import inf

import pytest

from proofs_checks.kernel.definedness import defined_and_true
from proofs_checks.kernel.facts import derive
from proofs_checks.language.claims import Claim
from proofs_checks.language.parser import read_claim
from proofs_checks.language.terms import FALSE
from proofs_checks.search.counterexample import Hunt
from proofs_checks.search.prover import prove
from proofs_checks.verify.solver import certify

# Budgets count steps, so that no test depends on the clock.
AMPLE, BRIEF = dict(seconds=inf, steps=20_000), dict(seconds=inf, steps=25)

# The method, a true claim, its assumptions, and the replacement that makes it false.
CASES = [
    ("bounds", "g <= 2*C/(k+3)", "k >= 0; C >= 0; g <= 2*C*(k+1)/(k+2)**2", "k+3", "k+4"),
    ("square", "inner(v, w) - c*norm(w)**2 <= norm(v)**2/(4*c)", "c > 0", "4*c", "5*c"),
    ("root", "x <= sqrt(b) + a", "a >= 0; b >= 0; x**2 <= a*x + b", "+ a", "+ a/2"),
    ("subdivision", "x**6 - 3*x + 2.2 > 0", "", "2.2", "2.1"),
    ("tangent", "log(1+x) >= x/(1+x)", "x > -1", "x/(1+x)", "x/(1+x/2)"),
    ("logarithms", "min(x, c)**2 <= x**p*c**(2-p)", "x >= 0; c > 0; 1 < p <= 2", "2-p", "p-1"),
    ("derivatives", "(1+u)*log(1+u) - u >= u**2/(2+2*u/3)", "u >= 0", "2*u/3", "u/2"),
    ("critical point", "a*b <= a*log(a) - a + exp(b)", "a > 0", "- a", "- 1.1*a"),
    ("both ends", "exp(c*x) <= 1 + (exp(c)-1)*x", "0 <= x <= 1", "1)*x", "1)*x*x"),
    ("strict", "exp(x) > 1 + x", "x != 0", "1 + x", "1.001 + x"),
    ("box", "gamma(1+s) >= 0.885", "0 <= s <= 1", "0.885", "0.886"),
    ("tail and box", "exp(x) >= 1.8*x**2", "x >= 0", "1.8", "1.85"),
    ("dominant part", "s**p*c**(1-p) + c >= s", "s > 0; c > 0; 1 < p <= 2", ">= s", ">= 2*s"),
    ("hypothesis with a log", "x >= a*log(x)", "a > 0; x > 0; x >= 2*a*log(a)", "x >=", "x/2 >="),
    ("hypothesis with a norm", "inner(v, w) >= norm(v)**2/2", "norm(v-w) <= norm(v)/2", "2/2", "2"),
    ("triangle", "inner(v, w)/norm(w) >= norm(v) - 2*norm(w-v)", "norm(w) > 0", "2*norm", "norm"),
    ("unit vectors", "norm(v/norm(v) - w) <= 2*norm(v-w)", "norm(v) > 0; norm(w) == 1", "2*norm", "norm"),
    ("closed form", "sum(t*b**t, t, 1, T) <= b/(1-b)**2", "0 < b < 1; T >= 1", "**2", ""),
    ("integral", "sum(1/t**2, t, 1, T) <= 2", "T >= 1", "<= 2", "<= 1.6"),
    ("chord", "sum(b**(T-t)/t, t, 1, T) <= 1/((1-b)**2*T)", "0 < b < 1; T >= 1", "**2", ""),
    ("reflection", "sum(cos(pi*t/T), t, 1, T) == -1", "T >= 1", "-1", "0"),
    ("sum of sums", "sum(sum(k, k, 1, t), t, 1, T) == T*(T+1)*(T+2)/6", "T >= 1", "/6", "/5"),
    ("log-convexity", "gamma(x+s) <= x**s*gamma(x)", "x > 0; 0 <= s <= 1", "x**s", "x**(s/2)"),
    ("angles", "cos(2*x) == 1 - 2*sin(x)**2", "", "1 - 2", "1 - 3"),
    ("sine", "sin(x) >= x - x**3/6", "x >= 0", "/6", "/7"),
    ("even power", "x**(2*T) >= 0", "T >= 1", "2*T", "T"),
    ("odd power", "(-1)**(2*T+1) == -1", "", "2*T+1", "T+1"),
    ("either parity", "abs((1-x)**T) <= 1", "T >= 1; 0 < x <= 2", "1-x", "1-2*x"),
    ("exponentials", "log((exp(x)+exp(-x))/2) >= abs(x) - log(2)", "", "log(2)", "log(1.9)"),
    ("log near 1", "1/(1+exp(x)) <= log(1+exp(-x))", "", "1/(1+", "1.1/(1+"),
    ("rounding", "floor(T/2) + ceil(T/2) == T", "", "ceil", "floor"),
]
cases = pytest.mark.parametrize(
    ("statement", "assumptions", "true", "false"),
    [case[1:] for case in CASES],
    ids=[case[0] for case in CASES],
)


def read(statement, assumptions):
    def among(names):
        return [name for name in names if name in statement.replace("inner", "").replace("norm", "")]

    integers = among("T") + [name for name in among("k") if "sum" not in statement]
    return read_claim(statement, filter(None, assumptions.split(";")), among("vw"), integers)


@cases
def test_a_true_claim_is_proved_without_trust(statement, assumptions, true, false):
    formula = defined_and_true(read(statement, assumptions).formula)
    step = prove(formula, trust_z3=False, **AMPLE)
    assert step is not None
    assert derive(formula, step).trusts == ()


@cases
def test_its_false_neighbour_is_not_proved(statement, assumptions, true, false):
    assert true in statement
    neighbour = read(statement.replace(true, false), assumptions)
    assert Hunt(neighbour).run(rounds=200, polish=False).finding.status == "refuted"
    assert prove(defined_and_true(neighbour.formula), trust_z3=False, **BRIEF) is None


@pytest.mark.parametrize("assumptions", ["x > 1; p > 1; x**p < 1", "x >= 0; exp(x) < 1 + x + x**2/2"])
def test_assumptions_that_nothing_meets_give_a_contradiction(assumptions):
    formula = defined_and_true(Claim((FALSE,), read("x > 0", assumptions).assumptions).formula)
    step = prove(formula, trust_z3=False, **AMPLE)
    assert certify(formula, step).trusts == ()
