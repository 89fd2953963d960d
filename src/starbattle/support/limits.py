"""Time limits. A clock may abort a run; it never steers one."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real

from starbattle.errors import InputError, TimeLimitError
from starbattle.support import forks

BUDGET = 20
"""The seconds that a hint, a page or a book spends on one puzzle, unless it is given a limit."""


class _Clock(threading.local):
    """A clock that leaves out the time which this thread spends on imports and compiling.

    That way a first run keeps its whole time limit.
    """

    _paused_for = 0.0

    def now(self) -> float:
        return time.perf_counter() - self._paused_for

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Stop the clock for a block that imports or compiles."""
        stopped_at = self.now()
        try:
            with forks.loading():
                yield
        finally:
            self._paused_for += self.now() - stopped_at


clock = _Clock()


class Deadline:
    """The moment at which a call must give up. Without `seconds`, it never comes."""

    _advice = ""

    def __init__(self, seconds: float | None = None) -> None:
        if seconds is not None and not (isinstance(seconds, Real) and seconds >= 0):
            raise InputError(f"a time limit is a number of seconds, 0 or more, not {seconds!r}")
        self.seconds = math.inf if seconds is None else float(seconds)
        self._started = clock.now()
        if (outer := _outer.get()) and outer.remaining < self.seconds:
            self.seconds, self._stated = outer.remaining, outer.seconds
        else:
            self._stated = self.seconds

    @classmethod
    def budgeted(cls, seconds: float | None) -> "Deadline":
        """Make a deadline that defaults to `BUDGET` seconds, for work that a person waits for."""
        deadline = cls(BUDGET if seconds is None else seconds)
        deadline._advice = "; --time-limit, or time_limit= in Python, sets another"
        return deadline

    @property
    def elapsed(self) -> float:
        return clock.now() - self._started

    @property
    def remaining(self) -> float:
        return max(0.0, self.seconds - self.elapsed)

    def check(self) -> None:
        """Raise `TimeLimitError` if the time is up."""
        if self.seconds != math.inf and self.remaining == 0:
            raise self.error()

    def error(self) -> TimeLimitError:
        return TimeLimitError(f"the time limit of {self._stated:g} s ran out" + self._advice)

    @classmethod
    @contextmanager
    def of_block(cls) -> Iterator["Deadline"]:
        """Make a deadline that comes when the block ends. Other threads can share it, though each
        has a clock of its own."""
        deadline = cls()
        deadline.seconds = math.inf
        try:
            yield deadline
        finally:
            deadline.seconds = -math.inf

    @contextmanager
    def imposed(self) -> Iterator[None]:
        """Make every deadline that is created within the block end no later than this one."""
        token = _outer.set(self)
        try:
            yield
        finally:
            _outer.reset(token)


_outer: ContextVar[Deadline | None] = ContextVar("deadline", default=None)
