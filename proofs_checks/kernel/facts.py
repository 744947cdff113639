"""Facts, and the only ways to make one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import InitVar, dataclass

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.errors import Rejected, require
from proofs_checks.kernel.rules import RULES, Goal, require_small
from proofs_checks.language.terms import Sort, Term, all_of, for_all, free_variables, implies, surely

_SEAL = object()


@dataclass(frozen=True)
class Step:
    """A proof: a rule, its terms, and a proof of each goal that it leaves."""

    rule: str
    args: tuple[Term, ...] = ()
    children: tuple[Step, ...] = ()


@dataclass(frozen=True)
class OpenPremise:
    """That the relations, among the hypotheses of the algebra, cannot all hold."""

    algebra: Algebra
    relations: tuple[Term, ...]


@dataclass(frozen=True)
class Fact:
    """The assumptions imply the formula, provided that the open premises and what `trusts` names are true."""

    seal: InitVar[object]
    formula: Term
    assumptions: tuple[Term, ...] = ()
    trusts: tuple[str, ...] = ()
    open_premises: tuple[OpenPremise, ...] = ()

    def __post_init__(self, seal: object) -> None:
        require(seal is _SEAL, "only the kernel makes facts")
        require(self.formula.sort == Sort.TRUTH, "{} is not a formula", self.formula)


def assume(formula: Term) -> Fact:
    return Fact(_SEAL, formula, (formula,))


def cite(name: str, formula: Term, given: Sequence[Fact] = ()) -> Fact:
    """Take on trust, by name, that the formula follows from the given facts."""
    return _resting_on(given, formula, trusts=[name])


def generalise(fact: Fact) -> Fact:
    """The fact for all values of its variables, with its assumptions as a premise."""
    formula = surely(implies(all_of(*fact.assumptions), fact.formula))
    for bound in reversed(free_variables(formula)):
        formula = for_all(bound, formula)
    return Fact(_SEAL, formula, (), fact.trusts, fact.open_premises)


def derive(formula: Term, step: Step, facts: Sequence[Fact] = ()) -> Fact:
    """Check a proof. Whoever reports the fact as proved must first have z3 close its open premises."""
    goal = Goal(Algebra().assuming(*(fact.formula for fact in facts)), formula)
    premises = [OpenPremise(at.algebra, leaf.args) for at, leaf in walk(goal, step) if leaf.rule == "solver"]
    return _resting_on(facts, formula, ["z3"] if premises else [], premises)


def walk(goal: Goal, step: Step) -> Iterator[tuple[Goal, Step]]:
    """Check each step, and yield it with its goal."""
    pending = [(goal, step)]
    while pending:
        goal, step = pending.pop()
        remaining = apply_rule(goal, step.rule, *step.args)
        require(len(remaining) == len(step.children), "{} leaves {} goals", step.rule, len(remaining))
        yield goal, step
        pending += reversed(list(zip(remaining, step.children, strict=True)))


def apply_rule(goal: Goal, rule: str, *args: Term) -> list[Goal]:
    require(rule in RULES, "there is no rule {!r}", rule)
    require_small(*args)
    try:
        return RULES[rule](goal, *args)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:  # wrong sorts, arity or size
        raise Rejected(f"{rule}: {error}") from None


def _resting_on(
    facts: Sequence[Fact], formula: Term, trusts: Iterable[str], premises: Iterable[OpenPremise] = ()
) -> Fact:
    return Fact(
        _SEAL,
        formula,
        tuple(dict.fromkeys(a for fact in facts for a in fact.assumptions)),
        tuple(sorted({*trusts, *(name for fact in facts for name in fact.trusts)})),
        tuple(dict.fromkeys([*(p for fact in facts for p in fact.open_premises), *premises])),
    )
