"""What a paper leaves unsaid: its functions, what is random, and which of its constants are positive."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from proofs_checks.language.document import Force, Span
from proofs_checks.language.names import GREEK
from proofs_checks.language.tex.habits import Habits
from proofs_checks.language.tex.setting import INDEX_LETTERS, Said, Setting, binds, guess, subscripts

_NOISE = re.compile(r"[A-Z]|xi|zeta|omega")
_USUALLY_POSITIVE = {*GREEK.values(), *"BCDGHLMRc"} - {"xi", "zeta", "omega", "pi", "phi", "psi"}


@dataclass
class Unsaid:
    """`sound` has the sentences of one result that are read, and `lost` those of its facts that are not."""

    setting: Setting
    habits: Habits
    sound: list[Said]
    lost: list[Said]
    span: Span

    def sentences(self) -> list[Said]:
        horizons = [
            self._guessed(f"{name} >= 1", f"{name} is read as at least 1") for name in self._horizons()
        ]
        return [
            *self._functions(),
            *self._integers(),
            *self._sets(),
            *self._draws(),
            *horizons,
            *self._signs(),
            *self._minima(),
        ]

    @cached_property
    def _used(self) -> set[str]:
        return {name for each in self.sound for name in self.setting.names.free(each.text)}

    @cached_property
    def _defined(self) -> set[str]:
        names = self.setting.names
        return {names.defined(each.head) for each in self.sound if each.head} | self.setting.declared

    @cached_property
    def _called(self) -> set[str]:
        texts = " ".join(each.text for each in self.sound)
        known = (
            name for name in self._used if name.rstrip("_") in self.habits.functions | self.habits.called
        )
        return {
            name
            for name in known
            if re.search(rf"{re.escape(name)}(?:[\w']*|\{{[^{{}}]*\}})(?:\(| is )", texts)
        }

    def _guessed(self, formula: str, reading: str, header: str = "", force: Force = Force.SURE) -> Said:
        doubts = (guess(self.span, reading),)
        return Said("assumption", f"{header}Assume {formula}", self.span, doubts=doubts, force=force)

    def _each_step(self, name: str) -> tuple[str, str]:
        """The header and the term by which to say something of a name, which may be a sequence."""
        clock = self.setting.clock
        return (f"For {self.setting.steps(clock, '')}: ", name + clock) if name.endswith("_") else ("", name)

    def _functions(self) -> Iterator[Said]:
        if functions := sorted(name.rstrip("_") for name in self._called - self._defined):
            yield Said("assumption", f"Functions {', '.join(functions)}", self.span)

    def _integers(self) -> Iterator[Said]:
        """The last index of a sum or a range is one, though a hypothesis may speak of it first."""
        texts, supplied = " ".join(each.text for each in self.sound), " ".join(self.setting.supplied)
        limits = {*re.findall(r"(?:\}\^\{|\.\.)([A-Za-z]+)(?: ?[-+] ?\d)?[}:]", texts)} & self._used
        for name in sorted(limits - self._defined - self.setting.names.free(supplied)):
            if not binds(texts, name):
                yield Said("assumption", f"Integers {name}", self.span)

    def _sets(self) -> Iterator[Said]:
        """Only a closed convex set has a projection."""
        onto = {name for each in self.sound for name in re.findall(r"\bproj_(\w+)\(", each.text)}
        for name in sorted(onto - self._defined):
            yield self._guessed(f"{name} is a closed convex set", f"{name} is read as closed and convex")

    def _minima(self) -> Iterator[Said]:
        for name in sorted(self._used):
            if least := re.fullmatch(r"(\w+)_least([A-Z][A-Za-z]*)?(_?)", name):
                (header, term), (_, function) = self._each_step(name), self._each_step(least[1] + least[3])
                bound = f"{function}(y') >= {term} for all y'" + f" in {least[2]}" * bool(least[2])
                yield self._guessed(bound, f"{term} is read as any lower bound of {function}", header)
        for said in (each for each in self.sound if not each.is_presumed):
            if minimum := re.fullmatch(r"Assume ((\w+)\(\w+\)) <= \2\(y'\) for all y'.*", said.text):
                names = (f"{minimum[2]}_{mark}" for mark in ("star", "min", "opt"))
                for name in filter(self._may_be_least, names):
                    yield self._guessed(
                        f"{name} = {minimum[1]}", f"{name} is read as {minimum[1]}", "", said.force
                    )

    def _may_be_least(self, name: str) -> bool:
        """Whether the paper uses it, and has neither defined it nor called it a mere lower bound."""
        quotes = (each.quote for each in self.sound if each.is_hypothesis and name in each.text)
        is_bound = any(
            re.search(r"below|lower|\\ge", each) and not re.search("inf|min", each) for each in quotes
        )
        return name in self._used - self._defined and not is_bound

    def _draws(self) -> Iterator[Said]:
        averaged = (text for each in self.sound if each.kind == "assumption" for text in each.averaged)
        assumed = {name for text in averaged for name in self.setting.names.free(text)}
        for name in self._random:
            header, term = self._each_step(name)
            doubts = () if name in assumed else (guess(self.span, f"{term} is read as a new random draw"),)
            yield Said("assumption", f"{header}Draw {term}", self.span, doubts=doubts)

    def _horizons(self) -> Iterator[str]:
        """The limits of sums and the last indices on which no hypothesis puts a bound."""
        setting, names = self.setting, self.setting.names
        for name in sorted(self._used & INDEX_LETTERS - self._defined - setting.clocks.keys()):
            texts = (each.text for each in self.sound if not each.is_presumed)
            free = [text for text in texts if name in names.free(text) and not binds(text, name)]
            is_limit = any(name in subscripts(text) or re.search(rf"\^\{{{name}\b", text) for text in free)
            is_limit |= any(re.search(rf"\.\.{name}\b.*: (Assume|Let|Draw) ", text) for text in free)
            assumed = (text.partition("Assume ")[2] for text in free if name not in subscripts(text))
            is_bounded = any(
                name in names.free(text) and not binds(text, name) for text in (*setting.supplied, *assumed)
            )
            if is_limit and not is_bounded:
                yield name

    def _signs(self) -> Iterator[Said]:
        """A step size and the constant of a class are positive. A counterexample must have others so too."""
        if self.setting.is_complete:
            return
        usable = [each.text for each in self.sound if each.is_hypothesis and not each.is_presumed]
        texts = "\n".join([*usable, *self.setting.supplied])
        everything = " ".join(each.text for each in self.sound)
        positive = {*re.findall(r" is (\w+)-", texts), *self.setting.step_sizes}
        quantified = {name for each in self.sound for name in self._used if binds(each.text, name)}
        for name in sorted(self._used - self._defined - self._called - quantified - {*self._random}):
            stem, (header, term) = name.rstrip("_"), self._each_step(name)
            pattern = re.escape(stem) + r"_\w" * name.endswith("_")
            has_bound = re.search(
                rf"<=? {pattern}( <| and| for|$)|\b{pattern} (>|in |= )", texts, re.MULTILINE
            )
            is_number = name in positive or re.search(rf"/\(?(\d+\*)?{pattern}\b", everything)
            if has_bound or (stem.partition("_")[0] in self.habits.vectors and not is_number):
                continue
            if name in positive:
                yield self._guessed(f"{term} > 0", f"{term} is read as positive", header)
            elif self.setting.doubts and stem.partition("_")[0] in _USUALLY_POSITIVE:
                yield Said("assumption", f"{header}Assume {term} > 0", self.span, force=Force.PRESUMED)

    @cached_property
    def _random(self) -> list[str]:
        """A mean of a term that was taken for a constant would vanish, and make false lines true."""
        setting, names, defined = self.setting, self.setting.names, self._defined
        drawn = {names.defined(each.head) for each in self.sound if "Draw " in each.text} | setting.drawn
        found = {f"{name}_" for name in self.habits.samples} & self._used - defined
        unsure = {names.defined(each.head) for each in self.lost}
        is_given = bool(setting.drawn) and setting.is_complete
        for inside in dict.fromkeys(text for each in self.sound for text in each.averaged):
            reached = names.reached(names.free(inside), self.sound)
            leaves = {
                name for name in reached - defined - INDEX_LETTERS if not re.search("least|_star$", name)
            }
            leaves = {name for name in leaves if name.rstrip("_") not in self.habits.functions}
            sequences = {name for name in leaves if name.endswith("_")}
            found |= leaves & unsure
            found |= {name for name in sequences if name[:-1] in self.habits.vectors and not is_given}
            if not reached & (drawn | found) and not (reached & setting.declared and setting.drawn):
                noise = sequences or set(filter(_NOISE.fullmatch, leaves))
                found |= noise or (set() if reached & defined else leaves)
        return sorted(found, key=lambda name: (name.endswith("_"), name))
