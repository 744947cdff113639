"""The least integer that passes a test, in a few dozen evaluations even if it has thousands of digits."""

from bisect import bisect_left
from collections.abc import Callable

import sympy
from flint import arb

from hsgd_theory.balls import Values
from hsgd_theory.errors import InputError
from hsgd_theory.evaluate import difference
from hsgd_theory.parameters import MAX_COUNT_DIGITS, target
from hsgd_theory.precision import arb_precision

MAX_COUNT = 10**MAX_COUNT_DIGITS - 1
GUARD_BITS = 192


def least(excess: Callable[[int, int], arb], limit: int) -> int | None:
    """The least n in 1..limit with excess(n, precision) <= 0, for a smooth excess that changes sign once."""
    lengths = range(limit.bit_length() + 1)
    length = bisect_left(lengths, True, key=lambda bits: excess(min(2**bits, limit), 0) <= 0)
    if length not in lengths:
        return None
    low, high = 2**length // 2, min(2**length, limit)
    if high - low <= 1:
        return high

    # The secant method, kept inside the bracket. The number of correct digits grows by half at each step.
    precision = length + GUARD_BITS
    (a, at_a), (b, at_b) = ((n, excess(n, precision).mid()) for n in (low, high))
    while high - low > 1:
        with arb_precision(precision):
            shift = (at_b * (a - b) / (at_b - at_a)).mid()
            guess = b + int(shift.ceil().unique_fmpz()) if shift.is_finite() else None
        if guess is None or not low <= guess <= high + 1:
            guess = (low + high) // 2
        a, at_a, b = b, at_b, min(max(guess, low + 1), high - 1)
        at_b = excess(b, precision).mid()
        low, high = (low, b) if at_b <= 0 else (b, high)
    return high


def least_count(
    symbol: sympy.Symbol, left: sympy.Expr, right: sympy.Expr, values: Values, limit: int = MAX_COUNT
) -> int:
    """The least value of the integer `symbol` with left <= right."""
    found = least(lambda n, precision: difference(left, right, {**values, symbol.name: n}, precision), limit)
    if found is None:
        raise InputError(
            f"the plan needs a {symbol} of over {MAX_COUNT_DIGITS:,} digits, the limit; "
            f"raise the {target}, move p and decay away from 1, or leave B and the threshold to the plan"
        )
    return found
