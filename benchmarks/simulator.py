"""The simulator's speed, scaling and memory: `python benchmarks/simulator.py [PART ...]`, on Linux.

Each measurement runs in a fresh process that is pinned to its cores before any library starts its threads.
"""

import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction

RUNS, STEPS = 4096, 500
TARGETS = {"cone": 12, "two-point d=1": 5, "two-point d=10": 3, "l1 regression": 1.7}


def workloads():
    """For each name, the NumPy baseline and the same job through `run`, as functions of runs and steps."""
    import numpy as np
    import numpy_baseline as baseline

    from hsgd_theory.constructions import cone
    from simulations import SGD, Polynomial, Stable, run
    from simulations.instances import regression, two_point
    from simulations.problems.symbolic import OnTheLine, compiled

    def exact(**values):
        return {name: Fraction(value) for name, value in values.items()}

    def engine(problem, decay):
        def job(runs, steps):
            points = run(problem, SGD(Polynomial(1, decay)), T=steps, runs=runs).points
            return points["last"], points["mean"]

        return job

    ramp = (compiled(each, [cone.x], exact(a=0.5, L=0.1)) for each in (cone.objective, cone.gradient))
    bowl = exact(p=1.5, nu=1.5, L=1, G=4, sigma=4, eta=1, decay=0.5)
    l1 = regression.build(exact(alpha=1.5, mu=0, d=10, box=10, start=10, problem_seed=0))
    return {
        "cone": (baseline.w1, engine(OnTheLine(*ramp, start=-1, noise=Stable(1.5)), 2 / 3)),
        "two-point d=1": (baseline.w2, engine(two_point.build(bowl, np.ones(1)), 0.5)),
        "two-point d=10": (
            lambda runs, steps: baseline.w2(runs, steps, d=10),
            engine(two_point.build(bowl, np.full(10, 10**-0.5)), 0.5),
        ),
        "two-point nu=1.7": (
            lambda runs, steps: baseline.w2(runs, steps, nu=1.7),
            engine(two_point.build(bowl | exact(nu=1.7), np.ones(1)), 0.5),
        ),
        "l1 regression": (lambda runs, steps: baseline.w3(runs, steps, l1.A, l1.b), engine(l1, 0.5)),
    }


def seconds(job, *arguments, clock=time.process_time):
    start = clock()
    job(*arguments)
    return clock() - start


def pinned(cores, function, *arguments):
    chosen = sorted(os.sched_getaffinity(0))[-cores:]
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, os.sched_setaffinity, (0, chosen)) as pool:
        return pool.submit(function, *arguments).result()


def _speed():
    import numpy as np

    for name, (baseline, engine) in workloads().items():
        first = seconds(engine, RUNS, STEPS)
        pairs = [(seconds(baseline, RUNS, STEPS), seconds(engine, RUNS, STEPS)) for _ in range(7)]
        theirs, ours = np.min(pairs, axis=0)
        # The two draw different noise, so only their statistics can agree.
        sizes = [np.median(np.abs(job(RUNS, STEPS)[1])) for job in (baseline, engine)]
        print(
            f"{name:16} NumPy {theirs:.3f} s, engine {ours:.4f} s: {theirs / ours:4.1f}x "
            f"(target {TARGETS.get(name, 'none')}); compiling {first - ours:.1f} s; "
            f"median |mean iterate| {sizes[0]:.3g} and {sizes[1]:.3g}"
        )


def speed():
    """CPU time on one core, 4096 runs of 500 steps, best of 7 in turn."""
    pinned(1, _speed)


def _wall_times():
    found = {}
    for name, (_, engine) in workloads().items():
        engine(RUNS, 1)
        found[name] = min(seconds(engine, RUNS, 10 * STEPS, clock=time.perf_counter) for _ in range(5))
    return found


def cores():
    """Wall time on one core over that on two, 4096 runs of 5000 steps, best of 5. Needs a quiet machine."""
    one, two = pinned(1, _wall_times), pinned(2, _wall_times)
    for name in one:
        print(
            f"{name:16} {one[name]:.3f} s and {two[name]:.3f} s: {one[name] / two[name]:.2f}x (target 1.7x)"
        )


def _size():
    _, engine = workloads()["cone"]
    engine(RUNS, 1)
    for runs, steps in (RUNS, 5000), (RUNS, 50_000), (10 * RUNS, 5000), (RUNS, 500_000):
        taken = seconds(engine, runs, steps)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"{runs:6} runs of {steps:6} steps: {taken / runs / steps * 1e9:.1f} ns each, peak {peak:.0f} MiB"
        )


def size():
    """CPU time for each step of each run on the cone, and the peak memory so far."""
    pinned(1, _size)


def commands():
    """Wall time of whole commands on all cores, start-up and compilation included."""
    rare = "cone noise=stable p=1.5 alpha=1.75 G=1 R=1 T=1000 delta=1e-9 eta=1/2 decay=2/3"
    with tempfile.TemporaryDirectory() as folder:
        figures = (f"experiment {name} --out {folder}" for name in ("step-size", "output", "clipping"))
        for command in f"simulate {rare}", *figures:
            words = [os.path.join(os.path.dirname(sys.executable), "hsgd"), *command.split()]
            start = time.perf_counter()
            subprocess.run(words, check=True, capture_output=True)
            print(f"hsgd {' '.join(words[1:3]):22} {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, cores, size, commands)}
    for chosen in sys.argv[1:] or parts:
        print(f"\n{chosen}: {parts[chosen].__doc__}", flush=True)
        parts[chosen]()
