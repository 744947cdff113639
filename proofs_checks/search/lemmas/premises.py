"""Completes a match from the hypotheses: a lemma's premises name what its conclusion does not."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.signs import ALLOWED
from proofs_checks.language.document import Replacement, Sentence
from proofs_checks.language.proofs.classes import CLASSES
from proofs_checks.language.terms import (
    BINDERS,
    RELATIONS,
    SYMBOLS,
    Term,
    conjuncts,
    negate,
    subterms,
    variable,
)
from proofs_checks.search.forms.samples import samples_of
from proofs_checks.search.lemmas.patterns import MARK, Match, marked, matches

# The symbols that come with a function or a set are named after it.
_PREFIXES = ("∇", "proj_")
_CLASSES = {each.topic for each in CLASSES}


def completed(match: Match, lemma: Sentence, goal: Sentence) -> Match:
    match = _with_namesakes(match, lemma, goal)
    for topic, premise in _premises(lemma):
        # A premise such as c > 0 would fit too much, and so would one that a point lies in a set.
        if match.leaves_open(premise) and (topic or (premise.op != "call" and _is_anchored(premise, match))):
            known = (each for other, each in _hypotheses(goal) if other == topic and each.op == premise.op)
            match = next((found for each in known for found in matches(premise, each, match)), match)
    return match


def by_classes(lemma: Sentence, goal: Sentence) -> Iterator[Match]:
    """For a lemma about a class, a match for each function or set of the goal that is in that class."""
    classes = [(topic, premise) for topic, premise in _premises(lemma) if topic]
    if classes and has_classes(goal, lemma):
        topic, premise = classes[0]
        for other, hypothesis in _hypotheses(goal):
            for match in islice(matches(premise, hypothesis, Match()), 1) if other == topic else ():
                yield completed(match, lemma, goal)


def looseness(match: Match, lemma: Sentence) -> int:
    """1 if no hypothesis is like what the lemma assumes of all points; -1 if it ties a function to a set."""
    is_unmet = any(
        not topic and each.op == "forall" and match.leaves_open(each) for topic, each in _premises(lemma)
    )
    return 1 if is_unmet else -(len({re.sub("|".join(_PREFIXES), "", name) for name in match.symbols}) > 1)


def has_classes(goal: Sentence, lemma: Sentence) -> bool:
    """Whether the goal has the classes that the lemma assumes. One that names none may spell them out."""
    topics = {topic for topic, _ in _hypotheses(goal) if topic in _CLASSES}
    topics |= {"convex"} if "strongly convex" in topics else set()
    return not topics or all(topic in ("", *topics) for topic, _ in _premises(lemma))


def is_ruled_out(match: Match, lemma: Sentence, algebra: Algebra, is_sampled: bool) -> bool:
    """Whether a premise evidently fails, or is about numbers alone and fails at many sample points."""
    plain = (each for _, each in _premises(lemma) if each.op in RELATIONS and not match.leaves_open(each))
    return any(
        algebra.evident(negate(each)) or (is_sampled and _often_fails(algebra, each))
        for each in map(match.applied, plain)
    )


def _often_fails(algebra: Algebra, relation: Term) -> bool:
    if not relation.args[0].is_scalar or any(part.op in (*SYMBOLS, *BINDERS) for part in subterms(relation)):
        return False
    samples = samples_of(algebra)
    wrong = list({-1, 1} - ALLOWED[relation.op])
    return samples.exist and bool(np.isin(samples.signs_at(algebra.difference(relation)), wrong).mean() > 0.2)


@cache
def _premises(lemma: Sentence) -> list[tuple[str, Term]]:
    stated = [(each.topic, part) for each in lemma.assumptions for part in conjuncts(each.statement)]
    conditions = [("", part) for each in lemma.conditions for part in conjuncts(each)]
    return [(topic, marked(part)) for topic, part in (*stated, *conditions)]


@cache
def _hypotheses(goal: Sentence) -> list[tuple[str, Term]]:
    """As stated, at the goal's own index, and with the sides of a bound for all points exchanged."""
    found = [("", part) for condition in goal.conditions for part in conjuncts(condition)]
    for each in goal.assumptions:
        found += [(each.topic, part) for part in conjuncts(each.statement)]
        if not each.topic and set(each.variables) <= set(goal.variables):
            found += [("", part) for part in conjuncts(each.formula)]
    found += [("", _mirrored(part)) for topic, part in found if not topic and part.op == "forall"]
    return list(dict.fromkeys(found))


def _mirrored(formula: Term) -> Term:
    if formula.op in ("forall", "implies"):
        return formula.with_args(formula.args[0], _mirrored(formula.args[1]))
    other = {"<=": ">=", ">=": "<="}.get(formula.op)
    return formula if other is None else Term(other, formula.args[::-1])


def _is_anchored(premise: Term, match: Match) -> bool:
    """Whether it applies an operation to something that is matched already."""
    return any(
        part.name in match.symbols if part.op in SYMBOLS else part.op in ("abs", "norm")
        for part in subterms(premise)
    )


def _with_namesakes(match: Match, lemma: Sentence, goal: Sentence) -> Match:
    """If ∇F stands for ∇G, then F stands for G; and the other way round."""
    own, theirs = (_symbols(sentence) for sentence in (lemma, goal))
    symbols = dict(match.symbols)
    for name, replacement in match.symbols.items():
        for prefix in _PREFIXES if replacement.body.op == "call" else ():
            old, new = (_partner(each, prefix) for each in (name.removeprefix(MARK), replacement.body.name))
            if old in own and new in theirs and len(own[old].args) == len(theirs[new].args) == 1:
                y = variable("a0", theirs[new].args[0].sort)
                symbols.setdefault(MARK + old, Replacement(MARK + old, (y,), theirs[new].with_args(y)))
    return replace(match, symbols=symbols)


def _partner(name: str, prefix: str) -> str:
    return name.removeprefix(prefix) if name.startswith(prefix) else prefix + name


@cache
def _symbols(sentence: Sentence) -> dict[str, Term]:
    statements = (each.statement for each in (sentence, *sentence.assumptions))
    return {part.name: part for each in statements for part in subterms(each) if part.op == "call"}
