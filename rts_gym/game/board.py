"""Who and what stands on each tile. Units are also listed by coarse cell, to find them quickly."""

import numpy as np

from rts_gym.compiled import Vector, kernel
from rts_gym.game.grid import STRIDE, x_of, y_of
from rts_gym.game.lookup import SEAT_AND_SLOT_MASK, SLOT_MASK, enemy_of, layer_of, owner_of
from rts_gym.game.state import CELL_SIDE, CELLS_ACROSS, NOBODY, Game, Player, Unit
from rts_gym.game.terrain import START_SIDE


@kernel
def has_bit(bitboard: Vector[np.int64], tile: int) -> bool:
    return (bitboard[tile >> 6] >> (tile & 63)) & 1 == 1


@kernel
def bits_from(bitboard: Vector[np.int64], tile: int) -> int:
    """The bits of a tile and of those to its right, the tile's lowest."""
    word, shift = tile >> 6, tile & 63
    low = np.int64(np.uint64(bitboard[word]) >> np.uint64(shift))
    return low | (bitboard[word + 1] << 1) << (63 - shift)


@kernel
def draw_square(chart: Vector[np.int8], square: int, side: int, terrain: int) -> None:
    for row in range(square, square + side * STRIDE, STRIDE):
        for tile in range(row, row + side):
            chart[tile] = terrain


@kernel
def set_terrain(game: Game, witness: Player, square: int, side: int, terrain: int) -> None:
    """The witness's chart changes at once, and the other player's when it sees the place."""
    draw_square(game.terrain, square, side, terrain)
    draw_square(witness.chart, square, side, terrain)
    outdated = enemy_of(game, witness).outdated
    for row in range(square, square + side * STRIDE, STRIDE):
        for tile in range(row, row + side):
            outdated[tile >> 6] |= 1 << (tile & 63)


@kernel
def cell_of(tile: int) -> int:
    return y_of(tile) // CELL_SIDE * CELLS_ACROSS + x_of(tile) // CELL_SIDE


@kernel
def cell_span(start: int, side: int, distance: int) -> tuple[int, int]:
    """Along one axis, the range of cells that list the units within `distance` of a square."""
    low = start - distance - (START_SIDE - 1)  # a building is listed by its top left tile
    high = start + side - 1 + distance
    return max(low, 0) // CELL_SIDE, min(high // CELL_SIDE + 1, CELLS_ACROSS)


@kernel
def _mark_footprint(game: Game, unit: Unit, mark: int) -> None:
    for row in range(unit.tile, unit.tile + unit.side * STRIDE, STRIDE):
        for tile in range(row, row + unit.side):
            game.occupants[layer_of(unit.domain), tile] = mark


@kernel
def put_on_map(game: Game, unit: Unit, tile: int) -> None:
    cells, cell = owner_of(game, unit).cells, cell_of(tile)
    unit.tile, unit.inside = tile, False
    unit.next_in_cell, cells[cell] = cells[cell], unit.id & SLOT_MASK
    _mark_footprint(game, unit, unit.id & SEAT_AND_SLOT_MASK)


@kernel
def take_off_map(game: Game, unit: Unit) -> None:
    player, cell, slot = owner_of(game, unit), cell_of(unit.tile), unit.id & SLOT_MASK
    unit.inside = True
    _mark_footprint(game, unit, NOBODY)
    if player.cells[cell] == slot:
        player.cells[cell] = unit.next_in_cell
        return
    previous = player.units[player.cells[cell]]
    while previous.next_in_cell != slot:
        previous = player.units[previous.next_in_cell]
    previous.next_in_cell = unit.next_in_cell


@kernel
def move_to(game: Game, unit: Unit, tile: int) -> None:
    """For a unit of one tile."""
    if cell_of(tile) != cell_of(unit.tile):
        take_off_map(game, unit)
        put_on_map(game, unit, tile)
        return
    occupants = game.occupants[layer_of(unit.domain)]
    occupants[unit.tile], occupants[tile] = NOBODY, unit.id & SEAT_AND_SLOT_MASK
    unit.tile = tile
