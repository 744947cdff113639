"""How the time for a sentence is shared between the prover and the search for instances.

It runs in a worker. All that it finds is evidence, which the checker judges afterwards.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from proofs_checks.checking.settling import Aim, Found, Request
from proofs_checks.kernel.certificate import encode
from proofs_checks.kernel.definedness import defined_and_true
from proofs_checks.kernel.facts import Fact, Step
from proofs_checks.language.claims import Claim
from proofs_checks.language.document import Sentence
from proofs_checks.language.errors import ClaimError, certain
from proofs_checks.language.terms import RELATIONS, Term, apply
from proofs_checks.search.counterexample import Hunt
from proofs_checks.search.counterexample.hints import hint
from proofs_checks.search.instances.finder import Finder
from proofs_checks.search.prover import Prover, prove
from proofs_checks.search.repairs import is_weakening, repair
from proofs_checks.search.sentences import ProofSearch
from proofs_checks.verify.instances import Instance
from proofs_checks.verify.solver import certify
from proofs_checks.verify.verdicts import Checker, contradiction

# A proof's steps may get very little time each, but an example or a witness is always worth this much.
_LEAST_FOR_EXAMPLE, _LEAST_FOR_WITNESS = 30, 1
_FIRST_PAUSE = 0.025  # seconds into a glance


def attempts(request: Request) -> Iterator[list[Found]]:
    """Ever better findings, so that a search that has to be killed loses only its last stage."""
    effort, checker = request.effort, Checker(request.evidence, request.library)
    pairs = list(zip(request.document.goals, request.aims, strict=True))
    try:
        searches = [_Search(sentence, aims, request, checker) for sentence, aims in pairs]
    except ClaimError as error:  # It cites a line at values that do not fit.
        yield [Found(reason=str(error))] * len(pairs)
        return
    seconds, clock = effort.seconds, _Clock(effort.on_processor)
    # An instance takes longer to find than a point does.
    proof_share = 0.75 if all(each.may_fail_in_an_instance() for each in searches) else 0.85
    # Which sentences a stage is for, what it does, its share of the time left, and its most seconds for each.
    stages = (
        # Most claims are settled by one of these glances.
        (_Search.may_fail_at_a_point, _Search.seek_witness, 0.1, 0.005),
        (_Search.is_open_claim, _Search.glance, 0.2, 0.4),
        (_Search.may_fail_at_a_point, _Search.seek_witness, 0.1, 0.05),
        (_Search.lacks_only_a_point, _Search.seek_quick_example, 0.1, 0.05),
        (_Search.may_be_vacuous, _Search.seek_contradiction, 0.1, 0.5),
        (_Search.lacks_proof, _Search.seek_quick_proof, 0.1, 0.6),
        (_Search.may_fail_in_an_instance, _Search.seek_witness, 0.05, 0.3),
        (_Search.lacks_proof, _Search.seek_proof_by_lemma, 0.3, 3),
        (_Search.may_fail, _Search.seek_witness, 0.05, 0.5),
        (_Search.may_be_vacuous, _Search.seek_contradiction, 0.3, seconds),
        (_Search.lacks_proof, _Search.seek_proof, proof_share, seconds),
        (_Search.may_fail, _Search.seek_last_witness, 0.95, seconds),
        # A long search for an example is wasted on assumptions that plainly clash.
        (_Search.lacks_any_example, _Search.seek_quick_example, 0.3, 1),
        (_Search.lacks_any_example, _Search.seek_contradiction, 0.1, 0.3),
        (_Search.lacks_example, _Search.seek_example, 0.95, seconds),
        (_Search.has_no_example, _Search.seek_contradiction, 0.95, seconds),
        (_Search.is_refuted, _Search.seek_undefined, 0.9, 2),
        (_Search.is_refuted, _Search.seek_hint, 0.9, effort.hint_seconds),
        (_Search.lacks_repair, _Search.seek_repair, 0.9, effort.repair_seconds),
    )
    for is_due, stage, share, most in stages:
        waiting = [search for search in searches if is_due(search)]
        for done, search in enumerate(waiting):
            allowed = min(most, share * (seconds - clock.elapsed) / (len(waiting) - done))
            if allowed > 0 or (effort.on_processor and most > 0):
                search.run(stage, max(allowed, min(most, 0.01)), clock.speed)
                yield [each.found(round(clock.elapsed, 3)) for each in searches]


class _Clock:
    """A claim's timeout is on the wall clock, whereas the prover counts processor time."""

    def __init__(self, on_processor: bool) -> None:
        self._now = time.process_time if on_processor else time.monotonic
        self._start, self._processor = self._now(), time.process_time()

    @property
    def elapsed(self) -> float:
        return self._now() - self._start

    @property
    def speed(self) -> float:
        """The processor time that one second is worth at the machine's present load."""
        return min(1, (time.process_time() - self._processor + 0.1) / (self.elapsed + 0.1))


class _Search:
    """The search for what one sentence lacks."""

    def __init__(self, sentence: Sentence, aims: Aim, request: Request, checker: Checker) -> None:
        self._sentence, self._aims, self._effort, self._given = (
            sentence,
            aims,
            request.effort,
            request.instance,
        )
        self._prover, self._finder = ProofSearch(sentence, checker, self._effort.trusts_z3), Finder(sentence)
        self._library = request.library
        self._example: Instance | None = None
        self._witness: Instance | None = None
        self._failure: dict[str, Any] = {}  # a witness or a contradiction
        self._complaint: str | None = None  # about the instance that the user gave
        self._hint: str | None = None
        self._fault = ""
        self._speed = 1.0

    def run(self, stage: "Callable[[_Search, float], None]", seconds: float, speed: float) -> None:
        self._speed = speed
        try:
            stage(self, seconds)
        except Exception as error:  # The search is untrusted, and one part's failure must not end the others.
            self._fault = f"; a part of the search failed with {error!r}"

    def found(self, seconds: float) -> Found:
        example = self._example.written("example") if self._example else {}
        evidence = self._failure or {**self._prover.evidence, **example}
        return Found(evidence, self._reason() + self._fault, self._finder.survived, self._hint, seconds)

    def _reason(self) -> str:
        if self._complaint is not None:
            return f"a proof was found, but {self._complaint}"
        if self._has_proof and self._finder.claim is None:
            return "a proof was found, but no instance is known to meet the assumptions"
        if self._has_proof:
            return (
                "a proof was found, but no point that meets the assumptions; they may contradict each other"
            )
        if not self._effort.proves:
            return f"it has no certificate that stands; {self._finder.survived:,} points survived"
        if self._prover.resisting is not None and not self._sentence.chooses:
            return f"no counterexample was found, and no proof of the goal\n{self._prover.resisting}"
        if self._finder.claim is None:
            return "neither a proof nor a counterexample was found"
        if not self._finder.has_point:
            return "no proof was found, and no point that meets the assumptions; 0 points survived"
        return f"neither a proof nor a counterexample was found; {self._finder.survived:,} points survived"

    @property
    def _has_proof(self) -> bool:
        """Here, or before this job, or in another job that runs beside it."""
        return bool(self._prover.evidence) or (Aim.EXAMPLE in self._aims and Aim.PROOF not in self._aims)

    # When a stage is due.

    def lacks_proof(self) -> bool:
        return bool((Aim.PROOF | Aim.CAUSE) & self._aims) and not self._failure and not self._has_proof

    def may_fail(self) -> bool:
        return Aim.WITNESS in self._aims and not self._failure and not self._prover.evidence

    def may_fail_in_an_instance(self) -> bool:
        return self.may_fail() and self._finder.claim is None

    def may_fail_at_a_point(self) -> bool:
        return self.may_fail() and self._finder.claim is not None

    def is_open_claim(self) -> bool:
        return self.lacks_proof() and self._finder.claim is not None

    def lacks_only_a_point(self) -> bool:
        return self.may_be_vacuous() and self._has_proof

    def may_be_vacuous(self) -> bool:
        is_due = (Aim.EXAMPLE | Aim.WITNESS) in self._aims and self._given is None and not self._failure
        return is_due and self._finder.claim is not None and not self._finder.has_point

    def lacks_example(self) -> bool:
        return Aim.EXAMPLE in self._aims and self._has_proof and not self._failure and not self._example

    def lacks_any_example(self) -> bool:
        return self.lacks_example() and self._given is None

    def has_no_example(self) -> bool:
        return self.lacks_example() and self._complaint is None

    def is_refuted(self) -> bool:
        return self._finder.finding is not None and self._finder.finding.status == "refuted"

    def lacks_repair(self) -> bool:
        is_idle = any(each.kind == "definition" for each in self._sentence.unread)
        is_wanted = self._hint is None or any(each.may_explain for each in self._sentence.unread)
        return self._witness is not None and is_wanted and not is_idle

    # Proofs.

    def glance(self, seconds: float) -> None:
        """The search for points goes on in ever longer pauses, after which the proof resumes."""
        start, pause = time.process_time(), _FIRST_PAUSE

        def is_still_open() -> bool:
            nonlocal pause
            if time.process_time() > start + pause and self.may_fail():
                self.seek_witness(pause / 5)
                pause *= 4
            return not self._failure

        self._prover.at_a_glance(seconds * self._speed, is_still_open)

    def seek_quick_proof(self, seconds: float) -> None:
        self._prover.quickly(seconds * self._speed)

    def seek_proof_by_lemma(self, seconds: float) -> None:
        self._prover.by_lemma(seconds * self._speed)

    def seek_proof(self, seconds: float) -> None:
        self._prover.thoroughly(seconds * self._speed)

    def seek_contradiction(self, seconds: float) -> None:
        if (step := self._prove(*contradiction(self._sentence), seconds)) is not None:
            self._failure = {"contradiction": encode(step)}

    def _prove(self, formula: Term, facts: Sequence[Fact], seconds: float) -> Step | None:
        return prove(formula, facts, seconds * self._speed, self._effort.trusts_z3)

    def _proves(self, claim: Claim, seconds: float) -> bool:
        formula = defined_and_true(claim.formula)
        with suppress(ClaimError):
            if (step := self._prove(formula, (), seconds)) is not None:
                return certify(formula, step).formula is formula
        return False

    # Instances.

    def seek_witness(self, seconds: float) -> None:
        speed = (
            self._speed if self._finder.claim is None else 1
        )  # The search for points reads the wall clock.
        if (witness := self._finder.witness(seconds * speed)) is not None:
            self._witness, self._failure = witness, witness.written("witness")

    def seek_last_witness(self, seconds: float) -> None:
        self.seek_witness(max(seconds, _LEAST_FOR_WITNESS * self._effort.on_processor))

    def seek_quick_example(self, seconds: float) -> None:
        self._example = self._finder.example(seconds)

    def seek_example(self, seconds: float) -> None:
        least, given = _LEAST_FOR_EXAMPLE * self._effort.on_processor, self._given
        try:
            self._example = given and self._finder.example_from(given, max(seconds, least))
        except ClaimError as error:
            self._complaint = str(error)
        else:
            self._example = self._example or self._finder.example(max(seconds / 2, least / 5))

    def seek_undefined(self, seconds: float) -> None:
        """A point without a value outranks one where the claim is false."""
        claim = self._finder.claim
        if claim is None or any(link.op not in RELATIONS for link in claim.links):
            return
        gaps = (link.args[0] - link.args[1] for link in claim.links)
        true_where_defined = (0 * (gap if gap.is_scalar else apply("norm", gap)) < 1 for gap in gaps)
        defined = Claim(tuple(true_where_defined), claim.assumptions)
        # The proof only spares a search, so the kernel need not check it.
        prover, share = Prover(defined_and_true(defined.formula), ()), seconds * self._speed / 4
        if (prover.glance(share) or prover.search(share, self._effort.trusts_z3)) is None:
            finding = Hunt(defined).run(seconds / 2).finding
            if finding is not None and (witness := self._finder.at(finding)) is not None:
                self._failure = witness.written("witness")

    def seek_hint(self, seconds: float) -> None:
        claim, finding = self._finder.claim, self._finder.finding
        if claim and finding and (found := hint(claim, finding, self._proves, seconds)) is not None:
            self._hint = found.text

    def seek_repair(self, seconds: float) -> None:
        """It has its full time however late the witness came, since the verdict may depend on it."""
        witness, seconds = certain(self._witness), self._effort.repair_seconds
        if (line := repair(self._sentence, witness, self._library, seconds)) is not None:
            self._hint = f"this is proved in its place: {self._sentence.notation.show(line)}"
            self._failure |= {} if is_weakening(line, self._sentence.formula) else {"has_repair": True}
