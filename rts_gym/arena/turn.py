"""The rules of combat, after SparCraft's model: time jumps to the next frame in which a unit acts.

Both seats choose before anything happens. Blows land where units stood at the start of the turn,
and units killed in it still strike, so neither seat gains from being processed first.
"""

from collections.abc import Sequence

from rts_gym.arena.bodies import step, within, wound
from rts_gym.arena.lanes import (
    bits,
    count,
    filled,
    groups,
    inline,
    lanes_of,
    least,
    load,
    smaller,
    store,
    where,
)
from rts_gym.arena.magic import pass_time, work_magic
from rts_gym.arena.orders import HEADINGS, Move, Verb, object_of, verb_of
from rts_gym.arena.state import (
    NEVER,
    STEP_FRAMES,
    Army,
    Ending,
    Fight,
    Kind,
    UnitTable,
    blow_of,
    facing,
    is_over,
)
from rts_gym.compiled import kernel
from rts_gym.compiled.bits import members
from rts_gym.rules.tables import Domain

STANDOFF_FRAMES = 720
AIR = Domain.AIR.value


@kernel
def can_target(kind: Kind, enemies: Army, enemy: int) -> bool:
    """Whether the enemy lives, and the kind has a weapon for it."""
    return kind.targets & enemies.domain[enemy] != 0


@kernel
def damage_to(table: UnitTable, attacker: int, army: Army, slot: int) -> int:
    """What a kind's blow takes from a unit. Shields take it in full, and pass on the excess."""
    blow, shields = blow_of(table, attacker, army.kind[slot]), army.shields[slot]
    if shields == 0:
        return blow.on_body
    if shields >= blow.on_shields:
        return blow.on_shields
    return shields + (blow.on_shields - shields) * blow.on_body // blow.on_shields


@kernel
def _splash(table: UnitTable, attacker: int, x: int, y: int, army: Army, spared: int) -> None:
    """Hurt the army's units round a spot, except the set `spared`."""
    radii = table.kinds[attacker].splash
    for slot in members(within(army, x, y, radii[2]) & ~spared):
        gap = (army.x[slot] - x) ** 2 + (army.y[slot] - y) ** 2
        halvings = int(gap > radii[0] * radii[0]) + int(gap > radii[1] * radii[1])
        wound(army, slot, damage_to(table, attacker, army, slot) >> halvings)


@kernel
def _on_other_layer(army: Army, domain: int) -> int:
    """The slots that splash misses: it stays in the air, or out of it."""
    found = 0
    for first in groups(army.slots):
        found |= bits(load(army.domain, first) >= AIR) << first
    return ~found if domain == AIR else found


@kernel
def _strike(fight: Fight, table: UnitTable, seat: int, slot: int, enemy: int, move: Move) -> None:
    inline()
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    attacker = army.kind[slot]
    kind = table.kinds[attacker]
    army.free_at[slot] = fight.frame + kind.animation
    army.loaded_at[slot] = fight.frame + blow_of(table, attacker, enemies.kind[enemy]).cooldown
    fight.last_hit_at = fight.frame
    if kind.splash[2] == 0:
        wound(enemies, enemy, damage_to(table, attacker, enemies, enemy))
    else:
        spared = _on_other_layer(enemies, enemies.domain[enemy])
        _splash(table, attacker, enemies.x[enemy], enemies.y[enemy], enemies, spared)
        move.careless |= int(kind.hurts_friends) << slot
        fight.actions += 1


@kernel
def _obey(fight: Fight, table: UnitTable, seat: int, slot: int, move: Move) -> None:
    inline()
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    kind = table.kinds[army.kind[slot]]
    verb, thing = verb_of(move.orders[slot]), object_of(move.orders[slot])
    army.free_at[slot] = fight.frame + STEP_FRAMES
    dx, dy = enemies.x[thing] - army.x[slot], enemies.y[thing] - army.y[slot]
    if verb == Verb.ATTACK and can_target(kind, enemies, thing):
        gap = dx * dx + dy * dy
        if gap < kind.min_reach * kind.min_reach:
            dx, dy = -dx, -dy
        elif gap <= kind.reach * kind.reach:
            if army.loaded_at[slot] <= fight.frame:
                _strike(fight, table, seat, slot, thing, move)
            else:
                army.free_at[slot] = min(army.loaded_at[slot], move.review_at)
            return
    elif verb == Verb.FLEE and enemies.domain[thing] != 0:
        dx, dy = -dx, -dy
    elif verb == Verb.MOVE:
        dx, dy = HEADINGS[thing, 0] * facing(seat), HEADINGS[thing, 1] * facing(seat)
    else:
        return
    step(fight, seat, slot, dx, dy, kind.stride, move)


@kernel
def _splash_friends(fight: Fight, table: UnitTable, seat: int, move: Move) -> None:
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    for slot in members(move.careless):
        enemy = object_of(move.orders[slot])
        spared = _on_other_layer(army, enemies.domain[enemy]) | 1 << slot
        _splash(table, army.kind[slot], enemies.x[enemy], enemies.y[enemy], army, spared)


@kernel
def _finish_steps(army: Army, move: Move) -> None:
    for first in groups(army.slots):
        steps = lanes_of(move.stepping >> first)
        store(army.x, first, where(steps, load(move.to_x, first), load(army.x, first)))
        store(army.y, first, where(steps, load(move.to_y, first), load(army.y, first)))


@kernel
def _bury(army: Army) -> bool:
    """Whether anyone has died."""
    fallen = 0
    for first in groups(army.slots):
        fallen |= bits(load(army.hp, first) <= 0) << first
    fallen &= army.alive
    army.alive ^= fallen
    for slot in members(fallen):
        army.domain[slot], army.free_at[slot] = 0, NEVER
    return fallen != 0


@kernel
def _can_harm(table: UnitTable, army: Army, enemies: Army) -> bool:
    for slot in members(army.alive):
        for enemy in members(enemies.alive):
            if can_target(table.kinds[army.kind[slot]], enemies, enemy):
                return True
    return False


@kernel
def check_survivors(fight: Fight, table: UnitTable) -> None:
    """End the fight if those who are left have nothing to fight."""
    west, east = fight.armies[0], fight.armies[1]
    if west.alive == 0 or east.alive == 0:
        fight.ending = Ending.DESTRUCTION
    elif not (_can_harm(table, west, east) or _can_harm(table, east, west)):
        fight.ending = Ending.HARMLESS


@kernel
def _wind_clock(fight: Fight, latest: int) -> None:
    deadline = min(fight.time_limit, fight.last_hit_at + STANDOFF_FRAMES)
    soonest = filled(min(latest, deadline))
    for seat in range(2):
        for first in groups(fight.armies[seat].slots):
            soonest = smaller(soonest, load(fight.armies[seat].free_at, first))
    fight.frame = frame = least(soonest)
    for seat in range(2):
        army, ready = fight.armies[seat], 0
        for first in groups(army.slots):
            ready |= bits(load(army.free_at, first) <= frame) << first
        army.ready = ready
    if frame >= deadline and not is_over(fight):
        fight.ending = Ending.TIME_LIMIT if frame >= fight.time_limit else Ending.STANDOFF


@kernel
def play_turn(fight: Fight, table: UnitTable, moves: Sequence[Move], latest: int) -> None:
    """Carry out both seats' moves, and go on to the next frame in which a unit is ready, or to
    `latest` if that is sooner. `latest` and the moves' `review_at` must be in the future."""
    fight.turns += 1
    for seat in range(2):
        fight.actions += count(fight.armies[seat].ready)
        moves[seat].stepping = moves[seat].careless = 0
        for slot in members(fight.armies[seat].ready):
            _obey(fight, table, seat, slot, moves[seat])
    if fight.has_magic:
        work_magic(fight, table, moves)
    if fight.last_hit_at == fight.frame:
        for seat in range(2):
            _splash_friends(fight, table, seat, moves[seat])
        if _bury(fight.armies[0]) | _bury(fight.armies[1]):
            check_survivors(fight, table)
    for seat in range(2):
        _finish_steps(fight.armies[seat], moves[seat])
    began = fight.frame
    _wind_clock(fight, began + 1 if is_over(fight) else latest)
    if fight.has_magic:
        pass_time(fight, table, began)
