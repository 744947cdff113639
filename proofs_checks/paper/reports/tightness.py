"""For each upper bound, how far it is at most from the truth, and how we know.

The truth is the worst case over the problems that meet the bound's hypotheses. Any one of them shows that the
worst case is at least its own value.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import hsgd_theory
from hsgd_theory.worst_case.bracket import Bracket, short
from simulations.reports.results import Simulation, written

_ORDERS = ("1.2", "1.5", "2")
_HORIZON = 10**6
# With constant steps these all bound the expected gap of the average, which is what a bracket encloses.
_BRACKETED = ("convex", "convex-sharp", "convex-mean", "convex-unbounded")


@dataclass(frozen=True)
class Tightness:
    """`factors` has, for each p that was tried, the most by which the bound can exceed the worst case.

    Attributes:
        simulations: The ids of those that show it. Without any, an instance that was checked exactly does.
    """

    bound: str
    factors: dict[str, str]
    simulations: tuple[str, ...] = ()


def tightness(simulations: Sequence[Simulation]) -> list[Tightness]:
    """A row for each upper bound that these simulations meet."""
    uppers = (formula.name for formula in hsgd_theory.FORMULAS if formula.kind == "upper")
    rows = [row for name in uppers for row in _simulated(name, simulations)]
    if not any(row.bound in _BRACKETED for row in rows):
        return rows
    brackets = {p: _bracket(p) for p in _ORDERS}
    certified = [Tightness(name, {p: _factor(name, brackets[p]) for p in _ORDERS}) for name in _BRACKETED]
    return certified + [row for row in rows if row.bound not in _BRACKETED]


def _bracket(p: str) -> Bracket:
    return hsgd_theory.worst("convex", p=p, G=1, D=1, R=1, T=_HORIZON, eta=_paper_step(p), decay=0)


def _paper_step(p: str) -> str:
    return f"{_HORIZON ** -float(1 / Fraction(p)):.6g}"


def _factor(name: str, bracket: Bracket) -> str:
    values = bracket.ends.question.values
    bound = hsgd_theory.bound(name, **{each: values[each] for each in hsgd_theory.statement(name).parameters})
    # The ends have 12 digits, whose rounding must not turn a factor of 1 into 1.01.
    return short(round(bracket.ends.over_lower(Decimal(str(bound.value))), 9), digits=3)


def _simulated(name: str, simulations: Sequence[Simulation]) -> Iterator[Tightness]:
    """The bound over the low end of the observation's interval, at each p where that is least."""
    least: dict[str, tuple[float, str]] = {}
    for simulation in simulations:
        for check in simulation.checks:
            if check.name == name and check.expect == "confirmed" and check.interval[0] > 0:
                p, found = (
                    written(simulation.parameters["p"]),
                    (check.bound / check.interval[0], str(simulation.id)),
                )
                least[p] = min(found, least.get(p, found))
    if least:
        factors = {p: short(Decimal(factor), digits=2) for p, (factor, _) in least.items()}
        yield Tightness(name, factors, tuple(source for _, source in least.values()))
