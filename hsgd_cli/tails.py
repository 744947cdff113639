"""`hsgd tails`: how heavy the tail of recorded gradients is."""

from pathlib import Path
from typing import Annotated

import typer

from hsgd_cli.bound import Column
from hsgd_cli.common import Json, print_json, printable
from hsgd_files import FigureFile


def tails(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV or .npy: one gradient or one norm a row.")
    ],
    column: Column = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw a .png, .svg or .pdf.")] = None,
    as_json: Json = False,
) -> None:
    """Estimate the tail index of recorded gradients, with an interval, and G for each p."""
    picture = FigureFile(plot) if plot else None
    import hsgd_theory

    result = hsgd_theory.tails(file, column=column)
    if as_json:
        print_json(result.to_json())
    else:
        print(printable(str(result)))
    if picture:
        picture.save(result.figure(), dpi=150)
