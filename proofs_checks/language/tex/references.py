"""Which passages of a paper belong together: a proof and its result, or a result and what it cites."""

from __future__ import annotations

import re
from collections.abc import Sequence

from proofs_checks.language.tex.phrases import Phrase
from proofs_checks.language.tex.structure import Passage, Word

_NUMBERED = r"\bassumptions? (?!\d \. \d|\d \d)((?:(?:\d|[,()-]+|and|to) ?)+)"
_RANGE = r"[@\d] ?(?:\) )?(?:-+ ?|to |through )+(?:\( )?(?:@|[a-z]?\d)"
_PREMISES = "(?:hypothes[ie]s|assumptions|conditions|setting|setup|notation)"
_AS_IN = rf"(?:{_PREMISES} (?:of|in|as in|as for)|as in) (?:the )?(?:\S+ )?@"
_AS_BEFORE = rf"(?:same|above|previous|these) {_PREMISES}|{_PREMISES} of the (?:previous|preceding|last) \w+"


def results_of_proofs(passages: Sequence[Passage]) -> dict[Passage, Passage]:
    """For each proof its result: the one that its heading names, or else the last before it."""
    results = [each for each in passages if each.role == "result"]
    found: dict[Passage, Passage] = {}
    latest: dict[Passage | None, Passage] = {}
    for place, passage in enumerate(passages):
        if passage.role == "result":
            latest[passage.parent] = passage
        elif passage.role == "proof":
            labels = _labels(passage, passages[place - 1])
            named = [
                each for each in results if labels & {*each.labels} or each.restates == passage.restates != ""
            ]
            fitting = named or _unnamed(passage, latest.get(passage.parent), results, found)
            found |= {passage: fitting[0]} if len(fitting) == 1 else {}
    return found


def _labels(proof: Passage, before: Passage) -> set[str]:
    """Those in its heading, in an opening '(of Theorem 1)', or in a 'we now prove Theorem 1' before it."""
    for items, pattern in (
        (proof.heading, r"@\S+"),
        (proof.items, r"^(?:\( )?of \w+ @\S+"),
        (before.items * (before.role == "text"), r"\b(?:prove|proof of) \w+ @\S+ [.:]$"),
    ):
        words = (each for each in items if isinstance(each, Word) and each.kind in ("word", "reference"))
        text = " ".join(f"@{each.text}" if each.kind == "reference" else each.text.lower() for each in words)
        if labels := {each.partition("@")[2].split()[0] for each in re.findall(pattern, text)}:
            return labels
    return set()


def _unnamed(
    proof: Passage, last: Passage | None, results: list[Passage], found: dict[Passage, Passage]
) -> list[Passage]:
    """The last result, unless the heading is such as 'Proof of Theorem 2'."""
    if last is None:
        return []
    kinds = {each.title.lower() for each in results} & {item.text.lower() for item in proof.heading}
    waiting = [each for each in results[: results.index(last) + 1] if each not in found.values()]
    fitting = [each for each in waiting if (each.title.lower() in kinds if kinds else each is last)]
    number = "".join(item.text for item in proof.heading if item.text.isdigit() or item.text == ".").strip(
        "."
    )
    if len(fitting) > 1 and number:  # Results are counted by their kind, or all together.
        alike = [each for each in results if each.title.lower() in kinds]
        places = (row[int(number) - 1 : int(number)] for row in (alike, results) if number.isdigit())
        return [*{each: None for row in places for each in row if each in fitting}]
    return [last] if last in fitting else fitting


def cited(statement: list[Phrase], others: Sequence[Passage]) -> list[Passage]:
    """Those of the passages that the sentences refer to, by label or, for assumptions, by number."""
    numbers = (str(place) * (each.role == "assumption") for place, each in enumerate(others, start=1))
    names = [{*each.labels, number} for each, number in zip(others, numbers, strict=True)]
    return [others[place] for place in _places(statement, names)]


def uncited_items(statement: list[Phrase], items: Sequence[tuple[str, ...]]) -> set[tuple[str, ...]]:
    """Where a result names some items of a list of hypotheses, as in 'under (A1) and (A3)', the others."""
    places = _places(statement, [{name for name in each if len(name) > 1} for each in items])
    return {each for place, each in enumerate(items) if places and place not in places}


def _places(statement: list[Phrase], names: Sequence[set[str]]) -> list[int]:
    """Those of the things, each with its names, that the sentences refer to one by one or as a range."""
    found: list[int] = []
    for phrase in statement:
        numbers = re.findall(r"\d", " ".join(re.findall(_NUMBERED, phrase.words)))
        typed = {*phrase.references, *re.findall(r"\b[a-z]\d\b", phrase.words), *numbers}
        places = [place for place, each in enumerate(names) if each & typed]
        is_range = len(places) > 1 and re.search(_RANGE, phrase.words)
        found += range(places[0], places[-1] + 1) if is_range else places
    return found


def inherited(statement: list[Phrase], earlier: Sequence[Passage]) -> list[Passage]:
    """The earlier results whose hypotheses a statement takes over."""
    named = cited([phrase for phrase in statement if phrase.has(_AS_IN)], earlier)
    is_as_before = any(phrase.has(_AS_BEFORE) and not phrase.references for phrase in statement)
    return named or [*earlier[-1:]] * is_as_before
