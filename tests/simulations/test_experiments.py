import csv
import io
from fractions import Fraction

import numpy as np
import pytest

from hsgd_theory import InputError
from simulations import experiment
from simulations.instances import regression
from tests.simulations import numpy_loop

SMALL = {"alpha": 1.6, "d": 3, "T": 60, "runs": 4, "problems": 1}


def gaps(move, mu=0):
    values = {"alpha": 1.6, "mu": mu, "d": 3, "box": 10, "start": 100, "problem_seed": 0}
    problem = regression.build({name: Fraction(value) for name, value in values.items()})
    A, b = problem.A, problem.b
    noises = (numpy_loop.pareto(0, run, 1.6, 3) for run in range(4))
    x = np.array(
        [
            numpy_loop.trajectory(
                [100] * 3,
                lambda x: A.T @ np.sign(A @ x - b) + mu * x,
                noise,
                move,
                lambda x: x.clip(-10, 10),
                60,
            )
            for noise in noises
        ]
    )
    return np.abs(x @ A.T - b).sum(axis=2) + mu / 2 * (x * x).sum(axis=2) - problem.minimum


def test_hitting_times_and_misses():
    near = gaps(lambda x, g, t: x - t**-0.3 * g)[:, :60] <= 5
    first = [1 + row.argmax() if row.any() else 60 for row in near]
    settled = [60 - row[::-1].argmin() + 1 if row[-1] else np.inf for row in near]
    assert experiment("step-size", **SMALL).rows[0]["mean"] == np.mean(first)
    row = experiment("step-size", **SMALL, hitting="settled", misses="infinite").rows[0]
    assert (row["mean"], row["median"], row["missed"]) == (
        np.mean(settled),
        sorted(settled)[1],
        np.isinf(settled).sum(),
    )


def test_an_accuracy_that_no_run_reaches_has_no_best_decay():
    result = experiment("step-size", **SMALL, accuracy=1e-9, misses="infinite")
    assert result.findings[0]["no best decay"] == 1
    assert "nan" not in result.to_csv()


def test_clipping_uses_the_papers_steps_and_thresholds():
    expected = gaps(lambda x, g, t: x - 2 / t * g * min(1, t**0.6 / np.linalg.norm(g)), mu=0.5)[:, -1]
    row = list(csv.DictReader(io.StringIO(experiment("clipping", **SMALL, mu=0.5).to_csv())))[-1]
    assert (row["series"], row["step"]) == ("Clip-SGD", "60")
    assert (float(row["mean"]), float(row["std"])) == pytest.approx((expected.mean(), expected.std()))


def test_averaging_wins_at_the_papers_sizes():
    result = experiment("output", problems=3)
    assert [row["average wins"] for row in result.findings] == ["3 by mean, 3 by median"] * 3
    assert [panel.title for panel in result.panels] == ["α = 1.2", "α = 1.6", "α = 2"]


@pytest.mark.parametrize(
    ("name", "given", "named"),
    [
        ("clipping", {"mu": 0}, "mu = 0"),
        ("output", {"alpha": "[1.5,1]"}, "alpha = 1"),
        ("output", {"alpha": []}, "empty"),
        ("output", {"accuracy": 1}, "unknown parameter"),
        ("stepsize", {}, "did you mean step-size"),
    ],
)
def test_bad_input(name, given, named):
    with pytest.raises(InputError, match=named):
        experiment(name, **given)
