"""Games of RTS-Full-v0 with an expert's advice at each step: for cloning, and as files."""

import functools
import io
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from rts_agents.learned.files import write_atomically, write_json
from rts_agents.policy_agent import PolicyFunction
from rts_agents.wrappers import ExpertAdvice
from rts_baselines.csv_files import write_csv
from rts_baselines.matches import GAMES_PER_SEED, play_in_processes
from rts_gym.envs.actions import action_names
from rts_gym.envs.observations import observation_names
from rts_gym.game.splits import SPLITS
from rts_gym.rules import load_rules

FORMAT_VERSION = 1
MAX_GAMES = 5_000  # of about 300 kB each
GAME_FACTS = ("opponent", "map", "seed", "seat", "outcome", "tick")


class Demonstration(NamedTuple):
    """The arrays have a row for each step."""

    observations: NDArray[np.float32]
    masks: NDArray[np.bool_]
    actions: NDArray[np.int64]  # the expert's
    rewards: NDArray[np.float64]
    info: dict[str, Any]  # of the last step


def demonstrate(
    expert: Any,
    options: Mapping[str, Any],
    seeds: Sequence[int],
    pupil: PolicyFunction | None = None,
) -> list[Demonstration]:
    """A game for each seed of `reset`. The expert's advice is taken, unless a pupil plays."""
    with ExpertAdvice(gym.make("RTS-Full-v0", **options), expert) as env:
        return [_play(env, seed, pupil) for seed in seeds]


def _play(env: gym.Env[Any, Any], seed: int, pupil: PolicyFunction | None) -> Demonstration:
    (observation, info), steps = env.reset(seed=seed), []
    while "outcome" not in info:
        mask, advice = info["action_mask"], info["expert_action"]
        action = pupil(observation[None], mask[None])[0] if pupil else advice
        following, reward, _, _, info = env.step(action)
        steps.append((observation, mask, advice, reward))
        observation = following
    observations, masks, actions, rewards = map(np.array, zip(*steps, strict=True))
    return Demonstration(observations, masks, actions, rewards, info)


def export_demonstrations(
    folder: Path, expert: str, games: int, seed: int, jobs: int, options: Mapping[str, Any]
) -> dict[str, Any]:
    """Write an .npz for each split, games.csv and dataset.json. Returns the last one's content."""
    if games > MAX_GAMES:
        raise ValueError(f"games must be from 1 to {MAX_GAMES:,}, not {games}")
    rules, rows, sizes = load_rules(), [], {}
    for place, split in enumerate(SPLITS):
        play = functools.partial(demonstrate, expert, {**options, "split": split})
        first = seed * GAMES_PER_SEED + place * MAX_GAMES
        played, _ = play_in_processes(play, lambda: None, range(first, first + games), jobs)
        _write_steps(folder / f"{split}.npz", played)
        sizes[split] = {"games": games, "steps": sum(len(game.actions) for game in played)}
        rows += [
            [split, number, *(game.info[fact] for fact in GAME_FACTS)]
            for number, game in enumerate(played)
        ]
    write_csv(folder / "games.csv", ["split", "game", *GAME_FACTS], rows)
    summary = {
        "format_version": FORMAT_VERSION,
        "rts_gym_version": version("rts-gym"),
        "rules_digest": rules.digest,
        "options": {"expert": expert, "seed": seed, **options},
        "splits": sizes,
        "actions": action_names(rules),
        "features": observation_names(rules),
    }
    write_json(folder / "dataset.json", summary)
    return summary


def joined(games: Sequence[Demonstration]) -> dict[str, NDArray[Any]]:
    """Each array over all the games, and `games` with the number of each step's game."""
    arrays = {
        name: np.concatenate([getattr(game, name) for game in games])
        for name in Demonstration._fields[:-1]
    }
    return arrays | {"games": np.arange(len(games)).repeat([len(game.actions) for game in games])}


def _write_steps(path: Path, games: Sequence[Demonstration]) -> None:
    content = io.BytesIO()
    np.savez_compressed(content, allow_pickle=False, **joined(games))
    write_atomically(path, content.getvalue())
