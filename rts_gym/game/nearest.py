"""The nearest tile of some sort that a unit could walk to, by a breadth-first search."""

from enum import IntEnum

from rts_gym.compiled import kernel
from rts_gym.game.bitboards import empty, has_bit, set_bit
from rts_gym.game.danger import is_shunned
from rts_gym.game.grid import (
    NOWHERE,
    SIDES,
    STEP_OFFSETS,
    STRIDE,
)
from rts_gym.game.lookup import is_free, occupant
from rts_gym.game.state import (
    Game,
    Player,
)
from rts_gym.game.terrain import Terrain

CHOPPING_MARGIN = 1  # from a tree to whoever chops it


class Wanted(IntEnum):
    FREE_TILE = 0
    PLACE_TO_CHOP = 1


@kernel
def _touches_forest(player: Player, tile: int) -> bool:
    bits = 0
    for row in range(tile - STRIDE, tile + STRIDE + 1, STRIDE):
        bits |= player.chart[row - 1] | player.chart[row] | player.chart[row + 1]
    return bits & Terrain.FOREST == Terrain.FOREST


@kernel
def tree_beside(player: Player, tile: int) -> int:
    for step in range(8):
        beside = tile + STEP_OFFSETS[step] * player.facing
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
    has_tree = not is_taken and tree_beside(player, tile) != NOWHERE
    return has_tree and not is_shunned(player, tile, CHOPPING_MARGIN + 1)


@kernel
def nearest(game: Game, player: Player, start: int, domain: int, wanted: Wanted) -> int:
    """The first wanted tile that a unit could walk to from `start`, or NOWHERE."""
    if _is_wanted(game, player, start, domain, wanted):
        return start
    scratch, queue, facing = game.scratch, game.scratch.queue, player.facing
    empty(scratch.visited)
    set_bit(scratch.visited, start)
    queue[0], queued, done = start, 1, 0
    while done < queued:
        tile, done = queue[done], done + 1
        if _is_wanted(game, player, tile, domain, wanted):
            return tile
        for side in range(4):
            beside = tile + SIDES[side] * facing
            queue[queued] = beside
            queued += (player.chart[beside] & domain != 0) & (not has_bit(scratch.visited, beside))
            set_bit(scratch.visited, beside)
    scratch.tiles_visited = done
    return NOWHERE
