"""A solution as a list of choices, each among a few options, for the teacher to search.

The list holds the case's three shared choices, an action for each own slot, and then each
behaviour of each own kind.
"""

from enum import IntEnum

import numpy as np

from rts_agents.micro.cases.records import HABITS, OWN, Habit, StoredCase, Task
from rts_gym.arena.orders import HEADINGS
from rts_gym.arena.state import Effect, UnitTable
from rts_gym.compiled import Vector, kernel
from rts_gym.compiled.bits import members

MOVE_PIXELS = 200


class Shared(IntEnum):
    FIRST_TARGET = 0  # an enemy's slot
    SECOND_TARGET = 1
    DIRECTION = 2  # of those that move


class Option(IntEnum):
    """Of an action."""

    ATTACK_FIRST = 0
    ATTACK_SECOND = 1
    FIGHT = 2
    HOLD = 3
    RETREAT = 4
    MOVE = 5
    CAST = 6  # on the second target, or on the friend with the fewest hit points


FIRST_ACTION = len(Shared)
_TASKS = np.array([Task.ATTACK, Task.ATTACK, *(Task[each.name] for each in list(Option)[2:])])

AMOUNTS = {
    Habit.RETREAT: (0, 20, 30, 40, 50, 60, 75, 90),
    Habit.DODGE: (0, 3, 6, 10, 15, 25, 40),
    Habit.SAFE_DISTANCE: (130, 180, 240, 300, 360, 450, 650),
    Habit.LEASH: (0, 50, 125, 200, 300, 450),
    Habit.KITE: (0, 70, 120, 180, 250, 320),
    Habit.CHASE: (0, 10, 60, 150, 300),
    Habit.SHUN_STORMS: (0, 1),
    Habit.SPARE_FRIENDS: (0, 1),
    Habit.CAST: (0, 1),
    Habit.HEAL: (0, 30, 45, 60, 80, 100),
    Habit.DRINK: (0, 20, 35, 50, 65),
}
MOST_AMOUNTS = max(map(len, AMOUNTS.values()))
_AMOUNTS = np.array([np.resize(AMOUNTS[habit], MOST_AMOUNTS) for habit in Habit])


@kernel
def _weakest_friend(case: StoredCase, slot: int) -> int:
    own, best = case.situation.sides[OWN], slot
    for friend in members(own.alive & ~(1 << slot)):
        if best == slot or own.units[friend].hp < own.units[best].hp:
            best = friend
    return best


@kernel
def _write_action(case: StoredCase, table: UnitTable, slot: int, choices: Vector[np.int8]) -> None:
    unit, job = case.situation.sides[OWN].units[slot], case.solution.jobs[slot]
    option, direction = choices[FIRST_ACTION + slot], choices[Shared.DIRECTION]
    job.task = _TASKS[option]
    job.target = choices[int(option != Option.ATTACK_FIRST)]
    job.x = unit.x + MOVE_PIXELS * HEADINGS[direction, 0]
    job.y = unit.y + MOVE_PIXELS * HEADINGS[direction, 1]
    if option == Option.CAST:
        case.situation.casters |= 1 << unit.kind
        if table.magic[unit.kind].spell.effect == Effect.HEAL:
            job.target = _weakest_friend(case, slot)


@kernel
def write_solution(
    case: StoredCase, table: UnitTable, kinds: Vector[np.int64], choices: Vector[np.int8]
) -> None:
    """`kinds` are the army's, in the order of their choices."""
    case.situation.casters = 0
    for slot in members(case.situation.sides[OWN].alive):
        _write_action(case, table, slot, choices)
    first = len(choices) - len(kinds) * HABITS
    for place in range(len(kinds)):
        for habit in range(HABITS):
            option = choices[first + place * HABITS + habit]
            case.solution.habits[kinds[place], habit] = _AMOUNTS[habit, option]
