"""A claim in scalar unknowns only."""

from collections.abc import Mapping
from functools import cache, cached_property, reduce

from proofs_checks.kernel.evaluate import Point
from proofs_checks.language.claims import Claim
from proofs_checks.language.terms import (
    INDEXED,
    RELATIONS,
    ZERO,
    Sort,
    Term,
    all_of,
    apply,
    conjuncts,
    equal,
    negate,
    subterms,
    variable,
)
from proofs_checks.search.counterexample.landmarks import demands, kinks, slopes
from proofs_checks.search.counterexample.roots import build

_OPAQUE = ("call", "random", "mean")


def abstracted(claim: Claim) -> Claim | None:
    """Uninterpreted subterms become variables named by their text; quantified assumptions are dropped.

    None if a link is itself quantified.
    """

    def is_plain(formula: Term) -> bool:
        return not any(
            t.op in ("forall", "integrable") or (t.op in _OPAQUE and t.sort == Sort.TRUTH)
            for t in subterms(formula)
        )

    @cache
    def replace(term: Term) -> Term:
        if term.op == "surely":
            return replace(term.args[0])
        if term.op in _OPAQUE or (term.op in INDEXED and any(t.op in _OPAQUE for t in subterms(term))):
            return variable(str(term), term.sort)
        return term.with_args(*map(replace, term.args))

    if not all(map(is_plain, claim.links)):
        return None
    assumptions = filter(is_plain, conjuncts(all_of(*claim.assumptions)))
    return Claim(tuple(map(replace, claim.links)), tuple(map(replace, assumptions)))


class Coordinates:
    """The claim in one dimension. Rotations change no claim, so the k-th vector needs only k components."""

    def __init__(self, claim: Claim, dimension: int) -> None:
        self._dimension = dimension
        self._scalars = [v for v in claim.variables if v.is_scalar]
        self._vectors = {
            v: tuple(variable(f"{v.name}[{i}]") if i <= k else ZERO for i in range(dimension))
            for k, v in enumerate(v for v in claim.variables if not v.is_scalar)
        }
        self._known: dict[Term, tuple[Term, ...]] = dict(self._vectors)
        self.links = [self._components(link)[0] for link in claim.links]
        self.assumptions = demands(all_of(*(self._components(a)[0] for a in claim.assumptions)))
        self.variables = self._scalars + [x for v in self._vectors.values() for x in v if x is not ZERO]

    @cached_property
    def landmarks(self) -> list[Term]:
        return [*slopes(self.links), *kinks([*self.links, *self.assumptions])]

    def point(self, values: Mapping[Term, Term]) -> Point:
        vectors = {v: tuple(values.get(x, ZERO) for x in xs) for v, xs in self._vectors.items()}
        used = [i for i in range(self._dimension) if any(xs[i] is not ZERO for xs in vectors.values())]
        point: dict[Term, Term | tuple[Term, ...]] = {v: values[v] for v in self._scalars}
        point |= {v: tuple(xs[i] for i in used or [0]) for v, xs in vectors.items()}
        return dict(sorted(point.items(), key=lambda item: item[0].name))

    def _components(self, term: Term) -> tuple[Term, ...]:
        if term not in self._known:
            self._known[term] = self._expand(term)
        return self._known[term]

    def _expand(self, term: Term) -> tuple[Term, ...]:
        parts = [self._components(arg) for arg in term.args]
        if term.op == "**" and term.args[0].op == "norm" and term.args[1].value == 2:
            return (_squares(self._components(term.args[0].args[0])),)
        if term.op == "norm":
            entries = [x for x in parts[0] if x is not ZERO]
            return (apply("abs", *entries) if len(entries) == 1 else apply("sqrt", _squares(parts[0])),)
        if term.op == "inner":
            return (_total([_product(x, y) for x, y in zip(*parts, strict=True)]),)
        if term.op in RELATIONS and not term.args[0].is_scalar:
            same = all_of(*map(equal, *parts))
            return (same if term.op == "==" else negate(same),)
        if term.sort != Sort.VECTOR:
            return (term.with_args(*(part[0] for part in parts)),)
        rows = zip(*(part * (self._dimension // len(part)) for part in parts), strict=True)
        if term.op in ("+", "-", "*", "/", "neg"):
            return tuple(build(term.op, *row) if i else apply(term.op, *row) for i, row in enumerate(rows))
        return tuple(apply(term.op, *row) for row in rows)


def _product(x: Term, y: Term) -> Term:
    return ZERO if ZERO in (x, y) else x * y


def _total(terms: list[Term]) -> Term:
    return reduce(lambda x, y: x if y is ZERO else x + y, terms)


def _squares(entries: tuple[Term, ...]) -> Term:
    return _total([_product(x, x) for x in entries])
