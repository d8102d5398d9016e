"""Random changes to a plan. Most treat a group alike, whose effect stands out from chance."""

import math

from rts_agents.micro.tactician.plan import AIMS, FOOTWORKS, Plan
from rts_agents.micro.tactician.tactics import direction_of
from rts_gym.arena.bodies import squared_gap
from rts_gym.arena.lanes import count
from rts_gym.arena.orders import DIRECTIONS, STOP, Verb, order_to
from rts_gym.arena.scripts import closest_enemy, in_range
from rts_gym.arena.state import STEP_FRAMES, Army, Fight, UnitTable
from rts_gym.compiled import kernel
from rts_gym.compiled.bits import members
from rts_gym.compiled.random import Generator, random_below

MAX_URGENCY = 3
NEIGHBOURHOOD = 96


@kernel
def _any_slot(slots: int, dice: Generator) -> int:
    place = random_below(dice, count(slots))
    for slot in members(slots):
        if place == 0:
            return slot
        place -= 1
    return 0


@kernel
def _draw_group(army: Army, dice: Generator) -> int:
    """All; a unit; its kind; those of its kind that are as hurt; or its neighbours."""
    leader, roll = _any_slot(army.alive, dice), random_below(dice, 100)
    if roll < 10:
        return army.alive
    if roll < 40:
        return 1 << leader
    group = 0
    for slot in members(army.alive):
        is_alike = army.kind[slot] == army.kind[leader]
        if roll < 70:
            belongs = is_alike
        elif roll < 85:
            belongs = is_alike and army.hp[slot] <= army.hp[leader]
        else:
            belongs = squared_gap(army, slot, army, leader) <= NEIGHBOURHOOD**2
        group |= int(belongs) << slot
    return group


@kernel
def _centre(army: Army, group: int) -> tuple[int, int]:
    x = y = 0
    for slot in members(group):
        x, y = x + army.x[slot], y + army.y[slot]
    return int(x / count(group)), int(y / count(group))


@kernel
def _send(plan: Plan, group: int, order: int, until: int) -> None:
    for slot in members(group):
        plan.detour[slot], plan.detour_until[slot] = order, until


@kernel
def _regroup(
    plan: Plan, fight: Fight, table: UnitTable, seat: int, group: int, percent: int
) -> None:
    """Go part of the way to the army's centre, or as far away from it if `percent` is negative."""
    army = fight.armies[seat]
    x, y = _centre(army, army.alive)
    for slot in members(group):
        dx, dy = (x - army.x[slot]) * percent, (y - army.y[slot]) * percent
        steps = math.hypot(dx, dy) / 100 / max(table.kinds[army.kind[slot]].stride, 1)
        order = order_to(Verb.MOVE, direction_of(dx, dy, seat))
        _send(plan, 1 << slot, order, fight.frame + min(int(steps), 16) * STEP_FRAMES)


@kernel
def _draw_detour(
    plan: Plan, fight: Fight, table: UnitTable, seat: int, group: int, dice: Generator
) -> None:
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    until = fight.frame + ((4 + random_below(dice, 4)) << random_below(dice, 4))
    plan.silent = plan.silent | group if random_below(dice, 3) == 0 else plan.silent & ~group
    roll = random_below(dice, 100)
    if roll < 45:
        _send(plan, group, order_to(Verb.MOVE, random_below(dice, DIRECTIONS)), until)
    elif roll < 60:
        _send(plan, group, STOP, until)
    elif roll < 75:
        for slot in members(group):
            kind = table.kinds[army.kind[slot]]
            enemy, _ = closest_enemy(kind, army.x[slot], army.y[slot], enemies)
            _send(plan, 1 << slot, order_to(Verb.FLEE, max(enemy, 0)), until)
    elif roll < 85:
        _send(plan, group, order_to(Verb.ATTACK, _any_slot(enemies.alive, dice)), until)
    else:
        _regroup(plan, fight, table, seat, group, random_below(dice, 201) - 100)


@kernel
def nudge_unit(plan: Plan, fight: Fight, table: UnitTable, seat: int, dice: Generator) -> None:
    """Change one ready unit's next action, and no more."""
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    slot = _any_slot(army.ready, dice)
    order = order_to(Verb.MOVE, random_below(dice, DIRECTIONS))
    targets = in_range(table.kinds[army.kind[slot]], army.x[slot], army.y[slot], enemies)
    if targets and army.loaded_at[slot] <= fight.frame and random_below(dice, 3):
        order = order_to(Verb.ATTACK, _any_slot(targets, dice))
    plan.silent |= 1 << slot
    _send(plan, 1 << slot, order, fight.frame + 1)


@kernel
def change_plan(plan: Plan, fight: Fight, table: UnitTable, seat: int, dice: Generator) -> None:
    enemies = fight.armies[1 - seat]
    group, roll = _draw_group(fight.armies[seat], dice), random_below(dice, 100)
    if roll < 45:
        _draw_detour(plan, fight, table, seat, group, dice)
    elif roll < 50:
        _send(plan, group, STOP, 0)
    elif roll < 85:
        footwork = random_below(dice, FOOTWORKS)
        for slot in members(group):
            plan.footwork[slot] = footwork
    elif roll < 93:
        aim = random_below(dice, AIMS)
        for slot in members(group):
            plan.aim[slot] = aim
    else:
        kind = enemies.kind[_any_slot(enemies.alive, dice)]
        plan.urgency[kind] = random_below(dice, 2 * MAX_URGENCY + 1) - MAX_URGENCY
