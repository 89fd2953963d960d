"""Compiling routines more quickly, with numba's private classes."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Unoptimised(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """Do nothing: a routine is optimised later, together with the kernel that calls it."""


class _RoutineCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def _widest(kind: Any) -> Any:
    kind = numba.types.unliteral(kind)
    return numba.types.int64 if isinstance(kind, numba.types.Integer) and kind.signed else kind


def quick_njit(function: Callable[..., Any], **options: Any) -> Any:
    """Compile like `numba.njit` but more quickly, for a function that only compiled code calls."""
    compiled = numba.njit(function, pipeline_class=_RoutineCompiler, **options)
    # Left alone, numba would compile it again for each constant, and each width of integer.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: resolve(tuple(map(_widest, args)), kws)
    return compiled
