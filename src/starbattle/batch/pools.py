"""Where tasks run: processes of this machine, or a Dask cluster that is already there."""

import os
import pkgutil
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager, suppress
from typing import Any, Protocol

import psutil

from starbattle import __version__
from starbattle.errors import WorkerError
from starbattle.support.extras import extra
from starbattle.support.progress import is_covered


class Pool(Protocol):
    workers: int

    def submit(self, function: Callable[..., Any], *args: Any) -> Future[Any]: ...

    def result(self, future: Future[Any]) -> Any: ...

    def recover(self, error: BaseException) -> bool:
        """Get ready to run tasks again. Returns False if the error is not the loss of a worker."""

    def close(self) -> None: ...


class LocalPool:
    """Runs tasks in processes on this machine.

    It uses loky, which unlike multiprocessing can run functions from a notebook, or from a script
    with no `__main__` guard.
    """

    def __init__(self, workers: int) -> None:
        self.workers, self._other_threads = workers, set(threading.enumerate())
        self._executor = self._start()

    def _start(self) -> Any:
        from loky import ProcessPoolExecutor

        return ProcessPoolExecutor(self.workers, initializer=_serve, initargs=[os.getpid()])

    def submit(self, function: Callable[..., Any], *args: Any) -> Future[Any]:
        from loky import BrokenProcessPool

        future: Future[Any] = Future()
        try:
            future = self._executor.submit(function, *args)
        except BrokenProcessPool as error:
            future.set_exception(error)
        return future

    def result(self, future: Future[Any]) -> Any:
        return future.result()

    def recover(self, error: BaseException) -> bool:
        from loky import BrokenProcessPool

        if isinstance(error, BrokenProcessPool):
            self.close()
            self._executor = self._start()
        return isinstance(error, BrokenProcessPool)

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)
        # If Python exits while this thread frees its semaphores, loky warns that they leaked.
        for thread in set(threading.enumerate()) - self._other_threads:
            if thread.name == "QueueFeederThread":
                thread.join(1)


def _serve(parent: int) -> None:
    """Set up a worker so that it leaves Ctrl-C to its parent, and exits when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    is_covered.set(True)

    def watch() -> None:
        with suppress(psutil.Error):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


class ClusterPool:
    """Runs tasks on a Dask cluster, whose scheduler retries a task if its worker dies."""

    _PATIENCE = 30
    """How many seconds to wait for a cluster that has no workers."""

    def __init__(self, address: str) -> None:
        distributed, self._address = extra("distributed", "cluster"), address
        try:
            self._client = distributed.Client(address, timeout=5, set_as_default=False)
        except (OSError, ValueError) as error:
            raise WorkerError(f"no Dask scheduler answers at {address}: {error}") from None
        try:
            self.workers = self._threads()
            self._check_installed("the scheduler", self._client.run_on_scheduler)
            self._check_installed("a worker", self._client.run)
        except BaseException:
            self.close()
            raise
        self._executor = self._client.get_executor(pure=False)

    def _check_installed(self, who: str, run: Callable[..., Any]) -> None:
        """Check that the scheduler, or every worker, has this version of starbattle.

        The scheduler needs it because it unpickles each task too.
        """
        try:
            with self._connected():
                found = run(pkgutil.resolve_name, "starbattle:__version__")
        except (ImportError, AttributeError):
            found = None
        if set(found.values() if isinstance(found, dict) else [found]) - {__version__}:
            raise self._lacking(who)

    def _lacking(self, who: str) -> WorkerError:
        return WorkerError(
            f"{who} of the Dask cluster at {self._address} lacks starbattle {__version__}: "
            "install it for the scheduler and for every worker"
        )

    def _threads(self) -> int:
        """Count the tasks that can run at once.

        Raises `WorkerError` if no worker appears, where Dask itself would wait for ever.
        """
        for _ in range(self._PATIENCE):
            with self._connected():
                if threads := sum(self._client.nthreads().values()):
                    return int(threads)
            time.sleep(1)
        raise WorkerError(f"the Dask scheduler at {self._address} has no workers")

    @contextmanager
    def _connected(self) -> Iterator[None]:
        lost = WorkerError(f"the connection to the Dask scheduler at {self._address} was lost")
        if self._client.status != "running":
            raise lost
        try:
            yield
        except (CancelledError, OSError):
            raise lost from None

    def submit(self, function: Callable[..., Any], *args: Any) -> Future[Any]:
        with self._connected():
            future: Future[Any] = self._executor.submit(function, *args)
        return future

    def result(self, future: Future[Any]) -> Any:
        while not wait([future], timeout=1).done and not future.cancelled():
            self._threads()
        if future.cancelled():
            raise WorkerError(f"the Dask scheduler at {self._address} dropped a task")
        if isinstance(future.exception(), ImportError):  # The worker joined after the check.
            raise self._lacking("a worker")
        return future.result()

    def recover(self, error: BaseException) -> bool:
        return type(error).__name__ == "KilledWorker"

    def close(self) -> None:
        self._client.close()
