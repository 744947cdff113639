"""Each declaration in the table of functions, against Arb, SymPy and NumPy."""

from fractions import Fraction
from itertools import pairwise, product
from pkgutil import resolve_name

import pytest
import sympy
from flint import arb, arb_series, fmpq

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.arithmetic import Undefined, ball, calculate, fraction, sign
from proofs_checks.kernel.calculus import derivative
from proofs_checks.kernel.definedness import defined
from proofs_checks.kernel.enclose import holds_on_box
from proofs_checks.kernel.evaluate import Scope, decide
from proofs_checks.kernel.rules import AXIOMS
from proofs_checks.language.bridge import from_sympy
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.functions import CALLS, FUNCTIONS, PRIMITIVES, unfolded
from proofs_checks.language.latex import to_latex
from proofs_checks.language.terms import SIGNATURES, apply, conjuncts, equal, number, variable
from tests.kernel.model import Model

X, Y = variable("x"), variable("y")
GRID = [fmpq(n, 4) for n in (-12, -8, -5, -4, -3, -1, 0, 1, 2, 4, 5, 8, 13, 20)]
each_function = pytest.mark.parametrize("f", FUNCTIONS.values(), ids=FUNCTIONS)
each_primitive = pytest.mark.parametrize("f", PRIMITIVES.values(), ids=PRIMITIVES)


def applied(f):
    return f(*(X, Y)[: f.arity])


def points(f):
    """Exact arguments, and a model in which x and y are those."""
    for values in product(GRID if f.arity == 1 else GRID[1::2], repeat=f.arity):
        yield values, Model(dict(zip((X, Y), values, strict=False)), path=())


def reference(f, values):
    """The value by SymPy, or None where it has no real one."""
    by_name = {"sqrt": sympy.sqrt} | {f"log{b}": lambda x, b=b: sympy.log(x, b) for b in (2, 10)}
    function = getattr(sympy, f.sympy) if f.sympy else by_name[f.name]
    value = function(*(sympy.Rational(str(x)) for x in values)).evalf(30)
    return value if value.is_real else None


@each_function
def test_a_declaration_is_complete(f):
    assert {CALLS[spelling] for spelling in (f.name, *f.spellings)} == {f.name}
    assert all(name in to_latex(applied(f)) for name in "xy"[: f.arity])
    assert not {"#", "@"} & set(to_latex(applied(f)))
    if f.sympy:
        assert from_sympy(getattr(sympy, f.sympy)(*sympy.symbols("x y")[: f.arity])) is applied(f)
    if f.name in PRIMITIVES:
        assert all(AXIOMS[axiom.__name__] is axiom for axiom in (*f.facts, *f.identities))
        assert f.derivative is None or f.smooth is not None
        if f.smooth is not None:
            assert hasattr(arb_series, f.name)
            assert all(part.op in ("<", ">") for part in conjuncts(f.smooth(X)))


@each_function
@pytest.mark.usefixtures("arb_alone")
def test_the_domain_and_the_values_are_sympys(f):
    for values, model in points(f):
        expected = reference(f, values)
        if f.name == "binomial" and values[0] < 0 and values[0].q == 1:
            expected = None  # conventions differ there
        assert model.truth(defined(applied(f))) == (expected is not None), values
        assert model.truth(defined(unfolded(applied(f)))) == (expected is not None), values
        if expected is None:
            with pytest.raises(Undefined) as error:
                Scope(model.variables).value(applied(f))
            assert error.value.term is applied(f)
        else:
            value = Scope(model.variables).number(applied(f))
            assert abs(ball(value) - arb(str(expected))) < 1e-25, values
            assert applied(f).sort != "integer" or value.q == 1


@each_primitive
def test_the_versions_on_balls_and_on_floats_agree(f):
    for values, model in points(f):
        enclosure = f.on_balls(*map(arb, values))
        assert enclosure.is_finite() == model.truth(defined(applied(f))), values
        if enclosure.is_finite():
            assert enclosure.overlaps(ball(model.number(applied(f))))
            assert resolve_name(f.on_floats)(*map(float, values)) == pytest.approx(float(enclosure))


@each_primitive
@pytest.mark.usefixtures("arb_alone")
def test_the_signs_hold_whatever_is_known_of_the_arguments(f):
    for (values, model), doubt in product(points(f), (set(), {-1}, {0}, {1})):
        compared = [lambda c, x=x, doubt=doubt: {sign(x - c)} | doubt for x in values]
        assert sign(model.number(applied(f))) in f.signs(*compared), values


@pytest.mark.parametrize("f", [f for f in PRIMITIVES.values() if f.derivative], ids=lambda f: f.name)
@pytest.mark.usefixtures("arb_alone")
def test_the_derivative_is_arbs(f):
    smooth = [(x, model) for (x,), model in points(f) if model.truth(f.smooth(X))]
    assert len(smooth) >= 3
    for x, model in smooth:
        assert model.truth(f.domain(X))
        expected = getattr(arb_series([x, 3], prec=2), f.name)()[1]
        assert expected.is_finite() and expected.overlaps(ball(model.number(f.derivative(X, number(3)))))


@each_primitive
@pytest.mark.usefixtures("arb_alone")
def test_known_values_bounds_and_monotony_hold(f):
    for x, y in f.values():
        assert abs(ball(Scope({}).number(f(x) - y))) < 1e-60
        assert decide(f.domain(x))
    inside = [(values, model) for values, model in points(f) if model.truth(defined(applied(f)))]
    for (_, model), side in product(inside, (0, 1) if tuple(f.bounds(X)) else ()):
        assert not ball(model.number((applied(f) - f.bounds(X)[side]) * (2 * side - 1))) > 0
    for side in (-1, 1) if f.is_piecewise_monotone and f.arity == 1 else ():
        row = [ball(model.number(f(X))) for (x,), model in inside if side * x >= 0]
        pairs = list(pairwise(row))
        assert not (any(a < b for a, b in pairs) and any(a > b for a, b in pairs))


@each_function
def test_no_box_hides_a_point_where_a_function_is_undefined_or_larger(f, monkeypatch):
    monkeypatch.setattr("proofs_checks.kernel.enclose.MAX_OPERATIONS", 60)
    for values, model in points(f):
        box = {
            v: (fraction(x) - Fraction(1, 8), fraction(x) + 1) for v, x in zip((X, Y), values, strict=False)
        }
        value = f(*map(fraction, values))
        relation = applied(f) < value if model.truth(defined(applied(f))) else 0 * applied(f) <= 1
        assert not holds_on_box(relation, box), values


@pytest.mark.parametrize("name", ["tanh", "asinh", "atan", "log2", "factorial"])
def test_a_long_sum_of_a_function_encloses_its_terms(name):
    f, t = FUNCTIONS[name], variable("t", "integer")
    whole = Scope({}).number(apply("sum", t, f(t / 200), 1, 400))
    halves = Scope({}).number(apply("sum", t, f(t / 200) + f(t / 200 + 1), 1, 200))
    assert ball(whole).overlaps(ball(halves)) and ball(whole).rad() < 1e-3


def test_ties_at_known_values_are_decided():
    f, pi = FUNCTIONS, apply("pi")
    for left, right in (
        (f["acos"](-1), pi),
        (f["atan"](1 / f["sqrt"](3)), pi / 6),
        (f["asin"](-1 / f["sqrt"](2)), -pi / 4),
        (f["tan"](pi / 4), 1),
        (f["log2"](1024), 10),
        (f["binomial"](10, 3), 120),
    ):
        assert decide(equal(left, right)), left


def test_an_operation_that_is_not_declared_raises_everywhere(monkeypatch):
    with pytest.raises(ClaimError):
        apply("erf", X)
    monkeypatch.setitem(SIGNATURES, "erf", "s>s")
    term = apply("erf", X)
    for use in (
        defined,
        Algebra().form,
        Scope({X: fmpq(0)}).value,
        lambda term: derivative(term, X),
        lambda term: calculate(term.op, fmpq(0)),
    ):
        with pytest.raises(ClaimError):
            use(term)
    assert not holds_on_box(term <= 1, {X: (Fraction(0), Fraction(1))})
