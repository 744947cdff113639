"""The two ends, against routes that share no code with their checkers."""

import itertools
import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, ctx
from scipy.optimize import nnls

import hsgd_theory
from hsgd_theory import InputError, worst
from hsgd_theory.worst_case import layout, search
from hsgd_theory.worst_case.ends import Question
from hsgd_theory.worst_case.lower import bounce, staircase
from hsgd_theory.worst_case.lower.line import Line
from hsgd_theory.worst_case.lower.staircase import Staircase
from hsgd_theory.worst_case.lower.triangle import Triangle
from hsgd_theory.worst_case.setting import Setting
from hsgd_theory.worst_case.upper import radial_search
from hsgd_theory.worst_case.upper.intervals import Interval, PowerAbove, root_above
from hsgd_theory.worst_case.upper.radial import Arithmetic, Programme, at_the_radii

UNITS = dict(G=1, D=1, R=1, decay=0)


def project(corners, x):
    """Onto the hull, by least squares with a heavy row for the weights' sum."""
    weights, _ = nnls(np.vstack([corners.T, np.full(len(corners), 1e5)]), np.append(x, 1e5))
    return corners.T @ weights / weights.sum()


def every_path(instance, setting):
    """Run the method along every path, test each hypothesis on the way, and give the expected gap."""
    plane, steps, p = layout.of(instance, setting), setting.rough_steps(), float(setting.p)

    def F(x):
        return (plane.pieces @ x).max()

    def law_at(t, x):
        beside, along = plane.steps[t]
        place, law = min(along, key=lambda each: abs(each[0] - x[0]))
        off_the_line = x[1] > 1e-7
        assert math.dist(x, plane.start if off_the_line else (place, 0)) < 1e-7
        return beside if off_the_line else law

    def gap(t, x, total):
        total = total + steps[t] * x
        if t == setting.T - 1:
            return F(total / steps.sum())
        law, expected = law_at(t, x), 0
        chances, gradients = law[:, 0], law[:, 1:]
        assert chances.min() >= 0 and chances.sum() == pytest.approx(1)
        assert chances @ np.linalg.norm(gradients, axis=1) ** p <= 1 + 1e-12
        assert all(F(y) >= F(x) + chances @ gradients @ (y - x) - 1e-7 for y in plane.corners)
        for chance, move in zip(chances, steps[t] * gradients, strict=True):
            if setting.cap and np.linalg.norm(move) > setting.cap:
                move = move * float(setting.cap) / np.linalg.norm(move)
            expected += chance * gap(t + 1, project(plane.corners, x - move), total)
        return expected

    assert max(itertools.starmap(math.dist, itertools.combinations(plane.corners, 2))) <= 1
    assert np.linalg.norm(plane.start) <= setting.R and min(map(F, plane.corners)) == F(np.zeros(2)) == 0
    return gap(0, plane.start, 0)


@pytest.mark.parametrize(("cell", "slack"), [("line", 1e-6), ("clipped", 1e-6), ("triangle", 0.03)])
def test_every_path_of_the_instance_gives_the_lower_end(found, cell, slack):
    bracket = found(cell)
    question = bracket.ends.question
    gap = every_path(bracket.instance, question.setting) * float(question.values["G"] * question.values["D"])
    assert float(bracket.lower) * (1 - 1e-6) <= gap <= float(bracket.lower) * (1 + slack)
    assert gap < bracket.upper


def test_the_cells_cover_a_swerve_and_a_leaning_triangle(found):
    assert isinstance(found("line").instance, Line) and found("line").instance.swerves
    assert isinstance(found("triangle").instance, Triangle) and found("triangle").instance.tilt > 0


def test_brackets_are_narrow_and_agree_with_a_separate_prototype(found):
    assert 0.5444 <= found("line").lower < found("line").upper <= 0.5891 * 1.01
    assert found("triangle").ratio <= 1.5 and found("clipped").ratio <= 1.25


@pytest.mark.parametrize(("dimension", "chance"), [(1, "0.3"), (3, "0.6"), (2, "1"), (6, "1")])
def test_every_path_of_a_staircase(dimension, chance):
    setting, q = Setting(Fraction(3, 2), Fraction(1, 2), 6, Fraction(3), Fraction(1, 2)), float(chance)
    steps, slope, standing = setting.rough_steps(), q ** (1 / 3), 0
    for hits in itertools.product((0, 1), repeat=6):
        x, total = np.full(dimension, 0.5 / dimension**0.5), 0
        for step, hit in zip(steps, hits, strict=True):
            total = total + step * x
            x[x.argmax()] = max(0, x.max() - step * hit * slope / q)
        standing += q ** sum(hits) * (1 - q) ** (6 - sum(hits)) * slope * total.max() / steps.sum()
    # These steps are so long that a coordinate falls to 0 at once, which is the case that the bound counts.
    assert float(Staircase(dimension, Fraction(chance)).gap(setting)) == pytest.approx(standing)


def random_steps(cap, count=60_000):
    """Steps w from x that end at z, on the triangle of 0, x and z. Points are complex numbers."""
    rng = np.random.default_rng(0)

    def directions(spread):
        return np.exp(1j * rng.uniform(-spread, spread, count))

    x = rng.uniform(0, 1, count)
    move = np.minimum(rng.uniform(0, 1.3, count), min(1 - 1e-12, cap)) * directions(np.pi)
    z, normal = x - move, -directions(np.pi / 2)
    # The projection removes a multiple of an outward normal, which is limited by what clipping lets through.
    outward = ((normal * z.conj()).real >= 0) & ((normal * move.conj()).real <= 0)
    across = (normal * move.conj()).real
    most = across + np.sqrt(np.maximum(across**2 + cap**2 - abs(move) ** 2, 0))
    step = move - normal * outward * np.minimum(rng.exponential(2, count), most)
    w = step * np.where(abs(step) > cap - 1e-9, 1 + rng.exponential(2, count) / cap, 1)
    return (each[abs(z) <= 1] for each in (x, z, w))


@pytest.mark.parametrize("cap", [None, 0.3, 1, 1.5])
@pytest.mark.parametrize(("p", "multiplier"), [(1.2, 0.6), (1.5, 0.35), (2, 0.35)])
def test_the_radial_step_holds_for_random_steps_and_some_nearly_meet_it(p, multiplier, cap):
    setting = Setting(Fraction(str(p)), Fraction(1), 2, Fraction(1), Fraction(0), cap and Fraction(str(cap)))
    radii = np.linspace(0, 1, 33)
    later, power = 0.45 * radii**2 + 0.05 * radii, PowerAbove(arb(p) / (arb(p) - 1))
    programme = Programme(setting, radii, Arithmetic(Interval.of, lambda x: x.high, root_above, power))
    earlier = at_the_radii(programme.ends(later, np.full(32, multiplier), Interval.of(0.0)))
    x, z, w = random_steps(cap or 1e9)
    gained = w.real * x - multiplier * abs(w) ** p + np.interp(abs(z), radii, later)
    slack = np.interp(x, radii, earlier) - gained
    assert 0 <= slack.min() < 0.01


def test_powers_and_intervals_enclose_the_exact_value():
    values = np.r_[np.random.default_rng(0).lognormal(0, 30, 200), 5e-324, 0.5, 1, 1e300]
    with ctx.workprec(200), np.errstate(over="ignore"):
        exponent = arb(7) / 3
        for value, bound in zip(values, PowerAbove(exponent)(values), strict=True):
            assert arb(value) ** exponent <= arb(bound)
            assert not 1e-100 < value < 1e100 or bound <= value ** (7 / 3) * (1 + 1e-7)
    a, b = values[:100], values[100:200]
    result = (Interval.of(a) * b - 0.1) / (Interval.of(a) + b)
    for x, y, low, high in zip(map(Fraction, a), map(Fraction, b), result.low, result.high, strict=True):
        assert Fraction(low) < (x * y - Fraction(0.1)) / (x + y) < Fraction(high)


@pytest.mark.parametrize(("T", "eta", "R"), [(4, "1/2", 1), (64, "1/16", "1/2"), (10**12, "1e-6", 1)])
def test_without_heavy_tails_the_classical_value_is_exact(T, eta, R):
    bracket = worst("convex", p=2, G=1, D=1, R=R, T=T, eta=eta, decay=0)
    assert Fraction(bracket.lower) <= Fraction(R) / math.isqrt(T) <= Fraction(bracket.upper)
    assert bracket.ratio < 1 + 1e-10


def test_one_step_gives_the_first_gap():
    bracket = worst("convex", p=1.2, G=3, D=4, R=2, T=1, eta=7, decay=0.5)
    assert (bracket.lower, bracket.upper, bracket.ratio) == (6, 6, 1)
    assert worst("convex", p=1.2, G=3, D=4, R=0, T=1, eta=7, decay=0).ratio == 1


def test_short_steps_without_noise_slide_down():
    """With F = x the iterates are 1, 0.9, 0.8 and 0.7, and at p = 2 little can be worse."""
    setting = Question.read("convex", "sgd", dict(p=2, T=4, eta=0.1, **UNITS)).setting
    radial = radial_search.search(setting, 48, lambda: None)
    assert 0.85 <= radial.bound(setting, lambda: None) <= 0.87
    assert 0.8 < Line(Fraction(1), Fraction(1), 1, 1).gap(setting) <= 0.85


def test_the_bracket_scales_with_G_and_D(found):
    question = Question.read(
        "convex", "sgd", dict(p=1.5, G=8, D=0.25, R=0.25, T=4, eta="0.39685/32", decay=0)
    )
    ends, _ = search.narrowed(question, search.COARSE, math.inf, lambda share: None)
    assert float(ends.lower) == pytest.approx(2 * float(found("line").lower), rel=1e-10)
    assert float(ends.upper) == pytest.approx(2 * float(found("line").upper), rel=1e-10)


def test_the_theorems_are_those_of_hsgd_bound(found):
    bracket = found("triangle")
    for name, value in bracket.bounds.items():
        exact = float(hsgd_theory.bound(name, **bracket.ends.question.values))
        assert bracket.upper < exact <= value < exact * (1 + 1e-10)


def test_the_clipped_theorem_matches_its_own_constant():
    bracket = worst("convex", method="clip-sgd", threshold=2, p=1.5, T=1000, eta=0.125, timeout=0, **UNITS)
    kappa = (0.5 / (0.25 - 0.25**2 / 2)) ** 0.5 / 1.5**1.5
    assert float(bracket.upper) == pytest.approx((0.5 + kappa * 1000 * 0.125**1.5) / 125)


@pytest.mark.parametrize(("p", "staircase_limit"), [(1.2, 0.708), (1.5, 0.658), (1.8, 0.772)])
def test_a_long_horizon_takes_the_closed_forms(p, staircase_limit):
    """The step is the best for convex-sharp, and the gaps are in units of its bound, T^(1/p - 1)."""
    T, h = 10**30, p / (2 * p - 2)
    bracket, unit = worst("convex", p=p, T=T, eta=h * T ** (-1 / p), **UNITS), T ** (1 / p - 1)
    assert float(bracket.lower) / unit == pytest.approx((1 + h**p) / (2 * h), rel=0.01)
    assert float(bracket.upper) / unit == pytest.approx(1) and "closed forms" in bracket.note
    setting = bracket.ends.question.setting
    with ctx.workprec(128):
        gap = float(staircase.candidates(setting)[-1].gap(setting))
    assert gap / unit == pytest.approx(staircase_limit, rel=0.01)


@pytest.mark.parametrize("decay", [0, 0.5])
def test_the_exact_law_of_a_bounce_exceeds_its_closed_form(decay):
    setting = Question.read("convex", "sgd", dict(UNITS, p=1.5, R=0.3, T=300, eta=0.11, decay=decay)).setting
    (found,) = bounce.candidates(setting)
    steps, height = setting.rough_steps(), float(found.height)
    masses, total = Counter({float(found.start(setting)): 1.0}), 0
    for t, step in enumerate(steps, 1):
        total += step * sum(x * mass for x, mass in masses.items())
        thrown = masses[0] * (step / height) ** 1.5 * (found.first <= t <= found.last)
        before, masses = masses, Counter({height: thrown, 0: -thrown})
        for x, mass in before.items():
            masses[max(0, x - step)] += mass
    assert 0.5 < float(found.gap(setting)) / (total / steps.sum()) < 1


def test_a_search_that_is_stopped_keeps_its_best(monkeypatch):
    clock, shares = itertools.count(), []
    monkeypatch.setattr(search.time, "monotonic", lambda: next(clock))
    given = dict(p=1.5, T=4, eta=0.4, **UNITS)
    at_once, later = (
        worst("convex", timeout=0, **given),
        worst("convex", timeout=12, progress=shares.append, **given),
    )
    assert at_once.lower < later.lower < later.upper < at_once.upper
    assert "time ran out" in later.note and sum(shares) == pytest.approx(1) and min(shares) > 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (dict(R=2), "R <= D"),
        (dict(p=1), "p = 1 is out of range"),
        (dict(threshold=1), "choose the method clip-sgd"),
        (dict(method="clip-sgd"), "missing threshold"),
        (dict(method="adam"), "unknown method"),
        (dict(timeout=-1), "timeout = -1"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        worst("convex", **dict(p=1.5, T=4, eta=0.4, **UNITS) | change)
