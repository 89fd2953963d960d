"""The folder in which compiled kernels are kept."""

import functools
import hashlib
import os
import re
import tempfile
from pathlib import Path

import numba
import platformdirs

_SOURCES = Path(__file__).parent.parent
_IS_COMPILED = re.compile(rb"numba|compiled\.jit|Propagator\(|\nPROPAGATORS\b")
"""Matches the files that hold compiled code, or that say which propagators the kernels run."""


@functools.cache
def folder() -> Path:
    """Return the cache folder, which is named by a hash of every kernel's source.

    numba by itself would not notice that a routine which a kernel calls has been edited.
    """
    texts = (path.read_bytes() for path in sorted(_SOURCES.rglob("*.py")))
    sources = b"".join(text for text in texts if _IS_COMPILED.search(text))
    name = hashlib.sha256(sources + numba.__version__.encode()).hexdigest()[:16]
    return Path(
        os.environ.get("STARBATTLE_CACHE") or platformdirs.user_cache_dir("starbattle"), name
    )


def is_writable() -> bool:
    try:
        folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder()).close()
    except OSError:
        return False
    return True
