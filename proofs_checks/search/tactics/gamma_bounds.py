"""Replaces Gamma by a bound: Stirling's, or one by Gamma at a nearby point."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Atom
from proofs_checks.kernel.rules import AXIOMS, Goal
from proofs_checks.language.functions import exp, gamma, log
from proofs_checks.language.terms import FALSE, ONE, Sort, Term, apply, conjuncts, subterms
from proofs_checks.search.engine.paths import Path, by_rule, using_only
from proofs_checks.search.engine.state import Move, Moves, Search
from proofs_checks.search.forms.samples import allows
from proofs_checks.search.forms.shapes import all_atoms, multiplied, surplus, term_of

# How far up the two arguments of Gamma are moved before they are compared.
SHIFTS = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 1), (1, 2))
CUTS = (2, 3, 4, 8)  # of the argument, beyond which Stirling's bounds may suffice


class _Bound(NamedTuple):
    relation: Term  # with Gamma alone on the left
    prove: Callable[[Search, Goal], Step]


def bound_gamma(goal: Goal, search: Search) -> Moves:
    """Replace Gamma by Stirling's bound, or by one from Gamma at a point nearby. Small values go apart."""
    if goal.formula is FALSE:
        return
    atoms = [a for a in all_atoms(surplus(goal.algebra, goal.formula)) if a.op == gamma.name][:4]
    # Several values are first compared with each other, since their separate bounds leave hard goals.
    is_apart = len(atoms) == 1 or search.depth > 2
    if not is_apart and len(atoms) > 2:
        return
    moves = (move for atom in atoms for move in _replacements(goal, atom, atoms, is_apart, search.depth))
    if found := list(islice(moves, 1 + search.depth)):
        yield from found
        return
    for atom in atoms if is_apart else ():
        for condition in (term_of(atom.args[0]) >= cut for cut in CUTS):
            is_open = not allows(goal.algebra, condition) and not allows(
                goal.algebra, apply("<=", *condition.args)
            )
            if is_open and any(_replacements(goal.given(condition), atom, [], True, search.depth)):
                yield Move(partial(by_rule, goal, "cases", [condition]))
                return


def _replacements(goal: Goal, atom: Atom, others: list[Atom], is_apart: bool, depth: int) -> Moves:
    algebra, x = goal.algebra, term_of(atom.args[0])
    gap = surplus(algebra, goal.formula)
    nearby = [term_of(other.args[0]) for other in others if other is not atom]
    found = [bound for y in nearby for bound in _by_convexity(algebra, x, y)]
    if is_apart:
        found += [
            *(_by_convexity(algebra, x, ONE) if x.sort != Sort.INTEGER else ()),
            *_above_power(algebra, x),
            *_stirling(algebra, x, depth),
        ]
    for bound in found:
        rest, is_strict = term_of(gap, {atom: bound.relation.args[1]}), goal.formula.op in ("<", ">")
        loss = term_of(gap) - rest
        claims = [rest >= 0, loss >= 0]
        if is_strict:
            claims = [rest >= 0, loss > 0] if bound.relation.op in ("<", ">") else [rest > 0, loss >= 0]
        # Where the bound is attained, the samples cannot tell a strict claim from a tie.
        is_tie = is_strict and not algebra.form(rest).terms and claims[0].op == ">"
        if not is_tie and all(allows(algebra, claim) for claim in claims):
            yield Move(partial(_by_bound, goal, bound, claims))


def _by_bound(goal: Goal, bound: _Bound, claims: list[Term], search: Search) -> Step:
    path = Path(goal).have(claims[0], search)
    known = [bound.relation]
    path = path.have(bound.relation, using_only(goal.algebra, partial(bound.prove, search)))
    if log(bound.relation.args[0]) in subterms(claims[1]):
        path = path.by("take_log", bound.relation, side=search.quick)
        known = [bound.relation.with_args(*map(log, bound.relation.args))]
    return path.have(claims[1], using_only(goal.algebra.assuming(*known), search)).close(search.quick)


def _rising(x: Term, steps: int) -> Term:
    return multiplied(x + k for k in range(steps))


def _lowered(path: Path, x: Term, steps: int, search: Search) -> Path:
    """Rewrites Gamma at x + steps in terms of Gamma at x."""
    for point in (x + k for k in reversed(range(steps))):
        path = path.by("gamma_recurrence", point, side=search.quick)
        path = path.by("rewrite", AXIOMS["gamma_recurrence"](point).args[1])
    return path


def _by_convexity(algebra: Algebra, x: Term, y: Term) -> Iterator[_Bound]:
    """Wendel's bound: gamma(y + d) <= y**d*gamma(y) for 0 <= d <= 1."""

    def prove(i: int, j: int, search: Search, goal: Goal) -> Step:
        path = Path(goal).by("gamma_log_convex", y + j, y + j + 1, x + i - (y + j), side=search.quick)
        path = _lowered(_lowered(path, y, j + 1, search), x, i, search)
        if y is ONE:
            path = path.by("gamma_values").by("rewrite", conjuncts(AXIOMS["gamma_values"]())[0])
        return path.close(search.quick)

    for i, j in SHIFTS:
        d = x + i - (y + j)
        is_new = algebra.form(d).terms and algebra.form(d - 1).terms
        if is_new and all(allows(algebra, c) for c in (d >= 0, d <= 1, x > 0, y > 0)):
            value = (y + j) ** d * _rising(y, j) * (ONE if y is ONE else gamma(y)) / _rising(x, i)
            yield _Bound(gamma(x) <= value, partial(prove, i, j))


def _above_power(algebra: Algebra, x: Term) -> Iterator[_Bound]:
    """Wendel's bound from x to 2, where Gamma is 1."""

    def prove(search: Search, goal: Goal) -> Step:
        path = Path(goal).by("gamma_log_convex", x, x + 1, 2 - x, side=search.quick)
        path = _lowered(_lowered(path, x, 1, search), ONE, 1, search).by("gamma_values")
        return path.by("rewrite", conjuncts(AXIOMS["gamma_values"]())[0]).close(search.quick)

    if allows(algebra, x >= 1) and allows(algebra, x <= 2):
        yield _Bound(gamma(x) >= x ** (x - 2), prove)


def _stirling(algebra: Algebra, x: Term, depth: int) -> Iterator[_Bound]:
    """At x, and at x - 1, which is the usual form for a factorial. The longest bound waits for depth 3."""

    def prove(point: Term, on_gamma: Term, search: Search, goal: Goal) -> Step:
        path = Path(goal).by("stirling", point, side=search.quick).by("drop_log", on_gamma, side=search.quick)
        return _lowered(path, point, int(point is not x), search).close(search.quick)

    for point, factor in ((x - 1, x - 1), (x, ONE)):
        for stated in (
            conjuncts(AXIOMS["stirling"](point).args[1])[: max(depth, 2)]
            if allows(algebra, point > 0)
            else ()
        ):
            (_, main), correction = stated.args[0].args, stated.args[1]
            on_gamma = stated.with_args(gamma(point), exp(main + correction))
            yield _Bound(
                stated.with_args(gamma(x), factor * on_gamma.args[1]), partial(prove, point, on_gamma)
            )
