"""A fast encoding of flattened forms, for the linear program.

A monomial is one integer, its key. The lowest digit numbers its special part, the fractional powers and
defined atoms; each other digit is the exponent of an atom. So most products are one addition.
"""

from flint import fmpq

from proofs_checks.kernel.algebra import ONE_FORM, Algebra
from proofs_checks.kernel.forms import (
    Atom,
    Form,
    Monomial,
    add_exponents,
    cleared,
    integer_power,
    product,
    split_exponent,
)
from proofs_checks.kernel.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE, Signs, raised, times
from proofs_checks.search.forms.shapes import flattened

Polynomial = dict[int, fmpq]
WIDTH = 20
DIGIT, HALF_DIGIT = (1 << WIDTH) - 1, 1 << (WIDTH - 1)


class Space:
    """The atoms in `folded` are not written out, so that dividing by one is a shift of exponents."""

    def __init__(self, algebra: Algebra, folded: tuple[Atom, ...] = ()) -> None:
        self.algebra, self.folded = algebra, folded
        self._definitions: dict[Atom, tuple[int, Form] | None] = dict.fromkeys(folded)
        self._places: dict[Atom, int] = {}
        self._bias = 0  # makes every digit non-negative
        self._doubtful: list[tuple[int, Signs]] = []  # the places and signs of atoms not known to be positive
        self._specials: dict[Monomial, int] = {(): 0}
        self._special_forms: list[Form] = [ONE_FORM]
        self._products: dict[tuple[int, int], Polynomial | None] = {}
        self._offsets: dict[tuple[int, int], int] = {}
        self._signs: dict[int, Signs | None] = {}

    def definition(self, atom: Atom) -> tuple[int, Form] | None:
        if atom not in self._definitions:
            self._definitions[atom] = self.algebra.definition(atom)
        return self._definitions[atom]

    def flattened(self, form: Form) -> tuple[Form, Form]:
        """A positive atom stays in the denominator, so that relations add up as they were written."""
        flat, factor = flattened(self.algebra, form, self.folded)
        (monomial,) = factor.terms
        plain = [
            (a, e) for a, e in monomial if not self.definition(a) and self.algebra.sign(a**1) == POSITIVE
        ]
        inverse = integer_power(fmpq(1), tuple(plain), -1)
        return (flat * inverse, factor * inverse) if plain else (flat, factor)

    def encode(self, form: Form) -> Polynomial:
        return {self._key(monomial): c for monomial, c in form.terms.items()}

    def _key(self, monomial: Monomial) -> int:
        special, key = [], 0
        for atom, e in monomial:
            whole, rest = (0, e) if self.definition(atom) else split_exponent(e)
            if rest != 0:
                special.append((atom, rest))
            if whole:
                key += whole << self._place(atom)
        return key + self._special(tuple(special))

    def _place(self, atom: Atom) -> int:
        if atom not in self._places:
            place = self._places[atom] = WIDTH * (len(self._places) + 1)
            self._bias += HALF_DIGIT << place
            if (signs := self.algebra.sign(atom**1)) != POSITIVE:
                self._doubtful.append((place, signs))
        return self._places[atom]

    def _special(self, monomial: Monomial) -> int:
        if monomial not in self._specials:
            self._specials[monomial] = len(self._specials)
            self._special_forms.append(Form({monomial: fmpq(1)}))
        return self._specials[monomial]

    def _exponent(self, key: int, place: int) -> int:
        return ((key + self._bias) >> place & DIGIT) - HALF_DIGIT

    def decode(self, key: int) -> Form:
        powers = (atom ** self._exponent(key, place) for atom, place in self._places.items())
        return self._special_forms[key & DIGIT] * product(powers)

    def sign(self, key: int) -> Signs | None:
        """None if the monomial divides by something that may be zero."""
        if key not in self._signs:
            self._signs[key] = self._find_sign(key)
        return self._signs[key]

    def _find_sign(self, key: int) -> Signs | None:
        signs = self.algebra.sign(self._special_forms[key & DIGIT]) if key & DIGIT else POSITIVE
        for place, base in self._doubtful:
            if (e := self._exponent(key, place)) < 0 and 0 in base:
                return None
            if e:
                signs = times(signs, raised(base, e))
        return signs

    def side(self, key: int) -> int:
        """1 or -1 for a monomial of known sign, otherwise 0."""
        signs = self.sign(key)
        return 0 if signs is None else 1 if signs <= NONNEGATIVE else -1 if signs <= NONPOSITIVE else 0

    def multiply(self, left: Polynomial, right: Polynomial) -> Polynomial | None:
        result: Polynomial = {}
        for a, c in left.items():
            for b, d in right.items():
                i, j = a & DIGIT, b & DIGIT
                if (special := self._product(i, j)) is None:
                    return None
                for k, factor in special.items():
                    key = a - i + b - j + k
                    result[key] = result.get(key, 0) + c * d * factor
        return {key: c for key, c in result.items() if c != 0}

    def _product(self, i: int, j: int) -> Polynomial | None:
        if (i, j) not in self._products:
            if i and j:
                both = self._special_forms[i] * self._special_forms[j]
                form, scale = cleared(both, self.definition)
                self._products[i, j] = None if scale else self.encode(form)
            else:
                self._products[i, j] = {i + j: fmpq(1)}
        return self._products[i, j]

    def quotient(self, target: int, source: int) -> int:
        """A monomial that takes the source to the target, but for a carry into a defined atom."""
        specials = target & DIGIT, source & DIGIT
        if specials not in self._offsets:
            self._offsets[specials] = self._offset(*specials)
        return target - source + self._offsets[specials]

    def _offset(self, i: int, j: int) -> int:
        if i == j or j == 0:
            return 0
        (divisor,) = self._special_forms[j].terms
        (ratio,) = (self._special_forms[i] * integer_power(fmpq(1), divisor, -1)).terms
        kept = []
        for atom, e in ratio:
            definition = self.definition(atom)
            whole, rest = split_exponent(e)
            rest = add_exponents(rest, whole % definition[0]) if definition else rest
            if rest != 0:
                kept.append((atom, rest))
        k = self._special(tuple(kept))
        special = self._product(j, k)
        carry = next(iter(special)) & ~DIGIT if special is not None and len(special) == 1 else 0
        return j - i + k - carry
