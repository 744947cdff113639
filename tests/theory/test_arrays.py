from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hsgd_theory import FORMULAS, InputError, bound
from tests.theory.strategies import points

CONVEX = dict(p=1.5, G=3, D=5, R=2, T=1000, eta=0.5, decay=0.5)
LOWER = dict(p=1.01, nu=1.01, L=1, G=1, sigma=1, Delta=1, eta=1, decay=0.5, eps=0.001)


def pointwise(name, **parameters):
    def at(**point):
        return float(bound(name, **{key: Fraction(x) for key, x in point.items()}))

    return np.vectorize(at)(**parameters)


@pytest.mark.parametrize("formula", FORMULAS, ids=lambda f: f.name)
@settings(max_examples=4, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_arrays_agree_with_high_precision(formula, data):
    point = data.draw(points(formula))
    varied = data.draw(st.sets(st.sampled_from(formula.parameters), min_size=1))
    arrays = point | {name: np.array([float(point[name])]) for name in varied}
    expected = bound(formula.name, noise=formula.noise, **point).value
    (log10,) = bound(formula.name, noise=formula.noise, log10=True, **arrays).value
    (plain,) = bound(formula.name, noise=formula.noise, **arrays).value
    # Rounding p = 1.00001 to a double already moves 1/(p - 1) in its eleventh digit.
    assert log10 == pytest.approx(float(mpmath.log10(expected)), rel=1e-9, abs=1e-9)
    assert plain == pytest.approx(float(expected), rel=1e-8, abs=1e-300)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        (
            "convex",
            CONVEX
            | {"T": [[1], [2], [15], [16], [17], [1e6], [1e300]], "decay": [0, 2 / 3, 0.67, 1, 7, 1e9]},
        ),
        ("convex-mean", dict(p=[1.001, 1.5, 2], G=1, D=1, T=[[3], [1e15]], eta=1, decay=1)),
        ("convex-weighted", dict(p=1.5, G=1e250, R=[0, 1e-250], T=10, eta=1e-300, decay=0)),
        ("holder-constant-sharp", dict(p=[1 + 2**-40, 1.5, 2 - 2**-40, 2])),
        ("stable-tail", dict(alpha=[[1 + 2**-20], [1.5], [2 - 2**-30], [2]], z=[-3, 0, 1e-30, 1, 12, 1e100])),
        ("stable-moment", dict(p=[[1.25], [2]], alpha=[1.25, 1.5, 2])),
        ("stable-moment", dict(p=2, alpha=[1.5, 2])),
        ("pareto-moment", dict(p=[1.25, 1.5, 2], alpha=1.5)),
        ("nonconvex-lower", LOWER | {"p": 2, "nu": 2, "decay": [0, 0.5], "eta": [[1], [1e-9]]}),
        ("nonconvex-lower", LOWER | {"p": 2, "nu": 2, "decay": 0, "eta": [1, 1e-9]}),
    ],
)
def test_grids_that_mix_the_cases(name, parameters):
    np.testing.assert_allclose(bound(name, **parameters), pointwise(name, **parameters), rtol=1e-11)


def test_logarithms_hold_what_doubles_cannot():
    given = LOWER | {"eps": [0.001]}
    assert bound("nonconvex-lower", **given).value[0] == np.inf
    assert bound("nonconvex-lower", log10=True, **given).value[0] == pytest.approx(
        1018 + np.log10(6.0247996627572)
    )


def test_scalars_beside_an_array_stay_exact():
    given = CONVEX | {"T": 10**400, "decay": [0.99], "p": 1 + Fraction(1, 10**30)}
    np.testing.assert_allclose(bound("convex", **given), pointwise("convex", **given), rtol=1e-12)


def test_inputs_are_untouched_and_results_read_only():
    delta = np.array([0.1, 0.2])
    result = bound("convex-markov", p=2, G=1, D=1, R=1, T=25, delta=delta)
    assert delta.tolist() == [0.1, 0.2]
    assert result.value.tolist() == pytest.approx([10, 5])
    assert not result.value.flags.writeable


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"p": [1.5, 1, 2]}, "p = 1 is out of range"),
        ({"p": np.array([1.5, np.nan])}, "p = 'nan' is not a finite number"),
        ({"T": [1, 2.5, 3]}, "T = 2.5 is out of range"),
        ({"T": [1, 10**400]}, "within the range of doubles"),
        ({"T": []}, "empty"),
        ({"T": [[1], [2, 3]]}, "rectangular"),
        ({"T": ["ten"]}, "T = 'ten'"),
        ({"R": [1, 6, 7]}, "needs R <= D, which fails at D = 5, R = 6"),
        ({"R": [1, 2], "T": [1, 2, 3]}, r"do not broadcast: R has shape \(2,\), T has shape \(3,\)"),
    ],
)
def test_bad_arrays(change, message):
    with pytest.raises(InputError, match=message):
        bound("convex", **CONVEX | change)
