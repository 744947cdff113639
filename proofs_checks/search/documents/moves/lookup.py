"""Finding a formula that is no inequality among the facts."""

from collections.abc import Iterator

from proofs_checks.language.terms import Term
from proofs_checks.search.documents.facts.clauses import Clause, Values
from proofs_checks.search.documents.facts.known import Known
from proofs_checks.search.documents.facts.matching import AtHand, instances
from proofs_checks.search.documents.facts.reading import is_plain
from proofs_checks.search.documents.facts.scope import Scope, maybe
from proofs_checks.search.documents.facts.unfolding import Unfolding
from proofs_checks.search.engine.paths import Stuck


def stated(scope: Scope, op: str, at_hand: AtHand) -> Iterator[tuple[Clause, Values]]:
    """The instances of the clauses that conclude a formula of this kind; those of earlier lines last."""
    clauses = [clause for clause in scope.clauses if clause.conclusion.op == op]
    for clause in sorted(clauses, key=lambda each: (each.source.is_doubtful, len(each.premises))):
        yield from ((clause, values) for values in instances(scope, clause, at_hand))


def looked_up(scope: Scope, formula: Term) -> Known:
    unfolding, form = Unfolding(scope), scope.algebra.form
    unfolded = unfolding(formula)
    candidates = list(stated(scope, formula.op, AtHand(formula, unfolded)))

    def proved(clause: Clause, values: Values) -> Known:
        # Its premise may be the same formula at another step. At a random point it rests on a fixed one.
        with scope.work.alone("looked up", clause, any(value.is_random for value in values)):
            return clause.proved_at(values, scope.premise)

    for clause, values in sorted(candidates, key=lambda each: not all(map(is_plain, each[0].premises))):
        is_same = form(unfolding(clause.at(values))) == form(unfolded)
        if is_same and (known := maybe(proved, clause, values)) is not None:
            return unfolding.restated(known, formula)
    raise Stuck
