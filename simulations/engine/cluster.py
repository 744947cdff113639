"""A Dask cluster as the engine's executor."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, wait
from contextlib import contextmanager
from typing import Any

from hsgd_theory.errors import InputError

# In seconds: how long to wait for the scheduler or a first worker, and for a worker to come back.
_PATIENCE = 10
_RESTART_PATIENCE = 20


class _Watched(Future[Any]):
    """A future that stops waiting once no worker is left. Dask's own would wait for ever."""

    def __init__(self, inner: Future[Any], client: Any) -> None:
        super().__init__()
        self._inner, self._client = inner, client

    def cancel(self) -> bool:
        return self._inner.cancel()

    def result(self, timeout: float | None = None) -> Any:
        while not (self._inner.done() or wait([self._inner], timeout=1).done):
            try:
                self._client.wait_for_workers(1, timeout=_RESTART_PATIENCE)
            except TimeoutError:
                raise ConnectionError(
                    f"the cluster has had no worker for {_RESTART_PATIENCE} s; start one, and run again"
                ) from None
            except (OSError, RuntimeError) as error:
                raise ConnectionError("the cluster's scheduler no longer answers; run again") from error
        return self._inner.result()


class _Dask(Executor):
    def __init__(self, client: Any) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)

    def submit(self, task: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        return _Watched(self._executor.submit(task, *arguments), self._client)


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
