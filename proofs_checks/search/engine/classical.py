"""Classical inequalities with any number of terms, each proved for new variables and then used.

Each function returns the path with the inequality among its hypotheses, and that inequality as `a >= b`.
All the values must be positive.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import chain
from operator import add

from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.rules import AXIOMS, Goal, instance
from proofs_checks.language.terms import Term
from proofs_checks.search.engine.general_lemmas import for_all_with, new_variables, with_general
from proofs_checks.search.engine.paths import Path, Solver, using_only
from proofs_checks.search.engine.state import Search
from proofs_checks.search.forms.samples import allows
from proofs_checks.search.forms.shapes import added, multiplied, surplus_term

Bounded = tuple[Path, Term]


def power_mean(values: Sequence[Term], weights: Sequence[Term], r: Term) -> Term:
    """What the values would add up to if each were its weight times the r-th power mean of value/weight."""
    whole = added(weights)
    return whole * (added(w * (t / w) ** r for t, w in zip(values, weights, strict=True)) / whole) ** (1 / r)


def with_power_mean(path: Path, values: list[Term], weights: list[Term], r: Term, search: Search) -> Bounded:
    """The sum is at most `power_mean` for r >= 1, and otherwise at least. By Bernoulli's inequality."""
    ts, ws = new_variables(path.goal, len(values), "t"), new_variables(path.goal, len(values), "w")
    is_large, is_negative = allows(path.algebra, r >= 1), allows(path.algebra, r < 0)
    bound, name = (
        power_mean(ts, ws, r),
        "bernoulli_convex" if is_large or is_negative else "bernoulli_concave",
    )
    mean, size = bound / added(ws), -r if is_negative else r

    def prove(goal: Goal) -> Step:
        inside, terms = Path(goal).know(size > 0, search), []
        for t, w in zip(ts, ws, strict=True):
            inside = inside.by(name, t / (w * mean), r, side=using_only(goal.algebra, search))
            terms.append(w * surplus_term(AXIOMS[name](t / (w * mean), r).args[1]))
        return inside.contradiction(lambda denial: reduce(add, terms, size / mean * denial))

    statement = bound >= added(ts) if is_large else added(ts) >= bound
    return _used(path, [*ts, *ws], statement, prove, [*values, *weights], search)


def power_norm(values: Sequence[Term], r: Term) -> Term:
    return added(t**r for t in values) ** (1 / r)


def with_power_norm(path: Path, values: list[Term], r: Term, search: Search) -> Bounded:
    """The sum is at least `power_norm` for r >= 1, and at most for 0 < r <= 1."""
    ts, is_large = new_variables(path.goal, len(values), "t"), allows(path.algebra, r >= 1)
    bound, e = power_norm(ts, r), 1 / r - 1 if is_large else 1 - 1 / r

    def prove(goal: Goal) -> Step:
        inside, terms = Path(goal).know(r > 0, search).know(e <= 0, search), []
        for t in ts:
            share = t**r / added(each**r for each in ts)  # It is at most 1, so share**e is at least 1.
            inside = inside.by("bernoulli_convex", share, e)
            excess = surplus_term(AXIOMS["bernoulli_convex"](share, e).args[1]) + e * (share - 1)
            terms.append((share if is_large else t / bound) * excess)
        return inside.contradiction(lambda denial: reduce(add, terms, 1 / bound * denial))

    return _used(path, ts, added(ts) >= bound if is_large else bound >= added(ts), prove, values, search)


def geometric_mean(values: Sequence[Term], weights: Sequence[Term]) -> Term:
    return multiplied(x**w for x, w in zip(values, weights, strict=True))


def arithmetic_mean(values: Sequence[Term], weights: Sequence[Term]) -> Term:
    return added(w * x for x, w in zip(values, weights, strict=True))


def with_means(path: Path, values: list[Term], weights: list[Term], search: Search) -> Bounded:
    """The arithmetic mean is at least the geometric one, for weights that add up to 1."""
    xs = new_variables(path.goal, len(values), "t")
    mean = geometric_mean(xs, weights)

    def prove(goal: Goal) -> Step:
        inside, terms = Path(goal), []
        for x, w in zip(xs, weights, strict=True):
            inside = inside.know(w >= 0, search).by("log_tangent", x / mean)
            terms.append(w * surplus_term(AXIOMS["log_tangent"](x / mean).args[1]))
        return inside.contradiction(lambda denial: reduce(add, terms, 1 / mean * denial))

    return _used(path, xs, arithmetic_mean(xs, weights) >= mean, prove, values, search)


def sum_of_means(rows: Sequence[Sequence[Term]], weights: Sequence[Term]) -> Term:
    return added(geometric_mean(column, weights) for column in zip(*rows, strict=True))


def with_holder(path: Path, rows: list[list[Term]], weights: list[Term], search: Search) -> Bounded:
    """The geometric mean of the sums of the rows is at least the sum of those of the columns."""
    new = [new_variables(path.goal, len(row), f"r{j}c") for j, row in enumerate(rows)]
    whole = geometric_mean(sums := [added(row) for row in new], weights)

    def prove(goal: Goal) -> Step:
        inside, terms = Path(goal), []
        for column in zip(*new, strict=True):
            inside, known = with_means(
                inside, [x / s for x, s in zip(column, sums, strict=True)], weights, search
            )
            terms.append(surplus_term(known))
        return inside.contradiction(lambda denial: reduce(add, terms, 1 / whole * denial))

    return _used(
        path, list(chain(*new)), whole >= sum_of_means(new, weights), prove, list(chain(*rows)), search
    )


def _used(
    path: Path, variables: list[Term], statement: Term, prove: Solver, values: list[Term], search: Search
) -> Bounded:
    lemma = for_all_with(variables, (x > 0 for x in variables), statement)
    path = with_general(path, lemma, prove).by(
        "use", lemma, *values, side=using_only(path.algebra, search.quick)
    )
    return path, instance(lemma, tuple(values))[1]
