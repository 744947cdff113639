"""`bound`: the value of a declared formula at given parameters."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass
from fractions import Fraction
from types import MappingProxyType
from typing import Any

import mpmath
import sympy

from hsgd_theory import evaluate
from hsgd_theory.bounds import find
from hsgd_theory.errors import InputError
from hsgd_theory.exact import brief
from hsgd_theory.formula import Formula
from hsgd_theory.parameters import PARAMETERS, check_names, decay, eta, t
from hsgd_theory.precision import mpmath_precision
from hsgd_theory.schedules import Steps, in_our_symbols, with_polynomial_steps

Values = dict[str, Any]  # Fractions, and arrays of doubles. Naming their type would import NumPy.


@dataclass(frozen=True, eq=False)
class Bound:
    """A formula's value: an `mpmath.mpf` with 20 correct digits, or a read-only array of doubles."""

    formula: Formula
    parameters: Mapping[str, Any]
    expression: sympy.Expr
    value: Any
    log10: bool = False

    @property
    def latex(self) -> str:
        return str(sympy.latex(self.expression))

    def __float__(self) -> float:
        return float(self.value)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy as np

        return np.array(self.value, dtype=dtype or float, copy=copy)

    def __repr__(self) -> str:
        given = ", ".join(
            f"{name}={brief(each) if isinstance(each, Fraction) else f'array{each.shape}'}"
            for name, each in self.parameters.items()
        )
        shown = evaluate.decimal(self.value) if isinstance(self.value, mpmath.mpf) else self.value
        return f"{'log10 ' * self.log10}{self.formula.name}({given}) = {shown}"

    def _repr_latex_(self) -> str | None:
        if self.log10 or not isinstance(self.value, mpmath.mpf):
            return None
        return rf"$\displaystyle {self.latex} = {sympy.latex(sympy.Float(self.value, 15))}$"


def bound(
    name: str, *, noise: object = None, steps: object = None, log10: object = False, **parameters: object
) -> Bound:
    """Evaluate the bound `name`, after checking its hypotheses.

    Args:
        name: One of `hsgd_theory.FORMULAS`.
        noise: The noise law, for `cone-lower`.
        steps: In place of `eta` and `decay`: a sequence, a function of t = 1..T, an optax schedule, or a
            SymPy expression in t.
        log10: Give the value's logarithm. Doubles hold it even where they cannot hold the value.
        parameters: Numbers, text such as "3/2" or "1e12", or arrays, which broadcast.

    >>> float(bound("convex", p=2, G=1, D=1, R="1/2", T=1e6, eta=0.0005, decay=0))
    0.0005
    """
    formula = find(name, noise)
    put_in: Steps = with_polynomial_steps
    if steps is None:
        given = values = read_values(name, formula.parameters, parameters)
    else:
        given, put_in, values = read_with_steps(formula, steps, parameters)
    if all(isinstance(each, Fraction) for each in given.values()):
        value = evaluate.formula_value(formula, put_in, values)
        if log10:
            with mpmath_precision(evaluate.BITS):
                value = mpmath.log10(value)
    else:
        from hsgd_theory.arrays import grid

        value = grid.formula_values(formula, put_in, grid.Grid(values), bool(log10))
    shown = formula.polynomial if steps is None else formula.expression
    return Bound(formula, MappingProxyType(given), shown, value, bool(log10))


def read_values(owner: str, names: Sequence[str], given: Mapping[str, object]) -> Values:
    check_names(owner, names, given)
    return {name: _read_value(name, given[name]) for name in names}


def _read_value(name: str, given: object) -> Any:
    if not (isinstance(given, list | tuple | range) or getattr(given, "ndim", 0) > 0):
        return PARAMETERS[name].read(given)
    from hsgd_theory.arrays import grid

    return grid.read(PARAMETERS[name], given)


def read_with_steps(
    formula: Formula, steps: Any, given: Mapping[str, object], scale: sympy.Expr = sympy.S.One
) -> tuple[Values, Steps, Values]:
    """The parameters as read, `scale` times these steps, and the values of all symbols."""
    if not formula.takes_any_steps:
        raise InputError(f"{formula.name} does not hold for arbitrary steps; leave out steps=")
    if isinstance(steps, str) or not (isinstance(steps, Sized | sympy.Expr) or callable(steps)):
        raise InputError(f"steps = {steps!r} must be a sequence, a function of t or a SymPy expression in t")
    names = set(formula.parameters) - {eta.name, decay.name}
    if isinstance(steps, sympy.Expr):
        steps = in_our_symbols(steps(t) if isinstance(steps, sympy.Lambda) else steps)
        names |= {symbol.name for symbol in steps.free_symbols - {t}}
    elif isinstance(steps, Sized):
        given = {"T": len(steps), **given}
    values = read_values(f"{formula.name} with steps=", [name for name in PARAMETERS if name in names], given)
    if isinstance(steps, sympy.Expr) and (polynomial := _as_polynomial(steps, values)):
        first, exponent = polynomial
        shape = {eta: scale * first, decay: exponent}
        return values, lambda expression: with_polynomial_steps(expression).xreplace(shape), values
    from hsgd_theory.arrays import tabulated

    return values, *tabulated.sum_steps(formula, steps, values, scale)


def _as_polynomial(steps: sympy.Expr, values: Values) -> tuple[sympy.Expr, sympy.Expr] | None:
    """eta and decay, if the steps are eta * t**-decay in their domains. Then any T is cheap, and exact."""
    first, rest = sympy.powsimp(sympy.expand_power_base(steps, force=True), force=True).as_independent(
        t, as_Add=False
    )
    base, exponent = (t, sympy.Integer(0)) if rest == 1 else sympy.powdenest(rest, force=True).as_base_exp()
    if base != t or exponent.has(t) or steps.atoms(sympy.Function):
        return None
    conditions = (first > 0, exponent <= 0)
    if all(isinstance(each, Fraction) for each in values.values()):
        evaluate.require("a polynomial schedule", conditions[:1], values)
        decreasing = evaluate.holds(conditions[1], values)
    else:
        from hsgd_theory.arrays.grid import Grid

        grid = Grid(values)
        grid.require("a polynomial schedule", conditions[:1])
        decreasing = grid.holds(conditions[1]).all()
    return (first, -exponent) if decreasing else None
