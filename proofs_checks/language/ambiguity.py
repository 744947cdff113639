"""Spellings at which a reader could hesitate. Each is refused, with the ways to say it clearly."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lark import Token

from proofs_checks.language.syntax import FUNCTIONS, SYNONYMS, Misreading, Node, branches, leaves

_PROSE = frozenset({"for", "all", "when", "where", "with", "then", "iff", "implies", "not", "is", "mod"})
_NEVER_FACTORS = (FUNCTIONS | {*SYNONYMS, "tan", "lim", "sup", "log2", "log10"}) - {"gamma", "Gamma"}
_PAIRS = ("()", "[]", "{}")


def source(text: str, first: Node, last: Node | None = None) -> str:
    return text[first.meta.start_pos : (last or first).meta.end_pos]


def refuse_ambiguity(tree: Node, text: str) -> None:
    for node in tree.iter_subtrees():
        if node.data in ("group", "call", "mean"):
            opening, closing = (token for token in leaves(node) if token.type in ("OPEN", "CLOSE"))
            if opening + closing not in _PAIRS:
                raise Misreading(closing.start_pos, f"{opening!s} is closed by {closing!s}")
        if node.data in _CHECKS:
            for place, message in _CHECKS[node.data](node, text):
                raise Misreading(place.meta.start_pos, message)


def _product(node: Node, text: str) -> Iterator[tuple[Node, str]]:
    factors = branches(node)
    operators = {id(after): before for before, after in pairwise(node.children) if isinstance(before, Token)}
    for i, (left, right) in enumerate(pairwise(factors)):
        a, b = source(text, left), source(text, right)
        last = _rightmost(left)
        if id(right) in operators:
            if operators[id(right)] == "/" and (unit := re.fullmatch(r"(.*)\^ ?([-−]?1)", a)):
                yield left, f"write {unit[1]}^({unit[2]}/{b}) or ({a})/{b}"
            continue
        for word in (left, right):
            if source(text, word) in _PROSE:
                yield word, f"'{source(text, word)}' reads as a word; state conditions as assumptions"
        if (called := re.match(r"[A-Za-z0-9]+(?![\w(\[{]|\s*\()", a.lstrip("+-"))) and called[
            0
        ] in _NEVER_FACTORS:
            yield left, f"write {called[0]}(...) for the function, or {a}*{b} for a product"
        if b[0].isnumeric() or b[0] == ".":
            yield right, f"write {a}*{b} for a product; a power takes ^, and a number has no spaces"
        if operators.get(id(left)) == "/":
            top = source(text, factors[0], factors[i - 1])
            yield left, f"write ({top}/{a})*{b} or {top}/({a}*{b})"
        if last.data == "root" and not _is_bracketed(branches(last)[0]):
            radicand = source(text, branches(last)[0])
            yield last, f"write sqrt({radicand})*{b} or sqrt({radicand}*{b})"
        touches = left.meta.end_pos == right.meta.start_pos
        if touches and b[0].isalpha() and (exponent := re.fullmatch(r"(.*(?:\^|\*\*)) ?([-−]?[\w.]+)", a)):
            yield right, f"write {a}*{b} or {exponent[1]}({exponent[2]}*{b})"


def _rightmost(node: Node) -> Node:
    while node.data in ("signed", "power"):
        node = branches(node)[-1]
    return node


def _is_bracketed(node: Node) -> bool:
    return node.data not in ("name", "number")


def _power(node: Node, text: str) -> Iterator[tuple[Node, str]]:
    base = branches(node)[0]
    if base.data == "root" and not _is_bracketed(radicand := branches(base)[0]):
        inside, raised = source(text, radicand), text[base.meta.end_pos : node.meta.end_pos]
        yield node, f"write sqrt({inside}){raised} or sqrt({inside}{raised})"


def _decimal_commas(node: Node, text: str) -> Iterator[tuple[Node, str]]:
    """`max(0,5)` has one reading, since max needs two arguments; `max(x, 0,5)` has two."""
    items = branches(node)
    if node.data == "call" and len(items) == 2 and node.children[0] in ("min", "max", "inner"):
        return
    if node.data == "call" and node.children[0] not in FUNCTIONS - {"sum", "if"}:
        return
    if node.data == "call" and re.fullmatch(r"\d+(,(0|[1-9]\d*)){2,}", source(text, items[0], items[-1])):
        return
    for left, right in pairwise(items):
        whole = re.search(r"(?<![\w.])\d+$", source(text, left))
        if whole and (part := re.match(r",(\d+)(?![\d.])", text[left.meta.end_pos :])):
            spellings = f"{whole[0]}.{part[1]} for a decimal, or {whole[0]}, {part[1]} for two items"
            yield right, f"write {spellings}; a number has no commas"


def _list(node: Node, text: str) -> Iterator[tuple[Node, str]]:
    yield from _decimal_commas(node, text)
    for left, right in pairwise(branches(node)):
        if (
            left.data == right.data == "chain"
            and branches(left)[-1].data == branches(right)[0].data == "name"
        ):
            yield right, "this comma may part two relations or two variables; join whole relations with 'and'"


_CHECKS = {
    "product": _product,
    "power": _power,
    "superscript": _power,
    "call": _decimal_commas,
    "start": _list,
}
