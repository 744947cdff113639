"""Nelder and Mead's local search. SciPy's cannot be paused, and margins here do not fit a double."""

from collections.abc import Generator, Sequence

from flint import arb

Score = tuple[int, arb]  # compared in this order; lower is better
Vertex = tuple[Score, list[float]]


def descend(start: Sequence[float], step: float) -> Generator[list[float], Score, None]:
    """Yields points and is sent their scores. It yields [] when no progress is left that could reach 0."""
    simplex: list[Vertex] = []
    for axis in range(-1, len(start)):
        point = [x + step * (i == axis) for i, x in enumerate(start)]
        simplex.append(((yield point), point))
    while True:
        simplex.sort(key=lambda vertex: vertex[0])
        (best, origin), (worst, farthest) = simplex[0], simplex[-1]
        size = max((abs(x - y) for _, p in simplex for x, y in zip(p, origin, strict=True)), default=0)
        settled = best[0] == worst[0] and (worst[1] - best[1]) * 1000 < best[1]
        if size < 1e-14 or (size < 0.03 and (settled or best == worst)):
            yield []
            return
        centre = [sum(column) / len(start) for column in zip(*(p for _, p in simplex[:-1]), strict=True)]
        reflected = _along(centre, farthest, -1)
        vertex = ((yield reflected), reflected)
        if vertex[0] < best:
            expanded = _along(centre, farthest, -2.5)
            vertex = min(vertex, ((yield expanded), expanded), key=lambda vertex: vertex[0])
        elif not vertex[0] < simplex[-2][0]:
            bar = min(vertex[0], worst)
            contracted = _along(centre, farthest, -0.5 if vertex[0] < worst else 0.5)
            vertex = ((yield contracted), contracted)
            if not vertex[0] < bar:
                for i in range(1, len(simplex)):
                    point = _along(origin, simplex[i][1], 0.5)
                    simplex[i] = ((yield point), point)
                continue
        simplex[-1] = vertex


def _along(origin: list[float], point: list[float], factor: float) -> list[float]:
    return [x + factor * (y - x) for x, y in zip(origin, point, strict=True)]
