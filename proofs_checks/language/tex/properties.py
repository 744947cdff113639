"""What a sentence says of a name in words: its class, its sign, or that it is a minimiser."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass

from proofs_checks.language.document import Force
from proofs_checks.language.proofs.classes import CLASSES
from proofs_checks.language.tex import wording
from proofs_checks.language.tex.cursor import tight
from proofs_checks.language.tex.displays import Piece
from proofs_checks.language.tex.habits import Habits
from proofs_checks.language.tex.phrases import NAME, WHOLE_SPACE, Mood, Phrase

_OF_FIELDS = {
    "{}-Lipschitz": "norm({F}(y') - {F}(z')) <= {c}*norm(y' - z')",
    "{}-strongly monotone": "<{F}(y') - {F}(z'), y' - z'> >= {c}*norm(y' - z')^2",
    "monotone": "<{F}(y') - {F}(z'), y' - z'> >= 0",
}


@dataclass(frozen=True)
class Property:
    """A sentence of a proof document that is `about` a name, and its place in the paper's sentence.

    Attributes:
        head: The set that it declares.
        is_sure: Whether the words next to it leave it as it is.
    """

    text: str
    about: str
    place: int
    head: str = ""
    piece: Piece | None = None
    is_sure: bool = True

    @property
    def force(self) -> Force:
        return Force.SURE if self.is_sure else Force.PRESUMED


def properties(phrase: Phrase, end: int, habits: Habits, sets: Set[str]) -> Iterator[Property]:
    """Those in the words before `end`. `sets` are the closed convex sets that are known so far."""
    words, classes = phrase.words[:end], list(_classes(phrase, end, habits))
    yield from classes
    yield from _signs(phrase, words, habits)
    yield from _comparisons(phrase, words)
    sets = {*sets, *(each.head for each in classes if each.head)}
    yield from _members(phrase, words, sets)
    yield from _minimisers(phrase, words, habits, sets)
    for match in (
        each for pattern in wording.DIAMETERS for each in re.finditer(pattern, words) if len(sets) == 1
    ):
        phrase.read.append(match.span())
        space, bound = min(sets), _text(phrase, match[1])
        text = f"Assume norm(y' - z') <= {bound} for all y', z' with y' in {space} and z' in {space}"
        yield Property(text, bound, match.start())
    for match in re.finditer(wording.FEASIBLE, words) if len(sets) == 1 else ():
        # That the later iterates are feasible is a finding.
        if re.fullmatch(rf"{NAME}_[01]", point := _text(phrase, match[1] or match[2])):
            phrase.read.append(match.span())
            yield Property(f"Assume {point} in {min(sets)}", point, match.start())
    for match in (each for pattern in wording.CRITICAL for each in re.finditer(pattern, words)):
        point, function = _text(phrase, match["point"]), _text(phrase, match["of"])
        # Under a constraint, or with no gradient, the words mean something else.
        if point.endswith("_star") and function in habits.differentiated and not sets:
            phrase.read.append(match.span())
            yield Property(f"Assume ∇{function}({point}) = 0", point, match.start())
    for match in re.finditer(wording.BOUNDED_BELOW, words):
        if function := _subject(phrase, words, match, habits, is_set=False)[0]:
            phrase.read.append(match.span())
            space = _space_after(phrase, match.end()) or habits.domains.get(function, "")
            yield Property(lower_bound(_text(phrase, match[1]), function, space), function, match.start())
    for match in re.finditer(wording.SUBGRADIENT, words):
        phrase.read.append(match.span())
        vector, function, point = (_text(phrase, number) for number in match.groups())
        yield Property(subgradient(vector, function, point), f"{vector} {point}", match.start())


def subgradient(vector: str, function: str, point: str) -> str:
    return f"Assume {function}(y') >= {function}({point}) + <{vector}, y' - {tight(point)}> for all y'"


def lower_bound(bound: str, function: str, space: str) -> str:
    return f"Assume {function}(y') >= {bound} for all y'" + f" in {space}" * bool(space)


def minimiser(point: str, function: str, space: str) -> Iterator[str]:
    yield from [f"Assume {point} in {space}"] * bool(space)
    yield f"Assume {function}({point}) <= {function}(y') for all y'" + f" in {space}" * bool(space)


def _text(phrase: Phrase, number: str | None) -> str:
    return phrase.pieces[int(number)].sides[0].text if number else ""


def _space_after(phrase: Phrase, end: int) -> str:
    """The X of 'convex and L-smooth on X', or nothing for the whole space. It is ? if X is not a name."""
    same_subject = r"(?:(?!\b(?:is|be|are|has|let|then|where|minim\w+|attain\w+)\b)[^.;:])*?"
    match = re.compile(
        rf"{same_subject} (?:on|over)(?P<words>(?: [a-z-]+){{0,4}})(?: §(?P<space>\d+))?"
    ).match(phrase.words, end)
    if match is None or re.fullmatch(WHOLE_SPACE, space := _text(phrase, match["space"])):
        return ""
    return space if space.isidentifier() else "" if "whole space" in match["words"] else "?"


def _classes(phrase: Phrase, end: int, habits: Habits) -> Iterator[Property]:
    words, constants = phrase.words[:end], set[str]()
    for template, pattern in wording.CLASSES:
        for match in re.finditer(pattern, words):
            words = words[: match.start()] + "_" * len(match[0]) + words[match.end() :]
            constant = phrase.pieces[int(match["constant"])] if "{}" in template else None
            value = constant.sides[0].text if constant else ""
            name, between = _subject(phrase, words, match, habits, "set" in template)
            between = "" if "set" in template else between
            if not name or name == value or (constant and (constant.fault or "," in constant.text)):
                continue
            if letter := re.match("(L|mu)-", template):
                is_named = any(side.text == letter[1] for piece in phrase.pieces for side in piece.sides)
                if (
                    not (is_named and phrase.has("constants?|parameters?|modul(?:us|i)"))
                    or letter[1] in constants
                ):
                    continue
            constants.add(value)
            between = re.sub(r"\([^()]*\)|not necessarily|possibly", "", between)
            is_followed = re.match(rf"(?:{wording.FOLLOWS_CLASS})(?![a-z])", words[match.end() :].strip())
            is_sure = bool(is_followed) and not re.search(rf"\b(?:{wording.OTHER_SUBJECT})\b", between)
            if re.search("(?:ness|ity)$", match[0]):  # A noun names a class without saying that it holds.
                is_sure &= phrase.role != "text" or phrase.mood(match.start()) == Mood.SUPPOSED
            is_general = "set" not in template and re.match(wording.OF_ANY_FUNCTION, phrase.words)
            is_sure &= not (phrase.role == "text" and is_general)
            is_sure &= phrase.role != "definition" and not re.match(
                r"[^§]* respectively", words[match.end() :]
            )
            is_gradient = name.startswith("∇") or phrase.has(wording.OF_GRADIENT, 0, match.start())
            kind = template.replace("Lipschitz", "smooth") if is_gradient else template
            space = "" if "set" in kind else _space_after(phrase, match.end())
            for each in (each.removeprefix("∇") for each in _listed_with(name, phrase, match, habits)):
                for text, holds in _sentences(each, kind, value, space, each in habits.fields):
                    phrase.read.append(match.span())
                    head = each * ("set" in kind)
                    yield Property(f"Assume {text}", each, match.start(), head, is_sure=is_sure and holds)


def _listed_with(name: str, phrase: Phrase, match: re.Match[str], habits: Habits) -> list[str]:
    """The name and its fellows in 'f and g are both convex' and 'convex functions f, g'."""
    before = re.search(wording.SUBJECTS_BEFORE, phrase.words[: match.start()])
    after = re.compile(wording.SUBJECTS_AFTER).match(phrase.words, match.end())

    def nature(each: str) -> tuple[bool, ...]:
        is_function = each.removeprefix("∇") in habits.functions
        is_name = re.fullmatch(rf"∇?{NAME}(_\w+)?", each) is not None
        return is_name, is_function, each.startswith("∇"), is_function or each[:1].isupper()

    for listed in filter(None, (before, after)):
        if name in (names := [_text(phrase, number) for number in re.findall(r"\d+", listed[1])]):
            return [each for each in names if nature(each) == nature(name)]
    return [name]


def _sentences(name: str, kind: str, constant: str, space: str, is_field: bool) -> Iterator[tuple[str, bool]]:
    """Those for a class, each with whether it surely holds. On a set, only those of two points do."""
    if is_field or "monotone" in kind:
        if is_field and kind in _OF_FIELDS:
            yield f"{_OF_FIELDS[kind].format(F=name, c=f'({constant})')} for all y', z'", not space
        return
    formulas = (
        formula for each in CLASSES if each.topic == kind.removeprefix("{}-") for formula in each.formulas
    )
    for formula in (each for each in formulas if each.endswith("{z}") and space.isidentifier()):
        text = formula.format(F=name, c=f"({constant})", y="y'", z="z'")
        yield f"{text} with y' in {space} and z' in {space}", True
    yield f"{name} is {kind.format(constant if constant.isidentifier() else f'({constant})')}", not space


def _subject(
    phrase: Phrase, words: str, match: re.Match[str], habits: Habits, is_set: bool
) -> tuple[str, str]:
    """Of what a class is said, if of any name, and the words between the two.

    It is the name after it, as in 'a convex function f', or else the last before it that can have the class.
    """
    rest, lead = words[match.end() :], words[: match.start()]
    functions = habits.functions | habits.differentiated

    def named(number: str, is_subject: bool = False) -> str:
        piece = phrase.pieces[int(number)]
        name = piece.sides[0].text
        is_function = name.removeprefix("∇") in functions or piece.sides[-1].text == "@functions"
        is_fit = not is_function and name[:1].isupper() if is_set else is_function
        return name if (is_fit or is_subject) and re.fullmatch(rf"∇?{NAME}(_\w+)?", name) else ""

    after = re.match(r"(?:[ ,_]|and |§\d+ -\S+ )*((?:[a-z-]+ ){0,3})§(\d+)", rest)
    if after and not re.search(r"\b(?:with|on|over|in|of|for|where|that|is|let|then|has|at|to)\b", after[1]):
        is_noun = re.search(r"(?:function|objective|loss|set)s? $", after[1] or f"{match[0]} ")
        if (is_noun or not after[0].strip().startswith((",", "and"))) and (
            name := named(after[2], bool(is_noun))
        ):
            return name, " ".join(lead.split()[-2:])
    if (owner := re.match(r"[^§,.]* of §(\d+)", rest)) and re.search("(?:ness|ity)$", match[0]):
        return named(owner[1]), ""
    for each in reversed(
        [*re.finditer(r"§(\d+)( (?:, )?(?:which |that |to )?(?:is|be|are|has|have)\b)?", lead)]
    ):
        if phrase.pieces[int(each[1])].fault and each[2] and not named(each[1]):
            return "", ""
        is_constant = phrase.pieces[int(each[1])].signs and not named(each[1])
        if name := named(each[1], bool(each[2]) and not is_constant):
            return name, " ".join([*lead[: each.start()].split()[-2:], lead[each.end(1) :]])
    is_objective = re.search(
        r"\b(?:objective|loss|function|risk|potential|cost|it|its gradient) (?:is|be|has)\b", lead
    )
    return _objective(habits) if is_objective and not is_set and " a " not in f" {lead[:2]}" else "", lead


def _objective(habits: Habits) -> str:
    return min(habits.differentiated) if len(habits.differentiated) == 1 else ""


def _signs(phrase: Phrase, words: str, habits: Habits) -> Iterator[Property]:
    def subjects(match: re.Match[str], pattern: str) -> Iterator[Piece]:
        listed = (phrase.pieces[int(number)] for number in re.findall(r"§(\d+)", match[0]))
        return (each.unlabelled() for each in listed if re.fullmatch(pattern, each.sides[0].text))

    for match in (each for pattern in wording.SIGNED for each in re.finditer(pattern, words)):
        phrase.read.append(match.span())
        for piece in subjects(match, rf"{NAME}(_\w+)?"):
            name, sign = piece.sides[0].text, ">" if match["sign"] == "positive" else ">="
            if name not in habits.functions:
                yield Property(f"Assume {name} {sign} 0", name, match.start(), piece=piece)
    for match in re.finditer(wording.NOT_NEGATIVE, words):
        if (function := _subject(phrase, words, match, habits, is_set=False)[0]) in habits.functions:
            phrase.read.append(match.span())
            yield Property(
                lower_bound("0", function, habits.domains.get(function, "")), function, match.start()
            )
    for match in re.finditer(wording.WHOLE, words):
        for piece in subjects(match, NAME):
            yield Property(f"Integers {piece.sides[0].text}", piece.sides[0].text, match.start())


def _comparisons(phrase: Phrase, words: str) -> Iterator[Property]:
    for match in re.finditer(wording.MONOTONE, words):
        piece = phrase.pieces[int(match["term"])]
        if term := re.fullmatch(r"(\w+)_([a-z])", piece.sides[0].text):
            phrase.read.append(match.span())
            sign = "<=" if (match["way"] == "in") == bool(match["non"]) else ">="
            text = f"Assume {term[1]}_{{{term[2]}+1}} {sign} {term[0]}"
            yield Property(text, term[0], match.start(), piece=piece.unlabelled())
    for match in re.finditer(wording.BETWEEN, words):
        # Without a verb it may be 'the distance d between x and y'.
        if not (re.match(r"§\d+ (?!between)", match[0]) or _text(phrase, match[3]).isdigit()):
            continue
        phrase.read.append(match.span())
        name, low, high = (_text(phrase, match[group]) for group in (1, 3, 4))
        yield Property(
            "Assume " + (" < " if match[2] else " <= ").join([low, name, high]), name, match.start()
        )
    for match in re.finditer(wording.COMPARED, words):
        name, bound = _text(phrase, match["term"]), _text(phrase, match["bound"])
        # After 'of' or 'at', the name is not what is compared.
        if re.fullmatch(NAME, name) and not re.search(r"\b(?:of|at|to|in|on) $", words[: match.start()]):
            phrase.read.append(match.span())
            yield Property(f"Assume {name} {'<=' if match['below'] else '>='} {bound}", name, match.start())


def _members(phrase: Phrase, words: str, sets: Set[str]) -> Iterator[Property]:
    for match in re.finditer(wording.WITHIN, words):
        listed = [
            phrase.pieces[int(each)] for each in re.findall(r"\d+", f"{match['names']} {match['more']}")
        ]
        is_object = re.search(r"\b(?:of|at|to|in|on) $", words[: match.start()]) is not None
        space = _text(phrase, match["space"])
        if re.fullmatch(r"[A-Z]\w*|[(\[][^,]*, [^,]*[)\]]", space) and not re.fullmatch(WHOLE_SPACE, space):
            for name in (each.text for each in listed[is_object:] if each.text.isidentifier()):
                phrase.read.append(match.span())
                yield Property(f"Assume {name} in {space}", name, match.start())
    for match in re.finditer(wording.IN_ALL_SETS, words) if len(sets) == 2 else ():
        if (name := _text(phrase, match[1] or match[2])).isidentifier():
            phrase.read.append(match.span())
            yield from (Property(f"Assume {name} in {each}", name, match.start()) for each in sorted(sets))


def _minimisers(phrase: Phrase, words: str, habits: Habits, sets: Set[str]) -> Iterator[Property]:
    """Also a least value, which is read as a lower bound."""
    patterns = (*wording.MINIMISES, *wording.LEAST_VALUES)
    for match in (each for pattern in patterns for each in re.finditer(pattern, words)):
        earlier = (_text(phrase, number) for number in re.findall(r"§(\d+)", words[: match.start()])[::-1])
        subject = next((name for name in earlier if name in habits.functions), _objective(habits))
        point, function = _text(phrase, match["point"]), _text(phrase, match["function"]) or subject
        is_value = match.re.pattern in wording.LEAST_VALUES
        if not (point.isidentifier() and function.isidentifier()) or point in habits.functions | sets:
            continue
        if re.search(r"_[a-z]$", point) or (is_value and point in habits.vectors):
            continue
        piece, named = phrase.pieces[int(match["point"])], _text(phrase, match["space"])
        is_member = [sign.text for sign in piece.signs] == ["in"] and piece.sides[1].text.isidentifier()
        space = named or (piece.sides[1].text if is_member else habits.domains.get(function, ""))
        # Where the paper has a set and the sentence names none, it is not clear which minimum is meant.
        is_sure = bool(space) or not sets or (len(sets) == 1 and not match["function"])
        is_sure &= bool(space or sets) or _space_after(phrase, match.end()) != "?"
        is_sure &= not re.match(wording.OF_ANOTHER, words[match.end() :])
        space = "" if re.fullmatch(WHOLE_SPACE, space) else space or min(sets, default="")
        phrase.read.append(match.span())
        for text in [lower_bound(point, function, space)] if is_value else minimiser(point, function, space):
            yield Property(text, point, match.start(), is_sure=is_sure)
