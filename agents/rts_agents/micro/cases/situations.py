"""Describe a fight as a case does, and put a description in the form that retrieval compares."""

import math

from rts_agents.micro.cases.records import (
    ENEMY,
    GLANCES,
    OWN,
    REFLEX_FRAMES,
    Attribute,
    Axes,
    Glance,
    Matching,
    Memory,
    Method,
    Roll,
    Situation,
    Sketch,
)
from rts_gym.arena.magic import can_cast
from rts_gym.arena.state import Fight, UnitTable, facing
from rts_gym.compiled import kernel
from rts_gym.compiled.bits import members

STEADY_PERCENT = 25  # of its kind's hit points, by which a unit must differ to pass another
RUNNING_PERCENT = 50  # of activity


@kernel
def oldest_glance(memory: Memory, frame: int) -> Glance:
    return memory.glances[(frame + REFLEX_FRAMES - 1) // REFLEX_FRAMES % GLANCES]


@kernel
def take_glance(memory: Memory, fight: Fight, glance: Glance) -> None:
    for side in range(2):
        army = fight.armies[memory.seat ^ side]
        for slot in range(army.slots):
            glance.x[side, slot], glance.y[side, slot] = army.x[slot], army.y[slot]
    army = fight.armies[memory.seat]
    for slot in range(army.slots):
        glance.own_hp[slot] = army.hp[slot]


@kernel
def centre(roll: Roll) -> tuple[float, float]:
    x = y = 0.0
    for slot in members(roll.alive):
        x, y = x + roll.units[slot].x, y + roll.units[slot].y
    return x / max(roll.living, 1), y / max(roll.living, 1)


@kernel
def _set_axes(situation: Situation, formation: bool) -> None:
    """A formation's origin is between the armies' centres, and its east is the enemy's side."""
    axes = situation.axes
    axes.x, axes.y, axes.cos, axes.sin = 0.0, 0.0, 1.0, 0.0
    if formation:
        own_x, own_y = centre(situation.sides[OWN])
        x, y = centre(situation.sides[ENEMY])
        axes.x, axes.y = (own_x + x) / 2, (own_y + y) / 2
        gap = math.sqrt((x - own_x) ** 2 + (y - own_y) ** 2)
        if gap > 0:
            axes.cos, axes.sin = (x - own_x) / gap, (y - own_y) / gap


@kernel
def on_axes(axes: Axes, x: float, y: float) -> tuple[float, float]:
    x, y = x - axes.x, y - axes.y
    return x * axes.cos + y * axes.sin, y * axes.cos - x * axes.sin


@kernel
def off_axes(axes: Axes, x: float, y: float) -> tuple[float, float]:
    return axes.x + x * axes.cos - y * axes.sin, axes.y + y * axes.cos + x * axes.sin


@kernel
def _passes(table: UnitTable, matching: int, side: int, unit: Sketch, ahead: Sketch) -> bool:
    lead = (
        ahead.hp - unit.hp if side == ENEMY and matching != Matching.SORTED else unit.hp - ahead.hp
    )
    if matching != Matching.STEADY:
        return lead > 0
    if unit.kind != ahead.kind:
        return unit.kind < ahead.kind
    return 100 * lead > STEADY_PERCENT * table.kinds[unit.kind].hp


@kernel
def _rank(roll: Roll, table: UnitTable, matching: int, side: int) -> None:
    """An insertion sort of the last ranking, which drops the dead and keeps ties as they were."""
    before, roll.living = roll.living, 0
    for old_place in range(before):
        slot, place = roll.ranked[old_place], roll.living
        if roll.alive >> slot & 1:
            unit = roll.units[slot]
            while place and _passes(
                table, matching, side, unit, roll.units[roll.ranked[place - 1]]
            ):
                roll.ranked[place] = roll.ranked[place - 1]
                place -= 1
            roll.ranked[place] = slot
            roll.living += 1


@kernel
def prepare(situation: Situation, table: UnitTable, method: Method) -> None:
    """Rank the units and work out their attributes. Places stay in pixels, as fields differ."""
    for side in range(2):
        _rank(situation.sides[side], table, method.matching, side)
    _set_axes(situation, method.formation)
    for side in range(2):
        for slot in members(situation.sides[side].alive):
            unit = situation.sides[side].units[slot]
            attributes = unit.attributes
            attributes[Attribute.HP] = unit.hp / table.kinds[unit.kind].hp
            attributes[Attribute.MANA] = unit.mana / max(table.magic[unit.kind].mana, 1)
            attributes[Attribute.X], attributes[Attribute.Y] = on_axes(
                situation.axes, unit.x, unit.y
            )
            attributes[Attribute.ACTIVITY] = unit.activity / 100


@kernel
def _sketch_side(memory: Memory, fight: Fight, table: UnitTable, side: int) -> int:
    """Returns the set of its kinds. Activity is the net way, so pacing to and fro is none."""
    army, roll, kinds = fight.armies[memory.seat ^ side], memory.present.sides[side], 0
    glance, sign = oldest_glance(memory, fight.frame), facing(memory.seat)
    roll.alive = army.alive
    for slot in members(army.alive):
        unit, kind = roll.units[slot], army.kind[slot]
        unit.kind, unit.hp, unit.mana = kind, army.hp[slot], army.mana[slot]
        unit.x, unit.y = sign * army.x[slot], sign * army.y[slot]
        dx, dy = army.x[slot] - glance.x[side, slot], army.y[slot] - glance.y[side, slot]
        most = max(GLANCES * table.kinds[kind].stride, 1)
        unit.activity = min(int(100 * math.sqrt(dx * dx + dy * dy) / most), 100)
        kinds |= 1 << kind
    return kinds


@kernel
def _find_runners(memory: Memory, fight: Fight) -> int:
    """The active enemies that are further from our centre than they were."""
    enemies, glance = memory.present.sides[ENEMY], oldest_glance(memory, fight.frame)
    x, y = centre(memory.present.sides[OWN])
    runners, sign = 0, facing(memory.seat)
    for slot in members(enemies.alive):
        unit = enemies.units[slot]
        before = (sign * glance.x[ENEMY, slot] - x) ** 2 + (sign * glance.y[ENEMY, slot] - y) ** 2
        if unit.activity >= RUNNING_PERCENT and (unit.x - x) ** 2 + (unit.y - y) ** 2 > before:
            runners |= 1 << slot
    return runners


@kernel
def describe(memory: Memory, fight: Fight, table: UnitTable) -> None:
    """Bring `memory.present` up to date."""
    present, army = memory.present, fight.armies[memory.seat]
    present.own_kinds = _sketch_side(memory, fight, table, OWN)
    present.enemy_kinds = _sketch_side(memory, fight, table, ENEMY)
    present.casters = present.drinkers = 0
    for slot in members(army.alive):
        present.casters |= int(can_cast(fight, table, army, slot)) << army.kind[slot]
        present.drinkers |= int(army.potions[slot] > 0) << army.kind[slot]
    prepare(present, table, memory.method)
    memory.runners = _find_runners(memory, fight) if memory.method.activity else 0
