"""Runs a recipe at several horizons, judges its upper bounds, and fits its rate."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
import sympy

from hsgd_theory import evaluate
from hsgd_theory import noise as laws
from hsgd_theory.parameters import T, p, sigma, t
from simulations.engine.loop import Job
from simulations.engine.samplers import PLAIN, EveryPath
from simulations.engine.tiles import LOCAL, Execution, Record, record
from simulations.instances.criteria import Criteria, Evidence
from simulations.instances.recipes import RECIPES, Recipe, x
from simulations.instances.request import polynomial_steps
from simulations.methods.optimisers import SGD, ClipSGD, Method, NormalisedSGD
from simulations.methods.schedules import Polynomial
from simulations.problems.noise import ThreePoint
from simulations.problems.sets import SPACE, Box
from simulations.problems.symbolic import OnTheLine, compiled, number
from simulations.reports import estimators
from simulations.reports.results import Check, Curve, Panel, Simulation, near

_HORIZONS = (256, 1024, 4096, 16384)
_TOLERANCE = 0.03
_LISTED_STEPS = 10


def constants(recipe: Recipe, order: Fraction, horizon: int) -> dict[str, Fraction]:
    """E|F' + noise|^p is even and convex in F', so G comes from the atoms where F is steepest."""
    values = {p.name: order, T.name: Fraction(horizon)}
    moment = sum(
        chance * abs(recipe.steepest + sigma * atom) ** p
        for atom, chance in laws.three_point_atoms(recipe.jump)
    )
    formulas = {
        **recipe.given,
        **({"D": recipe.ends[1] - recipe.ends[0]} if recipe.ends else {}),
        "R": recipe.start,
        "Delta": recipe.gap.subs(x, recipe.start),
        "G": moment ** (1 / p),
        "eta": recipe.steps.subs(t, 1),
        "decay": -recipe.steps.as_coeff_exponent(t)[1],
    }
    for name, formula in formulas.items():
        values[name] = evaluate.approximation(sympy.S(formula), values)
    return values


def problem(recipe: Recipe, values: dict[str, Fraction]) -> OnTheLine:
    size, _ = laws.three_point_atoms(recipe.jump)[-1]
    return OnTheLine(
        compiled(recipe.gap, [x], values),
        compiled(recipe.gap.diff(x), [x], values),
        start=np.array([float(recipe.start)]),
        noise=ThreePoint(number(recipe.jump, values), number(sigma * size, values)),
        domain=Box(*recipe.ends) if recipe.ends else SPACE,
    )


def _criteria(recipe: Recipe, order: Fraction, horizon: int) -> Criteria:
    values = constants(recipe, order, horizon)
    evidence: Evidence = "every path" if horizon <= _LISTED_STEPS else "bounded noise"
    return Criteria(values, np.zeros(1), evidence)


def _run(recipe: Recipe, criteria: Criteria, runs: int, seed: int, execution: Execution) -> Record:
    values = dict(criteria.values)
    horizon, sampler = int(values["T"]), PLAIN
    if criteria.evidence == "every path":
        runs, sampler = 3**horizon, EveryPath(number(recipe.jump, values))
    steps, batch = polynomial_steps(values), int(values.get("B", 1))
    method: Method = (NormalisedSGD if recipe.method == "normalised-sgd" else SGD)(steps, batch=batch)
    if recipe.method == "clip-sgd":
        method = ClipSGD(steps, Polynomial(float(values["threshold"]), -float(values["decay"])))
    job = Job(problem(recipe, values), method, criteria.outputs(recipe.bounds), sampler)
    # Each horizon has its own noise, so that the estimates are independent.
    return record(job, [horizon], runs, (seed * 2**16 + horizon) % 2**63, execution)


def theorem_exponent(recipe: Recipe, order: Fraction) -> float:
    """The slope of the first bound against T, so far out that only its leading power is left."""
    near_bound, far_bound = (
        _criteria(recipe, order, 10**digits).bound(recipe.bounds[0]) for digits in (99, 100)
    )
    return round(math.log10(far_bound / near_bound), 10)


def simulate(
    name: str,
    p: str,
    horizons: Sequence[int] = _HORIZONS,
    runs: int = 4096,
    seed: int = 0,
    execution: Execution = LOCAL,
) -> Simulation:
    """Each bound is reported at the horizon where it is tightest."""
    order = Fraction(p)
    recipe = RECIPES[name](order)
    criteria = [_criteria(recipe, order, horizon) for horizon in horizons]
    found = [
        _run(recipe, each, runs, seed, execution.share(horizon / sum(horizons)))
        for horizon, each in zip(horizons, criteria, strict=True)
    ]
    series = [
        [each.check(bound, run) for each, run in zip(criteria, found, strict=True)] for bound in recipe.bounds
    ]
    checks = [
        max(row, key=lambda check: (check.verdict == "violated", check.interval[1] / check.bound))
        for row in series
    ]
    panels: tuple[Panel, ...] = ()
    if recipe.rate:
        errors = [each.mean(run, run[recipe.rate]) for each, run in zip(criteria, found, strict=True)]
        fitted = estimators.fitted_exponent(horizons, errors)
        checks.insert(0, near("exponent", fitted, theorem_exponent(recipe, order), _TOLERANCE))
        panels = (
            _panel(
                horizons, series[0], f"p = {p}: slope {fitted.value:.3f}, in theory {checks[0].bound:.3f}"
            ),
        )
    shown = {key: float(value) for key, value in criteria[-1].values.items()} | {"T": horizons[-1]}
    where = f"[{recipe.ends[0]}, {recipe.ends[1]}]" if recipe.ends else "the whole line"
    notes = [
        f"F = {recipe.gap} on {where}, with three-point noise that jumps with probability {recipe.jump}."
    ]
    if len(horizons) > 1:
        notes.append(
            f"T runs through {', '.join(map(str, horizons))}; each bound is shown where it is tightest."
        )
    diverged = sum(int(run.diverged.sum()) for run in found)
    method = "minibatch-sgd" if shown.get("B", 1) > 1 else recipe.method
    return Simulation(
        name, shown, len(found[0].weights), seed, tuple(checks), method, diverged, tuple(notes), panels
    )


def _panel(horizons: Sequence[int], checks: Sequence[Check], title: str) -> Panel:
    low, high = zip(*(check.interval for check in checks), strict=True)
    observed = tuple(check.observed or 0.0 for check in checks)
    curves = (
        Curve("observed", tuple(horizons), observed, band="99% interval", low=low, high=high),
        Curve(f"bound: {checks[0].name}", tuple(horizons), tuple(check.bound for check in checks), "theory"),
    )
    return Panel(title, "steps T", "the bound's criterion", curves)
