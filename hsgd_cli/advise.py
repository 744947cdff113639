"""`hsgd advise`: which method to run, and with which step."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hsgd_cli.common import Json, UsageError, print_json, printable, settings
from hsgd_cli.simulate import Cluster, execution


def advise(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE] name=value...",
            help="T= and perhaps delta=. With a CSV or .npy FILE, radius=; without one, the constants.",
            show_default=False,
        ),
    ] = None,
    target: Annotated[str | None, typer.Option(metavar="COLUMN", help="The column to predict.")] = None,
    loss: Annotated[
        str | None, typer.Option(metavar="NAME", help="squared, absolute, huber or logistic.")
    ] = None,
    trial: Annotated[bool, typer.Option("--try", help="Run the advice beside other step sizes.")] = False,
    runs: Annotated[int, typer.Option(metavar="N", min=1, help="The runs of each step size in --try.")] = 64,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Rank SGD, mini-batches, clipping and normalising by their guarantees after T samples."""
    file, given = _file_and_settings(words or [])
    if trial and file is None:
        raise UsageError("--try runs on data; give a FILE, with --target and --loss")
    import simulations

    advice = simulations.advise(file, target=target, loss=loss, **given)
    if not as_json:
        print(printable(str(advice)), flush=True)
    document = advice.to_json()
    if trial:
        with execution("Trying step sizes", cluster) as where:
            found = advice.trial(runs, execution=where)
        document["trial"] = found.to_json()
        if not as_json:
            print(f"\n{found}")
    if as_json:
        print_json(document)


def _file_and_settings(words: list[str]) -> tuple[Path | None, dict[str, Any]]:
    """The first word is the file, unless it begins a `name=value`."""
    is_setting = not words or "=" in words[0] or "".join(words[1:2]).startswith("=")
    file = Path(words[0]) if not is_setting or (words and Path(words[0]).is_file()) else None
    given = settings(words[1:] if file else words)
    for name in sorted(given.keys() & {"data", "target", "loss", "start"}):
        raise UsageError(f"{name} is not a parameter; see --help for FILE, --target and --loss")
    return file, given
