"""Routes for short trips: the obvious one, or else one by A*."""

from enum import IntEnum

from rts_gym.compiled import kernel
from rts_gym.compiled.bits import members
from rts_gym.game.bitboards import empty, has_bit, set_bit
from rts_gym.game.grid import (
    DIAGONAL,
    STEP_COSTS,
    STEP_OFFSETS,
    STRAIGHT,
    STRIDE,
    axis_gap,
    can_step,
    nearest_tile,
    open_steps,
    squared_gap,
    x_of,
    y_of,
)
from rts_gym.game.light import sees_square
from rts_gym.game.lookup import is_free, occupant, owner_of
from rts_gym.game.state import (
    COST_BUCKETS,
    ROUTE_STEPS,
    Game,
    Player,
    Scratch,
    Unit,
)

# Units are a cost and not a wall, so that a search never floods round a crowd in vain.
CROWD_COST = 3 * STRAIGHT
NO_NODE, START = 0, 1


class Haste(IntEnum):
    """The weight of a search's estimate, in halves."""

    EXACT = 2  # finds a cheapest route
    GREEDY = 3


@kernel
def _pop(scratch: Scratch, lowest: int) -> tuple[int, int]:
    """The latest of the cheapest waiting nodes whose tiles are new, or NO_NODE; and its bucket."""
    for bucket in range(lowest, COST_BUCKETS):
        while scratch.tops[bucket] != NO_NODE:
            node = scratch.tops[bucket]
            scratch.tops[bucket] = scratch.nodes[node].below
            if not has_bit(scratch.visited, scratch.nodes[node].tile):
                return node, bucket
    return NO_NODE, COST_BUCKETS


@kernel
def _estimate(tile: int, goal: int, side: int) -> int:
    across = axis_gap(x_of(tile), 1, x_of(goal), side)
    down = axis_gap(y_of(tile), 1, y_of(goal), side)
    return STRAIGHT * max(across, down) + (DIAGONAL - STRAIGHT) * min(across, down)


@kernel
def _crowd_cost(game: Game, unit: Unit, tile: int, is_first_step: bool) -> int:
    other = occupant(game, tile, unit.domain)
    if other.steps_left > 0 and not is_first_step:
        return 0  # it will have gone
    if other.seat != unit.seat and not sees_square(owner_of(game, unit), tile, 1):
        return 0
    return CROWD_COST * max(unit.stuck, 1)


@kernel
def _new_steps(scratch: Scratch, player: Player, tile: int, domain: int) -> int:
    """`open_steps`, less those to tiles that the search is done with."""
    visited = 0
    for step in range(8):
        visited |= has_bit(scratch.visited, tile + STEP_OFFSETS[step] * player.facing) << step
    return open_steps(player.chart, tile, domain, player.facing) & ~visited


@kernel
def _expand(
    game: Game, unit: Unit, parent: int, goal: int, side: int, haste: Haste, count: int
) -> tuple[int, int]:
    """Add a node for each step onwards. Returns the new count of nodes, and their lowest bucket."""
    scratch, player = game.scratch, owner_of(game, unit)
    origin, cost_so_far = scratch.nodes[parent].tile, scratch.nodes[parent].cost
    set_bit(scratch.visited, origin)
    lowest, steps = COST_BUCKETS, _new_steps(scratch, player, origin, unit.domain)
    for step in members(steps):
        tile, cost = origin + STEP_OFFSETS[step] * player.facing, cost_so_far + STEP_COSTS[step]
        if not is_free(game, tile, unit.domain) and tile != goal:  # no route avoids its own end
            cost = min(cost + _crowd_cost(game, unit, tile, parent == START), COST_BUCKETS)
        bucket = min(cost + _estimate(tile, goal, side) * haste // Haste.EXACT, COST_BUCKETS - 1)
        node = scratch.nodes[count]
        node.tile, node.cost, node.parent, node.below = tile, cost, parent, scratch.tops[bucket]
        scratch.tops[bucket] = count
        count, lowest = count + 1, min(lowest, bucket)
    return count, lowest


@kernel
def _keep_route(scratch: Scratch, unit: Unit, last: int) -> None:
    steps, node = 0, last
    while node != START:
        steps, node = steps + 1, scratch.nodes[node].parent
    unit.steps_left = min(steps, ROUTE_STEPS)
    for place in range(unit.steps_left - steps, unit.steps_left):
        if place >= 0:
            unit.route[place] = scratch.nodes[last].tile
        last = scratch.nodes[last].parent


@kernel
def search_route(
    game: Game, unit: Unit, goal: int, side: int, reach: int, budget: int, haste: Haste
) -> bool:
    """Give the unit a route to within `reach` of a square, if `budget` expansions find one."""
    scratch = game.scratch
    empty(scratch.visited)
    for bucket in range(COST_BUCKETS):
        scratch.tops[bucket] = NO_NODE
    node, count, bucket = START, START + 1, COST_BUCKETS
    scratch.nodes[node].tile, scratch.nodes[node].cost = unit.tile, 0
    for _ in range(budget):
        count, lowest = _expand(game, unit, node, goal, side, haste, count)
        node, bucket = _pop(scratch, min(bucket, lowest))
        if node == NO_NODE:
            break
        if squared_gap(scratch.nodes[node].tile, 1, goal, side) < (reach + 1) * (reach + 1):
            _keep_route(scratch, unit, node)
            return True
    return False


@kernel
def close_route(unit: Unit, steps: int) -> None:
    """Finish a route that was written from the end of the array backwards."""
    for place in range(steps):
        unit.route[place] = unit.route[ROUTE_STEPS - steps + place]
    unit.steps_left = steps


@kernel
def _is_clear(game: Game, unit: Unit, tile: int, across: int, down: int) -> bool:
    """Whether neither the ground nor a unit that will still be there hinders a step."""
    if not can_step(owner_of(game, unit).chart, tile, across, down, unit.domain):
        return False
    ahead = tile + across + down * STRIDE
    return is_free(game, ahead, unit.domain) or not _crowd_cost(
        game, unit, ahead, tile == unit.tile
    )


@kernel
def direct_route(game: Game, unit: Unit, goal: int, side: int, reach: int) -> bool:
    """Give the unit a route as short as on open ground, if one is obvious. Most trips have one."""
    tile = unit.tile
    aim = nearest_tile(goal, side, tile)
    across, down = x_of(aim) - x_of(tile), y_of(aim) - y_of(tile)
    for steps in range(1, ROUTE_STEPS + 1):
        step_x, step_y = min(max(across, -1), 1), min(max(down, -1), 1)
        if not _is_clear(game, unit, tile, step_x, step_y):
            # The straight steps of the way can as well come before the diagonal ones.
            step_x, step_y = step_x * (abs(across) > abs(down)), step_y * (abs(down) > abs(across))
            if step_x == step_y or not _is_clear(game, unit, tile, step_x, step_y):
                break
        tile, across, down = tile + step_x + step_y * STRIDE, across - step_x, down - step_y
        unit.route[ROUTE_STEPS - steps] = tile
        if across * across + down * down < (reach + 1) * (reach + 1):
            close_route(unit, steps)
            return True
    return False
