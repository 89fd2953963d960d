"""Showing that long work is going on, on standard error: in a terminal or in a notebook."""

import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

_DELAY = 1.0
_TICK = 0.25
_BUSY = "{desc} [{elapsed}{postfix}]"
_COUNTING = "{desc} [{elapsed}, {n} done]"

is_covered = ContextVar("is_covered", default=False)
"""Whether a caller, here or in the parent process, has taken charge of showing progress."""


class Meter:
    """Counts finished items, and says what the current one is doing. Quick work shows nothing."""

    def __init__(self, title: str, total: int | None) -> None:
        self.done, self.status = 0, ""
        self._title, self._total = title, total
        self._bar: Any = None
        self._lock = threading.Lock()

    @contextmanager
    def cleared(self) -> Iterator[None]:
        """Hide the progress bar while the block writes other output."""
        with self._lock:
            if self._bar is not None:
                self._bar.clear()
            yield

    def _show(self, stop: threading.Event) -> None:
        if stop.wait(_DELAY):
            return
        from tqdm import tqdm

        columns, rows = shutil.get_terminal_size()  # tqdm hides on a terminal that has no size.
        layout = _BUSY if self._total == 1 else None if self._total else _COUNTING
        with self._lock:
            self._bar = tqdm(
                desc=self._title,
                total=self._total,
                initial=self.done,
                bar_format=layout,
                unit="",
                leave=False,
                ncols=columns - 1,
                nrows=rows,
            )
            self._bar.start_t -= _DELAY
        while not stop.wait(_TICK):
            with self._lock:
                self._bar.n = self.done
                self._bar.set_postfix_str(self.status)
        self._bar.close()


def is_watched() -> bool:
    return sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)


@contextmanager
def meter(title: str, total: int | None, shown: bool) -> Iterator[Meter]:
    """Show progress for the length of a block.

    A thread does the drawing, so the elapsed time keeps moving while a solver is busy.
    """
    current, stop = Meter(title, total), threading.Event()
    drawer = threading.Thread(target=current._show, args=[stop], daemon=True)
    shown, token = shown and not is_covered.get(), is_covered.set(True)
    if shown:
        drawer.start()
    try:
        yield current
    finally:
        is_covered.reset(token)
        stop.set()
        if shown:
            drawer.join()


def shows_progress(title: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Decorate a call that may take long, so that a terminal or notebook shows it is working."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        @wraps(function)
        def call(*args: P.args, **options: P.kwargs) -> R:
            if is_covered.get() or not is_watched():
                return function(*args, **options)
            with meter(title, 1, shown=True):
                return function(*args, **options)

        return call

    return decorate
