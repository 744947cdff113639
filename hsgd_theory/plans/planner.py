"""`plan`: the shortest run that brings an upper bound to a target, or the best step for a budget."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType

import mpmath
import sympy

from hsgd_theory import evaluate
from hsgd_theory.balls import Value
from hsgd_theory.bounding import read_with_steps
from hsgd_theory.bounds import FORMULAS, clipping, find, nonconvex, variants
from hsgd_theory.bounds.minibatch import MINIBATCH
from hsgd_theory.bounds.nonconvex_lower import NONCONVEX_LOWER
from hsgd_theory.errors import InputError
from hsgd_theory.exact import brief, exact_text, rounded
from hsgd_theory.formula import Formula
from hsgd_theory.optimum import best_step, lower_limit
from hsgd_theory.parameters import (
    PARAMETERS,
    B,
    D,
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
    samples,
    sigma,
    t,
    target,
    threshold,
)
from hsgd_theory.plans.batch import fewest_samples
from hsgd_theory.plans.search import least_count
from hsgd_theory.plans.step_search import BestStep
from hsgd_theory.plans.tradeoff import best_split, cheapest_run
from hsgd_theory.schedules import POLYNOMIAL, Steps, with_polynomial_steps

Values = dict[str, Value]

_STEP_DIGITS = 17
_CLIPPING_BITS = 256
_COUNTS = (T.name, B.name, samples.name)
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
        threshold: The first clipping threshold, if the method clips.
    """

    formula: Formula
    parameters: Mapping[str, Fraction]
    T: int
    B: int
    eta: Fraction
    steps: sympy.Expr
    value: mpmath.mpf
    lower_bound: int | None
    threshold: Fraction | None

    @property
    def samples(self) -> int:
        return self.T * self.B

    def fields(self) -> dict[str, str]:
        """The plan as text that loses nothing."""
        shown = {
            "T": str(self.T),
            "eta": exact_text(self.eta),
            "threshold": None if self.threshold is None else exact_text(self.threshold),
            "B": str(self.B),
            "samples": str(Decimal(self.samples)),  # An int refuses to print past 4,300 digits.
            "value": evaluate.decimal(self.value),
            "steps": str(self.steps),
            "lower_bound": None if self.lower_bound is None else str(self.lower_bound),
        }
        return {name: text for name, text in shown.items() if text is not None}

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
    return [name for name in formula.parameters if name not in (T.name, B.name, eta.name, threshold.name)]


def plan(name: str, *, steps: object = None, **parameters: object) -> Plan:
    """The run with the fewest samples whose bound `name` is at most `target`.

    It takes the bound's parameters less T and eta. `decay` defaults to 0, and B and `threshold` are chosen
    unless they are given. With a budget in place of `target`, it gives the best run for that: `samples`, or
    `T` (and `B`), or as `steps` any schedule, which it scales.

    >>> run = plan("minibatch", p="3/2", sigma=1, L=2, Delta=1, target="1/8")
    >>> run.T, run.B
    (161, 6513)
    """
    formula = tuned = upper_bound(name)
    tunes_threshold = threshold.name in formula.parameters and threshold.name not in parameters
    if tunes_threshold:
        expression = formula.expression.xreplace({threshold: clipping.threshold_for_h})
        tuned = replace(formula, expression=expression, hypotheses=(R <= D,))
    given, put_in, values = _read(tuned, steps, parameters)
    for start in (R, Delta):
        if values.get(start.name) == 0:
            raise InputError(
                f"{start} = 0 leaves nothing to plan: the start is already a minimiser, and every "
                f"smaller step is at least as good; give {start} > 0"
            )
    hypotheses = tuned.hypotheses_for(put_in)
    evaluate.require(name, (each for each in hypotheses if not each.has(T, B, eta)), values)

    # `choices` are the best eta and threshold, in terms of the values.
    expression, choices = put_in(tuned.expression), {}
    if (closed_form := best_step(tuned, expression)) is None:
        values[eta.name] = BestStep(expression, [each for each in hypotheses if each.has(eta)])
    choices[eta.name] = eta if closed_form is None else closed_form
    if tunes_threshold:
        h = clipping.h
        values[h.name] = evaluate.approximation(h, {**values, h.name: clipping.best_h}, _CLIPPING_BITS)
        choices[threshold.name] = put_in(clipping.threshold_for_h)
    counts = _counts(formula, expression.xreplace({eta: choices[eta.name]}), values)
    values |= {name: PARAMETERS[name].read(count) for name, count in counts.items()}

    chosen = given | _round_choices(formula, put_in, choices, values)
    values |= chosen
    return Plan(
        formula=formula,
        parameters=MappingProxyType(given),
        T=counts[T.name],
        B=counts[B.name],
        eta=chosen[eta.name],
        steps=_schedule(formula, given) if steps is None else eta * sympy.Function("steps")(t),
        value=evaluate.formula_value(formula, put_in, values),
        lower_bound=_lower_bound(expression, values)
        if formula in _MATCHED_BY_LOWER_BOUND and steps is None
        else None,
        threshold=chosen.get(threshold.name),
    )


def _read(
    formula: Formula, steps: object, given: Mapping[str, object]
) -> tuple[dict[str, Fraction], Steps, Values]:
    """The parameters as read, the steps in terms of eta, and the values of the other symbols."""
    if eta.name in given:
        raise InputError(f"eta = {given[eta.name]} is what a plan chooses; leave it out, or use `bound`")
    goals = [name for name in (target.name, samples.name) if name in given]
    goals += [T.name] if T.name in given or steps is not None else []
    if len(goals) > 1:
        raise InputError("give either target, or one budget (samples, T or steps), not both")
    defaults = {B.name: 1} if formula.batch_is_optional and goals == [T.name] else {}
    if steps is not None:
        as_read, put_in, values = read_with_steps(formula, steps, {**defaults, **given}, scale=eta)
        # Reading them again refuses arrays.
        return read(formula.name, as_read, as_read), put_in, dict(values)

    names = problem_parameters(formula) + (goals or [target.name])
    names += [B.name] if B.name in formula.parameters and (B.name in given or goals == [T.name]) else []
    names += [threshold.name] if threshold.name in formula.parameters else []
    defaults |= {decay.name: 0} if decay.name in names else {}
    exact = read(f"a plan for {formula.name}", names, {**defaults, **given})
    if exact.get(decay.name, 0) > 1:
        raise InputError(f"decay = {brief(exact[decay.name])} is out of range: a plan needs decay in [0, 1]")
    return exact, with_polynomial_steps, dict(exact)


def _counts(formula: Formula, tuned: sympy.Expr, values: Values) -> dict[str, int]:
    """T and B: as given, or the best for the target or the samples. `tuned` has the best step put in."""
    given = {
        name: int(each) for name, each in values.items() if name in _COUNTS and isinstance(each, Fraction)
    }
    if formula == MINIBATCH and B.name in given and target.name in values:
        raise InputError(
            "minibatch grows again with T at a fixed B; leave B to the plan, or give T for target"
        )
    # With constant steps, B single steps of size eta/B do at least as well as one batched step.
    needless = formula.batch_is_optional and values.get(decay.name) == 0
    if B.name not in given and tuned.has(B) and not needless:
        if samples.name in given:
            found = best_split(tuned, values, given[samples.name])
        else:
            found = fewest_samples(tuned, values) if formula == MINIBATCH else cheapest_run(tuned, values)
        return dict(zip((T.name, B.name), found, strict=True))

    batch, least_batch = given.get(B.name, 1), None if B.name in given else lower_limit(formula, B)
    if samples.name not in given:
        # With the best step, each bound falls as T grows.
        count = given.get(T.name) or least_count(T, tuned, target, {**values, B.name: batch})
    elif least_batch is not None:
        raise InputError(f"{formula.name} ties its batch to T; give B as well as samples")
    elif not (count := given[samples.name] // batch):
        raise InputError(f"samples = {given[samples.name]} is less than one batch of B = {batch}")
    if least_batch is not None:
        batch = least_count(B, least_batch, B, {**values, T.name: count})
    return {T.name: count, B.name: batch}


def _round_choices(
    formula: Formula, put_in: Steps, choices: Mapping[str, sympy.Expr], values: Values
) -> dict[str, Fraction]:
    """The best step and threshold, to as few digits as keep the hypotheses and the target."""
    goals = [sympy.Le(put_in(formula.expression), target, evaluate=False)] if target.name in values else []
    conditions = [each for each in (*formula.hypotheses_for(put_in), *goals) if each.has(eta)]
    for numbers in zip(*(_roundings(best, values) for best in choices.values()), strict=True):
        chosen = dict(zip(choices, numbers, strict=True))
        if all(evaluate.holds(each, {**values, **chosen}) for each in conditions):
            return chosen
    # An exact tie at an irrational step: no number that can be written attains it.
    return {
        name: Fraction(rounded(evaluate.approximation(best, values, 8 * _STEP_DIGITS), 2 * _STEP_DIGITS))
        for name, best in choices.items()
    }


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


def _schedule(formula: Formula, values: Mapping[str, Fraction]) -> sympy.Expr:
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
