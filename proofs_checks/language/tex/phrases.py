"""A passage as sentences, and what their wording shows whatever passage they stand in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from proofs_checks.language.document import Span
from proofs_checks.language.limits import MAX_SENTENCE_FORMULAS
from proofs_checks.language.tex import wording
from proofs_checks.language.tex.displays import Piece, pieces
from proofs_checks.language.tex.habits import Habits
from proofs_checks.language.tex.structure import Maths, Word

NAME = r"[A-Za-z][A-Za-z0-9]*'*"
_ABBREVIATIONS = {
    "eq",
    "eqs",
    "fig",
    "thm",
    "lem",
    "cf",
    "sec",
    "resp",
    "vs",
    "al",
    "as",
    "prop",
    "def",
    "ineq",
}


@dataclass(frozen=True)
class Quantifier:
    """`text` follows 'For' in a proof document."""

    name: str
    text: str
    piece: Piece | None = None


@dataclass(eq=False)
class Phrase:
    """A sentence.

    Attributes:
        words: In lower case, with §n for the nth piece and @ for a reference.
        used, read: The pieces, and the stretches of `words`, that have been put to use.
        text: The sentence as it was typed.
        lead: In a list, the words of the sentence that leads into it.
        comment: If it is a comment that speaks to us, that.
    """

    span: Span
    words: str = ""
    text: str = ""
    pieces: list[Piece] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    comment: str | None = None
    begins_paragraph: bool = False
    lead: str = ""
    used: set[Piece] = field(default_factory=set)
    read: list[tuple[int, int]] = field(default_factory=list)

    def has(self, pattern: str, start: int = 0, end: int | None = None) -> bool:
        return re.search(rf"(?<![\w-])(?:{pattern})(?![\w-])", self.words[start:end]) is not None

    def place(self, piece: Piece) -> int:
        return f"{self.words} ".index(f"§{self.pieces.index(piece)} ")

    @property
    def relations(self) -> list[Piece]:
        """Those that have not been put to use."""
        return [piece for piece in self.pieces if piece.signs and piece not in self.used]

    def is_twisted(self, start: int, end: int) -> bool:
        """Whether the words around this stretch deny it, weaken it, or make it one of two possibilities."""
        before = re.sub(r"(example|instance|g \.) ,", r"\1", self.words[:start])
        clause, after = re.split(r"[,;(] ", before)[-1], self.words[end:].strip()
        # In the hypothesis 'A whenever B', B is no hypothesis either.
        condition = re.search(r"§(\d+) (?:holds )?(?:whenever|when|if) $", before)
        conditional = condition and self.pieces[int(condition[1])]
        return bool(
            re.search(rf"(?<![\w-])(?:{wording.TWISTS_BEFORE})(?![\w-])|\bor (?:an? )?$", clause)
            or re.match(rf"(?:{wording.TWISTS_AFTER})(?![\w-])", after)
            or (conditional and conditional in self.relations)
        )

    def states(self, piece: Piece) -> bool:
        """Whether the piece can be taken as it stands for a hypothesis or a definition."""
        start = self.place(piece)
        return not self.is_twisted(start, f"{self.words} ".index(" ", start))

    def is_wholly_read(self) -> bool:
        rest = list(self.words)
        for start, end in self.read:
            rest[start:end] = " " * (end - start)
        words = re.sub(r"§\d+|@", " ", "".join(rest)).split()
        return not self.relations and all(re.fullmatch(wording.PLAIN, word) for word in words)

    def quantifiers(self) -> Iterator[Quantifier]:
        """Those after 'for all', 'at each step' and the like."""
        for match in re.finditer(rf"\b(?:{wording.QUANTIFIES}) {wording.NOUNS}(?=§)", self.words):
            listed = re.compile(rf"(?:(?P<joint>,|and|, and) {wording.NOUNS})?§(\d+) ?")
            position, is_first = match.end(), True
            while each := listed.match(self.words, position):
                piece, position = self.pieces[int(each[2])], each.end()
                shares_bound = piece.signs is self.pieces[int(each[2]) - 1].signs
                is_listed = (
                    is_first
                    or shares_bound
                    or not piece.signs
                    or piece.signs[0].text == "in"
                    or (each["joint"] == "and" and not piece.is_display)
                )
                if (
                    not is_listed
                    or (found := as_quantifier(piece)) is None
                    or not (is_first or each["joint"])
                ):
                    break
                is_first = False
                self.used.add(piece)
                yield found

    def classes(self, end: int) -> Iterator[tuple[str, str]]:
        """Each name that is said before `end` to be of a class, and the class."""
        words = self.words[:end]
        for template, pattern in wording.CLASSES:
            for match in re.finditer(pattern, words):
                words = words[: match.start()] + "_" * len(match[0]) + words[match.end() :]
                constant = self.pieces[int(match["constant"])] if "{}" in template else None
                subject = self._subject(words, match, constant)
                lead = words[: match.start()].split()[-1:]
                is_denied = self.is_twisted(*match.span()) or not all(
                    re.fullmatch(wording.LEADS_TO_CLASS, word) or "{}" in template for word in lead
                )
                if subject is None or is_denied or (constant and (constant.fault or "," in constant.text)):
                    continue
                self.read.append(match.span())
                name, value = subject.sides[0].text, constant.sides[0].text if constant else ""
                said = template.format(value if value.isidentifier() else f"({value})")
                if name.startswith("∇") or self.has(
                    r"gradients?(?: of §\d+)? (?:is|be|are)", 0, match.start()
                ):
                    name, said = name.removeprefix("∇"), said.replace("Lipschitz", "smooth")
                yield name, said

    def _subject(self, words: str, match: re.Match[str], constant: Piece | None) -> Piece | None:
        after = re.match(
            r"[ ,_]*(?:and [ ,_]*)?(?:§\d+ -\S+ )?(?:differentiable )?(?:function|objective|loss) §(\d+)",
            words[match.end() :],
        )
        after = after or (re.match(r" §(\d+)", words[match.end() :]) if "set" in match[0] else None)
        before = re.findall(r"§(\d+) (?:is|be|are|has|have)\b", words[: match.start()])
        piece = self.pieces[int(after[1] if after else before[-1])] if after or before else None
        is_name = piece is not None and re.fullmatch(rf"∇?{NAME}(_\w+)?", piece.sides[0].text)
        return piece if is_name and piece is not constant else None

    def properties(self, end: int, objective: str) -> Iterator[tuple[str, Piece]]:
        """What the words before `end` assume, and of which piece. `objective` is what is minimised."""
        words, text = self.words[:end], [piece.sides[0].text for piece in self.pieces]

        def subjects(match: re.Match[str], pattern: str) -> Iterator[Piece]:
            listed = (self.pieces[int(number)] for number in re.findall(r"§(\d+)", match[0]))
            return (piece for piece in listed if re.fullmatch(pattern, piece.sides[0].text))

        signed = (each for pattern in wording.SIGNED for each in re.finditer(pattern, words))
        for match in (each for each in signed if not self.is_twisted(*each.span())):
            self.read.append(match.span())
            sign = ">" if match["sign"] == "positive" else ">="
            for piece in subjects(match, rf"{NAME}(_\w+)?"):
                yield f"Assume {piece.sides[0].text} {sign} 0", piece
        for match in re.finditer(wording.WHOLE, words):
            yield from ((f"Integers {piece.sides[0].text}", piece) for piece in subjects(match, NAME))
        for match in (each for pattern in wording.MINIMISES for each in re.finditer(pattern, words)):
            point, function, space = (
                text[int(each)] if each else "" for each in match.group("point", "function", "space")
            )
            if point.isidentifier() and (function or objective).isidentifier() and point != objective:
                self.read.append(match.span())
                said = minimiser(point, function or objective, space if space.isidentifier() else "")
                yield from ((each, self.pieces[int(match["point"])]) for each in said)
        for match in re.finditer(wording.BOUNDED_BELOW, words):
            self.read.append(match.span(2))
            yield (
                f"Assume {text[int(match[1])]}(y') >= {text[int(match[3])]} for all y'",
                self.pieces[int(match[1])],
            )

    def drawn(self) -> Iterator[str]:
        """The terms that the wording calls random."""
        for match in re.finditer(wording.DRAWS, self.words):
            *others, last = (self.pieces[int(place)] for place in re.findall(r"\d+", match[1] or match[2]))
            for piece in (*(each for each in others if not each.signs), last):
                if not any(sign.text in ("=", ":=") for sign in piece.signs):
                    self.read.append(match.span())
                    yield piece.sides[0].text
        adapted = (self.pieces[int(place)] for place in re.findall(wording.ADAPTS, self.words))
        yield from (each.text for each in adapted if re.fullmatch(rf"{NAME}_[kt]", each.text))


def minimiser(point: str, function: str, space: str) -> Iterator[str]:
    yield from [f"Assume {point} in {space}"] * bool(space)
    yield f"Assume {function}({point}) <= {function}(y') for all y'" + f" in {space}" * bool(space)


def as_quantifier(piece: Piece) -> Quantifier | None:
    """The piece as the range of one variable: `y`, `t >= 0`, `1 <= t <= T`, `t = 1..T` or `y in X`."""
    signs, sides = [sign.text for sign in piece.signs], [side.text for side in piece.sides]
    name = sides[len(sides) == 3]
    if (
        piece.fault
        or len(sides) > 3
        or not re.fullmatch(NAME, name)
        or (signs == ["="] and ".." not in sides[1])
    ):
        return None
    if not signs or sides[-1] in ("@vectors", "@reals", "@integers"):
        return Quantifier(name, f"all {name}", piece)
    if sides[-1] in ("@naturals", "@counts"):
        return Quantifier(name, f"{name} >= {int(sides[-1] == '@naturals')}", piece)
    is_range = set(signs) <= {"<", "<=", ">", ">=", "=", "in", "!="} and "@" not in piece.text
    return Quantifier(name, piece.text, piece) if is_range else None


def phrases(items: list[Word | Maths], habits: Habits) -> list[Phrase]:
    found: list[Phrase] = []
    current: Phrase | None = None
    is_new_paragraph, lead = False, ""
    flat = [
        (part, item)
        for item in items
        for part in (pieces(item, habits) if isinstance(item, Maths) else [item])
    ]
    for place, (part, item) in enumerate(flat):
        if isinstance(part, Word) and part.kind == "list":
            lead = found[-1].words if found and part.text == "begin" else ""
            continue
        if isinstance(part, Word) and part.kind in ("label", "tail", "break", "comment"):
            if part.kind == "tail" and current and current.pieces:
                current.pieces[-1].labels.append(part.text)
            found += [Phrase(part.span, comment=part.text)] * (part.kind == "comment")
            is_new_paragraph |= part.kind == "break"
            current = None if part.kind == "break" else current
            continue
        follows_display = place > 0 and isinstance(before := flat[place - 1][1], Maths) and before.is_display
        if current is None or (
            follows_display and isinstance(part, Word) and part.text[:1].isupper() and part.kind == "word"
        ):
            found.append(current := Phrase(part.span, begins_paragraph=is_new_paragraph, lead=lead))
            is_new_paragraph = False
        if place == 0 or flat[place - 1][1] is not item or not current.text:
            typed = f"${item.text}$" if isinstance(item, Maths) else item.text
            current.text += typed if typed in ".,;:-" or current.text.endswith("-") else f" {typed}"
        if isinstance(part, Piece):
            current.words += f"§{len(current.pieces)} "
            current.pieces.append(part)
            current = None if len(current.pieces) == MAX_SENTENCE_FORMULAS else current
        elif part.kind == "reference":
            current.words += "@ "
            current.references.append(part.text)
        elif part.kind != "aside":
            current.words += f"{part.text.lower()} "
            if part.text == "." and _ends_sentence(
                current.words, flat[place + 1][0] if place + 1 < len(flat) else None
            ):
                current = None
    for phrase in found:
        phrase.words, phrase.text = phrase.words.replace(" - ", " -").strip(), phrase.text.strip()
    return found


def _ends_sentence(words: str, following: Word | Piece | None) -> bool:
    before = words.split()[-2:][0]
    is_short = (len(before) == 1 and before.isalpha()) or before in _ABBREVIATIONS
    is_lower = (
        isinstance(following, Word)
        and (following.text[:1].islower() or following.text[:1] in (",", *"0123456789"))
        and following.kind == "word"
    )
    return not is_lower and (not is_short or (isinstance(following, Word) and following.text[:1].isupper()))
