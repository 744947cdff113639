"""Terms as LaTeX, for amsmath."""

import re
from fractions import Fraction

from proofs_checks.language.functions import FUNCTIONS
from proofs_checks.language.names import GRADIENT, GREEK
from proofs_checks.language.printer import Level, chains, event, literal
from proofs_checks.language.terms import Term

_RELATIONS = {"<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "==": "=", "!=": r"\ne", "≲": r"\lesssim"}
_TEMPLATES = {name: function.latex for name, function in FUNCTIONS.items()} | {
    "norm": r"\left\|#1\right\|",
    "inner": r"\left\langle #1, #2\right\rangle",
}
_INDEXED = {"sum": r"\sum", "series": r"\sum", "prod": r"\prod", "max_over": r"\max", "min_over": r"\min"}
# LaTeX has no command for omicron, nor for the capitals that look like Latin ones.
_LETTERS = {name for name in GREEK.values() if name.islower()} - {"omicron"}
_LETTERS |= {"Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega"}
_ESCAPES = {character: f"\\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def to_latex(term: Term) -> str:
    """The formula, without the surrounding dollars."""
    return _printed(term)[0]


def escaped(text: str) -> str:
    """Text that LaTeX prints and never obeys."""
    return "".join(_ESCAPES.get(c, c if c.isprintable() else " ") for c in text)


def _name(name: str) -> str:
    if name == "𝔼":
        return r"\mathbb{E}"
    if name.startswith(GRADIENT):
        return rf"\nabla {_name(name[1:])}"
    if accented := re.fullmatch(r"([A-Za-z]+)_(bar|hat|tilde)", name):
        return rf"\{accented[2]}{{{_word(accented[1])}}}"
    if starred := re.fullmatch(r"([A-Za-z])_?star", name):
        return rf"{starred[1]}_{{\star}}"
    parts = re.fullmatch(r"([A-Za-z]+)_?([A-Za-z0-9_]*)('*)", name)
    if parts is None:
        return rf"\text{{{escaped(name)}}}"
    stem, subscript, primes = parts.groups()
    if stem not in _LETTERS and min(len(stem), len(subscript)) > 3:
        return _word(name.removesuffix(primes)) + primes  # two words, not a word and its index
    return _word(stem) + (f"_{{{_word(subscript)}}}" if subscript else "") + primes


def _word(word: str) -> str:
    if word in _LETTERS or word == "eps":
        return r"\varepsilon" if word in ("eps", "epsilon") else f"\\{word}"
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{escaped(word)}}}"


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)"


def _at(level: int, term: Term) -> str:
    text, own = _printed(term)
    return text if own >= level else _bracketed(text)


def _unsigned(level: int, term: Term) -> str:
    text = _at(level, term)
    return _bracketed(text) if text.startswith("-") else text


def _ends_in_sum(term: Term) -> bool:
    return term.op in _INDEXED or (term.op in ("*", "neg") and _ends_in_sum(term.args[-1]))


def _number(value: Fraction) -> tuple[str, Level]:
    text = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", literal(abs(value)))
    text = re.sub(r"e(-?\d+)", r" \\cdot 10^{\1}", text).removeprefix(r"1 \cdot ")
    if value < 0:
        return f"-{text}", Level.SIGNED
    return text, Level.POWER if "{" in text else Level.ATOM


def _exponent(term: Term) -> str:
    if term.op == "/":
        return f"{_at(Level.PRODUCT, term.args[0])}/{_at(Level.ATOM, term.args[1])}"
    return to_latex(term)


def _filled(template: str, args: tuple[Term, ...]) -> str:
    def argument(place: re.Match[str]) -> str:
        return _at(Level.ATOM if place[1] == "@" else Level.QUANTIFIED, args[int(place[2]) - 1])

    return re.sub(r"([#@])(\d)", argument, template)


def _printed(term: Term) -> tuple[str, Level]:
    op, args = term.op, term.args
    if isinstance(term.value, Fraction):
        return _number(term.value)
    if op in _RELATIONS:
        return f"{to_latex(args[0])} {_RELATIONS[op]} {to_latex(args[1])}", Level.RELATION
    if op in _TEMPLATES:
        # Unless it ends in a bracket, as a root does not, its power needs brackets.
        return _filled(_TEMPLATES[op], args), Level.ATOM if r"\right" in _TEMPLATES[op] else Level.POWER
    match op:
        case "pi":
            return r"\pi", Level.ATOM
        case "+" | "-":
            return f"{to_latex(args[0])} {op} {_unsigned(Level.PRODUCT, args[1])}", Level.SUM
        case "*":
            left = _at(Level.ATOM if _ends_in_sum(args[0]) else Level.PRODUCT, args[0])
            right = _unsigned(Level.PRODUCT, args[1])
            # Side by side, 2 3 would be a number and 2 1/2 a mixed fraction.
            needs_dot = right[0].isdigit() or (right.startswith(r"\frac") and left[-1].isdigit())
            return left + (r" \cdot " if needs_dot else r" \, ") + right, Level.PRODUCT
        case "/":
            return rf"\frac{{{to_latex(args[0])}}}{{{to_latex(args[1])}}}", Level.POWER
        case "neg":
            return f"-{_unsigned(Level.PRODUCT, args[0])}", Level.SIGNED
        case "**":
            return f"{_at(Level.ATOM, args[0])}^{{{_exponent(args[1])}}}", Level.POWER
        case _ if op in _INDEXED:
            index, first = to_latex(args[0]), to_latex(args[2])
            last = r"\infty" if op == "series" else to_latex(args[3])
            body = _unsigned(Level.PRODUCT, args[1])
            return rf"{_INDEXED[op]}_{{{index}={first}}}^{{{last}}} {body}", Level.PRODUCT
        case "if":
            condition, then, otherwise = map(to_latex, args)
            rows = rf"{then} & \text{{if }} {condition} \\ {otherwise} & \text{{otherwise}}"
            return rf"\begin{{cases}} {rows} \end{{cases}}", Level.SUM
        case "mean":
            relation = event(args[0])
            letter, inside = ("E", args[0]) if relation is None else ("P", relation)
            given = rf" \mid \mathcal{{F}}_{{{to_latex(args[1])}}}" if args[1:] else ""
            return rf"\mathbb{{{letter}}}\left[{to_latex(inside)}{given}\right]", Level.ATOM
        case "integer":
            return rf"{to_latex(args[0])} \in \mathbb{{Z}}", Level.RELATION
        case "and" | "or" if not args:
            return r"\text{true}" if op == "and" else r"\text{false}", Level.ATOM
        case "and":
            return _conjunction(term)
        case "or":
            return r" \;\text{or}\; ".join(_at(Level.RELATION, arg) for arg in args), Level.OR
        case "implies":
            return rf"{_at(Level.OR, args[0])} \implies {to_latex(args[1])}", Level.QUANTIFIED
        case "forall":
            body = to_latex(args[1])
            rest = "," + body.removeprefix(r"\forall") if args[1].op == "forall" else rf" \colon {body}"
            return rf"\forall {to_latex(args[0])}{rest}", Level.QUANTIFIED
        case "call" if args and term.name.endswith("_"):
            rest = ", ".join(map(to_latex, args[1:]))
            rest = rf"\left[{rest}\right]" if term.name == "𝔼_" else rest and _bracketed(rest)
            return f"{{{_name(term.name[:-1])}}}_{{{to_latex(args[0])}}}{rest}", Level.ATOM
        case "random":
            args = args[1:]
    head = _name(term.name) if term.value is not None else rf"\operatorname{{{op}}}"
    return head + _bracketed(", ".join(map(to_latex, args))) if args else head, Level.ATOM


def _conjunction(term: Term) -> tuple[str, Level]:
    parts = chains(term.args)
    if len(parts) > 1 or term.args[0].op not in _RELATIONS:
        return r" \;\text{and}\; ".join(_at(Level.RELATION, part) for part in parts), Level.AND
    rest = "".join(f" {_RELATIONS[link.op]} {to_latex(link.args[1])}" for link in term.args[1:])
    return to_latex(term.args[0]) + rest, Level.RELATION
