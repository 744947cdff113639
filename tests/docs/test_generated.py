from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from proofs_checks.paper.entries import Counterexample
from proofs_checks.paper.reports import manual
from tests.paper.ledger import ENTRIES, LEDGER

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="module")
def pages():
    return manual.pages(LEDGER)


def test_the_generated_pages_are_not_stale(pages):
    stale = [name for name, page in pages.items() if (DOCS / name).read_text(encoding="utf-8") != page]
    assert not stale, "the ledger has changed; run `make docs`"


def test_each_theorem_has_its_table_of_assumptions(pages):
    theorems = pages["theorems.md"].split("\n## theorem.")[1:]
    assert theorems and all("<table>" in MarkdownIt().enable("table").render(each) for each in theorems)


def test_a_statement_has_its_sorts_and_the_times_of_its_random_terms(pages):
    convex = pages["theorems.md"].partition("## theorem.convex\n")[2].partition("\n## ")[0]
    assert "g(t) is a vector, random and known at time t" in convex and "are integers" in convex
    assert "g, x, xstar are vectors" in pages["errata.md"]


def test_markdown_leaves_every_sentence_of_the_errata_as_it_is(pages):
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(pages["errata.md"])
    shown = "".join(child.content for token in tokens for child in token.children or ())
    errata = [entry for entry in ENTRIES.values() if isinstance(entry, Counterexample)]
    sentences = [each for entry in errata for each in (entry.says, entry.effect, ENTRIES[entry.repair].says)]
    assert sentences and [sentence for sentence in sentences if sentence not in shown] == []
