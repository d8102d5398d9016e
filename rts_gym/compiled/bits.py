"""Loop over a small set that is stored as the bits of an integer."""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.core.types.common import SimpleIteratorType
from numba.extending import lower_builtin, models, register_model, type_callable

_I64 = ir.IntType(64)


def members(bits: int) -> Iterator[int]:
    """For kernels: the places of the set bits, lowest first, as in `for slot in members(alive)`."""
    raise TypeError("only compiled code can call this")


class _MembersType(SimpleIteratorType):
    """Its value is the address of the bits that are left."""


MEMBERS = _MembersType("Members", types.int64)
register_model(_MembersType)(
    lambda owner, kind: models.PrimitiveModel(owner, kind, _I64.as_pointer())
)


@type_callable(members)  # type: ignore[untyped-decorator]
def _type_members(_: Any) -> Any:
    return lambda bits: MEMBERS


@lower_builtin(members, types.Integer)  # type: ignore[untyped-decorator]
def _begin(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    bits = context.cast(builder, arguments[0], signature.args[0], types.int64)
    return cgutils.alloca_once_value(builder, bits)


@lower_builtin("iternext", _MembersType)  # type: ignore[untyped-decorator]
@imputils.iternext_impl(imputils.RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next_member(context: Any, builder: Any, _: Any, arguments: Any, result: Any) -> None:
    bits = builder.load(arguments[0])
    result.set_valid(builder.icmp_unsigned("!=", bits, _I64(0)))
    result.yield_(builder.cttz(bits, ir.IntType(1)(0)))
    builder.store(builder.and_(bits, builder.sub(bits, _I64(1))), arguments[0])
