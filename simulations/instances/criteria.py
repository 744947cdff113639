"""What each upper bound bounds, as statistics of a run."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import jax.numpy as jnp
import numpy as np
from jax import Array

import hsgd_theory
from simulations.engine.outputs import Average, Expected, Last, Output, gap, gradient_norm
from simulations.engine.tiles import Record
from simulations.methods.schedules import Polynomial
from simulations.numerics.traced import Floats, Traced
from simulations.numerics.vector_maths import norm, power
from simulations.problems.instance import Instance
from simulations.problems.symbolic import Values
from simulations.reports import estimators
from simulations.reports.results import Check, Estimate, at_most

Evidence: TypeAlias = Literal["every path", "bounded noise", "heavy tails"]

# The outputs that each bound reads. An output with several parts has them after a slash.
_NEEDS = {
    "convex": ("weighted gap",),
    "convex-unbounded": ("weighted gap",),
    "convex-mean": ("mean gap",),
    "convex-markov": ("mean gap",),
    "convex-weighted": ("weight/gap",),
    "convex-sharp": ("weighted gap",),
    "convex-central": ("weighted gap",),
    "smooth-convex": ("next gap",),
    "clip-convex-probability": ("weighted gap",),
    "strongly-convex": ("gap power", "last distance"),
    "strongly-convex-printed": ("gap power", "last distance"),
    "strongly-convex-weighted": ("late gap power", "last distance"),
    "nonconvex": ("squared gradient",),
    "nonconvex-printed": ("squared gradient",),
    "nonconvex-unconstrained": ("squared gradient",),
    "minibatch": ("squared gradient",),
    "minibatch-printed": ("squared gradient",),
    "normalised": ("gradient",),
    "normalised-probability": ("gradient",),
}


class _GapPower(Traced):
    exponent: float

    def __call__(self, problem: Instance, x: Array) -> Array:
        return power(problem.gap(x), self.exponent)


class _Distance(Traced):
    minimiser: Floats

    def __call__(self, problem: Instance, x: Array) -> Array:
        return norm(x - self.minimiser[:, None])


class _WeightedGap(Traced):
    """The weight norm(x - x*)^(p-2), which is infinite at the minimiser for p < 2, and the gap times it."""

    distance: _Distance
    p: float

    def __call__(self, problem: Instance, x: Array) -> dict[str, Array]:
        distance = self.distance(problem, x)
        weight = power(distance, self.p - 2)
        at_the_minimiser = jnp.where(self.p < 2, jnp.inf, 1.0)
        return {"alone": jnp.where(distance > 0, weight, at_the_minimiser), "gap": weight * problem.gap(x)}


class _AverageOfNext(Average):
    """The measure at the average of x_2, ..., x_(T+1), in which x_(t+1) has the weight of step t."""

    def init(self, problem: Instance, x: Array) -> Any:
        return *super().init(problem, x), jnp.zeros(())

    def observe(self, state: Any, problem: Instance, x: Array, t: Array, coin: Array) -> Any:
        total, mass, weight = state
        return total + weight * x, mass + weight, self.weights(t)

    def read(self, state: Any, problem: Instance, x: Array) -> Any:
        total, mass, weight = state
        return super().read((total + weight * x, mass + weight), problem, x)


def _squared_gradient(problem: Instance, x: Array) -> Array:
    """Both stationarity measures on the whole space, where every non-convex instance here lives."""
    return gradient_norm(problem, x) ** 2


@dataclass(frozen=True)
class Criteria:
    """The criteria on one instance.

    Attributes:
        values: The constants for which the instance meets the hypotheses.
        evidence: What may be concluded: every path was listed, the noise is bounded, or neither.
    """

    values: Values
    minimiser: Floats
    evidence: Evidence

    def outputs(self, bounds: Iterable[str]) -> dict[str, Output]:
        p, distance = float(self.values["p"]), _Distance(self.minimiser)
        steps = Polynomial(1, float(self.values["decay"]))
        known = {
            "weighted gap": Average(gap, steps),
            "next gap": _AverageOfNext(gap, steps),
            "mean gap": Average(gap),
            "weight": Expected(_WeightedGap(distance, p), steps),
            "gap power": Expected(_GapPower(p / 2)),
            "late gap power": Expected(_GapPower(p / 2), Polynomial(1, 1 - p)),
            "last distance": Last(distance),
            "gradient": Expected(gradient_norm, steps),
            "squared gradient": Expected(_squared_gradient, steps),
        }
        names = (name.partition("/")[0] for bound in bounds for name in _NEEDS[bound])
        return {name: known[name] for name in names}

    def bound(self, name: str) -> float:
        wanted = hsgd_theory.statement(name).parameters
        return float(hsgd_theory.bound(name, **{each: self.values[each] for each in wanted}))

    def check(self, name: str, found: Record) -> Check:
        return at_most(name, self._estimate(name, found), self.bound(name))

    def mean(self, found: Record, sample: Floats, ceiling: float = math.inf) -> Estimate:
        # Rounding may leave a gap a hair below 0. A run that diverged lifts the ceiling.
        sample = np.maximum(sample, 0)
        ceiling = ceiling if sample.max() <= ceiling else math.inf
        if self.evidence == "every path":
            return estimators.exactly(float(np.mean(sample * found.weights)))
        if self.evidence == "bounded noise":
            return estimators.finite_variance_mean(sample, ceiling)
        return estimators.mean_interval(sample, ceiling)

    def _estimate(self, name: str, found: Record) -> Estimate:
        p, G, D = (float(self.values.get(each, math.inf)) for each in ("p", "G", "D"))
        sample = found[_NEEDS[name][0]]
        if "delta" in hsgd_theory.statement(name).parameters:
            return estimators.quantile(sample, 1 - float(self.values["delta"]))
        # The moment bound makes F G-Lipschitz, so a gap is at most G D.
        if name == "convex-weighted":
            top, bottom = self.mean(found, sample, G * D ** (p - 1)), self.mean(found, found["weight/alone"])
            high = top.high / bottom.low if bottom.low else math.inf
            return Estimate(top.value / bottom.value, top.low / bottom.high, high)
        if name.startswith(("convex", "smooth-convex")):
            return self.mean(found, sample, G * D)
        if name.startswith("strongly-convex"):
            factor, closeness = (
                p if name == "strongly-convex" else 1,
                (float(self.values["mu"]) / 2) ** (p / 2),
            )
            total = factor * sample + closeness * found["last distance"] ** p
            return self.mean(found, total, factor * (G * D) ** (p / 2) + closeness * D**p)
        return self.mean(found, sample ** (p / 2) if name.startswith("minibatch") else sample)
