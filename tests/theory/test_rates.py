from dataclasses import replace
from fractions import Fraction

import mpmath
import pytest
import sympy

from hsgd_theory import FORMULAS, InputError, bound, bounds, plan, rates, statement, table
from hsgd_theory.evaluate import holds, value
from hsgd_theory.parameters import D, Delta, G, L, T, decay, eps, mu, p, sigma
from hsgd_theory.plans.planner import problem_parameters

PROBLEM = dict(G=3, D=5, R=2, mu=3, L=2, ell=1, Delta=1, delta=Fraction(1, 9), eta=Fraction(1, 3), sigma=1)
PROBLEM |= dict(M=2, K=Fraction(1, 9), threshold=2, B=1)
SINGLE_SAMPLE = [
    each
    for each in FORMULAS
    if each.kind == "upper" and ("B" not in each.parameters or each.batch_is_optional)
]
GRID = [
    {"p": Fraction(order), "decay": Fraction(exponent)}
    for order in ("5/4", "3/2", "2")
    for exponent in ("0", "1/3", "1/2", "2/3", "4/5", "1")
]


def case_at(derived, point):
    (case,) = (each for each in derived.cases if all(holds(relation, point) for relation in each.conditions))
    return case


def same(left, right):
    at = {name: Fraction(x) for name, x in PROBLEM.items()} | {"p": Fraction(7, 5), "eps": Fraction(1, 7)}
    return holds(sympy.Eq(left, right, evaluate=False), at)


@pytest.mark.parametrize("formula", SINGLE_SAMPLE, ids=lambda f: f.name)
def test_each_point_has_one_case_and_the_bound_follows_its_rate(formula):
    derived = rates(formula.name)
    for point in GRID:
        if all(holds(each, PROBLEM | point) for each in formula.hypotheses_for()):
            case = case_at(derived, point)
            given = {name: (PROBLEM | point)[name] for name in formula.parameters if name != "T"}
            # From 10^500 to 10^2000 even a wrong power of the logarithm would show.
            first, second = (
                bound(formula.name, T=10**k, **given).value
                / value(derived.leading(case), point | {"T": 10**k})
                for k in (500, 2000)
            )
            assert float(first / second) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("name", ["convex-weighted", "nonconvex", "strongly-convex-weighted", "minibatch"])
def test_plans_follow_the_complexity_in_every_parameter(name):
    formula, point = statement(name), {"p": Fraction(3, 2), "decay": Fraction(1, 3)}
    complexity = case_at(rates(name, tuned=True), point).rate.complexity
    base = PROBLEM | point | {"eps": Fraction(1, 10**6), "ell": 0}

    def ratio(at):
        target = mpmath.nstr(value(formula.accuracy, at), 15)
        return plan(
            name, target=target, **{each: at[each] for each in problem_parameters(formula)}
        ).samples / value(complexity, at)

    for changed in {*problem_parameters(formula), "eps"} - {"p", "decay"}:
        assert float(ratio(base | {changed: base[changed] * 7}) / ratio(base)) == pytest.approx(1, rel=0.01)


@pytest.mark.parametrize(
    "name",
    ["convex-central", "smooth-convex", "clip-convex-probability", "normalised", "normalised-probability"],
)
def test_a_rate_tuned_without_a_closed_form_follows_the_plan(name):
    point = {"p": Fraction(3, 2), "decay": Fraction(0)}
    order = case_at(rates(name, tuned=True, decay=0), point).rate.order
    takes = [*problem_parameters(statement(name)), "T", *["B"] * ("normalised" in name)]
    base = PROBLEM | point | {"T": 10**4, "B": 10**9}
    for changed in set(takes) - {"p", "decay"}:
        at = base | {changed: base[changed] * Fraction(10**6) ** (-1 if changed in ("R", "delta") else 1)}
        assert 0.2 < plan(name, **{each: at[each] for each in takes}).value / value(order, at) < 4


def test_the_cases_of_the_convex_bound():
    derived = rates("convex")
    assert [(str(case.spans[1]), case.rate.exponent, case.rate.logs) for case in derived.cases] == [
        ("decay = 0", 0, 0),
        ("0 < decay < 1/p", -decay * (p - 1), 0),
        ("decay = 1/p", -((p - 1) / p), 1),
        ("1/p < decay < 1", decay - 1, 0),
        ("decay = 1", 0, -1),
    ]
    assert derived.best_decay == 1 / p


def test_a_fixed_decay_splits_the_range_of_p():
    assert [str(case.spans[0]) for case in rates("convex", decay="2/3").cases] == [
        "1 < p < 3/2",
        "p = 3/2",
        "3/2 < p <= 2",
    ]


@pytest.mark.parametrize(
    ("fixed", "best", "exponent"),
    [
        ({}, 1 / p, 2 * p / (p - 1)),
        ({"nu": 2}, p / (3 * p - 2), (3 * p - 2) / (p - 1)),
        ({"p": 2, "Delta": eps * D}, sympy.Rational(2, 3), 3),
    ],
)
def test_the_lower_bound_at_its_best_decay(fixed, best, exponent):
    assert rates("nonconvex-lower", **fixed).best_decay == best
    (case,) = rates("nonconvex-lower", decay=best, **fixed).cases
    assert case.rate.exponent == exponent


def test_a_changed_formula_changes_the_rate(monkeypatch):
    formula = statement("strongly-convex-weighted")
    monkeypatch.setattr(bounds, "FORMULAS", [replace(formula, expression=formula.expression / T)])
    assert rates(formula.name).cases[0].rate.exponent == -p


def test_table_one():
    q = p / (p - 1)
    convex, strong, nonconvex = table().columns
    assert same(convex.complexity, (G * D / eps) ** q)
    assert same(strong.complexity, (G**2 / (mu * eps)) ** (q / 2))
    assert same(nonconvex.complexity, Delta * (L ** (1 / p) * G / eps**2) ** q)
    assert same(nonconvex.step, (Delta / (L * G**p)) ** (1 / p))
    assert [(each.decay, each.logs) for each in (convex, strong, nonconvex)] == [
        (1 / p, False),
        (1, False),
        (1 / p, True),
    ]
    (constant,) = rates(nonconvex.bound, tuned=True, decay=0).cases
    assert (constant.rate.complexity, constant.rate.logs) == (nonconvex.complexity, 0)


@pytest.mark.parametrize(
    ("name", "fixed", "message"),
    [
        ("stable-tail", {}, "no steps"),
        ("convex", {"p": 3}, "p = 3 is out of range"),
        ("convex", {"T": 3}, "unknown parameter 'T'"),
        ("convex", {"decay": sigma}, "rational function of p"),
        ("convex", {"decay": -1 / p}, "decay"),
        ("convex", {"eta": 1, "tuned": True}, "tuning chooses eta"),
        ("convex", {"eta": sympy.log(T)}, "not a sum of products of powers"),
        ("convex", {"R": 0, "tuned": True}, "R = 0"),
        ("strongly-convex-printed", {"p": 2}, "needs p < 2"),
        ("nonconvex-lower", {"decay": 0}, "needs decay > 0"),
    ],
)
def test_refusals(name, fixed, message):
    with pytest.raises(InputError, match=message):
        rates(name, **fixed)


def test_a_zero_parameter_drops_its_term():
    (case,) = rates("minibatch", sigma=0, tuned=True).cases
    assert case.rate.complexity == Delta * L / eps**2
