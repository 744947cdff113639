"""Writing a term out by the equations in force: recursions, unbiasedness, and the last term of a sum.

The kernel's rule `rewrite` does the same to normal forms, inside the arguments of functions too.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, partial

from proofs_checks.kernel.forms import as_rational
from proofs_checks.kernel.rules import AXIOMS
from proofs_checks.language.builder import ZERO_VECTOR
from proofs_checks.language.terms import BINDERS, ONE, PATH_BINDERS, SYMBOLS, Sort, Term, apply, substitute
from proofs_checks.search.documents.facts.clauses import Clause
from proofs_checks.search.documents.facts.known import Known, rewriting
from proofs_checks.search.documents.facts.matching import AtHand, instances, members
from proofs_checks.search.documents.facts.reading import (
    free_parts,
    head,
    index_of,
    is_plain,
    names_in,
    plain_form,
    shifted,
    split_index,
    tidied,
)
from proofs_checks.search.documents.facts.scope import Scope, maybe
from proofs_checks.search.engine.paths import NORMALISE, Stuck
from proofs_checks.search.forms.shapes import added, multiplied

MOST_REWRITES, MOST_PEELED, LONGEST_WRITTEN_OUT = 14, 2, 3


class Reach(Enum):
    """Which recursions are applied. One of numbers is mostly left, so that its terms can be weights."""

    FIRST_TERMS = auto()
    VECTORS = auto()
    NUMBERS = auto()


@dataclass(frozen=True, eq=False)
class Rewrite:
    value: Term
    justify: Callable[[], Known]


class Unfolding:
    """A sum or product is cut down to the shortest like it among `siblings`."""

    def __init__(self, scope: Scope, siblings: Iterable[Term] = (), reach: Reach = Reach.VECTORS) -> None:
        self._scope, self._reach = scope, reach
        self._shortest: dict[Hashable, int] = {}
        for total in (each for each in siblings if each.op in ("sum", "prod")):
            kind, offset = _kind(total)
            self._shortest[kind] = min(offset, self._shortest.get(kind, offset))
        self._done: dict[Term, tuple[Term, tuple[Rewrite, ...]]] = {}
        self._rewrites: dict[Hashable, Rewrite | None] = {}

    def __call__(self, term: Term) -> Term:
        return self._unfolded(term)[0]

    def rewrites(self, *terms: Term) -> list[Rewrite]:
        return list(dict.fromkeys(each for term in terms for each in self._unfolded(term)[1]))

    def equations(self, *terms: Term) -> list[Known]:
        return [each.justify() for each in self.rewrites(*terms)]

    def restated(self, known: Known, formula: Term) -> Known:
        """The formula, if it is evident from the known one once both are written out."""
        if formula is known.formula:
            return known
        equations = self.equations(known.formula, formula)
        return self._scope.checked(formula, rewriting(equations, NORMALISE), known, *equations)

    def _unfolded(self, term: Term) -> tuple[Term, tuple[Rewrite, ...]]:
        if term not in self._done:
            self._done[term] = term, ()
            new, used = term, tuple[Rewrite, ...]()
            if (written := _written_out(self._scope, term)) is not None:
                new, used = self._unfolded(written)
            elif term.op not in (*BINDERS, *PATH_BINDERS) and not is_plain(term):
                parts = [self._unfolded(arg) for arg in term.args]
                new, used = term.with_args(*(a for a, _ in parts)), tuple(r for _, rs in parts for r in rs)
            if (rewrite := self._rewrite(new)) is not None:
                new, later = self._unfolded(rewrite.value)
                used = (*used, rewrite, *later)
            self._done[term] = new, tuple(dict.fromkeys(used))
        return self._done[term]

    def _rewrite(self, term: Term) -> Rewrite | None:
        if term.op not in (*SYMBOLS, "mean", "sum", "prod"):
            return None
        if (key := plain_form(term)) not in self._rewrites:
            found = None
            if sum(each is not None for each in self._rewrites.values()) < MOST_REWRITES:
                found = self._peeled(term) if term.op in ("sum", "prod") else self._by_equation(term)
            self._rewrites[key] = found
        return self._rewrites[key]

    def _by_equation(self, term: Term) -> Rewrite | None:
        if term.op == "call" and term.name.startswith("proj_"):
            return self._scope.for_now(("member", term), partial(maybe, _of_a_member, self._scope, term))
        if self._reach == Reach.FIRST_TERMS and (index := index_of(term)) is not None and index.free:
            return None
        has_numbers = self._reach == Reach.NUMBERS
        return self._scope.kept(
            ("equation", term, has_numbers), lambda: _by_equation(self._scope, term, has_numbers)
        )

    def _peeled(self, total: Term) -> Rewrite | None:
        kind, offset = _kind(total)
        atoms = self._scope.algebra.form(total).atoms
        is_atom = len(atoms) == 1 and atoms[0].op == total.op
        is_due = 0 < offset - self._shortest.get(kind, offset) <= MOST_PEELED
        if not (is_atom and is_due and self._scope.allows(total.args[3] >= total.args[2])):
            return None
        name = f"{total.op}_last"
        value = tidied(AXIOMS[name](total).args[1].args[1])
        return Rewrite(value, cache(partial(self._scope.by_axiom, name, total)))


def _of_a_member(scope: Scope, nearest: Term) -> Rewrite:
    """A point of a set is its own projection, by the projection's inequality at that very point."""
    (y,), name = nearest.args, nearest.name.removeprefix("proj_")
    stated = (each.conclusion for each in scope.clauses if each.conclusion.value == name)
    is_named = y.op in (*SYMBOLS, "variable") and y.name in members(scope, name)
    if not is_named and all(plain_form(each.args[0]) != plain_form(y) for each in stated):
        raise Stuck
    about = (
        each for each in scope.clauses if nearest.name in names_in(each.conclusion) and not each.is_lemma
    )
    for clause in (each for each in about if [x.sort for x in each.variables] == [Sort.VECTOR] * 2):
        if clause.conclusion.op == "<=" and (obtuse := maybe(clause.proved_at, (y, y), scope.prove)):
            square = scope.follows(apply("norm", nearest - y) ** 2 <= 0, (ONE, obtuse))
            rooted = scope.by_axiom("take_power", square.formula, ONE / 2, given=[square])
            short = scope.checked(apply("norm", nearest - y) <= 0, NORMALISE, rooted)
            return Rewrite(y, cache(partial(scope.by_axiom, "same_vector", nearest, y, given=[short])))
    raise Stuck


def _written_out(scope: Scope, total: Term) -> Term | None:
    """A sum or product of a few terms. Normal forms write it out too, so the rewrites reach its terms."""
    if total.op not in ("sum", "prod"):
        return None
    index, body, first, last = total.args
    length = as_rational(scope.algebra.form(last - first + 1))
    if length is None or not 0 <= length <= LONGEST_WRITTEN_OUT:
        return None
    terms = [tidied(substitute(body, {index: first + k})) for k in range(int(length.p))]
    if total.op == "prod":
        return multiplied(terms)
    return added(terms) if terms or body.is_scalar else ZERO_VECTOR


def _kind(total: Term) -> tuple[Hashable, int]:
    base, offset = split_index(total.args[3])
    if not total.args[1].free.isdisjoint(total.args[3].free):  # The terms change with the length.
        return (total.op, plain_form(total.args[2]), base, names_in(total)), offset
    without_limit = total.with_args(*total.args[:3], shifted(total.args[3], 100 - offset))
    return (plain_form(without_limit), base), offset


def _is_rewrite(clause: Clause, has_numbers: bool) -> bool:
    equation, sentence = clause.conclusion, clause.sentence
    if equation.op != "==" or clause.is_lemma or (sentence is not None and sentence.needs_proof):
        return False
    left, right = equation.args
    if left.op not in (*SYMBOLS, "mean") or left in free_parts(right):
        return False
    return (
        has_numbers
        or not left.is_scalar
        or not clause.variables
        or (left.op == "mean" and not right.is_random)
    )


def _by_equation(scope: Scope, term: Term, has_numbers: bool) -> Rewrite | None:
    form = scope.algebra.form
    for clause in scope.clauses:
        if (
            clause.conclusion.op == "=="
            and head(clause.conclusion.args[0]) == head(term)
            and _is_rewrite(clause, has_numbers)
        ):
            for values in instances(scope, clause, AtHand(term)):
                left, right = clause.at(values).args
                premises = [clause.at(values, premise) for premise in clause.premises]
                ranges = (premise for premise in premises if is_plain(premise))
                if form(left) == form(term) and all(maybe(scope.prove, each) for each in ranges):
                    return Rewrite(tidied(right), cache(partial(clause.proved_at, values, scope.prove)))
    return None
