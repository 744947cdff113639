from math import inf

import pytest

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.parser import parse
from proofs_checks.language.scope import Scope
from proofs_checks.search.engine.paths import Stuck
from proofs_checks.search.instances.pieces import by_pieces
from proofs_checks.search.instances.proving import with_proofs
from proofs_checks.search.prover import prove
from proofs_checks.verify.instances import Instance
from proofs_checks.verify.worlds import InstanceError
from tests.verify.on_a_grid import check_on_a_grid

SCOPE = Scope().extend(
    vectors="xs y z",
    integers="T t",
    functions={
        "F(y)": "real",
        "grad(y)": "vector",
        "proj(y)": "vector",
        "inside(y)": "truth",
        "eta(t)": "real",
    },
    random={"x(t)": ("vector", "t - 1"), "g(t)": ("vector", "t")},
)
ASSUMPTIONS = {
    "range": "1 < p <= 2 and T >= 1 and G > 0",
    "convex": "forall y, z: F(z) >= F(y) + inner(grad(y), z - y)",
    "minimiser": "forall y: inside(y) => F(xs) <= F(y)",
    "projection": "forall y, z: inside(z) => inner(y - proj(y), z - proj(y)) <= 0",
    "steps": "forall t: t >= 1 => eta(t) > 0",
    "update": "forall t: t >= 1 => surely(x(t + 1) == proj(x(t) - eta(t)*g(t)))",
    "unbiased": "forall t: t >= 1 => surely(E[g(t) | t - 1] == grad(x(t)))",
    "moment": "forall t: 1 <= t <= T => E[norm(g(t))**p] <= G**p",
}
SGD = {
    "p": "3/2",
    "T": "3",
    "G": "3",
    "xs": "[0]",
    "u": "[1]",
    "F(y)": "norm(y)**2/2",
    "grad(y)": "y",
    "inside(y)": "norm(y) <= 1",
    "proj(y)": "y/max(1, norm(y))",
    "eta(t)": "1/t",
    "g(t)": "grad(x(t)) + seed(t)*u",
    "x(t)": "if(t == 1, u/2, proj(x(t-1) - eta(t-1)*g(t-1)))",
}


def formulas(**texts):
    return {name: parse(text, SCOPE) for name, text in texts.items()}


@pytest.mark.parametrize("change", [{}, {"xs": "[0, 0]", "u": "[3/5, 4/5]"}], ids=["line", "plane"])
def test_projected_sgd_meets_its_assumptions(change):
    check_on_a_grid(SGD | change, formulas(**ASSUMPTIONS))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"p": "3"}, "fails range: p <= 2 is false; p = 3"),
        ({"F(y)": "-norm(y)**2/2", "grad(y)": "-y"}, "fails convex"),
        ({"xs": "[1]"}, r"fails minimiser: .* at y = \[0\]; F\(xs\) = 1/2; F\(y\) = 0"),
        ({"proj(y)": "0*y"}, "fails projection"),
        ({"g(t)": "grad(x(t)) + seed(t)**2*u"}, r"fails unbiased: .* at t = 1"),
        ({"G": "1"}, "fails moment"),
        ({"g(t)": "grad(x(t)) + seed(t + 1)*u"}, r"known at time 1, but .* seed\(2\)"),
        ({"eta(t)": "2 + seed(1)"}, "is not random"),
        ({"eta(t)": "1/(t - 2)**2"}, r"value given for eta\(t\) is not a number"),
        ({"x(t)": "x(t - 1)"}, "recurses without end"),
        ({"T": "5/2"}, "T is an integer"),
        ({"xs": "0"}, "xs is of sort vector"),
        ({"xs": "[0, 0]"}, "one dimension"),
        ({"G": "sigma"}, "uses sigma"),
    ],
)
def test_a_wrong_instance_is_refused_with_the_cause(change, complaint):
    with pytest.raises(InstanceError, match=complaint):
        check_on_a_grid(SGD | change, formulas(**ASSUMPTIONS))


def test_a_missing_symbol_is_named():
    with pytest.raises(InstanceError, match="must define eta"):
        Instance({}).check(formulas(steps=ASSUMPTIONS["steps"]))


def test_means_follow_the_law_of_each_seed():
    walk = {"g(t)": "[seed(t)]", "x(t)": "if(t == 1, 0*xs, x(t-1) + g(t-1))", "xs": "[1]"}
    instance = Instance(walk, seeds={"0": "1 - 1/n**2", "n": "1/n**2"})
    true = formulas(
        mean="inner(E[x(4)], xs) == 1 + 1/2 + 1/3",
        conditional="surely(E[x(4) | 2] == x(3) + xs/3)",
        tower="E[E[norm(x(4))**2 | 2]] == E[norm(x(4))**2]",
        probability="P[norm(x(4)) > 3] == 1/9",
    )
    assert instance.check(true) is None
    with pytest.raises(InstanceError, match=r"seed\(2\) = 2, seed\(3\) = 3"):
        instance.check(formulas(bounded="surely(norm(x(4)) < 6*norm(xs))"))


def test_probabilities_must_add_up():
    with pytest.raises(InstanceError, match="add up to 1"):
        check_on_a_grid(SGD, formulas(**ASSUMPTIONS), {"1": "1/2", "-1": "1/3"})


def test_an_irrational_tie_is_decided():
    tuned = Instance({"T": "2", "eta(t)": "1/sqrt(T)"})
    assert tuned.check(formulas(tuned="sum(eta(t)**2, t, 1, T) == 1")) is None
    with pytest.raises(InstanceError):
        tuned.check(formulas(strict="sum(eta(t)**2, t, 1, T) < 1"))


def proved(definitions, seconds=60, **texts):
    instance = with_proofs(Instance(definitions), formulas(**texts), seconds=seconds)
    instance.check(formulas(**texts))
    return instance


def test_what_holds_at_every_time_and_point_is_proved_and_never_just_sampled():
    endless = {name: ASSUMPTIONS[name] for name in ("convex", "steps", "update", "unbiased")}
    instance = proved(SGD | {"x(t)": "if(t <= 1, u/2, proj(x(t-1) - eta(t-1)*g(t-1)))"}, **endless)
    assert len(instance.proofs) == 4
    for key in instance.proofs:
        others = {each: proof for each, proof in instance.proofs.items() if each != key}
        with pytest.raises(InstanceError, match="not proved to meet"):
            Instance(instance.definitions, proofs=others).check(formulas(**endless))


@pytest.mark.parametrize(
    ("definitions", "formula", "control"),
    [
        ({"eta(t)": "1000 - t"}, "forall t: t >= 1 => eta(t) > 0", "forall t: 1 <= t <= 999 => eta(t) > 0"),
        ({"F(y)": "norm(y)"}, "forall y: F(y) <= 1000", "forall y: F(y) >= 0"),
        (
            {"g(t)": "[seed(t) + max(0, t - 50)]"},
            "forall t: t >= 1 => surely(E[g(t) | t - 1] == 0)",
            "forall t: t <= 50 => surely(E[g(t) | t - 1] == 0)",
        ),
        (
            {"g(t)": "[seed(if(t < 50, t, t + 1))]"},
            "forall t: surely(norm(g(t)) <= 1)",
            "forall t: 1 <= t <= 49 => surely(norm(g(t)) <= 1)",
        ),
    ],
    ids=["late", "far", "biased late", "looks ahead late"],
)
def test_an_instance_that_fails_off_the_grid_leaves_an_obligation_that_is_not_proved(
    definitions, formula, control
):
    check_on_a_grid(definitions, formulas(assumed=formula))
    ((_, obligation),) = Instance(definitions).obligations(formulas(assumed=formula))
    assert prove(obligation, seconds=inf, trust_z3=False, steps=100) is None
    proved(definitions, assumed=control)


@pytest.mark.parametrize(
    "body", ["eta(t) + 1", "eta(t + 1) + 1", "eta(t - 1) + eta(t + 1)", "sum(eta(t - 1), t, 1, 3)"]
)
def test_a_recursion_that_may_have_no_solution_is_no_premise(body):
    with pytest.raises(InstanceError, match=r"defined from t - 1 or before|without end"):
        Instance({"eta(t)": body}).obligations(formulas(anything="forall t: eta(t) > eta(t)"))


def test_a_gap_in_a_definition_makes_no_premise_false():
    both = formulas(up="eta(0) >= 0 => false", down="eta(0) < 0 => false")
    with pytest.raises(InstanceError, match="not a number"):
        Instance({"eta(t)": "1/t"}).check(both)


def test_a_range_is_read_only_from_premises_about_the_same_variable():
    shadowed = "forall t: forall t: 1 <= t <= 2 => eta(t) > 0"
    chained = "forall t: forall T: 1 <= t <= T <= 3 => eta(t) <= eta(T)"
    assert Instance({"eta(t)": "t"}).obligations(formulas(chained=chained)) == []
    assert len(Instance({"eta(t)": "t"}).obligations(formulas(shadowed=shadowed))) == 1


PLANE = {"u": "[1, 0]", "v": "[0, 1]", "F(y)": "inner(y, u)**2 + inner(y, v)**2"}
HALVING = {"g(t)": "if(t <= 1, u, g(t - 1)/2 + seed(t)*u)", "u": "[1]"}


@pytest.mark.parametrize(
    ("definitions", "true", "false"),
    [
        (PLANE, "forall y: F(y) == norm(y)**2", "forall y, z: inner(y, z)**2 == F(y)*F(z)"),
        (
            PLANE | {"grad(y)": "inner(y, u)*u"},
            "forall y: norm(grad(y))**2 <= F(y)",
            "forall y: grad(y) == y",
        ),
        (
            PLANE | {"grad(y)": "inner(y, u)*u + (inner(y, v) + 1)*v"},
            "forall y: grad(y) != y",
            "forall y: grad(y) != grad(2*y)",
        ),
        (
            HALVING,
            "forall t: t >= 1 => surely(E[g(t + 1) | t] == g(t)/2)",
            "forall t: t >= 0 => surely(E[g(t + 1) | t] == g(t)/2)",
        ),
        (
            HALVING,
            "forall t: t >= 1 => surely(E[g(t + 2) | t] == g(t)/4)",
            "forall t: t >= 1 => surely(E[g(t + 2) | t] == g(t + 1)/2)",
        ),
    ],
    ids=["not on a line", "each coordinate", "some coordinate", "first term", "two steps"],
)
def test_an_obligation_says_what_the_formula_says(definitions, true, false):
    ((_, obligation),) = Instance(definitions).obligations(formulas(assumed=false))
    with pytest.raises(Stuck):
        by_pieces(Goal(Algebra(), obligation))
    proved(definitions, assumed=true)


def test_a_circle_through_a_recursion_is_no_premise():
    circle = {"g(t)": "x(t + 1)", "x(t)": "if(t <= 1, u, x(t - 1) + g(t - 1))", "u": "[1]"}
    with pytest.raises(InstanceError, match=r"defined from t - 1 or before|without end"):
        Instance(circle).obligations(formulas(anything="forall t: surely(norm(g(t) + x(t)) < 0)"))
