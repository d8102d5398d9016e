"""How a fight's start is drawn from a seed."""

import math
from typing import Annotated

import numpy as np

from rts_gym.arena.state import MAX_UNITS, Ending, Fight, UnitTable, clear_army, enlist, facing
from rts_gym.arena.turn import check_survivors
from rts_gym.compiled import I32, Matrix, Vector, kernel, record
from rts_gym.compiled.random import Generator, random_below

MAX_STAGGER = 8  # frames


@record
class Setup:
    """A `Scenario` for compiled code."""

    sizes: Annotated[Vector[np.int32], 2]
    kinds: Annotated[Matrix[np.int32], (2, MAX_UNITS)]
    width: I32
    height: I32
    gap: I32
    spread: I32
    time_limit: I32
    scatter: bool
    shift: bool
    stagger: bool
    mirrored: bool


@kernel
def _within(dice: Generator, limit: int) -> int:
    return random_below(dice, 2 * limit + 1) - limit


@kernel
def _place_in_ranks(slot: int, size: int, spread: int) -> tuple[int, int]:
    """A square grid over the spread, filled from the rear."""
    side = math.ceil(math.sqrt(size))
    spacing = spread // side
    return (2 * (slot // side) + 1 - side) * spacing, (2 * (slot % side) + 1 - side) * spacing


@kernel
def _deploy(
    fight: Fight, table: UnitTable, setup: Setup, side: int, seat: int, dice: Generator
) -> None:
    army, spread = fight.armies[seat], setup.spread
    centre_x = _within(dice, spread // 2 * setup.shift) - setup.gap // 2
    centre_y = _within(dice, spread // 2 * setup.shift)
    for slot in range(setup.sizes[side]):
        x, y = _within(dice, spread), _within(dice, spread)
        if not setup.scatter:
            x, y = _place_in_ranks(slot, setup.sizes[side], spread)
        x, y = (centre_x + x) * facing(seat), (centre_y + y) * facing(seat)
        enlist(army, table, setup.kinds[side, slot], x, y)
        fight.has_magic |= table.magic[army.kind[slot]].is_used
        army.loaded_at[slot] = random_below(dice, MAX_STAGGER) * setup.stagger


@kernel
def clear_field(fight: Fight, width: int, height: int, time_limit: int) -> None:
    fight.frame = fight.last_hit_at = fight.turns = fight.actions = 0
    fight.half_width, fight.half_height = width // 2, height // 2
    fight.time_limit, fight.ending, fight.has_magic = time_limit, Ending.NONE, False
    for seat in range(2):
        clear_army(fight.armies[seat])


@kernel
def start_fight(fight: Fight, table: UnitTable, setup: Setup, seat: int, dice: Generator) -> None:
    """Begin a fight in which `seat` has the scenario's first army."""
    clear_field(fight, setup.width, setup.height, setup.time_limit)
    seed = dice.state
    for side in range(2):
        if setup.mirrored:
            dice.state = seed
        _deploy(fight, table, setup, side, seat ^ side, dice)
    check_survivors(fight, table)
