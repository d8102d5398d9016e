"""Local searches: A* for short trips, and breadth first for the nearest tile of some sort."""

from enum import IntEnum

from rts_gym.compiled import kernel
from rts_gym.game.grid import (
    DIAGONAL,
    NOWHERE,
    SIDES,
    STEP_X,
    STEP_Y,
    STRAIGHT,
    STRIDE,
    axis_gap,
    can_step,
    nearest_tile,
    squared_gap,
    x_of,
    y_of,
)
from rts_gym.game.lookup import is_free, occupant, owner_of
from rts_gym.game.state import (
    COST_BUCKETS,
    ROUTE_STEPS,
    SEARCH_BUDGET,
    Frontier,
    Game,
    Player,
    Scratch,
    Unit,
)
from rts_gym.game.terrain import Terrain
from rts_gym.game.vision import sees_square

# Units are a cost and not a wall, so that a search never floods round a crowd in vain.
CROWD_COST = 3 * STRAIGHT
START = 0  # the node at which a search begins
UNKNOWN_COST = 1 << 30
EXACT, GREEDY = 2, 3  # weights of the estimate, in halves


class Wanted(IntEnum):
    FREE_TILE = 0
    PLACE_TO_CHOP = 1


@kernel
def _node_at(scratch: Scratch, tile: int) -> int:
    """The tile's node, or else the first unused one.

    Checking both ways spares clearing `node_of` between searches.
    """
    node = scratch.node_of[tile]
    is_known = (node < scratch.node_count) & (scratch.nodes[node].tile == tile)
    return node if is_known else scratch.node_count


@kernel
def _visit(scratch: Scratch, tile: int) -> int:
    """The tile's node, which is added if it has none."""
    node = _node_at(scratch, tile)
    if node == scratch.node_count:
        scratch.node_of[tile], scratch.nodes[node].tile = node, tile
        scratch.node_count += 1
    return node


@kernel
def _push(frontier: Frontier, node: int, cost: int) -> None:
    bucket = min(cost, COST_BUCKETS - 1)
    frontier.pushed += 1
    waiting = frontier.waiting[frontier.pushed]
    waiting.node, waiting.below = node, frontier.tops[bucket]
    frontier.tops[bucket], frontier.lowest = frontier.pushed, min(frontier.lowest, bucket)


@kernel
def _pop(frontier: Frontier) -> int:
    """The latest of the cheapest nodes, or START if none is left."""
    for bucket in range(frontier.lowest, COST_BUCKETS):
        if frontier.tops[bucket] != 0:
            waiting = frontier.waiting[frontier.tops[bucket]]
            frontier.tops[bucket], frontier.lowest = waiting.below, bucket
            return waiting.node
    return START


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
def _expand(game: Game, unit: Unit, parent: int, goal: int, side: int, haste: int) -> None:
    scratch, player = game.scratch, owner_of(game, unit)
    origin = scratch.nodes[parent]
    for step in range(8):
        across, down = STEP_X[step] * player.facing, STEP_Y[step] * player.facing
        tile = origin.tile + across + down * STRIDE
        cost = origin.cost + (STRAIGHT if step < 4 else DIAGONAL)
        node = _node_at(scratch, tile)
        best = scratch.nodes[node].cost if node < scratch.node_count else UNKNOWN_COST
        if not (can_step(player.chart, origin.tile, across, down, unit.domain) & (cost < best)):
            continue
        if not is_free(game, tile, unit.domain) and tile != goal:  # no route avoids its own end
            cost += _crowd_cost(game, unit, tile, parent == START)
        if cost < best:
            _visit(scratch, tile)
            scratch.nodes[node].cost, scratch.nodes[node].parent = cost, parent
            _push(scratch.frontier, node, cost + _estimate(tile, goal, side) * haste // EXACT)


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
def search_route(game: Game, unit: Unit, goal: int, side: int, reach: int, budget: int) -> bool:
    """Give the unit a route to within `reach` of a square, if `budget` expansions find one.

    With the full budget the route is a cheapest one. A smaller one makes the search greedier.
    """
    scratch, frontier = game.scratch, game.scratch.frontier
    scratch.node_count, frontier.pushed, frontier.lowest = 0, 0, COST_BUCKETS
    for bucket in range(COST_BUCKETS):
        frontier.tops[bucket] = 0
    node = _visit(scratch, unit.tile)
    scratch.nodes[node].cost = 0
    for _ in range(budget):
        _expand(game, unit, node, goal, side, EXACT if budget == SEARCH_BUDGET else GREEDY)
        node = _pop(frontier)
        if node == START:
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
def direct_route(game: Game, unit: Unit, goal: int, side: int, reach: int) -> bool:
    """Give the unit the obvious route, if nothing is in its way. Most trips need no search."""
    chart, tile = owner_of(game, unit).chart, unit.tile
    aim = nearest_tile(goal, side, tile)
    across, down = x_of(aim) - x_of(tile), y_of(aim) - y_of(tile)
    for steps in range(1, ROUTE_STEPS + 1):
        step_x, step_y = min(max(across, -1), 1), min(max(down, -1), 1)
        if not can_step(chart, tile, step_x, step_y, unit.domain):
            break
        tile, across, down = tile + step_x + step_y * STRIDE, across - step_x, down - step_y
        if not is_free(game, tile, unit.domain) and _crowd_cost(game, unit, tile, steps == 1) > 0:
            break
        unit.route[ROUTE_STEPS - steps] = tile
        if across * across + down * down < (reach + 1) * (reach + 1):
            close_route(unit, steps)
            return True
    return False


@kernel
def _touches_forest(player: Player, tile: int) -> bool:
    bits = 0
    for row in range(tile - STRIDE, tile + STRIDE + 1, STRIDE):
        bits |= player.chart[row - 1] | player.chart[row] | player.chart[row + 1]
    return bits & Terrain.FOREST == Terrain.FOREST


@kernel
def tree_beside(player: Player, tile: int) -> int:
    for step in range(8):
        beside = tile + (STEP_X[step] + STEP_Y[step] * STRIDE) * player.facing
        if player.chart[beside] == Terrain.FOREST:
            return beside
    return NOWHERE


@kernel
def _is_wanted(game: Game, player: Player, tile: int, domain: int, wanted: Wanted) -> bool:
    if wanted == Wanted.FREE_TILE:
        return is_free(game, tile, domain) and game.terrain[tile] & domain != 0
    if not _touches_forest(player, tile):
        return False
    is_taken = not is_free(game, tile, domain) and occupant(game, tile, domain).seat == player.seat
    return not is_taken and tree_beside(player, tile) != NOWHERE


@kernel
def nearest(game: Game, player: Player, start: int, domain: int, wanted: Wanted) -> int:
    """The first wanted tile that a unit could walk to from `start`, or NOWHERE."""
    scratch = game.scratch
    scratch.node_count = 0
    node = _visit(scratch, start)
    while node < scratch.node_count:
        tile = scratch.nodes[node].tile
        if _is_wanted(game, player, tile, domain, wanted):
            return tile
        for offset in SIDES:
            beside = tile + offset * player.facing
            if player.chart[beside] & domain:
                _visit(scratch, beside)
        node += 1
    return NOWHERE
