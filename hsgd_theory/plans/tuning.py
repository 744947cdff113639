"""`best_p`: the order p that makes a run cheapest, when the noise law is known but p is ours to choose."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import mpmath
import sympy

from hsgd_theory import evaluate, noise
from hsgd_theory.errors import InputError, unknown_name
from hsgd_theory.exact import brief, exact_text, rounded
from hsgd_theory.formula import Formula
from hsgd_theory.optimum import best_step
from hsgd_theory.parameters import G, T, alpha, d, decay, eps, eta, lipschitz, p, read, scale, sigma, target
from hsgd_theory.plans.planner import Plan, plan, problem_parameters, upper_bound
from hsgd_theory.plans.search import least_count

Values = dict[str, Fraction]

_MOMENTS = {"pareto": noise.PARETO_MOMENT, "stable": noise.STABLE_MOMENT}
_P_DIGITS = 5
_COMPARED = [1 + Fraction(tenth, 10) for tenth in range(1, 11)]


@dataclass(frozen=True)
class Price:
    """What the order p costs, as multiples of the samples that the best order needs.

    Attributes:
        guarantee: If the bound is that of order p. It is infinite from the tail index on.
        mistuned: If the bound keeps the best order, and only the step size is tuned as if the order were p.
            None where the step does not depend on p, or has no closed form.
    """

    p: Fraction
    guarantee: mpmath.mpf
    mistuned: mpmath.mpf | None

    def fields(self) -> dict[str, str]:
        prices = {"guarantee": self.guarantee, "mistuned": self.mistuned}
        return {"p": exact_text(self.p)} | {
            name: evaluate.decimal(x, 4) for name, x in prices.items() if x is not None
        }


@dataclass(frozen=True, eq=False)
class Tuning:
    """The best order for noise on `d` coordinates, its plan, and the price of the other orders."""

    p: Fraction
    plan: Plan
    prices: tuple[Price, ...]
    d: int

    def fields(self) -> dict[str, str]:
        """The order, the constant that the law gives for it, and the plan, as text."""
        derived = (p.name, G.name, sigma.name)
        constants = {name: exact_text(x) for name, x in self.plan.parameters.items() if name in derived}
        return constants | {d.name: str(self.d)} | self.plan.fields()

    def __repr__(self) -> str:
        rows = [list(self.prices[0].fields()), *(price.fields().values() for price in self.prices)]
        table = ("  " + "".join(f"{cell:<13}" for cell in row).rstrip() for row in rows)
        heading = "the price of another p, in multiples of these samples"
        title = f"the best p is {brief(self.p)}, with this noise on each of d = {self.d} coordinates"
        return "\n".join([title, repr(self.plan), heading, *table])


def best_p(name: str, *, noise: object, **parameters: object) -> Tuning:
    """The p below the tail index `alpha` for which the plan for the bound `name` needs the fewest samples.

    As in the simulator, each of the `d` coordinates (default 1) gets `scale` (default 1) times a Pareto or
    stable draw. `lipschitz` bounds the true gradient. These give G and sigma for each p. The accuracy is
    `eps`; `target` does as well for a bound whose criterion has the same units at every p.
    """
    formula = upper_bound(name)
    if not isinstance(noise, str) or noise not in _MOMENTS:
        raise unknown_name("noise", noise, _MOMENTS)
    values = _read(formula, parameters)
    evaluate.require(f"{noise} noise", _MOMENTS[noise].hypotheses, values)
    refusals = []

    @cache
    def plan_for(order: Fraction) -> Plan | None:
        try:
            return _plan_at(formula, _MOMENTS[noise], values | {p.name: order})
        except InputError as error:
            refusals.append(error)
            return None

    def cost(order: Fraction) -> tuple[float, mpmath.mpf]:
        """Between plans of the same cost, the one with more to spare."""
        run = plan_for(order)
        return (run.samples, run.value / run.parameters[target.name]) if run else (mpmath.inf, 0)

    # Ever finer decimal grids, each around the best point of the last.
    top = min(values[alpha.name], Fraction(2))
    spacing = Fraction(10) ** rounded((top - 1) / 2, 1).adjusted()
    best = min((1 + spacing * k for k in range(1, int((top - 1) / spacing) + 1)), key=cost)
    for _ in range(_P_DIGITS - 1):
        spacing /= 10
        for direction in (-1, 1):
            while 1 < (beside := best + direction * spacing) <= top and cost(beside) < cost(best):
                best = beside
    if not (chosen := plan_for(best)):
        raise refusals[0]

    def price(order: Fraction) -> Price:
        return Price(order, mpmath.mpf(cost(order)[0]) / chosen.samples, _mistuning_cost(chosen, order))

    return Tuning(best, chosen, tuple(map(price, sorted({best, *_COMPARED}))), int(values[d.name]))


def _read(formula: Formula, given: Mapping[str, object]) -> Values:
    goal = target if target.name in given and not formula.accuracy.has(p) else eps
    names = [name for name in problem_parameters(formula) if name not in (p.name, G.name, sigma.name)]
    names += [
        alpha.name,
        scale.name,
        d.name,
        *([lipschitz.name] if G.name in formula.parameters else []),
        goal.name,
    ]
    defaults = {
        name: default for name, default in {scale.name: 1, d.name: 1, decay.name: 0}.items() if name in names
    }
    return read(f"choosing p for {formula.name}", names, {**defaults, **given})


def _plan_at(formula: Formula, moment: Formula, values: Values) -> Plan:
    law = evaluate.branch(moment, moment.expression, values)
    if law == sympy.oo:
        raise InputError(f"the noise has no moment of order p = {brief(values[p.name])}")
    # For p <= 2, the p-th power of a norm is at most the sum of the p-th powers of the coordinates.
    norm = scale * (d * law) ** (1 / p)
    # By Minkowski's inequality. Both constants are rounded up, and the target down.
    derived = {G: (lipschitz + norm, 1), sigma: (norm, 1), target: (formula.accuracy, -1)}
    names = [*problem_parameters(formula), target.name]
    for symbol, (expression, direction) in derived.items():
        if symbol.name in names and symbol.name not in values:
            values = values | {symbol.name: _round_towards(direction, expression, values)}
    return plan(formula.name, **{name: values[name] for name in names})


def _round_towards(direction: int, expression: sympy.Expr, values: Values) -> Fraction:
    nearest = Fraction(rounded(evaluate.approximation(expression, values), 15))
    if direction * evaluate.difference(sympy.Rational(nearest), expression, values) >= 0:
        return nearest
    return Fraction(rounded(nearest * (1 + Fraction(direction, 10**14)), 15))


def _mistuning_cost(chosen: Plan, believed: Fraction) -> mpmath.mpf | None:
    formula = chosen.formula
    if not formula.takes_any_steps or (best := best_step(formula, formula.polynomial)) is None:
        return None
    wrong = sympy.Symbol("believed")
    mistuned = formula.polynomial.xreplace({eta: best.xreplace({p: wrong})})
    try:
        steps = least_count(T, mistuned, target, {**chosen.parameters, wrong.name: believed})
    except InputError:
        return mpmath.inf
    return mpmath.mpf(steps) / chosen.T
