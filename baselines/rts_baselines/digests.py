"""Short hashes, by which stored results name what they depend on."""

import functools
import hashlib
import importlib.metadata
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from rts_agents.learned.storage import SPEC_FILE, WEIGHTS_FILE
from rts_baselines.dependencies import Files, files_loaded_by
from rts_gym.files import FilePath


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def files_digest(path: Path | None) -> str:
    """Of an agent's file with the `_helpers.py` beside a Python one, or of a run's folder."""
    if path is None:
        files = []
    elif path.suffix.lower() == ".py":
        files = [path, *sorted(path.parent.glob("_*.py"))]
    elif (path / WEIGHTS_FILE).is_file():  # a checkpoint beside it does not play
        files = [path / SPEC_FILE, path / WEIGHTS_FILE]
    else:
        files = [path, path / SPEC_FILE, *sorted(path.glob("*.npz"))]
    # What cannot be read cannot be loaded, and is reported then.
    readable = (file for file in files if file.is_file() and os.access(file, os.R_OK))
    return digest(file.read_bytes() for file in readable)


def agent_digest(choice: FilePath) -> str:
    """Of the files of an agent that has been loaded from a name, a path or an import path.

    Those of a Python agent include what it reads as it loads, such as its weights. Only their
    contents count, so a project may move.
    """
    source = os.fspath(choice).rpartition(":")[0]
    if not source or not is_code(choice):
        return files_digest(Path(choice))
    # An installed module's own file is not among those that are logged.
    own = files_digest(Path(getattr(sys.modules.get(source), "__file__", None) or source))
    files = files_loaded_by(os.fspath(choice))
    read = sorted(found for path, found in files.items() if found and Path(path).is_file())
    return digest(each.encode() for each in (own, *read)) if read else own


def inputs_digest(files: Files) -> str:
    """Of those files that were read, and the versions of all the installed libraries."""
    inputs = sorted((path, found) for path, found in files.items() if found)
    return digest([repr((inputs, _libraries())).encode()])


@functools.cache
def _libraries() -> list[str]:
    return sorted({f"{each.name} {each.version}" for each in importlib.metadata.distributions()})


def digest_if_stored(choice: object) -> str | None:
    """`agent_digest`, or None for an agent that has no files: a built-in one, or an object."""
    found = agent_digest(choice) if isinstance(choice, str | os.PathLike) else None
    return None if found == digest([]) else found


def is_code(choice: FilePath) -> bool:
    """Whether loading an agent of this name would import a user's module."""
    text = os.fspath(choice).lower()
    is_data = text.endswith(".toml") or Path(choice).is_dir()
    return (":" in text or text.endswith(".py")) and not is_data
