"""Time limits. A clock may abort a run; it never steers one."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real

from starbattle.errors import InputError, TimeLimitError


class _Clock:
    """Wall time that stands still while kernels compile, so a first run keeps its whole limit."""

    def __init__(self) -> None:
        self._paused_for = 0.0
        self._paused_at: float | None = None

    def now(self) -> float:
        return (self._paused_at or time.perf_counter()) - self._paused_for

    @contextmanager
    def paused(self) -> Iterator[None]:
        started = self._paused_at = time.perf_counter()
        try:
            yield
        finally:
            self._paused_for += time.perf_counter() - started
            self._paused_at = None


clock = _Clock()


class Deadline:
    """The moment at which a call must give up. Without `seconds`, it never comes."""

    def __init__(self, seconds: float | None = None) -> None:
        if seconds is not None and not (isinstance(seconds, Real) and seconds >= 0):
            raise InputError(f"a time limit is a number of seconds, 0 or more, not {seconds!r}")
        self.seconds = math.inf if seconds is None else float(seconds)
        self._started = clock.now()

    @property
    def elapsed(self) -> float:
        return clock.now() - self._started

    @property
    def remaining(self) -> float:
        return max(0.0, self.seconds - self.elapsed)

    def check(self) -> None:
        """Raise `TimeLimitError` if the time is up."""
        if self.remaining == 0:
            raise TimeLimitError(f"the time limit of {self.seconds:g} s ran out")
