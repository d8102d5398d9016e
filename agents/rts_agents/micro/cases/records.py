"""Cases as compiled code holds them. Places are in the agent's own frame; a unit is its slot."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

import numpy as np

from rts_gym.arena.state import FRAMES_PER_SECOND, MAX_KINDS, MAX_UNITS, STEP_FRAMES, Column
from rts_gym.compiled import I8, I16, I32, I64, Matrix, Vector, record

DECISION_FRAMES = FRAMES_PER_SECOND  # between retrievals
REFLEX_FRAMES = STEP_FRAMES  # between looks at the behaviours
GLANCES = DECISION_FRAMES // REFLEX_FRAMES
OWN, ENEMY = 0, 1  # the sides of a situation
NO_CASE = -1


class Matching(IntEnum):
    SORTED = 0  # both sides by falling hit points
    SIMILAR = 1
    COMMITTED = 2  # by slot
    REVERSED = 3  # as SORTED, with the enemy by rising hit points
    STEADY = 4  # as REVERSED, within each kind, and a rank changes only for a clear difference


class Attribute(IntEnum):
    HP = 0
    MANA = 1
    X = 2
    Y = 3
    ACTIVITY = 4


class Task(IntEnum):
    FIGHT = 0  # the closest enemy, as a unit does that has no orders
    ATTACK = 1
    HOLD = 2
    MOVE = 3
    RETREAT = 4
    CAST = 5
    DRINK = 6


class Habit(IntEnum):
    """The behaviours, as `schema.Behaviours` explains them. 0 switches one off."""

    RETREAT = 0
    DODGE = 1
    SAFE_DISTANCE = 2
    LEASH = 3
    KITE = 4
    CHASE = 5
    SHUN_STORMS = 6
    SPARE_FRIENDS = 7
    CAST = 8
    HEAL = 9
    DRINK = 10


ATTRIBUTES, HABITS = len(Attribute), len(Habit)
Habits = Vector[np.int16]  # by Habit


@record
class Method:
    matching: I8
    formation: bool
    activity: bool
    at_random: bool
    weights: Annotated[Vector[np.float64], ATTRIBUTES]


@record
class Sketch:
    """A unit in a situation."""

    kind: I16
    hp: I16
    mana: I16
    x: I16
    y: I16
    activity: I16  # the way that it has made in a second, as a percentage of what it could
    attributes: Annotated[Vector[np.float32], ATTRIBUTES]  # as the metric compares them


@record
class Roll:
    alive: I64  # a set of slots
    living: I32
    ranked: Annotated[Vector[np.int8], MAX_UNITS]  # the first `living` are in use
    units: Annotated[Sequence[Sketch], MAX_UNITS]


@record
class Axes:
    """What places are measured from: the field's middle and east, or the formation's."""

    x: float
    y: float
    cos: float
    sin: float


@record
class Situation:
    # Sets of kinds. A case's are its condition: all that they name must be in the present's.
    own_kinds: I64
    enemy_kinds: I64
    casters: I64  # that can cast now
    drinkers: I64  # that have a potion
    axes: Axes
    sides: Annotated[Sequence[Roll], 2]


@record
class Job:
    task: I16
    target: I16  # a slot; for a healing spell, an own one
    x: I16
    y: I16


@record
class Solution:
    jobs: Annotated[Sequence[Job], MAX_UNITS]
    habits: Annotated[Matrix[np.int16], (MAX_KINDS, HABITS)]


@record
class StoredCase:
    situation: Situation
    solution: Solution


@record
class Glance:
    """What was seen a moment ago."""

    own_hp: Column
    x: Annotated[Matrix[np.int32], (2, MAX_UNITS)]  # by side
    y: Annotated[Matrix[np.int32], (2, MAX_UNITS)]


@record
class Memory:
    """The agent in one fight."""

    method: Method
    seat: I8
    taken: I64  # the slots whose jobs a person gives
    present: Situation  # as at the last decision
    partners: Annotated[Matrix[np.int8], (2, MAX_UNITS)]  # by side and slot: the case's slot
    case: I32  # the last retrieved
    orders: Solution  # adapted to the present
    no_habits: Annotated[Habits, HABITS]
    glances: Annotated[Sequence[Glance], GLANCES]  # a ring that holds the last second
    runners: I64  # the enemies that are running away
    played: Annotated[Vector[np.int8], MAX_UNITS]  # the case's slot whose job each unit has
    swaps: I32  # how often a unit has changed that while the case stayed the same
