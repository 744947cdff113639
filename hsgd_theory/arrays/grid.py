"""Formulas on NumPy arrays, in doubles; in logarithms as soon as a double would overflow or underflow.

Whatever does not depend on an array is still computed exactly, and rounded once.
"""

import sys
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any

import mpmath
import numpy as np
import sympy

from hsgd_theory import evaluate
from hsgd_theory.arrays import special
from hsgd_theory.arrays.special import Array
from hsgd_theory.balls import COMPARISONS, power_sum_arguments
from hsgd_theory.errors import InputError
from hsgd_theory.exact import exact
from hsgd_theory.formula import Formula, Root
from hsgd_theory.noise import stable_tail
from hsgd_theory.parameters import Parameter, alpha, z
from hsgd_theory.schedules import Steps

_BISECTIONS = 56
_FUNCTIONS: dict[type, Callable[..., Array]] = {
    sympy.sin: np.sin,
    sympy.cos: np.cos,
    sympy.exp: np.exp,
    sympy.log: np.log,
    sympy.gamma: special.gamma,
    sympy.Max: lambda *arrays: reduce(np.maximum, arrays),
    sympy.Min: lambda *arrays: reduce(np.minimum, arrays),
}


def doubles(name: str, given: object) -> Array:
    """An array of doubles, from an array or from a list of whatever `exact` reads."""
    try:
        array = np.asarray(given)
        if array.dtype.kind not in "fiu":
            array = np.reshape([float(exact(name, each)) for each in array.flat], array.shape)
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(f"{name} must be a rectangular array within the range of doubles: {error}") from None
    return array.astype(np.float64, copy=False)


def read(parameter: Parameter, given: object) -> Array:
    """The array, once every element is seen to lie in the parameter's domain."""
    integers = isinstance(given, np.ndarray) and given.dtype.kind in "iu"
    array = doubles(parameter.name, given)
    if array.size == 0:
        raise InputError(f"{parameter.name} is an empty array; give at least one value")
    parameter.read(array.min())
    parameter.read(array.max())
    if parameter.domain.integer and not integers and (fractional := np.rint(array) != array).any():
        parameter.read(array[fractional][0])
    return array


class Grid:
    """The values of the symbols: some exact, the others arrays that broadcast."""

    def __init__(self, values: Mapping[str, Fraction | Array]) -> None:
        self.exact = {name: each for name, each in values.items() if isinstance(each, Fraction)}
        self.arrays = {name: each for name, each in values.items() if not isinstance(each, Fraction)}

    @cached_property
    def shape(self) -> tuple[int, ...]:
        try:
            return np.broadcast_shapes(*(array.shape for array in self.arrays.values()))
        except ValueError:
            shapes = ", ".join(f"{name} has shape {array.shape}" for name, array in self.arrays.items())
            raise InputError(f"the arrays do not broadcast: {shapes}") from None

    def at(self, index: Iterable[int]) -> dict[str, Fraction]:
        """The values at one point."""
        point = {
            name: np.broadcast_to(array, self.shape)[tuple(index)] for name, array in self.arrays.items()
        }
        return self.exact | {name: exact(name, each) for name, each in point.items()}

    def varies(self, expression: sympy.Basic) -> bool:
        return any(symbol.name in self.arrays for symbol in expression.free_symbols)

    def value(self, expression: sympy.Expr) -> Any:
        """The value. It is inf or 0 only where the result itself is outside the range of doubles."""
        try:
            with np.errstate(over="raise", under="raise"):
                return self._direct(expression)
        except FloatingPointError:
            return np.exp(self.log(expression))

    def _direct(self, expression: sympy.Expr) -> Any:
        if not self.varies(expression):
            number = evaluate.value(expression, self.exact)
            if mpmath.isnormal(number) and not sys.float_info.min <= abs(number) <= sys.float_info.max:
                raise FloatingPointError
            return np.float64(number)
        if expression.is_Symbol:
            return self.arrays[expression.name]
        if expression.is_Add or expression.is_Mul:
            return self._sum_or_product(expression)
        if expression.is_Pow:
            return self._direct(expression.base) ** self._direct(expression.exp)
        if expression == stable_tail:
            return np.sign(self._direct(z)) * np.exp(self.log(expression))
        if isinstance(expression, sympy.Sum):
            return np.exp(self.log(expression))
        return _FUNCTIONS[type(expression)](*map(self._direct, expression.args))

    def _sum_or_product(self, expression: sympy.Expr) -> Any:
        """A sum or a product in few passes: scalars first, no separate pass to negate or invert, in place."""
        forward, inverse = (np.add, np.subtract) if expression.is_Add else (np.multiply, np.divide)
        varying = [part for part in expression.args if self.varies(part)]
        constant = expression.func(*(part for part in expression.args if part not in varying))
        result = None if constant == expression.identity else self._direct(constant)
        for part in varying:
            operation: np.ufunc = forward
            if result is not None and expression.is_Add and part.as_coeff_Mul()[0] == -1:
                operation, part = inverse, -part
            elif result is not None and expression.is_Mul and part.is_Pow and part.exp == -1:
                operation, part = inverse, part.base
            operand = self._direct(part)
            result = (
                operand if result is None else operation(result, operand, out=self._reusable(result, operand))
            )
        return result

    def _reusable(self, *operands: Any) -> Array | None:
        """An operand that may be overwritten: one of full size that we computed ourselves."""
        for operand in operands:
            if np.shape(operand) == self.shape and not any(
                operand is array for array in self.arrays.values()
            ):
                return np.asarray(operand)
        return None

    def log(self, expression: sympy.Expr) -> Any:
        """The logarithm of the absolute value."""
        if not self.varies(expression):
            return np.float64(mpmath.log(abs(evaluate.value(expression, self.exact))))
        if expression.is_Mul:
            return sum(map(self.log, sorted(expression.args, key=self.varies)))
        if expression.is_Pow:
            return self.value(expression.exp) * self.log(expression.base)
        if expression.is_Add and not any(_may_be_negative(term) for term in expression.args):
            return reduce(np.logaddexp, map(self.log, expression.args))
        if isinstance(expression, sympy.Max):
            return reduce(np.maximum, map(self.log, expression.args))
        if isinstance(expression, sympy.Sum):
            exponent, count = power_sum_arguments(expression)
            return special.log_power_sum(self.value(exponent), self.log(count))
        if expression == stable_tail:
            return special.log_stable_tail(self.value(alpha), self.log(z))
        return np.log(np.abs(self._direct(expression)))

    def holds(self, condition: sympy.Basic) -> Any:
        if not self.varies(condition):
            return np.bool_(evaluate.holds(condition, self.exact))
        if isinstance(condition, sympy.And):
            constant = (self.holds(part) for part in condition.args if not self.varies(part))
            return reduce(np.logical_and, map(self.holds, condition.args)) if all(constant) else np.False_
        compare = COMPARISONS[condition.rel_op]
        try:
            with np.errstate(over="raise", under="raise"):
                return compare(*map(self._direct, condition.args))
        except FloatingPointError:
            return compare(*map(self.log, condition.args))

    def require(self, owner: str, relations: Iterable[sympy.Rel]) -> None:
        """Refuse the first point that breaks a hypothesis. Where doubles say so, exact arithmetic decides."""
        for relation in relations:
            if not (passes := self.holds(relation)).all():
                for index in np.argwhere(~np.broadcast_to(passes, self.shape)):
                    evaluate.require(owner, [relation], self.at(index))

    def with_root(self, root: Root) -> "Grid":
        def extended(guess: Array) -> Grid:
            return Grid(self.exact | self.arrays | {root.symbol.name: guess})

        low, high = self.value(root.low), self.value(root.high)
        for _ in range(_BISECTIONS):
            middle = np.sqrt(low * high)
            above = extended(middle).holds(root.equation.lhs > root.equation.rhs)
            low, high = np.where(above, middle, low), np.where(above, high, middle)
        return extended(high)


def _may_be_negative(term: sympy.Expr) -> bool:
    return bool(term.as_coeff_Mul()[0] < 0 or term == stable_tail)


def formula_values(formula: Formula, steps: Steps, grid: Grid, log10: bool) -> Array:
    """What `evaluate.formula_value` gives at each point, or its logarithm, as a read-only array."""
    shape = grid.shape
    with np.errstate(all="ignore"):  # Each branch is computed everywhere, and kept only where it applies.
        grid.require(formula.name, formula.hypotheses_for(steps))
        if formula.root:
            grid = grid.with_root(formula.root)
        result, settled = None, np.False_
        for condition, branch in (*formula.edge_cases, (sympy.true, steps(formula.expression))):
            if (applies := grid.holds(condition)).any():
                values = grid.log(branch) / np.log(10) if log10 else grid.value(branch)
                result = values if result is None else np.where(settled, result, values)
                settled = settled | applies
            if settled.all():
                break
    return np.broadcast_to(np.asarray(result), shape)
