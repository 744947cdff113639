"""The comparisons of theory with simulation that `hsgd verify` makes. Listing them needs no JAX."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from simulations.numerics import xla
from simulations.reports.results import Simulation

if TYPE_CHECKING:
    from simulations.engine.tiles import Execution

_CONE = {"p": 1.5, "G": 1, "R": 1, "T": 100, "delta": 1e-3, "eta": 0.5, "decay": "2/3", "runs": 2**16}
_PARETO = {**_CONE, "noise": "pareto", "alpha": 1.75}
_STABLE = {**_CONE, "noise": "stable", "alpha": 1.75, "T": 1000}
_PRINTED = {**_STABLE, "alpha": 1.9, "delta": 1e-6, "eta": 1000 ** (-1 / 1.9), "decay": 0}
_SLOPE = {"nu": 2, "L": 1, "Delta": 1, "eps": 0.02, "eta": 2, "decay": 0.5, "T": 30_000}
_TWO_POINT = {"L": 1, "G": 2, "sigma": 2, "Delta": 1, "eta": 0.5, "T": 7000, "runs": 128}

# For each id, a function of `simulations.studies.kinds`, its first argument, and its settings.
_SUITE: dict[str, tuple[str, str, dict[str, Any]]] = {
    **{
        f"{name}.rate-p{p}": ("upper_bound", name, {"p": p})
        for name in ("convex", "strongly-convex", "nonconvex")
        for p in ("1.2", "1.5", "2")
    },
    "convex.whole-line": ("upper_bound", "convex-unbounded", {"p": "1.5", "horizons": [1024]}),
    "convex.weighted-ratio": ("upper_bound", "convex-weighted", {"p": "1.5", "horizons": [10]}),
    "convex.quantile": ("upper_bound", "convex-markov", {"p": "1.5", "horizons": [4096]}),
    "minibatch.from-minimiser": ("upper_bound", "minibatch", {"p": "1.5", "horizons": [64]}),
    "minibatch.printed-batch": ("upper_bound", "minibatch-printed", {"p": "1.5", "horizons": [64]}),
    **{
        f"{name}.line": ("upper_bound", name, {"p": "1.5", "horizons": [256], "runs": 1024})
        for name in ("convex-sharp", "clip-convex-probability", "normalised")
    },
    "cone.three-point-noise": ("agreement", "exact", {**_CONE, "noise": "three-point", "T": 10}),
    "cone.pareto-noise": ("agreement", "plain", {**_PARETO, "delta": 1e-2}),
    "cone.stable-noise": ("rare_event", "cone", {**_STABLE, "delta": 1e-9, "T": 250}),
    "cone.printed-constants": ("printed", "cone", _PRINTED),
    "cone.quantiles": ("simulate", "cone", {**_PARETO, "quantiles": True, "runs": 2**18}),
    "slope.repaired": ("simulate", "slope", _SLOPE),
    "slope.printed-constant": ("printed", "slope", _SLOPE),
    "two-point.line": ("simulate", "two-point", {**_TWO_POINT, "p": 2, "nu": 2, "decay": 0.5, "eps": 0.04}),
    "two-point.space": (
        "simulate",
        "two-point",
        {**_TWO_POINT, "p": 1.5, "nu": 1.5, "decay": "2/3", "eps": 0.1, "d": 10},
    ),
}


def suite_ids(prefixes: Sequence[str] = ()) -> tuple[str, ...]:
    """The ids that start with one of the prefixes; without a prefix, all."""
    starts = (prefixes,) if isinstance(prefixes, str) else tuple(prefixes) or ("",)
    return tuple(name for name in _SUITE if name.startswith(starts))


def standard_suite(
    prefixes: Sequence[str] = (), *, seed: int = 0, execution: "Execution | None" = None
) -> tuple[Simulation, ...]:
    """Run the simulations that `suite_ids` lists."""
    from simulations.engine import tiles
    from simulations.studies import kinds

    names, seed, results = suite_ids(prefixes), int(tiles.SEED.read(seed)), []
    for name in names:
        study, subject, settings = _SUITE[name]
        part = (execution or tiles.LOCAL).share(1 / len(names))
        results.append(
            replace(getattr(kinds, study)(subject, seed=seed, execution=part, **settings), id=name)
        )
    return tuple(results)


def suite_in_worker(prefixes: Sequence[str]) -> Iterator[tuple[Simulation, ...]]:
    """The job that `hsgd verify` gives to a worker. From here, the worker need not build the ledger."""
    xla.claim_process()
    yield standard_suite(prefixes)
