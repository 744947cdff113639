from pathlib import Path

from proofs_checks.search.tactics.catalogue import TACTICS, with_tables

PAGE = Path(__file__).parents[2] / "docs" / "tactics.md"


def test_each_tactic_has_its_own_name_and_a_description():
    assert len({tactic.name for tactic in TACTICS}) == len(TACTICS)
    assert [tactic.name for tactic in TACTICS if not tactic.description.endswith(".")] == []


def test_the_manual_lists_the_tactics():
    page = PAGE.read_text("utf-8")
    assert page == with_tables(page), "run `make docs`"
