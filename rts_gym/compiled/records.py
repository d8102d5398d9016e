"""State is declared as annotated classes and stored as NumPy structured records.

One declaration gives mypy its field names, NumPy its layout and Numba its type::

    @record
    class Player:
        gold: I32
        counts: Annotated[Vector[np.int16], 64]   # a nested array and its shape
        units: Annotated[Sequence[Unit], 400]     # a nested array of records
"""

import functools
import inspect
from collections.abc import Sequence
from typing import Annotated, Any, TypeAliasType, get_args, get_origin

import numpy as np

I8 = Annotated[int, np.int8]
I16 = Annotated[int, np.int16]
I32 = Annotated[int, np.int32]
I64 = Annotated[int, np.int64]
type Vector[Scalar: np.generic] = np.ndarray[tuple[int], np.dtype[Scalar]]
type Matrix[Scalar: np.generic] = np.ndarray[tuple[int, int], np.dtype[Scalar]]

_LAYOUTS: dict[type, np.dtype[Any]] = {}


def record[T](declaration: type[T]) -> type[T]:
    """Register a class of annotated fields as a record layout. It is never instantiated."""
    fields = inspect.get_annotations(declaration)
    if hidden := [name for name in fields if hasattr(np.record, name)]:
        raise TypeError(f"NumPy's own attributes would hide the fields {hidden}")
    layout = [(name, dtype_of(hint)) for name, hint in fields.items()]
    _LAYOUTS[declaration] = np.dtype(layout, align=True)
    return declaration


def expanded(hint: Any) -> Any:
    """What a hint stands for, if it is the name of a `type` statement."""
    if isinstance(hint, TypeAliasType):
        return expanded(hint.__value__)
    if isinstance(alias := get_origin(hint), TypeAliasType):
        return expanded(alias.__value__[get_args(hint)])
    return hint


def dtype_of(hint: Any) -> np.dtype[Any]:
    """The NumPy type of a record or field; for an array without a shape, that of its elements."""
    hint = expanded(hint)
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        base, detail = arguments
        return np.dtype(detail) if base is int else np.dtype((dtype_of(base), detail))
    if origin is Sequence:
        return dtype_of(arguments[0])
    if origin is np.ndarray:
        return np.dtype(get_args(arguments[1])[0])
    return _LAYOUTS[hint] if hint in _LAYOUTS else np.dtype(hint)


def new_records(declaration: type, count: int) -> Any:
    """A zeroed array of records. Kernels declare it as `Sequence[declaration]`."""
    return np.zeros(count, _array_dtype(declaration))


def recognised(records: Any, declaration: type) -> Any:
    """The same memory under the dtype object that Numba knows at once. Unpickling makes an equal
    one, which Numba would compare field by field on every call."""
    return records.view(_array_dtype(declaration))


@functools.cache  # Numba knows the same dtype object at once, and an equal one only slowly
def _array_dtype(declaration: type) -> np.dtype[Any]:
    return np.dtype((np.record, dtype_of(declaration)))  # np.record: fields as attributes
