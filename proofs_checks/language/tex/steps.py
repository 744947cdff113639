"""The text of a proof as steps, each under the suppositions and cases that are in force at it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from proofs_checks.language.tex import wording
from proofs_checks.language.tex.displays import Piece
from proofs_checks.language.tex.phrases import Phrase
from proofs_checks.language.tex.prose import Prose
from proofs_checks.language.tex.setting import (
    Said,
    doubt,
    guess,
)


def read_proof(prose: Prose, phrases: list[Phrase]) -> Iterator[Said]:
    """The steps, and in their places among them the definitions."""
    setting, case = prose.setting, list[Piece]()
    supposed: list[Piece] = []  # what holds to the end of the proof
    is_lasting = False
    for phrase in phrases:
        if phrase.comment is not None:
            continue
        count, before = len(setting.facts), case
        prose.quantify(phrase, keeps=True)
        if phrase.has(r"(?:both|either|all|each|any|two) cases?|otherwise|case") or (
            phrase.begins_paragraph and not is_lasting
        ):
            case, is_lasting = [], phrase.has("case") and not phrase.has("both|either|all|each|any|two")
        conditions = _hypotheses_in_proof(prose, phrase)
        if phrase.has("otherwise") and not conditions and len(before) == 1:
            case = [
                replace(
                    before[0],
                    sides=[
                        replace(before[0].sides[0], text=f"not {before[0].sides[0].text}"),
                        *before[0].sides[1:],
                    ],
                )
            ]
        elif conditions and phrase.has("if|when|whenever|case|provided|otherwise|on the event|for"):
            case = [*case, *conditions] if is_lasting and not phrase.has("case") and not case else conditions
        elif conditions and any(_is_contrary(one, other) for one in conditions for other in supposed):
            supposed = conditions
        else:
            supposed += conditions
        yield from setting.facts[count:]
        del setting.facts[count:]
        displays = [each for each in phrase.relations if each.is_display]
        phrase.used.update(displays)
        if phrase.has(wording.MAY_SUPPOSE) and not (phrase.is_wholly_read() and phrase.pieces):
            setting.doubts.append(doubt(phrase))
        for piece in (each for each in phrase.pieces if each.is_display and each.fault and not each.signs):
            yield Said("step", "", piece.span, quote=doubt(phrase).text, fault=piece.fault)
        for piece in displays:
            in_force = [*supposed, *case]
            more = (
                [guess(piece.span, f"the case {case[0].text} is read as still in force")]
                if case and not conditions
                else []
            )
            for place in range(len(piece.signs)):
                step = prose.goal("step", piece.link(place), phrase, in_force)
                yield replace(step, doubts=(*step.doubts, *more))
            setting.seen |= setting.names.free(piece.text)


def _hypotheses_in_proof(prose: Prose, phrase: Phrase) -> list[Piece]:
    """Reads the definitions of a sentence, and returns what it supposes."""
    conditions = []
    for piece in phrase.relations:
        before = phrase.words[: phrase.place(piece)]
        clause = re.split(rf"\b(?:{wording.INFERS}|we (?:have|get|find|see)|it holds)\b", before)[-1]
        is_supposed = re.search(
            rf"\b(?:{'suppose|assume' if piece.is_display else wording.SUPPOSES})\b", clause
        )
        is_supposed = is_supposed or re.search(wording.CASE_BEFORE, clause)
        is_named = (
            piece.signs[0].text == ":="
            or piece.signs[-1].text == "=:"
            or piece.is_display
            or re.search(rf"\b(?:{wording.DEFINES}|setting|with)\b", clause)
        )
        head = piece.sides[-1 if piece.signs[-1].text == "=:" else 0].text
        name = prose.setting.names.defined(head)
        if piece.sides[-1].text.startswith("@"):
            prose.sort(piece, phrase, is_bound=True)
        elif name in prose.setting.declared and piece.signs[0].text == ":=":
            phrase.used.add(piece)
        elif (
            is_named
            and name not in prose.setting.seen
            and (piece.signs[0].text == ":=" or len(piece.signs) == 1 or not piece.is_display)
            and prose.define(piece, phrase)
        ):
            prose.setting.seen.add(name)
            phrase.used.update([piece] * piece.is_display)
        elif is_supposed and not (
            piece.is_display and (len(piece.signs) > 2 or re.search(r"§\d+ [^§]*$", clause))
        ):
            if not piece.fault and "argmin" not in piece.text:
                conditions.append(piece)
                phrase.used.add(piece)
            elif piece.is_display:
                phrase.used.add(piece)
                prose.setting.doubts.append(doubt(phrase))
    return conditions


def _is_contrary(one: Piece, other: Piece) -> bool:
    """Two suppositions on the same terms are two cases."""
    return {side.text for side in one.sides} == {side.text for side in other.sides}
