import os
import signal
import subprocess
import sys
import time

import pytest

from proofs_checks.checking.workers import Ending, run_all

JOBS = """
import os, pathlib

def pid():
    yield os.getpid()

def stuck(marker=None):
    yield "first"
    if marker:
        pathlib.Path(marker + ".draft").write_text(str(os.getpid()))
        os.rename(marker + ".draft", marker)
    yield sum(range(10**15))  # one call that never lets go of the interpreter's lock

def broken():
    print("noise", flush=True)
    yield 1
    raise KeyError("lost")

def crashing():
    yield os.kill(os.getpid(), 9)
"""


@pytest.fixture
def jobs(tmp_path, monkeypatch):
    (tmp_path / "sample_jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    import sample_jobs

    return sample_jobs


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_a_job_that_fails_or_overruns_costs_only_itself(jobs):
    stuck, broken, crashing, fine = run_all([jobs.stuck, jobs.broken, jobs.crashing, jobs.pid], 0.5)
    assert stuck == Ending("first", "was stopped after 0.5 s")
    assert broken == Ending(1, "failed with KeyError('lost')")
    assert crashing == Ending(None, "ended with status -9")
    assert fine.failure is None


def test_workers_stay_warm_and_a_dead_one_is_replaced(jobs):
    (first,), (second,) = run_all([jobs.pid], 5), run_all([jobs.pid], 5)
    assert first.value == second.value != os.getpid()
    os.kill(first.value, signal.SIGKILL)
    os.waitid(os.P_PID, first.value, os.WEXITED | os.WNOWAIT)
    assert run_all([jobs.pid], 5)[0].failure is None


def test_ctrl_c_leaves_no_process(jobs, tmp_path):
    marker = tmp_path / "started"
    (tmp_path / "script.py").write_text(
        "import functools, signal, sample_jobs\n"
        "from proofs_checks.checking.workers import run_all\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"run_all([functools.partial(sample_jobs.stuck, {str(marker)!r})], 60)\n"
    )
    with subprocess.Popen([sys.executable, tmp_path / "script.py"], stderr=subprocess.DEVNULL) as script:
        while not marker.exists() and script.poll() is None:
            time.sleep(0.02)
        script.send_signal(signal.SIGINT)
        script.wait(30)
    assert not is_running(int(marker.read_text()))
