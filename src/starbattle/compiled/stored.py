"""Loading and saving compiled kernels, with numba's private classes.

numba's own `cache=True` will not do: it serves a kernel whose
routines have since been edited, raises if it has nowhere to write, and never recovers from a
damaged file. Here, a cache that is damaged, full or read-only costs only time.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache

from starbattle.compiled.cache import folder


class _Locator:
    """Points numba at our cache folder.

    numba's own locators skip a read-only folder, even if it holds compiled kernels.
    """

    def ensure_cache_path(self) -> None:
        folder().mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(folder())

    def get_source_stamp(self) -> str:
        return folder().name


class _Store(CompileResultCacheImpl):  # type: ignore[misc]
    locator, filename_base = _Locator(), ""

    def __init__(self, function: Callable[..., Any], version: str) -> None:
        """Name the cache files, and skip numba's choice of a locator.

        numba would take one from `NUMBA_CACHE_LOCATOR_CLASSES`, and that could load a kernel whose
        routines have since been edited.
        """
        name = function.__qualname__.replace("<locals>", "locals")
        parts = function.__module__, name, version, sys.implementation.cache_tag
        self.filename_base = ".".join(filter(None, parts))


class Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], version: str) -> None:
        """Each `version` has files of its own. In shared ones, two processes could mix them up."""
        self._impl_class = partial(_Store, version=version)
        super().__init__(function)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:  # numba would first import all that it needs to compile, which takes 0.3 s.
            return self._load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):  # It reads the index first, which may be damaged and read-only.
            super().save_overload(signature, result)
