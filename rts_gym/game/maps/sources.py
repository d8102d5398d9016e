"""Turn whatever a user names as a map into something that yields a map for each seed."""

import copy
import os
from os import PathLike
from pathlib import Path
from typing import Protocol

import numpy as np

from rts_gym.errors import InputError
from rts_gym.files import validated
from rts_gym.game.maps.checks import checked
from rts_gym.game.maps.generator import generate, recipe_for
from rts_gym.game.maps.map_file import read_map
from rts_gym.game.maps.spec import NAMED_SPECS, MapSpec
from rts_gym.game.terrain import GameMap

MAP_NAMES = tuple(NAMED_SPECS)

type MapChoice = str | PathLike[str] | MapSpec | GameMap


class MapSource(Protocol):
    name: str

    def draw(self, seed: int) -> GameMap:
        """The map of a seed from 0 to 2**63 - 1, in arrays that the caller may change."""


def open_map(choice: MapChoice) -> MapSource:
    """The source for a name, file, spec or map. A name wins over a file of that name."""
    if isinstance(choice, GameMap):
        return _Fixed("custom", checked(choice))
    if isinstance(choice, MapSpec):
        # Again, because pydantic's `model_copy` makes specs without validating them.
        spec = validated(MapSpec, dict(choice), "MapSpec")
        return _Generated(spec.name, spec)
    if not isinstance(choice, str | PathLike):
        kind = type(choice).__name__
        raise TypeError(f"a map is a name, a file's path, a MapSpec or a GameMap, not {kind}")
    if isinstance(choice, str) and choice in NAMED_SPECS:
        return _Generated(choice, NAMED_SPECS[choice])
    path = Path(os.path.expanduser(choice))  # noqa: PTH111, as Path's raises for "~nobody.map"
    if not path.is_file():
        raise InputError(f"unknown map {str(choice)!r}: give {', '.join(MAP_NAMES)} or a map file")
    return _Fixed(path.name, read_map(path))


class _Generated:
    def __init__(self, name: str, spec: MapSpec) -> None:
        self.name = name
        self._spec = spec
        self._recipes = recipe_for(spec)

    def draw(self, seed: int) -> GameMap:
        if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**63:
            raise InputError(f"a map's seed is a whole number from 0 to 2**63 - 1, not {seed!r}")
        return generate(self._spec, self._recipes, int(seed))


class _Fixed:
    def __init__(self, name: str, game_map: GameMap) -> None:
        self.name = name
        self._map = game_map

    def draw(self, seed: int) -> GameMap:
        return copy.deepcopy(self._map)
