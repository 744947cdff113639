"""Hidden constants and best ones."""

import math

import pytest

from proofs_checks import ClaimError, check, check_file
from proofs_checks.checking import constants
from proofs_checks.checking.claims import replayed
from proofs_checks.checking.reading import pending
from proofs_checks.checking.settling import Aim, Effort, Found, Request
from proofs_checks.kernel.certificate import encode
from proofs_checks.kernel.evaluate import approximate
from proofs_checks.kernel.facts import Step
from proofs_checks.language.document import Document
from proofs_checks.language.parser import parse, read_claim
from proofs_checks.verify.constants import judge_all
from proofs_checks.verify.verdicts import Library

NO_HURRY = 300
BY_ALGEBRA = encode(Step("normalise"))


def value(text):
    return float(approximate(parse(text)))


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("a <= O(b)", "a ≲ b"),
        ("b ≳ a", "a ≲ b"),
        ("a <= x + O(b)", "a - x ≲ b"),
        ("a = O(b)", "abs(a) ≲ b"),
        ("O(b) >= a", "a ≲ b"),
    ],
)
def test_spellings(typed, read):
    assert str(read_claim(typed).formula) == read


@pytest.mark.parametrize(
    ("statement", "assume"),
    [("x > 0", ["x ≲ 1"]), ("x ≲ 1 or x > 0", []), ("O(x) <= x", []), ("x <= exp(O(x))", [])],
)
def test_a_constant_cannot_hide_anywhere_else(statement, assume):
    with pytest.raises(ClaimError):
        read_claim(statement, assume)


def test_an_order_is_proved_with_a_constant_that_suffices():
    result = check("(a + b)^3 ≲ a^3 + b^3", ["a, b >= 0"], timeout=NO_HURRY)
    assert result.verdict == "proved" and value(result.to_json()["constant"]) >= 4
    assert replayed(result, [result.evidence[0] | {"constant": "3"}]).verdict == "unknown"


def test_an_order_is_refuted_by_a_family_that_fits_no_true_claim():
    result = check("1/(p - 1) ≲ 1", ["1 < p <= 2"], timeout=NO_HURRY)
    assert (result.verdict, list(result.family)) == ("refuted", ["p"])
    true = pending(read_claim("1/(p - 1) ≲ 1", ["1.01 < p <= 2"]))
    assert replayed(true, result.evidence).verdict == "unknown"


@pytest.mark.parametrize(
    ("statement", "evidence"),
    [
        ("2 ≲ 1", {"constant": "1", "witness": {}}),
        ("1 ≲ -1", {"constant": "-1", "proof": BY_ALGEBRA, "example": {}}),
        ("0 ≲ -1", {"constant": "0", "proof": BY_ALGEBRA, "example": {}}),
        ("x^2 ≲ 1", {"constant": "x^2 + 1", "proof": BY_ALGEBRA, "example": {}}),
        ("1 ≲ 1", {"family": {"point": {}, "start": "K", "proof": BY_ALGEBRA}}),
        # Each K from 2 on is beaten, and yet the constant 1 suffices.
        (
            "-1 ≲ -1",
            {"family": {"point": {}, "start": 2, "proof": encode(Step("introduce", (), (Step("split"),)))}},
        ),
    ],
)
def test_evidence_that_settles_no_order(statement, evidence):
    result = replayed(pending(read_claim(statement)), [evidence])
    assert result.verdict == "unknown" and "Error" not in (result.reason or "")


def test_the_best_constant_is_bracketed():
    best = check("(a + b)^2 <= C*(a^2 + 3*b^2)", best="C", timeout=NO_HURRY).to_json()["best"]
    assert (best["name"], best["holds"]) == ("C", "4/3")
    assert value(best["fails"]) < 4 / 3 and math.isclose(value(best["fails"]), 4 / 3, rel_tol=1e-6)


def test_the_best_constant_may_depend_on_an_exponent():
    result = check("(a + b)**p <= C*(a**p + b**p)", ["a, b > 0", "1 < p <= 2"], best="C", timeout=NO_HURRY)
    assert result.best == {"name": "C", "holds": "2**(p - 1)"}


@pytest.mark.parametrize(
    ("beyond", "verdict"), [("0.9999999", "proved"), ("0.99", "unknown"), ("1.0000001", "unknown")]
)
def test_a_best_value_needs_a_refutation_right_beside_it(beyond, verdict):
    document = Document.of_claim(read_claim("1 <= C")).seeking("C")
    evidence = {
        "constant": "1",
        "proof": BY_ALGEBRA,
        "example": {},
        "beyond": {"constant": beyond, "witness": {}},
    }
    assert judge_all(document, document.goals, {document.goals[0]: evidence})[0].verdict == verdict


def test_each_line_of_a_document_has_its_own_constant(tmp_path):
    (path := tmp_path / "rates.proof").write_text("(x + 1)^2 ≲ x^2 + 1\nx^2 ≲ abs(x) + 1\n", encoding="utf-8")
    first, second = check_file(path, timeout=NO_HURRY)
    assert (first.verdict, first.constant, second.verdict) == ("proved", "2", "refuted")


def test_the_listing_of_a_document_gives_the_constant(hsgd, tmp_path):
    (path := tmp_path / "rate.proof").write_text("(x + 1)^2 ≲ x^2 + 1\n", encoding="utf-8")
    assert "with the constant 2" in hsgd("check", str(path), "--timeout", str(NO_HURRY)).out


def test_the_best_constant_of_a_sum_may_be_its_limit():
    result = check("sum(1/sqrt(t), t, 1, T) <= C*sqrt(T)", ["T >= 1"], best="C", timeout=NO_HURRY)
    assert result.best == {"name": "C", "holds": "2", "fails": "1.9999999"}


@pytest.mark.parametrize(
    ("statement", "provable", "reason"),
    [
        ("x/(1 + x) <= C*exp(-1)", 2.72, "a proof was found at C = 2.72, but none at exp(1)"),
        ("x/(1 + x) <= -C*exp(-1)", 2.8, "a proof was found at C = -2.8, but none at -1*exp(1)"),
        ("x/(1 + x) <= C*exp(-1)", 4, "the best value seems to be exp(1), but no proof was found there"),
    ],
)
def test_a_best_value_that_resists_gives_way_to_the_sharpest_provable(
    monkeypatch, statement, provable, reason
):
    def weak_search(self, constant, share):
        return strong_search(self, constant, share) if abs(value(str(constant))) >= provable else Found()

    strong_search = constants._Search._with
    monkeypatch.setattr(constants._Search, "_with", weak_search)
    document = Document.of_claim(read_claim(statement, ["x > 0"])).seeking("C")
    request = Request(document, (Aim.PROOF | Aim.EXAMPLE,), {}, Effort(seconds=NO_HURRY), None, Library)
    *_, (found,) = constants.attempts_with_constants(request)
    (judgement,) = judge_all(document, document.goals, {document.goals[0]: found.evidence})
    assert found.reason.startswith(reason)
    assert (judgement.verdict, judgement.is_derived) == ("unknown", "proof was found at" in reason)
