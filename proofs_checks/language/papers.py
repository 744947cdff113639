"""A paper in LaTeX as a `Document`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from proofs_checks.language.document import Document, Fault, Force, Span
from proofs_checks.language.errors import ClaimError, certain
from proofs_checks.language.files import file_text
from proofs_checks.language.limits import MAX_RESULTS
from proofs_checks.language.proof_files import Shared
from proofs_checks.language.proofs.outline import outline
from proofs_checks.language.proofs.sentences import Line, walk
from proofs_checks.language.tex import wording
from proofs_checks.language.tex.composition import Composer
from proofs_checks.language.tex.drafts import draft
from proofs_checks.language.tex.habits import Habits
from proofs_checks.language.tex.hypotheses import is_on_parameters
from proofs_checks.language.tex.learning import learn
from proofs_checks.language.tex.macros import Expander
from proofs_checks.language.tex.phrases import Phrase, phrases
from proofs_checks.language.tex.prose import Prose
from proofs_checks.language.tex.references import cited, inherited, results_of_proofs, uncited_items
from proofs_checks.language.tex.sections import Sections
from proofs_checks.language.tex.setting import INDEX_LETTERS, Names, Said, Setting, binding, condition, doubt
from proofs_checks.language.tex.statements import read_statement
from proofs_checks.language.tex.steps import ProofReader
from proofs_checks.language.tex.structure import Passage, Structure, Word

_COMPLETE = re.compile(r"(?im)^\s*nothing else is assumed\.?\s*(#.*)?$")
_FROM_NOW_ON = r"from (?:now|here) on|henceforth|in the sequel|in what follows|(?:assume|suppose) throughout"
_NAMES_A_RESULT = r"(?:theorem|lemma|proposition|corollary) (?:@|\d)"


def read_paper(path: Path, context: Path | None = None) -> Document:
    """`context` is a proof document with what the prose leaves out."""
    return _Paper(path, context).document()


def draft_context(path: Path) -> str:
    """What was read outside the results and proofs, as a context file for a referee to complete."""
    paper = _Paper(path, None)
    skipped = paper.document().skipped
    setting = paper.setting
    facts = [each for each in setting.facts if setting.names.defined(each.head) not in setting.declared]
    return draft(path.name, facts, paper.composer.signs, skipped)


class _Argument(NamedTuple):
    result: Passage | None
    proof: Passage | None
    setting: Setting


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
        fonts = Habits()
        sentences = [(each.role, phrase) for each in self._passages for phrase in phrases(each.items, fonts)]
        comments = [
            item.text
            for each in structure.passages
            for item in each.items
            if isinstance(item, Word) and item.kind == "comment"
        ]
        setup = (phrase for role, phrase in sentences if role not in ("result", "proof"))
        heads = (piece.sides[0].text for phrase in setup for piece in phrase.relations)
        fonts.rename_index(heads, "\n".join([self._context[0], *comments]))
        self._context = (fonts.with_index(self._context[0]), *self._context[1:])
        comments = [fonts.with_index(each) for each in comments]
        self._habits, self.setting = fonts.anew(), Setting(Names())
        supplied = [*{line.source.text: None for line in walk(self._context_lines())}, *comments]
        self._phrases = learn(self._passages, self._habits, self.setting, "\n".join(supplied))
        self.setting.give("\n".join(supplied[: len(supplied) - len(comments)]), is_context=True)
        self.setting.doubts += [
            replace(each, name="", kind="assumption", message="was not read", text=each.message)
            for each in self._errors
        ]
        asides = (each for each in structure.passages if each.role == "aside")
        remarks = (phrase for each in asides for phrase in phrases(each.items, Habits()))
        self.setting.doubts += [condition(each) for each in remarks if each.has(_FROM_NOW_ON)]
        self._sections = Sections(self._passages, self._phrases)
        self.setting.is_complete = bool(_COMPLETE.search("\n".join([self._context[0], *comments])))
        self.composer = Composer(self._habits, self._context_lines, Shared())
        self._documents: list[Document] = []

    def _context_lines(self) -> list[Line]:
        return outline(*self._context)

    def document(self) -> Document:
        if sum(each.role in ("result", "proof") for each in self._passages) > 2 * MAX_RESULTS:
            raise ClaimError(f"the paper has more results or proofs than the limit of {MAX_RESULTS}")
        proofs = results_of_proofs(self._passages)
        stated: dict[Passage, Setting] = {}
        waiting: dict[Passage, _Argument] = {}  # by the proof, or the result if it has none
        for place, passage in enumerate(self._passages):
            if passage.role == "heading":
                self.setting.reach(place)
            if passage.role == "result":
                stated[passage] = self.setting.copy()
                if passage not in proofs.values():
                    waiting[passage] = _Argument(passage, None, stated[passage].copy())
            elif passage.role == "proof":
                result = proofs.get(passage)
                waiting[passage] = _Argument(result, passage, self._setting_of(result, stated))
            elif passage.parent is None and not (passage.role == "assumption" and self._is_selective):
                self._take_in(passage, self.setting)
        while waiting:
            self._check_after_its_lemmas(next(iter(waiting)), waiting)
        return self._joined()

    def _check_after_its_lemmas(self, first: Passage, waiting: dict[Passage, _Argument]) -> None:
        """A proof can draw only on results that are read already, and their proofs may stand further on."""
        started = [(first, waiting.pop(first))]
        while started:
            passage, argument = started[-1]
            proofs = {each.result: key for key, each in waiting.items() if each.result}
            # A lemma may also mention the theorem that needs it.
            named, own = cited(self._phrases[passage], [*proofs]), [*filter(None, [argument.result])]
            if lemmas := [each for each in named if not cited(self._phrases[proofs[each]], own)]:
                started.append((proofs[lemmas[0]], waiting.pop(proofs[lemmas[0]])))
            else:
                self._check(*argument)
                started.pop()

    @cached_property
    def _is_standing(self) -> bool:
        """Whether the paper says that its assumptions hold throughout."""
        sentences = (phrase for found in self._phrases.values() for phrase in found)
        return any(each.has(wording.STANDING) and each.has("assumptions?|conditions") for each in sentences)

    @cached_property
    def _is_selective(self) -> bool:
        """Whether each result names the assumptions that it needs."""
        citing = (cited(self._phrases[each], self._all("assumption")) for each in self._all("result"))
        return not self._is_standing and any(citing)

    def _all(self, role: str, before: Passage | None = None) -> list[Passage]:
        end = self._sections.places[before] if before else None
        return [each for each in self._passages[:end] if each.role == role]

    def _setting_of(self, result: Passage | None, stated: dict[Passage, Setting]) -> Setting:
        """That of the result's own place. Of what precedes a later proof, only definitions are sure."""
        setting = stated.get(result, self.setting).copy() if result else self.setting.copy()
        earlier = {each.span for each in setting.facts}
        for said in (each for each in self.setting.facts if each.span not in earlier):
            if said.kind == "definition" and setting.names.defined(said.head) not in setting.seen:
                setting.add(said)
            elif not said.is_presumed:
                quote = said.quote or said.text
                setting.doubts.append(Fault("", "assumption", said.span, "stands after the result", quote))
                if said.is_hypothesis:
                    setting.add(said.weakened())
        setting.doubts = list(dict.fromkeys([*setting.doubts, *self.setting.doubts]))
        for span, text in self.setting.given[len(setting.given) :]:
            setting.given.append((span, text))
            setting.give(text)
        return setting

    def _take_in(
        self, passage: Passage, setting: Setting, is_cited: bool = False, most: Force = Force.SURE
    ) -> None:
        """Reads a passage outside the results and proofs. One that `is_cited` outlives its section."""
        prose, found = Prose(setting, self._habits), self._with_comments(passage, setting)
        if passage.role == "algorithm" and any(phrase.has("if") for phrase in found):
            # Its lines may not all be run.
            setting.doubts += [condition(phrase) for phrase in found if phrase.pieces]
            return
        is_digression = False
        for phrase in found:
            is_digression &= not phrase.begins_paragraph
            prose.most = Force.PRESUMED if is_digression or passage.role == "heading" else most
            self._give_up_assumptions(phrase, setting)
            prose.until = None if is_cited else self._sections.end(passage, phrase)
            prose.running(phrase, passage.role)
            is_digression |= passage.role == "text" and phrase.has(wording.DIGRESSES)
        has_inner_loop = sum(phrase.has("^for") for phrase in found) > 1 and len(setting.times) > 1
        if passage.role == "algorithm" and (
            has_inner_loop or any(each.has(wording.VARIES) for each in found)
        ):
            setting.unsettle()
        self._take_footnotes(passage, setting)

    def _give_up_assumptions(self, phrase: Phrase, setting: Setting) -> None:
        if phrase.has(rf"(?:{wording.WITHDRAWS}|{wording.REPLACES}) assumptions?"):
            dropped = cited([phrase], self._all("assumption"))
            setting.given_up |= {each.span for each in dropped}
            quotes = {doubt(each).text for passage in dropped for each in self._phrases[passage]}
            setting.withdraw([each.text for each in setting.facts if each.quote in quotes])

    def _take_footnotes(self, passage: Passage, setting: Setting) -> None:
        prose = Prose(setting, self._habits)
        prose.most = Force.PRESUMED
        for phrase in (each for note in passage.footnotes for each in phrases(note, self._habits)):
            prose.until = self._sections.end(passage, phrase)
            prose.running(phrase, "text" if passage.role == "text" else "heading")

    def _with_comments(self, passage: Passage, setting: Setting) -> list[Phrase]:
        """The sentences of a passage, unused as yet. Its comments go into the setting."""
        found = self._phrases[passage]
        for phrase in found:
            if phrase.comment is None or any(span == phrase.span for span, _ in setting.given):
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
        return [phrase.unused(passage.role) for phrase in found if phrase.comment is None]

    def _hypotheses(self, result: Passage, setting: Setting, depth: int = 0) -> list[Said]:
        """Takes in what a result assumes, and returns its conclusions."""
        statement = self._phrases[result]
        earlier = inherited(statement, self._all("result", before=result))
        before = [*setting.facts]
        for other in earlier[:3] if depth < 3 else ():
            quantifiers = dict(setting.quantifiers)
            self._hypotheses(other, setting, depth + 1)
            setting.quantifiers = quantifiers
        named = cited(statement, self._all("assumption"))
        at_once = cited(_opening(statement), self._all("assumption"))
        for each in dict.fromkeys([*self._all("assumption", before=result) * self._is_selective, *named]):
            is_meant = each in named or not (named or earlier or each.span in setting.given_up)
            most = Force.LIKELY if each in named and each not in at_once else Force.SURE
            self._take_in(each, setting, each in named, most if is_meant else Force.PRESUMED)
        algorithms = cited(statement, self._all("algorithm"))
        if algorithms and algorithms != self._all("algorithm", before=result)[-1:]:
            setting.unsettle()
        if any(phrase.has(wording.QUALIFIED_CITATION) for phrase in statement):
            setting.withdraw([each.text for each in setting.facts if each not in before])
        setting.reach(self._sections.places[result])
        if not (earlier or self._is_standing):
            setting.presume(
                uncited_items(statement, [*{each.item: None for each in setting.facts if each.item}])
            )
        setting.doubts += [] if earlier else self._leanings(result)
        conclusions = read_statement(Prose(setting, self._habits), self._with_comments(result, setting))
        self._take_footnotes(result, setting)
        return conclusions

    def _leanings(self, result: Passage) -> list[Fault]:
        """A corollary, or a result that names another, may go on under that one's hypotheses."""
        before, statement = self._all("result", before=result), self._phrases[result]
        is_leaning = result.title.lower().startswith("cor") or any(p.has(_NAMES_A_RESULT) for p in statement)
        others = (cited(statement, before) or before[-1:]) if is_leaning else []
        for heading in self._all("heading", before=result)[-1:]:  # such as 'Proof of Theorem 1'
            others += cited(self._phrases[heading], before)
        others += cited(phrases(result.heading, Habits()), before)
        return [
            replace(binding(phrase, "may hold for a later result too"), letters=frozenset(letters))
            for other in others
            for phrase in self._phrases[other]
            if (letters := _restricted([phrase]) - _restricted(statement))
        ]

    def _check(self, result: Passage | None, proof: Passage | None, setting: Setting) -> None:
        passage = certain(result or proof)
        if result is None or passage.parent is not None:
            unclear = "it is not clear what is assumed here"
            setting.doubts.append(Fault("", "definition", passage.span, "was not placed", unclear))
        setting.doubts += [condition(each) for each in phrases(passage.heading, Habits()) if each.relations]
        conclusions = self._hypotheses(result, setting) if result else []
        if proof:
            self._take_footnotes(proof, setting)
        if result and any(phrase.has("if and only if|iff|equivalent") for phrase in self._phrases[result]):
            both = "it is not clear which side of the equivalence is assumed here"
            setting.doubts.append(Fault("", "definition", result.span, "was not placed", both))
        if result and not conclusions:
            text = " ".join(phrase.text for phrase in self._phrases[result])[:200]
            conclusions = [Said("result", "", result.span, quote=text, fault="it ends in no formula")]
        label = re.sub(r"\W+", "-", result.labels[0]).strip("-") if result and result.labels else ""
        reader = ProofReader(Prose(setting.copy(), self._habits))
        steps = list(reader.sentences(self._with_comments(proof, setting))) if proof else []
        if body := [*steps, *(replace(each, label=label or each.label) for each in conclusions)]:
            self._documents.append(self.composer.document(setting, body))

    def _joined(self) -> Document:
        documents = self._documents
        sentences = tuple(dict.fromkeys(each for document in documents for each in document.sentences))
        goals = {
            (each.span, each.statement, each.kind, each.assumptions): each
            for each in reversed(sentences)
            if each.needs_proof
        }
        faults = [*self._errors, *(each for document in documents for each in document.faults)]
        faults = list(_distinct(faults))
        skipped = [
            *self.setting.doubts,
            *(each for document in documents for each in document.skipped),
        ]
        places = {(each.span, each.text): each for each in skipped}
        renamed = (f"the index {old} is written {new}" for old, new in self._habits.renamed.items())
        return Document(
            sentences,
            tuple(reversed(goals.values())),
            tuple(faults),
            (*renamed, *dict.fromkeys(line for document in documents for line in document.reading)),
            tuple(sorted(places.values(), key=lambda each: (each.span.file, each.span.line))),
        )


def _opening(statement: list[Phrase]) -> list[Phrase]:
    """The sentences up to its first conclusion. What a later one names may be meant for that one alone."""
    first = next((place for place, each in enumerate(statement) if each.has("then|we have")), len(statement))
    return [each for each in statement[: first + 1] if not each.has("^if (?:, )?in addition|^moreover , if")]


def _restricted(phrases: list[Phrase]) -> set[str]:
    """The parameters to which the sentences give a range or a value."""
    inline = (
        piece for phrase in phrases for piece in phrase.pieces if piece.signs and is_on_parameters(piece)
    )
    return {piece.subject for piece in inline if piece.subject.isidentifier()} - INDEX_LETTERS


def _distinct(faults: list[Fault]) -> Iterator[Fault]:
    """Each once, and under a name of its own."""
    for number, fault in enumerate({replace(each, name=""): each for each in faults}.values(), start=1):
        yield replace(fault, name=f"{fault.name}!{number}")
