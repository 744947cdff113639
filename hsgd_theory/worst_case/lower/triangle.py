"""An instance in the plane: a line, and a start beside it.

The set is the triangle of the line and the start. The iterate waits at the start until a spike throws it onto
the line. So one spike both pays for the slope at the start and carries the iterate far from the minimiser 0,
which matters when R is small beside D.

F is the largest of some linear functions: those of the line, the given pieces, and the means of all the
laws. None exceeds the line's slope along the line, or `height` at the start.
"""

from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from hsgd_theory.worst_case.lower.laws import Law, expectation
from hsgd_theory.worst_case.lower.line import Futures, Line
from hsgd_theory.worst_case.setting import Setting, ball, require

Vector = tuple[Fraction, Fraction]
# A lattice point and how far below the line the step aims, so that it is projected there. None is waiting.
Leap = tuple[int, Fraction] | None


@dataclass(frozen=True)
class Triangle:
    """`laws[t - 1]` is the law of step t at the start. Later steps have no noise there."""

    line: Line
    start: Vector
    height: Fraction
    pieces: tuple[Vector, ...]
    laws: tuple[Law[Leap], ...]

    @property
    def tilt(self) -> Fraction:
        """If the start leans away from the line, an overshoot must aim this much down to be projected to 0.

        It then runs across the start's direction, and adds nothing to its mean's height at the start.
        """
        return max(Fraction(0), -self.start[0] / self.start[1])

    def move(self, leap: Leap) -> Vector:
        """eta_t times the gradient."""
        if leap is None:
            return Fraction(0), Fraction(0)
        return self.start[0] - leap[0] * self.line.spacing, self.start[1] + leap[1]

    def chances(self, t: int, step: arb) -> list[arb]:
        """The chance of each leap, such that the mean's linear function has the right height at the start."""
        law = self.laws[t - 1]
        rises = [ball(_dot(self.move(leap), self.start)) for leap in law.moves]
        return law.with_mean(rises, ball(self.height) * step)

    def gap(self, setting: Setting) -> arb:
        """Check the hypotheses, and bound the expected gap of the step-weighted average from below.

        Among the paths that make the same leap at the same step, Jensen's inequality bounds the mean of F by
        F of the mean, and that is at least any one piece.
        """
        self._check_shape(setting)
        futures, whole = Futures(self.line, setting, self.tilt), setting.step_sum(setting.T)
        pieces = [(ball(_dot(piece, self.start)), ball(piece[0])) for piece in self.pieces]
        waiting, waited, total = arb(1), arb(0), arb(0)
        for t, law in enumerate(self.laws, 1):
            waited, stays = waited + setting.step(t), arb(0)
            for leap, chance in zip(law.moves, self._checked_chances(setting, t), strict=True):
                if leap is None:
                    stays += chance
                    continue
                ahead, best = futures.at(t + 1, leap[0]), arb(0)
                for at_start, along_line in pieces:
                    best = best.max(at_start * waited + along_line * ahead)
                total += waiting * chance * best
            waiting *= stays
        # Those that still wait move by at most eta_t a step, and F is 1-Lipschitz.
        left, step = whole - waited, setting.step(len(self.laws) + 1)
        total += waiting * (ball(self.height) * whole - (left * left - step * step) / 2).max(0)
        return total / whole

    def _check_shape(self, setting: Setting) -> None:
        (x, y), slope = self.start, self.line.slope
        require(y > 0 and x * x + y * y <= setting.R**2, "the start must be above the line, within R of 0")
        require((x - self.line.cells * self.line.spacing) ** 2 + y * y <= 1, "the triangle is wider than D")
        require(
            1 <= len(self.laws) <= len(self.line.laws), "the start's laws must end with the line's, or before"
        )
        require(x <= self.line.cells * self.line.spacing, "the start lies beyond the line's end")
        require(not self.line.swerves, "the line of a triangle cannot swerve")
        require(max(slope * x, -x) <= self.height, "the line's functions are too high at the start")
        for piece in self.pieces:
            require(_dot(piece, piece) <= 1, "a piece of F is steeper than G")
            require(0 <= piece[0] <= slope, "a piece of F is out of range along the line")
            require(0 <= _dot(piece, self.start) <= self.height, "a piece of F is out of range at the start")

    def _checked_chances(self, setting: Setting, t: int) -> list[arb]:
        leaps, step, p = self.laws[t - 1].moves, setting.step(t), ball(setting.p)
        require(
            all(leap is None or leap[1] >= 0 for leap in leaps), f"a leap of step {t} stops above the line"
        )
        moves, chances = [self.move(leap) for leap in leaps], self.chances(t, step)
        squares = [_dot(move, move) for move in moves]
        require(setting.cap is None or max(squares) <= setting.cap**2, f"a leap of step {t} is clipped")
        moment = expectation(chances, [ball(square) ** (p / 2) for square in squares])
        require(moment <= step**p, f"the gradient of step {t} at the start has too large a moment")
        along_line = expectation(chances, [ball(move[0]) for move in moves])
        require(along_line <= ball(self.line.slope) * step, f"the mean of step {t} is not a subgradient")
        return chances


def _dot(one: Vector, other: Vector) -> Fraction:
    return one[0] * other[0] + one[1] * other[1]
