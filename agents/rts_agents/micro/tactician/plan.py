"""A plan says how each unit fights from now on."""

from enum import IntEnum
from typing import Annotated

import numpy as np

from rts_gym.arena.lanes import LANES, groups, load, store
from rts_gym.arena.state import MAX_KINDS, Column
from rts_gym.compiled import I64, Vector, kernel, record


class Aim(IntEnum):
    """How a unit chooses among the enemies in range."""

    THREAT = 0  # the one whose death soonest spares us the most damage
    CLOSEST = 1
    CROWD = 2  # the one round which its splash does most


class Footwork(IntEnum):
    """What a unit does when it is not striking."""

    STAND = 0  # closes with the closest enemy, and waits
    KITE = 1  # backs away from an enemy in range
    DANCE = 2  # backs away only from enemies that it outranges
    BOUNCE = 3  # backs out of range, and returns as its weapon is loaded
    PRESS = 4  # closes with the best target nearby
    HUNT = 5  # goes for the best target further off, past those in range
    EVADE = 6  # flees whatever could hit it, even when loaded
    SPREAD = 7  # steps away from its closest friend, against splash


AIMS, FOOTWORKS = len(Aim), len(Footwork)


@record
class Plan:
    aim: Column
    footwork: Column
    detour: Column  # an order that comes before the footwork
    detour_until: Column
    silent: I64  # the slots that do not stop to strike on their detour
    urgency: Annotated[Vector[np.int32], MAX_KINDS]  # doublings of an enemy kind's threat


@kernel
def copy_plan(source: Plan, copy: Plan, slots: int) -> None:
    copy.silent = source.silent
    for first in groups(slots):
        store(copy.aim, first, load(source.aim, first))
        store(copy.footwork, first, load(source.footwork, first))
        store(copy.detour, first, load(source.detour, first))
        store(copy.detour_until, first, load(source.detour_until, first))
    for first in range(0, MAX_KINDS, LANES):
        store(copy.urgency, first, load(source.urgency, first))
