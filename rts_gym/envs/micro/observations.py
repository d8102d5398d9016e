"""The observation of RTS-Micro-v0: the clocks, a block for each unit, who can hit whom, and
where there is magic a second block for each unit."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated, NamedTuple

import numpy as np

from rts_gym.arena.lanes import inline, members
from rts_gym.arena.scenarios import Scenario
from rts_gym.arena.scripts import closest_enemy, in_range
from rts_gym.arena.state import MAX_KINDS, NOBODY, Army, Fight, Kind, UnitTable, facing
from rts_gym.arena.turn import STANDOFF_FRAMES
from rts_gym.arena.units import Units
from rts_gym.compiled import I32, Vector, kernel, new_records, record

WAIT_SCALE = 8  # frames
SPELL_SCALE = 48  # frames
OFFSET_SCALE = 128  # pixels


class Clock(IntEnum):
    CLOCK = 0
    STANDOFF = 1


class Trait(IntEnum):
    """A unit's block. A flag for each kind follows."""

    ALIVE = 0
    X = 1
    Y = 2
    HEALTH = 3
    SHIELDS = 4
    RELOAD = 5
    BUSY = 6
    CLOSEST_DX = 7
    CLOSEST_DY = 8
    IN_RANGE = 9


class Charm(IntEnum):
    """A unit's second block."""

    MANA = 0
    SPELL_WAIT = 1
    POTION = 2
    SLOWED = 3
    STUNNED = 4
    WAVES = 5
    STORM_X = 6
    STORM_Y = 7


CLOCKS, TRAITS, CHARMS = len(Clock), len(Trait), len(Charm)


@record
class Blocks:
    """A `Capacity` for compiled code."""

    own: I32
    enemies: I32
    width: I32
    flag_of: Annotated[Vector[np.int32], MAX_KINDS]  # by kind: its place in a block


class Capacity(NamedTuple):
    """The armies that an env's spaces have room for."""

    own: int
    enemies: int
    kinds: tuple[str, ...]
    has_magic: bool

    @classmethod
    def of(cls, scenarios: Sequence[Scenario], units: Units) -> "Capacity":
        kinds = {name for each in scenarios for name in each.first + each.second}
        own = max(len(each.first) for each in scenarios)
        enemies = max(len(each.second) for each in scenarios)
        has_magic = any(units.table[0].magic[units.kind(name)].is_used for name in kinds)
        return cls(own, enemies, tuple(sorted(kinds)), has_magic)

    def holds(self, other: "Capacity") -> bool:
        own, enemies, kinds, _ = other
        return own <= self.own and enemies <= self.enemies and set(kinds) <= set(self.kinds)

    def observation_names(self) -> tuple[str, ...]:
        traits = [trait.name.lower() for trait in Trait] + [f"is_{name}" for name in self.kinds]
        own = [f"own_{slot}" for slot in range(self.own)]
        enemies = [f"enemy_{slot}" for slot in range(self.enemies)]
        charms = [charm.name.lower() for charm in Charm if self.has_magic]
        return (
            *(clock.name.lower() for clock in Clock),
            *(f"{unit}_{trait}" for unit in own + enemies for trait in traits),
            *(f"{unit}_reaches_{enemy}" for unit in own for enemy in range(self.enemies)),
            *(f"{unit}_{charm}" for unit in own + enemies for charm in charms),
        )

    def blocks(self, units: Units) -> Sequence[Blocks]:
        """An array of one."""
        blocks = new_records(Blocks, 1)
        only = blocks[0]
        only.own, only.enemies, only.width = self.own, self.enemies, TRAITS + len(self.kinds)
        only.flag_of[[units.kind(name) for name in self.kinds]] = range(TRAITS, only.width)
        return blocks


@kernel
def _share(part: int, whole: int) -> np.float32:
    return np.float32(part) / np.float32(whole)


@kernel
def _wait(fight: Fight, until: int, scale: int) -> np.float32:
    frames = max(until - fight.frame, 0)
    return _share(frames, frames + scale)


@kernel
def _along(place: int, half: int) -> np.float32:
    """From 0 at `-half` to 1 at `half`."""
    return _share(half + place, 2 * half)


@kernel
def _describe_unit(
    fight: Fight, kind: Kind, army: Army, slot: int, sign: int, block: Vector[np.float32]
) -> None:
    inline()
    block[Trait.ALIVE] = 1.0
    block[Trait.X] = _along(sign * army.x[slot], fight.half_width)
    block[Trait.Y] = _along(sign * army.y[slot], fight.half_height)
    block[Trait.HEALTH] = _share(army.hp[slot] - army.shields[slot], kind.hp - kind.shields)
    block[Trait.SHIELDS] = _share(army.shields[slot], max(kind.shields, 1))
    block[Trait.RELOAD] = _wait(fight, army.loaded_at[slot], WAIT_SCALE)
    block[Trait.BUSY] = _wait(fight, army.free_at[slot], WAIT_SCALE)


@kernel
def _describe_closest_foe(
    kind: Kind, army: Army, slot: int, foes: Army, sign: int, block: Vector[np.float32]
) -> None:
    inline()
    x, y = army.x[slot], army.y[slot]
    foe, gap = closest_enemy(kind, x, y, foes)
    dx, dy = (0, 0) if foe == NOBODY else (sign * (foes.x[foe] - x), sign * (foes.y[foe] - y))
    block[Trait.CLOSEST_DX] = _along(dx, abs(dx) + OFFSET_SCALE)
    block[Trait.CLOSEST_DY] = _along(dy, abs(dy) + OFFSET_SCALE)
    block[Trait.IN_RANGE] = gap <= kind.reach * kind.reach


@kernel
def _describe_army(
    fight: Fight, table: UnitTable, blocks: Blocks, seat: int, sign: int, out: Vector[np.float32]
) -> None:
    inline()
    army = fight.armies[seat]
    for slot in members(army.alive):
        kind, block = table.kinds[army.kind[slot]], out[slot * blocks.width :]
        _describe_unit(fight, kind, army, slot, sign, block)
        _describe_closest_foe(kind, army, slot, fight.armies[1 - seat], sign, block)
        block[blocks.flag_of[army.kind[slot]]] = 1.0


@kernel
def _describe_reach(
    table: UnitTable, army: Army, enemies: Army, width: int, out: Vector[np.float32]
) -> None:
    for slot in members(army.alive):
        reached = in_range(table.kinds[army.kind[slot]], army.x[slot], army.y[slot], enemies)
        for enemy in members(reached):
            out[slot * width + enemy] = 1.0


@kernel
def _describe_magic(
    fight: Fight, table: UnitTable, army: Army, sign: int, out: Vector[np.float32]
) -> None:
    for slot in members(army.alive):
        magic, block = table.magic[army.kind[slot]], out[slot * CHARMS :]
        block[Charm.MANA] = _share(army.mana[slot], max(magic.mana, 1))
        block[Charm.SPELL_WAIT] = _wait(fight, army.spell_at[slot], SPELL_SCALE)
        block[Charm.POTION] = army.potions[slot]
        block[Charm.SLOWED] = _wait(fight, army.slowed_until[slot], SPELL_SCALE)
        block[Charm.STUNNED] = _wait(fight, army.stunned_until[slot], SPELL_SCALE)
        if army.waves[slot] > 0:
            block[Charm.WAVES] = _share(army.waves[slot], magic.spell.waves)
            block[Charm.STORM_X] = _along(sign * army.storm_x[slot], fight.half_width)
            block[Charm.STORM_Y] = _along(sign * army.storm_y[slot], fight.half_height)


@kernel
def observe(
    fight: Fight, table: UnitTable, blocks: Blocks, seat: int, out: Vector[np.float32]
) -> None:
    """The fight as `seat` sees it. The dead and empty slots are all zero."""
    for feature in range(len(out)):
        out[feature] = 0.0
    out[Clock.CLOCK] = fight.frame / fight.time_limit
    out[Clock.STANDOFF] = (fight.frame - fight.last_hit_at) / STANDOFF_FRAMES
    first_enemy = CLOCKS + blocks.own * blocks.width
    first_pair = first_enemy + blocks.enemies * blocks.width
    _describe_army(fight, table, blocks, seat, facing(seat), out[CLOCKS:])
    _describe_army(fight, table, blocks, 1 - seat, facing(seat), out[first_enemy:])
    army, enemies = fight.armies[seat], fight.armies[1 - seat]
    _describe_reach(table, army, enemies, blocks.enemies, out[first_pair:])
    if fight.has_magic:
        charms = out[first_pair + blocks.own * blocks.enemies :]
        _describe_magic(fight, table, army, facing(seat), charms)
        _describe_magic(fight, table, enemies, facing(seat), charms[blocks.own * CHARMS :])
