"""What stands between a counterexample to a link and an accusation.

A doubt of the kind assumption makes the link suspect, and not refuted. One of the kind definition leaves it
unknown: the counterexample was free to choose something that the paper ties down. One that `may_explain` the
failure leaves it unknown too, unless a repair is proved, which a missing hypothesis seldom allows.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_letters

from proofs_checks.language.document import Fault, Kind, Span
from proofs_checks.language.names import GREEK
from proofs_checks.language.tex.habits import Habits
from proofs_checks.language.tex.setting import (
    INDEX_LETTERS,
    PARTLY_READ,
    Condition,
    Said,
    Setting,
    Unclear,
    binds,
)

_LETTERS = {*ascii_letters, *GREEK.values()} - INDEX_LETTERS


@dataclass
class Doubts:
    """`sound` has the sentences of one result that are read, and `lost` those of its facts that are not."""

    setting: Setting
    habits: Habits
    sound: list[Said]
    lost: list[Said]

    def of(self, goal: Said) -> tuple[Fault, ...]:
        """The gravest first, and then the nearest."""
        names = self.setting.names
        needed = names.reached(names.free(goal.quote), self.sound)
        found = [*goal.doubts, *self._guesses]
        for said in self.lost:
            letters = frozenset(map(_letter, names.free(said.text)))
            is_needed = said.kind == "definition" and names.defined(said.head) in needed
            kind: Kind = "definition" if is_needed else "assumption"
            fault = Fault("", kind, said.span, "was not read", said.quote)
            found.append(Condition(**vars(fault), letters=letters) if letters else fault)
        found += [
            Fault("", "definition", each.span, "may be of another method", each.quote)
            for each in self.unsettled(goal)
        ]
        if self.setting.is_complete:  # That nothing else is assumed does not supply a definition.
            return tuple(each for each in found if each.kind == "definition")
        found = sorted(dict.fromkeys(found), key=lambda each: _distance(each, goal))
        related = self._related(needed - INDEX_LETTERS)
        needed -= {name for name in needed if name in INDEX_LETTERS or binds(goal.text, name)}
        ties = (replace(each, kind="definition") for each in self._ties(goal, needed, found))
        found = [replace(each, may_explain=self._bears_on(each, related)) for each in found]
        found += [
            Fault("", "assumption", said.span, "may be meant for all points", said.quote, may_explain=True)
            for said, points, others in self._of_points
            if points.isdisjoint(needed) and not others.isdisjoint(needed)
        ]
        gravest = sorted([*ties, *found], key=lambda each: (each.kind != "definition", not each.may_explain))
        distinct: dict[tuple[Span, str], Fault] = {}
        return tuple(each for each in gravest if distinct.setdefault((each.span, each.text), each) is each)

    def unsettled(self, goal: Said) -> list[Said]:
        """The definitions that it needs, and that may not be the ones meant."""
        names, starts = self.setting.names, self.setting.random_starts
        definitions = (each for each in self.sound if each.kind == "definition")
        found = [each for each in definitions if each.is_unsettled or names.defined(each.head) in starts]
        needed = names.reached(names.free(goal.quote), self.sound) if found else set()
        return [each for each in found if names.defined(each.head) in needed]

    def _related(self, needed: set[str]) -> set[str]:
        """The letters of these names, and of those that hypotheses tie to them."""
        facts = (each.text for each in self.sound if each.is_hypothesis or each.kind == "definition")
        groups = [
            {_letter(name) for name in self.setting.names.free(text) if not binds(text, name)} & _LETTERS
            for text in facts
        ]
        found, count = {*map(_letter, needed)}, -1
        while count < len(found):
            count = len(found)
            found.update(*(each for each in groups if not each.isdisjoint(found)))
        return found

    def _bears_on(self, doubt: Fault, related: set[str]) -> bool:
        """Words with no symbol among them speak of the method, or of anything if they lay something down."""
        if isinstance(doubt, Condition) and doubt.letters <= INDEX_LETTERS:
            return True
        subjects = {*map(_letter, self.habits.vectors | self.habits.functions | self.setting.names.sequences)}
        return isinstance(doubt, Unclear) and not related.isdisjoint(
            doubt.letters - INDEX_LETTERS or subjects
        )

    def _ties(self, goal: Said, needed: set[str], doubts: list[Fault]) -> Iterator[Fault]:
        conditions = [each for each in doubts if isinstance(each, Condition)]
        for name in sorted(needed - self._constrained):
            stem = name.rstrip("_")
            # Nobody means an iterate, an optimum or the objective to be arbitrary.
            is_special = name.endswith("_") and stem in self.habits.vectors and name not in self._mentioned
            is_special |= re.search("_(star|max|min|inf|opt|bar|hat|plus|at\\b)", name) is not None
            is_special |= stem in self.habits.functions | self.habits.samples.keys()
            if is_special and doubts:
                term = name + "t" * name.endswith("_")
                yield Fault("", "definition", goal.span, "needs more", f"nothing was read about {term}")
        yield from (each for each in conditions if each.equates in needed)
        for said in self._foreign:
            if self.setting.names.defined(said.head) in needed:
                yield Fault("", "definition", said.span, "may be of another method", said.quote)
        letters = {*map(_letter, needed)}
        yield from (each for each in conditions if each.is_opaque and not each.letters.isdisjoint(letters))

    @cached_property
    def _of_points(self) -> list[tuple[Said, set[str], set[str]]]:
        """The inequalities about a point that nothing quantifies, with such points and their other names."""
        found = []
        for said in (each for each in self.sound if each.is_hypothesis and re.search("[<>]=", each.text)):
            free = {name for name in self.setting.names.free(said.text) if not binds(said.text, name)}
            points = {name for name in free & self.habits.vectors if re.fullmatch("[u-z](_bold)?", name)}
            found += [(said, points, free - points)] * bool(points)
        return found

    @cached_property
    def _foreign(self) -> list[Said]:
        """The definitions of earlier sections with a name that nothing here speaks of."""
        free = self.setting.names.free
        texts = (each.text for each in self.sound if each.quote and not (each.is_stale or each.is_presumed))
        known = {name for text in (*texts, *self.setting.supplied) for name in free(text)} | INDEX_LETTERS
        stale = [each for each in self.sound if each.is_stale and each.kind == "definition"]
        known |= {self.setting.names.defined(each.head) for each in stale}
        return [each for each in stale if not free(each.text.rpartition("Let ")[2]) <= known]

    @cached_property
    def _guesses(self) -> list[Fault]:
        return [doubt for each in self.sound if each.kind not in ("step", "result") for doubt in each.doubts]

    @cached_property
    def _constrained(self) -> set[str]:
        """The names that are defined, or of which a hypothesis says more than that they are positive."""
        names = self.setting.names
        texts = [
            *self.setting.supplied,
            *(each.text for each in self.sound if each.is_hypothesis and each.quote),
        ]
        definitions = [each for each in self.sound if each.kind == "definition"]
        direct = [each for each in definitions if not re.search(r"_\{\w+\+1\}", each.head)]
        spoken = names.reached((name for text in texts for name in names.free(text)), direct)
        return {*spoken, *self.setting.declared, *(names.defined(each.head) for each in definitions)}

    @cached_property
    def _mentioned(self) -> set[str]:
        definitions = (each.text for each in self.sound if each.kind == "definition")
        return {name for text in definitions for name in self.setting.names.free(text)}


def _letter(name: str) -> str:
    return name.partition("_")[0].rstrip("'")


def _distance(doubt: Fault, goal: Said) -> tuple[bool, bool, int]:
    return (
        doubt.message == PARTLY_READ,
        doubt.span.file != goal.span.file,
        abs(doubt.span.line - goal.span.line),
    )
