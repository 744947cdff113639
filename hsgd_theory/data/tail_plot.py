"""The figure of `tails`."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hsgd_theory.arrays.special import Array
from hsgd_theory.data.tail_index import LEVEL, TailIndex, cut_offs, hill, spacings


def draw(descending: Array, index: TailIndex) -> Figure:
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    positive = descending[descending > 0]
    _draw_tail(left, positive, len(descending), index)
    _draw_estimates(right, positive, index)
    for panel in (left, right):
        panel.grid(alpha=0.3)
        panel.legend()
    return figure


def _draw_tail(panel: Axes, positive: Array, count: int, index: TailIndex) -> None:
    # The smallest norms say nothing of the tail, and would take up most of the axis.
    ranks = cut_offs(1, len(positive) * 9 // 10, 1.02)
    panel.loglog(positive[ranks - 1], ranks / count, ".", markersize=4, label="data")
    ends = np.array([index.most, 1])
    for slope, style, label in ((index.alpha, "-", f"index {index.alpha:.3g}"), (2, "k:", "index 2")):
        panel.loglog(
            positive[index.most] * (index.most / ends) ** (1 / slope), ends / count, style, label=label
        )
    panel.set(title="The tail", xlabel="norm x", ylabel="share of norms that are at least x")


def _draw_estimates(panel: Axes, positive: Array, index: TailIndex) -> None:
    ks = cut_offs(3, len(positive) // 2, 1.05)
    estimate, low, high = hill(np.cumsum(spacings(positive)), ks)
    panel.semilogx(ks, estimate, label="Hill's estimate")
    panel.fill_between(ks, low, high, alpha=0.2, label=f"{LEVEL:.0%} interval under an exact power law")
    panel.axvspan(index.fewest / 1.02, index.most * 1.02, color="grey", alpha=0.2, label="cut-offs used")
    panel.axhline(2, color="black", linestyle=":", label="index 2: below it, infinite variance")
    panel.set(title="The estimate against the cut-off", xlabel="number of largest norms", ylabel="tail index")
    panel.set_ylim(0, max(3, 1.4 * min(estimate[ks >= index.fewest / 2].max(), 50)))
