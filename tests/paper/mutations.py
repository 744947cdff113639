"""Changing one step of a proof in the ledger, and replaying its stored certificate.

No search runs, so no verdict here depends on the clock. Each rejection has a control: a copy of the step,
made in the same way but with nothing changed, is accepted.
"""

from dataclasses import replace

from proofs_checks.checking.claims import LIBRARY
from proofs_checks.kernel.certificate import digest
from proofs_checks.language.printer import to_text
from proofs_checks.language.terms import subterms
from proofs_checks.verify.verdicts import Checker
from tests.paper.ledger import find


def with_subterm(formula, old, new):
    """The formula with `new(term)` for each term that prints as `old`."""
    found = {term for term in subterms(formula) if term.size <= 2 * len(old) and to_text(term) == old}

    def changed(term):
        return new(term) if term in found else term.with_args(*map(changed, term.args))

    return changed(formula)


def _assert_rejected(line, **changes):
    """A copy of the step keeps the step's certificate, which must stand just if nothing is changed.

    The earlier steps of its proof get no certificates, so they are assumed and not replayed again.
    """
    lemmas = (each for each in line.ancestry() if each.book is not line.book)
    evidence = {each.sentence: each.book.store.evidence(each.sentence) for each in lemmas}
    same, changed = replace(line.sentence), replace(line.sentence, **changes)
    stored = line.book.store.evidence(line.sentence)
    in_force = {digest(each.statement) for kind in (False, True) for each in changed.at_hand(as_lemmas=kind)}
    left = [use for use in stored.get("uses", ()) if "lemma" in use or use["line"] in in_force]
    checker = Checker(evidence | {same: stored, changed: stored | {"uses": left}}, LIBRARY)
    assert checker.judge_proof(same).is_derived
    assert checker.judge_proof(changed).reason.startswith("the certificate was rejected")


def assert_tight(entry_id, old, new, step=None):
    """The conclusion, or the step, is rejected with `new(term)` for each term that prints as `old`."""
    entry = find(entry_id)
    line = entry.line if step is None else entry.line.book.lines[step]
    before = (line.sentence.formula, *line.sentence.conditions)
    formula, *conditions = after = tuple(with_subterm(part, old, new) for part in before)
    assert after != before
    _assert_rejected(line, formula=formula, conditions=tuple(conditions))


def assert_needs(entry_id, step, assumption):
    """The kernel rejects the step's proof once the assumption, or the earlier line, is taken from it."""
    lines = {line.name: line for line in find(entry_id).line.ancestry()}
    line, dropped = lines[step], lines[assumption].sentence
    uses = tuple(use for use in line.sentence.uses if use.sentence is not dropped)
    context = tuple(each for each in line.sentence.context if each is not dropped)
    _assert_rejected(line, uses=uses, context=context)
