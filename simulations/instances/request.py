"""Reading what a user asks of an instance or an experiment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from hsgd_theory.errors import InputError, unknown_name
from hsgd_theory.exact import double
from hsgd_theory.parameters import PARAMETERS, POSITIVE, Domain, Parameter
from simulations.choices import choose
from simulations.engine.loop import Job
from simulations.engine.tiles import HORIZON, LOCAL, RUNS, SEED, Execution, Record, record
from simulations.methods import optimisers
from simulations.methods.from_optax import Optimiser, as_method
from simulations.methods.optimisers import BATCH, MOMENTUM, Method
from simulations.methods.schedules import Polynomial
from simulations.reports.results import Check, Simulation

_THRESHOLD = Parameter("threshold", "the first clipping threshold", POSITIVE)
_GROWTH = Parameter("growth", "the exponent in the thresholds threshold * t**growth", Domain())
_OPTAX_BY_NAME = ("adam", "adagrad", "rmsprop")
METHODS = (
    "sgd",
    "minibatch-sgd",
    "clip-sgd",
    "normalised-sgd",
    "heavy-ball",
    "nesterov",
    "p-smd",
    *_OPTAX_BY_NAME,
)
# The parameters that only some methods take.
OWN_PARAMETERS = {"threshold": ("clip-sgd",), "growth": ("clip-sgd",), "momentum": ("heavy-ball", "nesterov")}


class Settings:
    """Takes parameters one by one from those given, and keeps what it read, defaults included."""

    def __init__(self, owner: str, given: Mapping[str, object]) -> None:
        self._owner, self._given = owner, given
        self._missing: list[str] = []
        self.values: dict[str, Fraction] = {}
        self.shown: dict[str, float | str] = {}

    def number(self, parameter: Parameter, default: object = None) -> float:
        """Without a default the parameter is required, which `finish` enforces."""
        name = parameter.name
        given = self._given.get(name, default)
        if given is None:
            self._missing.append(f"{name} ({parameter.meaning}, {parameter.domain})")
            self.shown[name] = ""
            return 1.0
        value = self.values[name] = parameter.read(given)
        found = self.shown[name] = int(value) if parameter.domain.integer else double(name, value)
        return found

    def numbers(self, *names: str) -> None:
        """Required parameters of the theory."""
        for name in names:
            self.number(HORIZON if name == "T" else PARAMETERS[name])

    def choice(self, name: str, *choices: str) -> str:
        """The first choice is the default."""
        chosen = self.shown[name] = choose(name, self._given.get(name, choices[0]), choices)
        return chosen

    def finish(self) -> None:
        for name in self._given:
            if name not in self.shown:
                raise InputError(f"{self._owner}: {unknown_name('parameter', name, self.shown)}")
        if self._missing:
            raise InputError(f"{self._owner} is missing {'; '.join(self._missing)}")


@dataclass(frozen=True)
class Request:
    """The arguments of `simulate` that mean the same for every instance.

    `observer` is shown each job and its number of steps, just before it runs.
    """

    instance: str
    given: Mapping[str, object]
    runs: int
    seed: int = 0
    method: str | Optimiser = "sgd"
    output: str = "last"
    execution: Execution = LOCAL
    method_is_default: bool = False
    observer: Callable[[Job, int], None] = lambda job, T: None

    def __post_init__(self) -> None:
        vars(self).update(runs=int(RUNS.read(self.runs)), seed=int(SEED.read(self.seed)))
        choose("output", self.output, ("last", "mean", "sampled"))

    @property
    def method_name(self) -> str:
        return self.method if isinstance(self.method, str) else type(as_method(self.method)).__name__

    def finish(self, settings: Settings) -> Method:
        """Read the method's own parameters, refuse what is left, and build the method."""
        options: dict[str, Any] = {}
        name = choose("method", self.method, METHODS) if isinstance(self.method, str) else None
        if name == "clip-sgd":
            options["threshold"] = settings.number(_THRESHOLD, 1)
            options["growth"] = settings.number(_GROWTH, 1 / settings.values.get("p", Fraction(2)))
        elif name in OWN_PARAMETERS["momentum"]:
            options["momentum"] = settings.number(MOMENTUM, optimisers.HeavyBall.momentum)
        batch = settings.number(BATCH, 8) if name == "minibatch-sgd" or "batch" in self.given else None
        settings.finish()
        method = self.method
        return as_method(
            named_method(method, settings.values, **options) if isinstance(method, str) else method, batch
        )

    def record(self, job: Job, times: Sequence[int], share: float = 1) -> Record:
        self.observer(job, times[-1])
        return record(job, times, self.runs, self.seed, self.execution.share(share))

    def result(self, settings: Settings, found: Record, *checks: Check, **details: Any) -> Simulation:
        diverged = int(found.diverged.sum())
        return Simulation(
            self.instance,
            settings.shown,
            len(found.diverged),
            self.seed,
            checks,
            self.method_name,
            diverged,
            **details,
        )


def polynomial_steps(values: Mapping[str, Fraction]) -> Polynomial:
    return Polynomial(float(values["eta"]), float(values["decay"]))


def named_method(
    name: str,
    values: Mapping[str, Fraction],
    threshold: float = 1,
    growth: float | None = None,
    **options: Any,
) -> Method:
    """The method with the steps eta * t**-decay. Clipping thresholds grow as t**(1/p) by default."""
    steps, p = polynomial_steps(values), float(values.get("p", 2))
    if name in _OPTAX_BY_NAME:
        import optax

        # optax counts steps from 0, in 32 bits.
        return as_method(getattr(optax, name)(lambda count: steps(count.astype(float) + 1)), steps=steps)
    if name == "clip-sgd":
        return optimisers.ClipSGD(steps, Polynomial(threshold, -1 / p if growth is None else -growth))
    if name == "p-smd":
        return optimisers.MirrorDescent(steps, p)
    others: dict[str, type[Method]] = {
        "normalised-sgd": optimisers.NormalisedSGD,
        "heavy-ball": optimisers.HeavyBall,
        "nesterov": optimisers.Nesterov,
    }
    return others.get(name, optimisers.SGD)(steps, **options)
