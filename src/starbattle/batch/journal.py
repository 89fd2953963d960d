"""A file of JSON lines that grows as results arrive, and that a later run can take up."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from starbattle.errors import InputError
from starbattle.vocabulary import Record


class OtherJobError(InputError):
    """The file holds something other than this job's results. The message follows its name."""


class Journal:
    """The file is not changed until `records` has been read to its end, or `clear` is called."""

    def __init__(self, path: str | os.PathLike[str], line_start: str) -> None:
        """`line_start` is how every line begins, which tells a torn line from a stranger's."""
        self._path, self._line_start = Path(path), line_start.encode()
        self._file = self._path.open("a+b", buffering=0)
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._file.close()
                raise InputError(f"{path} is being written by another run") from None

    def records(self) -> Iterator[Record]:
        """The stored records. A torn last line is then cut off."""
        kept, is_open = 0, False
        with self._path.open("rb") as file:
            for line in iter(lambda: file.readline(2**24), b""):
                is_torn = not line.endswith(b"\n") and not file.peek(1)
                start = line.rstrip(b"\0")[: len(self._line_start)]
                if not self._line_start.startswith(start):
                    raise OtherJobError("holds something else")
                record = _parsed(line)
                if record is None and not is_torn:
                    raise OtherJobError("holds a line that is not a record")
                if record is not None:
                    yield record
                    kept, is_open = kept + len(line), is_torn
        self._file.truncate(kept)
        if is_open:  # The last record lacks only its line end.
            self.append("")

    def clear(self) -> None:
        self._file.truncate(0)

    def append(self, line: str) -> None:
        """If the disk is full, the file is left ending in a whole line."""
        length, data = self._file.seek(0, os.SEEK_END), f"{line}\n".encode()
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            self._file.truncate(length)
            error.filename = str(self._path)
            raise

    def close(self) -> None:
        self._file.close()


def _parsed(line: bytes) -> Record | None:
    try:
        return dict(json.loads(line))
    except (ValueError, RecursionError):
        return None
