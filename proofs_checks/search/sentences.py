"""The search for a proof of one sentence, which also chooses the lemmas and lines that it uses."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from time import process_time
from typing import Any

from proofs_checks.kernel.certificate import encode
from proofs_checks.kernel.facts import Step
from proofs_checks.language.document import Sentence, Use
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import Term, subterms
from proofs_checks.search.documents.facts.reading import is_plain, names_in
from proofs_checks.search.documents.prover import LineProver
from proofs_checks.search.lemmas.choice import fitting
from proofs_checks.search.prover import Prover
from proofs_checks.verify.premises import write_use
from proofs_checks.verify.verdicts import Checker, meaning

_MOST_LEMMAS = 2
_SHARE_FOR_MOVES = 0.5
_SHARE_AS_HINTED = 0.33
_SECONDS_FOR_A_SURE_PROOF = 0.3


class ProofSearch:
    """Four tries, each with its seconds of processor time.

    Attributes:
        evidence: The proof and what it uses, once one is found.
        resisting: The part of the sentence that the last try could not prove.
    """

    def __init__(self, sentence: Sentence, checker: Checker, trusts_z3: bool) -> None:
        self._sentence, self._checker, self._trusts_z3 = sentence, checker, trusts_z3
        self._given = checker.premises(sentence, sentence.uses)
        self._fitting: list[Use] = []
        self._provers: dict[tuple[Use, ...], Prover] = {}
        self.evidence: dict[str, Any] = {}
        self.resisting: Term | None = None

    def at_a_glance(self, seconds: float, meanwhile: Callable[[], bool]) -> None:
        """`meanwhile` says at each step whether to go on. A line's moves cannot pause, so they get less."""
        if self._is_line:
            self.quickly(seconds / 4)
        else:
            self._run(lambda prover: prover.glance(seconds, meanwhile), [])

    def quickly(self, seconds: float) -> None:
        deadline = process_time() + seconds
        if not self._is_line:
            self._try(seconds, [], trust_z3=False)
            return
        self._by_moves(seconds)
        if not self.evidence and not self._sentence.context and process_time() < deadline:
            self._try(deadline - process_time(), [], trust_z3=False)

    def by_lemma(self, seconds: float) -> None:
        """Lemmas that were cited without values, and any from the library, at the values that fit."""
        sentence = self._sentence
        if self._is_line:
            deadline = process_time() + seconds
            if sentence.cites or sentence.uses:
                self._try(seconds * _SHARE_AS_HINTED, as_hinted(sentence), trust_z3=False)
            if not self.evidence:
                self._by_moves(deadline - process_time())
            return
        bare = [use.sentence for use in sentence.uses if use == Use(use.sentence, is_lemma=True)]
        self._fitting = fitting(sentence, bare)[:_MOST_LEMMAS]
        offered = fitting(sentence, self._checker.lemmas().values()) if sentence.chooses else []
        choices = [[use] for use in (*self._fitting, *offered[:_MOST_LEMMAS])]
        # Many lemmas only seem to fit, so the search without one has its turn too.
        turns = [(0.5, []), *((0.65, uses) for uses in choices)] if choices else []
        seconds /= max(len(choices), 2)
        for uses in choices:
            self._run(lambda prover: prover.glance(0.1 * seconds), uses)
        for share, uses in turns:
            self._try(share * seconds, uses, trust_z3=False)

    def thoroughly(self, seconds: float) -> None:
        if not self._is_line:
            self._try(seconds, self._fitting, self._trusts_z3)
            return
        deadline = process_time() + seconds
        self._by_moves(seconds * (1 if self._sentence.context else _SHARE_FOR_MOVES))
        if not self.evidence and not self._sentence.context:
            self._try(deadline - process_time(), [], self._trusts_z3)

    @property
    def _is_line(self) -> bool:
        """Whether it has earlier sentences to choose from, or speaks of sequences, functions or chance."""
        sentence = self._sentence
        return sentence.chooses and bool(sentence.context or sentence.lemmas or names_in(sentence.statement))

    @cached_property
    def _line(self) -> LineProver:
        return LineProver(self._sentence, self._checker)

    def _by_moves(self, seconds: float) -> None:
        found, sentence = self._line.search(seconds), self._sentence
        if found is not None and any(use.sentence.is_likely for use in found[1]):
            sure = replace(sentence, context=tuple(each for each in sentence.context if not each.is_likely))
            found = LineProver(sure, self._checker).search(_SECONDS_FOR_A_SURE_PROOF) or found
        if found is not None:
            self._keep(*found)
        self.resisting = self._line.resisting

    def _try(self, seconds: float, uses: Sequence[Use], trust_z3: bool) -> None:
        self._run(lambda prover: prover.search(seconds, trust_z3), uses)

    def _run(self, search: Callable[[Prover], Step | None], uses: Sequence[Use]) -> None:
        """Each choice of lemmas has a search of its own, which the next try takes up again."""
        if self.evidence:
            return
        sentence, key = self._sentence, tuple(uses)
        with suppress(ClaimError):  # A lemma may not take the values that seemed to fit.
            if key not in self._provers:
                facts = [*self._given, *self._checker.premises(sentence, uses)]
                self._provers[key] = Prover(meaning(sentence), facts, sentence.cases, sentence.induction)
            if (step := search(self._provers[key])) is None:
                self.resisting = self._provers[key].resisting
            else:
                self._keep(step, uses)

    def _keep(self, step: Step, uses: Sequence[Use]) -> None:
        has_lemma = self._sentence.chooses and any(use.is_lemma for use in uses)
        names = {lemma: name for name, lemma in self._checker.lemmas().items()} if has_lemma else {}
        written = [write_use(use, names.get(use.sentence)) for use in uses]
        self.evidence = {"proof": encode(step)} | ({"uses": written} if written else {})


def as_hinted(sentence: Sentence) -> list[Use]:
    """The lines that its hint names, and the ranges of the parameters. The tactics can take so few whole."""

    def is_range(each: Sentence) -> bool:
        is_simple = is_plain(each.statement) and all(part.op != "**" for part in subterms(each.statement))
        return each.is_assumed and is_simple and not each.conditions

    return [Use(each) for each in sentence.context if each in sentence.cites or is_range(each)]
