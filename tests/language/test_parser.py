import re
from fractions import Fraction

import pytest

from proofs_checks.language.errors import ClaimError
from proofs_checks.language.parser import parse, read_claim
from proofs_checks.language.scope import Scope
from proofs_checks.language.terms import Sort, Term, all_of, apply, number, variable

SCOPE = Scope().extend(
    vectors="v w",
    integers="n t B i",
    functions={"F(v)": "real", "inside(v)": "truth", "best": "vector"},
    random={"g(t)": ("vector", "t"), "h(t, i)": ("vector", "(t - 1)*B + i"), "Z": ("real", "0")},
)
a, b, c, x = map(variable, "abcx")
n, t = (variable(name, Sort.INTEGER) for name in "nt")


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("a - b - c", (a - b) - c),
        ("a/b*c", (a / b) * c),
        ("a/b/c", (a / b) / c),
        ("a**b**c", a ** (b**c)),
        ("-a**2", -(a**2)),
        ("-2**a", -(2**a)),
        ("a**-b*c", a ** (-b) * c),
        ("a + b*c**2", a + b * c**2),
        ("0.1", number(Fraction(1, 10))),
        ("2.5e-3", number(Fraction(1, 400))),
        ("2e", 2 * variable("e")),
        ("a < b <= c", all_of(a < b, b <= c)),
        ("max(a, b, c)", apply("max", apply("max", a, b), c)),
        ("sum(a/t, t, 1, n)", apply("sum", t, a / t, 1, n)),
        ("a > 0 or b > 0 and c > 0", apply("or", a > 0, all_of(b > 0, c > 0))),
        ("a > 0 => b > 0 => c > 0", apply("implies", a > 0, apply("implies", b > 0, c > 0))),
        ("E*I + N", variable("E") * variable("I") + variable("N")),
        ("lambda*gamma + max", variable("lambda") * variable("gamma") + variable("max")),
        ("index + order", variable("index") + variable("order")),
    ],
    ids=str,
)
def test_reads(text, term):
    assert parse(text, SCOPE) is term


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("x = 1", "x == 1"),
        ("2a b", "2*a*b"),
        ("2(a + b)(a - b)", "2*(a + b)*(a - b)"),
        ("a (b + c)^2", "a*(b + c)**2"),
        ("a^2 b", "a**2*b"),
        ("x^2(1 + x)", "x**2*(1 + x)"),
        ("2 sqrt (x) log(x)", "2*sqrt(x)*log(x)"),
        ("π(1 + x)", "pi*(1 + x)"),
        ("|x| + |v|", "abs(x) + norm(v)"),
        ("||a| - |b||", "abs(abs(a) - abs(b))"),
        ("|a||b| |c|", "abs(a)*abs(b)*abs(c)"),
        ("a|x| + b|c|", "a*abs(x) + b*abs(c)"),
        ("|a|b <= 2|c|", "abs(a)*b <= 2*abs(c)"),
        ("||v|| ||w||", "norm(v)*norm(w)"),
        ("‖v/‖v‖ − w‖²", "norm(v/norm(v) - w)**2"),
        ("‖‖w‖v − ‖v‖w‖", "norm(norm(w)*v - norm(v)*w)"),
        ("|⟨v, w⟩| ≤ ∥v∥∥w∥", "abs(inner(v, w)) <= norm(v)*norm(w)"),
        ("p in (1, 2]", "1 < p <= 2"),
        ("p ∈ [0,1)", "0 <= p < 1"),
        ("x in (-inf, 3]", "x <= 3"),
        ("a, b ∈ (0, ∞)", "0 < a and 0 < b"),
        ("a, b > 0, c ≥ 1", "a > 0 and b > 0 and c >= 1"),
        ("2ηL√T", "2*eta*L*sqrt(T)"),
        ("η₁ + η_t + σ_max + ℓ", "eta_1 + eta_t + sigma_max + ell"),
        ("µ + μ + ϵ + ε + ∆ + λ", "mu + mu + epsilon + epsilon + Delta + lambda"),
        ("𝜂𝑥²", "eta*x**2"),
        ("x⁻¹ + xᵖ⁻¹ + x¹⁰y", "x**-1 + x**(p - 1) + x**10*y"),
        ("a – b × c ⋅ x ÷ 2 ≠ ½", "a - b*c*x/2 != 0.5"),
        ("\u00a0a\t⩽\nb\u200b", "a <= b"),
        ("x^{p-1}[a + b] min{1, x}", "x**(p - 1)*(a + b)*min(1, x)"),
        ("⌊x⌋ + ⌈x⌉ + ln(x) + Γ(x)", "floor(x) + ceil(x) + log(x) + gamma(x)"),
        ("max(0,5) + sum(t,t,1,5)", "max(0, 5) + sum(t, t, 1, 5)"),
        ("v != 0 and 0 == w", "norm(v) != 0 and 0 == norm(w)"),
        ("sum(t, t, 1, n^2)", "sum(t, t, 1, floor(n**2))"),
        ("P[Z > 1 | t]", "E[if(Z > 1, 1, 0) | t]"),
        ("E[2|Z| | t]", "E[2*abs(Z) | t]"),
        ("E[2|Z|]", "E[2*abs(Z)]"),
        ("∀ v, w: inside(v) ⇒ F(v) ≥ F(w)", "forall v: forall w: (inside(v) => F(v) >= F(w))"),
    ],
)
def test_reads_what_people_type(typed, plain):
    assert parse(typed, SCOPE) is parse(plain, SCOPE)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("1/2x", "(1/2)*x or 1/(2*x)"),
        ("a/b c", "(a/b)*c or a/(b*c)"),
        ("1/2(a + b)", "1/(2*(a + b))"),
        ("a/-b c", "a/(-b*c)"),
        ("a(b+c)", "a*(b+c)"),
        ("γ(1 - x)", "γ*(1 - x)"),
        ("gamma (1 - x)", "gamma*("),
        ("gamma*gamma(x)", "both a variable and a function"),
        ("x <= 0,5", "0.5"),
        ("0,5*x <= x", "0.5"),
        ("(1,5 + x)", "1.5"),
        ("sqrt(1,5)", "1.5"),
        ("max(x, 0,5)", "0.5 for a decimal, or 0, 5"),
        ("x in (0, 0,5)", "0.5"),
        ("10 000", "a number has no spaces"),
        ("1.2.3", "a number has no spaces"),
        ("x 2", "a power takes ^"),
        ("x^2y", "x^2*y or x^(2*y)"),
        ("T^-1/2", "T^(-1/2)"),
        ("√2x", "sqrt(2)*x or sqrt(2*x)"),
        ("√x²", "sqrt(x)² or sqrt(x²)"),
        ("log x", "log(...)"),
        ("|2|x| - 1|", "two ways"),
        ("0 < a, b < 1", "two relations or two variables"),
        ("x^2 >= 0 where x > 0", "assumptions"),
        ("x => 0", ">="),
        ("max(1,000,000)", "a number has no commas"),
        ("n ∈ ℕ", "listed under integers"),
        ("norm(x)", "vectors"),
        ("||x||", "vectors"),
        ("inner(a, b)", "vectors"),
        ("v*w", "inner(v, w)"),
        ("v^2", "norm(v)"),
        ("v <= w", "norm(v)"),
        ("sum(1/t, t, 1, T)", "integers"),
        ("sum(1/t, 1, t, n)", "sum(term, t, first, last)"),
        ("log(x, 2)", "1 argument, not 2"),
        ("F + 1", "F(v) takes 1 argument, not 0"),
        ("(a + b]", "( is closed by ]"),
        ("xᴬ", "unexpected"),
        ("__import__('os').getcwd()", "unexpected"),
    ],
)
def test_refuses_and_advises(text, advice):
    with pytest.raises(ClaimError, match=re.escape(advice)):
        parse(text, SCOPE)


@pytest.mark.parametrize(("text", "column"), [("a + * b", 5), ("η² + $", 6), ("(a + b", 7), ("a + f(b)", 5)])
def test_an_error_points_at_its_column(text, column):
    with pytest.raises(ClaimError, match=f"column {column}:") as caught:
        parse(text)
    assert str(caught.value).splitlines()[1:] == [f"  {text}", " " * (column + 1) + "^"]


@pytest.mark.parametrize(
    "text",
    [
        "9**9**9**9",
        "x**(10**10)",
        "(10**9999)**9999",
        "1e-9**(10**6)",
        "exp(exp(exp(100)))",
        "gamma(10**30)",
        "1e999999999",
        "1" * 5000,
        "(" * 3000 + "x" + ")" * 3000,
        "-" * 3000 + "x",
        "x^" * 3000 + "x",
        "+".join("x" * 3000),
        f"max({', '.join('x' * 3000)})",
        "x" * 20_000,
    ],
    ids=lambda text: text[:20],
)
def test_refuses_what_is_past_a_limit(text):
    with pytest.raises(ClaimError, match="limit"):
        parse(text)


@pytest.mark.parametrize("body", ["f{0}(x) + f{0}(x + 1)", "f{0}(f{0}(x))", "f{0}(x*x)"])
def test_refuses_definitions_that_explode(body):
    define = {"f0(x)": "x"} | {f"f{k + 1}(x)": body.format(k) for k in range(25)}
    with pytest.raises(ClaimError, match="limit"):
        read_claim("f25(y) > 0", define=define)


def test_e_as_a_base_needs_an_assumption():
    for assume in ([], ["x > 0"], ["e^x > 2"]):
        with pytest.raises(ClaimError, match=r"exp\(x\)"):
            read_claim("e^x >= 1 + x", assume)
    assert variable("e") in read_claim("e^x > 0", ["e > 0"]).variables
    assert read_claim("e^x > 0", define={"e": "exp(1)"}).variables == [x]


def test_a_claim_has_links_and_assumptions():
    claim = read_claim("a <= b < c", ["0 < x < 1", "x < 1"])
    assert (claim.links, claim.assumptions) == ((a <= b, b < c), (number(0) < x, x < 1))


@pytest.mark.parametrize(
    ("statement", "assume", "message"),
    [
        ("x + 1", [], "compares nothing"),
        ("x > 0", ["x"], "compares nothing"),
        ("gamma(x) > 0", ["gamma > 0"], "both a variable and a function"),
    ],
)
def test_refuses_malformed_claims(statement, assume, message):
    with pytest.raises(ClaimError, match=message):
        read_claim(statement, assume)


@pytest.mark.parametrize(
    ("define", "text", "expanded"),
    [
        ({"f(x)": "x + 1"}, "2*f(a)**2", "2*(a + 1)**2"),
        ({"f(a, b)": "a - b"}, "f(b, a)", "b - a"),
        ({"q": "p/(p - 1)", "f(p)": "p*q"}, "f(a)", "a*(p/(p - 1))"),
        ({"f(x)": "k(x)*k(x)", "k(x)": "x + 1"}, "f(k(a))", "(a + 1 + 1)*(a + 1 + 1)"),
        ({"S(x)": "sum(x*t, t, 1, n)"}, "S(t)", "sum(t*t', t', 1, n)"),
        ({"f(x)": "x*t"}, "sum(f(t), t, 1, n)", "sum(t'*t, t', 1, n)"),
        ({"size(x)": "|x|"}, "size(v) + size(a)", "norm(v) + abs(a)"),
        ({"ψ(η)": "η^2"}, "psi(a)", "a**2"),
        ({"past(X)": "E[X | t - 1]"}, "past(norm(g(t)))", "E[norm(g(t)) | t - 1]"),
        ({"when(A, C)": "A => C"}, "when(a > 0, b > 0)", "a > 0 => b > 0"),
    ],
)
def test_definitions_are_hygienic(define, text, expanded):
    assert parse(text, SCOPE.extend(define=define)) is parse(expanded, SCOPE)


@pytest.mark.parametrize(
    ("declarations", "message"),
    [
        ({"define": {"f(x)": "k(x)", "k(x)": "f(x)"}}, "in terms of itself"),
        ({"define": {"f(x)": "x +"}}, "in the definition of f, column 4"),
        ({"define": {"f(x, x)": "x"}}, "different variables"),
        ({"define": {"f(x + 1)": "x"}}, "cannot declare"),
        ({"define": {"log(x)": "x"}}, "built in"),
        ({"vectors": ["x"], "integers": ["x"]}, "two ways"),
    ],
)
def test_refuses_bad_declarations(declarations, message):
    with pytest.raises(ClaimError, match=message):
        read_claim("f(1) > 0", **declarations)


def test_a_random_symbol_carries_the_time_at_which_it_is_known():
    time = parse("(n + 1 - 1)*B + 2", SCOPE)
    assert parse("h(n + 1, 2)", SCOPE) is Term("random", (time, n + 1, number(2)), "h", Sort.VECTOR)
    assert parse("E[Z | t]", SCOPE).is_random
    assert not parse("E[Z]", SCOPE).is_random
