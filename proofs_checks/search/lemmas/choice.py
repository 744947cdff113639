"""Ranks the ways in which lemmas can be made to speak of what a goal speaks of."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.forms import Atom, Monomial
from proofs_checks.kernel.symbols import on_the_line
from proofs_checks.language.document import Replacement, Sentence, Use
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import INDEXED, RELATIONS, SYMBOLS, Sort, Term, all_of, conjuncts, subterms
from proofs_checks.search.lemmas.clocks import clock_for
from proofs_checks.search.lemmas.patterns import MARK, Match, marked, matches
from proofs_checks.search.lemmas.premises import by_classes, completed, has_classes, is_ruled_out, looseness

_ARITHMETIC = ("and", "or", "implies", "surely", "if", *RELATIONS, "+", "-", "neg", "*", "/")
_MOST_MATCHES = 24
_FILLERS = frozenset(
    {"with", "that", "than", "from", "over", "above", "below", "against"}
)  # They name nothing.
_RARE = frozenset({"mean", "forall", *INDEXED})  # A lemma with one of these fits only a goal that has it.
# Of the operations that a lemma speaks of, the goal must have this share.
_LEAST_OVERLAP = 0.7
_MANY_ATOMS = 6  # With so many in common it may be the lemma times a factor, which shares no term with it.


def fitting(goal: Sentence, lemmas: Iterable[Sentence]) -> list[Use]:
    """Uses of the lemmas, best first.

    First come those that state the goal itself, then those that its hint names, then those that share most of
    its terms. Last come the lemmas about a class of its functions, with their variables left open.
    """
    known = [part for each in goal.assumptions for part in conjuncts(each.statement) if part.op in RELATIONS]
    algebra = Algebra().assuming(*known, *goal.conditions)
    wanted, wanted_terms = _atoms(algebra, goal.formula), _terms(algebra, goal.formula)
    # Sample points know only the relations among the hypotheses.
    is_sampled = all(part.op in RELATIONS for part in conjuncts(all_of(goal.formula, *goal.conditions)))
    is_sampled &= not goal.context
    ranked: dict[tuple[Sentence, str], tuple[tuple[float, ...], Use]] = {}
    for lemma in (lemma for lemma in lemmas if has_classes(goal, lemma)):
        named = _share_named(lemma, goal)
        for pattern, partial_match in _matches(lemma, goal):
            with suppress(ClaimError):
                match = completed(partial_match, lemma, goal)
                clock = clock_for(pattern, list(match.symbols.values()))
                stated = match.applied(pattern, clock)
                atoms, terms = _atoms(algebra, stated), _terms(algebra, stated)
                shared = len(atoms & wanted) / max(len(atoms), 1)
                if terms and shared >= (0.01 if named else _LEAST_OVERLAP):
                    likeness = len(terms & wanted_terms) / len(terms | wanted_terms)
                    rank = -(likeness == 1), -bool(named), -likeness, -named, -shared
                    is_near = likeness > 0 or len(atoms & wanted) >= _MANY_ATOMS
                    if named or (is_near and _is_plausible(match, lemma, algebra, is_sampled)):
                        ranked.setdefault(
                            (lemma, repr(algebra.form(stated))), (rank, _use(lemma, match, clock))
                        )
        for match in by_classes(lemma, goal):
            ranked.setdefault(
                (lemma, repr(match)),
                ((0, -bool(named), 0, -named, looseness(match, lemma)), _use(lemma, match, None)),
            )
    return [use for _, use in sorted(ranked.values(), key=lambda each: each[0])]


def _is_plausible(match: Match, lemma: Sentence, algebra: Algebra, is_sampled: bool) -> bool:
    """A match that gives two variables the same value is nearly always an accident."""
    values = [value for value in match.values.values() if value.free]
    return len(set(values)) == len(values) and not is_ruled_out(match, lemma, algebra, is_sampled)


def _terms(algebra: Algebra, formula: Term) -> frozenset[Monomial]:
    """Those of each left side less its right side. A relation that says nothing has none."""
    relations = [part for part in conjuncts(formula) if part.op in RELATIONS]
    return frozenset(monomial for each in relations for monomial in algebra.difference(each).terms)


def _share_named(lemma: Sentence, goal: Sentence) -> float:
    """How much of the lemma's name the goal's hint holds."""
    if lemma in goal.cites:
        return 1
    hint = re.findall(r"[a-z]+", goal.hint.casefold().replace("ö", "oe").replace("holder", "hoelder"))
    # A name starts where a word starts, so "applies" does not hold "lies". It may run on, as "non-expansive".
    tails = ["".join(hint[place:]) for place in range(len(hint))]
    words = [word for word in re.findall(r"[a-z]{4,}", lemma.name.casefold()) if word not in _FILLERS]
    return sum(any(tail.startswith(word) for tail in tails) for word in words) / max(len(words), 1)


def _matches(lemma: Sentence, goal: Sentence) -> Iterator[tuple[Term, Match]]:
    """The lemma's conclusion, with each way to lay it over the goal."""
    heads, targets = _heads(goal.formula), _leaves(goal.formula)
    for pattern in _patterns(lemma):
        leaves = _leaves(pattern)
        if leaves and leaves[0].op in (*heads, "**", *SYMBOLS) and _heads(pattern) & _RARE <= heads:
            yield from (
                (pattern, match) for match in islice(_matched(leaves, targets, Match()), _MOST_MATCHES)
            )


@cache
def _heads(formula: Term) -> frozenset[str]:
    return frozenset(part.op for part in subterms(formula))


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

    # An `if` only says what a term is at a special point, and people write that in many ways.
    guarded = {leaf for part in subterms(term) if part.op == "if" for leaf in inside(part)}
    leaves = dict.fromkeys(inside(term))
    return sorted(leaves, key=lambda leaf: (leaf in guarded, _is_plain_power(leaf), -leaf.size))


def _is_plain_power(term: Term) -> bool:
    """Such as x**2, which fits nearly anywhere."""
    return term.op == "**" and term.args[0].op == "variable" and term.args[1].op == "number"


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


def _use(lemma: Sentence, match: Match, clock: Replacement | None) -> Use:
    values = tuple((x.name.removeprefix(MARK), value) for x, value in match.values.items())
    symbols = tuple(replace(each, name=each.name.removeprefix(MARK)) for each in match.symbols.values())
    return Use(lemma, is_lemma=True, values=values, symbols=symbols, clock=clock)
