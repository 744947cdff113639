"""The paper's ledger, as the tests share it."""

from functools import cache

from proofs_checks.paper.contents import paper_ledger
from proofs_checks.paper.review import review

LEDGER = paper_ledger()
ENTRIES, find = LEDGER.entries, LEDGER.find
# Seconds for a search that is meant to succeed, so that a slow machine changes no verdict.
NO_HURRY = 3600


@cache
def reviewed(entry_id):
    return review(ENTRIES[entry_id], LEDGER)


def result_of(entry):
    """Replays or refutes an entry, which may be a changed copy of one in the ledger."""
    return review(entry, LEDGER).result
