"""The theorems, in the order of the paper."""

from proofs_checks.paper.theorems import (
    cone_lower,
    convex,
    convex_recursion,
    convex_unbounded,
    envelopes,
    holder,
    martingales,
    minibatch,
    new_bounds,
    nonconvex,
    nonconvex_lower,
    slope,
    stable,
    strongly_convex,
    unconstrained,
)

MODULES = (
    holder,
    convex_recursion,
    convex,
    convex_unbounded,
    stable,
    cone_lower,
    strongly_convex,
    envelopes,
    nonconvex,
    unconstrained,
    slope,
    nonconvex_lower,
    martingales,
    minibatch,
    new_bounds,
)
ENTRIES = tuple(entry for module in MODULES for entry in module.ENTRIES)
