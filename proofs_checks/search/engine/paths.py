"""Building a proof forwards: a `Path` applies kernel rules one by one, and `close` proves what is left."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import add

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.facts import Step, apply_rule
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import FALSE, ONE, Term
from proofs_checks.search.forms.shapes import added, flattened, surplus, term_of

NORMALISE = Step("normalise")
Solver = Callable[[Goal], Step]


class Stuck(Exception):
    """This way does not lead to a proof."""


@lru_cache(3000)
def goals_after(goal: Goal, rule: str, *args: Term) -> list[Goal]:
    """What a kernel rule leaves. Each deeper pass gets the same goals, with all that is cached for them."""
    return apply_rule(goal, rule, *args)


def evidently(goal: Goal) -> Step:
    if goal.algebra.evident(goal.formula):
        return NORMALISE
    raise Stuck


def by_rule(goal: Goal, rule: str, args: Sequence[Term], solve: Solver) -> Step:
    return Step(rule, tuple(args), tuple(map(solve, goals_after(goal, rule, *args))))


def using_only(algebra: Algebra, solve: Solver) -> Solver:
    """Solve from the algebra's hypotheses, which are among the goal's; the others would only distract."""
    return lambda goal: solve(Goal(algebra, goal.formula))


def first(attempts: Iterable[Callable[[], Step]]) -> Step:
    """The proof from the first attempt that does not get stuck."""
    for attempt in attempts:
        try:
            return attempt()
        except (Stuck, ClaimError):
            continue
    raise Stuck


@dataclass(frozen=True)
class Path:
    """The goal that is left after some steps, each of which still lacks its last child."""

    goal: Goal
    steps: tuple[Step, ...] = ()

    @property
    def algebra(self) -> Algebra:
        return self.goal.algebra

    def by(self, rule: str, *args: Term, side: Solver = evidently) -> Path:
        """Apply a rule. `side` proves its premises, and its last goal is the one that is left."""
        *sides, last = goals_after(self.goal, rule, *args)
        return Path(last, (*self.steps, Step(rule, args, tuple(map(side, sides)))))

    def have(self, formula: Term, solve: Solver = evidently) -> Path:
        if formula in self.algebra.hypotheses:
            return self
        step = Step("have", (formula,), (solve(self.goal.instead(formula)),))
        return Path(goals_after(self.goal, "have", formula)[1], (*self.steps, step))

    def know(self, formula: Term, solve: Solver) -> Path:
        """Make the formula evident."""
        return self if self.algebra.evident(formula) else self.have(formula, solve)

    def maybe(self, move: Callable[[Path], Path]) -> Path:
        """The path after the move, or as it is if the move gets stuck."""
        try:
            return move(self)
        except (Stuck, ClaimError):
            return self

    def close(self, solve: Solver) -> Step:
        step = solve(self.goal)
        for earlier in reversed(self.steps):
            step = Step(earlier.rule, earlier.args, (*earlier.children, step))
        return step

    def contradiction(self, combination: Callable[[Term], Term]) -> Step:
        """Close `f >= 0` or `f > 0` with the combination that is built around the term for -f."""
        left, right = self.goal.formula.args
        return self.by("contradict").close(
            lambda goal: by_rule(goal, "combine", [combination(-(left - right))], evidently)
        )


def by_flattened(path: Path, goal: Goal, terms: Iterable[Term], factor: Term = ONE) -> Step:
    """Close an inequality or FALSE with terms that add up to its flattened surplus, times a factor > 0."""
    if goal.formula is FALSE:  # It counts as -1 >= 0.
        return path.close(lambda last: by_rule(last, "combine", [added([factor, *terms])], evidently))
    scale = flattened(goal.algebra, surplus(goal.algebra, goal.formula))[1]
    weight = factor * term_of(scale if goal.formula.op in (">", ">=") else -scale)
    return path.contradiction(lambda denial: reduce(add, terms, weight * denial))
