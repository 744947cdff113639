"""Sweeps: `T=1e2..1e8` and `p=[1.2,1.5,2]` run a command at many points, for a table, CSV or a plot."""

import csv
import math
import sys
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import Annotated

import typer

from hsgd_cli.common import UsageError, print_json, printable, progress
from hsgd_files import FigureFile

Row = dict[str, str]

MAX_POINTS = 10_000

Csv = Annotated[bool, typer.Option("--csv", help="Print the results as CSV.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Plot a sweep: .png, .svg or .pdf.")]
Points = Annotated[
    int | None, typer.Option(min=2, max=MAX_POINTS, help="The points in a range a..b.", show_default=False)
]

_PLOT_POINTS = 49
_TABLE_POINTS = 11


def swept_names(given: Mapping[str, str]) -> list[str]:
    return [name for name, text in given.items() if ".." in text or text.startswith("[")]


def sweep(
    compute: Callable[[Row], Row],
    given: Row,
    *,
    name: str,
    plotted: str,
    points: int | None,
    as_json: bool,
    as_csv: bool,
    plot: Path | None,
) -> None:
    """Show `compute` at every combination of the swept values. A plot shows its field `plotted`."""
    varied = swept_names(given)
    if as_json and as_csv:
        raise UsageError("--json and --csv both write to the standard output; choose one")
    if plot and not varied:
        raise UsageError("--plot needs a sweep, such as T=1e2..1e8 or p=[1.2,1.5,2]")
    if plot and varied == ["noise"]:
        raise UsageError("--plot needs a sweep over a number, such as T=1e2..1e8")
    picture = FigureFile(plot) if plot else None
    axes = {
        each: swept_values(each, given[each], points or (_PLOT_POINTS if plot else None)) for each in varied
    }
    if (count := math.prod(map(len, axes.values()))) > MAX_POINTS:
        raise UsageError(
            f"the sweep has {count:,} points; the limit is {MAX_POINTS:,}, and Python takes arrays"
        )

    with progress(name, count) as advance:
        rows = []
        for values in product(*axes.values()):
            point = dict(zip(varied, values, strict=True))
            rows.append(point | compute(given | point))
            advance()

    columns = list(dict.fromkeys(column for row in rows for column in row))
    if as_json:
        print_json({"name": name, "rows": rows})
    elif as_csv:
        writer = csv.DictWriter(sys.stdout, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    elif not plot:
        cells = [columns, *([row.get(column, "") for column in columns] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        print("\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in cells))
    if picture:
        from hsgd_cli.sweep_plot import draw

        picture.save(draw(rows, axes, plotted, name), dpi=150)
        if not (as_json or as_csv):
            print(printable(f"wrote {plot}"))


def swept_values(name: str, text: str, points: int | None) -> list[str]:
    if not text.startswith("["):
        return _range(name, text, points)
    items = [item.strip() for item in text[1:].removesuffix("]").split(",") if item.strip()]
    if not items or not text.endswith("]"):
        raise UsageError(f"cannot read {name}={text}; write a list like {name}=[1.2,1.5,2]")
    return items


def _range(name: str, text: str, points: int | None) -> list[str]:
    """Both ends and points between them, to six digits: a decade apart if it spans two, else evenly."""
    import mpmath

    from hsgd_theory.exact import exact, exact_text, rounded
    from hsgd_theory.parameters import PARAMETERS

    if text.count("..") > 1 or "..." in text:
        raise UsageError(f"cannot read {name}={text}; write a range like {name}=1e2..1e8")
    first, last = (exact(name, end) for end in text.split(".."))
    if first > 0 and last > 0 and max(first / last, last / first) >= 100:
        ends = [mpmath.log10(end.numerator) - mpmath.log10(end.denominator) for end in (first, last)]
        logs = mpmath.linspace(*ends, points or min(101, round(abs(ends[1] - ends[0])) + 1))
        between = [exact(name, mpmath.nstr(10**each, 6)) for each in logs[1:-1]]
    else:
        gaps = (points or _TABLE_POINTS) - 1
        offsets = (rounded((last - first) * Fraction(index, gaps), 6) for index in range(1, gaps))
        between = [first + Fraction(offset) for offset in offsets]
    if name in PARAMETERS and PARAMETERS[name].domain.integer:
        between = [Fraction(round(each)) for each in between]
    return [exact_text(each) for each in dict.fromkeys([first, *between, last])]
