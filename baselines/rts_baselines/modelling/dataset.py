"""Recorded games as files: an .npz of steps for each split, and a table of the games."""

import io
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from rts_agents.learned.files import write_atomically, write_json
from rts_agents.policy_agent import PolicyFunction
from rts_baselines.csv_files import write_csv
from rts_baselines.modelling.recording import Game, record_games
from rts_gym.envs.classify.steps import observation_names
from rts_gym.envs.classify.styles import STYLES
from rts_gym.game.splits import SPLITS
from rts_gym.rules import load_rules

FORMAT_VERSION = 1
GAMES_FILE, SUMMARY_FILE = "games.csv", "dataset.json"
FILES = (*(f"{split}.npz" for split in SPLITS), GAMES_FILE, SUMMARY_FILE)
GAME_FACTS = ("opponent", "map", "seed", "seat", "tick", "scouts")


def export_dataset(
    folder: Path, policy: PolicyFunction, games: int, jobs: int, options: Mapping[str, Any]
) -> dict[str, Any]:
    """`options` are those of `record_games`. Returns the summary."""
    rules, rows, sizes = load_rules(), [], {}
    for split in SPLITS:
        played = record_games(policy, games, jobs=jobs, split=split, **options)
        _write_steps(folder / f"{split}.npz", played)
        sizes[split] = {"games": len(played), "steps": sum(len(game.labels) for game in played)}
        rows += [
            [split, number, *(game.info[fact] for fact in GAME_FACTS)]
            for number, game in enumerate(played)
        ]
    write_csv(folder / GAMES_FILE, ["split", "game", *GAME_FACTS], rows)
    summary = {
        "format_version": FORMAT_VERSION,
        "rts_gym_version": version("rts-gym"),
        "rules_digest": rules.digest,
        "options": {"policy": policy.__name__, **options},
        "splits": sizes,
        "styles": STYLES,
        "features": observation_names(rules),
    }
    write_json(folder / SUMMARY_FILE, summary)
    return summary


def _write_steps(path: Path, games: Sequence[Game]) -> None:
    content = io.BytesIO()
    np.savez_compressed(
        content,
        observations=np.concatenate([game.observations for game in games]),
        labels=np.concatenate([game.labels for game in games]),
        ticks=np.concatenate([game.ticks for game in games]),
        games=np.repeat(np.arange(len(games)), [len(game.labels) for game in games]),
    )
    write_atomically(path, content.getvalue())
