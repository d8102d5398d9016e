"""RTS-FullUnits-v0 as a venue. Its policies are no agents, so they play in the env itself."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode

from rts_baselines.matches.full_game import FullGame
from rts_baselines.matches.results import Match, Player
from rts_baselines.matches.venue import is_function
from rts_gym.errors import InputError
from rts_gym.extras import require_extra
from rts_gym.game.match import GAMES_AT_ONCE, Fixture, GameRecord, record_of
from rts_gym.game.splits import Split


class UnitsPolicy(NamedTuple):
    """`choose(observations, masks)` gets a row for each game, and returns the heads for each."""

    choose: Callable[[Any, Any], Any] | None  # None is a random legal choice in each head
    name: str = "policy"
    options: Mapping[str, Any] = {}  # of the env, such as `planes` or `ticks_per_step`


class FullUnits(FullGame):
    env_id = "RTS-FullUnits-v0"

    def as_agent(self, choice: Any, places: Sequence[Any]) -> UnitsPolicy:
        if isinstance(choice, UnitsPolicy):
            return choice
        if is_function(choice):
            return UnitsPolicy(choice)
        if choice == "random":
            return UnitsPolicy(None, "random")
        if not (isinstance(choice, str | os.PathLike) and Path(choice).is_dir()):
            raise InputError(
                "units-v0 takes random, a run's folder, a function or a UnitsPolicy, "
                f"not {choice!r}"
            )
        require_extra("train", "sb3_contrib", f"a run on {self.env_id}")
        from rts_baselines.training.run import Run

        return Run.units_policy(choice)

    def as_opponent(self, choice: Any, places: Sequence[Any]) -> Any:
        return FullGame(self.rules).as_agent(choice, places)

    def suite_match(
        self, a: Any, b: Any, places: Sequence[Any], games: int, split: Split, **options: Any
    ) -> Match:
        game = {"map": places, "handicap": options.get("handicap", 0.0), "rules": self.rules}
        return _play(a, self.player(b), games, opponent=b, split=split, **game)


def _play(policy: UnitsPolicy, other: Player, games: int, **options: Any) -> Match:
    """The games that the env draws for the seeds from 0 on. `options` choose among them."""
    if games < 1:
        raise InputError(f"games must be at least 1, not {games}")
    count, options = min(games, GAMES_AT_ONCE), {**policy.options, **options, "threads": 1}
    envs: Any = gym.make_vec(
        FullUnits.env_id, count, autoreset_mode=AutoresetMode.DISABLED, **options
    )
    choose, (core,) = policy.choose or _random_choice(envs), envs.cores
    numbers = np.arange(count)  # of the game in each row
    records: dict[int, GameRecord] = {}
    observations, _ = envs.reset(seed=numbers.tolist())
    start = time.perf_counter()
    while len(records) < games:
        observations, _, ended, _, _ = envs.step(choose(observations, envs.action_masks()))
        for row in np.flatnonzero(ended).tolist():
            if numbers[row] < games:  # later ones only keep the batch full
                records[numbers[row]] = _record(core, row)
            numbers[row] = numbers.max() + 1
        if ended.any():
            observations, _ = envs.reset(seed=numbers.tolist(), options={"reset_mask": ended})
    vision = "fog" if core.curriculum.options.fog else "all"
    sides = Player(policy.name, vision, "units", core.step_ticks), other
    return Match(*sides, [records[game] for game in range(games)], time.perf_counter() - start)


def _record(core: Any, row: int) -> GameRecord:
    episode = core.episodes[row]
    fixture = Fixture(episode.map.name, episode.seed, episode.seat)
    return record_of(core.batch, row, episode.map.name, fixture)


def _random_choice(envs: Any) -> Callable[[Any, Any], Any]:
    generator, starts = np.random.default_rng(0), envs.single_action_space.nvec.cumsum()[:-1]

    def choose(observations: Any, masks: Any) -> Any:
        heads = np.split(masks * (1 + generator.random(masks.shape)), starts, axis=1)
        return np.stack([head.argmax(axis=1) for head in heads], axis=1)

    return choose
