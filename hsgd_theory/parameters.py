"""Each symbol once, with its meaning and its domain.

The symbols carry no SymPy assumptions, which would make a hypothesis such as `R > 0` vanish.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

import sympy

from hsgd_theory.errors import InputError, unknown_name
from hsgd_theory.exact import brief, exact

MAX_COUNT_DIGITS = 4000


@dataclass(frozen=True)
class Domain:
    """An interval of reals or integers. `ends` says which ends belong to it, and None is unbounded."""

    low: int | None = None
    high: int | None = None
    ends: str = "()"
    integer: bool = False

    def __contains__(self, value: Fraction | float) -> bool:
        above = self.low is None or value > self.low or (value == self.low and self.ends[0] == "[")
        below = self.high is None or value < self.high or (value == self.high and self.ends[1] == "]")
        return above and below and (not self.integer or value % 1 == 0)

    def __str__(self) -> str:
        kind = "an integer" if self.integer else "a number"
        if self.low is None:
            return kind
        if self.high is None:
            return f"{kind} {'>=' if self.ends[0] == '[' else '>'} {self.low}"
        return f"{kind} in {self.ends[0]}{self.low}, {self.high}{self.ends[1]}"

    def relations(self, symbol: sympy.Symbol) -> tuple[sympy.Rel, ...]:
        """The interval as inequalities. Being an integer is not among them."""
        found = []
        if self.low is not None:
            found.append(symbol >= self.low if self.ends[0] == "[" else symbol > self.low)
        if self.high is not None:
            found.append(symbol <= self.high if self.ends[1] == "]" else symbol < self.high)
        return tuple(found)


POSITIVE = Domain(0)
NON_NEGATIVE = Domain(0, ends="[)")
COUNT = Domain(1, ends="[)", integer=True)


@dataclass(frozen=True)
class Parameter:
    name: str
    meaning: str
    domain: Domain

    def read(self, value: object) -> Fraction:
        """The exact value, or an InputError that names the parameter, the value and what is allowed."""
        try:
            number = exact(self.name, value)
        except InputError as error:
            raise InputError(f"{error} ({self.name} must be {self.domain})") from None
        if number not in self.domain:
            raise InputError(
                f"{self.name} = {brief(number)} is out of range: "
                f"{self.name}, {self.meaning}, must be {self.domain}"
            )
        if self.domain.integer and number >= 10**MAX_COUNT_DIGITS:
            raise InputError(f"{self.name} = {brief(number)} has over {MAX_COUNT_DIGITS:,} digits, the limit")
        return number


PARAMETERS: dict[str, Parameter] = {}


def _declare(name: str, meaning: str, domain: Domain) -> sympy.Symbol:
    PARAMETERS[name] = Parameter(name, meaning, domain)
    return sympy.Symbol(name)


# Formulas list their parameters in this order.
p = _declare("p", "the order of the noise's finite moment", Domain(1, 2, "(]"))
nu = _declare("nu", "the order of Hölder smoothness", Domain(1, 2, "(]"))
alpha = _declare("alpha", "the tail index of the noise", Domain(1))
G = _declare("G", "the bound on the stochastic gradient's p-norm", POSITIVE)
M = _declare("M", "the bound on the norm of a true subgradient", NON_NEGATIVE)
sigma = _declare("sigma", "the bound on the noise's p-norm", NON_NEGATIVE)
K = _declare("K", "the rate at which the noise's p-th moment grows with the gap", NON_NEGATIVE)
mu = _declare("mu", "the modulus of strong convexity", POSITIVE)
L = _declare("L", "the upper curvature", POSITIVE)
ell = _declare("ell", "the lower curvature", NON_NEGATIVE)
D = _declare("D", "the diameter of the feasible set", POSITIVE)
R = _declare("R", "the initial distance to a minimiser", NON_NEGATIVE)
Delta = _declare("Delta", "the initial gap F(x_1) - F*", NON_NEGATIVE)
T = _declare("T", "the number of steps", COUNT)
B = _declare("B", "the batch size", COUNT)
eta = _declare("eta", "the first step size", POSITIVE)
decay = _declare("decay", "the exponent in the steps eta * t**-decay", NON_NEGATIVE)
threshold = _declare("threshold", "the norm to which the first gradient is clipped", POSITIVE)
delta = _declare("delta", "the failure probability", Domain(0, 1))
eps = _declare("eps", "the accuracy", POSITIVE)
z = _declare("z", "the threshold of the tail", Domain())
scale = _declare("scale", "the factor by which the noise law is scaled", POSITIVE)
d = _declare("d", "the number of coordinates", COUNT)
lipschitz = _declare("lipschitz", "the bound on the true gradient's norm", NON_NEGATIVE)
target = _declare("target", "the value that the bound must reach", POSITIVE)
samples = _declare("samples", "the number of gradients that a run may use", COUNT)
t = _declare("t", "the index of a step", COUNT)


def check_names(owner: str, required: Collection[str], given: Iterable[str]) -> None:
    """Refuse an unknown or a missing name. `owner` is what takes the parameters, for the message."""
    names = list(given)
    for name in names:
        if name not in required:
            raise InputError(f"{owner}: {unknown_name('parameter', name, required)}")
    missing = [PARAMETERS[name] for name in required if name not in names]
    if missing:
        wanted = "; ".join(f"{each.name} ({each.meaning}, {each.domain})" for each in missing)
        raise InputError(f"{owner} is missing {wanted}")


def read(owner: str, required: Collection[str], given: Mapping[str, object]) -> dict[str, Fraction]:
    """Exactly the required parameters, each exact and in its domain."""
    check_names(owner, required, given)
    return {name: PARAMETERS[name].read(given[name]) for name in required}
