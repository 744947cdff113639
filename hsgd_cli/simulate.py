"""`hsgd simulate`: a method on one of the paper's instances, against the bounds."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from hsgd_cli.common import Json, UsageError, Words, print_json, progress, settings
from hsgd_cli.sweep import Csv, Points, swept_names, swept_values
from hsgd_files import FigureFile

if TYPE_CHECKING:
    from simulations import Execution, Simulation

Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]
_OPTIONS = ("runs", "seed", "method", "output", "plot", "cluster", "measure")


@contextmanager
def execution(description: str, cluster: str | None) -> Iterator["Execution"]:
    from simulations.numerics import xla

    xla.claim_process()
    from simulations import Execution, dask_executor

    if cluster is not None:
        # Dask logs a traceback for what `dask_executor` reports in one line.
        logging.disable(logging.ERROR)
    with (
        nullcontext() if cluster is None else dask_executor(cluster) as executor,
        progress(description, 1) as advance,
    ):
        yield Execution(executor, advance)


def parameters(words: Sequence[str] | None, options: Sequence[str]) -> dict[str, Any]:
    """The `name=value` words, which must not reach the Python function's other arguments."""
    given = settings(words)
    for name, value in given.items():
        if name in options:
            raise UsageError(f"{name} is an option, not a parameter; write --{name} {value}")
        if name in ("execution", "quantiles", "problem", "methods", "checkpoints", "ceiling"):
            raise UsageError(f"unknown parameter {name!r}; leave it out")
    return given


def simulate(
    instance: Annotated[str, typer.Argument(help="cone, slope, two-point, l1-regression or worst FILE.")],
    words: Words = None,
    runs: Annotated[str | None, typer.Option(metavar="N", help="The number of independent runs.")] = None,
    seed: Annotated[str, typer.Option(metavar="S", help="The seed of the noise.")] = "0",
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME[,NAME...]",
            show_default="sgd",
            help="sgd, minibatch-sgd, clip-sgd, normalised-sgd, heavy-ball, nesterov, p-smd, "
            "adam, adagrad or rmsprop. Several are compared on the same noise.",
        ),
    ] = None,
    output: Annotated[str, typer.Option(metavar="NAME", help="last, mean or sampled.")] = "last",
    expect: Annotated[
        Literal["confirmed", "violated"] | None,
        typer.Option(help="The verdict of the first check that gives status 0, if not the theory's."),
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw a .png, .svg or .pdf.")] = None,
    measure: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Compare by gap or by gradient-norm.", show_default="gap"),
    ] = None,
    points: Points = None,
    cluster: Cluster = None,
    as_json: Json = False,
    as_csv: Csv = False,
    as_latex: Annotated[bool, typer.Option("--latex", help="Print the results as a LaTeX table.")] = False,
) -> None:
    """Simulate a method on one of the paper's instances, and judge the bounds.

    Without parameters, it says which the instance takes.
    Several methods, a list like eta=[0.1,1] or a range like T=1e2..1e4 give one table for all.
    """
    file = words.pop(0) if instance == "worst" and words else None
    given = parameters(words, _OPTIONS)
    lists = {name: swept_values(name, given[name], points) for name in swept_names(given)}
    methods = None if method is None else method.strip("[] ").replace(",", " ").split() or [method]
    if as_json + as_csv + as_latex > 1:
        raise UsageError("--json, --csv and --latex all write to the standard output; choose one")
    picture = FigureFile(plot) if plot else None
    import simulations

    given |= {"runs": runs, "seed": seed, "output": output} | ({"file": file} if file else {})
    if lists or len(methods or ()) > 1 or measure or as_csv or as_latex:
        given |= lists | {"measure": measure or "gap"}
        with execution(instance, cluster) as where:
            found = simulations.compare(instance, methods, execution=where, **given)
        found = found.expecting(expect) if expect else found
        if as_json:
            print_json(found.to_json())
        else:
            print(found.to_csv() if as_csv else found.to_latex() if as_latex else f"{found}\n", end="")
        if picture:
            picture.save(found.plot(), dpi=200)
        _exit_if_contradicted([entry.simulation for entry in found.entries if entry.simulation])
        return

    given |= {"method": methods and methods[0], "quantiles": bool(plot)}
    with execution(instance, cluster) as where:
        result = simulations.simulate(instance, execution=where, **given)
    result = result.expecting(expect) if expect else result
    if as_json:
        print_json(result.to_json())
    else:
        print(result)
    if picture:
        from simulations.plots import figure

        picture.save(figure(result.panels, diverged=result.diverged))
    _exit_if_contradicted([result])


def _exit_if_contradicted(results: Sequence["Simulation"]) -> None:
    """Too few runs to tell contradict nothing."""
    if any(
        not check.as_expected and check.verdict != "consistent" for each in results for check in each.checks
    ):
        raise typer.Exit(1)
