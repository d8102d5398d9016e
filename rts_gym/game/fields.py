"""Distance fields for long trips. One serves every unit bound for the same neighbourhood."""

import numpy as np

from rts_gym.compiled import Vector, kernel
from rts_gym.game.grid import (
    DIAGONAL,
    NOWHERE,
    SIDES,
    STEP_X,
    STEP_Y,
    STRAIGHT,
    STRIDE,
    TILES,
    can_step,
)
from rts_gym.game.state import Field, Game, Player, Scratch
from rts_gym.game.terrain import Terrain

UNREACHED = 32_000
FLOOD_MARGIN = 20 * STRAIGHT  # a flood goes this far past the unit that asked, for its companions


@kernel
def _spread(
    scratch: Scratch,
    chart: Vector[np.int8],
    costs: Vector[np.int16],
    tile: int,
    domain: int,
    straights: int,
    diagonals: int,
) -> tuple[int, int]:
    """Queue the neighbours to which `tile` is the best way yet. Returns the queues' lengths."""
    cost = costs[tile]
    for side in range(4):
        beside, next_side = tile + SIDES[side], SIDES[(side + 1) & 3]
        if chart[beside] & domain:
            if cost + STRAIGHT < costs[beside]:
                costs[beside], scratch.queues[0, straights] = cost + STRAIGHT, beside
                straights += 1
            corner = beside + next_side
            if cost + DIAGONAL < costs[corner] and chart[corner] & chart[tile + next_side] & domain:
                costs[corner], scratch.queues[1, diagonals] = cost + DIAGONAL, corner
                diagonals += 1
    return straights, diagonals


@kernel
def _seep(
    scratch: Scratch,
    chart: Vector[np.int8],
    costs: Vector[np.int16],
    flooded: Vector[np.int16],
    cost: int,
    straights: int,
) -> int:
    """Queue the obstacles beside the flooded tiles."""
    for tile in flooded:
        for offset in SIDES:
            if costs[tile + offset] == UNREACHED and chart[tile + offset] != Terrain.EDGE:
                costs[tile + offset], scratch.queues[0, straights] = cost, tile + offset
                straights += 1
    return straights


@kernel
def flood(
    scratch: Scratch,
    chart: Vector[np.int8],
    costs: Vector[np.int16],
    goal: int,
    domain: int,
    traveller: int,
) -> int:
    """Dijkstra's search from `goal` until it passes the traveller's tile, if one is given.

    With two step costs, two plain queues stay sorted and replace the heap. A flood that is cut off
    from the traveller seeps through the obstacles, so that the way down the costs ends as near to
    the goal as it can. Returns the highest cost at which that way may end.
    """
    for tile in range(TILES):
        costs[tile] = UNREACHED
    straight, diagonal = scratch.queues[0], scratch.queues[1]
    costs[goal], straight[0] = 0, goal
    straights, diagonals, next_straight, next_diagonal = 1, 0, 0, 0
    seeped_straights, seeped_diagonals, cost, barrier = 0, 0, 0, 0
    while True:
        if next_straight == straights and next_diagonal == diagonals:
            if traveller == NOWHERE or costs[traveller] != UNREACHED:
                break
            cost += STRAIGHT
            barrier = cost + DIAGONAL
            flooded = straight[seeped_straights:next_straight]
            straights = _seep(scratch, chart, costs, flooded, cost, straights)
            flooded = diagonal[seeped_diagonals:diagonals]
            straights = _seep(scratch, chart, costs, flooded, cost, straights)
            seeped_straights, seeped_diagonals = next_straight, diagonals
        if next_diagonal == diagonals or (
            next_straight < straights
            and costs[straight[next_straight]] <= costs[diagonal[next_diagonal]]
        ):
            tile = straight[next_straight]
            next_straight += 1
        else:
            tile = diagonal[next_diagonal]
            next_diagonal += 1
        cost = max(cost, costs[tile])
        # All tiles of one cost spread or none does, so that a mirrored flood ends alike.
        if cost >= min(costs[traveller] + FLOOD_MARGIN, UNREACHED - 2 * DIAGONAL):
            break
        straights, diagonals = _spread(scratch, chart, costs, tile, domain, straights, diagonals)
    return barrier


@kernel
def downhill(player: Player, costs: Vector[np.int16], tile: int, domain: int) -> int:
    """The next tile on the cheapest way down the costs, or NOWHERE."""
    best, lowest = NOWHERE, UNREACHED
    for step in range(8):
        across, down = STEP_X[step] * player.facing, STEP_Y[step] * player.facing
        beside = tile + across + down * STRIDE
        total = costs[beside] + (STRAIGHT if step < 4 else DIAGONAL)
        is_better = total < lowest and costs[beside] < costs[tile]
        if is_better and can_step(player.chart, tile, across, down, domain):
            best, lowest = beside, total
    return best


@kernel
def refill(
    game: Game, player: Player, field: Field, goal: int, domain: int, traveller: int
) -> None:
    field.goal, field.domain, field.made_at = goal, domain, game.tick
    field.barrier = flood(game.scratch, player.chart, field.costs, goal, domain, traveller)


@kernel
def _offset(field: Field, goal: int) -> int:
    """How far the field's own goal is from another, which may be inside a building."""
    offset = 0 if field.goal == goal else field.costs[goal] + 1
    for side in SIDES:
        if 0 <= goal + 2 * side < TILES:
            offset = min(offset, field.costs[goal + 2 * side] + 2 * STRAIGHT)
    return offset


@kernel
def field_towards(
    game: Game, player: Player, goal: int, domain: int, traveller: int, tolerance: int
) -> Field:
    """A field that covers the traveller, and leads to within a path cost of `goal`."""
    best, best_offset, least_used = -1, tolerance + 1, 0
    for index in range(len(player.fields)):
        field = player.fields[index]
        if field.used_at < player.fields[least_used].used_at:
            least_used = index
        if field.domain == domain and field.costs[traveller] != UNREACHED:
            offset = _offset(field, goal)
            if offset < best_offset:
                best, best_offset = index, offset
    field = player.fields[best if best >= 0 else least_used]
    if best < 0:
        refill(game, player, field, goal, domain, traveller)
    field.used_at = game.tick
    return field
