from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_checks.language.latex import escaped, to_latex
from proofs_checks.language.parser import parse, read_claim
from proofs_checks.language.printer import claim_to_text, to_text
from proofs_checks.language.scope import Scope
from proofs_checks.language.terms import FALSE, PI, RELATIONS, Term, all_of, apply, number, variable

SCOPE = Scope().extend(
    vectors="v", integers="n t", functions={"F(v)": "real"}, random={"g(t)": ("vector", "t - 1")}
)
n, t, v = map(SCOPE.variable, "ntv")


def applied(ops, *operands):
    return st.builds(apply, st.sampled_from(sorted(ops)), *operands)


def grown(scalars):
    vectors = st.just(v) | applied("*", scalars, st.sampled_from([v, parse("g(n)", SCOPE)]))
    return st.one_of(
        applied({"+", "-", "*", "/", "min"}, scalars, scalars),
        applied({"**"}, scalars, st.sampled_from([n, -n, n / 2, n**n, number(-2)])),
        applied({"**"}, st.sampled_from([n, -n, n**n]), scalars),
        applied({"neg", "abs", "log", "mean"}, scalars),
        applied({"mean"}, scalars, st.just(t)),
        applied({"inner"}, vectors, vectors),
        applied({"sum"}, st.just(t), scalars, st.just(1), st.just(n)),
        applied({"if"}, applied(RELATIONS, scalars, scalars), scalars, scalars),
    )


LEAVES = st.fractions(-99, 99, max_denominator=50).map(number) | st.sampled_from(
    [n, t, PI, variable("x'"), variable("E"), variable("eta_1"), parse("F(v)", SCOPE)]
)
SCALARS = st.recursive(LEAVES, grown, max_leaves=8)
FORMULAS = st.recursive(
    applied(RELATIONS, SCALARS, SCALARS) | st.just(FALSE),
    lambda formulas: st.one_of(
        applied({"or", "implies"}, formulas, formulas),
        st.builds(all_of, formulas, formulas),
        applied({"forall"}, st.just(v), formulas),
        applied({"surely"}, formulas),
    ),
    max_leaves=3,
)


def folded(term):
    """The term with each signed or fractional literal as one number."""
    args = [folded(arg) for arg in term.args]
    values = [arg.value for arg in args if arg.op == "number"]
    if term.op == "neg" and values:
        return number(-values[0])
    if term.op == "/" and len(values) == 2 and values[1] != 0:
        return number(values[0] / values[1])
    return all_of(*args) if term.op == "and" else term.with_args(*args)


@settings(max_examples=200)
@given(SCALARS | FORMULAS)
def test_printing_then_parsing_gives_the_same_term(term):
    assert folded(parse(to_text(term), SCOPE)) is folded(term)


@given(st.fractions(), st.integers(-500, 500))
def test_a_number_prints_exactly(mantissa, exponent):
    value = mantissa * Fraction(10) ** exponent
    assert Fraction(to_text(number(value))) == value


def test_a_claim_is_echoed_with_its_chains():
    claim = read_claim("x ≥ 0 ≥ -x²", ["x > 1", "p ∈ (1, 2]"])
    assert claim_to_text(claim) == ("x >= 0 >= -x**2", ("x > 1", "1 < p <= 2"))


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("eta_t*L0 <= 1/(2*eps)", r"\eta_{t} \, L_{0} \le \frac{1}{2 \, \varepsilon}"),
        ("(a/b)**(1/p)", r"\left(\frac{a}{b}\right)^{1/p}"),
        ("(a**b)**c", r"\left(a^{b}\right)^{c}"),
        ("a - (b - c)*(-2)", r"a - \left(b - c\right) \, \left(-2\right)"),
        ("2*3**x", r"2 \cdot 3^{x}"),
        ("sum(t, t, 1, n)*x", r"\left(\sum_{t=1}^{n} t\right) \, x"),
        ("1e-9 < gap", r"10^{-9} < \mathrm{gap}"),
        ("P[x > 0 | t]", r"\mathbb{P}\left[x > 0 \mid \mathcal{F}_{t}\right]"),
        ("norm(g(t))**p", r"\left\|g\left(t\right)\right\|^{p}"),
    ],
)
def test_latex(text, latex):
    assert to_latex(parse(text, SCOPE)) == latex


@given(SCALARS | FORMULAS)
def test_latex_is_balanced(term):
    latex = to_latex(term)
    assert (latex.count("{"), latex.count(r"\left")) == (latex.count("}"), latex.count(r"\right"))


def test_names_stay_text_in_latex():
    assert to_latex(variable("input")) == r"\mathrm{input}"
    assert to_latex(Term("variable", (), r"\input{x}")) == r"\text{\textbackslash{}input\{x\}}"
    assert escaped("50% of $a_1\n") == r"50\% of \$a\_1 "
