"""A parametric strategy as a file and as an agent."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import tomlkit
from pydantic import Field, model_validator

from rts_agents.scripted.ranges import Lottery, Range, checked_range
from rts_agents.strategies.fighting import (
    BUILDERS,
    HARASS,
    build_forward,
    keep_scouting,
    lead_army,
    raid,
)
from rts_agents.strategies.parameters import LIMITS, SOLDIERS, Names, Parameters, Progress
from rts_agents.strategies.spending import spend
from rts_gym.compiled import Vector, entry, kernel, new_records, recognised
from rts_gym.errors import InputError
from rts_gym.files import FilePath, blaming, read_toml, validated, write_atomically
from rts_gym.game.agents import DECISION_TICKS, Agent, Controller, is_due
from rts_gym.game.grid import NOWHERE, centre_of, gap
from rts_gym.game.lookup import enemy_of
from rts_gym.game.skills.squads import order_squad
from rts_gym.game.state import ARMY, Game, Player, Stance
from rts_gym.game.terrain import MINE_SIDE
from rts_gym.rules import Rules
from rts_gym.rules.schema import Exact

SHIPPED_FOLDER = Path(__file__).with_name("shipped")
_SALT = 0x57A7


class StrategyFile(Exact):
    format_version: Literal[1]
    description: str = Field(default="", max_length=200)
    strategy: dict[str, Any]

    @model_validator(mode="after")
    def _is_within_limits(self) -> Self:
        self.ranges()
        return self

    def ranges(self) -> list[Range]:
        """In the order of LIMITS."""
        if unknown := sorted(self.strategy.keys() - LIMITS.keys()):
            raise InputError(f"strategy.{unknown[0]}: unknown key: give any of {', '.join(LIMITS)}")
        ranges = []
        for name, (default, low, high) in LIMITS.items():
            with blaming(f"strategy.{name}"):
                ranges.append(checked_range(self.strategy.get(name, default), high, low))
        return ranges


class StrategyAgent(Agent):
    """`numbers` are any of LIMITS, each a number or a range to draw from for each game."""

    thread_safe = True

    def __init__(self, name: str, numbers: Mapping[str, Any], description: str = "") -> None:
        data = {"format_version": 1, "description": description, "strategy": dict(numbers)}
        self.name, self.file = name, validated(StrategyFile, data, name)
        self.lottery = Lottery(self.file.ranges(), _SALT)

    @property
    def description(self) -> str:
        return self.file.description

    def controller(self, games: Any, rules: Rules) -> Controller:
        with blaming(self.name):
            return StrategyController(games, rules, self)


def load_strategy(path: FilePath) -> StrategyAgent:
    file = validated(StrategyFile, read_toml(path), path)
    return StrategyAgent(Path(path).stem, file.strategy, file.description)


def save_strategy(agent: StrategyAgent, path: FilePath) -> None:
    write_atomically(path, tomlkit.dumps(agent.file.model_dump()).encode())


@functools.cache
def built_in_strategies() -> dict[str, StrategyAgent]:
    """Every strategy that comes with the package, under the name of its file."""
    return {path.stem: load_strategy(path) for path in sorted(SHIPPED_FOLDER.glob("*.toml"))}


@functools.lru_cache(maxsize=8)
def _names(rules: Rules) -> Any:
    names, products = new_records(Names, 1), rules.spec.products
    for name in ("barracks", "blacksmith", "lumber_mill", "archer", "guard_tower", "cannon_tower"):
        names[name] = rules.kind(name)
    names["soldiers"] = [rules.kind(name) for name in SOLDIERS]
    names["makers"] = [rules.kind(products[name].maker or name) for name in SOLDIERS]
    for name in products:
        needs = set(products[name].needs)
        for _ in products:
            needs |= {further for need in needs for further in products[need].needs}
        names["needs"][0, rules.kind(name)] = sum(1 << rules.kind(need) for need in needs)
    return names


class StrategyController(Controller):
    """Each game has its own numbers, so one controller can play any mixture of strategies."""

    def __init__(self, games: Any, rules: Rules, agent: StrategyAgent) -> None:
        super().__init__(games, rules)
        self.agent = agent
        self.names = _names(rules)
        self.numbers = new_records(Parameters, len(games))
        self.progress = new_records(Progress, len(games))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.names = recognised(self.names, Names)
        self.numbers = recognised(self.numbers, Parameters)
        self.progress = recognised(self.progress, Progress)

    def start(self, index: int, seat: int, seed: int) -> None:
        super().start(index, seat, seed)
        self.numbers[index : index + 1].view(np.int32)[:] = self.agent.lottery.draw(seed)
        self.progress[index : index + 1].view(np.uint8)[:] = 0

    def decide(self) -> None:
        _play(self.games, self.seats, self.numbers, self.progress, self.names)


@kernel
def _mine_by(game: Game, player: Player, hall: int) -> int:
    best, narrowest = hall, 1 << 30
    for mine in game.mines[: game.mine_count]:
        if gap(mine.tile, MINE_SIDE, hall, 1) < narrowest:
            best = centre_of(mine.tile, MINE_SIDE, player.facing)
            narrowest = gap(mine.tile, MINE_SIDE, hall, 1)
    return best


@kernel
def _take_seat(game: Game, player: Player, progress: Progress, numbers: Parameters) -> None:
    progress.home_mine = _mine_by(game, player, player.start)
    progress.enemy_mine = _mine_by(game, player, enemy_of(game, player).start)
    player.habits.largest_mob = numbers.largest_mob
    player.habits.site_helpers = numbers.site_helpers
    for squad in player.squads:
        squad.kites, squad.besieges = numbers.kites == 1, numbers.besieges == 1
    order_squad(game, player, ARMY, Stance.DEFEND, player.rally)
    # Without a stance of attack, a blow at any of these would draw the guard across the map.
    for number in range(HARASS, BUILDERS + 1):
        order_squad(game, player, number, Stance.HUNT, NOWHERE)


@entry
def _play(
    games: Sequence[Game],
    seats: Vector[np.int64],
    numbers: Sequence[Parameters],
    progresses: Sequence[Progress],
    names: Sequence[Names],
) -> None:
    for index in range(len(games)):
        game, progress = games[index], progresses[index]
        if is_due(game, seats[index], DECISION_TICKS):
            player = game.players[seats[index]]
            if game.tick == 0:
                _take_seat(game, player, progress, numbers[index])
            progress.most_workers = max(progress.most_workers, player.owned[game.constants.peasant])
            raid(game, player, progress, numbers[index])
            build_forward(game, player, progress, numbers[index], names[0])
            spend(game, player, progress, numbers[index], names[0])
            lead_army(game, player, progress, numbers[index])
            keep_scouting(game, player, progress, numbers[index])
