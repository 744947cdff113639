from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from mpmath import mpf

from hsgd_theory.errors import InputError
from hsgd_theory.stationarity import (
    WHOLE_SPACE,
    Ball,
    Box,
    forward_backward_envelope,
    moreau_envelope,
    stationarity_measure,
)

orders = st.fractions(Fraction(11, 10), 2, max_denominator=20)
weights = st.fractions(Fraction(1, 4), 8, max_denominator=8)
points = st.lists(st.fractions(Fraction(-7, 10), Fraction(7, 10), max_denominator=10), min_size=2, max_size=2)
gradients = st.lists(st.fractions(-5, 5, max_denominator=4), min_size=2, max_size=2)
sets = st.sampled_from([Box(-0.7, 0.7), Ball(1)])


@pytest.mark.parametrize(
    ("nu", "rho", "g", "x", "D", "S"),
    [
        ("2", 3, 1, "1/10", 0.51, 0.51),
        ("3/2", 5, 2, "1/10", 7.09430584957905, 3.69209844061824),
        ("5/4", 2, 1, "1/2", 1, 1),
    ],
)
def test_values_on_the_unit_interval(nu, rho, g, x, D, S):
    setting = {"rho": rho, "nu": nu, "within": Box(0, 1)}
    assert float(forward_backward_envelope([x], [g], **setting)) == pytest.approx(D, rel=1e-14)
    assert float(stationarity_measure([x], [g], **setting)) == pytest.approx(S, rel=1e-14)


@settings(max_examples=15)
@given(points, gradients, weights, orders)
def test_on_the_whole_space_the_measure_is_the_squared_gradient(x, g, rho, nu):
    squared = float(sum(g_i**2 for g_i in g))
    assert float(stationarity_measure(x, g, rho=rho, nu=nu)) == pytest.approx(squared, rel=1e-15)


@pytest.mark.parametrize("within", [WHOLE_SPACE, Box(-1, 1), Ball(1)])
@pytest.mark.parametrize("nu", ["1.001", 1 + Fraction(1, 10**30)])
def test_the_measure_survives_an_envelope_outside_the_range_of_a_double(within, nu):
    setting = {"rho": 3, "nu": nu, "within": within}
    assert 0 < forward_backward_envelope([0.5], [0.1], **setting) < mpf("1e-1000")
    assert float(stationarity_measure([0.5], [0.1], **setting)) == pytest.approx(0.01, rel=1e-15)


@pytest.mark.parametrize("within", [Box(-1, 1), Ball(1)])
@pytest.mark.parametrize("nu", [1.001, 1.5, 2])
def test_on_the_boundary_an_outward_pull_does_not_count(within, nu):
    assert stationarity_measure([1, 0], [-3, 0], rho=1000, nu=nu, within=within) < 1e-30
    sideways = stationarity_measure([1, 0], [-3, 2], rho=10**9, nu=nu, within=within)
    assert float(sideways) == pytest.approx(4, rel=1e-6)


@settings(max_examples=15)
@given(points, gradients, weights, orders, sets)
@example([Fraction(1, 5), 0], [1, 0], Fraction(1, 4), Fraction(11, 10), Box(-0.7, 0.7))
@example([0, 0], [0, Fraction(5, 4)], Fraction(63, 8), Fraction(11, 10), Ball(1))
def test_the_forward_backward_envelope_is_the_moreau_envelope_of_the_tangent(x, g, rho, nu, within):
    point, slope = np.array(x, dtype=float), np.array(g, dtype=float)
    least, _ = moreau_envelope(lambda y: slope @ (y - point), x, rho=rho, nu=nu, within=within)
    D = forward_backward_envelope(x, g, rho=rho, nu=nu, within=within)
    assert float(D * (nu - 1) / nu / float(rho) ** float(1 / (nu - 1))) == pytest.approx(-least, abs=1e-5)


@pytest.mark.parametrize(("height", "length"), [(1, 1), (1e-8, 1), (1e30, 1e-20), (1e-40, 1e12), (1e9, 1e9)])
@pytest.mark.parametrize(
    ("F", "x", "radius", "value", "point"),
    [
        (lambda y: (y[0] - 1) ** 2 / 2, [0], None, 0.25, [0.5]),
        (lambda y: y @ y / 2, [3, 4], None, 6.25, [1.5, 2]),
        (lambda y: y @ y / 2, [0, 0], None, 0, [0, 0]),
        (lambda y: 1e12 * (y[0] - 1) ** 2, [0], None, 0.5, [1]),
        (lambda y: 1e-9 * (y[0] - 1) ** 2 + 1e-9, [0], None, 2e-9, [2e-9]),
        (lambda y: abs(y).sum(), [3, 0.5], None, 2.625, [2, 0]),
        (lambda y: max(y), [0, 0], None, -0.25, [-0.5, -0.5]),
        (lambda y: 3 * y[0] + 4 * y[1], [0, 0], 1, -4.5, [-0.6, -0.8]),
    ],
)
def test_the_moreau_envelope_in_any_units(F, x, radius, value, point, height, length):
    within = Ball(radius * length) if radius else WHOLE_SPACE
    found, proximal = moreau_envelope(
        lambda y: height * F(y / length), length * np.array(x), rho=height / length**2, nu=2, within=within
    )
    assert found / height == pytest.approx(value, rel=1e-7, abs=1e-20)
    assert np.array(proximal) / length == pytest.approx(point, abs=1e-4)


@pytest.mark.parametrize(
    "F", [lambda y: -5 * y @ y, lambda y: -np.exp(y[0]), lambda y: -3 * abs(y[0]) ** 1.2, lambda y: np.nan]
)
def test_a_function_that_outruns_the_penalty_has_no_proximal_point(F):
    with pytest.raises(InputError, match="no proximal point"):
        moreau_envelope(F, [3, 4], rho=1, nu=1.1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"nu": 1}, "nu = 1 is out of range"),
        ({"rho": 0}, "rho = 0 is out of range"),
        ({"x": [2]}, r"x = \(2\) is not in Box"),
        ({"gradient": [1, 2]}, "the gradient has 2"),
        ({"gradient": [float("nan")]}, "not a finite number"),
        ({"within": Ball(-1)}, "radius = -1 is out of range"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        stationarity_measure(**{"x": [0], "gradient": [1], "rho": 1, "nu": 2, "within": Box(0, 1), **change})
