"""A run's folder: the names of its files, and who may write in it."""

import contextlib
import functools
import os
import time
from collections.abc import Iterator
from pathlib import Path

import filelock

from rts_baselines.evaluation.suites import SUITES
from rts_baselines.folders import require_folder
from rts_baselines.training.config import RunConfig, RunRecord
from rts_baselines.training.sources import absolute, with_paths
from rts_gym.errors import InputError
from rts_gym.files import FilePath, read_json, validated

CONFIG_FILE = "config.json"
CHECKPOINT_FILE = "checkpoint.npz"
EPISODES_FILE = "episodes.csv"
LOG_FILE = "episodes.log"  # the run's own, of which EPISODES_FILE is a copy for people
CURVE_FILE = "learning-curve.png"
TENSORBOARD_FOLDER = "tensorboard"

_LOCK_FILE = ".lock"
_UNFINISHED = ".*.unfinished"  # what a killed `write_atomically` leaves


def new_folder(config: RunConfig) -> Path:
    return Path("runs", f"{time.strftime('%Y%m%d-%H%M%S')}-{config.name}-seed{config.seed}")


def read_record(folder: FilePath) -> RunRecord:
    path = Path(folder, CONFIG_FILE)
    if not path.is_file():
        raise InputError(f"{folder} holds no {CONFIG_FILE}; give the folder of a training run")
    record = validated(RunRecord, read_json(path), path)
    locate = functools.partial(_located, absolute(Path(folder)), record.folder)
    return record.model_copy(update={"config": with_paths(record.config, locate)})


def _located(folder: Path, old_folder: str | None, path: Path) -> Path:
    """Where a file that a run names is now."""
    if not path.is_absolute():  # version 1 does not say where it was started; often above the run
        places = [absolute(path), *(absolute(parent / path) for parent in folder.parents)]
    elif old_folder and Path(old_folder).anchor == path.anchor:
        places = [absolute(folder / os.path.relpath(path, old_folder))]
    else:
        places = []
    return next((place for place in places if place.exists()), path)


def result_files(folder: Path) -> list[Path]:
    """What benchmarks have found of the run's policy."""
    names = "evaluation", "evaluation-*-games", "experts", "experts-*-games", *SUITES
    return [
        path for name in names for end in ("csv", "json") for path in folder.glob(f"{name}.{end}")
    ]


def contents(folder: Path) -> set[str]:
    """The names in a folder, without what writing in it leaves behind."""
    return {path.name for path in folder.iterdir() if not path.match(_UNFINISHED)} - {_LOCK_FILE}


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Be the folder's only writer. The system frees the lock of a process that is killed."""
    try:
        lock = filelock.FileLock(folder / _LOCK_FILE).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"{folder} is being trained by another process") from None
    with lock:
        for path in list(folder.rglob(_UNFINISHED)):
            path.unlink()
        yield


@contextlib.contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Lock a new or empty folder."""
    require_folder(folder)
    _require_empty(folder)  # before the lock, which would leave its file in a stranger's folder
    with locked(folder):
        _require_empty(folder)  # in case two runs start at the same moment
        yield


def _require_empty(folder: Path) -> None:
    if contents(folder):
        raise InputError(f"{folder} is not empty; continue it with --resume, or give another --out")
