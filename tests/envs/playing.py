"""Policies, opponents and comparisons that the tests of the envs share."""

import copy
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode

from rts_gym.envs.full.actions import action_names
from rts_gym.envs.full.observations import observation_names
from rts_gym.game.grid import TILES
from rts_gym.game.state import NOBODY
from rts_gym.rules import load_rules

ENV_ID = "rts_gym:RTS-Full-v0"
ACTIONS = action_names(load_rules())
FEATURES = observation_names(load_rules())
SHORT_RULES = Path(__file__).with_name("short.toml")
SHORT_STEPS = 21  # of a game by those rules


def make(**options: Any) -> gym.Env:
    return gym.make(ENV_ID, **{"map": "small"} | options)


def erratic(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """A legal action that looks random, yet follows from the observation alone."""
    legal = [np.flatnonzero(mask) for mask in masks]
    hashes = [zlib.crc32(row.tobytes()) for row in observations]
    return np.array([each[number % len(each)] for each, number in zip(legal, hashes, strict=True)])


def rush(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Makes eight peasants and then footmen, and attacks with six."""
    return np.array(list(map(_rush_action, observations, masks, strict=True)))


def _rush_action(observation: np.ndarray, mask: np.ndarray) -> int:
    seen = dict(zip(FEATURES, observation, strict=True))
    wishes = {
        "attack": seen["army_size"] > 0.33,
        "build_farm": seen["spare_food"] < 0.3 and not seen["coming_farm"],
        "train_peasant": seen["own_peasant"] < 0.4,
        "build_barracks": not (seen["own_barracks"] or seen["coming_barracks"]),
        "train_footman": True,
        "wait": True,
    }
    wanted = (ACTIONS.index(name) for name, is_wanted in wishes.items() if is_wanted)
    return next(action for action in wanted if mask[action])


def always(name: str) -> Any:
    return lambda observations, masks: np.full(len(masks), ACTIONS.index(name))


class Forgetful:
    """A Python opponent whose play depends on its own notes."""

    period = 20

    def __init__(self) -> None:
        self.calls = 0

    def act(self, view: Any) -> None:
        self.calls += 1
        view.make(("peasant", "farm", "peasant", "barracks", "footman")[self.calls // 7 % 5])


def steps(env: gym.Env, policy: Any, seed: int | None = 0) -> Iterator[tuple]:
    """The result of each step of one game."""
    observation, info = env.reset(seed=seed)
    is_over = False
    while not is_over:
        result = env.step(policy(observation[None], info["action_mask"][None])[0])
        observation, _, is_over, _, info = result
        yield result


def game_of(env: gym.Env) -> Any:
    return env.unwrapped.core.batch.games[0]


def learner_of(env: gym.Env) -> Any:
    return game_of(env).players[env.unwrapped.core.seats[0]]


def opponent_of(env: gym.Env) -> Any:
    return game_of(env).players[1 - env.unwrapped.core.seats[0]]


def fingerprint(games: Any) -> list:
    """Enough of some games to tell them from any that went otherwise."""
    players = games["players"]
    parts = games["generator"], players["tally"], players["gold"], players["units"]["tile"]
    return [part.tolist() for part in parts]


def scramble_what_is_hidden(game: Any, seat: int) -> int:
    """Spoil all that a seat cannot know of its enemy. Returns how many units that touched."""
    player, enemy = game.players[seat], game.players[1 - seat]
    visible = np.unpackbits(player.visible.view(np.uint8), count=TILES, bitorder="little")
    units = enemy.units
    hidden = (units["id"] != NOBODY) & (visible[units["tile"]] == 0)
    units["hp"][hidden], units["kind"][hidden], units["tile"][hidden] = 1, 3, enemy.rally
    enemy.gold = enemy.wood = enemy.food_used = 7
    enemy.owned[:] = enemy.coming[:] = 3
    enemy.kinds["hp"] += 50
    enemy.squads["stance"] = enemy.sighting_count = 0
    game.terrain[visible == 0] = game.mines["gold"] = 0
    return int(hidden.sum())


class Twins:
    """Gives a native and a synchronous env the same calls, and demands the same answers."""

    def __init__(self, make_vec, count, mode, threads, **options):
        self.mode = mode
        self.native = make_vec(count, autoreset_mode=mode, threads=threads, **options)
        self.sync = make_vec(
            count, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options
        )
        self.generator = np.random.default_rng(count)
        self.endings = []

    def call(self, method, *arguments, **keywords):
        ours, theirs = (
            getattr(envs, method)(*arguments, **copy.deepcopy(keywords))
            for envs in (self.native, self.sync)
        )
        assert_same(ours, theirs)
        assert_same(self.native.action_masks(), np.array(self.sync.call("action_masks")))
        return ours

    def play(self, steps):
        """Mostly legal actions, and some that are masked."""
        for _ in range(steps):
            masks = self.native.action_masks().reshape(*self.native.action_space.shape, -1)
            actions = (self.generator.random(masks.shape) + 0.8 * masks).argmax(axis=-1)
            _, rewards, terminated, _, _ = self.call("step", actions)
            self.endings += rewards[terminated].tolist()
            if self.mode == AutoresetMode.DISABLED and terminated.any():
                self.call("reset", options={"reset_mask": terminated})


def assert_same(ours: Any, theirs: Any, place: str = "result") -> None:
    """Equal in value, and in type too, however deeply nested."""
    assert type(ours) is type(theirs), place
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys(), place
        for key in ours:
            assert_same(ours[key], theirs[key], f"{place}.{key}")
    elif isinstance(ours, tuple | list) or getattr(ours, "dtype", None) == np.dtype(object):
        for number, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_same(*pair, f"{place}[{number}]")
    else:
        assert getattr(ours, "dtype", None) == getattr(theirs, "dtype", None), place
        assert np.array_equal(ours, theirs), place
