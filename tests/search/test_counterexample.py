import tomllib
from math import inf
from pathlib import Path

import pytest
from flint import ctx

from proofs_checks.kernel.witness import confirm, meets
from proofs_checks.language.claims import Claim
from proofs_checks.language.parser import parse, read_claim
from proofs_checks.language.scope import Scope
from proofs_checks.search.counterexample import Hunt

ROUNDS = 150
HERE = Path(__file__).parent
FILES = [
    HERE / "subtly_false.toml",
    *(HERE.parent / "reference" / f for f in ("claims.toml", "pitfalls.toml")),
]
ENTRIES = [entry for file in FILES for entry in tomllib.loads(file.read_text("utf-8"))["claim"]]


def expecting(*verdicts):
    return [pytest.param(entry, id=entry["id"]) for entry in ENTRIES if entry["expect"] in verdicts]


def read(entry):
    return read_claim(entry["statement"], *(entry.get(key, ()) for key in ("assume", "vectors", "integers")))


def written(point):
    return {
        x.name: [*map(str, value)] if isinstance(value, tuple) else str(value) for x, value in point.items()
    }


@pytest.mark.parametrize("entry", expecting("refuted", "undefined"))
def test_a_witness_is_found_and_holds_up_as_text(entry):
    claim = read(entry)
    finding = Hunt(claim).run(rounds=ROUNDS).finding
    text = written(finding.point)
    point = {
        x: parse(text[x.name]) if x.is_scalar else tuple(map(parse, text[x.name])) for x in claim.variables
    }
    assert finding.status == confirm(claim, point).status == entry["expect"]


@pytest.mark.parametrize("entry", expecting("proved"))
def test_a_true_claim_survives_and_has_an_example(entry):
    claim = read(entry)
    outcome = Hunt(claim).run(rounds=2)
    assert outcome.finding is None
    assert meets(claim.assumptions, outcome.example)


@pytest.mark.parametrize(
    "assumptions",
    [
        "exp(x) + x >= 5; exp(x) + x <= 5.0000001",
        "x**2 + y**2 <= 1; x + y >= 1.41421",
        "x + y + z == 1; x - y == 0.3; 2*x + 5*z == 0.7",
        "1 < a < b < c < d < f < g < h < 1.0001",
        "A/eta == B*eta**r; A > 1; B > 3; r > 1; eta > 0",
        "x*y >= 5; x*y <= 5; x + y >= 7; x + y <= 7",
        "(x - 3/7)**2 + (y - 2/9)**2 <= 0",
        "sin(x) == 1/2",
        "1013*m + 977*n == 1; m > 5000",
        "sum(1/t, t, 1, n) >= 8",
        "norm(u) == 1; norm(v) == 1; inner(u, v) == 1/3; norm(w) == 2; inner(u, w) == 0; inner(v, w) == 0",
        "u == v - eta*w; eta > 0; norm(w) == 1; norm(u) < norm(v); inner(u, w) > 0",
    ],
)
def test_thin_sets_have_an_example(assumptions):
    claim = read_claim("0 <= 1", assumptions.split(";"), "u v w", "m n")
    assert meets(claim.assumptions, Hunt(claim).example(seconds=inf, rounds=ROUNDS))


def test_contradictory_assumptions_have_no_example():
    outcome = Hunt(read_claim("1 <= 0", ["x > 1", "1 < p <= 2", "x**p < 1"])).run(rounds=10)
    assert (outcome.finding, outcome.survived, outcome.example) == (None, 0, None)


@pytest.mark.parametrize(
    ("statement", "assume", "witness"),
    [
        ("p/(p - 1) >= 2", ["1 <= p <= 2"], {"p": "1"}),
        ("x*log(x) > -exp(-1)", ["x > 0"], {"x": "exp(-1)"}),
        ("(a*b*c)**(1/3) < (a + b + c)/3", ["a > 0", "b > 0", "c > 0"], {"a": "1", "b": "1", "c": "1"}),
        ("inner(u, v) >= 0", ["norm(u) == 1", "norm(v) == 1"], {"u": ["1"], "v": ["-1"]}),
    ],
)
def test_witnesses_are_simple(statement, assume, witness):
    found = written(Hunt(read_claim(statement, assume, "u v")).run(rounds=ROUNDS).finding.point)
    assert sorted(map(str, found.values())) == sorted(map(str, witness.values()))


def test_a_paused_search_goes_on_in_the_same_order_and_leaves_the_precision_alone():
    claim = read_claim("a + 2*b + 3*c <= 3.74165738677394*sqrt(a**2 + b**2 + c**2)")
    whole, paused, before = Hunt(claim).run(rounds=ROUNDS), Hunt(claim), ctx.prec
    while paused.run(seconds=0).finding is None:
        assert ctx.prec == before
    assert paused.run(rounds=ROUNDS) == whole


def test_uninterpreted_subterms_count_as_variables():
    scope = Scope().extend(integers="t", functions={"eta(t)": "real"}, random={"Z(t)": ("real", "t")})
    goal, *facts = (
        parse(text, scope) for text in ("eta(t)*E[Z(t)] <= 1", "0 < eta(t) <= 1", "forall t: E[Z(t)] <= 1")
    )
    finding = Hunt(Claim((goal,), tuple(facts))).run(rounds=ROUNDS).finding
    assert set(written(finding.point)) == {"eta(t)", "E[Z(t)]"}
    assert Hunt(Claim((goal,), (facts[0], facts[1].args[1]))).run(rounds=5).finding is None
