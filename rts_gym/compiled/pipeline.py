"""Where our compilation departs from Numba's own: what is optimised when, and array indexes."""

import functools
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from numba.core import codegen, compiler, compiler_machinery, ir, registry, typed_passes, types
from numba.core.types import containers

# No reference counting and no checks for division by zero.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_rewrites": True, "no_cfunc_wrapper": True}


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndexes(compiler_machinery.FunctionPass):  # type: ignore[misc]
    """No index counts from an array's end. That spares a test at every access, and lets the
    bounds checks catch a negative one."""

    _name = "rts_gym_unsigned_indexes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for access, signature in list(state.calltypes.items()):
            is_read = isinstance(access, ir.Expr) and access.op in ("getitem", "static_getitem")
            is_access = is_read or isinstance(access, ir.SetItem | ir.StaticSetItem)
            if is_access and signature is not None and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[access]
                state.calltypes[access] = signature.replace(args=(array, _unsigned(index), *value))
        return True


def _unsigned(index: Any) -> Any:
    if isinstance(index, containers.BaseTuple):
        return containers.Tuple.from_types([_unsigned(part) for part in index])
    return types.uintp if isinstance(index, types.Integer) else index


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignedIndexes, typed_passes.InlineOverloads)
        passes.finalize()
        return [passes]


class _LinkOnlyLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that waits to be linked into an entry point, and is optimised only there."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _WholeProgramLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """An entry point with its kernels. LLVM may assume nothing of a function that another module
    could replace, so they are made private: then it drops the error check after every call."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        super()._optimize_final_module()


class EntryCompiler(_Compiler):
    def __init__(self, typing: Any, target: Any, _: None, *rest: Any) -> None:
        library = _WholeProgramLibrary(target.codegen(), "entry")
        library.enable_object_caching()
        super().__init__(typing, target, library, *rest)


@functools.cache
def compile_for_linking(function: Callable[..., Any], signature: Any) -> Any:
    target = registry.cpu_target
    flags = compiler.Flags()
    target.options.parse_as_flags(flags, {"nopython": True, "no_cpython_wrapper": True, **OPTIONS})
    flags.no_compile = True
    library = _LinkOnlyLibrary(target.target_context.codegen(), function.__qualname__)
    return compiler.compile_extra(
        target.typing_context,
        target.target_context,
        function,
        signature.args,
        signature.return_type,
        flags,
        locals={},
        library=library,
        pipeline_class=_Compiler,
    )
