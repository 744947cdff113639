"""`hsgd bound`: list the bounds, show one, or evaluate it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hsgd_cli.common import Json, UsageError, Words, print_json, settings
from hsgd_cli.sweep import Csv, Plot, Points, Row, sweep, swept_names

if TYPE_CHECKING:
    from hsgd_theory import Bound, Formula

Steps = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A CSV or .npy file of step sizes, in place of eta and decay."),
]
Column = Annotated[str | None, typer.Option(metavar="NAME", help="The column of the file to read.")]


def bound(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", show_default=False)] = None,
    words: Words = None,
    steps: Steps = None,
    column: Column = None,
    latex: Annotated[bool, typer.Option("--latex", help="Print the formula as LaTeX.")] = False,
    as_json: Json = False,
    as_csv: Csv = False,
    plot: Plot = None,
    points: Points = None,
) -> None:
    """Evaluate a bound. Without parameters, show its statement; without a name, list the bounds."""
    import hsgd_theory
    from hsgd_theory.bounds import variants
    from hsgd_theory.evaluate import decimal

    if name is None:
        return _list(as_json)
    given, schedule = parameters(words), read_schedule(steps, column)
    if not (given.keys() - {"noise"} or steps or as_csv or plot):
        return _state([hsgd_theory.statement(name, **given)] if given else variants(name), latex, as_json)

    def evaluated(point: Row) -> "Bound":
        return hsgd_theory.bound(name, steps=schedule, **point)

    if swept_names(given) or as_csv or plot:
        return sweep(
            lambda point: {"value": decimal(evaluated(point).value)},
            given,
            name=name,
            plotted="value",
            points=points,
            as_json=as_json,
            as_csv=as_csv,
            plot=plot,
        )
    result = evaluated(given)
    value, formula = decimal(result.value), result.formula
    if as_json:
        return print_json(
            _fields(formula) | {"value": value, "formula": str(result.expression), "latex": result.latex}
        )
    shown = result.latex if latex else result.expression
    return print(f"{value}\n  criterion  {formula.criterion}\n  formula    {shown}")


def parameters(words: list[str] | None) -> Row:
    """The settings, less the names that are options of the Python functions and not parameters."""
    given = settings(words)
    for reserved in sorted(given.keys() & {"name", "steps", "log10", "tuned"}):
        raise UsageError(f"{reserved} is not a parameter; see --help for the options")
    return given


def read_schedule(path: Path | None, column: str | None) -> object:
    if path is None:
        if column is not None:
            raise UsageError("--column names a column of the file that --steps gives; give that too")
        return None
    from hsgd_theory.data.steps import read_steps

    return read_steps(path, column)


def _list(as_json: bool) -> None:
    from hsgd_theory import FORMULAS

    if as_json:
        return print_json({"bounds": [_fields(formula) for formula in FORMULAS]})
    for formula in FORMULAS:
        takes = " ".join([f"noise={formula.noise}"] * bool(formula.noise) + list(formula.parameters))
        print(f"{formula.name:<25} {takes:<40} {formula.source}")
    return None


def _state(formulas: "list[Formula] | tuple[Formula, ...]", latex: bool, as_json: bool) -> None:
    if as_json:
        first, *others = map(_fields, formulas)
        print_json(first | {"variants": [first, *others]} if others else first)
    else:
        print("\n\n".join(formula.latex if latex else repr(formula) for formula in formulas))


def _fields(formula: "Formula") -> dict[str, object]:
    fields = {
        "name": formula.name,
        "noise": formula.noise,
        "criterion": formula.criterion,
        "formula": str(formula.expression),
        "latex": formula.latex,
        "source": formula.source,
        "parameters": formula.parameters,
        "hypotheses": [str(each) for each in (*formula.hypotheses, *formula.step_hypotheses)],
    }
    return {key: each for key, each in fields.items() if each is not None}
