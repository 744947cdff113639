"""What a sentence says in words of a random term: its mean, its variance, or that it is a martingale."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set

from proofs_checks.language.tex.phrases import Phrase
from proofs_checks.language.tex.properties import Property

_TERM = re.compile(r"([A-Za-z]+)(?:_([a-z]))?")
_INDEPENDENT = (
    r"§(\d+) (?:is|are|be) (?:an? )?(?:sequence of )?(?:mutually )?(?:independent(?! of)|i \. i \. d)"
)
_MEAN = (
    r"(?:unbiased (?:\w+ )?(?:estimat\w+|sample) of (?:the \w+ )?|(?:has|have|with) (?:\w+ )?mean )§(\d+)"
    r"|\b(?:mean[ -]zero|zero[ -](?:conditional )?mean|cent(?:red|ered))\b"
)
_VARIANCE = r"\bvariances? (?:is |are )?(at most |bounded by |no (?:larger|more) than )?§(\d+)"


def independent(phrase: Phrase) -> set[str]:
    """The sequences whose terms it calls independent."""
    found = (
        each
        for each in re.finditer(_INDEPENDENT, phrase.words)
        if phrase.is_asserted(each.end(), is_plain=True)
    )
    terms = (_TERM.fullmatch(phrase.pieces[int(each[1])].sides[0].text) for each in found)
    return {term[1] for term in terms if term and term[2]}


def given_the_past(formula: str, sequences: Set[str]) -> str:
    """What is assumed of a mean of one independent term holds given the earlier terms too."""
    terms = {*re.findall(r"\b([A-Za-z]+)_([a-z]\b|\{)", formula)}
    if len(terms) != 1 or min(terms)[0] not in sequences or min(terms)[1] == "{" or "sum" in formula:
        return formula
    return formula.replace("E[", f"E_{min(terms)[1]}[")


def moments(phrase: Phrase, end: int, sequences: Set[str]) -> Iterator[Property]:
    """Those in the words before `end`. `sequences` are independent."""
    for match in re.finditer(
        rf"{_MEAN}|{_VARIANCE}|\b(super|sub)?martingale\b( difference)?", phrase.words[:end]
    ):
        subjects = re.findall(
            r"§(\d+) (?:, )?(?:which )?(?:is|are|be|has|have|denotes?)\b", phrase.words[: match.start()]
        )
        piece = phrase.pieces[int(subjects[-1])] if subjects else None
        value = phrase.pieces[int(match[1] or match[3])] if match[1] or match[3] else None
        if not (piece and (term := _TERM.fullmatch(piece.sides[0].text))) or (value and value.fault):
            continue
        if re.search(r"\b(?:of|from) an? $", phrase.words[: match.start()]):  # It is said of another term.
            continue
        name, stem, step = term[0], term[1], term[2]
        is_conditional = stem in sequences or phrase.has(r"conditional\w*|given|unbiased|martingale")
        mean = f"E_{step}" if step and is_conditional else "E"
        if "martingale" in match[0] and not step:
            continue
        if "martingale" in match[0] and not match[5]:
            sign = {"super": "<=", "sub": ">=", None: "="}[match[4]]
            text = f"E_{{{step}+1}}[{stem}_{{{step}+1}}] {sign} {name}"
        elif value and match[3]:
            text = f"{mean}[|{name} - {mean}[{name}]|^2] {'<=' if match[2] else '='} {value.sides[0].text}"
        else:
            text = f"{mean}[{name}] = {value.sides[0].text if value else 0}"
        phrase.read.append(match.span())
        yield Property(f"Draw {name}", name, match.start(), head=name, piece=piece.unlabelled())
        yield Property(f"Assume {text}", name, match.start(), piece=piece.unlabelled())
