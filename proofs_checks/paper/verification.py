"""The whole check of the paper: the ledger and the simulations, side by side on all cores."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from proofs_checks.checking.lines import Book
from proofs_checks.checking.workers import Crew, Ending
from proofs_checks.paper.contents import paper_ledger
from proofs_checks.paper.entries import Entry, Theorem
from proofs_checks.paper.review import Review, review
from simulations.studies.suite import suite_ids, suite_in_worker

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
    # The simulations are one long job, so they go first. None stands for it.
    jobs: list[list[Entry] | None] = [None, *batches] if simulate and suite_ids(prefixes) else [*batches]
    crew, found, simulated = Crew(), {}, [Ending[tuple["Simulation", ...]]((), None)]

    def work(batch: list[Entry] | None) -> None:
        if batch is None:
            simulated[0] = crew.run(partial(suite_in_worker, prefixes), _SECONDS)
        for entry in batch or ():
            found[entry.id] = review(entry, ledger, "all" if search else "never", crew)
        advance(total=len(jobs))

    crew.map(work, jobs)
    failure = simulated[0].failure and f"the simulations {simulated[0].failure}"
    reviews = tuple(found[entry.id] for entry in entries)
    return Verification(reviews, simulated[0].value or (), failure, ledger.numbered)


def _batches(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Theorems that share a proof stay together, so it is checked once. They take longest, and go first."""
    shared: dict[Book, list[Entry]] = {}
    for entry in entries:
        if isinstance(entry, Theorem):
            shared.setdefault(entry.line.book, []).append(entry)
    return [*shared.values(), *([entry] for entry in entries if not isinstance(entry, Theorem))]
