"""Checks a proof document: a verdict for each link and each result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import ClassVar

from proofs_checks.checking.cache import Cache
from proofs_checks.checking.certificates import file_name
from proofs_checks.checking.claims import LIBRARY
from proofs_checks.checking.results import Result, Verdict
from proofs_checks.checking.settling import Aim, Effort, Hopeless, Outcome, Settling, require_timeout
from proofs_checks.checking.store import Store
from proofs_checks.checking.workers import Crew
from proofs_checks.language.claims import Claim
from proofs_checks.language.document import Document, Fault, Sentence, Span
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.files import file_text
from proofs_checks.language.papers import read_paper
from proofs_checks.language.proof_files import read_document
from proofs_checks.language.sorts import declarations
from proofs_checks.language.terms import Term
from proofs_checks.verify.verdicts import Evidence, why_doubted


@dataclass(frozen=True)
class Checked:
    """A document with what its check established."""

    FINDINGS: ClassVar = (Verdict.REFUTED, Verdict.UNDEFINED, Verdict.VACUOUS, Verdict.SUSPECT, Verdict.ERROR)

    path: Path
    document: Document
    outcomes: Mapping[Sentence, Outcome]

    @cached_property
    def results(self) -> tuple[Result, ...]:
        """In the order of the text, with one for each sentence that could not be read."""
        files = list(self.sources)
        results = [_result(goal, self.outcomes[goal]) for goal in self.document.goals]
        results += (_unread(each, self.sources[each.span.file]) for each in self.document.faults)
        return tuple(sorted(results, key=lambda result: (files.index(result.file or ""), result.line)))

    @cached_property
    def sources(self) -> dict[str, list[str]]:
        """The lines of each file that has a verdict."""
        spans = [each.span for lines in (self.document.goals, self.document.faults) for each in lines]
        files = dict.fromkeys(span.file for span in spans if span is not None)
        return {file: file_text(Path(file)).rstrip().split("\n") for file in files}

    @property
    def is_paper(self) -> bool:
        return is_paper(self.path)

    @property
    def findings(self) -> list[Result]:
        """Worst first."""
        return [result for verdict in self.FINDINGS for result in self.results if result.verdict == verdict]

    @property
    def parts(self) -> list[tuple[str, list[Result]]]:
        """The results under the headings that a reader gets. Only those of a paper leave the text's order."""
        findings = self.findings if self.is_paper else []
        failing = [each for each in self.results if (each.reason or "").startswith(_FAILS_AS_READ)]
        others = [each for each in self.results if not any(each is x for x in (*findings, *failing))]
        parts = {
            "Findings, worst first": findings,
            "These fail as they were read; a context would settle them": failing,
            "The other links and results" if findings or failing else "Links and results": others,
        }
        return [(heading, results) for heading, results in parts.items() if results]

    @property
    def reading(self) -> list[str]:
        """The sorts and times that were inferred, and the hypotheses."""
        return [*self.document.reading, *(f"{lead} {_shown(each)}" for lead, each in self.hypotheses)]

    @property
    def hypotheses(self) -> list[tuple[str, Sentence]]:
        """Each with words such as 'line 3 assumes'."""
        stated = (
            each for each in self.document.sentences if each.kind in _VERBS and each.topic != "first term"
        )
        verbs = ((each, "seems to assume" if each.is_likely else _VERBS[each.kind]) for each in stated)
        return [(f"{self._place(each.span)} {verb}", each) for each, verb in verbs if each.span]

    @property
    def skipped(self) -> list[str]:
        """A paper's sentences with mathematics that were not read, and the readings that were guessed."""
        return [f"{self._place(each.span)} {each.message}: {each.text}" for each in self.document.skipped]

    @cached_property
    def formulas(self) -> dict[str, Term]:
        """For each result by its id, its statement in the author's notation, ready to be typeset."""
        return {goal.name: goal.notation.folded(goal.statement) for goal in self.document.goals}

    def _place(self, span: Span) -> str:
        return f"line {span.line}" if Path(span.file) == self.path else str(span)

    def save(self, folder: Path) -> None:
        """Adds the certificates to the document's store in the folder. Any other file there is left alone."""
        store = _store(self.path, folder)
        settled = [goal for goal in self.document.goals if self.outcomes[goal].evidence]
        for goal in settled:
            store.keep(goal, self.outcomes[goal].evidence)
        store.save(settled, keeps_others=True)


_FAILS_AS_READ = "it fails under what was read, but may hold under what was not"
_VERBS = {"assumption": "assumes", "definition": "defines", "cited": "takes on trust"}


def is_document(path: Path) -> bool:
    """Any other file is a claims file."""
    return path.suffix.lower() == ".proof" or is_paper(path)


def is_paper(path: Path) -> bool:
    return path.suffix.lower() == ".tex"


def read(path: Path, context: Path | None = None) -> Document:
    """`context` supplies what the prose of a paper leaves out."""
    document = read_paper(path, context) if is_paper(path) else read_document(path)
    if not document.goals and not document.faults:
        raise ClaimError(f"{path}: there is nothing to check; state a step, a Lemma or a Theorem")
    return document


def check_document(
    path: Path,
    timeout: float = 10,
    document: Document | None = None,
    is_fresh: bool = False,
    advance: Callable[[], object] = lambda: None,
) -> Checked:
    """`advance` is called once for each line that was searched for. `is_fresh` sets the cache aside."""
    document, effort = document or read(path), document_effort(timeout)
    effort = replace(effort, repair_seconds=5) if is_paper(path) else effort
    cache, seen = Cache(path, document, timeout, is_fresh), set()

    def on_found(step: Sentence, evidence: Evidence) -> None:
        cache.keep(step, evidence)
        if step not in seen and not evidence.keys().isdisjoint(("proof", "witness")):
            seen.add(step)
            advance()

    unsettled: dict[Sentence, Hopeless] = {}
    try:
        known, hopeless = dict(cache.evidence), cache.hopeless
        outcomes = Settling(
            document, known, effort, Crew(), library=LIBRARY, hopeless=hopeless, on_found=on_found
        ).outcomes()
        for goal, outcome in outcomes.items():
            if outcome.judgement.verdict != Verdict.PROVED:
                is_open = outcome.judgement.verdict in (Verdict.UNKNOWN, Verdict.FOLLOWS)
                unsettled[goal] = Hopeless(
                    ~Aim.NOTHING if is_open else Aim.CAUSE, outcome.reason, outcome.hint
                )
    finally:
        cache.save(unsettled)
    return Checked(path, document, outcomes)


def document_effort(timeout: float) -> Effort:
    return Effort(seconds=timeout, on_processor=True, hint_seconds=1)


def replay_document(path: Path, folder: Path, timeout: float = 60, context: Path | None = None) -> Checked:
    require_timeout(timeout)
    if not folder.is_dir():
        raise ClaimError(f"{folder} is not a folder; name the one that holds the certificates")
    document, store = read(path, context), _store(path, folder)
    known = {goal: store.evidence(goal) for goal in document.goals}
    seconds = timeout * max(len(known), 1)
    settling = Settling(document, known, None, Crew(), library=LIBRARY, replay_seconds=seconds)
    return Checked(path, document, settling.outcomes())


def _store(path: Path, folder: Path) -> Store:
    """Under the document's name, or under the next one that no other kind of file has taken."""
    name = file_name(path.name.lower()).removesuffix(".json")
    stores = (Store(folder / f"{name}{f'+{number}' if number else ''}.json") for number in count())
    return next(store for store in stores if store.is_readable)


def _shown(sentence: Sentence) -> str:
    return sentence.notation.show(sentence.statement)


def _result(goal: Sentence, outcome: Outcome) -> Result:
    assert goal.span is not None
    result = Result(
        id=goal.name,
        source=str(goal.span),
        file=goal.span.file,
        line=goal.span.line,
        kind=goal.kind,
        statement=_shown(goal),
        declarations=declarations([goal.statement]),
        claim=Claim((goal.statement,)),
    )
    verdict = outcome.judgement.verdict
    # A counterexample that is free to choose a defined term, or a contradiction among guesses, shows nothing.
    is_idle = verdict == Verdict.SUSPECT and any(
        (each.kind == "definition" and not each.name)
        or (each.may_explain and "has_repair" not in outcome.evidence)
        for each in goal.unread
    )
    if is_idle or (verdict == Verdict.VACUOUS and any(not each.name for each in goal.unread)):
        cause = _FAILS_AS_READ if is_idle else "the hypotheses as read contradict each other"
        return replace(result, reason=f"{cause}\n{why_doubted(goal)}")
    return replace(result.with_outcome(outcome, goal.sought), evidence=None)


def _unread(fault: Fault, lines: list[str]) -> Result:
    """A link with a side that was not read is shown as it was typed."""
    typed = " ".join(lines[fault.span.line - 1 : fault.span.line]).strip()[:300]
    column = "" if is_paper(Path(fault.span.file)) else f", column {fault.span.column}"
    return Result(
        id=fault.name,
        source=str(fault.span),
        file=fault.span.file,
        line=fault.span.line,
        kind=fault.kind,
        statement=typed if "…" in fault.text else fault.text,
        verdict=Verdict.UNREAD if fault.is_unread else Verdict.ERROR,
        reason=f"line {fault.span.line}{column}: {fault.message}",
    )
