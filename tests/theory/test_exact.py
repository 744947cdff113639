from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from hsgd_theory import InputError
from hsgd_theory.exact import brief, exact, exact_text


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *(
            (each, Fraction(3, 2))
            for each in ("1.5", "3/2", " 3 / 2 ", "+15E-1", ".15e1", 1.5, sympy.Rational(3, 2))
        ),
        *((each, 10**100) for each in ("10^100", "10**100", "1e100", 1e100, "1×10^(+100)", "1/10^-100")),
        *((each, Fraction(1, 10)) for each in (0.1, np.float32(0.1), Decimal("0.1"), sympy.Float(0.1))),
        ("−2*10^3", -2000),
        ("1_000_000", 10**6),
        (np.int64(7), 7),
        pytest.param("1" + "0" * 5000, 10**5000, id="5001 digits"),
    ],
)
def test_reads_exactly(typed, expected):
    assert exact("x", typed) == expected


@pytest.mark.parametrize(
    "typed",
    ["", "nan", "inf", "1,5", "1/0", "0^0", "2^0.5", "9**9**9", "1e", "--1", "1/2x", "1 2", None, True, 1j],
)
def test_refuses_what_is_not_a_number(typed):
    with pytest.raises(InputError, match="x = "):
        exact("x", typed)


@pytest.mark.parametrize(
    "typed", ["1e999999999999", "9^999999999999", "1^" + "9" * 400, "*".join(["1e9000"] * 999)]
)
def test_refuses_huge_numbers_without_computing_them(typed):
    with pytest.raises(InputError, match="10,000 digits"):
        exact("x", typed)


@given(st.fractions(), st.integers(-500, 500))
def test_written_numbers_read_back(number, decades):
    number *= Fraction(10) ** decades
    assert exact("x", exact_text(number)) == number
    assert len(brief(number)) <= 40
