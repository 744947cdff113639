"""The Normalise rule: terms to normal forms, using the signs that the hypotheses give.

Every operation is total here, with the value 0 where it is undefined. That a claim is defined is proved
apart from its truth (see `definedness`), so nothing that cancels here can hide a pole.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, lru_cache, partial, reduce

from flint import fmpq

from proofs_checks.kernel.errors import require
from proofs_checks.kernel.forms import (
    CACHED,
    Atom,
    Exponent,
    Form,
    as_exponent,
    as_form,
    as_rational,
    canonical,
    cleared,
    constant,
    factored,
    multiply_exponents,
    name,
    name_value,
    prime_powers,
    product,
    total,
    whole_power,
)
from proofs_checks.kernel.signs import (
    ALLOWED,
    EULER,
    NONNEGATIVE,
    NONPOSITIVE,
    PI_ATOM,
    POSITIVE,
    ZERO_SIGN,
    Knowledge,
    Signs,
)
from proofs_checks.language.functions import PRIMITIVES, unfolded
from proofs_checks.language.terms import (
    BINDERS,
    COMBINED_BY,
    FALSE,
    ONE,
    PATH_BINDERS,
    RANGES,
    RELATIONS,
    ZERO,
    Sort,
    Term,
    conjuncts,
    equal,
    fresh,
    negate,
    substitute,
    subterms,
    variable,
)

ZERO_FORM, ONE_FORM, HALF = constant(0), constant(1), constant(fmpq(1, 2))
LONGEST_UNFOLDED_SUM = 12
MOST_UNFOLDED_SUMS = 3  # one inside another
HIGHEST_ROOT = 6
_SYMBOLS = ("variable", "call", "random")
# The forms that were built without any question to the hypotheses, which every algebra may therefore share.
_UNCONDITIONAL: dict[Term, Form] = {}
_OPAQUE = {*_SYMBOLS, *RELATIONS, "integer", "and", "or", "implies"}


class Algebra:
    """Hypotheses, and the normal forms that they justify. It never changes what it knows."""

    def __init__(self) -> None:
        self.hypotheses: dict[Term, None] = {}
        self.rewrites: Mapping[Atom, Term] = {}
        self._being_rewritten: set[Atom] = set()
        self._knowledge = Knowledge()
        self._truths: set[Form] = set()
        self._forms: dict[Term, Form] = {}
        self._questions = 0  # Each use of the hypotheses, or of a form that used them, adds to this.
        # Open sign questions that shaped a form: when an answer improves, the forms are built anew.
        self._doubts: dict[Form, Signs] = {}
        # Both as the hypotheses alone left them, so that what a child knows never depends on what was asked.
        self._inheritance: tuple[dict[Term, Form], dict[Form, Signs]] = ({}, {})

    def assuming(self, *formulas: Term) -> Algebra:
        new = [part for formula in formulas for part in conjuncts(formula) if part not in self.hypotheses]
        return self._with(tuple(new)) if new else self

    @lru_cache(500)  # noqa: B019 (The parts of a proof often assume the same again, and the cache is bounded.)
    def _with(self, new: tuple[Term, ...]) -> Algebra:
        child = self._copy()
        child.hypotheses = self.hypotheses | dict.fromkeys(new)
        child._learn(list(new))
        return child

    def rewriting(self, equation: Term) -> Algebra:
        """Replace the atom on the left of a hypothesis `a == b` wherever it is met, except under binders."""
        require(equation.op == "==" and equation in self.hypotheses, "not an equation among the hypotheses")
        atom = name(canonical(self.form(equation.args[0])))
        require(atom.op != "name" and atom not in (EULER, PI_ATOM), "the left side is not an atom")
        child = self._copy()
        child.rewrites = {**self.rewrites, atom: equation.args[1]}
        child._forms, child._doubts = {}, {}
        child._learn(list(self.hypotheses))
        return child

    def _copy(self) -> Algebra:
        twin = Algebra()
        twin.hypotheses, twin.rewrites = self.hypotheses, self.rewrites
        twin._knowledge, twin._truths = self._knowledge.copy(), set(self._truths)
        twin._forms, twin._doubts = {**self._inheritance[0]}, {**self._inheritance[1]}
        return twin

    def _learn(self, formulas: list[Term]) -> None:
        """Record signs until they settle. Stopping sooner would only leave less known."""
        for _ in range(8):
            for formula in formulas:
                if formula.op in RELATIONS and formula.args[0].is_scalar:
                    factors = self._knowledge.learn(self.difference(formula), ALLOWED[formula.op])
                    for atom in factors if len(factors) > 1 else ():
                        self._ask(atom**1)
                elif formula.op in ("call", "integrable", "integer"):
                    self._truths.add(self.form(formula))
            if self.contradictory or all(self.sign(form) == signs for form, signs in self._doubts.items()):
                self._inheritance = {**self._forms}, {**self._doubts}
                return
            formulas, self._forms, self._doubts = list(self.hypotheses), {}, {}

    @property
    def contradictory(self) -> bool:
        return self._knowledge.contradictory or FALSE in self.hypotheses

    def sign(self, form: Form) -> Signs:
        self._questions += 1
        return self._knowledge.sign(form)

    def _ask(self, form: Form) -> Signs:
        """The sign, for a normal form that depends on it."""
        signs = self.sign(form)
        if len(signs) > 1:
            self._doubts[form] = signs
        return signs

    def difference(self, relation: Term) -> Form:
        return _ring("-", self.form(relation.args[0]), self.form(relation.args[1]))

    def is_zero(self, form: Form) -> bool:
        # Without these atoms, writing out the definitions does no more than factoring, which is cached.
        has_roots = any(atom.op in ("norm", "abs", "root") for atom in form.support)
        return (has_roots and not cleared(form, self.definition)[0].terms) or factored(form)[0] == 0

    def definition(self, atom: Atom) -> tuple[int, Form] | None:
        """(n, f) when atom**n equals f by the meaning of the atom."""
        match atom.op, atom.args:
            case "norm", (vector,) if len(vector.terms) > 1:
                return 2, self._inner(vector, vector)
            case "abs", (value,):
                return 2, value * value
            case "root", (base, degree):
                return int(degree.terms[()].p), base
        return name_value(atom)

    def evident(self, formula: Term) -> bool:
        """Whether the formula follows from normal forms and recorded signs alone."""
        self._questions += 1
        if self.contradictory or formula in self.hypotheses:
            return True
        if formula.op in RELATIONS:
            difference, allowed = self.difference(formula), ALLOWED[formula.op]
            if formula.args[0].is_scalar and self.sign(difference) <= allowed:
                return True
            return 0 in allowed and self.is_zero(difference)
        if formula.op in ("and", "or"):
            return (all if formula.op == "and" else any)(self.evident(part) for part in formula.args)
        if formula.op == "integer" and self._is_integer(self.form(formula.args[0])):
            return True
        return formula.op in ("call", "integrable", "integer") and self.form(formula) in self._truths

    def _is_integer(self, form: Form) -> bool:
        numerator, scale = cleared(form)
        return not scale and all(
            c.q == 1 and all(atom.sort == Sort.INTEGER and isinstance(e, int) for atom, e in monomial)
            for monomial, c in numerator.terms.items()
        )

    def form(self, term: Term) -> Form:
        """For a formula, a form that only identifies it."""
        if not self.rewrites and (form := _UNCONDITIONAL.get(term)) is not None:
            return form
        if (form := self._forms.get(term)) is None:
            before, form = self._questions, self._normalise(term)
            if self._questions == before and not self.rewrites:
                if len(_UNCONDITIONAL) > CACHED:
                    _UNCONDITIONAL.clear()
                return _UNCONDITIONAL.setdefault(term, form)
            self._forms[term] = form
        self._questions += 1
        return form

    def _normalise(self, term: Term) -> Form:
        if (definition := unfolded(term)) is not term:
            return self.form(definition)
        if term.op in BINDERS or term.op in PATH_BINDERS:
            return self._binder(term)
        if term.op == "if":
            return self._choice(*term.args)
        if term.op == "*" and term.args[0] is ZERO:  # lets a vector v be rewritten to 0*v
            return ZERO_FORM
        match term.op, [self.form(arg) for arg in term.args]:
            case "number", _:
                return _number(term)
            case "pi", _:
                return PI_ATOM**1
            case "neg", (a,):
                return _ring("-", ZERO_FORM, a)
            case "+" | "-" | "*", (a, b):
                return _ring(term.op, a, b)
            case "/", (a, b):
                return _ring("*", a, self._power(b, -1))
            case "**", (a, b):
                return self._power(a, as_exponent(b))
            case "sqrt", (a,):
                return self._power(a, HALF)
            case "exp", (a,):
                return self._exp(a)
            case "log", (a,):
                return self._log(a)
            case "abs", (a,):
                return self._abs(a)
            case "norm", (a,):
                return self._norm(a)
            case "inner", (a, b):
                return self._inner(a, b)
            case "min" | "max", (a, b):
                return self._extremum(term.op, a, b)
            case "floor" | "ceil", (a,) if (value := as_rational(a)) is not None:
                return constant(value.floor() if term.op == "floor" else value.ceil())
            case "floor" | "ceil", (a,) if self._is_integer(a):
                return a
            case op, (a,) if op in PRIMITIVES and canonical(a) in _known_values(op):
                return _known_values(op)[canonical(a)]
        require(term.op in PRIMITIVES or term.op in _OPAQUE, "the operation {!r} is not declared", term.op)
        return self._atom(_opaque(term, *map(self.form, term.args)))

    def _atom(self, atom: Atom) -> Form:
        if atom not in self.rewrites:
            return atom**1
        require(atom not in self._being_rewritten, "the rewrites are circular")
        self._being_rewritten.add(atom)
        try:
            return self.form(self.rewrites[atom])
        finally:
            self._being_rewritten.remove(atom)

    def _binder(self, term: Term) -> Form:
        outside = term.args[1 if term.op in PATH_BINDERS else 2 :]
        if term.op in RANGES:
            length = as_rational(self.form(outside[1] - outside[0] + 1))
            if length is not None and length <= (LONGEST_UNFOLDED_SUM if _has_few_ranges(term) else 0):
                return self._written_out(term, int(length.p))
        return self._atom(_bound(term, *map(self.form, outside)))

    def _written_out(self, term: Term, length: int) -> Form:
        index, body, first, _ = term.args
        parts = [self.form(substitute(body, {index: first + i})) for i in range(length)]
        if term.op == "sum":
            return total(parts)
        if term.op == "prod":
            return product(parts) if length >= 0 else ZERO_FORM
        return reduce(partial(self._extremum, COMBINED_BY[term.op]), parts) if parts else ZERO_FORM

    def _choice(self, condition: Term, then: Term, otherwise: Term) -> Form:
        for case, value in ((condition, then), (negate(condition), otherwise)):
            if self.evident(case):
                return self.form(value)
        is_power = otherwise.op == "**" and then is ONE and condition is equal(otherwise.args[1], 0)
        if is_power and self._ask(self.form(otherwise.args[0])) == POSITIVE:  # It is 1 at 0 anyway.
            return self.form(otherwise)
        self._doubt(condition)
        args = (canonical(self.form(arg)) for arg in (condition, then, otherwise))
        sort = Sort.VECTOR if then.sort == Sort.VECTOR else Sort.REAL
        return self._atom(Atom("if", *args, sort=sort, example=Term("if", (condition, then, otherwise))))

    def _doubt(self, condition: Term) -> None:
        if condition.op in RELATIONS and condition.args[0].is_scalar:
            self._ask(self.difference(condition))
        for part in condition.args if condition.op in ("and", "or") else ():
            self._doubt(part)

    def _extremum(self, op: str, a: Form, b: Form) -> Form:
        signs = self._ask(a - b)
        if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
            return a if (signs <= NONNEGATIVE) == (op == "max") else b
        return self._atom(Atom(op, *sorted((canonical(a), canonical(b)), key=repr)))

    def _signed_factors(self, form: Form) -> tuple[list[tuple[Form, Exponent]], Form]:
        """Powers of non-negative bases, and a rest with coefficient 1 or -1, whose product is the form."""
        c, monomial = factored(form)
        factors: list[tuple[Form, Exponent]] = [
            (constant(prime), side * n)
            for side, whole in ((1, abs(c.p)), (-1, c.q))
            for prime, n in prime_powers(whole)
        ]
        rest = constant(1 if c > 0 else -1)
        for atom, e in monomial:
            signs = self._ask(atom**1) if isinstance(e, int) else POSITIVE
            if signs <= NONNEGATIVE:
                factors.append((atom**1, e))
            elif signs <= NONPOSITIVE and isinstance(e, int):
                factors.append((-(atom**1), e))
                rest *= constant(-1 if e % 2 else 1)
            else:
                rest *= atom**e
        if rest != ONE_FORM and self._ask(rest) <= NONNEGATIVE:
            return [*factors, (rest, 1)], ONE_FORM
        return factors, rest

    def _power(self, base: Form, exponent: Exponent) -> Form:
        """Every power of 0 is 0 here, 0**0 and 1/0 too, which is why a power may go to each factor."""
        if factored(base)[0] == 0:
            return ZERO_FORM
        if isinstance(exponent, int) and exponent > 0:
            return whole_power(base, exponent)
        signs = self._ask(base)
        if signs <= ZERO_SIGN:
            return ZERO_FORM
        if isinstance(exponent, int):
            if 0 not in signs:
                return whole_power(base, exponent)
            if exponent == 0:
                return self._atom(Atom("**", canonical(base), ZERO_FORM))
            c, monomial = factored(base)
            inverse = product(self._inverse(atom, e) for atom, e in monomial) * constant(1 / c)
            return self._power(inverse, -exponent)
        factors, rest = self._signed_factors(base)
        powers = product(self._base_power(factor, multiply_exponents(e, exponent)) for factor, e in factors)
        return powers if rest == ONE_FORM else powers * self._atom(Atom("**", rest, exponent))

    def _inverse(self, atom: Atom, exponent: Exponent) -> Form:
        """1/atom**exponent. The inverse of what may be 0 is an atom of its own, which cancels nothing."""
        if not isinstance(exponent, int) or exponent < 0 or 0 not in self._ask(atom**1):
            return atom ** multiply_exponents(exponent, -1)
        return self._power(self._atom(Atom("**", atom**1, -ONE_FORM)), exponent)

    def _base_power(self, base: Form, exponent: Exponent) -> Form:
        """A power of a base that is known not to be negative."""
        if isinstance(exponent, int):
            return self._power(base, exponent)
        if base == EULER**1:
            return self._exp(exponent)
        if 0 not in self._ask(base):
            return name(base) ** exponent
        value = as_rational(exponent)
        if value is not None and value > 0 and value.q <= HIGHEST_ROOT:
            return self._power(self._atom(Atom("root", base, constant(value.q))), int(value.p))
        return self._atom(Atom("**", base, exponent))

    def _exp(self, value: Form) -> Form:
        """A term k*log(a) of the value, with no other logarithm and with a > 0, gives the factor a**k."""
        numerator, scale = cleared(value)
        if all(atom.op != "log" for atom in numerator.atoms):
            return EULER ** as_exponent(value)
        rest, powers = ZERO_FORM, ONE_FORM
        for monomial, c in (numerator * product(atom**e for atom, e in scale.items())).terms.items():
            match [(atom, e) for atom, e in monomial if atom.op == "log"]:
                case [(log, 1)] if self._ask(log.args[0]) == POSITIVE:
                    k = Form({tuple(pair for pair in monomial if pair[0] is not log): c})
                    powers *= self._power(log.args[0], as_exponent(k))
                case _:
                    rest += Form({monomial: c})
        return powers * EULER ** as_exponent(rest)

    def _log(self, value: Form) -> Form:
        if self._ask(value) == POSITIVE:
            factors, rest = self._signed_factors(value)
            if rest == ONE_FORM:
                return total(
                    as_form(e) * (ONE_FORM if base == EULER**1 else self._atom(Atom("log", canonical(base))))
                    for base, e in factors
                )
        return self._atom(Atom("log", canonical(value)))

    def _abs(self, value: Form) -> Form:
        signs = self._ask(value)
        if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
            return value if signs <= NONNEGATIVE else -value
        factors, rest = self._signed_factors(value)
        c, monomial = factored(rest)  # factoring again can bring out another constant
        unsigned = Form({monomial: fmpq(1)})
        size = constant(abs(c)) * product(name(base) ** e for base, e in factors)
        return size if unsigned == ONE_FORM else size * self._atom(Atom("abs", unsigned))

    def _norm(self, vector: Form) -> Form:
        c, monomial = factored(vector)
        if c == 0:
            return ZERO_FORM
        (direction,) = (atom for atom, _ in monomial if atom.sort == Sort.VECTOR)
        length = self._abs(Form({tuple(pair for pair in monomial if pair[0] is not direction): c}))
        return length * self._atom(
            Atom("norm", direction.args[0] if direction.op == "name" else direction**1)
        )

    def _inner(self, left: Form, right: Form) -> Form:
        return total(a * b * self._gram(u, v) for u, a in components(left) for v, b in components(right))

    def _gram(self, u: Atom, v: Atom) -> Form:
        if u is v:
            length = self._atom(Atom("norm", u**1))
            return length * length
        return self._atom(Atom("inner", *sorted((u**1, v**1), key=repr)))


def _has_few_ranges(term: Term) -> bool:
    return sum(part.op in RANGES for part in subterms(term)) <= MOST_UNFOLDED_SUMS


def components(vector: Form) -> list[tuple[Atom, Form]]:
    """Each term of a vector as a vector atom and its scalar coefficient."""
    terms = []
    for monomial, c in vector.terms.items():
        (atom,) = (atom for atom, _ in monomial if atom.sort == Sort.VECTOR)
        coefficient = Form({tuple(pair for pair in monomial if pair[0] is not atom): c})
        inside = components(atom.args[0]) if atom.op == "name" else [(atom, ONE_FORM)]
        terms += [(part, coefficient * scale) for part, scale in inside]
    return terms


@lru_cache(CACHED)
def _ring(op: str, a: Form, b: Form) -> Form:
    """Every goal meets the same terms again, and a form that is shared keeps what was computed of it."""
    return a * b if op == "*" else a + b if op == "+" else a - b


@lru_cache(CACHED)
def _number(term: Term) -> Form:
    return constant(fmpq(*term.rational.as_integer_ratio()))


@lru_cache(CACHED)
def _opaque(term: Term, *operands: Form) -> Atom:
    # A vector argument and a scalar one can share the form 0, so the label tells their sorts apart.
    label = f"{term.value}/{[arg.sort == Sort.VECTOR for arg in term.args]}"
    sort = term.sort if term.op in _SYMBOLS or term.op in PRIMITIVES else Sort.REAL
    return Atom(term.op, *map(canonical, operands), sort=sort, label=label, example=term)


@lru_cache(CACHED)
def _bound(term: Term, *outside: Form) -> Atom:
    """No hypothesis applies under a binder: it may be about another index, or about one noise path."""
    if term.op in PATH_BINDERS:
        body, label = term.args[0], str(term.args[0].sort == Sort.VECTOR)
    else:
        renamed = fresh(variable("#", term.args[0].sort), term)
        body, label = substitute(term.args[1], {term.args[0]: renamed}), f"{renamed.name}/{renamed.sort}"
    args = _without_hypotheses(body), *map(canonical, outside)
    return Atom(term.op, *args, sort=term.sort, label=label, example=term)


@lru_cache(CACHED)
def _without_hypotheses(term: Term) -> Form:
    return canonical(Algebra().form(term))


@cache
def _known_values(function: str) -> dict[Form, Form]:
    algebra = Algebra()
    return {canonical(algebra.form(x)): algebra.form(y) for x, y in PRIMITIVES[function].values()}


def is_identically_zero(term: Term) -> bool:
    """Whether a term is 0 wherever it is defined, by normal forms alone."""
    algebra = Algebra()
    return algebra.is_zero(algebra.form(term))
