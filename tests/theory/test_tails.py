import numpy as np
import pytest
from scipy import stats

from hsgd_theory import InputError, tails


def trials(law, size=3000, count=40):
    return [tails(sample) for sample in law.rvs((count, size), random_state=0)]


@pytest.mark.parametrize(
    ("law", "index"), [(stats.pareto(1.5), 1.5), (stats.t(1.2), 1.2), (stats.levy_stable(1.2, 0), 1.2)]
)
def test_a_heavy_tail_is_found_and_its_index_covered(law, index):
    found = trials(law)
    assert np.mean([each.interval[0] <= index <= each.interval[1] for each in found]) >= 0.85
    assert np.mean([each.heavy is True for each in found]) >= 0.85
    assert np.median([each.alpha for each in found]) == pytest.approx(index, abs=0.1)


def test_a_tail_that_hides_behind_a_gaussian_bulk_is_not_called_light():
    assert False not in {each.heavy for each in trials(stats.levy_stable(1.8, 0))}


@pytest.mark.parametrize("law", [stats.norm(), stats.expon(), stats.uniform(), stats.lognorm(2)])
def test_a_law_with_every_moment_is_not_called_heavy(law):
    assert True not in {each.heavy for size in (30, 3000) for each in trials(law, size, 20)}


def test_light_needs_evidence():
    assert {each.heavy for each in trials(stats.norm(), 3000, 10)} == {False}
    assert {each.heavy for each in trials(stats.norm(), 20, 10)} == {None}


@pytest.mark.parametrize("scale", [1, 1e200, 1e-200])
def test_gradients_give_the_moments_of_their_norms_at_any_scale(scale):
    gradients = stats.t(1.5).rvs((5000, 2, 2), random_state=1) * (np.arange(5000) % 5 > 0)[:, None, None]
    norms = np.sqrt((gradients**2).sum(axis=(1, 2)))
    found = tails(scale * gradients)
    assert (found.n, found.alpha) == (5000, pytest.approx(tails(norms).alpha))
    for each in found.moments:
        assert each.G / scale == pytest.approx(np.mean(norms**each.p) ** (1 / each.p))
    assert found.moments[-1].finite is False


def test_clipped_norms_are_pointed_out(tmp_path):
    found = tails(np.minimum(stats.pareto(1.2).rvs(1000, random_state=0), 2))
    assert "clipped" in str(found)
    assert found.to_json()["interval"] == [1e308, 1e308]
    found.plot(tmp_path / "tail.svg")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([1, 2, 3], "at least 10"),
        ([0] * 99, "there are 0"),
        ([1, np.inf], "row 2"),
        ([[1], [1, 2]], "rectang"),
    ],
)
def test_refusals(data, message):
    with pytest.raises(InputError, match=message):
        tails(data)


def test_the_command_reads_a_training_log(hsgd, tmp_path):
    norms, log = stats.pareto(1.2).rvs(2000, random_state=0), tmp_path / "log.csv"
    log.write_text("step;norm\n" + "".join(f"{10 * i};{x}\n" for i, x in enumerate(norms)).replace(".", ","))
    for more in ([], ["--column", "norm"]):
        result = hsgd("tails", log, "--json", *more).json
        assert result | {"notes": []} == tails(norms).to_json()
    assert (result["n"], result["heavy"]) == (2000, True)
    assert "did you mean norm" in hsgd("tails", log, "--column", "nrom").err
