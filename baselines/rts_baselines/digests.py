"""Short hashes, by which stored results name what they depend on."""

import hashlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from rts_agents.learned.storage import SPEC_FILE, WEIGHTS_FILE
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
    """Of the files of an agent that has been loaded from a name, a path or an import path."""
    source = os.fspath(choice).rpartition(":")[0]
    if source and not Path(choice).exists():
        choice = getattr(sys.modules.get(source), "__file__", None) or source
    return files_digest(Path(choice))


def digest_if_stored(choice: object) -> str | None:
    """`agent_digest`, or None for an agent that has no files: a built-in one, or an object."""
    found = agent_digest(choice) if isinstance(choice, str | os.PathLike) else None
    return None if found == digest([]) else found


def is_code(choice: FilePath) -> bool:
    """Whether loading an agent of this name would import a user's module."""
    text = os.fspath(choice).lower()
    is_data = text.endswith(".toml") or Path(choice).is_dir()
    return (":" in text or text.endswith(".py")) and not is_data
