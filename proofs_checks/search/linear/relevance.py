"""Tells which lemmas a combination needs, and when none will do, without solving a linear program.

A combination sees a logarithm, a symbolic power or an inner product only as an unknown with a sign. So there
is none if the goal fails where these are nudged off their true values while all that it may use still holds.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.forms import Atom, Exponent, Form
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.functions import PRIMITIVES
from proofs_checks.language.terms import FALSE, Sort, Term
from proofs_checks.search.forms.samples import SHAPE, Array, Mask, Samples, generator, samples_of
from proofs_checks.search.forms.shapes import comparisons, is_closed, surplus

OPAQUE = ("inner", "**", *(op for op in PRIMITIVES if op != "abs"))
# Each point is nudged by each of these amounts, one to a column.
AMOUNTS = np.array([[0.003, -0.02, 0.1, -0.15, 0.6, -0.8, 3]])
MOST_HELPERS = 6


@lru_cache(2000)
def _nudge(atom: Atom, purpose: int) -> Array:
    random = generator(atom, purpose)
    return np.where(random.random(SHAPE) < 0.7, random.normal(size=SHAPE) * AMOUNTS, 0)


class _Nudged(Samples):
    def __init__(self, algebra: Algebra) -> None:
        self.algebra, self.true = algebra, samples_of(algebra)
        super().__init__(self.true.free, self.true.exist)

    def evaluate(self, atom: Atom) -> Array:
        if atom.op == "norm" and (definition := self.algebra.definition(atom)) is not None:
            return np.sqrt(self.value(definition[1]))
        if atom.op in ("norm", "inner") or atom.sort == Sort.VECTOR:
            value = self.true.value(atom**1)
        else:
            value = super().evaluate(atom)
        return value * np.exp(_nudge(atom, 20)) if atom.op in OPAQUE and not is_closed(atom**1) else value

    def power(self, atom: Atom, e: Exponent) -> Array:
        value = super().power(atom, e)
        if not isinstance(e, Form) or is_closed(e):
            return value
        # This is additive in the exponent and 0 for a rational one, so products of powers still agree.
        drift = self.true.value(e) - np.roll(self.true.value(e), 1, axis=0)
        return value * np.exp(_nudge(atom, 21) * drift)


@lru_cache(100)
def _nudged(algebra: Algebra) -> tuple[_Nudged, Mask]:
    nudged = _Nudged(algebra)
    valid = np.full((SHAPE[0], AMOUNTS.size), nudged.exist)
    for h in comparisons(algebra):
        valid &= nudged.meet(surplus(algebra, h), h.op)
    return nudged, valid


def _failures(goal: Goal) -> Mask:
    nudged, valid = _nudged(goal.algebra)
    if goal.formula is FALSE:
        return valid
    return valid & (nudged.signs_at(surplus(goal.algebra, goal.formula)) < 0)


def needs_lemmas(goal: Goal) -> bool:
    return bool(_failures(goal).any())


def helpful(goal: Goal, relations: Sequence[Term]) -> list[Term] | None:
    """Those of the true relations that may close the goal; None if all of them together cannot."""
    nudged, valid = _nudged(goal.algebra)
    if not (failures := _failures(goal)).any():
        return list(relations)
    broken = {r: ~nudged.meet(surplus(goal.algebra, r), r.op) & valid for r in relations}
    chosen, left = [], failures
    while left.any():
        counts = {relation: (mask & left).sum() for relation, mask in broken.items()}
        if not any(counts.values()):
            return None
        chosen.append(max(counts, key=counts.__getitem__))
        left = left & ~broken[chosen[-1]]
    runners_up = sorted(relations, key=lambda relation: -(broken[relation] & failures).sum())
    # The nudges cannot judge a relation that holds by algebra alone.
    algebraic = [relation for relation in relations if not broken[relation].any()]
    return list(dict.fromkeys([*chosen, *runners_up[:MOST_HELPERS], *algebraic[:MOST_HELPERS]]))
