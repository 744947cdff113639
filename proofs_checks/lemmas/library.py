"""The lemmas that `hsgd check` draws on by itself.

They are the labelled results of the documents in `documents/`, and the lines in the `__all__` of each module
here. A certificate names a lemma as `topic.label`, so a released one keeps its name and statement.
"""

from functools import cache
from pathlib import Path

from proofs_checks.checking.lines import Line
from proofs_checks.checking.store import Store
from proofs_checks.language.document import Document, Sentence
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.proof_files import read_document
from proofs_checks.lemmas import martingales, norms, power_sums, powers
from proofs_checks.verify.verdicts import Library

# Each document may draw on those before it, and on the modules.
TOPICS = ("numbers", "sums", "recursions", "smooth", "projections", "clipping", "means", "concentration")
LINES: dict[str, Line] = {
    f"{module.__name__.rpartition('.')[2]}.{name}": getattr(module, name)
    for module in (powers, power_sums, norms, martingales)
    for name in module.__all__
}
_FOLDER = Path(__file__).parent


@cache
def document(topic: str) -> tuple[Document, Store]:
    read = read_document(_FOLDER / "documents" / f"{topic}.proof")
    if read.faults:
        raise ClaimError(str(read.faults[0]))
    return read, Store(_FOLDER / "certificates" / f"{topic}.json")


@cache
def library(before: str | None = None) -> Library:
    """All of it, or the part on which the document `before` may draw."""
    lemmas: dict[str, Sentence] = {name: line.sentence for name, line in LINES.items()}
    lines = dict.fromkeys(line for lemma in LINES.values() for line in lemma.ancestry())
    evidence = {line.sentence: line.book.store.evidence(line.sentence) for line in lines}
    for topic in TOPICS[: None if before is None else TOPICS.index(before)]:
        read, store = document(topic)
        lemmas |= {f"{topic}.{goal.label}": goal for goal in read.goals if goal.kind == "result"}
        evidence |= {goal: store.evidence(goal) for goal in read.goals}
    return Library(lemmas, evidence)
