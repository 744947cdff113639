"""The text of a proof as steps, each under the suppositions and cases that are in force at it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from proofs_checks.language.document import Fault
from proofs_checks.language.tex import wording
from proofs_checks.language.tex.cases import (
    IN_ALL_CASES,
    IN_GENERAL,
    Case,
    Cases,
    is_base,
    negated,
)
from proofs_checks.language.tex.displays import Piece
from proofs_checks.language.tex.goals import goal
from proofs_checks.language.tex.phrases import Phrase, Quantifier, as_quantifier
from proofs_checks.language.tex.prose import Prose
from proofs_checks.language.tex.setting import (
    INDEX_LETTERS,
    Condition,
    Said,
    binding,
    binds,
    condition,
    doubt,
    guess,
)
from proofs_checks.language.tex.suppositions import displays, is_value, read_suppositions

_IF = rf"(?:if|when|whenever|provided(?: that)?|as long as) {wording.LISTED}"
_ELSEWHERE = "appendix|omitted|analogous|(?:treated|handled|dealt with) (?:below|later)"
_ENDS_RANGES = f"{IN_ALL_CASES}|{IN_GENERAL}"  # That of a parameter is a case.
_VALUE_IN_WORDS = r"§\d+ (?:to be|as|equal to) §"
_GIVES_A_REASON = rf"{wording.INFERS}|{wording.FINDS}|by|us(?:e|es|ed|ing)|as(?! long)|from|due|thanks"


class ProofReader:
    def __init__(self, prose: Prose) -> None:
        self._prose, self._setting = prose, prose.setting
        self._cases = Cases()
        self._first_ranges = dict(self._setting.quantifiers)
        self._parameters = self._setting.seen - INDEX_LETTERS
        self._strangers: set[str] = set()  # the names that steps use, though nothing has brought them in

    def sentences(self, phrases: list[Phrase]) -> Iterator[Said]:
        """The steps, and in their places among them the definitions."""
        last_case = max((place for place, each in enumerate(phrases) if each.has(r"^case")), default=0)
        for place, phrase in enumerate(phrases):
            known = [*self._setting.facts]
            own = self._take_in(phrase, has_later_case=place < last_case)
            yield from (each for each in self._setting.facts if each not in known)
            for piece in (
                each for each in phrase.pieces if each.is_display and each.fault and not each.signs
            ):
                yield Said("step", "", piece.span, quote=doubt(phrase).text, fault=piece.fault)
            for piece in phrase.claimed:
                local = [each for each, display in own if display is piece]
                yield from (
                    self._step(piece.link(number), phrase, local) for number in range(len(piece.signs))
                )
            self._cases.leave(phrase)

    def _take_in(self, phrase: Phrase, has_later_case: bool) -> list[tuple[Piece, Piece]]:
        """Reads all but the steps. Returns each condition that holds for one display, with that display."""
        setting = self._setting
        for name in self._parameters & setting.quantifiers.keys() if phrase.has(_ENDS_RANGES) else ():
            self._restore(name, self._first_ranges)
        before = dict(setting.quantifiers)
        self._prose.quantify(phrase, keeps=True)
        new, values = read_suppositions(self._prose, phrase)
        steps = displays(phrase)
        for brace in (brace for each in steps for brace in each.named):
            self._prose.name(brace, phrase)
        own = _own_conditions(phrase, steps, new)
        new = [each for each in new if all(each is not other for other, _ in own)]
        is_dismissal = not steps and phrase.has(f"{wording.DISMISSES}|{_ELSEWHERE}")
        is_settled = is_dismissal and not phrase.has("otherwise")
        closed = [each for each in (*new, *values.values()) if is_settled or _is_closed(each, phrase, steps)]
        going_on = [self._for_all(each, phrase, steps, before) for each in new if each not in closed]
        self._cases.meet(phrase, going_on, has_later_case, is_dismissal)
        for case in (each for each in self._cases.in_force if each.piece in going_on):
            case.is_sure = not (
                _has_own_sequel(case.piece, phrase, steps) or self._redefines(case.piece, phrase)
            )
        for name, each in values.items():
            if each not in closed:
                self._cases.choose(name, each)
        for name, ranged in self._prose.own.items():
            if is_settled and name in self._parameters and ranged.piece and ranged.piece.signs:
                closed.append(ranged.piece)
                self._restore(name, before)
        if rest := [each for each in closed if not is_base(each)]:
            self._go_on_without(rest, phrase, is_settled)
        setting.doubts += self._doubts(phrase, steps)
        return own

    def _for_all(
        self, piece: Piece, phrase: Phrase, steps: list[Piece], before: dict[str, Quantifier]
    ) -> Piece:
        """In 'suppose that A for all s <= t', the quantifier is part of what is supposed."""
        for each in () if steps else phrase.ranges:
            is_after = each.piece is not None and phrase.place(each.piece) > phrase.place(piece)
            is_all = phrase.has("for (?:all|every|each|any)", phrase.place(piece))
            if is_after and is_all and each.name in self._setting.names.free(piece.text):
                self._restore(each.name, before)
                *sides, last = piece.sides
                words = f"{last.text} for all {each.text.removeprefix('all ')}"
                return replace(piece, sides=[*sides, replace(last, text=words)])
        return piece

    def _redefines(self, piece: Piece, phrase: Phrase) -> bool:
        name = self._setting.names.defined(piece.sides[0].text)
        return phrase.has("let") and piece.signs[0].text == "=" and name in self._defined

    @property
    def _defined(self) -> set[str]:
        setting = self._setting
        return {
            setting.names.defined(each.head) for each in setting.facts if not each.fault
        } | setting.declared

    def _restore(self, name: str, ranges: dict[str, Quantifier]) -> None:
        self._setting.quantifiers.pop(name, None)
        self._setting.quantifiers |= {name: ranges[name]} if name in ranges else {}

    def _go_on_without(self, closed: list[Piece], phrase: Phrase, is_settled: bool) -> None:
        """After 'if a = 0 we are done', the proof is about the other case. After other words, it may be."""
        if is_settled and len(closed) == 1 and len(closed[0].signs) == 1:
            self._cases.in_force.append(Case(negated(closed[0]), "proof", is_sure=False, is_the_rest=True))
        else:
            self._setting.doubts.append(binding(phrase, "is read as holding for its own sentence"))

    def _doubts(self, phrase: Phrase, steps: list[Piece]) -> Iterator[Fault]:
        """Marks the steps as claimed, and says what else of the sentence may narrow them down."""
        setting, known = self._setting, self._defined
        for piece in phrase.relations:
            name = setting.names.defined(left := piece.sides[0].text)
            is_term = name.endswith("_") and re.fullmatch(r"\w+(\{[^{}]*\})?", left)
            if is_term and piece.signs[0].text == "=" and name not in known:
                reason = doubt(phrase, f"gives a value to {left}, of which no definition was read")
                yield Condition(**vars(reason), is_opaque=False, equates=name)
        phrase.used.update(steps)
        phrase.claimed = steps
        may_narrow = any(self._may_narrow(each, phrase, known) for each in phrase.relations)
        is_unclear = phrase.has(wording.MAY_SUPPOSE) and not (phrase.is_wholly_read() and phrase.pieces)
        if may_narrow or is_unclear or (steps and phrase.has(wording.CHOICE_IS_OPEN)):
            yield condition(phrase, "was not read" * bool(re.search(_VALUE_IN_WORDS, phrase.words)))

    def _may_narrow(self, piece: Piece, phrase: Phrase, defined: set[str]) -> bool:
        """Whether a formula in the text may be a case or a choice, though no known word says so."""
        name = self._setting.names.defined(piece.sides[0].text)
        if self._setting.assumes(f"Assume {piece.formula}") or name in defined or name.endswith("_"):
            return False
        is_reason = phrase.has(_GIVES_A_REASON, 0, phrase.place(piece))
        return is_value(piece) or (as_quantifier(piece) is not None and not is_reason)

    def _step(self, link: Piece, phrase: Phrase, local: list[Piece]) -> Said:
        setting, cases = self._setting, self._cases
        names = setting.names.reached(setting.names.free(link.text), setting.facts)
        held = [each for each in cases.in_force if not each.name or each.name in names]
        step = goal(
            "step", link, phrase, [*(each.piece for each in held), *setting.supposed, *local], setting
        )
        unsure = [each.piece for each in held if not each.is_sure]
        doubts = [guess(link.span, f"{each.text} is read as still supposed") for each in unsure]
        dropped = (
            each
            for each in cases.dropped
            if not names.isdisjoint(setting.names.free(each.text) - INDEX_LETTERS)
        )
        guesses = (guess(link.span, f"{each.text} is read as no longer supposed") for each in dropped)
        doubts += [replace(each, kind="definition") for each in (*guesses, *self._unintroduced(link, names))]
        setting.seen |= setting.names.free(link.text)
        leans_on = tuple(f"{each.formula} of line {each.span.line}" for each in unsure)
        leans_on += tuple(f"what is assumed of {name}" for name in self._taken_anew(phrase) if name in names)
        return replace(step, doubts=(*step.doubts, *doubts), leans_on=leans_on)

    def _taken_anew(self, phrase: Phrase) -> Iterator[str]:
        """The parameters after 'for any', on which a hypothesis puts another bound."""
        setting = self._setting
        for each in phrase.ranges if phrase.has("for (?:any|all|every)") else ():
            others = (fact.text for fact in setting.facts if fact.text != f"Assume {each.text}")
            bounds = (text for text in others if text.startswith("Assume"))
            if each.name not in INDEX_LETTERS and any(
                each.name in setting.names.free(text) and not binds(text, each.name) for text in bounds
            ):
                yield each.name

    def _unintroduced(self, link: Piece, names: set[str]) -> Iterator[Fault]:
        """A name that first comes up in a step has a meaning or a range that was missed."""
        setting = self._setting
        known = {name for each in setting.facts for name in setting.names.free(each.text)}
        known |= {*setting.quantifiers, *INDEX_LETTERS, *(f"{each}_" for each in self._prose.habits.samples)}
        self._strangers |= names - setting.seen
        for name in sorted(names & self._strangers - known):
            yield Fault(
                "", "definition", link.span, "needs more", f"nothing was read about {name.rstrip('_')}"
            )


def _has_own_sequel(piece: Piece, phrase: Phrase, steps: list[Piece]) -> bool:
    """Whether its own sentence says in words what follows from it, as 'if a = 0, both sides vanish' does."""
    if steps or piece not in phrase.pieces:
        return False
    place = phrase.place(piece)
    if any(phrase.place(each) > place for each in phrase.relations):
        return False
    if is_base(piece):
        return re.match(r"§\d+ (?:(?:,|and|§\d+) )*[a-z]", phrase.words[place:] + " ") is not None
    return phrase.has("if|when|whenever", 0, place) and not phrase.has("case|suppose|assume|let|consider")


def _is_closed(piece: Piece, phrase: Phrase, steps: list[Piece]) -> bool:
    """Whether that is all that the proof has to say of it."""
    is_over = piece.signs[0].text == "=" or phrase.has("holds?|true|vanish(?:es)?")
    return is_over and _has_own_sequel(piece, phrase, steps)


def _own_conditions(phrase: Phrase, steps: list[Piece], supposed: list[Piece]) -> list[tuple[Piece, Piece]]:
    """The conditions that hold for one display alone, as in 'A if x > 0', each with that display."""
    found, has_cases = [], len(steps) > 1 and len(re.findall(r"\b(?:if|when)\b", phrase.words)) > 1
    turn = re.search(r"\botherwise\b", phrase.words)
    for each in supposed:
        place = phrase.place(each)
        before = [step for step in steps if phrase.place(step) < place]
        if before and re.fullmatch(rf"§\d+ (?:, )?{_IF}", phrase.words[phrase.place(before[-1]) : place]):
            found.append((each, before[-1]))
        elif has_cases and steps[len(before) :] and phrase.has("if|when", 0, place):
            found.append((each, steps[len(before)]))
        elif turn and len(supposed) == 1 and place < turn.start() and phrase.has("if|when", 0, place):
            found += [(each if phrase.place(step) < turn.start() else negated(each), step) for step in steps]
    return found
