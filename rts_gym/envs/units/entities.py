"""The entity table: a row for each own unit or building, and then for each known enemy."""

from enum import IntEnum

import numpy as np

from rts_gym.compiled import Matrix, Vector, kernel
from rts_gym.envs.full.observations import squash
from rts_gym.envs.full.planes import WORTH_SCALE, freshness
from rts_gym.game.grid import centre_of, x_of, y_of
from rts_gym.game.lookup import as_seen_by, mana_of
from rts_gym.game.state import NOBODY, Game, Order, Player, Sighting, Unit
from rts_gym.game.vision import is_current
from rts_gym.rules.tables import MAX_KINDS, Domain, Effect, Resource, Role


class Column(IntEnum):
    OWN = 0
    ENEMY = 1
    KIND = 2
    # In the order of `Role`.
    WORKER = 3
    SOLDIER = 4
    BUILDING = 5
    FLYING = 6
    WORTH = 7
    X = 8
    Y = 9
    HEALTH = 10
    FRESHNESS = 11
    # Known only of the player's own.
    IDLE = 12
    MINING = 13
    CHOPPING = 14
    MAKING = 15
    MOVING = 16
    FIGHTING = 17
    WORK_LEFT = 18
    MANA = 19


COLUMN_NAMES = tuple(column.name.lower() for column in Column)
COLUMNS = len(Column)


class _Rank(IntEnum):
    """Which enemies get rows first."""

    IN_SIGHT = 0
    BUILDING = 1
    OTHER = 2


_RANKS = len(_Rank)


@kernel
def is_idle(unit: Unit) -> bool:
    """A worker inside its building site has no order either, but it has a target."""
    is_at_work = unit.unfinished or (unit.role == Role.WORKER and unit.target != NOBODY)
    return unit.order == Order.STOP and not is_at_work


@kernel
def _describe_body(
    game: Game, player: Player, number: int, square: int, hp: int, row: Vector[np.float32]
) -> None:
    kind = player.kinds[number]
    tile = as_seen_by(game, player, centre_of(square, kind.side, player.facing))
    row[Column.KIND] = (number + 1) / MAX_KINDS
    row[Column.WORKER + kind.role - Role.WORKER] = 1.0
    row[Column.FLYING] = kind.domain == Domain.AIR
    row[Column.WORTH] = squash(kind.worth, WORTH_SCALE)
    row[Column.X], row[Column.Y] = x_of(tile) / game.width, y_of(tile) / game.height
    row[Column.HEALTH] = hp / kind.hp


@kernel
def _describe_own(game: Game, player: Player, unit: Unit, row: Vector[np.float32]) -> None:
    kind, order = player.kinds[unit.kind], unit.order
    _describe_body(game, player, unit.kind, unit.tile, unit.hp, row)
    row[Column.OWN] = row[Column.FRESHNESS] = 1.0
    row[Column.IDLE] = is_idle(unit)
    row[Column.MINING] = order == Order.HARVEST and unit.resource == Resource.GOLD
    row[Column.CHOPPING] = order == Order.HARVEST and unit.resource == Resource.WOOD
    is_on_site = order == Order.STOP and not is_idle(unit)
    row[Column.MAKING] = is_on_site or Order.REPAIR <= order <= Order.PRODUCE
    row[Column.MOVING] = order == Order.MOVE or order == Order.ATTACK_MOVE or order == Order.PATROL
    row[Column.FIGHTING] = order == Order.ATTACK or order == Order.CAST or unit.foe != NOBODY
    if unit.unfinished:
        row[Column.WORK_LEFT] = 1.0 - unit.work / kind.ticks
    elif order == Order.PRODUCE:
        row[Column.WORK_LEFT] = max(unit.ready_at - game.tick, 0) / player.kinds[unit.product].ticks
    if kind.spell.effect != Effect.NONE and not unit.unfinished:
        row[Column.MANA] = mana_of(game, unit) / max(game.constants.max_mana, 1)


@kernel
def _rank(game: Game, player: Player, sighting: Sighting) -> int:
    if is_current(game, sighting):
        return _Rank.IN_SIGHT
    return _Rank.BUILDING if player.kinds[sighting.kind].role == Role.BUILDING else _Rank.OTHER


@kernel
def fill_entities(
    game: Game, player: Player, own_rows: int, table: Matrix[np.float32], listed: Vector[np.int32]
) -> None:
    """`table` and `listed` must be blank. `listed` gets each row's id, which no learner sees."""
    for row in range(min(own_rows, player.slots - 1)):
        unit = player.units[row + 1]
        if unit.id != NOBODY:
            listed[row] = unit.id
            _describe_own(game, player, unit, table[row])
    row = own_rows
    for rank in range(_RANKS):
        for seen in player.sightings[: player.sighting_count]:
            if row < len(listed) and _rank(game, player, seen) == rank:
                listed[row] = seen.unit
                _describe_body(game, player, seen.kind, seen.tile, seen.hp, table[row])
                table[row, Column.ENEMY], table[row, Column.FRESHNESS] = 1.0, freshness(game, seen)
                row += 1
