from fractions import Fraction

import mpmath
import pytest
from flint import ctx
from hypothesis import given
from hypothesis import strategies as st

from proofs_checks.kernel.arithmetic import Undefined
from proofs_checks.kernel.enclose import enclose, holds_on_box
from proofs_checks.kernel.evaluate import decide
from proofs_checks.kernel.witness import confirm, meets
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.functions import PRIMITIVES
from proofs_checks.language.parser import parse, read_claim
from proofs_checks.language.terms import apply, negate, number, substitute, variable

x, y = variable("x"), variable("y")


def at(claim, **values):
    read = lambda value: tuple(map(parse, value)) if isinstance(value, list) else parse(value)  # noqa: E731
    return {v: read(values[v.name]) for v in claim.variables if v.name in values}


@pytest.mark.parametrize(
    "text",
    [
        "0.1 + 0.2 == 0.3",
        "0.5**1075 > 0",
        "log(1 + 1/10**10) > 0",
        "exp(2**-22) > 1 + 2**-22 + 2**-45",
        "ceil(log(2**31 + 1)/log(2)) == 32",
        "floor(log(8)/log(2)) == 3",
        "floor(-sqrt(2)) == -2",
        "(27/8)**(-2/3) == 4/9",
        "(-2)**3 == -8",
        "(-2)**(sqrt(2)**2) == 4",
        "0**sqrt(2) == 0",
        "sqrt(sqrt(2)**2 - 2) == 0",
        "sqrt(8) == 2*sqrt(2)",
        "log(1) == 0",
        "gamma(6) == 120",
        "gamma(5/2) == 3*sqrt(pi)/4",
        "gamma(-1/2) < 0",
        "cos(2*pi/3) == -1/2",
        "sin(-3*pi/4) == -1/sqrt(2)",
        "sin(10**20*pi) == 0",
        "sqrt(10**400 + 1) > 10**200",
        "if(1 > 0, 1, 1/0) == 1",
        "sum(1/t, t, 1, 0) == 0",
        "sum(1/(t*(t + 1)), t, 1, 99) == 99/100",
        "sum((-1)**t*t, t, 1, 1000) > 499.9",
    ],
)
def test_a_true_relation_holds_and_its_negation_fails(text):
    assert (decide(parse(text)), decide(negate(parse(text)))) == (True, False)


@pytest.mark.parametrize(
    "text",
    [
        *("1/0", "0**0", "0**(-2)", "(-8)**(1/3)", "(-2)**sqrt(2)", "sqrt(-1/10**500)", "log(0)", "gamma(0)"),
        *("gamma(-3)", "1/(sqrt(2)**2 - 2)", "1/cos(pi/2)", "sum(t, t, 3, 1)"),
    ],
)
@pytest.mark.parametrize("context", ["0*({})", "({})**0", "min({}, -5)"])
def test_nothing_hides_a_subterm_without_a_value(text, context):
    with pytest.raises(Undefined) as error:
        decide(parse(context.format(text) + " <= 1"))
    assert error.value.term is parse(text)


def test_a_pole_inside_a_long_sum_is_found():
    with pytest.raises(Undefined):
        decide(parse("sum((t - 54321)/(t - 54321), t, 1, 1000000000) > 0"))


def test_what_cannot_be_told_is_undecided_and_the_precision_is_restored():
    before = ctx.prec, ctx.cap
    tower = apply("**", 9, apply("**", 9, apply("**", 9, apply("**", 9, 9))))
    assert decide(tower > tower + 1) is not True
    assert decide(parse("sin(1)**2 + cos(1)**2 < 1")) is not True
    assert decide(parse("sum(1/t, t, 1, 10000) < 10")) is True
    assert (ctx.prec, ctx.cap) == before


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("sum(1/t, t, 1, 1000000000000)", lambda: mpmath.harmonic(10**12)),
        (
            "sum((t + 1/3)**(-3/2), t, 0, 999999)",
            lambda: mpmath.zeta(1.5, "1/3") - mpmath.zeta(1.5, "3000001/3"),
        ),
        ("sum(log(t), t, 1, 123456)", lambda: mpmath.loggamma(123457)),
        ("sum(0.5**t, t, 1, 5000)*pi", lambda: mpmath.pi * (1 - mpmath.mpf(2) ** -5000)),
        (
            "sum(sin(t/100), t, -7, 900)",
            lambda: mpmath.fsum(mpmath.sin(mpmath.mpf(t) / 100) for t in range(-7, 901)),
        ),
        (
            "sum(abs(t - 1000) + min(t, 77), t, 1, 3000)",
            lambda: sum(abs(t - 1000) + min(t, 77) for t in range(1, 3001)),
        ),
        (
            "sum(if(t > 500, t**2, max(t, 9)), t, 1, 999)",
            lambda: sum(t * t if t > 500 else max(t, 9) for t in range(1, 1000)),
        ),
    ],
)
def test_long_sums_enclose_an_independent_value(text, reference):
    low, high = enclose(parse(text), bits=50)
    with mpmath.workdps(80):
        assert (
            mpmath.mpf(low.numerator) / low.denominator
            <= reference()
            <= mpmath.mpf(high.numerator) / high.denominator
        )
    assert high - low < abs(low) / 10**14


REFERENCES = {
    "+": mpmath.fadd,
    "-": mpmath.fsub,
    "*": mpmath.fmul,
    "/": mpmath.fdiv,
    "min": min,
    "max": max,
    "abs": abs,
    **{name: getattr(mpmath, name) for name in PRIMITIVES if hasattr(mpmath, name)},
    "**": mpmath.power,
}
BINARY = ("+", "-", "*", "/", "**", "min", "max")
fractions = st.fractions(-4, 4, max_denominator=4)


@pytest.mark.parametrize("op", REFERENCES)
@given(a=fractions, b=fractions)
def test_each_operation_agrees_with_mpmath(op, a, b):
    operands = (a, b) if op in BINARY else (a,)
    interval = enclose(apply(op, *operands), bits=100)
    with mpmath.workdps(60):
        real = lambda q: mpmath.mpf(q.numerator) / q.denominator  # noqa: E731
        try:
            value = REFERENCES[op](*map(real, operands))
        except (ValueError, ZeroDivisionError):
            value = mpmath.nan
        if isinstance(value, mpmath.mpc) or not mpmath.isfinite(value) or (op == "**" and a == b == 0):
            assert interval is None
        else:
            assert real(interval[0]) - 1e-50 <= value <= real(interval[1]) + 1e-50 < value + 1e-25


def test_each_status_of_a_point():
    claim = read_claim("0 <= 1/(x - 3) <= 1", ["log(x) >= 0"])
    statuses = {text: confirm(claim, at(claim, x=text)).status for text in ("-1", "1/2", "2", "3", "4")}
    assert statuses == {"-1": "outside", "1/2": "outside", "2": "refuted", "3": "undefined", "4": "holds"}


def test_undefined_in_a_later_link_outranks_refuted():
    claim = read_claim("1 <= x <= 1/x")
    assert confirm(claim, at(claim, x="0")).subterm is parse("1/x")


def test_sides_are_shown_with_digits_enough_to_differ():
    finding = confirm(read_claim("exp(10**-30) <= 1 + 10**-30"), {})
    assert Fraction(finding.left) > Fraction(finding.right) > 1


def test_an_assumption_may_tie_irrational_values():
    claim = read_claim("eta > 0", ["eta == D/sqrt(T)"], integers=["T"])
    assert meets(claim.assumptions, at(claim, eta="sqrt(2)/2", D="1", T="2"))
    assert not meets(claim.assumptions, at(claim, eta="sqrt(2)/2 + 10**-400", D="1", T="2"))


def test_vectors_are_real_lists():
    claim = read_claim("inner(v, w)/norm(w) >= norm(v - 2*w)", ["v != w"], vectors=["v", "w"])
    finding = confirm(claim, at(claim, v=["6", "0"], w=["3", "4"]))
    assert (finding.status, finding.left, finding.right) == ("refuted", "18/5", "8")
    assert confirm(claim, at(claim, v=["3", "4"], w=["3", "4"])).status == "outside"


@pytest.mark.parametrize(
    "change",
    [
        {"n": "1/2"},
        {"n": "sqrt(2)"},
        {"n": "1/0"},
        {"n": "k"},
        {"n": ["1"]},
        {"v": "1"},
        {"v": ["1", "2"]},
        {"v": [], "w": []},
    ],
)
def test_a_malformed_point_is_refused(change):
    claim = read_claim("n*inner(v, w) < 0", vectors=["v", "w"], integers=["n"])
    with pytest.raises(ClaimError):
        confirm(claim, at(claim, **{"n": "10**400", "v": ["1"], "w": ["1"]} | change))


@pytest.mark.parametrize(
    ("text", "low", "high", "holds"),
    [
        ("x**1.3 <= 1", 0, 1, True),
        ("x**1.3 < 1", 0, 1, False),
        ("sqrt(1 - x) >= 0", 0, 1, True),
        ("x**2 >= 0", -1, 2, True),
        ("x**2 > 0", -1, 2, False),
        ("x**x >= 0.69", "1/100", 1, True),
        ("x**x >= 0.69220062755535", "1/100", 1, False),
        ("x**x >= 0", 0, 1, False),
        ("gamma(x) >= 0.88", 1, 2, True),
        ("abs(gamma(x)) >= 0", "-3/2", "-1/2", False),
        ("abs(1/x) >= 0", -1, 2, False),
        ("0*log(x) <= 1", 0, 1, False),
        ("abs((-1)**x) <= 1", 1, 2, False),
        ("cos(x) < 1", -1, 2, False),
        ("x != 1/3", 0, 1, False),
        ("floor(x) == 1", 1, "3/2", True),
        ("floor(x) == 1", 1, 2, False),
        ("x <= y", 0, 1, False),
    ],
)
def test_boxes(text, low, high, holds, monkeypatch):
    monkeypatch.setattr("proofs_checks.kernel.enclose.MAX_OPERATIONS", 6000)
    assert holds_on_box(parse(text), {x: (Fraction(low), Fraction(high))}) is holds


terms = st.recursive(
    st.sampled_from([x, y]) | fractions.map(number),
    lambda parts: st.builds(
        lambda op, a, b: apply(op, a, b) if op in BINARY else apply(op, a),
        st.sampled_from(list(REFERENCES)),
        parts,
        parts,
    ),
    max_leaves=5,
)


@given(terms, fractions, fractions, st.fractions(0, 1, max_denominator=4))
def test_a_box_never_hides_a_failing_point(term, a, b, share):
    box = {x: (a, a + 2), y: (b, b + 1)}
    interval = enclose(substitute(term, {x: number(a + 2 * share), y: number(b + share)}))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("proofs_checks.kernel.enclose.MAX_OPERATIONS", 100)
        if interval is None:
            assert not holds_on_box(0 * term <= 1, box)
        else:
            assert not holds_on_box(term < interval[0], box) and not holds_on_box(term > interval[1], box)
