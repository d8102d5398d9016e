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
    squared_gap,
    x_of,
    y_of,
)
from rts_gym.game.lookup import is_free, occupant, owner_of
from rts_gym.game.state import ROUTE_STEPS, Game, Player, Scratch, Unit
from rts_gym.game.terrain import Terrain
from rts_gym.game.vision import sees_square

# Units are a cost and not a wall, so that a search never floods round a crowd in vain.
CROWD_COST = 3 * STRAIGHT
NEW = -1


class Wanted(IntEnum):
    FREE_TILE = 0
    PLACE_TO_CHOP = 1


@kernel
def _add_node(scratch: Scratch, tile: int) -> int:
    node = scratch.node_count
    scratch.node_count += 1
    scratch.node_of[tile], scratch.nodes[node].tile = node, tile
    return node


@kernel
def _node_at(scratch: Scratch, tile: int) -> int:
    """The tile's node, or NEW. Checking both ways spares clearing `node_of` between searches."""
    node = scratch.node_of[tile]
    return node if node < scratch.node_count and scratch.nodes[node].tile == tile else NEW


@kernel
def _push(scratch: Scratch, key: int) -> None:
    scratch.heap_count += 1
    place = scratch.heap_count
    while place > 1 and scratch.heap[place >> 1] > key:
        scratch.heap[place] = scratch.heap[place >> 1]
        place >>= 1
    scratch.heap[place] = key


@kernel
def _pop(scratch: Scratch) -> int:
    least, key = scratch.heap[1], scratch.heap[scratch.heap_count]
    scratch.heap_count -= 1
    place = 1
    while 2 * place <= scratch.heap_count:
        child = 2 * place
        if child < scratch.heap_count and scratch.heap[child + 1] < scratch.heap[child]:
            child += 1
        if scratch.heap[child] >= key:
            break
        scratch.heap[place] = scratch.heap[child]
        place = child
    scratch.heap[place] = key
    return least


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
def _expand(game: Game, unit: Unit, parent: int, goal: int, side: int) -> None:
    scratch, player = game.scratch, owner_of(game, unit)
    origin = scratch.nodes[parent]
    for step in range(8):
        across, down = STEP_X[step] * player.facing, STEP_Y[step] * player.facing
        if not can_step(player.chart, origin.tile, across, down, unit.domain):
            continue
        tile = origin.tile + across + down * STRIDE
        cost = origin.cost + (STRAIGHT if step < 4 else DIAGONAL)
        if not is_free(game, tile, unit.domain):
            cost += _crowd_cost(game, unit, tile, parent == 0)
        node = _node_at(scratch, tile)
        if node == NEW:
            node = _add_node(scratch, tile)
        elif scratch.nodes[node].cost <= cost:
            continue
        scratch.nodes[node].cost, scratch.nodes[node].parent = cost, parent
        ahead = _estimate(tile, goal, side)
        _push(scratch, (cost + ahead) << 32 | ahead << 16 | node)  # ties go to the nearer node


@kernel
def _keep_route(scratch: Scratch, unit: Unit, last: int) -> None:
    steps, node = 0, last
    while node != 0:
        steps, node = steps + 1, scratch.nodes[node].parent
    unit.steps_left = min(steps, ROUTE_STEPS)
    for place in range(unit.steps_left - steps, unit.steps_left):
        if place >= 0:
            unit.route[place] = scratch.nodes[last].tile
        last = scratch.nodes[last].parent


@kernel
def search_route(game: Game, unit: Unit, goal: int, side: int, reach: int, budget: int) -> bool:
    """Give the unit a route to within `reach` of a square, if `budget` expansions find one."""
    scratch = game.scratch
    scratch.node_count = scratch.heap_count = 0
    node = _add_node(scratch, unit.tile)
    scratch.nodes[node].cost = 0
    for _ in range(budget):
        _expand(game, unit, node, goal, side)
        if scratch.heap_count == 0:
            break
        node = _pop(scratch) & 0xFFFF
        if squared_gap(scratch.nodes[node].tile, 1, goal, side) < (reach + 1) * (reach + 1):
            _keep_route(scratch, unit, node)
            return True
    return False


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
    is_taken = not is_free(game, tile, domain) and occupant(game, tile, domain).seat == player.seat
    return not is_taken and tree_beside(player, tile) != NOWHERE


@kernel
def nearest(game: Game, player: Player, start: int, domain: int, wanted: Wanted) -> int:
    """The first wanted tile that a unit could walk to from `start`, or NOWHERE."""
    scratch = game.scratch
    scratch.node_count = 0
    node = _add_node(scratch, start)
    while node < scratch.node_count:
        tile = scratch.nodes[node].tile
        if _is_wanted(game, player, tile, domain, wanted):
            return tile
        for offset in SIDES:
            beside = tile + offset * player.facing
            if player.chart[beside] & domain and _node_at(scratch, beside) == NEW:
                _add_node(scratch, beside)
        node += 1
    return NOWHERE
