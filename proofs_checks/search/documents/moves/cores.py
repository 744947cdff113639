"""The part of an inequality that changes. A link of a chain mostly copies the rest from side to side."""

from itertools import product
from typing import NamedTuple

from proofs_checks.kernel.forms import Form, constant, factored
from proofs_checks.kernel.signs import NONNEGATIVE, NONPOSITIVE
from proofs_checks.language.terms import ONE, Term
from proofs_checks.search.documents.facts.known import Known
from proofs_checks.search.documents.facts.reading import is_state, quantities, small_and_large
from proofs_checks.search.documents.facts.scope import Effort, Scope
from proofs_checks.search.documents.linear.offers import is_state_power, written_out
from proofs_checks.search.documents.moves.signs import settle_sign
from proofs_checks.search.forms.parts import form_of
from proofs_checks.search.forms.shapes import added, summands, term_of


class Core(NamedTuple):
    """The goal's surplus is `factor`, which is not negative, times that of `relation`."""

    relation: Term
    factor: Term


def core_of(scope: Scope, goal: Term) -> Core | None:
    """Without the terms and factors that the sides share, if it then speaks of less."""
    if goal.op not in ("<=", ">="):
        return None
    small, large = _cancelled(scope, *small_and_large(goal))
    if (divided := _divided(scope, scope.algebra.form(large - small))) is not None:
        return divided
    return Core(small <= large, ONE) if quantities(small <= large) < quantities(goal) else None


def by_core(scope: Scope, goal: Term, core: Core, effort: Effort) -> Known:
    is_equivalent = scope.algebra.evident(core.factor > 0)  # Otherwise the core may well be false.
    with scope.work.alone("core"):
        known = scope.prove(core.relation, effort if is_equivalent else Effort(effort.steps, 0))
    return scope.follows(goal, (core.factor, known))


def _cancelled(scope: Scope, small: Term, large: Term) -> tuple[Term, Term]:
    left, right = [], summands(large)
    for term in summands(small):
        forms = [*map(scope.algebra.form, right)]
        if (form := scope.algebra.form(term)) in forms:
            del right[forms.index(form)]
        else:
            left.append(term)
    return added(left), added(right)


def _divided(scope: Scope, surplus: Form) -> Core | None:
    """By its factors of known sign, if one is more than a plain number, as an adaptive step is."""
    scale, powers = factored(surplus)
    brackets = [atom for atom, e in powers if atom.op == "name" and e == 1 and is_state(atom)]
    if len(brackets) == 2:  # as in a difference of squares
        if any(each.op == "norm" for atom in brackets for each in atom.args[0].atoms):
            return None  # Norms are best compared by their squares.
        for atom, side in product(brackets, (1, -1)):
            settle_sign(scope, term_of(constant(side) * atom**1))
    factor, rest, is_worthwhile = constant(abs(scale)), constant(1 if scale > 0 else -1), False
    for atom, e in powers:
        signs = scope.algebra.sign(form := form_of(((atom, e),)))
        is_shared = not isinstance(e, int) or e > 0 or all(atom in dict(key) for key in surplus.terms)
        if (signs <= NONNEGATIVE or signs <= NONPOSITIVE) and (is_shared or not is_state(atom)):
            side = 1 if signs <= NONNEGATIVE else -1
            factor, rest = factor * constant(side) * form, rest * constant(side)
            is_worthwhile |= is_state_power(atom, e)
        else:
            rest *= form
    terms = written_out(rest, lambda atom: atom.op == "name" and is_state(atom)).terms
    if not is_worthwhile or not any(terms):
        return None
    small, large = (Form({key: side * c for key, c in terms.items() if side * c > 0}) for side in (-1, 1))
    return Core(term_of(small) <= term_of(large), term_of(factor))
