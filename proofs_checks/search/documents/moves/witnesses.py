"""Naming the step at which something happens: where a maximum is attained, or where an event occurs.

The kernel has no "there is". So the goal is denied, and then the thing happens at no step, which is absurd.
"""

from collections.abc import Callable

from proofs_checks.language.terms import Term, apply, equal, negate, substitute
from proofs_checks.search.documents.facts.clauses import clauses_of
from proofs_checks.search.documents.facts.known import Known, by_cases, for_any, restated, rewriting
from proofs_checks.search.documents.facts.reading import small_and_large, visible_parts
from proofs_checks.search.documents.facts.scope import Effort, Scope
from proofs_checks.search.documents.linear.classical import replaced
from proofs_checks.search.documents.linear.summing import extremum_bound, summand
from proofs_checks.search.engine.paths import NORMALISE


def extrema(scope: Scope, goal: Term) -> list[Term]:
    """Those in the goal and in the case at hand; first those whose bound on each term is of no use there."""
    sides = dict(zip(("max_over", "min_over"), small_and_large(goal), strict=True))
    parts = (
        part for term in (goal, *(each.formula for each in scope.assumed)) for part in visible_parts(term)
    )
    found = (each for each in dict.fromkeys(parts) if each.op in ("max_over", "min_over"))
    due = (each for each in found if ("extremum", each) not in scope.work.under_way)
    return sorted(due, key=lambda each: each not in visible_parts(sides[each.op]))


def _by_denial(goal: Term, absurd: Callable[[Known], Known]) -> Known:
    """`absurd` derives anything from the denial of the goal."""
    holds, denied = Known(goal), Known(negate(goal))
    return by_cases("cases", goal, [([holds], holds), ([denied], restated(goal, absurd(denied)))])


def _never(scope: Scope, condition: Term, denied: Known, prove: Callable[[Scope], Known]) -> Known:
    """The condition's opposite, since under the condition the goal could be proved."""
    case, opposite = scope.given(condition), Known(negate(condition))
    wrong = restated(opposite.formula, denied, prove(case))
    return by_cases("cases", condition, [(case.assumed, wrong), ([opposite], opposite)])


def at_extremum(scope: Scope, goal: Term, extremum: Term, effort: Effort) -> Known:
    (index, inner), term = scope.within(extremum), summand(scope, extremum)
    op = ">" if extremum.op == "max_over" else "<"

    def prove(case: Scope) -> Known:
        with scope.work.alone("extremum", extremum):
            known = case.prove(replaced(goal, extremum, term), effort)
        bound = extremum_bound(case, extremum, index).justify()
        same = case.checked(equal(extremum, term), NORMALISE, bound, *case.assumed)
        return case.checked(goal, rewriting([same], NORMALISE), same, known)

    def absurd(denied: Known) -> Known:
        each = _never(inner, apply(f"{op}=", term, extremum), denied, prove)
        beyond = each.formula.with_args(extremum.with_args(index, term, *extremum.args[2:]), extremum)
        return scope.by_axiom("extremum_attained", beyond, given=[scope.over_range(extremum, each)])

    return _by_denial(goal, absurd)


def at_failure(scope: Scope, goal: Term, always: Term, effort: Effort) -> Known:
    """Where the formula `always`, about all steps, is known to fail."""
    n = scope.kept(("failure", always), lambda: scope.work.new_variable(always.args[0]))
    premise, relation = substitute(always.args[1], {always.args[0]: n}).args

    def prove(case: Scope) -> Known:
        return case.prove(goal, effort)

    def absurd(denied: Known) -> Known:
        each = scope.implication(premise, _never(scope.given(premise), negate(relation), denied, prove))
        (clause,) = clauses_of(scope.prove(negate(always)))
        return clause.proved_at((), lambda _: for_any(n, each, always))

    with scope.work.alone("failure", always):
        return _by_denial(goal, absurd)
