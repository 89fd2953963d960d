"""Showing that long work is going on, on standard error: in a terminal or in a notebook."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_DELAY = 1.0
_TICK = 0.25
_BUSY = "{desc} [{elapsed}{postfix}]"


class Meter:
    """Counts finished items, and says what the current one is doing. Quick work shows nothing."""

    def __init__(self, title: str, total: int | None) -> None:
        self.done, self.status = 0, ""
        self._title, self._total = title, total
        self._bar: Any = None
        self._lock = threading.Lock()

    @contextmanager
    def cleared(self) -> Iterator[None]:
        """Step aside while other output is written."""
        with self._lock:
            if self._bar is not None:
                self._bar.clear()
            yield

    def _show(self, stop: threading.Event) -> None:
        if stop.wait(_DELAY):
            return
        from tqdm import tqdm

        layout = _BUSY if self._total == 1 else None
        with self._lock:
            self._bar = tqdm(
                desc=self._title,
                total=self._total,
                initial=self.done,
                bar_format=layout,
                unit="",
                leave=False,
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
    """A thread does the drawing, so the clock runs on while a solver has the floor."""
    current, stop = Meter(title, total), threading.Event()
    drawer = threading.Thread(target=current._show, args=[stop], daemon=True)
    if shown:
        drawer.start()
    try:
        yield current
    finally:
        stop.set()
        if shown:
            drawer.join()
