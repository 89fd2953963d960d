"""Showing that long work is going on, on standard error: in a terminal or in a notebook."""

import io
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

_DELAY = 1.0
_TICK = 0.25
_BUSY = "{desc} [{elapsed}{postfix}]"
_SHARE = "{l_bar}{bar}| {n}/{total} [{elapsed}<{remaining}{postfix}]"
_COUNTING = "{desc} [{elapsed}, {n} done]"

is_covered = ContextVar("is_covered", default=False)
"""Whether a caller, here or in the parent process, has taken charge of showing progress."""


class Meter:
    """Counts finished items, and says what the current one is doing. Quick work shows nothing."""

    def __init__(self, title: str, total: int | None) -> None:
        self.done, self.status = 0, ""
        self._title, self._total = title, total
        self._started, self._context = time.monotonic(), copy_context()
        self._bar: Any = None
        self._is_over = False
        self._lock = threading.Lock()

    @contextmanager
    def cleared(self) -> Iterator[None]:
        """Hide the progress bar while the block writes other output."""
        with self._lock:
            if self._bar is not None:
                self._bar.clear()
            yield

    def draw(self) -> None:
        with self._lock:
            if not self._is_over and time.monotonic() > self._started + _DELAY:
                self._context.run(self._draw)  # A notebook tells by that which cell is running.

    def _draw(self) -> None:
        if self._bar is None:
            from tqdm import tqdm

            columns, rows = shutil.get_terminal_size()  # tqdm hides on a terminal that has no size.
            self._bar = tqdm(
                desc=self._title,
                total=self._total,
                initial=self.done,
                bar_format=_BUSY if self._total == 1 else _SHARE if self._total else _COUNTING,
                leave=False,
                ncols=columns - 1,
                nrows=rows,
                file=_CellOutput() if _is_in_notebook() else None,
            )
            self._bar.start_t -= _DELAY
        self._bar.n = self.done
        self._bar.set_postfix_str(self.status)

    def close(self) -> None:
        with self._lock:
            self._is_over = True
            if self._bar is not None:
                self._bar.close()


class _CellOutput(io.TextIOBase):
    """One line under a notebook's cell. Unlike standard error, it can be taken away again."""

    encoding = "utf-8"
    _handle: Any = None

    def write(self, text: str) -> int:
        from IPython.display import DisplayHandle

        line = text.strip()
        data = {"text/plain": line} if line else {}
        if self._handle:
            self._handle.update(data, raw=True)
        elif line:
            self._handle = DisplayHandle()
            self._handle.display(data, raw=True)
        return len(text)


class _Drawer:
    """The thread that draws every meter, so the elapsed time keeps moving while a solver is busy.

    It ends when there is none. Starting a thread for each would double the time of a quick call.
    """

    def __init__(self) -> None:
        self.meters: set[Meter] = set()
        self._lock, self._is_running = threading.Lock(), False

    def add(self, meter: Meter) -> None:
        with self._lock:
            self.meters.add(meter)
            if not self._is_running:
                threading.Thread(target=self._run, daemon=True).start()
                self._is_running = True

    def _run(self) -> None:
        while True:
            time.sleep(_TICK)
            with self._lock:
                self._is_running = bool(meters := list(self.meters))
            if not meters:
                return
            for each in meters:
                with suppress(OSError, ValueError):  # Standard error may have been closed.
                    each.draw()


_drawers = cache(lambda process: _Drawer())


def _is_in_notebook() -> bool:
    return "ipykernel" in type(sys.stderr).__module__


def is_watched() -> bool:
    return sys.stderr is not None and (sys.stderr.isatty() or _is_in_notebook())


@contextmanager
def meter(title: str, total: int | None, shown: bool) -> Iterator[Meter]:
    """Show progress for the length of a block."""
    current, drawer = Meter(title, total), _drawers(os.getpid())
    shown, token = shown and not is_covered.get(), is_covered.set(True)
    try:
        if shown:
            drawer.add(current)
        yield current
    finally:
        is_covered.reset(token)
        drawer.meters.discard(current)
        current.close()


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
