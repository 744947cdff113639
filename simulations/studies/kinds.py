"""The kinds of comparison that the standard suite makes."""

import math
from dataclasses import replace
from typing import Any

from simulations.engine.tiles import Execution
from simulations.instances.catalogue import simulate
from simulations.instances.upper_bounds import simulate as upper_bound
from simulations.reports import estimators
from simulations.reports.results import Check, Estimate, Simulation, at_most, near

__all__ = ["agreement", "printed", "rare_event", "simulate", "upper_bound"]


def _estimate(check: Check) -> Estimate:
    return Estimate(check.observed or 0.0, *check.interval, check.standard_error)


def printed(instance: str, **settings: Any) -> Simulation:
    """The paper's own constants, at settings where they fail."""
    return simulate(instance, form="printed", **settings).expecting("violated")


def rare_event(instance: str, **settings: Any) -> Simulation:
    """Also holds the estimate's relative standard error to 5%."""
    result = simulate(instance, **settings)
    found = _estimate(result.checks[0])
    error = found.standard_error / found.value if found.standard_error else math.inf
    return replace(
        result, checks=(*result.checks, at_most("relative-error", estimators.exactly(error), 0.05))
    )


def agreement(sampling: str, seed: int, execution: Execution, **settings: Any) -> Simulation:
    """Importance sampling on the cone, against another way of sampling with its own noise."""
    result, other = (
        simulate("cone", sampling=way, seed=each, execution=execution.share(1 / 2), **settings)
        for way, each in (("importance", seed), (sampling, seed + 1))
    )
    log_ratio = estimators.log_product([_estimate(each.checks[0]) for each in (result, other)], [1, -1])
    theirs = replace(other.checks[0], name=f"failure-probability-{sampling}")
    return replace(result, checks=(*result.checks, theirs, near("log-ratio", log_ratio, 0, 0.125)))
