"""Compile annotated functions with Numba.

Plain `@njit` optimises every function together with all that it calls, and again for each mix of
argument types, which takes minutes for an engine of many short functions. Here a function has one
signature, read from its annotations, and only entry points are optimised and turned into machine
code. Compiled code cannot allocate: callers pass the arrays that it needs.
"""

import functools
import inspect
from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast, get_args, get_origin

import numba
import numpy as np
from numba.core import types
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import lower_builtin, lower_cast

from rts_gym.compiled.cache import attach_cache
from rts_gym.compiled.picking import Picked
from rts_gym.compiled.pipeline import OPTIONS, EntryCompiler, compile_for_linking
from rts_gym.compiled.records import dtype_of, expanded
from rts_gym.compiled.stamps import source_stamp, with_values


def kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Let compiled code call `function`, with positional arguments and without recursion."""
    signature = _signature(function)
    template = type(function.__name__, (ConcreteTemplate,), {"key": function, "cases": [signature]})
    infer_global(function, types.Function(template))

    def lower_call(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        compiled = compile_for_linking(function, signature)
        context.add_linking_libs([compiled.library])
        return context.call_internal(builder, compiled.fndesc, signature, arguments)

    lower_builtin(function, *signature.args)(lower_call)
    return function


def entry[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Let Python call `function` as machine code, with positional arguments and the GIL released.

    It is compiled, or loaded from disk, on the first call. To call one function from both
    worlds, make it a kernel and give `entry(function)` a second name.
    """
    # Taken at import, while the files are still what Python has loaded.
    stamp = source_stamp(function.__module__)

    def compile_and_call(*arguments: Any) -> Any:
        dispatcher = numba.njit(nogil=True, pipeline_class=EntryCompiler, **OPTIONS)(function)
        attach_cache(dispatcher, with_values(stamp, function))
        dispatcher.compile(_signature(function))
        dispatcher.disable_compile()
        target[0] = dispatcher
        return dispatcher(*arguments)

    target = [compile_and_call]  # until the first call

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        return target[0](*arguments)

    return cast(Callable[P, R], call)


def _signature(function: Callable[..., Any]) -> Any:
    hints = inspect.get_annotations(function)
    returns = _numba_type(hints.pop("return"))
    return returns(*map(_numba_type, hints.values()))


@functools.cache
def _numba_type(hint: Any) -> Any:
    hint = expanded(hint)
    origin, arguments = get_origin(hint), get_args(hint)
    if hint is None:
        return types.none
    if origin is tuple:
        return numba.types.Tuple.from_types([_numba_type(part) for part in arguments])
    if origin is Iterable:
        return Picked(_numba_type(arguments[0]))
    if isinstance(hint, type) and issubclass(hint, int) and hint is not bool:
        return types.int64  # enums too
    element = numba.from_dtype(dtype_of(hint))
    if origin is np.ndarray:
        return types.Array(element, len(get_args(arguments[0])), "C")
    return types.Array(element, 1, "C") if origin is Sequence else element


@lower_cast(types.NestedArray, types.Array)  # type: ignore[untyped-decorator]
def _nested_to_plain_array(context: Any, builder: Any, nested: Any, plain: Any, array: Any) -> Any:
    """Lets a record's array be an argument. Numba lays the two kinds out alike."""
    return array
