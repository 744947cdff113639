"""Guesses at a potential G for a summand g: one whose steps G(n) - G(n - 1) equal g(n), or may bound it."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice
from math import comb

from proofs_checks.kernel.algebra import ONE_FORM, ZERO_FORM, Algebra
from proofs_checks.kernel.forms import (
    Atom,
    Exponent,
    Form,
    as_exponent,
    as_rational,
    canonical,
    cleared,
    constant,
    factored,
    product,
    total,
)
from proofs_checks.language.functions import PRIMITIVES, cos, sin
from proofs_checks.language.terms import Term, apply
from proofs_checks.search.forms.derivatives import derivative_of, inverse, mentions
from proofs_checks.search.forms.parts import form_of
from proofs_checks.search.forms.shapes import atom_term, coefficients, linear_parts, term_of

HIGHEST_DEGREE, MOST_TERMS = 12, 6
KEPT = 1, 2, 3, 5, 10
HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Index:
    """A sum's index and its limits, with an algebra that knows the signs in the summand."""

    algebra: Algebra
    n: Atom
    first: Term
    last: Term

    def potentials(self, summand: Form) -> Iterator[tuple[Term, int]]:
        """Each with the number of first terms that it leaves out. The likeliest come first."""
        for g in chain([summand], self._simplified(summand)):
            if (
                exact := self._antidifference(g)
                or self._telescoped(g)
                or self._by_residues(g)
                or self._of_wave(g)
            ) is not None:
                yield term_of(exact), 0
                if g is summand:
                    return
            elif len(g.terms) == 2 and any(atom.op == "gamma" for atom in g.atoms):
                yield from ((term_of(Form({monomial: c})), 0) for monomial, c in g.terms.items())
            elif (integral := self._antiderivative(g)) is not None:
                yield from ((self._shifted(integral, by), kept) for kept in (0, 1) for by in (0, 1))

    def sharper_potentials(self, summand: Form) -> Iterator[tuple[Term, int]]:
        """By the midpoint and the trapezoid rule, whose steps are harder to prove."""
        if (integral := self._antiderivative(summand)) is not None:
            both = self._shifted(integral, HALF), term_of(integral) + term_of(summand) / 2
            yield from ((potential, kept) for kept in (0, 1, 2, 5, 12) for potential in both)

    def later_potentials(self, summand: Form) -> Iterator[tuple[Term, int]]:
        """The same potentials, with more of the first terms left out."""
        potentials = dict.fromkeys(potential for potential, _ in islice(self.potentials(summand), 8))
        yield from ((potential, kept) for kept in KEPT for potential in potentials)

    def _shifted(self, form: Form, by: int | Fraction) -> Term:
        return term_of(form, {self.n: atom_term(self.n) + by} if by else {})

    def _antidifference(self, g: Form) -> Form | None:
        """Of polynomials times geometric terms, whose signs may alternate."""
        groups: dict[tuple[Form, Form], Form] = {}
        for monomial, c in g.terms.items():
            rates = (
                (atom, derivative_of(self.algebra, e, self.n)) for atom, e in monomial if isinstance(e, Form)
            )
            geometric = product(atom ** as_exponent(rate * self.n**1) for atom, rate in rates)
            sign = form_of(tuple(pair for pair in monomial if self._alternates(*pair))[:1])
            polynomial = Form({monomial: c}) * inverse(geometric * sign)
            groups[geometric, sign] = groups.get((geometric, sign), ZERO_FORM) + polynomial
        result = ZERO_FORM
        for (geometric, sign), polynomial in groups.items():
            numerator, scale = cleared(polynomial)
            powers, divisor = coefficients(numerator, self.n), product(atom**e for atom, e in scale.items())
            ratio = canonical(self.algebra.form(self._shifted(geometric, -1)) * inverse(geometric))
            if len(powers) > HIGHEST_DEGREE or any(mentions(f, self.n) for f in (ratio, divisor, *powers)):
                return None
            ratio = ratio if sign == ONE_FORM else -ratio
            result += self._solved(list(powers), ratio) * divisor * geometric * sign
        return result

    def _alternates(self, atom: Atom, e: Exponent) -> bool:
        is_sign = atom.op == "**" and atom.args[0] == -ONE_FORM and e == 1
        return is_sign and derivative_of(self.algebra, atom.args[1], self.n) == ONE_FORM

    def _solved(self, powers: list[Form], ratio: Form) -> Form:
        """The polynomial Q for which Q(n) - ratio*Q(n - 1) has these coefficients."""
        result = ZERO_FORM
        for k in reversed(range(len(powers))):
            degree = k + (ratio == ONE_FORM)
            c = canonical(powers[k]) * inverse(constant(degree) if ratio == ONE_FORM else ONE_FORM - ratio)
            result += c * self.n**degree
            for j in range(k):
                powers[j] += c * ratio * constant(comb(degree, j) * (-1) ** (degree - j))
        return result

    def _lines(self, g: Form) -> list[Form]:
        """The bases in the term that are linear in the index, and the index."""
        bases = (atom.args[0] if atom.op in ("name", "log") else atom**1 for atom, _ in factored(g)[1])
        return list(dict.fromkeys([*(b for b in bases if linear_parts(cleared(b)[0], self.n)), self.n**1]))

    def _telescoped(self, g: Form) -> Form | None:
        """Of a product of neighbours, such as 1/(n*(n + 1))."""
        later = self.algebra.assuming(atom_term(self.n) > self.first)
        for line in self._lines(g):
            guess = canonical(g * line)
            scale = canonical(g * inverse(guess - later.form(self._shifted(guess, -1))))
            if scale.terms and not mentions(scale, self.n):
                return guess * scale
        return None

    def _by_residues(self, g: Form) -> Form | None:
        """Of a fraction whose simple poles are whole steps apart, such as 1/(n*(n + 2))."""
        poles = [atom**1 for atom, e in factored(g)[1] if e == -1 and mentions(atom**1, self.n)]
        gaps = [as_rational(pole - poles[0]) for pole in poles]
        whole = [int(gap.p) for gap in gaps if gap is not None and gap.q == 1 and abs(gap) <= HIGHEST_DEGREE]
        if (
            len(poles) < 2
            or len(whole) < len(poles)
            or mentions(offset := canonical(poles[0] - self.n**1), self.n)
        ):
            return None
        result = ZERO_FORM
        for pole, gap in zip(poles, whole, strict=True):
            residue = self.algebra.form(term_of(canonical(g * pole), {self.n: term_of(-offset) - gap}))
            result += residue * total(inverse(poles[0] + constant(k)) for k in range(min(whole) + 1, gap + 1))
        return result

    def _of_wave(self, g: Form) -> Form | None:
        """Of a multiple of the sine or the cosine of an angle that grows evenly."""
        for wave in (atom for atom in g.atoms if atom.op in (sin.name, cos.name)):
            rate, size = derivative_of(self.algebra, wave.args[0], self.n), canonical(g * wave**-1)
            if rate.terms and not mentions(rate, self.n) and not mentions(size, self.n):
                half = term_of(rate) / 2
                angle = term_of(wave.args[0]) + half
                rise = self.algebra.form(sin(angle) if wave.op == cos.name else -cos(angle))
                return size * rise * inverse(self.algebra.form(2 * sin(half)))
        return None

    def _antiderivative(self, g: Form) -> Form | None:
        """Term by term, those with logarithms first, since integrating them leaves simpler ones."""
        result = ZERO_FORM
        for _ in range(MOST_TERMS):
            if self.algebra.is_zero(g):
                return result
            terms = [Form({monomial: c}) for monomial, c in g.terms.items()]
            if (guess := self._integrated(max(terms, key=lambda term: self._logs(term) != ONE_FORM))) is None:
                return None
            rest = g - derivative_of(self.algebra, guess, self.n)
            result, g = result + guess, total(canonical(Form({m: c})) for m, c in rest.terms.items())
        return None

    def _logs(self, term: Form) -> Form:
        (monomial,) = term.terms
        return form_of(tuple((a, e) for a, e in monomial if a.op == "log" and mentions(a**1, self.n)))

    def _integrated(self, term: Form) -> Form | None:
        """By parts for a power times logarithms; or as a power, or the logarithm, of a logarithm."""
        logs = self._logs(term)
        for line in self._lines(term):
            log = self.algebra.form(apply("log", term_of(line)))
            log_log = self.algebra.form(apply("log", term_of(log)))
            for aside, factor in ((logs, line), (ONE_FORM, line * log), (ONE_FORM, line * log * log_log)):
                part = term * inverse(aside)
                guess = canonical(part * factor)
                scale = canonical(part * inverse(derivative_of(self.algebra, guess, self.n)))
                if scale.terms and not mentions(scale, self.n):
                    return canonical(guess * scale * aside)
        return None

    def _simplified(self, g: Form) -> Iterator[Form]:
        """Terms that may bound g: its leading term, or g with a line or a usual bound in a factor's place."""
        n, (_, monomial) = self.n, factored(g)
        names = {atom: coefficients(atom.args[0], n) for atom, _ in monomial if atom.op == "name"}
        leading = {atom: term_of(powers[-1] * n ** (len(powers) - 1)) for atom, powers in names.items()}
        yield self.algebra.form(term_of(canonical(g), leading))
        slow = [(a, e) for a, e in monomial if mentions(a**1, n)]
        wide = self.algebra.assuming(self.last > self.first)
        for factor in dict.fromkeys([form_of(tuple(slow)), *(atom**e for atom, e in slow)]):
            a, b = (term_of(factor, {n: end}) for end in (self.first, self.last))
            rise = term_of(canonical(wide.form((b - a) / (self.last - self.first))))
            for line in (a, b, a + rise * (atom_term(n) - self.first)):
                yield canonical(g * inverse(factor)) * self.algebra.form(line)
        for atom in (atom for atom, _ in slow if atom.op in PRIMITIVES and len(atom.args) == 1):
            for bound in islice(PRIMITIVES[atom.op].estimates(term_of(atom.args[0])), 2):
                yield self.algebra.form(term_of(canonical(g), {atom: bound}))
        # Against falling geometric weights, the best tangent is at the mean of the index.
        weights = canonical(g * inverse(factor := form_of(tuple(slow))))
        ratio = canonical(self.algebra.form(self._shifted(weights, 1)) * inverse(weights))
        if slow and ratio != ONE_FORM and not mentions(ratio, n):
            mean = self.first + term_of(ratio * inverse(ONE_FORM - ratio))
            height, slope = (
                term_of(form, {n: mean}) for form in (factor, derivative_of(self.algebra, factor, n))
            )
            yield weights * self.algebra.form(height + slope * (atom_term(n) - mean))
