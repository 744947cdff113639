import gc
import json
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from hsgd_cli.main import main
from simulations.numerics import xla

xla.claim_process()  # As the command does. It makes JAX compile several times as fast.
gc.set_threshold(100_000)  # Collecting the tests makes many objects and no garbage.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

# A process keeps what it has compiled and replayed, so the tests that share such work go to one worker.
GROUPS = {
    "jax": (
        "tests/simulations/",
        "tests/cli/test_simulate.py",
        "tests/cli/test_experiment.py",
        "tests/worst_case/test_simulation.py",
        "tests/docs/test_examples.py::test_the_examples_run_as_shown[simulation.md]",
        "tests/docs/test_examples.py::test_the_examples_run_as_shown[data.md]",
    ),
    "ledger": ("tests/paper/", "tests/report/", "tests/docs/test_generated.py"),
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Any other file is a group of its own, so that its fixtures are made once."""
    for item in items:
        groups = (name for name, starts in GROUPS.items() if item.nodeid.startswith(starts))
        item.add_marker(pytest.mark.xdist_group(next(groups, f"{item.path.parent.name}.{item.path.stem}")))


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HSGD_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def hsgd(monkeypatch, capsys):
    """Runs the command in this process: hsgd("bound", "convex", "--json")."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["hsgd", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run
