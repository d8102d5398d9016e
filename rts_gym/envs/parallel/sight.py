"""What each unit of an army sees of a fight: the part of the whole observation that is near it."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from rts_gym.arena.bout import Bout
from rts_gym.arena.state import Fight, facing
from rts_gym.arena.units import Units
from rts_gym.compiled import Matrix, Vector, entry, kernel
from rts_gym.compiled.bits import members
from rts_gym.envs.micro.actions import FIRST_ATTACK
from rts_gym.envs.micro.capacity import Capacity, Charm
from rts_gym.envs.micro.observations import OFFSET_SCALE, Row

# The traits of the whole observation that tell nothing of any other unit.
BODY_TRAITS = ("health", "shields", "reload", "busy")


class Relation(IntEnum):
    """How a unit's block begins. Its traits follow."""

    SEEN = 0
    DX = 1
    DY = 2
    IN_RANGE = 3


RELATIONS = len(Relation)


class Sight:
    """Units are numbered through both armies: the own slots, and then the enemy's."""

    def __init__(self, capacity: Capacity, units: Units, pixels: int) -> None:
        self._radii = np.maximum(units.table["kinds"]["reach"][0], pixels)  # by kind
        own = [f"own_{slot}" for slot in range(capacity.own)]
        enemies = [f"enemy_{slot}" for slot in range(capacity.enemies)]
        relations = [relation.name.lower() for relation in Relation]
        traits = [*BODY_TRAITS, *(f"is_{kind}" for kind in capacity.kinds)]
        traits += [charm.name.lower() for charm in Charm if capacity.has_magic]
        self.names = (
            "clock",
            *(f"self_{trait}" for trait in ("x", "y", *traits)),
            *(f"{unit}_{trait}" for unit in own + enemies for trait in (*relations, *traits)),
        )
        # Where the parts are in the whole observation.
        place = {name: number for number, name in enumerate(capacity.observation_names())}
        self._selves = np.array(
            [[place["clock"], *(place[f"{u}_{t}"] for t in ("x", "y", *traits))] for u in own]
        )
        self._traits = np.array([[place[f"{u}_{t}"] for t in traits] for u in own + enemies])
        self._reaches = np.array(
            [[place[f"{u}_reaches_{slot}"] for slot in range(capacity.enemies)] for u in own]
        )
        # The unit that each action from the first attack on is aimed at; drinking comes after them.
        at_enemies = list(range(capacity.own, capacity.own + capacity.enemies))
        casts = at_enemies + list(range(capacity.own)) if capacity.has_magic else []
        self._aims = np.array(at_enemies + casts)

    def look(
        self, bouts: Sequence[Bout], seat: int, whole: Row, masks: Vector[np.bool_]
    ) -> tuple[Matrix[np.float32], Matrix[np.bool_]]:
        """A row of observation and of mask for each own slot, from those of the whole army."""
        own, places = len(self._selves), (self._selves, self._traits, self._reaches)
        rows = np.zeros((own, len(self.names)), np.float32)
        is_seen = np.zeros((own, len(self._traits)), np.bool_)
        _fill_rows(bouts, seat, self._radii, *places, whole, rows, is_seen)
        heads = masks.reshape(own, -1).copy()
        heads[:, FIRST_ATTACK : FIRST_ATTACK + len(self._aims)] &= is_seen.take(self._aims, axis=1)
        return rows, heads


@kernel
def _gather(whole: Row, places: Vector[np.int64], out: Row) -> None:
    for feature in range(len(places)):
        out[feature] = whole[places[feature]]


@kernel
def _relate(
    fight: Fight, seat: int, slot: int, side: int, other: int, radius: int, out: Row
) -> bool:
    """If a unit sees the one in slot `other` of seat `side`, note that and the way there."""
    army, others = fight.armies[seat], fight.armies[side]
    dx = (others.x[other] - army.x[slot]) * facing(seat)
    dy = (others.y[other] - army.y[slot]) * facing(seat)
    if others.hp[other] == 0 or dx * dx + dy * dy > radius * radius:
        return False
    out[Relation.SEEN] = 1.0
    out[Relation.DX] = 0.5 + 0.5 * dx / (abs(dx) + OFFSET_SCALE)
    out[Relation.DY] = 0.5 + 0.5 * dy / (abs(dy) + OFFSET_SCALE)
    return True


@entry
def _fill_rows(
    bouts: Sequence[Bout],
    seat: int,
    radii: Vector[np.int32],
    selves: Matrix[np.int64],
    traits: Matrix[np.int64],
    reaches: Matrix[np.int64],
    whole: Row,
    rows: Matrix[np.float32],
    is_seen: Matrix[np.bool_],
) -> None:
    """`rows` and `is_seen` must be blank, as they stay for the dead."""
    fight, own = bouts[0].fight, len(selves)
    for slot in members(fight.armies[seat].alive):
        radius = radii[fight.armies[seat].kind[slot]]
        _gather(whole, selves[slot], rows[slot])
        for unit in range(len(traits)):
            block = rows[slot][selves.shape[1] + unit * (RELATIONS + traits.shape[1]) :]
            side, other = (seat, unit) if unit < own else (1 - seat, unit - own)
            if _relate(fight, seat, slot, side, other, radius, block):
                is_seen[slot, unit] = True
                block[Relation.IN_RANGE] = 0.0 if unit < own else whole[reaches[slot, other]]
                _gather(whole, traits[unit], block[RELATIONS:])
