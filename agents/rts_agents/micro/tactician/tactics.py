"""The orders that a plan gives."""

import math

from rts_agents.micro.tactician.matchups import SAFE_MARGIN, Matchups
from rts_agents.micro.tactician.plan import Aim, Footwork, Plan
from rts_agents.micro.tactician.scans import (
    best_target,
    closest_threat,
    crowding_friend,
    most_crowded,
)
from rts_gym.arena.bodies import squared_gap
from rts_gym.arena.lanes import inline
from rts_gym.arena.orders import STOP, Direction, Move, Verb, order_to
from rts_gym.arena.scripts import WORST_SCORE, begin_move, closest_enemy
from rts_gym.arena.state import (
    NEVER,
    NOBODY,
    STEP_FRAMES,
    Army,
    Fight,
    UnitTable,
    facing,
)
from rts_gym.arena.turn import damage_to
from rts_gym.compiled import kernel
from rts_gym.compiled.bits import members

# How much further than the closest enemy a better target may be.
PRESS_SLACK, HUNT_SLACK = 48, 128


@kernel
def direction_of(dx: int, dy: int, seat: int) -> int:
    dx, dy = dx * facing(seat), dy * facing(seat)
    if abs(dx) > 2 * abs(dy):
        return Direction.EAST if dx > 0 else Direction.WEST
    if abs(dy) > 2 * abs(dx):
        return Direction.SOUTH if dy > 0 else Direction.NORTH
    if dx > 0:
        return Direction.SOUTH_EAST if dy > 0 else Direction.NORTH_EAST
    return Direction.SOUTH_WEST if dy > 0 else Direction.NORTH_WEST


@kernel
def _footwork_order(
    fight: Fight,
    table: UnitTable,
    seat: int,
    slot: int,
    footwork: int,
    matchups: Matchups,
    enemy: int,
) -> int:
    """The order of a unit that is after an enemy, and cannot strike now."""
    inline()
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    kind, wait = table.kinds[army.kind[slot]], army.loaded_at[slot] - fight.frame
    if footwork == Footwork.KITE or (footwork == Footwork.BOUNCE and wait > 0):
        spare_steps = wait // STEP_FRAMES - 2 if footwork == Footwork.BOUNCE else 0
        leash = max(kind.reach + spare_steps * kind.stride, 0)
        if squared_gap(army, slot, enemies, enemy) <= leash * leash:
            return order_to(Verb.FLEE, enemy)
    elif footwork == Footwork.DANCE and wait > 0:
        threat = closest_threat(army, slot, enemies, matchups, kind.reach + SAFE_MARGIN - 1)
        if threat != NOBODY:
            return order_to(Verb.FLEE, threat)
    elif footwork == Footwork.SPREAD and wait > 0:
        friend = crowding_friend(army, slot)
        if friend != NOBODY:
            dx, dy = army.x[slot] - army.x[friend], army.y[slot] - army.y[friend]
            return order_to(Verb.MOVE, direction_of(dx, dy, seat))
    return order_to(Verb.ATTACK, enemy)


@kernel
def _strike_order(
    army: Army,
    slot: int,
    enemies: Army,
    table: UnitTable,
    aim: int,
    matchups: Matchups,
    move: Move,
    enemy: int,
) -> int:
    """The order of a loaded unit that has `enemy`, at least, in range."""
    inline()
    kind = table.kinds[army.kind[slot]]
    if aim != Aim.CLOSEST:
        enemy = best_target(army, slot, enemies, table, matchups, move, kind.reach)
    if aim == Aim.CROWD and kind.splash[2] > 0:
        enemy = most_crowded(army, slot, enemies, table, enemy)
    move.claimed[enemy] += damage_to(table, army.kind[slot], enemies, enemy)
    return order_to(Verb.ATTACK, enemy)


@kernel
def _planned_order(
    fight: Fight, table: UnitTable, seat: int, slot: int, plan: Plan, matchups: Matchups, move: Move
) -> int:
    inline()
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    kind, footwork = table.kinds[army.kind[slot]], plan.footwork[slot]
    enemy, gap = closest_enemy(kind, army.x[slot], army.y[slot], enemies)
    strikes = gap <= kind.reach * kind.reach and army.loaded_at[slot] <= fight.frame
    if plan.detour_until[slot] > fight.frame and (not strikes or plan.silent >> slot & 1):
        return plan.detour[slot]
    if footwork == Footwork.EVADE or enemy == NOBODY:
        threat = closest_threat(army, slot, enemies, matchups, NEVER)
        if threat != NOBODY or enemy == NOBODY:
            return STOP if threat == NOBODY else order_to(Verb.FLEE, threat)
    seeks = footwork == Footwork.HUNT or (footwork == Footwork.PRESS and not strikes)
    if seeks and gap < WORST_SCORE:  # else every enemy is inside its minimum range
        slack = HUNT_SLACK if footwork == Footwork.HUNT else PRESS_SLACK
        reach = max(int(math.sqrt(gap)) + slack, kind.reach)
        enemy = best_target(army, slot, enemies, table, matchups, move, reach)
        strikes = strikes and squared_gap(army, slot, enemies, enemy) <= kind.reach * kind.reach
    if strikes:
        return _strike_order(army, slot, enemies, table, plan.aim[slot], matchups, move, enemy)
    return _footwork_order(fight, table, seat, slot, footwork, matchups, enemy)


@kernel
def planned_move(
    fight: Fight, table: UnitTable, seat: int, plan: Plan, matchups: Matchups, move: Move
) -> None:
    begin_move(fight, seat, move)
    for slot in members(fight.armies[seat].ready):
        move.orders[slot] = _planned_order(fight, table, seat, slot, plan, matchups, move)
