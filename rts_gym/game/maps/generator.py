"""Paint a point-symmetric map from a seed.

Nothing is painted and then rejected. Later strokes cover earlier ones, so the order of the
strokes is what guarantees the routes and the room to build.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rts_gym.compiled import Matrix, entry, kernel, new_records
from rts_gym.game.maps.canvas import (
    Canvas,
    Point,
    centre_of,
    close_alleys,
    corner_of,
    fill_pockets,
    make_noise,
    paint_blob,
    paint_path,
    paint_square,
    paint_tile,
    random_point,
    reach_of,
    turn,
    uniform,
)
from rts_gym.game.maps.layout import (
    ANY,
    HOME_FOREST_RADIUS,
    PASS_LENGTH,
    Layout,
    Recipe,
    height_over_ridge,
    lay_out,
    ridge_point,
)
from rts_gym.game.maps.spec import MapSpec
from rts_gym.game.terrain import MINE_SIDE, START_SIDE, GameMap, Terrain

_ROAD_RADIUS = 2.5
_CLEARING_RADIUS = 17.0
_FOREST_GAP = 4  # the least between a first hall and a tree
_SHORE_GAP = 2  # between a first hall and its bay, so that every ship has the range


def recipe_for(spec: MapSpec) -> Any:
    """The spec as an array of one `Recipe`."""
    settings = spec.model_dump() | {"side": spec.size, "land_side": spec.land_side}
    recipes = new_records(Recipe, 1)
    for field in recipes.dtype.names:
        recipes[field] = ANY if settings[field] is None else settings[field]
    return recipes


def generate(spec: MapSpec, recipes: Any, seed: int) -> GameMap:
    """The map of this seed. `recipes` is `recipe_for(spec)`, made once for all seeds."""
    terrain = np.empty((spec.size, spec.size), np.uint8)
    starts = np.empty((2, 2), np.int64)
    mines = np.empty((2 * spec.mines, 3), np.int64)
    scratch = new_records(Canvas, 1), new_records(Layout, 1)
    mine_count = _generate(recipes, seed, *scratch, terrain, starts, mines)
    return GameMap(terrain, starts, mines[:mine_count])


@entry
def _generate(
    recipes: Sequence[Recipe],
    seed: int,
    canvases: Sequence[Canvas],
    layouts: Sequence[Layout],
    terrain: Matrix[np.uint8],
    starts: Matrix[np.int64],
    mines: Matrix[np.int64],
) -> int:
    """Fill the last three arrays, given a zeroed canvas and layout. Returns the number of mines."""
    recipe, canvas, layout = recipes[0], canvases[0], layouts[0]
    canvas.side = recipe.side
    canvas.generator.state = seed
    lay_out(layout, canvas, recipe)
    _paint(canvas, layout, recipe)
    for y in range(canvas.side):
        for x in range(canvas.side):
            terrain[y, x] = canvas.terrain[y, x]
    for seat in range(2):
        mirror = 1 - 2 * seat
        starts[seat, 0], starts[seat, 1] = corner_of(canvas, mirror * layout.hall, START_SIDE)
        for index in range(layout.mine_count):
            mine = mines[2 * index + seat]
            mine[0], mine[1] = corner_of(canvas, mirror * layout.mines[index], MINE_SIDE)
            mine[2] = recipe.expansion_gold if index else recipe.home_gold
    return 2 * layout.mine_count


@kernel
def _paint(canvas: Canvas, layout: Layout, recipe: Recipe) -> None:
    make_noise(canvas)
    _paint_wilderness(canvas)
    _paint_clearings(canvas, layout)
    if layout.ridge.pass_count:
        _paint_ridge(canvas, layout)
    if recipe.sea:
        _paint_sea(canvas, layout, recipe)
    _paint_roads(canvas, layout)
    _paint_sites(canvas, layout)
    if recipe.sea:
        fill_pockets(canvas, centre_of(canvas, 0, 0, 1), Terrain.WATER, Terrain.GRASS)
    close_alleys(canvas)
    for index in range(layout.mine_count):
        paint_square(canvas, layout.mines[index], MINE_SIDE, Terrain.MINE)
    fill_pockets(canvas, layout.hall, Terrain.GRASS, Terrain.FOREST)
    _turn_near_trees_to_rock(canvas, layout)


@kernel
def _turn_near_trees_to_rock(canvas: Canvas, layout: Layout) -> None:
    """Trees that filled a scrap of shore by the hall would give wood for no walk."""
    side = START_SIDE + 2 * _FOREST_GAP
    left, top = corner_of(canvas, layout.hall, side)
    for y in range(top, top + side):
        for x in range(left, left + side):
            if canvas.terrain[y, x] == Terrain.FOREST:
                paint_tile(canvas, x, y, Terrain.ROCK)


@kernel
def _paint_wilderness(canvas: Canvas) -> None:
    """Forests on the noise's hills, thicker towards the map's edge, and a few boulders."""
    tree_line = uniform(canvas, 0.1, 0.35)
    for y in range((canvas.side + 1) // 2):
        for x in range(canvas.side):
            from_edge = min(x, y, canvas.side - 1 - x)
            wooded = canvas.noise[y, x] + 0.1 * max(6 - from_edge, 0) > tree_line
            paint_tile(canvas, x, y, Terrain.FOREST if wooded else Terrain.GRASS)
    for _ in range(canvas.side * canvas.side // 2000):
        centre = random_point(canvas, canvas.side / 2)
        for _ in range(3):
            centre += 2 * turn(uniform(canvas, 0.0, 360.0))
            paint_blob(canvas, centre, 1.2, 1.2, Terrain.ROCK)


@kernel
def _paint_clearings(canvas: Canvas, layout: Layout) -> None:
    paint_blob(canvas, layout.hall + 3 * layout.front, _CLEARING_RADIUS, 5.0, Terrain.GRASS)
    for index in range(1, layout.mine_count):
        centre = (layout.mines[index] + layout.halls[index]) * 0.5
        paint_blob(canvas, centre, 7.5, 3.0, Terrain.GRASS)
    paint_blob(canvas, layout.forest, HOME_FOREST_RADIUS, 3.0, Terrain.FOREST)
    paint_blob(canvas, layout.hall, START_SIDE / 2 + _FOREST_GAP + 1, 0.0, Terrain.GRASS)
    paint_square(canvas, layout.hall, START_SIDE + 2 * _FOREST_GAP, Terrain.GRASS)


@kernel
def _paint_ridge(canvas: Canvas, layout: Layout) -> None:
    half_diagonal = int(canvas.side * 0.75)
    for aside in range(-half_diagonal if layout.ridge.offset else 0, half_diagonal, 2):
        crest = ridge_point(layout, aside, uniform(canvas, -0.7, 0.7))
        paint_blob(canvas, crest, uniform(canvas, 1.8, 2.4), 1.2, Terrain.ROCK)


@kernel
def _paint_sea(canvas: Canvas, layout: Layout, recipe: Recipe) -> None:
    """Make the land an island with rounded corners, and cut a bay up to the back of each hall."""
    half, rounding = recipe.land_side / 2, 14.0
    for y in range((canvas.side + 1) // 2):
        for x in range(canvas.side):
            point = centre_of(canvas, x, y, 1)
            out_x = max(abs(point.real) - half + rounding, 0.0)
            out_y = max(abs(point.imag) - half + rounding, 0.0)
            shore = rounding + 0.5 + 2.8 * canvas.noise[y, x]
            if out_x * out_x + out_y * out_y > shore * shore:
                paint_tile(canvas, x, y, Terrain.WATER)
    back = layout.front * -turn(uniform(canvas, -15.0, 15.0))
    point, radius = layout.hall + 6 * back, 2.5
    while reach_of(point) < half + 3:
        paint_blob(canvas, point, radius, 1.5, Terrain.WATER)
        point += 2 * back
        radius = min(radius + 0.6, 5.5)
    paint_square(canvas, layout.hall, START_SIDE + 2 * _SHORE_GAP, Terrain.GRASS)


@kernel
def _paint_roads(canvas: Canvas, layout: Layout) -> None:
    """Join the hall to the centre through every pass, and each expansion to those roads."""
    ridge = layout.ridge
    gate = layout.hall + 9 * layout.front  # roads fork only here, clear of the home forest
    _paint_road(canvas, layout.hall, gate)
    if not ridge.pass_count:
        _paint_road(canvas, gate, 0j)
    for index in range(ridge.pass_count):
        inner = ridge_point(layout, ridge.passes[index], PASS_LENGTH)
        outer = ridge_point(layout, ridge.passes[index], -PASS_LENGTH)
        _paint_road(canvas, gate, inner)
        _paint_road(canvas, inner, outer)
        if ridge.offset:
            _paint_road(canvas, outer, 0j)
    for index in range(1, layout.mine_count):
        hall = layout.halls[index]
        _paint_road(canvas, hall, _nearest_junction(layout, hall))


@kernel
def _paint_road(canvas: Canvas, start: Point, end: Point) -> None:
    paint_path(canvas, start, end, _ROAD_RADIUS + uniform(canvas, 0.0, 0.8), Terrain.GRASS)


@kernel
def _nearest_junction(layout: Layout, point: Point) -> Point:
    """The nearest end of a pass on the point's side of the ridge; without a ridge, the centre."""
    side = PASS_LENGTH if height_over_ridge(layout, point) > 0 else -PASS_LENGTH
    nearest = 0j
    for index in range(layout.ridge.pass_count):
        junction = ridge_point(layout, layout.ridge.passes[index], side)
        if index == 0 or abs(junction - point) < abs(nearest - point):
            nearest = junction
    return nearest


@kernel
def _paint_sites(canvas: Canvas, layout: Layout) -> None:
    """Give each mine a yard, so that it blocks no road, and join it to its hall's place."""
    for index in range(layout.mine_count):
        hall, mine = layout.halls[index], layout.mines[index]
        paint_square(canvas, hall, START_SIDE + 2, Terrain.GRASS)
        paint_square(canvas, mine, MINE_SIDE + 2, Terrain.GRASS)
        paint_blob(canvas, mine, 4.3, 0.0, Terrain.GRASS)
        paint_path(canvas, hall, mine, _ROAD_RADIUS, Terrain.GRASS)
