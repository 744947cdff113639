"""Brackets against the horizon or the step size, with the theorems above them."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np
from matplotlib.figure import Figure

from hsgd_theory.errors import InputError
from hsgd_theory.exact import brief
from hsgd_theory.parameters import PARAMETERS
from hsgd_theory.worst_case.ends import Ends
from hsgd_theory.worst_case.setting import Floats

_BLUE, _ORANGE = "#0072B2", "#D55E00"
_THEOREMS = {
    "convex": ("convex: the paper's Theorem 3.2", _ORANGE, "-"),
    "convex-sharp": ("convex-sharp", "black", "--"),
    "convex-sharp-clipped": ("convex-sharp, with clipping", "black", ":"),
}


def figure(brackets: Sequence[Ends], along: str, marked: Ends | None = None) -> Figure:
    """The brackets differ in the parameter `along` alone."""
    brackets = sorted(brackets, key=lambda ends: ends.question.values[along])
    question, bounds = brackets[0].question, [ends.question.bounds() for ends in brackets]
    positions = (ends.question.values[along] for ends in brackets)
    x = _doubles(Decimal(each.numerator) / each.denominator for each in positions)
    lower, upper = _doubles(ends.lower for ends in brackets), _doubles(ends.upper for ends in brackets)
    drawn = Figure(figsize=(6.8, 4.6), dpi=140, layout="constrained")
    axes = drawn.add_subplot()
    for name in bounds[0]:
        label, colour, style = _THEOREMS[name]
        label += " (plain SGD)" * (question.method != "sgd" and name != "convex-sharp-clipped")
        axes.plot(x, _doubles(each[name] for each in bounds), style, color=colour, linewidth=1.3, label=label)
    axes.plot(x, upper, "v-", color=_BLUE, markersize=5, linewidth=1, label="upper end: no problem is worse")
    axes.plot(
        x, lower, "^-", color=_BLUE, markersize=5, linewidth=1, label="lower end: an instance reaches it"
    )
    axes.fill_between(x, lower, upper, color=_BLUE, alpha=0.2, linewidth=0, label="the true worst case")
    if marked:
        axes.axvline(float(marked.question.values[along]), color="grey", linewidth=0.8, label=f"your {along}")
    fixed = " ".join(f"{name}={brief(value)}" for name, value in question.values.items() if name != along)
    axes.set_title(f"Worst case of projected {question.method}\n{fixed}", fontsize="medium", wrap=True)
    axes.set(xlabel=f"{along}, {PARAMETERS[along].meaning}", ylabel="expected gap of the weighted average")
    axes.set(xscale="log" if 0 < 10 * x[0] <= x[-1] else "linear", yscale="log" if lower.all() else "linear")
    axes.grid(alpha=0.25, which="both")
    axes.spines[["top", "right"]].set_visible(False)
    drawn.legend(loc="outside lower center", ncols=2, frameon=False, fontsize="small")
    return drawn


def _doubles(numbers: Iterable[Decimal]) -> Floats:
    listed = list(numbers)
    if any(each and abs(each.adjusted()) > 150 for each in listed):
        raise InputError("a plot holds only numbers from 1e-150 to 1e150; rescale the parameters")
    return np.array(listed, float)
