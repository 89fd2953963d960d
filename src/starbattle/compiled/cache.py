"""Where compiled kernels are kept. A cache that is damaged, full or read-only costs only time."""

import functools
import hashlib
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching

_SOURCES = Path(__file__).parent.parent
_IS_COMPILED = re.compile(rb"numba|compiled\.jit|Rule\(|\.RULE:")


@functools.cache
def folder() -> Path:
    """It is named after every kernel's source, as numba itself would miss an edited callee."""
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


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    """numba's own locators pass over a folder that cannot be written, however full it is."""

    @classmethod
    def from_function(cls, *_: object) -> "_Locator":
        return cls()

    def get_cache_path(self) -> str:
        return str(folder())

    def get_source_stamp(self) -> str:
        return folder().name

    def get_disambiguator(self) -> str:
        return "kernel"


class _Store(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Store

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):  # It reads the index first, which may be damaged and read-only.
            super().save_overload(signature, result)
