"""Several methods or settings on the same noise, as a table, a figure, CSV and LaTeX."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from hsgd_files import FigureFile, OutputFile
from simulations.numerics.traced import Floats
from simulations.reports import estimators, tables
from simulations.reports.results import (
    Curve,
    Estimate,
    Panel,
    Printable,
    Simulation,
    Verdict,
    paragraphs,
    plain,
    table,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_Path: TypeAlias = str | os.PathLike[str]
_Cell: TypeAlias = str | int | Estimate | None

_LEVELS = {"q10": 0.1, "median": 0.5, "q90": 0.9}
_MEASURES = {"gap": ("gap F − F*", "F − F*"), "gradient-norm": ("norm of the gradient", "‖∇F‖")}
_OUTPUTS = {
    "last": "the last iterate",
    "mean": "the average iterate",
    "weighted": "the step-weighted average",
    "sampled": "a sampled iterate",
    "weighted-sampled": "an iterate sampled by step size",
}


@dataclass(frozen=True, eq=False)
class Entry:
    """One method or setting. Its statistics are those after the last step, with 99% intervals.

    Attributes:
        values: The gap, or the gradient's norm, with axes (checkpoint, run).
        ceiling: A number that no value can exceed, which gives the mean's interval an upper end.
        simulation: On one of the paper's instances, the checks of its bounds.
        settings: On an instance, the method and the parameters in which the entries differ.
    """

    name: str
    times: tuple[int, ...]
    values: Floats = field(repr=False)
    batch: int
    diverged: int
    ceiling: float = math.inf
    simulation: Simulation | None = field(default=None, repr=False)
    settings: Mapping[str, str | float] = field(default_factory=dict)

    @cached_property
    def median(self) -> Estimate:
        return estimators.quantile(self.values[-1], 0.5)

    @cached_property
    def q90(self) -> Estimate:
        return estimators.quantile(self.values[-1], 0.9)

    @cached_property
    def mean(self) -> Estimate:
        return estimators.mean_interval(self.values[-1], math.inf if self.diverged else self.ceiling)

    def beats(self, other: "Entry") -> Estimate:
        """The chance that it ends strictly lower than the other on the same noise."""
        return estimators.proportion(int(np.sum(self.values[-1] < other.values[-1])), self.values.shape[1])


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Printable):
    """What `compare` found. `comparison[name]` is an entry.

    Attributes:
        minimum: F*, for a problem of the user's own.
    """

    entries: tuple[Entry, ...]
    seed: int
    output: str
    measure: str
    minimum: float | None = None
    notes: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> Entry:
        return {entry.name: entry for entry in self.entries}[tables.visible(name)]

    @property
    def runs(self) -> int:
        return int(self.entries[0].values.shape[1])

    def expecting(self, expect: Verdict) -> "Comparison":
        """The same findings, with this expectation of each entry's first check."""
        entries = (
            replace(each, simulation=each.simulation and each.simulation.expecting(expect))
            for each in self.entries
        )
        return replace(self, entries=tuple(entries))

    @property
    def _subject(self) -> str:
        return f"{_MEASURES[self.measure][0]} at {_OUTPUTS[self.output]}"

    def _statistics(self, entry: Entry) -> dict[str, Estimate | None]:
        beats = None if entry is self.entries[0] else entry.beats(self.entries[0])
        return {"median": entry.median, "q90": entry.q90, "mean": entry.mean, "beats_first": beats}

    def _columns(self) -> dict[str, list[_Cell]]:
        """The table, without the columns that would say nothing."""
        entries, statistics = self.entries, [self._statistics(each) for each in self.entries]
        columns: dict[str, list[_Cell]] = {"method": [each.name for each in entries]}
        if len({each.batch for each in entries}) > 1:
            columns["samples"] = [each.batch * each.times[-1] for each in entries]
        headings = {
            "median": "median",
            "q90": "90% quantile",
            "mean": "mean",
            "beats_first": "beats the first",
        }
        for key, heading in headings.items():
            if any(each[key] for each in statistics):
                columns[heading] = [each[key] for each in statistics]
        if any(each.diverged for each in entries):
            columns["diverged"] = [each.diverged for each in entries]
        if results := [each.simulation for each in entries if each.simulation]:
            firsts = [each.checks[0] for each in results]
            if firsts[0].claim == "at least":  # An upper bound is on a mean, which the table has already.
                columns[firsts[0].name] = [
                    None if each.observed is None else Estimate(each.observed, *each.interval)
                    for each in firsts
                ]
            columns["bounds"] = [_verdict(each) for each in results]
        return columns

    def _rows(
        self, text: Callable[[str], str], estimate: Callable[[Estimate], str], only_estimates: bool = False
    ) -> list[list[str]]:
        def shown(cell: _Cell) -> str:
            if isinstance(cell, Estimate):
                return estimate(cell)
            if only_estimates:
                return ""
            return "-" if cell is None else f"{cell:,}" if isinstance(cell, int) else text(cell)

        columns = ([text(heading), *map(shown, cells)] for heading, cells in self._columns().items())
        return [list(row) for row in zip(*columns, strict=True)]

    def _heading(self) -> str:
        horizons = {each.times[-1] for each in self.entries}
        steps = f" of {horizons.pop():,} steps" if len(horizons) == 1 else ""
        runs = "1 run" if self.runs == 1 else f"{self.runs:,} runs"
        return f"The {self._subject}, over {runs}{steps} on the same noise (seed {self.seed})."

    def _remarks(self) -> tuple[str, ...]:
        intervals = "Brackets hold 99% intervals."
        if any(each.mean.high == math.inf for each in self.entries):
            intervals += " A mean's has no upper end, since a jump that no run has met could lift the mean."
        return intervals, *self.notes

    def lines(self) -> list[str]:
        return [self._heading(), "", *table(self._rows(str, _as_text)), *paragraphs(self._remarks())]

    def _repr_html_(self) -> str:
        heading, *body = self._rows(escape, _as_text)
        rows = [
            f"<th>{'</th><th>'.join(heading)}</th>",
            *(f"<td>{'</td><td>'.join(row)}</td>" for row in body),
        ]
        remarks = "".join(f"<p>{escape(each)}</p>" for each in self._remarks())
        return f"<p>{self._heading()}</p><table><tr>{'</tr><tr>'.join(rows)}</tr></table>{remarks}"

    def to_latex(self) -> str:
        """A `tabular` that needs no package, after a comment that can serve as its caption."""
        caption = [f"% {line}" for line in paragraphs([f"{self._heading()} {self._remarks()[0]}"]) if line]
        # Each interval stands below its value, so that the table fits the width of a page.
        heading, *values = self._rows(tables.latex_text, _latex_value)
        intervals = self._rows(tables.latex_text, _latex_interval, only_estimates=True)[1:]
        rows = [row for pair in zip(values, intervals, strict=True) for row in pair]
        lines = [*caption, *tables.tabular([heading, *rows])]
        return "\n".join(lines).replace("−", "-") + "\n"

    def to_csv(self, path: _Path | None = None, *, curves: bool = False) -> str:
        """The table at full precision, or with `curves` the figure's data. It is also written to `path`."""
        rows = [row for each in self.entries for row in (_curve_rows(each) if curves else [self._row(each)])]
        text = tables.as_csv(rows)
        if path is not None:
            OutputFile(path).write(text)
        return text

    def _row(self, entry: Entry) -> dict[str, object]:
        row: dict[str, object] = {"name": entry.name, **entry.settings}
        row |= {"T": entry.times[-1], "batch": entry.batch, "runs": self.runs, "diverged": entry.diverged}
        for key, found in self._statistics(entry).items():
            ends = (found.value, found.low, found.high) if found else (None,) * 3
            row |= zip((key, f"{key}_low", f"{key}_high"), ends, strict=True)
        for check in entry.simulation.checks if entry.simulation else ():
            keys = (f"{check.name}_{part}" for part in ("observed", "low", "high", "bound", "verdict"))
            verdict = check.verdict if check.expect else f"{check.verdict}, outside the hypotheses"
            row |= zip(keys, (check.observed, *check.interval, check.bound, verdict), strict=True)
        return row

    def to_json(self) -> dict[str, Any]:
        """Plain data. JSON has no infinity, so null stands for it."""
        rows = [
            {"name": each.name, **each.settings, "T": each.times[-1], "batch": each.batch}
            | {key: found and asdict(found) for key, found in self._statistics(each).items()}
            | {"diverged": each.diverged}
            | ({"simulation": each.simulation.to_json()} if each.simulation else {})
            for each in self.entries
        ]
        document = {"measure": self.measure, "output": self.output, "runs": self.runs, "seed": self.seed}
        minimum = {} if self.minimum is None else {"minimum": self.minimum}
        return {name: plain(value) for name, value in {**document, **minimum, "rows": rows}.items()}

    @property
    def panels(self) -> tuple[Panel, ...]:
        """With batches of different sizes the axis counts gradients, since steps then differ in cost."""
        by_samples = len({each.batch for each in self.entries}) > 1
        curves = []
        for group, entry in enumerate(self.entries):
            low, median, high = _quantiles(entry).values()
            x = tuple(time * (entry.batch if by_samples else 1) for time in entry.times)
            label = entry.name + (f" ({entry.diverged:,} diverged)" if entry.diverged else "")
            curves.append(Curve(label, x, median, "observed", group, "10% to 90% of runs", low, high))
        x_label = "stochastic gradients used" if by_samples else "step t"
        y_label = f"{_MEASURES[self.measure][1]} at {_OUTPUTS[self.output]}"
        return (Panel(f"Medians of {self.runs:,} runs on the same noise", x_label, y_label, tuple(curves)),)

    def plot(self, path: _Path | None = None) -> "Figure":
        """Each entry's median and band of quantiles, on shared axes. `path` is a .png, .svg or .pdf."""
        from simulations.plots import figure

        drawn = figure(self.panels)
        if path is not None:
            FigureFile(path).save(drawn, dpi=200)
        return drawn


def _quantiles(entry: Entry) -> dict[str, tuple[float, ...]]:
    found = np.quantile(entry.values, list(_LEVELS.values()), axis=1, method="inverted_cdf")
    return dict(zip(_LEVELS, map(tuple, found.tolist()), strict=True))


def _curve_rows(entry: Entry) -> list[dict[str, object]]:
    columns = {"step": entry.times, **_quantiles(entry), "mean": entry.values.mean(axis=1).tolist()}
    return [
        {"name": entry.name, **entry.settings, "batch": entry.batch, **dict(zip(columns, row, strict=True))}
        for row in zip(*columns.values(), strict=True)
    ]


def _verdict(result: Simulation) -> str:
    judged = [check for check in result.checks if check.expect]
    if not judged:
        return "do not apply"
    violated = [check.name for check in judged if check.verdict == "violated"]
    if violated:
        return f"{', '.join(violated)} violated"
    return "confirmed" if all(check.verdict == "confirmed" for check in judged) else "consistent"


def _digits(found: Estimate) -> int:
    """Three, or as many more as tell the ends of a narrow interval apart."""
    differing = (n for n in range(3, 7) if f"{found.low:.{n}g}" != f"{found.high:.{n}g}")
    return next(differing, 6 if found.low == found.high and found.value % 1 == 0 else 3)


def _as_text(found: Estimate) -> str:
    value, low, high = (f"{each:.{_digits(found)}g}" for each in (found.value, found.low, found.high))
    return f"{value} [{low}, {high}]"


def _latex_value(found: Estimate) -> str:
    return f"${tables.latex_number(found.value, _digits(found))}$"


def _latex_interval(found: Estimate) -> str:
    low, high = (tables.latex_number(end, _digits(found)) for end in (found.low, found.high))
    return rf"{{\scriptsize $[{low}, {high}]$}}"
