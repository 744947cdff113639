import csv
import json
import math

import numpy as np
import pytest

from hsgd_theory import InputError
from simulations import SGD, Ball, Pareto, Problem, compare, run

PROBLEM = Problem(lambda x: x @ x / 2 + 3, start=[1.0, 2.0], noise=Pareto(1.5), domain=Ball(4), minimum=3)
NAMES = ["=small", "_a & 5% $x$ \\input{y} η", "<b>same</b>\x1b"]
METHODS = dict(zip(NAMES, [SGD(0.01), SGD(0.5), SGD(0.01)], strict=True))


@pytest.fixture(scope="module")
def found():
    return compare(PROBLEM, METHODS, T=200, runs=100, seed=4, ceiling=8)


def test_each_entry_is_that_run_on_the_same_noise(found):
    small, large = (
        run(PROBLEM, METHODS[name], T=200, runs=100, seed=4, outputs="last").gaps["last"][-1]
        for name in NAMES[:2]
    )
    assert np.array_equal(found[NAMES[1]].values[-1], large)
    assert np.array_equal(found[NAMES[2]].values[-1], small)
    first, second, same = csv.DictReader(found.to_csv().splitlines())
    assert (float(second["median"]), float(second["q90"])) == tuple(np.sort(large)[[49, 89]])
    assert float(second["mean_low"]) < large.mean() == float(second["mean"]) < float(second["mean_high"]) < 8
    assert (first["beats_first"], float(same["beats_first"])) == ("", 0)
    assert float(second["beats_first"]) == np.mean(large < small)
    last = list(csv.DictReader(found.to_csv(curves=True).splitlines()))[-1]
    assert (last["step"], float(last["q10"])) == ("200", np.sort(small)[9])


def test_a_mean_has_no_upper_end_without_a_true_ceiling():
    free = compare(PROBLEM, METHODS, T=200, runs=100)
    assert free.entries[0].mean.high == math.inf
    assert json.loads(json.dumps(free.to_json(), allow_nan=False))["rows"][0]["mean"]["high"] is None
    with pytest.raises(InputError, match="ceiling = 1 is too low"):
        compare(PROBLEM, METHODS, T=200, runs=100, ceiling=1)


def test_names_stay_text(found, tmp_path):
    found.to_csv(tmp_path / "table.csv")
    rows = csv.DictReader((tmp_path / "table.csv").read_text(encoding="utf-8").splitlines())
    assert [row["name"] for row in rows][:2] == ["'=small", NAMES[1]]
    assert r"\_a \& 5\% \$x\$ {\textbackslash}input\{y\} \ensuremath{\eta} & $" in found.to_latex()
    assert "\x1b" not in repr(found)
    assert "<b>" not in found._repr_html_()
    drawn = found.plot()
    assert (len(drawn.axes), len(drawn.axes[0].collections)) == (1, 3)
    labels = [text.get_text() for text in drawn.legends[0].texts]
    assert labels[1::2] == [NAMES[1].replace("$", r"\$"), "10% to 90% of runs"]
    assert drawn._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("methods", "options", "named"),
    [
        ([SGD(1)], {"T": 1}, "name each method"),
        (METHODS, {}, "missing T"),
        (METHODS, {"T": 1, "bach": 2}, "did you mean batch"),
        (METHODS, {"T": 1, "measure": "loss"}, "unknown measure"),
    ],
)
def test_bad_input(methods, options, named):
    with pytest.raises(InputError, match=named):
        compare(PROBLEM, methods, **options)
