import math
from functools import cache

import pytest

from hsgd_theory.worst_case import search
from hsgd_theory.worst_case.bracket import Bracket
from hsgd_theory.worst_case.ends import Question

# Small cells that between them give every kind of instance.
CELLS = {
    "line": dict(p=1.5, G=1, D=1, R=1, T=4, eta=0.39685, decay=0),
    "triangle": dict(p=1.2, G=2, D=10, R=1, T=5, eta=0.25, decay=0.5),
    "clipped": dict(p=1.5, G=3, D=2, R=2, T=4, eta=0.2, decay=0.25, threshold=2),
}


@cache
def _bracket(cell):
    question = Question.read("convex", "clip-sgd" if "threshold" in CELLS[cell] else "sgd", CELLS[cell])
    return Bracket(*search.narrowed(question, search.COARSE, math.inf, lambda share: None))


@pytest.fixture
def found():
    """The bracket of a cell, from the coarse search."""
    return _bracket
