"""Files of arrays, which run no code when read."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_gym.errors import InputError
from rts_gym.files import read_bytes, write_atomically

MAX_ARRAY_BYTES = 200_000_000  # of the file, and unpacked
MAX_ARRAYS = 1000

Arrays = dict[str, NDArray[Any]]


def write_arrays(path: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, **arrays)
    write_atomically(path, content.getvalue())


def read_arrays(path: Path) -> Arrays:
    """The arrays of an .npz file. Pickled objects and oversized archives are refused."""
    content = io.BytesIO(read_bytes(path, MAX_ARRAY_BYTES))
    try:
        return _unpacked(zipfile.ZipFile(content))
    except Exception as error:  # zipfile, its decompressors and NumPy raise a dozen kinds
        raise InputError(f"{path}: cannot read its arrays: {str(error)[:200]}") from None


def _unpacked(archive: zipfile.ZipFile) -> Arrays:
    entries = archive.infolist()
    if len(entries) > MAX_ARRAYS or sum(entry.file_size for entry in entries) > MAX_ARRAY_BYTES:
        raise InputError(f"over the limit of {MAX_ARRAYS:,} arrays or {MAX_ARRAY_BYTES:,} bytes")
    # Each entry is read to its end, which is when zipfile compares its checksum.
    return {
        name.removesuffix(".npy"): np.lib.format.read_array(
            io.BytesIO(archive.read(name)), allow_pickle=False
        )
        for name in archive.namelist()
    }


def check_arrays(arrays: Arrays, expected: Mapping[str, tuple[Any, tuple[int, ...]]]) -> None:
    """They must have just these names, each with its type and shape, and be finite."""
    if odd := sorted(set(arrays) ^ set(expected)):
        raise InputError(f"missing or unexpected arrays: {', '.join(odd)[:200]}")
    for name, (dtype, shape) in expected.items():
        array = arrays[name]
        if (array.dtype, array.shape) != (dtype, shape):
            found = f"{array.dtype} {array.shape}"
            raise InputError(f"{name} must be {np.dtype(dtype)} {shape}, not {found}")
        if not np.isfinite(array).all():
            raise InputError(f"{name} holds values that are not finite")
