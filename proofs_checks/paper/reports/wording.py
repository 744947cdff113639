"""How the entries are grouped, counted and named, so that every report says the same."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from proofs_checks.paper.entries import Counterexample, Erratum, Remark, Theorem
from proofs_checks.paper.review import Review

ORIGINS = {
    "printed": "Printed: the paper's own result, as its proof gives it or with a smaller constant.",
    "repaired": "Repaired: the paper's result, with a change that an erratum requires.",
    "new": "New: the paper does not state it. It sharpens or extends a result that the paper has.",
}


@dataclass(frozen=True)
class Failures:
    """The entries that have a witness: the distinct errata, those that only repeat one, and the remarks."""

    errata: list[Review]
    repeats: list[Review]
    remarks: list[Review]

    @staticmethod
    def among(reviews: Iterable[Review]) -> "Failures":
        found = Failures([], [], [])
        for each in reviews:
            if isinstance(each.entry, Erratum):
                (found.repeats if each.entry.inherits else found.errata).append(each)
            elif isinstance(each.entry, Remark):
                found.remarks.append(each)
        return found

    @staticmethod
    def confirmed(reviews: Iterable[Review]) -> "Failures":
        """Only those whose witness this run has confirmed."""
        return Failures.among(each for each in reviews if each.result.witness)

    @property
    def faults(self) -> str:
        """Such as "2 typos, 1 false claim"."""
        faults = Counter(each.entry.fault for each in self.errata if isinstance(each.entry, Erratum))
        return ", ".join(counted(number, fault) for fault, number in faults.most_common())

    @property
    def costly(self) -> list[Erratum]:
        """The errata that change a rate."""
        entries = (each.entry for each in self.errata)
        return [entry for entry in entries if isinstance(entry, Erratum) and not entry.rate_survives]

    @property
    def uncounted(self) -> str:
        """A sentence on the repeats and remarks, if there are any."""
        groups = [counted(len(self.repeats), "repeat") + " of an erratum"] if self.repeats else []
        if self.remarks:
            groups.append(counted(len(self.remarks), "remark") + " that the paper does not contradict")
        return f"Not counted: {', and '.join(groups)}." if groups else ""


def judgement(entry: Counterexample) -> str:
    """What kind of failure it is."""
    if not isinstance(entry, Erratum):
        return "A remark, and no error of the paper"
    repeat = f" that only repeats {entry.inherits}" if entry.inherits else ""
    return f"A {entry.fault}{repeat}; the rate {'survives' if entry.rate_survives else 'does not survive'}"


def origins(theorems: Sequence[Theorem]) -> str:
    """Such as "2 printed, 1 new"."""
    numbers = Counter(str(theorem.origin) for theorem in theorems)
    return ", ".join(f"{numbers[origin]} {origin}" for origin in ORIGINS if numbers[origin])


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
