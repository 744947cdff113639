"""A Dask cluster as the engine's executor."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from uuid import uuid4

from hsgd_theory.errors import InputError

# In seconds: how long to wait for the scheduler or a first worker, and for a worker to come back.
_PATIENCE = 10
_RESTART_PATIENCE = 20


class _Watched(Future[Any]):
    """Dask's future, but one that stops waiting once no worker is left. It offers what the engine uses."""

    def __init__(self, inner: Any, client: Any) -> None:
        super().__init__()
        self._inner, self._client = inner, client

    def cancel(self) -> bool:
        self._inner.release()
        return True

    def result(self, timeout: float | None = None) -> Any:
        while True:
            with suppress(TimeoutError):
                # A finished result may take a while to arrive, and its worker may still die meanwhile.
                return self._inner.result(timeout=_RESTART_PATIENCE + _PATIENCE if self._inner.done() else 1)
            try:
                self._client.wait_for_workers(1, timeout=_RESTART_PATIENCE)
            except TimeoutError:
                raise ConnectionError(
                    f"the cluster has had no worker for {_RESTART_PATIENCE} s; start one, and run again"
                ) from None
            except (OSError, RuntimeError) as error:
                raise ConnectionError("the cluster's scheduler no longer answers; run again") from error


class _Dask(Executor):
    """Dask's own executor can fail a task that has finished, if its worker dies just then."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, task: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        # As one function, or Dask would search the arguments for futures and rebuild them.
        return _Watched(self._client.submit(partial(task, *arguments), key=f"leg-{uuid4()}"), self._client)


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """An executor on the Dask scheduler at `address`, whose workers need this package.

    The state of every tile returns here between legs, so a worker that dies loses one leg, which Dask reruns.
    """
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import resolve_address
    except ImportError:
        raise InputError("a cluster needs Dask; install it with: pip install 'dask[distributed]'") from None
    try:
        client = Client(resolve_address(address), timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address!r} ({error}); give one like tcp://HOST:8786"
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise InputError(
                f"the scheduler at {address} has no workers; start one: dask worker {address}"
            ) from None
        try:
            yield _Dask(client)
        except (CancelledError, KilledWorker) as error:
            raise ConnectionError(
                f"the cluster at {address} lost the work; see its log, and run again"
            ) from error
