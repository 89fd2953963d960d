"""What makes it safe to fork while another thread is at work.

A process that forks while another thread imports or compiles would inherit locks that nothing ever
frees. So all such work holds this one lock.
"""

import concurrent.futures.thread  # noqa: F401  Its hook, and logging's, must run after ours.
import functools
import gc
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TypeVar

T = TypeVar("T")

_lock = threading.RLock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


@contextmanager
def loading() -> Iterator[None]:
    """Hold the lock. Garbage is not collected meanwhile: nearly all that such work makes, stays."""
    with _lock:
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            yield
        finally:
            if was_collecting:
                gc.enable()


class cached_property(functools.cached_property[T]):  # noqa: TID251
    """Without the lock that Python 3.11 shares among all instances, which a fork would inherit."""

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self.lock = nullcontext()
