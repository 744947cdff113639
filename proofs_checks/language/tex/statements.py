"""The statement of a lemma or a theorem, parted into its hypotheses and its conclusions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from proofs_checks.language.document import Force
from proofs_checks.language.tex import wording
from proofs_checks.language.tex.displays import Piece, span_as_chain
from proofs_checks.language.tex.goals import goal
from proofs_checks.language.tex.hypotheses import is_on_parameters
from proofs_checks.language.tex.phrases import Phrase, Quantifier, as_quantifier
from proofs_checks.language.tex.prose import Prose
from proofs_checks.language.tex.setting import (
    INDEX_LETTERS,
    Said,
    condition,
    doubt,
    subscripts,
)
from proofs_checks.language.tex.wording import either

_ADDS_A_CASE = either(
    "^(?:in particular|moreover|further(?:more)?|in addition|similarly) (?:, )?if",
    "^if (?:, )?(?:in addition|moreover)",
)
_TAKES_ANEW = either(
    r"\bfor (?:all|any|every) §(\d+)",
    r"§(\d+) be (?:any|(?:an )?arbitrary|an? (?:\S+ )?sequence)\b"
    "(?![^.]*(?:generated|produced|iterates|defined))",
)
_GIVES = rf"{wording.SETS_UP}|{wording.QUALIFIES}|satisfying|^(?:also|and|moreover|further\w*)"
_SUPPOSES_MORE = "let|suppose|assume|choose|take|set|run|with|consider"
_IS_CHOSEN = r"\b(?:choosing|taking|setting|picking|suppose|assume)(?: that)? $"


def read_statement(prose: Prose, phrases: list[Phrase]) -> list[Said]:
    """Takes in the hypotheses of a result, and returns its conclusions."""
    found: list[tuple[Piece, Phrase, list[Piece]]] = []
    supposed = [*prose.setting.supposed]  # for the conclusions that follow
    parts = _parts(phrases)
    ranges: dict[Phrase, dict[str, Quantifier]] = {}  # for each sentence with conclusions
    for place, phrase in enumerate(phrases):
        if phrase in parts and parts[phrase] != parts.get(phrases[place - 1]):
            supposed = [*prose.setting.supposed]
        prose.give_up_convexity(phrase)
        prose.quantify(phrase, keeps=False)
        prose.setting.release(name for name, each in prose.own.items() if each.text.startswith("all "))
        later = [each for each in phrases[place + 1 :] if any(piece.signs for piece in each.pieces)]
        conclusions, end = _conclusions(phrase, later, is_after_one=bool(found))
        is_further = bool(found and conclusions) or (
            len(conclusions) > 1 and len(re.findall(r"\b(if|when)\b", phrase.words)) > 1
        )
        is_case = bool(conclusions) and phrase.has("if|when") and _has_other_cases(phrase, later)
        is_between = bool(found and later and not conclusions) and phrase.has("suppose|assume")
        is_between |= phrase in parts and not conclusions
        is_further |= is_case or is_between
        phrase.claimed = conclusions
        for piece in (each for each in phrase.pieces if not found and _is_any_real(each, phrase)):
            prose.setting.withdraw([], piece.sides[0].text)
        for name in () if found else _taken_anew(phrase):
            prose.setting.loosen(name)
        prose.declare(phrase, 0 if found or is_case or is_between else end)
        phrase.used.update(conclusions)
        conditions = []
        claims = conclusions or [each for other in later for each in other.relations]
        local = [each for each in prose.confining if any(prose.is_bound_in(c.text) for c in conclusions)]
        for piece in (each for each in phrase.relations if each not in conclusions):
            is_new = prose.is_new(piece) and not _speaks_of(phrases[:place], piece.sides[0].text)
            is_new &= not phrase.has("(?:if|when) $", 0, phrase.place(piece))
            if prose.define(piece, phrase) if not is_further or is_new else False:
                continue
            if not is_further and _is_of_one_step(prose, piece, phrase, claims):
                local.append(piece)
                phrase.used.add(piece)
            elif not is_further:
                # A display that no word supposes may be a conclusion after all.
                prose.assume(piece, phrase, not piece.is_display or bool(phrase.lead) or phrase.has(_GIVES))
            elif not piece.fault and phrase.may_hold(phrase.place(piece)):
                conditions.append(piece)
                phrase.used.add(piece)
        supposed += conditions if is_between else [] if conclusions else local
        prose.setting.supposed += [] if found or (conclusions and later) else local
        for each in prose.own.values():
            _keep_quantifier(prose, each, phrase, conclusions)
        for earlier in () if conclusions else ranges.values():
            earlier.update(
                {name: new for name, new in prose.setting.quantifiers.items() if name not in earlier}
            )
        ranges |= {phrase: dict(prose.setting.quantifiers)} if conclusions else {}
        for piece in conclusions:
            own = _conditions_of(piece, conclusions, conditions, phrase)
            found.append((piece, phrase, [*supposed, *local, *own]))
        if not phrase.is_wholly_read():
            prose.setting.doubts.append(condition(phrase))
    for piece in (piece for phrase in phrases for piece in phrase.pieces):
        prose.setting.seen |= prose.setting.names.free(piece.text)
    results = [
        goal("result", piece, phrase, conditions, replace(prose.setting, quantifiers=ranges[phrase]))
        for piece, phrase, conditions in found
    ]
    partial = dict.fromkeys(
        phrase for _, phrase, conditions in found if {*conditions} - {*prose.setting.supposed}
    )
    prose.setting.doubts += [condition(each, "has a condition that a step may use") for each in partial]
    return results


def _parts(phrases: list[Phrase]) -> dict[Phrase, int]:
    """The sentences of each numbered part that has both hypotheses and a conclusion, if there are several."""
    parts: list[list[Phrase]] = []
    for phrase in phrases:
        if re.match(r"\( \w+ \) ", phrase.words) or (phrase.tags and phrase.begins_paragraph):
            parts.append([phrase])
        elif parts and bool(phrase.tags) == bool(parts[-1][0].tags):
            parts[-1].append(phrase)
    whole = [part for part in parts if any(each.has("then|we have") for each in part)]
    return {each: number for number, part in enumerate(whole) for each in part if len(whole) > 1}


def _speaks_of(phrases: list[Phrase], name: str) -> bool:
    return any(side.text == name for phrase in phrases for piece in phrase.pieces for side in piece.sides)


def _taken_anew(phrase: Phrase) -> Iterator[str]:
    """The names in 'for any b > 0' and 'let f be any function', of which the setting may say more."""
    for match in re.finditer(_TAKES_ANEW, phrase.words):
        if (name := phrase.pieces[int(match[1] or match[2])].subject) not in INDEX_LETTERS:
            yield name


def _is_any_real(piece: Piece, phrase: Phrase) -> bool:
    """Whether a result takes a letter anew, as in 'for every real a', so that no earlier bound is meant."""
    place = f"§{phrase.pieces.index(piece)}"
    real = r"(?:all|every|any|arbitrary) reals?(?: numbers?)?"
    is_ranged = piece.sides[-1].text == "@reals" and phrase.has(f"(?:all|every|any) {place}")
    return is_ranged or (not piece.signs and phrase.has(f"{real} {place}|{place} be (?:an )?{real}"))


def _is_of_one_step(prose: Prose, piece: Piece, phrase: Phrase, claims: list[Piece]) -> bool:
    """As in 'for all t, if a_t > 0 then b_t > 0', where a_t > 0 is not assumed for every t."""
    place, names = phrase.place(piece), prose.setting.names
    if piece.fault or re.search(r"\b[EP](_\S+)?\[|[@∂]", piece.text) or phrase.has(wording.MAY_NOT_ASSERT):
        return False
    for name in names.free(piece.text) & {name for each in claims for name in names.free(each.text)}:
        own = prose.own.get(name)
        if own and own.piece:
            between = phrase.words[phrase.place(own.piece) : place]
            is_led = re.search(r"\b(?:if|whenever|and (?:suppose|assume)(?: that)?) (?:§\d+ and )*$", between)
            if (
                is_led
                and not prose.setting.is_parameter(name)
                and not _is_quantified_again(name, phrase, place)
            ):
                return True
        elif name in subscripts(piece.text) and phrase.is_asserted(place):
            side = max((each.text for each in piece.sides), key=lambda text: text.count(f"_{name}"))
            following = re.sub(rf"_{name}\b", f"_{{{name}+1}}", side)
            if following != side and any(each.sides[0].text == following for each in claims):
                return True
    return False


def _is_quantified_again(name: str, phrase: Phrase, place: int) -> bool:
    later = (as_quantifier(each) for each in phrase.pieces if phrase.place(each) > place)
    return any(each and each.name == name for each in later)


def _has_other_cases(phrase: Phrase, later: list[Phrase]) -> bool:
    """Whether the 'if' of a sentence holds for that one alone."""
    opens_case = (
        r"(?:\( \w+ \) )?(?:(?:similarly|likewise|more generally|alternatively) (?:, )?)?(?:if|when)\b"
        r"(?! (?:, )?(?:in addition|also|further|moreover|addition))"
    )
    own = _ranged(phrase, "if|when")
    rivals = (each for each in later if not each.has("in addition|in particular|also|if (?:, )?moreover"))
    others = "otherwise|else|conversely|in general|on the other hand|^without|^regardless|^in any case"
    is_item = bool(later) and bool(phrase.tags or re.match(r"\( \w+ \) ", phrase.words))
    return (
        is_item
        or any(each.has(others) for each in (phrase, *later))
        or any(re.match(opens_case, each.words) for each in later)
        or any(own & _ranged(each, "with|for(?: all| any| every)?") for each in rivals)
    )


def _ranged(phrase: Phrase, lead: str) -> set[str]:
    """The parameters that get a range or a value after those words."""
    pieces = (phrase.pieces[int(each)] for each in re.findall(rf"\b(?:{lead}) §(\d+)", phrase.words))
    return {each.subject for each in pieces if each.signs} - INDEX_LETTERS


def _keep_quantifier(prose: Prose, each: Quantifier, phrase: Phrase, conclusions: list[Piece]) -> None:
    """A quantifier of a conclusion holds in the proof too. On a parameter it is a hypothesis."""
    setting, used = (
        prose.setting,
        [piece for piece in phrase.used if piece is not each.piece and piece.signs],
    )
    is_used = any(each.name in setting.names.free(piece.text) for piece in conclusions or used)
    is_clock = each.name in setting.clocks or (
        each.name.islower() and each.name in subscripts(" ".join(piece.text for piece in phrase.pieces))
    )
    if is_clock and not conclusions:
        setting.set_clock(each.name, each.text)
    if (is_clock or (is_used and conclusions)) and not setting.is_parameter(each.name):
        setting.quantifiers[each.name] = each
    elif each.piece and not each.text.startswith("all ") and (conclusions or not is_used):
        force = phrase.force(phrase.place(each.piece), is_plain=True)
        phrase.is_presumed |= force == Force.PRESUMED
        setting.add(
            Said(
                "assumption",
                f"Assume {span_as_chain(each.text)}",
                each.piece.span,
                quote=doubt(phrase).text,
                force=force,
            )
        )


def _conclusions(phrase: Phrase, later: list[Phrase], is_after_one: bool) -> tuple[list[Piece], int]:
    """The relations that a sentence of a result claims, and where in its words the claim begins."""
    relations = [
        piece
        for piece in phrase.relations
        if not piece.sides[-1].text.startswith("@")
        and piece.signs[0].text != ":="
        and not phrase.is_limit(piece)
        and not re.search(_IS_CHOSEN, phrase.words[: phrase.place(piece)])
    ]
    if later and phrase.has("(?:suppose|assume) that (?:, )?if"):
        return [], len(phrase.words)
    then = re.search(r"(?<!and )\bthen\b", phrase.words)
    has_later_then = (
        any(each.has("then") and not each.has(_ADDS_A_CASE) for each in later) and not is_after_one
    )
    is_setup = re.match(
        rf"(?:(?:{wording.GOES_ON}) )*(?:{wording.SETS_UP}|here|where)\b",
        phrase.words,
    )
    is_under = phrase.has(r"^under [^§]* ,") and not phrase.has(_SUPPOSES_MORE)
    is_setup = None if is_under else is_setup
    is_claim = re.search(r"\b(we have|it holds)\b", phrase.words) and not phrase.has("suppose|assume")
    if not then and ((is_setup and (later or is_after_one)) or (has_later_then and not is_claim)):
        return [], len(phrase.words)
    start = then.start() if then else phrase.words.index(",") if is_under else 0
    if not then and phrase.has("^should") and "," in phrase.words:
        start = phrase.words.index(",")
    marks = [
        (match.start(), bool(match["claims"]))
        for match in re.finditer(
            rf"\b(?:(?P<claims>{wording.CONCLUDES})|{wording.QUALIFIES})\b", phrase.words
        )
        if match.start() >= start
    ]
    qualifiers = [position for position, is_claim in marks if not is_claim]
    found: list[Piece] = []
    for piece in (each for each in relations if phrase.place(each) >= start):
        place = phrase.place(piece)
        passed = [
            is_claim
            for position, is_claim in marks
            if position < place and not _is_quantifier(phrase, position)
        ]
        is_ahead = (
            any(is_claim for position, is_claim in marks if position > place)
            and not found
            and not phrase.words[place:].split(" ", 1)[-1].startswith("hold")
        )
        has_display = any(each.is_display and phrase.place(each) > place for each in relations) and not found
        is_claimed = passed[-1] if passed else not is_ahead and not has_display and not is_setup
        # What is listed after a conclusion is one too, and must not become its hypothesis.
        is_claimed |= bool(found) and not any(phrase.place(found[-1]) < each < place for each in qualifiers)
        if (is_claimed and not (has_display and is_on_parameters(piece))) or (
            piece.is_display and not found and not is_ahead
        ):
            found.append(piece)
    if not found and relations and not later and not is_after_one and not then and not phrase.has("is|are"):
        found = relations[-1:]
    if (
        not found
        and len(relations) > 1
        and not has_later_then
        and re.match(r"(\( \w+ \) )?if\b", phrase.words)
    ):
        found = relations[-1:]
    is_last = not later and not is_after_one
    return found, then.start() if then else phrase.place(found[0]) if found else 0 if is_last else len(
        phrase.words
    )


def _is_quantifier(phrase: Phrase, position: int) -> bool:
    """Whether the 'for' there brings in a variable that has been read, and so qualifies nothing further."""
    match = re.compile(r"for [^§]*§(\d+)").match(phrase.words, position)
    return match is not None and phrase.pieces[int(match[1])] in phrase.used


def _conditions_of(
    piece: Piece, conclusions: list[Piece], conditions: list[Piece], phrase: Phrase
) -> list[Piece]:
    """Where several conclusions have an 'if' each, the conditions on the side that the first one has."""
    if len(conclusions) == 1 or not conditions:
        return conditions
    places, own = [-1, *map(phrase.place, conclusions), len(phrase.words)], conclusions.index(piece)
    own += phrase.place(conditions[0]) > places[1]
    is_shared = all(phrase.place(each) < places[1] for each in conditions)
    return [each for each in conditions if is_shared or places[own] < phrase.place(each) < places[own + 1]]
