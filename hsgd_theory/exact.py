"""Numbers as people type them, read exactly and written back."""

import math
import re
import sys
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from numbers import Rational

from hsgd_theory.errors import InputError

MAX_DIGITS = 10_000

_FACTOR = re.compile(
    r"""(?P<operator>[*/]) \s*
        (?P<base> (?:\d[\d_]*\.?\d* | \.\d+) (?:[eE](?P<scale>[+-]?\d+))? ) \s*
        (?: (?:\^|\*\*) \s* (?P<open>\()? (?P<power>[+-]?\d+) (?(open)\)) \s* )?""",
    re.VERBOSE | re.ASCII,
)
_TYPOGRAPHY = str.maketrans("−×·", "-**")


def exact(name: str, value: object) -> Fraction:
    """The exact value of `1.5`, `3/2`, `1e12`, `2*10^100`, or a Python, NumPy or SymPy number.

    A float stands for the decimal that it prints as: 0.1 is 1/10. `name` is for the error message.
    """
    if isinstance(value, Rational) and not isinstance(value, bool):
        number = Fraction(int(value.numerator), int(value.denominator))
    else:
        number = _parse(name, str(value))
    _limit(name, _digits(number))
    return number


def _parse(name: str, typed: str) -> Fraction:
    _limit(name, len(typed) / 2)
    text = typed.translate(_TYPOGRAPHY).strip()
    number = Fraction(-1 if text.startswith("-") else 1)
    rest = "*" + (text[1:] if text.startswith(("+", "-")) else text)
    while rest:
        factor = _FACTOR.match(rest)
        if factor is None:
            raise InputError(
                f"{name} = {typed[:40]!r} is not a finite number; write one like 1.5, 3/2, 1e12 or 10^100"
            )
        scale, power = float(factor["scale"] or 0), float(factor["power"] or 1)
        _limit(name, abs(scale))
        base = Fraction(Decimal(factor["base"]))
        _limit(name, _digits(number))
        _limit(name, max(_digits(base), 0.3) * abs(power))
        signed_power = int(power) if factor["operator"] == "*" else -int(power)
        if base == 0 and signed_power <= 0:
            raise InputError(f"{name} = {typed[:40]!r} has no value; write a finite number")
        number *= base**signed_power
        rest = rest[factor.end() :]
    return number


def _digits(number: Fraction) -> float:
    return math.log10(max(abs(number.numerator), number.denominator))


def _limit(name: str, digits: float) -> None:
    if digits > MAX_DIGITS:
        raise InputError(f"{name} is too long to write out; numbers may have up to {MAX_DIGITS:,} digits")


def rounded(number: Fraction, digits: int) -> Decimal:
    """The nearest decimal with so many significant digits, without trailing zeros."""
    context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
    return context.normalize(context.divide(number.numerator, number.denominator))


def exact_text(number: Fraction) -> str:
    """Text that `exact` reads back as the same number: a decimal where there is one, else a fraction."""
    decimal = rounded(number, math.ceil(4 * _digits(number)) + 1)
    if decimal != number:
        return f"{Decimal(number.numerator)}/{Decimal(number.denominator)}"
    return format(decimal, "f" if -6 < decimal.adjusted() < 9 else "e").replace("e+", "e")


def brief(number: Fraction) -> str:
    """The number for a message or a heading: exact if that is short."""
    text = exact_text(number)
    return text if len(text) <= 40 else f"about {exact_text(Fraction(rounded(number, 17)))}"


def double(name: str, value: Fraction) -> float:
    """The nearest double, unless that would turn the number into 0 or infinity."""
    if value and not sys.float_info.min <= abs(value) <= sys.float_info.max:
        raise InputError(
            f"{name} = {brief(value)} is outside the range of a double, 1e-308 to 1e308; rescale"
        )
    return float(value)
