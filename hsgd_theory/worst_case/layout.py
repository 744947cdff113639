"""A line or a triangle in doubles, as a set, a function and an oracle that a simulator can run."""

from dataclasses import dataclass

import numpy as np

from hsgd_theory.precision import arb_precision
from hsgd_theory.worst_case.ends import BITS
from hsgd_theory.worst_case.lower.line import Line
from hsgd_theory.worst_case.lower.triangle import Triangle
from hsgd_theory.worst_case.setting import Floats, Setting, ball


@dataclass(frozen=True, eq=False)
class Layout:
    """A problem in the plane with G = D = 1. A law has a row for each atom: its chance, then the gradient.

    Attributes:
        corners: Those of the set, anticlockwise from the minimiser.
        pieces: F is the largest of the linear functions with these gradients.
        steps: For each step, the law at a start beside the line, and the laws along the line with their
            places, in order. The last entry has no noise, and stands for every later step.
    """

    corners: Floats
    start: Floats
    pieces: Floats
    steps: list[tuple[Floats, list[tuple[float, Floats]]]]


def of(instance: Line | Triangle, setting: Setting) -> Layout:
    with arb_precision(BITS):
        return _triangle(instance, setting) if isinstance(instance, Triangle) else _line(instance, setting, 0)


def _line(line: Line, setting: Setting, tilt: float) -> Layout:
    slope, spacing = float(line.slope), float(line.spacing)
    length, quiet = line.cells * spacing, np.array([[1, slope, 0]])
    corners, pieces, steps = [(0.0, 0.0), (length, 0.0)], [(slope, 0.0), (-1.0, 0.0)], []
    for t, laws in enumerate((*line.laws, {}), 1):
        unit, along = setting.step(t) / ball(line.spacing), {}
        for point, law in laws.items():
            moves = np.array(law.moves, float)
            gradients = np.column_stack([moves, tilt * np.maximum(moves - point, 0)]) / float(unit)
            along[point] = np.column_stack(
                [[float(each) for each in line.chances(t, point, unit)], gradients]
            )
        if t == len(line.laws) and line.swerves:
            lift = float(ball(1 - line.slope**2).sqrt())
            along |= {point: np.array([[1, slope if point else -slope, -lift]]) for point in line.swerves}
            reached = [tuple(map(float, line.swerve(point, setting.step(t)))) for point in line.swerves]
            corners += [(x, y) for x, y in (max(reached), min(reached))]
            pieces.append((slope, lift))
        if not any(along):
            along[line.cells] = quiet
        pieces += [law[:, 0] @ law[:, 1:] for law in along.values()]
        steps.append((quiet, [(point * spacing, along[point]) for point in sorted(along)]))
    start = np.array([line.start * spacing, 0])
    return Layout(np.array([*dict.fromkeys(corners)]), start, np.array(pieces), steps)


def _triangle(triangle: Triangle, setting: Setting) -> Layout:
    line, start, laws = (
        _line(triangle.line, setting, float(triangle.tilt)),
        np.array(triangle.start, float),
        [],
    )
    for t, law in enumerate(triangle.laws, 1):
        step = setting.step(t)
        gradients = np.array([triangle.move(leap) for leap in law.moves], float) / float(step)
        laws.append(np.column_stack([[float(each) for each in triangle.chances(t, step)], gradients]))
    means = [law[:, 0] @ law[:, 1:] for law in laws]
    laws += [np.array([[1, *means[0]]])] * (len(line.steps) - len(laws))
    steps = [(law, along) for law, (_, along) in zip(laws, line.steps, strict=True)]
    pieces = np.vstack([line.pieces, *means, *np.array(triangle.pieces, float)])
    return Layout(np.vstack([line.corners, start]), start, pieces, steps)
