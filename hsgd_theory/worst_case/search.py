"""Narrows a bracket: the closed forms first, then the searches, for as long as there is time."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import islice

from threadpoolctl import threadpool_limits

from hsgd_theory.precision import arb_precision
from hsgd_theory.worst_case.ends import BITS, Ends, Instance, Question
from hsgd_theory.worst_case.lower import bounce, instance_search, staircase
from hsgd_theory.worst_case.lower.line import Line
from hsgd_theory.worst_case.setting import Rejected, Setting
from hsgd_theory.worst_case.upper import radial_search
from hsgd_theory.worst_case.upper.radial import Radial

# The number of cells that the searches work with.
FINE, COARSE = 112, 48
_MAX_STEPS = 256
_TIGHT = Decimal("1.0001")


class _TimeIsUp(Exception):
    pass


def narrowed(
    question: Question, cells: int, deadline: float, progress: Callable[[float], None]
) -> tuple[Ends, str]:
    """The best ends by `deadline` on the monotonic clock, and why the search fell short, if it did.

    `progress` gets shares of the work that add up to 1.
    """
    setting, ends, done = question.setting, _closed_forms(question), 0.0

    def tick() -> None:
        nonlocal done
        if time.monotonic() >= deadline:
            raise _TimeIsUp
        # The searches sweep over the steps about 20 times, and as often again for a start within the set.
        share = min(0.99 - done, 1 / ((20 if setting.R == 1 else 36) * setting.T))
        done += share
        progress(share)

    try:
        if ends.ratio <= _TIGHT:
            return ends, ""
        if setting.T > _MAX_STEPS:
            return ends, f"Beyond T = {_MAX_STEPS} only the closed forms are used."
        if not Fraction(1, 10**20) <= setting.eta <= 10**4:
            return ends, "With eta G/D outside [1e-20, 1e4] only the closed forms are used."
        with threadpool_limits(1):  # The matrices are tiny, and more threads only wait for each other.
            for found in _findings(setting, cells, tick):
                # A search works in doubles, and may propose what its checker cannot confirm.
                with suppress(Rejected):
                    ends = (
                        ends.with_radial(found, tick)
                        if isinstance(found, Radial)
                        else ends.with_instance(found)
                    )
        return ends, ""
    except _TimeIsUp:
        return ends, "The time ran out, so this is the best bracket so far."
    finally:
        progress(1 - done)


def _closed_forms(question: Question) -> Ends:
    setting = question.setting
    with arb_precision(BITS):
        first, *others = staircase.candidates(setting)
        bounces = bounce.candidates(setting)
    slides: list[Instance] = [Line(Fraction(1), setting.R, cells=1, start=1)] if setting.R else []
    return reduce(Ends.with_instance, [*others, *slides, *bounces], Ends.of(question, first))


def _findings(setting: Setting, cells: int, tick: Callable[[], None]) -> Iterator[Instance | Radial]:
    """Both ends get a quick attempt before either gets a slow one."""
    lines = instance_search.lines(setting, cells, tick)
    yield from islice(lines, 1)
    yield radial_search.search(setting, COARSE, tick)
    yield from lines
    # A start that the steps dwarf is as good as the minimiser itself.
    if setting.eta / 1000 < setting.R < 1:
        yield from instance_search.triangles(setting, cells, tick)
    if cells > COARSE:
        yield radial_search.search(setting, cells, tick)
