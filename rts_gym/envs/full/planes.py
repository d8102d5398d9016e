"""The map as one player knows it: a stack of uint8 images, turned half round for seat 1."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from rts_gym.compiled import Vector, entry, kernel
from rts_gym.envs.full.observations import AGE_SCALE, squash
from rts_gym.game.bitboards import has_bit
from rts_gym.game.grid import square_tile, tile_at, x_of, y_of
from rts_gym.game.lookup import as_seen_by
from rts_gym.game.state import NOBODY, Game, Player, Sighting
from rts_gym.game.terrain import MINE_SIDE, Terrain
from rts_gym.game.vision import is_current
from rts_gym.rules.tables import Kind, Role

FULL = 255
GOLD_SCALE = 20_000
WORTH_SCALE = 1000
# Stable-Baselines3 takes the shortest axis for the planes, so a side is never shorter than that.
SHORTEST_SIDE = 16

type Stack = np.ndarray[tuple[int, int, int], np.dtype[np.uint8]]  # [plane, y, x]
type Stacks = np.ndarray[tuple[int, int, int, int], np.dtype[np.uint8]]


class Plane(IntEnum):
    GRASS = 0
    WATER = 1
    FOREST = 2
    VISIBLE = 3
    EXPLORED = 4
    GOLD = 5
    # Each side's are in the order of `Role`.
    OWN_WORKERS = 6
    OWN_SOLDIERS = 7
    OWN_BUILDINGS = 8
    ENEMY_WORKERS = 9
    ENEMY_SOLDIERS = 10
    ENEMY_BUILDINGS = 11
    WORTH = 12
    FRESHNESS = 13


PLANE_NAMES = tuple(plane.name.lower() for plane in Plane)


def planes_shape(tiles: int, cell_tiles: int) -> tuple[int, int, int]:
    side = max(-(-tiles // cell_tiles), SHORTEST_SIDE)
    return len(Plane), side, side


@kernel
def freshness(game: Game, sighting: Sighting) -> float:
    """1 for an enemy in sight, and falling towards 0 from when it was last seen."""
    return 1.0 if is_current(game, sighting) else 1.0 - squash(game.tick - sighting.tick, AGE_SCALE)


@kernel
def _copy_row(chart: Vector[np.int8], first: int, step: int, row: Vector[np.uint8]) -> None:
    for x in range(len(row)):
        row[x] = chart[first + x * step]


@kernel
def _split_terrain(out: Stack) -> None:
    """From the terrain's codes in the plane for grass, in one long loop that is vectorised."""
    planes = out.reshape(len(out), out.shape[1] * out.shape[2])
    grass, water, forest = planes[Plane.GRASS], planes[Plane.WATER], planes[Plane.FOREST]
    for cell in range(len(grass)):
        terrain = grass[cell]
        grass[cell] = FULL if terrain == Terrain.GRASS else 0
        water[cell] = FULL if terrain == Terrain.WATER else 0
        forest[cell] = FULL if terrain == Terrain.FOREST else 0


@kernel
def _draw_bits(bitboard: Vector[np.int64], first: int, step: int, row: Vector[np.uint8]) -> None:
    last, any_bits = first + (len(row) - 1) * step, 0
    for word in range(min(first, last) >> 6, (max(first, last) >> 6) + 1):
        any_bits |= bitboard[word]
    if any_bits != 0:  # most rows are dark
        for x in range(len(row)):
            row[x] = FULL if has_bit(bitboard, first + x * step) else 0


@kernel
def _draw_ground(game: Game, player: Player, cell_tiles: int, out: Stack) -> None:
    """A cell shows its middle tile."""
    middle, step, cells = cell_tiles // 2, cell_tiles * player.facing, game.width // cell_tiles
    for y in range(game.height // cell_tiles):
        first = as_seen_by(game, player, tile_at(middle, y * cell_tiles + middle))
        _copy_row(player.chart, first, step, out[Plane.GRASS, y][:cells])
        _draw_bits(player.visible, first, step, out[Plane.VISIBLE, y][:cells])
        _draw_bits(player.explored, first, step, out[Plane.EXPLORED, y][:cells])
    _split_terrain(out)


@kernel
def _paint(
    game: Game, player: Player, cell_tiles: int, out: Stack, plane: int, square: int, side: int,
    share: float,
) -> None:  # fmt: skip
    """A cell adds up the workers, soldiers or buildings on its tiles; else it keeps the highest."""
    adds = Plane.OWN_WORKERS <= plane <= Plane.ENEMY_BUILDINGS
    value = max(int(FULL * share / (cell_tiles * cell_tiles if adds else 1)), 1)
    for number in range(side * side):
        tile = as_seen_by(game, player, square_tile(square, side, number, 1))
        y, x = y_of(tile) // cell_tiles, x_of(tile) // cell_tiles
        before = int(out[plane, y, x])
        out[plane, y, x] = min(before + value, FULL) if adds else max(before, value)


@kernel
def _draw_body(
    game: Game, player: Player, cell_tiles: int, out: Stack, first: int, kind: Kind, tile: int,
    hp: int,
) -> None:  # fmt: skip
    plane, worth = first + kind.role - Role.WORKER, squash(kind.worth, WORTH_SCALE)
    _paint(game, player, cell_tiles, out, plane, tile, kind.side, hp / kind.hp)
    _paint(game, player, cell_tiles, out, Plane.WORTH, tile, kind.side, worth)


@kernel
def _draw_things(game: Game, player: Player, cell_tiles: int, out: Stack) -> None:
    for index in range(game.mine_count):
        if player.known_gold[index] > 0:
            mine, gold = game.mines[index].tile, squash(player.known_gold[index], GOLD_SCALE)
            _paint(game, player, cell_tiles, out, Plane.GOLD, mine, MINE_SIDE, gold)
    for unit in player.units[: player.slots]:
        if unit.id != NOBODY:
            kind = player.kinds[unit.kind]
            _draw_body(game, player, cell_tiles, out, Plane.OWN_WORKERS, kind, unit.tile, unit.hp)
    for seen in player.sightings[: player.sighting_count]:
        kind, fresh = player.kinds[seen.kind], freshness(game, seen)
        _draw_body(game, player, cell_tiles, out, Plane.ENEMY_WORKERS, kind, seen.tile, seen.hp)
        _paint(game, player, cell_tiles, out, Plane.FRESHNESS, seen.tile, kind.side, fresh)


@entry
def draw_planes(
    games: Sequence[Game], seats: Vector[np.int64], cell_tiles: int, stacks: Stacks
) -> None:
    """The stacks must be blank, and every map must fit in them."""
    for index in range(len(games)):
        game = games[index]
        _draw_ground(game, game.players[seats[index]], cell_tiles, stacks[index])
        _draw_things(game, game.players[seats[index]], cell_tiles, stacks[index])
