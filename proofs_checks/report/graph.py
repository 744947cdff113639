"""Which claim uses which, as a railway map: a row for each claim, and a line to those that use it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from proofs_checks.checking.results import Result


@dataclass(frozen=True)
class Station:
    """A claim's row, the rows of the claims that use it, and the lane of the line that runs down to them."""

    id: str
    row: int
    users: tuple[int, ...]
    lane: int


def maps(results: Sequence[Result]) -> list[list[Station]]:
    """A map for each connected group of claims, the largest first.

    A repair on a map brings its errata. A use that follows from two others gets no line of its own.
    """
    uses = {result.id: result.uses for result in results if result.uses}
    mapped = set(uses).union(*uses.values())
    for result in results:
        if result.repair is not None and result.repair in mapped:
            uses[result.repair] = (*uses.get(result.repair, ()), result.id)
    bases = _bases(uses)
    direct = {
        name: tuple(each for each in used if not any(each in bases[other] for other in used))
        for name, used in uses.items()
    }
    groups: list[set[str]] = []
    for name, used in uses.items():
        touched = [group for group in groups if not group.isdisjoint((name, *used))]
        groups = [group for group in groups if group not in touched] + [{name, *used}.union(*touched)]
    laid_out = (_stations([name for name in bases if name in group], direct) for group in groups)
    return sorted(laid_out, key=len, reverse=True)


def _bases(uses: dict[str, tuple[str, ...]]) -> dict[str, set[str]]:
    """All that each claim rests on, in depth-first order, which keeps a claim near its first user."""
    bases: dict[str, set[str]] = {}

    def visit(name: str) -> set[str]:
        if name not in bases:
            bases[name] = set(uses.get(name, ())).union(*map(visit, uses.get(name, ())))
        return bases[name]

    used = set().union(*uses.values())
    for name in uses:
        if name not in used:
            visit(name)
    return bases


def _stations(names: list[str], uses: dict[str, tuple[str, ...]]) -> list[Station]:
    users = [tuple(row for row, user in enumerate(names) if name in uses.get(user, ())) for name in names]
    spans = {row: set(range(row, max(rows, default=row))) for row, rows in enumerate(users)}
    lanes: dict[int, int] = {}
    # Short lines take the inner lanes, so that few lines cross.
    for row in sorted(spans, key=lambda row: len(spans[row])):
        taken = {lane for other, lane in lanes.items() if spans[other] & spans[row]}
        lanes[row] = next(lane for lane in count() if lane not in taken)
    return [Station(name, row, users[row], lanes[row]) for row, name in enumerate(names)]
