"""Decide where a generated map's bases, ridges, passes and mines go, before anything is painted.

Only seat 0's share is laid out; the brushes supply its mirror image.
"""

import math
from typing import Annotated

import numpy as np

from rts_gym.compiled import I64, Vector, kernel, record
from rts_gym.compiled.random import random_below
from rts_gym.game.maps.canvas import (
    Canvas,
    Point,
    centre_of,
    corner_of,
    either_sign,
    random_point,
    reach_of,
    turn,
    uniform,
)
from rts_gym.game.maps.spec import BASE_MARGIN, MAX_CHOKES, MINE_GAP
from rts_gym.game.terrain import MAX_MINES, MINE_SIDE, START_SIDE

ANY = -1  # a setting that is left to the seed
HOME_FOREST_RADIUS = 10.0
PASS_LENGTH = 5.0  # from a ridge's crest to either end of a pass

_BASE_ROOM = 24.0  # from a hall to a ridge of its own
_SITE_MARGIN = 8.0  # from the middle of an expansion to the edge of the land
_SITE_SPACING = 15.0  # between expansions; any closer and a mine could take a hall's place
_SITE_TRIES = 1000
_LAYOUT_TRIES = 100


@record
class Recipe:
    """A `MapSpec`, for compiled code."""

    side: I64
    land_side: I64
    base_distance: I64  # or ANY
    chokes: I64  # or ANY
    mines: I64
    sea: bool
    home_gold: I64
    expansion_gold: I64


@record
class Ridge:
    """A curve across the line between the bases. Through the centre, it is its own mirror image."""

    offset: float  # from the centre towards the hall; 0 or else there are two ridges
    bend: float  # of its ends towards the hall
    sway: float  # the height of its waves
    frequency: float  # of the waves, in radians a tile
    pass_count: I64
    passes: Annotated[Vector[np.float64], MAX_CHOKES]  # each one's distance to the side


@record
class Layout:
    hall: Point
    front: Point  # a unit step from the hall towards the enemy
    forest: Point  # the centre of the one at home
    ridge: Ridge
    mine_count: I64
    mines: Annotated[Vector[np.complex128], MAX_MINES // 2]  # the first is at home
    halls: Annotated[Vector[np.complex128], MAX_MINES // 2]  # the place for a hall at each mine


@kernel
def lay_out(layout: Layout, canvas: Canvas, recipe: Recipe) -> None:
    """Start afresh, a bounded number of times, while there is no room for all the mines."""
    for _ in range(_LAYOUT_TRIES):
        _try_layout(layout, canvas, recipe)
        if layout.mine_count == recipe.mines:
            break


@kernel
def _try_layout(layout: Layout, canvas: Canvas, recipe: Recipe) -> None:
    layout.mine_count = 0
    layout.hall = _pick_hall(canvas, recipe)
    layout.front = layout.hall * (-1 / abs(layout.hall))
    _place_home_resources(layout, canvas, recipe)
    _shape_ridge(layout, canvas)
    _place_passes(layout.ridge, canvas, recipe)
    for _ in range(recipe.mines - 1):
        _add_expansion(layout, canvas, recipe)


@kernel
def _snap(canvas: Canvas, centre: Point, side: int) -> Point:
    x, y = corner_of(canvas, centre, side)
    return centre_of(canvas, x, y, side)


@kernel
def _pick_hall(canvas: Canvas, recipe: Recipe) -> Point:
    """A point near any edge of the land, moved inwards if the bases are to be closer."""
    reach = recipe.land_side / 2 - BASE_MARGIN
    radius = recipe.base_distance / 2
    least_along = math.sqrt(radius * radius - reach * reach) if radius > reach else 0.0
    stays_on_shore = recipe.sea and recipe.base_distance != ANY
    along = least_along if stays_on_shore else uniform(canvas, least_along, reach)
    hall = complex(reach, either_sign(canvas) * along)
    if recipe.base_distance != ANY:
        hall *= radius / abs(hall)
    return _snap(canvas, hall * turn(90.0 * random_below(canvas.generator, 4)), START_SIDE)


@kernel
def _step_out(direction: Point, reach: float) -> Point:
    """Where a ray leaves the square that extends `reach` from its start."""
    return direction * (reach / reach_of(direction))


@kernel
def _add_mine(layout: Layout, canvas: Canvas, hall: Point, direction: Point, gap: int) -> None:
    mine = hall + _step_out(direction, (START_SIDE + MINE_SIDE) / 2 + gap)
    layout.halls[layout.mine_count] = hall
    layout.mines[layout.mine_count] = _snap(canvas, mine, MINE_SIDE)
    layout.mine_count += 1


@kernel
def _place_home_resources(layout: Layout, canvas: Canvas, recipe: Recipe) -> None:
    """The forest goes on one hand and the mine on the other. On an island the bay lies behind."""
    hand = either_sign(canvas)
    forest_edge = START_SIDE / 2 + uniform(canvas, 4.0, 8.0)
    for degrees in range(int(uniform(canvas, 70.0, 110.0 if recipe.sea else 170.0)), 50, -5):
        direction = layout.front * turn(hand * degrees)
        offset = _step_out(direction, forest_edge) + direction * HOME_FOREST_RADIUS
        layout.forest = layout.hall + offset
        if reach_of(layout.forest) < recipe.land_side / 2 - 6:  # most of it is on the land
            break
    mine_degrees = uniform(canvas, 25.0, 95.0 if recipe.sea else 255.0 - degrees)
    direction = layout.front * turn(-hand * min(mine_degrees, 180.0))
    _add_mine(layout, canvas, layout.hall, direction, MINE_GAP + random_below(canvas.generator, 3))


@kernel
def _shape_ridge(layout: Layout, canvas: Canvas) -> None:
    """One ridge through the centre or, in some maps that have the room, one before each base."""
    ridge = layout.ridge
    room = abs(layout.hall) - _BASE_ROOM
    ridge.frequency = uniform(canvas, 0.07, 0.14)
    ridge.sway = either_sign(canvas) * uniform(canvas, 1.5, min(max(room, 2.0), 5.0))
    ridge.offset = ridge.bend = 0.0
    if room > 12 and random_below(canvas.generator, 3) > 0:
        ridge.offset = uniform(canvas, 12.0, room)
        ridge.bend = uniform(canvas, 0.002, 0.009)
        ridge.sway /= 2


@kernel
def _place_passes(ridge: Ridge, canvas: Canvas, recipe: Recipe) -> None:
    count = 1 + random_below(canvas.generator, 3) if recipe.chokes == ANY else recipe.chokes
    spread = recipe.land_side * uniform(canvas, 0.08 + 0.04 * count, 0.27)
    shift = uniform(canvas, -0.05, 0.05) * recipe.land_side if ridge.offset else 0.0
    ridge.pass_count = count
    for index in range(count):
        ridge.passes[index] = shift + spread * (2 * index - (count - 1)) / max(count - 1, 1)


@kernel
def _crest(ridge: Ridge, aside: float) -> float:
    return (
        ridge.offset + ridge.bend * aside * aside + ridge.sway * math.sin(ridge.frequency * aside)
    )


@kernel
def ridge_point(layout: Layout, aside: float, homewards: float) -> Point:
    """The point `homewards` of the ridge's crest, `aside` from the line between the bases."""
    return -layout.front * complex(_crest(layout.ridge, aside) + homewards, aside)


@kernel
def height_over_ridge(layout: Layout, point: Point) -> float:
    """How far the point is from the ridge: positive on the hall's side."""
    turned = point * -layout.front.conjugate()
    return turned.real - _crest(layout.ridge, turned.imag)


@kernel
def _elbow_room(layout: Layout, site: Point) -> float:
    """The distance to the nearest other site, less allowances for a base and for the ridges."""
    room = min(2 * abs(site), abs(site - layout.hall) - 9, abs(site - layout.forest) - 1)
    room = min(room, abs(site + layout.hall) - 9, abs(site + layout.forest) - 1)
    for index in range(1, layout.mine_count):
        other = (layout.mines[index] + layout.halls[index]) * 0.5
        room = min(room, abs(site - other), abs(site + other))
    if layout.ridge.pass_count:
        to_ridge = min(abs(height_over_ridge(layout, site)), abs(height_over_ridge(layout, -site)))
        room = min(room, max(2 * to_ridge - 2, _SITE_SPACING))
    return room


@kernel
def _add_expansion(layout: Layout, canvas: Canvas, recipe: Recipe) -> None:
    """Take the roomiest of some random sites, trying more of them while all are cramped."""
    best, most_room = 0j, 0.0
    for tries in range(_SITE_TRIES):
        site = random_point(canvas, recipe.land_side / 2 - _SITE_MARGIN)
        room = _elbow_room(layout, site)
        if room > most_room:
            best, most_room = site, room
        if most_room > _SITE_SPACING + 16 - tries / 4 and most_room >= _SITE_SPACING:
            break
    if most_room >= _SITE_SPACING:
        if height_over_ridge(layout, -best) > height_over_ridge(layout, best):
            best = -best
        direction = turn(uniform(canvas, 0.0, 360.0))
        hall = _snap(canvas, best - _step_out(direction, 3.5), START_SIDE)
        _add_mine(layout, canvas, hall, direction, MINE_GAP)
