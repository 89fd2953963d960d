"""How kernels are compiled and cached, and how they declare their state.

A `@kernel` is called from Python. A `@routine` is called only from compiled code. Neither may
recurse (a cached recursive function can crash the process that loads it), and a kernel must
return within a fraction of a second, because Ctrl-C waits for it.
"""

import functools
import hashlib
import logging
import os
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, ParamSpec, Self, TypeVar, cast, get_args

import numba
import numpy as np
import platformdirs
from numba.core import event
from numba.extending import register_jitable

from starbattle.limits import clock

P = ParamSpec("P")
R = TypeVar("R")

Array = np.ndarray[Any, np.dtype[Any]]

_log = logging.getLogger("starbattle")
_first_call = threading.RLock()
# Kernels allocate nothing, so they need no reference counts; nor do they ever divide by zero.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class Struct:
    """A numpy record declared like a dataclass, which compiled code passes as one pointer.

    A field is an `int`, another struct, or `Annotated[Array, element, shape]`.
    """

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        fields = []
        for name, annotation in cls.__annotations__.items():
            element, *shape = get_args(annotation)[1:] or [annotation]
            if issubclass(element, Struct):
                element = element.dtype
            fields.append((name, np.int64 if element is int else element, *shape))
        cls.dtype = np.dtype((np.record, np.dtype(fields, align=True)))

    @classmethod
    def zeroed(cls) -> Self:
        return cast(Self, np.zeros(1, cls.dtype)[0])


def routine(function: Callable[P, R]) -> Callable[P, R]:
    """Make a function callable from kernels."""
    register_jitable(no_cpython_wrapper=True, **_OPTIONS)(function)
    return function


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function on its first call from Python, or load it from the cache."""
    compiled: Any = None

    @functools.wraps(function)
    def call(*args: P.args, **_: P.kwargs) -> R:
        nonlocal compiled
        if compiled is None:
            with clock.paused(), _first_call:
                compiled = compiled or _compile(function, args)
        return cast(R, compiled(*args))

    return call


def _compile(function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    folder = cache_folder()
    # numba reads its cache folder when it decorates, so other users of numba never see ours.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        compiled = numba.njit(cache=folder is not None, nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = theirs
    with event.install_listener("numba:compile", _Announcer()):
        compiled.compile(tuple(map(numba.typeof, args)))
    compiled.disable_compile()
    return compiled


class _Announcer(event.Listener):
    def on_start(self, event: object) -> None:
        _announce()

    def on_end(self, event: object) -> None:
        pass


@functools.cache
def _announce() -> None:
    if cache_folder():
        _log.warning("Compiling the solver for this machine. This takes up to half a minute, once.")
    else:
        _log.warning(
            "Compiling the solver, which takes up to half a minute. "
            "Set STARBATTLE_CACHE to a writable folder to do this only once."
        )


@functools.cache
def cache_folder() -> Path | None:
    """A writable folder named after every kernel source, or None if there is none.

    numba watches only the file of the function that it caches, so it would miss an edited callee.
    """
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    name = hashlib.sha256(sources + numba.__version__.encode()).hexdigest()[:16]
    folder = Path(os.environ.get("STARBATTLE_CACHE") or platformdirs.user_cache_dir("starbattle"))
    try:
        (folder / name).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder / name).close()
    except OSError:
        return None
    return folder / name
