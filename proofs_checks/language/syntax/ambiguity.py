"""Spellings at which a reader could hesitate. Each is refused, with the ways to say it clearly.

Some names are sound only if the text around uses them plainly as variables, as `lr` in `2 lr`. Those get a
`doubt`, which `confusions` settles.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from proofs_checks.language.errors import Misreading
from proofs_checks.language.syntax.tree import Node
from proofs_checks.language.syntax.vocabulary import (
    ABSENT,
    FUNCTIONS,
    NOUNS,
    PROSE,
    RANGES,
    VARIABLE_FUNCTIONS,
    is_symbol,
)

Findings = Iterator[tuple[Node, str]]

_TAG = r"[(\[](?:[\w.]*\d[\w.']*|\w+|\*+|[†‡⋆∗★]+|\d+(?:[-–,] ?\d+)+|(?i:eq|lemma|theorem|by)\b[^()]*)[)\]]"
_LAST_TAG = re.compile(rf"(?<=[\w)\]|‖.,'])(?<! in)\s+({_TAG})[\s.,;]*$")
_OPERATOR_LETTERS = {"E": "E[...] for a mean", "Sigma": "sum(term, t, first, last)", "Delta": "one name"}
_OPERATOR_LETTERS |= {"Pi": "prod(term, t, first, last)", "Gamma": "Gamma(...)", "O": "a named constant"}


def refuse_ambiguity(tree: Node, text: str) -> bool:
    """Raises `Misreading`, or says whether a name has a doubt."""
    is_doubted = False
    for node in tree.walk():
        if node.kind in _CHECKS:
            for place, message in _CHECKS[node.kind](node, text):
                raise Misreading(place.start, message)
        elif node.kind == "name" and node.text in FUNCTIONS and node.text not in VARIABLE_FUNCTIONS:
            node.doubt = (
                f"{node.text} is a function; write {node.text}(...), or give the variable another name"
            )
        is_doubted |= bool(node.doubt)
    return is_doubted


def explained(fault: Misreading, text: str) -> Misreading:
    """A text that does not parse may end in a tag, or hold a number with commas: that is then the cause."""
    for number in re.finditer(r"(?<![\w.])\d+(,\d+)+", text):
        if number.start() < fault.position <= number.end():
            return Misreading(number.start(), _without_commas(number[0]))
    if (tag := _LAST_TAG.search(text)) and fault.position >= tag.start():
        return Misreading(tag.start(1), f"{tag[1]} reads as an equation number or a tag; remove it")
    return fault


def _product(node: Node, text: str) -> Findings:
    for i, (left, right) in enumerate(pairwise(node.args)):
        if node.signs[i] == "":
            yield from _words(left, right, text)
            yield from _tags(left, right, text)
            yield from _side_by_side(left, right, text)
            if i > 0 and node.signs[i - 1] == "/":
                top, a, b = text[node.start : node.args[i - 1].end], left.source(text), right.source(text)
                yield left, f"write ({top}/{a})*{b} or {top}/({a}*{b})"
        elif node.signs[i] == "/":
            if unit := re.fullmatch(r"(.*)\^ ?([-−]?1)", left.source(text)):
                yield (
                    left,
                    f"write {unit[1]}^({unit[2]}/{right.source(text)}) or ({unit[0]})/{right.source(text)}",
                )
            if right.kind == "name" and re.match(r"d[a-zA-Z]?/d[a-z]\b", text[left.start : right.end]):
                left.doubt = right.doubt = "derivatives are not read"
        elif right.kind == "signed" and re.fullmatch(r"[*∗]\s+", text[left.end : right.start]):
            yield left, "this * may be a star on a name; write x_star, or brackets around the signed factor"


def _words(left: Node, right: Node, text: str) -> Findings:
    """A word beside a term may be a function, a unit or prose."""
    for word in (_base(left), _base(right)):
        if word.kind != "name":
            continue
        name, is_first = word.text, word is _base(left)
        stem = name.partition("_")[0]
        if name.lower() in PROSE:
            yield word, f"'{name}' reads as a word; state conditions as assumptions, and join them with 'and'"
        elif stem in RANGES and stem != name and is_first and not is_symbol(stem):
            yield word, f"write {stem}_{{t=1}}^T with both limits, or {name}*... for a product"
        elif stem in FUNCTIONS and stem not in ("gamma", "Gamma") and is_first:
            yield word, f"write {name}(...) for the function, with brackets"
        elif stem in ABSENT:
            word.doubt = f"{name} is not a variable here: {ABSENT[stem]}"
        elif stem in _OPERATOR_LETTERS and is_first and (stem != "Delta" or word.end == right.start):
            word.doubt = f"write {_OPERATOR_LETTERS[stem]}, or {name}*... for a product"
        elif stem in VARIABLE_FUNCTIONS and is_first and right.kind == "group":
            word.doubt = f"write {name}(...)^2 for a power of the function, or put in a * for a product"
        elif not is_symbol(name) and name not in NOUNS and name != "pi" and "_" not in name:
            word.doubt = (
                f"'{name}' may be a word, a unit or a function; remove it, or put in a * for a product"
            )


def _tags(left: Node, right: Node, text: str) -> Findings:
    """Nobody brackets a lone number or name to multiply by it."""
    gap, advice = (
        text[left.end : right.start],
        "reads as an equation number or a tag; remove it, or put in a *",
    )
    is_last = not text[right.end :].strip(" .,;")
    if right.kind in ("group", "tuple"):
        tag = right.source(text)
        if _is_lone(right) and _base(left).kind == "name" and right.args[0].kind == "name":
            yield left, f"write {_base(left).source(text)}{tag} for a function, or put in a * for a product"
        is_tag = re.fullmatch(_TAG, tag) is not None
        if gap and (is_tag or (is_last and gap != " ")):
            yield right, f"{tag} {advice}"
        if (
            is_tag
            and is_last
            and right.args[0].kind == "number"
            and not _is_lone(left)
            and left.kind != "number"
        ):
            yield right, f"{tag} {advice}"
    if gap and left.kind == "group" and re.fullmatch(_TAG, left.source(text)):
        yield left, f"{left.source(text)} {advice}"
    if gap and left.kind == "number" and left.text.endswith("."):
        yield left, f"{left.text} {advice}"


def _side_by_side(left: Node, right: Node, text: str) -> Findings:
    a, b, last, touches = left.source(text), right.source(text), _rightmost(left), left.end == right.start
    if left.kind == "number" and re.match(r"\d{3}(?!\d)", b):
        yield right, f"a number has no spaces; write {a}{b}, or {a}*{b} for a product"
    if left.kind == "name" and a in ABSENT:
        yield left, f"{a} is not a variable here: {ABSENT[a]}"
    if b[0].isnumeric() or b[0] == ".":
        yield right, f"write {a}*{b} for a product; a power takes ^, and a number has no spaces"
    if left.kind == "number" and (
        left.text == "0" or (left.text == "1" and not touches and right.kind == "name")
    ):
        yield right, f"write 'and' between two relations, or {a}*{b} for a product"
    if left.kind == "number" and touches and re.match(r"[xX]10\b", b):
        yield right, f"write {a}*{b[1:]}"
    if last.kind == "root" and last.args[0].kind in ("name", "number"):
        radicand = last.args[0].source(text)
        yield last, f"write sqrt({radicand})*{b} or sqrt({radicand}*{b})"
    if touches and b[0].isalpha() and (exponent := re.fullmatch(r"(.*(?:\^|\*\*)) ?([-−]?[\w.]+)", a)):
        yield right, f"write {a}*{b} or {exponent[1]}({exponent[2]}*{b})"
    if (
        left.kind == "call"
        and left.signs != ("(",)
        and right.kind == "group"
        and left.args[0].kind == "number"
    ):
        yield left, "write a root as x^(1/3), a logarithm as log(x)/log(b), or put in a * for a product"
    if left.kind == "power" and (raised := _unbracketed(left.args[1])).text == "T":
        raised.doubt = "a transpose is not read; write <u, v> for an inner product, or put in a * for a power"


def _base(node: Node) -> Node:
    while node.kind in ("signed", "power"):
        node = node.args[0]
    return node


def _rightmost(node: Node) -> Node:
    while node.kind in ("signed", "power"):
        node = node.args[-1]
    return node


def _unbracketed(node: Node) -> Node:
    return node.args[0] if node.kind == "group" else node


def _is_lone(node: Node) -> bool:
    return node.kind == "group" and node.args[0].kind in ("name", "number")


def _addition(node: Node, text: str) -> Findings:
    first = node.args[0]
    if _is_lone(first) and first.args[0].kind == "number" and re.match(r"\s+[-−+]\S|\s\s", text[first.end :]):
        yield first, f"{first.source(text)} reads as an equation number or a tag; remove it, or its brackets"
    for left, right in pairwise(node.args):
        if re.match(r"\s*\+[-−]\s", text[left.end : right.end]):
            yield right, "this may mean ±; state the two cases apart, or write one sign"


def _chain(node: Node, text: str) -> Findings:
    """Two relations that only space parts would run together into a product."""
    for side in node.args[1:-1]:
        for product in (side, *side.args) if side.kind == "addition" else (side,):
            for sign, (left, right) in zip(product.signs, pairwise(product.args), strict=False):
                if product.kind == "product" and not sign and text[left.end : right.start] not in ("", " "):
                    yield right, "write 'and' between two relations, or a * between two factors"


def _group(node: Node, text: str) -> Findings:
    opening = text[node.start : node.start + 1]
    is_script = text[: node.start].rstrip().endswith(("^", "**"))
    if opening in ("[", "{") and node.args[0].kind == "name" and not is_script:
        yield (
            node,
            f"{node.source(text)} may be a whole or a fractional part; write floor(...), or no brackets",
        )


def _power(node: Node, text: str) -> Findings:
    base, exponent = node.args
    if base.kind == "root" and base.args[0].kind in ("name", "number"):
        inside, raised = base.args[0].source(text), text[base.end : node.end]
        yield node, f"write sqrt({inside}){raised} or sqrt({inside}{raised})"
    if exponent.kind == "signed" and re.match(r"\^\S\s", text[exponent.start - 1 : exponent.end]):
        yield exponent, "write max(x, 0) for a positive part, or put the exponent in brackets"


def _without_commas(number: str) -> str:
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", number):
        return f"a number has no commas; write {number.replace(',', '')}, or a space between two items"
    return f"write {number.replace(',', '.', 1)} for a decimal, or {number.replace(',', ', ')} for two items"


def _commas(node: Node, text: str) -> Findings:
    """`max(0,5)` has one reading, since max needs two arguments; `max(x, 0,5)` has two."""
    op, items = FUNCTIONS.get(node.text), node.args[node.kind == "interval" :]
    for left, right in pairwise(items):
        if not (text[left.end - 1].isdigit() and (rest := re.match(r"(,\d+)+(?![\d.])", text[left.end :]))):
            continue
        if not (whole := re.search(r"(?<![\w.])\d+$", left.source(text))):
            continue
        is_counted = node.kind == "interval" or op in ("inner", "if", "binomial")
        is_counted |= node.kind == "call" and (op is None or (op in ("min", "max") and len(items) == 2))
        is_counted |= node.kind == "call" and bool(
            re.fullmatch(r"\d+(,\d+){2,}", text[items[0].start : items[-1].end])
        )
        if not is_counted or re.search(r",0\d", rest[0]):
            yield right, _without_commas(whole[0] + rest[0])


def _list(node: Node, text: str) -> Findings:
    yield from _commas(node, text)
    relations = [item for item in node.args if item.kind != "name"]
    for left, right in pairwise(relations):
        if left.kind == right.kind == "chain" and _may_share_bounds(left, right):
            yield right, "this comma may part two relations or two variables; join whole relations with 'and'"
        if (left.kind in ("implies", "iff")) != (right.kind in ("implies", "iff")):
            yield right, "it is not clear how far => reaches over this comma; write 'and', with brackets"
        bound = {name.text for name in left.indices} if left.kind == "forall" else set()
        if right.kind != "forall" and any(part.text in bound for part in right.walk()):
            yield right, "it is not clear whether forall reaches over this comma; write 'and'"


def _may_share_bounds(left: Node, right: Node) -> bool:
    """As in `0 < a, b < 1` and `0 < |a|, |b| < 1`."""
    last, first = left.args[-1], right.args[0]
    if [part.text for part in last.walk()] == [part.text for part in first.walk()]:
        return False
    if last.kind == first.kind == "name":
        return True
    is_one_way = left.signs[-1][0] == right.signs[0][0] != "="
    return is_one_way and left.args[0].kind in ("number", "signed") and last.kind == first.kind != "number"


_CHECKS = {"product": _product, "addition": _addition, "chain": _chain, "group": _group, "power": _power}
_CHECKS |= {"call": _commas, "tuple": _list, "interval": _commas, "list": _list}
