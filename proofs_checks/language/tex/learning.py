"""The passes over a whole paper that learn its `Habits`, before any sentence is put to use."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from proofs_checks.language.tex.displays import Piece
from proofs_checks.language.tex.habits import Habits, equated_name
from proofs_checks.language.tex.phrases import Phrase, phrases
from proofs_checks.language.tex.setting import Setting
from proofs_checks.language.tex.structure import Maths, Passage


def learn(
    passages: Sequence[Passage], habits: Habits, setting: Setting, supplied: str
) -> dict[Passage, list[Phrase]]:
    """Reads the formulas for the letters, for the means, and for good. `supplied` is the user's text."""
    setting.names.learn(supplied)
    habits.functions |= set(re.findall(r"([A-Za-z]\w*)\(", supplied))
    _learn_letters(passages, habits, setting)
    local = _local_habits(passages, habits)
    for passage in sorted(passages, key=lambda each: each.role == "proof"):
        for piece in _pieces(passage, local[passage]):
            setting.names.learn(piece.text)
            for mean in piece.sides[0].notes.means if passage.role != "proof" else ():
                habits.learn(mean)
    for item in (item for each in passages for item in each.items if isinstance(item, Maths)):
        habits.learn_shorthand(item.text)
    found = {each: phrases(each.items, local[each]) for each in passages}
    for passage, sentences in found.items():
        habits.reshuffles |= any(each.has(r"without replacement|\w*shuffl\w+") for each in sentences)
        for piece in (piece for phrase in sentences for piece in phrase.relations):
            if passage.role == "result":
                habits.restated.add(piece.text)
            elif passage.role != "proof" and piece.signs[0].text in ("=", ":="):
                habits.equated[equated_name(piece.sides[0].text)] += 1
    return found


def _pieces(passage: Passage, habits: Habits) -> list[Piece]:
    return [piece for phrase in phrases(passage.items, habits) for piece in phrase.pieces]


def _learn_letters(passages: Sequence[Passage], habits: Habits, setting: Setting) -> None:
    for _ in range(2):  # What is added to a vector is one, and that may be known only further on.
        pieces = [piece for each in passages for piece in _pieces(each, habits)]
    equations = [piece for piece in pieces if piece.signs and piece.signs[0].text in ("=", ":=")]
    heads = "\n".join(piece.sides[0].text for piece in equations)
    habits.stepped = {*re.findall(r"(?m)^(\w+?)(?:_\{\w\+1\}|\^\(\w \+ 1\))$", heads)}
    setting.times = frozenset(re.findall(r"(?m)[{(](\w) ?\+ ?1[})]$", heads))
    texts = "\n".join(piece.text for piece in pieces)
    has_zero = any(re.search(rf"(\b{name}_|\w\^)0\b(?!\.)", texts) for name in habits.stepped)
    habits.first = setting.first = int(not has_zero)
    timed = _with_time_above(equations, texts, setting.times) - habits.scalars
    habits.settle(habits.stepped | setting.names.sequences | timed)


def _with_time_above(equations: list[Piece], texts: str, times: frozenset[str]) -> set[str]:
    """Nobody defines a power. Where iterates are x^k, nobody writes a power 0 or puts g^k in an update."""
    updates = [each.text for each in equations if re.fullmatch(r"\w+\^\(\w \+ 1\)", each.sides[0].text)]
    heads = "\n".join(each.sides[0].text for each in equations if updates or each.signs[0].text == ":=")
    raised = [*re.findall(r"(?m)^(\w+)\^(\w)$", heads), *re.findall(r"\b([a-z])\^(\w)\b", " ".join(updates))]
    at_zero = re.findall(r"\b([A-Za-z]+)\^0\b(?!\.)", texts) if updates else []
    return {*(name for name, index in raised if index in times), *at_zero}


def _local_habits(passages: Sequence[Passage], habits: Habits) -> dict[Passage, Habits]:
    local, latest = {}, replace(habits, matrices=habits.matrices - habits.scalars)
    for passage in passages:
        if passage.title in ("chapter", "section"):
            latest = replace(latest, matrices=latest.matrices - habits.scalars)
        phrases(passage.items, evidence := habits.anew())
        local[passage] = latest = latest.updated(evidence, habits)
    return local
