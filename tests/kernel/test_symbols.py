"""The rule that puts terms for symbols: it must keep a true fact true, whatever is put in."""

from contextlib import suppress

import pytest

from proofs_checks.kernel.arithmetic import Undecided
from proofs_checks.kernel.errors import Rejected
from proofs_checks.kernel.facts import Step, assume, cite, derive, in_one_dimension, instantiate
from proofs_checks.kernel.symbols import on_the_line, replace_symbols
from proofs_checks.language.document import Replacement
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import TRUE, apply, implies, variable
from tests.kernel.model import Draw, read

t, x = read("t"), read("x")
# Each holds for all symbols, and fails once a term is captured, random or late.
THEOREMS = [
    "surely(E[X(m) | m] == X(m))",
    "surely(E[X(1)*X(2) | 1] == X(1)*E[X(2) | 1])",
    "surely(E[f(x)*Z] == f(x)*E[Z])",
    "forall n: 1 <= n <= 2 => surely(E[sum(X(t), t, 1, n) | n] == sum(X(t), t, 1, n))",
    "sum(f(t), t, 1, 2) == f(1) + f(2)",
    "forall m: 0 <= m <= 1 => sum(f(m), n, 1, 2) == 2*f(m)",
    "E[E[X(2) | 1]] == E[X(2)] and E[Z]**2 <= E[Z**2]",
]


def put(name, body, *parameters):
    return Replacement(name, parameters, read(body))


def holds(formula, symbols, clock=None, seed=0):
    replaced, needed = replace_symbols(read(formula), symbols, clock)
    model = Draw(seed).model()
    return model.truth(needed), model.truth(replaced)


@pytest.mark.parametrize("theorem", THEOREMS)
def test_a_theorem_stays_true(theorem):
    applied = 0
    for seed in range(40):
        draw = Draw(seed)
        noise = [draw.noise() * draw.choice([t, x, read("n"), draw.noise()]) + draw.integer() for _ in "XZ"]
        symbols = [
            Replacement("X", (t,), noise[0]),
            Replacement("Z", (), noise[1]),
            Replacement("f", (x,), x * draw.choice([t, read("n"), read("m"), read("E[Z]"), draw.noise()])),
        ]
        clock = draw.choice([None, *(put("time", text, t) for text in ("t + 1", "t + n", "2*t", "2 - t"))])
        with suppress(ClaimError, Undecided):
            is_allowed, is_true = holds(theorem, symbols, clock, seed)
            assert is_true or not is_allowed, (symbols, clock)
            applied += is_allowed
    assert applied >= 3


def test_a_variable_is_not_captured():
    replaced, _ = replace_symbols(read("sum(f(t), t, 1, 2) == f(1) + f(2)"), [put("f", "x*t", x)])
    assert t in replaced.args[0].free
    replaced, _ = replace_symbols(read("f(t) > 0"), [put("f", "sum(x, t, 1, 2)", x)])
    assert t in replaced.free
    replaced, _ = replace_symbols(read("forall n: E[Z | n] > 0"), [], put("time", "t + n", t))
    assert read("n") in replaced.free


def test_a_term_that_is_known_too_late_leaves_a_false_premise():
    late = [put("X", "X(t + 1)", t)]
    assert holds("surely(E[X(1) | 1] == X(1))", late) == (False, False)
    assert holds("surely(E[X(1) | 1] == X(1))", late, put("time", "t + 1", t)) == (True, True)


def test_a_clock_that_falls_leaves_a_false_premise():
    tower = "surely(E[E[Z | 2] | 1] == E[Z | 1])"
    assert holds(tower, [put("Z", "X(1)")], put("time", "2 - t", t)) == (False, False)


def test_a_term_must_be_known_only_where_it_is_used():
    early = [put("X", "X(t) + X(1)", t)]
    assert holds("forall n: n >= 1 => surely(E[X(n) | n] == X(n))", early) == (True, True)
    assert holds("forall n: n >= 0 => surely(E[X(n) | n] == X(n))", early) == (False, False)
    # A guard that speaks of a symbol could be changed by the replacement, so it excuses nothing.
    assert not holds("forall n: f(n) > 1000 => surely(E[X(n) | n] == X(n))", early)[0]


@pytest.mark.parametrize(
    ("formula", "symbols", "clock", "complaint"),
    [
        ("E[f(x)*Z] == 0", [put("f", "Z", x)], None, "is not random"),
        ("f(Z) == 0", [put("f", "E[x*Z]", x)], None, "cannot replace a variable inside"),
        ("k(x) == 0", [put("k", "x/2", x)], None, "of sort integer"),
        ("f(x) == 0", [put("f", "t", t)], None, "of sort integer"),
        ("f(x) == 0", [put("f", "x", x, x)], None, "different variables"),
        ("f(x) == 0", [put("f", "1")], None, "takes 1 arguments"),
        ("E[Z | 1] == 0", [], put("time", "t/2", t), "integer"),
        ("E[Z | 1] == 0", [], put("time", "t + floor(Z)", t), "random"),
    ],
)
def test_refusals(formula, symbols, clock, complaint):
    with pytest.raises(ClaimError, match=complaint):
        replace_symbols(read(formula), symbols, clock)


@pytest.mark.parametrize("source", [assume(read("f(x) > 0")), cite("a book", read("f(x) > 0"))])
def test_what_is_assumed_or_cited_of_one_function_holds_for_no_other(source):
    fact = derive(read("f(x) >= 0"), Step("normalise"), [source])
    with pytest.raises(Rejected, match="its own symbols only"):
        instantiate(fact, [put("f", "-1", x)])
    with pytest.raises(Rejected, match="its own symbols only"):
        in_one_dimension(fact)


def test_a_fact_keeps_the_premise():
    fact = derive(read("X(1) == X(1)"), Step("normalise"))
    assert instantiate(fact, [put("X", "X(t + 1)", t)]).formula is implies(
        read("1 + 1 <= 1"), read("X(1 + 1) == X(1 + 1)")
    )
    assert replace_symbols(fact.formula, [put("X", "2*X(t)", t)])[1] is TRUE


def test_in_one_dimension_a_vector_and_a_number_of_one_name_stay_apart():
    u, number = read("u"), variable("u")
    formula = on_the_line(apply("forall", u, apply("norm", u) >= number))
    assert formula.free == {number}
    assert str(on_the_line(read("inner(u, v) <= norm(u)"))) == "u*v <= abs(u)"
