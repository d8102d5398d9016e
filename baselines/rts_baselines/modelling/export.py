"""Labelled games of RTS-Classify-v0 as files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rts_agents.policy_agent import PolicyFunction
from rts_baselines.datasets import write_dataset
from rts_baselines.modelling.recording import Game, record_games
from rts_gym.envs.classify.steps import observation_names
from rts_gym.envs.classify.styles import STYLES
from rts_gym.game.splits import Split
from rts_gym.rules import load_rules

GAME_FACTS = ("opponent", "map", "seed", "seat", "tick", "scouts")


def export_dataset(
    folder: Path, policy: PolicyFunction, games: int, jobs: int, options: Mapping[str, Any]
) -> dict[str, Any]:
    """`options` are those of `record_games`. Returns the summary."""

    def record(split: Split) -> list[Game]:
        return record_games(policy, games, jobs=jobs, split=split, **options)

    description = {
        "options": {"policy": policy.__name__, **options},
        "styles": STYLES,
        "features": observation_names(load_rules()),
    }
    return write_dataset(folder, record, GAME_FACTS, description)
