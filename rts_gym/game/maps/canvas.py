"""Brushes for a map in the making. Each stroke also paints its mirror image.

A point is a complex number, in tiles from the map's centre: `-point` is its mirror image,
`abs(a - b)` a distance, and multiplying by `turn(degrees)` a rotation.
"""

import math
from typing import Annotated

import numpy as np

from rts_gym.compiled import I64, Matrix, Vector, kernel, record
from rts_gym.compiled.random import Generator, random_below
from rts_gym.game.terrain import MAX_SIDE, Terrain

type Point = complex

_REACHED = 128  # a spare bit of a tile, set during a flood fill


@record
class Canvas:
    side: I64
    generator: Generator
    terrain: Annotated[Matrix[np.uint8], (MAX_SIDE, MAX_SIDE)]
    noise: Annotated[Matrix[np.float32], (MAX_SIDE, MAX_SIDE)]  # smooth, -1 to 1
    # 1 at the top left of each 3x3 of grass, shifted by 2 so that no look-up is out of bounds
    roomy: Annotated[Matrix[np.uint8], (MAX_SIDE + 2, MAX_SIDE + 2)]
    waiting: Annotated[Vector[np.int16], MAX_SIDE * MAX_SIDE]  # the flood fill's stack


@kernel
def uniform(canvas: Canvas, low: float, high: float) -> float:
    return low + (high - low) * random_below(canvas.generator, 1 << 24) / (1 << 24)


@kernel
def either_sign(canvas: Canvas) -> int:
    return 2 * random_below(canvas.generator, 2) - 1


@kernel
def random_point(canvas: Canvas, reach: float) -> Point:
    """A point of the square that extends `reach` from the centre."""
    return complex(uniform(canvas, -reach, reach), uniform(canvas, -reach, reach))


@kernel
def turn(degrees: float) -> Point:
    return complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))


@kernel
def reach_of(point: Point) -> float:
    """Half the side of the centred square whose outline holds the point."""
    return max(abs(point.real), abs(point.imag))


@kernel
def corner_of(canvas: Canvas, centre: Point, side: int) -> tuple[int, int]:
    """The top left tile of the square whose centre is nearest to `centre`."""
    shift = (canvas.side - side + 1) / 2
    return math.floor(centre.real + shift), math.floor(centre.imag + shift)


@kernel
def centre_of(canvas: Canvas, x: int, y: int, side: int) -> Point:
    shift = (canvas.side - side) / 2
    return complex(x - shift, y - shift)


@kernel
def paint_tile(canvas: Canvas, x: int, y: int, terrain: int) -> None:
    last = canvas.side - 1
    canvas.terrain[y, x] = canvas.terrain[last - y, last - x] = terrain


@kernel
def paint_square(canvas: Canvas, centre: Point, side: int, terrain: int) -> None:
    left, top = corner_of(canvas, centre, side)
    for y in range(max(top, 0), min(top + side, canvas.side)):
        for x in range(max(left, 0), min(left + side, canvas.side)):
            paint_tile(canvas, x, y, terrain)


@kernel
def _tiles_near(canvas: Canvas, coordinate: float, radius: float) -> tuple[int, int]:
    """The first and one past the last column, or row, whose middle is within the radius."""
    tile = coordinate + (canvas.side - 1) / 2
    return max(math.ceil(tile - radius), 0), min(math.floor(tile + radius) + 1, canvas.side)


@kernel
def paint_blob(canvas: Canvas, centre: Point, radius: float, fringe: float, terrain: int) -> None:
    """Paint a disc, and a ragged fringe of up to `fringe` tiles around it.

    Grass grows where the noise is low and all else where it is high, so that the outline of a
    clearing follows that of the forests.
    """
    sway = -fringe / 2 if terrain == Terrain.GRASS else fringe / 2
    left, right = _tiles_near(canvas, centre.real, radius + fringe)
    top, bottom = _tiles_near(canvas, centre.imag, radius + fringe)
    corner = centre_of(canvas, 0, 0, 1)
    for y in range(top, bottom):
        for x in range(left, right):
            offset = corner + complex(x, y) - centre
            limit = radius + fringe / 2 + sway * canvas.noise[y, x]
            if offset.real * offset.real + offset.imag * offset.imag <= limit * limit:
                paint_tile(canvas, x, y, terrain)


@kernel
def paint_path(canvas: Canvas, start: Point, end: Point, radius: float, terrain: int) -> None:
    """Paint a slightly winding band. With a radius of 2.5 it is nowhere under three tiles wide."""
    swerve = (end - start) * 1j * uniform(canvas, -0.6, 0.6)
    steps = int(abs(end - start) / 1.5) + 1
    for step in range(steps + 1):
        along = step / steps
        point = start + (end - start) * along + swerve * (along * (1 - along) * (1 - 2 * along))
        paint_blob(canvas, point, radius, 0.0, terrain)


@kernel
def _add_bump(canvas: Canvas, centre: Point, radius: float, height: float) -> None:
    left, right = _tiles_near(canvas, centre.real, radius)
    top, bottom = _tiles_near(canvas, centre.imag, radius)
    scale, corner = 1 / (radius * radius), centre_of(canvas, 0, 0, 1)
    for y in range(top, bottom):
        for x in range(left, right):
            offset = corner + complex(x, y) - centre
            nearness = max(1 - (offset.real * offset.real + offset.imag * offset.imag) * scale, 0.0)
            canvas.noise[y, x] += height * nearness * nearness


@kernel
def _scatter_bumps(canvas: Canvas, radius: float, height: float) -> None:
    for bump in range(int(canvas.side * canvas.side / (3 * radius * radius))):
        sign = 1 if bump % 2 else -1
        _add_bump(canvas, random_point(canvas, canvas.side / 2), radius, sign * height)


@kernel
def make_noise(canvas: Canvas) -> None:
    """Fill `canvas.noise` with point-symmetric hills and hollows, some broad and some small."""
    _scatter_bumps(canvas, 11.0, 0.9)
    _scatter_bumps(canvas, 4.5, 0.55)
    last = canvas.side - 1
    for y in range(last // 2 + 1):
        for x in range(y + 1 if 2 * y == last else canvas.side):  # one tile of each mirrored pair
            both = canvas.noise[y, x] + canvas.noise[last - y, last - x]
            canvas.noise[y, x] = canvas.noise[last - y, last - x] = min(max(both, -1.0), 1.0)


@kernel
def close_alleys(canvas: Canvas) -> None:
    """Grow trees on the grass that belongs to no 3x3 of grass, where armies would only jam."""
    for y in range(canvas.side - 2):
        for x in range(canvas.side - 2):
            canvas.roomy[y + 2, x + 2] = _count_in_3x3(canvas.terrain, x, y, Terrain.GRASS) == 9
    for y in range((canvas.side + 1) // 2):
        for x in range(canvas.side):
            if canvas.terrain[y, x] == Terrain.GRASS and not _count_in_3x3(canvas.roomy, x, y, 1):
                paint_tile(canvas, x, y, Terrain.FOREST)


@kernel
def _count_in_3x3(grid: Matrix[np.uint8], left: int, top: int, value: int) -> int:
    count = 0
    for down in range(3):
        for across in range(3):
            count += grid[top + down, left + across] == value
    return count


@kernel
def _flood(canvas: Canvas, start: Point, terrain: int) -> None:
    """Mark the terrain that joins `start` or its mirror image, a run of tiles at a time."""
    x, y = corner_of(canvas, start, 1)
    canvas.waiting[0] = y * MAX_SIDE + x
    count = 1
    while count:
        count -= 1
        y, left = divmod(int(canvas.waiting[count]), MAX_SIDE)
        if canvas.terrain[y, left] != terrain:
            continue
        while left > 0 and canvas.terrain[y, left - 1] == terrain:
            left -= 1
        right = left
        while right < canvas.side and canvas.terrain[y, right] == terrain:
            paint_tile(canvas, right, y, terrain | _REACHED)
            right += 1
        for row in range(y - 1, y + 2, 2):
            if 0 <= row < canvas.side:
                count = _push_runs(canvas, count, row, left, right, terrain)


@kernel
def _push_runs(canvas: Canvas, count: int, y: int, left: int, right: int, terrain: int) -> int:
    """Stack a tile of each run of the terrain in part of a row; return the stack's new height."""
    for x in range(left, right):
        if canvas.terrain[y, x] == terrain and (x == left or canvas.terrain[y, x - 1] != terrain):
            canvas.waiting[count] = y * MAX_SIDE + x
            count += 1
    return count


@kernel
def fill_pockets(canvas: Canvas, start: Point, terrain: int, filling: int) -> None:
    """Replace the terrain wherever it is cut off from both `start` and its mirror image."""
    _flood(canvas, start, terrain)
    for y in range(canvas.side):
        for x in range(canvas.side):
            tile = canvas.terrain[y, x]
            canvas.terrain[y, x] = filling if tile == terrain else tile & ~_REACHED
