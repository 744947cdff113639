"""`simulate`: a method on one of the paper's instances, against the bounds."""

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
    module = _INSTANCES[choose("instance", instance, _INSTANCES)]
    runs, chosen = module.RUNS if runs is None else runs, "sgd" if method is None else method
    request = Request(instance, parameters, runs, seed, chosen, output, execution)
    if module is worst:
        return worst.simulate(request, own_method=method is None)
    result: Simulation = cone.simulate(request, quantiles) if module is cone else module.simulate(request)
    if module in (slope, two_point) and output != "last":
        return replace(
            result, notes=(*result.notes, "The checks concern every iterate, so the output plays no part.")
        )
    return result
