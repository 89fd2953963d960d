"""Standard output and error, and the exit status."""

import logging
import sys
from enum import IntEnum

from starbattle.errors import LimitError, NotUniqueError, SolverError, WorkerError
from starbattle.render.text import in_ascii


class Status(IntEnum):
    """The exit status. If a run meets several, it reports the first in `_GRAVEST_FIRST`."""

    ANSWERED = 0
    NO = 1
    BAD_INPUT = 2
    LIMIT = 3
    FAULT = 70
    INTERRUPTED = 130

    def worse(self, other: "Status") -> "Status":
        return self if self is other else min(self, other, key=_GRAVEST_FIRST.index)


_GRAVEST_FIRST = Status.FAULT, Status.BAD_INPUT, Status.LIMIT, Status.NO, Status.ANSWERED


def status_of(error: Exception) -> Status:
    if isinstance(error, LimitError | WorkerError):
        return Status.LIMIT
    if isinstance(error, SolverError):
        return Status.FAULT
    return Status.NO if isinstance(error, NotUniqueError) else Status.BAD_INPUT


def say(text: str) -> None:
    """Print a result at once, in ASCII if the terminal cannot show lines and stars."""
    if not text.isascii() and not sys.stdout.encoding.lower().startswith("utf"):
        text = in_ascii(text).encode("ascii", "backslashreplace").decode()
    print(text.encode(errors="backslashreplace").decode(), flush=True)


def note(text: object) -> None:
    logging.getLogger("starbattle").warning("%s", text)
