"""The routine proof of an instance's obligation: unfold its recursions, and take each piece in turn."""

from collections.abc import Iterator, Mapping
from functools import partial
from math import inf

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.facts import Step, assume
from proofs_checks.kernel.rules import AXIOMS, Goal
from proofs_checks.language.functions import unfolded
from proofs_checks.language.terms import (
    BINDERS,
    PATH_BINDERS,
    QUANTIFIED,
    RELATIONS,
    SYMBOLS,
    Sort,
    Term,
    conjuncts,
    fresh,
    leading_variables,
    negate,
    number,
    substitute,
    subterms,
    variable,
)
from proofs_checks.search.engine.paths import NORMALISE, Path, Stuck, by_rule, first, using_only
from proofs_checks.search.instances.equations import shifted
from proofs_checks.search.prover import prove
from proofs_checks.verify.obligations import FIRST_INDEX
from proofs_checks.verify.worlds import arguments

_STEPS, _MOST_PIECES = 40, 400  # of the general prover on one piece; in one obligation


def by_pieces(goal: Goal) -> Step:
    """Raises Stuck."""
    premises = conjuncts(goal.formula.args[0]) if goal.formula.op == "implies" else []
    conclusions = {each: leading_variables(each)[1] for each in premises if each.op == "forall"}
    equations = {
        c.args[0].name: each for each, c in conclusions.items() if c.op == "==" and each.args[0].name == "#0"
    }
    return _Prover(equations).solve(goal)


class _Prover:
    def __init__(self, equations: Mapping[str, Term]) -> None:
        self._equations, self._pieces = equations, 0

    def solve(self, goal: Goal, unfolds: bool = False) -> Step:
        formula, again = goal.formula, partial(self.solve, unfolds=unfolds)
        if goal.algebra.evident(formula):
            return NORMALISE
        if formula.op == "and":
            hard = [part for part in dict.fromkeys(conjuncts(formula)) if not goal.algebra.evident(part)]
            return Step("split", tuple(hard), tuple(again(goal.instead(part)) for part in hard))
        if formula.op in QUANTIFIED:
            point = (
                [fresh(formula.args[0], formula, *goal.algebra.hypotheses)] if formula.op == "forall" else []
            )
            return by_rule(goal, "introduce", point, again)
        terms = [part for part in subterms(formula) if part.op in SYMBOLS and part.name in self._equations]
        if unfolds or not terms:
            return self._unfolding(Path(goal), terms, True)
        return first(
            [
                lambda: self._unfolding(Path(goal), terms, False),
                lambda: self._unfolding(self._bounded(Path(goal), terms), terms, False),
            ]
        )

    def _unfolding(self, path: Path, terms: list[Term], always: bool) -> Step:
        """Uses the equations of the latest terms, where the goal ties them to earlier ones."""
        places = {term: shifted(arguments(term)[0]) for term in terms}
        latest = max((shift for stem, shift in places.values() if stem is not None), default=0)
        is_tied = always or path.goal.formula.op == "==" or len(set(places.values())) > 1
        unfoldings = []
        for term, (stem, shift) in places.items():
            if stem is None or (is_tied and shift == latest):
                equation = self._equations[term.name]
                path = path.by("use", equation, *arguments(term), side=self._on_numbers)
                unfoldings.append(
                    substitute(
                        leading_variables(equation)[1],
                        dict(zip(leading_variables(equation)[0], arguments(term), strict=True)),
                    )
                )
        return path.close(partial(self._on_numbers, unfoldings=tuple(unfoldings)))

    def _bounded(self, path: Path, terms: list[Term]) -> Path:
        """Adds bounds on the terms, which an induction shows to hold at every index."""
        from proofs_checks.search.instances.invariants import invariant  # NumPy is slow to import.

        n = fresh(variable("n", Sort.INTEGER), path.goal.formula, *path.algebra.hypotheses)
        claim, lags = invariant(tuple(leading_variables(each)[1] for each in self._equations.values()), n)
        arguments_ = claim, n, number(FIRST_INDEX + lags - 1)
        alone = Algebra().assuming(*self._equations.values())
        path = path.by("induction", *arguments_, side=using_only(alone, partial(self.solve, unfolds=True)))
        everywhere = AXIOMS["induction"](*arguments_).args[1]
        indices = [arguments(term)[0] for term in terms]
        for index in dict.fromkeys([*indices, *(index - 1 for index in indices)]):
            path = path.by("use", everywhere, index, side=self._on_numbers)
        return path

    def _on_numbers(self, goal: Goal, unfoldings: tuple[Term, ...] = ()) -> Step:
        """Sets the quantified hypotheses aside."""
        plain = Algebra().assuming(*(each for each in goal.algebra.hypotheses if each.op not in QUANTIFIED))
        return self._split(unfoldings, Goal(plain, goal.formula))

    def _split(self, unfoldings: tuple[Term, ...], goal: Goal) -> Step:
        path = Path(goal)
        for equation in unfoldings:
            path = path.maybe(lambda path: path.by("rewrite", equation))  # noqa: B023
        for each in (Path(goal), path):
            if each.algebra.evident(goal.formula):
                return each.close(lambda _: NORMALISE)
        self._pieces += 1
        if self._pieces > _MOST_PIECES:
            raise Stuck
        for term in (*unfoldings, goal.formula):
            for condition in _open_conditions(term, goal.algebra):
                return by_rule(goal, "cases", [condition], partial(self._split, unfoldings))
        facts = [assume(each) for each in goal.algebra.hypotheses]
        if (step := prove(goal.formula, facts, inf, trust_z3=False, steps=_STEPS)) is None:
            raise Stuck
        return step


def _open_conditions(term: Term, algebra: Algebra) -> Iterator[Term]:
    """The comparisons on which the term's piece depends, and that are not decided. Inner ones come first."""
    term = unfolded(term)
    if term.op in (*BINDERS, *PATH_BINDERS):
        return
    for arg in term.args[:1] if term.op == "if" else term.args:
        yield from _open_conditions(arg, algebra)
    match term.op, term.args:
        case "if", (condition, then, otherwise):
            if algebra.evident(condition):
                yield from _open_conditions(then, algebra)
            elif algebra.evident(negate(condition)):
                yield from _open_conditions(otherwise, algebra)
            else:
                parts = (part for part in subterms(condition) if part.op in RELATIONS)
                yield from (p for p in parts if not algebra.evident(p) and not algebra.evident(negate(p)))
        case ("abs", (x,)) if not (algebra.evident(x >= 0) or algebra.evident(x <= 0)):
            yield x >= 0
        case (("min" | "max"), (x, y)) if not (algebra.evident(x >= y) or algebra.evident(x <= y)):
            yield x >= y
