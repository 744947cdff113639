"""What release 0.1.0 stored opens whole."""

import runpy
import shutil
from pathlib import Path

import pytest

from proofs_checks import replay

RELEASED = Path(__file__).with_name("released")


def test_its_certificates_replay():
    results = replay(RELEASED / "claims.toml", RELEASED)
    assert len(results) == 7
    assert [result for result in results if not result.as_expected] == []


@pytest.mark.parametrize("name", ["halving", "with_lemmas"])
def test_its_stores_replay_also_once_saved_anew(name, tmp_path):
    build = runpy.run_path(str(RELEASED / "proofs.py"))[name]
    store = shutil.copy(RELEASED / f"{name}.store.json", tmp_path)
    for _ in range(2):
        proof, line, instance = build(store)
        assert line.check(instance, search="never").verdict == "proved"
        proof.save()
