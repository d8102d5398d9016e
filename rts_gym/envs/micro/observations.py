"""Write the observation of RTS-Micro-v0, as `capacity` lays it out.

Each feature is worked out for eight units at once on `blocks.sheet`, dead or alive, and then those
of the living are copied to their blocks.
"""

import numpy as np

from rts_gym.arena.lanes import (
    LANES,
    equal,
    filled,
    groups,
    inline,
    larger,
    load,
    store_shares,
    where,
)
from rts_gym.arena.scripts import WORST_SCORE, in_range
from rts_gym.arena.state import Army, Fight, UnitTable, facing
from rts_gym.arena.turn import STANDOFF_FRAMES
from rts_gym.compiled import Vector, kernel
from rts_gym.compiled.bits import members
from rts_gym.envs.micro.capacity import CHARMS, CLOCKS, TRAITS, Blocks, Charm, Clock, Trait

WAIT_SCALE = 8  # frames
SPELL_SCALE = 48  # frames
OFFSET_SCALE = 128  # pixels
ALL_LANES = 2**LANES - 1

Row = Vector[np.float32]


@kernel
def _note_waits(row: Row, until: Vector[np.int32], first: int, now: int, scale: int) -> None:
    frames = larger(load(until, first) - now, 0)
    store_shares(row, frames, frames + scale)


@kernel
def _note_bodies(
    fight: Fight, table: UnitTable, blocks: Blocks, army: Army, first: int, sign: int
) -> None:
    inline()
    whole_body = whole_shields = filled(1)
    for number in members(blocks.kinds):
        kind, is_kind = table.kinds[number], equal(load(army.kind, first), number)
        whole_body = where(is_kind, kind.hp - kind.shields, whole_body)
        whole_shields = where(is_kind, max(kind.shields, 1), whole_shields)
    sheet, shields = blocks.sheet, load(army.shields, first)
    half_width, half_height = fight.half_width, fight.half_height
    store_shares(sheet[Trait.ALIVE], 1, 1)
    store_shares(sheet[Trait.X], load(army.x, first) * sign + half_width, 2 * half_width)
    store_shares(sheet[Trait.Y], load(army.y, first) * sign + half_height, 2 * half_height)
    store_shares(sheet[Trait.HEALTH], load(army.hp, first) - shields, whole_body)
    store_shares(sheet[Trait.SHIELDS], shields, whole_shields)
    _note_waits(sheet[Trait.RELOAD], army.loaded_at, first, fight.frame, WAIT_SCALE)
    _note_waits(sheet[Trait.BUSY], army.free_at, first, fight.frame, WAIT_SCALE)


@kernel
def _note_closest_foes(
    table: UnitTable, blocks: Blocks, army: Army, first: int, foes: Army, sign: int
) -> None:
    """The foes that `scripts.closest_enemy` picks, for eight units at once where that takes eight
    foes at once. One inside a unit's minimum range counts as further off than any other."""
    inline()
    targets = least_gap = most_gap = filled(0)
    for number in members(blocks.kinds):
        kind, is_kind = table.kinds[number], equal(load(army.kind, first), number)
        targets = where(is_kind, kind.targets, targets)
        least_gap = where(is_kind, kind.min_reach * kind.min_reach, least_gap)
        most_gap = where(is_kind, kind.reach * kind.reach, most_gap)
    best, best_dx, best_dy = filled(WORST_SCORE + 1), filled(0), filled(0)
    for foe in members(foes.alive):
        dx = filled(foes.x[foe]) - load(army.x, first)
        dy = filled(foes.y[foe]) - load(army.y, first)
        gap = dx * dx + dy * dy
        gap = where(gap >= least_gap, gap, WORST_SCORE)
        is_closer = ((targets & foes.domain[foe]) > 0) & (best > gap)
        best = where(is_closer, gap, best)
        best_dx, best_dy = where(is_closer, dx, best_dx), where(is_closer, dy, best_dy)
    half_x = larger(best_dx, best_dx * -1) + OFFSET_SCALE
    half_y = larger(best_dy, best_dy * -1) + OFFSET_SCALE
    store_shares(blocks.sheet[Trait.CLOSEST_DX], best_dx * sign + half_x, half_x * 2)
    store_shares(blocks.sheet[Trait.CLOSEST_DY], best_dy * sign + half_y, half_y * 2)
    store_shares(blocks.sheet[Trait.IN_RANGE], (best <= most_gap) & 1, 1)


@kernel
def _note_charms(
    fight: Fight, table: UnitTable, blocks: Blocks, army: Army, first: int, sign: int
) -> None:
    whole_mana = all_waves = filled(1)
    for number in members(blocks.kinds):
        magic, is_kind = table.magic[number], equal(load(army.kind, first), number)
        whole_mana = where(is_kind, max(magic.mana, 1), whole_mana)
        all_waves = where(is_kind, max(magic.spell.waves, 1), all_waves)
    sheet, now, waves = blocks.sheet, fight.frame, load(army.waves, first)
    store_shares(sheet[Charm.MANA], load(army.mana, first), whole_mana)
    store_shares(sheet[Charm.POTION], load(army.potions, first), 1)
    _note_waits(sheet[Charm.SPELL_WAIT], army.spell_at, first, now, SPELL_SCALE)
    _note_waits(sheet[Charm.SLOWED], army.slowed_until, first, now, SPELL_SCALE)
    _note_waits(sheet[Charm.STUNNED], army.stunned_until, first, now, SPELL_SCALE)
    x = where(waves > 0, load(army.storm_x, first) * sign + fight.half_width, 0)
    y = where(waves > 0, load(army.storm_y, first) * sign + fight.half_height, 0)
    store_shares(sheet[Charm.WAVES], waves, all_waves)
    store_shares(sheet[Charm.STORM_X], x, 2 * fight.half_width)
    store_shares(sheet[Charm.STORM_Y], y, 2 * fight.half_height)


@kernel
def _copy_lane(blocks: Blocks, lane: int, features: int, out: Row, start: int) -> None:
    inline()
    for feature in range(features):
        out[start + feature] = blocks.sheet[feature, lane]


@kernel
def _describe_army(
    fight: Fight, table: UnitTable, blocks: Blocks, seat: int, sign: int, out: Row
) -> None:
    army = fight.armies[seat]
    for first in groups(army.slots):
        _note_bodies(fight, table, blocks, army, first, sign)
        _note_closest_foes(table, blocks, army, first, fight.armies[1 - seat], sign)
        for lane in members(army.alive >> first & ALL_LANES):
            start = (first + lane) * blocks.width
            _copy_lane(blocks, lane, TRAITS, out, start)
            out[start + blocks.flag_of[army.kind[first + lane]]] = 1.0


@kernel
def _describe_reach(table: UnitTable, army: Army, enemies: Army, width: int, out: Row) -> None:
    for slot in members(army.alive):
        reached = in_range(table.kinds[army.kind[slot]], army.x[slot], army.y[slot], enemies)
        for enemy in members(reached):
            out[slot * width + enemy] = 1.0


@kernel
def _describe_magic(
    fight: Fight, table: UnitTable, blocks: Blocks, army: Army, sign: int, out: Row
) -> None:
    for first in groups(army.slots):
        _note_charms(fight, table, blocks, army, first, sign)
        for lane in members(army.alive >> first & ALL_LANES):
            _copy_lane(blocks, lane, CHARMS, out, (first + lane) * CHARMS)


@kernel
def observe(fight: Fight, table: UnitTable, blocks: Blocks, seat: int, out: Row) -> None:
    """The fight as `seat` sees it. The dead and empty slots are all zero."""
    for feature in range(len(out)):
        out[feature] = 0.0
    out[Clock.CLOCK] = fight.frame / fight.time_limit
    out[Clock.STANDOFF] = (fight.frame - fight.last_hit_at) / STANDOFF_FRAMES
    first_enemy = CLOCKS + blocks.own * blocks.width
    first_pair = first_enemy + blocks.enemies * blocks.width
    army, enemies, sign = fight.armies[seat], fight.armies[1 - seat], facing(seat)
    _describe_army(fight, table, blocks, seat, sign, out[CLOCKS:])
    _describe_army(fight, table, blocks, 1 - seat, sign, out[first_enemy:])
    _describe_reach(table, army, enemies, blocks.enemies, out[first_pair:])
    if fight.has_magic:
        charms = out[first_pair + blocks.own * blocks.enemies :]
        _describe_magic(fight, table, blocks, army, sign, charms)
        _describe_magic(fight, table, blocks, enemies, sign, charms[blocks.own * CHARMS :])
