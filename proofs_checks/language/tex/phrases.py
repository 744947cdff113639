"""A passage as sentences, and what their wording shows whatever passage they stand in."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from proofs_checks.language.document import Force, Span
from proofs_checks.language.errors import certain
from proofs_checks.language.limits import MAX_SENTENCE_PARTS
from proofs_checks.language.tex import english, wording
from proofs_checks.language.tex.displays import Piece, pieces
from proofs_checks.language.tex.habits import Habits
from proofs_checks.language.tex.structure import Maths, Word

NAME = r"[A-Za-z][A-Za-z0-9]*'*"
WHOLE_SPACE = r"R(_bb|_bold)?(\^\w+)?"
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
_CLASS_WORDS = re.compile(r"-?\b(?:(?:strongly|weakly)[ -])?(?:convex|concave|smooth|lipschitz)\b")


class Mood(Enum):
    """What a sentence does with a formula. One that only sets up may bound a parameter, but no more."""

    STATED = auto()
    SET_UP = auto()
    SUPPOSED = auto()
    INFERRED = auto()
    ANNOUNCED = auto()


_MOODS = {
    Mood.ANNOUNCED: wording.ANNOUNCES,
    Mood.INFERRED: f"{wording.INFERS}|{wording.DERIVES}",
    Mood.SUPPOSED: wording.DEMANDS,
    Mood.SET_UP: r"we (?:\w+ )?(?:take|choose|pick|set|put|use|run|keep|restrict|confine)",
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
        claimed: Its conclusions, or its steps.
        is_cut: Whether it is part of one that is past the limit. Nothing in it is then in force.
        is_presumed: Whether some of it was taken for counterexamples alone.
        bound: The stretches of `words` that bring in a quantifier.
        ranges: Those quantifiers.
        role: That of its passage.
        tags: The name and the labels of its item in a list, such as a1.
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
    claimed: list[Piece] = field(default_factory=list)
    is_presumed: bool = False
    is_cut: bool = False
    bound: list[tuple[int, int]] = field(default_factory=list)
    ranges: list[Quantifier] = field(default_factory=list)
    role: str = "text"
    tags: list[str] = field(default_factory=list)

    def unused(self, role: str) -> Phrase:
        return replace(
            self, role=role, used=set(), read=[], claimed=[], bound=[], ranges=[], is_presumed=False
        )

    def has(self, pattern: str, start: int = 0, end: int | None = None) -> bool:
        return re.search(rf"(?<![\w-])(?:{pattern})(?![\w-])", self.words[start:end]) is not None

    def place(self, piece: Piece) -> int:
        return f"{self.words} ".index(f"§{self.pieces.index(piece)} ")

    @property
    def relations(self) -> list[Piece]:
        """Those that have not been put to use."""
        return [piece for piece in self.pieces if piece.signs and piece not in self.used]

    @property
    def letters(self) -> frozenset[str]:
        """Those outside what it claims."""
        sides = (side for piece in self.pieces if piece not in self.claimed for side in piece.sides)
        return frozenset(letter for side in sides for letter in side.notes.letters)

    def is_limit(self, piece: Piece) -> bool:
        """Whether it is the `T \\to \\infty` of 'as T tends to infinity'."""
        is_arrow = [sign.text for sign in piece.signs] == ["to"]
        return is_arrow and re.search(r"\b(?:as|when|for) $", self.words[: self.place(piece)]) is not None

    def _around(self, start: int) -> tuple[str, str]:
        """The words that govern a place, and those after it up to a claim, in the form of `english`."""
        inferences = (mark.start() for mark in re.finditer(rf"\b(?:{wording.INFERS})\b", self.words))
        ends = [*inferences, *map(self.place, self.claimed)]
        starts = (f"{self.words} ".index(" ", self.place(each)) for each in self.claimed)
        first = max((each for each in starts if each <= start), default=0)
        last = min((each for each in ends if each > start), default=len(self.words))
        # In a result a class is one more hypothesis. Elsewhere it may confine, as in 'for convex functions'.
        known = "set" if self.role == "result" else "class"
        words = _CLASS_WORDS.sub(lambda match: known.ljust(len(match[0])), self.words)
        for begin, end in self.bound:
            words = words[:begin] + "for".ljust(end - begin) + words[end:]
        before, after = (
            re.sub(r"§(\d+)", lambda match: "=" if self.pieces[int(match[1])].signs else "§", part)
            for part in (words[first:start], words[start:last])
        )
        if self.claimed or (self.role == "result" and re.fullmatch(r"if [^.]* then [^§]*", self.words)):
            opening = "where" if re.search(wording.OF_EQUALITY, before) else "; suppose"
            before, after = (re.sub(wording.CONDITIONS, opening, part) for part in (before, after))
        lead = re.sub(r"§\d+", "§", self.lead).rstrip(" .:") + " : " if self.lead else ""
        return english.governing(lead + before), after

    def mood(self, start: int) -> Mood:
        """By the last word before the place that shows one."""
        before, after = self._around(start)
        moods = dict(_MOODS)
        if self.role in ("result", "assumption"):
            before = re.sub(r"\bthen\b", "", before)
            moods |= {Mood.ANNOUNCED: "(?!)", Mood.SET_UP: wording.RESTRICTS}
        marks = [
            (match.end(), mood)
            for mood, pattern in moods.items()
            for match in re.finditer(rf"(?<![\w-])(?:{pattern})(?![\w-])", before)
        ]
        end, mood = max(marks, key=lambda mark: mark[0], default=(0, Mood.STATED))
        if mood == Mood.SUPPOSED and re.search(wording.NEW_CLAUSE, before[end:]):
            return Mood.SET_UP
        if not marks and re.match(wording.IS_SUPPOSED, after):
            return Mood.SUPPOSED
        is_set_up = not marks and re.search(rf"\b(?:{wording.RESTRICTS})\b", before)
        return Mood.SET_UP if is_set_up and not self.has(wording.ANNOUNCES) else mood

    def is_claimed(self, start: int) -> bool:
        return self.mood(start) in (Mood.INFERRED, Mood.ANNOUNCED)

    def ends_with(self, piece: Piece) -> bool:
        """Whether its clause only leads up to the piece, as in 'the step size is §'."""
        before, after = self._around(self.place(piece))
        is_led = re.search(wording.LEADS_TO_VALUE, before)
        return bool(is_led and re.match(r"= ?(?:$|[.,;(]|(?:for|with|where|and|at|in|throughout)\b)", after))

    def force(self, start: int, is_plain: bool = False) -> Force:
        """That of a hypothesis there. Unknown words in running text may disown it in some unlisted way."""
        before, is_running = self._around(start)[0], self.role in ("text", "heading")
        if not self.is_unopposed(start, is_plain):
            return Force.PRESUMED
        if self.is_claimed(start):
            is_announced = is_running and re.search(rf"\b(?:{wording.ANNOUNCES})\b", before)
            return Force.PRESUMED if is_announced else Force.LIKELY
        return Force.LIKELY if is_running and not english.is_understood(before) else Force.SURE

    def is_asserted(self, start: int, is_plain: bool = False) -> bool:
        """Whether the wording lays down what stands there, just as it is."""
        return self.is_unopposed(start, is_plain) and not self.is_claimed(start)

    def is_unopposed(self, start: int, is_plain: bool) -> bool:
        """What `is_plain`, such as the sign of a constant, is not touched by a later part of the sentence."""
        if self.is_cut:
            return False
        before, after = self._around(start)
        is_arrow = re.search(r"\\(?:implies|(?:R|Longr)ightarrow)", self.text) is not None
        implications = re.finditer(rf"§\d+ (?:implies{'|, hence' * is_arrow}) (?:that )?(§)", self.words)
        if any(start in (each.start(), each.start(1)) for each in implications):
            return False
        if self.role == "text" and self.has(wording.IN_PASSING):
            return False
        if self.role not in ("assumption", "result") and english.is_remarked_on(after):
            return False
        return english.is_straight(before, is_plain) and english.is_unqualified(after, is_plain)

    def may_hold(self, start: int, is_sole: bool = False) -> bool:
        """Whether what stands there may be in force, so that a counterexample should meet it.

        If it `is_sole`, as the only definition of a name is, a condition in mere words does not touch it.
        """
        if self.is_cut:
            return False
        before, after = self._around(start)
        before = re.sub(r"^(?:if|when)\b[^=§,]*,", "", before) if is_sole else before
        clause = re.split(r"[,;(] ", before)[-1] + " " + re.split(r" (?:[,;)]|and\b)", after)[0]
        is_denied = re.search(rf"\b(?:{wording.DENIES})\b", clause)
        is_open = re.search(rf"\b(?:{wording.LEAVES_OPEN})\b", f"{before} {clause}")
        return not (is_denied or is_open or (self.role == "text" and english.is_of_others(before)))

    def may_be_supposed(self, start: int) -> bool:
        """The authors' own 'assume' may govern it, whatever else stands between."""
        is_own = self.has(r"(?:^|, |and |we (?:also |further )?)(?:assume|suppose|let)", 0, start)
        return (self.may_hold(start) or is_own) and not self.is_claimed(start)

    def _unread_words(self) -> str:
        rest = list(self.words)
        for start, end in self.read:
            rest[start:end] = " " * (end - start)
        return re.sub(r"§\d+|@", " ", "".join(rest))

    def is_wholly_read(self) -> bool:
        is_plain = all(re.fullmatch(wording.PLAIN, word) for word in self._unread_words().split())
        return is_plain and not self.relations and not self.is_presumed

    def may_say_more(self) -> bool:
        """Whether it has a formula that was not read, or words that may name a property."""
        if self.role == "text" and english.is_of_others(self.words):
            return False
        is_related = self.has(wording.SAYS_MORE)
        return bool(self.relations) or is_related or not english.is_familiar(self._unread_words())

    def quantifiers(self, claims: bool) -> Iterator[Quantifier]:
        """Those after 'for all', 'at each step' and the like.

        Unless the sentence `claims` something, 'for σ > 0' gives the sign of a constant.
        """
        for match in re.finditer(
            rf"\b({wording.QUANTIFIES}) {wording.NOUNS}(?P<noun>{wording.OTHER_NOUN})?(?=§)", self.words
        ):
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
                is_variable = re.fullmatch(r"[i-npqs-z](_bold)?'*|tau|theta", found.name) is not None
                is_weak = not re.search("all|every|each|any|arbitrary", match[0])
                if not piece.signs and "natural" in match[0]:
                    found = replace(found, text=f"{found.name} >= 1")
                if (is_weak and not (is_variable or (claims and piece.signs))) or self.words.startswith(
                    "-", position
                ):
                    break
                if match["noun"] and not re.fullmatch("[i-nst]", found.name):
                    break
                if match[1] == "whenever" and [sign.text for sign in piece.signs] != ["in"]:
                    break
                self.bound += [match.span(1)] * is_first
                is_first = False
                self.used.add(piece)
                self.ranges.append(self._within(found, position))
                yield self.ranges[-1]

    def rival_ranges(self, piece: Piece) -> dict[str, Quantifier]:
        """Where one letter has several ranges, the piece's own: each stands before its formula, or after."""
        holders = [each for each in self.pieces if any(side is piece.sides[-1] for side in each.sides)]
        found, place = {}, self.place(holders[0]) if holders else 0
        for name in (name for name, count in Counter(each.name for each in self.ranges).items() if count > 1):
            rivals = {self.place(certain(each.piece)): each for each in self.ranges if each.name == name}
            formulas = [each for each in self.pieces if each.signs and self.place(each) not in rivals]
            if formulas and min(rivals) < self.place(formulas[0]):
                found[name] = rivals[max((each for each in rivals if each < place), default=min(rivals))]
            else:
                found[name] = rivals[min((each for each in rivals if each > place), default=max(rivals))]
        return found

    def _within(self, found: Quantifier, position: int) -> Quantifier:
        """The words after a point may name its set, as in 'for all y and z of K'."""
        match = re.compile(wording.OF_A_SET).match(self.words, position)
        if match is None or found.text != f"all {found.name}" or re.fullmatch("[i-nst]", found.name):
            return found
        space = self.pieces[int(match[1])]
        is_whole = re.fullmatch(WHOLE_SPACE, space.text)
        return found if space.signs or is_whole else replace(found, text=f"{found.name} in {space.text}")

    def drawn(self) -> Iterator[str]:
        """The terms that the wording calls random."""
        for match in re.finditer(wording.DRAWS, self.words):
            *others, last = (self.pieces[int(place)] for place in re.findall(r"\d+", match[1] or match[2]))
            for piece in (*(each for each in others if not each.signs), last):
                if self.may_hold(match.start()) and not {"=", ":="} & {sign.text for sign in piece.signs}:
                    self.read.append(match.span())
                    yield piece.sides[0].text
        for piece in (self.pieces[int("".join(places))] for places in re.findall(wording.ADAPTS, self.words)):
            name = piece.subject
            is_defined = any(sign.text in ("=", ":=") for sign in piece.signs)
            yield from [name] * bool(re.fullmatch(rf"{NAME}_[kt]", name) and not is_defined)


def as_quantifier(piece: Piece) -> Quantifier | None:
    """The piece as the range of one variable: `y`, `t >= 0`, `1 <= t <= T`, `t = 1..T` or `y in X`."""
    signs, sides = [sign.text for sign in piece.signs], [side.text for side in piece.sides]
    name = piece.subject
    if (
        piece.fault
        or len(sides) > 3
        or not re.fullmatch(rf"{NAME}(_bold)?", name)
        or (signs == ["="] and ".." not in sides[1])
    ):
        return None
    if not signs or sides[-1] in ("@vectors", "@reals", "@integers"):
        return Quantifier(name, f"all {name}", piece)
    if sides[-1] in ("@naturals", "@counts"):
        return Quantifier(name, f"{name} >= {int(sides[-1] == '@naturals')}", piece)
    is_range = set(signs) <= {"<", "<=", ">", ">=", "=", "in", "!="} and not re.search(
        r"@| or |∂", piece.text
    )
    return Quantifier(name, piece.text, piece) if is_range else None


def phrases(items: list[Word | Maths], habits: Habits) -> list[Phrase]:
    found: list[Phrase] = []
    current: Phrase | None = None
    is_new_paragraph, lead, tags = False, "", list[str]()
    flat = [
        (part, item)
        for item in items
        for part in (pieces(item, habits) if isinstance(item, Maths) else [item])
    ]
    for place, (part, item) in enumerate(flat):
        if isinstance(part, Word) and part.kind == "list":
            lead, tags, current = found[-1].words if found and part.text == "begin" else "", [], None
            continue
        if isinstance(part, Word) and part.kind in ("label", "tail", "break", "item", "comment"):
            if part.kind == "tail" and current and current.pieces:
                current.pieces[-1].labels.append(part.text)
            found += [Phrase(part.span, comment=habits.with_index(part.text))] * (part.kind == "comment")
            tags = [part.text] if part.kind == "item" else tags
            tags += [part.text] * bool(tags and part.kind == "label")
            is_new_paragraph |= part.kind in ("break", "item")
            current = None if part.kind in ("break", "item") else current
            continue
        if current and current.words.count(" ") >= MAX_SENTENCE_PARTS:
            current.is_cut = True
            found.append(current := Phrase(part.span, is_cut=True))
        follows_display = place > 0 and isinstance(before := flat[place - 1][1], Maths) and before.is_display
        if current is None or (
            follows_display and isinstance(part, Word) and part.text[:1].isupper() and part.kind == "word"
        ):
            found.append(
                current := Phrase(part.span, begins_paragraph=is_new_paragraph, lead=lead, tags=tags)
            )
            is_new_paragraph = False
        if place == 0 or flat[place - 1][1] is not item or not current.text:
            typed = f"${item.text}$" if isinstance(item, Maths) else item.text
            current.text += typed if typed in ".,;:-)" or current.text.endswith(("-", "(")) else f" {typed}"
        if isinstance(part, Piece):
            current.words += f"§{len(current.pieces)} "
            current.pieces.append(part)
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
