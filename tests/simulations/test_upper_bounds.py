from fractions import Fraction

import numpy as np
import pytest
import sympy
from scipy import optimize

from hsgd_theory import FORMULAS
from simulations import simulate
from simulations.instances import recipes, regression, upper_bounds
from simulations.instances.criteria import Criteria
from tests.simulations import numpy_loop

L1 = {"alpha": 1.5, "mu": 1, "eta": 2, "decay": 1, "T": 40}


def test_every_upper_bound_has_an_instance():
    covered = {name for make in recipes.RECIPES.values() for name in make(Fraction(3, 2)).bounds}
    assert covered == {formula.name for formula in FORMULAS if formula.kind == "upper"}


@pytest.mark.parametrize("order", ["1.2", "2"])
@pytest.mark.parametrize("name", recipes.RECIPES)
def test_the_instance_meets_the_hypotheses_on_a_grid(name, order):
    recipe, p = recipes.RECIPES[name](Fraction(order)), float(order)
    exact = upper_bounds.constants(recipe, Fraction(order), 256)
    known, noise = (
        {key: float(value) for key, value in exact.items()},
        upper_bounds.problem(recipe, exact).noise,
    )
    x = np.linspace(*recipe.ends, 401) if recipe.ends else np.sinh(np.linspace(-6, 6, 401))
    gap = recipe.gap.subs({sympy.Symbol("T"): 256, sympy.Symbol("p"): p})
    F, slope = (sympy.lambdify(recipes.x, each)(x) + 0 * x for each in (gap, gap.diff(recipes.x)))

    jumps = (np.abs(slope + noise.size) ** p + np.abs(slope - noise.size) ** p) / 2
    moment = noise.q * jumps + (1 - noise.q) * np.abs(slope) ** p
    assert 0.999 < moment.max() / known["G"] ** p < 1 + 1e-12
    assert noise.q * noise.size**p == pytest.approx(known["sigma"] ** p)
    assert F.min() == pytest.approx(0)

    h = x[:, None] - x
    remainder, nu = F[:, None] - F - slope * h, p if name == "nonconvex" else 2
    if "L" in known:
        assert np.all(remainder <= known["L"] / nu * np.abs(h) ** nu + 1e-12)
        assert np.all(remainder >= -known.get("ell", 1) / nu * np.abs(h) ** nu - 1e-12)
    else:
        assert np.all(remainder >= known.get("mu", 0) / 2 * h**2 - 1e-9)


def test_a_bound_made_too_tight_is_violated(monkeypatch):
    true_bound = Criteria.bound
    monkeypatch.setattr(Criteria, "bound", lambda self, name: true_bound(self, name) / 6)
    assert [check.verdict for check in upper_bounds.simulate("convex", "2", [256, 1024]).checks[1:]] == [
        "violated"
    ] * 2
    monkeypatch.setattr(Criteria, "bound", lambda self, name: true_bound(self, name) / 10**4)
    verdicts = {check.name: check.verdict for check in simulate("l1-regression", **L1, runs=64).checks}
    assert verdicts.pop("convex-weighted") == "consistent"
    assert set(verdicts.values()) == {"violated"}


def test_a_rate_that_is_off_by_a_twentieth_is_violated(monkeypatch):
    true_bound = Criteria.bound
    monkeypatch.setattr(
        Criteria, "bound", lambda self, name: true_bound(self, name) * float(self.values["T"]) ** -0.05
    )
    exponent = upper_bounds.simulate("convex", "2").checks[0]
    assert (exponent.bound, exponent.verdict) == (-0.55, "violated")


def built(**changes):
    values = {"alpha": 1.5, "mu": 1, "d": 10, "box": 10, "start": 100, "problem_seed": 0} | changes
    return regression.build({name: Fraction(value) for name, value in values.items()})


@pytest.mark.parametrize("box", [10, 0.3])
@pytest.mark.parametrize("mu", [0, 0.1, 1])
def test_the_minimum_is_certified_by_duality(mu, box):
    for seed in range(3):
        problem = built(mu=mu, box=box, problem_seed=seed)
        A, b, x = problem.A, problem.b, problem.minimiser
        # Signs of the residuals, chosen at the kinks to cancel the free coordinates of the gradient.
        y, kinks, free = np.sign(A @ x - b), np.abs(A @ x - b) < 1e-8, np.abs(x) < box - 1e-8
        y[kinks] = optimize.lsq_linear(
            A[kinks][:, free].T, -(y[~kinks] @ A[~kinks] + mu * x)[free], (-1, 1), "bvls"
        ).x
        best = np.clip(-(y @ A) / max(mu, 1e-300), -box, box)
        assert problem.minimum == pytest.approx(y @ (A @ best - b) + mu / 2 * best @ best, abs=1e-9)


def test_the_criteria_on_l1_regression_against_a_numpy_loop():
    problem, p, t = built(), 1.25, np.arange(1, 41)
    A, b = problem.A, problem.b

    def gap(x):
        return np.abs(x @ A.T - b).sum(axis=-1) + (x * x).sum(axis=-1) / 2 - problem.minimum

    paths = np.array(
        [
            numpy_loop.trajectory(
                [100] * 10,
                lambda x: A.T @ np.sign(A @ x - b) + x,
                numpy_loop.pareto(0, run, 1.5, 10),
                lambda x, g, t: x - 2 / t * g,
                lambda x: x.clip(-10, 10),
                40,
            )
            for run in range(64)
        ]
    )
    x, distance = paths[:, :-1], np.linalg.norm(paths - problem.minimiser, axis=2)
    w, power, end = (
        distance[:, :-1] ** (p - 2) / t,
        gap(x) ** (p / 2),
        np.mean(distance[:, -1] ** p) / 2 ** (p / 2),
    )
    weighted = gap(np.average(x, axis=1, weights=1 / t)).mean()
    expected = {
        "convex": weighted,
        "convex-mean": gap(x.mean(axis=1)).mean(),
        "convex-unbounded": weighted,
        "convex-weighted": np.sum(w * gap(x)) / w.sum(),
        "strongly-convex": p * power.mean() + end,
        "strongly-convex-printed": power.mean() + end,
        "strongly-convex-weighted": np.average(power.mean(axis=0), weights=t ** (p - 1)) + end,
    }
    assert {
        check.name: check.observed for check in simulate("l1-regression", **L1, runs=64).checks
    } == pytest.approx(expected)


def test_the_strongly_convex_bounds_need_their_steps():
    names = [check.name for check in simulate("l1-regression", **L1 | {"eta": 1}, runs=64).checks]
    assert names == ["convex", "convex-mean", "convex-unbounded", "convex-weighted"]
