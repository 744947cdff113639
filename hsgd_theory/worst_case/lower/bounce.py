"""An instance with a closed form that is nearly the worst for long runs.

F = |x| on [0, 1], and away from 0 the gradient is exact. At 0, each of the steps `first` to `last` throws the
iterate to `height`, with the chance (eta_t/height)^p that makes the moment 1. Each slide down from there adds
at least height^2/2 to the sum of eta_t x_t, and so does the slide from the start for its own height.
"""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from flint import arb

from hsgd_theory.worst_case.setting import Rejected, Setting, ball, midpoint, require


@dataclass(frozen=True)
class Bounce:
    height: Fraction
    first: int
    last: int

    def start(self, setting: Setting) -> arb:
        """As far out as lets the iterate reach 0 by the first step that may throw it."""
        return ball(setting.R).min(setting.step_sum(self.first - 1))

    def gap(self, setting: Setting) -> arb:
        """Check the hypotheses, and bound the expected gap of the step-weighted average from below."""
        require(1 <= self.first <= self.last <= setting.T, "the steps that bounce must be among 1 to T")
        height, p, whole = ball(self.height), ball(setting.p), setting.step_sum(setting.T)
        step = setting.step(self.first)
        require(self.height <= 1 and step <= height, "a bounce must be from a step to D high")
        require(whole - setting.step_sum(self.last) >= height, "the last slide does not end in time")
        require(setting.cap is None or max(self.height, setting.eta) <= setting.cap, "a move is clipped")
        powers = setting.step_sum(self.last, setting.p) - setting.step_sum(self.first - 1, setting.p)
        # The steps of one slide add up to less than height + step, so it misses at most this many throws.
        missed = step ** (p - 1) * (height + step) / height**p
        throws = powers / height**p / (1 + missed)
        return (self.start(setting) ** 2 + throws * height**2) / (2 * whole)


def candidates(setting: Setting) -> list[Bounce]:
    """The best bounce on a grid of first and last steps, if there is any."""
    T, whole = setting.T, setting.step_sum(setting.T)
    firsts = {
        1,
        2,
        4,
        16,
        256,
        *(T * 2**power // 3**power + 1 for power in (1, 2, 3, 4, 6, 8, 11, 15, 20, 30)),
    }
    lasts = {T - 1 - T * 2**power // 3**power for power in (1, 2, 3, 4, 6, 8, 11, 15, 20)}
    found = []
    for first, last in product(sorted(firsts), sorted(last for last in lasts if last >= 1)):
        room = (whole - setting.step_sum(last)).min(1)
        if room > arb(2) ** -10_000 and first <= last:
            height = Fraction(1) if room == 1 else midpoint(room) * Fraction(999, 1000)
            bounce = Bounce(min(height, setting.cap or height), first, last)
            with suppress(Rejected):
                found.append((bounce.gap(setting).mid(), bounce))
    return [max(found, key=lambda each: each[0])[1]] if found else []
