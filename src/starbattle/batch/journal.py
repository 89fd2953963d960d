"""The one way to resume: a file of JSON lines that grows as results arrive.

Batches, sweeps, censuses and estimates each say how their lines begin, and give a function that
takes in one stored record.
"""

import json
import os
from collections.abc import Callable
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from starbattle.errors import InputError
from starbattle.support.arguments import check_path
from starbattle.support.files import is_stream, replacement
from starbattle.support.lock import locked
from starbattle.vocabulary import Record

LONGEST_LINE = 2**24


class OtherJobError(InputError):
    """A record is of some other job. The message is worded to follow the file's name."""


Taker = Callable[[Record], object]
"""Takes in a stored record. Any error but `OtherJobError` means that the record is damaged."""


class Journal:
    """A locked file to which a run appends one record a line.

    A run that appends nothing loses no stored record, and leaves no new file behind. A pipe is
    written to, but never read or locked.
    """

    def __init__(self, path: str | os.PathLike[str] | None, line_start: str) -> None:
        """Lock the file and open it. Without a path, nothing is kept.

        Every line begins with `line_start`, which tells a half-written line from one that another
        program wrote.
        """
        check_path(path := path or os.devnull)
        self._path, self._line_start = Path(path), line_start
        self._is_stream, self._replaces = is_stream(path), False
        with ExitStack() as stack:
            if not self._is_stream:
                stack.enter_context(locked(self._path))
            self._is_new = not self._path.exists()
            self._file = self._path.open("ab", buffering=0)
            self._lock = stack.pop_all()
        self._length = self._size()

    def resume(self, take: Taker, advice: str) -> None:
        """Hand over the stored records, and then remove any half-written line after them."""
        if self._is_stream:
            return
        kept, last = read_journal(self._path, self._line_start, take, advice)
        if kept:
            self._length = self._file.truncate(kept)
        elif self._length:
            self.start_over()
        if last and not last.endswith(b"\n"):  # The record lacks only its line end.
            self.append("")

    def start_over(self) -> None:
        """Make the next appended line replace everything in the file."""
        self._replaces = not self._is_stream

    def append(self, line: str) -> None:
        """Add a line. If the disk is full, the file is left ending in a whole line."""
        data = f"{line}\n".encode()
        # A run that is suspended may lose its lock to one on another machine.
        if self._size() != self._length or not self._is_in_place():
            raise InputError(f"{self._path} was changed by another run")
        if self._replaces:
            self._replace(data)
        else:
            self._extend(data)
        self._length = self._size()

    def close(self) -> None:
        with self._lock:
            if self._file.closed:
                return
            is_unused = self._is_new and not self._size() and self._is_in_place()
            self._file.close()
            if is_unused:
                self._path.resolve().unlink(missing_ok=True)

    def _size(self) -> int:
        return 0 if self._is_stream else self._file.seek(0, os.SEEK_END)

    def _is_in_place(self) -> bool:
        """Whether the path still names the file that is open."""
        held = os.fstat(self._file.fileno())
        return self._path.exists() and os.path.samestat(held, self._path.stat())

    def _replace(self, data: bytes) -> None:
        self._file.close()  # Windows replaces no file that is open.
        with replacement(self._path) as file:
            file.write(data)
        self._file, self._replaces = self._path.open("ab", buffering=0), False

    def _extend(self, data: bytes) -> None:
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            if not self._is_stream:
                self._file.truncate(self._length)
            error.filename = str(self._path)
            raise


def read_journal(path: Path, line_start: str, take: Taker, advice: str) -> tuple[int, bytes]:
    """Hand each record to `take`, and pass over blank lines and a half-written last one.

    Returns how many bytes the records fill, and the last one's line. A refusal ends in `advice`.
    """
    expected, kept, last, number = line_start.encode(), 0, b"", 0
    try:
        with path.open("rb") as file:
            for number in count(1):  # noqa: B007
                if (line := file.readline(LONGEST_LINE)).isspace():
                    continue
                if not expected.startswith(line.rstrip(b"\0")[: len(expected)]):
                    raise OtherJobError("holds something else")
                if (record := _parsed(line)) is None:
                    if len(line) == LONGEST_LINE or line.endswith(b"\n"):
                        raise OtherJobError("holds a line that is not a record")
                    break
                take(record)
                kept, last = file.tell(), line
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    except Exception as error:  # Damaged data can raise anything.
        fault = error if isinstance(error, OtherJobError) else f"is damaged in line {number}"
        raise InputError(f"{path} {fault}; {advice}") from None
    return kept, last


def _parsed(line: bytes) -> Record | None:
    try:
        return dict(json.loads(line))
    except (ValueError, RecursionError):
        return None
