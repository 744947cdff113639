"""The lemmas that `hsgd check` draws on by itself: those in the `__all__` of each module here.

A certificate names a lemma as `module.name`, so a lemma that has been released keeps its name and statement.
"""

from functools import cache

from proofs_checks.checking.lines import Line
from proofs_checks.lemmas import martingales, norms, power_sums, powers
from proofs_checks.verify.verdicts import Library

LINES: dict[str, Line] = {
    f"{module.__name__.rpartition('.')[2]}.{name}": getattr(module, name)
    for module in (powers, power_sums, norms, martingales)
    for name in module.__all__
}


@cache
def library() -> Library:
    lines = dict.fromkeys(line for lemma in LINES.values() for line in lemma.ancestry())
    evidence = {line.sentence: line.book.store.evidence(line.sentence) for line in lines}
    return Library({name: line.sentence for name, line in LINES.items()}, evidence)
