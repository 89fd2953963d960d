"""How kernels are compiled and cached.

A `@kernel` is called from Python. A `@routine` is called only from compiled code. Neither may
recurse (a cached recursive function can crash the process that loads it), and a kernel must
return within a fraction of a second, because Ctrl-C waits for it.
"""

import functools
import gc
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba import types
from numba.core import cgutils, codegen, compiler, event
from numba.extending import intrinsic

from starbattle.compiled import cache
from starbattle.compiled.struct import Struct
from starbattle.support.limits import clock
from starbattle.support.progress import is_watched

P = ParamSpec("P")
R = TypeVar("R")

_log = logging.getLogger("starbattle")
_dispatchers: list[object] = []  # Compiled code lives only as long as these do.
# Kernels allocate nothing, so they need no reference counts; nor do they ever divide by zero.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Unoptimised(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """A kernel is optimised together with all its routines, so they need not be before that."""


class _RoutineCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def routine(function: Callable[P, R]) -> Callable[P, R]:
    """Make a function callable from kernels, and from nowhere else."""
    compiled: Any = numba.njit(
        no_cpython_wrapper=True, pipeline_class=_RoutineCompiler, **_OPTIONS
    )(function)
    # Left alone, numba would compile it again for each constant that a caller passes.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: resolve(tuple(map(types.unliteral, args)), kws)
    return cast(Callable[P, R], compiled)


def switch(cases: Mapping[int, Callable[..., R]]) -> Callable[[int, tuple[Any, ...]], R]:
    """For compiled code: `call(number, arguments)` runs the routine that has this number."""

    def typed(context: Any, number: Any, arguments: Any) -> Any:
        callees = {case: numba.typeof(function) for case, function in cases.items()}
        signatures = {
            case: context.resolve_function_type(callee, tuple(arguments), {})
            for case, callee in callees.items()
        }
        returned = context.unify_types(*(each.return_type for each in signatures.values()))

        def emit(context: Any, code: Any, _: Any, args: Any) -> Any:
            result = cgutils.alloca_once_value(code, context.get_constant_null(returned))
            for case, callee in callees.items():
                with code.if_then(code.icmp_signed("==", args[0], args[0].type(case))):
                    call = context.get_function(callee, signatures[case])
                    value = call(code, cgutils.unpack_tuple(code, args[1]))
                    own = signatures[case].return_type
                    code.store(context.cast(code, value, own, returned), result)
            return code.load(result)

        return returned(types.int64, arguments), emit

    return cast(Callable[[int, tuple[Any, ...]], R], intrinsic(typed))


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
            with clock.loading():
                compiled = compiled or _compile(function, args)
        return cast(R, compiled(*[arg.memory if isinstance(arg, Struct) else arg for arg in args]))

    return call


def _compile(function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = cache.Cache(function)
    _dispatchers.append(compiled)
    with event.install_listener("numba:compile", _Announcer()), _collector_paused():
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
    def on_start(self, event: object) -> None:
        _announce()

    def on_end(self, event: object) -> None:
        pass


@functools.cache
def _announce() -> None:
    """Kernels are compiled as they come to be used. After the first run, that is worth a word only
    to someone who is watching."""
    if not cache.is_writable():
        _log.warning(
            "Compiling the solver, which takes up to half a minute. "
            "Set STARBATTLE_CACHE to a writable folder to keep the result."
        )
    elif not any(cache.folder().glob("*.nbi")):
        _log.warning("Compiling the solver for this machine: up to half a minute. It is then kept.")
    elif is_watched():
        _log.warning("Compiling a further part of the solver.")
