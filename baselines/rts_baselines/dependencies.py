"""The files that a user's code reads, so that its results are kept only as long as
those stay the same."""

import ast
import contextlib
import functools
import hashlib
import importlib.util
import json
import os
import site
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from rts_gym.user_code import PACKAGES, import_attribute

# Compiled libraries open these without Python's knowledge.
NATIVE_SUFFIXES = (
    *(".onnx", ".safetensors", ".h5", ".hdf5", ".keras", ".tflite", ".gguf", ".pb", ".pt"),
    *(".ubj", ".parquet", ".so", ".dylib"),
)
SYSTEM_FOLDERS = "/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share"
NUMBA_CACHE_SUFFIXES = ".nbi", ".nbc"
ABSENT, CHANGING = "absent", "changing"

# A hash by absolute path. None marks the code's own output, which it does not depend on.
type Files = dict[str, str | None]
type _Stamp = tuple[int, int, int] | None


def log_file_access(log: IO[str]) -> None:
    """For the rest of this process's life. Each line is written at once, as it may be killed."""
    libraries, seen = _library_folders(), set()

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        match event, arguments:
            case "open", (target, _, flags):
                is_write = bool(flags & (os.O_WRONLY | os.O_CREAT | os.O_TRUNC))
                mode = "write" if is_write else "update" if flags & os.O_RDWR else "read"
            case "os.rename", (_, target, *_):
                mode = "write"
            case "sqlite3.connect" | "ctypes.dlopen", (target,):
                mode = "update"
            case "os.listdir" | "os.scandir", (target,):
                # An import lists the agents' folder, which changes with every new agent.
                if "importlib" in sys._getframe(1).f_globals.get("__name__", ""):
                    return
                target, mode = target or os.curdir, "read"
            case _:
                return
        if isinstance(target, str | bytes | os.PathLike):
            path = os.path.abspath(os.fsdecode(target))  # noqa: PTH100, as Path's keeps ".."
            if not path.startswith(libraries) and (path, mode) not in seen:
                seen.add((path, mode))
                print(json.dumps([path, mode, _stamp(path)]), file=log, flush=True)

    sys.addaudithook(audit)


def files_in_log(log: IO[str]) -> Files:
    log.seek(0)
    files: Files = {}
    for path, mode, stamp in (json.loads(line) for line in log if line.endswith("\n")):
        has_changed = (stamp and tuple(stamp)) != _stamp(path) and not Path(path).is_dir()
        if path.endswith(".pyc"):
            with contextlib.suppress(ValueError):  # one that has no source
                path, has_changed = importlib.util.source_from_cache(path), False
        if "__pycache__" in path or any(each in path for each in NUMBA_CACHE_SUFFIXES):
            continue
        if mode == "write" or (mode == "update" and has_changed):
            files[path] = None
        else:
            files.setdefault(path, CHANGING if has_changed else file_digest(path))
    sources = [Path(path) for path, found in files.items() if found and path.endswith(".py")]
    native = {str(path) for source in sources for path in _native_files(source)}
    # Without the temporary files that it has removed again.
    kept = {path: found for path, found in files.items() if found or _stamp(path)}
    return {path: file_digest(path) for path in sorted(native)} | kept


def files_loaded_by(agent: str) -> Files:
    """What importing `module:attr` or `file.py:Class` reads, and making an instance of a class.

    A new process loads it, because this one may have imported its modules already.
    """
    program = (
        "import sys; _, agent, log, *sys.path = sys.argv; "
        f"from {__name__} import _load_logged; _load_logged(agent, log)"
    )
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w+") as log:
        command = [sys.executable, "-B", "-c", program, agent, log.name, *map(str, sys.path)]
        # The caller has loaded the agent too, and has shown its prints and its faults.
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        return files_in_log(log)


def _load_logged(agent: str, log: str) -> None:
    log_file_access(Path(log).open("a"))  # noqa: SIM115, as it lasts as long as the process
    try:
        if isinstance(found := import_attribute(agent), type):
            found()
    finally:
        os._exit(0)  # without waiting for threads that the agent has started


def are_unchanged(files: Files) -> bool:
    return all(found == file_digest(path) for path, found in files.items() if found)


def changed_between(uses: Iterable[Files]) -> list[str]:
    """The files that were not the same for all who read them, and that none of them wrote."""
    versions: dict[str, set[str | None]] = {}
    for files in uses:
        for path, found in files.items():
            versions.setdefault(path, set()).add(found)
    return [
        path
        for path, found in versions.items()
        if None not in found and (len(found) > 1 or CHANGING in found) and not Path(path).is_dir()
    ]


def file_digest(path: str) -> str:
    """Of a file's content, or of the names in a folder."""
    try:
        if Path(path).is_dir():
            names = (each.name for each in Path(path).iterdir() if each.name != "__pycache__")
            return hashlib.sha256(os.fsencode("\0".join(sorted(names)))).hexdigest()[:12]
        return _content_digest(path, _stamp(path)) if Path(path).is_file() else ABSENT
    except OSError:
        return ABSENT


@functools.lru_cache(maxsize=10_000)
def _content_digest(path: str, stamp: _Stamp) -> str:
    """The stamp is the cache's key: weights are large, and every game reads them."""
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


def _stamp(path: str) -> _Stamp:
    try:
        status = Path(path).stat()
    except OSError, ValueError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ino


def _native_files(source: Path) -> Iterator[Path]:
    """Those beside a Python file or one folder down, and those that its text names."""
    named: list[Any] = []
    with contextlib.suppress(OSError, SyntaxError, ValueError):
        named = [getattr(node, "value", None) for node in ast.walk(ast.parse(source.read_bytes()))]
    for name in named:
        if isinstance(name, str) and name.endswith(NATIVE_SUFFIXES):
            yield from (folder / name for folder in (Path.cwd(), source.parent))
    for pattern in "*", "*/*":
        yield from (path for path in source.parent.glob(pattern) if path.suffix in NATIVE_SUFFIXES)


def _library_folders() -> tuple[str, ...]:
    ours = (importlib.import_module(name).__path__[0] for name in PACKAGES)
    installed = sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()
    return tuple(f"{folder}{os.sep}" for folder in (*ours, *installed, *SYSTEM_FOLDERS))
