"""The general methods, each alone: on a claim that it must prove, and a false neighbour that it must not.

The search gets only that tactic, those that it hands its subgoals to, and the ones of depth 0.
"""

from itertools import count
from math import inf

import pytest

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.definedness import defined_and_true
from proofs_checks.kernel.facts import Step, derive, walk
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.parser import read_claim
from proofs_checks.search import prover
from proofs_checks.search.counterexample import Hunt
from proofs_checks.search.engine.state import Budget, Kind, Move, Search, State, Tactic
from proofs_checks.search.engine.strategy import ready, solve
from proofs_checks.search.forms.samples import may_hold
from proofs_checks.search.tactics.catalogue import TACTICS
from proofs_checks.verify.solver import certify

ABC = "a > 0; b > 0; c > 0"
DIFFERENCES, SQUARES = "substitute differences", "sum of squares"
FACTORS = "factorise, combine briefly, compare the sides, expand at bounds, square out a root, slide"
SUMS = f"estimate sums, {FACTORS}"
# The tactics, a true claim, its assumptions, and the replacement that makes it false.
CASES = [
    (DIFFERENCES, "a**3 + b**3 + c**3 + 6*a*b*c >= (a+b+c)*(a*b+b*c+c*a)", ABC, "6*", "5*"),
    (DIFFERENCES, "a*b**2 + b*c**2 + c*a**2 + a*b*c <= 4", f"{ABC}; a + b + c == 3", "4", "3.99"),
    (DIFFERENCES, "a**3 + b**3 < 3*a*b + 1.001", "0 <= a <= 1; 0 <= b <= 1", "1.001", "1"),
    (SQUARES, "(a**2 + b**2 + c**2)**2 >= 3*(a**3*b + b**3*c + c**3*a)", "", "3*(", "3.01*("),
    (SQUARES, "a**4*b**2 + a**2*b**4 + 1 >= 3*a**2*b**2", "", "+ 1", "+ 0.99"),
    (SQUARES, "a*b + b*c < 0.71", "a**2 + b**2 + c**2 == 1", "0.71", "0.7"),
    (SQUARES, "norm(u-v)**2 <= 4*norm(u-w)**2 + 4*norm(w-z)**2 + 2*norm(z-v)**2", "", "2*norm", "1.9*norm"),
    (f"homogenise, {DIFFERENCES}", "a + b + c >= 3", f"{ABC}; a*b*c == 1", "3", "3.01"),
    (f"homogenise, {DIFFERENCES}", "(a+b+c)**2 >= 9", f"{ABC}; a*b + b*c + c*a == 3", "9", "9.01"),
    (f"power means, {FACTORS}", "a**p + b**p + c**p >= 3*((a+b+c)/3)**p", f"{ABC}; p >= 1", "3*", "3.1*"),
    (f"power means, {FACTORS}", "a**p + b**p + c**p >= (a+b+c)**p", f"{ABC}; 0 < p <= 1", "(a+", "(2*a+"),
    (
        f"power means, {DIFFERENCES}, {FACTORS}",
        "a/sqrt(a**2 + 8*b*c) + b/sqrt(b**2 + 8*c*a) + c/sqrt(c**2 + 8*a*b) >= 1",
        *(ABC, "8*a", "9*a"),
    ),
    (
        "geometric means",
        "a**p*b**q*c**(1-p-q) <= p*a + q*b + (1-p-q)*c",
        *(f"{ABC}; p > 0; q > 0; p + q < 1", "q*b", "p*b"),
    ),
    (
        "Hölder",
        "a*b + b*c <= (a**p + b**p)**(1/p)*(b**q + c**q)**(1/q)",
        f"{ABC}; p > 1; q == p/(p-1)",
        "a*b",
        "2*a*b",
    ),
    (
        f"tangent lines, {FACTORS}",
        "a*log(a) + b*log(b) + c*log(c) >= 0",
        f"{ABC}; a+b+c == 3",
        ">= 0",
        ">= 0.01",
    ),
    ("enclose on a box", "abs(exp(x) - 1 - x - x**2/2 - x**3/6) <= 0.0000043", "abs(x) <= 0.1", "43", "42"),
    ("enclose on a box", "a*exp(x) + b <= 4", "0 <= x <= 1; a**2 + b**2 == 1", "4", "2.8"),
    (
        "factorise, differentiate at a tie, angle identities",
        *("sin(x) > x*cos(x/sqrt(3))", "0 < x <= 2", "sqrt(3)", "sqrt(3.1)"),
    ),
    (
        "factorise, differentiate in a tail, enclose a factor on a box",
        "exp(x) >= x**5/22",
        "x >= 0",
        "22",
        "21",
    ),
    (SUMS, "sum(1/(k*(k + 3)), k, 1, n) < 11/18", "n >= 1", "11/18", "3/5"),
    (f"{SUMS}, try each integer", "sum(1/k**3, k, 1, n) <= 1.23", "n >= 1", "1.23", "1.2"),
    (
        f"Chebyshev, {SUMS}",
        "sum(b**(n-k)/sqrt(k), k, 1, n) <= 2/((1-b)*sqrt(n))",
        "0 < b < 1; n >= 1",
        "2/",
        "1/",
    ),
    (f"split a convolution, {SUMS}", "sum(1/sqrt(k*(n+1-k)), k, 1, n) <= 4", "n >= 1", "4", "3"),
    (
        "pair the terms of a sum, angle identities",
        "sum(cos(pi*k/n), k, 0, n - 1) == 1",
        "n >= 1",
        "== 1",
        "== 0",
    ),
    (
        "pair the terms of a sum, angle identities",
        "sum(cos(pi*(k-1/2)/n), k, 1, n) == 0",
        "n >= 1",
        "1/2",
        "1",
    ),
    (
        f"product as a sum, {SUMS}, try each integer",
        "prod(1 + 1/3**k, k, 1, n) < 1.7",
        "n >= 1",
        "1.7",
        "1.5",
    ),
    (f"{SUMS}, parity", "sum((-1)**k*r**k, k, 0, n) <= 1", "0 < r < 1; n >= 0", "<= 1", "<= 0.9"),
    (
        "split into waves, estimate sums, angle identities, combine briefly",
        *("sum(sin(pi*k/n)**2, k, 1, n) == n/2", "n >= 2", "n/2", "(n + 1)/2"),
    ),
    (
        "product as Gamma, Gamma identities, combine briefly",
        *("prod(4*k**2/(4*k**2 - 1), k, 1, n) < pi/2", "n >= 1", "pi/2", "3/2"),
    ),
    (
        f"differentiate a remainder, Gamma identities, {SUMS}",
        *("1 + sum(x**k/k!, k, 1, n) <= exp(x)", "x >= 0; n >= 1", "exp(x)", "exp(0.99*x)"),
    ),
    (f"bound a logarithm, {FACTORS}", "log(x)**3 <= 1400*x**0.1", "x >= 1", "1400", "1300"),
    (FACTORS + ", cases in a hypothesis", "x >= a**(1/p)", "x**p >= a; 0 < p < 1; a > 0", "x >=", "x >"),
    (
        "combine triangle inequalities",
        "norm(u+v) + norm(v+w) + norm(w+u) <= norm(u) + norm(v) + norm(w) + norm(u+v+w)",
        *("", "norm(u+v+w)", "0.9*norm(u+v+w)"),
    ),
    (
        f"by symmetry, power means, {FACTORS}",
        *("abs(a+b)**p + abs(a-b)**p <= 2*(abs(a)**p + abs(b)**p)", "1 <= p <= 2", "2*(", "1.9*("),
    ),
    (f"bound Gamma, {FACTORS}", "gamma(x) >= 1/x", "1 <= x <= 2", "1/x", "1/x**0.1"),
    (
        f"undo an outer power, power means, {FACTORS}",
        *("(a**p + b**p + c**p)**(1/p) <= a + b + c", f"{ABC}; p >= 1", "<= a", "<= a/2"),
    ),
]
SEQUENCES = [
    ("Chebyshev", "n*sum(f(k)*g(k), k, 1, n) >= sum(f(k), k, 1, n)*sum(g(k), k, 1, n)", ">=", "<="),
    (f"Hölder for sums, {FACTORS}", "sum(f(k), k, 1, n)**2 <= n*sum(f(k)**2, k, 1, n)", "n*", ""),
]
cases = pytest.mark.parametrize(
    ("names", "statement", "assumptions", "true", "false"), CASES, ids=[c[0].split(",")[0] for c in CASES]
)


def read(statement, assumptions):
    vectors = "u v w z" if "norm" in statement else ""
    return read_claim(statement, filter(None, assumptions.split(";")), vectors, "n" * (", n" in statement))


def is_proved(claim, names, steps, monkeypatch):
    names = set(names.split(", "))
    assert names <= {tactic.name for tactic in TACTICS}
    chosen = [t for t in TACTICS if t.name in names or (t.depth <= 0 and t.kind != Kind.FACTOR)]
    monkeypatch.setattr(prover, "TACTICS", chosen)
    formula = defined_and_true(claim.formula)
    step = prover.prove(formula, seconds=inf, trust_z3=False, steps=steps)
    return step is not None and derive(formula, step).trusts == ()


@cases
def test_a_method_proves_its_claim(names, statement, assumptions, true, false, monkeypatch):
    assert is_proved(read(statement, assumptions), names, 10_000, monkeypatch)


@cases
def test_a_method_does_not_prove_a_false_neighbour(names, statement, assumptions, true, false, monkeypatch):
    neighbour = read(statement.replace(true, false), assumptions)
    assert Hunt(neighbour).run(rounds=100, polish=False).finding.status == "refuted"
    assert not is_proved(neighbour, names, 20, monkeypatch)


@pytest.mark.parametrize(("names", "statement", "true", "false"), SEQUENCES, ids=["Chebyshev", "Hölder"])
def test_sums_of_unknown_sequences(names, statement, true, false, monkeypatch):
    given = "n >= 1" + "; forall i, j: (f(i) - f(j))*(g(i) - g(j)) >= 0" * ("g(" in statement)
    assert is_proved(read(statement, given), names, 10_000, monkeypatch)
    assert not is_proved(read(statement.replace(true, false), given), names, 20, monkeypatch)


def test_z3_is_asked_early_but_its_proof_is_kept_only_if_no_other_is_found(monkeypatch):
    formula = defined_and_true(read("a + b + c >= 3", f"{ABC}; a*b*c == 1").formula)
    assert derive(formula, prover.prove(formula, seconds=inf, steps=10_000)).trusts == ()
    monkeypatch.setattr(prover, "TACTICS", [])
    assert certify(formula, prover.prove(formula, seconds=inf, steps=10_000)).trusts == ("z3",)


def test_a_gamble_that_spends_its_share_leaves_the_rest_of_the_budget():
    def endless(goal, search):
        yield Move(lambda search: [search.tick() for _ in count()])

    def at_once(goal, search):
        yield Move(lambda search: Step("found"))

    tactics = [Tactic("endless", endless, Kind.ANY, is_gamble=True), Tactic("at once", at_once, Kind.ANY)]
    search = Search(State(solve, tactics, Budget(inf, steps=101)), depth=0)
    assert search(Goal(Algebra(), read("a > 0", "").links[0])) == Step("found")
    assert 50 < search.state.budget.steps < 70


def test_a_glance_pauses_without_loss_and_stops_when_it_is_told():
    formula = defined_and_true(read("log(1 + x) >= x - x**2/2", "x >= 0").formula)
    steps = count()
    assert certify(formula, prover.Prover(formula, ()).glance(inf, lambda: next(steps) >= 0))
    left = count(next(steps) // 2, -1)
    stopped = prover.Prover(formula, ())
    assert stopped.glance(inf, lambda: next(left) > 0) is None
    assert certify(formula, stopped.search(inf, trust_z3=False))


@pytest.mark.parametrize(
    ("statement", "assume"),
    [("a/b + b/c + c/a >= BOUND*3", ABC), ("a*b + b*c + c*a <= 1/(3*BOUND)", f"{ABC}; a + b + c == 1")],
)
def test_the_samples_drop_a_goal_that_fails_only_where_the_variables_are_equal(statement, assume):
    def is_kept(bound):
        claim = read(statement.replace("BOUND", bound), assume)
        goal = Goal(Algebra().assuming(*claim.assumptions), claim.links[0])
        return may_hold(ready(goal, Search(State(solve, TACTICS, Budget(inf)), depth=0)).goal)

    assert is_kept("1") and not is_kept("1.000001")


def test_the_cases_of_a_logarithm_are_those_of_its_argument():
    formula = defined_and_true(read("abs(log(x))*abs(x - 1) == log(x)*(x - 1)", "x > 0").formula)
    steps = walk(Goal(Algebra(), formula), prover.prove(formula, seconds=inf, trust_z3=False))
    assert [str(step.args[0]) for _, step in steps if step.rule == "cases"] == ["x - 1 > 0"]
