"""`advise`: reads the constants or the data, and ranks the methods. JAX loads only if something is run."""

import os
from collections.abc import Callable, Mapping
from fractions import Fraction
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from hsgd_theory.data.tail_report import ORDERS
from hsgd_theory.errors import InputError, unknown_name
from hsgd_theory.exact import double
from hsgd_theory.parameters import PARAMETERS, POSITIVE, Parameter, check_names
from simulations.advice.ranking import Constants, rank
from simulations.advice.result import Advice

if TYPE_CHECKING:
    from simulations import Problem

_BUDGET = ("T", "delta", "B", "decay")
_CONSTANTS = ("p", "G", "M", "sigma", "K", "L", "D", "R", "Delta")
_RADIUS = Parameter("radius", "the radius of the ball about 0 that the iterates are kept in", POSITIVE)
_SAMPLES = Parameter("T", "the number of samples", PARAMETERS["T"].domain)


def advise(
    data: object = None,
    *,
    target: str | None = None,
    loss: str | Callable[..., Any] | None = None,
    start: Any = None,
    **parameters: object,
) -> Advice:
    """Rank the methods by their guarantee after `T` samples: in the mean, or with probability 1 - `delta`.

    Args:
        data: A tuple (X, y), or a data frame or the path of a CSV or `.npy` file together with `target`.
            Without data, give p and the constants that you know among G, M, sigma, K, L, D, R and Delta.
        target: The name of the column to predict. Every other column is a feature.
        loss: "squared", "absolute", "huber" or "logistic", of a linear model; or `loss(x, *row)` in JAX.
        start: The first iterate for a loss of your own; by default a zero for each feature.
        parameters: `T`, and perhaps `delta`, `B` and `decay`. With data, `radius`, and `p` if it is not to be
            chosen.
    """
    budget = _read_budget(parameters)
    others = {name: each for name, each in parameters.items() if name not in _BUDGET}
    if data is not None:
        return _from_data(data, target, loss, start, others, budget)
    if not (target is None and loss is None and start is None):
        raise InputError("target, loss and start describe data; give the data too, or only constants")
    constants = _read_constants(others)
    return _advice(constants, budget, [], whole_space=True)


def _read_budget(given: Mapping[str, object]) -> Constants:
    if "T" not in given:
        raise InputError("advise is missing T, the number of samples that a run may use")
    budget = {name: PARAMETERS[name].read(given[name]) for name in _BUDGET[1:] if name in given}
    budget = {"T": _SAMPLES.read(given["T"]), "decay": Fraction(0), **budget}
    if budget.get("B", 1) > budget["T"]:
        raise InputError("a batch of B is more than the T samples; lower B")
    return budget


def _read_constants(given: Mapping[str, object]) -> Constants:
    """The given constants, and those that follow from them."""
    for name in sorted(given.keys() - {*_CONSTANTS}):
        raise unknown_name("parameter", name, (*_CONSTANTS, *_BUDGET))
    check_names("advise", ["p"], given.keys() & {"p"})
    known = {name: PARAMETERS[name].read(each) for name, each in given.items()}
    if "D" in known:
        known.setdefault("R", known["D"])
    if "sigma" in known:
        known.setdefault("K", Fraction(0))
        if "G" in known:
            known.setdefault("M", known["G"])  # By Jensen's inequality.
        elif "M" in known and not known["K"]:
            known["G"] = known["M"] + known["sigma"]  # By Minkowski's.
    if {"M", "D", "L"} <= known.keys():
        known.setdefault("Delta", known["M"] * known["R"])
    return known


def _from_data(
    data: object, target: str | None, loss: Any, start: Any, given: Mapping[str, object], budget: Constants
) -> Advice:
    import numpy as np

    from simulations.advice import linear_models
    from simulations.advice.candidates import TOO_LARGE, best_constants

    for name in sorted(given.keys() - {"radius", "p"}):
        if name in _CONSTANTS:
            raise InputError(f"{name} is computed from the data; leave out one of the two")
        raise unknown_name("parameter", name, ("radius", "p", *_BUDGET))
    if "radius" not in given:
        raise InputError(f"advise is missing radius, {_RADIUS.meaning}")
    if not callable(loss) and loss not in list(linear_models.LOSSES):
        choices = ", ".join(linear_models.LOSSES)
        raise (
            unknown_name("loss", loss, linear_models.LOSSES)
            if loss
            else InputError(f"name a loss: {choices}")
        )
    if start is not None and not callable(loss):
        raise InputError("a built-in loss starts at 0; leave out start")
    radius = double("radius", _RADIUS.read(given["radius"]))
    orders = [float(PARAMETERS["p"].read(given["p"]))] if "p" in given else list(ORDERS)
    rows, notes = _read_rows(data, target, is_linear=not callable(loss))
    if loss == "logistic":
        rows[1] = linear_models.as_signs(rows[1])

    def make_problem() -> "Problem":
        from simulations import Ball, Problem

        first = np.zeros(np.shape(rows[0])[1:]) if start is None else start
        of_row = loss if callable(loss) else linear_models.LOSSES[loss].of_row
        return Problem.from_data(of_row, tuple(rows), start=first, domain=Ball(radius))

    if callable(loss):
        from simulations.advice import measuring

        found = measuring.candidates(make_problem(), rows, radius, orders)
        notes.append(
            "The constants are the worst that a search of the ball found, and convexity was tested only at "
            "those points. So each value is an estimate, and not a guarantee."
        )
    else:
        found = linear_models.candidates(linear_models.LOSSES[loss], rows[0], rows[1], radius, orders)
    notes.append(
        f"F is the mean loss over the {len(rows[0]):,} rows, and each sample is a row drawn with "
        f"replacement. The set is the ball of radius {radius:g} about 0."
    )
    try:
        with np.errstate(all="ignore"):
            constants = best_constants(found, budget)
    except np.linalg.LinAlgError:
        raise InputError(TOO_LARGE) from None
    # These two have a bounded derivative, so their constants hold outside the ball as well.
    whole_space = loss in ("huber", "logistic")
    return _advice(constants, budget, notes, whole_space, callable(loss), make_problem)


def _read_rows(data: object, target: str | None, is_linear: bool) -> tuple[list[Any], list[str]]:
    """The arrays, which are X and y unless the loss is the user's own; and notes on the reading."""
    import numpy as np

    from hsgd_theory.data.tables import as_table, column_index, counts_rows, read_table

    if isinstance(data, tuple):
        if target is not None:
            raise InputError("target names a column of a table, but the data is a tuple; leave target out")
        if not is_linear:
            return [np.asarray(each) for each in data], []
        tables = [as_table(each).values for each in data]
        if len(tables) != 2 or tables[1].shape != (len(tables[0]), 1):
            raise InputError("a built-in loss needs the data (X, y), with one number in y for each row of X")
        return [tables[0], tables[1][:, 0]], []
    table = read_table(data) if isinstance(data, str | os.PathLike) else as_table(data)
    # A counter that has a name may be a feature, such as time.
    table = table.without_counters(lambda name, values: name in ("", "Unnamed: 0") and counts_rows(values))
    if target is None:
        raise InputError(f"name the target, the column to predict: one of {', '.join(table.names)}")
    index = column_index(table.names, str(target))
    if len(table.names) == 1:
        raise InputError(f"the data has no column but the target {target!r}; it needs a feature too")
    return [np.delete(table.values, index, axis=1), table.values[:, index].copy()], list(table.notes)


def _advice(
    constants: Constants,
    budget: Constants,
    notes: list[str],
    whole_space: bool,
    estimated: bool = False,
    make_problem: Callable[[], "Problem"] | None = None,
) -> Advice:
    options = rank(constants, budget, whole_space)
    if not options:
        raise InputError(
            "no bound applies to these constants. A convex problem needs D, with G or with M and sigma; "
            "a smooth one needs L, sigma and Delta"
        )
    if options[0].bounds_the_gap:
        notes.append(
            "For the gap, F must be convex. Project each iterate on the set, and take as x the step-weighted "
            "average of the iterates; smooth-convex leaves out the start."
        )
        if "Delta" in constants and options[0].value >= constants["Delta"]:
            notes.append("The best value is above Delta, the gap of the start: T is too small for a promise.")
        if "delta" not in budget and "G" in constants:
            notes.append("Clip-SGD's guarantee holds with high probability. Give delta to rank it.")
    if not options[-1].bounds_the_gap:
        notes.append(
            "The bounds on the gradient are for runs without projection, so L, sigma and Delta must hold on "
            "the whole space. Values under different criteria cannot be compared."
        )
    shown = {name: double(name, constants[name]) for name in _CONSTANTS if name in constants}
    return Advice(MappingProxyType(shown), options, estimated, tuple(notes), make_problem)
