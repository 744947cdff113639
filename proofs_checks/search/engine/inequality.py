"""The goal that the tactics for a single factor work on."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from proofs_checks.kernel.forms import Form
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.terms import ZERO, Term, negate
from proofs_checks.search.engine.paths import Path, by_rule, using_only
from proofs_checks.search.engine.state import Move, Moves, Search
from proofs_checks.search.forms.difficulty import difficulty
from proofs_checks.search.forms.samples import Samples, samples_of


@dataclass(frozen=True)
class Inequality(Goal):
    """A goal `f >= 0` or `f > 0`, with f flattened."""

    f: Form

    @property
    def samples(self) -> Samples:
        return samples_of(self.algebra)

    @property
    def is_strict(self) -> bool:
        return self.formula.op == ">"

    def like(self, large: Term, small: Term = ZERO) -> Term:
        """`large > small` if the goal is strict, and otherwise `large >= small`."""
        return self.formula.with_args(large, small)

    def may_follow_from(self, form: Form) -> bool:
        """Whether the samples give the form the sign that f must have."""
        return self.samples.signs(form) <= ({1} if self.is_strict else {0, 1})

    def is_harder_than(self, *forms: Form, margin: float = 0) -> bool:
        own = difficulty(self.algebra, self.f)
        return all(difficulty(self.algebra, form) + margin < own for form in forms)

    def split(self, condition: Term, is_progress: bool = True) -> Moves:
        """The move that takes the condition and its negation as two cases, unless one is known."""
        if not any(case in self.algebra.hypotheses for case in (condition, negate(condition))):
            yield Move(partial(by_rule, self, "cases", [condition]), is_progress)

    def with_proved(self, claims: Iterable[Term], search: Search) -> Path:
        """Prove each claim from the goal's own hypotheses, and add it to them."""
        path = Path(self)
        for claim in claims:
            path = path.have(claim, using_only(self.algebra, search))
        return path
