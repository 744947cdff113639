"""The rows of a display as runs of mathematics, and the words between them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from proofs_checks.language.tex.atoms import UNSEEN, Atom, split
from proofs_checks.language.tex.structure import Maths, Word, items

_CONDITION_WORDS = r"for|if|where|with|when|and|or|provided|such|s\.t"
_WORDS = {"forall": "for all", "exists": "there exists", "implies": ", hence", "iff": ", equivalently"}


def joined(row: list[Atom]) -> list[Atom]:
    """The rows as one, with a semicolon where a row starts anew, and no sign repeated across a break."""
    lines: list[list[Atom]] = [[]]
    for atom in row:
        is_between = atom.style == "between"
        lines += [[atom], []] if is_between else [[]] if atom.kind == "row" else []
        lines[-1] += [] if is_between or atom.kind == "row" else [atom]
    whole: list[Atom] = []
    is_gathered = any(atom.kind == "row" and atom.style == "own" for atom in row)
    has_columns = False  # whether the row above has two relations side by side
    waiting: list[Atom] = []  # prose between rows, which is only a hint if the chain goes on below it
    for line in map(_with_columns, map(_with_notes, lines)):
        seen = [atom for atom in line if atom.kind not in UNSEEN]
        if not seen or seen[0].style == "between":
            waiting += seen
            whole += [] if seen else line
            continue
        last = next(
            (place for place in reversed(range(len(whole))) if whole[place].kind not in UNSEEN),
            None,
        )
        if last is not None and _continues(whole, last, line, seen[0], is_gathered):
            if has_columns and seen[0].kind == "relation":
                reason = "it is not clear which column of the row above goes on here"
                line = _with_unread_sides(line, reason)
            before = whole[last]
            is_repeated = (
                before.kind == seen[0].kind
                and before.kind in ("relation", "operator")
                and before.text in (seen[0].text, "+")
            )
            if is_repeated or (before.kind == "punctuation" and seen[0].kind in ("relation", "operator")):
                del whole[last]
            line = [
                *(atom for atom in line if atom.kind != "gap" or atom is not line[0]),
                *(replace(each, kind="note") for each in waiting),
            ]
            whole += [replace(each, kind="prose", style="aside") for each in waiting]
        elif last is not None:
            whole += [Atom("punctuation", ";", seen[0].span), *waiting]
        else:
            whole += waiting
        whole += line
        waiting = []
        has_columns = any(atom.style == "apart" for atom in line) or (
            has_columns and seen[0].kind == "relation"
        )
    return whole + waiting


def _with_unread_sides(line: list[Atom], reason: str) -> list[Atom]:
    return [
        each
        for atom in line
        for each in ((atom, Atom("unread", reason, atom.span)) if atom.kind == "relation" else (atom,))
    ]


def _continues(whole: list[Atom], last: int, line: list[Atom], first: Atom, is_gathered: bool) -> bool:
    before, start = (
        whole[last],
        max((place for place, atom in enumerate(whole) if atom.text == ";"), default=0),
    )
    chain = whole[start : last + 1]
    is_open = sum((atom.kind == "open") - (atom.kind == "close") for atom in chain) > 0
    if (
        first.kind == "relation"
        or (before.kind in ("relation", "operator") and before.text != "!")
        or is_open
    ):
        return True
    if first.kind == "prose" or before.kind == "prose" or first.text in _WORDS:
        return False
    signs = [sign for _, sign in split(line, "relation") if sign]
    if first.kind == "operator":
        is_left_side = first.text == "-" and bool(signs) and line[0].kind != "align"
        is_left_side = is_left_side and (is_gathered or _is_aligned(line, signs[0]))
        return not (is_left_side and any(atom.kind == "relation" for atom in chain)) and not (
            first.text == "-" and before.kind == "punctuation"
        )
    return not signs and before.kind != "punctuation" and line[0].kind in ("align", "gap")


def _is_aligned(line: list[Atom], sign: Atom) -> bool:
    place = next(place for place, atom in enumerate(line) if atom is sign)
    return any(atom.kind == "align" for atom in line[place - 1 : place + 2])


def _with_columns(line: list[Atom]) -> list[Atom]:
    """Marks the space or the `&` between two relations that stand side by side in one row."""
    signs = {id(sign) for _, sign in split(line, "relation")}
    places = [place for place, atom in enumerate(line) if id(atom) in signs]
    line = [*line]
    for first, second in pairwise(places):
        between = [place for place in range(first, second + 1) if line[place].kind not in UNSEEN]
        for left, right in pairwise(between[1:-1]):
            spaces = [place for place in range(left + 1, right) if line[place].kind in ("gap", "align")]
            has_gap = any(line[place].kind == "gap" for place in spaces)
            is_start = line[right].kind not in ("operator", "script") or (line[right].text == "-" and has_gap)
            if spaces and is_start and line[left].kind != "operator":
                line[spaces[0]] = replace(line[spaces[0]], kind="gap", style="apart")
    return line


def _with_notes(line: list[Atom]) -> list[Atom]:
    """A reason in the margin of a row, such as `&& \\text{(convexity)}`, as a note."""
    for place, atom in enumerate(line):
        if atom.kind not in ("align", "gap", "prose"):
            continue
        rest = [each for each in line[place:] if each.kind not in ("align", "gap")]
        is_margin = (
            place > 0
            and atom.kind in ("align", "gap")
            and any(each.kind == "relation" for each in line[:place])
        )
        first = rest[1] if len(rest) > 1 and rest[0].text == "(" else rest[0] if rest else atom
        words = "".join(token.text for token in first.tokens).strip().lower() if first.kind == "prose" else ""
        is_limit = any(
            each.text == "to" or {"\\to", "\\rightarrow"} & {t.text for t in each.tokens} for each in rest
        )
        is_condition = re.match(rf"\(?({_CONDITION_WORDS}{'|as' * is_limit})\b", words)
        is_reason = (first.kind == "prose" and not is_condition) or (
            first.kind in ("word", "note") and first is not rest[0]
        )
        is_reason |= (
            first.kind == "word"
            and first.style == "upright"
            and all(each.kind in ("label", "note") for each in rest[1:])
        )
        shown = [each for each in rest if each.kind not in UNSEEN and each.kind != "punctuation"]
        is_reason |= [each.text for each in shown[::2]] == ["(", "("] and len(shown) == 3  # as (2) is
        if (
            is_reason
            and (is_margin or (atom is first and place > 0 and words.startswith("(")))
            and line[place - 1].kind not in ("relation", "operator")
        ):
            notes = [
                each if each.kind == "label" else replace(each, kind="note")
                for each in rest
                if each.kind in ("prose", "word", "note", "label")
            ]
            return line[:place] + notes
    return line


def clauses(row: list[Atom]) -> Iterator[list[Atom] | Word | Maths]:
    """The runs of mathematics, and the words and punctuation between them."""
    run: list[Atom] = []
    depth = 0
    for place, atom in enumerate(row):
        depth += (atom.kind == "open") - (atom.kind == "close")
        if atom.style == "aside" and atom.kind == "prose":
            yield from (
                Word(item.text, item.span, "aside")
                for item in items(atom.tokens)
                if isinstance(item, Word) and item.kind == "word"
            )
            continue
        if depth > 0 or not _parts(atom, run, row[place + 1 : place + 8]):
            run.append(atom)
            continue
        if any(each.kind not in UNSEEN for each in run):
            yield run
            run = []
        if atom.kind == "prose":
            yield from items(atom.tokens)
        elif atom.kind != "gap":
            yield from (Word(word, atom.span) for word in _WORDS.get(atom.text, atom.text).split())
    if any(each.kind not in UNSEEN for each in run):
        yield run
    else:
        yield from (Word(each.text, each.span, "tail") for each in run if each.kind == "label")


def _parts(atom: Atom, run: list[Atom], ahead: list[Atom]) -> bool:
    """Whether an atom outside all brackets ends a run. The commas of a range and of `a, b > 0` do not."""
    if atom.kind == "prose" or (atom.kind == "command" and atom.text in _WORDS):
        return True
    if atom.kind not in ("gap", "align", "punctuation"):
        return False
    seen = [each for each in run if each.kind not in UNSEEN]
    following = next((each for each in ahead if each.kind not in UNSEEN), None)
    has_sign = any(each.kind == "relation" for each in seen)
    if atom.kind == "gap" or (atom.kind == "align" and ahead[:1] and ahead[0].kind == "align"):
        is_complete = has_sign and seen[-1].kind not in ("relation", "operator", "punctuation")
        return is_complete and (
            atom.style == "apart"
            or (
                following is not None
                and following.kind not in ("relation", "operator", "script")
                and any(each.kind == "relation" for each in ahead)
            )
        )
    if atom.kind != "punctuation" or (atom.text == ":" and any(each.text == "to" for each in ahead)):
        return False
    if atom.text != "," or not seen:
        return True
    near = " ".join(each.kind for each in ahead)
    numbers = "(?:number punctuation )*" * (seen[-1].kind == "number")
    is_in_range = seen[-1].kind == "dots" or re.match(f"{numbers}dots", near)
    is_name = all(
        each.kind in ("letter", "script", "punctuation", "dots") or len(each.args) == 1 for each in seen
    )
    return not (is_in_range or (is_name and not has_sign and following is not None))
