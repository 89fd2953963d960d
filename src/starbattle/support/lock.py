"""The lock that keeps two runs from writing one file."""

import socket
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from starbattle.errors import InputError
from starbattle.support.limits import clock

_LEASE = 5
"""A lock that is not renewed for this many seconds is free. All releases must agree on it."""
_WAIT = _LEASE + 1


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Lock `path` with a lease: a hidden file beside it, which needs no file system locks.

    A killed run's lease is taken over at once on its own machine, and from another once it expires.
    The wait is only for that. If the file changes meanwhile, its holder is alive, and to go on
    after it has finished would overwrite what it wrote. A holder that Ctrl-Z has stopped cannot
    renew its lease, but keeps it on its own machine.
    """
    with clock.loading():
        import filelock

    target = path.resolve()
    name = f".{target.name[:40]}.{zlib.crc32(ascii(target.name).encode()):08x}.lock"
    lease = filelock.SoftFileLease(target.with_name(name), lease_duration=_LEASE, timeout=_WAIT)

    def is_in_use() -> bool:
        return _state(target) != before or _is_stopped(lease.owner)

    with ExitStack() as stack:
        try:
            target.parent.stat()  # The lease would make a folder that is missing.
            before = _state(target)
            if not (is_held := is_in_use()):
                stack.enter_context(lease.acquire(cancel_check=is_in_use))
                is_held = _state(target) != before
        except filelock.Timeout:
            is_held = True
        except OSError as error:
            error.filename = str(path)
            raise
        if is_held:
            raise InputError(f"{path} is being written by another run")
        yield


def _is_stopped(owner: Any) -> bool:
    if owner and owner.hostname == socket.gethostname():
        with clock.loading():
            import psutil

        with suppress(psutil.Error):
            return bool(psutil.Process(owner.pid).status() == psutil.STATUS_STOPPED)
    return False


def _state(path: Path) -> tuple[int, int, int] | None:
    with suppress(FileNotFoundError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None
