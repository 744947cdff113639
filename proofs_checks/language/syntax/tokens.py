"""Text to tokens, with the spellings that people type or paste."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from proofs_checks.language.errors import Misreading
from proofs_checks.language.names import (
    GRADIENT,
    INFINITY,
    KEYWORDS,
    LOWERED,
    NAME,
    RAISED,
    plain,
    spelt_out,
)


@dataclass(slots=True)
class Token:
    """`kind` is number, name, relation or end; any other token is its own kind, in its usual spelling."""

    kind: str
    text: str
    start: int
    end: int


CLOSING = {"(": ")", "[": "]", "{": "}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉"}
ENDS_OPERAND = frozenset({"number", "name", "inf", "!", "end bar", *CLOSING.values()})

_RELATIONS = {sign: sign for sign in ("<", "<=", ">", ">=", "==", "!=")}
_RELATIONS |= {"=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "≲": "≲", "≳": "≳"}
_SPELLINGS = {
    "^": "**",
    "implies": "=> ==> ⇒ ⟹",
    "iff": "<=> <==> ⇔ ⟺",
    "and": "∧ & &&",
    "or": "∨",
    "not": "¬",
    "forall": "∀",
    "in": "∈",
    "inf": "∞",
    "..": "... …",
    "bar": "| ‖",
}
_KINDS = {sign: sign for sign in (*"+-*/^!√,:_∑∏", "..", *CLOSING, *CLOSING.values())}
_KINDS |= {spelling: kind for kind, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_WORDS = {word: word for word in KEYWORDS} | dict.fromkeys(INFINITY, "inf")
_TOKEN = re.compile(
    r"\s*+(?:(?P<number>(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[¼-¾⅐-⅞])"
    rf"|(?P<gradient>(?:{GRADIENT} ?|(?:grad|nabla) (?={NAME}(?:_\{{[^}}]*\}})?\()){NAME})|(?P<name>{NAME})"
    rf"|(?P<raised>[{RAISED}]+)|(?P<lowered>[{LOWERED}₊₋]+)"
    r"|(?P<sign><==?>|==?>|[<>=!]=|\*\*|&&|\.\.\.?|.))"
)
_ADVICE = {
    "\\$": "LaTeX is read in claims and in .tex files; here write eta, a/b and <=",
    "%‰": "write 5% as 0.05, and the remainder of a by b as a - b*floor(a/b)",
    "°": "angles are in radians; write 30° as 30*pi/180",
    "±∓": "state the two cases apart",
    "∫∬∮": "integrals are not read",
    "∂": f"derivatives are not read, except a gradient {GRADIENT}F(x)",
    "→↦": "limits are not read; 'implies' is =>",
    "≈∼~≃≅≪≫∝≡": "the relations are < <= > >= == !=",
    "∃": "'there is' is not read, except as 'for some n = 1..T'",
    "⊤@": "matrices are not read; an inner product is <u, v>",
    ";": "join relations with 'and'",
    ".": "a product takes *, and a number has at most one point",
    "ϖ": "write varpi",
}


def tokenise(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    """The tokens of `text[start:end]`, less a closing full stop, and then an end token."""
    folded = plain(text[:end]).rstrip()
    stop = len(folded) - folded.endswith((".", ",", ";"))
    tokens = [*_scan(folded, start, stop, 0), Token("end", "", stop, stop)]
    if "|" in folded or "‖" in folded:
        _pair_bars(tokens)
    return tokens


def _scan(text: str, start: int, stop: int, shift: int) -> Iterator[Token]:
    while match := _TOKEN.match(text, start, stop):
        kind, start = str(match.lastgroup), match.end()
        typed, end = match[kind], start + shift
        begin = end - len(typed)
        if kind == "name":
            word = "in" if typed == "in" else _WORDS.get(typed.lower())
            yield Token(word, typed, begin, end) if word else Token(kind, spelt_out(typed), begin, end)
        elif kind == "number":
            yield Token(kind, typed, begin, end)
        elif kind == "gradient":
            function = re.sub(f"^({GRADIENT}|grad |nabla )", "", typed).strip()
            yield Token("name", GRADIENT + spelt_out(function), begin, end)
        elif kind != "sign":  # x² becomes x^{2}, and xₜ₊₁ becomes x_{t+1}
            level = unicodedata.normalize("NFKC", typed).translate(str.maketrans("ᐟɑ−", "/α-"))
            yield Token("^" if kind == "raised" else "_", kind, begin, begin)
            yield Token("{", "{", begin, begin)
            yield from _scan(level, 0, len(level), begin)
            yield Token("}", "}", end, end)
        elif typed in _RELATIONS:
            yield Token("relation", _RELATIONS[typed], begin, end)
        elif typed in _KINDS:
            yield Token(_KINDS[typed], typed, begin, end)
        else:
            raise Misreading(begin, _unexpected(typed))


def _unexpected(character: str) -> str:
    for characters, advice in _ADVICE.items():
        if character in characters:
            return f"unexpected {character!r}; {advice}"
    if character.isascii():
        return f"unexpected {character!r}"
    found = f"unexpected {character!r} ({unicodedata.name(character, 'a control character').lower()})"
    is_letter = character.isalpha() or unicodedata.combining(character)
    return found + "; a name is Latin or Greek letters, with a hat, a bar or a tilde" * bool(is_letter)


def _pair_bars(tokens: list[Token]) -> None:
    """Decides which bars close, and which stands for 'given' in a mean. The others open."""
    opened: list[str] = []
    touching: dict[int, Token] = {}  # by depth, a closing bar that could as well open what touches it
    for i, token in enumerate(tokens[:-1]):
        if token.kind == "bar" and i > 0 and tokens[i - 1].kind in ENDS_OPERAND:
            if opened[-1:] == [token.text]:
                token.kind = "end bar"
            elif opened[-1:] == ["["] and _is_last_bar(tokens, i):
                token.kind = "given"
            elif len(opened) in touching:
                advice = "these bars pair up in two ways; write abs(...) or norm(...), or put in a *"
                raise Misreading(touching[len(opened)].start, advice)
        elif token.kind == "bar" and opened[-1:] == [token.text] and tokens[i - 1].text == ">":
            token.kind = "end bar"  # No relation stands between bars, so this > closed an inner product.
        if token.kind == "bar":
            touching.pop(len(opened), None)
        if token.kind == "bar" or token.kind in CLOSING:
            opened.append(token.text)
        elif opened and (token.kind == "end bar" or token.kind in CLOSING.values()):
            touching.pop(len(opened), None)
            opened.pop()
            after = tokens[i + 1]
            if (
                token.kind == "end bar"
                and after.start == token.end
                and after.kind in ("name", "number", *"([{")
            ):
                touching[len(opened)] = token
        elif token.kind in ("relation", ","):
            touching.pop(len(opened), None)


def _is_last_bar(tokens: list[Token], place: int) -> bool:
    depth = 0
    for i in range(place + 1, len(tokens)):
        kind = tokens[i].kind
        depth += (kind in CLOSING) - (kind in CLOSING.values())
        if depth < 0 or (depth == 0 and kind == "bar"):
            return depth < 0
    return False
