"""Loop over chosen records. NumPy's `records[indexes]` would allocate a copy of them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numba.core import cgutils, imputils, types
from numba.core.types.common import SimpleIterableType, SimpleIteratorType
from numba.core.types.misc import CPointer
from numba.extending import lower_builtin, models, register_model, type_callable

from rts_gym.compiled.records import Vector


def picked[T](records: Sequence[T], indexes: Vector[np.int16], count: int) -> Iterable[T]:
    """For kernels: the records at the first `count` indexes, which are not checked."""
    raise TypeError("only compiled code can call this")


class Picked(SimpleIterableType):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"picked({element})", _Cursor(element))


class _Cursor(SimpleIteratorType):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"cursor({element})", element)


@register_model(Picked)
@register_model(_Cursor)
class _Model(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        fields = {
            "records": CPointer(kind.element),
            "indexes": CPointer(types.int16),
            "count": types.int64,
            "place": CPointer(types.int64),  # of a cursor
        }
        super().__init__(manager, kind, list(fields.items()))


@type_callable(picked)  # type: ignore[untyped-decorator]
def _type_picked(_: Any) -> Any:
    return lambda records, indexes, count: Picked(records.dtype)


@lower_builtin(picked, types.Array, types.Array, types.Integer)  # type: ignore[untyped-decorator]
def _pick(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    chosen = context.make_helper(builder, signature.return_type)
    chosen.records, chosen.indexes = (
        context.make_helper(builder, signature.args[n], arguments[n]).data for n in range(2)
    )
    chosen.count = context.cast(builder, arguments[2], signature.args[2], types.int64)
    return chosen._getvalue()


@lower_builtin("getiter", Picked)  # type: ignore[untyped-decorator]
def _begin(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cursor = context.make_helper(builder, signature.return_type, arguments[0])
    cursor.place = cgutils.alloca_once_value(builder, cursor.count.type(0))
    return cursor._getvalue()


@lower_builtin("iternext", _Cursor)  # type: ignore[untyped-decorator]
@imputils.iternext_impl(imputils.RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _advance(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    cursor = context.make_helper(builder, signature.args[0], arguments[0])
    place = builder.load(cursor.place)
    has_more = builder.icmp_signed("<", place, cursor.count)
    result.set_valid(has_more)
    with builder.if_then(has_more):
        index = builder.load(builder.gep(cursor.indexes, [place]))
        result.yield_(builder.gep(cursor.records, [index]))
        builder.store(builder.add(place, place.type(1)), cursor.place)
