"""The guesses that steer the search, against values worked out by other routes."""

import numpy as np
import pytest

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.calculus import derivative
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.parser import parse, read_claim
from proofs_checks.language.terms import ONE, substitute, variable
from proofs_checks.search.forms.derivatives import derivative_of, zeros
from proofs_checks.search.forms.potentials import Index
from proofs_checks.search.forms.samples import allows, samples_of
from proofs_checks.search.linear.relevance import helpful, needs_lemmas

X = variable("x")


def goal_of(statement, *assumptions, vectors=()):
    claim = read_claim(statement, assumptions, vectors)
    return Goal(Algebra().assuming(*claim.assumptions), claim.links[0])


POSITIVE = goal_of("x > 0", "x > 0", "a > 0", "b > 0", "p > 1").algebra
(ATOM,) = POSITIVE.form(X).atoms


def test_samples_meet_the_hypotheses_and_reach_the_boundary():
    algebra = goal_of("x > 0", "0 < a <= 1/1000", "a <= x", "x < 2*a", "x*y >= 5").algebra
    a, x, y = (samples_of(algebra).value(algebra.form(variable(name))) for name in "axy")
    assert ((a > 0) & (a <= 0.001) & (a <= x * (1 + 1e-9)) & (x < 2 * a) & (x * y >= 5 - 1e-9)).all()
    assert np.isclose(a, x, atol=0).any()
    assert len(np.unique(x)) > 50


def test_samples_follow_a_rewritten_norm():
    goal = goal_of("inner(v, w) <= norm(w)", "norm(v) == 1", vectors=["v", "w"])
    algebra = goal.algebra.rewriting(*goal.algebra.hypotheses)
    assert samples_of(algebra).exist
    assert allows(algebra, goal.formula)
    assert not allows(algebra, goal_of("inner(v, w) <= norm(w)/2", vectors=["v", "w"]).formula)


def test_nudged_samples_pick_the_lemma_that_is_needed():
    goal = goal_of("log(x) <= x", "x > 0")
    tangent, useless = (goal_of(text).formula for text in ("log(x) <= x - 1", "log(x) >= 1 - 1/x"))
    assert needs_lemmas(goal)
    assert helpful(goal, [useless, tangent])[0] is tangent
    assert helpful(goal, [useless]) is None
    assert not needs_lemmas(goal_of("x**p*x**(1-p) <= x + 1", "x > 0"))


@pytest.mark.parametrize("text", ["x**p*log(a + x)", "exp(a*x**2)/(1 + x)", "x**x", "sin(a*x)*cos(x)"])
def test_slopes_agree_with_the_kernel(text):
    expected = POSITIVE.form(derivative(parse(text), X))
    assert POSITIVE.is_zero(derivative_of(POSITIVE, POSITIVE.form(parse(text)), ATOM) - expected)


@pytest.mark.parametrize(
    "text", ["a*x - b", "x**p - a", "exp(a*x) - b", "log(x) - a", "(2*x)**p - (x + a)**p"]
)
def test_zeros_are_zeros(text):
    (zero,) = zeros(POSITIVE, POSITIVE.form(parse(text)), ATOM)
    assert X not in zero.free
    assert samples_of(POSITIVE).signs(POSITIVE.form(substitute(parse(text), {X: zero}))) == {0}


@pytest.mark.parametrize("text", ["x**3", "x**2*p**x", "1/((x + 1)*(x + 2))"])
def test_the_steps_of_an_exact_potential_are_the_terms(text):
    ((potential, _),) = Index(POSITIVE, ATOM, ONE, variable("T")).potentials(POSITIVE.form(parse(text)))
    step = potential - substitute(potential, {X: X - 1})
    assert POSITIVE.is_zero(POSITIVE.form(step - parse(text)))
