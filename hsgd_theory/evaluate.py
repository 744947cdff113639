"""Values and comparisons to any accuracy: ball arithmetic, with the precision raised until it is enough."""

from collections.abc import Callable, Iterable
from fractions import Fraction

import mpmath
import sympy
from flint import arb

from hsgd_theory.balls import COMPARISONS, Number, Values, enclose
from hsgd_theory.errors import InputError
from hsgd_theory.exact import brief
from hsgd_theory.formula import Formula
from hsgd_theory.precision import arb_precision
from hsgd_theory.schedules import Steps

BITS = 70
_FIRST_PRECISION = 128
_MAX_EXPONENT_DIGITS = 1000


def input_bits(values: Values) -> int:
    """How many bits it takes to write the rational values."""
    exact = (each for each in values.values() if isinstance(each, Fraction | int))
    return sum(each.numerator.bit_length() + each.denominator.bit_length() for each in exact)


def refined(compute: Callable[[], Number], values: Values, bits: int = BITS, precision: int = 0) -> arb:
    """`compute()` to so many correct bits, starting at `precision`.

    A ball that still holds 0 at a thousand bits more than twice the length of the inputs counts as 0. That is
    how a tie between irrational sides is recognised.
    """
    precision = max(precision, bits + _FIRST_PRECISION - BITS)
    limit = 2 * input_bits(values) + bits + 1000
    while True:
        with arb_precision(precision):
            result = arb(compute())
        if result.is_finite() and result.rel_accuracy_bits() >= bits:
            return result
        if precision >= limit and result.is_finite() and result.contains(0):
            return arb(0)
        if precision >= 4 * limit:
            raise InputError("the formula has no finite value at these parameters")
        precision *= 2


def difference(left: sympy.Expr, right: sympy.Expr, values: Values, precision: int = 0) -> arb:
    """left - right, with the right sign and at least a few correct bits; exactly 0 for a tie."""
    return refined(lambda: enclose(left, values) - enclose(right, values), values, 16, precision)


def holds(condition: sympy.Basic, values: Values) -> bool:
    """Whether a relation, or a conjunction of them, is true."""
    if isinstance(condition, sympy.And):
        return all(holds(part, values) for part in sympy.ordered(condition.args))
    if not condition.is_Relational:
        return bool(condition)
    return bool(COMPARISONS[condition.rel_op](difference(condition.lhs, condition.rhs, values), 0))


def require(owner: str, relations: Iterable[sympy.Rel], values: Values) -> None:
    """Refuse values that break a hypothesis. `owner` is what needs it, for the message."""
    for relation in relations:
        if not holds(relation, values):
            names = sorted(symbol.name for symbol in relation.free_symbols)
            given = ", ".join(f"{name} = {_as_text(sympy.Symbol(name), values)}" for name in names)
            if not all(side.is_Atom for side in relation.args):
                given += (
                    f", where the sides are {' and '.join(_as_text(side, values) for side in relation.args)}"
                )
            raise InputError(f"{owner} needs {relation}, which fails at {given}")


def _as_text(expression: sympy.Expr, values: Values) -> str:
    given = values.get(str(expression))
    return brief(given) if isinstance(given, Fraction) else decimal(value(expression, values), 8)


def value(expression: sympy.Expr, values: Values) -> mpmath.mpf:
    """The value to 20 correct digits, however far outside the range of a double."""
    if expression == sympy.oo:
        return mpmath.inf
    mantissa, exponent = map(int, refined(lambda: enclose(expression, values), values).mid().man_exp())
    if abs(exponent) >= 10**_MAX_EXPONENT_DIGITS:
        raise InputError(f"the value's exponent has over {_MAX_EXPONENT_DIGITS:,} digits, the limit")
    return mpmath.mpf((mantissa, exponent), prec=BITS + 10)


def approximation(expression: sympy.Expr, values: Values, bits: int = BITS) -> Fraction:
    """A fraction that shares so many leading bits with the value."""
    mantissa, exponent = refined(lambda: enclose(expression, values), values, bits).mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def branch(formula: Formula, expression: sympy.Expr, values: Values) -> sympy.Expr:
    """The edge case that applies, or else `expression`, which is the formula's with its steps put in."""
    return next((edge for condition, edge in formula.edge_cases if holds(condition, values)), expression)


def formula_value(formula: Formula, steps: Steps, values: Values) -> mpmath.mpf:
    """The value of the formula's branch, once its hypotheses are seen to hold."""
    require(formula.name, formula.hypotheses_for(steps), values)
    if formula.root:
        values = {**values, formula.root.symbol.name: formula.root}
    return value(branch(formula, steps(formula.expression), values), values)


def decimal(number: mpmath.mpf, digits: int = 17) -> str:
    """A value as text: decimal digits, or "inf"."""
    return "inf" if number == mpmath.inf else str(mpmath.nstr(number, digits))
