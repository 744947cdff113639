"""A failing line gets the change in one place that undoes its slip, and a missing hypothesis gets none."""

import pytest

from proofs_checks.checking.claims import LIBRARY
from proofs_checks.language.proof_files import parse_document
from proofs_checks.search.instances.finder import Finder
from proofs_checks.search.repairs import is_weakening, repair

SETTING = "Integers n\nAssume a > 0 and b > 0 and n >= 1\n"


def repaired(line):
    (goal,) = parse_document(f"{SETTING}Hence {line}").goals
    return goal, repair(goal, Finder(goal).witness(5), LIBRARY, 5)


@pytest.mark.parametrize(
    ("line", "right"),
    [
        ("a^2 + 2*a*b + b^2 = a^2 + b^2", "(a + b)**2"),
        ("(a - b)^2 = a^2 + 2*a*b + b^2", "a**2 - 2*a*b + b**2"),
        ("sum_{k=1}^{n} a = (n - 1)*a", "n*a"),
        ("(1 + a)*(1 + a)^n = (1 + a)^n", "(1 + a)**(n + 1)"),
        ("(a + a)/b = 4*a/b", "2*a/b"),
        ("a*a^(n - 1) = a^(n + 1)", "a**n"),
        ("n*(n + 1)/2 = sum_{k=1}^{n - 1} k", "sum(k, k, 1, n)"),
    ],
)
def test_a_slip_is_undone(line, right):
    goal, found = repaired(line)
    assert goal.notation.show(found).endswith(f"== {right}")
    assert not is_weakening(found, goal.formula)


def test_a_line_that_lacks_a_bound_is_not_made_an_identity():
    assert repaired("a^2*b <= b*a")[1] is None


def test_to_weaken_the_relation_is_told_apart():
    goal, found = repaired("(a - b)^2 > 0")
    assert is_weakening(found, goal.formula)
