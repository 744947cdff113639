"""The whole check of the paper: the ledger and the simulations, side by side."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from proofs_checks.checking.proofs import Book
from proofs_checks.checking.results import Result
from proofs_checks.checking.workers import Ending, run_all
from proofs_checks.paper.contents import paper_ledger
from proofs_checks.paper.entries import Entry, Theorem
from proofs_checks.paper.ledger import Ledger
from proofs_checks.paper.review import Review, results_of, review, unsettled
from simulations.numerics import xla
from simulations.studies.suite import standard_suite, suite_ids

if TYPE_CHECKING:
    from simulations.reports.results import Simulation

# Only a job that hangs meets this limit.
_SECONDS = 1800
Job = Callable[[], Iterator[Any]]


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
    suite = [partial(_simulate, prefixes)] if simulate and suite_ids(prefixes) else []
    reviews, endings = (_searched if search else _replayed)(entries, ledger, suite, advance)
    simulated = endings[0] if suite else Ending((), None)
    failure = simulated.failure and f"the simulations {simulated.failure}"
    return Verification(tuple(reviews), simulated.value or (), failure, ledger.numbered)


def _replayed(
    entries: Sequence[Entry], ledger: Ledger, others: Sequence[Job], advance: Callable[..., object]
) -> tuple[list[Review], list[Ending[Any]]]:
    """Replays in this process while workers do the other jobs, so that no lemma is read or checked twice."""
    on_done = partial(advance, total=len(entries) + len(others))

    def replay(entry: Entry) -> Review:
        try:
            return review(entry, ledger)
        except Exception as error:  # A damaged store, say, must not hide the other verdicts.
            return _review_of(entry, ledger, [unsettled(entry, f"the check failed with {error!r}")])
        finally:
            on_done()

    # The main thread waits for the workers, since Ctrl-C reaches only that one.
    thread = ThreadPoolExecutor(1)
    try:
        reviews = thread.map(replay, entries)
        endings = run_all(others, _SECONDS, on_done)
        return list(reviews), endings
    finally:
        thread.shutdown(cancel_futures=True)


def _searched(
    entries: Sequence[Entry], ledger: Ledger, others: Sequence[Job], advance: Callable[..., object]
) -> tuple[list[Review], list[Ending[Any]]]:
    """Searches on all cores. The other jobs are long, so they go first."""
    batches = _batches(entries)
    jobs = [*others, *(partial(_search, ids) for ids in batches)]
    endings = run_all(jobs, _SECONDS, partial(advance, total=len(jobs)))
    found: dict[str, list[Result]] = {}
    for ids, ending in zip(batches, endings[len(others) :], strict=True):
        cut_short = ([unsettled(ledger.find(each), f"the check {ending.failure}")] for each in ids)
        found |= zip(ids, ending.value or cut_short, strict=True)
    return [_review_of(entry, ledger, found[entry.id]) for entry in entries], endings[: len(others)]


def _review_of(entry: Entry, ledger: Ledger, results: Sequence[Result]) -> Review:
    return Review(entry, ledger.section_of[entry.id], results[0], tuple(results[1:]))


def _simulate(prefixes: Sequence[str]) -> Iterator[tuple[Simulation, ...]]:
    xla.claim_process()  # This runs in a worker of our own.
    yield standard_suite(prefixes)


def _batches(entries: Sequence[Entry]) -> list[list[str]]:
    """Theorems that share a proof stay together, so it is checked once. They take longest, and go first."""
    shared: dict[Book, list[str]] = {}
    for entry in entries:
        if isinstance(entry, Theorem):
            shared.setdefault(entry.line.book, []).append(entry.id)
    return [*shared.values(), *([entry.id] for entry in entries if not isinstance(entry, Theorem))]


def _search(ids: Sequence[str]) -> Iterator[list[list[Result]]]:
    """A job for a worker, which builds its own ledger: that is quicker than sending it the proofs."""
    ledger = paper_ledger()
    yield [results_of(ledger.find(each), ledger, "all") for each in ids]
