"""Hands a relation to the prover of inequalities, to which means, sums and function values are unknowns."""

import json
import pathlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from math import isinf
from time import process_time

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.certificate import decode, encode
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Form
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.parser import parse
from proofs_checks.language.terms import (
    BINDERS,
    PATH_BINDERS,
    RELATIONS,
    Sort,
    Term,
    all_of,
    apply,
    free_variables,
    implies,
    substitute,
    variable,
)
from proofs_checks.search.documents.facts.clauses import clauses_of
from proofs_checks.search.documents.facts.known import Known
from proofs_checks.search.documents.facts.reading import is_plain, quantities
from proofs_checks.search.documents.facts.scope import Scope, algebra_of
from proofs_checks.search.engine.paths import NORMALISE, Path, Stuck, first
from proofs_checks.search.engine.pruning import pruned
from proofs_checks.search.engine.state import Budget, OutOfBudget, Search, State
from proofs_checks.search.engine.strategy import solve
from proofs_checks.search.forms.samples import may_hold
from proofs_checks.search.forms.shapes import visible
from proofs_checks.search.prover import DEEPEST, prove
from proofs_checks.search.tactics import expectations, operators
from proofs_checks.search.tactics.catalogue import TACTICS
from proofs_checks.search.tactics.rearranging import with_terms_below

# Means and induction are dealt with before a goal gets here.
_TACTICS = [
    tactic
    for tactic in TACTICS
    if tactic.propose.__module__ != expectations.__name__ and tactic.propose is not operators.signs_of_means
]
_STEP_SECONDS, _PRUNING_SECONDS = 0.005, 0.2
PATIENT_STEPS, PATIENT_SECONDS = 1500, 0.3
Method = Callable[[Scope, Goal, float], Step]
_LONG = 8  # operations and operands in a term

# The moves need these of numbers. Running this module stores their proofs, which become parts of others.
_PROOFS = pathlib.Path(__file__).with_name("standard.json")
_STANDARD = {
    "tangent of a moment": "x >= 0 and m >= 0 and 0 < a <= b"
    " => m**(b/a) + if(m > 0, b/a*m**(b/a - 1), 0)*(x**a - m) <= x**b",
    "root of a bound": "x >= 0 and r > 0 and x**r <= y => x <= y**(1/r)",
    "exponential moment": "abs(x) <= exp(x) + exp(-x)",
    "triangle": "abs(a + b) <= abs(a) + abs(b)",
    "size of a product": "abs(a*b) <= abs(a)*abs(b)",
    "next power": "q >= 0 and integer(n) and n >= 0"
    " => if(n + 1 == 0, 1, q**(n + 1)) == q*if(n == 0, 1, q**n)",
    "lower power": "x >= 0 and 0 < q <= p => x**q <= 1 + x**p",
    "power of a sum": "x >= 0 and a >= 0 and b >= 0 and q > 0 and x <= a + b => x**q <= 2**q*(a**q + b**q)",
    "power of a product": "x >= 0 and a >= 0 and b >= 0 and q > 0 and x <= a*b"
    " => x**q <= a**(2*q) + b**(2*q)",
}


def hypotheses_for(scope: Scope, formula: Term, facts: Sequence[Term]) -> Algebra:
    """The facts, and the signs that are tied to the formula by a chain of shared variables."""
    signs = [each.formula for each in scope.bearing_on(formula, *facts)]
    reached = formula.free.union(*(fact.free for fact in facts))
    for _ in range(3):
        reached = reached.union(*(each.free for each in signs if is_plain(each) and each.free & reached))
    related = (each for each in signs if not is_plain(each) or each.free & reached or not each.free)
    return algebra_of((*related, *facts))


def by_algebra(scope: Scope, goal: Goal, steps: float) -> Step:
    budget = scope.work.budget
    # Some steps are slow. A search without a deadline still counts steps alone.
    deadline = (
        budget.deadline
        if isinf(budget.deadline)
        else min(budget.deadline, process_time() + steps * _STEP_SECONDS)
    )
    search = Search(State(solve, _TACTICS, Budget(deadline, steps)), DEEPEST)
    with suppress(OutOfBudget, ClaimError, RecursionError):
        step = first(partial(search.at(depth), goal) for depth in range(DEEPEST + 1))
        return pruned(goal, step, process_time() + _PRUNING_SECONDS)
    budget.spend()
    raise Stuck


def patiently(scope: Scope, goal: Goal, methods: Sequence[Method] = (by_algebra,)) -> Step:
    """One longer try, for what the sample points show to hold. Steps are often much quicker than reckoned."""
    if not (tried := scope.kept(("patiently", goal.formula, *goal.algebra.hypotheses), list)):
        with scope.work.at_most(PATIENT_SECONDS), suppress(Stuck):
            return first(partial(method, scope, goal, PATIENT_STEPS) for method in methods)
        tried.append(goal)
    raise Stuck


def with_norms_as_numbers(scope: Scope, goal: Goal, steps: float) -> Step:
    """Often only the sign of each norm matters, and then the prover need not multiply them out."""
    hypotheses = [each for each in goal.algebra.hypotheses if each.op in RELATIONS and not is_plain(each)]
    norms = [part for part in visible(goal.formula, *hypotheses) if part.op == "norm"]
    numbers: dict[Form, tuple[Term, Term]] = {}

    def general(term: Term) -> Term:
        if term.op == "norm":
            if (form := goal.algebra.form(term)) not in numbers:
                numbers[form] = scope.work.new_variable(variable("r")), term
            return numbers[form][0]
        return term if term.op in (*BINDERS, *PATH_BINDERS) else term.with_args(*map(general, term.args))

    if all(len(goal.algebra.form(norm.args[0]).terms) == 1 for norm in norms):
        raise Stuck
    formula, facts = general(goal.formula), [general(each) for each in hypotheses]
    premise = all_of(*facts, *(x >= 0 for x, _ in numbers.values()))
    return _in_general(scope, goal, premise, formula, dict(numbers.values()), steps)


def with_brackets_as_numbers(scope: Scope, goal: Goal, steps: float) -> Step:
    """A bracket that stands in several places, such as a residual, need not be multiplied out."""
    counts, numbers = Counter(_places(goal.formula)), dict[Form, tuple[Term, Term]]()

    def is_bracket(term: Term) -> bool:
        return term.op in ("+", "-") and counts[term] > 1

    def general(term: Term) -> Term:
        if is_plain(term):
            return term
        if term.is_scalar and (is_bracket(term) or quantities(term) == {term}):
            if (form := goal.algebra.form(term)) not in numbers:
                numbers[form] = scope.work.new_variable(variable("r")), term
            return numbers[form][0]
        return term.with_args(*map(general, term.args))

    formula = general(goal.formula)
    if not any(is_bracket(term) for _, term in numbers.values()):
        raise Stuck
    relations = (each for each in goal.algebra.hypotheses if each.op in RELATIONS and not is_plain(each))
    facts = [general(each) for each in relations if each.args[0].is_scalar]
    values = dict(numbers.values())
    return _in_general(scope, goal, all_of(*facts, *_signs(goal, values)), formula, values, steps)


def _places(term: Term) -> Iterator[Term]:
    yield term
    for arg in () if term.op in (*BINDERS, *PATH_BINDERS) else term.args:
        yield from _places(arg)


def _signs(goal: Goal, values: dict[Term, Term]) -> Iterator[Term]:
    """Of each variable, what is evident of its value."""
    for x, term in values.items():
        signs = (apply(op, x, 0) for op in (">", ">=", "<=") if goal.algebra.evident(apply(op, term, 0)))
        yield next(signs, x**2 >= 0)


def with_repeats_as_numbers(scope: Scope, goal: Goal, steps: float) -> Step:
    """Often a long term that stands in several places matters only by its sign, as in 1 + z <= exp(z)."""
    counts, numbers = Counter(_places(goal.formula)), dict[Term, Term]()

    def general(term: Term) -> Term:
        if counts[term] > 1 and term.sort == Sort.REAL and len([*_places(term)]) > _LONG:
            if term not in numbers:
                numbers[term] = scope.work.new_variable(variable("z"))
            return numbers[term]
        return term if term.op in (*BINDERS, *PATH_BINDERS) else term.with_args(*map(general, term.args))

    formula = general(goal.formula)
    if not numbers:
        raise Stuck
    values = {x: term for term, x in numbers.items()}
    return _in_general(scope, goal, all_of(*_signs(goal, values)), formula, values, steps)


def _in_general(
    scope: Scope, goal: Goal, premise: Term, formula: Term, values: dict[Term, Term], steps: float
) -> Step:
    """The goal is the formula at these values of its variables, where the premise is evident."""
    problem = Goal(algebra_of((*filter(is_plain, goal.algebra.hypotheses), premise)), formula)
    if not may_hold(problem):
        raise Stuck
    claim, step = implies(premise, formula), Step("introduce", (), (by_algebra(scope, problem, steps),))
    for x in reversed(values):
        claim, step = apply("forall", x, claim), Step("introduce", (x,), (step,))
    return Step("have", (claim,), (step, Step("use", (claim, *values.values()), (NORMALISE, NORMALISE))))


def terms_below(scope: Scope, total: Term) -> Known:
    """No term of a sum exceeds it, if evidently none is negative."""
    index, body, first_index, last = total.args
    k = scope.work.new_variable(index)
    total = total.with_args(k, substitute(body, {index: k}), first_index, last)
    claim = apply("forall", k, implies(all_of(first_index <= k, k <= last), total.args[1] <= total))
    search = Search(State(solve, _TACTICS, scope.work.budget), 0)
    return scope.checked(
        claim, with_terms_below(Path(Goal(scope.numbers, claim)), total, search).close(search)
    )


def standard(scope: Scope, name: str, *given: Known, **values: Term) -> Known:
    """One of the standard inequalities at these values. Its premises are given, or else they are proved."""
    general = scope.work.proved.setdefault(_statement(name), [_proved(name)])[0]
    (clause,) = clauses_of(general)
    at_hand = {each.formula: each for each in given}

    def premise(formula: Term) -> Known:
        parts = formula.args if formula.op == "and" else (formula,)
        return Known(
            formula, Step("normalise"), tuple(at_hand.get(part) or scope.prove(part) for part in parts)
        )

    return clause.proved_at(tuple(values[x.name] for x in clause.variables), premise)


@cache
def _statement(name: str) -> Term:
    formula = parse(_STANDARD[name])
    for x in free_variables(formula):
        formula = apply("forall", x, formula)
    return formula


@cache
def _proved(name: str) -> Known:
    return Known(_statement(name), decode(json.loads(_PROOFS.read_text("utf-8"))[name]))


if __name__ == "__main__":
    _found = {name: prove(_statement(name), seconds=60, trust_z3=False) for name in _STANDARD}
    _PROOFS.write_text(
        json.dumps({name: step and encode(step) for name, step in _found.items()}) + "\n", "utf-8"
    )
