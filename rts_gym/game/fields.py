"""Distance fields for long trips. One serves every unit bound for the same neighbourhood."""

import numpy as np

from rts_gym.compiled import Vector, kernel
from rts_gym.game.grid import (
    DIAGONAL,
    NOWHERE,
    SIDES,
    STEP_COSTS,
    STEP_OFFSETS,
    STRAIGHT,
    TILES,
    open_steps,
)
from rts_gym.game.lookup import owner_of
from rts_gym.game.state import Field, Game, Player, Unit
from rts_gym.game.terrain import Terrain
from rts_gym.rules.tables import Role

UNREACHED = 32_000
# A flood goes this far past the unit that asked: a soldier has companions.
SOLDIER_MARGIN, WORKER_MARGIN = 20 * STRAIGHT, 2 * STRAIGHT


@kernel
def _spread(
    queue: Vector[np.int16],
    queued: int,
    chart: Vector[np.int8],
    costs: Vector[np.int16],
    tile: int,
    domain: int,
) -> int:
    """Offer the neighbours a way through `tile`, and queue the new ones. Returns `queued`.

    Everything is written whether it changes or not, which costs less than branches.
    """
    cost, steps = costs[tile], open_steps(chart, tile, domain, 1)
    for step in range(8):
        beside = tile + STEP_OFFSETS[step]
        known, is_open = costs[beside], (steps >> step) & 1
        offer = cost + STEP_COSTS[step] if is_open else UNREACHED
        costs[beside], queue[queued] = min(known, offer), beside
        queued += is_open & (known == UNREACHED)
    return queued


@kernel
def _seep(
    queue: Vector[np.int16],
    first: int,
    queued: int,
    chart: Vector[np.int8],
    costs: Vector[np.int16],
    cost: int,
) -> int:
    """Queue the obstacles beside the tiles from `first` on. Returns `queued`."""
    for tile in queue[first:queued]:
        for offset in SIDES:
            if costs[tile + offset] == UNREACHED and chart[tile + offset] != Terrain.EDGE:
                costs[tile + offset], queue[queued] = cost, tile + offset
                queued += 1
    return queued


@kernel
def _bring_forward(
    queue: Vector[np.int16], first: int, queued: int, costs: Vector[np.int16], limit: int
) -> int:
    """Swap the waiting tiles that cost less than `limit` to the front. Returns where they end."""
    end = first
    for place in range(first, queued):
        tile = queue[place]
        queue[place], queue[end] = queue[end], tile
        end += costs[tile] < limit
    return end


@kernel
def flood(
    queue: Vector[np.int16],
    chart: Vector[np.int8],
    costs: Vector[np.int16],
    goal: int,
    domain: int,
    traveller: int,
    margin: int,
) -> int:
    """Dijkstra's search from `goal` until it is `margin` past the traveller's tile, if any.

    Tiles less than a step's cost apart cannot improve on each other, so they spread in bands and
    no heap is needed. A flood that is cut off from the traveller seeps through the obstacles, so
    that the way down the costs ends as near to the goal as it can. Returns the highest cost at
    which that way may end.
    """
    for tile in range(TILES):
        costs[tile] = UNREACHED
    costs[goal], queue[0] = 0, goal
    queued, done, seeped, limit, barrier = 1, 0, 0, 0, 0
    while limit < min(costs[traveller] + margin, UNREACHED - 4 * DIAGONAL):
        if done == queued:
            if traveller == NOWHERE or costs[traveller] != UNREACHED:
                break
            queued, seeped = _seep(queue, seeped, queued, chart, costs, limit), queued
            barrier = limit + DIAGONAL
        limit += STRAIGHT
        band_end = _bring_forward(queue, done, queued, costs, limit)
        for place in range(done, band_end):
            queued = _spread(queue, queued, chart, costs, queue[place], domain)
        done = band_end
    return barrier


@kernel
def downhill(player: Player, costs: Vector[np.int16], tile: int, domain: int) -> int:
    """The next tile on the cheapest way down the costs, or NOWHERE."""
    best, lowest, steps = NOWHERE, UNREACHED, open_steps(player.chart, tile, domain, player.facing)
    for step in range(8):
        beside = tile + STEP_OFFSETS[step] * player.facing
        total = costs[beside] + STEP_COSTS[step]
        is_better = (total < lowest) & (costs[beside] < costs[tile]) & (steps >> step)
        best, lowest = beside if is_better else best, total if is_better else lowest
    return best


@kernel
def lowest_ahead(player: Player, costs: Vector[np.int16], tile: int, steps: int) -> int:
    """Where some steps down the costs would lead, if no building were in the way."""
    for _ in range(steps):
        here = tile
        for step in range(8):
            beside = here + STEP_OFFSETS[step] * player.facing
            if costs[beside] < costs[tile]:
                tile = beside
    return tile


@kernel
def refill(game: Game, field: Field, unit: Unit, goal: int) -> None:
    field.goal, field.domain, field.made_at = goal, unit.domain, game.tick
    chart = owner_of(game, unit).chart
    margin = WORKER_MARGIN if unit.role == Role.WORKER else SOLDIER_MARGIN
    field.barrier = flood(
        game.scratch.queue, chart, field.costs, goal, unit.domain, unit.tile, margin
    )


@kernel
def cost_near(costs: Vector[np.int16], goal: int) -> int:
    """The cost of a place that may be inside a building."""
    cost = int(costs[goal])
    for side in range(4):
        if 0 <= goal + 2 * SIDES[side] < TILES:
            cost = min(cost, costs[goal + 2 * SIDES[side]] + 2 * STRAIGHT)
    return cost


@kernel
def known_field(player: Player, unit: Unit, goal: int, tolerance: int) -> int:
    """The number of a field that covers the unit and leads to within a cost of `goal`, or -1."""
    best, lowest = -1, tolerance + 1
    for index in range(len(player.fields)):
        field = player.fields[index]
        if field.domain == unit.domain and field.costs[unit.tile] != UNREACHED:
            offset = 0 if field.goal == goal else cost_near(field.costs, goal) + 1
            if offset < lowest:
                best, lowest = index, offset
    return best


@kernel
def least_used_field(player: Player) -> Field:
    stalest = player.fields[0]
    for field in player.fields:
        if field.used_at < stalest.used_at:
            stalest = field
    return stalest
