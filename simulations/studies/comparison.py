"""`compare`: several methods or settings, each on the same noise."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any, NoReturn

import numpy as np

from hsgd_theory.errors import InputError
from hsgd_theory.parameters import POSITIVE, Parameter
from simulations.choices import choose
from simulations.engine import outputs
from simulations.engine.loop import Job
from simulations.engine.samplers import PLAIN
from simulations.engine.tiles import LOCAL, RUNS, SEED, Execution, record
from simulations.instances import catalogue
from simulations.instances.request import OWN_PARAMETERS, Request
from simulations.methods.from_optax import Optimiser, as_method
from simulations.problems.instance import Instance
from simulations.reports.tables import visible
from simulations.runs import single
from simulations.runs.comparison import Comparison, Entry

MAX_ENTRIES = 200
_CEILING = Parameter("ceiling", "a number that the measure cannot exceed", POSITIVE)
_MEASURES = {"gap": outputs.gap, "gradient-norm": outputs.gradient_norm}
_DEFAULT_RUNS = 1024
# The cone's own checks take far more runs than medians need.
_MOST_DEFAULT_RUNS = 2**14


def compare(
    problem: Instance | str,
    methods: Mapping[str, Optimiser] | Sequence[str] | None = None,
    *,
    runs: int | None = None,
    seed: int = 0,
    output: str = "last",
    measure: str = "gap",
    checkpoints: int = 24,
    ceiling: float | None = None,
    execution: Execution = LOCAL,
    **parameters: object,
) -> Comparison:
    """Run several methods, so that a run of one meets the same noise as that run of the others.

    Args:
        problem: A `Problem`, or the name of one of `simulate`'s instances.
        methods: A name for each optimiser. On an instance, also a list of names such as "clip-sgd".
        runs: The number of runs of each; 1024 on a `Problem`.
        seed: The seed of the noise.
        output: The point that each method returns, as in `run`.
        measure: What is compared there: "gap" or "gradient-norm".
        checkpoints: At how many log-spaced times the figure has a point.
        ceiling: A number that the measure cannot exceed. It gives the means' intervals an upper end.
        execution: An executor and a progress callback.
        parameters: `T`, and perhaps `batch`. On an instance, its parameters; each may be a list.

    >>> problem = Problem(lambda x: x @ x / 2, start=[1.0], noise=Pareto(1.5))
    >>> found = compare(problem, {"SGD": SGD(0.1), "Clip-SGD": ClipSGD(0.1, 1)}, T=100)
    >>> found["Clip-SGD"].median.high < found["SGD"].median.low
    True
    """
    choose("measure", measure, _MEASURES)
    empty = Comparison((), int(SEED.read(seed)), output, measure)
    if isinstance(problem, str):
        found = _on_instance(problem, methods, parameters, runs, checkpoints, execution, empty)
    else:
        count = _DEFAULT_RUNS if runs is None else int(RUNS.read(runs))
        found = _on_problem(problem, methods, parameters, count, checkpoints, execution, empty)
    return found if ceiling is None else _with_ceiling(found, float(_CEILING.read(ceiling)))


def _with_ceiling(found: Comparison, ceiling: float) -> Comparison:
    rounded_up = ceiling * (1 + 1e-9)
    for entry in found.entries:
        highest = np.max(entry.values, where=np.isfinite(entry.values), initial=0)
        if highest > rounded_up:
            raise InputError(f"ceiling = {ceiling:g} is too low: a run of {entry.name} reached {highest:g}")
    return replace(found, entries=tuple(replace(each, ceiling=rounded_up) for each in found.entries))


def _on_problem(
    problem: Instance,
    methods: object,
    parameters: Mapping[str, object],
    runs: int,
    checkpoints: int,
    execution: Execution,
    result: Comparison,
) -> Comparison:
    if not isinstance(methods, Mapping) or not methods:
        raise InputError('name each method, as in compare(problem, {"SGD": SGD(0.1), ...}, T=1000)')
    for name in parameters:
        choose("parameter", name, ("T", "batch"))
    if "T" not in parameters:
        raise InputError("compare is missing T, the number of steps")
    times, by_gap = single.checkpoint_times(parameters["T"], checkpoints), result.measure == "gap"
    jobs = [
        single.job_for(problem, as_method(each, parameters.get("batch")), [result.output], not by_gap)
        for each in methods.values()
    ]
    records = [record(job, times, runs, result.seed, execution.share(1 / len(jobs))) for job in jobs]
    if by_gap:
        minimum = single.settle_minimum(problem, records)
        described = single.describe_minimum(minimum, problem.minimum is None)
        if minimum == -math.inf:
            raise InputError(
                'the objective is unbounded below, so it has no gaps; try measure="gradient-norm"'
            )
        result = replace(result, minimum=minimum, notes=(f"Gaps are measured from the {described}.",))
        values = [single.gaps_from(each.history[f"{result.output}/value"], minimum) for each in records]
    else:
        values = [each.history[f"{result.output}/gradient"] for each in records]
    entries = []
    for name, job, found, array in zip(methods, jobs, records, values, strict=True):
        array.flags.writeable = False
        entries.append(Entry(visible(str(name)), times, array, job.method.batch, int(found.diverged.sum())))
    return replace(result, entries=tuple(entries))


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple | range) or np.ndim(value) > 0  # type: ignore[arg-type]


def _settings(methods: Mapping[str, Any], given: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each method with each combination of the parameters. One that only some methods take goes to those."""
    names = {each for each in methods.values() if isinstance(each, str)}
    takers = {name: names & set(owners) for name, owners in OWN_PARAMETERS.items()}
    # Beside minibatch-sgd, a batch would leave no plain SGD to compare with.
    unbatched = "sgd" if "minibatch-sgd" in names else None
    for label, method in methods.items():
        name = method if isinstance(method, str) else ""
        own = {
            key: value if _is_list(value) else [value]
            for key, value in given.items()
            if (not takers.get(key) or name in takers[key]) and (key, name) != ("batch", unbatched)
        }
        for values in product(*own.values()):
            yield label, dict(zip(own, values, strict=True))


class _Accepted(Exception):
    """The parameters were read, and the first job is about to run."""


def _accept(*_: object) -> NoReturn:
    raise _Accepted


def _on_instance(
    instance: str,
    methods: Mapping[str, Optimiser] | Sequence[str] | None,
    given: Mapping[str, Any],
    runs: int | None,
    checkpoints: int,
    execution: Execution,
    result: Comparison,
) -> Comparison:
    named: Mapping[str, Any] = {"": None} if methods is None else methods  # type: ignore[assignment]
    if not isinstance(named, Mapping):
        named = {str(each): each for each in ([named] if isinstance(named, str) else named)}
    listed = [name for name, value in given.items() if _is_list(value)]
    count = len(named) * math.prod(len(given[name]) for name in listed)
    if not 0 < count <= MAX_ENTRIES:
        raise InputError(f"the lists make {count:,} combinations; a comparison takes 1 to {MAX_ENTRIES}")
    part = execution.share(1 / 2 / len(combinations := list(_settings(named, given))))
    requests = [
        catalogue.request(instance, values, runs, result.seed, named[label], result.output, part)
        for label, values in combinations
    ]
    # A mistake in the last setting is found before the first has run.
    for request in requests:
        with suppress(_Accepted):
            catalogue.answer(replace(request, observer=_accept))

    entries = []
    for (label, values), request in zip(combinations, requests, strict=True):
        varied = {name: values[name] for name in listed if name in values}
        entry = _entry(request, result.measure, checkpoints, runs is None)
        assert entry.simulation
        method = label or entry.simulation.method
        name = " ".join([method, *(f"{key}={value}" for key, value in varied.items())])
        settings = {"method": method} | {key: entry.simulation.parameters[key] for key in varied}
        entries.append(replace(entry, name=visible(name), settings=settings))
    return replace(
        result,
        entries=tuple(entries),
        output="weighted" if instance == "worst" else result.output,
        notes=_notes(instance, listed),
    )


def _entry(request: Request, measure: str, checkpoints: int, default_runs: bool) -> Entry:
    """The instance's own checks, and then its last job again, with plain sampling and the measure watched."""
    seen: list[tuple[Job, int]] = []
    simulation = catalogue.answer(replace(request, observer=lambda job, T: seen.append((job, T))))
    job, T = seen[-1]
    output = job.outputs.get("gap") or outputs.named(outputs.gap, job.method.steps)[request.output]
    job = replace(job, outputs={"measure": replace(output, measure=_MEASURES[measure])}, sampler=PLAIN)
    runs = min(request.runs, _MOST_DEFAULT_RUNS) if default_runs else request.runs
    found = record(job, single.checkpoint_times(T, checkpoints), runs, request.seed, request.execution)
    values = single.gaps_from(found.history["measure"], 0)
    values.flags.writeable = False
    return Entry("", found.times, values, job.method.batch, int(found.diverged.sum()), simulation=simulation)


def _notes(instance: str, listed: Sequence[str]) -> tuple[str, ...]:
    if instance in ("cone", "slope", "two-point") and {"eta", "decay"} & set(listed):
        return ("The instance is built against the steps, so rows with other steps are on other functions.",)
    return ()
