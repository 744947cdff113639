"""`hsgd simulate`: a method on one of the paper's instances, against the bounds."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from hsgd_cli.common import Json, UsageError, Words, print_json, progress, settings
from hsgd_files import FigureFile

if TYPE_CHECKING:
    from simulations import Execution

Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]
_OPTIONS = ("runs", "seed", "method", "output", "plot", "cluster")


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
        if name in ("execution", "quantiles"):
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
            metavar="NAME",
            show_default="sgd",
            help="sgd, minibatch-sgd, clip-sgd, normalised-sgd, heavy-ball, nesterov, p-smd, "
            "adam, adagrad or rmsprop.",
        ),
    ] = None,
    output: Annotated[str, typer.Option(metavar="NAME", help="last, mean or sampled.")] = "last",
    expect: Annotated[
        Literal["confirmed", "violated"] | None,
        typer.Option(help="The verdict of the first check that gives status 0, if not the theory's."),
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw a .png, .svg or .pdf.")] = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Simulate a method on one of the paper's instances, and judge the bounds.

    Without parameters, it says which the instance takes.
    """
    file = words.pop(0) if instance == "worst" and words else None
    given = parameters(words, _OPTIONS)
    if file:
        given["file"] = file
    picture = FigureFile(plot) if plot else None
    import simulations

    given |= {"runs": runs, "seed": seed, "method": method, "output": output, "quantiles": bool(plot)}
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
    # Too few runs to tell contradict nothing.
    if any(not check.as_expected and check.verdict != "consistent" for check in result.checks):
        raise typer.Exit(1)
