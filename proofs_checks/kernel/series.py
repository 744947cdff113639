"""The value of a series of non-negative terms: its first terms, and a bound on the tail by its growth."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from flint import arb, ctx

from proofs_checks.kernel.arithmetic import Undecided
from proofs_checks.kernel.taylor import Constants
from proofs_checks.language.functions import unfolded
from proofs_checks.language.terms import Term

MAX_HEAD = 1200


@dataclass(frozen=True)
class _Growth:
    """At each t of the tail, a term is c * t**power * rate**t * (t!)**factorials for a c in `scale`."""

    scale: arb
    power: arb
    rate: arb  # positive
    factorials: arb

    def __mul__(self, other: _Growth) -> _Growth:
        factorials = self.factorials + other.factorials
        return _Growth(self.scale * other.scale, self.power + other.power, self.rate * other.rate, factorials)

    def raised(self, q: arb) -> _Growth:
        if not (self.scale > 0 or (self.scale < 0 and q.is_integer())):
            raise Undecided
        return _Growth(self.scale**q, self.power * q, self.rate**q, self.factorials * q)

    def at(self, t: int) -> arb:
        return self.scale * arb(t) ** self.power * self.rate**t * arb(t).fac() ** self.factorials

    def step(self, start: int) -> arb:
        """From `start` on, no step multiplies the part after c by more than this."""
        if not self.factorials <= 0:
            return arb.pos_inf()
        return self.rate * (1 + 1 / arb(start)) ** self.power.max(0) * arb(start + 1) ** self.factorials


def _fixed(value: arb) -> _Growth:
    return _Growth(value, arb(0), arb(1), arb(0))


def series_value(term: Term, first: int, summand: Callable[[int], arb], constant: Constants) -> arb:
    """Undecided unless no term is negative and the series converges. The arguments are as for `long_sum`."""
    index, body, _ = term.args
    start = max(first, 0) + 2 * ctx.prec
    if start - first > MAX_HEAD:
        raise Undecided
    tail = _Tail(index, start, constant).growth(body)
    if tail.rate == 1 and tail.factorials == 0 and tail.power < -1:
        rest = tail.scale * (-tail.power).zeta(start)
    elif (ratio := tail.step(start)) < 1:
        rest = (tail.at(start) / (1 - ratio)).union(0)
    else:
        raise Undecided
    head = [summand(t) for t in range(first, start)]
    if not (all(x >= 0 for x in (*head, tail.scale)) and rest.is_finite()):
        raise Undecided
    return sum(head, rest)


@dataclass(frozen=True)
class _Tail:
    """The indices from `start` on, which is positive."""

    index: Term
    start: int
    constant: Constants

    def growth(self, term: Term) -> _Growth:
        """Undecided unless the term is defined on the whole tail."""
        if self.index not in term.free:
            return _fixed(self.constant(term))
        if term is self.index:
            return replace(_fixed(arb(1)), power=arb(1))
        term = unfolded(term)
        match term.op, term.args:
            case "neg", (a,):
                return self.growth(-1 * a)
            case "+" | "-", (a, b):
                return self._added(self.growth(a), self.growth(b if term.op == "+" else -b))
            case "*", (a, b):
                return self.growth(a) * self.growth(b)
            case "/", (a, b):
                return self.growth(a) * self.growth(b).raised(arb(-1))
            case "sqrt", (a,):
                return self.growth(a).raised(arb(0.5))
            case "**", (a, b) if self.index not in b.free:
                return self.growth(a).raised(self.constant(b))
            case "**", (a, b) if self.index not in a.free and self.constant(a) > 0:
                return self._geometric(self.constant(a), b)
            case "exp", (a,):
                return self._geometric(arb.const_e(), a)
            case "gamma", (a,) if self._line(a) == (1, 1):
                return replace(_fixed(arb(1)), factorials=arb(1))
        raise Undecided

    def _added(self, a: _Growth, b: _Growth) -> _Growth:
        """The faster of the two takes up the other."""
        for fast, slow in ((a, b), (b, a)):
            share = slow * replace(fast, scale=arb(1)).raised(arb(-1))
            if share.power == 0 and share.rate == 1 and share.factorials == 0:
                return replace(fast, scale=fast.scale + slow.scale)
            if share.step(self.start) <= 1:
                return replace(fast, scale=fast.scale + share.at(self.start).union(0))
        raise Undecided

    def _geometric(self, base: arb, exponent: Term) -> _Growth:
        step, offset = self._line(exponent)
        return replace(_fixed(base**offset), rate=base**step)

    def _line(self, term: Term) -> tuple[arb, arb]:
        """a and b such that the term is a*t + b."""
        if self.index not in term.free:
            return arb(0), self.constant(term)
        if term is self.index:
            return arb(1), arb(0)
        if term.op == "neg":
            return self._line(-1 * term.args[0])
        if term.op in ("+", "-", "*", "/"):
            (a, b), (c, d) = map(self._line, term.args)
            if term.op in ("+", "-"):
                return (a + c, b + d) if term.op == "+" else (a - c, b - d)
            if term.op == "*" and (a == 0 or c == 0):
                return a * d + b * c, b * d
            if term.op == "/" and c == 0 and d != 0:
                return a / d, b / d
        raise Undecided
