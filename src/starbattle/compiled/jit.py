"""How kernels are compiled and cached.

A `@kernel` is called from Python. A `@routine` is called only from compiled code. Neither may
recurse (a cached recursive function can crash the process that loads it), and a kernel must
return within a fraction of a second, because Ctrl-C waits for it.
"""

import functools
import hashlib
import inspect
import logging
from collections.abc import Callable, Mapping
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba import types
from numba.core import cgutils, event
from numba.extending import intrinsic

from starbattle.compiled import cache
from starbattle.compiled.shortcuts import (
    KernelCompiler,
    call_published,
    publish,
    quick_njit,
    widest,
)
from starbattle.compiled.stored import Cache
from starbattle.compiled.struct import Struct
from starbattle.errors import StarBattleError
from starbattle.support.limits import clock
from starbattle.support.progress import is_watched

P = ParamSpec("P")
R = TypeVar("R")

_log = logging.getLogger("starbattle")
_dispatchers: list[object] = []  # Compiled code lives only as long as these do.
_shared: dict[str, Callable[..., Any]] = {}
# Kernels allocate nothing, so they need no reference counts; nor do they ever divide by zero.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def routine(function: Callable[P, R]) -> Callable[P, R]:
    """Make a function callable from kernels, and from nowhere else."""
    return cast(Callable[P, R], quick_njit(function, no_cpython_wrapper=True, **_OPTIONS))


def shared(function: Callable[P, R]) -> Callable[P, R]:
    """Make a routine that is compiled and cached by itself, and not with each kernel that calls it.

    That suits a large one, which would gain nothing from being pasted into its callers.
    """
    _shared[name := f"{function.__module__}.{function.__name__}"] = function

    def typed(context: Any, *arguments: Any) -> Any:
        load = functools.partial(_published, name, tuple(map(widest, arguments)))
        own = load()[1]

        def emit(context: Any, code: Any, _: Any, args: Any) -> Any:
            return call_published(context, load, code, own, cgutils.unpack_tuple(code, args[0]))

        return own.return_type(types.StarArgTuple(own.args)), emit

    return cast(Callable[P, R], intrinsic(typed))


@functools.cache
def _published(name: str, kinds: tuple[Any, ...]) -> tuple[Any, Any]:
    version = hashlib.sha256(str(kinds).encode()).hexdigest()[:8]
    compiled = _compile(_shared[name], version, kinds)
    return publish(compiled, f"{name}.{version}"), compiled.signature


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Make a routine that is pasted into its callers. Only such a one can return a slice."""
    return cast(Callable[P, R], numba.njit(function, inline="always", **_OPTIONS))


def switch(cases: Mapping[int, Callable[..., R]]) -> Callable[[int, tuple[Any, ...]], R]:
    """Make a function for compiled code: `call(number, arguments)` runs `cases[number]`."""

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


def by_struct(cases: Mapping[type[Struct], Any]) -> Callable[..., Any]:
    """Make a function for compiled code that runs the case for the type of its first argument.

    The choice is made while compiling, and costs nothing afterwards.
    """

    def typed(context: Any, *arguments: Any) -> Any:
        kind = next(kind for kind in cases if numba.from_dtype(kind.dtype) == arguments[0])
        callee, arguments = numba.typeof(cases[kind]), tuple(map(types.unliteral, arguments))
        own = context.resolve_function_type(callee, arguments, {})

        def emit(context: Any, code: Any, _: Any, args: Any) -> Any:
            return context.get_function(callee, own)(code, cgutils.unpack_tuple(code, args[0]))

        return own.return_type(types.StarArgTuple(own.args)), emit

    return cast(Callable[..., Any], intrinsic(typed))


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function on its first call from Python, or load it from the cache.

    Every call must pass the types that the first one did: checking them would cost more than most
    kernels do. The one exception is a first argument that is a struct, which may be of any type.
    """
    versions: dict[type | None, Any] = {}

    @functools.wraps(function)
    def call(*args: Any) -> Any:
        kind = type(args[0]) if isinstance(args[0], Struct) else None
        if kind not in versions:
            with clock.loading():
                if kind not in versions:
                    name, kinds = kind.__name__ if kind else "", tuple(map(_type_of, args))
                    structs = [at for at, arg in enumerate(args) if isinstance(arg, Struct)]
                    versions[kind] = _compile(function, name, kinds).entry_point, structs
        (compiled, structs), passed = versions[kind], [*args]
        for at in structs:
            passed[at] = args[at].memory
        return compiled(*passed)

    return cast(Callable[P, R], call)


def callable_in_kernels(compiled: Callable[P, R]) -> Callable[P, R]:
    """Make a routine that does what a kernel does."""
    return routine(inspect.unwrap(compiled))


def _compile(function: Callable[..., Any], version: str, kinds: tuple[Any, ...]) -> Any:
    if numba.config.DISABLE_JIT:
        raise StarBattleError(
            "NUMBA_DISABLE_JIT is set, and the solver cannot run as plain Python: "
            "it is made of machine instructions on 64-bit masks. Unset it, or set it to 0"
        )
    compiled = numba.njit(nogil=True, pipeline_class=KernelCompiler, **_OPTIONS)(function)
    _dispatchers.append(compiled)
    compiled._cache = Cache(function, version)
    with event.install_listener("numba:compile", _Announcer()):
        compiled.compile(kinds)
    return compiled.overloads[kinds]


def _type_of(arg: object) -> Any:
    return numba.from_dtype(arg.dtype) if isinstance(arg, Struct) else numba.typeof(arg)


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, event: object) -> None:
        _announce()

    def on_end(self, event: object) -> None:
        pass


@functools.cache
def _announce() -> None:
    """Tell the user, once, that kernels are being compiled.

    Each kernel is compiled when it is first used. Once the cache holds some, the others are
    announced only in a terminal or a notebook.
    """
    if not cache.is_writable():
        _log.warning(
            "Compiling the solver, which takes up to half a minute. "
            "Set STARBATTLE_CACHE to a writable folder to keep the result."
        )
    elif not any(cache.folder().glob("*.nbi")):
        _log.warning("Compiling the solver for this machine: up to half a minute. It is then kept.")
    elif is_watched():
        _log.warning("Compiling a further part of the solver.")
