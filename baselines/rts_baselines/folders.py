"""Check where output is to go before the work, so that none is wasted and nothing is lost."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from rts_gym.errors import InputError


def make_room(paths: Iterable[Path], force: bool) -> None:
    taken = set()
    for path in paths:
        if path.resolve() in taken:
            raise InputError(f"{path} is given for two different files")
        taken.add(path.resolve())
        if path.is_dir():
            raise InputError(f"{path} is a folder, where a file is to go")
        if path.exists() and not force:
            raise InputError(f"{path} exists: choose another place, or add --force")
        require_folder(path.parent)


def require_folder(folder: Path) -> None:
    """Make it, and see that files can be written in it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except FileExistsError:
        raise InputError(f"{folder} is a file, where a folder is to go") from None
    except OSError as error:
        raise InputError(f"cannot write in the folder {folder}: {error.strerror}") from None
