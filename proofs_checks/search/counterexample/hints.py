"""After a refutation: a nearby claim that holds. A hint is given only once the repaired claim is proved."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import product
from time import monotonic

from flint import arb

from proofs_checks.kernel.evaluate import Point, approximate
from proofs_checks.kernel.witness import Finding, confirm, meets
from proofs_checks.language.claims import Claim
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import ONE, PI, RELATIONS, ZERO, Sort, Term, apply, number, subterms
from proofs_checks.search.counterexample import Hunt
from proofs_checks.search.counterexample.landmarks import kinks, summands
from proofs_checks.search.counterexample.roots import folded, roots
from proofs_checks.search.counterexample.rounding import decimal

ROUNDS = 4  # of counterexample search on each candidate
MAX_REPAIRS = 4  # of each kind


@dataclass(frozen=True)
class Hint:
    text: str
    claim: Claim


Repair = Callable[[Term], Hint]
"""A family of claims with one constant left open."""


def hint(
    claim: Claim, finding: Finding, proves: Callable[[Claim, float], bool], seconds: float
) -> Hint | None:
    """`proves(claim, seconds)` says whether the kernel accepted a proof."""
    deadline = monotonic() + seconds
    if finding.status != "refuted" or finding.link is None or finding.link.op not in RELATIONS:
        return None
    witnesses = [finding.point]
    for repair, ladder in _repairs(claim, finding.link, finding.point):
        for candidate in _least_changes(repair, ladder, witnesses, deadline):
            if (left := deadline - monotonic()) > 0 and proves(
                candidate.claim, max(0.7 * left, min(left, 0.5))
            ):
                return candidate
        if monotonic() > deadline:
            break
    return None


def _least_changes(
    repair: Repair, ladder: Sequence[Term], witnesses: list[Point], deadline: float
) -> Iterator[Hint]:
    """The first rung that survives the search, then a plainer one past it, which may be easier to prove."""

    @cache
    def survives(rung: Term, rounds: int = ROUNDS) -> bool | None:
        """None if no point is left to test."""
        claim = repair(rung).claim
        if monotonic() > deadline or any(_fails_at(claim, point) for point in witnesses):
            return False
        outcome = Hunt(claim).run(deadline - monotonic(), rounds, polish=False)
        if outcome.finding is not None:
            witnesses.append(outcome.finding.point)
            return False
        return True if outcome.survived > 3 * bool(claim.variables) else None

    # The far end goes first, since most families hold no true claim at all.
    if not ladder or survives(ladder[-1]) is False:
        return
    first = bisect_left(ladder, True, key=lambda rung: survives(rung) is not False)
    nearby = ladder[first : first + 40]
    for rung in dict.fromkeys([nearby[0], min(nearby, key=lambda rung: len(str(rung)))]):
        if survives(rung, 3 * ROUNDS):
            yield repair(rung)


def _fails_at(claim: Claim, point: Point) -> bool:
    return confirm(claim, point, (128,)).status in ("refuted", "undefined")


def _repairs(claim: Claim, link: Term, point: Point) -> Iterator[tuple[Repair, list[Term]]]:
    """Families, each with its constants in order from the smallest change."""
    scalars = [x for x, value in point.items() if isinstance(value, Term) and x in link.free][:MAX_REPAIRS]
    constants = [old for old in dict.fromkeys(_coefficients(link)) if old is not ONE][:MAX_REPAIRS]
    # The longer a constant, or a constant that bounds a variable, the more it is to be suspected.
    for suspect in sorted([*scalars, *constants], key=lambda term: -_digits(claim, term)):
        if isinstance(value := point.get(suspect), Term):
            for side, relation in ((-1, "<="), (1, ">=")):
                yield (
                    partial(_with_bound, claim, suspect, relation),
                    _within(claim, suspect, _ladder(value, side)),
                )
        else:
            yield from _same_sign(partial(_with_constant, claim, link, suspect), suspect)
    parts = dict.fromkeys(part for side in link.args[::-1] for part in (*summands(side)[::-1], side))
    for part in [p for p in parts if p.free and not list(_coefficients(p, deep=False))][:MAX_REPAIRS]:
        yield from _same_sign(partial(_with_factor, claim, link, part), ONE)
    for x in scalars if all(v.is_scalar for v in link.free) else ():
        solved = (folded(root) for kink in kinks([link]) for root in roots(kink, x))
        edges = [root for root in solved if root.free and len(str(root)) < 20]
        for edge, relation in product(list(dict.fromkeys(edges))[:MAX_REPAIRS], ("<=", ">=")):
            yield partial(_with_bound, claim, x, relation), [edge]


def _digits(claim: Claim, term: Term) -> float:
    if not term.free:
        return len(str(term)) + 0.5
    bounds = (arg for a in claim.assumptions if term in a.args for arg in a.args if not arg.free)
    return max((len(str(bound)) for bound in bounds if bound is not ZERO), default=0)


def _same_sign(repair: Repair, old: Term) -> Iterator[tuple[Repair, list[Term]]]:
    """A constant that changes its sign, or by more than a factor of 1000, makes another claim."""
    size = _size(old)
    for side in (1, -1):
        yield repair, [rung for rung in _ladder(old, side) if 1e-3 < _size(rung) / size < 1e3]


def _coefficients(term: Term, deep: bool = True) -> Iterator[Term]:
    """Rational constants that scale or shift a part of the claim; not exponents or arguments of functions."""
    if not term.free and all(t.op in ("number", "/", "neg") for t in subterms(term)):
        yield from [term] if term.value != 0 else []
    elif term.op in ("*", "/", "neg") or (deep and term.op in ("+", "-", *RELATIONS)):
        for arg in term.args:
            yield from _coefficients(arg, deep)


def _within(claim: Claim, x: Term, ladder: list[Term]) -> list[Term]:
    """The rungs that x can take, and that leave it room on both sides."""
    own = [
        a.args[0] < a.args[1] if a.op == "<=" else a.args[0] > a.args[1] if a.op == ">=" else a
        for a in claim.assumptions
        if a.free == {x}
    ]
    rungs = [rung for rung in ladder if x.sort != Sort.INTEGER or _size(rung).is_integer()]
    return rungs[: bisect_left(rungs, True, key=lambda rung: not meets(own, {x: rung}))]


def _replaced(term: Term, old: Term, new: Term) -> Term:
    """At the places where `_coefficients` looks."""
    if term is old:
        return new
    if term.free and term.op in ("*", "/", "neg", "+", "-", *RELATIONS):
        return term.with_args(*(_replaced(arg, old, new) for arg in term.args))
    return term


def _with_link(claim: Claim, old: Term, new: Term) -> Claim:
    return Claim(tuple(new if link is old else link for link in claim.links), claim.assumptions)


def _with_constant(claim: Claim, link: Term, old: Term, new: Term) -> Hint:
    repaired = _replaced(link, old, new)
    return Hint(f"it holds with {new} in place of {old}: {repaired}", _with_link(claim, link, repaired))


def _with_factor(claim: Claim, link: Term, part: Term, factor: Term) -> Hint:
    repaired = _replaced(link, part, factor * part)
    return Hint(f"it holds with a factor of {factor}: {repaired}", _with_link(claim, link, repaired))


def _with_bound(claim: Claim, x: Term, relation: str, bound: Term) -> Hint:
    condition = apply(relation, x, bound)
    return Hint(f"it holds if also {condition}", Claim(claim.links, (*claim.assumptions, condition)))


def _ladder(centre: Term, side: int) -> list[Term]:
    """Constants that people write, on one side of the centre, the nearest first."""
    try:
        middle = approximate(centre)
    except ClaimError:
        return []
    unit = arb(10) ** (abs(middle) * 1.000001).log_base(10).mid().floor() if middle != 0 else arb(1)
    lengths = range(1, min(max(3, len(str(centre)) - 1), 5))
    near = [decimal(middle + side * unit * 5.001 / 10**digits, digits) for digits in lengths]
    sized = [*_usual(), *((_size(rung), rung) for rung in near)]
    rungs = {float(side * size): rung for size, rung in reversed(sized) if side * (size - middle) > 0}
    return [rungs[size] for size in sorted(rungs)]


@lru_cache(maxsize=1024)
def _size(constant: Term) -> arb:
    return approximate(constant, bits=200)


@cache
def _usual() -> list[tuple[arb, Term]]:
    """The plainest form of a value comes first."""
    fractions = (
        Fraction(top, bottom) for bottom in (1, 2, 3, 4, 5, 6, 8, 10) for top in range(4 * bottom + 1)
    )
    rationals = [*fractions, *range(5, 21), *(base**k for base in (2, Fraction(1, 2)) for k in range(4, 9))]
    e, root = apply("exp", 1), partial(apply, "sqrt")
    irrationals = [root(2), root(3), 2 * root(2), 1 / root(2), e, 1 / e, PI, PI / 2, 2 / PI, apply("log", 2)]
    powers = [number(Fraction(10) ** (sign * k)) for k in range(2, 61) for sign in (1, -1)]
    positive = [*map(number, dict.fromkeys(map(Fraction, rationals))), *irrationals, *powers]
    negative = [number(-term.rational) for term in positive if term.op == "number"]
    return [(_size(term), term) for term in positive + negative]
