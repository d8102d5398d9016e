"""Recorded games as files: an .npz of steps for each split, and a table of the games."""

import io
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rts_baselines.csv_files import write_csv
from rts_gym import __version__
from rts_gym.files import write_atomically, write_json
from rts_gym.game.splits import SPLITS, Split
from rts_gym.rules import load_rules

FORMAT_VERSION = 1
GAMES_FILE, SUMMARY_FILE = "games.csv", "dataset.json"
FILES = (*(f"{split}.npz" for split in SPLITS), GAMES_FILE, SUMMARY_FILE)


def write_dataset(
    folder: Path,
    record: Callable[[Split], Sequence[Any]],
    facts: Sequence[str],
    description: Mapping[str, Any],
) -> dict[str, Any]:
    """`record` plays a split's games: see `joined`. `facts` are keys of each game's `info`.

    Returns the summary, which ends with the description.
    """
    rows, sizes, archives = [], {}, {}
    for split in SPLITS:
        played, content = record(split), io.BytesIO()
        steps = joined(played)
        np.savez_compressed(content, allow_pickle=False, **steps)
        archives[f"{split}.npz"] = content.getvalue()
        sizes[split] = {"games": len(played), "steps": len(steps["games"])}
        rows += [
            [split, number, *(game.info[fact] for fact in facts)]
            for number, game in enumerate(played)
        ]
    # Only now, and the summary last: a folder that has one never mixes two datasets.
    (folder / SUMMARY_FILE).unlink(missing_ok=True)
    for name, archive in archives.items():
        write_atomically(folder / name, archive)
    write_csv(folder / GAMES_FILE, ["split", "game", *facts], rows)
    summary = {
        "format_version": FORMAT_VERSION,
        "rts_gym_version": __version__,
        "rules_digest": load_rules().digest,
        "splits": sizes,
        **description,
    }
    write_json(folder / SUMMARY_FILE, summary)
    return summary


def joined(games: Sequence[Any]) -> dict[str, NDArray[Any]]:
    """The arrays of named tuples end to end, and in `games` the number of each step's game."""
    names = [name for name, part in games[0]._asdict().items() if isinstance(part, np.ndarray)]
    arrays = {name: np.concatenate([getattr(game, name) for game in games]) for name in names}
    lengths = [len(getattr(game, names[0])) for game in games]
    return arrays | {"games": np.arange(len(games)).repeat(lengths)}
