"""Sums too long to add term by term: Taylor's theorem on blocks of indices."""

from collections.abc import Callable

from flint import arb, arb_series, ctx

from proofs_checks.kernel.arithmetic import Undecided
from proofs_checks.kernel.taylor import Constants, Expansion, up_to_order
from proofs_checks.language.terms import Term

SHORT = 32  # a block of no more terms is added term by term
MAX_BLOCKS = 8000


def long_sum(term: Term, first: int, last: int, summand: Callable[[int], arb], constant: Constants) -> arb:
    """`summand` encloses the body of the sum at an index, `constant` a subterm that is free of the index."""
    total, pending = arb(0), [(first, last)]
    scale = abs(summand(first)) + abs(summand(last))
    for _ in range(MAX_BLOCKS):
        low, high = pending.pop()
        middle = (low + high) // 2
        if high - low < SHORT:
            total += sum(map(summand, range(low, high + 1)))
        elif (block := _block(term, middle, middle - low, summand, constant, scale)) is not None:
            total += block + (summand(high) if (high - low) % 2 else 0)
        else:
            pending += [(middle + 1, high), (low, middle)]
        if not pending:
            return total
    raise Undecided


def _block(
    term: Term, centre: int, reach: int, summand: Callable[[int], arb], constant: Constants, scale: arb
) -> arb | None:
    """The sum over |index - centre| <= reach, or None if the body is too rough there."""
    index, body, *_ = term.args
    order = min(ctx.prec // 4, 64)
    count = 2 * reach + 1

    def expansion(at: arb) -> arb_series:
        with up_to_order(order):
            return Expansion({index: arb_series([at, 1])}, constant).of(body)

    try:
        remainder = expansion(arb(centre, reach))[order] * arb(reach) ** order * count * arb(0, 1)
        if not abs(remainder) <= (scale + abs(summand(centre)) * count).abs_upper() / 4**order:
            return None
        near = expansion(arb(centre))
    except Undecided:
        return None
    # The sum of k**j over |k| <= reach is 2 B_(j+1)(reach + 1)/(j + 1) for even j, and 0 for odd j.
    return remainder + sum(
        near[j] * 2 * arb(reach + 1).bernoulli_poly(j + 1) / (j + 1) for j in range(0, order, 2)
    )
