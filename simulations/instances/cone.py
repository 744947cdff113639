"""The cone instance: how often does the output's gap reach the lower bound?"""

import math
import sys
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import sympy
from jax import Array
from scipy import special

from hsgd_theory import evaluate, statement
from hsgd_theory import noise as laws
from hsgd_theory.constructions import cone
from hsgd_theory.errors import InputError
from hsgd_theory.exact import brief, double
from hsgd_theory.parameters import R, t
from hsgd_theory.schedules import with_polynomial_steps
from simulations.engine import outputs
from simulations.engine.loop import Job
from simulations.engine.samplers import PLAIN, EveryPath, OneJump, Sampler
from simulations.engine.tiles import Record
from simulations.instances.request import Request, Settings, named_method
from simulations.numerics.traced import Floats, Traced
from simulations.problems.noise import Noise, Pareto, Stable, ThreePoint
from simulations.problems.symbolic import Compiled, OnTheLine, Values, compiled, number
from simulations.reports import estimators
from simulations.reports.results import Curve, Estimate, Panel, Simulation, at_least

RUNS = 2**18
_ENOUGH_HITS = 500
_MAX_ENUMERATED_STEPS = 14
_LEAST_DELTA = 1e-100


class _JumpChance(Traced):
    """Where a decisive jump is likely: half by the size of gamma_t, half by nearness to the end."""

    gamma: Compiled
    exponent: float
    total: float
    T: float
    harmonic: float

    def __call__(self, t: Array) -> Array:
        return (self.gamma(t) ** self.exponent / self.total + 1 / ((self.T - t + 1) * self.harmonic)) / 2


@dataclass(frozen=True)
class Cone:
    """The problem, the gap that is promised with probability delta, and where to look for it."""

    problem: OnTheLine
    promised: float
    chance: _JumpChance

    def rare(self, delta: float, batch: int) -> OneJump:
        """To move the mean of a batch as far, a jump must be `batch` times as large, and so is rarer."""
        rarer = batch**-self.chance.exponent
        return OneJump(self.chance, max(delta * rarer / (1000 * self.chance.T), 1e-300))


def _blocks(T: int) -> tuple[Floats, Floats]:
    """The middles and sizes of blocks that cover 1..T: single steps up to T = 40,000.

    Beyond that the midpoint rule on them sums a power of t to nine digits, at a cost that does not grow.
    """
    edges = np.unique(np.geomspace(1, T + 1, min(2**19, 16 * T)).round())
    return (edges[:-1] + edges[1:] - 1) / 2, np.diff(edges)


def build(values: Values, law: str, form: str, output: str) -> Cone:
    """The instance against SGD with polynomial steps, whose output is "last" or "mean"."""
    T, p = int(values["T"]), float(values["p"])
    exponent = float(values.get("alpha", p))
    # In units of the first step, so that powers of gamma stay in range.
    coefficient, relative = with_polynomial_steps(cone.coefficients[output]), {**values, "eta": Fraction(1)}
    steps, sizes = _blocks(T)
    gamma = sympy.lambdify([t, *sympy.symbols([*relative])], coefficient)(
        steps, *map(float, relative.values())
    )
    if not gamma.any():
        raise InputError("with T = 1 the mean is the start, which no noise moves; take T >= 2")
    total = float(np.sum(sizes * gamma**exponent))
    values = {
        **values,
        cone.Gamma.name: values["eta"] * Fraction(np.sum(sizes * gamma)),
        cone.gamma_norm.name: values["eta"] * Fraction(total ** (1 / exponent)),
        cone.k.name: Fraction(round(steps[np.argmax(steps ** (1 / p) * gamma)])),
    }
    instance = cone.REPAIRED[law] if form == "repaired" else cone.PRINTED
    if number(instance.a * cone.Gamma / R, values) < 100 * T * sys.float_info.epsilon:
        raise InputError(
            f"with eta = {brief(values['eta'])} and R = {brief(values['R'])} the steps are lost in the "
            "rounding of doubles; take larger steps or a smaller R"
        )
    promised = double("the promised gap", evaluate.approximation(instance.gap, values))
    problem = OnTheLine(
        compiled(instance.at(cone.objective - cone.minimum), [cone.x], values),
        compiled(instance.at(cone.gradient), [cone.x], values),
        start=np.array([number(instance.start, values)]),
        minimum=number(instance.at(cone.minimum), values),
        noise=_noise(law, instance.scale, values),
    )
    harmonic = float(special.digamma(T + 1) + np.euler_gamma)
    chance = _JumpChance(compiled(coefficient, [t], relative), exponent, total, float(T), harmonic)
    return Cone(problem, promised, chance)


def _noise(law: str, scale: sympy.Expr, values: Values) -> Noise:
    if law == "three-point":
        size, _ = laws.three_point_atoms(cone.three_point_probability)[-1]
        return ThreePoint(number(cone.three_point_probability, values), number(scale * size, values))
    return (Pareto if law == "pareto" else Stable)(float(values["alpha"]), number(scale, values))


def _read(request: Request) -> tuple[Settings, str, str, str]:
    settings = Settings("cone", request.given)
    formula = statement("cone-lower", request.given.get("noise"))
    law = settings.choice("noise", *laws.NOISES)
    settings.numbers(*formula.parameters, "eta", "decay")
    form = settings.choice("form", "repaired", "printed")
    if form == "printed" and law != "stable":
        raise InputError(f"form = printed is the paper's instance, which needs noise = stable, not {law}")
    return settings, law, form, settings.choice("sampling", "auto", "plain", "importance", "exact")


def _sampler(built: Cone, sampling: str, delta: float, batch: int) -> Sampler:
    noise = built.problem.noise
    if sampling != "exact":
        return PLAIN if sampling == "plain" else built.rare(delta, batch)
    if not isinstance(noise, ThreePoint) or built.chance.T > _MAX_ENUMERATED_STEPS:
        raise InputError(f"sampling = exact needs noise = three-point and T <= {_MAX_ENUMERATED_STEPS}")
    return EveryPath(noise.q)


def _probability(found: Record, threshold: float, sampling: str) -> Estimate:
    hits = found["gap"] >= threshold
    if sampling == "plain":
        return estimators.proportion(int(hits.sum()), len(hits))
    if sampling == "exact":
        return estimators.exactly(float(np.mean(hits * found.weights)))
    return estimators.finite_variance_mean(hits * found.weights, OneJump.MAX_WEIGHT)


def simulate(request: Request, quantiles: bool = False) -> Simulation:
    settings, law, form, sampling = _read(request)
    method, values = request.finish(settings), settings.values
    evaluate.require("cone", statement("cone-lower", law).hypotheses, values)
    T, delta = int(values["T"]), float(values["delta"])
    if delta < _LEAST_DELTA:
        raise InputError(f"delta = {delta:g} is too small to simulate; delta must be at least {_LEAST_DELTA}")
    if sampling == "auto":
        sampling = settings.shown["sampling"] = (
            "plain" if delta * request.runs >= _ENOUGH_HITS else "importance"
        )
    if sampling == "exact" and method.batch > 1:
        raise InputError("sampling = exact lists one gradient a step; choose a method without a batch")

    output = request.output
    built = build(values, law, form, "mean" if output == "mean" else "last")
    gap = outputs.named(outputs.gap, method.steps)[output]
    job = Job(built.problem, method, {"gap": gap}, _sampler(built, sampling, delta, method.batch))
    share = 1 / 3 if quantiles else 1
    found = (replace(request, runs=3**T) if sampling == "exact" else request).record(job, [T], share)

    notes = [f"A run fails if the gap of its output ({output}) is at least {built.promised:.6g}."]
    if form == "printed":
        notes.append("The printed instance starts at x_1 = -R and has noise of scale 1; G plays no part.")
    panels = (_quantiles(request, job, built, values, share),) if quantiles else ()
    check = at_least("failure-probability", _probability(found, built.promised, sampling), delta)
    result = request.result(settings, found, check, notes=tuple(notes), panels=panels)
    if request.method == "sgd" and method.batch > 1:
        return result.outside_hypotheses("the instance is built against SGD with one gradient a step")
    if request.method in ("heavy-ball", "nesterov", "minibatch-sgd"):
        return result.outside_hypotheses(
            f"the instance is built against SGD's coefficients, not {request.method}'s"
        )
    if request.method != "sgd":
        return result.outside_hypotheses(
            "the instance is built against SGD with the given steps, and a method that scales a gradient "
            "by what it sees, as Clip-SGD and Adam do, is not a cone method"
        )
    if output == "sampled":
        return result.outside_hypotheses(
            "the cone coefficients of a sampled iterate are not fixed in advance"
        )
    return result


def _quantiles(request: Request, job: Job, built: Cone, values: Values, share: float) -> Panel:
    """The gap that is reached with probability delta, as delta falls: the method beside Clip-SGD, or SGD."""
    delta = float(values["delta"])
    depth = max(9, math.ceil(-math.log10(delta)) + 1)
    chances = np.logspace(-1, -depth, 4 * depth - 3).tolist()
    rival = "sgd" if request.method == "clip-sgd" else "clip-sgd"
    contenders = {request.method_name: job.method, rival: named_method(rival, values, float(values["G"]))}
    curves = []
    for group, (name, method) in enumerate(contenders.items()):
        # One jump hardly moves Clip-SGD, so steering one would only waste runs.
        sampler = PLAIN if name == "clip-sgd" else built.rare(chances[-1], method.batch)
        found = request.record(replace(job, method=method, sampler=sampler), [int(values["T"])], share)
        gaps = estimators.upper_quantiles(found["gap"], found.weights, chances)
        curves.append(Curve(name, tuple(1 / each for each in gaps), tuple(gaps.values()), group=group))
    curves.append(Curve("lower bound for SGD", (1 / delta,), (built.promised,), "theory"))
    return Panel(
        "Quantiles, as far as the runs resolve them", "1/δ", "gap reached with probability δ", tuple(curves)
    )
