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

_NUMBERED = {
    "Theorem 3.2": ("theorem.convex", "theorem.convex-weighted"),
    "Theorem 3.3": ("theorem.cone-lower",),
    "Theorem 4.2": ("theorem.strongly-convex-printed",),
    "Theorem 5.4": ("theorem.nonconvex-printed",),
    "Theorem 5.5": ("theorem.nonconvex-lower",),
    "Proposition 5.6": ("lemma.slope-instance",),
    "Proposition 5.7": (
        "two-point.unbiased",
        "two-point.central-moment",
        "two-point.raw-moment",
        "two-point.radius",
    ),
    "Theorem 5.10": ("theorem.minibatch", "minibatch.printed-bound"),
    "Lemma A.1": ("lemma.envelope-descent",),
    "Lemma A.2": ("lemma.prox-distance",),
    "Lemma A.3": ("lemma.martingale-moment",),
}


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
        },
        _NUMBERED,
    )
