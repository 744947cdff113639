"""What the shape of a claim says about where to look: edges of domains, kinks and natural scales."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from proofs_checks.kernel.calculus import derivative
from proofs_checks.kernel.definedness import domain
from proofs_checks.kernel.errors import Rejected
from proofs_checks.language.functions import FUNCTIONS
from proofs_checks.language.terms import (
    ONE,
    RANGES,
    RELATIONS,
    ZERO,
    Term,
    all_of,
    apply,
    conjuncts,
    free_variables,
    subterms,
    unequal,
)
from proofs_checks.search.counterexample.roots import build, folded


def gap(relation: Term) -> Term:
    return build("-", *relation.args)


def demands(formula: Term) -> list[Term]:
    """Its conjuncts, where a bound on a maximum is a bound on each operand."""
    if formula.op == "and":
        return [demand for part in formula.args for demand in demands(part)]
    if formula.op in ("<", "<=", ">", ">="):
        op, (low, high) = formula.op.replace(">", "<"), formula.args[:: 1 if formula.op[0] == "<" else -1]
        if low.op == "max":
            return demands(all_of(*(apply(op, part, high) for part in low.args)))
        if high.op == "min":
            return demands(all_of(*(apply(op, low, part) for part in high.args)))
    return [formula]


def summands(term: Term) -> list[Term]:
    if term.op in ("+", "-", "neg") or term.op in RELATIONS:
        return [part for arg in term.args for part in summands(arg)]
    return [] if term is ZERO else [term]


def scales(formula: Term) -> list[Term]:
    """Units in which to measure a margin. That of A <= B + c*R, in units of c*R, shows how sharp c is."""
    sizes = [build("abs", part) for part in summands(formula) if part.is_scalar]
    if len(sizes) < 2:
        return [ONE]
    total = sum(sizes[1:], sizes[0])
    return [total, total, *(size for size in sizes if size.free), ONE]


def kinks(formulas: Iterable[Term]) -> list[Term]:
    """Terms at whose zeros something changes: a branch, a sign, the larger of two parts."""
    found: list[Term] = []
    claim = all_of(*formulas)
    for term in subterms(claim):
        if term.op in ("min", "max", "-", "+", "/") or term.op in RELATIONS:
            found.append(gap(term))
        if term.op == "+" or term.op in FUNCTIONS:
            found.append(term)
        if term.op in ("floor", "ceil"):
            found += [term.args[0] - whole for whole in (1, 2, 3)]
        if term.op in ("abs", "sqrt", "**", "exp"):
            found += [*term.args, term.args[0] - 1]
    return [term for term in dict.fromkeys(found) if term.free and term.free <= claim.free]


def slopes(links: Iterable[Term]) -> list[Term]:
    """A strict inequality that fails only with equality does so where these vanish."""
    found = []
    for link in links:
        for x in free_variables(link) if link.op in ("<", ">", "!=") else ():
            with suppress(Rejected):
                found.append(folded(derivative(gap(link), x)))
    return found


def guards(links: Sequence[Term], assumptions: Sequence[Term]) -> list[Term]:
    """Relations at whose failure a link may have no value, less those that plainly hold."""
    signs = _Signs(assumptions)
    claim = all_of(*links)
    return [
        guard
        for guard in dict.fromkeys(guard for term in subterms(claim) for guard in _guards_of(term, signs))
        if guard.free
        and guard.free <= claim.free
        and signs.of(guard.args[0]) < (1 if guard.op == ">=" else 2)
    ]


def _guards_of(term: Term, signs: "_Signs") -> Iterator[Term]:
    if term.op == "/":
        yield unequal(term.args[1], 0)
    elif term.op in (*FUNCTIONS, *RANGES):
        # Of several alternatives the first is the usual one, and the others lie beyond it.
        for condition in conjuncts(domain(term)):
            guard = condition.args[0] if condition.op == "or" else condition
            a, b = guard.args[::-1] if guard.op in ("<", "<=") else guard.args
            yield apply(guard.op.replace("<", ">"), a if b is ZERO else a - b, ZERO)
    elif term.op == "**":
        base, exponent = term.args
        if signs.of(exponent) < 2:
            yield base > 0
        elif exponent.sort != "integer":
            yield base >= 0


class _Signs:
    """2 for a term that is plainly positive, 1 for one that is plainly not negative, else 0."""

    def __init__(self, assumptions: Sequence[Term]) -> None:
        self._known: dict[Term, int] = {}
        self._above: dict[Term, list[tuple[Term, bool]]] = {}
        for relation in assumptions:
            if relation.op in ("<", "<=", ">", ">="):
                low, high = relation.args if relation.op[0] == "<" else relation.args[::-1]
                strict = len(relation.op) == 1
                self._above.setdefault(high, []).append((low, strict))
                self._above.setdefault(high - low, []).append((ZERO, strict))

    def of(self, term: Term) -> int:
        if term not in self._known:
            self._known[term] = 0  # assumptions may go round in a circle
            assumed = [min(2, self.of(low) * (1 + strict)) for low, strict in self._above.get(term, [])]
            self._known[term] = max([self._from_parts(term), *assumed])
        return self._known[term]

    def _from_parts(self, term: Term) -> int:
        if isinstance(term.value, Fraction):
            return (term.value >= 0) + (term.value > 0)
        parts = [self.of(arg) for arg in term.args]
        match term.op:
            case "pi" | "exp":
                return 2
            case "+":
                return max(parts) if min(parts) else 0
            case "*" | "/" | "min":
                return max(min(parts), term.op == "*" and term.args[0] is term.args[1])
            case "sqrt" | "abs":
                return max(parts[0], 1)
            case "**":
                return max(parts[0], term.args[1].value == 2)
            case "max" | "ceil" | "gamma":
                return max(parts)
        return 0
