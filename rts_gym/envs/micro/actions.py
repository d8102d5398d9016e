"""A head for each unit: stop, step in one of eight directions, or attack one enemy."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from rts_gym.arena.bout import Bout
from rts_gym.arena.lanes import members
from rts_gym.arena.orders import DIRECTIONS, STOP, Direction, Verb, order_to
from rts_gym.arena.state import Army, Fight, UnitTable
from rts_gym.arena.turn import can_target
from rts_gym.compiled import Matrix, Vector, entry, kernel
from rts_gym.envs.report import Fact

FIRST_MOVE = 1  # after "stop"
FIRST_ATTACK = FIRST_MOVE + DIRECTIONS


class Refusal(IntEnum):
    NONE = 0
    NO_UNIT = 1  # it is dead, or its slot is empty
    IMMOBILE = 2
    NO_TARGET = 3  # likewise
    CANNOT_HIT = 4


def action_names(enemies: int) -> tuple[str, ...]:
    moves = (f"move_{direction.name.lower()}" for direction in Direction)
    return ("stop", *moves, *(f"attack_{enemy}" for enemy in range(enemies)))


@kernel
def _refusal(table: UnitTable, army: Army, slot: int, enemies: Army, action: int) -> int:
    if action < FIRST_MOVE:
        return Refusal.NONE
    if army.hp[slot] == 0:
        return Refusal.NO_UNIT
    kind = table.kinds[army.kind[slot]]
    if action < FIRST_ATTACK:
        return Refusal.NONE if kind.stride > 0 else Refusal.IMMOBILE
    if can_target(kind, enemies, action - FIRST_ATTACK):
        return Refusal.NONE
    return Refusal.CANNOT_HIT if enemies.hp[action - FIRST_ATTACK] > 0 else Refusal.NO_TARGET


@kernel
def fill_mask(
    fight: Fight, table: UnitTable, seat: int, width: int, mask: Vector[np.bool_]
) -> None:
    """The heads lie one after another, each `width` long. "stop" is always legal."""
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    for place in range(len(mask)):
        mask[place] = False
    for first in range(0, len(mask), width):
        mask[first] = True
    for slot in members(army.alive):
        head = mask[slot * width :]
        for action in range(FIRST_MOVE, width):
            head[action] = _refusal(table, army, slot, enemies, action) == Refusal.NONE


@kernel
def _order_of(action: int) -> int:
    if action >= FIRST_ATTACK:
        return order_to(Verb.ATTACK, action - FIRST_ATTACK)
    return order_to(Verb.MOVE, action - FIRST_MOVE) if action >= FIRST_MOVE else STOP


@entry
def take_actions(
    bouts: Sequence[Bout],
    tables: Sequence[UnitTable],
    seats: Vector[np.int64],
    actions: Matrix[np.int64],
    facts: Matrix[np.int64],
) -> None:
    """The actions must be in range. A masked one stops its unit, and is noted in `facts`."""
    for index in range(len(bouts)):
        bout, seat = bouts[index], seats[index]
        army, enemies = bout.fight.armies[seat], bout.fight.armies[1 - seat]
        facts[index, Fact.REFUSAL] = Refusal.NONE
        for slot in range(actions.shape[1]):
            refusal = _refusal(tables[0], army, slot, enemies, actions[index, slot])
            bout.moves[seat].orders[slot] = STOP if refusal else _order_of(actions[index, slot])
            if refusal:
                facts[index, Fact.REFUSAL] = refusal
                facts[index, Fact.ILLEGAL_ACTIONS] += 1
