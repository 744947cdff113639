"""What the slope and the two-point instance share: the first step at which a run is stationary."""

import math

import numpy as np

from simulations.engine import outputs
from simulations.engine.tiles import Record
from simulations.reports.results import Check, Curve, Panel, Verdict

# Both instances meet their bounds with equality, where rounding must not decide.
TOLERANCE = 1e-12


def watched(eps: float) -> dict[str, outputs.Output]:
    """A gradient of norm exactly eps counts as stationary."""
    return {
        "first": outputs.FirstTime(outputs.gradient_norm, eps * (1 + TOLERANCE)),
        "gradient": outputs.Least(outputs.gradient_norm),
    }


def first_stationary(found: Record, bound: float) -> Check:
    first = found["first"].min()
    observed = int(first) if first < math.inf else None
    interval = (found.times[-1] + 1, math.inf) if observed is None else (observed, observed)
    verdict: Verdict = "confirmed" if first >= bound else "violated"
    return Check("first-stationary", observed, interval, "at least", bound, verdict)


def horizon_notes(found: Record, bound: float) -> tuple[str, ...]:
    if found.times[-1] >= bound or found["first"].min() < math.inf:
        return ()
    return (f"The bound lies beyond T, so only the first {found.times[-1]:,} iterates were put to the test.",)


def least_so_far(found: Record, output: str) -> Curve:
    return Curve(
        "least so far, over all runs", found.times, tuple(np.min(found.history[output], axis=1).tolist())
    )


def panel(found: Record, eps: float, bound: float, logarithmic: bool) -> Panel:
    curves = least_so_far(found, "gradient"), Curve("ε", (1, found.times[-1]), (eps, eps), "theory")
    marks = (("bound", bound),) if bound <= 10 * found.times[-1] else ()
    title = "Time to a stationary point"
    return Panel(title, "step t", "norm of the gradient", curves, logarithmic, logarithmic, marks)
