"""Sentences that have a literal meaning which their author can hardly have had in mind."""

from collections.abc import Iterator, Mapping, Sequence

from proofs_checks.language.document import Sentence
from proofs_checks.language.errors import Misreading
from proofs_checks.language.names import subscripted
from proofs_checks.language.notation import Notation
from proofs_checks.language.proofs.places import Entry
from proofs_checks.language.terms import SYMBOLS, Term, subterms


def refuse_slips(
    entry: Entry,
    formula: Term,
    quantified: Mapping[str, Term],
    context: Sequence[Sentence],
    notation: Notation,
) -> None:
    """`quantified` has the sentence's variables by their typed names. Raises `Misreading`."""
    used = {name: x for name, x in quantified.items() if x in formula.free and not entry.line.topic}
    for advice in (*_undrawn(entry, formula, notation), *_cut_loose(formula, used, context, notation)):
        raise Misreading(entry.line.position, advice)


def _undrawn(entry: Entry, formula: Term, notation: Notation) -> Iterator[str]:
    """Without its Draw, noise is a parameter. It then has no variance, and false results can be proved."""

    def is_drawn(term: Term) -> bool:
        return any(each.op == "random" or each in notation.first_terms for each in subterms(term))

    means = [each for each in subterms(formula) if each.op in ("mean", "integrable")]
    fixed = [each for each in means if (each.args[0].free or _symbols(each)) and not is_drawn(each)]
    # Where there is noise, a step may well take the mean of a constant, and so may a result beside another.
    is_allowed = {
        "step": any(each.kind == "random" for each in entry.level.names.values()),
        "then": len(fixed) < len(means),
    }.get(entry.kind, entry.kind == "let")
    if fixed and not is_allowed:
        yield f"nothing in {notation.show(fixed[0])} is random; write Draw for what is, or leave out the mean"


def _cut_loose(
    formula: Term, quantified: Mapping[str, Term], context: Sequence[Sentence], notation: Notation
) -> Iterator[str]:
    """A quantified name is new, so it has nothing to do with a parameter or a term that is spelt the same."""
    symbols = _symbols(formula)
    sequences = {notation.subscripts[name][0] for name in symbols & notation.subscripts.keys()}
    for name, x in quantified.items():
        if (stem := (subscripted(name) or ("",))[0]) in sequences:
            yield f"{name} is a term of {stem}, and cannot be quantified; a first term is arbitrary as it is"
        elif x.name != name:
            recursions = (each.statement for each in context if each.kind == "definition")
            reached = (formula, *(each for each in recursions if _symbols(each) & symbols))
            if any(parameter.name == name for each in reached for parameter in each.free):
                yield f"a definition depends on the parameter {name}; drop it from 'for', or rename it there"


def _symbols(term: Term) -> set[str]:
    return {each.name for each in subterms(term) if each.op in SYMBOLS}
