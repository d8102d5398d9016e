"""Small questions about a game. None of them changes it."""

from collections.abc import Iterable

from rts_gym.compiled import kernel
from rts_gym.compiled.picking import picked
from rts_gym.game.grid import squared_gap, tile_at
from rts_gym.game.state import NOBODY, SLOT_BITS, Game, Player, Roll, Unit
from rts_gym.rules.tables import TICKS_PER_SECOND, Domain, Kind, Role

SLOT_MASK = (1 << SLOT_BITS) - 1
SEAT_AND_SLOT_MASK = 2 * SLOT_MASK + 1


@kernel
def unit_of(game: Game, unit_id: int) -> Unit:
    """Whatever is in the id's slot now; see `is_alive`."""
    return game.players[(unit_id >> SLOT_BITS) & 1].units[unit_id & SLOT_MASK]


@kernel
def is_alive(game: Game, unit_id: int) -> bool:
    return unit_id != NOBODY and unit_of(game, unit_id).id == unit_id


@kernel
def owner_of(game: Game, unit: Unit) -> Player:
    return game.players[unit.seat & 1]


@kernel
def enemy_of(game: Game, player: Player) -> Player:
    return game.players[(player.seat ^ 1) & 1]


@kernel
def roll_of(player: Player, role: int) -> Roll:
    return player.rolls[role - Role.WORKER]


@kernel
def each(player: Player, role: int) -> Iterable[Unit]:
    """Its workers, soldiers or buildings. None may be added or removed during the loop."""
    roll = roll_of(player, role)
    return picked(player.units, roll.slots, roll.count)


@kernel
def kind_of(game: Game, unit: Unit) -> Kind:
    return owner_of(game, unit).kinds[unit.kind]


@kernel
def layer_of(domain: int) -> int:
    return 1 if domain == Domain.AIR else 0


@kernel
def occupant(game: Game, tile: int, domain: int) -> Unit:
    """Who is in a unit's way on a tile: an empty slot if nobody is."""
    return unit_of(game, game.occupants[layer_of(domain), tile])


@kernel
def is_free(game: Game, tile: int, domain: int) -> bool:
    return game.occupants[layer_of(domain), tile] == NOBODY


@kernel
def in_reach(unit: Unit, square: int, side: int, reach: int) -> bool:
    return squared_gap(unit.tile, unit.side, square, side) < (reach + 1) * (reach + 1)


@kernel
def mana_of(game: Game, unit: Unit) -> int:
    return min(game.constants.max_mana, (game.tick - unit.mana_from) // TICKS_PER_SECOND)


@kernel
def clamped_tile(game: Game, x: int, y: int) -> int:
    return tile_at(min(max(x, 0), game.width - 1), min(max(y, 0), game.height - 1))


@kernel
def as_seen_by(game: Game, player: Player, tile: int) -> int:
    """The tile with the map turned half round for seat 1. It is its own inverse."""
    if player.facing > 0:
        return tile
    return tile_at(0, 0) + tile_at(game.width - 1, game.height - 1) - tile
