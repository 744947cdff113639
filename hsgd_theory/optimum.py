"""The best step size, read off a bound's expression."""

import sympy

from hsgd_theory.formula import Formula
from hsgd_theory.parameters import eta, t


def degree(monomial: sympy.Expr, base: sympy.Expr) -> sympy.Expr:
    """The exponent of `base` in a product of powers."""
    if monomial == base:
        return sympy.Integer(1)
    if monomial.is_Pow:
        return monomial.exp * degree(monomial.base, base)
    if monomial.is_Mul:
        return sympy.Add(*(degree(factor, base) for factor in monomial.args))
    return sympy.Integer(0)


def minimiser(expression: sympy.Expr, x: sympy.Symbol) -> sympy.Expr:
    """Where c x**j (a x**m + b x**n)**k is least, for x > 0."""
    factors = (factor.as_base_exp() for factor in sympy.Mul.make_args(expression))
    ((bracket, k),) = ((base, exponent) for base, exponent in factors if base.is_Add and base.has(x))
    (a, m), (b, n) = ((term.xreplace({x: sympy.Integer(1)}), degree(term, x)) for term in bracket.args)
    j = degree(expression, x)
    return (-(k * m + j) / (k * n + j) * a / b) ** (1 / (n - m))


def _has_closed_minimiser(expression: sympy.Expr, x: sympy.Symbol) -> bool:
    brackets = [each for each in expression.atoms(sympy.Add) if each.has(x)]
    return len(brackets) == 1 and len(brackets[0].args) == 2


def upper_limit(formula: Formula, symbol: sympy.Symbol) -> sympy.Expr | None:
    """The X of a hypothesis `symbol <= X`."""
    return next((each.gts for each in formula.hypotheses if each.lts == symbol), None)


def lower_limit(formula: Formula, symbol: sympy.Symbol) -> sympy.Expr | None:
    """The X of a hypothesis `symbol >= X`."""
    return next((each.lts for each in formula.hypotheses if each.gts == symbol), None)


def best_step(formula: Formula, expression: sympy.Expr) -> sympy.Expr | None:
    """The first step that minimises `expression`, the formula for some schedule; or the prescribed one.

    It is None if there is no closed form.
    """
    if formula.fixed_steps is not None:
        return formula.fixed_steps.subs(t, 1)
    # A theorem that caps the step has a bound that falls with it.
    if (cap := upper_limit(formula, eta)) is not None:
        return cap
    return minimiser(expression, eta) if _has_closed_minimiser(expression, eta) else None
