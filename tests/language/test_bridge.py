import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

from proofs_checks.kernel.evaluate import approximate
from proofs_checks.language.bridge import from_sympy
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.parser import parse
from proofs_checks.language.scope import Scope
from proofs_checks.language.terms import variable

x, y, p, t, s, T = sympy.symbols("x y p t s T")
eta = sympy.Function("eta")
SCOPE = Scope().extend(integers="T", functions={"eta(t)": "real"})


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (1 - x, "1 - x"),
        (-x - y, "-x - y"),
        (-3 * x / (4 * y**2), "-3*x/(4*y**2)"),
        (1 / sympy.sqrt(x), "1/sqrt(x)"),
        (x**-p, "x**(-p)"),
        (x ** sympy.Rational(1, 3), "x**(1/3)"),
        (sympy.E + sympy.pi, "exp(1) + pi"),
        (sympy.Sum(eta(t) ** p, (t, 1, T)), "sum(eta(t)**p, t, 1, T)"),
        (sympy.Sum(s, (s, 1, t), (t, 1, T)), "sum(sum(s, s, 1, t), t, 1, T)"),
        (sympy.Max(1, x, y), "max(max(1, x), y)"),
        (sympy.Piecewise((0, x < 0), (x, x < 1), (1, True)), "if(x < 0, 0, if(x < 1, x, 1))"),
        (sympy.Ne(sympy.ceiling(x), abs(y)), "ceil(x) != abs(y)"),
    ],
    ids=str,
)
def test_reads_as_a_person_would_write(expression, text):
    assert from_sympy(expression, SCOPE) is parse(text, SCOPE)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        (0.1 * x, "not exact"),
        (x**0.5, "not exact"),
        (sympy.I * x, "ImaginaryUnit"),
        (sympy.Max(x, y) < sympy.Symbol("P", positive=True), "assumptions on P"),
        (sympy.log(2) <= 0, "already decided"),
        (x + sympy.Dummy("x"), "share a name"),
        (sympy.Piecewise((x, x > 0)), "every case"),
        (sympy.Sum(t, (t, 1, x)), "integers"),
        ("x + 1", "not a SymPy expression"),
    ],
    ids=str,
)
def test_refuses(expression, message):
    with pytest.raises(ClaimError, match=message):
        from_sympy(expression, SCOPE)


POSITIVE = st.recursive(
    st.sampled_from([x, y, sympy.pi, sympy.Integer(2), sympy.Rational(3, 7)]),
    lambda parts: st.one_of(
        st.builds(sympy.Add, parts, parts),
        st.builds(sympy.Mul, parts, parts),
        st.builds(sympy.Pow, parts, st.sampled_from([-1, -2, x, -y, x - y, -sympy.S.Half, sympy.S.Half])),
    ),
    max_leaves=6,
)


@given(POSITIVE, POSITIVE, POSITIVE)
def test_keeps_the_value(first, second, third):
    expression = first - second / third
    expected = float(expression.evalf(30, subs={x: sympy.Rational(5, 4), y: sympy.Rational(2, 3)}))
    assume(abs(expected) > 1e-6)
    point = {variable("x"): parse("5/4"), variable("y"): parse("2/3")}
    assert float(approximate(from_sympy(expression), point, 128)) == pytest.approx(expected, rel=1e-12)
