"""Arb and mpmath each keep one precision for the whole process, so threads must take turns to change it."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

import flint
import mpmath

_TURN = RLock()


@contextmanager
def arb_precision(bits: int) -> Iterator[None]:
    with _TURN, flint.ctx.workprec(bits):
        yield


@contextmanager
def mpmath_precision(bits: int) -> Iterator[None]:
    with _TURN, mpmath.workprec(bits):
        yield
