"""Compiling more quickly, with numba's private classes. Plain `numba.njit` takes twice as long."""

import copy
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_NEEDLESS = {
    "with_lifting",
    "inline_closure_likes",
    "rewrite_semantic_constants",
    "dead_branch_prune",
    "rewrite_dynamic_raises",
    "make_function_op_code_to_jit_function",
    "find_literally",
    "literal_unroll",
    "LiteralPropagationSubPipelinePass",
    "inline_overloads",
    "nopython_rewrites",
}
"""numba's passes for parts of Python that no kernel uses."""


class _OptimisedOnce(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Only tidy each function up, so that there is less to copy into its callers."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager(opt=1)
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        """Leave out numba's first round, which serves to prune reference counts."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _Unoptimised(_OptimisedOnce):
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


class KernelCompiler(Compiler):  # type: ignore[misc]
    _library: type = _OptimisedOnce

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = self._library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [each for each in pipeline.passes if each[0].name() not in _NEEDLESS]
        return [pipeline]


class _RoutineCompiler(KernelCompiler):
    _library = _Unoptimised


def widest(kind: Any) -> Any:
    kind = numba.types.unliteral(kind)
    return numba.types.int64 if isinstance(kind, numba.types.Integer) and kind.signed else kind


def quick_njit(function: Callable[..., Any], **options: Any) -> Any:
    """Compile like `numba.njit` but more quickly, for a function that only compiled code calls."""
    if numba.config.DISABLE_JIT:  # The first kernel will say that it cannot run.
        return function
    compiled = numba.njit(function, pipeline_class=_RoutineCompiler, **options)
    # Left alone, numba would compile it again for each constant, and each width of integer.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: resolve(tuple(map(widest, args)), kws)
    return compiled


def publish(compiled: Any, symbol: str) -> Any:
    """Give compiled code a name that is the same in every process. Returns its description."""
    llvm.add_symbol(symbol, compiled.library.get_pointer_to_function(compiled.fndesc.mangled_name))
    described = copy.copy(compiled.fndesc)
    described.mangled_name = symbol
    return described


def call_published(context: Any, load: Callable[[], Any], *call: Any) -> Any:
    """Emit a call of what `load` publishes. Reading the caller from the cache runs `load` again."""
    context.active_code_library._reload_init.add(load)
    code, signature, args = call
    return context.call_internal(code, load()[0], signature, args)
