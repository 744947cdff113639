"""Jensen's inequality, for a mean and for a weighted average. It always comes from a tangent."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations

from proofs_checks.kernel.algebra import components
from proofs_checks.language.builder import ZERO_VECTOR
from proofs_checks.language.terms import ONE, ZERO, Sort, Term, apply, equal, substitute, variable
from proofs_checks.search.documents.facts.known import Known, on_every_path
from proofs_checks.search.documents.facts.reading import (
    is_known,
    is_plain,
    names_in,
    plain_form,
    visible_parts,
)
from proofs_checks.search.documents.facts.scope import Effort, Scope, surplus_of
from proofs_checks.search.documents.linear.classical import TWO, norm, replaced
from proofs_checks.search.documents.linear.functions import exponent_ratio
from proofs_checks.search.documents.linear.inequalities import standard
from proofs_checks.search.documents.linear.means import without_means
from proofs_checks.search.documents.linear.offers import Offer
from proofs_checks.search.documents.linear.summing import summand
from proofs_checks.search.forms.shapes import added, term_of

Function = Callable[[Term], Term]
# For a function and a point: 1 if it is convex or -1 if concave, the function, and its slope at the point.
Curve = tuple[int, Function, Term]
POINTWISE = Effort(400, 1)


def _curves(scope: Scope, term: Term, at: Callable[[Term], Term]) -> Iterator[tuple[Term, Curve]]:
    """The term as a convex or concave function of an argument, which `at` takes to the point of contact."""
    match term.op, term.args:
        case "call", (y,) if y.sort == Sort.VECTOR and term.is_scalar:
            topics = [
                c.sentence.topic
                for c in scope.clauses
                if c.sentence and f"∇{term.name}" in names_in(c.conclusion)
            ]
            slope = Term("call", (at(y),), f"∇{term.name}", Sort.VECTOR)
            yield from [(y, (-1 if "concave" in topics else 1, term.with_args, slope))] if topics else []
        case "**", (base, exponent) if exponent is TWO:
            y = base.args[0] if base.op in ("norm", "abs") else base
            yield y, (1, lambda v: (v if v.is_scalar else norm(v)) ** 2, 2 * at(y))
        case "norm", (y,):
            yield y, (1, norm, apply("if", norm(at(y)) > 0, 1 / norm(at(y)), 0) * at(y))
        case "abs", (y,):
            yield y, (1, term.with_args, apply("if", at(y) >= 0, 1, -1))
        case "exp", (y,):
            yield y, (1, term.with_args, term.with_args(at(y)))
        case "log", (y,):
            yield y, (-1, term.with_args, 1 / at(y))
        case "/", (top, y) if not top.is_random and top.is_scalar and y.op != "number":
            yield y, (1, lambda v: 1 / v, -1 / at(y) ** 2)


def _times(slope: Term, term: Term) -> Term:
    return slope * term if slope.is_scalar else apply("inner", slope, term)


def _ordered(side: int, tangent: Term, value: Term) -> Term:
    return tangent <= value if side > 0 else tangent >= value


def of_means(scope: Scope, terms: list[Term], means: list[Term]) -> Iterator[Offer]:
    """For each function of a mean among the terms, and each mean of a function."""
    for term in terms:
        inside = [part for arg in term.args for part in visible_parts(arg) if part.op == "mean"]
        for mean in inside if len(inside) == 1 and term.op != "mean" else ():
            for point, curve in _curves(scope, term, lambda y: y):
                if _is_affine(point, mean) and mean in visible_parts(point):
                    yield _for_mean(scope, curve, replaced(point, mean, mean.args[0]), point, mean)
    bodies = {plain_form(mean): mean for mean in means}
    outside = [t for t in terms if t.op != "mean" and any(part.op == "mean" for part in visible_parts(t))]
    for mean in means:
        time = mean.args[1:]
        for part in (p for p in visible_parts(mean.args[0]) if not is_known(scope.algebra, p, time)):
            for y, curve in _curves(scope, part, lambda y, time=time: apply("mean", y, *time)):  # type: ignore[misc]
                inner = apply("mean", y, *time)
                others = [term for term in outside if _argument(term, curve[1], y) is not None]
                if curve[0] < 0 or plain_form(inner) in bodies or others:
                    yield _for_mean(scope, curve, y, inner, inner)
                for term in others if not y.is_scalar or plain_form(inner) not in bodies else ():
                    yield _same_value(scope, term, curve[1], inner)
    yield from _lyapunov(scope, terms, means)


def _argument(term: Term, function: Function, like: Term) -> Term | None:
    """The point at which the function is the term."""
    return next(
        (
            p
            for p in visible_parts(term)
            if p.is_scalar == like.is_scalar and p.sort != Sort.TRUTH and function(p) is term
        ),
        None,
    )


def _same_value(scope: Scope, term: Term, function: Function, mean: Term) -> Offer:
    """The function's argument may be the mean, written out by linearity."""
    point, hole = _argument(term, function, mean), variable("hole", mean.sort)
    assert point is not None

    def justify() -> Known:
        is_even = plain_form(function(-hole)) == plain_form(function(hole))
        ways = [point, -point][: 1 + is_even]
        nearest = min(ways, key=lambda way: len(plain_form(without_means(way - mean)).terms))
        with scope.work.alone("same value"):
            known = scope.prove(equal(nearest, mean))
        return scope.by_axiom("congruence", known.formula, hole, function(hole), given=[known])

    return Offer(equal(term, function(mean)), justify, 4)


def _is_affine(term: Term, mean: Term) -> bool:
    holders = [arg for arg in term.args if mean in visible_parts(arg)]
    if term is mean or not holders:
        return True
    is_linear = term.op in ("+", "-", "neg") or (term.op == "*" and len(holders) == 1)
    return (is_linear or (term.op == "/" and holders == [term.args[0]])) and all(
        _is_affine(h, mean) for h in holders
    )


def _for_mean(scope: Scope, curve: Curve, y: Term, point: Term, mean: Term) -> Offer:
    side, function, slope = curve
    outer = apply("mean", function(y), *mean.args[1:])
    relation = _ordered(side, function(point), outer)
    body = mean.args[0]

    def justify() -> Known:
        tangent = scope.prove(
            _ordered(side, function(point) + _times(slope, y - point), function(y)), POINTWISE
        )
        marked = replaced(point, mean, ONE * body)
        linear = _ordered(side, function(point) + _times(slope, marked - point), ONE * function(y))
        return _in_mean(scope, relation, scope.follows(linear, (ONE, tangent)), mean, outer)

    return Offer(relation, justify, 2)


def _in_mean(scope: Scope, relation: Term, linear: Known, *means: Term, signs: Sequence[Known] = ()) -> Known:
    """`linear` has a factor 1 before the body of each mean, which tells it from its other occurrences."""
    marked = [mean.with_args(ONE * mean.args[0], *mean.args[1:]) for mean in means]
    taken = scope.by_axiom("expect", linear.formula, *marked, given=[on_every_path(linear)])
    return scope.combined(relation, surplus_of(taken), [taken, *signs])


def _as_power(term: Term) -> tuple[Term, Term]:
    if term.op == "sqrt":
        return term.args[0], ONE / 2
    base, exponent = term.args if term.op == "**" else (term, ONE)
    return (apply("abs", base) if exponent is TWO and base.op not in ("norm", "abs") else base), exponent


def _lyapunov(scope: Scope, terms: list[Term], means: list[Term]) -> Iterator[Offer]:
    """A lower moment is bounded by a power of a higher one."""
    scalars = [mean for mean in means if mean.is_scalar]
    roots = [
        m.with_args(_as_power(m.args[0])[0], *m.args[1:]) for m in scalars if m.args[0].op in ("sqrt", "**")
    ]
    has_size = any(mean.args[0].op in ("norm", "abs") and mean in terms for mean in scalars)
    roots = [m for m in roots if has_size or m.args[0].op not in ("norm", "abs")]
    squares = [
        m.with_args(m.args[0] ** 2, *m.args[1:]) for m in scalars if m.args[0].op in ("random", "norm")
    ]
    distinct = {plain_form(mean): mean for mean in [*squares, *roots, *scalars]}
    for low, high in permutations(distinct.values(), 2):
        (x, a), (y, b) = _as_power(low.args[0]), _as_power(high.args[0])
        if (ratio := exponent_ratio(low.args[0], high.args[0])) is not None:
            is_power = plain_form(ratio * y.args[0]) == plain_form(x.args[0])
            x, a = (y, ratio) if is_power else (x, a)
        sizes = [plain_form(v if v.op in ("norm", "abs") else apply("abs", v)) for v in (x, y)]
        is_same = sizes[0] == sizes[1] and [*map(plain_form, low.args[1:])] == [
            *map(plain_form, high.args[1:])
        ]
        if is_same and (low in scalars or high in scalars) and scope.allows(a <= b) and scope.allows(a > 0):
            power = partial(_higher_moment, scope, low, high, x, a, b)
            yield Offer(low ** (b / a) <= high, power, 2)
            root = apply("sqrt", high) if plain_form(b / a) == plain_form(TWO) else high ** (a / b)
            yield Offer(low <= root, partial(_rooted, scope, power, low <= root), 2)


def _higher_moment(scope: Scope, low: Term, high: Term, x: Term, a: Term, b: Term) -> Known:
    # The mean may exist on this path only, but the tangent must hold on all, so it is taken at the modulus.
    ratio, m = b / a, apply("abs", low)
    slope = apply("if", m > 0, ratio * m ** (ratio - 1), 0)
    general = standard(scope, "tangent of a moment", x=x, m=m, a=a, b=b)
    linear = m**ratio + slope * (ONE * low.args[0] - m) <= ONE * high.args[0]
    on_a_path = scope.follows(linear, (ONE, general))
    return _in_mean(scope, low**ratio <= high, on_a_path, low, high, signs=[scope.prove(low >= 0)])


def _rooted(scope: Scope, power: Callable[[], Known], relation: Term) -> Known:
    known = power()
    scope.add(known)
    low, ratio = known.formula.args[0].args
    general = standard(scope, "root of a bound", x=low, y=known.formula.args[1], r=ratio)
    return scope.follows(relation, (ONE, general))


def of_average(scope: Scope, term: Term) -> Iterator[Offer]:
    """For a function of `offset + share*sum(w(i)*y(i))`, where the weights `share*w(i)` add up to 1."""
    for point, curve in _curves(scope, term, lambda y: y):
        sums = [part for part in visible_parts(point) if part.op == "sum" and part.sort == point.sort]
        if len(sums) == 1 and _is_affine(point, sums[0]) and term.op not in ("/", "norm", "abs"):
            yield from _for_average(scope, curve, point, sums[0])


def _for_average(scope: Scope, curve: Curve, point: Term, total: Term) -> Iterator[Offer]:
    (side, function, slope), (index, inner) = curve, scope.within(total)
    weight, body = weighted(summand(scope, total))
    if index not in weight.free and weight.free.isdisjoint(total.args[3].free):  # It is no 1/T.
        weight, body = ONE, summand(scope, total)
    hole = variable("hole", point.sort)
    image = replaced(point, total, hole)
    offset = substitute(image, {hole: ZERO if point.is_scalar else ZERO_VECTOR})
    if point.is_scalar:
        share = substitute(image - offset, {hole: ONE})
    else:
        share = added(term_of(c) for _, c in components(scope.algebra.form(image - offset)))
    y = body + offset if plain_form(offset).terms else body
    summands = ONE * weight, weight * function(y), weight * body
    weights, values, bodies = (total.with_args(index, each, *total.args[2:]) for each in summands)
    relation = _ordered(side, function(point), share * values)

    def justify() -> Known:
        sign, whole = scope.prove(share >= 0), scope.prove(equal(share * weights, 1), POINTWISE)
        level = function(point) + _times(slope, offset - point)
        tangent = inner.prove(
            _ordered(side, function(point) + _times(slope, y - point), function(y)), POINTWISE
        )
        linear = _ordered(side, level * summands[0] + _times(slope, summands[2]), summands[1])
        each = inner.combined(linear, weight * surplus_of(tangent), [tangent, inner.prove(weight >= 0)])
        summed = scope.by_axiom(
            "sum_up", linear, weights, values, bodies, given=[scope.over_range(total, each)]
        )
        gap = share * surplus_of(summed) + side * level * surplus_of(whole)
        return scope.combined(relation, gap, [summed, whole, sign])

    count = total.args[3] - total.args[2] + 1
    is_whole = index in weight.free or (
        is_plain(share * weight) and scope.allows(equal(share * weight * count, 1))
    )
    if scope.algebra.form(share).atoms and is_whole:
        yield Offer(relation, justify, 2)


def weighted(term: Term) -> tuple[Term, Term]:
    """The term as a weight times what is weighted."""
    if term.op == "*":
        a, b = term.args if term.args[0].is_scalar else term.args[::-1]
        weight, body = weighted(b)
        return (a if weight is ONE else a * weight), body
    if term.op == "/":
        weight, body = weighted(term.args[0])
        return weight / term.args[1], body
    return ONE, term
