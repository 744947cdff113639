"""A paper in LaTeX as a `Document`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from proofs_checks.language.document import Document, Fault, Span
from proofs_checks.language.errors import ClaimError, certain
from proofs_checks.language.files import file_text
from proofs_checks.language.limits import MAX_RESULTS
from proofs_checks.language.proof_files import Shared
from proofs_checks.language.proofs.outline import outline
from proofs_checks.language.proofs.sentences import Line, walk
from proofs_checks.language.tex.composition import Composer
from proofs_checks.language.tex.habits import Habits
from proofs_checks.language.tex.macros import Expander
from proofs_checks.language.tex.phrases import Phrase, phrases
from proofs_checks.language.tex.prose import Prose
from proofs_checks.language.tex.setting import Names, Said, Setting, doubt
from proofs_checks.language.tex.statements import read_statement
from proofs_checks.language.tex.steps import read_proof
from proofs_checks.language.tex.structure import Passage, Structure, Word

_COMPLETE = re.compile(r"(?im)^\s*nothing else is assumed\.?\s*(#.*)?$")
_FROM_NOW_ON = r"from now on|henceforth|in the sequel|in what follows|(?:assume|suppose) throughout"
_STANDING = r"throughout|whole paper|rest of the|standing|from now on|in force|always"


def read_paper(path: Path, context: Path | None = None) -> Document:
    """`context` is a proof document with what the prose leaves out."""
    return _Paper(path, context).document()


def draft_context(path: Path) -> str:
    """What was read outside the results and proofs, as a context file for a referee to complete."""
    paper = _Paper(path, None)
    paper.document()
    lines = [(each.span, each.text) for each in paper.setting.facts if not each.fault]
    lines += [
        (each.span, f"# {each.span.line}: {each.message}: {each.text}") for each in paper.setting.doubts
    ]
    files = list(dict.fromkeys(span.file for span, _ in lines))
    lines.sort(key=lambda line: (files.index(line[0].file), line[0].line))
    head = f"# What was read in {path.name}. Correct it, and put into sentences what the comments say."
    tail = "# When nothing is missing, remove the # from the next line.\n# Nothing else is assumed"
    return "\n".join([head, *(" ".join(text.split()) for _, text in lines), tail, ""])


class _Paper:
    def __init__(self, path: Path, context: Path | None) -> None:
        expander = Expander(path.parent)
        structure = Structure(expander.paper(path), expander.titles)
        self._errors = [
            Fault("source", "step", span, text, "") for span, text in (*expander.faults, *structure.faults)
        ]
        self._passages = [each for each in structure.passages if each.role != "aside"]
        self._context = (
            (file_text(context), str(context), context.parent) if context else ("", "", path.parent)
        )
        self._habits, self.setting = Habits(), Setting(Names())
        comments = [
            item.text
            for each in structure.passages
            for item in each.items
            if isinstance(item, Word) and item.kind == "comment"
        ]
        supplied = [*{line.source.text: None for line in walk(self._context_lines())}, *comments]
        self._phrases = self._learn("\n".join(supplied))
        self.setting.give("\n".join(supplied[: len(supplied) - len(comments)]), is_context=True)
        self.setting.doubts += [
            replace(each, name="", kind="assumption", message="was not read", text=each.message)
            for each in self._errors
        ]
        asides = (each for each in structure.passages if each.role == "aside")
        remarks = (phrase for each in asides for phrase in phrases(each.items, Habits()))
        self.setting.doubts += [doubt(each) for each in remarks if each.has(_FROM_NOW_ON)]
        is_complete = bool(_COMPLETE.search("\n".join([self._context[0], *comments])))
        self._composer = Composer(self._habits, self._context_lines, is_complete, Shared())
        self._documents: list[Document] = []
        self._skipped: list[Fault] = []

    def _context_lines(self) -> list[Line]:
        return outline(*self._context)

    def _learn(self, supplied: str) -> dict[Passage, list[Phrase]]:
        """Reads the formulas several times: to learn the letters, to learn the means, and for good."""
        habits, names = self._habits, self.setting.names
        names.learn(supplied)
        habits.functions |= set(re.findall(r"([A-Za-z]\w*)\(", supplied))
        for _ in range(2):  # What is added to a vector is one, and that may be known only further on.
            pieces = [
                piece
                for each in self._passages
                for phrase in phrases(each.items, habits)
                for piece in phrase.pieces
            ]
        heads = [
            piece.sides[0].text for piece in pieces if piece.signs and piece.signs[0].text in ("=", ":=")
        ]
        habits.stepped = {
            match[1] for head in heads if (match := re.fullmatch(r"(\w+?)(?:_\{\w\+1\}|\^\(\w \+ 1\))", head))
        }
        habits.settle(habits.stepped | names.sequences)
        local: dict[Passage, Habits] = {}
        latest = replace(habits, matrices=habits.matrices - habits.scalars)
        for passage in self._passages:
            phrases(passage.items, evidence := Habits())
            local[passage] = latest = latest.updated(evidence, habits)
        for passage in sorted(self._passages, key=lambda each: each.role == "proof"):
            for piece in (
                piece for phrase in phrases(passage.items, local[passage]) for piece in phrase.pieces
            ):
                names.learn(piece.text)
                for mean in piece.sides[0].notes.means if passage.role != "proof" else ():
                    habits.learn(mean)
        return {each: phrases(each.items, local[each]) for each in self._passages}

    def document(self) -> Document:
        results = [each for each in self._passages if each.role == "result"]
        if len(results) + sum(each.role == "proof" for each in self._passages) > 2 * MAX_RESULTS:
            raise ClaimError(f"the paper has more results or proofs than the limit of {MAX_RESULTS}")
        proofs = self._proofs(results)
        standing = any(
            phrase.has(_STANDING) and phrase.has("assumptions?")
            for found in self._phrases.values()
            for phrase in found
        )
        is_selective = not standing and any(self._cited(each, "assumption") for each in results)
        stated: dict[Passage, Setting] = {}
        for passage in self._passages:
            if passage.role == "result":
                stated[passage] = self.setting.copy()
                if passage not in proofs.values():
                    self._check(passage, None, stated[passage], is_selective)
            elif passage.role == "proof":
                result = proofs.get(passage)
                self._check(result, passage, self._setting_of(result, stated), is_selective)
            elif passage.parent is None and not (passage.role == "assumption" and is_selective):
                self._take_in(passage, self.setting)
        return self._joined()

    def _setting_of(self, result: Passage | None, stated: dict[Passage, Setting]) -> Setting:
        """That of the result's own place. Of what precedes a later proof, only definitions count."""
        setting = stated.get(result, self.setting).copy() if result else self.setting.copy()
        later = [each for each in self.setting.facts if each not in setting.facts]
        for said in later:
            if said.kind == "definition" and setting.names.defined(said.head) not in setting.seen:
                setting.add(said)
            else:
                setting.doubts.append(
                    Fault("", "assumption", said.span, "stands after the result", said.quote or said.text)
                )
        setting.doubts += [each for each in self.setting.doubts if each not in setting.doubts]
        for span, text in self.setting.given[len(setting.given) :]:
            setting.given.append((span, text))
            setting.give(text)
        return setting

    def _proofs(self, results: list[Passage]) -> dict[Passage, Passage]:
        """For each proof its result: the one that its heading names, or else the last before it."""
        found: dict[Passage, Passage] = {}
        latest: dict[Passage | None, Passage] = {}
        for passage in self._passages:
            if passage.role == "result":
                latest[passage.parent] = passage
            elif passage.role == "proof":
                labels = {
                    item.text
                    for item in passage.heading
                    if isinstance(item, Word) and item.kind == "reference"
                }
                named = (
                    each
                    for each in results
                    if labels & {*each.labels} or each.restates == passage.restates != ""
                )
                last = latest.get(passage.parent)
                result = next(named, last if last not in found.values() else None)
                found |= {passage: result} if result else {}
        return found

    def _cited(self, result: Passage, role: str) -> list[Passage]:
        """The assumptions that a result names, or the results whose hypotheses it takes over."""
        found: list[Passage] = []
        others = [each for each in self._passages if each.role == role and each is not result]
        for phrase in self._phrases[result]:
            if role == "assumption" or phrase.has(
                r"(hypothes[ie]s|assumptions|conditions|setting) (of|in|as in) (the )?\S+ @"
            ):
                places = [place for place, each in enumerate(others) if {*each.labels} & {*phrase.references}]
                is_range = len(places) > 1 and re.search(r"@ (?:-+ ?|to |through )+@", phrase.words)
                found += (
                    others[places[0] : places[-1] + 1] if is_range else [others[place] for place in places]
                )
        return found

    def _take_in(self, passage: Passage, setting: Setting) -> None:
        prose = Prose(setting, self._habits)
        found = self._with_comments(passage, setting)
        if passage.role == "algorithm" and any(phrase.has("if") for phrase in found):
            setting.doubts += [
                doubt(phrase) for phrase in found if phrase.pieces
            ]  # Its lines may not all be run.
            return
        for phrase in found:
            prose.running(phrase, passage.role)

    def _with_comments(self, passage: Passage, setting: Setting) -> list[Phrase]:
        """The sentences of a passage, unused as yet. Its comments go into the setting."""
        found = self._phrases[passage]
        for phrase in found:
            phrase.used, phrase.read = set(), []
            if phrase.comment is None:
                continue
            span, text = setting.given[-1] if setting.given else (Span("", 0), "")
            gap = phrase.span.line - span.line - text.count("\n")
            if (
                span.file == phrase.span.file
                and gap > 0
                and (gap == 1 or phrase.comment.startswith(("  ", "\t", " \t")))
            ):
                setting.given[-1] = span, text + "\n" * gap + phrase.comment
            else:
                setting.given.append((phrase.span, phrase.comment))
            setting.give(setting.given[-1][1])
        return [phrase for phrase in found if phrase.comment is None]

    def _hypotheses(
        self, result: Passage, setting: Setting, is_selective: bool, depth: int = 0
    ) -> list[Said]:
        """Takes in what a result assumes, and returns its conclusions."""
        earlier = [
            each
            for each in self._cited(result, "result")
            if self._passages.index(each) < self._passages.index(result)
        ]
        for other in earlier[:3] if depth < 3 else ():
            quantifiers = dict(setting.quantifiers)
            self._hypotheses(other, setting, is_selective, depth + 1)
            setting.quantifiers = quantifiers
        assumptions = [
            each for each in self._passages[: self._passages.index(result)] if each.role == "assumption"
        ]
        cited = self._cited(result, "assumption")
        for assumption in dict.fromkeys([*assumptions, *cited]) if is_selective else ():
            if assumption in cited or not (cited or earlier):
                self._take_in(assumption, setting)
            elif not earlier:
                setting.doubts += [doubt(each, "is not cited here") for each in self._phrases[assumption][:1]]
        return read_statement(Prose(setting, self._habits), self._with_comments(result, setting))

    def _check(
        self, result: Passage | None, proof: Passage | None, setting: Setting, is_selective: bool
    ) -> None:
        passage = certain(result or proof)
        if result is None or passage.parent is not None:
            setting.doubts.append(
                Fault(
                    "", "assumption", passage.span, "was not placed", "it is not clear what is assumed here"
                )
            )
        setting.doubts += [doubt(each) for each in phrases(passage.heading, Habits()) if each.relations]
        conclusions = self._hypotheses(result, setting, is_selective) if result else []
        if result and not conclusions:
            text = " ".join(phrase.text for phrase in self._phrases[result])[:200]
            conclusions = [Said("result", "", result.span, quote=text, fault="it ends in no formula")]
        label = re.sub(r"\W+", "-", result.labels[0]).strip("-") if result and result.labels else ""
        steps = (
            list(read_proof(Prose(setting.copy(), self._habits), self._with_comments(proof, setting)))
            if proof
            else []
        )
        if body := [*steps, *(replace(each, label=label or each.label) for each in conclusions)]:
            self._documents.append(self._composer.document(setting, body))
            self._skipped += [doubt for each in (*setting.facts, *body) for doubt in each.doubts]

    def _joined(self) -> Document:
        documents = self._documents
        sentences = tuple(dict.fromkeys(each for document in documents for each in document.sentences))
        goals = {
            (each.span, each.statement, each.kind, each.hypotheses): each
            for each in reversed(sentences)
            if each.needs_proof
        }
        faults = [*self._errors, *(each for document in documents for each in document.faults)]
        faults = list(_distinct(faults))
        skipped = [
            *self.setting.doubts,
            *self._skipped,
            *(each for document in documents for each in document.skipped),
        ]
        places = {(each.span, each.text): each for each in skipped}
        return Document(
            sentences,
            tuple(reversed(goals.values())),
            tuple(faults),
            tuple(dict.fromkeys(line for document in documents for line in document.reading)),
            tuple(sorted(places.values(), key=lambda each: (each.span.file, each.span.line))),
        )


def _distinct(faults: list[Fault]) -> Iterator[Fault]:
    """Each once, and under a name of its own."""
    for number, fault in enumerate({replace(each, name=""): each for each in faults}.values(), start=1):
        yield replace(fault, name=f"{fault.name}!{number}")
