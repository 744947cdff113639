"""Changing one step of a proof in the ledger, and searching for the changed step anew."""

from dataclasses import replace
from unittest.mock import patch

from proofs_checks.language.printer import to_text
from proofs_checks.language.terms import subterms
from tests.paper.ledger import find

SECONDS = 0.6
# A failed step is followed by a hunt for a counterexample, which these tests do not read.
without_hunt = patch("proofs_checks.checking.diagnosis.HUNT_SECONDS", 0)


def _with_subterm(term, old, new):
    if to_text(term) == old:
        return new(term)
    return term.with_args(*(_with_subterm(arg, old, new) for arg in term.args))


@without_hunt
def _assert_rejected(entry, line, **changes):
    result = replace(line, name=f"{line.name}, changed", **changes).check(entry.instance, timeout=SECONDS)
    assert result.verdict == "unknown"
    assert result.reason.startswith(f"the step {result.id!r} fails")


def assert_tight(entry_id, old, new):
    """The conclusion is rejected with `new(term)` for each term that prints as `old`."""
    entry = find(entry_id)
    assert old in map(to_text, subterms(entry.line.statement))
    _assert_rejected(entry, entry.line, statement=_with_subterm(entry.line.statement, old, new))


def assert_needs(entry_id, step, assumption):
    entry = find(entry_id)
    line, dropped = (entry.line.book.lines[name] for name in (step, assumption))
    assert line in entry.line.ancestry()
    sources = tuple(source for source in line.sources if source.line is not dropped)
    ambient = tuple(earlier for earlier in line.ambient if earlier is not dropped)
    assert len(sources) + len(ambient) < len(line.sources) + len(line.ambient)
    _assert_rejected(entry, line, sources=sources, ambient=ambient)
