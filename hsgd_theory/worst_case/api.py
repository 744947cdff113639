"""`worst` and `check_worst`. They import the rest when called, since it needs NumPy and SciPy."""

import time
from collections.abc import Callable
from fractions import Fraction
from os import PathLike
from typing import TYPE_CHECKING

from hsgd_theory.parameters import NON_NEGATIVE, Parameter

if TYPE_CHECKING:
    from hsgd_theory.worst_case.bracket import Bracket

TIMEOUT = Parameter("timeout", "the seconds that the search may take", NON_NEGATIVE)


def worst(
    name: str,
    /,
    *,
    method: str = "sgd",
    timeout: float = 120,
    progress: Callable[[float], None] = lambda share: None,
    **parameters: object,
) -> "Bracket":
    """Bracket the largest expected gap of the step-weighted average, over all problems of a class.

    Args:
        name: The class of problems, "convex".
        method: "sgd", or "clip-sgd" with the thresholds threshold * t**decay. Both project.
        timeout: After so many seconds the best bracket so far is returned. With 0 it is the closed forms'.
        progress: Is called with shares of the work, which add up to 1.
        parameters: p, G, D, R, T, eta and decay, and for Clip-SGD threshold.

    >>> bracket = worst("convex", p=2, G=1, D=1, R=1, T=16, eta=0.25, decay=0)
    >>> float(bracket.lower), float(bracket.upper)
    (0.25, 0.25)
    """
    from hsgd_theory.worst_case import search
    from hsgd_theory.worst_case.bracket import Bracket
    from hsgd_theory.worst_case.ends import Question

    question = Question.read(name, method, parameters)
    deadline = time.monotonic() + float(min(TIMEOUT.read(timeout), Fraction(10**9)))
    return Bracket(*search.narrowed(question, search.FINE, deadline, progress))


def check_worst(
    path: str | PathLike[str], progress: Callable[[float], None] = lambda share: None
) -> "Bracket":
    """Confirm a saved bracket without searching. Raises `InputError` if it claims more than it shows."""
    from hsgd_theory.worst_case import files
    from hsgd_theory.worst_case.bracket import Bracket

    return Bracket(files.checked(path, progress))
