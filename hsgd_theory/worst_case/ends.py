"""The two ends of a bracket. Each is made only by checking a certificate, and is rounded outwards."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import partial
from types import MappingProxyType
from typing import TypeAlias

from flint import arb

from hsgd_theory import evaluate, parameters
from hsgd_theory.bounds import find
from hsgd_theory.errors import InputError, unknown_name
from hsgd_theory.precision import arb_precision
from hsgd_theory.worst_case.lower.bounce import Bounce
from hsgd_theory.worst_case.lower.line import Line
from hsgd_theory.worst_case.lower.staircase import Staircase
from hsgd_theory.worst_case.lower.triangle import Triangle
from hsgd_theory.worst_case.setting import Setting, ball, midpoint
from hsgd_theory.worst_case.upper import closed_forms
from hsgd_theory.worst_case.upper.radial import Radial

Instance: TypeAlias = Staircase | Bounce | Line | Triangle

BITS = 128
_DIGITS = 12
_METHODS = ("sgd", "clip-sgd")


def decimal_context(upwards: bool, digits: int = _DIGITS) -> Context:
    return Context(digits, ROUND_CEILING if upwards else ROUND_FLOOR, MIN_EMIN, MAX_EMAX)


@dataclass(frozen=True)
class Question:
    """A method, and exact parameters that meet the hypotheses."""

    method: str
    values: Mapping[str, Fraction]

    @classmethod
    def read(cls, name: str, method: str, given: Mapping[str, object]) -> "Question":
        if name != "convex":
            raise unknown_name("class of problems", name, ["convex"])
        if method not in _METHODS:
            raise unknown_name("method", method, _METHODS)
        if method == "sgd" and "threshold" in given:
            raise InputError("plain SGD has no threshold; choose the method clip-sgd, or leave it out")
        formula = find("convex-sharp")
        names = (*formula.parameters, *["threshold"] * (method == "clip-sgd"))
        values = parameters.read(f"worst {name}", names, given)
        evaluate.require(f"worst {name}", formula.hypotheses, values)
        return cls(method, MappingProxyType(values))

    @property
    def setting(self) -> Setting:
        return Setting.scaled(self.values)

    def rounded(self, compute: Callable[[Setting], arb], upwards: bool) -> Decimal:
        """A gap that is computed for G = D = 1, in the question's units."""
        with arb_precision(BITS):
            value = compute(self.setting) * ball(self.values["G"] * self.values["D"])
            if not (value.is_finite() if upwards else value > 0):
                return Decimal("inf" if upwards else 0)
            exact = midpoint(value.upper() if upwards else value.lower())
        context = decimal_context(upwards)
        return context.normalize(context.divide(exact.numerator, exact.denominator))

    def bounds(self) -> dict[str, Decimal]:
        """The theorems' values. The first two are for plain SGD."""
        found = {
            name: self.rounded(partial(closed_forms.declared, name), upwards=True)
            for name in ("convex", "convex-sharp")
        }
        if self.method == "clip-sgd":
            found["convex-sharp-clipped"] = self.rounded(closed_forms.sharp, upwards=True)
        return found


@dataclass(frozen=True)
class Ends:
    """`source` names what gives the upper end. `radial` is its certificate, if it needs one."""

    question: Question
    lower: Decimal
    instance: Instance
    upper: Decimal
    source: str
    radial: Radial | None = None

    @classmethod
    def of(cls, question: Question, instance: Instance) -> "Ends":
        """An instance against the best closed form."""
        sharp = "convex-sharp" if question.method == "sgd" else "convex-sharp-clipped"
        forms = {sharp: closed_forms.sharp, "distance travelled": closed_forms.travel}
        upper, source = min((question.rounded(form, upwards=True), name) for name, form in forms.items())
        return cls(question, question.rounded(instance.gap, upwards=False), instance, upper, source)

    def with_instance(self, instance: Instance) -> "Ends":
        lower = self.question.rounded(instance.gap, upwards=False)
        return replace(self, lower=lower, instance=instance) if lower > self.lower else self

    def with_radial(self, radial: Radial, tick: Callable[[], None]) -> "Ends":
        upper = self.question.rounded(partial(radial.bound, tick=tick), upwards=True)
        return (
            replace(self, upper=upper, source="radial programme", radial=radial)
            if upper < self.upper
            else self
        )

    def over_lower(self, value: Decimal) -> Decimal:
        """The most by which this upper bound can exceed the worst case, as a factor."""
        if not self.lower:
            return Decimal("inf" if value else 1)
        context = decimal_context(upwards=True)
        return context.normalize(context.divide(value, self.lower))

    @property
    def ratio(self) -> Decimal:
        return self.over_lower(self.upper)
