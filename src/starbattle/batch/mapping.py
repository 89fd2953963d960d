"""`map`, on any number of workers: in order, in flat memory, and surviving a worker's death."""

import pickle
import re
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar, cast

import cloudpickle

from starbattle.batch.pools import ClusterPool, LocalPool, Pool
from starbattle.errors import InputError, StarBattleError, TimeLimitError, WorkerError
from starbattle.support.arguments import brief, job_count
from starbattle.support.limits import Deadline
from starbattle.support.threads import threads

T = TypeVar("T")
R = TypeVar("R")

_CHUNK_SECONDS = 0.1
_LARGEST_CHUNK = 500
_CHUNKS_A_WORKER = 8
_DEATHS = 3
_ADDRESS = re.compile(r"((tcp|tls|wss?|ucx)://)?[^\s/]+:[0-9]{1,5}|inproc://\S+")


def check_workers(jobs: int, scheduler: str | None) -> None:
    if scheduler is not None and not _ADDRESS.fullmatch(str(scheduler)):
        raise InputError(f"a scheduler's address is like tcp://host:8786, not {brief(scheduler)}")
    if job_count(jobs) > 1 and scheduler is not None:
        raise InputError("give jobs or a scheduler, not both: a cluster brings its own workers")


def mapped(
    function: Callable[[T], R], items: Iterable[T], jobs: int = 1, scheduler: str | None = None
) -> Generator[R | StarBattleError, None, None]:
    """Yield the function's result for each item, in order.

    A `StarBattleError` is yielded in the place of that item's result, and the other items go on.
    """
    check_workers(jobs, scheduler)
    items = iter(items)
    if jobs > 1 or scheduler:
        _check_portable(function)
    if scheduler is None:
        # The first item is done here, so that the workers find the kernels compiled.
        for item in items if jobs == 1 else islice(items, 1):
            with threads(jobs):  # It may be the only item.
                result = _attempt(function, item)
            yield result
    for second in items:
        with closing(LocalPool(jobs) if scheduler is None else ClusterPool(scheduler)) as pool:
            yield from _on_pool(pool, function, chain([second], items))


def mapped_in_time(
    task: Callable[[T, Deadline], R],
    items: Iterable[T],
    jobs: int,
    scheduler: str | None,
    deadline: Deadline,
) -> Generator[R, None, None]:
    """As `mapped`, for tasks that share a deadline, and of which none may fail.

    A task may wait long before it starts, so it gets the deadline as a time of day.
    """
    timed = ((item, time.time() + deadline.remaining) for item in items)
    with closing(mapped(partial(_in_time, task), timed, jobs, scheduler)) as outcomes:
        for outcome in outcomes:
            if isinstance(outcome, StarBattleError):
                raise deadline.error() if isinstance(outcome, TimeLimitError) else outcome
            yield outcome


def _in_time(task: Callable[[T, Deadline], R], timed: tuple[T, float]) -> R:
    item, end = timed
    return task(item, Deadline(max(0.0, end - time.time())))


def _check_portable(function: object) -> None:
    try:
        cloudpickle.dumps(function)
    except Exception as error:
        raise InputError(f"the function cannot be sent to a worker: {error}") from None


def _attempt(function: Callable[[T], R], item: T) -> R | StarBattleError:
    try:
        return function(item)
    except StarBattleError as error:
        return error


def _run_chunk(function: Callable[[T], R], chunk: list[T]) -> tuple[list[bytes], float]:
    started = time.perf_counter()
    return [_packed(_attempt(function, item)) for item in chunk], time.perf_counter() - started


def _packed(result: object) -> bytes:
    """Pickle one result by itself, so that a result that cannot be pickled spoils no other."""
    try:
        return bytes(cloudpickle.dumps(result))
    except Exception as error:
        return pickle.dumps(_unsent(error))


def _unpacked(result: bytes) -> Any:
    try:
        return pickle.loads(result)
    except Exception as error:
        return _unsent(error)


def _unsent(error: Exception) -> WorkerError:
    return WorkerError(f"the result cannot be sent back from a worker ({error}); return plain data")


def _on_pool(
    pool: Pool, function: Callable[[T], R], items: Iterator[T]
) -> Iterator[R | StarBattleError]:
    """Run the tasks on a pool, and yield their results in order.

    Quick tasks are sent in chunks. The clock sets the size of a chunk, but no result depends on it.
    """
    waiting: deque[tuple[list[T], Future[Any]]] = deque()
    size = 1
    while True:
        while len(waiting) < _CHUNKS_A_WORKER * pool.workers and (
            chunk := list(islice(items, size))
        ):
            waiting.append((chunk, pool.submit(_run_chunk, function, chunk)))
        if not waiting:
            return
        chunk, future = waiting.popleft()
        try:
            results, seconds = pool.result(future)
        except Exception as error:
            if not pool.recover(error):
                raise
            # Retry one at a time, so that a task that kills its worker takes no other with it.
            yield from (_alone(pool, function, item) for item in chunk)
            waiting = deque((lost, pool.submit(_run_chunk, function, lost)) for lost, _ in waiting)
        else:
            fitting = int(_CHUNK_SECONDS * len(chunk) / max(seconds, 1e-6))
            size = max(1, min(fitting, 2 * len(chunk), _LARGEST_CHUNK))
            yield from map(_unpacked, results)


def _alone(pool: Pool, function: Callable[[T], R], item: T) -> R | StarBattleError:
    for _ in range(_DEATHS):
        try:
            (packed,), _ = pool.result(pool.submit(_run_chunk, function, [item]))
        except Exception as error:
            if not pool.recover(error):
                raise
        else:
            return cast("R | StarBattleError", _unpacked(packed))
    return WorkerError(f"a worker died on this task {_DEATHS} times")
