"""Laws of a few moves with a prescribed mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from flint import arb

from hsgd_theory.worst_case.setting import require

Move = TypeVar("Move")


@dataclass(frozen=True)
class Law(Generic[Move]):
    """`chances` are those of the first moves. The others follow from the mass and, if it is fixed, the mean.

    They are left out because they are irrational whenever the step size is.
    """

    moves: tuple[Move, ...]
    chances: tuple[float, ...]

    def with_mass_one(self) -> list[arb]:
        """The chance of every move, when only the last is left out."""
        require(len(self.moves) == len(self.chances) + 1, "a law has the wrong number of chances")
        given = [arb(chance) for chance in self.chances]
        return _checked([*given, 1 - sum(given, arb(0))])

    def with_mean(self, values: Sequence[arb], mean: arb) -> list[arb]:
        """The chance of every move, such that their values have this mean. The last two are left out."""
        require(len(self.moves) == len(self.chances) + 2, "a law has the wrong number of chances")
        given = [arb(chance) for chance in self.chances]
        rest = 1 - sum(given, arb(0))
        *first, one, other = values
        chance = (mean - expectation(given, first) - rest * other) / (one - other)
        return _checked([*given, chance, rest - chance])


def _checked(chances: list[arb]) -> list[arb]:
    require(all(chance >= 0 for chance in chances), "a law has a negative chance")
    return chances


def expectation(chances: Sequence[arb], values: Sequence[arb]) -> arb:
    return sum((chance * value for chance, value in zip(chances, values, strict=True)), arb(0))
