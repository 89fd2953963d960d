"""Compiling routines more quickly, with numba's private classes.

With them, the first run of `generate hard` takes 18 s; with plain `numba.njit`, 32 s.
"""

from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Unoptimised(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """Do nothing: a routine is optimised later, together with the kernel that calls it."""

    def _finalize_final_module(self) -> None:
        """Keep the code for kernels to link, and hand the engine only its variables.

        If the engine had the code, a kernel would call that, and not its own optimised copy.
        """
        self._finalized = True
        module = self._get_module_for_linking()
        shared = (each for each in module.global_variables if each.linkage == llvm.Linkage.common)
        self._final_module = llvm.parse_assembly("\n".join(map(str, shared)))
        super()._finalize_final_module()


class _RoutineCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def _widest(kind: Any) -> Any:
    kind = numba.types.unliteral(kind)
    return numba.types.int64 if isinstance(kind, numba.types.Integer) and kind.signed else kind


def quick_njit(function: Callable[..., Any], **options: Any) -> Any:
    """Compile like `numba.njit` but more quickly, for a function that only compiled code calls."""
    if numba.config.DISABLE_JIT:  # The first kernel will say that it cannot run.
        return function
    compiled = numba.njit(function, pipeline_class=_RoutineCompiler, **options)
    # Left alone, numba would compile it again for each constant, and each width of integer.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: resolve(tuple(map(_widest, args)), kws)
    return compiled
