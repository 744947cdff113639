"""A claim: a chain of relations, under assumptions."""

from dataclasses import dataclass

from proofs_checks.language.terms import Term, all_of, free_variables, implies


@dataclass(frozen=True)
class Claim:
    links: tuple[Term, ...]
    assumptions: tuple[Term, ...] = ()

    @property
    def variables(self) -> list[Term]:
        return free_variables(*self.links, *self.assumptions)

    @property
    def formula(self) -> Term:
        return implies(all_of(*self.assumptions), all_of(*self.links))
