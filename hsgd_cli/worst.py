"""`hsgd worst`: bracket the true worst case, or confirm a saved bracket."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hsgd_cli.common import Json, UsageError, Words, print_json, printable, progress, settings
from hsgd_cli.sweep import Csv, Points, Row, sweep, swept_names
from hsgd_files import FigureFile, OutputFile

if TYPE_CHECKING:
    from hsgd_theory.worst_case.bracket import Bracket

_SWEEP_POINTS = 7


def worst(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="convex.", show_default=False)] = None,
    words: Words = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="sgd, or clip-sgd with the thresholds threshold * t**decay.")
    ] = "sgd",
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Save it with its certificates.")] = None,
    check: Annotated[Path | None, typer.Option(metavar="FILE", help="Confirm a saved bracket.")] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw it against eta, or a swept parameter.")
    ] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The time for each bracket.")] = 120,
    points: Points = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Bracket the true worst case of projected SGD or Clip-SGD on convex problems.

    For example: hsgd worst convex p=1.5 G=1 D=1 R=1 T=16 eta=0.16 decay=0
    """
    given = settings(words)
    for option in sorted(given.keys() & {"method", "timeout", "progress"}):
        raise UsageError(f"{option} is not a parameter; see --help for the options")
    if check and (name or as_csv or method != "sgd"):
        raise UsageError("--check takes the parameters and the method from the file, and prints text or JSON")
    if not (check or name):
        raise UsageError(
            "name the problems, as in: hsgd worst convex p=1.5 G=1 D=1 R=1 T=16 eta=0.16 decay=0"
        )
    varied = swept_names(given)
    if save and (varied or as_csv):
        raise UsageError("--save writes one bracket; leave out the lists, the ranges and --csv")
    if plot and (varied or as_csv) and len(varied) != 1:
        raise UsageError("--plot draws a sweep over one parameter, such as T=[4,16,64]")
    saved, picture = OutputFile(save) if save else None, FigureFile(plot) if plot else None
    import hsgd_theory
    from hsgd_theory.worst_case import files

    if name and (varied or as_csv):
        return _sweep(name, given, method, timeout, points, as_json, as_csv, picture)
    began = time.monotonic()
    if check:
        bracket = _confirmed(check, as_json)
    else:
        with progress("Narrowing the bracket", 1) as advance:
            bracket = hsgd_theory.worst(str(name), method=method, timeout=timeout, progress=advance, **given)
    if as_json:
        print_json(bracket.to_json() | ({"confirmed": True} if check else {}))
    else:
        print(printable(f"confirmed  {check}\n{bracket}") if check else bracket)
    if saved:
        saved.write(files.saved(bracket.ends))
    if picture:
        with progress("Other step sizes, for the plot", 1) as advance:
            picture.save(bracket.figure(timeout - (time.monotonic() - began), advance))
    return None


def _confirmed(path: Path, as_json: bool) -> "Bracket":
    import hsgd_theory
    from hsgd_theory.worst_case.setting import Rejected

    try:
        with progress("Checking", 1) as advance:
            return hsgd_theory.check_worst(path, advance)
    except Rejected as error:
        if as_json:
            print_json({"confirmed": False, "reason": str(error)})
        else:
            print(printable(f"rejected  {path}: {error}"))
        raise typer.Exit(1) from None


def _sweep(
    name: str,
    given: Row,
    method: str,
    timeout: float,
    points: int | None,
    as_json: bool,
    as_csv: bool,
    picture: FigureFile | None,
) -> None:
    import hsgd_theory
    from hsgd_theory.worst_case import files

    found = []

    def row(point: Row) -> Row:
        bracket = hsgd_theory.worst(
            name, method=method, timeout=timeout, progress=lambda share: None, **point
        )
        found.append(bracket.ends)
        claims = files.claims(bracket.ends)
        cells: Row = {end: claims[end] for end in ("lower", "upper", "ratio")} | claims["bounds"]
        return cells | ({"note": bracket.note} if bracket.note else {})

    count = points or _SWEEP_POINTS
    sweep(row, given, name=name, plotted="upper", points=count, as_json=as_json, as_csv=as_csv, plot=None)
    if picture:
        from hsgd_theory.worst_case.plot import figure

        picture.save(figure(found, swept_names(given)[0]))
