"""What a term satisfies by its meaning, and the classical inequalities that are about it."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from flint import fmpq

from proofs_checks.kernel.algebra import ZERO_FORM
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Form, Monomial, canonical, constant, factored, integer_power
from proofs_checks.language.terms import (
    ONE,
    ZERO,
    Term,
    apply,
    conjuncts,
    negate,
    number,
    variable,
)
from proofs_checks.search.documents.facts.known import Known
from proofs_checks.search.documents.facts.reading import (
    is_plain,
    plain_form,
    small_and_large,
)
from proofs_checks.search.documents.facts.scope import GLANCE, Scope, surplus_of
from proofs_checks.search.documents.linear.offers import Offer, Parts
from proofs_checks.search.engine.paths import NORMALISE
from proofs_checks.search.forms.shapes import added, surplus_term, term_of

TWO = number(2)
MOST_SQUARES = 4


def norm(vector: Term) -> Term:
    return apply("norm", vector)


def is_indicator(term: Term) -> bool:
    return term.op == "if" and {term.args[1], term.args[2]} == {ZERO, ONE}


def by_meaning(scope: Scope, term: Term) -> Iterator[Offer]:
    if is_plain(term):
        return
    match term.op, term.args:
        case "max" | "min", (a, b):
            for side in (a, b):
                yield _by_cases(scope, term >= side if term.op == "max" else term <= side, a <= b)
        case "abs", (a,):
            yield from (_by_cases(scope, term >= side, a >= 0) for side in (a, -a))
        case "if", (condition, _, _) if is_indicator(term):
            yield _by_cases(scope, term <= 1, condition)
        case "norm" | "inner", vectors:
            yield from (square(norm(v)) for v in vectors if len(plain_form(v).terms) > 1 or v.op == "random")
        case "**", (base, exponent) if exponent is TWO and base.op in ("+", "-"):
            yield square(base)
        case "exp", (a,):
            yield Offer(term >= 1 + a, partial(_above_tangent, scope, term >= 1 + a, ONE), 2, is_own=True)
        case "mean", (body, *_) if body.is_scalar and scope.algebra.evident(body >= 0):
            yield Offer(term >= 0, partial(scope.by_axiom, "expect", body >= 0, term), 1.5)


def _by_cases(scope: Scope, relation: Term, condition: Term) -> Offer:
    step = Step("cases", (condition,), (NORMALISE, NORMALISE))
    return Offer(relation, partial(scope.checked, relation, step), 0.5, is_own=True)


def square(base: Term) -> Offer:
    return Offer(base**2 >= 0, partial(Known, base**2 >= 0, NORMALISE), 0.3, is_own=True)


def _above_tangent(scope: Scope, relation: Term, level: Term) -> Known:
    return scope.follows(relation, (level, scope.by_axiom("log_tangent", relation.args[0] / level)))


def about_product(scope: Scope, key: Monomial) -> Iterator[Offer]:
    """Cauchy-Schwarz for a product of two norms, and the squares that bound an inner product."""
    lengths = [term_of(atom.args[0]) for atom, e in key if atom.op == "norm" and e == 1]
    if len(lengths) == 2:
        for place, relation in enumerate(conjuncts(scope.by_axiom("cauchy_schwarz", *lengths).formula)):
            yield Offer(relation, partial(_cauchy_schwarz, scope, lengths, place), 1, is_own=True)
    for u, v in (map(term_of, atom.args) for atom, _ in key if atom.op == "inner"):
        yield from (square(norm(w)) for w in (u + v, u - v))


def completed_squares(scope: Scope, parts: Parts) -> Iterator[Offer]:
    """The squares that make up a quadratic form in vectors, as in Young's inequality."""
    gram: dict[tuple[Form, Form], Form] = {}
    for key, c in parts.items():
        if len(key) == 1 and (key[0][0].op, key[0][1]) in (("norm", 2), ("inner", 1)) and factored(c)[0]:
            u, v = key[0][0].args[0], key[0][0].args[-1]
            gram[u, v] = gram[v, u] = canonical(c if u == v else c * constant(fmpq(1, 2)))

    def ratios(v: Form) -> dict[Form, Form]:
        inverse = integer_power(*factored(gram[v, v]), -1)
        return {b: canonical(c * inverse) for (a, b), c in gram.items() if a == v}

    def is_defined(form: Form) -> bool:
        below = (atom for key in form.terms for atom, e in key if isinstance(e, int) and e < 0)
        return all(0 not in scope.algebra.sign(atom**1) for atom in below)

    for _ in range(MOST_SQUARES):
        pivots = (
            u for u, v in gram if u == v and len(ratios(u)) > 1 and all(map(is_defined, ratios(u).values()))
        )
        if (pivot := next(pivots, None)) is None:
            return
        row, scale = ratios(pivot), gram[pivot, pivot]
        yield square(norm(added(term_of(c) * term_of(v) for v, c in row.items())))
        for (u, c), (v, d) in product(row.items(), repeat=2):
            gram[u, v] = canonical(gram.get((u, v), ZERO_FORM) - scale * c * d)
        gram = {pair: c for pair, c in gram.items() if c.terms}


def _cauchy_schwarz(scope: Scope, vectors: list[Term], place: int) -> Known:
    known = scope.by_axiom("cauchy_schwarz", *vectors)
    return known.part(conjuncts(known.formula)[place])


def squared(scope: Scope, offer: Offer) -> Iterator[Offer]:
    """A bound on a norm is one on its square, which is a sum of inner products. Roots and exp are undone."""
    relation = offer.relation
    if relation.op == "!=" or not relation.args[0].is_scalar:
        return
    small, large = small_and_large(relation)
    if small.op == large.op == "exp":
        exponents = relation.with_args(*(side.args[0] for side in relation.args))
        yield Offer(
            exponents, partial(_logarithms, scope, offer), offer.cost + 0.5, offer.clause, is_own=True
        )
    if small.op == "mean" and small.args[0].op == "exp" and scope.algebra.evident(large > 0):
        power = small.args[0]  # Its tangent at the level of the bound gives a bound on the exponent's mean.
        tangent = power >= large * (1 + power.args[0] - apply("log", large))
        yield Offer(tangent, partial(_above_tangent, scope, tangent, large), 3, is_own=True)
    if small.op in ("norm", "abs", "min_over") or (relation.op == "==" and large.op == "sqrt"):
        square = relation.with_args(*(side**2 for side in relation.args))
        yield Offer(square, partial(_squared, scope, offer), offer.cost + 0.5, offer.clause, is_own=True)


def _logarithms(scope: Scope, offer: Offer) -> Known:
    known = offer.justify()
    return scope.by_axiom("take_log", known.formula, given=[known])


def _squared(scope: Scope, offer: Offer) -> Known:
    known = offer.justify()
    if known.formula.op == "==":
        hole = variable("hole")
        return scope.by_axiom("congruence", known.formula, hole, hole**2, given=[known])
    small, large = small_and_large(known.formula)
    signs = [scope.prove(small >= 0)]
    signs.append(scope.evident(large >= 0) or scope.follows(large >= 0, (ONE, known), (ONE, signs[0])))
    return scope.by_axiom("take_power", known.formula, TWO, given=[known, *signs])


def squared_term(term: Term) -> Term:
    """With the roots among its factors undone."""
    if term.op == "sqrt":
        return term.args[0]
    return term.with_args(*map(squared_term, term.args)) if term.op in ("*", "/") else term**2


def from_squares(scope: Scope, relation: Term, squares: Known) -> Known:
    """Were the smaller side the larger, its square would be too."""
    large = small_and_large(relation)[1]
    sign = scope.prove(large >= 0, GLANCE)
    denial = surplus_term(negate(relation))
    total = denial * (denial + 2 * large) + surplus_of(squares)
    return scope.checked(relation, Step("contradict", (), (Step("combine", (total,)),)), squares, sign)


def replaced(term: Term, old: Term, new: Term) -> Term:
    return new if term is old else term.with_args(*(replaced(arg, old, new) for arg in term.args))
