"""Give a base that we have placed enough wood to build an army."""

import numpy as np

from rts_gym.compiled import Matrix
from rts_gym.game.maps.grids import Mask, Square, gaps_to, places_for, steps_from
from rts_gym.game.terrain import Terrain

BASE_TREES = 100  # each gives one load
_WOOD_STEPS = 40  # from a hall to the furthest tree that counts as its own
_GROVE_SIDES = 6, 4, 2
_GROVE_GAP = 6  # from halls and mines, which leaves room to build and to haul gold


def plant_wood(terrain: Matrix[np.uint8], hall: Square, enemy: Square, taken: list[Square]) -> None:
    """Rock turns to forest first, as that costs the base no room; then grass, and then water."""
    _overgrow(terrain, hall, Terrain.ROCK)
    for side in _GROVE_SIDES:
        while _shortage(terrain, hall) and _plant_grove(terrain, hall, enemy, taken, side):
            pass
    _overgrow(terrain, hall, Terrain.WATER)


def _steps(terrain: Matrix[np.uint8], hall: Square, *through: Terrain) -> Matrix[np.float64]:
    return steps_from(hall, np.isin(terrain, (Terrain.GRASS, *through)))


def _shortage(terrain: Matrix[np.uint8], hall: Square) -> int:
    """Trees behind others count, as felling opens the way to them."""
    is_near = _steps(terrain, hall, Terrain.FOREST) <= _WOOD_STEPS
    return max(BASE_TREES - int((is_near & (terrain == Terrain.FOREST)).sum()), 0)


def _overgrow(terrain: Matrix[np.uint8], hall: Square, ground: Terrain) -> None:
    """Nearest first, so that a way leads to each new tree."""
    steps = _steps(terrain, hall, Terrain.FOREST, ground)
    tiles = np.flatnonzero((terrain == ground) & (steps <= _WOOD_STEPS))
    nearest = tiles[steps.flat[tiles].argsort(kind="stable")]
    terrain.flat[nearest[: _shortage(terrain, hall)]] = Terrain.FOREST


def _plant_grove(
    terrain: Matrix[np.uint8], hall: Square, enemy: Square, taken: list[Square], side: int
) -> bool:
    """Near the hall and away from the enemy. Two rings of grass round it keep every route open."""
    steps = _steps(terrain, hall)
    # These are the places of the grove with its inner ring.
    places: Mask = places_for(side + 2, terrain == Terrain.GRASS)
    places &= steps <= _WOOD_STEPS - 2 * side
    for square in taken:
        places &= gaps_to(square, side + 2, terrain.shape) >= _GROVE_GAP - 1
    if not places.any():
        return False
    gap_to_hall, gap_to_enemy = (gaps_to(each, side + 2, terrain.shape) for each in (hall, enemy))
    costs = np.where(places, gap_to_hall + (steps - gap_to_enemy) / 4, np.inf)
    y, x = np.unravel_index(costs.argmin(), places.shape)
    terrain[Square(int(x) + 1, int(y) + 1, side).tiles()] = Terrain.FOREST
    return True
