"""Evidence that a damaged certificate could hold, for sentences that it does not establish."""

from math import inf

import pytest

from proofs_checks.kernel.certificate import encode
from proofs_checks.language.document import Use
from proofs_checks.language.parser import parse
from proofs_checks.language.proof_files import parse_document
from proofs_checks.search.prover import prove
from proofs_checks.verify.constants import with_constant
from proofs_checks.verify.premises import write_use
from proofs_checks.verify.verdicts import Checker, meaning


def read(text):
    document = parse_document(text.replace(" // ", "\n"))
    assert not document.faults
    return document


def verdict(sentence, witness):
    return Checker({sentence: {"witness": witness}}).judge(sentence).verdict


def test_a_lemma_keeps_what_was_cited_about_a_parameter():
    text = "Cite (k) L <= 1 // Lemma. //   Assume x > 0 //   Then L*x <= x // Theorem. 2 <= 1"
    lemma, theorem = read(text).goals
    uses = [Use(each) for each in lemma.context]
    facts = Checker({}).premises(lemma, uses)
    step = prove(meaning(lemma), facts, seconds=inf, steps=2000)
    checker = Checker({lemma: {"proof": encode(step), "uses": [write_use(use) for use in uses]}})
    assert checker.judge_proof(lemma).is_derived
    (fact,) = checker.premises(theorem, [Use(lemma, True, (("L", parse("2")), ("x", parse("1"))))])
    assert str(fact.formula) == "1 > 0 and 2 <= 1 => 2*1 <= 1"


@pytest.mark.parametrize(("bound", "expected"), [("100", "refuted"), ("1/2", "unknown")])
def test_an_undefined_term_does_not_witness_for_some(bound, expected):
    (goal,) = read(f"1/(n - 1) > {bound} for some n = 1..2").goals
    assert verdict(goal, {}) == expected


@pytest.mark.parametrize(("value", "expected"), [("1", "refuted"), ("3", "unknown")])
def test_a_value_for_a_constant_counts_in_the_hypotheses_too(value, expected):
    (goal,) = read("Assume 0 <= x <= C // 2 <= C").seeking("C").goals
    assert verdict(with_constant(goal, parse("1")), {"x": "1", "C": value}) == expected
