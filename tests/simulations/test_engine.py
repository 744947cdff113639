import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import jax.numpy as jnp
import numpy as np
import optax
import psutil
import pytest

from hsgd_theory import InputError
from simulations import SGD, Execution, Pareto, Problem, compare, dask_executor, run, simulate
from simulations.engine import cluster, tiles
from simulations.numerics import programs

PROBLEM = Problem(lambda x: x @ x / 2, start=[1.0, 2.0], noise=Pareto(1.2), minimum=0)
METHOD = SGD(0.1)


SCALE = 1.0


def scaled(x):
    return SCALE * (x @ x)


def last(**options):
    return run(PROBLEM, METHOD, **({"T": 50, "runs": 5000} | options)).points["last"]


def test_a_run_depends_on_the_seed_and_its_index_alone(monkeypatch):
    whole = last()
    assert len(np.unique(whole)) == whole.size
    assert np.array_equal(last(runs=3000), whole[:3000])
    assert not np.isin(last(seed=1), whole).any()
    with ThreadPoolExecutor(5) as many:
        assert np.array_equal(last(execution=Execution(many)), whole)
    compiled = set(programs._compiled)
    monkeypatch.setattr(tiles, "_LEG_SIZE", 30_000)
    monkeypatch.setattr(tiles, "_MAX_IN_FLIGHT", 2)
    assert np.array_equal(last(checkpoints=7), whole)
    assert set(programs._compiled) == compiled


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs to pin a process to a core")
def test_one_core_gives_the_same_bits_as_all():
    call = "simulate('l1-regression', alpha=1.5, mu=1, eta=1, decay=0.5, T=40, runs=3000).to_json()"
    pin = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])"
    program = f"{pin}; from simulations import simulate; print({call})"
    # XLA's own settings there, and the command's here.
    plain = os.environ | {"XLA_FLAGS": ""}
    pinned = subprocess.run(
        [sys.executable, "-c", program], env=plain, capture_output=True, text=True, check=True
    )
    here = simulate("l1-regression", alpha=1.5, mu=1, eta=1, decay=0.5, T=40, runs=3000)
    assert pinned.stdout.strip() == str(here.to_json())


def test_float64_stays_inside_and_results_are_read_only():
    points = last()
    assert points.dtype == np.float64
    assert jnp.ones(1).dtype == np.float32
    assert not points.flags.writeable


def test_diverged_runs_are_counted_and_kept():
    quartic = Problem(lambda x: jnp.where(x[0] ** 2 > 1, x[0] ** 4, 0.0), start=0, noise=Pareto(1.5))
    found = run(quartic, SGD(0.02), T=200, runs=500, checkpoints=5)
    assert 0 < found.diverged.sum() < 500
    assert np.isinf(found.gaps["last"][-1, found.diverged]).all()
    assert not any(np.isnan(array).any() for array in (*found.gaps.values(), *found.points.values()))
    assert f"{found.diverged.sum()} diverged" in repr(found)
    assert "nan" not in repr(found)


def test_a_request_too_large_for_memory_is_refused_before_it_starts():
    heard = []
    with pytest.raises(InputError, match="GiB of memory"):
        last(runs=10**13, execution=Execution(progress=heard.append))
    assert not heard


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs ulimit")
def test_a_limit_on_the_address_space_counts_as_the_memory(monkeypatch):
    limit = psutil.Process().memory_info().vms + 2**27
    monkeypatch.setattr(psutil.Process, "rlimit", lambda self, kind: (limit, limit))
    with pytest.raises(InputError, match="GiB of memory"):
        last(runs=10**6)


def test_progress_adds_up_to_one(monkeypatch):
    monkeypatch.setattr(tiles, "_LEG_SIZE", 30_000)
    heard = []
    last(execution=Execution(progress=heard.append))
    assert len(heard) > 10
    assert sum(heard) == pytest.approx(1)


def test_an_interrupt_ends_a_run_of_a_trillion_steps_and_leaves_no_work_behind(monkeypatch):
    def interrupt(fraction):
        raise KeyboardInterrupt

    monkeypatch.setattr(tiles, "_LEG_SIZE", 2**20)
    with ThreadPoolExecutor(1) as executor, pytest.raises(KeyboardInterrupt):
        last(T=10**12, runs=10**6, execution=Execution(executor, interrupt))


def test_a_forked_process_pool_gives_the_same_bits_and_sees_a_changed_global(monkeypatch):
    with ProcessPoolExecutor(1) as pool:
        for scale in 1.0, 3.0:
            monkeypatch.setitem(globals(), "SCALE", scale)
            problem = Problem(scaled, start=[1.0, 2.0], noise=Pareto(1.2), minimum=0)
            here, there = (
                run(problem, METHOD, T=20, runs=8, outputs="last", execution=Execution(executor)).points[
                    "last"
                ]
                for executor in (None, pool)
            )
            assert here.tobytes() == there.tobytes()


def test_dask_survives_a_lost_worker_and_says_when_the_last_has_gone(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(tiles, "_LEG_SIZE", 2**17)
    methods, options = (
        {"adam": optax.adam(0.1)},
        {"T": 100, "runs": 4000, "output": "sampled", "checkpoints": 3},
    )
    serial = compare(PROBLEM, methods, **options)
    # The workers are threads here, which spares starting JAX in each. Their tasks are pickled all the same.
    local = {
        "host": "127.0.0.1",
        "protocol": "tcp",
        "processes": False,
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as workers,
        dask_executor(workers.scheduler_address) as executor,
    ):
        heard = []

        def lose_one_midway(fraction):
            if sum(heard) < 0.3 <= sum(heard) + fraction:
                workers.sync(workers.workers[0].close)
            heard.append(fraction)

        spread = compare(PROBLEM, methods, execution=Execution(executor, lose_one_midway), **options)
        assert [each.status.name for each in workers.workers.values()].count("running") == 1
        assert spread["adam"].values.tobytes() == serial["adam"].values.tobytes()

        monkeypatch.setattr(cluster, "_RESTART_PATIENCE", 0.1)
        monkeypatch.setattr(cluster, "_PATIENCE", 1)
        losing_all = Execution(executor, lambda _: workers.sync(workers.workers[1].close))
        with pytest.raises(ConnectionError, match="no worker"):
            compare(PROBLEM, methods, execution=losing_all, **options | {"T": 10**9})


def test_listing_the_suite_and_reading_results_load_no_jax():
    program = "import sys, simulations as s; s.suite_ids(); s.Simulation; sys.exit('jax' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
