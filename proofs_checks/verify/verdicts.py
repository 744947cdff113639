"""The one checker: verdicts from evidence, none of which is taken on trust.

The evidence for a sentence is plain JSON:

| Keys | What it shows, if it stands |
|---|---|
| `proof`, and `uses` for the facts that the search chose | The sentence follows from what it is given |
| `example` | An instance meets the assumptions, so that `proved` is not said of nothing |
| `witness` | An instance meets every hypothesis in force, and the sentence fails or has no value there |
| `box`, beside `witness` | It fails for all values of some variables within rational bounds |
| `contradiction` | The assumptions and the sentence's conditions cannot all hold |

An instance brings `seeds` and `proofs` where it needs them.
"""

from __future__ import annotations

import json
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Any

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.certificate import decode, reading
from proofs_checks.kernel.definedness import defined, defined_and_true
from proofs_checks.kernel.enclose import holds_on_box
from proofs_checks.kernel.facts import Fact, Step, apply_rule, assume, cite, derive, walk
from proofs_checks.kernel.infinity import allowing_infinity
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.claims import Claim
from proofs_checks.language.document import Sentence, Use
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.parser import parse
from proofs_checks.language.printer import to_text
from proofs_checks.language.terms import FALSE, TRUE, Term, all_of, conjuncts, negate, substitute
from proofs_checks.verify.instances import Definitions, Instance
from proofs_checks.verify.premises import KEPT, premise, read_use
from proofs_checks.verify.solver import replay

Evidence = Mapping[str, Any]
_DOUBTS_SHOWN = 5


class Verdict(StrEnum):
    PROVED = "proved"
    FOLLOWS = "follows"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    SUSPECT = "suspect"
    VACUOUS = "vacuous"
    UNKNOWN = "unknown"
    UNREAD = "unread"
    UNCHECKED = "unchecked"
    ERROR = "error"


@dataclass(frozen=True)
class Library:
    """Lemmas by name. Once one has been looked up, `evidence` covers it and all that it rests on."""

    lemmas: Mapping[str, Sentence] = field(default_factory=dict)
    evidence: dict[Sentence, Evidence] = field(default_factory=dict)


@dataclass(frozen=True)
class Derivation:
    """A proof, in JSON, of `formula` from `premises`."""

    formula: Term
    premises: tuple[Term, ...]
    proof: Any


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """What the evidence establishes about one sentence.

    Attributes:
        is_derived: Whether the kernel accepts its proof, with any unproved line before it taken as given.
        needs: The names of those unproved lines.
        is_idle: Whether those lines contradict the rest, so that any line would follow from them.
        uses: The names of the lemmas and lines that the search chose.
        derivation: What the kernel checked, for telling the proof.
        instance: The example or the witness that stands.
        path: The seeds of the noise path on which it fails.
        constant: The value of its constant at which it holds; `fails_at` is one just beyond.
        family: Witnesses, in terms of K, that beat every constant.
    """

    verdict: Verdict = Verdict.UNKNOWN
    is_derived: bool = False
    trusts: tuple[str, ...] | None = None
    needs: tuple[str, ...] = ()
    is_idle: bool = False
    uses: tuple[str, ...] = ()
    derivation: Derivation | None = None
    instance: Instance | None = None
    path: Definitions = field(default_factory=dict)
    left: str | None = None
    right: str | None = None
    subexpression: str | None = None
    reason: str | None = None
    constant: str | None = None
    fails_at: str | None = None
    family: Mapping[str, str] | None = None

    @property
    def is_settled(self) -> bool:
        return self.verdict != Verdict.UNKNOWN


@lru_cache(KEPT)
def meaning(sentence: Sentence) -> Term:
    """What the kernel holds of a sentence: its statement, with the conditions under which it is defined."""
    if sentence.kind != "definition":
        return (defined_and_true if sentence.has_finite_means else allowing_infinity)(sentence.statement)
    # Whoever defines a term does not thereby assume that the formula for it has a value.
    conditions = (*map(defined_and_true, sentence.conditions), defined(sentence.formula))
    return replace(sentence, conditions=conditions).statement


class Checker:
    """Judges sentences by their evidence. `library` is called only if some evidence names a lemma."""

    def __init__(
        self, evidence: Mapping[Sentence, Evidence], library: Callable[[], Library] = Library
    ) -> None:
        self._evidence, self._library = ChainMap(dict(evidence)), library
        self._derived: dict[Sentence, tuple[Fact, Judgement]] = {}
        self._unproved: dict[Term, Sentence] = {}

    def judge(self, sentence: Sentence) -> Judgement:
        evidence = self._evidence.get(sentence, {})
        judgement = self.judge_proof(sentence)
        try:
            if "witness" in evidence:
                failure = _at_witness(sentence, evidence)
                # One slip makes one finding. The witness then serves as the example.
                is_consequence = sentence.kind == "step" and judgement.needs and not judgement.is_idle
                return (
                    replace(judgement, verdict=Verdict.FOLLOWS, instance=failure.instance)
                    if is_consequence
                    else failure
                )
            if "contradiction" in evidence:
                return _vacuous(sentence, evidence)
            if judgement.is_derived:
                return _with_example(sentence, evidence, judgement)
        except ClaimError as error:
            return replace(judgement, reason=f"the certificate was rejected: {error}")
        return judgement

    def judge_proof(self, sentence: Sentence) -> Judgement:
        """What the proof alone shows. The verdict stays unknown, since that needs an instance too."""
        return self._derive(sentence)[1]

    def premises(self, sentence: Sentence, uses: Sequence[Use]) -> list[Fact]:
        """The facts for these uses. A line that is not proved is assumed, so what rests on it shows that."""
        return [self._premise(use, sentence) for use in uses]

    def lemmas(self) -> Mapping[str, Sentence]:
        library = self._library()
        self._evidence.maps[1:] = [library.evidence]
        return library.lemmas

    def _premise(self, use: Use, user: Sentence) -> Fact:
        lemma, indices = use.sentence, user.variables
        fact, judgement = self._derive(lemma)
        if not (use.is_lemma and lemma.chooses):
            return premise(fact, use, indices)
        # The lemma has all its assumptions as premises, so what it says does not depend on its proof.
        # What the document cites about its parameters is one too, since it need not hold for other values.
        cited = (each for each in user.context if each.kind == "cited" and each in lemma.context)
        given = (*lemma.assumptions, *(each for each in cited if each.statement.free))
        assumed = [assume(meaning(each)) for each in given]
        if judgement.is_derived and not judgement.needs:
            return premise(_resting_on(tuple(assumed), fact), use, indices)
        # It is not proved. A mock-up gives the formula that it would yield, and that formula is assumed.
        mock_up = derive(fact.formula, Step("solver"), assumed, solver=lambda algebra, relations: True)
        formula = premise(mock_up, use, indices).formula
        self._unproved.setdefault(formula, lemma)
        return assume(formula)

    def _derive(self, sentence: Sentence) -> tuple[Fact, Judgement]:
        if sentence not in self._derived:
            formula = TRUE
            try:
                formula = meaning(sentence)
                self._derived[sentence] = self._establish(sentence, formula)
            except ClaimError as error:
                self._unproved.setdefault(formula, sentence)
                self._derived[sentence] = assume(formula), Judgement(reason=str(error))
        return self._derived[sentence]

    def _establish(self, sentence: Sentence, formula: Term) -> tuple[Fact, Judgement]:
        if sentence.is_likely:
            raise ClaimError("it may not be a hypothesis")
        if sentence.is_assumed:
            return assume(formula), Judgement(verdict=Verdict.UNCHECKED)
        given = self.premises(sentence, sentence.uses)
        if sentence.kind == "cited":
            fact = cite(sentence.name, formula, given)
            return fact, Judgement(verdict=Verdict.UNCHECKED, trusts=fact.trusts)
        evidence = self._evidence.get(sentence, {})
        if "proof" not in evidence:
            raise ClaimError("it has no certificate")
        try:
            with reading():
                written = list(evidence.get("uses", []))
            chosen = [read_use(each, sentence, self.lemmas) for each in written]
            given += self.premises(sentence, chosen)
            fact = replay(formula, evidence["proof"], given)
        except ClaimError as error:
            raise ClaimError(f"the certificate was rejected: {error}") from None
        # Whatever the kernel's fact rests on is an assumption of the document, or else a gap in the proof.
        assumed = {meaning(each) for each in sentence.assumptions}
        gaps = (each for each in fact.assumptions if each not in assumed)
        needs = tuple(self._unproved[each].name if each in self._unproved else str(each) for each in gaps)
        names = (each.get("lemma", use.sentence.name) for each, use in zip(written, chosen, strict=True))
        return fact, Judgement(
            is_derived=True,
            trusts=fact.trusts,
            needs=(*needs, *sentence.leans_on),
            is_idle=bool(needs) and _meets_contradiction(formula, decode(evidence["proof"]), given),
            uses=tuple(dict.fromkeys(names)),
            derivation=Derivation(formula, tuple(each.formula for each in given), evidence["proof"]),
        )


def _meets_contradiction(formula: Term, proof: Step, given: Sequence[Fact]) -> bool:
    """Whether a part of the proof that stands under no case of its own would settle `false` as well."""
    pending = [(Goal(Algebra().assuming(*(fact.formula for fact in given)), formula), proof)]
    for goal, step in pending:
        if step.children and step.rule not in ("contradict", "cases", "either"):
            pending += zip(apply_rule(goal, step.rule, *step.args), step.children, strict=True)
            continue
        with suppress(ClaimError):
            return bool(list(walk(goal.instead(FALSE), step)))
    return False


@lru_cache(KEPT)
def _resting_on(assumed: tuple[Fact, ...], fact: Fact) -> Fact:
    return derive(fact.formula, Step("normalise"), [*assumed, fact])


def contradiction(sentence: Sentence) -> tuple[Term, list[Fact]]:
    """The formula that says that the sentence speaks of nothing, and the facts to prove it from."""
    conditions = sentence.conditions if sentence.kind == "result" else ()
    variables = sentence.variables if conditions else ()
    impossible = replace(sentence, formula=FALSE, variables=variables, conditions=conditions)
    at_values = (use for use in sentence.uses if use.values and use.sentence.is_assumed and not use.is_lemma)
    uses = (*map(Use, sentence.assumptions), *at_values)
    return meaning(impossible), [premise(assume(meaning(u.sentence)), u, sentence.variables) for u in uses]


def _vacuous(sentence: Sentence, evidence: Evidence) -> Judgement:
    formula, given = contradiction(sentence)
    fact = replay(formula, evidence["contradiction"], given)
    derivation = Derivation(formula, tuple(each.formula for each in given), evidence["contradiction"])
    reason = "no point meets the assumptions"
    return Judgement(verdict=Verdict.VACUOUS, trusts=fact.trusts, derivation=derivation, reason=reason)


def demands(hypotheses: Sequence[Sentence], claim: Claim) -> tuple[dict[str, Term], Claim]:
    """What an instance must meet on every path, by name; and the claim with the conditions that are left."""
    formulas = {each.name: each.statement for each in hypotheses}
    if len(formulas) < len(hypotheses):
        formulas = {f"{each.name} ({place})": each.statement for place, each in enumerate(hypotheses, 1)}
    sure = all_of(*(each for each in claim.assumptions if not each.is_random))
    formulas["its conditions"] = all_of(formulas.get("its conditions", sure), sure)
    return formulas, Claim(claim.links, tuple(each for each in claim.assumptions if each.is_random))


def example_demands(sentence: Sentence) -> tuple[dict[str, Term], Claim]:
    """A step may treat a case that never arises, but a result must speak of something."""
    conditions = sentence.opened().assumptions if sentence.kind == "result" else ()
    return demands(sentence.assumptions, Claim((), conditions))


def witness_demands(sentence: Sentence) -> tuple[dict[str, Term], Claim]:
    return demands(sentence.hypotheses, sentence.opened())


def _with_example(sentence: Sentence, evidence: Evidence, derived: Judgement) -> Judgement:
    if "example" not in evidence:
        return replace(derived, reason="no instance is known to meet the assumptions")
    instance = Instance.read(evidence, "example")
    formulas, claim = example_demands(sentence)
    _require_met(json.dumps(instance.written("example")), tuple(formulas.items()), claim.assumptions)
    if claim.assumptions and instance.finding(claim, *formulas.values())[0].status != "holds":
        raise ClaimError("its example meets the conditions on no path")
    return replace(derived, verdict=Verdict.FOLLOWS if derived.needs else Verdict.PROVED, instance=instance)


@lru_cache(KEPT)
def _require_met(instance: str, formulas: tuple[tuple[str, Term], ...], others: tuple[Term, ...]) -> None:
    """The lines of one proof share their example, which is checked once."""
    Instance.read(json.loads(instance), "example").check(dict(formulas), *others)


def _at_witness(sentence: Sentence, evidence: Evidence) -> Judgement:
    instance = Instance.read(evidence, "witness")
    formulas, claim = witness_demands(sentence)
    instance.check(formulas, *claim.links, *claim.assumptions)
    finding, path = instance.finding(claim, *formulas.values())
    if finding.status not in ("refuted", "undefined"):
        outcome = "the claim holds" if finding.status == "holds" else "the conditions fail"
        raise ClaimError(f"{outcome} at its witness")
    if "box" in evidence and not _fails_on_box(all_of(*formulas.values()), claim, instance, evidence["box"]):
        raise ClaimError("the claim does not fail for every value within the bounds")
    doubts = why_doubted(sentence)
    return Judgement(
        # The witness may break a hypothesis that could not be read.
        verdict=Verdict.SUSPECT if doubts else Verdict(finding.status),
        reason=doubts or None,
        instance=instance.for_formula(all_of(*formulas.values(), *claim.links, *claim.assumptions)),
        path=path,
        left=finding.left,
        right=finding.right,
        subexpression=None if finding.subterm is None else to_text(finding.subterm),
    )


def why_doubted(sentence: Sentence) -> str:
    """The first of the sentences in force that were not read, a line each."""
    more = len(sentence.unread) - _DOUBTS_SHOWN
    lines = [each.remark for each in sentence.unread[:_DOUBTS_SHOWN]]
    return "\n".join(lines + [f"and {more} more"] * (more > 0))


def _fails_on_box(hypotheses: Term, claim: Claim, instance: Instance, bounds: Any) -> bool:
    conditions = all_of(hypotheses, *claim.assumptions, *map(negate, claim.links))
    with reading():
        box = {x: tuple(map(Fraction, bounds[x.name])) for x in conditions.free if x.name in bounds}
        point = {x: parse(str(instance.definitions[x.name])) for x in conditions.free - set(box)}
        ranges = {x: (low, high) for x, (low, high) in box.items()}
    return all(holds_on_box(substitute(part, point), ranges) for part in conjuncts(conditions))
