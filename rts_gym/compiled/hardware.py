"""Two instructions of the processor for which Numba has no function. Only kernels can call them."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

CACHE_LINE = 64  # bytes


@intrinsic  # type: ignore[untyped-decorator]
def atomic_add(_: Any, counters: Any, index: Any, amount: Any) -> Any:
    """Add to `counters[index]`, which another thread may be using. Returns its value before."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = context.make_helper(builder, counters, arguments[0]).data
        return builder.atomic_rmw(
            "add", builder.gep(first, [arguments[1]]), arguments[2], "acq_rel"
        )

    return types.int64(counters, types.int64, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, start: Any, stop: Any) -> Any:
    """Have `array[start:stop]` brought into the cache, without waiting for it. It reads nothing,
    so no index can do harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        helper = context.make_helper(builder, array, arguments[0])
        first = builder.bitcast(helper.data, cgutils.voidptr_t)
        begin, end = (builder.mul(index, helper.itemsize) for index in arguments[1:])
        # From the start of a line, so that the last one is not missed.
        address = builder.add(builder.ptrtoint(first, begin.type), begin)
        begin = builder.sub(begin, builder.urem(address, begin.type(CACHE_LINE)))
        hints = [cgutils.int32_t(hint) for hint in (0, 2, 1)]  # to read, into level 2, as data
        kind = ir.FunctionType(ir.VoidType(), [first.type] + [cgutils.int32_t] * len(hints))
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        with cgutils.for_range_slice(builder, begin, end, begin.type(CACHE_LINE)) as (offset, _):
            builder.call(function, [builder.gep(first, [offset]), *hints])

    return types.none(array, types.int64, types.int64), generate
