"""Turn a unit's job and behaviours into its next order. A behaviour that triggers comes first."""

import math

from rts_agents.micro.cases.footwork import back_away, leave_storm, step_along
from rts_agents.micro.cases.records import REFLEX_FRAMES, Habit, Habits, Job, Memory, Task
from rts_agents.micro.cases.situations import oldest_glance
from rts_gym.arena.bodies import squared_gap, within
from rts_gym.arena.computer import shell_target
from rts_gym.arena.magic import can_cast, can_drink, can_heal, spell_of
from rts_gym.arena.orders import DRINK, STOP, Verb, order_to
from rts_gym.arena.scripts import closest_enemy, in_range
from rts_gym.arena.spellcraft import best_victim, health_percent, neediest_friend
from rts_gym.arena.state import NOBODY, Army, Effect, Fight, UnitTable, facing
from rts_gym.arena.turn import can_target
from rts_gym.compiled import kernel
from rts_gym.compiled.bits import members

SAFE_DISTANCE = 300  # for a retreat whose behaviours give none


@kernel
def _weakest_in_range(table: UnitTable, army: Army, slot: int, enemies: Army) -> int:
    best = NOBODY
    for enemy in members(
        in_range(table.kinds[army.kind[slot]], army.x[slot], army.y[slot], enemies)
    ):
        if best == NOBODY or enemies.hp[enemy] < enemies.hp[best]:
            best = enemy
    return best


@kernel
def _quarry(memory: Memory, fight: Fight, table: UnitTable, slot: int, habits: Habits) -> int:
    """The enemy that the unit is after. A target that is dead or not worth following gives way to
    the weakest in range, or else the closest."""
    army, enemies = fight.armies[memory.seat], fight.armies[1 - memory.seat]
    kind, job = table.kinds[army.kind[slot]], memory.orders.jobs[slot]
    if job.task == Task.ATTACK and can_target(kind, enemies, job.target):
        beyond = math.sqrt(squared_gap(army, slot, enemies, job.target)) - kind.reach
        runs = beyond > 0 and memory.runners >> job.target & 1 == 1
        if not (runs or 0 < habits[Habit.CHASE] < beyond):
            return job.target
    enemy = NOBODY if job.task == Task.FIGHT else _weakest_in_range(table, army, slot, enemies)
    if enemy != NOBODY or job.task == Task.HOLD or job.task == Task.MOVE:
        return enemy
    return closest_enemy(kind, army.x[slot], army.y[slot], enemies)[0]


@kernel
def _spell_target(
    fight: Fight, table: UnitTable, seat: int, slot: int, job: Job, habits: Habits, quarry: int
) -> int:
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    if not can_cast(fight, table, army, slot):
        return NOBODY
    if spell_of(table, army, slot).effect == Effect.HEAL:
        if job.task == Task.CAST and can_heal(table, army, slot, job.target):
            return job.target
        return neediest_friend(table, army, slot, habits[Habit.HEAL])
    if job.task == Task.CAST and (enemies.hp[job.target] > 0 or army.waves[slot] > 0):
        return job.target
    return best_victim(fight, table, seat, slot, quarry) if habits[Habit.CAST] else NOBODY


@kernel
def _threats(memory: Memory, fight: Fight, table: UnitTable, slot: int, habits: Habits) -> int:
    """The set of enemies that the unit retreats from."""
    army, enemies = fight.armies[memory.seat], fight.armies[1 - memory.seat]
    lost = oldest_glance(memory, fight.frame).own_hp[slot] - army.hp[slot]
    dodges = 0 < habits[Habit.DODGE] * army.hp[slot] <= 100 * lost
    is_low = health_percent(table, army, slot) < habits[Habit.RETREAT]
    if dodges or is_low or memory.orders.jobs[slot].task == Task.RETREAT:
        distance = habits[Habit.SAFE_DISTANCE] or SAFE_DISTANCE
        return within(enemies, army.x[slot], army.y[slot], distance)
    return 0


@kernel
def _work(memory: Memory, fight: Fight, table: UnitTable, slot: int, habits: Habits) -> int:
    """The order of a unit that is in no danger."""
    seat, job = memory.seat, memory.orders.jobs[slot]
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    kind, quarry = table.kinds[army.kind[slot]], _quarry(memory, fight, table, slot, habits)
    target = _spell_target(fight, table, seat, slot, job, habits, quarry)
    if target != NOBODY:
        return order_to(Verb.CAST, target)
    if job.task == Task.MOVE:
        dx, dy = job.x - facing(seat) * army.x[slot], job.y - facing(seat) * army.y[slot]
        if dx * dx + dy * dy > kind.stride * kind.stride:
            return step_along(fight, seat, slot, dx, dy, 0)
    if army.loaded_at[slot] > fight.frame + REFLEX_FRAMES:
        near = within(enemies, army.x[slot], army.y[slot], habits[Habit.KITE])
        if near and habits[Habit.KITE]:
            return back_away(memory, fight, table, slot, near, habits[Habit.LEASH])
    elif habits[Habit.SPARE_FRIENDS] and kind.hurts_friends:
        quarry = shell_target(table, army, slot, enemies, quarry)
    return STOP if quarry == NOBODY else order_to(Verb.ATTACK, quarry)


@kernel
def next_order(memory: Memory, fight: Fight, table: UnitTable, slot: int) -> int:
    army, habits = fight.armies[memory.seat], memory.no_habits
    if memory.taken >> slot & 1 == 0:
        habits = memory.orders.habits[army.kind[slot]]
    is_told = memory.orders.jobs[slot].task == Task.DRINK
    if can_drink(table, army, slot) and (
        is_told or health_percent(table, army, slot) < habits[Habit.DRINK]
    ):
        return DRINK
    threats = _threats(memory, fight, table, slot, habits)
    if threats:
        return back_away(memory, fight, table, slot, threats, habits[Habit.LEASH])
    escape = leave_storm(fight, table, memory.seat, slot) if habits[Habit.SHUN_STORMS] else STOP
    return escape or _work(memory, fight, table, slot, habits)
