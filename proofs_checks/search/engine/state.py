"""What a tactic is, and what it gets: a `Search`, which proves subgoals and remembers what was tried."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from inspect import getdoc
from math import inf
from time import process_time
from typing import Any, NamedTuple

from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Atom
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.terms import Term, fresh, variable
from proofs_checks.search.engine.paths import Path, Stuck

SHARE, LEAST_SECONDS = 0.4, 0.8  # of the budget that is left, for one gamble
# What a search knows a goal by: its hypotheses, its rewritten atoms and its formula.
GoalKey = tuple[tuple[Term, ...], tuple[Atom, ...], Term]


def goal_key(goal: Goal) -> GoalKey:
    return tuple(goal.algebra.hypotheses), tuple(goal.algebra.rewrites), goal.formula


def new_slider(goal: Goal) -> Term:
    """A variable to run along a segment. Its name is one that claims seldom use."""
    return fresh(variable("s'"), goal.formula, *goal.algebra.hypotheses)


@dataclass(frozen=True)
class Move:
    """One way to prove a goal. `run` returns the proof, or raises `Stuck`."""

    run: Callable[[Search], Step]
    # All that the move leaves is easier than the goal, so such moves cannot go on for ever.
    is_progress: bool = True
    # If the move fails, the later tactics for this kind of goal would fail too.
    is_final: bool = False


Moves = Iterator[Move]


class Kind(IntEnum):
    """The goals that a tactic is for. Each kind is a special case of the one before it."""

    ANY = 1
    COMPARISON = 2  # of two numbers, or the formula FALSE; no sample point refutes it
    INEQUALITY = 3
    FACTOR = 4  # an `Inequality`: the sign of one factor of an inequality


@dataclass(frozen=True)
class Tactic:
    """`propose(goal, search)` yields the moves worth trying, best first. Its docstring describes it."""

    name: str
    propose: Callable[[Any, Search], Moves]
    kind: Kind
    depth: int = 0  # the least at which it is tried
    # Its moves may leave goals that are far harder than they look, so each gets only a share of the budget.
    is_gamble: bool = False

    @property
    def description(self) -> str:
        return " ".join((getdoc(self.propose) or "").split())


class OutOfBudget(Exception):
    """Ends a whole search."""


@dataclass
class Budget:
    """Ends at a processor time, or after some steps. A limit on steps alone ends alike on every machine."""

    deadline: float
    steps: float = inf

    @property
    def seconds_left(self) -> float:
        return self.deadline - process_time()

    def spend(self) -> None:
        self.steps -= 1
        self.require_some()

    def require_some(self) -> None:
        if self.steps < 0 or self.seconds_left < 0:
            raise OutOfBudget


class Task(NamedTuple):
    """A piece of work that must not be started twice: its name, and what it is about."""

    name: str
    subject: Hashable = None


@dataclass
class State:
    """All that the branches of one search share."""

    strategy: Callable[[Goal, Search], Step]
    tactics: Sequence[Tactic]
    budget: Budget
    may_trust_z3: bool = False
    proofs: dict[GoalKey, Step] = field(default_factory=dict)
    depths_tried: dict[GoalKey, float] = field(default_factory=dict)
    prepared: dict[GoalKey, Path] = field(default_factory=dict)
    factor_moves: dict[Goal, Moves] = field(default_factory=dict)
    under_way: set[Task] = field(default_factory=set)
    failed: set[Task] = field(default_factory=set)
    # The part of the formula that the search took on last. If it fails, that is the part to report.
    last_part: Goal | None = None
    # Called at each step, so that other work can have a turn. It returns whether to go on.
    meanwhile: Callable[[], bool] = lambda: True


@dataclass(frozen=True)
class Search:
    """Proves a goal when called. At depth 0 it only combines facts, and each level allows more moves."""

    state: State
    depth: int
    # The variables that run along a segment, while the sign of a derivative is proved there.
    sliders: frozenset[Term] = frozenset()
    is_hasty: bool = False  # Most linear programs that fail when small fail at any size.

    def __call__(self, goal: Goal) -> Step:
        self.tick()
        return self.state.strategy(goal, self)

    def tick(self) -> None:
        """Call this in any long loop, so that the search stops when its budget is spent."""
        if not self.state.meanwhile():
            raise OutOfBudget
        self.state.budget.spend()

    @contextmanager
    def on_a_share(self) -> Iterator[None]:
        """Raises `Stuck` when a share of the budget is spent. Within one share it takes no further one."""
        whole, task = self.state.budget, Task("share")
        if self.is_under_way(task):
            yield
            return
        seconds, steps = max(SHARE * whole.seconds_left, LEAST_SECONDS), SHARE * whole.steps
        part = self.state.budget = Budget(min(whole.deadline, process_time() + seconds), steps)
        try:
            with self.under_way(task):
                yield
        except OutOfBudget:
            whole.require_some()
            raise Stuck from None
        finally:
            self.state.budget = whole
            whole.steps -= steps - part.steps if steps < inf else 0

    def at(self, depth: int) -> Search:
        return Search(self.state, min(depth, self.depth), self.sliders, self.is_hasty)

    @property
    def shallower(self) -> Search:
        return self.at(max(self.depth - 1, 0))

    @property
    def quick(self) -> Search:
        return self.at(0)

    @property
    def as_given(self) -> Search:
        """Combines the hypotheses as they stand, and derives no new ones. That is meant to succeed."""
        return Search(self.state, -1, self.sliders)

    def sliding(self, slider: Term) -> Search:
        return Search(self.state, self.depth, self.sliders | {slider}, self.is_hasty)

    def is_about_slider(self, formula: Term) -> bool:
        return not self.sliders.isdisjoint(formula.free)

    @contextmanager
    def under_way(self, task: Task) -> Iterator[None]:
        """Marks a task while it runs, so that its own subgoals can avoid starting it again."""
        is_outermost = not self.is_under_way(task)
        self.state.under_way.add(task)
        try:
            yield
        finally:
            if is_outermost:
                self.state.under_way.remove(task)

    def is_under_way(self, task: Task) -> bool:
        return task in self.state.under_way

    @contextmanager
    def unless_failed(self, task: Task) -> Iterator[None]:
        """Raises `Stuck` at once if the task has failed before, or is still running."""
        if task in self.state.failed:
            raise Stuck
        self.state.failed.add(task)
        try:
            yield
        except OutOfBudget:  # It has not failed yet, and the search may be taken up again.
            self.state.failed.remove(task)
            raise
        self.state.failed.remove(task)
