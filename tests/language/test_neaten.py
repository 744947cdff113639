import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_checks.kernel.arithmetic import Undefined
from proofs_checks.kernel.evaluate import decide
from proofs_checks.language.neaten import neatened
from proofs_checks.language.parser import parse
from proofs_checks.language.terms import apply, equal, number, variable


@pytest.mark.parametrize(
    ("cluttered", "neat"),
    [
        ("(1*a**1*b**(-1))**(w + 0)", "(a/b)**w"),
        ("1/(1*S**1*(S + a)**(-1))", "(S + a)/S"),
        ("-1*(x - 1) + 0*y", "1 - x"),
        ("T + 1 - 1 + (-1*r)", "T - r"),
    ],
)
def test_removes_clutter(cluttered, neat):
    assert str(neatened(parse(cluttered))) == neat


TERMS = st.recursive(
    st.sampled_from([variable("x"), variable("y"), *map(number, (-2, -1, 0, 1, 3))]),
    lambda terms: st.one_of(
        st.builds(apply, st.sampled_from("+-*/"), terms, terms),
        st.builds(apply, st.just("**"), terms, st.integers(-2, 2)),
        st.builds(apply, st.just("neg"), terms),
    ),
    max_leaves=8,
)


@settings(max_examples=300)
@given(TERMS)
def test_keeps_the_value(term):
    point = {variable("x"): parse("5/7"), variable("y"): parse("-11/3")}
    try:
        decide(equal(term, term + 0), point)
    except Undefined:
        return
    assert decide(equal(neatened(term), term), point)
