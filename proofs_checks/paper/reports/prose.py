"""The ledger's sentences as HTML: their powers, indices and Greek letters typeset, and their ids as links."""

import re
from collections.abc import Container

from markupsafe import Markup, escape

from proofs_checks.language.names import GREEK

_SYMBOLS = {name: letter for letter, name in GREEK.items()}
_SYMBOLS |= {
    "eps": "ε",
    "sqrt": "√",
    "<=": "≤",
    ">=": "≥",
    "!=": "≠",
    "+-": "±",
    "-": "−",
    " = ": "\xa0=\xa0",
}
_PARTS = re.compile(
    r"""(?P<id>\b[a-z][a-z-]+\.[a-z][a-z0-9-]*[a-z0-9])
    | (?P<script>[\^_]) (?: \((?P<long>(?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\) | (?P<short>[A-Za-z0-9]+) )
    | [A-Za-z]+-[A-Za-z]{2,} | [A-Za-z]+ | [<>!]= | \+- | [ ]=[ ] | .""",
    re.VERBOSE | re.DOTALL,
)


def prose(sentence: str, anchors: Container[str]) -> Markup:
    """An id becomes a link if it is among the page's `anchors`."""

    def typeset(part: re.Match[str]) -> str:
        if part["id"] and part["id"] in anchors:
            return Markup('<a href="#{0}">{0}</a>').format(part["id"])
        if part["script"]:
            tags = "<sup>{}</sup>" if part["script"] == "^" else "<sub>{}</sub>"
            return Markup(tags).format(prose(part["long"] or part["short"] or "", anchors))
        return escape(_SYMBOLS.get(part[0], part[0]))

    return Markup(_PARTS.sub(typeset, sentence))
