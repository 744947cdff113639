"""An instance on a lattice in an interval, whose oracle knows the step's number.

The set is [0, cells * spacing] and F(x) = max(slope * x, -x). F is linear on the set, so the gap of the
average is the average of the gaps. At the minimiser 0, any mean from -1 to the slope is a subgradient.

The last step that counts, from x_(T-1), may swerve off the line. Then the set also holds the points that the
swerves reach, and F = slope * x + lift * y on it, with slope^2 + lift^2 = 1. A swerve has the gradient
(slope, -lift), or (-slope, -lift) at the minimiser. It is a subgradient, as the set lies above the line.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from hsgd_theory.worst_case.lower.laws import Law, expectation
from hsgd_theory.worst_case.setting import Setting, ball, require


@dataclass(frozen=True)
class Line:
    """`laws[t - 1]` has a law for each lattice point that step t can start from. Later steps have no noise.

    The gradient is a move times spacing/eta_t, so a positive move goes towards the minimiser.
    """

    slope: Fraction
    spacing: Fraction
    cells: int
    start: int
    laws: tuple[Mapping[int, Law[int]], ...] = ()
    swerves: frozenset[int] = frozenset()

    def gap(self, setting: Setting) -> arb:
        """Check the hypotheses, and bound the expected gap of the step-weighted average from below."""
        require(self.start * self.spacing <= setting.R, "the start is farther than R from the minimiser")
        ahead = Futures(self, setting).at(1, self.start)
        return ball(self.slope) * ahead / setting.step_sum(setting.T)

    def landing(self, setting: Setting, point: int, move: int) -> int:
        """Where clipping and projection leave the iterate."""
        if setting.cap is None or abs(move) * self.spacing <= setting.cap:
            return min(max(point - move, 0), self.cells)
        clipped = setting.cap / self.spacing * (1 if move > 0 else -1)
        end = min(max(point - clipped, Fraction(0)), Fraction(self.cells))
        require(end.denominator == 1, "a clipped step leaves the lattice")
        return int(end)

    def swerve(self, point: int, step: arb) -> tuple[arb, arb]:
        """Where a swerve from this point ends."""
        along = ball(self.slope) * step
        return ball(point * self.spacing) - (along if point else -along), ball(
            1 - self.slope**2
        ).sqrt() * step

    def chances(self, t: int, point: int, unit: arb) -> list[arb]:
        """The chance of each move of a law. `unit` is eta_t/spacing, the move of a gradient of 1."""
        law, mean = self.laws[t - 1][point], ball(self.slope) * unit
        moves = [arb(move) for move in law.moves]
        if point > 0:
            return law.with_mean(moves, mean)
        chances = law.with_mass_one()
        # The bound on the moment keeps the mean above -1.
        require(expectation(chances, moves) <= mean, f"the mean of step {t} at 0 is not a subgradient")
        return chances


class Futures:
    """Checks every law of a line, and bounds what lies ahead of each point from below.

    A move that overshoots 0 also aims below the line, by `tilt` times the overshoot.
    """

    def __init__(self, line: Line, setting: Setting, tilt: Fraction = Fraction(0)) -> None:
        require(0 < line.slope <= 1, "the slope must be in (0, 1]")
        require(line.spacing > 0 and line.cells * line.spacing <= 1, "the interval is longer than D")
        require(len(line.laws) < setting.T, "there are more laws than steps")
        self._line, self._setting, self._quiet = line, setting, len(line.laws) + 1
        self._quiet_step = setting.step(self._quiet)
        self._later_steps = (setting.step_sum(setting.T) - setting.step_sum(self._quiet)).max(0)
        self._known: dict[tuple[int, int], arb] = {}
        p, self._spacing, steepness = ball(setting.p), ball(line.spacing), ball(tilt**2)
        if line.swerves:
            require(len(line.laws) == setting.T - 1 >= 1, "only the last step may swerve")
            require(line.swerves.isdisjoint(line.laws[-1]), "a point both swerves and has a law")
            self._known = {(setting.T - 1, point): self._swerving(setting, point) for point in line.swerves}
        for t in range(len(line.laws), 0, -1):
            step = setting.step(t)
            unit = step / self._spacing
            budget = unit**p
            for point, law in line.laws[t - 1].items():
                require(0 <= point <= line.cells, f"point {point} is outside the interval")
                chances = line.chances(t, point, unit)
                squares = [move**2 + steepness * max(move - point, 0) ** 2 for move in law.moves]
                if tilt and setting.cap is not None:
                    longest = ball(setting.cap / line.spacing) ** 2
                    require(all(square <= longest for square in squares), "a move in a tilted set is clipped")
                moment = expectation(chances, [square ** (p / 2) for square in squares])
                require(moment <= budget, f"the gradient of step {t} at point {point} has too large a moment")
                later = [self.at(t + 1, line.landing(setting, point, move)) for move in law.moves]
                self._known[t, point] = step * point * self._spacing + expectation(chances, later)

    def _swerving(self, setting: Setting, point: int) -> arb:
        line, step = self._line, setting.step(setting.T - 1)
        (x, y), length = line.swerve(point, step), ball(line.cells * line.spacing)
        require(setting.cap is None or step <= ball(setting.cap), "a swerve is clipped")
        require(0 <= point <= line.cells and 0 <= x <= length, "a swerve leaves the strip above the interval")
        require(x.max(length - x) ** 2 + y * y <= 1, "a swerve makes the set wider than D")
        rise = ball((1 - line.slope**2) / line.slope) * step
        return step * point * self._spacing + setting.step(setting.T) * (x + rise)

    def at(self, t: int, point: int) -> arb:
        """The expected sum of eta_s F(x_s)/slope over s >= t, if x_t is this point."""
        require(0 <= point <= self._line.cells, f"point {point} is outside the interval")
        if t != self._quiet:
            require((t, point) in self._known, f"step {t} has no law at point {point}")
            return self._known[t, point]
        # Without noise the iterate slides down. After its first term, the sum exceeds an integral.
        slope, first = ball(self._line.slope), point * self._spacing
        second = (first - slope * self._quiet_step).max(0)
        time = self._later_steps.min(second / slope)
        sliding = self._quiet_step * first + time * (second - slope * time / 2)
        if self._setting.cap is None:
            return sliding
        # A clipped move is at most the cap, and the steps weigh the early iterates most.
        lowest_mean = first - ball(self._setting.cap) * (self._setting.T - t) / 2
        return sliding.max((self._quiet_step + self._later_steps) * lowest_mean)
