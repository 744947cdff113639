"""Text to a syntax tree: the grammar, and the spellings that people type or paste."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from proofs_checks.language.errors import ClaimError
from proofs_checks.language.limits import MAX_CHARACTERS

Node = Tree[Token]

FUNCTIONS = frozenset(
    {"abs", "sqrt", "exp", "log", "min", "max", "floor", "ceil", "gamma", "sin", "cos", "norm", "inner"}
    | {"sum", "if", "integer", "integrable", "surely"}
)
SYNONYMS = {"ln": "log", "Gamma": "gamma"}
GREEK = {
    letter: unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA").lower()
    for letter in "αβγδεζηθικλμνξοπρστυφχψω"
}
GREEK |= {letter.upper(): name.title() for letter, name in GREEK.items()} | {"ℓ": "ell"}

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᐟᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᴺᴷᵅᵝᵞᵟᶿ𐞥"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
_LOOKALIKES = {
    "-": "−–—‐‑‒",
    "*": "×·⋅∙•∗",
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
    " ": "\t\n\r\u200b\u2060\u2062\ufeff",
}
_PLAIN = {lookalike: plain for plain, group in _LOOKALIKES.items() for lookalike in group}

# Tokens in capitals that match no text are made by `_Context`.
_GRAMMAR = rf"""
start: formula (COMMA formula)*
?formula: _FORALL NAME (COMMA NAME)* ":" formula -> forall
        | disjunction _IMPLIES formula -> implication
        | disjunction
?disjunction: conjunction (_OR conjunction)*
?conjunction: comparison (_AND comparison)*
?comparison: addition | chain | membership
chain: addition (RELATION addition)+
membership: addition _IN OPEN addition COMMA addition CLOSE
?addition: product (SIGN product)*
?product: signed ((TIMES | OVER) signed | power)*
?signed: SIGN signed | power
?power: base | base POWER signed | base RAISED -> superscript
?base: atom | ROOT base -> root
?atom: NUMBER -> number | NAME -> name | TRUTH -> truth | INFINITY -> infinity
     | FUNCTION OPEN formula (COMMA formula)* CLOSE -> call
     | MEAN OPEN formula (_GIVEN addition)? CLOSE -> mean
     | OPEN formula CLOSE -> group
     | OPEN_BAR addition CLOSE_BAR -> bars
     | "⟨" addition COMMA addition "⟩" -> inner
     | "⌊" addition "⌋" -> floor
     | "⌈" addition "⌉" -> ceil

NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[¼-¾⅐-⅞]/
NAME: /([A-Za-z][A-Za-z0-9]*|[{"".join(GREEK)}][0-9]*)(_([A-Za-z0-9]+|[{"".join(GREEK)}])|[{_LOWERED}]+)*'*/
RAISED: /[{_RAISED}]+/
_FORALL.2: /forall\b|∀/
_IMPLIES.2: /==?>|[⇒⟹]/
_OR.2: /or\b|∨/
_AND.2: /and\b|∧/
_IN.2: /in\b|∈/
TRUTH.2: /(true|false)\b/
RELATION: /[<>=!]=|[<>=≤≥≠]/
POWER.2: "**" | "^"
SIGN: "+" | "-"
TIMES: "*"
OVER: "/"
ROOT: "√"
INFINITY: "∞"
COMMA: ","
OPEN: "(" | "[" | "{{"
CLOSE: ")" | "]" | "}}"
BAR: "|" | "‖"
%declare FUNCTION MEAN OPEN_BAR CLOSE_BAR _GIVEN
%ignore " "
"""
_ENDS_OPERAND = ("NUMBER", "NAME", "RAISED", "CLOSE", "CLOSE_BAR")
_ADVICE = {
    "!": "write a factorial as gamma(n + 1), and 'not equal' as !=",
    "\\": "LaTeX commands are not read; write eta, a/b and <=",
    "_": "a subscript is letters and digits, as in x_t; write x_next for x_{t+1}",
    "∑": "write sum(term, t, first, last)",
    "<": "the relations are < <= > >= == !=, and an inner product is inner(v, w)",
    ",": "a decimal takes a point, as in 0.5; a comma only parts arguments",
}


class Misreading(Exception):
    """A fault at a place in the text being read."""

    def __init__(self, position: int | None, message: str) -> None:
        self.position, self.message = position or 0, message

    def within(self, text: str) -> ClaimError:
        start = max(0, self.position - 50)
        line = re.sub(r"\s", " ", text[start : self.position + 40])
        pointer = " " * (self.position - start) + "^"
        return ClaimError(f"column {self.position + 1}: {self.message}\n  {line}\n  {pointer}")


def branches(node: Node) -> list[Node]:
    return [child for child in node.children if isinstance(child, Tree)]


def leaves(node: Node) -> list[Token]:
    return [child for child in node.children if isinstance(child, Token)]


def spelt_out(name: str) -> str:
    """The one spelling of a name: η₁ is eta_1."""
    name = re.sub(f"[{_LOWERED}]+", lambda run: "_" + unicodedata.normalize("NFKC", run[0]), name)
    return "".join(GREEK.get(letter, letter) for letter in name)


def lowered(superscript: str) -> str:
    return unicodedata.normalize("NFKC", superscript).replace("ᐟ", "/").replace("ɑ", "α")


def _plain(character: str) -> str:
    """One character for one, so that columns stay put: italic 𝑥 is x, and every dash is a minus."""
    if character in _RAISED + _LOWERED + "ℓ":
        return character
    folded = unicodedata.normalize("NFKC", character)
    # Folding a raised or lowered letter that we do not know would silently move it to the baseline.
    if len(folded) == 1 and not unicodedata.decomposition(character).startswith(("<su", "<circle")):
        character = folded
    return _PLAIN.get(character, character)


class _Context(PostLex):
    """Decides what a grammar with one token of lookahead cannot: which names are called, which bars open."""

    always_accept = ("BAR",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        tokens = list(stream)
        opened: list[Token] = []
        doubtful: dict[int, Token] = {}
        for i, token in enumerate(tokens):
            after = tokens[i + 1] if i + 1 < len(tokens) else None
            touches = after is not None and after.start_pos == token.end_pos
            if token.type == "NAME" and after is not None and after.type == "OPEN":
                token.type = _role_before_bracket(token, after, touches)
            elif token.type == "BAR":
                follows_operand = i > 0 and (tokens[i - 1].type in _ENDS_OPERAND or tokens[i - 1] in "⟩⌋⌉")
                if follows_operand and opened and opened[-1] == token.value:
                    token.type = "CLOSE_BAR"
                elif follows_operand and opened and opened[-1] == "[" and _is_last_bar(tokens[i + 1 :]):
                    token.type = "_GIVEN"
                else:
                    token.type = "OPEN_BAR"
                    if follows_operand and len(opened) in doubtful:
                        advice = "these bars pair up in two ways; write abs(...) or norm(...), or put in a *"
                        raise Misreading(doubtful[len(opened)].start_pos, advice)
                    doubtful.pop(len(opened), None)
            if token.type in ("OPEN", "OPEN_BAR") or token in "⟨⌊⌈":
                opened.append(token)
            elif opened and (token.type in ("CLOSE", "CLOSE_BAR") or token in "⟩⌋⌉"):
                doubtful.pop(len(opened), None)
                opened.pop()
                if (
                    token.type == "CLOSE_BAR"
                    and after
                    and touches
                    and after.type in ("NAME", "NUMBER", "OPEN")
                ):
                    doubtful[len(opened)] = token
            elif token.type in ("RELATION", "COMMA"):
                doubtful.pop(len(opened), None)
            yield token


def _role_before_bracket(name: Token, bracket: Token, touches: bool) -> str:
    if name in ("E", "P") and bracket == "[":
        return "MEAN"
    if name == "gamma" and not touches:
        raise Misreading(name.start_pos, "write gamma(...) for the function, or gamma*(...) for a product")
    is_called = touches or name in FUNCTIONS or name in (*SYNONYMS, "Γ")
    return "FUNCTION" if is_called and spelt_out(name) != "pi" else "NAME"


def _is_last_bar(rest: list[Token]) -> bool:
    depth = 0
    for token in rest:
        depth += (token.type == "OPEN") - (token.type == "CLOSE")
        if depth < 0 or (depth == 0 and token.type == "BAR"):
            return depth < 0
    return False


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", postlex=_Context(), propagate_positions=True)


@lru_cache(maxsize=4096)
def syntax_tree(text: str) -> Node:
    """Raises `Misreading`."""
    if len(text) > MAX_CHARACTERS:
        raise Misreading(
            MAX_CHARACTERS, f"the text is longer than the limit of {MAX_CHARACTERS:,} characters"
        )
    try:
        return _parser().parse("".join(map(_plain, text)))
    except UnexpectedCharacters as error:
        position, found = error.pos_in_stream or 0, error.char
    except UnexpectedToken as error:
        if error.token.type == "$END":
            missing = "a closing bracket" if "NAME" not in error.expected else "a term"
            raise Misreading(len(text.rstrip()), f"the text ends where {missing} should follow") from None
        position, found = error.token.start_pos or 0, error.token.value
        if error.expected == {"OPEN"}:
            advice = "write an interval like (1, 2] after 'in'; whole numbers are listed under integers"
            raise Misreading(position, advice) from None
    advice = f"; {_ADVICE[found]}" if found in _ADVICE else ""
    raise Misreading(position, f"unexpected {found!r}{advice}")
