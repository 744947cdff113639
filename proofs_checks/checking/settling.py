"""Takes a document to its verdicts: judges the evidence at hand, seeks what is missing, and judges that.

Both run in workers that can be killed. Only the judging decides anything.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import Flag, auto
from functools import partial
from itertools import repeat
from typing import NamedTuple

from proofs_checks.checking.workers import Crew, Remote
from proofs_checks.language.document import Document, Sentence
from proofs_checks.language.errors import ClaimError
from proofs_checks.verify.constants import OF_A_CONSTANT, judge_all, with_constants
from proofs_checks.verify.instances import Instance
from proofs_checks.verify.verdicts import Evidence, Judgement, Library, Verdict

MAX_TIMEOUT = 86_400
REPLAY_SECONDS = 600  # Only a replay that hangs meets this limit.
_OF_A_PROOF = ("proof", "uses", *OF_A_CONSTANT)
_FALSE = (Verdict.REFUTED, Verdict.SUSPECT)
_SECONDS_FOR_A_CAUSE = 2
_SEARCH = Remote("proofs_checks.checking.constants:attempts_with_constants")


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
    repair_seconds: float = 0

    def __post_init__(self) -> None:
        require_timeout(self.seconds)

    @property
    def wall_seconds(self) -> float:
        return 10 * self.seconds + 120 if self.on_processor else self.seconds


class Aim(Flag):
    """What a search looks for. A contradiction stands in for an example."""

    NOTHING = 0
    PROOF = auto()
    WITNESS = auto()
    EXAMPLE = auto()
    CAUSE = auto()  # a quick proof of a false step from an earlier false one


class Hopeless(NamedTuple):
    """What was sought in vain for a step, and what the search said."""

    aims: Aim = Aim.NOTHING
    reason: str | None = None
    hint: str | None = None


@dataclass(frozen=True)
class Request:
    """What one job of the search is to find.

    Attributes:
        document: Its goals are the sentences to work on.
        aims: What is wanted for each.
        evidence: That of the lemmas which they cite.
        instance: The example that the user gave.
    """

    document: Document
    aims: tuple[Aim, ...]
    evidence: Mapping[Sentence, Evidence]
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
    sentence: Sentence | None = None


def require_timeout(timeout: object) -> None:
    if not isinstance(timeout, int | float) or not 0 < timeout <= MAX_TIMEOUT:
        raise ClaimError(f"timeout = {timeout!r}; give more than 0 and at most {MAX_TIMEOUT:,} seconds")


class _Progress:
    """What is known of one step. Its proof, its witness and its example may come from different jobs."""

    def __init__(self, evidence: Evidence, hopeless: Hopeless) -> None:
        self.proof: Evidence = {}
        self.witness: Evidence = {}
        self.example: Evidence = {}  # or a contradiction
        self.add(evidence)
        self.notes = Found(reason=hopeless.reason, hint=hopeless.hint)
        self.tried = hopeless.aims
        self.judgement = Judgement(reason="it has no certificate")

    @property
    def evidence(self) -> Evidence:
        return {**self.proof, **(self.witness or self.example)}

    def add(self, evidence: Evidence) -> None:
        self.proof = {key: evidence[key] for key in _OF_A_PROOF if key in evidence} or self.proof
        rest = {key: part for key, part in evidence.items() if key not in _OF_A_PROOF}
        if "witness" in rest:
            self.witness = rest
        elif rest:
            self.example = rest

    def outcome(self, step: Sentence) -> Outcome:
        judgement, notes = self.judgement, self.notes
        is_told = judgement.is_settled or "rejected" in (judgement.reason or "")
        reason = judgement.reason if is_told else notes.reason or judgement.reason
        return Outcome(self.evidence, reason, notes.survived, notes.hint, notes.seconds, judgement, step)


@dataclass
class Settling:
    """The check of one document.

    Attributes:
        effort: Without one, nothing is sought.
        instance: The example that the user gave.
        hopeless: What an earlier check with the same effort sought in vain.
        on_found: Called with a step and its evidence as each search for it ends.
    """

    document: Document
    evidence: Mapping[Sentence, Evidence]
    effort: Effort | None
    crew: Crew
    _: KW_ONLY
    instance: Instance | None = None
    library: Callable[[], Library] = Library
    replay_seconds: float = REPLAY_SECONDS
    hopeless: Mapping[Sentence, Hopeless] = field(default_factory=dict)
    on_found: Callable[[Sentence, Evidence], object] = lambda step, evidence: None

    def outcomes(self) -> dict[Sentence, Outcome]:
        """One for each goal, and for each sentence that a goal may rest on."""
        steps = (each for each in self.document.ancestry() if each.needs_proof)
        self._steps = {
            step: _Progress(self.evidence.get(step, {}), self.hopeless.get(step, Hopeless()))
            for step in steps
        }
        self._judge()
        while self.effort is not None and (jobs := self._jobs(self.effort)):
            self.crew.map(partial(self._search, self.effort), jobs)
            self._judge()
        return {step: progress.outcome(step) for step, progress in self._steps.items()}

    def _judge(self) -> None:
        if not (known := {step: each.evidence for step, each in self._steps.items() if each.evidence}):
            return
        job = partial(_judgements, self.document, list(self._steps), known, self.library)
        ending = self.crew.run(job, self.replay_seconds)
        failed = repeat(Judgement(reason=f"the check {ending.failure}"))
        for progress, judgement in zip(self._steps.values(), ending.value or failed, strict=False):
            progress.judgement = judgement

    def _aims(self, step: Sentence, effort: Effort) -> Aim:
        judgement, aims = self._steps[step].judgement, Aim.NOTHING
        if judgement.verdict in _FALSE and step.kind == "step":
            has_slip = any(
                self._steps[each].judgement.verdict in _FALSE for each in step.context if each in self._steps
            )
            return Aim.CAUSE & ~self._steps[step].tried if has_slip else aims
        if judgement.is_settled and judgement.verdict != Verdict.FOLLOWS:
            return aims
        is_goal = step in self.document.goals
        if effort.proves and not judgement.is_derived:
            aims |= Aim.PROOF
        # A result that follows from a false line may be false itself. From a contradiction, so may any line.
        unproved = (
            {*judgement.needs} - {each.name for each in step.context if each.is_likely} - {*step.leans_on}
        )
        is_in_doubt = is_goal and (judgement.is_idle or (bool(unproved) and step.kind == "result"))
        if effort.refutes and (is_in_doubt or not judgement.is_derived):
            aims |= Aim.WITNESS
        if is_goal and not judgement.is_settled and (judgement.is_derived or effort.proves):
            aims |= Aim.EXAMPLE
        return aims & ~self._steps[step].tried

    def _jobs(self, effort: Effort) -> list[dict[Sentence, Aim]]:
        """What to search for next: for each job, its sentences and their aims."""
        wanted = {step: aims for step in self._steps if (aims := self._aims(step, effort))}
        wanted = {step: aims for step, aims in wanted.items() if wanted.keys().isdisjoint(_awaited(step))}
        for step, aims in wanted.items():
            progress = self._steps[step]
            progress.tried |= aims
            if aims == Aim.CAUSE:
                continue
            if Aim.PROOF in aims:  # Its old proof, if any, no longer fits.
                progress.proof, progress.judgement = {}, Judgement()
            progress.witness = {}  # If it had one, that did not stand.
            progress.example = {} if "contradiction" in progress.example else progress.example
        if effort.is_shared:
            return [wanted] if wanted else []
        if len(self.document.goals) == 1:
            return [{step: aims} for step, aims in wanted.items()]
        # Lines under the same assumptions share an example. That of a result serves a step too.
        leaders: list[Sentence] = []
        for step in sorted(wanted, key=lambda step: step.kind != "result"):
            if Aim.EXAMPLE in wanted[step] and not any(_serves(leader, step) for leader in leaders):
                leaders.append(step)
        own = [{step: rest} for step, aims in wanted.items() if (rest := aims & ~Aim.EXAMPLE)]
        return [*({leader: Aim.EXAMPLE} for leader in leaders), *own]

    def _search(self, effort: Effort, job: dict[Sentence, Aim]) -> None:
        if Aim.CAUSE in job.values():
            effort = replace(effort, seconds=min(effort.seconds, _SECONDS_FOR_A_CAUSE))
        lemmas = {lemma: self._steps[lemma].evidence for step in job for lemma in _lemma_steps(step)}
        known = {
            step: each.proof
            for step, each in self._steps.items()
            if step not in job or job[step] == Aim.EXAMPLE
        }
        concrete = with_constants(self.document, known)
        request = Request(
            Document.of(*(concrete[step] for step in job)),
            tuple(job.values()),
            lemmas,
            effort,
            self.instance,
            self.library,
        )
        ending = self.crew.run(partial(_SEARCH, request), effort.wall_seconds)
        news = ending.value or repeat(Found(reason="nothing was established"))
        for (step, aims), found in zip(job.items(), news, strict=False):
            if ending.failure is not None:
                found = replace(found, reason=f"{found.reason}; the check {ending.failure}", seconds=None)
            is_shared = aims == Aim.EXAMPLE and not effort.is_shared
            for each in (
                [goal for goal in self.document.goals if _serves(step, goal)] if is_shared else [step]
            ):
                self._record(each, aims, found, fits=each is step or not _has_conditions(step))

    def _record(self, step: Sentence, aims: Aim, found: Found, fits: bool) -> None:
        progress = self._steps[step]
        if fits or "contradiction" not in found.evidence:
            progress.add(found.evidence)
        else:  # The contradiction may lie in the conditions of the other line, so this one looks for itself.
            progress.tried &= ~Aim.EXAMPLE
        if aims != Aim.CAUSE and (aims != Aim.EXAMPLE or progress.judgement.is_derived):
            progress.notes = found
        if "proof" in found.evidence and aims != Aim.CAUSE:
            progress.tried &= ~Aim.WITNESS  # The search stopped at the proof, which may yet have a gap.
        self.on_found(step, progress.evidence)


def _serves(leader: Sentence, step: Sentence) -> bool:
    """Whether an example for the one is an example for the other."""
    return leader is step or (not _has_conditions(step) and leader.assumptions == step.assumptions)


def _has_conditions(step: Sentence) -> bool:
    return step.kind == "result" and bool(step.conditions)


def _awaited(step: Sentence) -> list[Sentence]:
    """What a cited lemma says depends on its proof, and what a line says may depend on its constant."""
    return [*_lemma_steps(step), *(each for each in (*step.context, *step.lemmas) if each.lacks_constant)]


def _lemma_steps(step: Sentence) -> list[Sentence]:
    lemmas = [use.sentence for use in step.uses if use.is_lemma and not use.sentence.chooses]
    return [each for each in Document((), tuple(lemmas)).ancestry() if each.needs_proof]


def _judgements(
    document: Document,
    steps: Sequence[Sentence],
    evidence: Mapping[Sentence, Evidence],
    library: Callable[[], Library],
) -> Iterator[list[Judgement]]:
    """A job for a worker. Only the proofs of the goals are told, so only those are sent back."""
    judgements = zip(steps, judge_all(document, steps, evidence, library), strict=True)
    yield [each if step in document.goals else replace(each, derivation=None) for step, each in judgements]
