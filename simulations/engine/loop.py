"""The one compiled loop. It advances a tile of runs, held on the last axis of every array."""

from functools import partial
from typing import Any, NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from simulations.engine.outputs import Output
from simulations.engine.samplers import PLAIN, Sampler
from simulations.methods.optimisers import Method, Step
from simulations.numerics.randomness import Batch, Streams, signed_uniform
from simulations.numerics.traced import Traced
from simulations.problems.instance import Instance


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


def begin(job: Job, streams: Streams) -> State:
    start = job.problem.domain.project(jnp.asarray(job.problem.start)[:, None])
    x = jnp.broadcast_to(start, (len(start), len(streams.run)))
    outputs = {name: output.init(job.problem, x) for name, output in job.outputs.items()}
    return State(x, job.method.init(job.problem, x), outputs, job.sampler.init(streams))


def _step(job: Job, streams: Streams, done: Array, state: State) -> State:
    problem, size, x, t = job.problem, job.method.batch, state.x, done + 1.0
    coin = jnp.abs(signed_uniform(streams.output, done + 1))
    outputs = {
        name: each.observe(state.outputs[name], problem, x, t, coin) for name, each in job.outputs.items()
    }
    batch = Batch(streams, done, size, partial(job.sampler.steer, t=t, batch=size), state.sampler)
    g = problem.estimate(x, t, batch)
    move, method = job.method.update(g, state.method, Step(problem, x, t, batch))
    return State(problem.domain.project(x + move), method, outputs, batch.steering)


def advance(job: Job, streams: Streams, state: State, done: Array, until: Array) -> State:
    """Take the steps after `done` up to `until`. Neither is compiled in, so one program serves every T."""
    advanced: State = lax.fori_loop(done, until, partial(_step, job, streams), state)
    return advanced


def read(job: Job, state: State) -> Reading:
    # An iterate that is not finite stays so, which spares the loop a test at every step.
    diverged = ~jnp.isfinite(state.x).all(axis=0)
    outputs: dict[str, Any] = {}
    for name, output in job.outputs.items():
        found = output.read(state.outputs[name], job.problem, state.x)
        parts = {f"{name}/{part}": each for part, each in found.items()} if isinstance(found, dict) else None
        outputs |= parts or {name: found}
    outputs = {name: jnp.where(jnp.isnan(value), jnp.inf, value) for name, value in outputs.items()}
    return Reading(outputs, job.sampler.weight(state.sampler), diverged)
