"""Takes a document to its verdicts: judges the evidence at hand, seeks what is missing, and judges that.

Both run in workers that can be killed. Only the judging decides anything.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from proofs_checks.checking.workers import Crew, Remote
from proofs_checks.language.document import Document, Sentence
from proofs_checks.language.errors import ClaimError
from proofs_checks.verify.instances import Instance
from proofs_checks.verify.verdicts import Checker, Evidence, Judgement, Library

MAX_TIMEOUT = 86_400
REPLAY_SECONDS = 600  # Only a replay that hangs meets this limit.
_SEARCH = Remote("proofs_checks.checking.attempts:attempts")


@dataclass(frozen=True, kw_only=True)
class Effort:
    """What the search may do.

    Attributes:
        seconds: The time for each sentence, or with `is_shared` for all of them together.
        on_processor: Whether that is processor time, so that a busy machine finds the same proofs.
        proves: Whether to look for proofs. An example of the assumptions is always looked for.
        refutes: Whether to look for counterexamples and contradictions.
    """

    seconds: float
    is_shared: bool = False
    on_processor: bool = False
    proves: bool = True
    refutes: bool = True
    trusts_z3: bool = False
    hint_seconds: float = 0

    def __post_init__(self) -> None:
        require_timeout(self.seconds)

    @property
    def wall_seconds(self) -> float:
        return 10 * self.seconds + 120 if self.on_processor else self.seconds


@dataclass(frozen=True)
class Request:
    """What one job of the search is to find.

    Attributes:
        document: Its goals are the sentences to work on.
        evidence: What is known of them, and of the lemmas that they use.
        is_derived: For each, whether it has a proof already.
        wants_verdict: Whether they need an example besides a proof.
        instance: The example that the user gave.
    """

    document: Document
    evidence: Mapping[Sentence, Evidence]
    is_derived: tuple[bool, ...]
    wants_verdict: bool
    effort: Effort
    instance: Instance | None
    library: Callable[[], Library]


@dataclass(frozen=True)
class Found:
    """What the search has for one sentence. `reason` says what it lacks."""

    evidence: Evidence = field(default_factory=dict)
    reason: str | None = None
    survived: int | None = None
    hint: str | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class Outcome(Found):
    judgement: Judgement = field(default_factory=Judgement)


def require_timeout(timeout: object) -> None:
    if not isinstance(timeout, int | float) or not 0 < timeout <= MAX_TIMEOUT:
        raise ClaimError(f"timeout = {timeout!r}; give more than 0 and at most {MAX_TIMEOUT:,} seconds")


def settle(
    document: Document,
    evidence: Mapping[Sentence, Evidence],
    effort: Effort | None,
    crew: Crew,
    *,
    instance: Instance | None = None,
    library: Callable[[], Library] = Library,
    replay_seconds: float = REPLAY_SECONDS,
) -> dict[Sentence, Outcome]:
    """An outcome for each goal and each sentence that one may rest on. With no effort nothing is sought."""
    steps = [each for each in document.ancestry() if each.needs_proof]
    found = {step: Found(evidence.get(step, {})) for step in steps}
    untried = steps if effort else []

    def judged() -> dict[Sentence, Judgement]:
        known = {step: each.evidence for step, each in found.items() if each.evidence}
        if not known:
            return dict.fromkeys(steps, Judgement(reason="it has no certificate"))
        ending = crew.run(partial(_judge, document, steps, known, library), replay_seconds)
        failed = [Judgement(reason=f"the check {ending.failure}")] * len(steps)
        return dict(zip(steps, ending.value or failed, strict=True))

    def searched(group: Sequence[Sentence]) -> list[Found]:
        assert effort is not None
        relevant = [*group, *(lemma for step in group for lemma in _lemma_steps(step))]
        request = Request(
            Document.of(*group),
            {step: found[step].evidence for step in relevant},
            tuple(judgements[step].is_derived for step in group),
            group[0] in document.goals,
            effort,
            instance,
            library,
        )
        ending = crew.run(partial(_SEARCH, request), effort.wall_seconds)
        news = ending.value or [replace(found[step], reason="nothing was established") for step in group]
        if ending.failure is None:
            return list(news)
        return [
            replace(each, reason=f"{each.reason}; the check {ending.failure}", seconds=None) for each in news
        ]

    def is_open(step: Sentence) -> bool:
        assert effort is not None
        if judgements[step].is_derived:
            return step in document.goals and not judgements[step].is_settled
        return not judgements[step].is_settled and (effort.proves or effort.refutes)

    judgements = judged()
    while untried := [step for step in untried if is_open(step)]:
        # A lemma comes first, since what it says depends on which assumptions its proof uses.
        due = [step for step in untried if not any(lemma in untried for lemma in _lemma_steps(step))]
        groups = [due] if effort and effort.is_shared else [[step] for step in due]
        for group, news in zip(groups, crew.map(searched, groups), strict=True):
            found |= dict(zip(group, news, strict=True))
        untried = [step for step in untried if step not in due]
        judgements = judged()
    return {step: _outcome(found[step], judgements[step]) for step in steps}


def _lemma_steps(step: Sentence) -> list[Sentence]:
    lemmas = [use.sentence for use in step.at_hand if use.is_lemma]
    return [each for each in Document((), tuple(lemmas)).ancestry() if each.needs_proof]


def _judge(
    document: Document,
    steps: Sequence[Sentence],
    evidence: Mapping[Sentence, Evidence],
    library: Callable[[], Library],
) -> Iterator[list[Judgement]]:
    """A job for a worker. A step that is no goal needs no example, and its proof is not told."""
    checker = Checker(evidence, library)
    yield [
        checker.judge(step) if step in document.goals else replace(checker.judge(step), derivation=None)
        for step in steps
    ]


def _outcome(found: Found, judgement: Judgement) -> Outcome:
    was_rejected = "rejected" in (judgement.reason or "")
    reason = judgement.reason if judgement.is_settled or was_rejected else found.reason or judgement.reason
    return Outcome(found.evidence, reason, found.survived, found.hint, found.seconds, judgement)
