"""What is in force at one place of a paper, as sentences of a proof document."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Any

from proofs_checks.language.document import Fault, Force, Kind, Span
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.limits import MAX_SETTING
from proofs_checks.language.names import GREEK, spelling_key, spelt_out, subscripted
from proofs_checks.language.names import NAME as ANY_NAME
from proofs_checks.language.syntax.vocabulary import FUNCTIONS
from proofs_checks.language.tex.displays import Piece
from proofs_checks.language.tex.phrases import Phrase, Quantifier

INDEX_LETTERS = frozenset("tksijnmlTKN") | {"tau", "ell"}
PARTLY_READ = "was read only for its formulas"
PRESUMED = "may not be a hypothesis, so only counterexamples are held to it"
LAPSED = "is read as holding for its own section; after that, only counterexamples are held to it"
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
    *(FUNCTIONS.keys() - GREEK.values()),  # A gamma is more often a step size.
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
        is_choice: Whether it gives a value to a parameter that is in use already, and so assumes something.
        force: How surely it is a hypothesis, if it is one.
        until: The place of the passage at which its section ends, if it is not meant for the whole paper.
        is_stale: Whether that section has ended. It then counts only for a result that needs its names.
        is_unsettled: Whether it is a definition that may have given way to one that was not read.
        item: The names of its item in a list of hypotheses.
        leans_on: For a step or a result, those of its conditions that may no longer be in force.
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
    is_choice: bool = False
    force: Force = Force.SURE
    until: int | None = None
    is_stale: bool = False
    is_unsettled: bool = False
    item: tuple[str, ...] = ()
    leans_on: tuple[str, ...] = ()

    @property
    def is_goal(self) -> bool:
        return self.kind in ("step", "result")

    @property
    def is_hypothesis(self) -> bool:
        return self.kind == "assumption" and "Assume " in self.text

    @property
    def is_presumed(self) -> bool:
        return self.force == Force.PRESUMED

    def lapsed(self) -> Said:
        """What is left of it after its section: a name keeps its meaning, and a hypothesis is presumed."""
        if self.is_hypothesis or self.is_choice:
            note = Fault("", "assumption", self.span, LAPSED, self.quote)
            return replace(self.weakened(), until=None, is_stale=True, doubts=(*self.doubts, note))
        return replace(self, until=None, is_stale=True)

    def weakened(self, force: Force = Force.PRESUMED) -> Said:
        text = self.text.replace("Let ", "Assume ")
        head = self.head * (self.kind == "assumption")
        return replace(self, kind="assumption", text=text, head=head, force=force)


@dataclass(frozen=True)
class Unclear(Fault):
    """A sentence that may say more of its `letters` than was read."""

    letters: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Condition(Unclear):
    """One that lays something down.

    Attributes:
        is_opaque: Whether it has a formula that was not read.
        equates: The name whose value it states, if it does.
        until: The place of the passage at which it ends, if it does.
    """

    is_opaque: bool = True
    equates: str = ""
    until: int | None = None


@dataclass
class Names:
    """Tells the names in a text. A sequence `x_t` goes by the name `x_`."""

    sequences: set[str] = field(default_factory=set)
    _free: dict[str, frozenset[str]] = field(default_factory=dict)

    def learn(self, text: str) -> None:
        self._free.clear()
        for match in re.finditer(rf"({ANY_NAME})(_\{{)?", text):
            stem, index = subscripted(name := spelt_out(match[1])) or (name, "")
            if match[2] or index in INDEX_LETTERS:
                self.sequences.add(spelling_key(name if match[2] else stem))

    def key(self, name: str) -> str:
        stem, index = subscripted(name) or (name, "")
        is_term = spelling_key(stem) in self.sequences and (index in INDEX_LETTERS or index.isdigit())
        return f"{spelling_key(stem)}_" if is_term else spelling_key(name)

    def free(self, text: str) -> frozenset[str]:
        """The names and the indices that no sum or event in the text binds."""
        if text not in self._free:
            self._free[text] = frozenset(self._free_names(text))
        return self._free[text]

    def _free_names(self, text: str) -> set[str]:
        if "\n" in text:  # A sum on one line binds nothing on another.
            return {name for line in text.split("\n") for name in self.free(line)}
        found, text = set(), re.sub(r" by .*|\([\w-]+\): |\{label\}", " ", text)
        for match in re.finditer(
            rf"(?:proj_|(?<!\w))({ANY_NAME})(_\{{)?", text.replace("E_", "E ").replace("P_", "P ")
        ):
            name = spelt_out(match[1])
            found.add(f"{spelling_key(name)}_" if match[2] else self.key(name))
            found.update(index for _, index in filter(None, [subscripted(name)]) if index in INDEX_LETTERS)
        bound = set(re.findall(r"(?:_\{|for (?:all|some) )([\w']+) ?(?:=|$| in )", text))
        return found - bound - _KEYWORDS - {f"{word}_" for word in ("sum", "prod", "min", "max")}

    def reached(self, start: Iterable[str], sentences: Iterable[Said]) -> set[str]:
        """The names, and those in their definitions."""
        found, count = set(start), -1
        definitions = [
            (self.defined(each.head), each.text) for each in sentences if each.kind == "definition"
        ]
        while count < len(found):
            count = len(found)
            for text in [text for name, text in definitions if name in found]:
                found |= self.free(text.rpartition("Let ")[2])
        return found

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
    is_used = (phrase.used or phrase.read) and not phrase.relations
    message = message or (PRESUMED if phrase.is_presumed else PARTLY_READ if is_used else "was not read")
    text = phrase.text if len(phrase.text) < 200 else f"{phrase.text[:197]}..."
    if not phrase.may_say_more():
        return Fault("", "assumption", phrase.span, message, text)
    return Unclear("", "assumption", phrase.span, message, text, letters=phrase.letters)


def condition(phrase: Phrase, message: str = "", until: int | None = None) -> Fault:
    """The doubt about a sentence that assumes something, or says what a method does."""
    if not (message or phrase.may_say_more()):
        return doubt(phrase)
    return replace(binding(phrase, message), is_opaque=bool(phrase.relations), until=until)


def binding(phrase: Phrase, message: str) -> Condition:
    """The doubt about a sentence past which no link with its letters is accused."""
    parts: dict[str, Any] = vars(doubt(phrase, message)) | {"letters": phrase.letters}
    return Condition(**parts)


def guess(span: Span, reading: str) -> Fault:
    return Fault("", "assumption", span, "holds a guess", reading)


@dataclass
class Setting:
    """
    Attributes:
        given: The text of each block of `% hsgd:` comments, with its first line.
        supposed: What a result supposes of one step or point, and so its proof too.
        declared: The names that those, or the context file, define or draw. The prose has no say on them.
        seen: The names that the formulas so far have used.
        quantifiers: Those that the result or proof has brought in, by name.
        drawn, context: The names that they draw, and the sentences of the context file.
        step_sizes, independent: The names, and the sequences, that the prose calls so.
        random_starts: The sequences whose first term it calls random, which a recursion's cannot be.
        given_up: The places of the assumptions that the text has dropped.
        is_complete: Whether the user says that nothing else is assumed.
        has_zero: Whether the paper has shown that its natural numbers start at 0.
        first, times: The index of the first iterate, and the letters by which update rules count.
        clocks: For an index, the steps that the algorithm takes: the range of a formula that gives none.
    """

    names: Names
    facts: list[Said] = field(default_factory=list)
    doubts: list[Fault] = field(default_factory=list)
    given: list[tuple[Span, str]] = field(default_factory=list)
    supposed: list[Piece] = field(default_factory=list)
    declared: set[str] = field(default_factory=set)
    seen: set[str] = field(default_factory=set)
    quantifiers: dict[str, Quantifier] = field(default_factory=dict)
    clocks: dict[str, str] = field(default_factory=dict)
    drawn: frozenset[str] = frozenset()
    context: str = ""
    step_sizes: frozenset[str] = frozenset()
    independent: frozenset[str] = frozenset()
    random_starts: frozenset[str] = frozenset()
    given_up: frozenset[Span] = frozenset()
    is_complete: bool = False
    has_zero: bool = False
    first: int = 1
    times: frozenset[str] = frozenset()

    def copy(self) -> Setting:
        parts: dict[str, Any] = {
            name: part.copy() for name, part in vars(self).items() if isinstance(part, list | set | dict)
        }
        return replace(self, **parts)

    def reach(self, place: int) -> None:
        """From the passage at this place on, what was assumed for an earlier section is only presumed."""
        for number, said in enumerate(self.facts):
            if said.until is not None and said.until <= place:
                self.facts[number] = said.lapsed()
        self.facts = [each for each in self.facts if not (each.is_stale and self._is_of_a_point(each))]
        for number, each in enumerate(self.doubts):
            if isinstance(each, Condition) and each.until is not None and each.until <= place:
                self.doubts[number] = Fault("", each.kind, each.span, each.message, each.text)

    def _is_of_a_point(self, said: Said) -> bool:
        """A bare x or y means something else in each section."""
        is_sort = said.text.startswith(("Vectors", "Draw"))
        return not is_sort and any(
            name in "xyz" and not binds(said.text, name) and "(" not in said.head
            for name in self.names.free(said.text)
        )

    def release(self, variables: Iterable[str]) -> None:
        """A result that speaks of every y does not mean the y of some earlier remark."""
        for name in variables:
            loose = (each for each in self.facts if each.is_stale or each.is_presumed or each.head == name)
            tied = [
                each for each in loose if name in self.names.free(each.text) and not binds(each.text, name)
            ]
            self.facts = [each for each in self.facts if each not in tied or each.text.startswith("Draw")]

    def withdraw(self, parts: Sequence[str], name: str = "") -> None:
        """A hypothesis that holds one of the parts, or speaks of the name alone, is now only presumed."""
        for place, each in enumerate(self.facts):
            is_named = self.names.free(each.text.removeprefix("Assume")) == {name}
            if each.is_hypothesis and (is_named or any(part in each.text for part in parts)):
                self.facts[place] = each.weakened()

    def loosen(self, name: str) -> None:
        """A result takes the name anew, so the earlier hypotheses on it are no more than likely."""
        name = self.names.defined(name)
        self.unsettle(lambda said: self.names.defined(said.head) == name)
        for place, each in enumerate(self.facts):
            is_about = name in self.names.free(each.text) and not binds(each.text, name)
            if each.is_hypothesis and is_about and not each.head:
                self.facts[place] = each.weakened(min(each.force, Force.LIKELY))

    def unsettle(self, is_meant: Callable[[Said], bool] = lambda said: "+1}" in said.head) -> None:
        """The paper may have turned from these definitions, by default the update rules, to others."""
        self.facts = [
            replace(each, is_unsettled=True) if each.kind == "definition" and is_meant(each) else each
            for each in self.facts
        ]

    def presume(self, items: Set[tuple[str, ...]]) -> None:
        """From now on, what these items of a list assume is only presumed."""
        self.facts = [
            each.weakened() if each.is_hypothesis and each.item in items else each for each in self.facts
        ]

    @property
    def supplied(self) -> list[str]:
        return [self.context, *(text for _, text in self.given)]

    @property
    def convex_sets(self) -> set[str]:
        supplied = re.findall(r"(?i)(\w+) (?:is|be) a [\w ,-]*\bset\b", "\n".join(self.supplied))
        return {*supplied, *(fact.head for fact in self.facts if fact.text.endswith(" set"))}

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

    @property
    def clock(self) -> str:
        """The letter that counts the steps."""
        timed = (name for name in self.clocks if name in self.times or not self.times)
        return next(timed, min(self.times, default="t"))

    def free_clock(self, name: str) -> None:
        """From now on the letter is a parameter, as the t of 'run t steps with step size 1/t' is."""
        taken = {letter for each in self.facts for letter in re.findall(r"(?<![A-Za-z])[a-z]\b", each.text)}
        if other := next((letter for letter in "skjlm" if letter not in {*taken, *self.clocks}), None):
            letter = re.compile(rf"(?<![A-Za-z]){name}(?![A-Za-z])")
            for place, each in enumerate(self.facts):
                if binds(each.text, name):
                    text, head = (letter.sub(other, part) for part in (each.text, each.head))
                    self.facts[place] = replace(each, text=text, head=head)
            self.clocks[other] = letter.sub(other, self.clocks.pop(name))
            self.times = self.times - {name} | {other}

    def set_clock(self, name: str, words: str, is_final: bool = False) -> None:
        """Only a range from a number can be that of the steps. An update rule's own `is_final`."""
        if re.match(rf"{name} (>=?|=) -?\d|\d+ <=? {name}\b", words) and (
            is_final or name not in self.clocks
        ):
            self.clocks[name] = words

    def assumes(self, text: str) -> bool:
        return any(each.text == text and not each.is_presumed for each in self.facts)

    def is_parameter(self, name: str) -> bool:
        """Whether a hypothesis or a definition speaks of it, other than as an index."""
        if name in self.clocks:
            return False
        texts = [re.sub(r"(?im)#.*", "", text) for text in self.supplied]
        texts += [fact.text for fact in self.facts if not fact.is_stale]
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
        if name in self.declared:
            return
        for place, old in enumerate(self.facts):
            if old.text == said.text:
                outlasts = bool(old.until) and said.force == old.force > Force.PRESUMED
                is_stronger = old.is_stale or old.is_unsettled or said.force > old.force or outlasts
                self.facts[place] = said if is_stronger else old
                return
        if len(self.facts) >= MAX_SETTING:  # The oldest of what is not in force makes room.
            idle = [each for each in self.facts if each.is_stale or each.is_presumed]
            self.facts = [each for each in self.facts if each not in idle[:1]]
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
                    reading = guess(said.span, f"this definition of {said.head} replaces that of {old.span}")
                    said = replace(said, doubts=(*said.doubts, reading))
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
        texts = (text, *(fact.text for fact in self.facts))
        has_start = self.first == 0 or any(re.search("[a-z]_0", each) for each in texts)
        words = self.clocks.get(name) or re.sub(rf"\b{self.clock}\b", name, self.clocks.get(self.clock, ""))
        words = words or f"{name} >= {int(not has_start)}"
        return re.sub(r"(>=|=) 0\b", r"\1 1", words) if looks_back(name, text) else words


def looks_back(index: str, text: str) -> bool:
    """Whether the formula has no meaning at index 0."""
    return re.search(rf"_\{{{index}-1\}}|/{index}\b", text) is not None


def with_notes(said: Said, pieces: Iterable[Piece], more: Iterable[Fault] = ()) -> Said:
    notes = [side.notes for piece in pieces for side in piece.sides]
    guesses = (guess(said.span, each) for note in notes for each in note.guesses)
    averaged = tuple(each for note in notes for each in note.averaged)
    return replace(said, averaged=averaged, doubts=tuple(dict.fromkeys((*said.doubts, *guesses, *more))))
