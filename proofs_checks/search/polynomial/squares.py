"""Sums of squares: a semidefinite program finds them in floating point, and rounding makes them exact.

A sum of squares of combinations of some basis polynomials is a positive semidefinite matrix. A matrix that is
definite stays so under rounding. Where the target has zeros no solution is definite, so the basis is cut down
to the range of the solution, which is guessed as a rational subspace, and the program is solved again.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat
from scipy.linalg import qr
from scipy.sparse import csc_array, eye_array, hstack, vstack

from proofs_checks.search.forms.samples import Array, as_float
from proofs_checks.search.polynomial.ring import Polynomial, Powers, terms_of

MOST_REDUCTIONS = 5
DEFINITE, INFEASIBLE = 2e-7, -1e-6  # for the least eigenvalue, with the target's largest coefficient 1
# Pairs of a weight and a polynomial to be squared.
Squares = list[tuple[fmpq, Polynomial]]


@dataclass(frozen=True)
class Block:
    """A multiplier that is not negative, to be multiplied by squares of combinations of the basis."""

    multiplier: Polynomial
    basis: Sequence[Polynomial]

    @property
    def entries(self) -> list[tuple[int, int]]:
        """The matrix's upper triangle by columns, as the solver takes it."""
        return [(i, j) for j in range(len(self.basis)) for i in range(j + 1)]

    def columns(self) -> list[Polynomial]:
        return [
            (1 if i == j else 2) * self.multiplier * self.basis[i] * self.basis[j] for i, j in self.entries
        ]


def work(blocks: Sequence[Block]) -> int:
    """Roughly the operations in one step of the solver."""
    return sum((len(block.basis) ** 2 // 2) ** 3 for block in blocks)


def without_idle(target: Polynomial, blocks: Sequence[Block], zeros: Sequence[Polynomial]) -> list[Block]:
    """Without each basis polynomial whose square has a monomial that nothing could cancel."""
    free = {powers for polynomial in (target, *zeros) for powers in terms_of(polynomial)}
    holders: dict[Powers, list[tuple[int, int, int, bool]]] = defaultdict(list)
    for k, block in enumerate(blocks):
        for (i, j), column in zip(block.entries, block.columns(), strict=True):
            for powers, c in column.terms():
                holders[powers].append((k, i, j, c > 0))
    idle: set[tuple[int, int]] = set()
    before = -1
    while len(idle) > before:
        before = len(idle)
        for entries in (entries for powers, entries in holders.items() if powers not in free):
            entries[:] = [(k, i, j, s) for k, i, j, s in entries if (k, i) not in idle and (k, j) not in idle]
            if all(i == j and is_positive == entries[0][3] for _, i, j, is_positive in entries):
                idle.update((k, i) for k, i, _, _ in entries)
    return [
        Block(block.multiplier, [b for i, b in enumerate(block.basis) if (k, i) not in idle])
        for k, block in enumerate(blocks)
    ]


def as_squares(
    target: Polynomial, blocks: Sequence[Block], zeros: Sequence[Polynomial], tick: Callable[[], None]
) -> tuple[list[Squares], list[fmpq]] | None:
    """Squares for each block and a weight for each of `zeros`, which add up to the target exactly."""
    scale = max(map(abs, target.coeffs()))
    for _ in range(MOST_REDUCTIONS):
        tick()
        program = _Program(target / scale, blocks, zeros)
        least, values = program.solve()
        if not least > INFEASIBLE:
            return None
        if least > DEFINITE:
            if (exact := program.rounded(values, least)) is None:
                return None
            squares, weights = exact
            return [[(scale * c, q) for c, q in block] for block in squares], [scale * c for c in weights]
        smaller = [_on_range(*pair) for pair in zip(blocks, program.matrices(values), strict=True)]
        if [len(block.basis) for block in smaller] == [len(block.basis) for block in blocks]:
            return None
        blocks = smaller
    return None


class _Program:
    """Its unknowns are the entries of each block's matrix, and then the weights of the zeros."""

    def __init__(self, target: Polynomial, blocks: Sequence[Block], zeros: Sequence[Polynomial]) -> None:
        self.blocks = blocks
        self.entries = [entry for block in blocks for entry in block.entries]
        columns = [*(column for block in blocks for column in block.columns()), *zeros, target]
        self.columns = [terms_of(column) for column in columns]
        self.rows = {m: i for i, m in enumerate(dict.fromkeys(m for column in self.columns for m in column))}
        self.floats = np.zeros((len(self.rows), len(columns)))
        for j, column in enumerate(self.columns):
            self.floats[[self.rows[m] for m in column], j] = [as_float(c) for c in column.values()]

    def solve(self) -> tuple[float, Array]:
        """The largest t up to 1 for which all matrices can have no eigenvalue below t, and the unknowns."""
        size, count = len(self.entries), len(self.columns) - 1
        if size == 0:
            return 1.0, np.zeros(count)
        # The rows are the equations, t <= 1, and each matrix less t times the identity.
        is_diagonal = np.array([[i == j] for i, j in self.entries], dtype=float)
        rows = [
            hstack([csc_array(self.floats[:, :-1]), csc_array((len(self.rows), 1))]),
            csc_array(np.eye(1, count + 1, count)),
            hstack(
                [eye_array(size, count).multiply(np.where(is_diagonal, -1, -sqrt(2))), csc_array(is_diagonal)]
            ),
        ]
        limits = np.concatenate([self.floats[:, -1], [1], np.zeros(size)])
        cones = [clarabel.ZeroConeT(len(self.rows)), clarabel.NonnegativeConeT(1)]
        cones += [clarabel.PSDTriangleConeT(len(block.basis)) for block in self.blocks if block.basis]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_threads, settings.max_iter = False, 1, 40
        settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
        cost, matrix = -np.eye(1, count + 1, count)[0], csc_array(vstack(rows))
        quadratic = csc_array((count + 1, count + 1))
        solution = clarabel.DefaultSolver(quadratic, cost, matrix, limits, cones, settings).solve()
        values = np.array(solution.x)
        is_met = abs(self.floats[:, :-1] @ values[:-1] - self.floats[:, -1]).max() < 1e-6
        return (values[-1] if is_met else -np.inf), values[:-1]

    def matrices(self, values: Sequence[object] | Array) -> list[Array]:
        """Of floats or of exact numbers, as the values are."""
        left, found = iter(values), []
        for block in self.blocks:
            found.append(np.empty((len(block.basis),) * 2, dtype=np.asarray(values).dtype))
            for i, j in block.entries:
                found[-1][i, j] = found[-1][j, i] = next(left)
        return found

    def rounded(self, values: Array, least: float) -> tuple[list[Squares], list[fmpq]] | None:
        """Round most unknowns, as coarsely as will do, and solve the equations exactly for the others."""
        order = [int(j) for j in qr(self.floats[:, :-1], mode="r", pivoting=True)[1]]
        equations = [[self.columns[j].get(m, 0) for j in (*order, -1)] for m in self.rows]
        reduced, rank = fmpq_mat(equations).rref()
        lines = reduced.tolist()[:rank]
        pivots = [next(k for k, c in enumerate(line) if c != 0) for line in lines]
        if len(order) in pivots:
            return None
        for fineness in (1, 16, 1024):
            unit = fineness * 2 ** int(1 - np.log2(least))
            guess = [fmpq(round(values[j] * unit), unit) for j in order]
            errors = reduced * fmpq_mat([[c] for c in (*guess, -1)])
            for i, pivot in enumerate(pivots):
                guess[pivot] -= errors[i, 0]
            exact = [c for _, c in sorted(zip(order, guess, strict=True))]
            found = [_decomposed(*pair) for pair in zip(self.blocks, self.matrices(exact), strict=True)]
            if all(squares is not None for squares in found):
                return [squares or [] for squares in found], exact[len(self.entries) :]
        return None


def _decomposed(block: Block, matrix: Array) -> Squares | None:
    """Completes one square after another. None unless the matrix is positive definite."""
    squares = []
    for i in range(len(matrix)):
        if (pivot := matrix[i, i]) <= 0:
            return None
        row = matrix[i] / pivot
        squares.append((pivot, sum(c * b for c, b in zip(row, block.basis, strict=True))))
        matrix = matrix - np.outer(matrix[i], row)
    return squares


def _on_range(block: Block, matrix: Array) -> Block:
    """With a basis for the range of the matrix, in which each entry is the simplest fraction nearby."""
    if not block.basis:
        return block
    sizes, vectors = np.linalg.eigh(matrix)
    # The eigenvalues that count as 0 end at the widest gap that starts at a small one.
    ladder = np.concatenate([[1e-9], np.maximum(sizes, 1e-9), [1]])
    nullity = int(np.where(ladder[:-1] < 1e-4, ladder[1:] / ladder[:-1], 0).argmax())
    if nullity in (0, len(sizes)):
        return Block(block.multiplier, [] if nullity else block.basis)
    spanning = vectors[:, nullity:].T
    leading = qr(spanning, mode="r", pivoting=True)[1][: len(spanning)]
    error = min(10 * sqrt(ladder[nullity] / ladder[nullity + 1]), 0.01)
    rows = np.linalg.solve(spanning[:, leading], spanning)
    basis = [sum(_simplest(c, error) * b for c, b in zip(row, block.basis, strict=True)) for row in rows]
    return Block(block.multiplier, basis)


def _simplest(x: float, error: float) -> fmpq:
    fractions = (Fraction(x).limit_denominator(2**k) for k in range(60))
    return fmpq(*next(q for q in fractions if abs(q - x) <= error).as_integer_ratio())
