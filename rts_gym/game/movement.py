"""Walking: planning a route, taking its next step, and getting past whoever is in the way."""

from enum import IntEnum

import numpy as np

from rts_gym.compiled import Vector, kernel
from rts_gym.game.board import lowest_bit, move_to, put_on_map, take_off_map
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
    STRIDE,
    can_step,
    near,
    nearest_tile,
    open_steps,
    squared_gap,
    x_of,
    y_of,
)
from rts_gym.game.lookup import in_reach, is_free, kind_of, occupant, owner_of
from rts_gym.game.schedule import keep_busy, wake_in
from rts_gym.game.search import close_route, direct_route, search_route
from rts_gym.game.state import NOBODY, ROUTE_STEPS, SEARCH_BUDGET, Game, Order, Unit
from rts_gym.rules.tables import Domain, Role

LOCAL_TILES = 18  # a nearer goal is searched for, and a further one has a field
SHARED_FIELD_COST = 12 * STRAIGHT  # goals this near each other share a field
BARRIER_TICKS = 600  # how long a field is believed when it says that no way leads nearer
CHASE_BUDGET = 60  # a foe that takes a longer search is not worth leaving the road for
DETOUR_STEPS, DETOUR_BUDGET = 4, 8  # at the first attempt: most crowds are small, or soon gone
OBSTACLE_TILES = 3  # from the middle of the largest building to the ground beside it
CROWD_TILES = 8
WAIT_TICKS = 15
PUSH_AFTER = 3  # failed attempts, before a unit displaces a busy friend
GIVE_UP_AFTER = 12


class Progress(IntEnum):
    ARRIVED = 0
    UNDER_WAY = 1  # and the unit's next turn is scheduled
    NO_WAY = 2


@kernel
def _spend_step(game: Game, unit: Unit, origin: int) -> None:
    ticks = kind_of(game, unit).step_ticks
    is_straight = abs(unit.tile - origin) == 1 or abs(unit.tile - origin) == STRIDE
    keep_busy(game, unit, ticks if is_straight else (ticks * 1414 + 500) // 1000)
    unit.stuck = unit.swing_ends_at = 0
    on_route = unit.steps_left > 0 and unit.route[unit.steps_left - 1] == unit.tile
    unit.steps_left = unit.steps_left - 1 if on_route else 0


@kernel
def _step(game: Game, unit: Unit, tile: int) -> None:
    origin = unit.tile
    move_to(game, unit, tile)
    _spend_step(game, unit, origin)


@kernel
def _swap(game: Game, unit: Unit, friend: Unit) -> None:
    here, there = unit.tile, friend.tile
    take_off_map(game, friend)
    _step(game, unit, there)
    put_on_map(game, friend, here)
    _spend_step(game, friend, there)


@kernel
def step_away(game: Game, unit: Unit, threat: Unit) -> bool:
    """Step to the free tile that is furthest from a threat, if one is further than this."""
    if unit.role == Role.BUILDING:
        return False
    best, facing = NOWHERE, owner_of(game, unit).facing
    widest = squared_gap(unit.tile, 1, threat.tile, threat.side)
    for step in range(8):
        across, down = STEP_X[step] * facing, STEP_Y[step] * facing
        tile = unit.tile + across + down * STRIDE
        if can_step(game.terrain, unit.tile, across, down, unit.domain):
            width = squared_gap(tile, 1, threat.tile, threat.side)
            if width > widest and is_free(game, tile, unit.domain):
                best, widest = tile, width
    if best != NOWHERE:
        _step(game, unit, best)
    return best != NOWHERE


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
def _plan_by_road(game: Game, unit: Unit, goal: int) -> bool:
    """Most long trips end near a first hall, whither the way over the empty map is known."""
    for base in game.players:
        costs = base.from_home
        floor = cost_near(costs, goal) + SHARED_FIELD_COST
        if floor <= 2 * SHARED_FIELD_COST and floor < costs[unit.tile] < UNREACHED:
            if _follow(game, unit, costs, floor):
                return True
            aim = lowest_ahead(owner_of(game, unit), costs, unit.tile, CROWD_TILES)
            unit.off_road = not search_route(game, unit, aim, 1, OBSTACLE_TILES, CHASE_BUDGET)
            return not unit.off_road
    return False


@kernel
def _plan_by_field(game: Game, unit: Unit, goal: int, tolerance: int) -> bool:
    player = owner_of(game, unit)
    known = known_field(player, unit, goal, tolerance)
    takes_roads = tolerance > 0 and unit.domain == Domain.LAND and not unit.off_road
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
    if in_reach(unit, goal, side, reach):
        return False
    return search_route(game, unit, goal, side, reach, SEARCH_BUDGET)


@kernel
def _plan(game: Game, unit: Unit, goal: int, side: int, reach: int) -> bool:
    unit.route_goal, unit.steps_left = goal, 0
    is_local = in_reach(unit, goal, side, LOCAL_TILES)
    if is_local and direct_route(game, unit, goal, side, reach):
        return True
    if unit.foe != NOBODY:
        return search_route(game, unit, goal, side, reach, CHASE_BUDGET)
    if is_local and _plan_by_search(game, unit, goal, side, reach):
        return True
    tolerance = 0 if is_local else SHARED_FIELD_COST
    return _plan_by_field(game, unit, nearest_tile(goal, side, unit.tile), tolerance)


@kernel
def _sidestep(game: Game, unit: Unit) -> bool:
    """Swap the route's next tile for a free one that also leads to the tile after it."""
    player, after = owner_of(game, unit), unit.route[unit.steps_left - 2]
    steps = open_steps(player.chart, unit.tile, unit.domain, player.facing)
    while steps != 0:
        step, steps = lowest_bit(steps)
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
def _plan_detour(game: Game, unit: Unit, goal: int, side: int, reach: int) -> None:
    """Look for a way past the crowd. The old route stands if that fails."""
    if unit.steps_left > 1 and _sidestep(game, unit):
        return
    if unit.foe != NOBODY or unit.order == Order.ATTACK:
        search_route(game, unit, goal, side, reach, CHASE_BUDGET)
    elif not _is_hemmed_in(game, unit):
        ahead, budget = DETOUR_STEPS * min(unit.stuck, 2), DETOUR_BUDGET * unit.stuck
        if unit.steps_left > ahead:
            goal, side, reach = unit.route[unit.steps_left - ahead], 1, 1
        search_route(game, unit, goal, side, reach, budget)


@kernel
def _ground_allows(game: Game, unit: Unit, tile: int) -> bool:
    """Whether the step is possible. If it is not, the unit's owner learns why."""
    across, down = x_of(tile) - x_of(unit.tile), y_of(tile) - y_of(unit.tile)
    if can_step(game.terrain, unit.tile, across, down, unit.domain):
        return True
    for touched in (tile, unit.tile + across, unit.tile + down * STRIDE):
        owner_of(game, unit).chart[touched] = game.terrain[touched]
    return False


@kernel
def _has_joined_crowd(unit: Unit, blocker: Unit, goal: int) -> bool:
    """Whether a unit sent to a spot is as near as those who stand there let it come."""
    is_travelling = unit.order <= Order.PATROL and unit.order != Order.ATTACK
    if goal != unit.goal or not is_travelling or blocker.steps_left > 0:
        return False
    has_settled = blocker.order == Order.STOP and blocker.foe == NOBODY and blocker.goal == goal
    return blocker.tile == goal or (has_settled and near(unit.tile, goal, CROWD_TILES))


@kernel
def _gives_way(blocker: Unit, unit: Unit) -> bool:
    if blocker.seat != unit.seat or blocker.order == Order.STAND_GROUND:
        return False
    if blocker.steps_left > 0 and blocker.route[blocker.steps_left - 1] == unit.tile:
        return True
    if blocker.foe != NOBODY or blocker.order == Order.ATTACK:
        return False
    return blocker.order == Order.STOP or unit.stuck > PUSH_AFTER


@kernel
def _take_step(game: Game, unit: Unit, goal: int, side: int, reach: int) -> Progress:
    tile = unit.route[unit.steps_left - 1]
    if not is_free(game, tile, unit.domain):
        unit.stuck += 1
        blocker = occupant(game, tile, unit.domain)
        will_stay = blocker.steps_left == 0 if unit.stuck == 1 else not _gives_way(blocker, unit)
        if will_stay and unit.stuck & (unit.stuck - 1) == 0:  # at attempts 1, 2, 4 and 8
            _plan_detour(game, unit, goal, side, reach)
            tile = unit.route[unit.steps_left - 1]
    blocker = occupant(game, tile, unit.domain)
    if not _ground_allows(game, unit, tile):
        unit.steps_left = 0
        wake_in(game, unit, 1)
    elif blocker.id == NOBODY:
        _step(game, unit, tile)
    elif unit.stuck > GIVE_UP_AFTER or _has_joined_crowd(unit, blocker, goal):
        return Progress.NO_WAY
    elif _gives_way(blocker, unit):
        _swap(game, unit, blocker)
    else:
        leaves_in = blocker.wake_at + 1 - game.tick if blocker.steps_left > 0 else WAIT_TICKS
        wake_in(game, unit, min(leaves_in, WAIT_TICKS) if unit.stuck == 1 else WAIT_TICKS)
    return Progress.UNDER_WAY


@kernel
def approach(game: Game, unit: Unit, goal: int, side: int, reach: int) -> Progress:
    """Spend the unit's turn on coming within `reach` of a square."""
    progress = Progress.ARRIVED
    if not in_reach(unit, goal, side, reach):
        # A route to where a far goal was a moment ago is still good.
        has_moved = goal != unit.route_goal and (
            9 * squared_gap(goal, side, unit.route_goal, side)
            > squared_gap(unit.tile, 1, goal, side)
        )
        has_route = (unit.steps_left > 0 and not has_moved) or _plan(game, unit, goal, side, reach)
        progress = _take_step(game, unit, goal, side, reach) if has_route else Progress.NO_WAY
    if progress != Progress.UNDER_WAY:
        unit.steps_left = unit.stuck = 0
    return progress
