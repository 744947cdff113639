"""What `advise` returns, and the trial that shows how cautious it is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

from hsgd_theory.errors import InputError
from simulations.advice.ranking import Option
from simulations.reports.results import Printable, paragraphs, table, written

if TYPE_CHECKING:
    from simulations import Comparison, Problem

_FACTORS = (1, 1 / 3, 3, 10, 30)


@dataclass(frozen=True, eq=False, repr=False)
class Advice(Printable):
    """The options, best first among those with the same criterion, and the constants that they rest on.

    Attributes:
        estimated: Whether the constants were measured by a search, so that every value is an estimate.
    """

    constants: Mapping[str, float]
    options: tuple[Option, ...]
    estimated: bool
    notes: tuple[str, ...]
    _make_problem: Callable[[], "Problem"] | None

    @property
    def best(self) -> Option:
        """The first option: the best for the gap, if any bounds the gap."""
        return self.options[0]

    @property
    def problem(self) -> "Problem":
        """The mean loss on the ball, ready for `run` or `compare`."""
        if self._make_problem is None:
            raise InputError("there is no problem to run, since the advice was given constants and no data")
        return self._make_problem()

    def trial(self, runs: int = 64, **options: Any) -> "Comparison":
        """Run the best option beside the same method with other step sizes. The options are `compare`'s."""
        from simulations import compare

        problem, best = self.problem, self.best
        methods = {
            f"eta = {best.eta * factor:.3g}{' (advised)' * (factor == 1)}": replace(
                best, eta=best.eta * factor
            ).method
            for factor in _FACTORS
        }
        if not self.estimated:  # No gap exceeds this, which gives each mean's interval an upper end.
            options = {"ceiling": self.constants["M"] * self.constants["D"], **options}
        return compare(problem, methods, T=best.T, runs=runs, output="weighted", **options)

    def to_json(self) -> dict[str, Any]:
        return {
            "constants": dict(self.constants),
            "options": [option.to_json() for option in self.options],
            "estimated": self.estimated,
            "notes": list(self.notes),
        }

    def lines(self) -> list[str]:
        lines = [" ".join(f"{name}={written(each)}" for name, each in self.constants.items())]
        heading = [
            "method",
            "estimate" if self.estimated else "guarantee",
            "eta",
            "threshold",
            "B",
            "T",
            "bound",
        ]
        for criterion, options in groupby(self.options, lambda option: option.criterion):
            lines += ["", criterion, *(f"  {line}" for line in table([heading, *map(_cells, options)]))]
        return lines + paragraphs(self.notes)


def _cells(option: Option) -> list[str]:
    source = option.bound + ", divided by delta" * option.by_markov
    threshold = "" if option.threshold is None else written(option.threshold)
    return [
        option.name,
        written(option.value, 4),
        written(option.eta),
        threshold,
        str(option.B),
        str(option.T),
        source,
    ]
