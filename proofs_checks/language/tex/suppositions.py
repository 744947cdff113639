"""What one sentence of a proof defines, chooses and supposes. Any other formula in it is a claim."""

from __future__ import annotations

import re

from proofs_checks.language.tex import wording
from proofs_checks.language.tex.cases import is_base
from proofs_checks.language.tex.displays import Piece
from proofs_checks.language.tex.phrases import Phrase, as_quantifier
from proofs_checks.language.tex.prose import Prose
from proofs_checks.language.tex.setting import condition
from proofs_checks.language.tex.wording import LISTED, either

_SUPPOSING = either(
    "let(?! us(?! (?:assume|suppose|fix))); suppose; supposing; assume; assuming; fix; consider; wlog",
    r"w \. l \. o \. g \.; loss of generality; restrict (?:\w+ ){0,2}to",
)
# Between the verb and its formula there may be an aside and other formulas, but no further clause.
_SUPPOSED = (
    rf"\b(?:{_SUPPOSING})(?: ,(?: [^ ,§]+)* ,| [,:])?"
    r"(?: (?!(?:us(?:e|es|ed|ing)|by(?! induction| contradiction)|from|apply\w*|[,\x3b]) )\S+"
    r"| ,(?= (?:§|and |that |where |with |for |such |i \. e |$)))* $"
)
_CASE = either(
    r"(?:if|when|whenever|provided|as long as|on the event)(?: (?!we )[^ §,]+){0,3}",
    r"(?:if|when)(?: instead)? ,(?: [^ §,]+)+ ,",
    r"^(?:(?:\w+|\( \w+ \)) )?cases?(?: [^ §]+){0,3}(?<!^in case ,)",
    r"(?:the|in) case(?: \d [,:])?; case(?: ,)? (?:is )?(?:where|in which|that|of|is)",
)
_OF_A_CASE = rf"(?<![\w-])(?:{_CASE}) {LISTED}$"
_NOT_SUPPOSED = either(
    r"\b(?:(?:not|never|without) (?:\w+ )?assum\w+|even (?:if|when))(?: that| ,)? $",
    r"\b(?:equality|tight|attained|sharp|complete|done|finished|suffices)\b[^,\x3b]* (?:if|when)\w* $",
)
_CHOSEN = rf"\b(?:{wording.CHOOSES})\b[^§]*{LISTED}$"
# Before a display, only these give a name its value.
_CHOSEN_DISPLAY = rf"\b(?:{wording.SURELY_CHOOSES})(?: (?:the|an?) [^§,]*)? {LISTED}$"


def displays(phrase: Phrase) -> list[Piece]:
    return [each for each in phrase.relations if each.is_display and not phrase.is_limit(each)]


def _clause_before(piece: Piece, phrase: Phrase) -> str:
    return re.split(rf"\b(?:{wording.INFERS}|{wording.FINDS})\b", phrase.words[: phrase.place(piece)])[-1]


def read_suppositions(prose: Prose, phrase: Phrase) -> tuple[list[Piece], dict[str, Piece]]:
    """Takes in the definitions, and returns what is supposed and the values that are chosen."""
    setting, found, values = prose.setting, [], {}
    for piece in phrase.relations:
        clause = _clause_before(piece, phrase)
        name = setting.names.defined(piece.sides[-1 if piece.signs[-1].text == "=:" else 0].text)
        if piece.sides[-1].text.startswith("@"):
            prose.sort(piece, phrase, is_bound=True)
        elif name in setting.declared and piece.signs[0].text == ":=":
            phrase.used.add(piece)
        elif name not in setting.seen and _may_define(piece, clause) and prose.define(piece, phrase, True):
            setting.seen.add(name)
            phrase.used.update([piece] * piece.is_display)
        elif not piece.is_display and re.search(r"\botherwise (?:, )?$", clause):  # It spells that case out.
            phrase.used.add(piece)
        elif _is_choice(piece, clause, phrase) and not name.endswith("_"):
            values[name] = piece
            phrase.used.add(piece)
        elif _is_supposed(piece, clause, phrase):
            each = as_quantifier(piece)
            if each and each.name not in setting.seen and not re.search(_OF_A_CASE, clause):
                setting.quantifiers[each.name] = each
                setting.seen.add(each.name)
            elif piece.fault or re.search(r"∂|argmin\(", piece.text):
                setting.doubts.append(condition(phrase, "was not read"))
            else:
                found.append(piece)
            phrase.used.add(piece)
        elif (
            (each := as_quantifier(piece))
            and each.name not in setting.seen
            and _is_beside_steps(piece, phrase)
        ):
            # It brings in a variable, as in "by Young's inequality with s > 0".
            setting.quantifiers[each.name] = each
            phrase.used.add(piece)
    return found, values


def is_value(piece: Piece) -> bool:
    return piece.signs[0].text in ("=", ":=") and piece.sides[0].text.isidentifier()


def _is_beside_steps(piece: Piece, phrase: Phrase) -> bool:
    return bool(displays(phrase)) and not piece.is_display


def _may_define(piece: Piece, clause: str) -> bool:
    if piece.signs[0].text == ":=" or piece.signs[-1].text == "=:":
        return True
    if piece.is_display:
        return len(piece.signs) == 1
    return not is_base(piece) and (
        re.search(rf"\b(?:{wording.DEFINES}|{wording.CHOOSES}|{wording.ABBREVIATES})\b", clause) is not None
    )


def _is_choice(piece: Piece, clause: str, phrase: Phrase) -> bool:
    if not is_value(piece) or piece.fault or re.search(_NOT_SUPPOSED, phrase.words[: phrase.place(piece)]):
        return False
    if piece.is_display:
        return len(piece.signs) == 1 and re.search(_CHOSEN_DISPLAY, clause) is not None
    return re.search(_CHOSEN, clause) is not None


def _is_supposed(piece: Piece, clause: str, phrase: Phrase) -> bool:
    if re.search(_NOT_SUPPOSED, phrase.words[: phrase.place(piece)]):
        return False
    if not piece.is_display:
        return bool(re.search(_SUPPOSED, clause) or re.search(_OF_A_CASE, clause))
    is_first = "§" not in clause and not re.search(r"\bif (?:not|so)\b|\b(?:let|fix|consider)\b", clause)
    is_led = is_first and (re.search(_SUPPOSED, clause) or re.search(_OF_A_CASE, clause))
    is_chosen = re.search(rf"\b(?:{wording.SURELY_CHOOSES}) [^,]*such that $", clause)
    return len(piece.signs) <= 2 and bool(
        is_led or is_chosen or re.search(r"\b(?:if|when|whenever|provided) $", clause)
    )
