"""What the hypotheses say about signs. A sign set lists the signs that a value may have."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache, partial, reduce

from flint import fmpq

from proofs_checks.kernel.forms import Atom, Exponent, Form, Monomial, as_rational, constant, factored
from proofs_checks.language.functions import PRIMITIVES
from proofs_checks.language.terms import Sort

Signs = frozenset[int]
NEGATIVE, ZERO_SIGN, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NONPOSITIVE, NONNEGATIVE, NONZERO = NEGATIVE | ZERO_SIGN, POSITIVE | ZERO_SIGN, NEGATIVE | POSITIVE
ANY = NONZERO | ZERO_SIGN
ALLOWED = {"<": NEGATIVE, "<=": NONPOSITIVE, "==": ZERO_SIGN, "!=": NONZERO, ">=": NONNEGATIVE, ">": POSITIVE}

# A bound (c, strict) under the key (atom, s) says s*atom >= c, or > c. Tuples order bounds by strength.
Bound = tuple[fmpq, bool]
EULER, PI_ATOM = Atom("e"), Atom("pi")
_CONSTANT_BOUNDS = {
    (EULER, 1): (fmpq(2), True),
    (EULER, -1): (fmpq(-3), True),
    (PI_ATOM, 1): (fmpq(3), True),
    (PI_ATOM, -1): (fmpq(-4), True),
}


def sign_of(value: fmpq) -> Signs:
    return ZERO_SIGN if not value else POSITIVE if value.p > 0 else NEGATIVE


@lru_cache(1000)
def times(*factors: Signs) -> Signs:
    return reduce(lambda a, b: frozenset(x * y for x in a for y in b), factors, POSITIVE)


def plus(summands: Iterable[Signs]) -> Signs:
    return reduce(_added, summands, ZERO_SIGN)


@cache
def _added(a: Signs, b: Signs) -> Signs:
    return ANY if any(x * y < 0 for x in a for y in b) else frozenset(x or y for x in a for y in b)


def raised(base: Signs, exponent: Exponent) -> Signs:
    """The sign of a power inside a form, whose invariants it relies on."""
    return _raised_to_integer(base, exponent) if isinstance(exponent, int) else POSITIVE


@lru_cache(1000)
def _raised_to_integer(base: Signs, n: int) -> Signs:
    return frozenset(s if n % 2 else s * s for s in base if s != 0 or n > 0)


class Knowledge:
    """Signs of monomials and bounds on atoms. An answer may hold too many signs, never too few."""

    def __init__(self) -> None:
        self.contradictory = False
        self._stated: dict[Monomial, Signs] = {}
        self._bounds: dict[tuple[Atom, int], Bound] = dict(_CONSTANT_BOUNDS)
        self._memo: dict[Atom | Form, Signs] = {}

    def copy(self) -> Knowledge:
        twin = Knowledge()
        twin.contradictory = self.contradictory
        twin._stated, twin._bounds, twin._memo = {**self._stated}, {**self._bounds}, {**self._memo}
        return twin

    def sign(self, form: Form) -> Signs:
        if form not in self._memo:
            unit, unsettled = self._split(form)
            signs = times(unit, self._monomial_sign(unsettled) & self._stated.get(unsettled, ANY))
            self._memo[form] = signs & self._termwise(form) if len(signs) > 1 else signs
        return self._memo[form]

    def learn(self, form: Form, signs: Signs) -> list[Atom]:
        """Record that the form has one of the signs. Returns the factors among which it was shared."""
        known = self.sign(form)
        if not known & signs:
            self.contradictory = True
            return []
        unit, unsettled = self._split(form)
        signs = times(unit, signs)
        self._narrow(unsettled, signs)
        for atom, e in unsettled:
            others = self._monomial_sign(tuple(pair for pair in unsettled if pair[0] is not atom))
            fitting = (s for s in ANY if times(raised(frozenset({s}), e), others) & signs)
            self._narrow(((atom, 1),), frozenset(fitting))
        for atom, _ in factored(form)[1]:
            self._learn_bound(atom)
        return [atom for atom, _ in unsettled]

    def _narrow(self, monomial: Monomial, signs: Signs) -> None:
        before = self._stated.get(monomial, ANY)
        if monomial and not before <= signs:
            self._stated[monomial] = before & signs
            self.contradictory |= not before & signs
            self._forget(Form({monomial: fmpq(1)}).support)

    def _forget(self, support: frozenset[Atom]) -> None:
        """News of these atoms can only improve the sign of what holds them all."""
        self._memo = {key: signs for key, signs in self._memo.items() if not support <= key.support}

    def _learn_bound(self, atom: Atom) -> None:
        """From the sign of a*x + b, a bound on x."""
        terms = dict(atom.args[0].terms) if atom.op == "name" else {}
        offset = terms.pop((), fmpq(0))
        if len(terms) != 1 or len(monomial := next(iter(terms))) != 1 or monomial[0][1] != 1:
            return
        signs, coefficient = self.atom_sign(atom), terms[monomial]
        for side in (1, -1):
            if -side not in signs:
                key = (monomial[0][0], side if coefficient > 0 else -side)
                bound = (-side * offset / abs(coefficient), 0 not in signs)
                if key not in self._bounds or bound > self._bounds[key]:
                    self._bounds[key] = bound
                    self._forget(key[0].support)

    def _split(self, form: Form) -> tuple[Signs, Monomial]:
        """The sign of the factors whose sign is strict and known, and the other factors."""
        c, monomial = factored(form)
        known, rest = sign_of(c), []
        for atom, e in monomial:
            signs = raised(self.atom_sign(atom), e) if isinstance(e, int) else POSITIVE
            if signs in (POSITIVE, NEGATIVE):
                known = times(known, signs)
            else:
                rest.append((atom, e))
        return known, tuple(rest)

    def _monomial_sign(self, monomial: Monomial) -> Signs:
        return times(*[raised(self.atom_sign(atom), e) for atom, e in monomial if isinstance(e, int)])

    def _termwise(self, form: Form) -> Signs:
        terms = [(m, c, times(sign_of(c), self._monomial_sign(m))) for m, c in form.terms.items()]
        total = plus(
            signs & times(sign_of(c), self._stated[m]) if m in self._stated else signs
            for m, c, signs in terms
        )
        return total & self._beyond_zero(terms, 1) & self._beyond_zero(terms, -1)

    def _beyond_zero(self, terms: list[tuple[Monomial, fmpq, Signs]], direction: int) -> Signs:
        """The signs left by a lower bound of a linear form, or in the direction -1 by an upper bound."""
        lowest, strict = fmpq(0), False
        for monomial, c, signs in terms:
            side = direction if c.p > 0 else -direction
            bounds = [] if -direction in signs else [(fmpq(0), 0 not in signs)]
            if not monomial:
                bounds = [(fmpq(side), False)]
            elif len(monomial) == 1 and monomial[0][1] == 1 and (monomial[0][0], side) in self._bounds:
                bounds.append(self._bounds[monomial[0][0], side])
            if not bounds:
                return ANY
            bound, is_strict = max(bounds)
            lowest, strict = lowest + abs(c) * bound, strict or is_strict
        return ANY if lowest < 0 else frozenset({direction} if lowest or strict else {direction, 0})

    def atom_sign(self, atom: Atom) -> Signs:
        if atom not in self._memo:
            signs = self._stated.get(((atom, 1),), ANY) & self._intrinsic(atom)
            for side in (1, -1):
                if (bound := self._bounds.get((atom, side))) is not None and bound[0] >= 0:
                    signs &= {side} if bound[0] > 0 or bound[1] else {side, 0}
            self._memo[atom] = signs
        return self._memo[atom]

    def _intrinsic(self, atom: Atom) -> Signs:
        """What the operation says of its own sign, with an undefined operation counted as 0."""
        match atom.op, atom.args:
            case "name", (value,) if atom.sort != Sort.VECTOR:
                return self._termwise(value)
            case "norm", _:
                return NONNEGATIVE
            case "root", (base, _):
                return self.sign(base)
            case "**", (base, exponent):
                q = as_rational(exponent)
                if q is not None and q.q == 1:
                    return ANY if q != -1 else self.sign(base)
                return NONNEGATIVE if q is not None or -1 not in self.sign(base) else ANY
            case "if", (_, a, b):
                return self.sign(a) | self.sign(b)
            case op, args if op in PRIMITIVES:
                return frozenset(PRIMITIVES[op].signs(*(partial(self._compared, arg) for arg in args)))
        return ANY

    def _compared(self, form: Form, c: int) -> Signs:
        return self.sign(form - constant(c) if c else form)
