"""What the declarations of a proof document make each name stand for. `usage.py` sees to the other names.

The declarations between two steps or results hold together, so an assumption may speak of a sequence that is
defined below it. They never reach back to an earlier step or result.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

from proofs_checks.language.errors import ClaimError, certain
from proofs_checks.language.inference import Slot, Sorts, sequences
from proofs_checks.language.names import names_in, spelling_key, subscripted
from proofs_checks.language.proofs.places import GOALS, Entry, Frame, Level, depends_on
from proofs_checks.language.proofs.sentences import Line
from proofs_checks.language.proofs.sorting import settle_sorts
from proofs_checks.language.proofs.usage import Usage
from proofs_checks.language.scope import Declaration, Scope
from proofs_checks.language.syntax.tree import Node
from proofs_checks.language.terms import Sort

_GIVEN_SORTS = {"vectors": Sort.VECTOR, "integers": Sort.INTEGER}


def stretches(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """The runs of entries at one level, each of which ends at its first step or result."""
    for _, at_one_level in groupby(entries, key=lambda entry: entry.level.base):
        stretch: list[Entry] = []
        for entry in at_one_level:
            stretch.append(entry)
            if entry.kind in GOALS:
                yield stretch
                stretch = []
        if stretch:
            yield stretch


def mark_unread(entry: Entry, new_only: bool = False) -> None:
    """A name whose declaration failed has no meaning, so that no line is read with another in its place."""
    line = entry.line.source.span(entry.line.position).line
    stems = [(subscripted(name) or (name,))[0] for name in entry.line.declares]
    names = [entry.name] if entry.name else [*entry.line.declares, *(f"{stem}_" for stem in stems)]
    for typed in names:
        name = entry.scope.spelt(Node("name", 0, 0, typed.rstrip("_"))) + "_" * typed.endswith("_")
        if not (new_only and name in entry.level.used):
            reason = f"it depends on {name.rstrip('_')}, which line {line} failed to declare"
            (entry.home or entry.level.base).names[name] = Declaration("unread", text=reason)


class Naming:
    """Fills in the levels of the entries, and gives a fault to each entry that misuses a name.

    Attributes:
        sorts: The sort of each quantified name, by its node.
        late: The lines that draw once, after steps that draw too, by the name drawn.
    """

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries, sorts = entries, Sorts()
        self._declared: set[str] = set()
        self._unsorted: dict[str, Line] = {}  # the names on a line of Integers that could not be read
        self._clocks: list[tuple[str, Entry]] = []  # the draws at each step, with the name of that step
        self.late: dict[int, Entry] = {}
        self._find_sequences()
        self._usage = Usage(entries, sorts)
        for stretch in stretches(entries):
            self._declare(stretch)
            self._usage.register(stretch)
        self._usage.refuse_confusions(self._declared)
        settle_sorts(entries, sorts)
        self.sorts = {node: slot.sort for node, slot in sorts.binders.items()}

    def _find_sequences(self) -> None:
        whole = Scope()
        for entry in self._entries:
            entry.scope = whole
        found = sequences((mention for entry in self._entries for mention in entry.mentions()), whole)
        for entry in self._entries:
            entry.scope = Scope(entry.level.names, found, whole.spellings)

    def _declare(self, stretch: list[Entry]) -> None:
        rules = {
            "draw": self._draw,
            "let": self._let,
            "assume": self._set,
            "sets": self._set,
        } | dict.fromkeys(_GIVEN_SORTS, self._sort)
        for entry in stretch:
            try:
                if entry.kind in rules and entry.line.tree is not None:
                    rules[entry.kind](entry, entry.line.tree)
            except ClaimError as error:
                entry.refuse(str(error))
        self._find_recursions(
            [entry for entry in stretch if entry.role == "abbreviation" and not entry.fault]
        )
        for entry in stretch:
            if entry.fault and entry.kind == "integers":
                self._unsorted |= dict.fromkeys(names_in(entry.line.text), entry.line)
            elif (
                entry.kind in ("assume", "cite") and not entry.line.topic
            ):  # For all reals, it would say more.
                bound = {spelling_key(name) for mention in entry.mentions() for name in mention.bound}
                for name in sorted(bound & self._unsorted.keys()):
                    entry.refuse(depends_on(self._unsorted[name]))
            if entry.fault:
                mark_unread(entry, new_only=True)

    def _claim(self, entry: Entry, declaration: Declaration, home: Level | None = None) -> None:
        if entry.name == "pi":
            raise ClaimError("pi is built in; choose another name")
        called = self._usage.called.get(entry.name) if declaration.parameters else None
        if (earlier := entry.level.used.get(entry.name, called)) is not None:
            line = earlier.source.span(earlier.position).line
            raise ClaimError(
                f"{entry.name.rstrip('_')} has a meaning already, from line {line}; declare it first"
            )
        entry.home = home or entry.level.base
        entry.home.names[entry.name], entry.home.used[entry.name] = declaration, entry.line
        self._declared.add(entry.name)

    def _sort(self, entry: Entry, tree: Node) -> None:
        if tree.kind != "name":
            raise ClaimError(f"write {entry.kind.title()} and then names, with commas between them")
        name, level, sort = entry.scope.resolve(tree)[0], entry.level.base, _GIVEN_SORTS[entry.kind]
        entry.name = name
        for each in (name, f"{name}_") if name in entry.scope.sequences else (name,):
            if each not in level.used:
                level.names.maps[0].setdefault(each, Declaration("variable", sort))
            if each not in level.used or each in level.used.maps[0]:
                slot = level.slots.maps[0].setdefault(each, Slot())
                slot.settle(True) if sort == Sort.VECTOR else slot.make_integer()
            self._declared.add(each)

    def _set(self, entry: Entry, tree: Node) -> None:
        if entry.kind == "sets" and (tree.kind != "name" or tree.indices):
            raise ClaimError("write Sets and then names, with commas between them")
        if entry.kind == "sets" or (entry.line.topic == "set" and tree.kind == "element"):
            entry.name = entry.scope.spelt(tree)
            self._claim(entry, Declaration("call", Sort.TRUTH, ("y",), takes_vectors=(True,)))

    def _draw(self, entry: Entry, tree: Node) -> None:
        if tree.kind != "name":
            raise ClaimError("write Draw g_t, or Draw X, Y; then say what is known of them under Assume")
        (use, *_), bound = entry.scope.mentions(tree, entry.bound), entry.bound
        entry.name = use.name
        if entry.level.base.kind == "proof" or any(not frame.names for frame in entry.frames):
            raise ClaimError("Draw stands before the result, and outside every If")
        if not all(index.kind == "name" and entry.scope.spelt(index) in bound for index in use.operands):
            raise ClaimError("write Draw g_t under For t >= 0:, with the step itself as the subscript")
        if bound and not use.operands:
            raise ClaimError(f"a draw at each step needs the step as a subscript, as in {use.name}_t")
        if sum(index.text in self._steps for index in use.operands) > 1:
            raise ClaimError("means are given two of these subscripts; number the steps with one index")
        if use.operands and self._steps:
            self._join_clock(entry, use.operands[self._step(use.operands)].text)
        time = f"t{self._step(use.operands)}" if use.operands else self._start(entry)
        declaration = Declaration.of_symbol(use.name, Sort.REAL, use, time)
        if not use.operands or entry.level.base.own.get(use.name) != declaration:
            self._claim(entry, declaration)

    def _join_clock(self, entry: Entry, step: str) -> None:
        """All draws have one clock, so data a_i beside noise g_t would arrive between the steps."""
        for other, draw in self._clocks:
            if other != step and entry.level.used.get(draw.name) is draw.line:
                raise ClaimError(
                    f"this would be drawn together with {draw.name}{other} at {step} = {other}; if that is "
                    f"meant, call its step {other} too, and otherwise leave fixed data without a Draw"
                )
        self._clocks.append((step, entry))

    def _step(self, subscripts: Sequence[Node]) -> int:
        """Which subscript of a draw is its step: the first, unless means are given another, as E_t is."""
        return next((place for place, each in enumerate(subscripts) if each.text in self._steps), 0)

    @cached_property
    def _steps(self) -> set[str]:
        trees = (entry.line.tree for entry in self._entries if entry.line.tree)
        means = (node for tree in trees for node in tree.walk() if node.kind == "mean")
        return {
            part.text for mean in means for time in (*mean.indices, *mean.args[1:]) for part in time.walk()
        }

    def _start(self, entry: Entry) -> str:
        """The time of what is drawn once: before the first step."""
        draws = [each for each in self._entries if each.kind == "draw" and each.frames and each.line.tree]
        heads = ((each, _head(each)[1]) for each in draws)
        firsts = [_lowest(each, indices[self._step(indices)]) for each, indices in heads if indices]
        is_in_force = (
            each.name and each.level.base in (entry.level.base, entry.level.base.parent) for each in draws
        )
        if None in firsts or any(is_in_force):
            self.late[id(entry)] = entry
        return str(min((first for first in firsts if first is not None), default=1) - 1)

    def _let(self, entry: Entry, tree: Node) -> None:
        if tree.signs != ("==",) or tree.args[0].kind not in ("name", "call"):
            raise ClaimError("write Let NAME = TERM; a condition on a name goes under Assume")
        head, body = tree.args
        entry.name, operands = _head(entry)
        known = entry.level.names.get(entry.name)
        if (
            entry.name in entry.level.used
            and known
            and known.kind in ("variable", "call")
            and known.sort != Sort.TRUTH
        ):
            return self._equation(entry)
        subscripts = operands[: len(operands) - len(head.args)]
        if not all(index.kind == "name" for index in subscripts):
            entry.role, entry.home = "abbreviation", entry.level.base  # `_find_recursions` declares it.
            return None
        _, parameters, indices = entry.scope.head(head, head.source(entry.line.text))
        for index in parameters[:indices]:
            if index not in entry.bound | self._usage.floating:
                raise ClaimError(f"nothing quantifies {index}; end the line in 'for {index} >= 1'")
        new = tuple(node for node, name in zip(operands, parameters, strict=True) if name not in entry.bound)
        entry.frames += (Frame(entry.line, new, (), entry.level),)
        entry.role, entry.home = "abbreviation", _home(entry, body, parameters)
        if not indices:
            self._abbreviate(entry)
        return None

    def _abbreviate(self, entry: Entry) -> None:
        (head, body), home = certain(entry.line.tree).args, certain(entry.home)
        _, parameters, indices = entry.scope.head(head, head.source(entry.line.text))
        is_local = not set(parameters) >= entry.bound
        declaration = Declaration(
            "definition", Sort.REAL, parameters, entry.line.text, body, indices, is_local=is_local
        )
        self._claim(entry, declaration, home)
        if home.kind == "block":
            line = entry.line.source.span(0).line
            reason = f"{entry.name.rstrip('_')} is defined only inside the block of line {line}"
            home.base.names.setdefault(entry.name, Declaration("unread", text=reason))

    def _equation(self, entry: Entry) -> None:
        """A Let on a parameter of earlier lines fixes its value from here on."""
        earlier = entry.level.used[entry.name]
        if (earlier.kind == "let" and _is_head(earlier, entry)) or entry.level.base.kind == "proof":
            self._claim(entry, Declaration("variable"))
        if sum(mention.name == entry.name for mention in entry.mentions()) > 1:
            raise ClaimError(f"{entry.name.rstrip('_')} is a parameter of earlier lines; define it first")
        head, operands = entry.line.tree.args[0], _head(entry)[1]  # type: ignore[union-attr]
        new = tuple(
            node
            for node in operands
            if node in head.args and node.kind == "name" and node.text not in entry.bound
        )
        entry.frames += (Frame(entry.line, new, (), entry.level),)
        entry.role, entry.level.base.used[entry.name] = "equation", entry.line

    def _find_recursions(self, lets: list[Entry]) -> None:
        """A sequence is an abbreviation if one line gives it, and no circle leads to an earlier term."""
        clauses: dict[tuple[str, Level | None], list[Entry]] = defaultdict(list)
        rests_on: dict[str, set[str]] = defaultdict(set)
        looked_back = set()
        for entry in lets:
            clauses[entry.name, entry.home].append(entry)
            for mention in entry.scope.mentions(certain(entry.line.tree).args[1], entry.bound):
                rests_on[entry.name].add(mention.name)
                is_plain = all(
                    each.kind == "name" and each.text in entry.bound for each in mention.operands[:1]
                )
                is_ahead = any(
                    each.kind == "addition" and "-" not in each.signs for each in mention.operands[:1]
                )
                if mention.name == entry.name or not (is_plain or is_ahead):
                    looked_back.add(mention.name)
        for (name, _), (first, *others) in clauses.items():
            if not name.endswith("_"):
                continue
            is_whole = not others and _head(first)[1][0].kind == "name"
            try:
                if is_whole and not (name in looked_back and _is_on_circle(name, rests_on)):
                    self._abbreviate(first)
                    continue
                use = next(first.scope.mentions(first.line.tree.args[0]))  # type: ignore[union-attr]
                if len(use.operands) > 1:
                    raise ClaimError("a recursion has one subscript and no arguments")
                self._claim(first, Declaration.of_symbol(name, Sort.REAL, use))
                for entry in (first, *others):
                    entry.role = "clause"
            except ClaimError as error:
                for entry in (first, *others):
                    entry.refuse(str(error))


def _head(entry: Entry) -> tuple[str, tuple[Node, ...]]:
    """The name that a Let or a Draw declares, and its operands."""
    tree = certain(entry.line.tree)
    return entry.scope.resolve(tree.args[0] if entry.kind == "let" else tree, ())


def _is_head(line: Line, entry: Entry) -> bool:
    return line.tree is not None and entry.scope.resolve(line.tree.args[0])[0] == entry.name


def _lowest(entry: Entry, index: Node) -> int | None:
    found = (frame.lowest(index.text) for frame in reversed(entry.frames))
    return next((each for each in found if each is not None), None)


def _home(entry: Entry, body: Node, parameters: tuple[str, ...]) -> Level:
    """A definition holds beyond a block unless that is an If, or the body uses its variables or its names."""
    used = {mention.name for mention in entry.scope.mentions(body, entry.bound)}.difference(parameters)
    for frame in reversed(entry.frames):
        is_case = frame.line.kind in ("if", "otherwise")
        if is_case or not used.isdisjoint([*map(entry.scope.spelt, frame.names), *frame.level.own]):
            return frame.level
    return entry.level.base


def _is_on_circle(name: str, rests_on: dict[str, set[str]]) -> bool:
    reached, waiting = set[str](), [name]
    while waiting:
        new = rests_on.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return name in reached
