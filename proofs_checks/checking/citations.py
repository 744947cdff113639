"""Reads what `Line.at` was given."""

from proofs_checks.checking.lines import Citation
from proofs_checks.language.document import Replacement, Sentence, Use
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.parser import parse
from proofs_checks.language.scope import Declaration, Scope
from proofs_checks.language.terms import SYMBOLS, Sort, Term, all_of, subterms, variable
from proofs_checks.search.lemmas.clocks import clock_for

CLOCK = "time"


def read_citation(citation: Citation, is_lemma: bool, scope: Scope) -> Use:
    """The texts are read in the scope of the citing proof."""
    sentence = citation.line.sentence
    if not citation.values and not citation.symbols:
        return Use(sentence, is_lemma)
    uses = _symbols_of(sentence) if is_lemma else {}
    # A name is matched in any of its spellings, and is then spelt as the cited line spells it.
    names = {part.name for part in subterms(_whole(sentence, is_lemma)) if part.op in ("variable", *SYMBOLS)}
    theirs = Scope.spelling(sorted(names))
    texts = {theirs.name(name): str(text) for name, text in citation.values.items()}
    values = tuple((name, parse(text, scope)) for name, text in texts.items() if name not in uses)
    heads = {**citation.symbols, **{name: text for name, text in texts.items() if name in uses}}
    if heads and not is_lemma:
        raise ClaimError(f"{sentence.name!r} is a line of this proof, so it speaks of its own symbols only")
    read = [_replacement(head, text, uses, theirs, scope) for head, text in heads.items()]
    symbols = tuple(each for each in read if each.name in uses)
    clocks = [each for each in read if each.name not in uses]
    clock = clocks[0] if clocks else clock_for(_whole(sentence, is_lemma), symbols)
    return Use(sentence, is_lemma, values, symbols, clock)


def _whole(sentence: Sentence, is_lemma: bool = True) -> Term:
    return all_of(
        sentence.statement, *(each.statement for each in (sentence.assumptions if is_lemma else ()))
    )


def _symbols_of(lemma: Sentence) -> dict[str, Term]:
    """A use of each symbol. One with a real argument wins over one with an integer there."""
    uses = [part for part in subterms(_whole(lemma)) if part.op in SYMBOLS]
    return {use.name: use for use in sorted(uses, key=lambda use: sum(a.sort == Sort.REAL for a in use.args))}


def _replacement(head: str, text: str, uses: dict[str, Term], theirs: Scope, scope: Scope) -> Replacement:
    """`X(i)` with its body; or `X` alone, with the name of another symbol that takes the same arguments."""
    ((name, declared),) = theirs.extend(define={head: text}).names.items()
    if name not in uses and name != CLOCK:
        raise ClaimError(f"the lemma has no symbol {name}; it has {', '.join(uses) or 'none'}")
    sorts = [a.sort for a in uses[name].args[uses[name].op == "random" :]] if name in uses else [Sort.INTEGER]
    names = declared.parameters
    if sorts and not names:
        names = tuple(f"arg{place}'" for place, _ in enumerate(sorts))
        text = f"{text}({', '.join(names)})"
    if len(names) != len(sorts):
        raise ClaimError(f"{name} takes {len(sorts)} arguments in the lemma, not {len(names)}")
    bound = {each: Declaration("variable", sort) for each, sort in zip(names, sorts, strict=True)}
    return Replacement(name, tuple(map(variable, names, sorts)), parse(text, Scope({**scope.names, **bound})))
