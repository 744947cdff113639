import math
from functools import partial

import numpy as np
import pytest
import sympy

from hsgd_theory import FORMULAS, InputError, bound

t, T, G, p = sympy.symbols("t T G p", positive=True)
PROBLEM = dict(p=1.5, G=3, D=5, R=2, L=2, ell=1, Delta=1, M=1, sigma=2, K=0.1, B=4, threshold=3, delta=0.1)
UNCONSTRAINED = dict(p=1.5, G=3, L=2, Delta=1)


def by_hand(steps, p=1.5):
    return (1 + 2 / p * 3**p * math.fsum(each**p for each in steps)) / math.fsum(steps)


@pytest.mark.parametrize("formula", [each for each in FORMULAS if each.takes_any_steps], ids=lambda f: f.name)
def test_every_kind_of_schedule_agrees_with_polynomial_decay(formula):
    given = {name: x for name, x in PROBLEM.items() if name in formula.parameters} | {"T": 500}
    expected = float(bound(formula.name, eta=0.25, decay=0.5, **given))
    schedules = [
        [0.25 / math.sqrt(k) for k in range(1, 600)],
        lambda k: 0.25 / np.sqrt(k),
        lambda k: 0.25 / math.sqrt(k),
        0.25 / sympy.sqrt(t),
        sympy.Lambda(G, 0.25 / sympy.sqrt(G)),
        sympy.Min(1, 1 / sympy.sqrt(t)) / 4,
    ]
    for steps in schedules:
        assert float(bound(formula.name, steps=steps, **given)) == pytest.approx(expected, rel=2e-15)


def test_a_polynomial_expression_is_exact_at_any_length():
    tuned = bound("convex", p=2, G=4, D=1, R=1, T=10**100, steps=1 / (G * T ** (1 / p)))
    assert float(tuned) == 4e-50
    arrays = bound("convex", p=2, G=4, D=1, R=1, T=[1e10, 1e100], steps=1 / (G * T ** (1 / p)))
    np.testing.assert_allclose(arrays, [4e-5, 4e-50], rtol=1e-13)


def test_growing_steps_are_added_up():
    assert float(bound("nonconvex-unconstrained", T=3, steps=t, **UNCONSTRAINED)) == pytest.approx(
        by_hand([1, 2, 3])
    )


def test_an_optax_schedule_starts_at_its_own_first_step_and_is_computed_in_doubles():
    import optax

    cosine, given = optax.cosine_decay_schedule(0.1, 10**4), dict(p=1.5, G=1, D=1, T=10**4)
    listed = [0.05 * (1 + math.cos(math.pi * k / 10**4)) for k in range(10**4)]
    expected = float(bound("convex-mean", steps=listed, **given))
    assert expected == pytest.approx(27019.17, abs=0.01)
    for steps in (cosine, partial(cosine), lambda k: cosine(k - 1)):
        assert float(bound("convex-mean", steps=steps, **given)) == pytest.approx(expected, rel=1e-8)
    with pytest.raises(InputError, match=r"eta\(t\) > 0, but eta\(1\) = 0.0"):
        bound("convex-mean", steps=optax.linear_schedule(0.0, 0.1, 10), **given)


def test_arrays_with_a_schedule_that_depends_on_the_horizon():
    cosine = (1 + sympy.cos(sympy.pi * t / T)) / 20
    result = bound(
        "nonconvex-unconstrained", steps=cosine, **UNCONSTRAINED | {"T": [[30], [7]], "p": [2, 1.2, 2]}
    )
    expected = [
        [by_hand([(1 + math.cos(math.pi * k / n)) / 20 for k in range(1, n + 1)], q) for q in (2, 1.2, 2)]
        for n in (30, 7)
    ]
    np.testing.assert_allclose(result, expected, rtol=1e-13)


def test_arrays_of_T_use_the_beginning_of_a_sequence():
    steps = [0.1, 0.3, 0.0, 0.2]
    result = bound("nonconvex-unconstrained", steps=steps, T=[4, 1, 3, 1], **UNCONSTRAINED)
    np.testing.assert_allclose(result, [by_hand(steps[:n]) for n in (4, 1, 3, 1)], rtol=1e-14)
    assert float(bound("nonconvex-unconstrained", steps=steps, **UNCONSTRAINED)) == pytest.approx(
        by_hand(steps)
    )


def test_steps_whose_powers_underflow():
    given = dict(p=2, G=1e250, D=1, R=1, T=4)
    assert float(bound("convex", steps=[1e-250] * 4, **given)) == pytest.approx(6.25e249)


@pytest.mark.parametrize(
    ("name", "steps", "more", "message"),
    [
        ("convex-unbounded", [0.1, -0.1], {}, r"eta\(t\) >= 0, but eta\(2\) = -0.1"),
        ("convex-unbounded", [0, 0], {}, "every step is 0"),
        ("convex-unbounded", [0, 1], {"T": [1, 2]}, "every step is 0"),
        ("convex-weighted", [0.1, 0], {}, r"eta\(t\) > 0, but eta\(2\) = 0"),
        ("convex-weighted", [0.1, math.nan], {}, r"finite, but eta\(2\) = nan"),
        ("convex-weighted", [0.1], {"T": 2}, "T = 2 needs 2 numbers"),
        ("convex-weighted", [], {}, "T = 0"),
        ("convex-weighted", lambda k: 1 / math.log(k), {"T": 2}, "no value at t = 1"),
        ("convex-weighted", lambda k: 1 / k, {"T": 1e9}, "too long"),
        ("convex-weighted", -1 / t, {"T": 2}, "polynomial schedule needs"),
        ("convex-weighted", 1 / sympy.Symbol("n"), {"T": 2}, "unknown symbol 'n'"),
        ("convex-weighted", "1/t", {"T": 2}, "must be a sequence"),
        ("convex-weighted", [0.1], {"eta": 1}, "unknown parameter 'eta'"),
        ("clip-convex-probability", [2, 1], dict(D=1, threshold=0.5, delta=0.1), "threshold.* < 1"),
        ("convex-markov", [0.1], {}, "does not hold for arbitrary steps"),
    ],
)
def test_a_schedule_that_breaks_a_hypothesis_is_refused(name, steps, more, message):
    with pytest.raises(InputError, match=message):
        bound(name, steps=steps, p=1.5, G=1, R=1, **more)
