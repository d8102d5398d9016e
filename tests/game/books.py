"""Gold and wood are only ever moved about, or lost with a unit. Compiled, to check every step."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rts_gym.compiled import Matrix, Vector, entry, kernel
from rts_gym.game.state import NOBODY, Game, Order, Player
from rts_gym.game.terrain import Terrain
from rts_gym.rules import Rules, load_rules
from rts_gym.rules.schema import RulesFile
from rts_gym.rules.tables import Kind, Resource, Role, contains

GOLD, WOOD = 0, 1


def closed_rules(spec: dict[str, Any] | None = None) -> Rules:
    """Rules, by default the standard ones, without what is meant to make or use up resources."""
    spec = spec or load_rules().spec.model_dump()
    spec["game"] |= {"site_refund_percent": 100, "repair_cost": 0}
    for building in spec["buildings"].values():
        building |= {"gold_bonus_percent": 0, "wood_bonus_percent": 0}
    return Rules(RulesFile.model_validate(spec))


class Ledger:
    """Follows a batch through its resets. It passes over open rules and games with a handicap."""

    def __init__(self, games: Any, rules: Rules) -> None:
        self._games = games
        self._is_closed = closed_rules(rules.spec.model_dump()).spec == rules.spec
        self._last = self._read()

    def check(self) -> None:
        if self._is_closed:
            before, self._last = self._last, self._read()
            ticks, losses, change = (new - old for new, old in zip(self._last, before, strict=True))
            is_bound = (ticks > 0) & (self._games["players"]["income_percent"] == 100).all(axis=1)
            assert (change[is_bound] <= 0).all(), "resources came from nowhere"
            assert (change[is_bound & (losses == 0)] == 0).all(), "resources vanished"

    def _read(self) -> tuple[np.ndarray, ...]:
        games, wealth = self._games, np.zeros((len(self._games), 2), np.int64)
        _add_wealth(games, wealth)
        return games["tick"].copy(), games["players"]["tally"]["units_lost"].sum(axis=1), wealth


@kernel
def _add_price(kind: Kind, count: int, total: Vector[np.int64]) -> None:
    total[GOLD] += count * kind.gold
    total[WOOD] += count * kind.wood


@kernel
def _add_property(game: Game, player: Player, total: Vector[np.int64]) -> None:
    total[GOLD] += player.gold
    total[WOOD] += player.wood
    for kind in range(game.constants.kind_count):
        if player.kinds[kind].role == Role.UPGRADE:
            _add_price(player.kinds[kind], player.owned[kind], total)
    for unit in player.units[: player.slots]:
        if unit.id != NOBODY:
            total[GOLD if unit.load_resource == Resource.GOLD else WOOD] += unit.load
            if unit.order == Order.PRODUCE:
                _add_price(player.kinds[unit.product], 1, total)
            stages = player.kinds[unit.kind].counts_as  # a keep was paid for as a hall too
            for kind in range(game.constants.kind_count):
                if contains(stages, kind):
                    _add_price(player.kinds[kind], 1, total)


@entry
def _add_wealth(games: Sequence[Game], totals: Matrix[np.int64]) -> None:
    """In the ground, on backs, in purses, and spent on what exists or is begun."""
    for index in range(len(games)):
        game, total, trees = games[index], totals[index], 0
        for terrain in game.terrain:
            trees += terrain == Terrain.FOREST
        total[WOOD] += trees * game.constants.load
        for mine in game.mines[: game.mine_count]:
            total[GOLD] += mine.gold
        for player in game.players:
            _add_property(game, player, total)
