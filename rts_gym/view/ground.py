"""Terrain and fog. Both are drawn in square chunks, which are kept for as long as they recur."""

import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from rts_gym.game.terrain import Terrain
from rts_gym.view.art import ART, sprite
from rts_gym.view.camera import Camera
from rts_gym.view.canvas import new_surface
from rts_gym.view.scene import Light

CHUNK = 8  # tiles a side
MARGIN = 2  # a chunk's look depends on the tiles this far round it
SPAN = CHUNK + 2 * MARGIN
PERIOD = 128  # after which the scatter of variants and tints repeats
KEPT_BYTES = 48_000_000  # of chunks of one kind and size: sixteen whole maps in `rgb_array`
LAWN_COLOURS = np.array([(112, 166, 76), (146, 192, 92)])
SHADES = np.array([(74, 76, 112), (152, 156, 182), (255, 255, 255)], np.uint8)  # by Light

Painter = Callable[..., pygame.Surface]

_GROUNDS = (Terrain.WATER, Terrain.FOREST, Terrain.ROCK)
_GROUND_OF = np.full(128, Terrain.GRASS, np.int8)  # by terrain: mines and buildings stand on grass
_GROUND_OF[list(_GROUNDS)] = _GROUNDS
_SCATTER = np.random.default_rng(0).integers(2**30, size=(PERIOD, PERIOD))
_SPAN_OFFSETS = np.arange(SPAN) - MARGIN
_ALL_VISIBLE = bytes([Light.VISIBLE]) * SPAN**2


def draw_ground(surface: pygame.Surface, terrain: NDArray[np.int8], camera: Camera) -> None:
    draw = _painter(_ground_chunk, camera)
    chunks = _chunks(ground_of(terrain), camera)
    surface.fblits([(draw(tiles, x, y), corner) for tiles, x, y, corner in chunks])


def draw_fog(surface: pygame.Surface, light: NDArray[np.uint8], camera: Camera) -> None:
    draw, chunks = _painter(_fog_chunk, camera), _chunks(light, camera)
    shades = [(draw(tiles), corner) for tiles, _, _, corner in chunks if tiles != _ALL_VISIBLE]
    surface.fblits(shades, pygame.BLEND_RGB_MULT)


def ground_of(terrain: NDArray[np.int8]) -> NDArray[np.int8]:
    return _GROUND_OF.take(terrain)


def _painter(draw: Painter, camera: Camera) -> Painter:
    """`draw` at the camera's size. It keeps as many chunks as fit the budget, but never fewer than
    can be in view: each would be forgotten just before the next frame asked for it."""
    size = camera.tile_pixels
    across, down = (length // (CHUNK * size) + 2 for length in camera.area.size)
    chunk_bytes = 4 * ((CHUNK + 1) * size) ** 2
    return _keeping(draw, size, max(KEPT_BYTES // chunk_bytes, across * down))


@functools.lru_cache(6)
def _keeping(draw: Painter, size: int, chunks: int) -> Painter:
    return functools.lru_cache(chunks)(functools.partial(draw, size=size))


def _chunks(
    grid: NDArray[Any], camera: Camera
) -> Iterator[tuple[bytes, int, int, tuple[int, int]]]:
    """For each chunk in view: its tiles with their margin, its place, and its first pixel."""
    height, width = grid.shape
    view, size = camera.view, camera.tile_pixels
    columns = range(max(int(view.left), 0) // CHUNK * CHUNK, min(int(view.right) + 1, width), CHUNK)
    rows = range(max(int(view.top), 0) // CHUNK * CHUNK, min(int(view.bottom) + 1, height), CHUNK)
    # Beyond the grid, its edge goes on.
    ys, xs = (np.array(starts, int)[:, None] + _SPAN_OFFSETS for starts in (rows, columns))
    squares = grid.take(ys, 0, mode="clip").take(xs, 2, mode="clip").swapaxes(1, 2)
    as_bytes = np.frombuffer(squares.tobytes(), f"V{SPAN**2}").tolist()
    for (y, x), tiles in zip(itertools.product(rows, columns), as_bytes, strict=True):
        yield tiles, x, y, (camera.left + x * size, camera.top + y * size)


def _ground_chunk(tiles: bytes, x: int, y: int, size: int) -> pygame.Surface:
    """Each drawing is two tiles wide, so that it can reach over its tile's neighbours."""
    ground = np.frombuffer(tiles, np.int8).reshape(SPAN, SPAN)
    places = np.ix_(*((start + _SPAN_OFFSETS) % PERIOD for start in (y, x)))
    chunk, scatter = _blended(_lawn()[places], size), _SCATTER[places][1:-1, 1:-1]
    around = np.lib.stride_tricks.sliding_window_view(ground, (3, 3))
    is_inner = (around == ground[1:-1, 1:-1, None, None]).all(axis=(2, 3))
    for layer in ART["layers"]:
        is_covered = ground[1:-1, 1:-1] == Terrain[layer["on"].upper()]
        if "inner" in layer:
            is_covered &= is_inner == layer["inner"]
        if is_covered.any():
            _paint(chunk, layer, np.argwhere(is_covered) - 1, scatter[is_covered], size)
    return chunk


def _paint(chunk: pygame.Surface, layer: Any, tiles: Any, dice: Any, size: int) -> None:
    """`tiles` holds a row and a column for each number in `dice`."""
    drawings = [sprite("tiles", name, 2 * size) for name in layer["drawings"]]
    choices = dice % layer.get("one_in", len(drawings))
    strays = layer.get("stray", 0) * (dice[:, None] % (11, 13) / (5, 6) - 1)
    corners = tiles[:, ::-1] * size + np.rint(strays * size).astype(int) - size // 2
    for choice, corner in zip(choices.tolist(), corners.tolist(), strict=True):
        if choice < len(drawings):
            chunk.blit(drawings[choice], corner)


def _fog_chunk(tiles: bytes, size: int) -> pygame.Surface:
    return _blended(SHADES.take(np.frombuffer(tiles, np.uint8).reshape(SPAN, SPAN), axis=0), size)


def _blended(colours: NDArray[np.uint8], size: int) -> pygame.Surface:
    """A chunk that has each tile's colour at its centre, and shades evenly in between."""
    samples = new_surface((CHUNK + 2, CHUNK + 2))
    pygame.surfarray.blit_array(samples, colours[1:-1, 1:-1].swapaxes(0, 1))
    smooth = pygame.transform.smoothscale(samples, ((CHUNK + 1) * size,) * 2)
    return smooth.subsurface(size // 2, size // 2, CHUNK * size, CHUNK * size)


@functools.cache
def _lawn() -> NDArray[np.uint8]:
    """The colour of the grass by [y, x], in soft patches."""
    frequencies = np.hypot(*np.meshgrid(*[np.fft.fftfreq(PERIOD)] * 2))
    noise = np.fft.ifft2(np.fft.fft2(_SCATTER) * np.exp(-((frequencies / 0.1) ** 2))).real
    share = ((noise - noise.min()) / np.ptp(noise))[..., None]
    return ((1 - share) * LAWN_COLOURS[0] + share * LAWN_COLOURS[1]).astype(np.uint8)
