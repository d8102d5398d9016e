"""Files of arrays, which run no code when read."""

import io
import tokenize
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_gym.files import write_atomically

MAX_ARRAY_BYTES = 200_000_000

Arrays = dict[str, NDArray[Any]]

# What zipfile and NumPy raise for a damaged archive or array header.
_DAMAGE = (
    EOFError,
    MemoryError,
    RuntimeError,
    ValueError,
    tokenize.TokenError,
    zipfile.BadZipFile,
    zlib.error,
)


def write_arrays(path: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, **arrays)
    write_atomically(path, content.getvalue())


def read_arrays(path: Path) -> Arrays:
    """The arrays of an .npz file. Pickled objects and oversized archives are refused."""
    try:
        with zipfile.ZipFile(path) as archive:
            if (size := sum(entry.file_size for entry in archive.infolist())) > MAX_ARRAY_BYTES:
                raise ValueError(f"{size:,} bytes is over the limit of {MAX_ARRAY_BYTES:,}")
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(
                    archive.open(name), allow_pickle=False
                )
                for name in archive.namelist()
            }
    except _DAMAGE as error:
        raise ValueError(f"{path}: cannot read its arrays: {error}") from None
