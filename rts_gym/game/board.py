"""Who and what stands on each tile. Units are also listed by coarse cell, to find them quickly."""

import numpy as np

from rts_gym.compiled import Vector, kernel
from rts_gym.game.bitboards import bands_between, set_bit
from rts_gym.game.grid import STRIDE, x_of, y_of
from rts_gym.game.lookup import SEAT_AND_SLOT_MASK, SLOT_MASK, enemy_of, layer_of, owner_of
from rts_gym.game.state import CELL_SIDE, CELLS_ACROSS, NOBODY, Game, Player, Unit
from rts_gym.game.terrain import MAX_SIDE, START_SIDE

_ROWS_A_WORD = 64 // CELLS_ACROSS
# For each set of a word's rows of cells, the first bit of each.
_ROW_STARTS = np.array(
    [
        sum((rows >> row & 1) << (row * CELLS_ACROSS) for row in range(_ROWS_A_WORD))
        for rows in range(1 << _ROWS_A_WORD)
    ]
)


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
    other = enemy_of(game, witness)
    other.outdated_bands |= bands_between(square, square + side * STRIDE)
    for row in range(square, square + side * STRIDE, STRIDE):
        for tile in range(row, row + side):
            set_bit(other.outdated, tile)


@kernel
def cell_of(tile: int) -> int:
    return y_of(tile) // CELL_SIDE * CELLS_ACROSS + x_of(tile) // CELL_SIDE


@kernel
def _cell_span(start: int, side: int, distance: int) -> int:
    """Along one axis, a bit for each cell that may list a unit within `distance` of a square."""
    low = start - distance - (START_SIDE - 1)  # a building is listed by its top left tile
    high = min(start + side - 1 + distance, MAX_SIDE - 1)
    return (2 << (high // CELL_SIDE)) - (1 << (max(low, 0) // CELL_SIDE))


@kernel
def manned_cells_near(player: Player, unit: Unit, distance: int, word: int) -> int:
    """A word of the player's `manned_cells`, less those too far from a unit."""
    columns = _cell_span(x_of(unit.tile), unit.side, distance)
    rows = _cell_span(y_of(unit.tile), unit.side, distance) >> (word * _ROWS_A_WORD)
    near = columns * _ROW_STARTS[rows & ((1 << _ROWS_A_WORD) - 1)]  # the columns, in each row
    return player.manned_cells[word] & near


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
    set_bit(owner_of(game, unit).manned_cells, cell)
    _mark_footprint(game, unit, unit.id & SEAT_AND_SLOT_MASK)


@kernel
def take_off_map(game: Game, unit: Unit) -> None:
    player, cell, slot = owner_of(game, unit), cell_of(unit.tile), unit.id & SLOT_MASK
    unit.inside = True
    _mark_footprint(game, unit, NOBODY)
    if player.cells[cell] == slot:
        player.cells[cell] = unit.next_in_cell
        player.manned_cells[cell >> 6] ^= (unit.next_in_cell == 0) << (cell & 63)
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
