"""Work for the clock: late games, in which a steady number of units work, march and fight.

Both sides are rich and replace their losses at once. Their orders are given off the clock.
"""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

from rts_baselines.speed.clock import Clock, Rounds
from rts_gym.game.agents import DECISION_TICKS
from rts_gym.game.player_view import PlayerView
from rts_gym.game.tick import advance

RULES = Path(__file__).with_name("rich.toml")
BATTLE_TICKS = 5400  # a large army takes half of it to reach the enemy
MAPS = 3
BUILDINGS = {"farm": 3, "lumber_mill": 1, "barracks": 8}
PERCENT_OF_UNITS = {"peasant": 20, "archer": 30, "footman": 50}
LOOK_TICKS = 5  # less than any step or blow takes
# Each step changes a unit's tile, and each blow of a weapon or an axe changes a time.
SIGNS_OF_ACTION = ("tile", "loaded_at", "swing_ends_at")


def unit_actions(clock: Clock, units: int) -> Rounds:
    """The engine alone. An action is a step or a blow: waiting and looking round count for none."""
    env = _rich_env("RTS-Full-v0")
    games = env.unwrapped.core.batch.games
    # Counted beforehand, as looking at a battle would slow it.
    actions = sum(count_actions(games) for _ in _battles(clock, env, units))
    while True:
        yield
        for _ in _battles(clock, env, units):
            with clock:
                advance(games, DECISION_TICKS)
        clock.count += actions


def battle_steps(clock: Clock, env_id: str, units: int, **options: Any) -> Rounds:
    env = _rich_env(env_id, **options)
    wait = np.zeros(env.action_space.shape, int)
    while True:
        for _ in _battles(clock, env, units):
            with clock:
                env.step(wait)
            clock.count += 1
        yield


def battle_pictures(clock: Clock, units: int) -> Rounds:
    env = _rich_env("RTS-Full-v0", render_mode="rgb_array")
    for seed in itertools.count():
        for _ in _battle(clock, env, units, seed):
            env.step(0)
            with clock:
                env.render()
            clock.count += 1
        yield


def recruit(view: PlayerView, units: int) -> bool:
    """Order whatever the side lacks of `units`. Returns whether it has them all."""
    wanted = BUILDINGS | {name: units * share // 100 for name, share in PERCENT_OF_UNITS.items()}
    for name, count in wanted.items():
        while view.count(name) + view.coming(name) < count and not view.make(name):
            pass
    return all(view.count(name) >= count for name, count in wanted.items())


def _rich_env(env_id: str, **options: Any) -> Any:
    return gym.make(env_id, opponent="passive", map="medium", rules=RULES, **options)


def _battles(clock: Clock, env: Any, units: int) -> Iterator[None]:
    """Always on the same maps, so that armies of any size meet the same chokes."""
    for seed in range(MAPS):
        yield from _battle(clock, env, units, seed)


def _battle(clock: Clock, env: Any, units: int, seed: int) -> Iterator[None]:
    """Raise two armies and send them at each other. Yields whenever the caller is to play on."""
    env.reset(seed=seed)
    batch = env.unwrapped.core.batch
    game = batch.games[0]

    def views() -> list[PlayerView]:
        return [PlayerView(batch.games, 0, seat, batch.rules, seed) for seat in range(2)]

    while not game.over and sum(recruit(view, units // 2) for view in views()) < 2:
        advance(batch.games, DECISION_TICKS)
    for view in views():
        view.attack()
    end = game.tick + BATTLE_TICKS
    while game.tick < end and not game.over:
        for view in views():
            recruit(view, units // 2)
        clock.units.append(int(batch.games["players"]["mobiles"].sum()))
        yield


def count_actions(games: Any) -> int:
    """Play until the next decision, and see what the units do. The engine keeps no count."""
    units, count = games["players"]["units"], 0
    for _ in range(DECISION_TICKS // LOOK_TICKS):
        ids, *before = (units[field].copy() for field in ("id", *SIGNS_OF_ACTION))
        advance(games, LOOK_TICKS)
        has_acted = np.not_equal(before, [units[field] for field in SIGNS_OF_ACTION]).any(axis=0)
        count += int((has_acted & (units["id"] == ids)).sum())
    return count
