"""The lock that keeps two runs from writing one file."""

import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import filelock

from starbattle.errors import InputError

_LEASE = 5
"""A lock that is not renewed for this many seconds is free. All releases must agree on it."""
_WAIT = _LEASE + 1


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Lock `path` with a lease: a hidden file beside it, which needs no file system locks.

    A killed run's lease is taken over at once on its own machine, and from another once it expires.
    """
    target = path.resolve()
    name = f".{target.name[:40]}.{zlib.crc32(ascii(target.name).encode()):08x}.lock"
    lease = filelock.SoftFileLease(target.with_name(name), lease_duration=_LEASE, timeout=_WAIT)
    with ExitStack() as stack:
        try:
            target.parent.stat()  # The lease would make a folder that is missing.
            stack.enter_context(lease)
        except filelock.Timeout:
            raise InputError(f"{path} is being written by another run") from None
        except OSError as error:
            error.filename = str(path)
            raise
        yield
