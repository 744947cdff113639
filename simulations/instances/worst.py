"""The instance of a bracket that `hsgd worst --save` wrote, for any optimiser."""

from dataclasses import replace
from fractions import Fraction
from os import PathLike

import jax.numpy as jnp
import numpy as np
from jax import Array

from hsgd_theory import check_worst
from hsgd_theory.errors import InputError
from hsgd_theory.exact import double
from hsgd_theory.parameters import PARAMETERS
from hsgd_theory.worst_case import layout
from hsgd_theory.worst_case.ends import Ends
from hsgd_theory.worst_case.lower.bounce import Bounce
from hsgd_theory.worst_case.lower.staircase import Staircase
from simulations.engine import outputs
from simulations.engine.loop import Job
from simulations.engine.tiles import HORIZON, log_spaced
from simulations.instances.request import Request, Settings
from simulations.numerics.traced import Floats
from simulations.problems.instance import Instance
from simulations.problems.sets import Box, Set
from simulations.reports import estimators
from simulations.reports.results import Curve, Panel, Simulation, at_least, at_most

RUNS = 2**16
_MAX_DIMENSION = 10**4
# An instance may reach an end exactly, so a comparison with it allows for rounding or for sampling.
_ROUNDING, _SAMPLING = 1e-9, 0.05


class _Cube(Instance):
    """A staircase. The gradient is not 0 with this chance."""

    slope: float
    chance: float

    def gap(self, x: Array) -> Array:
        return self.slope * x.max(axis=0)

    def gradient(self, x: Array) -> Array:
        return self.slope * (jnp.arange(len(x))[:, None] == x.argmax(axis=0))

    @property
    def noise_dimension(self) -> int:
        return 1

    def sample(self, x: Array, t: Array, *uniforms: Array) -> Array:
        return self.gradient(x) * (jnp.abs(uniforms[0]) <= self.chance) / self.chance


class _Bounce(Instance):
    """A bounce. From the step `first` to `last`, the gradient at 0 may be `spike` times t**decay."""

    G: float
    p: float
    spike: float
    decay: float
    first: float
    last: float

    def gap(self, x: Array) -> Array:
        return self.G * x[0]

    def gradient(self, x: Array) -> Array:
        return jnp.where(x > 0, self.G, 0.0)

    def sample(self, x: Array, t: Array, *uniforms: Array) -> Array:
        spike = self.spike * t**self.decay
        thrown = (x <= 0) & (t >= self.first) & (t <= self.last) & (jnp.abs(uniforms[0]) <= spike**-self.p)
        return jnp.where(thrown, -self.G * spike, self.gradient(x))


class _Polygon(Set):
    """The corners go round anticlockwise. Two of them make a segment."""

    corners: Floats

    def project(self, x: Array) -> Array:
        corners = jnp.asarray(self.corners)[:, :, None]
        edges, offsets = jnp.roll(corners, -1, axis=0) - corners, x - corners
        shares = jnp.clip((offsets * edges).sum(axis=1) / (edges * edges).sum(axis=1), 0, 1)
        feet = corners + shares[:, None] * edges
        # This is the squared distance less that of x from 0, in which a far x cannot swamp the feet.
        nearest = (feet * (feet - 2 * x)).sum(axis=1).argmin(axis=0)
        inside = (edges[:, 0] * offsets[:, 1] > edges[:, 1] * offsets[:, 0]).all(axis=0)
        return jnp.where(inside, x, jnp.take_along_axis(feet, nearest[None, None], axis=0)[0])


class _Plane(Instance):
    """A line or a triangle. The tables have a row for each step, a column for each law, then its atoms.

    Column 0 is the law at the start beside the line, and the others follow the line. A point of the line
    takes the nearest law, whose mean is a subgradient there too. Other points get the exact gradient.

    Attributes:
        pieces: F is the largest of the linear functions with these gradients.
        borders: Where along the line each law gives way to the next.
        shares: The chance of all earlier atoms.
        near: The distance within which rounding counts a point as on the line, or at the start.
    """

    pieces: Floats
    borders: Floats
    shares: Floats
    atoms: Floats
    near: float

    def gap(self, x: Array) -> Array:
        return jnp.max(self.pieces @ x, axis=0)

    def gradient(self, x: Array) -> Array:
        return jnp.asarray(self.pieces)[(self.pieces @ x).argmax(axis=0)].T

    @property
    def noise_dimension(self) -> int:
        return 1

    def sample(self, x: Array, t: Array, *uniforms: Array) -> Array:
        row = jnp.minimum(t.astype(int), len(self.atoms)) - 1
        on_line = x[1] <= self.near
        at_start = jnp.abs(x - self.start[:, None]).max(axis=0) <= self.near
        column = jnp.where(on_line, 1 + jnp.searchsorted(jnp.asarray(self.borders)[row], x[0]), 0)
        atom = (jnp.asarray(self.shares)[row, column] < jnp.abs(uniforms[0]).T).sum(axis=1) - 1
        return jnp.where(on_line | at_start, jnp.asarray(self.atoms)[row, column, atom].T, self.gradient(x))


def build(ends: Ends) -> Instance:
    """The bracket's instance, in the units of its G and D."""
    setting, instance = ends.question.setting, ends.instance
    G, D = (double(name, ends.question.values[name]) for name in "GD")
    if isinstance(instance, Staircase):
        if instance.dimension > _MAX_DIMENSION:
            raise InputError(f"the instance has over {_MAX_DIMENSION:,} dimensions, too many to simulate")
        side, chance = D * float(setting.R) / instance.dimension**0.5, float(instance.chance)
        slope = G * chance ** float(1 - 1 / setting.p)
        return _Cube(slope, chance, start=np.full(instance.dimension, side), domain=Box(0, side))
    if isinstance(instance, Bounce):
        shape = setting.p, instance.height / setting.eta, setting.decay, instance.first, instance.last
        p, spike, decay, first, last = map(float, shape)
        start = np.array([D * float(instance.start(setting))])
        return _Bounce(G, p, spike, decay, first, last, start=start, domain=Box(0, D))
    return _plane(layout.of(instance, setting), G, D)


def _plane(plane: layout.Layout, G: float, D: float) -> _Plane:
    near = 1e-9 * np.abs(plane.corners).max()
    rows = [(beside, *(law for _, law in along)) for beside, along in plane.steps]
    width, depth = max(map(len, rows)), max(len(law) for row in rows for law in row)
    borders, shares = np.full((len(rows), width), np.inf), np.full((len(rows), width, depth), np.inf)
    atoms = np.zeros((len(rows), width, depth, 2))
    for index, (row, (_, along)) in enumerate(zip(rows, plane.steps, strict=True)):
        places = np.array([place for place, _ in along])
        # The law of the minimiser holds nowhere else.
        borders[index, : len(places) - 1] = np.where(places[:-1], (places[:-1] + places[1:]) / 2, near)
        for column, law in enumerate(row):
            shares[index, column, : len(law)] = np.cumsum([0, *law[:-1, 0]])
            atoms[index, column, : len(law)] = law[:, 1:]
    from scipy.spatial import ConvexHull  # It is slow to load, and only this instance needs it.

    # Only the corners of the gradients' hull count. -y is never above F, and gives the hull an inside.
    pieces = np.vstack([plane.pieces, [0, -1]])
    pieces, domain = pieces[ConvexHull(pieces).vertices], _Polygon(D * plane.corners)
    return _Plane(G * pieces, D * borders, shares, G * atoms, D * near, start=D * plane.start, domain=domain)


def simulate(request: Request) -> Simulation:
    """By default the method is that of the file."""
    given = dict(request.given)
    file = given.pop("file", None)
    if not isinstance(file, str | PathLike):
        raise InputError("worst is missing its file, which `hsgd worst --save FILE` writes")
    ends = check_worst(file).ends
    saved = ends.question.values
    own = {name: saved[name] for name in ("eta", "decay")}
    method_name = ends.question.method if request.method_is_default else request.method
    if method_name == "clip-sgd" and "threshold" in saved:
        own |= {"threshold": saved["threshold"], "growth": saved["decay"]}
    request = replace(request, method=method_name, given=own | given)
    settings = Settings("worst", request.given)
    for name in sorted(given.keys() & {"p", "G", "D", "R", "T"}):
        raise InputError(f"the file fixes {name}; only the method's parameters, such as eta, may be given")
    for parameter in (*(PARAMETERS[name] for name in "pGDR"), HORIZON):
        settings.number(parameter, saved[parameter.name])
    settings.numbers("eta", "decay")
    method = request.finish(settings)

    noiseless = isinstance(ends.instance, Staircase) and ends.instance.chance == 1
    request = replace(request, runs=1) if noiseless else request
    job = Job(build(ends), method, {"gap": outputs.Average(outputs.gap, method.steps)})
    found = request.record(job, log_spaced(int(saved["T"]), 16))
    gaps = np.maximum(found["gap"], 0)
    ceiling = double("G D", saved["G"] * saved["D"] * Fraction(1 + _ROUNDING))
    if noiseless:
        gap = estimators.exactly(float(gaps[0]))
    else:
        gap = estimators.finite_variance_mean(gaps, np.inf if found.diverged.any() else ceiling)
    lower, upper = float(ends.lower), float(ends.upper)
    checks = (
        at_most("gap", gap, upper * (1 + _ROUNDING)),
        at_least("gap-reached", gap, lower * (1 - _SAMPLING)),
    )
    note = (
        f"The gap is that of the step-weighted average. The file's bracket is [{lower:.6g}, {upper:.6g}], "
        f"and gap-reached asks for {1 - _SAMPLING:.0%} of its lower end."
    )
    curves = (
        Curve("mean over the runs", found.times, tuple(found.history["gap"].mean(axis=1).tolist())),
        Curve("the bracket", (found.times[-1],) * 2, (lower, upper), "theory"),
    )
    panel = Panel("The worst instance", "step t", "gap of the weighted average", curves, False, False)
    result = request.result(settings, found, *checks, notes=(note,), panels=(panel,))
    if (
        method_name == ends.question.method
        and "batch" not in given
        and own.items() <= settings.values.items()
    ):
        return result
    return result.outside_hypotheses(f"the bracket is for {ends.question.method} with the file's steps")
