"""Building proofs: tactics walk a path of forward steps and close it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from time import process_time

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.facts import Step, apply_rule
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import Term

NORMALISE = Step("normalise")
Solver = Callable[[Goal], Step]


class Stuck(Exception):
    """This way does not lead to a proof."""


class OutOfTime(Exception):
    """Ends a whole attempt."""


@dataclass(frozen=True)
class Search:
    """A solver with an effort. At depth 0 it only combines facts; each level allows one more tactic."""

    strategy: Callable[[Goal, Search], Step]
    depth: int
    deadline: float
    memo: dict[object, object]
    may_trust_solver: bool = False

    def __call__(self, goal: Goal) -> Step:
        self.tick()
        return self.strategy(goal, self)

    def tick(self) -> None:
        if process_time() > self.deadline:
            raise OutOfTime

    @contextmanager
    def under_way(self, task: object) -> Iterator[None]:
        """Marks a task while it runs, so that its own subgoals do not start it again."""
        is_outermost = not self.is_under_way(task)
        self.memo["under way", task] = None
        try:
            yield
        finally:
            if is_outermost:
                del self.memo["under way", task]

    def is_under_way(self, task: object) -> bool:
        return ("under way", task) in self.memo

    def at(self, depth: int) -> Search:
        return Search(self.strategy, min(depth, self.depth), self.deadline, self.memo, self.may_trust_solver)

    @property
    def lower(self) -> Search:
        return self.at(max(self.depth - 1, 0))

    @property
    def quick(self) -> Search:
        return self.at(0)

    @property
    def bare(self) -> Search:
        """Uses the hypotheses as they stand, and adds none."""
        return self.at(-1)


def identity(goal: Goal) -> tuple[object, ...]:
    """What a memo knows a goal by."""
    return tuple(goal.algebra.hypotheses), tuple(goal.algebra.rewrites), goal.formula


def evidently(goal: Goal) -> Step:
    if goal.algebra.evident(goal.formula):
        return NORMALISE
    raise Stuck


def by_rule(goal: Goal, rule: str, args: Sequence[Term], solve: Solver) -> Step:
    return Step(rule, tuple(args), tuple(map(solve, apply_rule(goal, rule, *args))))


def first(attempts: Iterable[Callable[[], Step]]) -> Step:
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
        *sides, last = apply_rule(self.goal, rule, *args)
        return Path(last, (*self.steps, Step(rule, args, tuple(map(side, sides)))))

    def have(self, formula: Term, solve: Solver = evidently) -> Path:
        if formula in self.algebra.hypotheses:
            return self
        step = Step("have", (formula,), (solve(self.goal.instead(formula)),))
        return Path(self.goal.given(formula), (*self.steps, step))

    def know(self, formula: Term, solve: Solver) -> Path:
        """Make the formula evident."""
        return self if self.algebra.evident(formula) else self.have(formula, solve)

    def maybe(self, move: Callable[[Path], Path]) -> Path:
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
