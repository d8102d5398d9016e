"""An order to a unit is one integer: `verb * MAX_UNITS + object`. 0 is "stop"."""

from enum import IntEnum

import numpy as np

from rts_gym.arena.state import MAX_UNITS, SLOT_BITS, Column
from rts_gym.compiled import I32, I64, kernel, record


class Verb(IntEnum):
    STOP = 0
    MOVE = 1  # in a Direction
    ATTACK = 2  # an enemy slot: get in range, wait for the reload, strike; stop if it cannot
    FLEE = 3  # straight away from an enemy slot
    CAST = 4  # on a friend's slot if the spell heals, else an enemy's; it gets in range first
    DRINK = 5  # its potion


class Direction(IntEnum):
    """In the seat's own frame, in which the enemy starts in the east and north is -y."""

    EAST = 0
    SOUTH = 1
    WEST = 2
    NORTH = 3
    SOUTH_EAST = 4
    SOUTH_WEST = 5
    NORTH_WEST = 6
    NORTH_EAST = 7


STOP = 0
DRINK = Verb.DRINK.value * MAX_UNITS
DIRECTIONS = len(Direction)
HEADINGS = np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)])


@record
class Move:
    """One seat's orders. A turn reads those of the ready units, and leaves them standing."""

    orders: Column
    review_at: I32  # a unit that waits for its reload wakes by this frame, for new orders
    # Working space of a turn.
    claimed: Column  # the damage that each enemy is about to take
    to_x: Column
    to_y: Column
    stepping: I64  # the slots that are bound for (to_x, to_y)
    careless: I64  # the slots that have just splashed their friends
    casting: I64  # the slots whose spells are about to land


@kernel
def order_to(verb: int, thing: int) -> int:
    return verb * MAX_UNITS + thing


@kernel
def verb_of(order: int) -> int:
    return order >> SLOT_BITS


@kernel
def object_of(order: int) -> int:
    return order & (MAX_UNITS - 1)
