"""What a printed formula leaves out: the sorts of its names, and when each random term is known."""

from collections.abc import Iterable, Iterator

from proofs_checks.language.terms import SYMBOLS, Sort, Term, subterms

_NOUNS = {
    Sort.INTEGER: "an integer",
    Sort.REAL: "a real number",
    Sort.VECTOR: "a vector",
    Sort.TRUTH: "a condition",
}


def declarations(formulas: Iterable[Term]) -> tuple[str, ...]:
    """Short sentences, such as `n, T are integers`. A variable that none of them names is a real number."""
    parts = list(dict.fromkeys(part for formula in formulas for part in _shown(formula)))
    sentences = []
    for sort in (Sort.INTEGER, Sort.VECTOR):
        if names := sorted({part.name for part in parts if part.op == "variable" and part.sort == sort}):
            sentences.append(
                f"{', '.join(names)} are {sort}s" if names[1:] else f"{names[0]} is {_NOUNS[sort]}"
            )
    symbols = [part for part in parts if part.op in SYMBOLS]
    for name in dict.fromkeys(symbol.name for symbol in symbols):
        use = min((symbol for symbol in symbols if symbol.name == name), key=_awkwardness)
        when = f"random and known at time {use.args[0]}" if use.op == "random" else "not random"
        if use.op == "call" and use.is_random:
            when = f"and {name} itself is not random"
        sentences.append(f"{use} is {_NOUNS[use.sort]}, {when}")
    return tuple(sentences)


def _shown(formula: Term) -> Iterator[Term]:
    """Its subterms. The index of a sum is an integer by its nature, so it needs no sentence."""
    quantified = {part.args[0] for part in subterms(formula) if part.op == "forall"} | formula.free
    return (part for part in subterms(formula) if part.op != "variable" or part in quantified)


def _awkwardness(symbol: Term) -> tuple[int, int]:
    """A use at plain variables shows the rule, whereas `x(1)` shows one case of it."""
    return sum(arg.op != "variable" for arg in symbol.args[symbol.op == "random" :]) + (
        not symbol.free
    ), symbol.size
