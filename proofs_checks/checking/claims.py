"""Many claims at once. Each is a document whose sentences are the links of its chain."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from proofs_checks.checking import certificates
from proofs_checks.checking.results import Result, Verdict, Witness
from proofs_checks.checking.settling import REPLAY_SECONDS, Effort, Settling, require_timeout
from proofs_checks.checking.workers import Crew, Remote
from proofs_checks.language.claims import Claim
from proofs_checks.language.document import Document
from proofs_checks.language.errors import ClaimError

# The lemmas are written with this package's own `Proof`, so only the workers import them.
LIBRARY = Remote("proofs_checks.lemmas.library:library")
_HINT_SECONDS = 4
# Called with a claim's place and its result, as soon as that is known.
OnDone = Callable[[int, Result], object]


def check_all(
    pendings: Sequence[Result],
    timeout: float = 10,
    on_done: OnDone | None = None,
    hints: bool = True,
    best: str | None = None,
) -> list[Result]:
    effort = Effort(seconds=timeout, is_shared=True, trusts_z3=True, hint_seconds=_HINT_SECONDS * hints)
    return _each(pendings, lambda pending, crew: _settled(pending, None, effort, crew, best=best), on_done)


def replay_all(
    pendings: Sequence[Result], folder: Path, timeout: float = 60, on_done: OnDone | None = None
) -> list[Result]:
    require_timeout(timeout)
    if not folder.is_dir():
        raise ClaimError(f"{folder} is not a folder; name the one that holds the certificates")

    def from_file(pending: Result, crew: Crew) -> Result:
        try:
            return replayed(pending, certificates.load(pending, folder), crew, timeout)
        except FileNotFoundError as error:
            return replace(pending, reason=f"the certificate {Path(error.filename).name} is missing")
        except (ClaimError, OSError) as error:
            return replace(pending, reason=f"the certificate was rejected: {error}")

    return _each(pendings, from_file, on_done)


def replayed(
    pending: Result, evidence: Any, crew: Crew | None = None, seconds: float = REPLAY_SECONDS
) -> Result:
    """Checks a list with the evidence for each link. Where that does not stand, the verdict is unknown."""
    is_listed = isinstance(evidence, list) and all(isinstance(item, dict | None) for item in evidence)
    if pending.claim is None or not is_listed or len(evidence) != len(pending.claim.links):
        return replace(
            pending, reason="the certificate was rejected: it does not have one item for each link"
        )
    return _settled(pending, evidence, None, crew or Crew(), seconds)


def at_witness(pending: Result, witness: Witness, crew: Crew | None = None, **extras: Any) -> Result:
    """The verdict that one point gives a claim."""
    links = () if pending.claim is None else pending.claim.links
    return replayed(pending, [{"witness": dict(witness), **extras}] * len(links), crew)


def _settled(
    pending: Result,
    evidence: Sequence[Any] | None,
    effort: Effort | None,
    crew: Crew,
    seconds: float = REPLAY_SECONDS,
    best: str | None = None,
) -> Result:
    assert pending.claim is not None
    document = Document.of_claim(pending.claim)
    try:
        document = document if best is None else document.seeking(best)
        if sum(link.sought is not None for link in document.goals) > 1:
            raise ClaimError(f"{best} stands in several links of the chain; check them one by one")
    except ClaimError as error:
        return replace(pending, verdict=Verdict.ERROR, reason=str(error))
    known = {link: item for link, item in zip(document.goals, evidence or (), strict=False) if item}
    outcomes = Settling(document, known, effort, crew, library=LIBRARY, replay_seconds=seconds).outcomes()
    links = [Result.of(Claim((link.formula,), link.conditions)) for link in document.goals]
    return pending.with_links(
        [r.with_outcome(outcomes[s], s.sought) for r, s in zip(links, document.goals, strict=True)]
    )


def _each(
    pendings: Sequence[Result], check: Callable[[Result, Crew], Result], on_done: OnDone | None
) -> list[Result]:
    crew = Crew()

    def one(place: int) -> Result:
        pending = pendings[place]
        result = pending if pending.claim is None else check(pending, crew)
        if on_done is not None:
            on_done(place, result)
        return result

    return crew.map(one, range(len(pendings)))
