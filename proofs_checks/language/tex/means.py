"""Means, probabilities and indicators."""

from __future__ import annotations

import re
from dataclasses import replace

from proofs_checks.language.errors import ClaimError
from proofs_checks.language.tex.atoms import Atom, split
from proofs_checks.language.tex.cursor import Cursor, Part, bare
from proofs_checks.language.tex.habits import Mean
from proofs_checks.language.tex.ranges import read_limits

_TRAILING = {"forsome": "exists"} | dict.fromkeys(("forall", "forevery", "foreach"), "forall")


def read_indicator(cursor: Cursor) -> Part:
    inside = cursor.scripts().get("_") or next(iter(cursor.arguments("(", "[", "{") or [[]]))
    return Part(f"if({cursor.of(inside).text}, 1, 0)")


def read_mean(cursor: Cursor, letter: str) -> Part:
    """A bare mean reaches over one factor with its power, and over those that are set right beside it.

    `E(X - m)^2` and `E(X - m)(Y - n)` are bare means, whereas `E(X)^2` is the square of a mean.
    """
    scripts, start = cursor.scripts(), cursor.place
    power = scripts.get("^", [])
    if power and power[0].kind == "letter":  # It is a time, as on the iterates.
        scripts, power = {"_": scripts.get("_") or power}, []
    if power and any(each.kind == "letter" for each in power):
        raise ClaimError("a superscript on a mean is read only as a time or a number")
    opening = cursor.accept("open", "(", "[", "{")
    row, given = _conditioned(cursor.inside(opening)) if opening else ([], [])
    following = cursor.peek()
    is_raised, is_round = bool(following and following.text == "^"), bool(opening and opening.text == "(")
    is_sum = len(list(split(row, "operator", "+", "-"))) > 1
    is_factor = is_round and is_sum and not given and letter == "E" and (is_raised or _goes_on(cursor))
    if opening and not is_factor:
        inside = _event(cursor, row) if letter == "P" else cursor.of(row)
        if is_raised and letter == "E" and (is_round or len(list(split(row, "operator", "-"))) > 1):
            cursor.notes.guesses.append(f"the power is read as that of the mean of {inside.text}")
    else:
        cursor.place = start
        inside = cursor.factor()
        is_doubtful = _goes_on(cursor)
        while _goes_on(cursor):  # If the factor is not random, it is the same inside as outside.
            factor = cursor.factor()
            inside = replace(factor, text=f"{inside.text}*{factor.text}")
        sign, after = cursor.peek(), cursor.peek(1)
        if sign and after and sign.text in ("*", "/") and after.kind != "number" and after.text not in "EP":
            cursor.notes.guesses.append(f"the mean is read as ending after {inside.text}")
        if is_doubtful:
            cursor.notes.guesses.append(f"the mean is read as that of all of {inside.text}")
    mean = _known(cursor, scripts.get("_", []), given, inside.text)
    cursor.notes.averaged.append(inside.text)
    cursor.notes.means += [mean] if mean else []
    step = cursor.habits.step(mean, cursor.notes.guesses) if mean else ""
    subscript = step and (f"_{step}" if step.isalnum() else f"_{{{step.replace(' ', '')}}}")
    text = bare(inside.text)
    if letter == "Var":
        return Part(f"E{subscript}[|{text} - E{subscript}[{text}]|^2]")
    return replace(
        inside, text=f"{letter}{subscript}[{text}]" + (f"^({cursor.of(power).text})" if power else "")
    )


def _goes_on(cursor: Cursor) -> bool:
    following = cursor.peek()
    return following is not None and cursor.starts_factor() and following.text not in ("E", "P")


def _has_letter_index(run: list[Atom]) -> bool:
    return any(atom.kind == "letter" for each in run[1:] for index in each.args for atom in index)


def _known(cursor: Cursor, subscript: list[Atom], given: list[Atom], inside: str) -> Mean | None:
    """What a mean is given, from the first name in its condition or subscript that has a running index."""
    listed = [run for run, _ in split(given or subscript, "punctuation")]
    row = next(filter(_has_letter_index, listed), listed[0])
    if not row:
        return None
    if not given and not any(each.kind == "script" for each in row):
        time = cursor.of(row).text
        if re.fullmatch(r"\d+|[k-nr-t]( [-+] \d+)?", time):
            return Mean("", time, inside)
        cursor.notes.guesses.append("a mean over one variable is read as the mean over all that is random")
        return None
    script = next((each for each in row[1:3] if each.kind == "script"), None)
    # In `x_t, g_t` more is given than before step t, and `g_t = 0` is an event.
    is_more = any(each.kind == "relation" for each in given) or any(
        script
        and run[0].text not in (row[0].text, *cursor.habits.stepped)
        and _shape(run[1:]) == _shape([script])
        for run in listed
        if given and run and row[0].text in (*cursor.habits.stepped, "F")
    )
    if script is None or is_more or row[0].kind not in ("letter", "command"):
        raise ClaimError("a mean is read only given all that was drawn before some step")
    return Mean(
        ("|" if given else "_") + row[0].text + row[0].style, bare(cursor.of(script.args[0]).text), inside
    )


def _shape(row: list[Atom]) -> list[str]:
    return [
        text for atom in row for text in (atom.text, *(each for arg in atom.args for each in _shape(arg)))
    ]


def _event(cursor: Cursor, row: list[Atom]) -> Part:
    """`\\exists n \\in [T]: A` and `\\forall n \\le T: A` become `A for some n = 1..T` and the like."""
    for place, atom in enumerate(row):
        if (
            place
            and (word := _TRAILING.get(atom.text.replace(" ", "")))
            and atom.kind in ("prose", "command")
        ):
            event = row[: place - (row[place - 1].kind == "punctuation")]
            colon = Atom("punctuation", ":", atom.span)
            row = [Atom("command", word, atom.span), *row[place + 1 :], colon, *event]
            break
    if not row or row[0].text not in ("exists", "forall"):
        return Part(
            cursor.of(row).text.replace(", ", " and ")
            if not any(each.kind == "open" for each in row)
            else cursor.of(row).text
        )
    (head, _), *rest = split(row[1:], "punctuation", ":")
    runs = list(split(head, "relation"))
    span = read_limits(cursor, runs[1][0]) if len(runs) == 2 else None
    if len(runs) == 3 and all(sign is None or sign.text == "<=" for _, sign in runs):
        span = f"= {cursor.of(runs[0][0]).text}..{cursor.of(runs[2][0]).text}"
    if span is None or len(rest) != 1:
        raise ClaimError("a quantifier in an event is read only with a first and a last index")
    word = "some" if row[0].text == "exists" else "all"
    return Part(f"{_event(cursor, rest[0][0]).text} for {word} {cursor.of(runs[-2][0]).text} {span}")


def _conditioned(row: list[Atom]) -> tuple[list[Atom], list[Atom]]:
    """A bar is a condition's if it is `\\mid`, or if it is the last of an odd number."""
    bars = [sign for _, sign in split(row, "bar", "|") if sign]
    given = next((bar for bar in bars if bar.style == "given"), bars[-1] if len(bars) % 2 else None)
    place = next((place for place, atom in enumerate(row) if atom is given), len(row))
    return row[:place], row[place + 1 :]
