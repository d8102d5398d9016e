"""The orders that a plan gives."""

import math

from rts_agents.micro.tactician.matchups import SAFE_MARGIN, Matchups
from rts_agents.micro.tactician.plan import Aim, Footwork, Plan
from rts_gym.arena.lanes import (
    LANES,
    bits,
    counting,
    filled,
    inline,
    least,
    load,
    members,
    smaller,
    total,
    where,
)
from rts_gym.arena.orders import STOP, Direction, Move, Verb, order_to
from rts_gym.arena.scripts import WORST_SCORE, begin_move, closest_enemy, slot_of
from rts_gym.arena.state import (
    MAX_UNITS,
    NEVER,
    NOBODY,
    STEP_FRAMES,
    Army,
    Fight,
    UnitTable,
    facing,
)
from rts_gym.arena.turn import damage_to, squared_gap
from rts_gym.compiled import kernel

# How much further than the closest enemy a better target may be.
PRESS_SLACK, HUNT_SLACK = 48, 128
ELBOW_ROOM = 56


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
def _best_target(
    army: Army,
    slot: int,
    enemies: Army,
    table: UnitTable,
    matchups: Matchups,
    move: Move,
    reach: int,
) -> int:
    """The enemy within `reach` with the least softness times hit points still unclaimed."""
    kind, softness = table.kinds[army.kind[slot]], matchups.softness[army.kind[slot]]
    best = filled(NEVER)
    for first in range(0, enemies.slots, LANES):
        dx, dy = load(enemies.x, first) - army.x[slot], load(enemies.y, first) - army.y[slot]
        gap = dx * dx + dy * dy
        in_range = (gap <= reach * reach) & (gap >= kind.min_reach * kind.min_reach)
        is_prey = (load(enemies.domain, first) & kind.targets) > 0
        hp = load(enemies.hp, first) - load(move.claimed, first)
        score = where(hp > 0, hp * load(softness, first), WORST_SCORE)
        best = smaller(best, where(in_range & is_prey, score * MAX_UNITS + counting(first), NEVER))
    return slot_of(least(best))


@kernel
def _splash_worth(enemies: Army, centre: int, inner: int, middle: int, outer: int) -> int:
    worth = filled(0)
    for first in range(0, enemies.slots, LANES):
        dx = load(enemies.x, first) - enemies.x[centre]
        dy = load(enemies.y, first) - enemies.y[centre]
        gap = dx * dx + dy * dy
        quarters = ((gap <= inner**2) & 2) + ((gap <= middle**2) & 1) + ((gap <= outer**2) & 1)
        worth = worth + (quarters & ((load(enemies.domain, first) & enemies.domain[centre]) > 0))
    return total(worth)


@kernel
def _most_crowded(army: Army, slot: int, enemies: Army, table: UnitTable, usual: int) -> int:
    kind = table.kinds[army.kind[slot]]
    inner, middle, outer = kind.splash[0], kind.splash[1], kind.splash[2]
    best, most = usual, _splash_worth(enemies, usual, inner, middle, outer) + 1
    for first in range(0, enemies.slots, LANES):
        dx, dy = load(enemies.x, first) - army.x[slot], load(enemies.y, first) - army.y[slot]
        gap = dx * dx + dy * dy
        in_range = (gap <= kind.reach * kind.reach) & (gap >= kind.min_reach * kind.min_reach)
        is_prey = (load(enemies.domain, first) & kind.targets) > 0
        for enemy in members(bits(in_range & is_prey) << first):
            worth = _splash_worth(enemies, enemy, inner, middle, outer)
            if worth > most:
                best, most = enemy, worth
    return best


@kernel
def _closest_threat(army: Army, slot: int, enemies: Army, matchups: Matchups, widest: int) -> int:
    """Of the enemies that are about to reach the unit, and whose danger is no wider than this."""
    best = filled(NEVER)
    for first in range(0, enemies.slots, LANES):
        dx, dy = load(enemies.x, first) - army.x[slot], load(enemies.y, first) - army.y[slot]
        gap, danger = dx * dx + dy * dy, load(matchups.danger[army.kind[slot]], first)
        is_threat = (danger * danger > gap) & (danger <= widest) & (load(enemies.hp, first) > 0)
        best = smaller(best, where(is_threat, gap * MAX_UNITS + counting(first), NEVER))
    return slot_of(least(best))


@kernel
def _crowding_friend(army: Army, slot: int) -> int:
    best = filled(NEVER)
    for first in range(0, army.slots, LANES):
        dx, dy = load(army.x, first) - army.x[slot], load(army.y, first) - army.y[slot]
        gap, slots = dx * dx + dy * dy, counting(first)
        crowds = (gap <= ELBOW_ROOM**2) & ((load(army.domain, first) & army.domain[slot]) > 0)
        # Only the later of two steps aside, which also parts units on the same spot.
        best = smaller(best, where(crowds & (slots <= slot - 1), gap * MAX_UNITS + slots, NEVER))
    return slot_of(least(best))


@kernel
def _footwork_order(
    fight: Fight,
    table: UnitTable,
    seat: int,
    slot: int,
    footwork: int,
    matchups: Matchups,
    closest: int,
    gap: int,
) -> int:
    """The order of a unit that cannot strike now, or STOP to close with the closest enemy."""
    inline()
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    kind, wait = table.kinds[army.kind[slot]], army.loaded_at[slot] - fight.frame
    if footwork == Footwork.KITE and gap <= kind.reach * kind.reach:
        return order_to(Verb.FLEE, closest)
    if footwork == Footwork.DANCE and wait > 0:
        threat = _closest_threat(army, slot, enemies, matchups, kind.reach + SAFE_MARGIN - 1)
        if threat != NOBODY:
            return order_to(Verb.FLEE, threat)
    if footwork == Footwork.BOUNCE and wait > 0:
        leash = kind.reach + (wait // STEP_FRAMES - 2) * kind.stride
        if leash > 0 and gap <= leash * leash:
            return order_to(Verb.FLEE, closest)
    if footwork == Footwork.SPREAD and wait > 0:
        friend = _crowding_friend(army, slot)
        if friend != NOBODY:
            dx, dy = army.x[slot] - army.x[friend], army.y[slot] - army.y[friend]
            return order_to(Verb.MOVE, direction_of(dx, dy, seat))
    return STOP


@kernel
def _planned_order(
    fight: Fight, table: UnitTable, seat: int, slot: int, plan: Plan, matchups: Matchups, move: Move
) -> int:
    inline()
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    kind, footwork = table.kinds[army.kind[slot]], plan.footwork[slot]
    on_detour = plan.detour_until[slot] > fight.frame
    if on_detour and plan.silent >> slot & 1:
        return plan.detour[slot]
    enemy, gap = closest_enemy(kind, army.x[slot], army.y[slot], enemies)
    if footwork == Footwork.EVADE or enemy == NOBODY:
        threat = _closest_threat(army, slot, enemies, matchups, NEVER)
        if threat != NOBODY or enemy == NOBODY:
            return STOP if threat == NOBODY else order_to(Verb.FLEE, threat)
    strikes = gap <= kind.reach * kind.reach and army.loaded_at[slot] <= fight.frame
    if on_detour and not strikes:
        return plan.detour[slot]
    if gap < WORST_SCORE and (
        footwork == Footwork.HUNT or (footwork == Footwork.PRESS and not strikes)
    ):
        slack = HUNT_SLACK if footwork == Footwork.HUNT else PRESS_SLACK
        reach = max(int(math.sqrt(gap)) + slack, kind.reach)
        enemy = _best_target(army, slot, enemies, table, matchups, move, reach)
        strikes = strikes and squared_gap(army, slot, enemies, enemy) <= kind.reach * kind.reach
    if not strikes:
        order = _footwork_order(fight, table, seat, slot, footwork, matchups, enemy, gap)
        return order_to(Verb.ATTACK, enemy) if order == STOP else order
    if plan.aim[slot] != Aim.CLOSEST:
        enemy = _best_target(army, slot, enemies, table, matchups, move, kind.reach)
    if plan.aim[slot] == Aim.CROWD and kind.splash[2] > 0:
        enemy = _most_crowded(army, slot, enemies, table, enemy)
    move.claimed[enemy] += damage_to(table, army.kind[slot], enemies, enemy)
    return order_to(Verb.ATTACK, enemy)


@kernel
def planned_move(
    fight: Fight, table: UnitTable, seat: int, plan: Plan, matchups: Matchups, move: Move
) -> None:
    begin_move(fight, seat, move)
    for slot in members(fight.armies[seat].ready):
        move.orders[slot] = _planned_order(fight, table, seat, slot, plan, matchups, move)
