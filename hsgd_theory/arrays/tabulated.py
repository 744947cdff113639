"""Any schedule: its steps are listed as doubles, checked against the hypotheses, and added up."""

import sys
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from fractions import Fraction
from typing import Any

import numpy as np
import sympy

from hsgd_theory.arrays.grid import Grid, doubles
from hsgd_theory.arrays.special import Array
from hsgd_theory.balls import COMPARISONS
from hsgd_theory.errors import InputError
from hsgd_theory.evaluate import approximation
from hsgd_theory.exact import brief
from hsgd_theory.formula import Formula
from hsgd_theory.parameters import T, t
from hsgd_theory.schedules import S, Steps, counts_from_zero, step

MAX_STEPS = 10**7

_LARGEST, _FIRST, _LAST, _SHARE = sympy.symbols("largest_step first_step last_step relative_sum")


def sum_steps(
    formula: Formula, steps: object, values: Mapping[str, Fraction | Array], scale: sympy.Expr
) -> tuple[Steps, dict[str, Fraction | Array]]:
    """`scale` times the steps, with a symbol for each of the formula's sums; and the symbols' values."""
    sums = {
        each: each.function.as_base_exp()[1] for each in sympy.ordered(formula.expression.atoms(sympy.Sum))
    }
    shares = {each: sympy.Symbol(f"{_SHARE}_{index}") for index, each in enumerate(sums)}
    # Powers are taken relative to the largest step, so that none overflows.
    replacements = {each: (scale * _LARGEST) ** sums[each] * shares[each] for each in sums} | {
        step(1): scale * _FIRST,
        step(T): scale * _LAST,
    }

    # One list of steps serves every T, unless the schedule itself depends on T.
    shaping = {"p"} | ({each.name for each in steps.free_symbols} if isinstance(steps, sympy.Expr) else set())
    grid = Grid(values)
    found = {symbol.name: np.empty(grid.shape) for symbol in (_LARGEST, _FIRST, _LAST, *shares.values())}
    counts = np.broadcast_to(_counts(values["T"]), grid.shape)
    for members in _groups(grid, shaping):
        point = grid.at(np.unravel_index(members[0], grid.shape))
        ends, which = np.unique(counts.flat[members], return_inverse=True)
        table = _table(steps, int(ends[-1]), point)
        _require(formula, table, int(ends[0]))
        largest = table.max()
        found[_LARGEST.name].flat[members] = largest
        found[_FIRST.name].flat[members] = table[0]
        found[_LAST.name].flat[members] = table[ends - 1][which]
        for each, exponent in sums.items():
            with np.errstate(under="ignore"):
                powers = (table / largest) ** float(approximation(exponent, point))
            pieces = np.add.reduceat(powers, np.concatenate([[0], ends[:-1]]))
            found[shares[each].name].flat[members] = np.cumsum(pieces, dtype=np.longdouble)[which]
    results = {name: array if grid.arrays else Fraction(float(array)) for name, array in found.items()}
    return lambda expression: expression.xreplace(replacements), {**values, **results}


def _counts(count: Fraction | Array) -> Array:
    longest = count if isinstance(count, Fraction) else Fraction(count.max())
    if longest > MAX_STEPS:
        raise InputError(
            f"T = {brief(longest)} is too long to add up step by step; the limit is {MAX_STEPS:,}, "
            "and polynomial decay has none"
        )
    return np.asarray(count).astype(np.int64)


def _groups(grid: Grid, names: set[str]) -> list[Array]:
    """The flat indices of the points, grouped by the values of the named parameters."""
    size = int(np.prod(grid.shape))
    keys = [
        np.broadcast_to(array, grid.shape).ravel() for name, array in grid.arrays.items() if name in names
    ]
    if not keys:
        return [np.arange(size)]
    order = np.lexsort(keys)
    changes = np.diff(np.array(keys)[:, order]).any(axis=0)
    return np.split(order, np.flatnonzero(changes) + 1)


def _table(steps: object, count: int, point: Mapping[str, Fraction]) -> Array:
    if isinstance(steps, sympy.Expr):
        fixed = steps.xreplace({each: sympy.Rational(point[each.name]) for each in steps.free_symbols - {t}})
        steps = sympy.lambdify(t, fixed, "numpy")
    if callable(steps):
        # A function that uses JAX would compute in single precision.
        with sys.modules["jax"].enable_x64(True) if "jax" in sys.modules else nullcontext():
            steps = _call_schedule(steps, count)
    table = doubles("steps", steps)
    if table.ndim != 1 or len(table) < count:
        raise InputError(f"steps has shape {table.shape}, but T = {count} needs {count} numbers in a row")
    if not (finite := np.isfinite(table[:count])).all():
        raise InputError(f"steps must be finite, but {_step(table, int(finite.argmin()))}")
    return table[:count]


def _call_schedule(schedule: Callable[..., Any], count: int) -> object:
    """The schedule at t = 1..count: in one call if it takes arrays, else one t at a time."""
    shift = int(counts_from_zero(schedule))
    try:
        with np.errstate(all="ignore"):
            return np.broadcast_to(schedule(np.arange(1.0, count + 1) - shift), count)
    except (TypeError, ValueError, IndexError):
        pass
    table = []
    for index in range(1, count + 1):
        try:
            table.append(schedule(index - shift))
        except (ArithmeticError, ValueError, LookupError) as error:
            raise InputError(f"steps has no value at t = {index}: {error}") from error
    return table


def _require(formula: Formula, table: Array, shortest: int) -> None:
    for relation in formula.step_hypotheses:
        pairs = relation.has(step(t + 1))
        sides = {
            step(t): table[: len(table) - pairs],
            step(t + 1): table[1:],
            S: table[:shortest].max(),
            0: 0,
        }
        passes = np.atleast_1d(COMPARISONS[relation.rel_op](sides[relation.lhs], sides[relation.rhs]))
        if not passes.all():
            index = int(passes.argmin())
            witness = " and ".join(_step(table, index + offset) for offset in range(1 + pairs))
            reason = "every step is 0" if relation.has(S) else witness
            raise InputError(f"{formula.name} needs steps with {relation}, but {reason}")


def _step(table: Array, index: int) -> str:
    return f"eta({index + 1}) = {table[index]}"
