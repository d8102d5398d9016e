"""The agent's cycle: a case each second, and orders six times as often."""

import math
from collections.abc import Sequence

import numpy as np

from rts_agents.micro.cases.adaptation import adapt
from rts_agents.micro.cases.conduct import next_order
from rts_agents.micro.cases.records import (
    DECISION_FRAMES,
    GLANCES,
    HABITS,
    NO_CASE,
    REFLEX_FRAMES,
    Memory,
    Method,
    StoredCase,
    Task,
)
from rts_agents.micro.cases.retrieval import can_execute, distance_to, retrieve
from rts_agents.micro.cases.situations import describe, oldest_glance, prepare, take_glance
from rts_gym.arena.bout import Bout
from rts_gym.arena.state import Fight, UnitTable
from rts_gym.compiled import Vector, entry, kernel
from rts_gym.compiled.bits import members


@kernel
def begin(memory: Memory, fight: Fight, seat: int) -> None:
    """Forget the last fight. The method stays."""
    memory.seat, memory.case, memory.swaps = seat, NO_CASE, 0
    for side in range(2):
        roll = memory.present.sides[side]
        roll.living = fight.armies[seat ^ side].slots
        for slot in range(roll.living):
            roll.ranked[slot] = slot
    for slot in range(fight.armies[seat].slots):
        memory.orders.jobs[slot].task = Task.FIGHT
        for habit in range(HABITS):
            memory.orders.habits[fight.armies[seat].kind[slot], habit] = 0
    for glance in range(GLANCES):
        take_glance(memory, fight, memory.glances[glance])


@kernel
def think(memory: Memory, bout: Bout, table: UnitTable, cases: Sequence[StoredCase]) -> None:
    """Call it each REFLEX_FRAMES. With no executable case the old jobs and behaviours stand."""
    fight, army = bout.fight, bout.fight.armies[memory.seat]
    if fight.frame % DECISION_FRAMES == 0:
        describe(memory, fight, table)
        number = retrieve(memory, fight, cases, bout.players[memory.seat].dice)
        if number != NO_CASE:
            adapt(memory, fight, table, cases[number], number)
    for slot in members(army.alive):
        if army.free_at[slot] < fight.frame + REFLEX_FRAMES:
            bout.moves[memory.seat].orders[slot] = next_order(memory, fight, table, slot)
    take_glance(memory, fight, oldest_glance(memory, fight.frame))


@entry
def begin_fight(memories: Sequence[Memory], bouts: Sequence[Bout], seat: int) -> None:
    begin(memories[0], bouts[0].fight, seat)


@entry
def give_orders(
    memories: Sequence[Memory],
    cases: Sequence[StoredCase],
    tables: Sequence[UnitTable],
    bouts: Sequence[Bout],
) -> None:
    think(memories[0], bouts[0], tables[0], cases)


@entry
def prepare_cases(
    cases: Sequence[StoredCase], tables: Sequence[UnitTable], methods: Sequence[Method]
) -> None:
    for number in range(len(cases)):
        prepare(cases[number].situation, tables[0], methods[0])


@entry
def measure_cases(
    memories: Sequence[Memory],
    cases: Sequence[StoredCase],
    tables: Sequence[UnitTable],
    bouts: Sequence[Bout],
    distances: Vector[np.float64],
) -> None:
    """Describe the present, and measure each case; one that cannot be executed is infinitely far.
    The last one's matching is left in the memory."""
    memory, fight = memories[0], bouts[0].fight
    describe(memory, fight, tables[0])
    for number in range(len(cases)):
        distance = distance_to(memory, fight, cases[number].situation)
        is_open = can_execute(cases[number].situation, memory.present)
        distances[number] = distance if is_open else math.inf
