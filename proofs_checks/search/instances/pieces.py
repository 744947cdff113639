"""The routine proof of an instance's obligation: unfold its recursions, and take each piece in turn."""

from collections.abc import Iterator, Mapping
from functools import partial
from time import process_time
from typing import NamedTuple

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.facts import Step, apply_rule, assume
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
from proofs_checks.search.engine.paths import NORMALISE, Path, Solver, Stuck, by_rule, first
from proofs_checks.search.instances.equations import shifted
from proofs_checks.search.prover import prove
from proofs_checks.verify.obligations import FIRST_INDEX, INDEX
from proofs_checks.verify.worlds import arguments

_STEPS = 3000  # of the general prover, on one piece
_SECONDS = 1.5  # Another instance is likelier to help than more time for this one.


class _Recursion(NamedTuple):
    """`hypothesis` says that `equation` holds for all values of `variables`."""

    hypothesis: Term
    variables: list[Term]
    equation: Term


def by_pieces(goal: Goal) -> Step:
    """Raises Stuck."""
    recursions: dict[str, _Recursion] = {}
    for premise in conjuncts(goal.formula.args[0]) if goal.formula.op == "implies" else ():
        variables, conclusion = leading_variables(premise)
        if variables[:1] == [INDEX]:
            equations = (each for each in conjuncts(conclusion) if each.op == "==")
            recursions |= {each.args[0].name: _Recursion(premise, variables, each) for each in equations}
    return _Prover(recursions).solve(goal)


class _Prover:
    def __init__(self, recursions: Mapping[str, _Recursion]) -> None:
        self._recursions, self._deadline = recursions, process_time() + _SECONDS
        self._inductions: dict[tuple[Term, ...], Step] = {}

    def solve(self, goal: Goal, in_induction: bool = False) -> Step:
        formula, again = goal.formula, partial(self.solve, in_induction=in_induction)
        if goal.algebra.evident(formula):
            return NORMALISE
        if formula.op == "and":
            return _part_by_part(goal, again)
        if formula.op == "forall":
            return by_rule(
                goal, "introduce", [fresh(formula.args[0], formula, *goal.algebra.hypotheses)], again
            )
        if formula.op in QUANTIFIED:
            return by_rule(goal, "introduce", [], again)
        terms = [part for part in subterms(formula) if part.op in SYMBOLS and part.name in self._recursions]
        # The latest terms are unfolded where the goal ties them to earlier ones.
        is_tied = formula.op == "==" or len({shifted(arguments(term)[0]) for term in terms}) > 1
        try:
            return self._unfolding(Path(goal), terms, is_tied or in_induction)
        except Stuck:
            if in_induction or not terms:
                raise
        # A goal that treats the first steps apart may need the first terms.
        conditions = (part.args[0] for part in subterms(formula) if part.op == "if")
        is_timed = not is_tied and any(each.free and not each.is_random for each in conditions)
        ways = [partial(self._within_bounds, goal, terms, is_tied)]
        if not is_tied:
            ways.insert(0, partial(self._unfolding, Path(goal), terms, True))
        if is_timed:
            ways.append(partial(self._within_bounds, goal, terms, True))
        if formula.op in ("<", ">", "!="):  # A gradient or a divisor must not vanish.
            ways.append(partial(self._within_bounds, goal, terms, is_tied, off_zero=True))
        return first(ways)

    def _unfolding(self, path: Path, terms: list[Term], unfolds_latest: bool) -> Step:
        places = {term: shifted(arguments(term)[0]) for term in terms}
        latest = max((shift for stem, shift in places.values() if stem is not None), default=0)
        unfoldings = []
        for term, (stem, shift) in places.items():
            if stem is None or (unfolds_latest and shift == latest):
                hypothesis, variables, equation = self._recursions[term.name]
                path = path.by("use", hypothesis, *arguments(term), side=self._on_numbers)
                unfoldings.append(substitute(equation, dict(zip(variables, arguments(term), strict=True))))
        return path.close(partial(self._on_numbers, unfoldings=tuple(unfoldings)))

    def _within_bounds(
        self, goal: Goal, terms: list[Term], unfolds_latest: bool, off_zero: bool = False
    ) -> Step:
        """Uses bounds on the terms, which an induction shows to hold at every index."""
        from proofs_checks.search.instances.invariants import invariant  # NumPy is slow to import.

        n = fresh(variable("n", Sort.INTEGER), goal.formula, *goal.algebra.hypotheses)
        equations = tuple(each.equation for each in self._recursions.values())
        claim, lags = invariant(equations, frozenset(term.name for term in terms), n, off_zero)
        induction = claim, n, number(FIRST_INDEX + lags - 1)
        steps, rest = apply_rule(goal, "induction", *induction)
        path, indices = Path(rest), [arguments(term)[0] for term in terms]
        for index in dict.fromkeys([*indices, *(index - 1 for index in indices)]):
            path = path.by("use", AXIOMS["induction"](*induction).args[1], index, side=self._on_numbers)
        last = self._unfolding(
            path, terms, unfolds_latest
        )  # This comes first, since it is the likelier to fail.
        if induction not in self._inductions:
            alone = Algebra().assuming(*(each.hypothesis for each in self._recursions.values()))
            self._inductions[induction] = self.solve(Goal(alone, steps.formula), in_induction=True)
        return Step("induction", induction, (self._inductions[induction], last))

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
        if (seconds := self._deadline - process_time()) < 0:
            raise Stuck
        for term in (*unfoldings, goal.formula):
            for condition in _open_conditions(term, goal.algebra):
                return by_rule(goal, "cases", [condition], partial(self._split, unfoldings))
        facts = [assume(each) for each in goal.algebra.hypotheses]
        if (step := prove(goal.formula, facts, seconds, trust_z3=False, steps=_STEPS)) is None:
            raise Stuck
        return step


def _part_by_part(goal: Goal, solve: Solver) -> Step:
    hard = [part for part in dict.fromkeys(conjuncts(goal.formula)) if not goal.algebra.evident(part)]
    return Step("split", tuple(hard), tuple(solve(goal.instead(part)) for part in hard))


def _open_conditions(term: Term, algebra: Algebra) -> Iterator[Term]:
    """The comparisons on which the term's piece depends, and that are not decided. Inner ones come first."""
    term = unfolded(term)
    if term.op in (*BINDERS, *PATH_BINDERS):
        return
    if term.op == "**" and term.args[0].op == "abs" and term.args[1] is number(2):
        term = term.args[0].args[0] ** 2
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
