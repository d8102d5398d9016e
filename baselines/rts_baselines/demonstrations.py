"""Games of RTS-Full-v0 with an expert's advice at each step: for cloning, and as files."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from rts_agents.policy_function import PolicyFunction, call_policy
from rts_agents.wrappers import ExpertAdvice
from rts_baselines.datasets import write_dataset
from rts_baselines.matches import GAMES_PER_SEED
from rts_baselines.workers import play_in_processes
from rts_gym.envs.full.actions import action_names
from rts_gym.envs.full.observations import observation_names
from rts_gym.errors import InputError
from rts_gym.game.splits import SPLITS, Split
from rts_gym.rules import load_rules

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
    env = ExpertAdvice(gym.make("RTS-Full-v0", **options), expert)
    return [_play(env, seed, pupil) for seed in seeds]


def _play(env: gym.Env[Any, Any], seed: int, pupil: PolicyFunction | None) -> Demonstration:
    (observation, info), steps = env.reset(seed=seed), []
    while "outcome" not in info:
        mask, advice = info["action_mask"], info["expert_action"]
        action = call_policy(pupil, observation[None], mask[None], [seed])[0] if pupil else advice
        following, reward, _, _, info = env.step(action)
        steps.append((observation, mask, advice, reward))
        observation = following
    observations, masks, actions, rewards = map(np.array, zip(*steps, strict=True))
    return Demonstration(observations, masks, actions, rewards, info)


def export_demonstrations(
    folder: Path, expert: str, games: int, seed: int, jobs: int, options: Mapping[str, Any]
) -> dict[str, Any]:
    """`games` games of each split, with these options of the env. Returns the summary."""
    if games > MAX_GAMES:
        raise InputError(f"games must be from 1 to {MAX_GAMES:,}, not {games}")

    def record(split: Split) -> list[Demonstration]:
        play = functools.partial(demonstrate, expert, {**options, "split": split})
        first = seed * GAMES_PER_SEED + SPLITS.index(split) * MAX_GAMES
        return play_in_processes(play, _do_nothing, range(first, first + games), jobs)[0]

    description = {
        "options": {"expert": expert, "seed": seed, **options},
        "actions": action_names(load_rules()),
        "features": observation_names(load_rules()),
    }
    return write_dataset(folder, record, GAME_FACTS, description)


def _do_nothing() -> None:
    """Nothing is timed, so nothing needs warming up."""
