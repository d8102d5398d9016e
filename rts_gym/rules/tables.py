"""The rules as the engine reads them. Times are in ticks and distances in tiles."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

from rts_gym.compiled import I8, I16, I32, I64, kernel, record

TICKS_PER_SECOND = 30
MAX_KINDS = 48  # a set of kinds is the bits of one integer
MAX_SIGHT = 15


class Role(IntEnum):
    NONE = 0
    WORKER = 1
    SOLDIER = 2  # any other unit that moves
    BUILDING = 3
    UPGRADE = 4


class Domain(IntEnum):
    """Bits, so that a weapon's targets and a terrain's users are sets of them."""

    LAND = 1
    SEA = 2
    AIR = 4


class Resource(IntEnum):
    GOLD = 1
    WOOD = 2


class Effect(IntEnum):
    NONE = 0
    HEAL = 1
    STORM = 2


@record
class Weapon:
    targets: I8  # domains; none for the unarmed
    min_range: I8
    range: I8
    flight: I8  # a shot's ticks per tile
    homing: bool  # else it hits whatever stands where it was aimed
    splash_percent: I8
    spares_workers: bool  # unless told to attack one
    basic: I16
    piercing: I16
    windup: I16
    reload: I16


@record
class Spell:
    effect: I8
    radius: I8
    strikes: I8
    mana: I16  # per storm, or per hit point healed
    range: I16
    ticks: I16
    damage: I16


@record
class Kind:
    """A type of unit, building or upgrade."""

    role: I8
    domain: I8
    side: I8
    sight: I8
    reaction: I8  # the distance at which it starts a fight
    priority: I8  # as a target
    organic: bool
    shore: bool
    hp: I16
    armour: I16  # for an upgrade, what it adds, as with weapon.piercing
    step_ticks: I16
    weapon: Weapon
    spell: Spell
    eats: I8
    feeds: I8
    stores: I8  # resources
    gold_bonus_percent: I8
    wood_bonus_percent: I8
    needs_site: bool  # a worker builds it
    ticks: I16
    gold: I32
    wood: I32
    worth: I32  # gold and wood, with those of the buildings that it was upgraded from
    # Sets of kinds.
    made_at: I64
    requires: I64
    counts_as: I64  # a castle counts as a castle, a keep and a hall
    affects: I64


@record
class Constants:
    start_gold: I32
    start_wood: I32
    time_limit: I32
    load: I16
    mine_ticks: I16
    depot_ticks: I16
    chop_ticks: I16
    repair_ticks: I16
    repair_hp: I16
    repair_cost: I16
    site_refund_percent: I16
    start_mana: I16
    max_mana: I16
    kind_count: I8
    # The kinds with which a player starts.
    hall: I8
    farm: I8
    peasant: I8


@record
class RuleTable:
    constants: Constants
    kinds: Annotated[Sequence[Kind], MAX_KINDS]


@kernel
def contains(kinds: int, kind: int) -> bool:
    return (kinds >> kind) & 1 == 1
