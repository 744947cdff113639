"""`plan`: the shortest run that brings an upper bound to a target, or the best step for a budget."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType

import mpmath
import sympy

from hsgd_theory import evaluate
from hsgd_theory.bounding import read_with_steps
from hsgd_theory.bounds import FORMULAS, find, nonconvex, variants
from hsgd_theory.bounds.nonconvex_lower import NONCONVEX_LOWER
from hsgd_theory.errors import InputError
from hsgd_theory.exact import brief, exact_text, rounded
from hsgd_theory.formula import Formula
from hsgd_theory.optimum import best_step, lower_limit
from hsgd_theory.parameters import (
    PARAMETERS,
    B,
    Delta,
    G,
    R,
    T,
    decay,
    eps,
    eta,
    nu,
    p,
    read,
    sigma,
    t,
    target,
)
from hsgd_theory.plans.batch import fewest_samples
from hsgd_theory.plans.search import least_count
from hsgd_theory.schedules import POLYNOMIAL

Values = dict[str, Fraction]

_STEP_DIGITS = 17
_MATCHED_BY_LOWER_BOUND = (
    nonconvex.NONCONVEX,
    nonconvex.NONCONVEX_PRINTED,
    nonconvex.NONCONVEX_UNCONSTRAINED,
)


@dataclass(frozen=True, eq=False)
class Plan:
    """A run of T steps with batches of B, and the bound's value for it.

    Attributes:
        eta: The first step size; for a schedule of your own, the factor to multiply it by.
        steps: The step size as an expression in t.
        lower_bound: The fewest steps that these step sizes need at worst, where Theorem 5.5 applies.
    """

    formula: Formula
    parameters: Mapping[str, Fraction]
    T: int
    B: int
    eta: Fraction
    steps: sympy.Expr
    value: mpmath.mpf
    lower_bound: int | None

    @property
    def samples(self) -> int:
        return self.T * self.B

    def fields(self) -> dict[str, str]:
        """The plan as text that loses nothing."""
        shown = {
            "T": str(self.T),
            "eta": exact_text(self.eta),
            "B": str(self.B),
            "samples": str(Decimal(self.samples)),  # An int refuses to print past 4,300 digits.
            "value": evaluate.decimal(self.value),
            "steps": str(self.steps),
        }
        return shown if self.lower_bound is None else shown | {"lower_bound": str(self.lower_bound)}

    def __repr__(self) -> str:
        given = ", ".join(f"{name}={brief(each)}" for name, each in self.parameters.items())
        notes = {
            "value": self.formula.criterion,
            "lower_bound": "Theorem 5.5: these steps cannot do with fewer",
        }
        rows = (
            f"  {name:<12} {text}" + (f"   ({notes[name]})" if name in notes else "")
            for name, text in self.fields().items()
        )
        return "\n".join([f"plan for {self.formula.name}({given})", *rows])


def upper_bound(name: str) -> Formula:
    if variants(name)[0].kind != "upper":
        names = ", ".join(formula.name for formula in FORMULAS if formula.kind == "upper")
        raise InputError(f"{name} is not an upper bound, so it cannot plan a run; choose from {names}")
    return find(name)


def problem_parameters(formula: Formula) -> list[str]:
    """The parameters that a plan takes as given."""
    return [name for name in formula.parameters if name not in (T.name, B.name, eta.name)]


def plan(name: str, *, steps: object = None, **parameters: object) -> Plan:
    """The run with the fewest samples whose bound `name` is at most `target`.

    It takes the bound's parameters less T, B and eta; `decay` defaults to 0. With `T` (and `B`) in place
    of `target`, it gives the best step for that budget; then `steps` may be any schedule, which it scales.

    >>> run = plan("minibatch", p="3/2", sigma=1, L=2, Delta=1, target="1/8")
    >>> run.T, run.B
    (161, 6513)
    """
    formula = upper_bound(name)
    given, expression, values = _read(formula, steps, parameters)
    for start in (R, Delta):
        if values.get(start.name) == 0:
            raise InputError(
                f"{start} = 0 leaves nothing to plan: the start is already a minimiser, and every "
                f"smaller step is at least as good; give {start} > 0"
            )
    evaluate.require(name, (each for each in formula.hypotheses if not each.has(T, B, eta)), values)

    first_step = best_step(formula, expression)
    tuned = expression.xreplace({eta: first_step})
    if target.name in values:
        values |= {
            name: PARAMETERS[name].read(count) for name, count in _shortest(formula, tuned, values).items()
        }
    values[eta.name] = _step_size(formula, expression, first_step, values)
    value = evaluate.formula_value(formula, expression, values)
    return Plan(
        formula=formula,
        parameters=MappingProxyType(given),
        T=int(values[T.name]),
        B=int(values.get(B.name, 1)),
        eta=values[eta.name],
        steps=_schedule(formula, values) if steps is None else eta * sympy.Function("steps")(t),
        value=value,
        lower_bound=_lower_bound(expression, values)
        if formula in _MATCHED_BY_LOWER_BOUND and steps is None
        else None,
    )


def _read(formula: Formula, steps: object, given: Mapping[str, object]) -> tuple[Values, sympy.Expr, Values]:
    """The parameters as read, the bound in terms of eta, and the values of its other symbols."""
    budget = [count.name for count in (T, B) if count.name in formula.parameters]
    if eta.name in given:
        raise InputError(f"eta = {given[eta.name]} is what a plan chooses; leave it out, or use `bound`")
    if target.name in given and (steps is not None or any(name in given for name in budget)):
        raise InputError(f"give either target, or a budget ({' and '.join(budget)}, or steps), not both")
    if steps is not None:
        as_read, expression, values = read_with_steps(formula, steps, given, scale=eta)
        # Reading them again refuses arrays.
        return read(formula.name, as_read, as_read), expression, dict(values)

    names = problem_parameters(formula) + (budget if any(name in given for name in budget) else [target.name])
    defaults = {decay.name: 0} if decay.name in names else {}
    values = read(f"a plan for {formula.name}", names, {**defaults, **given})
    if values.get(decay.name, 0) > 1:
        raise InputError(f"decay = {brief(values[decay.name])} is out of range: a plan needs decay in [0, 1]")
    return values, formula.polynomial, dict(values)


def _shortest(formula: Formula, tuned: sympy.Expr, values: Values) -> dict[str, int]:
    if tuned.has(B):
        return dict(zip((T.name, B.name), fewest_samples(tuned, values), strict=True))
    # With the best step, each bound falls as T grows.
    counts = {T.name: least_count(T, tuned, target, values)}
    if (batch := lower_limit(formula, B)) is not None:
        counts[B.name] = least_count(B, batch, B, {**values, **counts})
    return counts


def _step_size(formula: Formula, expression: sympy.Expr, best: sympy.Expr, values: Values) -> Fraction:
    """The best step, to as few digits as keep the hypotheses and the target."""
    goals = [sympy.Le(expression, target, evaluate=False)] if target.name in values else []
    conditions = [each for each in (*formula.hypotheses, *goals) if each.has(eta)]
    for size in _roundings(best, values):
        if all(evaluate.holds(each, {**values, eta.name: size}) for each in conditions):
            return size
    # An exact tie at an irrational step: no number that can be written attains it.
    return Fraction(rounded(evaluate.approximation(best, values, 8 * _STEP_DIGITS), 2 * _STEP_DIGITS))


def _roundings(best: sympy.Expr, values: Values) -> Iterator[Fraction]:
    """Decimals of more and more digits, nearest and below; last the fraction that an exact tie may need."""
    digits, length = _STEP_DIGITS, evaluate.input_bits(values) // 3 + _STEP_DIGITS
    while True:
        close = evaluate.approximation(best, values, 4 * digits)
        yield Fraction(rounded(close, digits))
        yield Fraction(rounded(close * (1 - Fraction(10, 10**digits)), digits))
        if digits > 4 * length:
            yield close.limit_denominator(10**length) or close
            return
        digits *= 2


def _schedule(formula: Formula, values: Values) -> sympy.Expr:
    if formula.fixed_steps is not None:
        return formula.fixed_steps
    return POLYNOMIAL.subs(decay, sympy.Rational(values.get(decay.name, Fraction(0))))


def _lower_bound(expression: sympy.Expr, values: Values) -> int | None:
    """Theorem 5.5 for the same steps and accuracy. Its convex problems belong to each bound's class."""
    accuracy = sympy.sqrt(target if target.name in values else expression, evaluate=False)
    matched = {**values, nu.name: p, sigma.name: G, eps.name: accuracy}
    if not all(evaluate.holds(each, matched) for each in NONCONVEX_LOWER.hypotheses):
        return None
    count = sympy.Symbol("lower bound")
    return least_count(
        count, evaluate.branch(NONCONVEX_LOWER, NONCONVEX_LOWER.expression, matched), count, matched
    )
