"""The ledger of "Can SGD Handle Heavy-Tailed Noise?"."""

from proofs_checks.paper.ledger import Ledger
from proofs_checks.paper.sections import (
    cone,
    convex,
    experiments,
    introduction,
    lower,
    minibatch,
    nonconvex,
    rates,
    strongly_convex,
    two_point,
)
from proofs_checks.paper.theorems import index


def paper_ledger() -> Ledger:
    return Ledger(
        {
            "1-2 Introduction": introduction.ENTRIES,
            "3.1 Convex": convex.ENTRIES,
            "3.2 Cone methods": cone.ENTRIES,
            "4 Strongly convex": strongly_convex.ENTRIES,
            "5.1 Non-convex": nonconvex.ENTRIES,
            "5.2 Lower bound": (*lower.ENTRIES, *two_point.ENTRIES),
            "5.3 Mini-batch": minibatch.ENTRIES,
            "6 Experiments": experiments.ENTRIES,
            "Theorems": index.ENTRIES,
            "Derived rates": rates.ENTRIES,
        }
    )
