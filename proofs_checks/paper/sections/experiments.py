"""Section 6: where the experiments depart from the theory."""

from proofs_checks.paper.entries import Unchecked

ENTRIES = (
    Unchecked(
        "experiments.kinks",
        "Section 6",
        "The l1 regression illustrates Theorems 3.2 and 4.2.",
        "A departure: the objective has kinks, while Assumption 1.1 asks for a differentiable one. The "
        "proofs use only the subgradient inequality.",
    ),
    Unchecked(
        "experiments.steps",
        "Section 6, Experiment 3",
        "SGD runs with the steps 1/(mu t).",
        "A departure: Theorem 4.2 is for 2/(mu t).",
    ),
    Unchecked(
        "experiments.clipping-threshold",
        "Section 6, Experiment 3",
        "Clip-SGD runs with the thresholds t^(alpha-1).",
        "A departure: Sections 3 and 4 quote thresholds of order t^(1/p).",
    ),
    Unchecked(
        "experiments.start",
        "Section 6",
        "Every run starts at 100 in each coordinate.",
        "A departure: that is outside the box of radius 10, while the theorems start at a feasible point.",
    ),
)
