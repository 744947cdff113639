"""A sweep as a figure: one curve along the longest axis for each combination of the other values."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle

import mpmath
from matplotlib.figure import Figure

from hsgd_theory.exact import exact

_LARGEST_DECADE = 150


def draw(
    rows: Sequence[Mapping[str, str]], axes: Mapping[str, list[str]], plotted: str, title: str
) -> Figure:
    numeric = [name for name in axes if name != "noise"]
    along = max(numeric, key=lambda name: len(axes[name]))
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    panel = figure.subplots()
    positions = (exact(along, row[along]) for row in rows)
    xs = _choose_axis(
        [mpmath.mpf(x.numerator) / x.denominator for x in positions],
        along,
        panel.set_xscale,
        panel.set_xlabel,
    )
    ys = _choose_axis([mpmath.mpf(row[plotted]) for row in rows], plotted, panel.set_yscale, panel.set_ylabel)

    curves = defaultdict(list)
    for row, x, y in zip(rows, xs, ys, strict=True):
        curves[", ".join(f"{name}={row[name]}" for name in axes if name != along)].append((x, y))
    for (label, curve), marker in zip(curves.items(), cycle("os^vDPX")):
        panel.plot(*zip(*sorted(curve), strict=True), label=label, marker=marker, markersize=3)
    if len(curves) > 1:
        panel.legend()
    infinite = sum(map(math.isinf, ys))
    panel.set_title(f"{title} ({infinite} infinite values not drawn)" if infinite else title)
    panel.grid(alpha=0.3)
    return figure


def _choose_axis(
    values: list[mpmath.mpf],
    name: str,
    set_scale: Callable[[str], object],
    set_label: Callable[[str], object],
) -> list[float]:
    """Choose the values' axis: linear, logarithmic, or their logarithms where doubles would run out."""
    finite = [each for each in values if each != mpmath.inf] or [mpmath.mpf(1)]
    if any(each and abs(mpmath.log10(abs(each))) > _LARGEST_DECADE for each in finite):
        set_label(f"log10 |{name}|")
        return [float(mpmath.log10(abs(each))) for each in values]
    set_label(name)
    set_scale("log" if 0 < 30 * min(finite) <= max(finite) else "linear")
    return [float(each) for each in values]
