"""The prover for the lines of a document. No clock steers these searches."""

from math import comb, inf
from pathlib import Path

import pytest

from proofs_checks.checking.documents import LIBRARY
from proofs_checks.kernel.certificate import encode
from proofs_checks.language.proof_files import parse_document, read_document
from proofs_checks.search.documents import prover
from proofs_checks.search.documents.facts.reading import plain_form
from proofs_checks.search.documents.linear import inequalities
from proofs_checks.search.documents.linear.offers import expanded
from proofs_checks.search.sentences import as_hinted
from proofs_checks.verify.premises import write_use
from proofs_checks.verify.verdicts import Checker

REFERENCE = Path(__file__).parent.parent / "reference"


@pytest.fixture(autouse=True)
def first_round_only(monkeypatch):
    monkeypatch.setattr(prover, "ROUNDS", prover.ROUNDS[:1])
    monkeypatch.setattr(prover, "HINTED", ())
    monkeypatch.setattr(inequalities, "PATIENT_STEPS", 0)


def judged(sentence):
    """What the kernel makes of the proof that is found, or None without one."""
    if (found := prover.LineProver(sentence, Checker({})).search(inf)) is None:
        return None
    evidence = {"proof": encode(found[0]), "uses": [write_use(use) for use in found[1]]}
    return Checker({sentence: evidence}).judge_proof(sentence)


def line(file, number):
    return next(goal for goal in read_document(REFERENCE / f"{file}.proof").goals if goal.span.line == number)


@pytest.mark.parametrize(
    ("file", "number"),
    [
        pytest.param("proofs/pl-sgd", 16, id="conditional mean"),
        pytest.param("proofs/pl-sgd", 12, id="unrolling"),
        pytest.param("proofs/smooth-nonconvex-sgd", 20, id="telescoping"),
        pytest.param("proofs/smooth-nonconvex-sgd", 22, id="minimum"),
        pytest.param("proofs/normalised-sgd", 26, id="lower moment"),
        pytest.param("proofs/projected-subgradient", 18, id="projection"),
        pytest.param("proofs/facts", 7, id="Jensen"),
        pytest.param("proofs/facts", 28, id="Chebyshev"),
        pytest.param("proofs/facts", 87, id="union bound"),
        pytest.param("fresh_proofs/error-feedback", 14, id="Young"),
    ],
)
def test_a_routine_move_is_made_unasked(file, number):
    assert judged(line(file, number)).is_derived


@pytest.mark.parametrize(("file", "number"), [("pl-sgd-flawed", 17), ("facts", 17)])
def test_a_slip_gets_no_proof(file, number):
    assert judged(line(f"proofs/{file}", number)) is None


def test_a_line_needs_only_the_lines_that_its_proof_uses():
    text = """
Assume a_t <= b_t for t >= 1.
Theorem (sum). a_1 + c_1 <= b_1 + 1.
Proof.
(idle) d_t <= 2 for t >= 1
(used) c_t <= 1 for t >= 1
QED
"""
    assert judged(parse_document(text).goals[-1]).needs == ("used",)


@pytest.mark.parametrize(("moment", "is_proved"), [("E[X^2] <= 1", True), ("E[abs(X)] <= 1", False)])
def test_a_variance_cancels_only_if_it_is_finite(moment, is_proved):
    text = f"Draw X.\nAssume {moment}.\nTheorem (split). E[(X + 1)^2] - E[X^2] = 2*E[X] + 1."
    assert (judged(parse_document(text).goals[-1]) is not None) == is_proved


@pytest.mark.parametrize(
    ("point", "is_inside"),
    [("w*y + (1 - w)*x_1", True), ("(1/S)*sum_{t=1}^T a_t*x_t", True), ("sum_{t=1}^T a_t*x_t", False)],
)
def test_a_convex_combination_lies_in_the_set(point, is_inside):
    text = f"""
Assume X is a closed convex set.
Assume T >= 1 and y in X and 0 <= w <= 1.
Assume x_t in X and a_t >= 0 for t = 1..T.
Let S = sum_{{t=1}}^T a_t.
Assume S > 0.
{point} in X
"""
    judgement = judged(parse_document(text).goals[0])
    assert judgement.is_derived if is_inside else judgement is None


def test_a_line_may_be_an_earlier_one_at_any_values():
    text = "Assume a >= (1 - w)*c for all w with 0 < w <= 1.\nAssume b > 0.\na >= (1 - 1/(1 + b^3))*c"
    assert judged(parse_document(text).goals[0]).is_derived


@pytest.mark.parametrize(("sign", "is_absurd"), [("<", True), ("<=", False)])
def test_a_case_may_be_shown_impossible(sign, is_absurd):
    text = f"""
Assume h(y) <= k(y) for all y.
If h(u) > 0:
  k(u) {sign} h(u)
  h(u) <= 0
"""
    assert (judged(parse_document(text).goals[-1]) is not None) == is_absurd


def test_a_fact_of_two_points_may_be_taken_at_one():
    text = "Vectors u.\nAssume m(y, z) >= <y, z> for all y, z.\nm(u, u) >= <u, u>"
    assert judged(parse_document(text).goals[0]).is_derived


def test_a_plain_set_has_members_and_no_projection():
    text = "Sets X.\nAssume |y| <= 1 for all y with y in X.\nAssume u in X.\n|u| <= 2\nproj_X(u) in X"
    document = parse_document(text)
    assert judged(document.goals[0]).is_derived and "X: set" in document.reading
    assert [fault.span.line for fault in document.faults] == [5]


@pytest.mark.parametrize(("hint", "names"), [("by (cap)", {"range", "cap"}), ("by (far)", {"range", "far"})])
def test_the_tactics_get_the_lines_that_a_hint_names_and_the_ranges(hint, names):
    text = f"""
Assume (range) 1 < p <= 2 and G > 0 and c > 0.
Assume (far) c^p <= 1/G.
(cap) min(G, c) <= G
min(G, c)^p <= G^p {hint}
"""
    assert {use.sentence.name for use in as_hinted(parse_document(text).goals[-1])} == names


@pytest.mark.parametrize(("bound", "is_true"), [("0", True), ("1", False)])
def test_cited_lines_may_tell_apart_cases_of_the_parameters(bound, is_true):
    text = f"""
Assume h(y) = y - c for all y with y > c.
Assume h(y) = c - y for all y with y <= c.
For all y:
  If y > c:
    (above) h(y) >= 0
  Otherwise:
    (below) h(y) >= 0
  h(y) >= {bound}   by (above) and (below)
"""
    assert (judged(parse_document(text).goals[-1]) is not None) == is_true


RECURSION = "Assume 0 <= q < 1.\nAssume a_{t+1} <= q*a_t + b_t for t >= 0.\n"
ORACLE = """Vectors G.
For t >= 0:
  Draw xi_t.
  Assume E_t[|G(y, xi_t)|^2] <= |y|^2 for all y.
  Let x_{t+1} = x_t - G(x_t, xi_t).
"""
# Each is a document whose last line holds with the first of two texts in it, and fails with the second.
SET = """Assume X is a closed convex set.
Assume x_0 in X and x_star in X.
Let x_{k+1} = proj_X(x_k - g_k) for k >= 0.
"""
STEPS = "Assume T >= 1 and 0 <= d_t <= D and 0 < eta_{t+1} <= eta_t for t >= 1.\n"
MOVES = {
    "unrolling into a geometric sum whose ratio may be 0 or 1": (
        "Assume 0 <= q <= 1.\nAssume a_{t+1} <= q*a_t + c for t >= 0.\n"
        "a_T <= q^T*a_0 + c*sum_{j=0}^{@} q^j for T >= 1",
        ("T-1", "T"),
    ),
    "a geometric sum read backwards": (
        "Assume 0 <= q <= 1 and T >= 1.\nsum_{t=1}^T q^(T-t) = sum_{j=@}^{T-1} q^j",
        ("0", "1"),
    ),
    "a mean inside a square, beside what is copied": (
        "Draw X.\nAssume 0 <= X <= 1.\na_1 + (E[X] + E[1 - X^2])^2 <= a_1 + @^2",
        ("2", "1"),
    ),
    "an adaptive step as a factor of both sides": (
        "Vectors g.\nAssume c > 0 and |g|^2 <= 2*d_1.\nLet s = c/max(c, |g|).\n"
        "r_1 - 2*s*d_1 + s^2*|g|^2 <= r_1 - 2*s*(1 - @*s)*d_1",
        ("1", "0.5"),
    ),
    "an iterate that is its own projection": (SET + "proj_X(@) = @ for k >= 0", ("x_k", "g_k")),
    "a projection against a variational inequality": (
        SET + "Assume <m, y - x_star> >= 0 for all y with y in X.\n"
        "|proj_X(v) - x_star|^2 <= |v - x_star @ m|^2",
        ("+", "-"),
    ),
    "the square of a least term": (
        "Assume T >= 1 and a_t @ 0 for t >= 1.\n(min_{t=1}^T a_t)^2 <= (1/T)*sum_{t=1}^T a_t^2",
        (">=", "<="),
    ),
    "summation by parts": (STEPS + "sum_{t=1}^T (d_t - d_{t+1})/eta_t <= D/eta_@", ("T", "1")),
    "a weighted sum, and a bound on what it brings in": (
        STEPS + "Assume r_t <= eta_t*d_t for t >= 1.\nsum_{t=1}^T eta_t*r_t <= D*sum_{t=1}^T eta_t^@",
        ("2", "3"),
    ),
    "the mean of a running sum at its last step": (
        "Vectors u.\nFor t >= 1:\n  Draw u_t.\n  Assume E_t[u_t] = 0 and E_t[|u_t|^2] <= 1.\n"
        "E_t[|sum_{s=1}^t u_s|^2] = |sum_{s=1}^{t-1} u_s|^2 + @*E_t[|u_t|^2] for t >= 1",
        ("1", "2"),
    ),
    "Young's inequality after a bound on a difference": (
        "Vectors u, v, w.\nAssume b > 0 and |u - v| <= c*|w|.\n|u|^2 <= (1 + b)*|v|^2 + (@ + 1/b)*c^2*|w|^2",
        ("1", "0.5"),
    ),
    "a first moment from a variance": (
        "Vectors g, m.\nDraw g.\nAssume s >= 0 and E[|g - m|^2] <= s^2.\nE[|g|] <= |m| + @*s",
        ("1", "0.5"),
    ),
    "two sums with a factor, term by term": (
        "Assume T >= 1 and t*a_t - (t - 1)*a_{t-1} <= c for t >= 1.\n"
        "(1/T)*sum_{t=1}^T (t*a_t - (t - 1)*a_{t-1}) <= (1/T)*sum_{t=1}^T @",
        ("c", "c/t"),
    ),
    "an exponent that is only bounded above": ("Draw X.\nE[exp(@(X, 1))] < inf", ("min", "max")),
    "unrolling with a factor that may be 0": (
        RECURSION + "a_T <= q^T*a_0 + sum_{t=0}^{T-1} q^(T - @ - t)*b_t for T >= 1   by unrolling",
        ("1", "0"),
    ),
    "a random point that is known": (ORACLE + "E_t[|G(x_@, xi_t)|^2] <= |x_@|^2 for t >= 0", ("t", "{t+1}")),
    "a complement": ("Draw X.\nAssume P[X >= c] <= delta.\nP[X < c] >= 1 - @", ("delta", "delta/2")),
    "where a maximum is attained": (
        "Assume T >= 1.\nexp(max_{t=1}^T a_t) <= @*sum_{t=1}^T exp(a_t)",
        ("1", "(1/T)"),
    ),
    "Cauchy-Schwarz for means": (
        "Draw X, Y.\nAssume E[X^2] <= 1 and E[Y^2] <= 1.\nE[X*Y]^2 <= @*E[X^2]*E[Y^2]",
        ("1", "0.5"),
    ),
    "the triangle inequality with multiples": (
        "Vectors u, v.\nAssume 0 <= w <= 1.\n|w*u - (1 - w)*v| <= w*|u| + @*|v|",
        ("(1 - w)", "w"),
    ),
    "the triangle inequality for a sum": (
        "Vectors g.\nAssume T >= 0 and |g_t| <= G for t >= 1.\n|sum_{t=1}^T g_t| <= @*G",
        ("T", "sqrt(T)"),
    ),
    "a bound inside a logarithm": (
        "Assume 0 <= v_1 <= G and a_1 <= log(1 + v_1).\nAssume v_t >= 0 for t >= 1.\na_1 <= log(@ + G)",
        ("1", "0.5"),
    ),
    "a sequence that falls": (
        "Assume a_{t+1} @ a_t for t >= 1.\nAssume 1 <= k <= T.\nIntegers k, T.\na_T <= a_k",
        ("<=", ">="),
    ),
    "a bounded vector in an inner product": (
        "Vectors v, u.\nDraw u.\nAssume norm(u) <= @.\nE[|<v, u>|^2] <= |v|*E[abs(<v, u>)]",
        ("1", "2"),
    ),
    "a long term as one number": (
        "Assume a > 0 and b > 0.\nLet z = (exp(log(1 + a/b)/b*b) - 1 - log(1 + a/b))/b^2.\n@ + z <= exp(z)",
        ("1", "1.1"),
    ),
    "a lower exponential moment": (
        "Draw X.\nAssume 0 < q < 1 and E[exp(X)] <= 2.\nE[exp(q*X)] <= @*E[exp(X)]^q",
        ("1", "0.9"),
    ),
    "a bound on an exponent under a mean": (
        "Vectors U, Y, m.\nAssume F is convex.\nDraw U, Y.\n"
        "Assume E[exp(|U - m|^2)] <= 2.\nF(Y) <= c + |U - m|^2\nE[exp(F(Y))] <= @*exp(c)",
        ("2", "1"),
    ),
    "unrolling a chain whose factor is a maximum": (
        """Assume 0 < p < 1 and 0 < r < 1.
For t >= 0:
  Draw g_t.
  Let x_{t+1} = x_t - g_t.
  Assume E_t[|x_{t+1}|^2] <= p*|x_t|^2.
  E_t[|x_{t+1}|^2] <= max(p, r)*|x_t|^2
E[|x_T|^2] <= @(p, r)^T*|x_0|^2 for T >= 0""",
        ("max", "min"),
    ),
    "a mean of vectors that is linear": (
        "Vectors g, m.\nDraw g.\nAssume E[g] = m.\nE[2*g - m] = @*m",
        ("1", "2"),
    ),
    "a bound at the starting point": (
        """Assume F is convex.
For t >= 1:
  Draw g_t.
  Assume E_t[g_t] = ∇F(x_t) and E_t[|g_t|^2] <= 4.
  Let x_{t+1} = x_t - g_t.
|∇F(x_1)|^2 <= @""",
        ("4", "3"),
    ),
    "a name under a sum": (
        """Assume F is convex.
Assume y_t = x_t - ∇F(x_t) for t >= 0.
Assume sum(F(x_j - ∇F(x_j)) - m, j, 0, t) <= C for t >= 0.
sum(F(y_j) - m, j, 0, T)/2 <= C/@ for T >= 0""",
        ("2", "3"),
    ),
}


@pytest.mark.parametrize("name", MOVES)
def test_a_move_proves_the_true_line_and_not_the_false_one(name):
    text, fillings = MOVES[name]
    true, false = (judged(parse_document(text.replace("@", each)).goals[-1]) for each in fillings)
    assert true.is_derived and false is None


@pytest.mark.parametrize(
    ("kind", "claim", "is_true"),
    [
        ("L-smooth", "<∇f(x_star), x_k - x_star> >= 0", True),
        ("L-smooth", "<∇f(x_star), x_k - x_star> <= 0", False),
        ("L-strongly convex", "<∇f(x_k), x_k - x_star> >= L*|x_k - x_star|^2", True),
        ("L-strongly convex", "<∇f(x_k), x_k - x_star> >= 2*L*|x_k - x_star|^2", False),
        ("L-strongly convex", "f(x_k) - f(x_star) >= L/2*|x_k - x_star|^2", True),
        ("L-strongly convex", "f(x_k) - f(x_star) >= L*|x_k - x_star|^2", False),
    ],
)
def test_a_minimum_over_a_set_brings_its_lemmas(monkeypatch, kind, claim, is_true):
    monkeypatch.setattr(prover, "ROUNDS", [(*prover.ROUNDS[0][:2], 2)])
    setting = f"Assume f is {kind}.\nAssume L > 0.\nAssume f(x_star) <= f(y) for all y with y in X.\n"
    sentence = parse_document(f"{SET}{setting}{claim} for k >= 0").goals[-1]
    assert (prover.LineProver(sentence, Checker({}, LIBRARY)).search(inf) is not None) == is_true


@pytest.mark.parametrize(("factor", "is_true"), [("L/2", True), ("L/4", False)])
def test_the_small_words_of_a_hint_name_no_lemma(monkeypatch, factor, is_true):
    monkeypatch.setattr(prover, "ROUNDS", [(*prover.ROUNDS[0][:2], 4)])
    setting = "Assume f is L-smooth.\nAssume L > 0.\nAssume f(z) <= f(y) for all y.\n"
    claim = f"f(w) - f(z) <= {factor}*|w - z|^2 by smoothness, with the minimum, which applies"
    sentence = parse_document(setting + claim).goals[-1]
    assert (prover.LineProver(sentence, Checker({}, LIBRARY)).search(inf) is not None) == is_true


@pytest.mark.parametrize(("factor", "is_true"), [("1", True), ("0.5", False)])
def test_a_residual_counts_as_one_number_in_a_patient_try(monkeypatch, factor, is_true):
    monkeypatch.setattr(inequalities, "PATIENT_STEPS", 1500)
    setting = "Vectors p, w, u.\nAssume |p| <= 1.\nLet r = <p, w> - y.\nLet s = <p, u> - y.\n"
    claim = f"r^2*|p|^2 - r*s + s^2 <= r^2 + {factor}*abs(r)*abs(s) + s^2"
    assert (judged(parse_document(setting + claim).goals[-1]) is not None) == is_true


def test_a_high_power_of_a_sum_is_multiplied_out():
    form = plain_form(parse_document("Vectors u, v, w.\n|u + v + w|^16 >= 0").goals[0].formula.args[0])
    assert len(expanded(form).terms) == comb(8 + 5, 5)
