"""The spellings of a name: Greek letters, subscripts, hats, bars and stars."""

import re
import unicodedata
from functools import lru_cache

from proofs_checks.language.errors import ClaimError

GREEK = {
    letter: unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA").lower()
    for letter in "αβγδεζηθικλμνξοπρστυφχψω"
}
GREEK |= {letter.upper(): name.title() for letter, name in GREEK.items()} | {"ℓ": "ell"}

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᐟᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᴺᴷᵅᵝᵞᵟᶿ𐞥"
LOWERED = "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
GRADIENT = "∇"
# A subscript that is one of these is part of the name, and never an index.
DECORATIONS = ("star", "bar", "hat", "tilde", "min", "max", "inf", "opt")
KEYWORDS = frozenset({"and", "or", "not", "iff", "implies", "forall", "for", "with", "true", "false"})
INFINITY = frozenset({"inf", "infty", "infinity", "oo"})

_ACCENTS = {"\u0302": "_hat", "\u0303": "_tilde", "\u0304": "_bar", "\u0305": "_bar"}
_ACCENTED = "".join(
    letter
    for letter in map(chr, [*range(0xC0, 0x250), *range(0x1E00, 0x1F00)])
    if unicodedata.normalize("NFD", letter)[1:] in _ACCENTS
)
_LETTER = f"[{''.join(GREEK)}]"
NAME = (
    rf"(?:(?:[A-Za-z][A-Za-z0-9]*|{_LETTER}[0-9]*)[{''.join(_ACCENTS)}]?|[{_ACCENTED}])"
    rf"(?:_(?:[A-Za-z0-9]+|{_LETTER})|[{LOWERED}]++(?![₊₋]))*'*(?:[\^_](?:\*(?!\*)|⋆|\{{[*⋆]\}})|⋆)?"
)
_ABBREVIATIONS = {"eps": "epsilon", "varepsilon": "epsilon", "lam": "lambda", "lmbda": "lambda"}
_LOOKALIKES = {
    "-": "−–—‐‑‒",
    "*": "×·⋅∙•∗",
    "⋆": "★",
    "/": "÷∕⁄",
    "^": "ˆ",
    "|": "∣",
    "‖": "∥",
    "⟨": "\u2329\u3008",
    "⟩": "\u232a\u3009",
    "≤": "⩽≦",
    "≥": "⩾≧",
    "∈": "∊",
    "Δ": "∆",
    "'": "′’",
    " ": "\u200b\u2060\u2062\ufeff",
}
_PLAIN = {lookalike: plain for plain, group in _LOOKALIKES.items() for lookalike in group}


def canonical(typed: str) -> str:
    """The form in which all spellings of one name are equal: `η₁`, `eta_1` and `eta1`; `ε` and `eps`."""
    text = plain(typed).strip()
    if not re.fullmatch(f"{GRADIENT}?{NAME}", text) or text.lower() in KEYWORDS | INFINITY:
        raise ClaimError(f"{typed!r} is not a name; write one like x, eta or x_1")
    return spelling_key(spelt_out(text))


@lru_cache(maxsize=4096)
def spelling_key(name: str) -> str:
    """`canonical`, for a name that is already spelt out."""
    name = re.sub(rf"^([A-Za-z]+)(\d+|(?:{'|'.join(DECORATIONS)})(?![A-Za-z0-9]))", r"\1_\2", name)
    return re.sub("^[a-z]+(?![A-Za-z])", lambda stem: _ABBREVIATIONS.get(stem[0], stem[0]), name)


def names_in(text: str) -> set[str]:
    """The canonical form of every word and every subscript in a text, which need not be well formed."""
    names = {spelt_out(name) for name in re.findall(NAME, plain(text))}
    return {spelling_key(part) for name in names for part in (name, *(subscripted(name) or ()))}


def spelt_out(name: str) -> str:
    """A name as terms hold it and output shows it: η₁ is eta_1, x̄ is x_bar and x^* is x_star."""
    if not name.isascii():
        name = re.sub(f"[{LOWERED}]+", lambda run: "_" + unicodedata.normalize("NFKC", run[0]), name)
        letters = unicodedata.normalize("NFD", name)
        name = "".join(GREEK.get(letter) or _ACCENTS.get(letter, letter) for letter in letters)
    if name.endswith(("*", "⋆", "}")):
        stem, mark, rest = re.split("(_|'|$)", name.rstrip("^_{*⋆}"), maxsplit=1)
        return f"{stem}_star{mark}{rest}"
    return name


def subscripted(name: str) -> tuple[str, str] | None:
    """The stem and the subscript of a name that could be a term of a sequence. `x_t'` is a term of `x'`."""
    stem, _, last = name.rpartition("_")
    subscript = last.rstrip("'")
    return (stem + last[len(subscript) :], subscript) if stem and subscript not in DECORATIONS else None


def plain(text: str) -> str:
    """One character for one, so that columns stay put: italic 𝑥 is x, and every dash is a minus."""
    return text if text.isascii() else "".join(map(_plain, text))


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in "ℓϖ":  # Folded, these would become the letter l and the number pi.
        return character
    folded = unicodedata.normalize("NFKC", character)
    # Folding a raised or lowered letter would silently move it to the baseline.
    if len(folded) == 1 and not unicodedata.decomposition(character).startswith(("<su", "<circle")):
        character = folded
    return _PLAIN.get(character, character)
