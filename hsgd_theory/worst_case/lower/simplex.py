"""The best law for a reward, given its mean and a bound on its moment. Nothing here is trusted.

This is a linear programme with three rows (mass, mean and moment), so three atoms suffice. The searches solve
thousands of them, which is only fast enough if one simplex method runs on all at once.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hsgd_theory.worst_case.lower.laws import Law, Move
from hsgd_theory.worst_case.setting import Floats, Integers

MOMENT = 1 - 1e-7  # Leaves room for rounding.
_MOST_PIVOTS = 40


class Laws(NamedTuple):
    """For each problem, three atoms and their chances."""

    atoms: Integers
    chances: Floats

    def of_atoms(self, table: np.ndarray) -> np.ndarray:
        return np.take_along_axis(table, self.atoms, 1)

    def law(self, problem: int, move: Callable[[int], Move], left_out: int = 2) -> Law[Move]:
        """The likeliest moves go last, where rounding cannot make their chances negative."""
        chances = self.chances[problem]
        order = [index for index in np.argsort(chances) if chances[index] > 1e-14]
        moves = tuple(move(atom) for atom in self.atoms[problem, order].tolist())
        return Law(moves, tuple(chances[order[:-left_out]].tolist()))


def best_laws(rewards: Floats, values: Floats, moments: Floats, mean: Floats, first: Integers) -> Laws:
    """Each row is a problem and each column an atom. `first` has two atoms that make a feasible law.

    An atom whose reward is minus infinity is never chosen.
    """
    problems, count = rewards.shape
    # One more column stands for the moment that is not used.
    columns = np.zeros((problems, 3, count + 1))
    columns[:, 0, :count], columns[:, 1, :count], columns[:, 2, :count] = 1, values, moments
    columns[:, 2, count] = 1
    rewards = np.column_stack([rewards / max(rewards.max(), 1e-300), np.zeros(problems)])
    wanted = np.column_stack([np.ones(problems), mean, np.full(problems, MOMENT)])
    basis, chances = np.column_stack([first, np.full(problems, count)]), np.zeros((problems, 3))
    active = np.arange(problems)
    for pivot in range(_MOST_PIVOTS + 1):
        inverse = np.linalg.inv(columns[active[:, None], :, basis[active]].transpose(0, 2, 1))
        chances[active] = (inverse @ wanted[active, :, None])[..., 0]
        prices = rewards[active[:, None], basis[active]][:, None] @ inverse
        profits = rewards[active] - (prices @ columns[active])[:, 0]
        improving = profits.max(axis=1) > 1e-7
        if pivot == _MOST_PIVOTS or not improving.any():
            break
        active, entering = active[improving], profits.argmax(axis=1)[improving]
        direction = (inverse[improving] @ columns[active, :, entering][..., None])[..., 0]
        room = np.where(direction > 1e-10, chances[active] / np.maximum(direction, 1e-10), np.inf)
        basis[active, room.argmin(axis=1)] = entering
    is_atom = basis < count
    return Laws(np.where(is_atom, basis, first[:, :1]), np.where(is_atom, chances, 0))
