"""The result of `worst`, as text, JSON, a file or a figure."""

import html
import math
import textwrap
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from typing import TYPE_CHECKING, Any

from hsgd_files import FigureFile, OutputFile
from hsgd_theory.exact import brief
from hsgd_theory.worst_case import files, search, words
from hsgd_theory.worst_case.ends import Ends, Instance, decimal_context

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PLOTTED_FACTORS = tuple(Fraction(2) ** power for power in (-3, -2, -1, 1, 2, 3))


@dataclass(frozen=True, repr=False)
class Bracket:
    """The largest expected gap of the step-weighted average lies in [lower, upper].

    The numbers are decimals that are rounded outwards. `note` says why the search fell short, if it did.
    """

    ends: Ends
    note: str = ""

    @property
    def lower(self) -> Decimal:
        return self.ends.lower

    @property
    def upper(self) -> Decimal:
        return self.ends.upper

    @property
    def ratio(self) -> Decimal:
        return self.ends.ratio

    @property
    def instance(self) -> Instance:
        """The problem that reaches the lower end, in units in which G = D = 1."""
        return self.ends.instance

    @property
    def bounds(self) -> Mapping[str, Decimal]:
        return self.ends.question.bounds()

    def to_json(self) -> dict[str, Any]:
        """Plain data, without the certificates."""
        setting = self.ends.question.setting
        instance = {
            "kind": type(self.instance).__name__.lower(),
            "dimension": words.dimension(self.instance),
            "description": words.description(self.instance, setting),
        }
        return files.claims(self.ends) | {
            "class": words.classes(self.instance, setting),
            "instance": instance,
            "upper_from": self.ends.source,
            "notes": [self.note] if self.note else [],
        }

    def save(self, path: str | PathLike[str]) -> None:
        """Write the bracket with its certificates, for `check_worst` and `simulate("worst", file=path)`."""
        OutputFile(path).write(files.saved(self.ends))

    def figure(
        self, timeout: float = math.inf, progress: Callable[[float], None] = lambda share: None
    ) -> "Figure":
        """The bracket against the step size. The other step sizes get a coarser search, within `timeout`."""
        from hsgd_theory.worst_case.plot import figure

        question, found, deadline = self.ends.question, [self.ends], time.monotonic() + timeout
        for factor in _PLOTTED_FACTORS:
            other = replace(question, values={**question.values, "eta": question.values["eta"] * factor})
            ends, _ = search.narrowed(
                other, search.COARSE, deadline, lambda share: progress(share / len(_PLOTTED_FACTORS))
            )
            found.append(ends)
        return figure(found, "eta", marked=self.ends)

    def plot(self, path: str | PathLike[str]) -> None:
        """Save `figure()` as .png, .svg or .pdf."""
        FigureFile(path).save(self.figure())

    def __repr__(self) -> str:
        ends, question = self.ends, self.ends.question
        given = " ".join(f"{name}={brief(value)}" for name, value in question.values.items())
        classes = words.classes(self.instance, question.setting)
        rows = [
            ("lower", short(self.lower, upwards=False), f"reached by {classes['lower']}"),
            ("upper", short(self.upper), f"({ends.source}) holds for {classes['upper']}"),
            ("ratio", short(self.ratio, digits=4), ""),
        ]
        for name, value in self.bounds.items():
            if question.method == "sgd" or name == "convex-sharp-clipped":
                least = decimal_context(upwards=False).divide(value, self.upper) if self.upper else None
                factors = (
                    f"{short(least, False, 3)} to {short(ends.over_lower(value), digits=3)}" if least else ""
                )
                rows.append((name, short(value), factors and f"{factors} times the worst case"))
            else:
                rows.append((name, short(value), "for plain SGD, to compare"))
        names, numbers = (max(len(row[column]) for row in rows) for column in (0, 1))
        lines = [f"worst expected gap of the step-weighted average of {question.method}: {given}"]
        for name, number, text in rows:
            head = f"  {name:<{names}}  {number:<{numbers}}  "
            lines += textwrap.wrap(text, 100, initial_indent=head, subsequent_indent=" " * len(head)) or [
                head.rstrip()
            ]
        paragraphs = (
            f"The worst instance found: {words.description(self.instance, question.setting)}",
            self.note,
        )
        return "\n\n".join(["\n".join(lines), *(textwrap.fill(each, 100) for each in paragraphs if each)])

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


def short(number: Decimal, upwards: bool = True, digits: int = 6) -> str:
    """Fewer digits, still rounded outwards."""
    return files.number_text(decimal_context(upwards, digits).normalize(number))
