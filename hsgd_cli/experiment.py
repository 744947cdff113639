"""`hsgd experiment`: a figure of Section 6, and its data."""

from pathlib import Path
from typing import Annotated

import typer

from hsgd_cli.common import Json, UsageError, Words, print_json, printable
from hsgd_cli.simulate import Cluster, execution, parameters
from hsgd_files import FigureFile, OutputFile


def experiment(
    name: Annotated[str, typer.Argument(help="step-size, output or clipping.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for NAME.png and NAME.csv.")],
    words: Words = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Reproduce an experiment of Section 6, over several draws of the problem."""
    given = parameters(words, ("out", "cluster"))
    nearest = next(folder for folder in (out.absolute(), *out.absolute().parents) if folder.exists())
    if not nearest.is_dir():
        raise UsageError(f"cannot write to {out}: {nearest} is a file; name a folder")
    picture, data = out / f"{name}.png", out / f"{name}.csv"
    # A folder that is still to be made is tried where its making would start.
    for target in (picture, data) if out.is_dir() else (nearest / out.absolute().parts[len(nearest.parts)],):
        OutputFile(target)
    import simulations
    from simulations.plots import figure

    with execution(name, cluster) as where:
        result = simulations.experiment(name, execution=where, **given)
    out.mkdir(parents=True, exist_ok=True)
    OutputFile(data).write(result.to_csv())
    FigureFile(picture).save(figure(result.panels, result.title, result.diverged))
    if as_json:
        print_json(result.to_json() | {"files": [str(picture), str(data)]})
    else:
        print(result, printable(f"Wrote {picture} and {data}."), sep="\n")
