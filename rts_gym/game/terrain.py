"""What a tile can hold, and a map as the engine takes it."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from rts_gym.compiled import Matrix

MAX_SIDE = 128
MAX_MINES = 32
MINE_SIDE = 3
START_SIDE = 4  # of the square on which a player's first hall stands


class Terrain(IntEnum):
    """The low three bits say which of land (1), sea (2) and air (4) units can enter."""

    EDGE = 0  # outside the map
    GRASS = 1 | 4
    WATER = 2 | 4
    FOREST = 8 | 4
    ROCK = 16 | 4
    MINE = 32 | 4
    BUILDING = 64 | 4


@dataclass(frozen=True)
class GameMap:
    """A map before the first tick. `x` grows to the right and `y` downwards."""

    terrain: Matrix[np.uint8]  # [y, x]: grass, water, forest, rock, and MINE under each mine
    starts: Matrix[np.int64]  # a row per seat: x, y of the top left tile of its hall, on grass
    mines: Matrix[np.int64]  # a row per mine: x, y of its top left tile, and its gold
