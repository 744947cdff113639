"""Many claims at once, each in a worker and under a time limit."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from proofs_checks.checking import certificates
from proofs_checks.checking.results import Result, Verdict
from proofs_checks.checking.workers import Remote, run_all
from proofs_checks.language.errors import ClaimError

MAX_TIMEOUT = 86_400
_HINT_SECONDS = 4
OnDone = Callable[[], object] | None


def check_all(
    pendings: Sequence[Result], timeout: float = 10, on_done: OnDone = None, hints: bool = True
) -> list[Result]:
    attempts = Remote("proofs_checks.checking.attempts:attempts")
    hint_seconds = _HINT_SECONDS if hints else 0
    return _run(pendings, partial(attempts, seconds=timeout, hint_seconds=hint_seconds), timeout, on_done)


def replay_all(
    pendings: Sequence[Result], folder: Path, timeout: float = 60, on_done: OnDone = None
) -> list[Result]:
    if not folder.is_dir():
        raise ClaimError(f"{folder} is not a folder; name the one that holds the certificates")
    certificates.require_distinct_ids(pendings)
    return _run(pendings, partial(certificates.replay, folder=folder.resolve()), timeout, on_done)


def _run(
    pendings: Sequence[Result], job: Callable[[Result], Iterator[Result]], timeout: float, on_done: OnDone
) -> list[Result]:
    if not isinstance(timeout, int | float) or not 0 < timeout <= MAX_TIMEOUT:
        raise ClaimError(f"timeout = {timeout!r}; give more than 0 and at most {MAX_TIMEOUT:,} seconds")
    places = [place for place, pending in enumerate(pendings) if pending.claim is not None]
    endings = run_all([partial(job, pendings[place]) for place in places], timeout, on_done)
    results = list(pendings)
    for place, ending in zip(places, endings, strict=True):
        untried = replace(pendings[place], reason="nothing was established")
        result = untried if ending.value is None else ending.value
        if ending.failure is not None and result.verdict == Verdict.UNKNOWN:
            result = replace(result, reason=f"{result.reason}; the check {ending.failure}", seconds=None)
        results[place] = result
    return results
