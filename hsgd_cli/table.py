"""`hsgd table` and `hsgd rates`: what the bounds say as T grows."""

from enum import StrEnum
from typing import Annotated

import typer

from hsgd_cli.bound import parameters
from hsgd_cli.common import Json, Words, print_json


class Format(StrEnum):
    text = "text"
    markdown = "markdown"
    latex = "latex"


def table(
    words: Annotated[list[str] | None, typer.Argument(metavar="[p=VALUE]", show_default=False)] = None,
    style: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.text,
    as_json: Json = False,
) -> None:
    """Derive the paper's Table 1: criterion, best steps and sample complexity in each setting."""
    import hsgd_theory
    from hsgd_theory.errors import unknown_name

    given = parameters(words)
    for name in sorted(given.keys() - {"p"}):
        raise unknown_name("parameter", name, ["p"])
    result = hsgd_theory.table(**given)
    if as_json:
        keys = ("setting", "criterion", "steps", "samples", "bound")
        _, *columns = zip(*result.rows(), strict=True)
        print_json({"columns": [dict(zip(keys, column, strict=True)) for column in columns]})
    else:
        print(getattr(result, style))


def rates(
    name: Annotated[str, typer.Argument(metavar="NAME", help="An upper bound, or nonconvex-lower.")],
    words: Words = None,
    tuned: Annotated[bool, typer.Option("--tuned", help="Take the best eta for each T.")] = False,
    as_json: Json = False,
) -> None:
    """Derive a bound's exponent of T case by case, its best decay and its sample complexity."""
    import hsgd_theory

    result = hsgd_theory.rates(name, tuned=tuned, **parameters(words))
    if as_json:
        cases = [
            {"conditions": list(map(str, case.spans))}
            | {key: str(each) for key, each in vars(case.rate).items()}
            for case in result.cases
        ]
        best = {} if result.best_decay is None else {"best_decay": str(result.best_decay)}
        print_json({"name": name, "cases": cases, **best})
    else:
        print(result)
