"""Read users' text files, and say where and why one is wrong."""

import tomllib
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import pydantic

MAX_FILE_BYTES = 1_000_000

Model = TypeVar("Model", bound=pydantic.BaseModel)
FilePath = str | PathLike[str]


class Strict(pydantic.BaseModel):
    """Settings in which a misspelt key is an error."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True)


def read_text(path: FilePath) -> str:
    """A small UTF-8 file's text, whatever its line ends and with or without a byte order mark."""
    if (size := Path(path).stat().st_size) > MAX_FILE_BYTES:
        raise ValueError(f"{path}: {size:,} bytes is over the limit of {MAX_FILE_BYTES:,}")
    try:
        return Path(path).read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{path}: not UTF-8 text at byte {error.start}; save it as UTF-8"
        ) from None


def read_toml(path: FilePath) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path}: {error}") from None
    except RecursionError:
        raise ValueError(f"{path}: nested too deeply") from None


def validated(model: type[Model], data: Any, source: FilePath) -> Model:
    """`data` as a `model`, or a ValueError with a line for each fault: source, place and cause."""
    try:
        return model.model_validate(data)
    except pydantic.ValidationError as error:
        faults = (
            ": ".join(filter(None, [str(source), ".".join(map(str, fault["loc"])), fault["msg"]]))
            for fault in error.errors()
        )
        raise ValueError("\n".join(faults)) from None
