"""Ranks the ways in which lemmas can be made to speak of what a goal speaks of."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.forms import Atom
from proofs_checks.kernel.symbols import on_the_line
from proofs_checks.language.document import Sentence, Use
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import RELATIONS, SYMBOLS, Sort, Term, conjuncts, subterms
from proofs_checks.search.lemmas.clocks import clock_for
from proofs_checks.search.lemmas.patterns import MARK, Match, marked, matches

_ARITHMETIC = ("and", "or", "implies", "surely", "if", *RELATIONS, "+", "-", "neg", "*", "/")
_MOST_MATCHES = 24
# Of the operations that a lemma speaks of, the goal must have this share.
_LEAST_OVERLAP = 0.7


def fitting(goal: Sentence, lemmas: Iterable[Sentence]) -> list[Use]:
    """Uses of the lemmas, best first: those that speak of nothing else, and of most of the goal."""
    known = [part for each in goal.assumptions for part in conjuncts(each.statement) if part.op in RELATIONS]
    algebra = Algebra().assuming(*known, *goal.conditions)
    targets, wanted = _leaves(goal.formula), _atoms(algebra, goal.formula)
    heads = {part.op for part in subterms(goal.formula)} | {"**"}
    ranked: dict[tuple[Sentence, frozenset[Atom], str], tuple[tuple[float, int], Use]] = {}
    for lemma in lemmas:
        for pattern in _patterns(lemma):
            leaves = _leaves(pattern)
            if not leaves or leaves[0].op not in (*heads, *SYMBOLS):
                continue
            for match in islice(_matched(leaves, targets, Match()), _MOST_MATCHES):
                with suppress(ClaimError):
                    clock = clock_for(pattern, list(match.symbols.values()))
                    stated = match.applied(pattern, clock)
                    atoms = _atoms(algebra, stated)
                    shared = len(atoms & wanted)
                    if shared and shared >= _LEAST_OVERLAP * len(atoms):
                        key = lemma, atoms, repr(algebra.form(stated))
                        ranked.setdefault(
                            key, ((-shared / len(atoms), -shared), replace(_use(lemma, match), clock=clock))
                        )
    return [use for _, use in sorted(ranked.values(), key=lambda each: each[0])]


@cache
def _patterns(lemma: Sentence) -> tuple[Term, ...]:
    """The lemma's conclusion, and what that says of numbers if it is about vectors."""
    pattern = marked(lemma.formula)
    has_vectors = any(part.sort == Sort.VECTOR for part in subterms(pattern))
    return (pattern, on_the_line(pattern)) if has_vectors else (pattern,)


def _leaves(term: Term) -> list[Term]:
    """The operations that arithmetic joins into the term, largest first."""

    def inside(part: Term) -> Iterator[Term]:
        if part.op in _ARITHMETIC:
            yield from (leaf for arg in part.args for leaf in inside(arg))
        elif part.args and (part.free or part.op in ("mean", *SYMBOLS)):
            yield part

    return sorted(dict.fromkeys(inside(term)), key=lambda leaf: -leaf.size)


def _atoms(algebra: Algebra, formula: Term) -> frozenset[Atom]:
    relations = [part for part in conjuncts(formula) if part.op in RELATIONS]
    return frozenset(atom for each in relations for side in each.args for atom in algebra.form(side).atoms)


def _matched(leaves: list[Term], targets: list[Term], match: Match) -> Iterator[Match]:
    """Each leaf that is still open is matched to a part of the goal, if any fits."""
    if not (leaves := [leaf for leaf in leaves if match.leaves_open(leaf)]):
        yield match
        return
    extended = [
        each for target in targets for each in islice(matches(leaves[0], target, match), _MOST_MATCHES)
    ]
    for each in extended or [match]:
        yield from _matched(leaves[1:], targets, each)


def _use(lemma: Sentence, match: Match) -> Use:
    values = tuple((x.name.removeprefix(MARK), value) for x, value in match.values.items())
    symbols = tuple(replace(each, name=each.name.removeprefix(MARK)) for each in match.symbols.values())
    return Use(lemma, is_lemma=True, values=values, symbols=symbols)
