"""Tiles and distances.

A tile is one integer: its place in a flat array with a border of EDGE, so that a neighbour is an
addition away and never out of range. A square is its top left tile and its side. Wherever a choice
could depend on direction, offsets are multiplied by the player's `facing` (1 or -1), so that the
two seats play as mirror images.
"""

import numpy as np

from rts_gym.compiled import Vector, kernel
from rts_gym.game.terrain import MAX_SIDE

STRIDE = MAX_SIDE + 2
TILES = STRIDE * STRIDE
NOWHERE = 0  # a border tile
STRAIGHT, DIAGONAL = 5, 7  # the costs of steps in path searches
# The straight steps first.
STEP_X = np.array([1, 0, -1, 0, 1, -1, -1, 1])
STEP_Y = np.array([0, 1, 0, -1, 1, 1, -1, -1])
STEP_OFFSETS = STEP_X + STEP_Y * STRIDE
STEP_COSTS = np.where(STEP_X * STEP_Y == 0, STRAIGHT, DIAGONAL)
SIDES = STEP_OFFSETS[:4].copy()


def tile_at(x: int, y: int) -> int:
    return (y + 1) * STRIDE + x + 1


def x_of(tile: int) -> int:
    return (tile & 0x7FFF) % STRIDE - 1  # the mask tells the compiler that tiles are not negative


def y_of(tile: int) -> int:
    return (tile & 0x7FFF) // STRIDE - 1


# These three serve Python as well, and there they work on arrays too.
for _function in (tile_at, x_of, y_of):
    kernel(_function)


@kernel
def axis_gap(start: int, side: int, other_start: int, other_side: int) -> int:
    return max(0, other_start - (start + side - 1), start - (other_start + other_side - 1))


@kernel
def squared_gap(tile: int, side: int, other: int, other_side: int) -> int:
    """The squared distance between the nearest tiles of two squares."""
    across = axis_gap(x_of(tile), side, x_of(other), other_side)
    down = axis_gap(y_of(tile), side, y_of(other), other_side)
    return across * across + down * down


@kernel
def gap(tile: int, side: int, other: int, other_side: int) -> int:
    """The game's distance, rounded down: diagonal neighbours are at 1."""
    return int(np.sqrt(np.float32(squared_gap(tile, side, other, other_side))))


@kernel
def near(tile: int, other: int, distance: int) -> bool:
    return squared_gap(tile, 1, other, 1) < (distance + 1) * (distance + 1)


@kernel
def nearest_tile(square: int, side: int, to: int) -> int:
    x, y = x_of(square), y_of(square)
    return tile_at(min(max(x_of(to), x), x + side - 1), min(max(y_of(to), y), y + side - 1))


@kernel
def square_tile(square: int, side: int, number: int, facing: int) -> int:
    """A square's tiles, numbered row by row from the corner that `facing` makes the first."""
    if facing < 0:
        number = side * side - 1 - number
    return square + number // side * STRIDE + number % side


@kernel
def centre_of(square: int, side: int, facing: int) -> int:
    return square + (STRIDE + 1) * (side // 2 if facing > 0 else (side - 1) // 2)


@kernel
def can_step(terrain: Vector[np.int8], tile: int, across: int, down: int, domain: int) -> bool:
    """Whether the ground allows a step. A diagonal one cuts no corner."""
    beside = terrain[tile + across] & terrain[tile + down * STRIDE]
    return beside & terrain[tile + across + down * STRIDE] & domain != 0


@kernel
def open_steps(terrain: Vector[np.int8], tile: int, domain: int, facing: int) -> int:
    """A bit for each of the eight steps, as seen with that facing, that the ground allows."""
    steps = 0
    for side in range(4):
        first, second = SIDES[side] * facing, SIDES[(side + 1) & 3] * facing
        straight = terrain[tile + first] & domain
        diagonal = straight & terrain[tile + second] & terrain[tile + first + second]
        steps |= (straight != 0) << side | (diagonal != 0) << (side + 4)
    return steps
