"""Reading a name from a fixed list."""

from collections.abc import Iterable

from hsgd_theory.errors import unknown_name


def choose(kind: str, name: object, choices: Iterable[str]) -> str:
    if not isinstance(name, str) or name not in choices:
        raise unknown_name(kind, name, choices)
    return name
