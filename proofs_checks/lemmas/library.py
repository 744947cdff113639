"""The lemmas that `hsgd check` draws on by itself.

They are the labelled results of the documents in `documents/`, and the lines in the `__all__` of each module
here. A certificate names a lemma as `topic.label`, so a released one keeps its name and statement.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path

from proofs_checks.checking.lines import Line
from proofs_checks.checking.store import Store
from proofs_checks.language.document import Document, Sentence
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.proof_files import read_document
from proofs_checks.verify.verdicts import Evidence, Library

# Each document may draw on those before it, and on the modules.
TOPICS = (
    "numbers",
    "sums",
    "recursions",
    "smooth",
    "projections",
    "constrained",
    "clipping",
    "means",
    "concentration",
)
MODULES = ("powers", "power_sums", "norms", "convexity", "martingales")
_FOLDER = Path(__file__).parent


def lines(topics: Collection[str] = MODULES) -> dict[str, Line]:
    """The lemmas of the modules among these topics. A module is read only once it is asked for."""
    modules = {topic: import_module(f"{__package__}.{topic}") for topic in MODULES if topic in topics}
    return {
        f"{topic}.{name}": getattr(each, name) for topic, each in modules.items() for name in each.__all__
    }


@cache
def document(topic: str) -> tuple[Document, Store]:
    read = read_document(_FOLDER / "documents" / f"{topic}.proof")
    if read.faults:
        raise ClaimError(str(read.faults[0]))
    return read, Store(_FOLDER / "certificates" / f"{topic}.json")


class _Lemmas(Mapping[str, Sentence]):
    """Reads a topic, and adds to `evidence`, only when a lemma of it is asked for. A replay needs few."""

    def __init__(self, topics: tuple[str, ...]) -> None:
        self._topics, self._of = topics, cache(self._read)
        self.evidence: dict[Sentence, Evidence] = {}

    def __getitem__(self, name: str) -> Sentence:
        if (topic := name.partition(".")[0]) not in self._topics:
            raise KeyError(name)
        return self._of(topic)[name]

    def __iter__(self) -> Iterator[str]:
        return (name for topic in self._topics for name in self._of(topic))

    def __len__(self) -> int:
        return sum(len(self._of(topic)) for topic in self._topics)

    def _read(self, topic: str) -> dict[str, Sentence]:
        if topic in MODULES:
            steps = dict.fromkeys(line for lemma in lines([topic]).values() for line in lemma.ancestry())
            self.evidence |= {line.sentence: line.book.store.evidence(line.sentence) for line in steps}
            return {name: line.sentence for name, line in lines([topic]).items()}
        read, store = document(topic)
        self.evidence |= {goal: store.evidence(goal) for goal in read.goals}
        return {f"{topic}.{goal.label}": goal for goal in read.goals if goal.kind == "result"}


@cache
def library(before: str | None = None) -> Library:
    """All of it, or the part on which the document `before` may draw."""
    lemmas = _Lemmas((*MODULES, *TOPICS[: None if before is None else TOPICS.index(before)]))
    return Library(lemmas, lemmas.evidence)
