import numpy as np
import pytest
from scipy import special

import hsgd_theory
from hsgd_theory import InputError
from simulations import SGD, ClipSGD, NormalisedSGD, advise

RANDOM = np.random.default_rng(0)
X = RANDOM.standard_t(2.5, (300, 2)) * [1, 0.3]
Y = X @ [1, -2] + RANDOM.standard_t(1.5, 300)
ALL = dict(p=1.5, G=3, M=1, sigma=2, L=1, D=2, R=1, Delta=1, T=10**5)

# Each loss and its derivative, typed a second time.
LOSSES = {
    "squared": (lambda z, y: (z - y) ** 2 / 2, lambda z, y: z - y),
    "absolute": (lambda z, y: abs(z - y), lambda z, y: np.sign(z - y)),
    "huber": (lambda z, y: special.huber(1, z - y), lambda z, y: np.clip(z - y, -1, 1)),
    "logistic": (lambda z, y: np.logaddexp(0, z) - y * z, lambda z, y: special.expit(z) - y),
}


@pytest.mark.parametrize("delta", [{}, {"delta": 0.01}])
def test_each_option_is_its_bounds_value_and_only_like_criteria_are_ranked(delta):
    options = advise(**ALL, **delta).options
    for option in options:
        known = ALL | {"K": 0} | delta | option.to_json()
        takes = hsgd_theory.statement(option.bound).parameters
        value = float(hsgd_theory.bound(option.bound, **{name: known[name] for name in takes}))
        assert option.value == pytest.approx(value * (100 if delta and "delta" not in takes else 1))
        assert ALL["T"] >= option.T * option.B
    groups = {
        option.criterion: [each for each in options if each.criterion == option.criterion]
        for option in options
    }
    assert [each for group in groups.values() for each in sorted(group, key=lambda x: x.value)] == [*options]
    assert [{each.bound.split("-")[0] for each in group} for group in groups.values()][1:] == [
        {"normalised"},
        {"minibatch"},
    ]
    assert {type(option.method) for option in options} == {SGD, NormalisedSGD, *[ClipSGD] * len(delta)}
    assert options[0].name == ("clip-sgd" if delta else "sgd")


def test_noise_that_grows_with_the_gap_rules_out_the_bounds_in_sigma_alone():
    assert {option.bound for option in advise(**ALL, K=1).options} == {"convex-sharp", "smooth-convex"}


@pytest.mark.parametrize(
    ("loss", "p", "radius"),
    [
        ("squared", 2, 4),
        ("squared", 1.3, 4),
        ("squared", 1.7, 0.5),
        *((name, 1.5, 3) for name in [*LOSSES][1:]),
    ],
)
def test_the_constants_hold_on_the_whole_ball(loss, p, radius):
    y = (Y > 0) * 1.0 if loss == "logistic" else Y
    known = advise((X, y), loss=loss, radius=radius, p=p, T=1000).constants
    turns = np.exp(2j * np.pi * np.arange(120) / 120)
    points = (radius * np.linspace(0, 1, 30)[:, None] * turns).reshape(-1, 1).view(float)
    value, derivative = (each(points @ X.T, y) for each in LOSSES[loss])
    F, g = value.mean(axis=1), derivative[:, :, None] * X
    gap, mean = F - F.min(), g.mean(axis=1)
    raw, noise = ((np.linalg.norm(each, axis=2) ** p).mean(axis=1) for each in (g, g - mean[:, None]))
    assert 0.7 * known["G"] < raw.max() ** (1 / p) <= known["G"]
    assert (noise <= known["sigma"] ** p + known["K"] * (gap + 0.01)).all()
    assert np.linalg.norm(mean, axis=1).max() <= known["M"]
    assert gap[0] <= known["Delta"]
    assert np.linalg.norm(points[F.argmin()]) <= known["R"] + radius / 15
    moves = points[::-1] - points
    assert (
        F[::-1] - F - (mean * moves).sum(axis=1) <= known.get("L", 1e9) / 2 * (moves**2).sum(axis=1) + 1e-12
    ).all()


def test_a_wild_row_makes_a_smaller_p_better():
    wild = np.append(Y[1:], 1e4)
    chosen, plain = (advise((X, wild), loss="squared", radius=3, T=10, **p) for p in ({}, {"p": 2}))
    assert chosen.constants["p"] < 2
    assert chosen.best.value < plain.best.value


def test_a_loss_of_ones_own_is_measured_and_called_an_estimate():
    given = dict(radius=4, p=2, T=1000)
    own = advise((X, Y), loss=lambda x, u, y: (u @ x - y) ** 2 / 2, **given)
    built_in = advise((X, Y), loss="squared", **given)
    assert (own.estimated, built_in.estimated) == (True, False)
    assert "not a guarantee" in " ".join(own.notes)
    assert own.best.value == pytest.approx(built_in.best.value, rel=0.1)
    with pytest.raises(InputError, match="not convex"):
        advise((X, Y), loss=lambda x, u, y: 1 - 1 / (1 + (u @ x - y) ** 2), **given)


def test_the_command_reads_a_file_and_its_advice_keeps_the_guarantee(hsgd, tmp_path):
    data = tmp_path / "data.csv"
    data.write_text(",y,a,b\n" + "".join(f"{i},{Y[i]},{a},{b}\n" for i, (a, b) in enumerate(X)))
    found = hsgd(
        "advise", data, "--target", "y", "--loss", "huber", "radius=3", "T=500", "p=2", "--try", "--json"
    ).json
    assert found["options"] == advise((X, Y), loss="huber", radius=3, T=500, p=2).to_json()["options"]
    advised = found["trial"]["rows"][0]
    assert "advised" in advised["name"]
    assert 0 < advised["mean"]["value"] < found["options"][0]["value"]


@pytest.mark.parametrize(
    ("data", "given", "message"),
    [
        (None, dict(p=2, G=1, D=1), "missing T"),
        (None, dict(G=1, D=1, T=9), "missing p"),
        (None, dict(p=2, G=1, T=9), "no bound applies"),
        (None, dict(p=2, G=1, D=1, R=2, T=9), "R <= D"),
        (None, dict(p=2, g=1, D=1, T=9), "did you mean G"),
        (None, dict(p=2, G=1, D=1, T=9, B=10), "more than the T samples"),
        ((X, Y), dict(loss="squared", T=9), "missing radius"),
        ((X, Y), dict(loss="square", radius=1, T=9), "did you mean squared"),
        ((X, Y), dict(loss="squared", radius=1, G=1, T=9), "computed from the data"),
        ((X, Y), dict(loss="logistic", radius=1, T=9), "labels 0 and 1"),
        ((X, Y[1:]), dict(loss="squared", radius=1, T=9), "for each row"),
        ((X, 0 * Y), dict(loss="squared", radius=1, T=9), "already a minimiser"),
        ((X * 1e200, Y), dict(loss="squared", radius=1, T=9), "too large"),
        (X, dict(loss="squared", radius=1, T=9), "name the target"),
    ],
)
def test_refusals(data, given, message):
    with pytest.raises(InputError, match=message):
        advise(data, **given)
