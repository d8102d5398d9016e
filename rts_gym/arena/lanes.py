"""Eight integers at a time, and sets of slots as bits, for compiled code.

LLVM does not vectorise loops as short as an army, so scans over an army say so themselves. The
operations are LLVM's portable ones. They exist only in kernels, and `Lanes` cannot be an argument.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any, Protocol, Self

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from rts_gym.compiled import Vector
from rts_gym.compiled.bits import MEMBERS

LANES = 8
_I32, _I64 = ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_I32, LANES)
_ZEROS = _VECTOR([0] * LANES)


class Lanes(Protocol):
    """32-bit integers. A comparison gives -1 where it holds and 0 elsewhere."""

    def __add__(self, other: Self | int) -> Self: ...
    def __sub__(self, other: Self | int) -> Self: ...
    def __mul__(self, other: Self | int) -> Self: ...
    def __and__(self, other: Self | int) -> Self: ...
    def __or__(self, other: Self | int) -> Self: ...
    def __le__(self, other: Self | int) -> Self: ...
    def __ge__(self, other: Self | int) -> Self: ...
    def __gt__(self, other: Self | int) -> Self: ...


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda owner, kind: models.PrimitiveModel(owner, kind, _VECTOR))


def _primitive(returns: Any, *takes: Any, name: Any = None) -> Callable[[Any], Any]:
    """Make a function that emits LLVM code callable from kernels, or the meaning of `name`."""

    def register(emit: Any) -> Any:
        class Typing(AbstractTemplate):  # type: ignore[misc]
            def generic(self, given: Any, _: Any) -> Any:
                return returns(*given) if name is None or given[0] == _LANES else None

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            given = zip(values, signature.args, takes, strict=True)
            return emit(builder, *(_convert(context, builder, *each) for each in given))

        Typing.key = name or emit
        infer_global(Typing.key, types.Function(Typing))
        patterns = [_LanesType, types.Any] if name else [types.Any] * len(takes)
        lower_builtin(name or emit, *patterns)(lower)
        return emit

    return register


def _convert(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    """An array becomes its address, and an integer fills all lanes where lanes are wanted."""
    if wanted is types.Array:
        return context.make_array(given)(context, builder, value).data
    if wanted == _LANES and given != _LANES:
        one = context.cast(builder, value, given, types.int32)
        return builder.shuffle_vector(builder.insert_element(_ZEROS, one, _I32(0)), _ZEROS, _ZEROS)
    return context.cast(builder, value, given, wanted)


def _define_operators() -> None:
    for name in ("add", "sub", "mul", "and_", "or_"):
        define = _primitive(_LANES, _LANES, _LANES, name=getattr(operator, name))
        define(getattr(ir.IRBuilder, name))
    for comparison, sign in {operator.le: "<=", operator.ge: ">=", operator.gt: ">"}.items():
        _primitive(_LANES, _LANES, _LANES, name=comparison)(
            lambda builder, a, b, sign=sign: builder.sext(builder.icmp_signed(sign, a, b), _VECTOR)
        )


def _address(builder: Any, column: Any, first: Any) -> Any:
    return builder.bitcast(builder.gep(column, [first]), _VECTOR.as_pointer())


def _load(builder: Any, column: Any, first: Any) -> Any:
    return builder.load(_address(builder, column, first), align=4)


def _store(builder: Any, column: Any, first: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, column, first), align=4)


def _prefetch(builder: Any, array: Any, index: Any) -> None:
    address = builder.bitcast(builder.gep(array, [index]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [address.type, _I32, _I32, _I32])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, _I32(0), _I32(3), _I32(1)])  # to read, to keep, and data


def _store_shares(builder: Any, row: Any, parts: Any, wholes: Any) -> None:
    floats = ir.VectorType(ir.FloatType(), LANES)
    shares = builder.fdiv(builder.sitofp(parts, floats), builder.sitofp(wholes, floats))
    builder.store(shares, builder.bitcast(row, floats.as_pointer()), align=4)


def _counting(builder: Any, start: Any) -> Any:
    return builder.add(start, _VECTOR(list(range(LANES))))


def _where(builder: Any, test: Any, yes: Any, no: Any) -> Any:
    return builder.select(builder.icmp_signed("<", test, _ZEROS), yes, no)


def _smaller(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_signed("<", a, b), a, b)


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_signed(">", a, b), a, b)


def _equal(builder: Any, a: Any, b: Any) -> Any:
    return builder.sext(builder.icmp_signed("==", a, b), _VECTOR)


def _reduction(operation: str) -> Callable[[Any, Any], Any]:
    def emit(builder: Any, lanes: Any) -> Any:
        kind, name = ir.FunctionType(_I32, [_VECTOR]), f"llvm.vector.reduce.{operation}.v8i32"
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.sext(builder.call(function, [lanes]), _I64)

    return emit


def _bits(builder: Any, test: Any) -> Any:
    signs = builder.icmp_signed("<", test, _ZEROS)
    return builder.zext(builder.bitcast(signs, ir.IntType(LANES)), _I64)


def _lanes_of(builder: Any, bits: Any) -> Any:
    low = builder.trunc(bits, ir.IntType(LANES))
    return builder.sext(builder.bitcast(low, ir.VectorType(ir.IntType(1), LANES)), _VECTOR)


def _groups(builder: Any, size: Any) -> Any:
    unused = builder.and_(builder.sub(_I64(64), size), _I64(64 - LANES))
    return cgutils.alloca_once_value(builder, builder.lshr(_I64(0x0101_0101_0101_0101), unused))


_define_operators()
_Column = Vector[np.int32]
_Operand = Lanes | int

load: Callable[[_Column, int], Lanes] = _primitive(_LANES, types.Array, types.int64)(_load)
store: Callable[[_Column, int, _Operand], None] = _primitive(
    types.none, types.Array, types.int64, _LANES
)(_store)
# The quotients of parts and wholes, into the start of a row.
store_shares: Callable[[Vector[np.float32], _Operand, _Operand], None] = _primitive(
    types.none, types.Array, _LANES, _LANES
)(_store_shares)
filled: Callable[[int], Lanes] = _primitive(_LANES, _LANES)(lambda _, lanes: lanes)
# `start`, `start + 1` and so on.
counting: Callable[[int], Lanes] = _primitive(_LANES, _LANES)(_counting)
where: Callable[[Lanes, _Operand, _Operand], Lanes] = _primitive(_LANES, *[_LANES] * 3)(_where)
smaller: Callable[[Lanes, _Operand], Lanes] = _primitive(_LANES, _LANES, _LANES)(_smaller)
larger: Callable[[Lanes, _Operand], Lanes] = _primitive(_LANES, _LANES, _LANES)(_larger)
equal: Callable[[Lanes, _Operand], Lanes] = _primitive(_LANES, _LANES, _LANES)(_equal)
least: Callable[[Lanes], int] = _primitive(types.int64, _LANES)(_reduction("smin"))
total: Callable[[Lanes], int] = _primitive(types.int64, _LANES)(_reduction("add"))
# A comparison's results as the low bits of an integer.
bits: Callable[[Lanes], int] = _primitive(types.int64, _LANES)(_bits)
# The reverse.
lanes_of: Callable[[int], Lanes] = _primitive(_LANES, types.int64)(_lanes_of)
# As `range(0, size, LANES)` for 1 to 64, which LLVM would unroll as if the loop were long.
groups: Callable[[int], Iterator[int]] = _primitive(MEMBERS, types.int64)(_groups)
count: Callable[[int], int] = _primitive(types.int64, types.int64)(
    lambda builder, value: builder.ctpop(value)
)
# Start to bring the first bytes of an element into the nearest cache, in one instruction.
# `compiled.hardware.prefetch` is for whole ranges, which it brings only as far as level 2.
prefetch: Callable[[Any, int], None] = _primitive(types.none, types.Array, types.int64)(_prefetch)
# In a kernel's first line: copy the kernel into its callers, which LLVM would think too costly.
inline: Callable[[], None] = _primitive(types.none)(
    lambda builder: builder.function.attributes.add("alwaysinline")
)
