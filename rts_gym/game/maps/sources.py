"""Turn whatever a user names as a map into something that yields a map for each seed."""

from os import PathLike
from typing import Protocol, TypeAlias

from rts_gym.game.maps.generator import generate, recipe_for
from rts_gym.game.maps.spec import NAMED_SPECS, MapSpec
from rts_gym.game.terrain import GameMap

MAP_NAMES = tuple(NAMED_SPECS)

MapChoice: TypeAlias = str | PathLike[str] | MapSpec | GameMap


class MapSource(Protocol):
    name: str

    def draw(self, seed: int) -> GameMap: ...


class _Generated:
    def __init__(self, name: str, spec: MapSpec) -> None:
        self.name = name
        self._spec = spec
        self._recipes = recipe_for(spec)

    def draw(self, seed: int) -> GameMap:
        return generate(self._spec, self._recipes, seed)


class _Fixed:
    def __init__(self, name: str, game_map: GameMap) -> None:
        self.name = name
        self._map = game_map

    def draw(self, seed: int) -> GameMap:
        return self._map


def open_map(choice: MapChoice) -> MapSource:
    if isinstance(choice, GameMap):
        return _Fixed("custom", choice)
    if isinstance(choice, MapSpec):
        return _Generated(repr(choice), choice)
    return _Generated(str(choice), NAMED_SPECS[str(choice)])
