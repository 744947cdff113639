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
