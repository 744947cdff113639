"""Turns the knobs of a sketch until its hypotheses hold and its claim fails.

A knob only takes values from a ladder of simple fractions, so nothing needs rounding, and a hypothesis that
must hold with equality often does.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import NDArray

from proofs_checks.language.terms import FALSE, Term, all_of, implies, subterms
from proofs_checks.search.instances.batch import TIE, Batch, met
from proofs_checks.search.instances.demands import Demands, is_plain
from proofs_checks.search.instances.shapes import Knob
from proofs_checks.search.instances.sketches import Sketch

Rungs = NDArray[np.int64]  # a row for each knob and a column for each setting
Scores = NDArray[np.float64]

# Sizes from the plainest to the least plain. Each comes with its reciprocal.
_SIZES = ("1", "2", "4 3", "3/2 8 10", "5 4/3 16 6 100", "5/4 5/2 7 5/3 32 20 12 64 1000")
_SIZES += ("7/4 9/8 10/9 9/4 7/2 9 25 50 256 6/5 7/5 100/99 20/19 15/8 11/4 10000",)  # type: ignore[assignment]
_CELLS = 30_000  # numbers in the largest array, which then stays in the processor's cache
_LATE = (1, 2, 8, 24)  # how far past the indices of a sketch its hypotheses are tried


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
    """A population of settings for one sketch. Its methods raise `OutOfReach` where floats cannot go."""

    def __init__(self, sketch: Sketch, demands: Demands, seed: int) -> None:
        self._sketch, self._demands, self._rng = sketch, demands, np.random.default_rng(seed)
        self._knobs = list(sketch.shop.knobs)
        literals = {abs(part.rational) for part in subterms(demands.everything) if part.op == "number"}
        self._values, self._costs = _ladder(frozenset(x for x in literals if 1e-30 < x < 1e30))
        self._floats = np.array(self._values, dtype=float)
        links = all_of(*demands.claim.links) if demands.claim.links else FALSE
        self._goal = implies(all_of(*demands.claim.assumptions), links)
        with np.errstate(all="ignore"):
            self._odds = np.array([self._prior(x) for x in self._knobs]).reshape(-1, len(self._values))
            probe = self._batch(np.full((len(self._knobs), 1), self._values.index(Fraction(1))))
            for formula in (self._goal, *demands.to_test):
                probe.worst(formula)
        self._size = int(np.clip(_CELLS // probe.cells, 48, 500)) if self._knobs else 1
        self._draws = self._drawn(2048)

    def _prior(self, knob: Term) -> Scores:
        """The weight of each rung. One that breaks a hypothesis on this knob alone gets next to none."""
        x, kind = self._floats, self._sketch.shop.knobs[knob]
        weights = np.exp(-0.8 * self._costs)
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
        return weights / weights.sum()

    def _drawn(self, count: int) -> Rungs:
        totals = self._odds.cumsum(axis=1)
        rows = [np.searchsorted(total, self._rng.random(count) * total[-1]) for total in totals]
        return np.array(rows, dtype=np.int64).reshape(len(totals), count)

    def _fresh(self, count: int) -> Rungs:
        picks = self._rng.integers(self._draws.shape[1], size=(len(self._knobs), count))
        return np.take_along_axis(self._draws, picks, axis=1)

    def _batch(self, rungs: Rungs, late: int | None = None) -> Batch:
        return Batch(self._sketch, dict(zip(self._knobs, self._floats[rungs], strict=True)), late)

    def _judged(self, rungs: Rungs, undefined: bool) -> tuple[Scores, Scores]:
        """How far each setting is from meeting the hypotheses, and the claim's margin there."""
        with np.errstate(all="ignore"):
            batch = self._batch(rungs)
            margins = np.nan_to_num(batch.worst(self._goal), nan=-1 if undefined else 1)
            faults = self._faults(batch, self._demands.to_test)
            if len(winners := np.flatnonzero((faults == 0) & (margins < 0))):
                faults[winners] += self._late_faults(rungs[:, winners])
        return faults, margins

    def _faults(self, batch: Batch, formulas: list[Term]) -> Scores:
        margins = np.array([met(batch.worst(formula)) for formula in (all_of(), *formulas)])
        return np.where(margins < 0, 0.1 - margins, 0).sum(axis=0)  # type: ignore[no-any-return]

    def _late_faults(self, rungs: Rungs) -> Scores:
        """A hypothesis for all t must also hold long after the claim has failed."""
        faults, sketch = np.zeros(rungs.shape[1]), self._sketch
        for late in (sketch.indices[-1] + step for step in _LATE if self._demands.for_ever):
            batch = self._batch(rungs, late)
            for index in range(sketch.indices.start, late):  # In order, which keeps the recursion shallow.
                for name in self._demands.recursive:
                    batch.symbol(name, (float(index),))
            faults += self._faults(batch, self._demands.for_ever)
        return faults

    def _mutated(self, rungs: Rungs, jumps: float = 0.4) -> Rungs:
        rng, (knobs, count) = self._rng, rungs.shape
        changes = rng.random(rungs.shape) < rng.choice([0.3, 1, 2.5], count) / knobs
        changes[rng.integers(knobs, size=count), np.arange(count)] = True
        steps = rng.geometric(0.3, rungs.shape) * rng.choice([-1, 1], rungs.shape)
        near = np.clip(rungs + steps, 0, len(self._values) - 1)
        is_near = (rng.random(rungs.shape) > jumps) & (np.take_along_axis(self._odds, near, axis=1) > 1e-8)
        return np.where(changes, np.where(is_near, near, self._fresh(count)), rungs)

    def search(self, generations: int, undefined: bool) -> Iterator[Mapping[Term, Fraction] | None]:
        """Yields None after each generation, until it has a setting. With `undefined`, no value fails too."""
        rng, count = self._rng, self._size
        strictness, pressure = rng.choice([1.5, 20]), rng.choice([0.1, 0.3])
        rungs, scores = self._fresh(count), np.full(count, np.inf)
        trial = rungs
        for _ in range(generations if self._knobs else 1):
            faults, margins = self._judged(trial, undefined)
            if (wins := (faults == 0) & (margins < 0)).any():
                best = self._simplest(trial[:, wins], undefined)
                yield {knob: self._values[rung] for knob, rung in zip(self._knobs, best, strict=True)}
                return
            if not self._knobs:
                return
            # Both sides are equal on wide plains, such as where all is 0, which must not draw everyone in.
            heights = np.where(margins == TIE, 0.1, np.maximum(margins, -0.3) + 0.002)
            new = heights * np.exp(0.2 * rng.standard_normal(count)) + strictness * faults
            is_better = new <= scores + 0.1 * abs(scores)
            rungs, scores = np.where(is_better, trial, rungs), np.where(is_better, new, scores)
            order, few = np.argsort(scores), int(pressure * count)
            rungs[:, order[-few:]], scores[order[-few:]] = rungs[:, order[:few]], scores[order[:few]]
            trial = self._mutated(rungs)
            yield None

    def _simplest(self, winners: Rungs, undefined: bool) -> Rungs:
        """A plainer setting that still wins."""
        best = winners[:, [self._costs[winners].sum(axis=0).argmin()]]
        idle = 0
        while idle < 2 and self._knobs:
            trial = self._mutated(np.repeat(best, 8 * self._size, axis=1), jumps=0.9)
            costs = self._costs[trial].sum(axis=0)
            trial = trial[:, costs < self._costs[best].sum() - 0.01][:, : self._size]
            if not trial.size:
                break
            faults, margins = self._judged(trial, undefined)
            if (winners := trial[:, (faults == 0) & (margins < 0)]).size:
                best = winners[:, [self._costs[winners].sum(axis=0).argmin()]]
            idle += not winners.size
        return best[:, 0]
