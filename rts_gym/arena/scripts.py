"""The six scripts of Churchill, Saffidine and Buro (2012), random play, and playouts.

A script attacks when it can, and approaches the closest enemy when none is in range.
"""

from collections.abc import Sequence
from enum import IntEnum

from rts_gym.arena.lanes import (
    bits,
    counting,
    filled,
    groups,
    inline,
    least,
    load,
    smaller,
    store,
    where,
)
from rts_gym.arena.orders import DIRECTIONS, STOP, Move, Verb, order_to
from rts_gym.arena.state import (
    MAX_UNITS,
    NEVER,
    NOBODY,
    SLOT_BITS,
    Army,
    Fight,
    Kind,
    UnitTable,
    is_over,
)
from rts_gym.arena.turn import can_target, damage_to, play_turn
from rts_gym.compiled import kernel
from rts_gym.compiled.bits import members
from rts_gym.compiled.random import Generator, random_below


class Script(IntEnum):
    ATTACK_CLOSEST = 0
    ATTACK_WEAKEST = 1
    ATTACK_VALUE = 2  # the most damage per frame for its hit points
    NO_OVERKILL = 3  # as ATTACK_VALUE, counting the blows already ordered in this turn
    KITER = 4  # as ATTACK_CLOSEST, and backs away while it reloads
    KITER_VALUE = 5
    RANDOM = 6
    # These two cast; see `computer`.
    NO_OVERKILL_CASTER = 7
    COMPUTER = 8


# A scan ranks enemies by `score * MAX_UNITS + slot`, so the least rank names its enemy.
WORST_SCORE = NEVER // MAX_UNITS - 1


@kernel
def slot_of(rank: int) -> int:
    return NOBODY if rank == NEVER else rank & (MAX_UNITS - 1)


@kernel
def closest_enemy(kind: Kind, x: int, y: int, enemies: Army) -> tuple[int, int]:
    """The closest enemy that a kind could hit from a spot or further on, and its squared gap."""
    best = filled(NEVER)
    for first in groups(enemies.slots):
        dx, dy = load(enemies.x, first) - x, load(enemies.y, first) - y
        gap = dx * dx + dy * dy
        gap = where(gap >= kind.min_reach * kind.min_reach, gap, WORST_SCORE)
        is_prey = (load(enemies.domain, first) & kind.targets) > 0
        best = smaller(best, where(is_prey, gap * MAX_UNITS + counting(first), NEVER))
    rank = least(best)
    return slot_of(rank), rank >> SLOT_BITS


@kernel
def in_range(kind: Kind, x: int, y: int, enemies: Army) -> int:
    """The set of enemies that a kind can hit from a spot."""
    found = 0
    for first in groups(enemies.slots):
        dx, dy = load(enemies.x, first) - x, load(enemies.y, first) - y
        gap = dx * dx + dy * dy
        is_near = (gap <= kind.reach * kind.reach) & (gap >= kind.min_reach * kind.min_reach)
        found |= bits(is_near & ((load(enemies.domain, first) & kind.targets) > 0)) << first
    return found


@kernel
def best_in_range(kind: Kind, x: int, y: int, enemies: Army, script: int, move: Move) -> int:
    """The weakest or most valuable enemy in range. For NO_OVERKILL the doomed come last."""
    best = filled(NEVER)
    for first in groups(enemies.slots):
        dx, dy = load(enemies.x, first) - x, load(enemies.y, first) - y
        gap = dx * dx + dy * dy
        is_near = (gap <= kind.reach * kind.reach) & (gap >= kind.min_reach * kind.min_reach)
        is_prey = (load(enemies.domain, first) & kind.targets) > 0
        hp = load(enemies.hp, first)
        if script == Script.NO_OVERKILL:
            hp = hp - load(move.claimed, first)
        score = hp if script == Script.ATTACK_WEAKEST else hp * load(enemies.softness, first)
        rank = where(hp > 0, score, WORST_SCORE) * MAX_UNITS + counting(first)
        best = smaller(best, where(is_near & is_prey, rank, NEVER))
    return slot_of(least(best))


@kernel
def begin_move(fight: Fight, seat: int, move: Move) -> None:
    """Call it before a turn's first `script_order`."""
    move.review_at = NEVER
    for first in groups(fight.armies[1 - seat].slots):
        store(move.claimed, first, 0)


@kernel
def script_order(
    fight: Fight, table: UnitTable, seat: int, slot: int, script: int, move: Move
) -> int:
    """What one of the six scripts tells a ready unit. Its blow is added to `move.claimed`."""
    inline()
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    kind, x, y = table.kinds[army.kind[slot]], army.x[slot], army.y[slot]
    enemy, gap = closest_enemy(kind, x, y, enemies)
    if enemy == NOBODY:
        return STOP
    if gap > kind.reach * kind.reach:
        return order_to(Verb.ATTACK, enemy)
    if army.loaded_at[slot] > fight.frame:
        kites = (script == Script.KITER or script == Script.KITER_VALUE) and kind.stride > 0
        return order_to(Verb.FLEE if kites else Verb.ATTACK, enemy)
    if script != Script.ATTACK_CLOSEST and script != Script.KITER:
        enemy = best_in_range(kind, x, y, enemies, script, move)
    move.claimed[enemy] += damage_to(table, army.kind[slot], enemies, enemy)
    return order_to(Verb.ATTACK, enemy)


@kernel
def script_move(fight: Fight, table: UnitTable, seat: int, script: int, move: Move) -> None:
    begin_move(fight, seat, move)
    for slot in members(fight.armies[seat].ready):
        move.orders[slot] = script_order(fight, table, seat, slot, script, move)


@kernel
def random_move(fight: Fight, table: UnitTable, seat: int, dice: Generator, move: Move) -> None:
    """Stopping, each direction and each enemy that it could hit are equally likely."""
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    begin_move(fight, seat, move)
    for slot in members(army.ready):
        way = random_below(dice, DIRECTIONS + 1)
        move.orders[slot] = order_to(Verb.MOVE, way) if way < DIRECTIONS else STOP
        choices = DIRECTIONS + 1
        for enemy in members(enemies.alive):
            if can_target(table.kinds[army.kind[slot]], enemies, enemy):
                choices += 1
                if random_below(dice, choices) == 0:
                    move.orders[slot] = order_to(Verb.ATTACK, enemy)


@kernel
def play_out(
    fight: Fight, table: UnitTable, script: int, moves: Sequence[Move], until: int
) -> None:
    """Play both seats by one of the six scripts, to the end or to the frame `until`."""
    while not is_over(fight) and fight.frame < until:
        for seat in range(2):
            script_move(fight, table, seat, script, moves[seat])
        play_turn(fight, table, moves, until)
