"""`simulate`: a method on one of the paper's instances, against the bounds."""

from collections.abc import Mapping
from dataclasses import replace

from simulations.choices import choose
from simulations.engine.tiles import LOCAL, Execution
from simulations.instances import cone, regression, slope, two_point, worst
from simulations.instances.request import Request
from simulations.methods.from_optax import Optimiser
from simulations.reports.results import Simulation

_INSTANCES = {
    "cone": cone,
    "slope": slope,
    "two-point": two_point,
    "l1-regression": regression,
    "worst": worst,
}


def simulate(
    instance: str,
    /,
    *,
    runs: int | None = None,
    seed: int = 0,
    method: str | Optimiser | None = None,
    output: str = "last",
    quantiles: bool = False,
    execution: Execution = LOCAL,
    **parameters: object,
) -> Simulation:
    """Run a method on an instance, and judge the bounds that concern it.

    Args:
        instance: "cone", "slope", "two-point", "l1-regression", or "worst" with file= a saved bracket.
        runs: The number of runs; each instance has its default.
        seed: The seed of the noise.
        method: A name such as "clip-sgd", which takes the steps eta * t**-decay, or any optimiser that `run`
            takes. Whatever the method, the instance is built against SGD with those steps. By default it
            is SGD, or the method of the saved bracket.
        output: The point that the method returns: "last", "mean" or "sampled".
        quantiles: On the cone, also trace how the gap's quantiles grow with 1/delta, beside Clip-SGD's.
        execution: An executor and a progress callback.
        parameters: Numbers, or text such as "3/2".

    >>> simulate("slope", nu=2, L=1, Delta=1, eps=0.1, eta=1, decay=0, T=100).checks[0].verdict
    'confirmed'
    """
    return answer(request(instance, parameters, runs, seed, method, output, execution), quantiles)


def request(
    instance: str,
    parameters: Mapping[str, object],
    runs: int | None,
    seed: int,
    method: str | Optimiser | None,
    output: str,
    execution: Execution,
) -> Request:
    """With the instance's defaults filled in."""
    module = _INSTANCES[choose("instance", instance, _INSTANCES)]
    runs = module.RUNS if runs is None else runs
    chosen = "sgd" if method is None else method
    return Request(instance, parameters, runs, seed, chosen, output, execution, method is None)


def answer(asked: Request, quantiles: bool = False) -> Simulation:
    module = _INSTANCES[asked.instance]
    result: Simulation = cone.simulate(asked, quantiles) if module is cone else module.simulate(asked)
    if module in (slope, two_point) and asked.output != "last":
        return replace(
            result, notes=(*result.notes, "The checks concern every iterate, so the output plays no part.")
        )
    return result
