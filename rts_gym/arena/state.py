"""A fight's state, and the unit table that it is played by. Times are frames, distances pixels.

The origin is the middle of the field. Seat 0 starts in the west, and seat 1 is its image turned
half round: multiply by `facing(seat)` to see the field as a seat does.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

import numpy as np

from rts_gym.arena.lanes import groups, load, store
from rts_gym.compiled import I8, I16, I32, I64, Vector, kernel, record

SLOT_BITS = 6
MAX_UNITS = 1 << SLOT_BITS  # a side; a set of slots is the bits of one integer
MAX_KINDS = 64
FRAMES_PER_SECOND = 24
STEP_FRAMES = 4  # the length of a step, and of a pause
NEVER = 2**31 - 1
NOBODY = -1  # as a slot or a seat

Column = Annotated[Vector[np.int32], MAX_UNITS]  # a number for each slot


class Effect(IntEnum):
    NONE = 0
    HEAL = 1  # of a friend other than the caster
    SLOW = 2
    BOLT = 3  # harms and stuns
    STORM = 4  # waves of harm on a spot, for as long as the caster keeps at it


@record
class Spell:
    effect: I32
    mana: I32
    cooldown: I32
    reach: I32
    animation: I32
    amount: I32  # of hit points; a storm's is for each wave and victim
    frames: I32  # that a slowing or a stun lasts
    hero_frames: I32  # the same on a hero
    radius: I32
    waves: I32
    most: I32  # the harm of one wave, over all its victims


@record
class Magic:
    """What a kind has to do with spells. It is apart from `Kind`, which every scan reads."""

    spell: Spell
    mana: I32
    start_mana: I32
    potion: I32  # the hit points that the one it carries restores
    # Thousandths of a point a second.
    hp_regain: I32
    mana_regain: I32
    slowed_step: I32  # the frames that its step takes when it is slowed
    is_hero: bool
    is_used: bool  # it has a spell or a potion, or regains something


@record
class Kind:
    """A type of unit."""

    hp: I32  # with shields
    shields: I32
    domain: I32  # a rules.tables.Domain
    targets: I32  # the domains that it can hit
    stride: I32  # the length of a step
    reach: I32  # from centre to centre
    min_reach: I32
    animation: I32  # for which an attack roots it
    splash: Annotated[Vector[np.int32], 3]  # radii of full, half and quarter damage
    hurts_friends: bool
    worth: I32  # its price
    softness: I32  # falls as `dpf` rises, so that the best target has the least `hp * softness`
    dpf: float  # damage per frame


@record
class Blow:
    """One kind's attack on another; all zero if it has none."""

    on_shields: I16
    on_body: I16  # after armour and size
    cooldown: I16


@record
class UnitTable:
    kinds: Annotated[Sequence[Kind], MAX_KINDS]
    blows: Annotated[Sequence[Blow], MAX_KINDS * MAX_KINDS]  # see `blow_of`
    magic: Annotated[Sequence[Magic], MAX_KINDS]


@record
class Army:
    """A unit keeps its slot for the whole fight. A new column needs a line in `copy_fight`."""

    slots: I64  # in use, by the living and the dead
    alive: I64  # a set of slots
    ready: I64  # the slots that act in this frame
    kind: Column
    x: Column
    y: Column
    hp: Column  # with shields; 0 once dead
    shields: Column  # the part of `hp` that is shields
    free_at: Column  # when it next acts; NEVER once dead
    loaded_at: Column  # when it can next attack
    # Copied from the kind, for scans.
    domain: Column  # 0 once dead
    softness: Column
    # These stay 0 in a fight without magic.
    slowed: I64  # a set of slots
    slowed_loaded: I64  # those of them that could strike in this frame
    mana: Column
    spell_at: Column  # when it can next cast
    potions: Column
    slowed_until: Column
    stunned_until: Column
    waves: Column  # that are left of its storm
    storm_x: Column
    storm_y: Column


class Ending(IntEnum):
    NONE = 0
    DESTRUCTION = 1  # of one army or both
    HARMLESS = 2  # no survivor has a weapon for any enemy
    STANDOFF = 3  # nobody was hit for too long
    TIME_LIMIT = 4


@record
class Fight:
    frame: I32
    last_hit_at: I32
    time_limit: I32
    half_width: I32
    half_height: I32
    ending: I8
    has_magic: bool  # some unit's `Magic` is used; other fights skip all of it
    # So far; searches count their work by these.
    turns: I32
    actions: I32  # a blow that splashes is two
    armies: Annotated[Sequence[Army], 2]


@kernel
def blow_of(table: UnitTable, attacker: int, defender: int) -> Blow:
    return table.blows[attacker * MAX_KINDS + defender]


@kernel
def facing(seat: int) -> int:
    return 1 - 2 * seat


@kernel
def is_over(fight: Fight) -> bool:
    return fight.ending != Ending.NONE


@kernel
def winner(fight: Fight) -> int:
    """The only seat with units left, or NOBODY."""
    west, east = fight.armies[0].alive != 0, fight.armies[1].alive != 0
    return NOBODY if west == east else int(east)


@kernel
def clear_army(army: Army) -> None:
    army.slots = army.alive = army.ready = army.slowed = army.slowed_loaded = 0
    for slot in range(MAX_UNITS):
        army.kind[slot] = army.x[slot] = army.y[slot] = army.softness[slot] = 0
        army.hp[slot] = army.shields[slot] = army.domain[slot] = army.loaded_at[slot] = 0
        army.free_at[slot] = NEVER
        army.mana[slot] = army.spell_at[slot] = army.potions[slot] = army.waves[slot] = 0
        army.slowed_until[slot] = army.stunned_until[slot] = 0
        army.storm_x[slot] = army.storm_y[slot] = 0


@kernel
def enlist(army: Army, table: UnitTable, kind: int, x: int, y: int) -> int:
    """Put a whole unit, ready at frame 0, in the next slot, and return that."""
    slot, figures = army.slots, table.kinds[kind]
    army.slots += 1
    army.alive |= 1 << slot
    army.ready |= 1 << slot
    army.kind[slot], army.x[slot], army.y[slot] = kind, x, y
    army.hp[slot], army.shields[slot] = figures.hp, figures.shields
    army.domain[slot], army.softness[slot] = figures.domain, figures.softness
    army.free_at[slot] = 0
    army.mana[slot], army.potions[slot] = table.magic[kind].start_mana, table.magic[kind].potion > 0
    return slot


@kernel
def _copy_army(source: Army, copy: Army) -> None:
    copy.slots, copy.alive, copy.ready = source.slots, source.alive, source.ready
    for first in groups(source.slots):
        store(copy.kind, first, load(source.kind, first))
        store(copy.x, first, load(source.x, first))
        store(copy.y, first, load(source.y, first))
        store(copy.hp, first, load(source.hp, first))
        store(copy.shields, first, load(source.shields, first))
        store(copy.free_at, first, load(source.free_at, first))
        store(copy.loaded_at, first, load(source.loaded_at, first))
        store(copy.domain, first, load(source.domain, first))
        store(copy.softness, first, load(source.softness, first))


@kernel
def _copy_magic(source: Army, copy: Army) -> None:
    copy.slowed, copy.slowed_loaded = source.slowed, source.slowed_loaded
    for first in groups(source.slots):
        store(copy.mana, first, load(source.mana, first))
        store(copy.spell_at, first, load(source.spell_at, first))
        store(copy.potions, first, load(source.potions, first))
        store(copy.slowed_until, first, load(source.slowed_until, first))
        store(copy.stunned_until, first, load(source.stunned_until, first))
        store(copy.waves, first, load(source.waves, first))
        store(copy.storm_x, first, load(source.storm_x, first))
        store(copy.storm_y, first, load(source.storm_y, first))


@kernel
def copy_fight(source: Fight, copy: Fight) -> None:
    """Only the slots in use are copied, so a small fight is cheap."""
    copy.frame, copy.last_hit_at = source.frame, source.last_hit_at
    copy.time_limit, copy.ending = source.time_limit, source.ending
    copy.turns, copy.actions = source.turns, source.actions
    copy.half_width, copy.half_height = source.half_width, source.half_height
    copy.has_magic = source.has_magic
    for seat in range(2):
        _copy_army(source.armies[seat], copy.armies[seat])
        if source.has_magic:
            _copy_magic(source.armies[seat], copy.armies[seat])
