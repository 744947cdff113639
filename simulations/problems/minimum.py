"""The least value of a user's objective, found without noise."""

import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import jax
import numpy as np
from jax import Array
from scipy import optimize
from threadpoolctl import threadpool_limits

from hsgd_theory.errors import InputError
from simulations.numerics.programs import Program, arguments, traced_for
from simulations.numerics.traced import Floats
from simulations.problems.problem import Problem
from simulations.problems.sets import Ball, Box

# Gives a point's projection on the domain, and the value and the gradient there.
_Evaluate: TypeAlias = Callable[[Floats], tuple[Floats, float, Floats]]

# SLSQP copes with kinks, but its work grows with the cube of the dimension.
_MAX_DENSE_DIMENSION = 300
_COSTLY = 10**5
_MAX_ROUNDS = 12
_UNBOUNDED = 1e200


def minimise(problem: Problem) -> tuple[Any, float]:
    """The lowest point that a local search from the start finds in the domain, and the value there.

    On a convex problem that is a minimiser. The value is -inf if the objective falls without end.
    """
    point, value = lowest(problem, [problem.start])
    return problem.parameters(point), value


def lowest(problem: Problem, starts: Sequence[Floats]) -> tuple[Floats, float]:
    """As `minimise`, for vectors and from each of several starts."""
    # On one thread: the last bits of BLAS depend on how many it uses.
    with jax.enable_x64(True), threadpool_limits(1):
        search = _Search(_compiled(problem), problem)
        for start in starts:
            # A later start may lie in a deeper well. On a large data set it has to be lower already.
            if problem.cost_of_value < _COSTLY or search.value_at(start) <= search.value:
                search.descend(start)
    return search.point, search.value


def _at(problem: Problem, point: Array) -> tuple[Array, Array, Array]:
    x = problem.domain.project(point[:, None])
    return x[:, 0], problem.value(x)[0], problem.gradient(x)[:, 0]


def _trace(program: Callable[..., Program], dimension: int) -> Program:
    return program(_at, np.zeros(dimension))


def _compiled(problem: Problem) -> _Evaluate:
    try:
        program, _ = traced_for(problem, _trace, len(problem.start))
    except (ValueError, NotImplementedError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(
            f"finding the minimum takes the objective's gradient ({error}); pass minimum= or subgradient="
        ) from error
    leaves = arguments(problem)

    def evaluate(point: Floats) -> tuple[Floats, float, Floats]:
        x, value, gradient = map(np.array, program([*leaves, point], quick=problem.cost_of_value < _COSTLY))
        return x, float(value), gradient

    return evaluate


class _Search:
    """Keeps the lowest feasible point that was ever evaluated, whatever the solvers report."""

    def __init__(self, evaluate: _Evaluate, problem: Problem) -> None:
        self._evaluate, self._domain = evaluate, problem.domain
        self.point, self.value = problem.start, math.inf
        self._local: tuple[Floats, float, Floats] = problem.start, math.inf, problem.start

    def _try(self, point: Floats) -> tuple[Floats, float, Floats]:
        x, value, gradient = found = self._evaluate(point)
        if math.isnan(value) or not np.isfinite(x).all():
            return x, math.inf, np.zeros_like(gradient)
        if value < self._local[1]:
            self._local = found
        if value < self.value:
            self.point, self.value = x, value if value > -_UNBOUNDED else -math.inf
        return x, value, np.nan_to_num(gradient, posinf=1e100, neginf=-1e100)

    def value_at(self, point: Floats) -> float:
        return self._try(point)[1]

    def descend(self, start: Floats) -> None:
        """Restart the solvers, each time at the scale of the problem there, until they gain nothing."""
        self._local = start, math.inf, start
        first = self._try(start)[1]
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            for _ in range(_MAX_ROUNDS):
                before, value, gradient = self._local
                if not (math.isfinite(value) and math.isfinite(self.value) and gradient.any()):
                    return
                self._follow(before, -gradient)
                for method in ("L-BFGS-B", "SLSQP")[: 1 + (len(start) <= _MAX_DENSE_DIMENSION)]:
                    if self.value > -math.inf:
                        self._solve(method)
                self._follow(before, self._local[0] - before)
                if value - self._local[1] <= max(1e-9 * abs(value), 1e-16 * (first - value)):
                    return

    def _follow(self, origin: Floats, direction: Floats) -> None:
        """Go ten times as far while the value falls, which is how an objective without a minimum shows."""
        last = math.inf
        while (value := self._try(origin + direction)[1]) < last and self.value > -math.inf:
            last, direction = value, 10 * direction

    def _solve(self, method: str) -> None:
        origin, level, gradient = self._local
        # The solvers' first steps and tolerances suit a distance and a slope of about 1.
        length = max(float(np.abs(origin).max()), 1.0)
        if isinstance(self._domain, Ball | Box):
            length = min(length, self._domain.extent) or 1.0
        slope = float(np.abs(np.nan_to_num(gradient, posinf=1e100, neginf=-1e100)).max()) or 1.0

        def scaled(z: Floats) -> tuple[float, Floats]:
            point = origin + length * z
            x, value, g = self._try(point)
            if isinstance(self._domain, Ball) and (outside := math.dist(point, x)) > 0:
                # Outside the ball: the value at the projection, plus the slope times the distance to it.
                ray = x / self._domain.radius
                radial = g @ ray
                g = (g - radial * ray) * self._domain.radius / (self._domain.radius + outside)
                pull = slope * outside / self._domain.radius
                value, g = value + pull * outside / 2, g + pull * ray
            return min((value - level) / (slope * length), 1e100), g / slope

        options: dict[str, Any] = {"method": method, "jac": True, "options": {"maxiter": 1000, "ftol": 1e-16}}
        if method == "L-BFGS-B":
            options["options"]["gtol"] = 0
        if isinstance(self._domain, Box):
            low, high = self._domain.low, self._domain.high
            options["bounds"] = optimize.Bounds((low - origin) / length, (high - origin) / length)
        optimize.minimize(scaled, np.zeros_like(origin), **options)
