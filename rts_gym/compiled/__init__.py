"""How Python becomes machine code: `@record` for state, `@kernel` and `@entry` for logic."""

from rts_gym.compiled.kernels import entry, kernel
from rts_gym.compiled.records import (
    I8,
    I16,
    I32,
    I64,
    Matrix,
    Vector,
    dtype_of,
    new_records,
    recognised,
    record,
)

__all__ = [
    "I8",
    "I16",
    "I32",
    "I64",
    "Matrix",
    "Vector",
    "dtype_of",
    "entry",
    "kernel",
    "new_records",
    "recognised",
    "record",
]
