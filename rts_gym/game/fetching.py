"""Ask early for the memory that the next ticks will read. In a large batch it is in no cache, and
many requests at once take little longer than one. Nothing here changes a game."""

from collections.abc import Sequence

from rts_gym.compiled import entry, kernel
from rts_gym.compiled.bits import members
from rts_gym.compiled.hardware import prefetch
from rts_gym.game.agents import DECISION_TICKS
from rts_gym.game.grid import STRIDE
from rts_gym.game.lookup import each
from rts_gym.game.state import (
    BAND_WORDS,
    CELLS_ACROSS,
    COST_BUCKETS,
    SQUADS,
    WHEEL_TICKS,
    Game,
    Order,
    Player,
    Unit,
)
from rts_gym.game.terrain import MAX_MINES
from rts_gym.rules.tables import MAX_KINDS, Role

NEAR_ROWS = 5
USUAL_SHOTS, USUAL_NODES, USUAL_SLOTS = 4, 64, 64


@kernel
def _fetch_fog(player: Player) -> None:
    for band in members(player.visible_bands):
        first, end = band * BAND_WORDS, (band + 1) * BAND_WORDS
        prefetch(player.visible, first, end)
        prefetch(player.lit_by_buildings, first, end)
        prefetch(player.explored, first, end)
        prefetch(player.swept, first, end)
        prefetch(player.outdated, first, end)


@kernel
def _fetch_heads(game: Game) -> None:
    prefetch(game.mines, -8, MAX_MINES // 2)  # with the fields before it
    prefetch(game.scratch.visited, -1, len(game.scratch.visited))
    prefetch(game.scratch.tops, 0, COST_BUCKETS)
    prefetch(game.scratch.nodes, 0, USUAL_NODES)
    prefetch(game.scratch.queue, 0, USUAL_NODES)
    prefetch(game.shots, 0, USUAL_SHOTS)
    for player in game.players:
        prefetch(player.squads, -4, SQUADS)  # with the fields before it
        prefetch(player.owned, 0, MAX_KINDS)
        prefetch(player.coming, 0, MAX_KINDS)
        prefetch(player.visible, -3, 0)  # the bands
        prefetch(player.known_gold, 0, MAX_MINES // 2)
        for roll in player.rolls:
            prefetch(roll.slots, 0, 1)


@kernel
def _fetch_players(game: Game) -> None:
    for player in game.players:
        prefetch(player.kinds, 0, game.constants.kind_count)
        prefetch(player.wheel, 0, WHEEL_TICKS)
        prefetch(player.cells, 0, CELLS_ACROSS**2)
        prefetch(player.units, 0, player.slots)
        prefetch(player.sightings, 0, player.sighting_count)
        prefetch(player.sighting_of, 0, USUAL_SLOTS)
        prefetch(player.from_home, player.rally, player.rally + 1)
        for other in game.players:
            prefetch(player.from_home, other.start, other.start + 1)
        if not player.sees_all:
            _fetch_fog(player)


@kernel
def _fetch_surroundings(game: Game, player: Player, unit: Unit) -> None:
    for rows in range(-NEAR_ROWS, NEAR_ROWS + 1):
        tile = unit.tile + rows * STRIDE
        prefetch(game.terrain, tile, tile + 1)
        prefetch(game.occupants, tile, tile + 1)
        prefetch(player.chart, tile, tile + 1)


@kernel
def _fetch_ground(game: Game) -> None:
    for player in game.players:
        for role in range(Role.WORKER, Role.BUILDING):
            for unit in each(player, role):
                is_due = unit.wake_at <= game.tick + DECISION_TICKS
                if is_due and unit.order != Order.STOP:
                    _fetch_surroundings(game, player, unit)


@entry
def fetch(games: Sequence[Game]) -> None:
    """In three rounds, as each reads what the one before has asked for."""
    for game in games:
        _fetch_heads(game)
    for game in games:
        _fetch_players(game)
    for game in games:
        _fetch_ground(game)
