"""Give a retrieved case's solution to the units that are matched with the case's."""

from rts_agents.micro.cases.records import ENEMY, HABITS, OWN, Job, Memory, StoredCase, Task
from rts_agents.micro.cases.situations import off_axes, on_axes
from rts_gym.arena.magic import can_cast
from rts_gym.arena.state import NOBODY, Effect, Fight, UnitTable
from rts_gym.compiled import kernel
from rts_gym.compiled.bits import members


@kernel
def _counterpart(memory: Memory, side: int, then: int) -> int:
    """The living unit that is matched with a case's."""
    for slot in members(memory.present.sides[side].alive):
        if memory.partners[side, slot] == then:
            return slot
    return NOBODY


@kernel
def _assign(memory: Memory, case: StoredCase, job: Job, slot: int, target_side: int) -> None:
    adapted = memory.orders.jobs[slot]
    adapted.task = job.task
    if job.task == Task.MOVE:
        x, y = on_axes(case.situation.axes, job.x, job.y)
        x, y = off_axes(memory.present.axes, x, y)
        adapted.x, adapted.y = round(x), round(y)
    elif job.task == Task.ATTACK or job.task == Task.CAST:
        adapted.target = _counterpart(memory, target_side, job.target)
        if adapted.target == NOBODY:
            adapted.task = Task.FIGHT


@kernel
def _needs_its_kind(job: Job) -> bool:
    return job.task == Task.CAST or job.task == Task.DRINK


@kernel
def _assign_to_the_able(
    memory: Memory, fight: Fight, table: UnitTable, case: StoredCase, then: int
) -> None:
    """A spell or a potion falls to the matched unit if it is able, or else to another that is."""
    army, job = fight.armies[memory.seat], case.solution.jobs[then]
    kind, chosen = case.situation.sides[OWN].units[then].kind, NOBODY
    for slot in members(army.alive & ~memory.taken):
        casts = job.task == Task.CAST
        is_able = can_cast(fight, table, army, slot) if casts else army.potions[slot] > 0
        is_preferred = chosen == NOBODY or memory.partners[OWN, slot] == then
        if army.kind[slot] == kind and is_able and is_preferred:
            chosen = slot
    if chosen != NOBODY:
        heals = table.magic[kind].spell.effect == Effect.HEAL
        _assign(memory, case, job, chosen, OWN if heals else ENEMY)


@kernel
def adapt(memory: Memory, fight: Fight, table: UnitTable, case: StoredCase, number: int) -> None:
    """A unit without a partner keeps its job. Behaviours go by kind, and so reach every unit."""
    for slot in members(memory.present.sides[OWN].alive & ~memory.taken):
        then = memory.partners[OWN, slot]
        memory.swaps += number == memory.case and then != memory.played[slot]
        memory.played[slot] = then
        if then != NOBODY and _needs_its_kind(case.solution.jobs[then]):
            memory.orders.jobs[slot].task = Task.FIGHT
        elif then != NOBODY:
            _assign(memory, case, case.solution.jobs[then], slot, ENEMY)
    for then in members(case.situation.sides[OWN].alive):
        if _needs_its_kind(case.solution.jobs[then]):
            _assign_to_the_able(memory, fight, table, case, then)
    for kind in members(memory.present.own_kinds):
        for habit in range(HABITS):
            memory.orders.habits[kind, habit] = case.solution.habits[kind, habit]
    memory.case = number
