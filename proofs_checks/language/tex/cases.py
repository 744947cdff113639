"""The suppositions, cases and chosen values of a proof, and how long each lasts.

A condition that is kept too long makes a false step true, and one that is dropped too soon makes a true step
false. So where its end is unclear, a step at best follows if it is kept, and is not accused if it is dropped.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from proofs_checks.language.tex import wording
from proofs_checks.language.tex.displays import Piece
from proofs_checks.language.tex.phrases import NAME, Phrase
from proofs_checks.language.tex.wording import either

_OTHERWISE = r"otherwise|else|if not|(?:remaining|other) values|^in the (?:other|opposite|remaining) case"
IN_GENERAL = either(
    r"^in general; general case; for general; (?:remove|drop) (?:this|the) (?:\w+ )?assumption",
    r"(?:completes?|finish(?:es)?|closes?) the induction; ^(?:\w+ (?:, )?)?by induction(?! hypothesis)",
)
IN_ALL_CASES = either(
    r"in (?:both|all|either|any|each|every) cases?; (?:both|two|three|all) (?:the )?cases together",
    r"^conclusion; combining (?:\w+ ){0,2}cases",
)
_SUMS_UP = r"putting (?:\w+ ){0,3}together"
_NEXT = "now|next|instead|finally|on the other hand"
_NAMES_A_CASE = r"^(?:(?:\( \w+ \)|\w+) )?(?<!this )(?<!that )case|(?:consider|to|in) the case"
_IS_SUBCASE = r"^(?:sub-?case|case \d (?:\. \d|[a-z] ?[.:]))"
_OPENS_CASE = "if|when|whenever|case|provided|otherwise|on the event|as long as"
_TURNS = either(
    r"^\( \w+ \); ^(?:step|part|claim); (?:second|other|next) (?:claim|part|statement|direction|assertion)",
    "remains to; turn to; conversely; on the other hand; ^next; if; when; suppose; assume",
)
_GOES_ON = either(
    "^(?:then|hence|thus|so|therefore|consequently|indeed|it follows|this|since|by|using|and|we have|we get)",
    r"^in (?:this|that) case",
)
_IS_ABSURD = r"absurd|impossible|contradict\w+|cannot (?:be|hold|happen)"


@dataclass(eq=False)
class Case:
    """A condition that lasts to the end of the proof, to the next case, or to the end of its paragraph.

    Attributes:
        is_sure: Whether nothing since may have ended it.
        is_absurd: Whether it is supposed for a contradiction.
        is_the_rest: Whether it is what is left after 'if a = 0, we are done'.
        name: For a value that is chosen, its name. It holds only for the steps that speak of that.
    """

    piece: Piece
    lasts: Literal["proof", "case", "paragraph"]
    is_sure: bool = True
    is_absurd: bool = False
    is_the_rest: bool = False
    name: str = ""
    has_steps: bool = False


@dataclass
class Cases:
    """`dropped` has the conditions that are only guessed to be over."""

    in_force: list[Case] = field(default_factory=list)
    dropped: list[Piece] = field(default_factory=list)

    def meet(self, phrase: Phrase, new: list[Piece], has_later_case: bool, is_dismissal: bool) -> None:
        """Takes in a sentence and the conditions that it states."""
        cases = [each for each in self.in_force if not each.name]
        latest = [each for each in cases if each.lasts != "proof"] or cases[-1:]
        is_otherwise = phrase.has(_OTHERWISE) and not (new or is_dismissal)
        if is_otherwise and latest and latest[-1].is_the_rest:
            latest[-1].is_sure = True
            return
        self._end(phrase, latest if is_otherwise or phrase.has(IN_GENERAL) else [], has_later_case)
        self._weaken(phrase, has_later_case)
        if is_otherwise and len(latest) == 1:
            self.in_force.append(Case(negated(latest[0].piece), "paragraph", latest[0].is_sure))
        elif is_otherwise:
            self.dropped += [each.piece for each in latest]
        elif new:
            self._open(phrase, new)

    def choose(self, name: str, value: Piece) -> None:
        self.in_force = [
            *(each for each in self.in_force if each.name != name),
            Case(value, "proof", name=name),
        ]

    def leave(self, phrase: Phrase) -> None:
        """What was supposed for a contradiction ends once that is reached, which a display may be."""
        if phrase.has(_IS_ABSURD) and not phrase.has(wording.SUPPOSES):
            self.in_force = [each for each in self.in_force if not each.is_absurd]
        for each in self.in_force:
            each.has_steps |= bool(phrase.claimed)
            each.is_sure &= not (each.is_absurd and each.has_steps)

    def _end(self, phrase: Phrase, ended: list[Case], has_later_case: bool) -> None:
        is_next = phrase.has(f"{_NAMES_A_CASE}|{IN_ALL_CASES}") or (
            phrase.has(_SUMS_UP) and not has_later_case
        )
        named = [each for each in self.in_force if each.lasts == "case"]
        kept = named[:1] if phrase.has(_IS_SUBCASE) else []
        for case in [*self.in_force]:
            is_ranged = any(each.name in _sides(case.piece) for each in phrase.ranges)
            is_first = is_base(case.piece) or (
                phrase.has(r"induct\w+") and re.fullmatch(r"\w = \d", case.piece.text)
            )
            is_past = (
                phrase.has(rf"{_NEXT}|{wording.SUPPOSES}|induct\w+|general|step") or phrase.begins_paragraph
            )
            is_over = case in ended or (is_next and case.lasts != "proof" and case not in kept)
            is_over |= bool(is_first and (is_ranged or (is_past and case.has_steps)))
            is_over |= bool(case.name) and (is_ranged or phrase.has(f"{IN_GENERAL}|arbitrary"))
            is_left = not is_over and phrase.begins_paragraph and case.lasts == "paragraph" and case.has_steps
            self.dropped += [case.piece] * is_left
            if is_over or is_left:
                self.in_force.remove(case)

    def _weaken(self, phrase: Phrase, has_later_case: bool) -> None:
        for each in self.in_force:
            is_turn = (phrase.begins_paragraph and each.has_steps) or phrase.has(f"{_TURNS}|{IN_ALL_CASES}")
            is_turn |= any(other.name in _sides(each.piece) for other in phrase.ranges)
            is_turn |= bool(each.name) and phrase.begins_paragraph
            if each.lasts == "paragraph" or (is_base(each.piece) and each.has_steps):
                each.is_sure &= phrase.has(_GOES_ON) and not is_turn
            elif not (each.lasts == "case" and has_later_case):
                each.is_sure &= not is_turn

    def _open(self, phrase: Phrase, new: list[Piece]) -> None:
        is_case = phrase.has(_OPENS_CASE)
        may_yield = [] if phrase.has(_IS_SUBCASE) else self.in_force
        rivals = [old for old in may_yield if any(_are_rivals(old.piece, each, phrase) for each in new)]
        over = self.in_force[self.in_force.index(rivals[0]) :] if rivals else []
        over += [each for each in self.in_force if is_case and each.lasts == "paragraph"]
        self.dropped += [old.piece for old in over if all(_sides(old.piece) != _sides(each) for each in new)]
        is_named = (phrase.has("case") and not phrase.has(wording.ALL_CASES)) or bool(rivals and not is_case)
        is_absurd = phrase.has("contradiction|contrary")
        self.in_force = [each for each in self.in_force if each not in over] + [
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
    return first == second or bool(shared and (phrase.has(_NEXT) or phrase.begins_paragraph) and not is_added)
