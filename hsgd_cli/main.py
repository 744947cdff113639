"""The entry point. Each command lives in its own module, which imports heavy libraries only when it runs."""

from typing import Annotated

import typer

from hsgd_cli import (
    advise,
    bound,
    check,
    experiment,
    explain,
    lemmas,
    plan,
    replay,
    simulate,
    table,
    tails,
    verify,
    worst,
)
from hsgd_cli.common import run

app = typer.Typer(
    help="Check the theory of SGD under heavy-tailed noise.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"hsgd {version('hsgd-theory')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """The options that come before a command."""


app.command()(verify.verify)
app.command()(explain.explain)
app.command()(check.check)
app.command()(replay.replay)
app.command()(lemmas.lemmas)
app.command()(bound.bound)
app.command()(plan.plan)
app.command()(table.table)
app.command()(table.rates)
app.command()(worst.worst)
app.command()(tails.tails)
app.command()(advise.advise)
app.command()(simulate.simulate)
app.command()(experiment.experiment)


def main() -> None:
    run(app)
