"""Taylor forms against values at points, and series against their known sums."""

from contextlib import suppress
from fractions import Fraction

import mpmath
import pytest
from flint import arb, fmpq

from proofs_checks.kernel.arithmetic import Undecided, Undefined, ball
from proofs_checks.kernel.enclose import holds_on_box
from proofs_checks.kernel.evaluate import Scope
from proofs_checks.kernel.taylor import range_on_box
from proofs_checks.language.parser import parse
from proofs_checks.language.terms import apply
from tests.kernel.model import REALS, Draw, read

pytestmark = pytest.mark.usefixtures("arb_alone")
X, Y, _ = REALS


def expression(draw, depth):
    if depth == 0:
        return draw.choice([X, X, Y, draw.constant()])

    def part():
        return expression(draw, depth - 1)

    return draw.one_of(
        *[lambda: apply(draw.choice("+-*/"), part(), part())] * 3,
        *[lambda: draw.function(part)] * 3,
        lambda: part() ** draw.choice([draw.constant(), part()]),
        lambda: apply("if", part() < part(), part(), part()),
    )


def test_a_taylor_form_holds_every_value_and_only_where_all_are_defined():
    checked = 0
    for seed in range(300):
        draw = Draw(seed)
        term, radius = expression(draw, draw.randint(1, 3)), fmpq(1, draw.choice([2, 8, 64]))
        centre = {v: fmpq(draw.randint(-6, 12), 4) for v in (X, Y)}
        box = {v: arb(c, radius) for v, c in centre.items()}
        try:
            _, whole = range_on_box(term, box, Scope({}).ball, draw.choice([1, 2, 3, 8]))
        except (Undecided, Undefined):
            continue
        for steps in ((-1, -1), (-1, 1), (1, -1), (1, 1), (0, 0), (fmpq(1, 3), 0)):
            point = {v: c + radius * k for (v, c), k in zip(centre.items(), steps, strict=True)}
            with suppress(Undecided):
                assert whole.overlaps(Scope(point).ball(term)), (term, point)
                checked += whole.is_finite()
    assert checked > 700


@pytest.mark.parametrize(
    ("gap", "holds", "fails"),
    [
        ("exp(x) - 1 - x - x**2/2 - x**3/6 - x**4/24 - x**5/120 - x**6/720", "2.2628e-4", "2.2627e-4"),
        ("x*(1 - x)", "0.25 + 1e-12", "0.25 - 1e-12"),
        ("abs(x*(x - 1) + 0.1)", "0.15 + 1e-12", "0.15 - 1e-12"),
        ("-gamma(x + 1)", "-0.8856031944", "-0.8856031945"),
        ("x*y*(1 - x - y)", "1/27 + 1e-6", "1/27 - 1e-6"),
    ],
)
def test_a_tight_bound_is_settled_and_a_false_one_is_not(gap, holds, fails):
    box = dict.fromkeys((X, Y), (Fraction(0), Fraction(1)))
    assert holds_on_box(read(f"{gap} <= {holds}"), box)
    assert not holds_on_box(read(f"{gap} <= {fails}"), box)


@pytest.mark.parametrize(
    ("body", "first", "value"),
    [
        ("1/t**2", 1, lambda: mpmath.zeta(2)),
        ("t**(-3/2)", 2, lambda: mpmath.zeta(1.5) - 1),
        ("1/(t*(t + 2))", 1, lambda: 0.75),
        ("1/(4*t**2 - 1)", 1, lambda: 0.5),
        ("1/(t**2 + 1)", 0, lambda: (1 + mpmath.pi * mpmath.coth(mpmath.pi)) / 2),
        ("0.99**(t - 1)", -3, lambda: 100 / mpmath.mpf("0.99") ** 4),
        ("t**2*exp(-t/50)", 1, lambda: mpmath.polylog(-2, mpmath.exp(-mpmath.mpf(1) / 50))),
        ("3**t/factorial(t)", 0, lambda: mpmath.exp(3)),
        ("1/(2**t + t)", 0, lambda: mpmath.nsum(lambda t: 1 / (2**t + t), [0, mpmath.inf])),
    ],
)
def test_a_series_encloses_its_sum(body, first, value):
    found = ball(Scope({}).number(parse(f"sum({body}, t, {first}, inf)")))
    with mpmath.workdps(100):
        assert found.overlaps(arb(str(mpmath.mpf(value())), 1e-60)) and found.rad() < found / 50


@pytest.mark.parametrize(
    "body",
    [
        "1/t",
        "t**(-1 + 1e-30)",
        "1.001**t/t**9",
        "factorial(t)/10000**t",
        "(-1)**t/t**2",
        "(t - 2)/t**4",
        "(10**6 - t)/t**4",
        "1/(t - 10**6)**2",
        "1/t**2 - 1e-9/t**1.5",
        "sqrt(10**6 - t)/2**t",
        "2**(-t + t*t/10**6)",
    ],
)
def test_a_series_that_diverges_or_has_a_bad_term_gets_no_value(body):
    with pytest.raises(Undecided):
        Scope({}).number(parse(f"sum({body}, t, 1, inf)"))
