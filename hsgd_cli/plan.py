"""`hsgd plan`: the number of steps, the step size and the batch size for a target or a budget."""

from typing import Annotated

import typer

from hsgd_cli.bound import Column, Steps, parameters, read_schedule
from hsgd_cli.common import Json, UsageError, Words, print_json
from hsgd_cli.sweep import Csv, Plot, Points, Row, sweep, swept_names


def plan(
    name: Annotated[str, typer.Argument(metavar="NAME", help="An upper bound; `hsgd bound` lists them.")],
    words: Words = None,
    steps: Steps = None,
    column: Column = None,
    as_json: Json = False,
    as_csv: Csv = False,
    plot: Plot = None,
    points: Points = None,
) -> None:
    """Find the cheapest run whose bound is at most target=VALUE, or the best run for a budget samples= or T=.

    With noise=pareto or noise=stable, alpha= and the dimension d= in place of p, G and sigma,
    choose p as well.
    """
    import hsgd_theory

    given, schedule = parameters(words), read_schedule(steps, column)
    if steps and "noise" in given:
        raise UsageError("--steps fixes the budget, and noise= asks for the cheapest one; leave one out")

    def planned(point: Row) -> hsgd_theory.Plan | hsgd_theory.Tuning:
        return (
            hsgd_theory.best_p(name, **point)
            if "noise" in point
            else hsgd_theory.plan(name, steps=schedule, **point)
        )

    if swept_names(given) or as_csv or plot:
        sweep(
            lambda point: planned(point).fields(),
            given,
            name=name,
            plotted="value" if steps or given.keys() & {"T", "samples"} else "samples",
            points=points,
            as_json=as_json,
            as_csv=as_csv,
            plot=plot,
        )
    elif as_json:
        result = planned(given)
        prices = (
            {"prices": [each.fields() for each in result.prices]}
            if isinstance(result, hsgd_theory.Tuning)
            else {}
        )
        print_json({"name": name, **result.fields(), **prices})
    else:
        print(planned(given))
