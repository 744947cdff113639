"""Guesses bounds that the recursions of an instance keep for ever. The kernel still has to prove them."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from proofs_checks.language.terms import ONE, SYMBOLS, Term, all_of, apply, equal, substitute, subterms
from proofs_checks.search.engine.paths import Stuck
from proofs_checks.search.instances.batch import Batch, OutOfReach, Value
from proofs_checks.search.instances.equations import moved, shifted
from proofs_checks.search.instances.shapes import Workshop
from proofs_checks.search.instances.sketches import Sketch
from proofs_checks.verify.obligations import FIRST_INDEX, INDEX
from proofs_checks.verify.worlds import arguments

_SAMPLES, _FAR = 600, Fraction(10**6)
_PATHS, _EARLY = 20, 8
_ROUND = {Fraction(n, 4) for n in range(17)} | {Fraction(2**n) for n in range(11)}


@lru_cache(64)
def invariant(
    equations: tuple[Term, ...], wanted: frozenset[str], n: Term, off_zero: bool
) -> tuple[Term, int]:
    """Bounds on the last few terms up to the index n, and how many terms those are. Raises Stuck.

    With `off_zero`, they also say that the wanted terms never vanish, though they may tend to 0.
    """
    heads = {each.args[0].name: each.args[0] for each in equations}
    if any(arguments(head) != (INDEX,) for head in heads.values()):
        raise Stuck
    uses = [part for each in equations for part in subterms(each.args[1]) if part.op in SYMBOLS]
    lags = max((-shifted(arguments(use)[0])[1] for use in uses if use.name in heads), default=1)
    try:
        with np.errstate(all="ignore"):
            box = _box(equations, uses)
            sizes = _sizes(equations, uses, wanted) if off_zero else {}
    except OutOfReach:
        raise Stuck from None
    bounds = []
    for name, (low, high) in box.items():
        if name not in wanted:  # Of the others, the sign is what matters, and all that is cheap to prove.
            low, high = low if low >= 0 else -_FAR, _FAR
        for term in (substitute(heads[name], {INDEX: moved(n, -lag)}) for lag in range(lags)):
            if name not in sizes:
                bounds += [term >= low] * (low > -_FAR) + [term <= high] * (high < _FAR)
            elif (size := sizes[name]) is not None:
                bounds.append(equal(apply("abs", term), size))
            else:
                bounds.append(term > 0 if low >= 0 else term < 0 if high <= 0 else apply("abs", term) > 0)
    if not sizes and all(box[name] == (-_FAR, _FAR) for name in wanted):
        raise Stuck
    return all_of(*bounds), lags


def _sizes(
    equations: Sequence[Term], uses: Sequence[Term], wanted: frozenset[str]
) -> dict[str, Fraction | None]:
    """The one size of a sequence that only changes its sign, as normalised steps do, or None if it varies.

    Raises Stuck if one vanishes within its first steps.
    """
    rng, blank = np.random.default_rng(0), Sketch({}, (ONE,), Workshop(()), range(0))
    runs: dict[str, list[Value]] = {each.args[0].name: [] for each in equations}
    for step, index in enumerate(range(FIRST_INDEX, _EARLY)):
        values: dict[Term, Value] = {INDEX: np.full(_PATHS, float(index))}
        for use in uses:
            at = step + shifted(arguments(use)[0])[1]
            is_known = 0 <= at < len(runs.get(use.name, ()))
            values[use] = runs[use.name][at] if is_known else rng.integers(1, 5, _PATHS) * 1.0
        batch = Batch(blank, values)
        for head, body in (each.args for each in equations):
            runs[head.name].append(np.broadcast_to(batch.top.value(body), _PATHS))
    sizes = {name: np.abs(runs[name]) for name in wanted}
    if not all((each > 0).all() for each in sizes.values()):
        raise Stuck
    return {
        name: Fraction(each.max()).limit_denominator() if np.ptp(each) < 1e-12 else None
        for name, each in sizes.items()
    }


def _box(equations: Sequence[Term], uses: Sequence[Term]) -> dict[str, tuple[Fraction, Fraction]]:
    """Widens a box around the first terms, from one round number to the next, until no step leaves it."""
    sizes = _ROUND | {abs(part.rational) for part in subterms(all_of(*equations)) if part.op == "number"}
    marks = sorted({sign * min(size, _FAR) for size in (*sizes, _FAR) for sign in (1, -1)})
    rng, blank = np.random.default_rng(0), Sketch({}, (ONE,), Workshop(()), range(0))
    box: dict[str, tuple[Fraction, Fraction]] = {}
    while True:
        values = {INDEX: rng.choice([*range(-1, 8), 50, 1000] if box else [FIRST_INDEX], _SAMPLES) * 1.0}
        for use in uses:
            low, high = map(float, box.get(use.name, (0, 0)))
            inside = np.clip(rng.uniform(-0.5, 1.5, _SAMPLES), 0, 1)
            is_seed = use.name.startswith("#")
            values[use] = rng.integers(1, 5, _SAMPLES) * 1.0 if is_seed else low + (high - low) * inside
        batch, wider = Batch(blank, values), {}
        for head, body in (each.args for each in equations):
            steps = np.nan_to_num(batch.top.value(body), nan=float(box.get(head.name, (0,))[0]))
            reached = [np.min(steps) + 1e-9, np.max(steps) - 1e-9]
            least = max((x for x in marks if x <= reached[0]), default=marks[0])
            most = min((x for x in marks if x >= reached[1]), default=marks[-1])
            before = box.get(head.name, (least, most))
            wider[head.name] = min(least, before[0]), max(most, before[1])
        if wider == box:
            return box
        box = wider
