"""Tactics that sums and expectations share, as both are linear and keep order; and induction."""

from collections.abc import Callable, Iterator
from functools import partial

from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.terms import (
    ONE,
    RANGES,
    RELATIONS,
    Sort,
    Term,
    apply,
    fresh,
    implies,
    substitute,
    subterms,
)
from proofs_checks.search.engine.operator_signs import operators_in, with_signs
from proofs_checks.search.engine.paths import Path, Stuck
from proofs_checks.search.engine.state import Move, Moves, Search
from proofs_checks.search.forms.bounds import bounds
from proofs_checks.search.forms.shapes import visible


class Linear:
    """A term as a combination, with fixed coefficients, of leaves that vary."""

    def __init__(
        self, is_fixed: Callable[[Term], bool], is_leaf: Callable[[Term], bool] = lambda _: False
    ) -> None:
        self.is_fixed, self.is_leaf = is_fixed, is_leaf
        self.leaves: dict[Term, None] = {}

    def arrange(self, term: Term) -> Term:
        """An equal term in which the leaves stand where the kernel's linear operators find them."""
        if self.is_fixed(term):
            return term
        if not self.is_leaf(term):
            if term.op in ("+", "-", "neg"):
                return term.with_args(*map(self.arrange, term.args))
            if term.op == "inner" and any(map(self.is_fixed, term.args)):
                return term.with_args(*map(self.arrange, term.args))
            if term.op in ("*", "/"):
                factors = list(self._factors(term))
                fixed, moving = ([f for f in factors if self.is_fixed(f) == side] for side in (True, False))
                if fixed:
                    rest = moving[0] if len(moving) == 1 else _product(moving)
                    return _product(fixed) * self.arrange(rest)
        self.leaves[term] = None
        return term

    def _factors(self, term: Term) -> Iterator[Term]:
        if term.op == "*" and not self.is_leaf(term):
            yield from self._factors(term.args[0])
            yield from self._factors(term.args[1])
        elif term.op == "/" and term.args[0] is not ONE and not self.is_leaf(term):
            yield from self._factors(term.args[0])
            yield from (1 / factor for factor in self._factors(term.args[1]))
        else:
            yield term


def _product(factors: list[Term]) -> Term:
    return factors[0] if len(factors) == 1 else _product(factors[:-1]) * factors[-1]


def signs_of_means(goal: Goal, search: Search) -> Moves:
    """An expectation is not negative if its argument is not."""
    yield from _signs_of(("mean",), goal, search)


def signs_of_sums(goal: Goal, search: Search) -> Moves:
    """A sum, a product or an extremum is positive if all its terms are."""
    yield from _signs_of(RANGES, goal, search)


def _signs_of(ops: tuple[str, ...], goal: Goal, search: Search) -> Moves:
    terms = [term for term in operators_in(goal) if term.op in ops and goal.formula.op != "integrable"]
    if (signed := with_signs(Path(goal), terms, search)).steps:
        yield Move(signed.close, is_final=True)


def pointwise(goal: Goal, search: Search) -> Moves:
    """A relation that is linear in like sums or expectations follows from that between their bodies."""
    if goal.formula.op not in RELATIONS or goal.formula.op == "!=":
        return
    operators = [t for t in visible(goal.formula) if t.op in ("sum", "mean")]
    families: dict[tuple[object, ...], list[Term]] = {}
    for term in operators:
        outside = term.args[2:] if term.op == "sum" else term.args[1:]
        families.setdefault((term.op, *map(goal.algebra.form, outside)), []).append(term)
    for family in families.values():
        yield Move(partial(_pointwise, goal, family))


def _pointwise(goal: Goal, family: list[Term], search: Search) -> Step:
    linear = Linear(lambda term: not any(part in family for part in visible(term)))
    arranged = [linear.arrange(side) for side in goal.formula.args]
    if any(leaf not in family for leaf in linear.leaves):
        raise Stuck
    if family[0].op == "mean":
        means = {m: apply("mean", m.args[0], *family[0].args[1:]) for m in linear.leaves}
        bodies = {m: m.args[0] for m in means}
        relation = goal.formula.with_args(*(_inside(side, bodies, ONE) for side in arranged))
        return Path(goal).by("expect", relation, *means.values(), side=search).close(search.as_given)
    start, last = family[0].args[2:]
    index = fresh(family[0].args[0], goal.formula, *goal.algebra.hypotheses)
    bodies = {s: substitute(s.args[1], {s.args[0]: index}) for s in linear.leaves}
    sums = [apply("sum", index, body, start, last) for body in bodies.values()]
    relation = goal.formula.with_args(*(_inside(side, bodies, 1 / (last - start + 1)) for side in arranged))
    path = Path(goal).by("sum_up", relation, *sums, side=search)
    return path.close(search.quick)


def _inside(term: Term, bodies: dict[Term, Term], share: Term) -> Term:
    """Bodies for operators, and a share of each part that has no operator."""

    def varies(part: Term) -> bool:
        return any(inner in bodies for inner in visible(part))

    if term in bodies:
        return bodies[term]
    if not varies(term):
        return term if share is ONE else share * term
    is_sum = term.op in ("+", "-", "neg")
    return term.with_args(*(_inside(a, bodies, share) if is_sum or varies(a) else a for a in term.args))


def induction(goal: Goal, search: Search) -> Moves:
    """Induction on an integer variable of the goal, from its lower bound up to its value."""
    limits = [limit for t in subterms(goal.formula) if t.op in RANGES for limit in t.args[2:]]
    indices = [a for t in subterms(goal.formula) if t.op in ("call", "random") for a in t.args]
    powers = [t.args[1] for t in subterms(goal.formula) if t.op == "**" and search.depth >= 3]
    for x in dict.fromkeys(v for term in (*limits, *indices, *powers) for v in subterms(term)):
        if x.op == "variable" and x.sort == Sort.INTEGER and x in goal.formula.free:
            form = goal.algebra.form(x)
            starts = (
                [s for s in bounds(goal.algebra, form.atoms[0])[0] if s.sort == Sort.INTEGER]
                if form.atoms
                else []
            )
            n = fresh(x, goal.formula, *goal.algebra.hypotheses)
            claims = dict.fromkeys([substitute(goal.formula, {x: n}), _in_indices(goal.formula, x, n)])
            for start in starts[:1]:
                yield from (Move(partial(_by_induction, goal, claim, n, start, x)) for claim in claims)


def _in_indices(term: Term, x: Term, n: Term) -> Term:
    """The term with n for x in the limits of sums and the arguments of symbols only."""
    if term.op in RANGES:
        return term.with_args(*term.args[:2], *(substitute(limit, {x: n}) for limit in term.args[2:]))
    if term.op in ("call", "random", "forall"):
        return substitute(term, {x: n})
    return term.with_args(*(_in_indices(arg, x, n) for arg in term.args))


def _by_induction(goal: Goal, claim: Term, n: Term, start: Term, end: Term, search: Search) -> Step:
    path = Path(goal).by("induction", implies(n <= end, claim), n, start, side=search.shallower)
    general = list(path.algebra.hypotheses)[-1]
    return path.by("use", general, end, side=search.as_given).close(search.as_given)
