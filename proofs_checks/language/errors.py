"""The root of the checker's exceptions, and the fault at a place in a text."""

import re
from typing import TypeVar

T = TypeVar("T")


class ClaimError(ValueError):
    """A claim, proof or certificate is malformed. The message names the cause."""


class Misreading(Exception):
    """A fault at a place in the text being read."""

    def __init__(self, position: int, message: str) -> None:
        self.position, self.message = position, message

    def within(self, text: str) -> ClaimError:
        start = max(0, self.position - 50)
        line = re.sub(r"\s", " ", text[start : self.position + 40])
        pointer = " " * (self.position - start) + "^"
        return ClaimError(f"column {self.position + 1}: {self.message}\n  {line}\n  {pointer}")


def certain(value: T | None) -> T:
    """A value that only a bug could leave out. Unlike `assert`, this check also runs under `python -O`."""
    if value is None:
        raise TypeError("a value is missing")
    return value
