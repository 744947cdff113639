"""Every method that has a guarantee for the given constants, tuned for the budget and ranked."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import hsgd_theory
from hsgd_theory.exact import double, exact
from hsgd_theory.plans.planner import problem_parameters

if TYPE_CHECKING:
    from simulations.methods.optimisers import Method

Constants = dict[str, Fraction]

# Single gradients always have the better convex guarantee. A batch of this size shows by how much.
_SHOWN_BATCH = 16
_CONVEX = ("convex-sharp", "convex-central", "smooth-convex", "clip-convex-probability")
_WHOLE_SPACE = ("normalised", "normalised-probability", "minibatch", "nonconvex-unconstrained")
_MEAN_NORM = "the step-weighted mean of norm(grad F(x_t))"
# What each bound holds down, in expectation or with probability 1 - delta.
_BOUNDED = dict.fromkeys(_CONVEX, "F(x) - F*") | {
    "normalised": _MEAN_NORM,
    "normalised-probability": _MEAN_NORM,
    "minibatch": "(the mean of norm(grad F(x_t))^2)^(p/2)",
    "nonconvex-unconstrained": "the step-weighted mean of norm(grad F(x_t))^2",
}


@dataclass(frozen=True)
class Option:
    """A method with its settings, and what `bound` guarantees for it after T steps with batches of B.

    Attributes:
        name: What `hsgd simulate --method` calls the method.
        by_markov: Whether `value` is a bound on the mean, divided by delta.
    """

    bound: str
    name: str
    eta: float
    decay: float
    T: int
    B: int
    threshold: float | None
    value: float
    criterion: str
    by_markov: bool

    @property
    def method(self) -> "Method":
        """The method, ready for `run` or `compare` with this option's T."""
        from simulations.methods.optimisers import SGD, ClipSGD, NormalisedSGD
        from simulations.methods.schedules import Polynomial

        steps = Polynomial(self.eta, self.decay)
        if self.threshold is not None:
            return ClipSGD(steps, Polynomial(self.threshold, -self.decay), batch=self.B)
        return (NormalisedSGD if self.name == "normalised-sgd" else SGD)(steps, batch=self.B)

    @property
    def bounds_the_gap(self) -> bool:
        return self.bound in _CONVEX

    def to_json(self) -> dict[str, Any]:
        return {"method" if key == "name" else key: each for key, each in vars(self).items()}


def rank(constants: Constants, budget: Constants, whole_space: bool) -> tuple[Option, ...]:
    """The options, grouped by criterion with the gap first, and best first within each group.

    `budget` holds T, the number of samples, and decay; and perhaps delta and B. `whole_space` says whether
    the constants may hold outside the feasible set.
    """
    options = list(convex_options(constants, budget))
    options += _whole_space_options(constants, budget) if whole_space else ()
    criteria = list(dict.fromkeys(option.criterion for option in options))
    return tuple(sorted(options, key=lambda option: (criteria.index(option.criterion), option.value)))


def convex_options(constants: Constants, budget: Constants, batched: bool = True) -> Iterator[Option]:
    names = [name for name in _CONVEX if _applies(name, constants, budget)]
    for name in names:
        yield _option(name, constants, budget, 1)
    batch = int(budget["B"]) if "B" in budget else min(_SHOWN_BATCH, int(budget["T"]))
    # Averaging never raises a p-norm, so a bound in G holds for a batch as well.
    batches = (_option(name, constants, budget, batch) for name in names if not name.startswith("clip"))
    if batched and batch > 1 and (best := min(batches, key=lambda option: option.value, default=None)):
        yield best


def _whole_space_options(constants: Constants, budget: Constants) -> Iterator[Option]:
    batch = int(budget["B"]) if "B" in budget else None
    for name in _WHOLE_SPACE:
        if _applies(name, constants, budget):
            yield _option(name, constants, budget, 1 if name == "nonconvex-unconstrained" else batch)


def _applies(name: str, constants: Constants, budget: Constants) -> bool:
    needs = problem_parameters(hsgd_theory.statement(name))
    return (
        all(each in constants or each in budget for each in needs)
        # Where the noise grows with the gap, sigma alone does not bound it.
        and not ("sigma" in needs and "K" not in needs and constants.get("K"))
        # Its L is a curvature of order p, and ours is of order 2.
        and not (name == "nonconvex-unconstrained" and constants["p"] != 2)
    )


def _option(name: str, constants: Constants, budget: Constants, batch: int | None) -> Option:
    formula, known = hsgd_theory.statement(name), constants | budget
    given: dict[str, Any] = {each: known[each] for each in problem_parameters(formula)}
    if batch is None:
        given["samples"] = budget["T"]
    else:
        given |= {"T": budget["T"] // batch} | ({"B": batch} if "B" in formula.parameters else {})
    plan = hsgd_theory.plan(name, **given)
    by_markov = "delta" in budget and "delta" not in given
    form = "{}, with probability at least 1 - delta" if "delta" in budget else "E[{}]"
    size = batch or plan.B
    method = "minibatch-sgd" if size > 1 else "sgd"
    return Option(
        bound=name,
        name="clip-sgd" if plan.threshold else "normalised-sgd" if name.startswith("normalised") else method,
        eta=double("the step size", plan.eta),
        decay=float(given.get("decay", 0)),
        T=plan.T,
        B=size,
        threshold=None if plan.threshold is None else double("the threshold", plan.threshold),
        value=double("the bound", exact("the bound", plan.value) / (budget["delta"] if by_markov else 1)),
        criterion=form.format(_BOUNDED[name]),
        by_markov=by_markov,
    )
