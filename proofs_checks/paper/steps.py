"""Steps that bound the sums in a bound, for the `by` of a statement that defines the step sizes `eta(t)`."""

from proofs_checks.checking.lines import Citation
from proofs_checks.lemmas import power_sums

_STEPS = "sum(eta(t), t, 1, T)"
_POWERS = "sum(eta(t)**p, t, 1, T)"

CONSTANT: tuple[str | Citation, ...] = (
    power_sums.constant.at(c="eta(1)"),
    power_sums.constant.at(c="eta(1)**p"),
    f"{_STEPS} == T*eta(1) and {_POWERS} == T*eta(1)**p",
)


def decaying(decay: str) -> tuple[str | Citation, ...]:
    """For steps that decay as t**-decay, no faster than t**(-1/p)."""
    return (
        f"{_STEPS} == eta(1)*sum(t**(-{decay}), t, 1, T)",
        f"{_POWERS} == eta(1)**p*sum(t**(-p*{decay}), t, 1, T)",
        power_sums.at_least.at(r=decay),
        f"{_STEPS} >= eta(1)*T**(1 - {decay})",
        power_sums.with_logarithm.at(r=f"p*{decay}"),
        f"{_POWERS} <= eta(1)**p*T**(1 - p*{decay})*(1 + log(T))",
    )
