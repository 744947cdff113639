"""A formula up to factors in p and decay: a sum of monomials in the parameters, T and log T."""

from collections.abc import Callable, Iterable
from functools import lru_cache, reduce

import sympy

from hsgd_theory.balls import power_sum_arguments
from hsgd_theory.errors import InputError
from hsgd_theory.parameters import B, T, decay, eps, eta, p

Monomial = dict[sympy.Expr, sympy.Expr]  # The exponent of each base.
Sign = Callable[[sympy.Expr], int]  # The sign of an expression in p and decay, in the case at hand.

LOG_T = sympy.log(T)
ZERO, ONE = sympy.Integer(0), sympy.Integer(1)

_factored = lru_cache(maxsize=4096)(sympy.factor)  # Each cell meets the same exponents again.


def times(left: Monomial, right: Monomial) -> Monomial:
    exponents = {base: _factored(left.get(base, ZERO) + right.get(base, ZERO)) for base in left | right}
    return {base: exponent for base, exponent in exponents.items() if exponent != 0}


def power(monomial: Monomial, exponent: sympy.Expr) -> Monomial:
    return times({base: each * exponent for base, each in monomial.items()}, {})


def without(monomial: Monomial, *bases: sympy.Expr) -> Monomial:
    return {base: exponent for base, exponent in monomial.items() if base not in bases}


def product(monomial: Monomial) -> sympy.Expr:
    return sympy.Mul(*(base**exponent for base, exponent in monomial.items()))


def distinct(monomials: Iterable[Monomial]) -> list[Monomial]:
    return list({product(monomial): monomial for monomial in monomials}.values())


def order(expression: sympy.Expr, sign: Sign) -> list[Monomial]:
    """Monomials whose sum has the expression's order, for positive parameters and T >= 2."""
    if expression.as_base_exp()[0] == 0:
        return []
    if expression.free_symbols <= {p, decay}:
        return [{}]
    if expression.is_Add and expression.free_symbols - {p} == {B}:
        return [{B: ONE}]  # The numerator of `batch_factor`.
    if expression.is_Symbol or (isinstance(expression, sympy.log) and not expression.has(T, eps, eta)):
        return [{expression: ONE}]
    if isinstance(expression, sympy.Sum):
        exponent, _ = power_sum_arguments(expression)
        return [{-1: {T: 1 - exponent}, 0: {LOG_T: ONE}, 1: {}}[sign(exponent - 1)]]
    if expression.is_Pow:
        terms = order(expression.base, sign)
        if len(terms) == 1 or sign(expression.exp) > 0:
            return [power(term, expression.exp) for term in terms]
    parts = [order(argument, sign) for argument in expression.args]
    if expression.is_Mul:
        return reduce(lambda left, right: distinct(times(a, b) for a in left for b in right), parts)
    if (
        expression.is_Add and not any(term.could_extract_minus_sign() for term in expression.args)
    ) or isinstance(expression, sympy.Max):
        terms = distinct(term for part in parts for term in part)
        # A sum of problem constants, such as L + ell, stays whole.
        return (
            terms
            if expression.has(T, eps, eta) or len(terms) == 1
            else [{sympy.Add(*map(product, terms)): ONE}]
        )
    raise InputError(f"cannot derive a rate: {expression} is not a sum of products of powers")
