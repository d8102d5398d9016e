"""Read users' files and say where and why one is wrong; write files that are never half there.

A file that cannot be opened is an OSError. Whatever is wrong inside one is an InputError.
"""

import io
import json
import os
import re
import shutil
import tomllib
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pydantic

from rts_gym.errors import InputError, is_from_user_code

MAX_FILE_BYTES = 1_000_000
MAX_DEPTH = 32  # of tables and lists within each other
MAX_FAULTS = 10  # in one message

FilePath = str | os.PathLike[str]

_TOO_DEEP = f"nested too deeply: the limit is {MAX_DEPTH} levels"
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{{MAX_DEPTH}}}")


class Strict(pydantic.BaseModel):
    """Settings in which a misspelt key is an error, as is a number that is not finite."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Put a place, such as a file's name, before each line of an InputError."""
    try:
        yield
    except ValueError as error:
        if is_from_user_code(error):
            raise
        lines = (f"{place}: {line}" for line in str(error).split("\n"))
        raise InputError("\n".join(lines)) from None


def read_bytes(path: FilePath, limit: int = MAX_FILE_BYTES) -> bytes:
    with Path(path).open("rb") as file:
        content = file.read(limit + 1)  # a pipe has no size to ask for
    if len(content) > limit:
        raise InputError(f"{path}: the file is over the limit of {limit:,} bytes")
    return content


def read_text(path: FilePath, limit: int = MAX_FILE_BYTES) -> str:
    """UTF-8, -16 or -32, with or without a byte order mark. Every line end becomes a line feed."""
    content = read_bytes(path, limit)
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise InputError(f"{path}, line {line}: not Unicode text; save it as UTF-8") from None
    return io.StringIO(text, newline=None).read()


def read_toml(path: FilePath) -> dict[str, Any]:
    text = read_text(path)
    if key := _DEEP_KEY.search(text):  # tomllib would take the square of its length in time
        line = text.count("\n", 0, key.start()) + 1
        raise InputError(f"{path}, line {line}: {_TOO_DEEP}")
    with blaming(path):
        return _parsed(tomllib.loads, text)


def read_json(path: FilePath, limit: int = MAX_FILE_BYTES) -> Any:
    return parse_json(read_text(path, limit), path)


def parse_json(text: str | bytes, source: object) -> Any:
    with blaming(f"{source}: not valid JSON"):
        return _parsed(lambda text: json.loads(text, object_pairs_hook=_table), text)


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Left to itself, json would keep the last of two equal keys in silence."""
    table = dict(pairs)
    if len(table) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {key[:60]!r} is given twice")
    return table


def _parsed(parse: Callable[[Any], Any], text: str | bytes) -> Any:
    try:
        data = parse(text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    level: list[Any] = [[data]]
    for _ in range(MAX_DEPTH + 1):
        contents = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in contents for item in items if isinstance(item, (dict, list))]
    if level:
        raise InputError(_TOO_DEEP)
    return data


def validated[Model: pydantic.BaseModel](model: type[Model], data: Any, source: object) -> Model:
    """`data` as a `model`, or an InputError with a line for each fault: source, place and cause."""
    try:
        return model.model_validate(data)
    except pydantic.ValidationError as error:
        faults = error.errors(include_url=False)
    # In a file of another version, or of another kind, the other faults would only mislead.
    faults = [fault for fault in faults if fault["loc"] == ("format_version",)] or faults
    lines = [_described(fault) for fault in faults[:MAX_FAULTS]]
    if len(faults) > MAX_FAULTS:
        lines.append(f"and {len(faults) - MAX_FAULTS:,} more faults")
    raise InputError("\n".join(f"{source}: {line}" for line in lines))


def _described(fault: Any) -> str:
    place = ".".join(str(part)[:60] for part in fault["loc"])
    cause = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        cause = "unknown key: check its spelling and letter case"
    elif (place, fault["type"]) == ("format_version", "literal_error"):
        known, is_text = fault["ctx"]["expected"], isinstance(fault["input"], str)
        cause = "give a number, not text" if is_text else f"this rts-gym reads only version {known}"
    return f"{place}: {cause}" if place else cause


def write_atomically(path: FilePath, content: bytes) -> None:
    with replacing(path) as unfinished:
        unfinished.write_bytes(content)


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Write the file that this gives. Whenever the process stops, and whatever is raised, `path`
    holds either its old content or all of the new."""
    target = Path(path)
    try:
        if target.exists() and not target.is_file():
            yield target  # a pipe or a device must stay one
        else:
            yield from _replace(target.resolve())
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _replace(target: Path) -> Iterator[Path]:
    unfinished = target.with_name(f".{uuid.uuid4().hex}.unfinished")  # its own for each writer
    try:
        with unfinished.open("wb") as file:
            yield unfinished
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, unfinished)
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)


def write_json(path: FilePath, data: Any) -> None:
    write_atomically(path, (json.dumps(data, indent=2) + "\n").encode())
