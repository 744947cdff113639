"""One result of a paper, with its setting and its proof, as a proof document of its own."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from proofs_checks.language.document import Document, Fault, Span
from proofs_checks.language.proof_files import Shared, read_lines
from proofs_checks.language.proofs.outline import outline
from proofs_checks.language.proofs.sentences import Line, walk
from proofs_checks.language.tex.habits import Habits
from proofs_checks.language.tex.setting import (
    INDEX_LETTERS,
    PARTLY_READ,
    Said,
    Setting,
    binds,
    guess,
    subscripts,
)

_ATTEMPTS = 6
_NOISE = re.compile(r"[A-Z]|xi|zeta|omega")


@dataclass
class Composer:
    """`context` gives the lines of the context file anew. `is_complete` says that nothing else is assumed."""

    habits: Habits
    context: Callable[[], list[Line]]
    is_complete: bool
    shared: Shared

    def document(self, setting: Setting, body: list[Said]) -> Document:
        """A sentence of the prose that the reader refuses is left out, and becomes a doubt."""
        names = setting.names
        facts = [each for each in setting.facts if names.defined(each.head) not in setting.declared]
        refused = {each: each.fault for each in (*facts, *body) if each.fault}
        for attempt in range(_ATTEMPTS):
            sound = [each for each in (*facts, *body) if each not in refused]
            lost = [each for each in refused if each.kind in ("assumption", "definition")]
            supplied = [*self._supplied(setting, sound, lost, body[0].span), *self._positive_constants(sound)]
            lines = {
                said: self._lines(said, setting, [*supplied, *sound], lost)
                for said in (*supplied, *sound)
                if said not in refused
            }
            given = [
                line for span, text in setting.given for line in outline(text, span.file, first=span.line)
            ]
            shared = self.shared.copy()
            document = read_lines(
                [*self.context(), *given, *(line for each in lines.values() for line in each)], shared
            )
            faults = {said: message for said, each in lines.items() if (message := _fault(each))}
            causes = {
                said: text
                for said, text in faults.items()
                if said.kind not in ("step", "result") and not text.startswith("it depends on")
            }
            if not causes or attempt == _ATTEMPTS - 1:
                break
            refused |= causes
        self.shared = shared
        refused |= faults
        supplied_spans = {line.source.span(0) for line in walk([*self.context(), *given])}
        errors = [each for each in document.faults if replace(each.span, column=1) in supplied_spans]
        unread = [
            Fault(
                said.label or f"line-{said.span.line}",
                said.kind,
                said.span,
                message,
                said.quote,
                is_unread=True,
            )
            for said, message in refused.items()
            if said.kind in ("step", "result")
        ]
        skipped = [
            _doubt(said, message)
            for said, message in refused.items()
            if said.kind not in ("step", "result") and said.quote
        ]
        stated = {
            (each.span.file, each.span.line)
            for each in document.sentences
            if each.span and each.kind == "definition"
        }
        abbreviations = [
            f"line {said.span.line} defines {said.text.rpartition('Let ')[2]}"
            for said in lines
            if said.kind == "definition" and (said.span.file, said.span.line) not in stated
        ]
        reading = (*document.reading, *abbreviations)
        return replace(document, faults=(*errors, *unread), reading=reading, skipped=tuple(skipped))

    def _lines(self, said: Said, setting: Setting, sound: list[Said], lost: list[Said]) -> list[Line]:
        text = said.text.replace("{label}", f"({said.label}): " * bool(said.label))
        if said.kind == "result":  # A result has its quantifiers after it, and its cases before its formula.
            *headers, rest = re.split(r"(?<=: )(?=For |If |Theorem )", text)
            head, formula, hint = re.fullmatch(r"(Theorem (?:\(\S+\): )?)(.*?)( by .*)?", rest).groups("")  # type: ignore[union-attr]
            cases = "".join(f"{each[3:-2]} => " for each in headers if each.startswith("If"))
            ranges = "".join(f" for {each[4:-2]}" for each in headers[::-1] if each.startswith("For"))
            text = f"{head.strip()}{'.' * (head == 'Theorem ')} {cases}{formula}{ranges}{hint}"
        lines = outline(text, said.span.file, first=said.span.line)
        if said.kind in ("step", "result"):
            doubts = self._doubts(said, setting, sound, lost)
            for line in walk(lines):
                line.doubts = doubts
        return lines

    def _doubts(self, goal: Said, setting: Setting, sound: list[Said], lost: list[Said]) -> tuple[Fault, ...]:
        """The nearest first. One about a definition that the goal needs is of the kind definition."""
        names, needed = setting.names, _reached(setting, sound, setting.names.free(goal.quote))
        found = [
            *goal.doubts,
            *(doubt for each in sound if each.kind not in ("step", "result") for doubt in each.doubts),
        ]
        for said in lost:
            is_needed = said.kind == "definition" and names.defined(said.head) in needed
            found.append(
                replace(_doubt(said, "was not read"), kind="definition" if is_needed else "assumption")
            )
        if self.is_complete:  # That nothing else is assumed does not supply a definition.
            return tuple(each for each in found if each.kind == "definition")
        spoken = {
            name
            for each in sound
            if each.text.split(": ")[-1].startswith(("Assume", "Let"))
            for name in names.free(each.text)
        }
        spoken |= {name for text in setting.supplied for name in names.free(text)} | setting.declared
        for name in sorted(needed - spoken - setting.declared):
            if found and name.endswith("_") and name[:-1] in self.habits.vectors:
                found.append(
                    Fault(
                        "",
                        "definition",
                        goal.span,
                        "needs a definition",
                        f"nothing that was read says what {name}t is",
                    )
                )
        return tuple(
            sorted(
                dict.fromkeys(found),
                key=lambda each: (
                    each.kind != "definition",
                    each.message == PARTLY_READ,
                    each.span.file != goal.span.file,
                    abs(each.span.line - goal.span.line),
                ),
            )
        )

    def _supplied(self, setting: Setting, sound: list[Said], lost: list[Said], span: Span) -> Iterator[Said]:
        """What the prose leaves unsaid: the functions, what is random, and that a horizon is positive."""
        names = setting.names
        used = {name for each in sound for name in names.free(each.text)}
        defined = {names.defined(each.head) for each in sound if each.head} | setting.declared
        functions = sorted(
            name for name in used - defined if name.rstrip("_") in self.habits.functions | self.habits.called
        )
        if functions:
            yield Said("assumption", f"Functions {', '.join(name.rstrip('_') for name in functions)}", span)
        for name in self._random(setting, sound, lost, defined):
            is_sequence, clock = name.endswith("_"), next(iter(setting.clocks), "t")
            text = f"For {setting.steps(clock, '')}: Draw {name}{clock}" if is_sequence else f"Draw {name}"
            is_assumed = any(
                name in names.free(text)
                for each in sound
                if each.kind == "assumption"
                for text in each.averaged
            )
            doubts = (
                ()
                if is_assumed
                else (guess(span, f"{name}{clock * is_sequence} is read as a new random draw"),)
            )
            yield Said("assumption", text, span, doubts=doubts)
        for name in sorted(used & INDEX_LETTERS - defined - setting.clocks.keys()):
            free = [
                each.text for each in sound if name in names.free(each.text) and not binds(each.text, name)
            ]
            is_limit = any(name in subscripts(text) or re.search(rf"\^\{{{name}\b", text) for text in free)
            is_limit |= any(re.search(rf"\.\.{name}\b.*: (Assume|Let|Draw) ", text) for text in free)
            assumed = (text.partition("Assume ")[2] for text in free if name not in subscripts(text))
            if is_limit and not any(
                name in names.free(text) and not binds(text, name) for text in (*setting.supplied, *assumed)
            ):
                yield Said(
                    "assumption",
                    f"Assume {name} >= 1",
                    span,
                    doubts=(guess(span, f"{name} is read as at least 1"),),
                )

    def _positive_constants(self, sound: list[Said]) -> Iterator[Said]:
        """The L of 'L-smooth' is understood to be positive, where a formula divides by it."""
        texts = "\n".join(each.text for each in sound)
        for said in () if self.is_complete else sound:
            for name in re.findall(r" is (\w+)-", said.text):
                is_bounded = re.search(rf"(?m)Assume (.* <=? {name}|{name} >.*|.* <=? {name} <.*)$", texts)
                if re.search(rf"/\(?(\w+\*)*{name}\b", texts) and not is_bounded:
                    reading = guess(said.span, f"{name} is read as positive")
                    yield Said("assumption", f"Assume {name} > 0", said.span, doubts=(reading,))

    def _random(self, setting: Setting, sound: list[Said], lost: list[Said], defined: set[str]) -> list[str]:
        """A mean of a term that was taken for a constant would vanish, and make false lines true."""
        names, vectors = setting.names, self.habits.vectors
        drawn = {names.defined(each.head) for each in sound if "Draw " in each.text} | setting.drawn
        found = {f"{name}_" for name in self.habits.samples} & {
            name for each in sound for name in names.free(each.text)
        } - defined
        unsure = {names.defined(each.head) for each in lost}
        for inside in (text for each in sound for text in each.averaged):
            reached = _reached(setting, sound, names.free(inside))
            leaves = {
                name
                for name in reached - defined - INDEX_LETTERS
                if name.rstrip("_") not in self.habits.functions
            }
            is_given = bool(setting.drawn) and self.is_complete
            found |= {
                name
                for name in leaves
                if name in unsure or (name.endswith("_") and name[:-1] in vectors and not is_given)
            }
            if not reached & (drawn | found) and not (reached & setting.declared and setting.drawn):
                sequences = {name for name in leaves if name.endswith("_")}
                found |= (
                    sequences
                    or set(filter(_NOISE.fullmatch, leaves))
                    or (leaves if not reached & defined else set())
                )
        return sorted(found, key=lambda name: (name.endswith("_"), name))


def _reached(setting: Setting, sound: list[Said], start: set[str]) -> set[str]:
    """The names, and those in their definitions."""
    found, count = set(start), -1
    while count < len(found):
        count = len(found)
        for said in (each for each in sound if each.kind == "definition"):
            if setting.names.defined(said.head) in found:
                found |= setting.names.free(said.text.rpartition("Let ")[2])
    return found


def _fault(lines: list[Line]) -> str:
    return next((line.fault.message for line in walk(lines) if line.fault), "")


def _doubt(said: Said, message: str) -> Fault:
    return Fault(
        "",
        "assumption",
        said.span,
        "was not read" if message == "was not read" else f"was not read ({message})",
        said.quote,
    )
