"""Every entry, in the order of the paper."""

from collections.abc import Sequence
from difflib import get_close_matches

from hsgd_theory.errors import InputError
from proofs_checks.paper.entries import Entry
from proofs_checks.paper.sections import (
    cone,
    convex,
    experiments,
    introduction,
    lower,
    minibatch,
    nonconvex,
    rates,
    strongly_convex,
    two_point,
)
from proofs_checks.paper.theorems import index

SECTIONS: dict[str, tuple[Entry, ...]] = {
    "1-2 Introduction": introduction.ENTRIES,
    "3.1 Convex": convex.ENTRIES,
    "3.2 Cone methods": cone.ENTRIES,
    "4 Strongly convex": strongly_convex.ENTRIES,
    "5.1 Non-convex": nonconvex.ENTRIES,
    "5.2 Lower bound": (*lower.ENTRIES, *two_point.ENTRIES),
    "5.3 Mini-batch": minibatch.ENTRIES,
    "6 Experiments": experiments.ENTRIES,
    "Theorems": index.ENTRIES,
    "Derived rates": rates.ENTRIES,
}
ENTRIES = {entry.id: entry for entries in SECTIONS.values() for entry in entries}
SECTION_OF = {entry.id: title for title, entries in SECTIONS.items() for entry in entries}


def find(entry_id: str) -> Entry:
    if entry_id not in ENTRIES:
        raise unknown_id(entry_id)
    return ENTRIES[entry_id]


def select(prefixes: Sequence[str]) -> list[Entry]:
    """The entries whose id starts with one of the prefixes; without a prefix, all."""
    return [entry for entry in ENTRIES.values() if entry.id.startswith(tuple(prefixes) or "")]


def unknown_id(typed: str) -> InputError:
    groups = dict.fromkeys(entry_id.partition(".")[0] for entry_id in ENTRIES)
    nearest = get_close_matches(typed.lower(), [*groups, *ENTRIES], n=1)
    hint = f" (did you mean {nearest[0]}?)" if nearest else ""
    return InputError(
        f"the ledger has no {typed!r}{hint}; hsgd verify lists its ids, which start with {', '.join(groups)}"
    )
