"""How kernels are compiled and cached.

A `@kernel` is called from Python. A `@routine` is called only from compiled code. Neither may
recurse (a cached recursive function can crash the process that loads it), and a kernel must
return within a fraction of a second, because Ctrl-C waits for it.
"""

import functools
import gc
import hashlib
import logging
import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
import platformdirs
from numba import types
from numba.core import event

from starbattle.kernels.struct import Struct
from starbattle.limits import clock

P = ParamSpec("P")
R = TypeVar("R")

_log = logging.getLogger("starbattle")
_first_call = threading.RLock()
_dispatchers: list[object] = []  # Compiled code lives only as long as these do.
# Kernels allocate nothing, so they need no reference counts; nor do they ever divide by zero.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def routine(function: Callable[P, R]) -> Callable[P, R]:
    """Make a function callable from kernels, and from nowhere else."""
    compiled: Any = numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)
    # Left alone, numba would compile it again for each constant that a caller passes.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: resolve(tuple(map(types.unliteral, args)), kws)
    return cast(Callable[P, R], compiled)


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function on its first call from Python, or load it from the cache.

    Every call must pass the types that the first one did: checking them would cost more than most
    kernels do.
    """
    compiled: Any = None

    @functools.wraps(function)
    def call(*args: P.args, **_: P.kwargs) -> R:
        nonlocal compiled
        if compiled is None:
            with clock.paused(), _first_call:
                compiled = compiled or _compile(function, args)
        return cast(R, compiled(*[arg.memory if isinstance(arg, Struct) else arg for arg in args]))

    return call


def _compile(function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    folder = cache_folder()
    # numba reads its cache folder when it decorates, so other users of numba never see ours.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        compiled = numba.njit(cache=folder is not None, nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = theirs
    _dispatchers.append(compiled)
    with event.install_listener("numba:compile", _Announcer(folder)), _collector_paused():
        return compiled.compile(tuple(map(_type_of, args)))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """numba makes millions of objects, and searching them for garbage takes a tenth of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _type_of(arg: object) -> Any:
    return numba.from_dtype(arg.dtype) if isinstance(arg, Struct) else numba.typeof(arg)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Speaks at once on a first run. Later it waits a second, as small kernels need no word."""

    def __init__(self, folder: Path | None) -> None:
        self._quiet_until = time.monotonic() + bool(folder and any(folder.rglob("*.nbi")))

    def on_start(self, event: object) -> None:
        if time.monotonic() >= self._quiet_until:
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
