"""Guess how a fight in the full game would end, by playing it in the arena."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rts_gym.arena.bout import Bout
from rts_gym.arena.deployment import clear_field
from rts_gym.arena.lanes import count
from rts_gym.arena.schema import MAX_HP
from rts_gym.arena.scripts import Script, play_out
from rts_gym.arena.state import MAX_UNITS, NEVER, Army, UnitTable, enlist, facing
from rts_gym.arena.turn import check_survivors
from rts_gym.arena.units import TILE, UnitsChoice, load_units
from rts_gym.compiled import Vector, entry, kernel, new_records
from rts_gym.compiled.bits import members
from rts_gym.errors import InputError

FIELD = 2048
TIME_LIMIT = 3600
FILES = 8  # units abreast


class Prediction(NamedTuple):
    own_left: float  # the share of the army's strength that is left: price times health
    enemy_left: float
    own_survivors: int
    enemy_survivors: int
    ticks: int

    @property
    def advantage(self) -> float:
        """From -1, a loss that costs the enemy nothing, to 1, a win without a scratch."""
        return self.own_left - self.enemy_left


class Predictor:
    """Give it the game's `Rules`. It reuses one buffer, so each thread needs its own."""

    def __init__(self, units: UnitsChoice = None) -> None:
        self.units = load_units(units)
        self._bouts = new_records(Bout, 1)

    def predict(
        self, own: Sequence[tuple[str, int]], enemy: Sequence[tuple[str, int]]
    ) -> Prediction:
        """Two armies of (name, hit points) meet in ranks, and each attacks the closest enemy.

        If an army has over 64 units, both are thinned alike, and survivors count only those kept.
        """
        stride = -(-max(len(own), len(enemy), 1) // MAX_UNITS)
        own, enemy = own[::stride], enemy[::stride]
        kinds = np.array([self.units.kind(name) for name, _ in (*own, *enemy)], np.int64)
        hps = [min(hp, MAX_HP) for _, hp in (*own, *enemy)]
        if min(hps, default=1) < 1:
            raise InputError(f"hit points must be at least 1, not {min(hps)}")
        table = self.units.table
        return Prediction(*_predict(self._bouts, table, kinds, np.array(hps, np.int64), len(own)))


@kernel
def _strength(army: Army, table: UnitTable) -> float:
    strength = 0.0
    for slot in members(army.alive):
        kind = table.kinds[army.kind[slot]]
        strength += max(kind.worth, 1) * army.hp[slot] / kind.hp
    return strength


@kernel
def _fall_in(army: Army, table: UnitTable, seat: int, kind: int, hp: int) -> None:
    """Units stand a tile apart, about as far back as they can shoot."""
    rank, file = army.slots // FILES, army.slots % FILES
    x = -(TILE + table.kinds[kind].reach // 2 + rank * TILE)
    y = (file + 1) // 2 * TILE * facing(file % 2)
    slot = enlist(army, table, kind, x * facing(seat), y * facing(seat))
    lost = max(army.hp[slot] - hp, 0)
    army.hp[slot] -= lost
    army.shields[slot] = max(army.shields[slot] - lost, 0)


@entry
def _predict(
    bouts: Sequence[Bout],
    tables: Sequence[UnitTable],
    kinds: Vector[np.int64],
    hps: Vector[np.int64],
    own_size: int,
) -> tuple[float, float, int, int, int]:
    fight, table = bouts[0].fight, tables[0]
    own, enemy = fight.armies[0], fight.armies[1]
    clear_field(fight, FIELD, FIELD, TIME_LIMIT)
    for unit in range(len(kinds)):
        seat = int(unit >= own_size)
        _fall_in(fight.armies[seat], table, seat, kinds[unit], hps[unit])
    own_before, enemy_before = _strength(own, table), _strength(enemy, table)
    check_survivors(fight, table)
    play_out(fight, table, Script.ATTACK_CLOSEST, bouts[0].moves, NEVER)
    own_left = _strength(own, table) / own_before if own.slots else 0.0
    enemy_left = _strength(enemy, table) / enemy_before if enemy.slots else 0.0
    return own_left, enemy_left, count(own.alive), count(enemy.alive), fight.frame
