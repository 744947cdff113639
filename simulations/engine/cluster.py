"""A Dask cluster as the engine's executor."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from hsgd_theory.errors import InputError

_PATIENCE = 10


@lru_cache(maxsize=16)
def _unpickled(task: bytes) -> Any:
    import cloudpickle

    return cloudpickle.loads(task)


def _call(task: bytes, *arguments: Any) -> Any:
    # JAX knows a function by its identity, so one unpickled anew for every leg would be compiled anew too.
    return _unpickled(task)(*arguments)


class _Dask(Executor):
    def __init__(self, client: Any) -> None:
        self._executor = client.get_executor(pure=False)

    def submit(self, task: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        import cloudpickle

        future: Future[Any] = self._executor.submit(_call, cloudpickle.dumps(task), *arguments)
        return future


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """An executor on the Dask scheduler at `address`, whose workers need this package.

    The state of every tile returns here between legs, so a worker that dies loses one leg, which Dask reruns.
    """
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import resolve_address
    except ImportError:
        raise InputError(
            "a cluster needs Dask; install it with: pip install 'hsgd-theory[cluster]'"
        ) from None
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
