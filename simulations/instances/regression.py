"""The problem of Section 6: norm(Ax - b)_1 + (mu/2) norm(x)^2 on a box, with Pareto noise."""

import math
from dataclasses import KW_ONLY, replace
from fractions import Fraction

import jax.numpy as jnp
import numpy as np
from jax import Array
from threadpoolctl import threadpool_limits

import hsgd_theory
from hsgd_theory import evaluate
from hsgd_theory.bounds import strongly_convex
from hsgd_theory.parameters import PARAMETERS, Domain, Parameter, alpha, p, t
from hsgd_theory.schedules import POLYNOMIAL
from simulations.engine import outputs
from simulations.engine.loop import Job
from simulations.engine.tiles import SEED, log_spaced
from simulations.instances.criteria import Criteria
from simulations.instances.request import Request, Settings
from simulations.numerics.traced import Floats
from simulations.numerics.vector_maths import column_sums
from simulations.problems.instance import Instance
from simulations.problems.noise import Pareto
from simulations.problems.sets import Box
from simulations.problems.symbolic import Values
from simulations.reports.estimators import spread
from simulations.reports.results import Panel, Simulation

RUNS = 1024
MU = Parameter("mu", "the weight of the quadratic term", Domain(0, 10**6, "[]"))
_CONVEX = ("convex", "convex-mean", "convex-unbounded", "convex-weighted")


class Regression(Instance):
    A: Floats
    # XLA's fast product takes no transposed operand.
    A_transposed: Floats
    spectral_norm: float
    b: Floats
    mu: float
    minimiser: Floats
    _: KW_ONLY
    minimum: float

    def _residual(self, x: Array) -> Array:
        return jnp.matmul(self.A, x) - self.b[:, None]

    def gap(self, x: Array) -> Array:
        return column_sums(jnp.abs(self._residual(x)) + self.mu / 2 * x**2) - self.minimum

    def gradient(self, x: Array) -> Array:
        return jnp.matmul(self.A_transposed, jnp.sign(self._residual(x))) + self.mu * x


def solve(A: Floats, b: Floats, mu: float, box: float) -> Floats:
    """The minimiser, from the linear or quadratic program in x and s with -s <= Ax - b <= s."""
    from scipy import optimize

    d = len(b)
    rows, limits = np.block([[A, -np.eye(d)], [-A, -np.eye(d)]]), np.concatenate([b, -b])
    cost, curvature = np.repeat([0.0, 1.0], d), np.repeat([mu, 0.0], d)
    bounds = [(-box, box)] * d + [(0, math.inf)] * d
    if mu == 0:
        return np.asarray(optimize.linprog(cost, rows, limits, bounds=bounds).x)[:d].clip(-box, box)

    def value_and_gradient(z: Floats) -> tuple[float, Floats]:
        return float(cost @ z + curvature @ z**2 / 2), cost + curvature * z

    feasible, constraint = (
        np.concatenate([np.zeros(d), np.abs(b)]),
        optimize.LinearConstraint(rows, ub=limits),
    )
    # An active-set method, so it ends on the exact face.
    found = optimize.minimize(
        value_and_gradient,
        feasible,
        method="SLSQP",
        jac=True,
        bounds=bounds,
        constraints=constraint,
        tol=1e-15,
    )
    return np.asarray(found.x)[:d].clip(-box, box)


def read(settings: Settings) -> None:
    """The parameters of the problem that have defaults."""
    settings.number(Parameter("d", "the dimension", Domain(1, 100, "[]", integer=True)), 10)
    settings.number(Parameter("box", "half the side of the box", Domain(0, 10**12, "(]")), 10)
    settings.number(Parameter("start", "each coordinate of the start, before projection", Domain()), 100)
    settings.number(replace(SEED, name="problem_seed", meaning="the seed of A and b"), 0)


def build(values: Values) -> Regression:
    d, box, mu = int(values["d"]), float(values["box"]), float(values["mu"])
    generator = np.random.default_rng(int(values["problem_seed"]))
    A, b = generator.standard_normal((d, d)), generator.standard_normal(d)
    # On one thread: the last bits of BLAS depend on how many it uses.
    with threadpool_limits(1):
        x, spectral_norm = solve(A, b, mu, box), float(np.linalg.norm(A, 2))
    return Regression(
        A,
        A.T.copy(),
        spectral_norm,
        b,
        mu,
        x,
        minimum=float(np.abs(np.sum(A * x, axis=1) - b).sum() + mu / 2 * x @ x),
        start=np.full(d, float(values["start"])).clip(-box, box),
        noise=Pareto(float(values["alpha"])),
        domain=Box(-box, box),
    )


def constants(problem: Regression, values: Values) -> dict[str, Fraction]:
    """D, R, and G by Minkowski's inequality; for p <= 2, norm(noise)^p is at most the sum of |noise_i|^p."""
    d, order = len(problem.b), float(values["p"])
    corner = float(values["box"]) * math.sqrt(d)
    steepest = problem.spectral_norm * math.sqrt(d) + problem.mu * corner
    moment = float(hsgd_theory.bound("pareto-moment", alpha=values["alpha"], p=values["p"]))
    G, R = steepest + (d * moment) ** (1 / order), math.dist(problem.start, problem.minimiser)
    return {"G": Fraction(G), "D": Fraction(2 * corner), "R": Fraction(min(R, 2 * corner))}


def _bounds(values: Values) -> tuple[str, ...]:
    """The convex bounds take any steps. The strongly convex ones prescribe theirs."""
    if not values["mu"] or any(
        evaluate.difference(POLYNOMIAL, strongly_convex.steps, {**values, t.name: step}) != 0
        for step in (1, 2)
    ):
        return _CONVEX
    printed = ("strongly-convex-printed",) if values["p"] < 2 else ()
    return *_CONVEX, "strongly-convex", *printed, "strongly-convex-weighted"


def simulate(request: Request) -> Simulation:
    settings = Settings("l1-regression", request.given)
    settings.numbers("alpha")
    settings.number(MU)
    settings.numbers("eta", "decay", "T")
    read(settings)
    settings.number(PARAMETERS["p"], min(2, (1 + settings.values.get("alpha", Fraction(2))) / 2))
    method, values = request.finish(settings), settings.values
    evaluate.require("l1-regression", [p < alpha], values)
    problem, bounds = build(values), _bounds(values)
    known = constants(problem, values)
    criteria = Criteria({**values, **known}, problem.minimiser, "heavy tails")
    watched = {**criteria.outputs(bounds), "gap": outputs.named(outputs.gap, method.steps)[request.output]}

    found = request.record(Job(problem, method, watched), log_spaced(int(values["T"]), 24))
    curves = spread(request.method_name, found.times, found.history["gap"])
    computed = ", ".join(f"{name} = {float(each):.6g}" for name, each in known.items())
    note = (
        f"F* = {problem.minimum:.6g}, {computed}. "
        f"The median gap of the output ({request.output}) is {curves[0].y[-1]:.6g}. "
        "The paper states its bounds for differentiable F; at a kink this oracle returns a subgradient."
    )
    panel = Panel(f"Gap of the output ({request.output})", "step t", "F − F*", curves)
    result = request.result(
        settings, found, *(criteria.check(name, found) for name in bounds), notes=(note,), panels=(panel,)
    )
    if request.method in ("sgd", "minibatch-sgd"):
        return result
    return result.outside_hypotheses("the upper bounds are for projected SGD with the given steps")
