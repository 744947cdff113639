"""Prove or refute inequalities. Each name is imported at its first use, since pytest loads this package."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from proofs_checks.checking.api import assert_claim, check, check_file, replay
    from proofs_checks.checking.lines import Line
    from proofs_checks.checking.proofs import Proof
    from proofs_checks.checking.results import Result, Verdict
    from proofs_checks.language.errors import ClaimError

__all__ = [
    "ClaimError",
    "Line",
    "Proof",
    "Result",
    "Verdict",
    "assert_claim",
    "check",
    "check_file",
    "replay",
]

_HOMES = {
    **dict.fromkeys(("assert_claim", "check", "check_file", "replay"), "checking.api"),
    **dict.fromkeys(("Result", "Verdict"), "checking.results"),
    "Line": "checking.lines",
    "Proof": "checking.proofs",
    "ClaimError": "language.errors",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
