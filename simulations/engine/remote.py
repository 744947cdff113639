"""What reaches the worker of a process pool or a cluster.

JAX hangs in a forked process, which is what `ProcessPoolExecutor` makes on Linux. So nothing here touches
JAX, and a forked worker hands its legs on to a process that it starts afresh.
"""

import os
import pickle
import signal
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import psutil

_talking = Lock()


class Tile(NamedTuple):
    """Runs that advance together. `state` holds their arrays, and is None until they have begun."""

    first_run: int
    width: int
    done: int = 0
    state: list[Any] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Tile, (*self[:-1], self.state and [np.asarray(each) for each in self.state])


@dataclass(frozen=True)
class Parcel:
    """A pickled `Leg`, which is called in the same way."""

    pickled: bytes

    def __call__(self, *arguments: Any) -> Any:
        if not _is_forked():
            return self.run_here(*arguments)
        helper = _helper(os.getpid())
        assert helper.stdin and helper.stdout
        with _talking:
            pickle.dump((self, arguments), helper.stdin)
            helper.stdin.flush()
            try:
                answer = pickle.load(helper.stdout)
            except EOFError:
                _helper.cache_clear()
                raise ChildProcessError(f"a worker's process ended with status {helper.wait()}") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def run_here(self, *arguments: Any) -> Any:
        return resolve_name("simulations.engine.legs:unpacked")(self.pickled)(*arguments)


def _is_forked() -> bool:
    """A forked process has its parent's command line."""
    process = psutil.Process()
    try:
        parent = process.parent()
        return parent is not None and parent.cmdline() == process.cmdline()
    except psutil.Error:
        return False


@cache
def _helper(worker: int) -> "subprocess.Popen[bytes]":
    """The process that runs this worker's legs. It ends when the worker does, at the end of its input."""
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        parcel, arguments = pickle.load(sys.stdin.buffer)
        try:
            answer = parcel.run_here(*arguments)
        except Exception as error:
            answer = error
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
