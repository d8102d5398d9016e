"""The host of RTS-Classify-v0: a build order whose soldiers never leave home."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rts_agents.scripted import load_build_order
from rts_agents.scripted.agent import ScriptController
from rts_agents.scripted.interpreter import HOME, PERIOD
from rts_gym.compiled import Vector, entry, kernel
from rts_gym.game.agents import Agent, Controller, is_due
from rts_gym.game.commands import command
from rts_gym.game.grid import NOWHERE, near
from rts_gym.game.skills.squads import ALARM_TICKS, order_squad
from rts_gym.game.state import NO_SQUAD, NOBODY, Game, Order, Player, Stance
from rts_gym.rules import Rules
from rts_gym.rules.tables import Role

ORDER_FILE = Path(__file__).with_name("host.toml")
# From its first hall.
GUARDED_TILES = 18
LEASH_TILES = 22


class Host(Agent):
    name = "host"
    period = PERIOD
    thread_safe = True

    def __init__(self) -> None:
        self.script = load_build_order(ORDER_FILE)

    def controller(self, games: Any, rules: Rules) -> Controller:
        return _HostController(games, rules, [self.script])


class _HostController(ScriptController):
    def decide(self) -> None:
        super().decide()
        _guard_homes(self.games, self.seats)


@kernel
def _guard_home(game: Game, player: Player) -> None:
    """A script's guard follows each blow to its source, and so ends up in the enemy's base."""
    base, danger = player.squads[NO_SQUAD], player.squads[HOME].fight
    if base.hit_at > max(game.tick - ALARM_TICKS, 0):
        danger = base.hit_from
    is_at_home = danger != NOWHERE and near(danger, player.start, GUARDED_TILES)
    order_squad(game, player, HOME, Stance.GATHER, danger if is_at_home else player.rally)
    for unit in player.units[: player.slots]:
        is_guard = unit.role == Role.SOLDIER and unit.squad == HOME
        if is_guard and not near(unit.tile, player.start, LEASH_TILES):
            command(game, unit, Order.MOVE, player.rally, NOBODY)


@entry
def _guard_homes(games: Sequence[Game], seats: Vector[np.int64]) -> None:
    for index in range(len(games)):
        if is_due(games[index], seats[index], PERIOD):
            _guard_home(games[index], games[index].players[seats[index]])
