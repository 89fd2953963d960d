"""Helper threads, which share a long call or let Ctrl-C end it."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from threading import current_thread, main_thread
from typing import TypeVar

from starbattle.support.arguments import job_count

T = TypeVar("T")
R = TypeVar("R")

_team: ContextVar[tuple[int, ThreadPoolExecutor | None]] = ContextVar("team", default=(1, None))


@contextmanager
def threads(jobs: int) -> Iterator[None]:
    """Let `side_by_side` use this many threads within the block."""
    count = job_count(jobs)
    if count == 1:
        yield
        return
    with ThreadPoolExecutor(count - 1, "starbattle") as helpers:
        token = _team.set((count, helpers))
        try:
            yield
        finally:
            _team.reset(token)


def thread_count() -> int:
    return _team.get()[0]


def side_by_side(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Do some brief work on each item, and return the results in order."""
    helpers = _team.get()[1]
    if helpers is None or len(items) < 2:
        return list(map(work, items))
    others = helpers.map(work, items[1:])
    return [work(items[0]), *others]


def interruptibly(
    work: Callable[[], R], stop: Callable[[], object], check: Callable[[], None] | None = None
) -> R:
    """Do long work in a helper thread, because Python hears Ctrl-C only between its own steps.

    `check` is called often, and may raise. `stop` makes the work return soon.
    """
    if not check and current_thread() is not main_thread():  # No other thread hears Ctrl-C.
        return work()
    with ThreadPoolExecutor(1, "starbattle") as helper:
        working = helper.submit(work)
        try:
            while not wait([working], timeout=0.1).done:
                if check:
                    check()
        finally:
            # A request to stop is lost if it comes before the work has started.
            while not working.done():
                stop()
                wait([working], timeout=0.01)
    return working.result()
