"""Every bound, by name. Each theorem has its own module."""

from hsgd_theory import holder, noise
from hsgd_theory.bounds import (
    clipping,
    cone_lower,
    convex,
    convex_sharp,
    minibatch,
    nonconvex,
    nonconvex_lower,
    normalised,
    strongly_convex,
)
from hsgd_theory.errors import InputError, unknown_name
from hsgd_theory.formula import Formula

FORMULAS = (
    holder.HOLDER_CONSTANT,
    holder.HOLDER_CONSTANT_SHARP,
    convex.CONVEX,
    convex.CONVEX_WEIGHTED,
    convex.CONVEX_MEAN,
    convex.CONVEX_UNBOUNDED,
    convex.CONVEX_MARKOV,
    convex_sharp.CONVEX_SHARP,
    convex_sharp.CONVEX_CENTRAL,
    convex_sharp.SMOOTH_CONVEX,
    clipping.CLIP_CONVEX_PROBABILITY,
    strongly_convex.STRONGLY_CONVEX,
    strongly_convex.STRONGLY_CONVEX_PRINTED,
    strongly_convex.STRONGLY_CONVEX_WEIGHTED,
    nonconvex.NONCONVEX,
    nonconvex.NONCONVEX_PRINTED,
    nonconvex.NONCONVEX_UNCONSTRAINED,
    minibatch.MINIBATCH,
    minibatch.MINIBATCH_PRINTED,
    normalised.NORMALISED,
    normalised.NORMALISED_PROBABILITY,
    *cone_lower.CONE_LOWER.values(),
    nonconvex_lower.NONCONVEX_LOWER,
    nonconvex_lower.TWO_POINT_RADIUS,
    noise.STABLE_TAIL,
    noise.STABLE_MOMENT,
    noise.PARETO_MOMENT,
)


def variants(name: str) -> tuple[Formula, ...]:
    """The formulas of that name: one, or one for each noise law."""
    found = tuple(formula for formula in FORMULAS if formula.name == name)
    if not found:
        raise unknown_name("bound", name, dict.fromkeys(formula.name for formula in FORMULAS))
    return found


def find(name: str, noise: object = None) -> Formula:
    """The declaration of a bound. `cone-lower` needs the noise law too."""
    by_noise = {formula.noise: formula for formula in variants(name)}
    for law, formula in by_noise.items():
        if law == noise:
            return formula
    laws = [law for law in by_noise if law]
    if not laws:
        raise InputError(
            f"{name} takes no parameter 'noise'; it takes {', '.join(by_noise[None].parameters)}"
        )
    if noise is None:
        raise InputError(f"{name} is missing noise (the noise law: {', '.join(laws)})")
    raise unknown_name("noise", noise, laws)
