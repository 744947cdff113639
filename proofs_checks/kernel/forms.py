"""Normal forms: rational combinations of products of powers of atoms. Nothing here knows a hypothesis.

Whoever builds a form answers for two invariants, under which every operation here preserves its value:

- an atom whose exponent is a negative `int` is not zero;
- an atom whose exponent is a `Form` (a fraction, or symbolic) is positive.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from proofs_checks.kernel.errors import Rejected, require
from proofs_checks.language.terms import Sort, Term

MAX_TERMS = 20_000  # in a form, before like terms are collected
MAX_DEGREE = 400  # of a sum's power, and of a polynomial that is factored or divided
MAX_BITS = 1_000_000  # of a coefficient
MAX_EXPONENT_BITS = 4_000
MAX_DENOMINATORS = 50
MAX_FACTORING = 50_000  # degree times bits; a larger polynomial stays whole
MAX_TEXT = 2_000_000  # characters that identify a form
CACHED = 50_000


class Atom:
    """An operation that arithmetic does not look into. The atom `name` stands for its one argument."""

    __slots__ = ("__weakref__", "args", "depth", "example", "op", "sort", "support", "text")
    op: str
    args: tuple[Form, ...]
    sort: Sort
    example: Term | None  # a term with this head, for writing the atom back; no rule reads it
    depth: int
    support: frozenset[Atom]  # the atoms at any depth in it, itself included, except names
    text: str  # identifies the atom, and orders atoms the same way in every run
    _built: ClassVar[WeakValueDictionary[str, Atom]] = WeakValueDictionary()

    def __new__(
        cls, op: str, *args: Form, sort: Sort = Sort.REAL, label: str = "", example: Term | None = None
    ) -> Atom:
        depth = 1 + max((atom.depth for arg in args for atom in arg.atoms), default=0)
        text = f"{depth:02}{op}:{sort[0]}{label!r}({','.join(arg.text for arg in args)})"
        if (atom := cls._built.get(text)) is None:
            atom = super().__new__(cls)
            atom.op, atom.args, atom.sort, atom.example = op, args, sort, example
            atom.depth, atom.text = depth, text
            atom.support = frozenset(() if op == "name" else (atom,)).union(*(arg.support for arg in args))
            cls._built[text] = atom
        return atom

    def __repr__(self) -> str:
        return self.text

    @lru_cache(CACHED)  # noqa: B019 (the cache is bounded)
    def __pow__(self, exponent: Exponent) -> Form:
        return Form({((self, exponent),): _UNIT}) if exponent != 0 else _ONE


class Form:
    """Maps monomials, tuples of (atom, exponent) in the order of the atoms' text, to non-zero rationals."""

    def __init__(self, terms: dict[Monomial, fmpq]) -> None:
        self.terms = terms
        self._hash: int | None = None

    @cached_property
    def text(self) -> str:
        texts, length = [], 0
        for monomial, c in self.terms.items():
            texts.append(f"{monomial}*{c}")
            length += len(texts[-1])
            require(length <= MAX_TEXT, "the normal form is too large")
        return "+".join(sorted(texts))

    @cached_property
    def atoms(self) -> list[Atom]:
        """Those at the top level and in exponents."""
        pairs = [pair for monomial in self.terms for pair in monomial]
        inner = [atom for _, e in pairs if isinstance(e, Form) for atom in e.atoms]
        return list(dict.fromkeys([atom for atom, _ in pairs] + inner))

    @cached_property
    def support(self) -> frozenset[Atom]:
        return frozenset().union(*(atom.support for atom in self.atoms))

    def __repr__(self) -> str:
        return f"[{self.text}]"

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset([(m, c.p, c.q) for m, c in self.terms.items()]))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.terms == other.terms

    def __add__(self, other: Form) -> Form:
        return total((self, other))

    def __neg__(self) -> Form:
        return Form({monomial: -c for monomial, c in self.terms.items()})

    def __sub__(self, other: Form) -> Form:
        return self + -other

    def __mul__(self, other: Form) -> Form:
        if self is _ONE or other is _ONE:
            return other if self is _ONE else self
        require(len(self.terms) * len(other.terms) <= MAX_TERMS, "the product is too large to expand")
        if len(self.terms) == len(other.terms) == 1:
            ((m, c),), ((n, d),) = self.terms.items(), other.terms.items()
            require(c.height_bits() + d.height_bits() <= 2 * MAX_BITS, "the product is too large to expand")
            return Form({_times(m, n): c * d})
        pairs = [(_times(m, n), c * d) for m, c in self.terms.items() for n, d in other.terms.items()]
        return _collect(pairs)


Exponent = int | Form
Monomial = tuple[tuple[Atom, Exponent], ...]
Definition = Callable[[Atom], tuple[int, Form] | None]  # (n, f) says that atom**n equals f


_UNIT = fmpq(1)
_ONE = Form({(): _UNIT})


@lru_cache(CACHED)
def whole_power(form: Form, n: int) -> Form:
    return integer_power(*factored(form), n)


def constant(value: int | fmpq) -> Form:
    return Form({(): fmpq(value)} if value != 0 else {})


def total(forms: Iterable[Form]) -> Form:
    return _collect(pair for form in forms for pair in form.terms.items())


def product(forms: Iterable[Form]) -> Form:
    result, work = _ONE, 0
    for form in forms:
        work += len(result.terms) * len(form.terms)
        require(work <= 3 * MAX_TERMS, "the product is too large to expand")
        result *= form
    return result


def _collect(pairs: Iterable[tuple[Monomial, fmpq]]) -> Form:
    terms: dict[Monomial, fmpq] = {}
    for count, (monomial, c) in enumerate(pairs):
        if count >= MAX_TERMS or c.height_bits() > 2 * MAX_BITS:
            raise Rejected("the sum is too large to collect")
        terms[monomial] = terms[monomial] + c if monomial in terms else c
    return Form({monomial: c for monomial, c in terms.items() if c})


@lru_cache(CACHED)
def _times(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right:
        return left or right
    powers = dict(left)
    for atom, e in right:
        powers[atom] = add_exponents(powers[atom], e) if atom in powers else e
    return tuple(sorted((pair for pair in powers.items() if pair[1] != 0), key=lambda pair: pair[0].text))


def as_form(exponent: Exponent) -> Form:
    return exponent if isinstance(exponent, Form) else constant(exponent)


def as_rational(form: Form) -> fmpq | None:
    c, monomial = factored(form)
    return None if monomial else c


@lru_cache(CACHED)
def as_exponent(form: Form) -> Exponent:
    c, monomial = factored(form)
    require(c.height_bits() <= MAX_EXPONENT_BITS, "the exponent is too large")
    return int(c.p) if not monomial and c.q == 1 else canonical(form)


@lru_cache(CACHED)
def add_exponents(a: Exponent, b: Exponent) -> Exponent:
    return a + b if isinstance(a, int) and isinstance(b, int) else as_exponent(as_form(a) + as_form(b))


@lru_cache(CACHED)
def multiply_exponents(a: Exponent, b: Exponent) -> Exponent:
    return as_exponent(as_form(a) * as_form(b))


@lru_cache(CACHED)
def split_exponent(exponent: Exponent) -> tuple[int, Exponent]:
    """An integer and the rest. Any split is sound; this one gives e and e + 1 the same rest."""
    if isinstance(exponent, int):
        return exponent, 0
    numerator, scale = cleared(exponent)
    denominator = product(cleared(atom**-e)[0] for atom, e in scale.items())
    (top, bottom), generators = _to_flint([numerator, denominator])
    if top.total_degree() > MAX_DEGREE or bottom == 0:
        return 0, exponent
    whole = int((top // bottom)[(0,) * max(len(generators), 1)].floor())
    return whole, add_exponents(exponent, -whole)


def integer_power(c: fmpq, monomial: Monomial, n: int) -> Form:
    require(abs(n) * (c.height_bits() - 1) <= MAX_BITS, "the power is too large to compute")
    powers = tuple((atom, multiply_exponents(e, n)) for atom, e in monomial if n != 0)
    return constant(c**n) * Form({powers: fmpq(1)})


def prime_powers(n: fmpz) -> list[tuple[fmpz, int]]:
    """Their product is n > 0. Past 64 bits only small primes are sought, so one base may be composite."""
    rough = n.factor(trial_limit=1000)
    return [(p, int(e * k)) for m, e in rough for p, k in (m.factor() if m.bit_length() <= 64 else [(m, 1)])]


@lru_cache(CACHED)
def name(form: Form) -> Atom:
    """An atom that equals the form."""
    if len(form.terms) == 1 and form.atoms and form == form.atoms[0] ** 1:
        return form.atoms[0]
    is_vector = any(atom.sort == Sort.VECTOR for atom in form.atoms)
    return Atom("name", form, sort=Sort.VECTOR if is_vector else Sort.REAL)


def name_value(atom: Atom) -> tuple[int, Form] | None:
    return (1, atom.args[0]) if atom.op == "name" else None


def _expand(form: Form, definition: Definition) -> Form:
    """Write out the positive whole powers of defined atoms, one level deep."""
    if definition is name_value and all(atom.op != "name" for atom in form.atoms):
        return form

    def written_out(monomial: Monomial, c: fmpq) -> Form:
        kept, part = [], _ONE
        for atom, e in monomial:
            whole = split_exponent(e)[0]
            if whole > 0 and (known := definition(atom)) is not None:
                degree, value = known
                part *= _natural_power(value, whole // degree)
                e = add_exponents(e, whole % degree - whole)
            if e != 0:
                kept.append((atom, e))
        return part * Form({tuple(kept): c})

    return total(written_out(monomial, c) for monomial, c in form.terms.items())


@lru_cache(CACHED)
def _natural_power(form: Form, n: int) -> Form:
    if len(form.terms) == 1:
        ((monomial, c),) = form.terms.items()
        return integer_power(c, monomial, n)
    require(n <= MAX_DEGREE, "the power is too large to expand")
    return product([form] * n)


def _lowest_powers(form: Form) -> dict[Atom, int]:
    wholes: dict[Atom, list[int]] = {}
    for monomial in form.terms:
        for atom, e in monomial:
            wholes.setdefault(atom, []).append(e if isinstance(e, int) else split_exponent(e)[0])
    # A term without the atom holds it to the power 0.
    lowest = {atom: min(ns) if len(ns) == len(form.terms) else min(0, *ns) for atom, ns in wholes.items()}
    sums_below = sum(e < 0 and atom.op == "name" for atom, e in lowest.items())
    require(sums_below <= MAX_DENOMINATORS, "there are too many denominators to clear")
    return lowest


def cleared(form: Form, definition: Definition = name_value) -> tuple[Form, dict[Atom, int]]:
    """A numerator with defined atoms written out, and the negative powers that scale it back to the form."""
    scale: dict[Atom, int] = {}
    for _ in range(50):
        negative = {atom: e for atom, e in _lowest_powers(form).items() if e < 0}
        for atom, e in negative.items():
            scale[atom] = scale.get(atom, 0) + e
        previous, form = form, _expand(form * product(atom**-e for atom, e in negative.items()), definition)
        if not negative and form.terms == previous.terms:
            break
    return form, scale


@lru_cache(CACHED)
def _generators(monomial: Monomial) -> list[tuple[tuple[Atom, Exponent], int]]:
    """The monomial as natural powers of atoms and of their fractional powers."""
    split = [(atom, *split_exponent(e)) for atom, e in monomial]
    require(all(0 <= whole <= MAX_BITS for _, whole, _ in split), "the power is too large to expand")
    wholes: list[tuple[tuple[Atom, Exponent], int]] = [
        ((atom, 1), whole) for atom, whole, _ in split if whole
    ]
    return wholes + [((atom, rest), 1) for atom, _, rest in split if rest != 0]


def _to_flint(forms: Sequence[Form]) -> tuple[list[Any], list[tuple[Atom, Exponent]]]:
    rows = [[(dict(_generators(m)), c) for m, c in form.terms.items()] for form in forms]
    generators = sorted({g for row in rows for powers, _ in row for g in powers}, key=repr)
    ring = fmpq_mpoly_ctx.get(("g", max(len(generators), 1)), "lex")
    return [
        ring.from_dict({tuple(powers.get(g, 0) for g in generators) or (0,): c for powers, c in row})
        for row in rows
    ], generators


def _is_plainly_irreducible(polynomial: Form) -> bool:
    """A sum with no common factor, in which some generator occurs just once and to the first power."""
    powers = [pair for monomial in polynomial.terms for pair in _generators(monomial)]
    count = Counter(generator for generator, _ in powers)
    has_lone_generator = any(n == 1 == count[generator] for generator, n in powers)
    return has_lone_generator and max(count.values()) < len(polynomial.terms)


def _irreducibles(polynomial: Form) -> Form:
    """The same value as one term, in which each irreducible sum is a name."""
    if _is_plainly_irreducible(polynomial):
        leading, monic = _monic(polynomial)
        return Form({((name(monic), 1),): leading})
    (converted,), generators = _to_flint([polynomial])
    degree, bits = converted.total_degree(), max(c.height_bits() for c in converted.coeffs())
    is_quick = degree <= MAX_DEGREE and degree * bits <= MAX_FACTORING
    unit, factors = converted.factor() if is_quick else (1, [(converted, 1)])
    result = constant(unit)
    for factor, n in ((factor, int(multiplicity)) for factor, multiplicity in factors):
        parts = (
            constant(c)
            * product(
                atom ** multiply_exponents(e, int(k))
                for (atom, e), k in zip(generators, powers, strict=True)
                if k
            )
            for powers, c in factor.terms()
        )
        leading, monic = _monic(total(parts))
        result *= constant(leading**n) * (
            _natural_power(monic, n) if len(monic.terms) == 1 else name(monic) ** n
        )
    return result


def _monic(form: Form) -> tuple[fmpq, Form]:
    leading = form.terms[max(form.terms, key=lambda monomial: (bool(monomial), repr(monomial)))]
    return leading, Form({monomial: c / leading for monomial, c in form.terms.items()})


@lru_cache(CACHED)
def factored(form: Form) -> tuple[fmpq, Monomial]:
    """The form as a rational times one monomial, which equal forms nearly always share."""
    if len(form.terms) == 1:
        ((monomial, c),) = form.terms.items()
        if all(isinstance(e, int) and atom.op != "name" for atom, e in monomial):
            return c, monomial
    shared = {atom: e for atom, e in _lowest_powers(form).items() if e != 0}
    rest, scale = cleared(form * product(atom**-e for atom, e in shared.items()))
    if not rest.terms:
        return fmpq(0), ()
    # Divide by the fractional part of one term, chosen so that x**p + y**p and 1 + (y/x)**p agree.
    fractions = sorted({tuple(g for g, _ in _generators(m) if g[1] != 1) for m in rest.terms}, key=repr)
    options = [
        (*cleared(rest * integer_power(_UNIT, pivot, -1)), pivot) if pivot else (rest, {}, pivot)
        for pivot in fractions[: 4 if len(fractions) <= 4 else 1]
    ]
    if not all(option[0].terms for option in options):
        return fmpq(0), ()
    if len(options) > 1:
        options.sort(key=lambda option: (len(option[0].terms), _monic(option[0])[1].text))
    rest, more, pivot = options[0]
    result = _irreducibles(rest) * Form({pivot: fmpq(1)})
    for atom, e in (*shared.items(), *scale.items(), *more.items()):
        result *= _power_of_factors(atom, e)
    ((monomial, c),) = result.terms.items()
    return c, monomial


def _power_of_factors(atom: Atom, n: int) -> Form:
    c, monomial = factored(atom.args[0]) if atom.op == "name" else (fmpq(0), ())
    return integer_power(c, monomial, n) if c != 0 else atom**n


@lru_cache(CACHED)
def canonical(form: Form) -> Form:
    c, monomial = factored(form)
    return Form({monomial: c} if c != 0 else {})
