"""Read and write maps as text.

Our format is Moving AI's with another first line and with lines for starts and mines, so one
reader serves both: settings up to the word "map", and then a row of tiles on each line.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rts_gym.compiled import Matrix
from rts_gym.errors import InputError
from rts_gym.files import FilePath, read_text, write_atomically
from rts_gym.game.maps.checks import PlaceError, checked, with_wood
from rts_gym.game.maps.placement import settle
from rts_gym.game.terrain import MAX_SIDE, GameMap, Terrain

_SIGNATURE = "rts-gym map 1"
_MOVING_AI_SIGNATURE = "type octile"
_SETTINGS = {"width": "TILES", "height": "TILES", "start": "X Y", "mine": "X Y GOLD"}
_SYMBOLS = {Terrain.GRASS: ".GS", Terrain.FOREST: "T", Terrain.WATER: "W", Terrain.ROCK: "@O"}
_TILES = {sign: tile for tile, signs in _SYMBOLS.items() for sign in signs + signs.lower()}
_WRITTEN = {tile.value: signs[0] for tile, signs in _SYMBOLS.items()} | {Terrain.MINE.value: "."}
_LEGEND = ". grass, T forest, W water, @ rock"


def save_map(game_map: GameMap, path: FilePath) -> None:
    """Write a map as text that `open_map` reads back unchanged."""
    game_map = checked(game_map)
    height, width = game_map.terrain.shape
    lines = [
        _SIGNATURE,
        f"width {width}",
        f"height {height}",
        "# X and Y give the top left tile of a 4x4 hall or a 3x3 mine, counting from 0.",
        *(f"start {x} {y}" for x, y in game_map.starts),
        *(f"mine {x} {y} {gold}" for x, y, gold in game_map.mines),
        f"# {_LEGEND}",
        "map",
        *("".join(_WRITTEN[tile] for tile in row) for row in game_map.terrain.tolist()),
    ]
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode())


def read_terrain(path: FilePath) -> Matrix[np.uint8]:
    """A map file's tiles as they are drawn, indexed [y, x], with nothing placed on them."""
    return _parse(path).terrain


def read_map(path: FilePath) -> GameMap:
    """A playable map. A file with neither starts nor mines has them placed for it."""
    terrain, settings = _parse(path)
    starts, mines = ([setting.numbers for setting in settings[key]] for key in ("start", "mine"))
    try:
        if starts or mines:
            return checked(GameMap(terrain, np.array(starts), np.array(mines)))
        return with_wood(checked(settle(terrain)))
    except ValueError as error:
        if isinstance(error, PlaceError) and settings[error.kind]:
            raise settings[error.kind][error.index].line.fault(str(error)) from None
        raise InputError(f"{path}: {error}") from None


@dataclass(frozen=True)
class _Line:
    path: FilePath
    number: int
    text: str

    @property
    def words(self) -> list[str]:
        return self.text.partition("#")[0].lower().split()

    def fault(self, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.number}: {cause}")

    def unexpected(self, expected: str) -> InputError:
        return self.fault(f"expected {expected}, found {self.text[:40]!r}")


class _Setting(NamedTuple):
    line: _Line
    numbers: list[int]


class _Contents(NamedTuple):
    terrain: Matrix[np.uint8]
    settings: dict[str, list[_Setting]]


def _parse(path: FilePath) -> _Contents:
    numbered = enumerate(read_text(path).split("\n"), start=1)
    lines = [_Line(path, number, text.strip()) for number, text in numbered if text.strip()]
    settings, map_line = _parse_header(path, [line for line in lines if line.words])
    width, height = (_side(settings[key], key, map_line) for key in ("width", "height"))
    rows = [line for line in lines if line.number > map_line.number]
    tiles = [_parse_row(row, width) for row in rows[:height]]
    if len(rows) != height:
        culprit = rows[height] if len(rows) > height else lines[-1]
        raise culprit.fault(f"the map has {len(rows)} rows, but its height is {height}")
    return _Contents(np.array(tiles, np.uint8), settings)


def _parse_header(path: FilePath, lines: list[_Line]) -> tuple[dict[str, list[_Setting]], _Line]:
    """The settings by their key, and the line that ends them."""
    if not lines:
        raise InputError(f"{path}: the file holds no map")
    if " ".join(lines[0].words) not in (_SIGNATURE, _MOVING_AI_SIGNATURE):
        raise lines[0].unexpected(f"{_SIGNATURE!r} or {_MOVING_AI_SIGNATURE!r}")
    settings: dict[str, list[_Setting]] = defaultdict(list)
    for line in lines[1:]:
        if line.words == ["map"]:
            return settings, line
        settings[line.words[0]].append(_parse_setting(line))
    raise lines[-1].fault("the file ends before the line 'map' and its rows of tiles")


def _parse_setting(line: _Line) -> _Setting:
    key, *values = line.words
    if key not in _SETTINGS:
        raise line.unexpected(f"{', '.join(_SETTINGS)} or map")
    all_whole = all(re.fullmatch("[0-9]{1,9}", value) for value in values)
    if not all_whole or len(values) != len(_SETTINGS[key].split()):
        raise line.unexpected(f"'{key} {_SETTINGS[key]}' in whole numbers of up to 9 plain digits")
    return _Setting(line, [int(value) for value in values])


def _side(given: list[_Setting], key: str, map_line: _Line) -> int:
    if not given:
        raise map_line.fault(f"the {key} must be given before 'map'")
    line, (side,) = given[-1]
    if len(given) > 1:
        raise line.fault(f"the {key} is given twice")
    if not 1 <= side <= MAX_SIDE:
        raise line.fault(f"the {key} must be 1 to {MAX_SIDE} tiles, not {side}")
    return side


def _parse_row(row: _Line, width: int) -> list[Terrain]:
    for x, symbol in enumerate(row.text):
        if symbol not in _TILES:
            raise row.fault(f"unknown tile {symbol!r} at x {x}; use {_LEGEND}")
    if len(row.text) != width:
        raise row.fault(f"the row has {len(row.text)} tiles, but the map's width is {width}")
    return [_TILES[symbol] for symbol in row.text]
