"""Matplotlib figures from the data that results keep. Nothing here simulates, or touches pyplot's state."""

import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from simulations.reports.results import Curve, Panel, Simulation

__all__ = ["checks_figure", "figure"]

# Colours of Okabe and Ito. Markers repeat what they say, for print, and tell apart curves of one colour.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*", "<", ">")
_VERDICTS = {"confirmed": ("#0072B2", "o"), "consistent": ("#666666", "s"), "violated": ("#D55E00", "X")}
# Matplotlib overflows in placing the ticks near the end of the doubles.
_LARGEST = 1e200
_COLUMNS = 3
_LEGEND_ROWS = 18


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
    legends = [_draw(drawn.add_subplot(rows, columns, index), each) for index, each in enumerate(panels, 1)]
    look: dict[str, Any] = {"frameon": False, "fontsize": "small"}
    handles, labels = zip(*legends[0], strict=True)
    if len(panels) == 1 and len(labels) > 3:
        # Beside the axes, where it hides no curve.
        across = math.ceil(len(labels) / _LEGEND_ROWS)
        drawn.set_figwidth(drawn.get_figwidth() + across * (0.6 + 0.07 * max(map(len, labels))))
        drawn.legend(handles, labels, loc="outside right center", ncols=across, **look)
    elif len(panels) > 1 and all(tuple(label for _, label in each) == labels for each in legends):
        across = len(labels) if len(labels) <= 4 else math.ceil(len(labels) / 3)
        drawn.legend(handles, labels, loc="outside lower center", ncols=across, **look)
    else:
        for axes, legend in zip(drawn.axes, legends, strict=True):
            axes.legend(*zip(*legend, strict=True), **look)
    if title or diverged:
        drawn.suptitle(f"{title} ({diverged:,} runs diverged)".strip() if diverged else title)
    return drawn


def _draw(axes: Axes, panel: Panel) -> list[tuple[Artist, str]]:
    """Returns the entries of its legend. Bands of one kind share one."""
    bands = [curve for curve in panel.curves if curve.band]
    legend: list[tuple[Artist, str]] = [
        (_draw_curve(axes, each, panel.log_y), each.label) for each in panel.curves
    ]
    legend += [(axes.axvline(x, color="black", linestyle=":"), label) for label, x in panel.marks]
    colour = _colour(bands[0]) if len(bands) == 1 else "grey"
    legend += [
        (Patch(color=colour, alpha=0.25, linewidth=0), kind) for kind in {each.band: 0 for each in bands}
    ]
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label)
    axes.set_title(panel.title, fontsize="medium")
    if panel.log_x:
        axes.set_xscale("log")
    if panel.log_y and any(0 < y < math.inf for curve in panel.curves for y in curve.y):
        axes.set_yscale("log")
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    _draw_bands(axes, bands, axes.get_yscale() == "log")
    # A dollar in a user's name would start a formula.
    return [(handle, label.replace("$", r"\$")) for handle, label in legend]


def _colour(curve: Curve) -> str:
    return _COLOURS[curve.group % len(_COLOURS)]


def _visible(values: Sequence[float], log_y: bool) -> np.ndarray:
    array = np.array(values, dtype=float)
    return np.where((np.abs(array) < _LARGEST) & ((array > 0) | (not log_y)), array, np.nan)


def _draw_curve(axes: Axes, curve: Curve, log_y: bool) -> Artist:
    y = _visible(curve.y, log_y)
    if curve.kind == "theory":
        style = "k*" if len(y) == 1 else "k--"
        return axes.plot(curve.x, y, style, linewidth=1.2, markersize=11, label=curve.label, zorder=3)[0]
    look: dict[str, Any] = {"color": _colour(curve), "marker": _MARKERS[curve.group % len(_MARKERS)]}
    if curve.kind == "mean":
        look |= {"linestyle": "--", "linewidth": 1, "fillstyle": "none"}
    # Curves that coincide put their markers at different points, so that each stays in view.
    every = max(1, len(y) // 7)
    marked = sorted({*range(curve.group % every, len(y), every), len(y) - 1}) if len(y) else None
    return axes.plot(curve.x, y, markersize=4, markevery=marked, label=curve.label, **look)[0]


def _draw_bands(axes: Axes, curves: Sequence[Curve], log_y: bool) -> None:
    """A band that reaches 0 or infinity runs to the edge of the axes."""
    for curve in curves:
        axes.plot(curve.x * 2, _visible(curve.low + curve.high, log_y), linestyle="none")
    bottom, top = axes.get_ylim()
    for curve in curves:
        low, high = (np.clip(each, bottom, top) for each in (curve.low, curve.high))
        axes.fill_between(curve.x, low, high, color=_colour(curve), alpha=0.14, linewidth=0)
    axes.set_ylim(bottom, top)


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
