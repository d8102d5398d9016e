"""A disk cache of machine code that no edit leaves stale.

Numba stamps its cache with the compiled function's own file, so it misses a change to a callee or
a constant elsewhere. This one takes a stamp that covers those too; see `stamps`.
"""

import contextlib
import functools
import hashlib
import pickle
import sys
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.registry import cpu_target


def attach_cache(dispatcher: Any, stamp: str) -> None:
    """Numba picks the folder: NUMBA_CACHE_DIR, else beside the source, else the user's cache."""
    try:
        dispatcher._cache = _Cache(dispatcher.py_func, stamp)
    except RuntimeError:
        _announce("No folder can keep it: set NUMBA_CACHE_DIR to one, and it happens only once.")


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba writes an index and then the code, without a lock. Here a file's name says all that
    its code depends on, so no race or interruption can pair an index with the wrong code."""

    def __init__(self, function: Any, stamp: str) -> None:
        super().__init__(function)
        self._base = f"{self._impl.filename_base}.{_target_stamp()}"
        self._stem = f"{self._base}.{stamp[:16]}"
        self._cache_file = IndexDataCacheFile(self._cache_path, self._stem, stamp)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk costs time, and nothing else
            for path in Path(self._cache_path).glob(f"{self._base}.*.nb[ic]"):
                if not path.name.startswith(self._stem):
                    path.unlink(missing_ok=True)
            self.flush()  # the index may be damaged
            super().save_overload(signature, compiled)

    def load_overload(self, signature: Any, context: Any) -> Any:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):  # as after a power cut
            if (compiled := super().load_overload(signature, context)) is not None:
                return compiled
        _announce("This happens once and takes under a minute.")
        return None


@functools.cache
def _announce(outlook: str) -> None:
    print(f"rts-gym: compiling the engine. {outlook}", file=sys.stderr)


@functools.cache
def _target_stamp() -> str:
    """Machines with different processors may share one folder, as on a cluster."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    target = numba.__version__, np.__version__, processor, bool(numba.config.BOUNDSCHECK)
    return hashlib.sha256(repr(target).encode()).hexdigest()[:8]
