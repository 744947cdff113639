"""Matplotlib figures from the data that results keep. Nothing here simulates, or touches pyplot's state."""

import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simulations.reports.results import Curve, Panel, Simulation

__all__ = ["checks_figure", "figure"]

# Colours of Okabe and Ito. Markers and dashes repeat what they say, for print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7")
_MARKERS = ("o", "s", "^", "D")
_VERDICTS = {"confirmed": ("#0072B2", "o"), "consistent": ("#666666", "s"), "violated": ("#D55E00", "X")}
_COLUMNS = 3


class _Figure(Figure):
    """A notebook shows a plain `Figure` only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def figure(panels: Sequence[Panel], title: str = "", diverged: int = 0) -> Figure:
    """The panels of a `Simulation` or an `Experiment`, side by side."""
    rows = math.ceil(len(panels) / _COLUMNS)
    columns = math.ceil(len(panels) / rows)
    drawn = _Figure(figsize=(4.2 * columns + 1.2, 4 * rows), dpi=130, layout="constrained")
    for index, panel in enumerate(panels):
        _draw(drawn.add_subplot(rows, columns, index + 1), panel)
    legends = [axes.get_legend_handles_labels() for axes in drawn.axes]
    if len(panels) > 1 and all(labels == legends[0][1] for _, labels in legends):
        handles, labels = legends[0]
        across = len(labels) if len(labels) <= 4 else math.ceil(len(labels) / 3)
        drawn.legend(
            handles, labels, loc="outside lower center", ncols=across, frameon=False, fontsize="small"
        )
    else:
        for axes in drawn.axes:
            axes.legend(frameon=False, fontsize="small")
    if title or diverged:
        drawn.suptitle(f"{title} ({diverged:,} runs diverged)".strip() if diverged else title)
    return drawn


def _draw(axes: Axes, panel: Panel) -> None:
    for curve in panel.curves:
        _draw_curve(axes, curve, panel.log_y)
    for label, x in panel.marks:
        axes.axvline(x, color="black", linestyle=":", label=label)
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label)
    axes.set_title(panel.title, fontsize="medium")
    if panel.log_x:
        axes.set_xscale("log")
    if panel.log_y and any(0 < y < math.inf for curve in panel.curves for y in curve.y):
        axes.set_yscale("log")
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)


def _draw_curve(axes: Axes, curve: Curve, log_y: bool) -> None:
    def visible(values: Sequence[float]) -> np.ndarray:
        array = np.array(values, dtype=float)
        return np.where(np.isfinite(array) & ((array > 0) | (not log_y)), array, np.nan)

    colour, marker = _COLOURS[curve.group % len(_COLOURS)], _MARKERS[curve.group % len(_MARKERS)]
    y = visible(curve.y)
    if curve.kind == "theory":
        style = "k*" if len(y) == 1 else "k--"
        axes.plot(curve.x, y, style, linewidth=1.2, markersize=11, label=curve.label, zorder=3)
        return
    every = max(1, len(y) // 10)
    look: dict[str, Any] = (
        {"linestyle": "--", "linewidth": 1, "fillstyle": "none"} if curve.kind == "mean" else {}
    )
    axes.plot(
        curve.x, y, color=colour, marker=marker, markersize=4, markevery=every, label=curve.label, **look
    )
    if curve.band:
        low, high = visible(curve.low), visible(curve.high)
        axes.fill_between(curve.x, low, high, color=colour, alpha=0.16, linewidth=0, label=curve.band)


def checks_figure(results: Sequence[Simulation]) -> Figure:
    """Each observation over its bound, with its interval. Checks with nothing finite to show are left out."""
    rows = [
        (f"{result.id}: {check.name}" if result.id else check.name, check, check.observed)
        for result in results
        for check in result.checks
        if check.observed and 0 < (check.bound_over_observed or 0) < math.inf
    ]
    drawn = _Figure(figsize=(9, 1.3 + 0.22 * len(rows)), dpi=130, layout="constrained")
    axes = drawn.add_subplot()
    for row, (_, check, observed) in enumerate(rows):
        colour, marker = _VERDICTS[check.verdict]
        axes.plot(np.array(check.interval) / check.bound, [row, row], color=colour)
        axes.plot(observed / check.bound, row, marker, color=colour, markersize=5, label=check.verdict)
    axes.axvline(1, color="black", linestyle="--", linewidth=1)
    axes.set_yticks(
        range(len(rows)), [f"{name} ({check.claim})" for name, check, _ in rows], fontsize="small"
    )
    axes.set(xscale="log", xlabel="observed / bound, with its 99% interval", ylim=(len(rows), -1))
    axes.grid(alpha=0.25)
    handles, labels = axes.get_legend_handles_labels()
    once = dict(zip(labels, handles, strict=True))
    drawn.legend(once.values(), once, loc="outside upper right", ncols=3, frameon=False, fontsize="small")
    return drawn
