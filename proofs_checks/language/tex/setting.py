"""What is in force at one place of a paper, as sentences of a proof document."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from proofs_checks.language.document import Fault, Kind, Span
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.limits import MAX_SETTING
from proofs_checks.language.names import NAME as ANY_NAME
from proofs_checks.language.names import spelling_key, spelt_out, subscripted
from proofs_checks.language.syntax.vocabulary import FUNCTIONS
from proofs_checks.language.tex.displays import Piece
from proofs_checks.language.tex.phrases import Phrase, Quantifier

INDEX_LETTERS = frozenset("tksijnmlTKN") | {"tau", "ell"}
PARTLY_READ = "was read only for its formulas"
_KEYWORDS = {
    "E",
    "P",
    "in",
    "and",
    "or",
    "for",
    "all",
    "some",
    "with",
    "pi",
    "inf",
    "is",
    "a closed",
    *FUNCTIONS,
}


@dataclass(frozen=True)
class Said:
    """A sentence of a proof document, and where the paper says it.

    Attributes:
        kind: As for a `Sentence`; a declaration counts as an assumption.
        head: What a definition defines, as it is written.
        quote: The paper's own sentence.
        averaged: The text inside each of its means.
        doubts: The guesses that it rests on; for a step or a result, also what was not read before it.
        fault: Why a step or a result is outside the language.
    """

    kind: Kind
    text: str
    span: Span
    head: str = ""
    quote: str = ""
    label: str = ""
    averaged: tuple[str, ...] = ()
    doubts: tuple[Fault, ...] = ()
    fault: str = ""


@dataclass
class Names:
    """Tells the names in a text. A sequence `x_t` goes by the name `x_`."""

    sequences: set[str] = field(default_factory=set)

    def learn(self, text: str) -> None:
        for match in re.finditer(rf"({ANY_NAME})(_\{{)?", text):
            stem, index = subscripted(name := spelt_out(match[1])) or (name, "")
            if match[2] or index in INDEX_LETTERS:
                self.sequences.add(spelling_key(name if match[2] else stem))

    def key(self, name: str) -> str:
        stem, index = subscripted(name) or (name, "")
        is_term = spelling_key(stem) in self.sequences and (index in INDEX_LETTERS or index.isdigit())
        return f"{spelling_key(stem)}_" if is_term else spelling_key(name)

    def free(self, text: str) -> set[str]:
        """The names and the indices that no sum or event in the text binds."""
        found = set()
        for match in re.finditer(
            rf"(?:proj_|(?<!\w))({ANY_NAME})(_\{{)?", text.replace("E_", "E ").replace("P_", "P ")
        ):
            name = spelt_out(match[1])
            found.add(f"{spelling_key(name)}_" if match[2] else self.key(name))
            found.update(index for _, index in filter(None, [subscripted(name)]) if index in INDEX_LETTERS)
        bound = set(re.findall(r"(?:_\{|for (?:all|some) )([\w']+) ?(?:=|$| in )", text))
        return found - bound - _KEYWORDS - {f"{word}_" for word in ("sum", "prod", "min", "max")}

    def defined(self, head: str) -> str:
        match = re.match(rf"({ANY_NAME})(_\{{)?", head)
        return (
            ""
            if match is None
            else f"{spelling_key(match[1])}_"
            if match[2]
            else self.key(spelt_out(match[1]))
        )


def binds(text: str, name: str) -> bool:
    """Whether a `for` in the sentences quantifies the name."""
    return (
        re.search(rf"\b(?i:for) (?:all )?(?:[\w']+, |[\w.]+ <=? )*{re.escape(name)}(?!\w)", text) is not None
    )


def subscripts(text: str) -> set[str]:
    """The letters that stand in subscripts."""
    groups = re.findall(r"_(?:\{([^{}=]*)\}|([A-Za-z]+)(?!\w))", text)
    return {
        name for braced, plain in groups for name in re.findall("[A-Za-z]+", braced or plain)
    } & INDEX_LETTERS


def doubt(phrase: Phrase, message: str = "") -> Fault:
    message = message or (PARTLY_READ if phrase.used and not phrase.relations else "was not read")
    text = phrase.text if len(phrase.text) < 200 else f"{phrase.text[:197]}..."
    return Fault("", "assumption", phrase.span, message, text)


def guess(span: Span, reading: str) -> Fault:
    return Fault("", "assumption", span, "holds a guess", reading)


@dataclass
class Setting:
    """
    Attributes:
        given: The text of each block of `% hsgd:` comments, with its first line.
        declared: The names that those, or the context file, define or draw. The prose has no say on them.
        seen: The names that the formulas so far have used.
        quantifiers: Those that the result or proof has brought in, by name.
        drawn, context: The names that they draw, and the sentences of the context file.
        clocks: For an index, the steps that the algorithm takes: the range of a formula that gives none.
    """

    names: Names
    facts: list[Said] = field(default_factory=list)
    doubts: list[Fault] = field(default_factory=list)
    given: list[tuple[Span, str]] = field(default_factory=list)
    declared: set[str] = field(default_factory=set)
    seen: set[str] = field(default_factory=set)
    quantifiers: dict[str, Quantifier] = field(default_factory=dict)
    clocks: dict[str, str] = field(default_factory=dict)
    drawn: frozenset[str] = frozenset()
    context: str = ""

    def copy(self) -> Setting:
        lists = [*self.facts], [*self.doubts], [*self.given]
        return Setting(
            self.names,
            *lists,
            {*self.declared},
            {*self.seen},
            {**self.quantifiers},
            {**self.clocks},
            self.drawn,
            self.context,
        )

    @property
    def supplied(self) -> list[str]:
        return [self.context, *(text for _, text in self.given)]

    @property
    def sets(self) -> set[str]:
        return {fact.head for fact in self.facts if fact.text.endswith(" set")} | self.declared

    def give(self, text: str, is_context: bool = False) -> None:
        """Takes note of sentences that the user supplied."""
        self.context += text * is_context
        for line in re.findall(r"(?im)^[^#\n]*?\bdraw +([^#\n]*)", text):
            self.drawn |= {self.names.defined(head.strip()) for head in line.split(",")}
        self.seen |= self.names.free(re.sub(r"(?im)#.*|\bfor .*", "", text))
        for line in re.findall(r"(?im)^[^#\n]*?\b(?:let|define|draw) +([^=#\n]*)", text):
            self.declared.update(self.names.defined(head.strip()) for head in re.split(r",(?![^(]*\))", line))
        self.declared.update(re.findall(r"(?i)(\w+) (?:is|be) a [\w ,-]*\bset\b", text))
        for words, name in re.findall(
            r"(?i)\bfor ((\w+) *(?:>=?|≥|= *[^=:\n]+\.\.) *[^:\n]+?)(?::|\.?$| with)", text, re.MULTILINE
        ):
            if name in subscripts(text):
                self.clocks.setdefault(name, words)

    def is_parameter(self, name: str) -> bool:
        """Whether a hypothesis or a definition speaks of it, other than as an index."""
        if name in self.clocks:
            return False
        texts = [re.sub(r"(?im)#.*", "", text) for text in self.supplied] + [fact.text for fact in self.facts]
        for text in (
            text for text in texts if re.search(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", text)
        ):
            if (
                not binds(text, name)
                and not re.match("Vectors|Integers", text)
                and name in self.names.free(text)
            ):
                return True
        return False

    def add(self, said: Said) -> None:
        """A definition replaces an earlier one, as where a paper turns to another method."""
        name = self.names.defined(said.head)
        if name in self.declared or any(each.text == said.text for each in self.facts):
            return
        if len(self.facts) >= MAX_SETTING:
            raise ClaimError(
                f"{said.span}: more is assumed and defined than the limit of {MAX_SETTING} sentences"
            )
        if said.kind == "definition":
            for old in [
                each
                for each in self.facts
                if each.kind == "definition" and self.names.defined(each.head) == name
            ]:
                if old.head == said.head or not any(re.search(r"_\d+$", each.head) for each in (old, said)):
                    self.facts.remove(old)
                    self.doubts.append(
                        guess(said.span, f"this definition of {said.head} replaces that of {old.span}")
                    )
        self.facts.append(said)

    def quantified(self, text: str, own: dict[str, Quantifier], span: Span) -> tuple[str, list[Fault]]:
        """The `For` headers that a formula needs, and the guesses among them."""
        known, headers, guesses = {**self.quantifiers, **own}, dict[str, str](), []
        waiting, indices = sorted(self.names.free(text)), subscripts(text)
        for name in waiting:
            is_clock = name in self.clocks or (name in indices and name.islower())
            if name in headers or not (name in known or (is_clock and not self.is_parameter(name))):
                continue
            headers[name] = known[name].text if name in known else self.steps(name, text)
            if name not in known and name not in self.clocks:
                guesses.append(guess(span, f"the formula is read for {headers[name]}"))
            waiting += sorted(self.names.free(headers[name]) - {name})
        order = sorted(headers, key=lambda name: len(self.names.free(headers[name]) & headers.keys()))
        return "".join(f"For {headers[name]}: " for name in order), guesses

    def steps(self, name: str, text: str) -> str:
        """The range of an index that has none: the algorithm's, but from 1 if the formula looks back."""
        has_start = any(re.search("[a-z]_0", each) for each in (text, *(fact.text for fact in self.facts)))
        clock, words = next(iter(self.clocks.items()), (name, ""))
        words = self.clocks.get(name) or re.sub(rf"\b{clock}\b", name, words)
        words = words or f"{name} >= {int(not has_start)}"
        looks_back = re.search(rf"_\{{{name}-1\}}|/{name}\b", text)
        return re.sub(r"(>=|=) 0\b", r"\1 1", words) if looks_back else words


def with_notes(said: Said, pieces: Iterable[Piece], more: Iterable[Fault] = ()) -> Said:
    notes = [side.notes for piece in pieces for side in piece.sides]
    guesses = (guess(said.span, each) for note in notes for each in note.guesses)
    averaged = tuple(each for note in notes for each in note.averaged)
    return replace(said, averaged=averaged, doubts=tuple(dict.fromkeys((*said.doubts, *guesses, *more))))
