"""The terrain under the fog, put together from tiles in one gather."""

import functools

import numpy as np
import pygame
from numpy.typing import NDArray

from rts_gym.game.terrain import MAX_SIDE, Terrain
from rts_gym.view.art import sprite

GROUNDS = (Terrain.GRASS, Terrain.WATER, Terrain.FOREST, Terrain.ROCK)
VARIANTS = 4
CLARITY = (0.3, 0.6, 1.0)  # by Light: how much of a tile's colour comes through the fog
FOG_COLOUR = (20, 24, 38)

_GROUND_OF = np.zeros(128, np.intp)  # by terrain; mines and buildings stand on grass
_GROUND_OF[list(GROUNDS)] = range(len(GROUNDS))
_SCATTER = np.random.default_rng(0).integers(VARIANTS, size=(MAX_SIDE, MAX_SIDE))


def draw_ground(
    terrain: NDArray[np.int8], light: NDArray[np.uint8], tile_pixels: int
) -> pygame.Surface:
    height, width = terrain.shape
    tiles = _tiles(tile_pixels)[light, _GROUND_OF[terrain], _SCATTER[:height, :width]]
    pixels = np.ascontiguousarray(tiles.swapaxes(1, 2))
    return pygame.image.frombuffer(pixels.data, (width * tile_pixels, height * tile_pixels), "RGB")


@functools.cache
def _tiles(pixels: int) -> NDArray[np.uint8]:
    """By light, ground and variant: a tile's rows of RGB."""
    names = [f"{ground.name.lower()}_{number}" for ground in GROUNDS for number in range(VARIANTS)]
    clear = np.array([pygame.surfarray.array3d(sprite("tiles", name, pixels)) for name in names])
    clear = clear.swapaxes(1, 2).reshape(len(GROUNDS), VARIANTS, pixels, pixels, 3)
    shaded = [share * clear + (1 - share) * np.array(FOG_COLOUR) for share in CLARITY]
    return np.array(shaded, np.uint8)
