"""The slope instance: small steps take long to reach a stationary point."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import sympy

from hsgd_theory import evaluate
from hsgd_theory.bounds import nonconvex_lower
from hsgd_theory.constructions import slope
from hsgd_theory.schedules import S, with_polynomial_steps
from simulations.engine import outputs
from simulations.engine.loop import Job
from simulations.instances import stationary
from simulations.instances.request import Request, Settings, polynomial_steps
from simulations.methods.optimisers import SGD
from simulations.problems.symbolic import OnTheLine, Values, compiled, number
from simulations.reports.results import Simulation

RUNS = 1
_FOR_EVER = 2**1023


def steps_within(budget: sympy.Expr, values: Values) -> int:
    """The most steps whose sum is at most the budget: exact up to 2^53, or `_FOR_EVER` if all are."""
    within = sympy.Le(with_polynomial_steps(S), budget, evaluate=False)
    low, high = 0, _FOR_EVER
    if evaluate.holds(within, {**values, "T": high}):
        return high
    while high - low > max(1, low >> 53):
        middle = max(math.isqrt(low * high), low + 1) if high > 4 * low else (low + high) // 2
        low, high = (middle, high) if evaluate.holds(within, {**values, "T": middle}) else (low, middle)
    return low


def first_allowed(budget: sympy.Expr, values: Values) -> float:
    """The least index whose earlier steps sum to more than the budget."""
    steps = steps_within(budget, values)
    return math.inf if steps == _FOR_EVER else steps + 2


def _problem(instance: slope.SlopeParameters, kink: Fraction, values: Values) -> OnTheLine:
    gap, gradient = (
        compiled(each.xreplace({slope.s: instance.s}), [slope.x], {**values, slope.y.name: kink})
        for each in (slope.objective - slope.minimum, slope.gradient)
    )
    minimum = number(slope.minimum.xreplace({slope.s: instance.s}), {**values, slope.y.name: kink})
    return OnTheLine(gap, gradient, start=np.zeros(1), minimum=minimum)


def _watched(values: Values) -> dict[str, outputs.Output]:
    """The same for the search for the kink as for the run itself, so that they share their programs."""
    return stationary.watched(float(values["eps"])) | {"x": outputs.Last(outputs.point)}


def _kink(request: Request, instance: slope.SlopeParameters, values: Values) -> Fraction:
    """The exact kink, or SGD's last iterate before it if rounding has carried that further.

    For nu near 1 the gradient vanishes within rounding of the kink, which would end the descent a step early.
    """
    steps = steps_within(instance.budget, values)
    covered = (
        evaluate.approximation(with_polynomial_steps(S), {**values, "T": steps}) if steps else Fraction(0)
    )
    kink = evaluate.approximation(instance.y, {**values, slope.covered.name: covered})
    straight = _problem(instance, Fraction(_FOR_EVER), values)
    job = Job(straight, SGD(polynomial_steps(values)), _watched(values))
    steps = min(steps, int(values["T"]))
    reached = float(request.record(job, [max(steps, 1)], share=1 / 2)["x"].max())
    return Fraction(reached) if kink < reached <= kink * (1 + Fraction(steps + 4, 2**51)) else kink


def simulate(request: Request) -> Simulation:
    settings = Settings("slope", request.given)
    settings.numbers("nu", "L", "Delta", "eps", "eta", "decay", "T")
    form = settings.choice("form", "repaired", "printed")
    method, values = request.finish(settings), settings.values
    evaluate.require("slope", [nonconvex_lower.H1], values)
    instance = slope.REPAIRED if form == "repaired" else slope.PRINTED
    eps, bound = float(values["eps"]), first_allowed(slope.budget, values)

    job = Job(_problem(instance, _kink(request, instance, values), values), method, _watched(values))
    found = request.record(
        job, sorted({math.ceil(values["T"] * k / 100) for k in range(1, 101)}), share=1 / 2
    )
    checks = [stationary.first_stationary(found, bound)]
    notes = stationary.horizon_notes(found, bound)
    if form == "printed":
        halved = stationary.first_stationary(found, first_allowed(instance.budget, values))
        checks.append(replace(halved, name="first-stationary-halved"))
        notes += (
            "The second check halves the sum of steps that Proposition 5.6 states, as Theorem 5.5 does.",
        )
    result = request.result(
        settings,
        found,
        *checks,
        notes=notes,
        panels=(stationary.panel(found, eps, bound, logarithmic=False),),
    )
    if request.method in ("sgd", "minibatch-sgd"):
        return result
    return result.outside_hypotheses("the slope is built against plain SGD with the given steps")
