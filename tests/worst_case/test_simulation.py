"""The simulator, which projects and clips for itself, reaches the lower end on a saved instance."""

import optax
import pytest

from hsgd_theory import InputError, worst
from simulations import simulate


@pytest.mark.parametrize("cell", ["triangle", "clipped"])
def test_the_saved_method_reaches_the_lower_end(found, cell, tmp_path):
    found(cell).save(tmp_path / "bracket.json")
    result = simulate("worst", file=tmp_path / "bracket.json", runs=2**14)
    gap, lower = result.checks[0], float(found(cell).lower)
    assert gap.name == "gap" and [check.verdict for check in result.checks] == ["confirmed"] * 2
    assert gap.interval[0] <= lower * 1.03 and lower <= gap.interval[1]


def test_a_staircase_runs_with_any_optimiser(tmp_path):
    file = tmp_path / "bracket.json"
    worst("convex", p=2, G=3, D=2, R=2, T=4, eta="1/3", decay=0).save(file)
    assert simulate("worst", file=file).checks[0].observed == pytest.approx(3)
    result = simulate("worst", file=file, method=optax.adam(0.1))
    assert result.checks[0].expect is None and "Outside the hypotheses" in result.notes[0]
    with pytest.raises(InputError, match="the file fixes T"):
        simulate("worst", file=file, T=9)


def test_a_bounce_runs_between_its_ends(tmp_path):
    bracket = worst("convex", p=1.5, G=2, D=3, R=1, T=300, eta=0.1, decay=0.1)
    bracket.save(tmp_path / "bracket.json")
    low, high = simulate("worst", file=tmp_path / "bracket.json", runs=4096).checks[0].interval
    assert bracket.to_json()["instance"]["kind"] == "bounce" and bracket.lower < low < high < bracket.upper
