"""Why a step was not proved: the goal that resists, and values at which only the cited lines hold."""

from dataclasses import replace

from proofs_checks.checking.results import Result
from proofs_checks.checking.verdicts import written
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.claims import Claim
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.printer import to_text
from proofs_checks.language.terms import RELATIONS
from proofs_checks.search.counterexample import hunt

HUNT_SECONDS = 1


def diagnosed(outline: Result, goal: Goal) -> Result:
    reason = f"no proof was found of the goal\n{to_text(goal.formula)}"
    if goal.formula.op not in RELATIONS:
        return replace(outline, reason=reason)
    known = tuple(h for h in goal.algebra.hypotheses if h.op in RELATIONS)
    try:
        finding = hunt(Claim((goal.formula,), known), HUNT_SECONDS).finding
    except ClaimError:
        finding = None
    if finding is None or finding.status != "refuted":
        return replace(outline, reason=reason)
    reason += (
        f"\nat the values shown the cited lines hold, but the sides are {finding.left} and {finding.right}"
    )
    return replace(outline, reason=reason, witness=written(finding.point))
