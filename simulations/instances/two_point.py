"""The two-point instance: an oracle that keeps large steps away from the minimiser."""

import math
import sys
from dataclasses import replace
from fractions import Fraction

import jax.numpy as jnp
import numpy as np
import sympy
from jax import Array

import hsgd_theory
from hsgd_theory import evaluate
from hsgd_theory.bounds import nonconvex_lower
from hsgd_theory.constructions import two_point
from hsgd_theory.exact import double
from hsgd_theory.parameters import Domain, Parameter, eta, t
from hsgd_theory.schedules import POLYNOMIAL
from simulations.engine import outputs
from simulations.engine.loop import Job
from simulations.engine.tiles import Record, log_spaced
from simulations.instances import stationary
from simulations.instances.request import Request, Settings, polynomial_steps
from simulations.methods.schedules import Polynomial
from simulations.numerics.vector_maths import norm, with_norm
from simulations.problems.instance import Instance
from simulations.problems.symbolic import Compiled, Values, compiled, number
from simulations.reports.estimators import exactly
from simulations.reports.results import Check, Curve, Panel, Simulation, at_least

RUNS = 1024
_DIMENSION = Parameter("d", "the dimension", Domain(1, 10**6, "[]", integer=True))
_COIN = sympy.Symbol("coin")


class TwoPoint(Instance):
    """Radial formulas: the gap and the gradient's length at r, and the oracle's at r, eta and a coin."""

    height: Compiled
    slope: Compiled
    length: Compiled
    steps: Polynomial

    def gap(self, x: Array) -> Array:
        return self.height(norm(x))

    def gradient(self, x: Array) -> Array:
        return with_norm(x, self.slope(norm(x)))

    def gradient_norm(self, x: Array) -> Array:
        return self.slope(norm(x))

    @property
    def noise_dimension(self) -> int:
        return 1

    def sample(self, x: Array, t: Array, *uniforms: Array) -> Array:
        r = norm(x)
        length = self.length(r, self.steps(t), jnp.abs(uniforms[0][0]))
        # The length shrinks with r, so their ratio stays in range without the care that `with_norm` takes.
        return jnp.sign(x) * length if len(x) == 1 else x * (length / jnp.where(r == 0, jnp.inf, r))


def build(values: Values, start: Array | np.ndarray) -> TwoPoint:
    (minus, _), (plus, chance) = two_point.atoms
    # Cross-multiplied, the comparison needs no division, and has a value at tau = 0.
    favourable, possible = sympy.fraction(chance)
    noisy = sympy.Piecewise((plus, _COIN * possible < favourable), (minus, True), evaluate=False)
    length = sympy.Piecewise((noisy, two_point.is_noisy), (two_point.gradient, True), evaluate=False)
    return TwoPoint(
        compiled(two_point.objective, [two_point.r], values),
        compiled(two_point.gradient, [two_point.r], values),
        compiled(length, [two_point.r, eta, _COIN], values),
        polynomial_steps(values),
        start=np.asarray(start),
    )


def _least_steps(values: Values) -> float:
    """T2. Constant steps are held off for ever or not at all."""
    if values["decay"]:
        return number(nonconvex_lower.T2, values)
    return math.inf if evaluate.holds(nonconvex_lower.tau > nonconvex_lower.r_eps, values) else 1


def _negative_radius(problem: Instance, x: Array) -> Array:
    return -norm(x)


def _radius(found: Record, bound: float) -> tuple[Check, bool]:
    """Eq. (17), and whether doubles resolve it. A step from the farthest point lands to within `blur`."""
    check = at_least("radius", exactly(float(found["radius"].min())), bound)
    blur = 16 * sys.float_info.epsilon * -float(found["reach"].min())
    # The oracle never pushes a run back out, so what rounding takes from the radius adds up.
    shortfall = (
        bound * (1 - stationary.TOLERANCE - found.times[-1] * sys.float_info.epsilon) - check.interval[0]
    )
    if shortfall > blur:
        return check, True
    resolved = bound >= sys.float_info.min and (shortfall <= 0 or blur < 1e-6 * bound)
    return replace(check, verdict="confirmed" if resolved else "consistent"), resolved


def simulate(request: Request) -> Simulation:
    settings, formula = Settings("two-point", request.given), hsgd_theory.statement("nonconvex-lower")
    settings.numbers(*formula.parameters, "T")
    dimension = int(settings.number(_DIMENSION, 1))
    method, values = request.finish(settings), settings.values
    evaluate.require("two-point", formula.hypotheses, values)
    start = double("the start's norm", evaluate.approximation(two_point.start, values))
    problem = build(values, np.full(dimension, start / math.sqrt(dimension)))
    eps, bound = float(values["eps"]), _least_steps(values)

    watched = stationary.watched(eps)
    watched |= {"radius": outputs.Least(outputs.radius), "reach": outputs.Least(_negative_radius)}
    found = request.record(Job(problem, method, watched), log_spaced(int(values["T"]), 32))
    tau = nonconvex_lower.tau.xreplace({eta: POLYNOMIAL})
    radii = tuple(min(start, number(tau, {**values, t.name: Fraction(time)})) for time in found.times)
    radius, resolved = _radius(found, radii[-1])
    first = stationary.first_stationary(found, bound)
    notes = stationary.horizon_notes(found, bound)
    if not resolved:
        shown = evaluate.decimal(evaluate.value(tau, {**values, t.name: values["T"]}), 3)
        notes += (f"Doubles cannot resolve tau = {shown} beside iterates of norm {start:.3g}.",)
        first = replace(first, verdict="consistent") if first.verdict == "violated" else first
    curves = stationary.least_so_far(found, "radius"), Curve("eq. (17)", found.times, radii, "theory")
    panels = (
        stationary.panel(found, eps, bound, logarithmic=True),
        Panel("Distance to the minimiser", "step t", "norm of x", curves),
    )
    result = request.result(settings, found, first, radius, notes=notes, panels=panels)
    if request.method == "sgd" and method.batch == 1:
        return result
    return result.outside_hypotheses("the two-point oracle is built against plain SGD with the given steps")
