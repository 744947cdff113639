"""A step or a conclusion as a sentence of a proof document, under its quantifiers and conditions."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from dataclasses import replace

from proofs_checks.language.document import Fault, Kind
from proofs_checks.language.errors import certain
from proofs_checks.language.limits import MAX_CHARACTERS
from proofs_checks.language.tex import wording
from proofs_checks.language.tex.cursor import Notes
from proofs_checks.language.tex.displays import Piece, Side, label_of
from proofs_checks.language.tex.phrases import NAME, Phrase, Quantifier, as_quantifier
from proofs_checks.language.tex.setting import (
    INDEX_LETTERS,
    Condition,
    Said,
    Setting,
    doubt,
    guess,
    with_notes,
)
from proofs_checks.language.tex.structure import Word

_MOST_HEADERS = 15
_TOO_DEEP = f"it stands under more conditions and ranges than the limit of {_MOST_HEADERS}"
_DENIED = (
    r"(?:false|not true|not the case) that|§\d+ (?:(?:does|need) not hold|(?:may |can )?fails?|is false)"
)


def goal(kind: Kind, piece: Piece, phrase: Phrase, conditions: Sequence[Piece], setting: Setting) -> Said:
    words = phrase.words
    if event := _as_event(piece, phrase, setting):
        piece, words = event, re.sub(wording.LIKELY, "", words)
    headers, guesses = _headers(piece, conditions, phrase.rival_ranges(piece), setting)
    if re.search(r"[≲≳]|\bO\(", piece.text):
        reading = guess(piece.span, "the paper does not say on what the hidden constant may depend")
        guesses.append(replace(reading, kind="definition"))
    notes = [item.text if isinstance(item, Word) else "" for item in piece.signs[0].hint]
    if _may_be_qualified(piece, phrase, " ".join(notes).lower(), setting.quantifiers.keys()):
        guesses.append(Condition(**vars(guess(piece.span, "it may claim less than was read"))))
    if kind == "step" and phrase.has(wording.DEMANDED, 0, phrase.place(phrase.claimed[0])):
        guesses.append(replace(doubt(phrase, "may be a requirement, and not a claim"), kind="definition"))
    cited = filter(None, (label_of([each]) for each in (*phrase.references, *notes)))
    hint = " ".join([*(f"({each})" for each in cited), *re.findall(r"[a-z][a-z-]{3,}", phrase.words)])
    opening = "Theorem " if kind == "result" else "Hence "
    said = Said(
        kind,
        f"{headers}{opening}{{label}}{piece.formula}" + f" by {hint[:300]}" * bool(hint),
        piece.span,
        quote=piece.formula,
        label=label_of(piece.labels),
        doubts=tuple(setting.doubts),
        fault=piece.fault
        or _fault(kind, piece, phrase, words)
        or _TOO_DEEP * (headers.count(": ") > _MOST_HEADERS),
    )
    return with_notes(said, [piece, *conditions], guesses)


def _fault(kind: Kind, piece: Piece, phrase: Phrase, words: str) -> str:
    """Why a formula that was read is yet not what the sentence claims."""
    if kind == "result" and phrase.is_cut:
        return "its sentence is too long to be read"
    is_whole = kind == "result" or phrase.has(r"with (?:high )?probability")
    if is_whole and (word := re.search(rf"\b(?:{wording.NOT_PLAIN})(?![a-z])", f"{words} {phrase.lead}")):
        return f"it is claimed only '{word[0]}', which is not read"
    if kind == "result" and phrase.has(_DENIED):
        return "it is denied, which is not read"
    if kind == "result" and phrase.has(r"^there exists §\d+ (?:: )?§\d+"):
        return "it is claimed only 'there exists', which is not read"
    if any(map(phrase.is_limit, phrase.pieces)):
        return "limits are not read"
    if len(piece.text) > MAX_CHARACTERS // 2:
        return f"it is longer than the limit of {MAX_CHARACTERS // 2:,} characters"
    if re.search(r"[@∂]|argmin\(", piece.text):
        return "a standard set, a minimiser or a subdifferential is read only in a hypothesis"
    return ""


def _headers(
    piece: Piece, conditions: Sequence[Piece], own: dict[str, Quantifier], setting: Setting
) -> tuple[str, list[Fault]]:
    """Its `For` and `If` lines, and the guesses among them."""
    cases = "".join(f"If {each.formula}: " for each in conditions)
    texts = [cases.replace("If ", ""), *(each.text for each in piece.sides)]
    # A definition may hide a variable that has a range.
    hidden = setting.names.reached(setting.names.free("\n".join(texts)), setting.facts) - INDEX_LETTERS
    texts += [name for name in sorted(hidden) if name in setting.quantifiers]
    headers, guesses = setting.quantified("\n".join(texts), own, piece.span)
    for name, rest in re.findall(r"For (?:all )?([\w']+)( in \w+)?: ", headers):
        if setting.is_parameter(name):  # The definitions and hypotheses speak of this very variable.
            headers = re.sub(rf"For (all )?{name}{rest}: ", "", headers)
            cases += f"If {name}{rest}: " * bool(rest)
    # To leave out a condition only makes the claim stronger.
    for unknown in sorted({*re.findall(r"(?:For|If) \S+ in (\w+): ", headers + cases)} - setting.convex_sets):
        headers = re.sub(rf"For (\S+) in {unknown}: ", r"For all \1: ", headers)
        cases = re.sub(rf"If \S+ in {unknown}: ", "", cases)
        reading = guess(piece.span, f"{unknown} is not known as a closed convex set, and is left out")
        guesses.append(replace(reading, kind="definition"))
    return headers + cases, guesses


def _as_event(piece: Piece, phrase: Phrase, setting: Setting) -> Piece | None:
    """'With probability at least p, A' as `P[A] >= p`, if it is clear which quantifiers A has."""
    match = re.search(wording.LIKELY, phrase.words)
    if match is None or len(phrase.claimed) != 1 or (least := phrase.pieces[int(match[1])]).signs:
        return None
    own = (each for each in setting.quantifiers.values() if each.piece in phrase.pieces)
    inner = [each for each in own if phrase.place(certain(each.piece)) > match.start()]
    ranges = [each.text for each in inner if re.fullmatch(r"\w+ = .*\.\..*", each.text)]
    loose = setting.names.free(piece.text) & setting.clocks.keys() - setting.quantifiers.keys()
    if piece.fault or least.fault or loose or len(inner) > min(len(ranges), 1):
        return None
    event = piece.text + "".join(f" for all {each}" for each in ranges)
    guesses = [each for side in piece.sides for each in side.notes.guesses]
    chance = Side(f"P[{event}]", Notes(guesses, averaged=[piece.text]))
    return replace(piece, sides=[chance, least.sides[0]], signs=[replace(piece.signs[0], text=">=")])


def _may_be_qualified(piece: Piece, phrase: Phrase, note: str, quantified: Set[str]) -> bool:
    """Whether something beside a step or a conclusion may be a condition on it, as in `a <= a^2, a >= 1`."""
    if phrase.has(wording.MAY_NOT_ASSERT) or re.search(
        rf"(?<!\w)(?:{wording.QUALIFYING_NOTE}|if|when|provided)\b", f"{note} "
    ):
        return True
    for match in re.finditer(r"§(\d+) (?=(, hence |, )?§(\d+))", phrase.words):
        first, second = (phrase.pieces[int(match[group])] for group in (1, 3))
        bound = first if match[2] == ", hence " else second
        is_range = bound.signs and (each := as_quantifier(bound)) and each.name not in quantified
        is_stray = not second.signs and re.search(r"^\d+$|[<>]", second.text)
        is_beside = first.signs and any(side in first.sides + second.sides for side in piece.sides)
        is_short = len(re.findall(NAME, bound.text)) <= 2 and (bound.is_display or match[2] == ", hence ")
        if is_beside and (is_stray or (is_range and is_short)):
            return True
    return False
