"""How the time for a claim is shared between the counterexample hunt and the prover."""

import time
from collections.abc import Iterator
from dataclasses import replace

from proofs_checks.checking.results import Result, Verdict
from proofs_checks.checking.verdicts import contradiction, joined, judged, links_of, written
from proofs_checks.kernel.certificate import encode
from proofs_checks.kernel.definedness import defined_and_true
from proofs_checks.kernel.evaluate import Point
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.witness import Finding
from proofs_checks.language.claims import Claim
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import RELATIONS, apply
from proofs_checks.search.counterexample import Hunt
from proofs_checks.search.counterexample.hints import hint
from proofs_checks.search.prover import prove
from proofs_checks.verify.solver import certify


def attempts(pending: Result, seconds: float, hint_seconds: float = 0) -> Iterator[Result]:
    """Ever better results, so that a search that has to be killed loses only its last stage."""
    assert pending.claim is not None
    clock = _Clock()
    links = [_Link(link, clock) for link in links_of(pending.claim)]
    # Which links a stage is for, what it does, its share of the time left, and its most seconds for a link.
    stages = (
        (_Link.is_open, _Link.seek_point, 0.1, 0.05),
        (_Link.lacks_example, _Link.seek_contradiction, 0.1, 0.5),
        (_Link.lacks_proof, _Link.seek_quick_proof, 0.1, 0.6),
        (_Link.is_open, _Link.seek_point, 0.05, 0.5),
        (_Link.lacks_example, _Link.seek_contradiction, 0.3, seconds),
        (_Link.lacks_proof, _Link.seek_proof, 0.85, seconds),
        (_Link.is_open, _Link.seek_point, 0.95, seconds),
        (_Link.is_refuted, _Link.seek_undefined, 0.9, 2),
        (_Link.is_refuted, _Link.seek_hint, 0.9, hint_seconds),
    )
    for is_due, stage, share, most in stages:
        waiting = [link for link in links if is_due(link)]
        for done, link in enumerate(waiting):
            allowed = min(most, share * (seconds - clock.elapsed) / (len(waiting) - done))
            if allowed > 0:
                stage(link, allowed)
                result = joined(pending, [each.result for each in links])
                yield replace(result, seconds=round(clock.elapsed, 3))


class _Clock:
    """The timeout is on the wall clock, whereas the prover counts processor time."""

    def __init__(self) -> None:
        self._wall, self._processor = time.monotonic(), time.process_time()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._wall

    def on_processor(self, seconds: float) -> float:
        """What these seconds are worth at the machine's present load."""
        return seconds * min(1, (time.process_time() - self._processor + 0.1) / (self.elapsed + 0.1))


class _Link:
    """The search for a verdict on one link."""

    def __init__(self, claim: Claim, clock: _Clock) -> None:
        self.claim, self.clock, self.hunt = claim, clock, Hunt(claim)
        self.settled: Result | None = None
        self.finding: Finding | None = None
        self.proof: Step | None = None
        self.example: Point | None = None if claim.assumptions else {}
        self.survived = 0
        self.fault = ""

    @property
    def result(self) -> Result:
        if self.settled is not None:
            return self.settled
        if self.proof is not None:
            reason = (
                "a proof was found, but no point that meets the assumptions; they may contradict each other"
            )
        elif self.example is None:
            reason = "no proof was found, and no point that meets the assumptions; 0 points survived"
        else:
            reason = f"neither a proof nor a counterexample was found; {self.survived:,} points survived"
        return Result.of(self.claim, reason=reason + self.fault, survived=self.survived)

    def is_open(self) -> bool:
        return self.settled is None

    def lacks_proof(self) -> bool:
        return self.settled is None and self.proof is None

    def lacks_example(self) -> bool:
        return self.settled is None and self.example is None

    def is_refuted(self) -> bool:
        return self.settled is not None and self.settled.verdict == Verdict.REFUTED

    def seek_point(self, seconds: float) -> None:
        if self.proof is not None:
            self.example = self.hunt.example(seconds)
        else:
            outcome = self.hunt.run(seconds)
            self.survived, self.finding = outcome.survived, outcome.finding
            self.example = outcome.example if self.example is None else self.example
        self._settle()

    def seek_quick_proof(self, seconds: float) -> None:
        self.seek_proof(seconds, trust_z3=False)

    def seek_proof(self, seconds: float, trust_z3: bool = True) -> None:
        self.proof = self._prove(self.claim, seconds, trust_z3)
        self._settle()

    def seek_contradiction(self, seconds: float) -> None:
        if (step := self._prove(contradiction(self.claim), seconds)) is not None:
            self._offer({"contradiction": encode(step)})

    def seek_undefined(self, seconds: float) -> None:
        """A point without a value outranks one where the claim is false."""
        (link,) = self.claim.links
        if link.op not in RELATIONS:
            return
        gap = link.args[0] - link.args[1]
        true_where_defined = 0 * (gap if gap.is_scalar else apply("norm", gap)) < 1
        defined = Claim((true_where_defined,), self.claim.assumptions)
        if self._prove(defined, seconds / 2) is None:
            finding = Hunt(defined).run(seconds / 2).finding
            if finding is not None:
                self._offer({"witness": written(finding.point)})

    def seek_hint(self, seconds: float) -> None:
        assert self.settled is not None and self.finding is not None
        if (found := hint(self.claim, self.finding, self._proves, seconds)) is not None:
            self.settled = replace(self.settled, hint=found.text)

    def _settle(self) -> None:
        if self.finding is not None:
            self._offer({"witness": written(self.finding.point)})
        elif self.proof is not None and self.example is not None:
            self._offer({"proof": encode(self.proof), "example": written(self.example)})

    def _offer(self, evidence: object) -> None:
        """What the search finds is judged just as a replay will judge it."""
        try:
            self.settled = judged(self.claim, evidence)
        except ClaimError as error:
            self.proof, self.fault = None, f"; what the search offered was rejected: {error}"

    def _prove(self, claim: Claim, seconds: float, trust_z3: bool = True) -> Step | None:
        try:
            return prove(
                defined_and_true(claim.formula), seconds=self.clock.on_processor(seconds), trust_z3=trust_z3
            )
        except Exception as error:  # The prover is untrusted; its failure must not end the hunt.
            self.fault = f"; the prover failed with {error!r}"
            return None

    def _proves(self, claim: Claim, seconds: float) -> bool:
        if (step := self._prove(claim, seconds)) is None:
            return False
        try:
            certify(defined_and_true(claim.formula), step)
        except ClaimError:
            return False
        return True
