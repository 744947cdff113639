"""How one paper writes: which letters are vectors, functions or indexed above, and what its means are given.

A first pass over the formulas gathers evidence, `settle` weighs it, and a second pass reads them by it.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from proofs_checks.language.errors import certain
from proofs_checks.language.names import GREEK
from proofs_checks.language.tex.atoms import Atom


@dataclass(frozen=True)
class Mean:
    """A conditional mean. `key` tells its notation, such as a subscript or a filtration, from others."""

    key: str
    time: str
    inside: str


class Sample(NamedTuple):
    """The value or the gradient of a function that is drawn at a point and a step, by the letter `noise`."""

    function: str
    point: str
    step: str
    noise: str


@dataclass
class Habits:
    """
    Attributes:
        timed: The letters whose upper index is a time.
        mixed: The letters that come in several fonts.
        fields: The functions that are declared with vector values.
        raised, lowered: Those that are seen with a letter above, or with only a subscript.
        called, standing: Those that are seen before a lone argument, or as a variable.
        stepped: Those that an update rule gives at t + 1, from what is known after step t.
        equated: For each name, how many equations outside the results and proofs have it as their left side.
        restated: The relations that results state.
        samples: The names made up for sampled gradients and values.
        domains: For a function that is declared on a set, that set.
        renamed: An unusual letter that counts the steps, such as nu, and the unused one that stands for it.
        reshuffles: Whether it speaks of sampling without replacement, which biases a sample given the past.
        first: The index of the first iterate.
        offsets: For each notation of a mean, what to add to its time to get the step that is yet to be drawn.
    """

    vectors: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    differentiated: set[str] = field(default_factory=set)
    mixed: frozenset[str] = frozenset()
    fields: set[str] = field(default_factory=set)
    matrices: set[str] = field(default_factory=set)
    scalars: set[str] = field(default_factory=set)
    timed: set[str] = field(default_factory=set)
    raised: set[str] = field(default_factory=set)
    lowered: set[str] = field(default_factory=set)
    called: set[str] = field(default_factory=set)
    standing: set[str] = field(default_factory=set)
    stepped: set[str] = field(default_factory=set)
    equated: Counter[str] = field(default_factory=Counter)
    restated: set[str] = field(default_factory=set)
    samples: dict[str, Sample] = field(default_factory=dict)
    domains: dict[str, str] = field(default_factory=dict)
    offsets: dict[str, int] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)
    reshuffles: bool = False
    first: int = 1
    is_settled: bool = False
    _styles: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def anew(self) -> Habits:
        """Habits that know only which letters are renamed, and which have been seen in several fonts."""
        mixed = {letter for letter, found in self._styles.items() if len(found) > 1}
        return Habits(mixed=self.mixed | mixed, renamed=self.renamed)

    def rename_index(self, heads: Iterable[str], supplied: str) -> None:
        """`heads` are the left sides of the paper's equations, and `supplied` is the user's text."""
        found = Counter(re.findall(r"(?m)^\w+(?:_\{|\^\()([a-z]+) ?\+ ?1[})]$", "\n".join(heads)))
        taken = {*self._styles, *re.findall("[A-Za-z]+", supplied)}
        unused = [letter for letter in "ktnsjm" if letter not in taken]
        if found and unused and found.keys().isdisjoint("ijklmnst"):
            self.renamed = {found.most_common(1)[0][0]: unused[0]}

    def with_index(self, text: str) -> str:
        """The user's text, with the index renamed as in the paper."""
        for old, new in self.renamed.items():
            spellings = "|".join([old, *(letter for letter, name in GREEK.items() if name == old)])
            text = re.sub(rf"(?<![A-Za-z])(?:{spellings})(?![A-Za-z])", new, text)
        return text

    def settle(self, sequences: set[str]) -> None:
        """`sequences` are the letters that update rules or the context index. A vector has no powers."""
        self.timed |= self.raised & self.vectors | (self.raised & sequences) - self.lowered
        self.functions |= self.called - self.standing
        self.vectors -= self.functions
        self.is_settled = True

    def note(self, formula: str) -> None:
        """A name is a number where it is compared, divides, or is taken from 1."""
        name = r"([A-Za-z]+)"
        for found in re.findall(
            rf"/{name}(?=\)|$)|\({name}/\d|\b1 - {name}\)|(?:^|[<>]=? ){name}(?= [<>])|[<>]=? {name}$",
            formula,
        ):
            self.scalars.add("".join(found))

    def updated(self, local: Habits, whole: Habits) -> Habits:
        """These habits after a passage. A long paper reuses its letters, and the latest evidence decides."""
        numbers = local.scalars - local.vectors - local.matrices
        vectors = self.vectors - numbers | local.vectors & whole.vectors
        return replace(
            self,
            matrices=self.matrices - numbers | local.matrices,
            vectors=vectors,
            timed=self.timed - (numbers & whole.vectors) | vectors & whole.timed,
            scalars=self.scalars - local.vectors | local.scalars,
        )

    def letter(self, atom: Atom, guesses: list[str]) -> str:
        """A font is part of a name only where the paper also has the letter without it."""
        style = atom.style if atom.style in ("cal", "bold", "bb", "var") else ""
        self._styles[atom.text].add(style)
        if not (style and atom.text in self.mixed):
            return self.renamed.get(atom.text, atom.text)
        if style == "bold" or atom.text == "epsilon":
            guesses.append(f"the two forms of {atom.text} are read as two names")
        return f"var{atom.text}" if style == "var" and atom.text != "epsilon" else f"{atom.text}_{style}"

    def learn(self, mean: Mean) -> None:
        """The first assumption with a mean shows which draw that mean is over: the latest inside it."""
        base, shift = parted(mean.time)
        found = re.findall(rf"(\w+?)_(?:{re.escape(base)}\b|\{{{re.escape(base)}([-+]\d+)\}})", mean.inside)
        steps = [int(later or 0) - (name in self.stepped) for name, later in found]
        if base and steps and not {name for name, _ in found} <= self.stepped:
            self.offsets.setdefault(mean.key, max(steps) - shift)

    def learn_shorthand(self, tex: str) -> None:
        """After `E_t[.] = E[. | F_t]`, the first notation is given what the second is."""
        match = re.search(
            r"_\{?([a-z])\}?\W*(?:left\W*)?cdot.*cdot.*\\math(cal|scr)\W*(\w)\W*_\{?\1([-+]1)?", tex
        )
        if match and (key := f"|{match[3]}cal") in self.offsets:
            self.offsets[""] = self.offsets[key] + int(match[4] or 0)

    def step(self, mean: Mean, guesses: list[str]) -> str:
        """The t of `E_t`, the mean given all that was drawn before step t."""
        if mean.key not in self.offsets and mean.key.startswith("|") and mean.key[1:] not in self.stepped:
            guesses.append(f"the condition of a mean is read as all that was drawn before step {mean.time}")
        # What is given a draw is given the step of that draw too.
        is_draw = re.fullmatch(r"\|([a-z]+?)(bold|var)?", mean.key) and mean.key[1:] not in self.stepped
        return shifted(mean.time, self.offsets.get(mean.key, int(bool(is_draw))))


def equated_name(side: str) -> str:
    """The x of `x_t`, `x_{t+1}` and `x`. A first term, such as `x_0`, goes by its own name."""
    return re.sub(r"_(?:[a-z]|\{[a-z][-+]\d\})$|\(.*", "", side)


def parted(index: str) -> tuple[str, int]:
    """`t + 1` as t and 1."""
    match = certain(re.fullmatch(r"(.*?)(?:\s*(^|[-+])\s*(\d{1,9}))?", index))
    return match[1], int((match[2] or "") + (match[3] or "0"))


def shifted(index: str, by: int) -> str:
    base, shift = parted(index)
    if not base:
        return str(shift + by)
    return base + f" {'+-'[shift + by < 0]} {abs(shift + by)}" * (shift + by != 0)
