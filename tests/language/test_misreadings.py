"""A claim is read as its author meant it, or refused with the cause."""

import re

import pytest

from proofs_checks.language.errors import ClaimError
from proofs_checks.language.names import canonical
from proofs_checks.language.parser import read_claim
from proofs_checks.language.printer import claim_to_text
from proofs_checks.language.scope import Scope
from proofs_checks.language.terms import Sort, subterms


def read(text, **declarations):
    """The statement, then each assumption after `given`."""
    statement, *assume = text.split(" given ")
    return read_claim(statement, assume, **declarations)


def shown(claim):
    statement, assumptions = claim_to_text(claim)
    return " given ".join([statement, *assumptions])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("x >= 0 given x >= 0 OR y >= 0", "x >= 0 given x >= 0 or y >= 0"),
        ("x > 0 And y > 0", "x > 0 and y > 0"),
        ("NOT x > 0", "x <= 0"),
        ("x > 0 iff y > 0", "(x > 0 => y > 0) and (y > 0 => x > 0)"),
        ("x > 0 <=> y > 0", "(x > 0 => y > 0) and (y > 0 => x > 0)"),
        ("x > 1 IMPLIES x > 0", "x > 1 => x > 0"),
        ("(x > 1, y > 1) => x*y > 1", "x > 1 and y > 1 => x*y > 1"),
        ("p > 1 given p IN (1, 2]", "p > 1 given 1 < p <= 2"),
        ("x^2 >= x for all x >= 1", "x**2 >= x given x >= 1"),
        ("log²(T) >= 2 log^2(T/2)", "log(T)**2 >= 2*log(T/2)**2"),
        ("sin²(x)+cos^{2}(x)=1", "sin(x)**2 + cos(x)**2 == 1"),
        ("Γ²(x) > ln^p (x)", "gamma(x)**2 > log(x)**p"),
        ("log_2(x) + log₁₀(x) > log_{2}(x)", "log2(x) + log10(x) > log2(x)"),
        ("Max(a, b) >= Abs(arctan(x))", "max(a, b) >= abs(atan(x))"),
        ("n! >= 2(n - 1)!", "factorial(n) >= 2*factorial(n - 1)"),
        ("n!=0 or 0!=x", "n != 0 or 0 != x"),
        ("0 <= x, x <= 1", "0 <= x <= 1"),
        ("x >= y.", "x >= y"),
        ("x >= 0.5;", "x >= 0.5"),
        ("x > 0 given 0 < x < inf", "x > 0 given 0 < x"),
        ("ε > 0 given eps > ϵ^2", "epsilon > 0 given epsilon > epsilon**2"),
        ("eps > 0 given ε > 1", "eps > 0 given eps > 1"),
        ("x₁ + x1 >= x_{1}", "x_1 + x_1 >= x_1"),
        ("x̄ + ŷ + x̃_1 >= xbar", "x_bar + y_hat + x_tilde_1 >= x_bar"),
        ("x^* - x_* == x⋆ + x^{*}", "x_star - x_star == x_star + x_star"),
        ("p_i + x_i > pi + xi", "p_i + x_i > pi + xi"),
        ("2 foo > 0 given foo > 0", "2*foo > 0 given foo > 0"),
        ("2 lr + 2ΔL + 2Fmin > 0 given Δ > 0", "2*lr + 2*Delta*L + 2*Fmin > 0 given Delta > 0"),
        ("q^T D > 0 given T > 0", "q**T*D > 0 given T > 0"),
        ("eta + beta > e*t*a*b given e > 0", "eta + beta > e*t*a*b given e > 0"),
        ("a + b + c + d + e <= e^2", "a + b + c + d + e <= e**2"),
        ("|x + e| <= |x| + |e|", "abs(x + e) <= abs(x) + abs(e)"),
        ("sign*tan > cost given tan > t", "sign*tan > cost given tan > t"),
        ("T (T-1) >= 2(3)", "T*(T - 1) >= 2*3"),
        ("0<x, 1+y>-1", "0 < x and 1 + y > -1"),
        ("2<u, v> <= |<u,v>|^2 + ‖u‖_2", "2*inner(u, v) <= abs(inner(u, v))**2 + norm(u)"),
        ("Sum(1/t, (t, 1, T)) > Product(t, t, 1, 3)", "sum(1/t, t, 1, T) > prod(t, t, 1, 3)"),
        ("Piecewise((x, Eq(x, 1)), (Rational(1, 3), True)) > 0", "if(x == 1, x, 1/3) > 0"),
        ("And(x > 0, Not(y > 0) & (z > 0))", "x > 0 and y <= 0 and z > 0"),
        ("sum(1/t^2, t, 1, oo) < ∑_{t=1}^∞ 1/t", "sum(1/t**2, t, 1, inf) < sum(1/t, t, 1, inf)"),
        ("sum_{t=1}^T 2 a_t/t + 1 > a_0", "sum(2*a(t)/t, t, 1, T) + 1 > a(0)"),
        ("max_{1<=t<=T} aₜ₊₁ > L_0", "max_over(a(t + 1), t, 1, T) > L_0"),
        ("f(a) > 0 given forall x: f(x) > 1", "f(a) > 0 given forall x: f(x) > 1"),
        ("f(a) > f(b)", "f(a) > f(b)"),
    ],
)
def test_reads_as_meant(typed, meant):
    assert shown(read(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("x >= 0 given x >= 1 if y >= 0", "reads as a word"),
        ("x >= 0 given x >= 1 whenever y >= 0", "reads as a word"),
        ("x >= 2 presuming y >= 0", "may be a word"),
        ("n mod m >= 0", "floor"),
        ("a div b >= 0", "a/b"),
        ("n choose k >= 0", "binomial"),
        ("t <= 5 ms", "a unit"),
        ("t <= 5%", "0.05"),
        ("x >= 0 given x > 0 y > 0", "'and'"),
        ("x >= 0 given x > 2\ny > 2", "'and'"),
        ("x > 0, y > 0 => x*y > 0", "how far =>"),
        ("a > 0 given forall i: f(i) > 0, g(i) > 0", "forall reaches"),
        ("a < 1 given 0 < a, b, c < 1", "two relations or two variables"),
        ("a < 1 given 0 < |a|, |b| < 1", "two relations or two variables"),
        ("tan x >= x", "tan(...)"),
        ("sqrt x >= 0", "sqrt(...)"),
        ("sin^2 x <= 1", "sin(...)^2"),
        ("sin⁻¹(x) <= 2", "inverse"),
        ("exp^x > 0", "exp(...)"),
        ("sin -x <= 1", "is a function"),
        ("sinx <= 1", "sin(x)"),
        ("logT <= T", "log(T)"),
        ("sqrt2 > 1", "sqrt(2)"),
        ("log_2 x <= x", "log_2(...)"),
        ("log_b(x) <= x", "log(x)/log(b)"),
        ("lg(x) <= x", "log2(...) or log10(...)"),
        ("erf (x + 1) <= 1", "no such function"),
        ("erf^2(x) <= 1", "erf"),
        ("f^2(x) >= 0", "for a function"),
        ("f (x) >= 0", "for a function"),
        ("gamma^2(x + 1) >= 0", "power of the function"),
        ("Sqrt(x) >= 0", "write sqrt(x)"),
        ("sqrt[3](x + 1) >= 0", "x^(1/3)"),
        ("sum(erf(k), k, 1, n) >= 0", "no such function"),
        ("C(n, k) >= 0", "not a known function"),
        ("sum(c(k + 1), k, 1, n) >= 0", "c*(k + 1)"),
        ("sum(k(k + 1), k, 1, n) >= 0", "k*(k + 1)"),
        ("f'(x) >= 0", "derivatives"),
        ("dy/dx >= 0", "derivatives"),
        ("Integral(x, (x, 0, 1)) >= 0", "integrals"),
        ("∫ x dx >= 0", "integrals"),
        ("limit(1/n, n, oo) == 0", "limits"),
        ("det(A) >= 0", "matrices"),
        ("xᵀx >= 0", "transpose"),
        ("sum_i a_i >= 0", "both limits"),
        ("Σ x >= 0", "sum(term"),
        ("E X^2 >= 0", "E[...]"),
        ("Δx >= 0", "one name"),
        ("(a+b)^2 <= (a^2+b^2)   (12)", "equation number"),
        ("(a+b)^2 <= (a^2+b^2)(12)", "equation number"),
        ("a <= b (3.1).", "equation number"),
        ("a <= b (A.1)", "equation number"),
        ("a <= b (*)", "equation number"),
        ("a <= b [4]", "equation number"),
        ("a <= b (2a) <= c", "equation number"),
        ("a <= 2 (ii)", "equation number"),
        ("a <= b\t(A-1)", "equation number"),
        ("(12) a <= b", "equation number"),
        ("(12) -a <= b", "equation number"),
        ("2. a <= b", "equation number"),
        ("T >= 1,000", "write 1000"),
        ("T >= 1 000", "write 1000"),
        ("n mod 2 <= 1", "remainder"),
        ("max(1,000, x) >= 0", "write 1000"),
        ("x in [0,001]", "0.001"),
        ("x <= 3x10^5", "3*10^5"),
        ("1/x < inf", "finite"),
        ("x + oo > 0", "finite"),
        ("x != NaN", "not a number"),
        ("log(e) == 1", "exp(1)"),
        ("(1 + 1/n)^n < e", "exp(1)"),
        ("log(x) > 1 given x > e", "exp(1)"),
        ("sin(PI) == 0", "write pi"),
        ("2ab <= a^2 + b^2", "ab"),
        ("a + b + c >= 3 given abc = 1", "a*b*c"),
        ("etaL <= η*L", "eta*L"),
        ("x_1x_2 <= x_1^2 + x_2^2", "x_1*x_2"),
        ("sum(sum(a_ij, i, 1, n), j, 1, n) >= 0", "_{i, j}"),
        ("F - F* + 1 >= 0", "x_star"),
        ("x^+ - y >= 0", "positive part"),
        ("x +- y >= 0", "±"),
        ("x - [x] < 1", "floor"),
        ("5!=120", "factorial"),
        ("‖v‖_1 >= 0", "Euclidean"),
        ("𝓛 <= L", "look alike"),
        ("ϕ <= φ", "look alike"),
        ("Τ >= 1 given T >= 1", "look alike"),
        ("х >= 0", "cyrillic"),
        ("ϖ > 3", "varpi"),
        ("sum_{t=1}^T a_t + b_t >= 0", "(a_t + b_t)"),
        ("sum_{t=1}^T-1 a_t >= 0", "braces"),
        ("E[X^2] >= 0", "random"),
    ],
)
def test_refuses_and_names_the_cause(typed, cause):
    with pytest.raises(ClaimError, match=re.escape(cause)):
        read(typed)


@pytest.mark.parametrize(
    "declared", [{"integers": "N"}, {"vectors": "n_1"}, {"define": {"N": "3"}}, {"random": "N"}]
)
def test_refuses_a_declaration_that_misses_its_variable(declared):
    with pytest.raises(ClaimError, match="declared, but the claim says n"):
        read("n^2 >= n", **declared)


def test_a_declaration_reaches_every_spelling():
    claim = read("ε + x1 + η >= 0", integers="eps x₁", define={"eta": "1"})
    assert [(each.name, each.sort) for each in claim.variables] == [("eps", "integer"), ("x_1", "integer")]
    assert canonical("ε") == canonical(" eps") != canonical("e")
    assert Scope().variable("η₁").name == "eta_1"
    with pytest.raises(ClaimError, match="not a name"):
        canonical("2x")


def test_a_definition_hides_a_newer_function():
    assert (
        shown(read("sign(x) + tan(x) > 0", define={"sign(y)": "y/|y|", "tan(y)": "y"})) == "x/abs(x) + x > 0"
    )


def test_a_sum_that_misses_a_definition_is_refused():
    with pytest.raises(ClaimError, match="does not reach"):
        read("sum(step, t, 1, 3) > 0", define={"step": "1/t"})
    assert shown(read("sum(eta_k, k, 1, 3) > 0", define={"eta_t": "1/t"})) == "sum(1/k, k, 1, 3) > 0"


def test_use_gives_sorts():
    claim = read("|x - eta*g|^2 <= <x, y>/c + sum(k, k, m, 2*n + 1) + |z| given eta > 0")
    sorts = {sort: "".join(each.name for each in claim.variables if each.sort == sort) for sort in Sort}
    assert (sorts["vector"], sorts["integer"], sorts["real"]) == ("gxy", "mn", "cetaz")


def test_random_names_and_functions():
    claim = read("E[f(X)] <= E_t[g_{t+1}] given E[|X|] < inf", random="X g", functions="f")
    assert shown(claim) == "E[f(X)] <= E[g(t + 1) | t - 1] given integrable(abs(X))"
    assert {term.name for term in subterms(claim.formula) if term.op == "random"} == {"X", "g"}


@pytest.mark.parametrize(
    ("statement", "assumption", "cause"),
    [
        ("sum(a_t, t, 1, T) >= 0", "a_t >= 0", "nothing quantifies t"),
        ("x_2 >= x_1", "x_{n+1} >= x_n", "nothing quantifies n"),
        ("a_0 <= G", "a_t <= G for t >= 0, G > 0", "a hypothesis or a quantifier"),
        ("a <= s", "a <= s for some s > 0", "no other line"),
        ("F(x) >= 0", "F is convex and F(y) >= 0 for all y", "two assumptions"),
        ("E_xi[g_t] = 0", "E[g_t] = 0 for t >= 1", "which step xi is"),
        ("E[g | Y] = E[g]", "Y > 0", "the number of a step"),
        ("E_t[g_{i,t}] = 0", "t >= 1", "put the step first"),
    ],
)
def test_an_assumption_that_would_say_less_or_more_than_was_meant_is_refused(statement, assumption, cause):
    with pytest.raises(ClaimError, match=cause):
        read_claim(statement, [assumption], random="g" * ("E" in statement))


def test_an_assumption_on_a_random_term_holds_on_every_path():
    claim = read_claim("E[X] >= 0", ["X >= 0 and c > 0"], random="X")
    assert list(map(str, claim.assumptions)) == ["surely(X >= 0)", "c > 0"]
