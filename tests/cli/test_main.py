import io
import os
import subprocess
import sys

import pytest


def test_help_and_version(hsgd):
    assert hsgd("-h").out == hsgd("--help").out
    assert "--latex" in hsgd("bound", "-h").out
    assert hsgd("--version").out.startswith("hsgd 0.")


@pytest.mark.parametrize(
    ("failure", "status", "message"),
    [
        (KeyboardInterrupt(), 130, ""),
        (MemoryError(), 2, "error: out of memory"),
        (RuntimeError("RESOURCE_EXHAUSTED: Out of memory allocating 8 bytes."), 2, "error: out of memory"),
        (ValueError("a bug"), 3, "error: hsgd itself failed, with ValueError: a bug"),
        (EOFError(), 3, "error: hsgd itself failed, with EOFError"),
    ],
)
def test_a_failure_never_has_the_status_of_a_verdict(hsgd, monkeypatch, failure, status, message):
    def fail(*_, **__):
        raise failure

    monkeypatch.setattr("hsgd_theory.bound", fail)
    result = hsgd("bound", "holder-constant", "p=2")
    assert (result.status, "Traceback" in result.err) == (status, False)
    assert message in result.err


@pytest.mark.parametrize("words", [("bound", "nonconvex-lower"), ("-h",)])
def test_an_output_that_only_takes_ascii(hsgd, monkeypatch, words):
    written = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written, encoding="ascii"))
    assert hsgd(*words).status == 0
    assert b"bound" in written.getvalue()


def test_a_reader_that_has_gone_is_no_verdict():
    reader, writer = os.pipe()
    os.close(reader)
    script = "from hsgd_cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "-h"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
