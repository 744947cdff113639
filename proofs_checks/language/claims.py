"""A claim: a chain of relations, under assumptions."""

from collections.abc import Sequence
from dataclasses import dataclass

from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import ORDER, Term, all_of, free_variables, implies, subterms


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


def refuse_inner_orders(links: Sequence[Term], assumptions: Sequence[Term]) -> None:
    """A hidden constant has a plain meaning only for a whole link that is to be shown."""
    inner = [*assumptions, *(part for link in links for part in (link.args if link.op == ORDER else [link]))]
    if any(part.op == ORDER for formula in inner for part in subterms(formula)):
        raise ClaimError(
            "≲ and O(...) can only join the two sides of a step or a claim; name the constant here"
        )
