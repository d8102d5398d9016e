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
from rts_gym.envs.units.tasks import UnitsOptions
from rts_gym.errors import InputError, running_user_code
from rts_gym.extras import require_extra
from rts_gym.files import blaming
from rts_gym.game.match import GAMES_AT_ONCE, Fixture, GameRecord, record_of
from rts_gym.game.splits import Split

# Options that shape only what a policy is given and how often it acts, or that a suite sets itself.
_NEUTRAL_OPTIONS = {"planes", "cell_tiles", "own_rows", "enemy_rows", "ticks_per_step", "shaping"}
_NEUTRAL_OPTIONS |= {"opponent", "map", "handicap", "rules", "split"}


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

    def changes_game(self, agent: UnitsPolicy) -> bool:
        fields = UnitsOptions.model_fields
        keys = (agent.options.keys() & fields.keys()) - _NEUTRAL_OPTIONS
        return any(agent.options[key] != fields[key].default for key in keys)

    def check(self, a: Any, b: Any, places: Sequence[Any]) -> None:
        envs = _make_envs(a, 1, places, opponent=b, rules=self.rules)
        with blaming(f"{a.name} cannot play a larger map than it was trained on"):
            envs.set_tasks([{"map": list(places)}])

    def suite_match(
        self, a: Any, b: Any, places: Sequence[Any], games: int, split: Split, **options: Any
    ) -> Match:
        game = {"handicap": options.get("handicap", 0.0), "rules": self.rules, "split": split}
        envs = _make_envs(a, min(games, GAMES_AT_ONCE), places, opponent=b, **game)
        return _play(a, self.player(b), envs, places, games)


def _make_envs(policy: UnitsPolicy, count: int, places: Sequence[Any], **options: Any) -> Any:
    """The spaces follow the maps, so the policy's own maps go before the suite's."""
    options = {"map": places, **policy.options, **options, "threads": 1}
    return gym.make_vec(FullUnits.env_id, count, autoreset_mode=AutoresetMode.DISABLED, **options)


def _play(
    policy: UnitsPolicy, other: Player, envs: Any, places: Sequence[Any], games: int
) -> Match:
    """The games that the env draws for the seeds from 0 on, with the maps in turn."""
    choose, (core,) = policy.choose or _random_choice(envs), envs.cores
    numbers = np.arange(envs.num_envs)  # of the game in each row
    records: dict[int, GameRecord] = {}

    def begin(rows: Any) -> Any:
        turns = numbers // 2 % len(places)
        for turn in np.unique(turns[rows]):
            envs.set_tasks([{"map": [places[turn]]}])
            options = {"reset_mask": rows & (turns == turn)}
            observations, _ = envs.reset(seed=numbers.tolist(), options=options)
        return observations

    envs.reset(seed=0)  # only a batch that is under way can be reset in parts
    observations = begin(np.ones(envs.num_envs, bool))
    start = time.perf_counter()
    while len(records) < games:
        with running_user_code():
            actions = choose(observations, envs.action_masks())
        observations, _, ended, _, _ = envs.step(actions)
        for row in np.flatnonzero(ended).tolist():
            if numbers[row] < games:  # later ones only keep the batch full
                records[numbers[row]] = _record(core, row)
            numbers[row] = numbers.max() + 1
        if ended.any():
            observations = begin(ended)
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
