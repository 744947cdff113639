"""The suppositions and cases of a proof, and how long each lasts.

A condition that is kept too long makes a false step true, and one that is dropped too soon makes a true step
false. So one whose end is unclear is kept, and a step under it at best follows.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from proofs_checks.language.tex import wording
from proofs_checks.language.tex.displays import Piece
from proofs_checks.language.tex.phrases import NAME, Phrase
from proofs_checks.language.tex.wording import either

NEXT_CASE = "now|next|instead|finally"
_OTHERWISE = r"otherwise|else|if not|(?:remaining|other) values"
_SAME_CASE = r"(?:this|that|which|first|second|former|latter) case"
_OPENS_CASE = "if|when|whenever|case|provided|otherwise|on the event|as long as"
IN_GENERAL = either(
    r"in general; general case; for general; (?:remove|drop) (?:this|the) (?:\w+ )?assumption"
)
IN_ALL_CASES = either(
    r"in (?:both|all|either|any|each|every) cases?; (?:both|two|three|all) (?:the )?cases together",
    r"^conclusion; putting (?:\w+ ){0,3}together; combining (?:\w+ ){0,2}cases",
)
_TURNS = either(
    r"^\( \w+ \); ^(?:step|part|claim); (?:second|other|next) (?:claim|part|statement|direction|assertion)",
    "remains to; turn to; conversely; if; when; suppose; assume",
)
_GOES_ON = either(
    r"^(?:then|hence|thus|so|therefore|consequently|indeed|it follows|this|since|by|using|and|we have|we get)"
)
_IS_ABSURD = r"absurd|impossible|contradict\w+|cannot (?:be|hold|happen)"


@dataclass(eq=False)
class Case:
    """A condition that lasts to the end of the proof, to the next case, or to the end of its paragraph."""

    piece: Piece
    lasts: Literal["proof", "case", "paragraph"]
    is_sure: bool = True
    is_absurd: bool = False  # It is supposed for a contradiction.
    has_steps: bool = False


@dataclass
class Cases:
    """`dropped` has what a later supposition is guessed to replace."""

    in_force: list[Case] = field(default_factory=list)
    dropped: list[Piece] = field(default_factory=list)

    def meet(self, phrase: Phrase, new: list[Piece], has_later_case: bool) -> None:
        """Takes in a sentence and the conditions that it states."""
        latest = [each for each in self.in_force if each.lasts != "proof"] or self.in_force[-1:]
        if new or not phrase.has(_SAME_CASE):
            self._end(phrase, latest)
            self._weaken(phrase, has_later_case)
        if phrase.has(_OTHERWISE) and not new and len(latest) == 1:
            self.in_force.append(Case(negated(latest[0].piece), "paragraph", latest[0].is_sure))
        elif new:
            self._open(phrase, new)

    def leave(self, phrase: Phrase) -> None:
        """What was supposed for a contradiction ends once that is reached, which a display may be."""
        if phrase.has(_IS_ABSURD) and not phrase.has(wording.SUPPOSES):
            self.in_force = [each for each in self.in_force if not each.is_absurd]
        for each in self.in_force:
            each.has_steps |= bool(phrase.claimed)
            each.is_sure &= not (each.is_absurd and each.has_steps)

    def _end(self, phrase: Phrase, latest: list[Case]) -> None:
        def is_over(case: Case) -> bool:
            if phrase.has(f"{IN_GENERAL}|{_OTHERWISE}") and case in latest:
                return True
            if re.fullmatch(r"\w = \d", case.piece.text) and phrase.has(r"induct\w+"):
                return True
            is_next = phrase.has(f"cases?|{IN_ALL_CASES}")
            return (is_next and case.lasts != "proof") or (
                phrase.begins_paragraph and case.lasts == "paragraph"
            )

        self.in_force = [each for each in self.in_force if not is_over(each)]

    def _weaken(self, phrase: Phrase, has_later_case: bool) -> None:
        for each in self.in_force:
            is_turn = (phrase.begins_paragraph and each.has_steps) or phrase.has(f"{_TURNS}|{IN_ALL_CASES}")
            is_turn |= any(other.name in _sides(each.piece) for other in phrase.ranges)
            if each.lasts == "paragraph" or is_base(each.piece):
                each.is_sure &= phrase.has(_GOES_ON) and not is_turn
            elif not (each.lasts == "case" and has_later_case):
                each.is_sure &= not is_turn

    def _open(self, phrase: Phrase, new: list[Piece]) -> None:
        is_case = phrase.has(_OPENS_CASE)
        rivals = [old for old in self.in_force if any(_are_rivals(old.piece, each, phrase) for each in new)]
        self.dropped += [
            old.piece for old in rivals if all(_sides(old.piece) != _sides(each) for each in new)
        ]
        del self.in_force[self.in_force.index(rivals[0]) if rivals else len(self.in_force) :]
        self.in_force = [each for each in self.in_force if not (is_case and each.lasts == "paragraph")]
        is_named = (phrase.has("case") and not phrase.has(wording.ALL_CASES)) or bool(rivals and not is_case)
        is_absurd = phrase.has("contradiction|contrary")
        self.in_force += [
            Case(each, "case" if is_named else "paragraph" if is_case else "proof", is_absurd=is_absurd)
            for each in new
        ]


def negated(piece: Piece) -> Piece:
    first, *rest = piece.sides
    return replace(piece, sides=[replace(first, text=f"not {first.text}"), *rest])


def is_base(piece: Piece) -> bool:
    """Whether it may be the first case of an induction."""
    return re.fullmatch(r"[i-nstKNT] = \d", piece.text) is not None


def _sides(piece: Piece) -> set[str]:
    return {side.text.removeprefix("not ") for side in piece.sides}


def _are_rivals(one: Piece, other: Piece, phrase: Phrase) -> bool:
    first, second = _sides(one), _sides(other)
    shared = [side for side in first & second if re.search(NAME, side)]
    is_added = phrase.has("also|addition|further|furthermore|moreover")
    is_next = phrase.has(f"{NEXT_CASE}|on the other hand") or phrase.begins_paragraph
    return first == second or bool(shared and is_next and not is_added)
