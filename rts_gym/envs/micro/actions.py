"""A head for each unit: stop, step in one of eight directions, or attack one enemy. Where
there is magic it may also cast on one unit of either side, or drink its potion."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from rts_gym.arena.bout import Bout, prefetch_after
from rts_gym.arena.magic import can_cast, can_drink, can_heal, spell_of
from rts_gym.arena.orders import DIRECTIONS, DRINK, STOP, Direction, Verb, order_to
from rts_gym.arena.state import Army, Effect, Fight, UnitTable
from rts_gym.arena.turn import can_target
from rts_gym.compiled import Matrix, Vector, entry, kernel
from rts_gym.envs.micro.capacity import Blocks, Capacity
from rts_gym.envs.report import Fact

FIRST_MOVE = 1  # after "stop"
FIRST_ATTACK = FIRST_MOVE + DIRECTIONS


class Refusal(IntEnum):
    NONE = 0
    NO_UNIT = 1  # it is dead, or its slot is empty
    IMMOBILE = 2
    NO_TARGET = 3  # likewise
    CANNOT_HIT = 4
    CANNOT_CAST = 5  # it has no spell for that side, or lacks the mana, or the spell is cooling
    UNHURT = 6  # or it is the healer itself
    NO_POTION = 7


def action_names(capacity: Capacity) -> tuple[str, ...]:
    names = ["stop", *(f"move_{direction.name.lower()}" for direction in Direction)]
    names += (f"attack_{enemy}" for enemy in range(capacity.enemies))
    if capacity.has_magic:
        names += (f"cast_enemy_{enemy}" for enemy in range(capacity.enemies))
        names += (*(f"cast_own_{slot}" for slot in range(capacity.own)), "drink")
    return tuple(names)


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
def _magic_refusal(
    fight: Fight, table: UnitTable, blocks: Blocks, seat: int, slot: int, choice: int
) -> int:
    """`choice` counts from the first action after the attacks."""
    army, friend = fight.armies[seat], choice - blocks.enemies
    if army.hp[slot] == 0:
        return Refusal.NO_UNIT
    if friend == blocks.own:
        if army.potions[slot] == 0:
            return Refusal.NO_POTION
        return Refusal.NONE if can_drink(table, army, slot) else Refusal.UNHURT
    heals = spell_of(table, army, slot).effect == Effect.HEAL
    if heals != (friend >= 0) or not can_cast(fight, table, army, slot):
        return Refusal.CANNOT_CAST
    if (army.hp[friend] if heals else fight.armies[1 - seat].hp[choice]) == 0:
        return Refusal.NO_TARGET
    return Refusal.UNHURT if heals and not can_heal(table, army, slot, friend) else Refusal.NONE


@kernel
def _mask_magic(
    fight: Fight, table: UnitTable, blocks: Blocks, seat: int, slot: int, mask: Vector[np.bool_]
) -> None:
    for choice in range(len(mask)):
        mask[choice] = False
    first = 0 if can_cast(fight, table, fight.armies[seat], slot) else len(mask) - 1  # "drink"
    for choice in range(first, len(mask)):
        mask[choice] = _magic_refusal(fight, table, blocks, seat, slot, choice) == Refusal.NONE


@kernel
def fill_mask(
    fight: Fight, table: UnitTable, blocks: Blocks, seat: int, mask: Vector[np.bool_]
) -> None:
    """The heads lie one after another. "stop" is always legal."""
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    width, first_cast = len(mask) // blocks.own, FIRST_ATTACK + blocks.enemies
    for slot in range(blocks.own):
        head, kind = mask[slot * width :], table.kinds[army.kind[slot]]
        is_alive = army.hp[slot] > 0
        head[0] = True
        for action in range(FIRST_MOVE, FIRST_ATTACK):
            head[action] = is_alive & (kind.stride > 0)
        for enemy in range(blocks.enemies):
            head[FIRST_ATTACK + enemy] = is_alive & can_target(kind, enemies, enemy)
        if width > first_cast:
            _mask_magic(fight, table, blocks, seat, slot, head[first_cast:width])


@kernel
def _order_of(action: int) -> int:
    if action >= FIRST_ATTACK:
        return order_to(Verb.ATTACK, action - FIRST_ATTACK)
    return order_to(Verb.MOVE, action - FIRST_MOVE) if action >= FIRST_MOVE else STOP


@kernel
def _magic_order_of(blocks: Blocks, choice: int) -> int:
    friend = choice - blocks.enemies
    return DRINK if friend == blocks.own else order_to(Verb.CAST, choice if friend < 0 else friend)


@entry
def take_actions(
    bouts: Sequence[Bout],
    tables: Sequence[UnitTable],
    blocks: Sequence[Blocks],
    seats: Vector[np.int64],
    actions: Matrix[np.int64],
    facts: Matrix[np.int64],
) -> None:
    """The actions must be in range. A masked one stops its unit, and is noted in `facts`."""
    for index in range(len(bouts)):
        prefetch_after(bouts, index)
        bout, seat = bouts[index], seats[index]
        army, enemies = bout.fight.armies[seat], bout.fight.armies[1 - seat]
        facts[index, Fact.REFUSAL] = Refusal.NONE
        for slot in range(actions.shape[1]):
            action = actions[index, slot]
            choice = action - FIRST_ATTACK - blocks[0].enemies
            if choice < 0:
                refusal, order = _refusal(tables[0], army, slot, enemies, action), _order_of(action)
            else:
                refusal = _magic_refusal(bout.fight, tables[0], blocks[0], seat, slot, choice)
                order = _magic_order_of(blocks[0], choice)
            bout.moves[seat].orders[slot] = STOP if refusal else order
            if refusal:
                facts[index, Fact.REFUSAL] = refusal
                facts[index, Fact.ILLEGAL_ACTIONS] += 1
