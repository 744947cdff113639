"""The search for a proof of one line of a document. It can be taken up again where its time ran out."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import inf, isinf
from time import process_time

from proofs_checks.kernel.facts import Step
from proofs_checks.language.document import Sentence, Use
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import Term, conjuncts, free_variables
from proofs_checks.search.documents.facts.known import Known, finished
from proofs_checks.search.documents.facts.nearness import far_lines
from proofs_checks.search.documents.facts.reading import is_plain
from proofs_checks.search.documents.facts.scope import Effort, Scope, Work, algebra_of, maybe
from proofs_checks.search.documents.moves.induction import asks_for_induction
from proofs_checks.search.documents.moves.signs import learn_of_parameters
from proofs_checks.search.documents.moves.strategy import solve
from proofs_checks.search.engine.state import Budget, OutOfBudget
from proofs_checks.search.lemmas.choice import fitting
from proofs_checks.verify.verdicts import Checker, meaning

# The effort for the line, that for the conditions of its steps, and how many lemmas are offered.
ROUNDS = (
    (Effort(25, 1), Effort(40, 0), 0),
    (Effort(100, 0), Effort(100, 0), 4),
    (Effort(100, 2), Effort(100, 0), 4),
    (Effort(600, 1), Effort(300, 1), 8),
    (Effort(4000, 2), Effort(1000, 1), 8),
)
# A hint may name a lemma, which is then worth trying before an induction.
HINTED = ((Effort(25, 0), Effort(40, 0), 0), (Effort(25, 0), Effort(40, 0), 4))
MOST_RESULTS = 4
FIRST_TURN = 1.2  # seconds


@dataclass(eq=False)
class _View:
    """The rounds that are left without the `hidden` lines. A turn is twice as long as one that ran out."""

    hidden: frozenset[Sentence]
    rounds: list[tuple[Effort, Effort, int]]
    turn: float = FIRST_TURN


class LineProver:
    """Takes turns between the lines near the goal and all the lines in force."""

    def __init__(self, sentence: Sentence, checker: Checker) -> None:
        self._sentence, self._checker, self._goal = sentence, checker, meaning(sentence)
        self._work = Work(sentence, solve, Budget(0), names={x.name for x in self._goal.free})
        self._scope = Scope(self._work)
        self._lemmas_offered = 0
        rounds = [*(HINTED if sentence.hint and not asks_for_induction(sentence) else ()), *ROUNDS]
        hidden = dict.fromkeys([far_lines(sentence), frozenset()])
        self._views = deque(_View(each, [*rounds]) for each in hidden)
        cited = (_in_this_setting(each, sentence) for each in sentence.lemmas if each in sentence.cites)
        self._offer([*sentence.uses, *map(Use, sentence.context), *cited])

    @property
    def resisting(self) -> Term | None:
        return self._work.resisting

    def search(self, seconds: float) -> tuple[Step, list[Use]] | None:
        """A proof, and the facts that it uses beyond those that the sentence names."""
        deadline = process_time() + seconds
        while self._views and process_time() < deadline:
            view = self._views[0]
            end = process_time() + view.turn if self._views[-1] is not view and not isinf(seconds) else inf
            try:
                known = self._next_round(view, min(deadline, end))
            except OutOfBudget:
                self._work.interruptions += 1
                if deadline < end:
                    break
                known, view.turn = None, 2 * view.turn
            if known is not None:
                return _finished(known, self._sentence)
            self._views.rotate(-1)
            if not view.rounds:
                self._views.remove(view)
        return None

    def _next_round(self, view: _View, deadline: float) -> Known | None:
        work = self._work
        effort, work.routine, lemmas = view.rounds[0]
        work.budget, work.hidden = Budget(deadline), view.hidden
        if lemmas > self._lemmas_offered:
            sentence = self._sentence
            if not self._lemmas_offered:
                others = (
                    each for each in sentence.lemmas if each not in (*sentence.cites, *sentence.context)
                )
                self._offer([_in_this_setting(each, sentence) for each in others][-MOST_RESULTS:])
            self._offer(self._fitting[self._lemmas_offered : lemmas])
            self._lemmas_offered = lemmas
        learn_of_parameters(self._scope)
        known = maybe(self._scope.prove, self._goal, effort)
        del view.rounds[0]
        return known

    @cached_property
    def _fitting(self) -> list[Use]:
        uses = fitting(self._sentence, [*self._sentence.lemmas, *self._checker.lemmas().values()])
        return [*dict.fromkeys(map(_left_open, uses))]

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


def _in_this_setting(lemma: Sentence, sentence: Sentence) -> Use:
    """An earlier result, with the parameters of the assumptions that are still in force as they are."""
    shared = (each.statement for each in lemma.assumptions if each in sentence.context)
    return Use(lemma, is_lemma=True, values=tuple((x.name, x) for x in free_variables(*shared)))


def _left_open(use: Use) -> Use:
    """The terms at hand tell better than the goal alone where a lemma about a bounded number applies."""
    premises = (part for each in use.sentence.assumptions for part in conjuncts(each.statement))
    is_about_bound = any(is_plain(each) and each.op == "<=" and each.args[0].op == "abs" for each in premises)
    return Use(use.sentence, is_lemma=True) if is_about_bound else use


def _finished(known: Known, sentence: Sentence) -> tuple[Step, list[Use]] | None:
    facts = {each.use: each.formula for each in known.hypotheses if each.use}
    places = {use: place for place, use in enumerate([*sentence.uses, *map(Use, sentence.context)])}
    uses = sorted(facts, key=lambda use: (places[use], "") if use in places else (len(places), repr(use)))
    step = maybe(finished, known, algebra_of(tuple(facts[use] for use in uses)))
    return None if step is None else (step, [use for use in uses if use not in sentence.uses])
