"""Formulas in exact or ball arithmetic, at flint's current precision. A ball holds the true value."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from typing import TypeAlias

import sympy
from flint import acb, arb, ctx, fmpq

from hsgd_theory.formula import Root
from hsgd_theory.noise import stable_tail

Number: TypeAlias = fmpq | arb
# A value may also be a function of the other values, which is called at the precision in use.
Value: TypeAlias = Fraction | int | Number | Root | sympy.Expr | Callable[["Values"], arb]
Values: TypeAlias = Mapping[str, Value]

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_MAX_EXACT_BITS = 200_000
_FUNCTIONS: dict[type, Callable[..., arb]] = {
    sympy.exp: arb.exp,
    sympy.log: arb.log,
    sympy.sin: arb.sin,
    sympy.cos: arb.cos,
    sympy.gamma: arb.gamma,
    sympy.Abs: abs,
    sympy.Max: lambda *balls: reduce(arb.max, balls),
    sympy.Min: lambda *balls: reduce(arb.min, balls),
}


def ball(expression: sympy.Expr, values: Values) -> arb:
    """An enclosure of the expression, given its symbols by name. It is not finite where there is no value."""
    return arb(enclose(expression, values))


def enclose(expression: sympy.Expr, values: Values) -> Number:
    """Like `ball`, but a rational stays exact, so that p - 1 loses nothing and decay * p == 1 is decided."""
    if expression.is_Symbol:
        given = values[expression.name]
        if isinstance(given, Root):
            return _root(given, values)
        if isinstance(given, sympy.Expr):
            return enclose(given, values)
        if callable(given):
            return given(values)
        return fmpq(given.numerator, given.denominator) if isinstance(given, Fraction | int) else given
    if expression.is_Rational:
        return fmpq(expression.p, expression.q)
    if expression.is_NumberSymbol:
        return {sympy.pi: arb.pi, sympy.E: arb.const_e}[expression]()
    if isinstance(expression, sympy.Integral) and expression == stable_tail:
        return _stable_tail(enclose(sympy.Symbol("alpha"), values), ball(sympy.Symbol("z"), values))
    if isinstance(expression, sympy.Sum):
        return _sum(expression, values)
    if isinstance(expression, sympy.Piecewise):
        return _piecewise(expression.args, values)
    arguments = [enclose(argument, values) for argument in expression.args]
    if expression.is_Add:
        return reduce(operator.add, arguments)
    if expression.is_Mul:
        return reduce(operator.mul, arguments)
    if expression.is_Pow:
        return _power(*arguments)
    return _FUNCTIONS[type(expression)](*map(arb, arguments))


def power_sum_arguments(summed: sympy.Sum) -> tuple[sympy.Expr, ...]:
    """(s, T) for the sum of t**-s over t = 1..T, and () for any other sum."""
    ((index, first, last),) = summed.limits
    base, exponent = (index, sympy.Integer(0)) if summed.function == 1 else summed.function.as_base_exp()
    return (-exponent, last) if base == index and first == 1 and not exponent.has(index) else ()


def _sum(summed: sympy.Sum, values: Values) -> Number:
    if arguments := power_sum_arguments(summed):
        return _power_sum(*(enclose(argument, values) for argument in arguments))
    ((index, first, last),) = summed.limits
    indices = range(int(enclose(first, values)), int(enclose(last, values)) + 1)
    return sum((enclose(summed.function, {**values, index.name: each}) for each in indices), fmpq(0))


def _piecewise(pieces: tuple[sympy.Basic, ...], values: Values) -> Number:
    """The first branch whose condition holds. Where the precision cannot tell, a ball around both."""
    if not pieces:
        return arb.nan()
    branch, condition = pieces[0].args
    if _surely_holds(condition, values):
        return enclose(branch, values)
    others = _piecewise(pieces[1:], values)
    return others if _surely_holds(~condition, values) else ball(branch, values).union(arb(others))


def _surely_holds(condition: sympy.Basic, values: Values) -> bool:
    if condition.is_Relational:
        return bool(
            COMPARISONS[condition.rel_op](enclose(condition.lhs, values) - enclose(condition.rhs, values), 0)
        )
    if isinstance(condition, sympy.And | sympy.Or):
        quantifier = all if isinstance(condition, sympy.And) else any
        return quantifier(_surely_holds(part, values) for part in condition.args)
    return _surely_holds(condition.to_nnf(), values) if isinstance(condition, sympy.Not) else bool(condition)


def _power(base: Number, exponent: Number) -> Number:
    if base == 0:
        return fmpq(0) if exponent > 0 else arb.nan()
    if not arb(base).is_finite():
        return arb.nan()  # Arb would turn nan**0 into 1.
    rational = isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q == 1
    if rational and abs(exponent.p) * base.height_bits() <= _MAX_EXACT_BITS:
        return base ** int(exponent.p)
    return arb(base) ** arb(exponent)


def _power_sum(s: Number, count: Number) -> Number:
    """The sum of t**-s up to `count`, at a cost that does not grow with it."""
    if s == 0 or count == 1:
        return count
    if s == 1:
        return arb(count + 1).digamma() + arb.const_euler()
    if s > ctx.prec + 2:
        return arb(1, arb(2) ** -ctx.prec)
    whole = _zeta(s, ctx.prec) if isinstance(s, fmpq) else s.zeta()
    return whole - arb(s).zeta(arb(count + 1))


@lru_cache(maxsize=64)
def _zeta(s: fmpq, precision: int) -> arb:
    """Remembered for each precision: a plan tries many T, and this is the slow part at many digits."""
    return arb(s).zeta()


def _root(root: Root, values: Values) -> arb:
    low, high = ball(root.low, values).lower(), ball(root.high, values).upper()
    difference = root.equation.lhs - root.equation.rhs
    while low < (middle := (low * high).sqrt().mid()) < high:
        excess = ball(difference, {**values, root.symbol.name: middle})
        if excess > 0:
            low = middle
        elif excess < 0:
            high = middle
        else:
            break
    return low.union(high)


def _stable_tail(alpha: Number, z: arb) -> arb:
    """The integral `noise.stable_tail`, as the Gaussian tail plus a correction.

    Along the ray s = exp(u + i pi/8) the correction's integrand hardly oscillates. It is proportional to
    2 - alpha, and to z**-alpha for large z, so nothing cancels however small the tail is.
    """
    if z < 0:
        return -_stable_tail(alpha, -z)
    gaussian, gap = (z / 2).erfc() / 2, arb(2 - alpha)
    if gap == 0:
        return gaussian
    log_scale = z.max(arb(1)).log().mid()
    turn = acb(-log_scale, arb.pi() / 8)

    def integrand(u: acb, _analytic: bool) -> acb:
        log_s = u + turn
        power = (log_s * arb(alpha)).exp()
        return (acb(0, z) * log_s.exp() - power).exp() * (-power * (gap * log_s).expm1()).expm1()

    # Past its ends the integrand is at most `size` (|u| + log_scale + 1) exp(u) on the left, and `size`
    # (u + log_scale + 1) exp(2u - exp(u)/3) on the right; `cut` bounds the integrals of both.
    size = gap * (-log_scale * arb(alpha)).exp()
    reach = math.ceil(0.6 * ctx.prec)
    cut = size * (reach + log_scale + 4) * arb(-reach).exp()
    correction = acb.integral(integrand, -reach, math.ceil(math.log(5 * reach)), abs_tol=cut.mid())
    return gaussian + (correction.imag + arb(0, 2 * cut.upper())) / arb.pi()
