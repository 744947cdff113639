"""Induction: on a variable of the goal, or along a recursion for something that holds at all of its steps."""

import re
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from proofs_checks.language.document import Sentence
from proofs_checks.language.terms import (
    BINDERS,
    INDEXED,
    PATH_BINDERS,
    RELATIONS,
    SYMBOLS,
    ZERO,
    Sort,
    Term,
    all_of,
    apply,
    free_variables,
    implies,
    substitute,
    subterms,
    surely,
    variable,
)
from proofs_checks.search.documents.facts.clauses import clauses_of
from proofs_checks.search.documents.facts.known import Known
from proofs_checks.search.documents.facts.reading import (
    arguments,
    index_of,
    is_plain,
    names_in,
    plain_form,
    sequence_terms,
    shifted,
    small_and_large,
    split_index,
    tidied,
)
from proofs_checks.search.documents.facts.scope import Effort, Scope, maybe
from proofs_checks.search.documents.facts.unfolding import Reach, Unfolding
from proofs_checks.search.engine.paths import NORMALISE, Stuck
from proofs_checks.search.forms.bounds import bounds
from proofs_checks.search.forms.shapes import term_of

_STEP = variable("#step", Sort.INTEGER)
_STEP_BY_STEP = re.compile(r"induct|unroll|unwind|iterating|recursively|repeatedly", re.IGNORECASE)


class Recursion(NamedTuple):
    """A term of the sequence, the indices at which it is defined, and the symbols that define it."""

    term: Term
    first: Term
    last: Term | None
    sources: frozenset[str]

    def at(self, index: Term) -> Term:
        return tidied(substitute(self.term, {_STEP: index}))


def recursions(scope: Scope) -> dict[str, Recursion]:
    return scope.outermost.kept("recursions", lambda: dict(_recursions(scope.outermost)))


def _recursions(scope: Scope) -> Iterator[tuple[str, Recursion]]:
    for clause in scope.clauses:
        sentence, equation = clause.sentence, clause.conclusion
        if sentence is None or not sentence.is_assumed or equation.op != "==" or len(clause.variables) != 1:
            continue
        (t,), left = clause.variables, equation.args[0]
        if (index := index_of(left)) is None or (split := split_index(index))[0] != plain_form(t):
            continue
        ordered = [p.args if p.op == "<=" else p.args[::-1] for p in clause.premises if p.op in ("<=", ">=")]
        firsts = [shifted(a, split[1] - 1) for a, b in ordered if b is t]
        lasts = [shifted(b, split[1]) for a, b in ordered if a is t]
        if firsts:
            term = substitute(left, {t: _STEP - split[1]})
            yield left.name, Recursion(term, firsts[0], next(iter(lasts), None), names_in(equation.args[1]))


def _at(scope: Scope, general: Known, value: Term, formula: Term) -> Known:
    parts = [clause.proved_at((value,), scope.prove) for clause in clauses_of(general)]
    return scope.checked(formula, NORMALISE, *parts)


def _step_for(scope: Scope, *induction: Term) -> Term:
    """An induction keeps its variable, so that a later try finds what an earlier one has proved."""
    return scope.kept(("step", *induction), lambda: scope.work.new_variable(variable("n", Sort.INTEGER)))


def invariant(scope: Scope, formula: Term, effort: Effort | None = None) -> tuple[Known, Term]:
    """The formula at every step of the recursions that it speaks of; and the step at which it stands."""
    known = recursions(scope)
    terms = [found for found in sequence_terms(formula) if found[0].name in known and found[1].terms]
    if not terms or len({base for _, base, _ in terms}) > 1 or (x := term_of(terms[0][1])).op != "variable":
        raise Stuck
    term, _, offset = min(terms, key=lambda found: found[2])
    recursion = known[term.name]
    starts = [shifted(known[each.name].first, offset - k) for each, _, k in terms]
    first = max(starts, key=lambda start: split_index(start)[1])
    pattern = tidied(substitute(formula, {x: _STEP - offset}))
    outer = scope.widest(pattern)

    def prove() -> Known:
        n = _step_for(outer, pattern)
        claim = surely(substitute(pattern, {_STEP: n}))
        claim = claim if recursion.last is None else implies(n <= recursion.last, claim)
        with scope.work.alone(
            "invariant", formula.op == "integrable", frozenset(t.name for t, _, _ in terms)
        ):
            general = outer.by_axiom("induction", claim, n, first, effort=effort)
        outer.add(general)
        return general

    found: list[Known | None] = outer.kept(("invariant", pattern), list)
    tried: set[object] = outer.for_now(("tried", pattern), set)
    if not any(found) and (attempt := (effort, scope.work.routine)) not in tried:
        tried.add(attempt)
        found.append(maybe(prove))
    if not (general := next(filter(None, found), None)):
        raise Stuck
    return general, shifted(x, offset)


def by_invariant(scope: Scope, formula: Term, effort: Effort | None = None) -> Known:
    return _at(scope, *invariant(scope, formula, effort), formula)


def asks_for_induction(sentence: Sentence) -> bool:
    return sentence.induction is not None or bool(_STEP_BY_STEP.search(sentence.hint))


def inductions(scope: Scope, formula: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each a variable, the formula with a step in its place, and the step to start from."""
    constants, linked = _constants(scope), _linked(scope)
    parts = list(_outside(formula, constants))
    places = [arg for part in parts if part.op in INDEXED for arg in part.args[3:]]
    places += [
        arg
        for part in parts
        if part.op in SYMBOLS and part.name in linked
        for arg in arguments(part)
        if arg.sort == Sort.INTEGER
    ]
    places += [part.args[1] for part in parts if part.op == "**"]
    named = scope.work.sentence.induction
    places += [
        x for x in free_variables(formula) if named is not None and x.name.partition("'")[0] == named.name
    ]
    variables = [
        x for place in places for x in free_variables(place) if x.sort == Sort.INTEGER and x in formula.free
    ]
    for x in sorted(
        dict.fromkeys(variables), key=lambda x: named is None or x.name.partition("'")[0] != named.name
    ):
        atoms = scope.numbers.form(x).atoms
        starts = [start for start in bounds(scope.numbers, atoms[0])[0] if start.sort == Sort.INTEGER]
        # What is assumed of step x alone, as under an If, is a condition at every step.
        cases = (each.formula for each in scope.assumed if x in each.formula.free)
        claim = implies(all_of(*(c for c in cases if c.op in RELATIONS and not is_plain(c))), formula)
        claims = [claim, formula] if named is not None else [formula, claim]
        for pattern in dict.fromkeys(_stepping(each, x, constants) for each in claims):
            yield from ((x, pattern, start) for start in starts[:1] if _STEP in pattern.free)


def is_unrolled(formula: Term) -> bool:
    """Whether it speaks of a single step T and a power such as q**T, or bounds E[exp(a running sum)]."""
    small, large = small_and_large(formula)
    if small.op == "mean" and small.args[0].op == "exp" and is_plain(large):
        return any(part.op == "sum" for part in subterms(small))
    steps = {(base, offset) for _, base, offset in sequence_terms(formula) if base.terms}
    powers = [
        p for p in subterms(formula) if p.op == "**" and p.args[1].sort == Sort.INTEGER and p.args[1].free
    ]
    return len(steps) == 1 and bool(powers)


def between_steps(scope: Scope, formula: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Like `inductions`, for a comparison of two steps that is evident where they meet."""
    steps = dict.fromkeys((term_of(base), offset) for _, base, offset in sequence_terms(formula))
    for (x, a), (earlier, b) in permutations(steps, 2):
        start = shifted(earlier, b - a)
        if x.op == "variable" and x not in start.free and start.free and scope.numbers.evident(start <= x):
            pattern = _stepping(formula, x, _constants(scope))
            if scope.algebra.evident(substitute(pattern, {_STEP: start})):
                yield x, pattern, start


def _linked(scope: Scope) -> set[str]:
    """The sequences in the facts that tie one step to another."""

    def is_step(relation: Term) -> bool:
        steps = {(base, offset) for _, base, offset in sequence_terms(relation)}
        return len(steps) > 1 or any(part.op in INDEXED for part in subterms(relation))

    facts = (each.conclusion for each in scope.clauses if each.variables and not each.is_lemma)
    return {name for each in filter(is_step, facts) for name in names_in(each)}


def _constants(scope: Scope) -> set[Term]:
    """The terms that are the same in the facts of every step, as a step size that holds the horizon is."""

    def largest(term: Term, moving: frozenset[Term]) -> Iterator[Term]:
        if term.free.isdisjoint(moving):
            yield from [term] * (term.sort == Sort.REAL)
        else:
            inner = moving | {term.args[0]} if term.op in BINDERS else moving
            yield from (found for arg in term.args for found in largest(arg, inner))

    facts = (c for c in scope.clauses if c.sentence and not c.is_lemma and not c.is_general and c.variables)
    return {found for each in facts for found in largest(each.conclusion, frozenset(each.variables))}


def _outside(term: Term, constants: set[Term]) -> Iterator[Term]:
    if term not in constants:
        yield term
        yield from (part for arg in term.args for part in _outside(arg, constants))


def _stepping(term: Term, x: Term, constants: set[Term]) -> Term:
    """With a step for x, outside the constants."""
    if term in constants or x not in term.free:
        return term
    if term.op in BINDERS and term.args[0] is x:
        return substitute(term, {x: _STEP})
    return _STEP if term is x else term.with_args(*(_stepping(arg, x, constants) for arg in term.args))


def up_to(scope: Scope, formula: Term, x: Term, pattern: Term, start: Term, effort: Effort | None) -> Known:
    """By induction from the start up to the value that the variable has."""
    n = _step_for(scope, pattern, x, start)
    claim = implies(n <= x, surely(substitute(pattern, {_STEP: n})))
    is_condition = formula.op == "integrable", ZERO in formula.args  # These may be needed inside another.
    with scope.work.alone("induction", is_condition, names_in(formula)):
        general = scope.by_axiom("induction", claim, n, start, effort=effort)
    if formula.op == "integrable":  # An induction on the mean will need it at every step.
        scope.add(general)
    return _at(scope, general, x, formula)


def along(scope: Scope, formula: Term, total: Term, effort: Effort | None) -> Known:
    """By induction on the last index of a sum or a product in the formula, from the empty one."""

    def cut(term: Term) -> Term:
        return (
            total.with_args(*total.args[:3], _STEP) if term is total else term.with_args(*map(cut, term.args))
        )

    return up_to(scope, formula, total.args[3], cut(formula), shifted(total.args[2], -1), effort)


def from_the_start(scope: Scope, formula: Term, total: Term) -> Known:
    """By induction on the variable at which a sum or a product ends, from where that is empty."""
    base, offset = split_index(total.args[3])
    if (x := term_of(base)).op != "variable" or x in total.args[2].free:
        raise Stuck
    pattern = _stepping(formula, x, _constants(scope))
    return up_to(scope, formula, x, pattern, shifted(total.args[2], -1 - offset), None)


def at_any_step(scope: Scope, goal: Term, effort: Effort) -> Known:
    """A claim about a starting point alone may hold at every step, which is where the facts speak of it."""
    if any(sequence_terms(goal)) or any(part.op in (*BINDERS, *PATH_BINDERS) for part in subterms(goal)):
        raise Stuck
    t = scope.kept(("any step", goal), lambda: scope.work.new_variable(variable("t", Sort.INTEGER)))
    for recursion in recursions(scope).values():
        unfolding = Unfolding(scope, reach=Reach.FIRST_TERMS)
        start = unfolding(recursion.at(recursion.first))
        if start.op == "variable" and start in goal.free and recursion.last is None:
            claim = surely(implies(t >= recursion.first, substitute(goal, {start: recursion.at(t)})))
            with scope.work.alone("any step"):
                (clause,) = clauses_of(scope.prove(apply("forall", t, claim), effort))
            return unfolding.restated(clause.proved_at((recursion.first,), scope.prove), goal)
    raise Stuck
