"""What the observation of RTS-Micro-v0 holds: the clocks, a block for each unit, who can hit whom,
and where there is magic a second block for each unit."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated, NamedTuple

import numpy as np

from rts_gym.arena.lanes import LANES
from rts_gym.arena.scenarios import Scenario
from rts_gym.arena.state import MAX_KINDS
from rts_gym.arena.units import Units
from rts_gym.compiled import I32, I64, Matrix, Vector, new_records, record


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
    kinds: I64  # a set
    flag_of: Annotated[Vector[np.int32], MAX_KINDS]  # by kind: its place in a block
    # Working space: a row holds one feature of eight units.
    sheet: Annotated[Matrix[np.float32], (max(TRAITS, CHARMS), LANES)]


class Capacity(NamedTuple):
    """The armies that an env's spaces have room for."""

    own: int
    enemies: int
    kinds: tuple[str, ...]
    has_magic: bool

    @classmethod
    def of(cls, scenarios: Sequence[Scenario], units: Units) -> Capacity:
        kinds = {name for each in scenarios for name in each.first + each.second}
        own = max(len(each.first) for each in scenarios)
        enemies = max(len(each.second) for each in scenarios)
        has_magic = any(units.table[0].magic[units.kind(name)].is_used for name in kinds)
        return cls(own, enemies, tuple(sorted(kinds)), has_magic)

    def holds(self, other: Capacity) -> bool:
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
        kinds = np.array([units.kind(name) for name in self.kinds], np.int64)
        only.flag_of[kinds] = range(TRAITS, only.width)
        only.kinds = np.bitwise_or.reduce(1 << kinds)
        return blocks
