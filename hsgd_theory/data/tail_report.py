"""`tails`: how heavy the tail of recorded gradients is, and what G is for each p.

NumPy and Matplotlib are imported only when they are used, since this module loads with the package.
"""

import math
import os
import textwrap
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from hsgd_files import FigureFile
from hsgd_theory.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from hsgd_theory.arrays.special import Array
    from hsgd_theory.data.tail_index import TailIndex

ORDERS = tuple(tenths / 10 for tenths in range(11, 21))

# JSON has no infinity, and this number compares like it.
_NO_LIMIT = 1e308
_VERDICTS = {
    True: "heavy: the variance is infinite",
    False: "light: the data speak for a finite variance",
    None: "undecided: these data cannot tell whether the variance is finite",
}


@dataclass(frozen=True)
class Moment:
    """G is the sample's p-norm. It estimates the law's only if that is `finite`, which None leaves open."""

    p: float
    G: float
    finite: bool | None


@dataclass(frozen=True, eq=False, repr=False)
class Tails:
    """The tail of `n` norms. `norms` are sorted downwards."""

    index: "TailIndex"
    moments: tuple[Moment, ...]
    notes: tuple[str, ...]
    norms: "Array" = field(repr=False)

    @property
    def n(self) -> int:
        return len(self.norms)

    @property
    def alpha(self) -> float:
        return self.index.alpha

    @property
    def interval(self) -> tuple[float, float]:
        return self.index.low, self.index.high

    @property
    def heavy(self) -> bool | None:
        return self.index.heavy

    def to_json(self) -> dict[str, Any]:
        return {
            "n": self.n,
            "alpha": min(self.alpha, _NO_LIMIT),
            "interval": [min(end, _NO_LIMIT) for end in self.interval],
            "heavy": self.heavy,
            "moments": [dict(vars(moment)) for moment in self.moments],
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        low, high = self.interval
        interval = f"{low:.3g} to {high:.3g}" if high < math.inf else f"{low:.3g} or more"
        states = {True: "finite", False: "infinite: G grows with the sample", None: "may be infinite"}
        lines = [
            f"The tail of {self.n:,} norms is {_VERDICTS[self.heavy]}.",
            f"  tail index  {self.alpha:.3g}, from the largest {self.index.most:,}",
            f"  interval    {interval}",
            "",
            "  p    G           the p-th moment",
            *(f"  {each.p:<4} {each.G:<11.5g} {states[each.finite]}" for each in self.moments),
        ]
        return "\n".join([*lines, "", *(textwrap.fill(note, 100) for note in self.notes)]).rstrip()

    def figure(self) -> "Figure":
        """The tail on logarithmic axes, and the estimate against the number of values that it uses."""
        from hsgd_theory.data.tail_plot import draw

        return draw(self.norms, self.index)

    def plot(self, path: str | os.PathLike[str]) -> None:
        FigureFile(path).save(self.figure(), dpi=150)


def tails(gradients: object, *, column: str | None = None) -> Tails:
    """Estimate the tail index of the gradients' norms.

    Args:
        gradients: An array, a data frame, or the path of a CSV or `.npy` file: one gradient or norm a row.
        column: The name of the one column to use.
    """
    import numpy as np

    from hsgd_theory.data.tables import as_table, read_table
    from hsgd_theory.data.tail_index import FEWEST, tail_index

    is_path = isinstance(gradients, str | os.PathLike)
    table = read_table(gradients, column) if is_path else as_table(gradients, column)  # type: ignore[arg-type]
    table = table.without_counters(lambda _, values: _counts_up(values))
    norms = np.sort(np.hypot.reduce(table.values, axis=1, initial=0))[::-1]
    norms.flags.writeable = False
    if not np.isfinite(norms[0]):
        raise InputError("a gradient's norm is too large for a double; scale the data down")
    if (positive := np.count_nonzero(norms)) < FEWEST:
        raise InputError(
            f"a tail needs at least {FEWEST} rows that are not 0, and thousands to be told well; "
            f"there are {positive}. Give one gradient or one norm in each row"
        )
    index = tail_index(norms[:positive])

    def moment(p: float) -> Moment:
        G = norms[0] * np.mean((norms / norms[0]) ** p) ** (1 / p)
        is_finite = p < index.low and (p < 2 or index.heavy is False)
        return Moment(p, float(G), True if is_finite else False if p >= index.high else None)

    notes = list(table.notes)
    if len(table.names) > 1:
        shown = ", ".join(map(repr, table.names[:8])) + ", ..." * (len(table.names) > 8)
        notes.append(f"Each row is taken as one gradient, with the {len(table.names):,} columns {shown}.")
    if norms[2] >= norms[0] * (1 - 1e-6):
        notes.append("The largest norms are equal. If they were clipped, the tail before clipping is unseen.")
    return Tails(index, tuple(map(moment, ORDERS)), tuple(notes), norms)


def _counts_up(column: "Array") -> bool:
    """Whether the column is like a count of steps or epochs, which no coordinate of a gradient is."""
    return bool(column[0] < column[-1] and (column[:-1] <= column[1:]).all() and (column % 1 == 0).all())
