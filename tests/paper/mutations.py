"""Changing one step of a proof in the ledger, and replaying its stored certificate.

No search runs, so no verdict here depends on the clock. Each rejection has a control: a copy of the step,
made in the same way but with nothing changed, is accepted.
"""

from dataclasses import replace

from proofs_checks.checking.derivation import _establish
from proofs_checks.language.printer import to_text
from proofs_checks.language.terms import subterms
from tests.paper.ledger import find


def with_subterm(formula, old, new):
    """The formula with `new(term)` for each term that prints as `old`."""
    found = {term for term in subterms(formula) if term.size <= 2 * len(old) and to_text(term) == old}
    assert found

    def changed(term):
        return new(term) if term in found else term.with_args(*map(changed, term.args))

    return changed(formula)


def _rejection(line, **changes):
    """Why a copy of the step fails with the step's certificate, or None if it does not."""
    book, copy = line.book, replace(line, name=f"{line.name}, copied", **changes)
    book.certificates[copy.name] = book.certificates[line.name]
    try:
        return _establish(copy, "never", 0)
    finally:
        del book.certificates[copy.name]
        book.facts.pop(copy.name, None)


def _assert_rejected(line, **changes):
    assert all(_establish(earlier, "never", 0) is None for earlier in line.ancestry())
    assert _rejection(line) is None
    assert _rejection(line, **changes).reason.startswith("its certificate was rejected")


def assert_tight(entry_id, old, new, step=None):
    """The conclusion, or the step, is rejected with `new(term)` for each term that prints as `old`."""
    entry = find(entry_id)
    line = entry.line if step is None else entry.line.book.lines[step]
    _assert_rejected(line, statement=with_subterm(line.statement, old, new))


def assert_needs(entry_id, step, assumption):
    entry = find(entry_id)
    line, dropped = (entry.line.book.lines[name] for name in (step, assumption))
    assert line in entry.line.ancestry()
    sources = tuple(source for source in line.sources if source.line is not dropped)
    ambient = tuple(earlier for earlier in line.ambient if earlier is not dropped)
    assert len(sources) + len(ambient) < len(line.sources) + len(line.ambient)
    _assert_rejected(line, sources=sources, ambient=ambient)
