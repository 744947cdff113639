import io
import json
import pickle

import numpy as np
import pytest

from simulations import Execution, plots, standard_suite, suite_ids


def test_prefixes_select():
    assert suite_ids(["slope", "two-point.l"]) == (
        "slope.repaired",
        "slope.printed-constant",
        "two-point.line",
    )
    assert suite_ids(["holder"]) == ()


def test_the_standard_suite():
    """One test, since its simulations share compiled programs and its figures need them all."""
    heard = []
    results = {result.id: result for result in standard_suite(execution=Execution(progress=heard.append))}
    assert tuple(results) == suite_ids()
    assert sum(heard) == pytest.approx(1)
    verdicts = {(name, check.name): check.verdict for name in results for check in results[name].checks}
    assert {key: verdict for key, verdict in verdicts.items() if verdict != "confirmed"} == {
        ("cone.printed-constants", "failure-probability"): "violated",
        ("slope.printed-constant", "first-stationary"): "violated",
    }
    assert all(result.as_expected and not result.diverged for result in results.values())
    assert results["cone.printed-constants"].checks[0].observed == pytest.approx(0.76e-6, rel=0.08)

    for p in 1.2, 1.5, 2:
        for name, exponent in {"convex": 1 / p - 1, "strongly-convex": 1 - p, "nonconvex": 1 / p - 1}.items():
            check = results[f"{name}.rate-p{p}"].checks[0]
            assert (check.name, check.bound) == ("exponent", pytest.approx(exponent))

    sgd, clipped, _ = results["cone.quantiles"].panels[0].curves
    assert sgd.x[-1] == pytest.approx(1e9)
    assert np.log10(sgd.y[-1] / sgd.y[-9]) / 2 == pytest.approx(1 / 1.75, abs=0.03)
    assert clipped.y[-1] < sgd.y[len(clipped.y) - 1] / 2

    assert pickle.loads(pickle.dumps(results)) == results
    json.dumps([result.to_json() for result in results.values()], allow_nan=False)
    rows = plots.checks_figure(list(results.values())).axes[0].get_yticklabels()
    assert "cone.printed-constants: failure-probability (at least)" in [row.get_text() for row in rows]
    plots.figure(results["cone.quantiles"].panels).savefig(io.BytesIO(), format="svg")
