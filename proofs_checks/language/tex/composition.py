"""One result of a paper, with its setting and its proof, as a proof document of its own."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from proofs_checks.language.document import Document, Fault, Force
from proofs_checks.language.proof_files import Shared, read_lines
from proofs_checks.language.proofs.outline import outline
from proofs_checks.language.proofs.sentences import Line, walk
from proofs_checks.language.tex.doubts import Doubts
from proofs_checks.language.tex.habits import Habits
from proofs_checks.language.tex.setting import INDEX_LETTERS, Said, Setting, binds
from proofs_checks.language.tex.unsaid import Unsaid

_ATTEMPTS = 5
_CLASHES = "it may use a letter in another sense"


@dataclass
class _Attempt:
    """`given` has the user's own lines, and `faults` the reason for each sentence that the reader refused."""

    document: Document
    shared: Shared
    given: list[Line]
    unsaid: list[Said]
    faults: dict[Said, str]


@dataclass
class Composer:
    """`context` gives the lines of the context file anew. `signs` are those that were supplied so far."""

    habits: Habits
    context: Callable[[], list[Line]]
    shared: Shared
    signs: list[Said] = field(default_factory=list)

    def document(self, setting: Setting, body: list[Said]) -> Document:
        """A sentence of the prose that the reader refuses is left out, and becomes a doubt."""
        sentences = [*_bearing_on(body, setting), *body]
        refused = {each: each.fault for each in sentences if each.fault}
        attempt = self._read(setting, sentences, refused)
        # What is not surely assumed may use a letter in another sense, which must cost no other sentence.
        presumed = {each: _CLASHES for each in sentences if each.force < Force.SURE and each not in refused}
        if presumed and attempt.faults.keys() - presumed:
            without = self._read(setting, sentences, refused | presumed)
            if len(without.faults) < len(attempt.faults.keys() - presumed):
                attempt, refused = without, refused | presumed
        for _ in range(_ATTEMPTS):
            causes = {
                said: text
                for said, text in attempt.faults.items()
                if not said.is_goal and not text.startswith("it depends on")
            }
            if not causes:
                break
            refused |= causes
            attempt = self._read(setting, sentences, refused)
        self.shared, refused = attempt.shared, refused | attempt.faults
        self.signs += [each for each in attempt.unsaid if each.text.endswith(" > 0")]
        document, given = attempt.document, {line.source.span(0) for line in walk(attempt.given)}
        errors = [each for each in document.faults if replace(each.span, column=1) in given]
        unread = [
            Fault(said.label or f"line-{said.span.line}", said.kind, said.span, message, said.quote, True)
            for said, message in refused.items()
            if said.is_goal
        ]
        skipped = [
            Fault("", "assumption", said.span, f"was not read ({message})", said.quote)
            for said, message in refused.items()
            if said.quote and not said.is_goal
        ]
        skipped += [doubt for said in sentences for doubt in said.doubts]
        skipped += [doubt for said in attempt.unsaid for doubt in said.doubts]
        reading = (*document.reading, *_abbreviations(document, [s for s in sentences if s not in refused]))
        return replace(document, faults=(*errors, *unread), reading=reading, skipped=tuple(skipped))

    def _read(self, setting: Setting, sentences: list[Said], refused: dict[Said, str]) -> _Attempt:
        sound = [each for each in sentences if each not in refused]
        lost = [each for each in refused if not each.is_goal]
        span = next((each.span for each in sentences if each.is_goal), sentences[-1].span)
        unsaid = Unsaid(setting, self.habits, sound, lost, span).sentences()
        sound = [*(each for each in unsaid if each not in refused), *sound]
        doubts = Doubts(setting, self.habits, sound, lost)
        lines = {said: _lines(said, doubts) for said in sound}
        given = self.context()
        given += [line for span, text in setting.given for line in outline(text, span.file, first=span.line)]
        shared = self.shared.copy()
        # What is drawn once comes before all that is drawn at each step.
        first = [line for said in sound if said.text.startswith("Draw ") for line in lines[said]]
        rest = (line for each in lines.values() for line in each if line not in first)
        document = read_lines([*first, *given, *rest], shared)
        faults = ((said, line.fault) for said, each in lines.items() for line in walk(each))
        return _Attempt(
            document, shared, given, unsaid, {said: fault.message for said, fault in faults if fault}
        )


def _bearing_on(body: list[Said], setting: Setting) -> list[Said]:
    """The facts, less those that the user replaced, and the stale or presumed ones that play no part here."""
    names = setting.names
    facts = [each for each in setting.facts if names.defined(each.head) not in setting.declared]
    texts = [each.text for each in (*facts, *body) if not (each.is_presumed or each.is_stale)]
    known = names.reached((name for text in (*texts, *setting.supplied) for name in names.free(text)), facts)
    needed = names.reached((name for each in body for name in names.free(each.text)), [*facts, *body])

    def plays_a_part(said: Said) -> bool:
        if said.head:
            return names.defined(said.head) in known
        formula = re.sub(r" is (\S+-)?\D.*", r" \1", re.sub("^(Vectors|Integers)|Assume|For", "", said.text))
        own = {name for name in names.free(formula) - INDEX_LETTERS if not binds(said.text, name)}
        if not said.is_hypothesis:
            return not known.isdisjoint(names.free(formula))
        return not own.isdisjoint(needed) and len(own - known) <= (not said.is_stale)

    return [each for each in facts if not (each.is_presumed or each.is_stale) or plays_a_part(each)]


def _lines(said: Said, doubts: Doubts) -> list[Line]:
    unread, unsettled = (doubts.of(said), doubts.unsettled(said)) if said.is_goal else ((), [])
    leans_on = (*said.leans_on, *(f"the definition of line {each.span.line}" for each in unsettled))
    text = said.text.replace("{label}", f"({said.label}): " * bool(said.label))
    if said.kind == "result":  # A result has its quantifiers after it, and its cases before its formula.
        *headers, rest = re.split(r"(?<=: )(?=For |If |Theorem )", text)
        head, formula, hint = re.fullmatch(r"(Theorem (?:\(\S+\): )?)(.*?)( by .*)?", rest).groups("")  # type: ignore[union-attr]
        cases = "".join(f"{each[3:-2]} => " for each in headers if each.startswith("If"))
        ranges = "".join(f" for {each[4:-2]}" for each in headers[::-1] if each.startswith("For"))
        text = f"{head.strip()}{'.' * (head == 'Theorem ')} {cases}{formula}{ranges}{hint}"
    lines = outline(text, said.span.file, first=said.span.line)
    for line in walk(lines):
        line.doubts, line.force, line.leans_on = unread, said.force, leans_on
    return lines


def _abbreviations(document: Document, sentences: list[Said]) -> Iterator[str]:
    """A definition that is written out wherever it is used is no sentence of the document."""
    spans = (each.span for each in document.sentences if each.kind == "definition")
    stated = {(span.file, span.line) for span in spans if span}
    for said in sentences:
        if said.kind == "definition" and (said.span.file, said.span.line) not in stated:
            yield f"line {said.span.line} defines {said.text.rpartition('Let ')[2]}"
