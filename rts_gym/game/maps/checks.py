"""Refuse maps that the engine cannot play. Compiled code trusts whatever passes here."""

from typing import Any

import numpy as np

from rts_gym.compiled import Matrix
from rts_gym.errors import InputError
from rts_gym.game.maps.grids import Square, gaps_to, places_for, regions_of
from rts_gym.game.maps.spec import MAX_GOLD
from rts_gym.game.terrain import MAX_MINES, MAX_SIDE, MINE_SIDE, START_SIDE, GameMap, Terrain

MIN_SIDE = 16

_MAP_TILES = Terrain.GRASS, Terrain.WATER, Terrain.FOREST, Terrain.ROCK, Terrain.MINE
_FARM_SIDE = 2
_FARM_REACH = 6  # the widest gap between a first hall and its farm


class PlaceError(InputError):
    """A fault of one start or mine, which a file's reader can trace to its line."""

    def __init__(self, message: str, kind: str = "", index: int = 0) -> None:
        super().__init__(message)
        self.kind, self.index = kind, index


def checked(game_map: GameMap) -> GameMap:
    """A copy in the engine's array types, with MINE under each mine; or else an InputError."""
    terrain = _checked_terrain(game_map.terrain)
    starts = _checked_table(game_map.starts, "starts", ("x", "y"))
    mines = _checked_table(game_map.mines, "mines", ("x", "y", "gold"))
    if len(starts) != 2:
        raise InputError(f"a map needs 2 starts, not {len(starts)}")
    if len(mines) > MAX_MINES:
        raise InputError(f"a map can have {MAX_MINES} mines, not {len(mines)}")
    _stand_mines(terrain, mines)
    _check_bases(terrain.copy(), [Square(x, y, START_SIDE) for x, y in starts.tolist()])
    return GameMap(terrain, starts, mines)


def with_wood(game_map: GameMap) -> GameMap:
    """A checked map whose bases we have placed, unless planting found no room for any tree."""
    terrain, (x, y) = game_map.terrain, game_map.starts[0]
    regions = regions_of(np.isin(terrain, (Terrain.GRASS, Terrain.FOREST, Terrain.MINE)))
    if Terrain.FOREST not in terrain[regions == regions[y, x]]:
        raise InputError(
            "the map has no trees that workers can reach and no room to plant any, so its games "
            "would end in draws: draw some trees, or more grass"
        )
    return game_map


def check_size(terrain: Matrix[Any]) -> None:
    height, width = terrain.shape
    if min(height, width) < MIN_SIDE or max(height, width) > MAX_SIDE:
        raise InputError(f"a map has {MIN_SIDE} to {MAX_SIDE} tiles a side, not {width}x{height}")


def _as_array(rows: Any, name: str) -> Matrix[Any]:
    try:
        return np.asarray(rows)
    except ValueError:
        raise InputError(f"the rows of the {name} differ in length") from None


def _checked_terrain(tiles: Any) -> Matrix[np.uint8]:
    terrain = _as_array(tiles, "terrain")
    if terrain.ndim != 2 or terrain.dtype.kind not in "iu":
        raise InputError("terrain must be a two-dimensional array of whole numbers")
    check_size(terrain)
    for y, x in np.argwhere(~np.isin(terrain, _MAP_TILES)):
        known = ", ".join(f"{tile.name} ({tile.value})" for tile in _MAP_TILES)
        raise InputError(f"the terrain at x {x}, y {y} is {terrain[y, x]}, not one of {known}")
    return np.array(terrain, np.uint8, order="C")


def _checked_table(rows: Any, name: str, columns: tuple[str, ...]) -> Matrix[np.int64]:
    table = _as_array(rows, name)
    if table.size and (table.shape[1:] != (len(columns),) or table.dtype.kind not in "iu"):
        raise InputError(f"{name} must be rows of whole numbers: {', '.join(columns)}")
    return np.array(table.reshape(-1, len(columns)), np.int64, order="C")


def _fault(kind: str, index: int, square: Square, cause: str) -> PlaceError:
    return PlaceError(f"the {kind} at x {square.x}, y {square.y} {cause}", kind, index)


def _check_ground(
    terrain: Matrix[np.uint8], kind: str, index: int, square: Square, margin: int
) -> None:
    need = f"needs {square.side}x{square.side} tiles of grass" + " and a ring round them" * margin
    if not square.is_inside(terrain.shape, margin):
        raise _fault(kind, index, square, f"{need}, but meets the map's edge")
    for y, x in np.argwhere(terrain[square.tiles(margin)] != Terrain.GRASS):
        x, y = x + square.x - margin, y + square.y - margin
        obstacle = Terrain(terrain[y, x]).name.lower()
        raise _fault(kind, index, square, f"{need}, but the tile at x {x}, y {y} is {obstacle}")


def _stand_mines(terrain: Matrix[np.uint8], mines: Matrix[np.int64]) -> None:
    """Write MINE under each mine, where the caller may have left either that or grass."""
    marked = terrain == Terrain.MINE
    terrain[marked] = Terrain.GRASS
    for index, (x, y, gold) in enumerate(mines.tolist()):
        mine = Square(x, y, MINE_SIDE)
        if not 1 <= gold <= MAX_GOLD:
            raise _fault("mine", index, mine, f"must hold 1 to {MAX_GOLD:,} gold, not {gold:,}")
        _check_ground(terrain, "mine", index, mine, margin=0)
        terrain[mine.tiles()] = Terrain.MINE
    for y, x in np.argwhere(marked & (terrain != Terrain.MINE)):
        raise InputError(f"the terrain at x {x}, y {y} is MINE, but no listed mine stands there")


def _check_bases(terrain: Matrix[np.uint8], halls: list[Square]) -> None:
    """Stand the halls on the terrain, and see that a game can start from them."""
    for seat, hall in enumerate(halls):
        _check_ground(terrain, "start", seat, hall, margin=1)
        terrain[hall.tiles()] = Terrain.BUILDING
    regions = regions_of(terrain == Terrain.GRASS)
    first, second = (regions[hall.y - 1, hall.x - 1] for hall in halls)
    if first != second:
        raise _fault("start", 1, halls[1], "has no land route to the other start")
    farm_places = places_for(_FARM_SIDE, regions == first)
    for seat, hall in enumerate(halls):
        if not (farm_places & (gaps_to(hall, _FARM_SIDE, terrain.shape) <= _FARM_REACH)).any():
            cause = f"has no room for a farm: 4x4 tiles of grass within {_FARM_REACH} tiles"
            raise _fault("start", seat, hall, cause)
