"""The facts that a proof is given: earlier sentences and lemmas, at the values that it asks for."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from proofs_checks.kernel.certificate import Table, digest, read_table, reading
from proofs_checks.kernel.facts import Fact, Step, derive, generalise, in_one_dimension, instantiate
from proofs_checks.kernel.rules import instance
from proofs_checks.language.document import Replacement, Sentence, Use
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import (
    SYMBOLS,
    Sort,
    Term,
    all_of,
    apply,
    implies,
    leading_variables,
    subterms,
    surely,
)

KEPT = 4096


def premise(fact: Fact, use: Use, indices: tuple[Term, ...]) -> Fact:
    """The fact of `use.sentence` as the use asks for it. `indices` are the using sentence's own variables."""
    if use.is_lemma:
        given = (*use.values, *((each.name, each.body) for each in use.symbols))
        fact = _as_lemma(fact, frozenset(name for name, value in dict(given).items() if value.is_scalar))
    names = [x.name for x in leading_variables(fact.formula)[0]]
    if strangers := sorted(set(dict(use.values)) - set(names)):
        known = ", ".join(names) or "none"
        raise ClaimError(f"{use.sentence.name!r} has no quantified variable {strangers[0]}; it has {known}")
    values = tuple(map(dict(use.values).get, names))
    if use.symbols or use.clock:
        # This may rename the lemma's variables, which is why the values were put in order first.
        fact = _instantiated(fact, use.symbols, use.clock, indices)
        values = (*indices, *values)
    return _at_values(fact, values, indices) if use.values else fact


# These are kept by content, since each job brings a worker new copies of the same sentences.
_instantiated = lru_cache(KEPT)(instantiate)


@lru_cache(KEPT)
def _as_lemma(fact: Fact, numbers: frozenset[str]) -> Fact:
    """The general fact, in one dimension if one of its vectors is among the names that get numbers."""
    fact = generalise(fact)
    symbols = (part for part in subterms(fact.formula) if part.op in SYMBOLS)
    named = [*leading_variables(fact.formula)[0], *symbols]
    is_on_the_line = any(x.sort == Sort.VECTOR and x.name in numbers for x in named)
    return in_one_dimension(fact) if is_on_the_line else fact


@lru_cache(KEPT)
def _at_values(fact: Fact, given: tuple[Term | None, ...], indices: tuple[Term, ...]) -> Fact:
    """The fact at the given values of its leading variables, for all indices and all variables left open."""
    bound, _ = leading_variables(fact.formula)
    values = tuple(x if value is None else value for x, value in zip(bound, given, strict=True))
    premises, conclusion = instance(fact.formula, values)
    mentioned = frozenset().union(*(value.free for value in given if value is not None))
    left = [x for x, value in zip(bound, given, strict=True) if value is None and x not in mentioned]
    variables = [x for x in dict.fromkeys([*indices, *left]) if x not in fact.formula.free]
    step = Step("use", (fact.formula, *values), (Step("split"),) * (len(premises) + 1))
    implication = implies(all_of(*premises), conclusion)
    formula = surely(implication)
    for _ in range((implication is not conclusion) + (formula is not implication)):
        step = Step("introduce", (), (step,))
    for x in reversed(variables):
        if x in formula.free:
            formula, step = apply("forall", x, formula), Step("introduce", (x,), (step,))
    return derive(formula, step, [fact])


def write_use(use: Use, lemma_name: str | None = None) -> dict[str, Any]:
    """A use that the search chose, as JSON. A library lemma goes by name, and a sentence by content."""
    table = Table()

    def written(each: Replacement) -> list[Any]:
        return [each.name, [table.row(x) for x in each.parameters], table.row(each.body)]

    parts = {
        "values": {name: table.row(value) for name, value in use.values},
        "symbols": [written(each) for each in use.symbols],
        "clock": use.clock and written(use.clock),
        "general": use.is_lemma and lemma_name is None,
        "terms": table.written(),
    }
    source = {"line": digest(use.sentence.statement)} if lemma_name is None else {"lemma": lemma_name}
    return source | {key: part for key, part in parts.items() if part}


def read_use(data: Any, user: Sentence, lemmas: Callable[[], Mapping[str, Sentence]]) -> Use:
    """The inverse of `write_use`. It can name only what the sentence `user` may draw on."""
    with reading():
        terms = read_table(data.get("terms", []))

        def replacement(name: str, parameters: list[int], body: int) -> Replacement:
            return Replacement(str(name), tuple(terms[row] for row in parameters), terms[body])

        values = tuple((name, terms[row]) for name, row in data.get("values", {}).items())
        symbols = tuple(replacement(*each) for each in data.get("symbols", []))
        clock = replacement(*data["clock"]) if "clock" in data else None
        lemma, line = str(data.get("lemma", "")), data.get("line")
    if lemma:
        if not user.chooses or lemma not in lemmas():
            raise ClaimError(f"the library has no lemma {lemma!r} for it")
        return Use(lemmas()[lemma], True, values, symbols, clock)
    is_lemma = "general" in data
    for sentence in user.at_hand(as_lemmas=is_lemma):
        if digest(sentence.statement) == line:
            return Use(sentence, is_lemma, values, symbols, clock)
    raise ClaimError("it uses a line that is not in force here")
