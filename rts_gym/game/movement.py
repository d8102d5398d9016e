"""Walking: taking a route's next step, and getting past whoever is in the way."""

from enum import IntEnum

from rts_gym.compiled import kernel
from rts_gym.game.board import move_to, put_on_map, take_off_map
from rts_gym.game.grid import (
    NOWHERE,
    STEP_X,
    STEP_Y,
    STRIDE,
    can_step,
    near,
    squared_gap,
    x_of,
    y_of,
)
from rts_gym.game.lookup import in_reach, is_free, kind_of, occupant, owner_of
from rts_gym.game.routes import plan_detour, plan_route
from rts_gym.game.schedule import keep_busy, wake_in
from rts_gym.game.state import NOBODY, Game, Order, Unit
from rts_gym.rules.tables import Role

CROWD_TILES = 8
WAIT_TICKS = 15
DETOUR_ATTEMPTS = (1, 2, 4, 8)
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
def step_away_from(game: Game, unit: Unit, square: int, side: int) -> bool:
    """Step to the free tile that is furthest from a square, if one is further than this."""
    if unit.role == Role.BUILDING:
        return False
    best, facing = NOWHERE, owner_of(game, unit).facing
    widest = squared_gap(unit.tile, 1, square, side)
    for step in range(8):
        across, down = STEP_X[step] * facing, STEP_Y[step] * facing
        tile = unit.tile + across + down * STRIDE
        if can_step(game.terrain, unit.tile, across, down, unit.domain):
            width = squared_gap(tile, 1, square, side)
            if width > widest and is_free(game, tile, unit.domain):
                best, widest = tile, width
    if best != NOWHERE:
        _step(game, unit, best)
    return best != NOWHERE


@kernel
def step_away(game: Game, unit: Unit, threat: Unit) -> bool:
    return step_away_from(game, unit, threat.tile, threat.side)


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
        if will_stay and unit.stuck in DETOUR_ATTEMPTS:
            plan_detour(game, unit, goal, side, reach)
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
        has_route = (unit.steps_left > 0 and not has_moved) or plan_route(
            game, unit, goal, side, reach
        )
        progress = _take_step(game, unit, goal, side, reach) if has_route else Progress.NO_WAY
    if progress != Progress.UNDER_WAY:
        unit.steps_left = unit.stuck = 0
    return progress
