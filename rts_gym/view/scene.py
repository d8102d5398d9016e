"""What a picture may show: a whole game, or only what one player knows of it."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rts_gym.game.grid import TILES, tile_at
from rts_gym.game.state import NOBODY
from rts_gym.game.vision import is_current


class Light(IntEnum):
    UNEXPLORED = 0
    EXPLORED = 1
    VISIBLE = 2


class Figure(NamedTuple):
    """A unit or a building."""

    seat: int
    kind: int
    tile: int
    hp: int
    is_site: bool = False
    is_memory: bool = False


class Scene(NamedTuple):
    terrain: NDArray[np.int8]  # [y, x]
    light: NDArray[np.uint8]  # [y, x]
    mines: list[tuple[int, bool]]  # the tile of each, and whether it has gold left
    figures: list[Figure]
    shots: Any  # Shot records
    players: list[Any]  # whose stocks may be shown


def scene_of(game: Any, seat: int | None) -> Scene:
    if seat is None:
        players = list(game.players)
        terrain, gold = game.terrain, game.mines["gold"]
        light = np.full(TILES, Light.VISIBLE, np.uint8)
        figures = [figure for player in players for figure in _own_figures(player)]
    else:
        players = [player := game.players[seat]]
        terrain, gold = player.chart, player.known_gold
        light = _bits(player.explored) + _bits(player.visible)
        figures = _sighted_figures(game, player) + _own_figures(player)
    places: Any = np.meshgrid(np.arange(game.width), np.arange(game.height))
    tiles = tile_at(*places)
    mines = [(int(game.mines[n].tile), bool(gold[n] > 0)) for n in range(game.mine_count)]
    return Scene(terrain[tiles], light[tiles], mines, figures, _shots_in(light, game), players)


def _bits(bitboard: NDArray[np.int64]) -> NDArray[np.uint8]:
    return np.unpackbits(bitboard.astype("<i8").view(np.uint8), count=TILES, bitorder="little")


def _own_figures(player: Any) -> list[Figure]:
    units = player.units[: player.slots]
    on_map = units[(units["id"] != NOBODY) & ~units["inside"]]
    return [Figure(*row) for row in on_map[["seat", "kind", "tile", "hp", "unfinished"]].tolist()]


def _sighted_figures(game: Any, player: Any) -> list[Figure]:
    return [
        Figure(
            1 - int(player.seat),
            int(sighting.kind),
            int(sighting.tile),
            int(sighting.hp),
            is_memory=not is_current(game, sighting),
        )
        for sighting in player.sightings[: player.sighting_count]
    ]


def _shots_in(light: NDArray[np.uint8], game: Any) -> Any:
    """A missile's trail shows where it came from, so both of its ends must be in sight."""
    shots, is_visible = game.shots[: game.shot_count], light == Light.VISIBLE
    return shots[is_visible[shots["tile"]] & (is_visible[shots["origin"]] | shots["storm"])]
