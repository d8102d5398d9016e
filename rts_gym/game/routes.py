"""Planning a unit's route: which kind of search a trip needs, and how to get past a crowd."""

import numpy as np

from rts_gym.compiled import Vector, kernel
from rts_gym.compiled.bits import members
from rts_gym.game.fields import (
    UNREACHED,
    cost_near,
    downhill,
    known_field,
    least_used_field,
    lowest_ahead,
    refill,
)
from rts_gym.game.grid import (
    NOWHERE,
    STEP_OFFSETS,
    STEP_X,
    STEP_Y,
    STRAIGHT,
    can_step,
    nearest_tile,
    open_steps,
    x_of,
    y_of,
)
from rts_gym.game.lookup import in_reach, is_free, owner_of
from rts_gym.game.search import Haste, close_route, direct_route, search_route
from rts_gym.game.state import NOBODY, ROUTE_STEPS, SEARCH_BUDGET, Game, Order, Unit
from rts_gym.rules.tables import Domain

LOCAL_TILES = 18  # a nearer goal is searched for, and a further one has a field
SHARED_FIELD_COST = 12 * STRAIGHT  # goals this near each other share a field
BARRIER_TICKS = 600  # how long a field is believed when it says that no way leads nearer
CHASE_BUDGET = 60  # a foe that takes a longer search is not worth chasing
DETOUR_STEPS, DETOUR_BUDGET = 4, 8  # at the first attempt: most crowds are small, or soon gone
BYPASS_STEPS, BYPASS_BUDGET = 8, 60
OBSTACLE_TILES = 3  # from the middle of the largest building to the ground beside it


@kernel
def _follow(game: Game, unit: Unit, costs: Vector[np.int16], floor: int) -> bool:
    """Make the route go down the costs to `floor`, as far as the ground and its length allow."""
    tile, steps = unit.tile, 0
    while steps < ROUTE_STEPS and costs[tile] > floor:
        tile = downhill(owner_of(game, unit), costs, tile, unit.domain)
        if tile == NOWHERE:
            break
        steps += 1
        unit.route[ROUTE_STEPS - steps] = tile
    close_route(unit, steps)
    return steps > 0


@kernel
def _bypass(game: Game, unit: Unit, road: Vector[np.int16]) -> bool:
    """Go round the buildings that stand on a road, to a tile further along it."""
    aim = lowest_ahead(owner_of(game, unit), road, unit.tile, BYPASS_STEPS)
    is_found = search_route(game, unit, aim, 1, OBSTACLE_TILES, BYPASS_BUDGET, Haste.GREEDY)
    unit.needs_field = not (is_found and road[unit.route[0]] < road[unit.tile])
    return not unit.needs_field


@kernel
def _plan_by_road(game: Game, unit: Unit, goal: int) -> bool:
    """Most long trips end near a first hall. A road is the way there over the empty map."""
    for turn in range(2):
        road = game.players[unit.seat ^ turn].from_home
        floor = cost_near(road, goal) + SHARED_FIELD_COST
        if floor <= 2 * SHARED_FIELD_COST and floor < road[unit.tile] < UNREACHED:
            return _follow(game, unit, road, floor) or _bypass(game, unit, road)
    return False


@kernel
def _plan_by_field(game: Game, unit: Unit, goal: int, tolerance: int) -> bool:
    player = owner_of(game, unit)
    known = known_field(player, unit, goal, tolerance)
    takes_roads = tolerance > 0 and unit.domain == Domain.LAND and not unit.needs_field
    if known < 0 and takes_roads and _plan_by_road(game, unit, goal):
        return True
    field = player.fields[known] if known >= 0 else least_used_field(player)
    field.used_at = game.tick
    if known >= 0:
        if _follow(game, unit, field.costs, 0):
            return True
        at_barrier = field.costs[unit.tile] <= field.barrier and field.goal == goal
        if at_barrier and game.tick < field.made_at + BARRIER_TICKS:
            return False
    refill(game, field, unit, goal)  # there was none, or the ground has changed
    return _follow(game, unit, field.costs, 0)


@kernel
def _plan_by_search(game: Game, unit: Unit, goal: int, side: int, reach: int) -> bool:
    """No search reaches a spot inside an obstacle: it goes nearby, and a field does the rest."""
    if reach == 0 and owner_of(game, unit).chart[goal] & unit.domain == 0:
        reach = OBSTACLE_TILES
        # For good, as the field may lead out of this reach again, and the unit would go to and fro.
        unit.needs_field |= in_reach(unit, goal, side, reach)
        if unit.needs_field:
            return False
    return search_route(game, unit, goal, side, reach, SEARCH_BUDGET, Haste.EXACT)


@kernel
def plan_route(game: Game, unit: Unit, goal: int, side: int, reach: int) -> bool:
    """Give the unit a route to within `reach` of a square, or the first part of one."""
    unit.route_goal, unit.steps_left = goal, 0
    is_local = in_reach(unit, goal, side, LOCAL_TILES)
    if is_local and direct_route(game, unit, goal, side, reach):
        return True
    if unit.foe != NOBODY:
        return search_route(game, unit, goal, side, reach, CHASE_BUDGET, Haste.GREEDY)
    if is_local and _plan_by_search(game, unit, goal, side, reach):
        return True
    tolerance = 0 if is_local else SHARED_FIELD_COST
    return _plan_by_field(game, unit, nearest_tile(goal, side, unit.tile), tolerance)


@kernel
def _sidestep(game: Game, unit: Unit) -> bool:
    """Swap the route's next tile for a free one that also leads to the tile after it."""
    player, after = owner_of(game, unit), unit.route[unit.steps_left - 2]
    steps = open_steps(player.chart, unit.tile, unit.domain, player.facing)
    for step in members(steps):
        tile = unit.tile + STEP_OFFSETS[step] * player.facing
        across, down = x_of(after) - x_of(tile), y_of(after) - y_of(tile)
        is_beside = max(abs(across), abs(down)) == 1 and is_free(game, tile, unit.domain)
        if is_beside and can_step(player.chart, tile, across, down, unit.domain):
            unit.route[unit.steps_left - 1] = tile
            return True
    return False


@kernel
def _is_hemmed_in(game: Game, unit: Unit) -> bool:
    """Whether every tile ahead of the unit and to its sides is taken or closed."""
    ahead, chart = unit.route[unit.steps_left - 1], owner_of(game, unit).chart
    across, down = x_of(ahead) - x_of(unit.tile), y_of(ahead) - y_of(unit.tile)
    has_room = False
    for step in range(8):
        tile = unit.tile + STEP_OFFSETS[step]
        is_open = is_free(game, tile, unit.domain) & (chart[tile] & unit.domain != 0)
        has_room |= is_open & (STEP_X[step] * across + STEP_Y[step] * down >= 0)
    return not has_room


@kernel
def plan_detour(game: Game, unit: Unit, goal: int, side: int, reach: int) -> None:
    """Look for a way past the crowd. The old route stands if that fails."""
    if unit.steps_left > 1 and _sidestep(game, unit):
        return
    if unit.foe != NOBODY or unit.order == Order.ATTACK:
        search_route(game, unit, goal, side, reach, CHASE_BUDGET, Haste.GREEDY)
    elif not _is_hemmed_in(game, unit):
        ahead, budget = DETOUR_STEPS * min(unit.stuck, 2), DETOUR_BUDGET * unit.stuck
        if unit.steps_left > ahead:
            goal, side, reach = unit.route[unit.steps_left - ahead], 1, 1
        search_route(game, unit, goal, side, reach, budget, Haste.GREEDY)
