"""Instances in which every function and every random term is a constant. A point is the plainest of them."""

from collections.abc import Mapping
from functools import cache

from proofs_checks.kernel.evaluate import Point
from proofs_checks.kernel.witness import meets
from proofs_checks.language.printer import to_text
from proofs_checks.language.terms import (
    ONE,
    SYMBOLS,
    TRUE,
    Sort,
    Term,
    all_of,
    free_variables,
    number,
    substitute,
    variable,
)
from proofs_checks.verify.instances import Definitions
from proofs_checks.verify.worlds import head


@cache
def with_constants(term: Term) -> Term:
    """What a formula asks of symbols that are constant, with each `forall` tried at a few values."""
    if term.op == "integrable" or (term.op in SYMBOLS and term.sort == Sort.TRUTH):
        return TRUE
    if term.op in SYMBOLS:
        return variable(term.name, term.sort)
    if term.op in ("mean", "surely"):
        return with_constants(term.args[0])
    if term.op == "forall":
        bound, body = term.args[0], with_constants(term.args[1])
        values = [ONE, number(2), number(8)] if bound.is_scalar else [variable(f"{bound.name}*", bound.sort)]
        return all_of(*(with_constants(substitute(body, {bound: value})) for value in values))
    parts = tuple(map(with_constants, term.args))
    if term.op == "implies" and not parts[0].free:
        return parts[1] if meets(parts[:1], {}) else TRUE
    return term.with_args(*parts)


def written(point: Point) -> dict[str, str | tuple[str, ...]]:
    def exactly(term: Term) -> str:
        """A fraction, since a decimal looks rounded."""
        return str(term.value) if term.op == "number" else to_text(term)

    values = {x.name: point[x] for x in free_variables(*point)}
    return {
        name: tuple(map(exactly, value)) if isinstance(value, tuple) else exactly(value)
        for name, value in values.items()
    }


def constant_definitions(symbols: Mapping[str, Term], point: Point, dimension: int = 1) -> Definitions:
    """Each symbol with its value at the point. One that the point leaves open gets a plain value."""
    values = written(point)
    dimension = max((len(value) for value in values.values() if isinstance(value, tuple)), default=dimension)
    plain: dict[Sort, str | tuple[str, ...]] = {Sort.TRUTH: "true", Sort.VECTOR: ("0",) * dimension}
    return {head(use): values.get(name, plain.get(use.sort, "1")) for name, use in sorted(symbols.items())}
