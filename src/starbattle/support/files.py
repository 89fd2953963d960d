"""Output files are written whole or not at all, and by one run at a time."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from starbattle.support.arguments import check_path
from starbattle.support.lock import locked


def is_stream(path: str | os.PathLike[str]) -> bool:
    """Whether the path is a pipe or a device, which cannot be replaced, read back or locked."""
    return Path(path).exists() and not Path(path).is_file()


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Lock `path`, and open a file that replaces it only if the block raises no error."""
    check_path(path)
    if is_stream(path):
        with Path(path).open("wb") as device:
            yield device
    else:
        with locked(Path(path)), replacement(path) as file:
            yield file


@contextmanager
def replacement(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """As `whole_file`, for a caller that holds the lock."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = os.fspath(path)
        raise
    finally:
        draft.unlink(missing_ok=True)
