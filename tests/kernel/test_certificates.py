import json
import os
import subprocess
import sys
from copy import deepcopy
from dataclasses import replace
from random import Random

import pytest

from proofs_checks.kernel.certificate import decode, encode
from proofs_checks.kernel.definedness import defined_and_true
from proofs_checks.kernel.errors import Rejected
from proofs_checks.kernel.facts import Fact, Step, assume, cite, derive, generalise
from proofs_checks.language.terms import FALSE, number
from proofs_checks.verify.solver import certify
from tests.kernel.model import read

CLAIM = "x > 0 and 0 <= p <= 1 => x**p <= p*x + 1"
FALSE_CLAIMS = [
    "x > 0 and 0 <= p <= 2 => x**p <= p*x + 1",
    "x >= 0 and 0 <= p <= 1 => x**p <= p*x + 1",
    "x > 0 and 0 <= p <= 1 => x**p < p*x + 1",
    "x > 0 and 0 <= p <= 1 => x**p <= p*x",
]
# Written out, since users keep such files: every later release must read this one.
STORED = {
    "version": 1,
    "terms": [
        ["variable", "x", "real"],
        ["variable", "p", "real"],
        ["**", 0, 1],
        ["*", 1, 0],
        ["number", "1", "1"],
        ["+", 3, 4],
        ["<=", 2, 5],
        ["-", 2, 5],
        ["-", 0, 4],
        ["*", 1, 8],
        ["+", 4, 9],
        ["-", 2, 10],
        ["neg", 11],
        ["+", 7, 12],
        ["+", 13, 1],
    ],
    "steps": [
        ["introduce", [], 1],
        ["split", [6], 1],
        ["bernoulli_concave", [0, 1], 2],
        ["normalise", [], 0],
        ["contradict", [], 1],
        ["combine", [14], 0],
    ],
}


def replay(claim, data):
    return certify(defined_and_true(read(claim)), decode(data))


def test_a_stored_certificate_replays_and_is_written_back_the_same():
    fact = replay(CLAIM, STORED)
    assert (fact.formula, fact.assumptions, fact.trusts) == (defined_and_true(read(CLAIM)), (), ())
    assert json.loads(json.dumps(encode(decode(STORED)))) == STORED


def test_every_kind_of_term_survives_json():
    texts = ["forall u: inside(k(n)) => surely(E[inner(g(t), u) | n] < -0.25)", "sum(pi, t, 1, n)", "true"]
    step = Step("have", (*map(read, texts), number(10**5000)), (Step("a"), Step("b", (), (Step("c"),))))
    assert decode(json.loads(json.dumps(encode(step)))) == step


@pytest.mark.parametrize("claim", [*FALSE_CLAIMS, "y > 0 and 0 <= p <= 1 => y**p <= p*y + 1"])
def test_a_certificate_for_another_claim_is_rejected(claim):
    with pytest.raises(Rejected):
        replay(claim, STORED)


@pytest.mark.parametrize("table", ["terms", "steps"])
def test_a_certificate_that_lacks_a_row_is_rejected(table):
    rows = STORED[table]
    for i in range(len(rows)):
        for kept in (rows[:i], rows[:i] + rows[i + 1 :]):
            with pytest.raises(Rejected):
                replay(CLAIM, STORED | {table: kept})


@pytest.mark.parametrize(
    ("table", "index", "row"),
    [
        ("terms", 4, ["number", "2", "1"]),
        ("terms", 4, ["number", "1", "0"]),
        ("terms", 0, ["variable", "x", "integer"]),
        ("terms", 12, ["neg", 12]),
        ("terms", 12, ["neg", -1]),
        ("terms", 13, ["-", 7, 12]),
        ("steps", 2, ["bernoulli_convex", [0, 1], 2]),
        ("steps", 2, ["bernoulli_concave", [1, 0], 2]),
        ("steps", 5, ["normalise", [], 0]),
        ("steps", 5, ["solver", [], 0]),
        ("steps", 5, ["sorry", [], 0]),
    ],
)
def test_an_altered_certificate_is_rejected(table, index, row):
    altered = deepcopy(STORED)
    altered[table][index] = row
    with pytest.raises(Rejected):
        replay(CLAIM, altered)


JUNK = [None, True, -1, 0, 1, 7, 10**30, 1.5, float("inf"), float("nan"), "", "1", "+", "use", "solver"]
JUNK += ["vector", "number", [], [[]], [0], [None], {}, {"version": 1}]


def mangled(data, random):
    if not isinstance(data, list | dict) or not data or random.random() < 0.05:
        return random.choice(JUNK)
    key = random.choice(list(data) if isinstance(data, dict) else range(len(data)))
    copy = data.copy()
    copy[key] = mangled(data[key], random)
    return copy


def test_no_mangled_certificate_proves_a_false_claim_or_crashes():
    random = Random(0)
    for _ in range(1000):
        with pytest.raises(Rejected):
            replay(random.choice(FALSE_CLAIMS), mangled(STORED, random))


def test_another_version_is_named():
    with pytest.raises(Rejected, match="version 1, not 2"):
        decode(STORED | {"version": 2})


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ([["variable", "x", "real"], *(["*", i, i] for i in range(100))], "past 200,000 symbols"),
        ([["variable", "x", "real"], *(["exp", i] for i in range(5000))], "recursion"),
        ([["number", "f" * 300_000, "1"]], "too long"),
        ([["number", "f" * 10_000, "1"], *(["*", i, i] for i in range(15))], "too large"),
        ([["number", "9", "1"], *(["**", 0, i] for i in range(3))], "too large"),
    ],
    ids=["shared", "deep", "long", "squared", "tower"],
)
def test_a_small_certificate_of_a_huge_term_is_refused(rows, complaint):
    with pytest.raises(Rejected, match=complaint):
        replay("false", {"version": 1, "terms": rows, "steps": [["combine", [len(rows) - 1], 0]]})


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_replay_needs_neither_asserts_nor_z3_nor_one_hash_order(hash_seed):
    script = f"""
import sys
sys.modules["z3"] = None
from proofs_checks.kernel.certificate import decode
from proofs_checks.kernel.definedness import defined_and_true
from proofs_checks.kernel.errors import Rejected
from proofs_checks.language.parser import parse
from proofs_checks.verify.solver import certify
for claim in {[CLAIM, *FALSE_CLAIMS]}:
    try:
        print(certify(defined_and_true(parse(claim)), decode({STORED})).trusts)
    except Rejected:
        print("rejected")
"""
    environment = os.environ | {"PYTHONHASHSEED": hash_seed}
    output = subprocess.check_output([sys.executable, "-O", "-c", script], env=environment, text=True)
    assert output.split() == ["()", *["rejected"] * len(FALSE_CLAIMS)]


def test_only_the_kernel_makes_facts():
    with pytest.raises(Rejected):
        Fact(object(), FALSE)
    with pytest.raises((TypeError, ValueError)):
        replace(assume(FALSE), assumptions=())


def test_assumptions_and_trust_are_inherited():
    positive, small = assume(read("Z > x")), cite("a book", read("x > 0"), [assume(read("y > 0"))])
    fact = derive(read("Z - x > 0"), Step("normalise"), [positive, small])
    assert (fact.assumptions, fact.trusts) == ((read("Z > x"), read("y > 0")), ("a book",))
    general = generalise(fact)
    assert general.formula is read("forall x, y: surely(Z > x and y > 0 => Z - x > 0)")
    assert (general.assumptions, general.trusts) == ((), ("a book",))


def test_z3_is_asked_and_named():
    def by_z3(*texts):
        relations = tuple(map(read, texts))
        return certify(FALSE, Step("solver", relations), list(map(assume, relations)))

    fact = by_z3("x*y > 1", "x**2 + y**2 < 2")
    assert derive(FALSE, Step("normalise"), [fact]).trusts == fact.trusts == ("z3",)
    with pytest.raises(Rejected, match="z3 does not confirm"):
        by_z3("x*y >= 1", "x**2 + y**2 <= 2")
    with pytest.raises(Rejected, match="z3 does not confirm"):
        derive(FALSE, Step("solver", (read("x < x"),)), [assume(read("x < x"))])
