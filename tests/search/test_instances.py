import pytest

from proofs_checks.checking.results import Result
from proofs_checks.checking.settling import Outcome
from proofs_checks.language.proof_files import parse_document
from proofs_checks.search.instances.finder import Finder
from proofs_checks.search.instances.proving import with_proofs
from proofs_checks.verify.instances import Instance
from proofs_checks.verify.verdicts import Checker, example_demands, witness_demands
from proofs_checks.verify.worlds import InstanceError
from tests.search.random_documents import SLIPS, lines_of

SGD = """
Assume F is L-smooth.
Assume F(y) >= Fmin for all y.
Assume L = 1 and eta = 1/2.
For t >= 1:
  Draw g_t.
  Assume E_t[g_t] = ∇F(x_t) and E_t[|g_t - ∇F(x_t)|^2] <= 1.
  Let x_{t+1} = x_t - eta*g_t.
"""
PROJECTED = """
Assume X is a closed convex set.
Assume F is 1-strongly convex.
Assume x_1 in X and G > 0.
For t >= 1:
  Draw g_t.
  Assume E_t[g_t] = ∇F(x_t) and E_t[|g_t|^2] <= G^2.
  Let x_{t+1} = proj_X(x_t - g_t/t).
"""
FALSE = {
    "a bound that needs an invariant": PROJECTED + "|x_{t+1}| <= |x_t| for t >= 1",
    "a variance from a lower moment": "Draw X.\nAssume E[|X|^(3/2)] <= 1.\nE[X^2] <= 3",
    "names drawn together": "Draw X, Y.\nAssume |X| <= 1 and |Y| <= 1.\nE[X*Y] = E[X]*E[Y]",
    "an inequality as a recursion": "Assume a_{t+1} <= a_t/2 + 1 for t >= 1.\na_t <= a_1 for t >= 1",
    "a mean in a recursion": """Let V_0 = 0.
For t >= 1:
  Draw X_t.
  Assume E_t[X_t] = 0 and |X_t| <= 1.
  Let V_t = V_{t-1} + E_t[X_t^2].
V_t <= 1 for t >= 1""",
    "a process that rests on its past": """For t >= 0:
  Draw V_t.
  Assume E_{t+1}[V_{t+1}] = V_t/2.
V_{t+1} <= V_t/2 for t >= 0""",
    "two steps of memory": """Assume F is convex.
For t >= 1:
  Draw g_t.
  Assume E_t[g_t] = ∇F(2*x_t - x_{t-1}).
  Let x_{t+1} = 2*x_t - x_{t-1} - g_t.
g_t = E_t[g_t] for t >= 1""",
    "a first term that another sequence gives": """Let z_0 = x_0.
For t >= 0:
  Let x_{t+1} = (x_t + z_t)/2.
  Let z_{t+1} = z_t - x_t.
z_1 = x_1""",
    "two sequences that define each other": """Assume F is L-smooth.
For t >= 0:
  Let x_{t+1} = y_t - ∇F(y_t).
  Let y_{t+1} = 2*x_{t+1} - x_t.
F(y_t) <= F(x_t) for t >= 0""",
    "a division by a recursion": """Let a_0 = 1.
For t >= 0:
  Let a_{t+1} = (1 + sqrt(1 + 4*a_t^2))/2.
  Let x_{t+1} = x_t/a_{t+1}.
x_1 >= x_0/2""",
    "an implicit step": """Assume F is convex.
Assume x_{t+1} = x_t - ∇F(x_{t+1}) for t >= 0.
<∇F(x_2), x_0 - x_1> <= |∇F(x_2)|^2""",
    "an inexact gradient": """Assume F is 1-strongly convex.
For t >= 0:
  Assume |d_t - ∇F(x_t)| <= |∇F(x_t)|/2.
  Let x_{t+1} = x_t - d_t/2.
|d_t| <= |∇F(x_t)| for t >= 0""",
    "two sets that pull apart": """Assume A is a closed convex set.
Assume B is a closed convex set.
Assume z in A and z in B.
<y - proj_A(y), y - proj_B(y)> >= 0""",
    "the plane": "Assume F is convex.\n|<∇F(y), y>| = |∇F(y)|*|y| for all y",
    "a gradient by another name": """Assume f(z) >= f(y) + d(y)*(z - y) + (z - y)^2 for all y, z.
f(a) <= f(0) + d(0)*a""",
    "an unknown function": "Assume h(y) >= 0 for all y.\nh(a + b) <= h(a) + h(b)",
    "an exponential": "Assume h(y + z) = h(y)*h(z) for all y, z.\nh(a) <= 1",
    "a logarithm": "Assume h(y*z) = h(y) + h(z) for all y, z with y > 0 and z > 0.\nh(4) <= h(2)",
    "a fine constant": "Assume F is convex.\nAssume a > 0.\nlog(a) <= 0.36787*a",
}


def told(line, witness):
    judgement = Checker({line: witness.written("witness")}).judge(line)
    return Result(statement="", line=1).with_outcome(Outcome(judgement=judgement, sentence=line))


def refutation(text):
    line = parse_document(text).goals[-1]
    return told(line, Finder(line).witness(steps=600))


@pytest.mark.parametrize("kind", FALSE)
def test_a_false_line_is_refuted(kind):
    assert refutation(FALSE[kind]).verdict == "refuted"


def test_a_line_without_a_value_is_undefined():
    assert refutation("Draw X.\nAssume 0 <= X <= 1.\nE[X/X] <= 1").verdict == "undefined"


@pytest.mark.parametrize(
    "text",
    [
        SGD + "E_t[F(x_{t+1})] <= F(x_t) + 1/8 for t >= 1",
        # On any range that floats try, a parabola would pass for a Lipschitz function.
        "Assume F is convex and G-Lipschitz.\nF(y) - F(0*y) <= G*|y| for all y",
        # With no class, ∇F is the true gradient.
        "Assume F(y) = |y|^2/2 for all y.\n∇F(y) = y",
        "Assume F(y) >= F(x_star) for all y.\n∇F(x_star) = 0",
    ],
)
def test_a_true_line_has_no_witness(text):
    assert Finder(parse_document(text).goals[-1]).witness(steps=40) is None


@pytest.mark.parametrize("name", ["nesterov", "error-feedback", "online", "rmsprop", "supermartingale"])
def test_the_assumptions_have_an_example(name):
    line = lines_of(SLIPS / f"{name}.proof", slips=False)[-1]
    assert Finder(line).example(steps=100).check(example_demands(line)[0]) is None


def _never_stationary(step, setting=""):
    return parse_document(f"""Assume F is 1-strongly convex.
Assume F(x_star) <= F(y) for all y.
{setting}
For t >= 0:
  Assume |∇F(x_t)| > 0.
  Let x_{{t+1}} = x_t - {step}*∇F(x_t).
F(x_t) > F(x_star) for t >= 0""").goals[-1]


@pytest.mark.parametrize("step", ["(F(x_t) - F(x_star))/|∇F(x_t)|^2", "(1/|∇F(x_t)|)", "(3/2)"])
def test_gradients_that_never_vanish_have_an_example(step):
    line = _never_stationary(step)
    assert Finder(line).example(steps=100).check(example_demands(line)[0]) is None


def test_gradients_that_vanish_late_have_no_example():
    setting = "Assume F is 1-smooth.\nAssume |x_0 - x_star| = 100."
    line = _never_stationary("(1/|∇F(x_t)|)", setting)
    values = {"t": "0", "x_star": ("0",), "e1": ("1",), "F(y)": "norm(y)**2/2", "∇F(y)": "y"}
    instance = Instance(values | {"x(t)": "if(t >= 1, x(t - 1) - x(t - 1)/norm(x(t - 1)), 100*e1)"})
    with pytest.raises(InstanceError, match="no proof was found"):
        with_proofs(instance, example_demands(line)[0])


def test_assumptions_that_contradict_each_other_late_have_no_example():
    line = parse_document("Assume 0 <= a_{t+1} <= a_t - 1/1000000 for t >= 1.\na_1 < 0").goals[-1]
    assert Finder(line).example(steps=15) is None


def test_a_counterexample_is_told_in_the_notation_of_the_author():
    line = parse_document(SGD + "F(x_{t+1}) <= F(x_t) for t >= 1").goals[-1]
    values = {"t": "1", "L": "1", "eta": "1/2", "Fmin": "0", "x_1": ("0",), "e1": ("1",)}
    symbols = {
        "F(y)": "inner(y, e1)**2/2",
        "∇F(y)": "inner(y, e1)*e1",
        "g(t)": "∇F(x(t)) + if(seed(t) == 1, -2*e1, e1/2)",
        "x(t)": "if(t >= 2, x(t - 1) - eta*g(t - 1), x_1)",
    }
    instance = Instance(values | symbols, {"1": "1/5", "2": "4/5"})
    result = told(line, with_proofs(instance, witness_demands(line)[0]))
    assert [*result.findings()] == [
        "F(y) = y**2/2",
        "∇F(y) = y",
        "g_t = ∇F(x_t) - 2 or ∇F(x_t) + 0.5, with probabilities 1/5 and 4/5, drawn afresh at each step",
        "at Fmin = 0, L = 1, eta = 1/2, t = 1, x_1 = [0]",
        "on the path where g_1 = [1/2]",
        "the left side is 1/32 and the right side is 0",
    ]
    assert result.to_json()["instance"]["F(y)"] == "y**2/2"


def test_names_that_are_drawn_together_are_told_together():
    line = parse_document("Draw X, Y.\nE[X*Y] = E[X]*E[Y]").goals[-1]
    result = told(line, Instance({"X": "seed(0)", "Y": "1 - seed(0)"}))
    assert result.witness == {"(X, Y)": "(-1, 2) or (1, 0), with probabilities 1/2 and 1/2"}
