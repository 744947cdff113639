"""The whole check of the paper: the ledger and the simulations, side by side on all cores."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from proofs_checks.checking.proofs import Book
from proofs_checks.checking.results import Result
from proofs_checks.checking.workers import run_all
from proofs_checks.paper.contents import paper_ledger
from proofs_checks.paper.entries import Entry, Theorem
from proofs_checks.paper.review import Review, results_of, unsettled
from simulations.studies.suite import standard_suite, suite_ids

if TYPE_CHECKING:
    from simulations.reports.results import Simulation

# Only a job that hangs meets this limit.
_SECONDS = 1800


@dataclass(frozen=True, repr=False)
class Verification:
    """`failure` says why the simulations did not finish, if they did not. `numbered` is the ledger's."""

    reviews: tuple[Review, ...]
    simulations: tuple[Simulation, ...] = ()
    failure: str | None = None
    numbered: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def as_expected(self) -> bool:
        claims = all(each.result.as_expected for each in self.reviews)
        return claims and self.failure is None and all(each.as_expected for each in self.simulations)

    def to_json(self) -> dict[str, Any]:
        return {
            "claims": [each.to_json() for each in self.reviews],
            "simulations": [each.to_json() for each in self.simulations],
            **({"failure": self.failure} if self.failure else {}),
        }

    def __repr__(self) -> str:
        outcome = "all" if self.as_expected else "not all"
        return f"{len(self.reviews)} claims and {len(self.simulations)} simulations, {outcome} as expected"


def verify(
    prefixes: Sequence[str] = (),
    *,
    search: bool = False,
    simulate: bool = True,
    advance: Callable[..., object] = lambda total: None,
) -> Verification:
    """Checks the entries and runs the simulations whose id starts with one of the prefixes; without any, all.

    `advance(total=...)` is called as each job ends.
    """
    ledger = paper_ledger()
    for prefix in prefixes:
        if not ledger.select([prefix]) and not (simulate and suite_ids([prefix])):
            raise ledger.unknown_id(prefix)
    entries = ledger.select(prefixes)
    batches = _batches(entries)
    # The simulations are one long job, so they go first.
    suite = [partial(_simulate, prefixes)] if simulate and suite_ids(prefixes) else []
    jobs: list[Callable[[], Iterator[Any]]] = [*suite, *(partial(_review, ids, search) for ids in batches)]
    endings = run_all(jobs, _SECONDS, partial(advance, total=len(jobs)))
    found = {}
    for ids, ending in zip(batches, endings[len(suite) :], strict=True):
        for index, entry_id in enumerate(ids):
            entry, reason = ledger.find(entry_id), f"the check {ending.failure}"
            result, *family = ending.value[index] if ending.value else [unsettled(entry, reason)]
            found[entry_id] = Review(entry, ledger.section_of[entry_id], result, tuple(family))
    reviews = tuple(found[entry.id] for entry in entries)
    if not suite:
        return Verification(reviews, numbered=ledger.numbered)
    simulated = endings[0]
    failure = simulated.failure and f"the simulations {simulated.failure}"
    return Verification(reviews, simulated.value or (), failure, ledger.numbered)


def _simulate(prefixes: Sequence[str]) -> Iterator[tuple[Simulation, ...]]:
    yield standard_suite(prefixes)


def _batches(entries: Sequence[Entry]) -> list[list[str]]:
    """Theorems that share a proof stay together, so it is checked once. They take longest, and go first."""
    shared: dict[Book, list[str]] = {}
    for entry in entries:
        if isinstance(entry, Theorem):
            shared.setdefault(entry.line.book, []).append(entry.id)
    return [*shared.values(), *([entry.id] for entry in entries if not isinstance(entry, Theorem))]


def _review(ids: Sequence[str], search: bool) -> Iterator[list[list[Result]]]:
    """A job for a worker, which builds its own ledger: that is quicker than sending it the proofs."""
    ledger = paper_ledger()
    yield [results_of(ledger.find(each), ledger, "all" if search else "never") for each in ids]
