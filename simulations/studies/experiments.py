"""The three experiments of Section 6, each repeated over several draws of the problem."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from types import MappingProxyType

import numpy as np

from hsgd_theory.errors import InputError
from hsgd_theory.exact import double
from hsgd_theory.parameters import PARAMETERS, POSITIVE, Domain, Parameter
from simulations.choices import choose
from simulations.engine import outputs
from simulations.engine.loop import Job
from simulations.engine.tiles import HORIZON, LOCAL, RUNS, SEED, Execution, Record, log_spaced, record
from simulations.instances import regression
from simulations.instances.regression import Regression
from simulations.instances.request import Settings
from simulations.methods.optimisers import SGD, ClipSGD, Method
from simulations.methods.schedules import Polynomial
from simulations.numerics.traced import Floats
from simulations.reports.estimators import spread
from simulations.reports.results import Panel, Printable, paragraphs, table, written
from simulations.reports.tables import as_csv

_PROBLEMS = Parameter("problems", "the number of draws of A and b", Domain(1, 1000, "[]", integer=True))
_CHECKPOINTS = 30
_DECAYS = np.linspace(0.3, 0.9, 20).tolist()

Row = Mapping[str, float | str]


@dataclass(frozen=True, repr=False)
class Experiment(Printable):
    """`panels` show the first problem. `rows` hold the data of all, and `findings` what holds across them."""

    name: str
    title: str
    parameters: Row
    panels: tuple[Panel, ...]
    rows: tuple[Row, ...]
    findings: tuple[Row, ...]
    diverged: int

    def to_csv(self) -> str:
        return as_csv(self.rows)

    def to_json(self) -> dict[str, object]:
        findings = [dict(row) for row in self.findings]
        return {
            "experiment": self.name,
            "parameters": dict(self.parameters),
            "findings": findings,
            "diverged": self.diverged,
        }

    def lines(self) -> list[str]:
        settings = " ".join(f"{name}={written(value)}" for name, value in self.parameters.items())
        cells = [[written(value, 3) for value in row.values()] for row in self.findings]
        counts = f"Counts are out of {self.parameters['problems']} problems. {self.diverged:,} runs diverged."
        return [self.title, *paragraphs([settings]), "", *table([list(self.findings[0]), *cells]), "", counts]


@dataclass(frozen=True)
class _Series:
    """One line of a figure: the runs' values, with axes (x, run), and how many never hit the accuracy."""

    label: str
    x: Sequence[float]
    samples: Floats
    missed: Sequence[int] = ()


@dataclass(frozen=True)
class _Trial:
    """One problem at one tail index. Each simulation appends its count to `diverged`."""

    problem: Regression
    alpha: float
    settings: Row
    execution: Execution
    diverged: list[int]

    def record(
        self, method: Method, watched: dict[str, outputs.Output], checkpoints: int, share: float
    ) -> Record:
        T, runs, seed = (int(self.settings[name]) for name in ("T", "runs", "seed"))
        job = Job(self.problem, method, watched)
        found = record(job, log_spaced(T, checkpoints), runs, seed, self.execution.share(share))
        self.diverged.append(int(found.diverged.sum()))
        return found


def _gaps(label: str, found: Record, output: str) -> _Series:
    return _Series(label, found.times, found.history[output])


def _step_size(trial: _Trial) -> list[_Series]:
    hitting = outputs.FirstTime if trial.settings["hitting"] == "first" else outputs.SettlingTime
    watched: dict[str, outputs.Output] = {"time": hitting(outputs.gap, float(trial.settings["accuracy"]))}
    found = [trial.record(SGD(Polynomial(1, decay)), watched, 1, 1 / len(_DECAYS)) for decay in _DECAYS]
    times = np.array([each["time"] for each in found])
    counted = {"cap": float(trial.settings["T"]), "infinite": np.inf}[str(trial.settings["misses"])]
    return [_Series("SGD", _DECAYS, np.minimum(times, counted), np.isinf(times).sum(axis=1).tolist())]


def _best_decays(alpha: float, trials: Sequence[list[_Series]]) -> Row:
    means = np.array([series.samples.mean(axis=1) for (series,) in trials])
    telling = means[means.min(axis=1) < means.max(axis=1)]
    best = np.take(_DECAYS, telling.argmin(axis=1))
    at_theory = telling[:, np.abs(np.subtract(_DECAYS, 1 / alpha)).argmin()]
    return {
        "1/alpha": 1 / alpha,
        "best decay: median": float(np.median(best)) if len(best) else "none",
        "range": f"{best.min():.2f} to {best.max():.2f}" if len(best) else "none",
        "1/alpha within 25% of the best time": int(np.sum(at_theory <= 1.25 * telling.min(axis=1))),
        "no best decay": len(means) - len(telling),
    }


def _output(trial: _Trial) -> list[_Series]:
    method = SGD(Polynomial(1, 1 / 2))
    named = outputs.named(outputs.gap, method.steps)
    labels = {"last": "last iterate", "mean": "average", "sampled": "sampled iterate"}
    found = trial.record(method, {name: named[name] for name in labels}, _CHECKPOINTS, 1)
    return [_gaps(label, found, name) for name, label in labels.items()]


def _clipping(trial: _Trial) -> list[_Series]:
    steps = Polynomial(1 / trial.problem.mu, 1)
    methods = {"SGD": SGD(steps), "Clip-SGD": ClipSGD(steps, Polynomial(1, 1 - trial.alpha))}
    return [
        _gaps(label, trial.record(method, {"gap": outputs.Last(outputs.gap)}, _CHECKPOINTS, 1 / 2), "gap")
        for label, method in methods.items()
    ]


def _winners(alpha: float, trials: Sequence[list[_Series]]) -> Row:
    """How often each line ends lowest, by the mean and by the median of its runs."""
    final = np.array([[series.samples[-1] for series in trial] for trial in trials])
    by_mean, by_median = final.mean(axis=2).argmin(axis=1), np.median(final, axis=2).argmin(axis=1)
    return {
        f"{series.label} wins": f"{np.sum(by_mean == index)} by mean, {np.sum(by_median == index)} by median"
        for index, series in enumerate(trials[0])
    }


@dataclass(frozen=True)
class _Design:
    title: str
    alphas: tuple[float, ...]
    axes: Panel
    measure: Callable[[_Trial], list[_Series]]
    conclude: Callable[[float, Sequence[list[_Series]]], Row]


_GAP_AXES = Panel("", "step", "F − F*", ())
_DESIGNS = {
    "step-size": _Design(
        "Figure 2: steps until F − F* reaches the accuracy, with step sizes t^−decay",
        (1.6, 1.8, 2),
        Panel("", "decay", "hitting time", (), log_x=False),
        _step_size,
        _best_decays,
    ),
    "output": _Design(
        "Figure 3: the choice of output, with steps 1/√t", (1.2, 1.6, 2), _GAP_AXES, _output, _winners
    ),
    "clipping": _Design(
        "Figure 4: SGD and Clip-SGD, with steps 1/(μt) and thresholds t^(α−1)",
        (1.2, 1.6, 2),
        _GAP_AXES,
        _clipping,
        _winners,
    ),
}


def _alphas(given: object) -> list[float]:
    listed = (
        given.strip("[] ").replace(",", " ").split() if isinstance(given, str) else np.ravel(np.array(given))
    )
    if not len(listed):
        raise InputError("alpha is an empty list; give a tail index or several, like alpha=[1.2,1.6]")
    return [double("alpha", PARAMETERS["alpha"].read(each)) for each in listed]


def _read(name: str, given: Mapping[str, object]) -> tuple[Settings, list[float]]:
    settings, alphas = Settings(name, given), _alphas(given.get("alpha", _DESIGNS[name].alphas))
    settings.shown["alpha"] = f"[{','.join(map(written, alphas))}]"
    if not settings.number(regression.MU, int(name == "clipping")) and name == "clipping":
        raise InputError("mu = 0 leaves the steps 1/(mu t) without a value; clipping needs mu > 0")
    regression.read(settings)
    for parameter, default in (_PROBLEMS, 8), (HORIZON, 1000), (RUNS, 200), (SEED, 0):
        settings.number(parameter, default)
    if name == "step-size":
        settings.number(Parameter("accuracy", "the gap to reach", POSITIVE), 5)
        settings.choice("hitting", "first", "settled")
        settings.choice("misses", "cap", "infinite")
    settings.finish()
    return settings, alphas


def _rows(x_label: str, series: _Series) -> Iterator[Row]:
    median, mean = spread(series.label, series.x, series.samples)
    with np.errstate(invalid="ignore", over="ignore"):
        deviation = np.nan_to_num(series.samples.std(axis=1), nan=np.inf, posinf=np.inf).tolist()
    columns = {x_label: series.x, "mean": mean.y, "std": deviation, "q10": median.low, "median": median.y}
    columns |= {"q90": median.high} | ({"missed": series.missed} if series.missed else {})
    for values in zip(*columns.values(), strict=True):
        yield {"series": series.label, **dict(zip(columns, values, strict=True))}


def experiment(name: str, /, *, execution: Execution = LOCAL, **parameters: object) -> Experiment:
    """Reproduce a figure of Section 6.

    Args:
        name: "step-size", "output" or "clipping".
        execution: An executor and a progress callback.
        parameters: Changes to the paper's sizes and to our defaults for what it leaves open. The result's
            `parameters` lists them all.

    >>> len(experiment("output", alpha=1.5, problems=1).panels)
    1
    """
    design = _DESIGNS[choose("experiment", name, _DESIGNS)]
    settings, alphas = _read(name, parameters)
    first = int(settings.values["problem_seed"])
    seeds = range(first, first + int(settings.values["problems"]))
    each_trial = execution.share(1 / (len(alphas) * len(seeds)))
    panels, rows, findings = [], [], []
    diverged: list[int] = []
    for alpha in alphas:
        values = settings.values | {"alpha": Fraction(alpha)}
        problems = (regression.build(values | {"problem_seed": Fraction(seed)}) for seed in seeds)
        trials = [
            design.measure(_Trial(problem, alpha, settings.shown, each_trial, diverged))
            for problem in problems
        ]
        for seed, trial in zip(seeds, trials, strict=True):
            data = (row for series in trial for row in _rows(design.axes.x_label, series))
            rows += [{"alpha": alpha, "problem_seed": seed, **row} for row in data]
        curves = [
            curve
            for group, each in enumerate(trials[0])
            for curve in spread(each.label, each.x, each.samples, group)
        ]
        marks = (("1/α", 1 / alpha),) if name == "step-size" else ()
        panels.append(replace(design.axes, title=f"α = {alpha:g}", curves=tuple(curves), marks=marks))
        findings.append({"alpha": alpha, **design.conclude(alpha, trials)})
    return Experiment(
        name,
        design.title,
        MappingProxyType(settings.shown),
        tuple(panels),
        tuple(map(MappingProxyType, rows)),
        tuple(map(MappingProxyType, findings)),
        sum(diverged),
    )
