"""Proves a statement once for new variables, so that it can be used for any values of them."""

from collections.abc import Iterable, Sequence

from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.terms import Term, all_of, apply, fresh, implies, variable
from proofs_checks.search.engine.paths import Path, Solver


def new_variables(goal: Goal, count: int, name: str = "u") -> list[Term]:
    """Real variables that are free neither in the goal nor in its hypotheses."""
    return [
        fresh(variable(f"{name}{i}"), goal.formula, *goal.algebra.hypotheses) for i in range(1, count + 1)
    ]


def for_all_with(variables: Sequence[Term], conditions: Iterable[Term], statement: Term) -> Term:
    formula = implies(all_of(*conditions), statement)
    for x in reversed(variables):
        formula = apply("forall", x, formula)
    return formula


def with_general(path: Path, lemma: Term, solve: Solver) -> Path:
    """Add a lemma from `for_all_with`. `solve` gets its statement, with the conditions as hypotheses."""

    def introduced(goal: Goal) -> Step:
        inside = Path(goal)
        while inside.goal.formula.op in ("forall", "implies"):
            formula = inside.goal.formula
            inside = inside.by("introduce", *formula.args[: formula.op == "forall"])
        return inside.close(solve)

    return path.have(lemma, introduced)
