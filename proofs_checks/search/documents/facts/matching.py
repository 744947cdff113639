"""Values for a clause's variables that make it speak of the terms at hand."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, product

from proofs_checks.kernel.forms import Form
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import INDEXED, RELATIONS, SYMBOLS, TRUE, Sort, Term, all_of, free_variables
from proofs_checks.search.documents.facts.clauses import Clause, Values, clauses_of
from proofs_checks.search.documents.facts.freezing import means_with
from proofs_checks.search.documents.facts.known import Known
from proofs_checks.search.documents.facts.reading import (
    arguments,
    free_parts,
    head,
    index_of,
    is_known,
    is_plain,
    names_in,
    plain_form,
    shifted,
    split_index,
)
from proofs_checks.search.documents.facts.scope import Scope
from proofs_checks.search.forms.shapes import multiplied

MOST_POINTS, MOST_GUESSES, MOST_TRIED = 5, 4, 150
_ARITHMETIC = ("+", "-", "neg", "*", "/", "and", "or", *RELATIONS)


class AtHand:
    """The terms that a goal and its facts speak of, the goal's first.

    `points` are further vectors at which to take the facts about a function.
    """

    def __init__(self, *terms: Term) -> None:
        self.terms: dict[Term, None] = {}
        self.by_head: dict[str, list[Term]] = defaultdict(list)
        self.points: list[Term] = []
        for term in terms:
            self.add(term)

    def add(self, term: Term) -> None:
        for part in free_parts(term):
            if part not in self.terms:
                self.terms[part] = None
                self.by_head[_family(part)].append(part)

    @property
    def integers(self) -> list[Term]:
        return [x for x in self.by_head["variable"] if x.sort == Sort.INTEGER]


def _family(term: Term) -> str:
    """A function and its gradient are wanted at the same points."""
    return "sum" if term.op in INDEXED else head(term).removeprefix("∇")


def instances(scope: Scope, clause: Clause, at_hand: AtHand) -> list[Values]:
    """Those whose premises about indices and parameters may hold."""
    options, is_guess, stated = [], False, _as_stated(clause, at_hand) if clause.is_general else []
    if stated and clause.is_lemma:
        return stated
    for x in clause.variables:
        found = _indices(clause, x, at_hand) if x.sort == Sort.INTEGER else _points(scope, clause, x, at_hand)
        if found is None and clause.is_lemma:
            found = scope.for_now(("bounds", clause, x), lambda x=x: _bounds(scope, clause, x)) or None  # type: ignore[misc]
        is_guess |= found is None
        if found == []:
            return []
        options.append(_distinct(_guesses(clause, x, at_hand) if found is None else found)[:MOST_POINTS])
    key = "instances", clause, scope.numbers, *map(tuple, options)
    chosen = scope.kept(key, lambda: list(_admitted(scope, clause, options)))
    return [*stated, *(_best(scope, clause, chosen, at_hand) if is_guess else chosen)]


def _as_stated(clause: Clause, at_hand: AtHand) -> list[Values]:
    """The values at which the clause, or its left side with a bound that it needs, is at hand."""

    def fitted(pattern: Term, term: Term, values: dict[Term, Term]) -> dict[Term, Term] | None:
        if pattern in clause.variables:
            is_like = term.sort == pattern.sort or (pattern.sort, term.sort) == (Sort.REAL, Sort.INTEGER)
            return {**values, pattern: term} if is_like and values.get(pattern, term) is term else None
        if (pattern.op, pattern.value, len(pattern.args)) != (term.op, term.value, len(term.args)):
            return None
        found: dict[Term, Term] | None = values
        for inner, given in zip(pattern.args, term.args, strict=True):
            found = None if found is None else fitted(inner, given, found)
        return found

    def extended(pattern: Term, values: dict[Term, Term]) -> list[dict[Term, Term]]:
        found = (fitted(pattern, term, values) for term in at_hand.by_head[_family(pattern)])
        return [each for each in found if each is not None]

    if clause.conclusion.op not in RELATIONS:
        return []
    matches, left = extended(clause.conclusion, {}), clause.conclusion.args[0]
    for bound in (each for each in clause.premises if each.op == "<=" and each.args[0].op in ("abs", "norm")):
        joint = (more for values in extended(bound, {}) for more in extended(left, values))
        matches += [values for values in joint if len(values) == len(clause.variables)]
    found = []
    for values in matches:
        with suppress(ClaimError):
            clause.at(own := tuple(values.get(x, x) for x in clause.variables))
            found.append(own)
    return found


def _admitted(scope: Scope, clause: Clause, options: list[list[Term]]) -> Iterator[Values]:
    ranges = [each for each in clause.premises if each.op in RELATIONS and not names_in(each)]
    for values in islice(product(*options), MOST_TRIED):
        with suppress(ClaimError):  # A random term can go inside a mean only if it is known by then.
            if all(scope.allows(clause.at(values, premise)) for premise in ranges):
                random = [pair for pair in zip(clause.variables, values, strict=True) if pair[1].is_random]
                clause.at(values, all_of(*clause.premises, clause.conclusion) if random else TRUE)
                times = (
                    (v, clause.at(values, m).args[1:])
                    for x, v in random
                    for m in means_with(x, clause.conclusion)
                )
                yield from [values] * all(is_known(scope.algebra, *pair) for pair in times)


def _distinct(terms: Iterable[Term]) -> list[Term]:
    found: dict[Form, Term] = {}
    for term in terms:
        found.setdefault(plain_form(term), term)
    return list(found.values())


def _indices(clause: Clause, x: Term, at_hand: AtHand) -> list[Term]:
    found, is_index = [], False
    for pattern in (part for part in clause.parts if part.op in (*SYMBOLS, *INDEXED) and x in part.free):
        for place, slot in enumerate(arguments(pattern)):
            if slot.sort == Sort.INTEGER and (split := split_index(slot))[0] == plain_form(x):
                is_index |= pattern.op in SYMBOLS
                like = (t for t in at_hand.by_head[_family(pattern)] if len(t.args) == len(pattern.args))
                given = (arguments(each)[place] for each in like)
                found += [shifted(i, -split[1]) for i in given if i.sort == Sort.INTEGER and not i.is_random]
    if any(part.op in INDEXED and x in part.free for part in clause.parts):
        found += at_hand.integers
    elif not is_index:
        indices = (i for term in at_hand.terms if (i := index_of(term)) is not None and i.free)
        found += [*at_hand.integers, *(shifted(i, 0) for i in indices)]
    return found


def _points(scope: Scope, clause: Clause, x: Term, at_hand: AtHand) -> list[Term] | None:
    """The arguments of the functions that x is an argument of, or else the members of its set."""
    calls = [part for part in clause.parts if part.op == "call" and x in part.args]
    if calls:
        given = (
            t.args[c.args.index(x)] for c in calls for t in at_hand.by_head[_family(c)] if _is_like(t, c)
        )
        is_valued = x.sort == Sort.VECTOR and any(call.is_scalar or "∇" in call.name for call in calls)
        return [*given, *(at_hand.points if is_valued else ())]
    sets = [premise for premise in clause.premises if premise.op == "call" and premise.args == (x,)]
    if not sets:
        return None
    names = scope.kept(("members", sets[0].name), lambda: members(scope, sets[0].name))
    return [
        t for t in at_hand.terms if t.sort == x.sort and t.op in (*SYMBOLS, "variable") and t.name in names
    ]


def _bounds(scope: Scope, clause: Clause, x: Term) -> list[Term]:
    """Where a premise says that x bounds some term at every step, the bounds that the facts give it."""
    found = []
    for wanted in (each for premise in clause.premises for each in clauses_of(Known(premise))):
        if wanted.conclusion.op == "<=" and wanted.conclusion.args[1] is x:
            for fact in (each for each in scope.clauses if each.conclusion.op == "<=" and not each.is_lemma):
                if [v.sort for v in fact.variables] == [v.sort for v in wanted.variables]:
                    small, large = fact.at(wanted.variables).args
                    is_same = plain_form(small) == plain_form(wanted.conclusion.args[0])
                    found += [large] * (
                        is_same and large.free.isdisjoint(wanted.variables) and not large.is_random
                    )
    return found


def _is_like(term: Term, call: Term) -> bool:
    return term.op == "call" and [each.is_scalar for each in term.args] == [e.is_scalar for e in call.args]


def members(scope: Scope, name: str) -> set[str]:
    """The names of what is said to lie in the set, and of the sequences that start or land there."""
    conclusions = [clause.conclusion for clause in scope.clauses]
    names = {each.args[0].name for each in conclusions if each.op == "call" and each.name == name}
    for each in conclusions * 2:
        if each.op == "==" and each.args[1].value is not None and each.args[1].name in names:
            names.add(each.args[0].name)
    return names


def _guesses(clause: Clause, x: Term, at_hand: AtHand) -> Iterator[Term]:
    """What stands in the place of x where a part of the clause is shaped like a term at hand."""
    patterns = [part for part in clause.parts if part.op not in _ARITHMETIC and part.args and x in part.free]
    for pattern in sorted(patterns, key=lambda part: -part.size):
        like = [term for term in at_hand.by_head[_family(pattern)] if _fits(pattern, term, clause)]
        if pattern.op == "**" and pattern.args[0] is x and like:
            yield from _joint_bases(like, at_hand)
        yield from (value for term in like for value in _in_place_of(x, pattern, term))
    yield from (each for each in at_hand.by_head["variable"] if each.name.partition("'")[0] == x.name)
    for premise in clause.premises:
        like = [term for term in at_hand.by_head[premise.op] if _fits(premise, term, clause)]
        yield from (value for term in like for value in _in_place_of(x, premise, term))
    if x.sort == Sort.VECTOR or not patterns:
        atoms = (t for t in at_hand.terms if t.op in (*SYMBOLS, "variable", "norm") and t.sort == x.sort)
        yield from sorted(atoms, key=is_plain)


def _fits(pattern: Term, term: Term, clause: Clause) -> bool:
    """Whether they have the same head, and the same operands where the pattern has no variable."""
    if (pattern.op, pattern.value, len(pattern.args)) != (term.op, term.value, len(term.args)):
        return False
    fixed = (
        pair
        for pair in zip(pattern.args, term.args, strict=True)
        if pair[0].free.isdisjoint(clause.variables)
    )
    return pattern.op == "inner" or all(plain_form(a) == plain_form(b) for a, b in fixed)


def _in_place_of(x: Term, pattern: Term, term: Term) -> Iterator[Term]:
    if pattern is x:
        if x.is_scalar == term.is_scalar and term.sort != Sort.TRUTH:
            yield term
    elif x in pattern.free and (pattern.op, pattern.value, len(pattern.args)) == (
        term.op,
        term.value,
        len(term.args),
    ):
        for order in (term.args, term.args[::-1])[: 1 + (pattern.op in ("inner", "*", "+", "max", "min"))]:
            for inner, given in zip(pattern.args, order, strict=True):
                yield from _in_place_of(x, inner, given)


def _joint_bases(powers: list[Term], at_hand: AtHand) -> Iterator[Term]:
    """a*b, where a product holds both a**p and b**p."""
    for term in at_hand.by_head["*"]:
        bases = [factor.args[0] for factor in _factors(term) if factor in powers]
        if len(bases) > 1:
            yield multiplied(bases)


def _factors(term: Term) -> list[Term]:
    return [factor for arg in term.args for factor in _factors(arg)] if term.op == "*" else [term]


def _best(scope: Scope, clause: Clause, chosen: list[Values], at_hand: AtHand) -> list[Values]:
    """Of the guesses, those that bring in the fewest new atoms and share the most."""
    if len(chosen) <= 1:
        return chosen
    form = scope.algebra.form
    known = {atom for term in at_hand.terms if term.op not in _ARITHMETIC for atom in form(term).atoms}
    ranks = {}
    for values in chosen:
        with suppress(ClaimError):
            stated = clause.at(values)
            sides = [form(side) for side in stated.args]
            atoms = {atom for side in sides for monomial in side.terms for atom, _ in monomial}
            atoms = {atom for atom in atoms if atom.op not in ("name", "variable")}
            ranks[values] = 2 * len(atoms - known) - len(atoms & known)
    return sorted(ranks, key=ranks.__getitem__)[:MOST_GUESSES]


def anchors(scope: Scope) -> list[Term]:
    """The vectors that the assumptions name, which are not random."""
    formulas = [clause.conclusion for clause in scope.clauses if not clause.variables and not clause.is_lemma]
    return [x for x in free_variables(*formulas) if x.sort == Sort.VECTOR]
