"""Turns the knobs of a sketch until its hypotheses hold and its claim fails.

A knob only takes values from a ladder of simple fractions, so nothing needs rounding, and a hypothesis that
must hold with equality often does.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import NDArray

from proofs_checks.language.terms import FALSE, RANGES, Sort, Term, all_of, implies, subterms
from proofs_checks.search.instances.batch import TIE, Batch, met
from proofs_checks.search.instances.demands import Demands, is_plain
from proofs_checks.search.instances.shapes import Knob
from proofs_checks.search.instances.sketches import Sketch
from proofs_checks.verify.worlds import SEED

Rungs = NDArray[np.int64]  # a row for each knob and a column for each setting
Scores = NDArray[np.float64]

# Sizes from the plainest to the least plain. Each comes with its reciprocal.
_SIZES = (
    *("1", "2", "4 3", "3/2 8 10", "5 4/3 16 6 100", "5/4 5/2 7 5/3 32 20 12 64 1000"),
    "7/4 9/8 10/9 9/4 7/2 9 25 50 256 6/5 7/5 100/99 20/19 15/8 11/4",
)
_CELLS = 12_000  # numbers in the largest array, which then stays in the processor's cache
_VERY_LATE = 10**7
_LATE = (1, 3, 10, 40)  # how far past the indices of a sketch its hypotheses are tried


@cache
def _ladder(literals: frozenset[Fraction]) -> tuple[list[Fraction], Scores]:
    """The values in order, and how far each is from plain."""
    costs = {x * scale: 6.0 for x in literals for scale in (Fraction(1, 2), 1, 2)}
    for cost, sizes in enumerate(_SIZES, 1):
        for size in map(Fraction, sizes.split()):
            costs |= {1 / size: cost + 0.2, size: cost}
    costs |= {-x: cost + 0.7 for x, cost in costs.items()} | {Fraction(0): 0.5}
    return sorted(costs), np.array([costs[x] for x in sorted(costs)])


class Tuner:
    """A population of settings for one sketch. Its methods raise `OutOfReach` where floats cannot go.

    With `undefined`, a claim without a value counts as failing.
    """

    def __init__(self, sketch: Sketch, demands: Demands, seed: int, undefined: bool) -> None:
        self._sketch, self._demands, self._rng = sketch, demands, np.random.default_rng(seed)
        self._knobs, self._undefined = list(sketch.shop.knobs), undefined
        literals = {abs(part.rational) for part in subterms(demands.everything) if part.op == "number"}
        self._values, self._costs = _ladder(frozenset(x for x in literals if 1e-30 < x < 1e30))
        self._floats = np.array(self._values, dtype=float)
        links = all_of(*demands.claim.links) if demands.claim.links else FALSE
        self._goal = implies(all_of(*demands.claim.assumptions), links)
        # A `forall` over points is costly to try, but it depends on few knobs, so its outcome is remembered.
        self._costly = [each for each in demands.to_test if _is_over_points(each)]
        self._cheap = [each for each in demands.to_test if each not in self._costly]
        reached = sketch.reached(*self._costly, *sketch.shop.landmarks)
        reached |= sketch.reached(*sketch.chances) if any(part.value == SEED for part in reached) else set()
        self._costly_rows = [row for row, knob in enumerate(self._knobs) if knob in reached]
        self._memoryless = [
            each
            for each in demands.for_ever
            if all(
                part.value not in demands.recursive and part.op not in RANGES for part in sketch.reached(each)
            )
        ]
        self.is_possible = False  # whether some setting has met the hypotheses
        self._remembered: dict[bytes, float] = {}
        with np.errstate(all="ignore"):
            self._odds = np.array([self._prior(x) for x in self._knobs]).reshape(-1, len(self._values))
            probe = self._batch(np.full((len(self._knobs), 1), self._values.index(Fraction(1))))
            for formula in (self._goal, *self._cheap):
                probe.worst(formula)
        self._size = int(np.clip(_CELLS // probe.cells, 48, 400)) if self._knobs else 1
        self._draws = self._drawn(2048)

    def _prior(self, knob: Term) -> Scores:
        """The weight of each rung. One that breaks a hypothesis on this knob alone gets next to none."""
        x, kind = self._floats, self._sketch.shop.knobs[knob]
        weights = np.exp(-0.8 * self._costs)
        if kind != Knob.ANY:
            weights *= (x == 0) | ((abs(x) >= 0.01) & (abs(x) <= 256))
        if kind == Knob.EXTRA:
            weights *= np.where(x == 0, 8, 1)
        elif kind == Knob.POSITIVE:
            weights *= x > 0
        elif kind == Knob.ODDS:
            weights = np.sqrt(weights) * (x >= 1) * (x == np.round(x)) * np.where(x == 1, 6, 1)
        own = [
            use for name, use in self._demands.symbols.items() if self._sketch.definitions[name].body is knob
        ]
        for formula in self._demands.to_test if own else ():
            if formula.free == set(own) and is_plain(formula):
                batch = Batch(self._sketch, dict.fromkeys(self._knobs, x))
                weights *= np.where(batch.worst(formula) > 0, 1, 1e-9)
        return np.asarray(weights / weights.sum())

    def _drawn(self, count: int) -> Rungs:
        totals = self._odds.cumsum(axis=1)
        rows = [np.searchsorted(total, self._rng.random(count) * total[-1]) for total in totals]
        return np.array(rows, dtype=np.int64).reshape(len(totals), count)

    def _fresh(self, count: int) -> Rungs:
        picks = self._rng.integers(self._draws.shape[1], size=(len(self._knobs), count))
        return np.take_along_axis(self._draws, picks, axis=1)

    def _batch(self, rungs: Rungs, late: int | None = None) -> Batch:
        return Batch(self._sketch, dict(zip(self._knobs, self._floats[rungs], strict=True)), late)

    def _judged(self, rungs: Rungs) -> tuple[Scores, Scores]:
        """How far each setting is from meeting the cheap hypotheses, and the claim's margin there."""
        batch = self._batch(rungs)
        margins = np.nan_to_num(batch.worst(self._goal), nan=-1 if self._undefined else 1)
        return self._faults(batch, self._cheap), margins

    def _further_faults(self, rungs: Rungs, may_win: NDArray[np.bool_]) -> Scores:
        """Those against the costly hypotheses, and for settings that would win, against later indices."""
        keys = [column.tobytes() for column in rungs[self._costly_rows].T]
        if new := {key: place for place, key in enumerate(keys) if key not in self._remembered}:
            found = self._faults(self._batch(rungs[:, list(new.values())]), self._costly)
            self._remembered.update(zip(new, found, strict=True))
        faults = np.array([self._remembered[key] for key in keys], dtype=float)
        if len(winners := np.flatnonzero(may_win & (faults == 0))):
            faults[winners] = self._late_faults(rungs[:, winners])
        return faults

    def _faults(self, batch: Batch, formulas: list[Term]) -> Scores:
        margins = np.array([met(batch.worst(formula)) for formula in (all_of(), *formulas)])
        return np.asarray(np.where(margins < 0, 0.1 - margins, 0).sum(axis=0))

    def _late_faults(self, rungs: Rungs) -> Scores:
        """A hypothesis for all t must also hold long after the claim has failed."""
        faults, sketch = np.zeros(rungs.shape[1]), self._sketch
        for late in (sketch.indices[-1] + step for step in _LATE if self._demands.for_ever):
            batch = self._batch(rungs, late)
            for index in range(sketch.indices.start, late):  # In order, which keeps the recursion shallow.
                for name in self._demands.recursive:
                    batch.symbol(name, (float(index),))
            faults += self._faults(batch, self._demands.for_ever)
        return faults + self._faults(self._batch(rungs, _VERY_LATE), self._memoryless)

    def _mutated(self, rungs: Rungs, jumps: float = 0.4) -> Rungs:
        rng, (knobs, count) = self._rng, rungs.shape
        changes = rng.random(rungs.shape) < rng.choice([0.3, 1, 2.5], count) / knobs
        changes[rng.integers(knobs, size=count), np.arange(count)] = True
        steps = rng.geometric(0.3, rungs.shape) * rng.choice([-1, 1], rungs.shape)
        near = np.clip(rungs + steps, 0, len(self._values) - 1)
        is_near = (rng.random(rungs.shape) > jumps) & (np.take_along_axis(self._odds, near, axis=1) > 1e-8)
        return np.where(changes, np.where(is_near, near, self._fresh(count)), rungs)

    def search(self, generations: int) -> Iterator[Mapping[Term, Fraction] | None]:
        """Yields None after each generation, until it has a setting or gives up."""
        rng, count = self._rng, self._size
        strictness, few = rng.choice([1.5, 20]), int(rng.choice([0.1, 0.3]) * count)
        rungs, scores = self._fresh(count), np.full(count, np.inf)
        for generation in range(generations if self._knobs else 1):
            trial = self._mutated(rungs) if generation else rungs
            with np.errstate(all="ignore"):
                faults, margins = self._judged(trial)
                # The sides are equal on wide plains, such as where all is 0, which must not draw everyone in.
                heights = np.where(margins == TIE, 0.1, np.maximum(margins, -0.3) + 0.002)
                heights *= np.exp(0.2 * rng.standard_normal(count))
                bar, may_win = scores + 0.1 * abs(scores), (faults == 0) & (margins < 0)
                hopeful = may_win | (heights + strictness * faults <= bar)
                faults[hopeful] += self._further_faults(trial[:, hopeful], may_win[hopeful])
                wins = may_win & (faults == 0)
                best = self._simplest(trial[:, wins]) if wins.any() else None
            self.is_possible |= bool((hopeful & (faults == 0)).any())
            if best is not None:
                yield {knob: self._values[rung] for knob, rung in zip(self._knobs, best, strict=True)}
                return
            if not self.is_possible and 3 * generation > generations:
                return
            new = heights + strictness * faults
            rungs, scores = np.where(new <= bar, trial, rungs), np.where(new <= bar, new, scores)
            order = np.argsort(scores)
            worst, fittest = order[count - few :], order[:few]
            rungs[:, worst], scores[worst] = rungs[:, fittest], scores[fittest]
            yield None

    def _simplest(self, winners: Rungs) -> Rungs:
        """A plainer setting that still wins."""
        best = winners[:, [self._costs[winners].sum(axis=0).argmin()]]
        idle = 0
        while idle < 3 and self._knobs:
            trial = self._mutated(np.repeat(best, 8 * self._size, axis=1), jumps=0.9)
            trial = trial[:, self._costs[trial].sum(axis=0) < self._costs[best].sum() - 0.01][:, : self._size]
            if not trial.size:
                break
            faults, margins = self._judged(trial)
            trial = trial[:, (faults == 0) & (margins < 0)]
            winners = trial[:, self._further_faults(trial, np.full(trial.shape[1], True)) == 0]
            if winners.size:
                best = winners[:, [self._costs[winners].sum(axis=0).argmin()]]
            idle += not winners.size
        return best[:, 0]


def _is_over_points(formula: Term) -> bool:
    return any(part.op == "forall" and part.args[0].sort != Sort.INTEGER for part in subterms(formula))
