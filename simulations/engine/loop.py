"""The one compiled loop. It advances a tile of runs, held on the last axis of every array."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from simulations.engine.outputs import Output
from simulations.engine.samplers import PLAIN, Sampler
from simulations.methods.optimisers import Method
from simulations.numerics import randomness
from simulations.numerics.randomness import Streams, signed_uniform
from simulations.numerics.traced import Traced
from simulations.problems.problem import Instance

# Tiles already fill the cores. If XLA split each kernel among them too, every step would wait for a
# hand-over, and the code would depend on their number.
_COMPILER_OPTIONS = {
    "xla_cpu_prefer_vector_width": 512,
    "xla_disable_hlo_passes": "cpu-parallel-task-assigner",
}


class Job(Traced):
    problem: Instance
    method: Method
    outputs: dict[str, Output]
    sampler: Sampler = PLAIN


class State(NamedTuple):
    x: Array
    method: Any
    outputs: dict[str, Any]
    sampler: Any


class Reading(NamedTuple):
    outputs: dict[str, Any]
    weight: Any
    diverged: Any


@partial(jax.jit, static_argnames="width")
def begin(job: Job, seed: int, first_run: int, width: int) -> tuple[Streams, State]:
    streams = randomness.streams(seed, first_run, width)
    x = job.problem.domain.project(jnp.tile(job.problem.start[:, None], width))
    outputs = {name: output.init(job.problem, x) for name, output in job.outputs.items()}
    state = State(x, job.method.init(x), outputs, job.sampler.init(streams))
    # Without JAX's weak types, which later legs would not have, so that one program serves all legs.
    return streams, jax.tree.map(lambda leaf: leaf.astype(leaf.dtype), state)


def _uniforms(problem: Instance, key: Array, sample: Array) -> list[Array]:
    """The uniforms behind a run's `sample`-th gradient, counted from 0."""
    count, dimension = problem.noise.uniforms, problem.noise_dimension
    coordinate = jnp.arange(1, dimension + 1)[:, None]
    return [signed_uniform(key, (sample * count + each) * dimension + coordinate) for each in range(count)]


def _step(job: Job, streams: Streams, done: Array, state: State) -> State:
    problem, batch, x, t = job.problem, job.method.batch, state.x, done + 1.0
    coin = jnp.abs(signed_uniform(streams.output, done + 1))
    outputs = {
        name: each.observe(state.outputs[name], problem, x, t, coin) for name, each in job.outputs.items()
    }

    def add_sample(sample: Array, total: Array) -> Array:
        return total + problem.oracle(x, t, *_uniforms(problem, streams.noise, done * batch + sample))

    first, *others = _uniforms(problem, streams.noise, done * batch)
    first, sampler = job.sampler.steer(state.sampler, first, t)
    g = problem.oracle(x, t, first, *others)
    if batch > 1:
        g = lax.fori_loop(1, batch, add_sample, g) / batch
    move, method = job.method.update(g, state.method, x, t, problem.gap)
    return State(problem.domain.project(x + move), method, outputs, sampler)


@partial(jax.jit, compiler_options=_COMPILER_OPTIONS)
def advance(job: Job, streams: Streams, state: State, done: int, until: int) -> tuple[State, Reading]:
    """Take the steps after `done` up to `until`. Neither is compiled in, so one program serves every T."""
    state = lax.fori_loop(done, until, partial(_step, job, streams), state)
    # An iterate that is not finite stays so, which spares the loop a test at every step.
    diverged = ~jnp.isfinite(state.x).all(axis=0)
    outputs = {
        name: each.read(state.outputs[name], job.problem, state.x) for name, each in job.outputs.items()
    }
    outputs = {name: jnp.where(jnp.isnan(value), jnp.inf, value) for name, value in outputs.items()}
    return state, Reading(outputs, job.sampler.weight(state.sampler), diverged)


class Tile(NamedTuple):
    """Runs that advance together. `progress` is None until they have begun."""

    first_run: int
    width: int
    done: int = 0
    progress: tuple[Streams, State] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        # As NumPy arrays: outside the float64 scope, JAX would unpickle its own as float32.
        return Tile, jax.device_get(tuple(self))


def leg(job: Job, seed: int, tile: Tile, stops: Sequence[int]) -> tuple[Tile, list[Reading]]:
    """Advance a tile through some stops, with a reading at each. This is the task that an executor runs."""
    with jax.enable_x64(True):
        streams, state = tile.progress or begin(job, seed, tile.first_run, tile.width)
        readings = []
        for done, stop in pairwise([tile.done, *stops]):
            state, reading = advance(job, streams, state, done, stop)
            readings.append(jax.tree.map(np.asarray, reading))
    return tile._replace(done=stops[-1], progress=(streams, state)), readings
