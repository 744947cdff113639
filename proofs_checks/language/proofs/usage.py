"""What the lines of a proof document show about the names that nothing declares."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from proofs_checks.language.confusions import EULER, confusions, lookalikes, may_be_euler
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.inference import COUNTS, Sorts, View
from proofs_checks.language.limits import MAX_DOCUMENT_NODES
from proofs_checks.language.names import GRADIENT, spelling_key, subscripted
from proofs_checks.language.proofs.places import GOALS, Entry, Frame
from proofs_checks.language.proofs.sentences import Line
from proofs_checks.language.scope import Declaration, Mention
from proofs_checks.language.syntax.tree import Node
from proofs_checks.language.syntax.vocabulary import ABSENT, PROJECTION, is_built_in, may_be_function


class Usage:
    """Gives each such name the meaning of its first use, and refuses the lines in which one may be a slip.

    Attributes:
        called: The built-in functions that the lines so far use, each with the first such line.
        floating: The indices that a line must quantify.
    """

    def __init__(self, entries: Sequence[Entry], sorts: Sorts) -> None:
        self._entries, self._sorts = entries, sorts
        self._functions = {
            entry.scope.spelt(entry.line.tree)
            for entry in entries
            if entry.kind == "functions" and entry.line.tree
        }
        self.called: dict[str, Line] = {}
        self.floating = _floating_indices(entries)

    def register(self, stretch: list[Entry]) -> None:
        """Assumptions come first, since only they can bring in a function."""
        sound = [
            entry
            for entry in stretch
            if not entry.fault and entry.kind not in ("vectors", "integers", "functions", "sets")
        ]
        for entry in sorted(
            sound, key=lambda entry: (entry.kind in GOALS, entry.kind not in ("assume", "cite"))
        ):
            floating = _free_indices(entry) & self.floating
            if entry.kind in GOALS:
                entry.frames = tuple(_less_parameters(frame, entry) for frame in entry.frames)
            for name in sorted(floating):
                entry.refuse(f"nothing quantifies {name} here; end the line in 'for {name} >= 1'")
            for mention in () if entry.fault else entry.mentions():
                if mention.name not in mention.bound:
                    self._meet(mention, entry)
        for entry in sound:
            self._read_sorts(entry)
        if stretch[-1].kind in GOALS:
            self._close_sorts(stretch[-1])

    def _meet(self, use: Mention, entry: Entry) -> None:
        name, level, is_assumed = use.name, entry.level.base, entry.kind in ("assume", "cite")
        known = entry.level.names.get(name, Declaration("variable"))
        if name.startswith(GRADIENT) and known.kind != "definition" and not entry.line.topic:
            function = entry.level.names.get(name.removeprefix(GRADIENT))
            if function and function.kind == "definition" and name not in self._gradients_of_classes:
                entry.refuse(
                    f"the gradient of a defined function is not worked out; define {name}(y) too", use.node
                )
        if name in entry.level.used or known.kind != "variable" or name == "pi":
            return
        if use.node.kind == "call" and not self._is_function(use, entry, is_assumed):
            if is_built_in(name):
                self.called.setdefault(name, entry.line)
            return
        level.used[name] = entry.line
        level.names[name] = Declaration.of_symbol(name, known.sort, use) if use.operands else known
        if name.startswith(GRADIENT):
            self._meet(replace(use, name=name.removeprefix(GRADIENT)), entry)

    @cached_property
    def _gradients_of_classes(self) -> set[str]:
        """Those that a class ties to their function. That of the Lipschitz functions only bounds it."""
        classes = (each for each in self._entries if each.line.topic not in ("", "Lipschitz"))
        return {mention.name for each in classes for mention in each.mentions()}

    def _is_function(self, use: Mention, entry: Entry, is_assumed: bool) -> bool:
        name, names = use.name, entry.level.names
        if name.startswith(PROJECTION):
            space = entry.level.used.get(name.removeprefix(PROJECTION))
            return space is not None and space.topic == "set"
        is_assumed |= name.removeprefix(GRADIENT).rstrip("_") in self._functions
        if name.startswith(GRADIENT):
            function = names.get(name.removeprefix(GRADIENT))
            return is_assumed or (function is not None and function.kind == "call")
        if is_built_in(name) or name in ABSENT or name in ("E", "P", "O"):
            return False
        is_evident = len(use.operands) > 1 or any(
            arg.kind == "name" and arg.text in use.bound for arg in use.node.args
        )
        return is_assumed or (is_evident and entry.kind in GOALS and may_be_function(name, len(use.operands)))

    def _read_sorts(self, entry: Entry) -> None:
        view = View(entry.scope, entry.level.slots)
        for frame in entry.frames:
            view = self._sorts.binding(frame.names, view)
            for condition in frame.conditions:
                self._sorts.read(condition, view)
        if entry.line.tree is not None:
            self._sorts.read(entry.line.tree, view)
        if self._sorts.visits > MAX_DOCUMENT_NODES:
            raise ClaimError(f"written out, the document is past the limit of {MAX_DOCUMENT_NODES:,} symbols")

    def _close_sorts(self, goal: Entry) -> None:
        """What a step or result says of real numbers must not shrink to integers through a later line."""
        binders = self._sorts.binders
        bound = [
            (goal.scope.spelt(x), binders[x]) for each in goal.frames for x in each.names if x in binders
        ]
        for name, slot in (*goal.level.slots.items(), *bound):
            slot.is_closed |= name not in COUNTS

    def refuse_confusions(self, declared: set[str]) -> None:
        sound = [entry for entry in self._entries if not entry.fault]
        mentions = {mention: entry for entry in sound for mention in entry.mentions()}
        assumed = {mention.name for mention, entry in mentions.items() if entry.kind == "assume"}
        functions = {name + end for name in self._functions for end in ("", "_")}
        for mention, message in confusions(list(mentions), declared | functions, assumed):
            mentions[mention].refuse(message, mention.node)
        recursions = {entry.name for entry in sound if entry.role == "clause"}
        for mention, entry in mentions.items():
            stem, index = subscripted(spelling_key(mention.name)) or ("", "")
            is_parameter = mention.name not in mention.bound | declared and "_" not in mention.name
            if is_parameter and index.isdigit() and f"{stem}_" in recursions:
                entry.refuse(f"{mention.name} may be {stem}_{index}; write that, or rename it", mention.node)
        for mention, entry in _lone_limits(mentions):
            advice = (
                f"write 'for all ..., {mention.name} with ...', or assume something else of the parameter"
            )
            entry.refuse(f"nothing quantifies {mention.name} here; {advice}", mention.node)
        for letter, message in lookalikes(entry.line.source.text for entry in sound):
            for entry in (each for each in sound if letter in each.line.source.text):
                entry.refuse(message)
        uses = [each for each in mentions if each.name == "e" and "e" not in each.bound | declared]
        trees = {mentions[each].line.tree: mentions[each].kind for each in uses}
        stated, given = (
            [tree for tree, kind in trees.items() if tree and (kind == "assume") == wanted]
            for wanted in (False, True)
        )
        for mention in uses if uses and may_be_euler(stated, given) else ():
            mentions[mention].refuse(EULER, mention.node)


def _lone_limits(mentions: dict[Mention, Entry]) -> Iterator[tuple[Mention, Entry]]:
    """In `Assume h(x) <= h(y) for all 0 <= x <= y`, a y that no other line has is hardly a parameter."""
    lines = defaultdict(set)
    for mention, entry in mentions.items():
        lines[mention.name].update([entry.line.source] * (mention.name not in mention.bound))
    for mention, entry in mentions.items():
        if entry.kind == "assume" and lines[mention.name] == {entry.line.source}:
            bounds = (node for frame in entry.frames if frame.names for node in frame.conditions)
            is_limit = any(node.kind == "chain" and mention.node in node.args for node in bounds)
            if is_limit and any(x.text == mention.name for use in entry.mentions() for x in use.operands):
                yield mention, entry


def _floating_indices(entries: Sequence[Entry]) -> set[str]:
    """The names that are quantified somewhere, and that no assumption treats as a parameter."""
    bound, anchored = set[str](), set[str]()
    for entry in entries:
        mentions = entry.mentions()
        bound.update(*(mention.bound for mention in mentions))
        if entry.kind in ("assume", "draw", "let"):
            limits = (node for frame in entry.frames for node in frame.conditions)
            anchored |= {each.name for node in limits for each in entry.scope.mentions(node)} - entry.bound
        if entry.kind == "assume":
            anchored |= {each.name for each in mentions if each.name not in each.bound} - _free_indices(entry)
        elif entry.kind == "let" and entry.line.tree and entry.line.tree.args:
            anchored.add(entry.scope.spelt(entry.line.tree.args[0]))
    return bound - anchored


def _free_indices(entry: Entry) -> set[str]:
    """The names in the subscripts of sequences that nothing binds."""
    return {
        inner.name
        for mention in entry.mentions()
        for index in mention.operands[: len(mention.operands) - len(mention.node.args)]
        for inner in entry.scope.mentions(index, mention.bound)
        if inner.name not in inner.bound
    }


def _less_parameters(frame: Frame, entry: Entry) -> Frame:
    """Where T is a parameter, `for T >= 1` is a condition on it, since the assumptions speak of that T."""

    def is_parameter(node: Node) -> bool:
        name = entry.scope.spelt(node)
        is_bounded = any(each.kind == "interval" and node in each.args for each in frame.conditions)
        return name in entry.level.used and (is_bounded or frame.brings_in(node))

    return replace(frame, names=tuple(name for name in frame.names if not is_parameter(name)))
