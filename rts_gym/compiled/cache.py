"""A disk cache of machine code that no edit leaves stale.

Numba stamps its cache with the compiled function's own file, so it misses a change to a callee or
a constant elsewhere. This one is stamped with every project file that the function's module
imports, directly or not. Compiled modules therefore import by name: `from module import thing`.
"""

import contextlib
import functools
import hashlib
import re
import sys
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

_IMPORT = re.compile(r"^from (rts_[\w.]+) import", re.MULTILINE)


def attach_cache(dispatcher: Any, stamp: str) -> None:
    """Cache the dispatcher's code on disk, unless no folder is writable."""
    with contextlib.suppress(RuntimeError):
        dispatcher._cache = _Cache(dispatcher.py_func, stamp)


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Any, stamp: str) -> None:
        super().__init__(function)
        checks = "-checked" if numba.config.BOUNDSCHECK else ""
        self._base = self._impl.filename_base + checks
        # Numba writes its index before the code. With the stamp in both names, a process that is
        # stopped in between cannot leave a new index that points to old code.
        self._stem = f"{self._base}.{stamp[:16]}"
        self._cache_file = IndexDataCacheFile(self._cache_path, self._stem, stamp)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk costs time, and nothing else
            for path in Path(self._cache_path).glob(f"{self._base}.*.nb[ic]"):
                if not path.name.startswith(self._stem):
                    path.unlink(missing_ok=True)
            super().save_overload(signature, compiled)

    def load_overload(self, signature: Any, context: Any) -> Any:
        compiled = super().load_overload(signature, context)
        if compiled is None:
            _announce_compilation()
        return compiled


@functools.cache
def _announce_compilation() -> None:
    print(
        "rts-gym: compiling the engine. This happens once and takes under a minute.",
        file=sys.stderr,
    )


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
