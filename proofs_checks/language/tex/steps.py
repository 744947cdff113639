"""The text of a proof as steps, each under the suppositions and cases that are in force at it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from proofs_checks.language.tex import wording
from proofs_checks.language.tex.displays import Piece
from proofs_checks.language.tex.goals import goal
from proofs_checks.language.tex.phrases import Phrase, as_quantifier
from proofs_checks.language.tex.prose import Prose
from proofs_checks.language.tex.setting import Condition, Said, Setting, condition, doubt, guess

_OTHERWISE = r"otherwise|else|if not|(?:remaining|other) values"
_IF = r"(?:if|when|whenever|provided(?: that)?) (?:§\d+ (?:, |and )+)*"
_NEXT_CASE = "now|next|instead|finally"
_NOT_SUPPOSED = (
    r"\b(?:(?:not|never|without) (?:\w+ )?assum\w+|even (?:if|when)|(?:by|from) (?:the |our )?assumption)"
    "(?: that| ,)? $"
)
_ELSEWHERE = "appendix|omitted|analogous|(?:treated|handled|dealt with) (?:below|later)"


@dataclass
class _Conditions:
    """
    Attributes:
        supposed: What holds to the end of the proof.
        case: What holds to the end of the paragraph or, if the word 'case' brought it in, to the next case.
        refuted: What was supposed for a contradiction.
        dropped: What a later supposition is guessed to replace.
    """

    supposed: list[Piece] = field(default_factory=list)
    case: list[Piece] = field(default_factory=list)
    refuted: list[Piece] = field(default_factory=list)
    dropped: list[Piece] = field(default_factory=list)
    is_named: bool = False

    def meet(self, phrase: Phrase, new: list[Piece]) -> None:
        """Takes in a sentence and the conditions that it states."""
        if phrase.has("^in (?:general|(?:both|all|either|any) cases?)"):
            self.case, self.supposed = [], self.supposed[: -phrase.has("general") or None]
        if phrase.has(r"induct\w+"):  # The base case is over.
            for found in (self.supposed, self.case):
                found[:] = [each for each in found if not re.fullmatch(r"\w = \d", each.text)]
        if phrase.has(_OTHERWISE) and self.supposed and not self.case:
            self.case = [self.supposed.pop()]
        before = self.case
        if phrase.has(f"cases?|{_OTHERWISE}") or (phrase.begins_paragraph and not self.is_named):
            self.case, self.is_named = [], phrase.has("case") and not phrase.has(wording.ALL_CASES)
        if phrase.has(r"(?:this|that|which|first|second|former|latter) case") and not new:
            self.case = before
        elif phrase.has(_OTHERWISE) and not new and len(before) == 1:
            first, *rest = before[0].sides
            self.case = [replace(before[0], sides=[replace(first, text=f"not {first.text}"), *rest])]
        elif new and phrase.has("if|when|whenever|case|provided|otherwise|on the event"):
            self.case = [*before[:1], *new] if self.is_named and not phrase.has("case") else new
        elif rivals := [old for old in self.supposed if any(_are_two_cases(old, x, phrase) for x in new)]:
            self.supposed[self.supposed.index(rivals[0]) :] = new
            self.dropped = [old for old in rivals if all(_sides(old) != _sides(each) for each in new)]
        else:
            self.supposed += new
        self.refuted += new * phrase.has("contradiction|contrary")

    def leave(self, phrase: Phrase) -> None:
        """What was supposed for a contradiction ends once that is reached."""
        if phrase.has(r"absurd|impossible|contradict\w+") and not phrase.has(wording.SUPPOSES):
            self.supposed = [each for each in self.supposed if each not in self.refuted]


def read_proof(prose: Prose, phrases: list[Phrase]) -> Iterator[Said]:
    """The steps, and in their places among them the definitions."""
    setting, conditions = prose.setting, _Conditions()
    values: dict[str, Piece] = {}  # as in 'choosing s = 1/c', for the steps that speak of s
    for phrase in phrases:
        known = [*setting.facts]
        prose.quantify(phrase, keeps=True)
        is_turn = phrase.begins_paragraph or phrase.has(rf"{_NEXT_CASE}|{wording.SUPPOSES}|induct\w+|general")
        for name in {*values} & {*setting.clocks, *setting.quantifiers} if is_turn else ():
            del values[name]  # The value of an index is a case, such as the base of an induction.
        is_dismissed = phrase.has(f"{wording.DISMISSES}|{_ELSEWHERE}") and not _displays(phrase)
        new = _suppositions(prose, phrase, {} if is_dismissed else values)
        displays = _displays(phrase)
        own = _own_conditions(phrase, displays, new)
        conditions.meet(phrase, [] if is_dismissed else [each for each in new if each not in own])
        yield from (each for each in setting.facts if each not in known)
        setting.doubts += _values_out_of_nowhere(phrase, setting)
        phrase.used.update(displays)
        phrase.claimed = displays
        is_unclear = phrase.has(wording.MAY_SUPPOSE) and not (phrase.is_wholly_read() and phrase.pieces)
        if is_unclear or (displays and phrase.has(wording.CHOICE_IS_OPEN)):
            setting.doubts.append(condition(phrase))
        for piece in (each for each in phrase.pieces if each.is_display and each.fault and not each.signs):
            yield Said("step", "", piece.span, quote=doubt(phrase).text, fault=piece.fault)
        for piece, link in (
            (each, each.link(place)) for each in displays for place in range(len(each.signs))
        ):
            chosen = [values[name] for name in sorted(values.keys() & setting.names.free(link.text))]
            chosen += setting.supposed
            chosen += [each for each, display in own.items() if display is piece]
            step = goal("step", link, phrase, [*conditions.supposed, *conditions.case, *chosen], setting)
            if conditions.case and not new:
                reading = f"the case {conditions.case[0].text} is read as still in force"
                step = replace(step, doubts=(*step.doubts, guess(link.span, reading)))
            for each in conditions.dropped:
                reading = f"{each.text} is read as no longer supposed"
                step = replace(step, doubts=(*step.doubts, guess(link.span, reading)))
            yield step
            setting.seen |= setting.names.free(link.text)
        conditions.leave(phrase)


def _own_conditions(phrase: Phrase, displays: list[Piece], supposed: list[Piece]) -> dict[Piece, Piece]:
    """The conditions that hold for one display alone, as in 'A if x > 0', each with that display."""
    found, has_cases = {}, len(displays) > 1 and len(re.findall(r"\b(?:if|when)\b", phrase.words)) > 1
    for each in supposed:
        place = phrase.place(each)
        before = [display for display in displays if phrase.place(display) < place]
        if before and re.fullmatch(rf"§\d+ (?:, )?{_IF}", phrase.words[phrase.place(before[-1]) : place]):
            found[each] = before[-1]
        elif has_cases and displays[len(before) :] and phrase.has("if|when", 0, place):
            found[each] = displays[len(before)]
    return found


def _values_out_of_nowhere(phrase: Phrase, setting: Setting) -> Iterator[Condition]:
    """A proof that states the value of an undefined sequence draws on a definition that was not read."""
    known = {setting.names.defined(each.head) for each in setting.facts if not each.fault} | setting.declared
    for piece in phrase.relations:
        name = setting.names.defined(left := piece.sides[0].text)
        is_term = name.endswith("_") and re.fullmatch(r"\w+(\{[^{}]*\})?", left)
        if is_term and piece.signs[0].text == "=" and name not in known:
            reason = doubt(phrase, f"gives a value to {left}, of which no definition was read")
            yield Condition(**vars(reason), is_opaque=False, equates=name)


def _displays(phrase: Phrase) -> list[Piece]:
    return [each for each in phrase.relations if each.is_display and not phrase.is_limit(each)]


def _suppositions(prose: Prose, phrase: Phrase, values: dict[str, Piece]) -> list[Piece]:
    """Reads the definitions of a sentence and the values that it chooses, and returns what it supposes."""
    setting, found = prose.setting, []
    for piece in phrase.relations:
        clause = re.split(rf"\b(?:{wording.INFERS}|{wording.FINDS})\b", phrase.words[: phrase.place(piece)])[
            -1
        ]
        name = setting.names.defined(piece.sides[-1 if piece.signs[-1].text == "=:" else 0].text)
        is_new = name not in setting.seen
        if piece.sides[-1].text.startswith("@"):
            prose.sort(piece, phrase, is_bound=True)
        elif name in setting.declared and piece.signs[0].text == ":=":
            phrase.used.add(piece)
        elif is_new and _may_define(piece, clause) and prose.define(piece, phrase, is_in_proof=True):
            setting.seen.add(name)
            phrase.used.update([piece] * piece.is_display)
        elif _is_choice(piece, clause) and not name.endswith("_"):
            values[name] = piece
            phrase.used.add(piece)
        elif _is_supposed(piece, clause, phrase.words[: phrase.place(piece)]):
            each = as_quantifier(piece)
            if each and each.name not in setting.seen and not re.search(wording.CASE_BEFORE, clause):
                setting.quantifiers[each.name] = each
                setting.seen.add(each.name)
            elif piece.fault or re.search(r"∂|argmin\(", piece.text):
                setting.doubts.append(condition(phrase, "was not read"))
            else:
                found.append(piece)
            phrase.used.add(piece)
        elif _displays(phrase) and not piece.is_display and (each := as_quantifier(piece)):
            # It brings in a variable, as in "by Young's inequality with s > 0", unless the name is known.
            setting.quantifiers.update({each.name: each} if each.name not in setting.seen else {})
    return found


def _may_define(piece: Piece, clause: str) -> bool:
    if piece.signs[0].text == ":=" or piece.signs[-1].text == "=:":
        return True
    if piece.is_display:
        return len(piece.signs) == 1
    return re.search(rf"\b(?:{wording.DEFINES}|{wording.CHOOSES})\b", clause) is not None


def _is_choice(piece: Piece, clause: str) -> bool:
    is_value = [sign.text for sign in piece.signs[:1]] in (["="], [":="]) and piece.sides[
        0
    ].text.isidentifier()
    is_chosen = re.search(rf"\b(?:{wording.CHOOSES})\b[^§]*(?:§\d+ (?:, |and )+)*$", clause)
    return is_value and bool(is_chosen) and not piece.fault and not piece.is_display


def _is_supposed(piece: Piece, clause: str, before: str) -> bool:
    if re.search(_NOT_SUPPOSED, before):
        return False
    if not piece.is_display:
        return re.search(rf"\b(?:{wording.SUPPOSES})\b|{wording.CASE_BEFORE}", clause) is not None
    is_first = "§" not in clause and not re.search(r"\bif (?:not|so)\b", clause)
    is_led = is_first and re.search(rf"\b(?:suppose|assume)\b|{wording.CASE_BEFORE}", clause)
    return len(piece.signs) <= 2 and bool(is_led or re.search(r"\b(?:if|when|whenever|provided) $", clause))


def _sides(piece: Piece) -> set[str]:
    return {side.text for side in piece.sides}


def _are_two_cases(one: Piece, other: Piece, phrase: Phrase) -> bool:
    first, second = _sides(one), _sides(other)
    shared = [side for side in first & second if re.search("[A-Za-z]", side)]
    is_added = phrase.has("also|addition|further|furthermore|moreover")
    is_next = phrase.has(_NEXT_CASE) or phrase.begins_paragraph
    return first == second or bool(shared and is_next and not is_added)
