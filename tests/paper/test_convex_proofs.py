"""The convex and strongly convex proofs fail when they should."""

import pytest

from proofs_checks.language.terms import number
from tests.paper.ledger import NO_HURRY, find
from tests.paper.mutations import assert_needs, assert_tight, without_certificate


@pytest.mark.parametrize(
    ("entry_id", "old", "new"),
    [
        ("theorem.convex", "2**(2 - p)", lambda c: c * 99 / 100),
        ("theorem.convex", "D**(2 - p)", lambda power: power.args[0] ** (power.args[1] / 2)),
        ("theorem.convex-mean", "D**p", lambda power: power / 2),
        ("theorem.convex-unbounded", "G**(2 - p)", lambda power: power / 2),
        ("theorem.strongly-convex", "4", lambda _: number(3)),
        ("theorem.strongly-convex-printed", "8", lambda _: number(3)),
        ("theorem.strongly-convex-weighted", "T**(1 - p)", lambda power: power.args[0] ** -1),
        ("holder.norm-power", "2**(2 - p)", lambda _: number(1)),
    ],
)
def test_a_tighter_conclusion_is_rejected(entry_id, old, new):
    assert_tight(entry_id, old, new)


def test_the_search_finds_an_unchanged_conclusion_anew():
    entry = find("theorem.convex")
    assert without_certificate(entry.line).check(entry.instance, timeout=NO_HURRY).verdict == "proved"


@pytest.mark.parametrize(
    ("entry_id", "step", "assumption"),
    [
        ("theorem.convex", "one step, in conditional mean", "unbiased"),
        ("theorem.convex", "one step, in conditional mean", "bounded moment"),
        ("theorem.convex", "one step, on every path", "update"),
        ("theorem.convex", "the tangent at the iterate", "convexity"),
        ("theorem.convex", "the iterates are near", "diameter"),
        ("theorem.convex", "gaps are not negative", "non-negative steps"),
        ("theorem.convex-mean", "the steps fall", "non-increasing steps"),
        ("theorem.strongly-convex", "eq. (10)", "steps"),
        ("theorem.strongly-convex-printed", "the printed bound", "p below 2"),
    ],
)
def test_a_step_needs_its_assumption(entry_id, step, assumption):
    assert_needs(entry_id, step, assumption)
