"""The search for a proof of one line of a document. It can be taken up again where its time ran out."""

from collections.abc import Sequence
from contextlib import suppress
from time import process_time

from proofs_checks.kernel.facts import Step
from proofs_checks.language.document import Sentence, Use
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import Term, conjuncts
from proofs_checks.search.documents.facts.known import Known, finished
from proofs_checks.search.documents.facts.reading import is_plain
from proofs_checks.search.documents.facts.scope import Effort, Scope, Work, algebra_of, maybe
from proofs_checks.search.documents.moves.strategy import solve
from proofs_checks.search.engine.state import Budget, OutOfBudget
from proofs_checks.search.lemmas.choice import fitting
from proofs_checks.verify.verdicts import Checker, meaning

# The effort for the line, that for the conditions of its steps, and whether lemmas are offered.
ROUNDS = (
    (Effort(25, 1), Effort(40, 0), False),
    (Effort(100, 0), Effort(100, 0), True),
    (Effort(100, 2), Effort(100, 0), True),
    (Effort(600, 1), Effort(300, 1), True),
    (Effort(4000, 2), Effort(1000, 1), True),
)
# A hint may name a lemma, which is then worth trying before an induction.
HINTED = ((Effort(25, 0), Effort(40, 0), False), (Effort(25, 0), Effort(40, 0), True))
MOST_LEMMAS = 4


class LineProver:
    def __init__(self, sentence: Sentence, checker: Checker) -> None:
        self._sentence, self._checker = sentence, checker
        self._work = Work(sentence, solve, Budget(0))
        self._scope = Scope(self._work)
        self._rounds = [*(HINTED if sentence.hint else ()), *ROUNDS]
        self._has_lemmas = False
        self._goal = meaning(sentence)
        self._work.names |= {x.name for x in self._goal.free}
        self._offer(
            [*sentence.uses, *map(Use, sentence.context), *(Use(each, True) for each in sentence.lemmas)]
        )

    @property
    def resisting(self) -> Term | None:
        return self._work.resisting

    def search(self, seconds: float) -> tuple[Step, list[Use]] | None:
        """A proof, and the facts that it uses beyond those that the sentence names."""
        self._work.budget = Budget(process_time() + seconds)
        with suppress(OutOfBudget):
            while self._rounds:
                effort, self._work.routine, wants_lemmas = self._rounds[0]
                if wants_lemmas and not self._has_lemmas:
                    self._has_lemmas = True
                    self._offer(self._lemmas())
                known = maybe(self._scope.prove, self._goal, effort)
                del self._rounds[0]
                if known is not None:
                    return self._finished(known)
        return None

    def _lemmas(self) -> list[Use]:
        lemmas = [*self._sentence.lemmas, *self._checker.lemmas().values()]
        return fitting(self._sentence, lemmas)[:MOST_LEMMAS]

    def _offer(self, uses: Sequence[Use]) -> None:
        for use in uses:
            with suppress(ClaimError):  # A lemma may not take the values that seemed to fit.
                if use.is_lemma or use.values:
                    formula = self._checker.premises(self._sentence, [use])[0].formula
                else:
                    formula = meaning(use.sentence)
                known = Known(formula, use=use)
                self._work.names |= {x.name for x in formula.free}
                self._scope.add(known)
                if use.sentence.is_assumed:
                    self._scope.learn(*(known.part(part) for part in conjuncts(formula) if is_plain(part)))

    def _finished(self, known: Known) -> tuple[Step, list[Use]] | None:
        facts = [c.source for c in self._scope.clauses if c.source in known.hypotheses]
        facts = list(dict.fromkeys(facts))
        step = maybe(finished, known, algebra_of(tuple(each.formula for each in facts)))
        uses = [each.use for each in facts if each.use and each.use not in self._sentence.uses]
        return None if step is None else (step, uses)
