"""The radial programme: an upper bound from a potential that depends on the distance to the minimiser alone.

One step starts at distance r, has the length rho = eta norm(g) before clipping and projection, and ends at
distance s. It gains eta <g, x - x*>, whose mean is at least eta times the gap. Take U_T(r) = eta_T r, any
multipliers m >= 0, and potentials with

    gain - m (rho^p - eta_t^p) + U_(t+1)(s) <= U_t(r)    for every possible step.

Then the step-weighted sum of the expected gaps is at most U_1(r_1). Here each U_t is linear between given
radii, and m is constant there. For r in one cell and s in another, each kind of step has a bound that is
convex in r and in s, so the ends of the cells decide. docs/tightness.md derives these bounds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from hsgd_theory.worst_case.setting import Floats, Setting, ball, require
from hsgd_theory.worst_case.upper.intervals import Interval, PowerAbove, root_above

MAX_CELLS = 512


@dataclass(frozen=True)
class Arithmetic:
    """How to compute. The search uses plain doubles, and the replay rounds outwards.

    Attributes:
        number: Takes a ball, or an array of exact doubles, into the arithmetic.
        top: Gives doubles that are no less than a result.
        root: The square root of doubles, from above.
        power: Their power p/(p-1), from above.
    """

    number: Callable[[Any], Any]
    top: Callable[[Any], Floats]
    root: Callable[[Floats], Floats]
    power: Callable[[Floats], Floats]


class Programme:
    """One step of the recursion. The last three axes of an array are: end of r's cell, r's cell, s's cell."""

    def __init__(self, setting: Setting, radii: Floats, arithmetic: Arithmetic) -> None:
        self.arithmetic, number = arithmetic, arithmetic.number
        self.p, self.rough_p = number(ball(setting.p)), float(setting.p)
        self.p_less_one = number(ball(setting.p - 1))
        ends = np.stack([radii[:-1], radii[1:]])
        r, s = ends[:, :, None], ends[:, None, None, :]
        self.r, self.s = number(r), number(s)
        (r0, r1), (s0, s1) = r, s[:, 0]
        self.r_middle, s_middle, self.widths = (r0 + r1) / 2, (s0 + s1) / 2, np.diff(radii)
        # Slopes of the cost rho^p at the moves that join two cells. They only guide the prices below.
        self.least_slope, self.most_slope = self._slope(s0 - r1), self._slope(s1 - r0)
        self.crossing_slope = self._slope(self.r_middle + s_middle)

        # A cap above 1 only shortens moves that leave the set anyway, and SGD's bounds hold for them.
        cap = setting.cap if setting.cap is not None and setting.cap < 1 else Fraction(1)
        self.longest, self.rough_longest = number(ball(cap)), float(cap)
        # The margin is far above any rounding in these tests, and lets in more steps, never fewer.
        reach = self.rough_longest + 1e-14
        self.can_join = np.maximum(s0 - r1, r0 - s1) <= reach
        self.can_cross = r0 + s0 <= reach
        # -s^2 lies below its tangent, which is linear in s.
        shrinkage = self.r * self.r - (self.s * 2.0 - s_middle) * s_middle
        if cap == setting.cap:
            self.can_be_long = self.can_join
            by_distance = (shrinkage + self.longest * self.longest) / self.longest * 0.5
            straight = s_middle <= abs(self.r_middle - self.rough_longest)
            self.long_rate, self.long_offset = np.where(straight, r, arithmetic.top(by_distance)), 0.0
        else:
            self.can_be_long = r1 + s1 >= 1 - 1e-14
            share = _projection_share(self.r_middle, s_middle, self.rough_p)
            rest = 1.0 - number(share)
            square = rest * (self.r * self.r - number(s0) * s0 * share) + share
            self.long_rate = arithmetic.root(arithmetic.top(square))
            self.long_offset = (shrinkage - 1.0) * share * 0.5

    def _slope(self, move: Any) -> Floats:
        return np.asarray(np.sign(move) * self.rough_p * np.abs(move) ** (self.rough_p - 1))

    def ends(self, potential: Floats, multipliers: Floats, budget: Any) -> Floats:
        """What U_t must reach at both ends of each cell, given U_(t+1) at the radii. `budget` is eta_t^p."""
        number, top = self.arithmetic.number, self.arithmetic.top
        m = multipliers[:, None]
        later = np.stack([potential[:-1], potential[1:]])[:, None, None, :]
        inverse, factor = number(1.0) / (self.p * m), self.p_less_one * m

        def conjugate(rate: Any) -> Any:
            """The most that rate * rho - m |rho|^p can be."""
            return factor * self.arithmetic.power(top(abs(rate) * inverse))

        def along_a_line(price: Floats, r: Any) -> Floats:
            """`price` is a multiplier for the length of the move, which is s + r for this signed r."""
            return top(r * -price + top(later - self.s * price).max(axis=0) + conjugate(r + price))

        rise = np.diff(potential) / self.widths
        direct = np.clip(rise, m * self.least_slope + self.r_middle, m * self.most_slope + self.r_middle)
        crossing = np.maximum(0, m * self.crossing_slope - self.r_middle)
        # Long steps gain rate * rho + offset, and `price` is a multiplier for rho >= longest.
        price = np.maximum(0, m * self._slope(self.rough_longest) - self.long_rate)
        long = conjugate(number(price) + self.long_rate) - self.longest * price + self.long_offset + later
        kinds = (
            (self.can_join, along_a_line(direct, -self.r)),
            (self.can_cross, along_a_line(crossing, self.r)),
            (self.can_be_long, top(long).max(axis=0)),
        )
        most = np.max([np.where(possible, value, -np.inf).max(axis=-1) for possible, value in kinds], axis=0)
        return top(budget * multipliers + most)


def _projection_share(r: Floats, s: Floats, p: float) -> Floats:
    """The weight on the projection's optimality condition. Any in [0, 1] is valid.

    This one is best for a step of length p/(2p - 2), the most harmful one, between points a diameter apart.
    """
    along = (r * r + s * s - 1) / (2 * s)
    across = np.sqrt(np.maximum(r * r - along * along, 0))
    sine = np.clip((s - along) * (2 - 2 / p), -0.999999, 0.999999)
    return np.asarray(np.clip((along + across * sine / np.sqrt(1 - sine * sine)) / s, 0, 1))


def at_the_radii(ends: Floats) -> Floats:
    """A continuous potential: where two cells meet, the larger of their demands."""
    return np.asarray(np.maximum(np.append(ends[0], -np.inf), np.append(-np.inf, ends[1])))


@dataclass(frozen=True, eq=False)
class Radial:
    """A certificate: radii from 0 to 1, and for each step but the last a multiplier for each cell."""

    radii: Floats
    multipliers: Floats

    def bound(self, setting: Setting, tick: Callable[[], None]) -> arb:
        """Replay the recursion with outward rounding. `tick` is called at each step."""
        radii, cells = self.radii, self.radii.size - 1
        require(radii.ndim == 1 and 1 <= cells <= MAX_CELLS, f"there must be 1 to {MAX_CELLS} cells")
        require(
            radii[0] == 0 and radii[-1] == 1 and all(np.diff(radii) > 0), "the radii must rise from 0 to 1"
        )
        require(self.multipliers.shape == (setting.T - 1, cells), "a step or a cell has no multiplier")
        require(np.all(self.multipliers > 0), "a multiplier is not positive")
        p = ball(setting.p)
        outward = Arithmetic(Interval.of, lambda x: x.high, root_above, PowerAbove(p / ball(setting.p - 1)))
        with np.errstate(all="ignore"):
            programme = Programme(setting, radii, outward)
            potential = (Interval.of(setting.step(setting.T)) * radii).high
            for t in range(setting.T - 1, 0, -1):
                tick()
                budget = Interval.of(setting.step(t) ** p)
                potential = at_the_radii(programme.ends(potential, self.multipliers[t - 1], budget))
                require(np.isfinite(potential).all(), "the potential overflows")
        last = next(index for index, radius in enumerate(radii.tolist()) if radius >= setting.R)
        return arb(float(potential[: last + 1].max())) / setting.step_sum(setting.T)
