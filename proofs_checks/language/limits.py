"""How large a claim may be. Each limit is far above real use, and is checked before any costly work."""

from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import Term

MAX_CHARACTERS = 10_000
MAX_NESTING = 100
MAX_DEPTH = 200
MAX_NODES = 20_000
MAX_LITERAL_DIGITS = 2_000
MAX_EXPONENT = 1_000_000
MAX_CONSTANT_DIGITS = 1_000_000

_METHODS = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "**": "__pow__"}
_METHODS |= {"neg": "__neg__", "abs": "__abs__"}
_METHODS |= {op: op for op in ("sqrt", "exp", "log", "gamma", "sin", "cos", "min", "max", "floor", "ceil")}


@dataclass(frozen=True)
class _Size:
    nodes: int
    depth: int
    constant: arb | None


class Sizes:
    """Measures terms as they are built, each once."""

    def __init__(self) -> None:
        self._known: dict[Term, _Size] = {}

    def admit(self, term: Term) -> Term:
        self._measure(term)
        return term

    def _measure(self, term: Term) -> _Size:
        if term not in self._known:
            parts = [self._measure(arg) for arg in term.args]
            nodes = 1 + sum(part.nodes for part in parts)
            depth = 1 + max((part.depth for part in parts), default=0)
            if nodes > MAX_NODES:
                raise ClaimError(f"written out, the claim is past the limit of {MAX_NODES:,} symbols")
            if depth > MAX_DEPTH:
                raise ClaimError(f"more operations follow each other than the limit of {MAX_DEPTH}")
            self._known[term] = _Size(nodes, depth, _constant(term, [part.constant for part in parts]))
        return self._known[term]


def _constant(term: Term, operands: list[arb | None]) -> arb | None:
    """A rough value of a term without variables, which serves only to refuse it."""
    if isinstance(term.value, Fraction):
        return arb(term.value.numerator) / term.value.denominator
    if term.op == "pi":
        return arb.pi()
    if term.op == "**" and operands[1] is not None and abs(operands[1]) > MAX_EXPONENT:
        raise ClaimError(f"the exponent is past the limit of {MAX_EXPONENT:,}")
    known = [operand for operand in operands if operand is not None]
    if term.op not in _METHODS or len(known) < len(operands):
        return None
    value = getattr(known[0], _METHODS[term.op])(*known[1:])
    overflowed = term.op in ("exp", "gamma") and abs(known[0]) > 10 * MAX_CONSTANT_DIGITS
    if overflowed or abs(abs(value).log()) > MAX_CONSTANT_DIGITS * arb(10).log():
        raise ClaimError(f"written out, this constant is past the limit of {MAX_CONSTANT_DIGITS:,} digits")
    return value
