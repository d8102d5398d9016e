"""Hashes of all that a function's machine code depends on.

The project's compiled modules import by name (`from module import thing`), so the text of the files
reached that way says it all. A user's constants may come from anywhere, so their values are hashed.
"""

import dis
import enum
import functools
import hashlib
import inspect
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from rts_gym.user_code import PACKAGES, PREFIX

_IMPORT = re.compile(r"^from (rts_[\w.]+) import", re.MULTILINE)
_LIBRARIES = {"numba", "numpy", "math", "cmath", "random"}  # the cache's name has their versions


@functools.cache
def source_stamp(module: str) -> str:
    """A hash of a module's text and that of the project's modules that it imports."""
    found: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in found and name in sys.modules:
            found[name], imports = _read(name)
            waiting += imports
    return hashlib.sha256("".join(found[name] for name in sorted(found)).encode()).hexdigest()


@functools.cache
def _read(module: str) -> tuple[str, list[str]]:
    path = getattr(sys.modules[module], "__file__", None)
    text = Path(path).read_text("utf-8") if path else ""
    return text, _IMPORT.findall(text)


def with_values(stamp: str, function: Any) -> str:
    """For a user's function, the stamp gains the code and the constants that the function uses now,
    directly or through its callees."""
    if _package_of(function) in PACKAGES:
        return stamp
    parts = stamp, source_stamp(__package__), *_describe(function, (), set())
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _package_of(value: object) -> str:
    """Empty for a user's file, although its module is named as a child of one of ours."""
    module = str(getattr(value, "__module__", ""))
    return "" if module.startswith(PREFIX) else module.partition(".")[0]


def _describe(value: Any, names: tuple[str, ...], seen: set[object]) -> Iterator[object]:
    """`names` are those in the code that uses the value, among them the attributes it reads."""
    value = getattr(value, "py_func", value)  # of a function under Numba's own `njit`
    if isinstance(value, np.ndarray | np.generic):
        yield value.dtype, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", None)
        for part in value:
            yield from _describe(part, names, seen)
    elif isinstance(value, enum.EnumType):
        yield dict(value.__members__)
    elif isinstance(value, ModuleType):
        yield value.__name__
        if (value, names) not in seen:
            seen.add((value, names))
            yield from _describe(tuple(map(vars(value).get, names)), names, seen)
    elif callable(value) and _package_of(value) in PACKAGES:
        yield getattr(value, "__name__", None), source_stamp(value.__module__)
    elif callable(value) and _package_of(value) in _LIBRARIES:
        yield value.__module__, getattr(value, "__name__", value)
    elif isinstance(value, FunctionType):
        yield value.__module__, value.__qualname__
        if value not in seen:
            seen.add(value)
            yield from _describe_function(value, seen)
    else:
        yield value


def _describe_function(function: FunctionType, seen: set[object]) -> Iterator[object]:
    enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
    yield inspect.get_annotations(function)
    for code in _with_nested(function.__code__):
        constants = tuple(each for each in code.co_consts if not isinstance(each, CodeType))
        loaded = (each.argval for each in dis.Bytecode(code) if each.opname == "LOAD_GLOBAL")
        used = constants, enclosed, function.__defaults__, *map(function.__globals__.get, loaded)
        yield code.co_code, code.co_names
        yield from _describe(used, code.co_names, seen)


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)
