"""Terms as MathML. Browsers break no line in a formula, so each is cut into pieces that wrap like words."""

from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring, tostring

from latex2mathml.converter import convert
from markupsafe import Markup

from proofs_checks.language.latex import to_latex
from proofs_checks.language.terms import Term

# In characters. A bracket too wide for a phone may break, and so may a fraction or cases too wide for paper.
_WIDEST = {"mrow": 24, "msup": 24, "mfrac": 50, "mtable": 60}
_BREAK_BEFORE = {*"+−=≠<≤>≥⟹∣/·", "and", "or"}
_TALL = ("mfrac", "msubsup", "mtable", "msqrt")


@lru_cache(maxsize=4096)
def typeset(term: Term) -> Markup:
    row = fromstring(convert(to_latex(term), xmlns=""))[0]
    _tidy(row)
    pieces = [Element("math", displaystyle="true")]
    for element in _opened(row):
        if _may_break(pieces[-1], element):
            pieces.append(Element("math", displaystyle="true"))
        pieces[-1].append(element)
    return Markup("<wbr>".join(tostring(piece, encoding="unicode") for piece in pieces))


def _tidy(parent: Element) -> None:
    """Gives each symbol the role that decides its spacing, where the converter guesses another."""
    is_tall = any(each.tag in _TALL for each in parent.iter())
    previous = None
    for element in parent:
        _tidy(element)
        text = element.text or ""
        if len(element) > 1 and all(letter.get("mathvariant") == "normal" for letter in element):
            word = "".join(element.itertext())
            element.clear()
            element.tag, element.text = "mi", word
        elif element.tag == "mi" and text in (":", "⟹"):
            element.tag, element.attrib = (
                "mo",
                {"lspace": "0.1em" if text == ":" else "0.6em", "rspace": "0.6em"},
            )
        elif element.tag == "mo" and text.isalpha():
            element.tag = "mi"
        if element.get("fence"):
            element.attrib = {"form": element.attrib["form"], "stretchy": "true" if is_tall else "false"}
        elif text == "/":
            element.attrib = {"lspace": "0", "rspace": "0"}
        elif element.tag == "mo" and text in _BREAK_BEFORE:
            is_sign = previous is None or (previous.tag == "mo" and previous.get("form") != "postfix")
            element.set("form", "prefix" if is_sign else "infix")
        previous = element


def _width(element: Element) -> int:
    if element.tag == "mfrac":
        return max(map(_width, element))
    if element.tag == "mtable":
        return sum(max(map(_width, column)) for column in zip(*element, strict=True))
    return len(element.text or "") + sum(map(_width, element))


def _opened(row: Element) -> Iterator[Element]:
    """The row's elements, with those that are too wide spread out in their parts."""
    for element in row:
        if element.get("stretchy"):
            element.set("stretchy", "false")
        shape = "mtable" if element.find("mtable") is not None else element.tag
        if shape not in _WIDEST or _width(element) <= _WIDEST[shape]:
            yield element
        elif shape == "mtable":
            (then, condition), (otherwise, word) = element[1]
            yield from (_bracket("("), *_opened(then), _operator(",", "infix"), *_opened(condition))
            yield from (_operator(";", "infix"), *_opened(otherwise), _operator(",", "infix"), *word)
            yield _bracket(")")
        elif shape == "mrow":
            yield from _opened(element)
        elif shape == "mfrac":
            top, bottom = element
            yield from (_bracket("("), _bracket("("), *_opened(top), _bracket(")"), _operator("/", "infix"))
            yield from (_bracket("("), *_opened(bottom), _bracket(")"), _bracket(")"))
        elif element[0].tag == "mrow":
            *start, element[0] = _opened(element[0])  # The exponent stays on the closing bracket.
            yield from (*start, element)
        else:
            yield element


def _operator(text: str, form: str) -> Element:
    element = Element("mo", form=form, stretchy="false")
    element.text = text
    return element


def _bracket(text: str) -> Element:
    return _operator(text, "prefix" if text == "(" else "postfix")


def _may_break(piece: Element, following: Element) -> bool:
    """Before an operator, after a comma or a colon, and between the factors of a long product."""
    if len(piece) == 0 or following.get("form") == "postfix":
        return False
    if following.text in _BREAK_BEFORE:
        return following.get("form") != "prefix"
    return piece[-1].text in (",", ":", ";") or (piece[-1].tag == "mspace" and _width(piece) > 6)
