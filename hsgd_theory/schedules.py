"""The abstract step sequence that bounds are declared over, and polynomial decay as a substitution."""

from collections.abc import Callable
from functools import lru_cache, partial

import sympy

from hsgd_theory.errors import unknown_name
from hsgd_theory.exact import exact
from hsgd_theory.parameters import PARAMETERS, T, decay, eta, t

step = sympy.Function("eta")
POLYNOMIAL = eta * t**-decay

Steps = Callable[[sympy.Expr], sympy.Expr]  # Puts particular steps into an expression over `step`.


def total(term: sympy.Expr) -> sympy.Expr:
    """The sum of `term` over t = 1..T."""
    return sympy.Sum(term, (t, 1, T))


S = total(step(t))

# Hypotheses on the steps hold for every t at which they are within 1..T.
NON_NEGATIVE_STEPS = (step(t) >= 0, S > 0)
POSITIVE_STEPS = (step(t) > 0,)
NON_INCREASING_STEPS = (step(t) > 0, step(t + 1) <= step(t))


@lru_cache(maxsize=256)
def with_polynomial_steps(expression: sympy.Expr) -> sympy.Expr:
    """Substitute eta * t**-decay for the steps. Every sum that is left adds up a power of t."""

    def power_sum(summed: sympy.Expr) -> sympy.Expr:
        base, exponent = summed.function.as_base_exp()
        return eta**exponent * total(t ** (-decay * exponent)) if base == step(t) else summed

    sums = {summed: power_sum(summed) for summed in expression.atoms(sympy.Sum)}
    return expression.xreplace(sums).replace(step, lambda index: POLYNOMIAL.xreplace({t: index}))


def counts_from_zero(schedule: object) -> bool:
    """Whether optax made this function. Its first step is then at 0, and ours is at t = 1."""
    while isinstance(schedule, partial):
        schedule = schedule.func
    return str(getattr(schedule, "__module__", "")).partition(".")[0] == "optax"


def in_our_symbols(expression: sympy.Expr) -> sympy.Expr:
    """A user's expression in our own symbols, matched by name, with its floats read as exact decimals."""
    for symbol in expression.free_symbols:
        if symbol.name not in PARAMETERS:
            raise unknown_name("symbol", symbol.name, PARAMETERS)
    symbols = {symbol: sympy.Symbol(symbol.name) for symbol in expression.free_symbols}
    floats = {each: sympy.Rational(exact("a float", float(each))) for each in expression.atoms(sympy.Float)}
    return expression.xreplace(symbols | floats)
