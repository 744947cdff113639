"""The best step size where no closed form gives it.

The logarithm of each bound is convex in log eta, so the best step is the one root of its derivative.
"""

from collections.abc import Callable, Sequence

import sympy
from flint import arb, ctx

from hsgd_theory.balls import Values, ball
from hsgd_theory.errors import InputError
from hsgd_theory.parameters import B, T, eta

# A bound without noise falls all the way to a strict limit on the step. The search stays this far inside.
_MARGIN = 1e-12
_LOST_BITS = 24
_WIDEST = 10**12


class BestStep:
    """Stands for eta among the values of a formula: the step that minimises it for their T and B.

    `limits` are the hypotheses that cap the step.
    """

    def __init__(self, expression: sympy.Expr, limits: Sequence[sympy.Rel]) -> None:
        self._constants: dict[sympy.Expr, sympy.Symbol] = {}
        bound, *ratios = map(self._name_constants, (expression, *(each.lts / each.gts for each in limits)))
        self._derivative_and_ratios = sympy.lambdify(
            [eta, *self._constants.values()], [eta * bound.diff(eta) / bound, *ratios], modules=[], cse=True
        )
        self._last_case: object = None
        self._last_step = arb(1)

    def _name_constants(self, expression: sympy.Expr) -> sympy.Expr:
        """A symbol for each part that is free of eta, so that a search computes it only once."""
        if expression.is_Integer or expression == eta:
            return expression
        if not expression.has(eta):
            return self._constants.setdefault(expression, sympy.Symbol(f"c{len(self._constants)}"))
        return expression.func(*map(self._name_constants, expression.args))

    def __call__(self, values: Values) -> arb:
        case = (ctx.prec, values[T.name], values.get(B.name))
        if case != self._last_case:
            constants = [ball(each, values) for each in self._constants]

            def derivative(log_step: arb) -> arb:
                found, *ratios = self._derivative_and_ratios(log_step.exp(), *constants)
                return found if all(ratio < 1 - _MARGIN for ratio in ratios) else arb.pos_inf()

            self._last_case, self._last_step = case, _root(derivative, self._last_step.log().mid()).exp()
        return self._last_step


def _root(f: Callable[[arb], arb], start: arb) -> arb:
    """Where an increasing f turns positive, or infinite: by the Illinois variant of false position."""
    low = high = start
    at_low = at_high = f(start)
    width = arb(1) / 4
    while not at_low < 0:
        low, width = (low - width).mid(), 4 * width
        at_low = f(low)
    while at_high < 0:
        high, width = (high + width).mid(), 4 * width
        if width > _WIDEST:
            raise InputError("no step is best: with no gradient and no noise, the bound falls as eta grows")
        at_high = f(high)
    tolerance = ((1 + abs(low) + abs(high)) * arb(2) ** (_LOST_BITS - ctx.prec)).mid()
    last_was_low = None
    while high - low > tolerance:
        middle = (low + (high - low) * (at_low / (at_low - at_high)).mid()).mid()
        if not low < middle < high:
            middle = ((low + high) / 2).mid()
        at_middle = f(middle)
        if at_middle.is_finite() and at_middle.contains(0):
            return arb(middle, tolerance)
        is_low = bool(at_middle < 0)
        weight = 2 if is_low == last_was_low else 1  # An end that stays twice counts for half.
        if is_low:
            low, at_low, at_high = middle, at_middle, at_high / weight
        else:
            high, at_high, at_low = middle, at_middle, at_low / weight
        last_was_low = is_low
    return arb(low, tolerance)
