"""What each kind of unit is worth against the army that it faces."""

import math
from typing import Annotated

import numpy as np

from rts_agents.micro.tactician.plan import Plan
from rts_gym.arena.state import (
    MAX_KINDS,
    MAX_UNITS,
    NOBODY,
    Army,
    Fight,
    UnitTable,
    blow_of,
    is_over,
    winner,
)
from rts_gym.arena.units import MAX_SOFTNESS
from rts_gym.compiled import Matrix, kernel, record
from rts_gym.compiled.bits import members

LEAST_THREAT = 0.05  # even a harmless enemy must die for a win
SPLASH_PIXELS = 60  # of middle radius, which count as one more victim
SAFE_MARGIN = 48  # beyond an enemy's reach


@record
class Matchups:
    threat: Annotated[Matrix[np.float64], (2, MAX_KINDS)]  # damage a frame, by seat and kind
    scale: float  # both armies' strength when the threats were weighed
    # By our kind and the enemy's slot.
    softness: Annotated[Matrix[np.int32], (MAX_KINDS, MAX_UNITS)]  # as `Kind.softness`
    danger: Annotated[Matrix[np.int32], (MAX_KINDS, MAX_UNITS)]  # a radius; 0 if it is harmless


@kernel
def _kinds_of(army: Army) -> int:
    kinds = 0
    for slot in members(army.alive):
        kinds |= 1 << army.kind[slot]
    return kinds


@kernel
def _damage_rate(table: UnitTable, attacker: int, army: Army, slot: int) -> float:
    """The mean over what is left of the unit's shields and body."""
    blow, shields = blow_of(table, attacker, army.kind[slot]), army.shields[slot]
    if blow.cooldown == 0:
        return 0.0
    blows = shields / blow.on_shields + (army.hp[slot] - shields) / blow.on_body
    return army.hp[slot] / (blows * blow.cooldown)


@kernel
def _strength(matchups: Matchups, fight: Fight, seat: int) -> float:
    """By Lanchester's square law, the roots of damage times hit points add up."""
    army, strength = fight.armies[seat], 0.0
    for slot in members(army.alive):
        strength += math.sqrt(matchups.threat[seat, army.kind[slot]] * army.hp[slot])
    return strength


@kernel
def weigh_threats(matchups: Matchups, fight: Fight, table: UnitTable) -> None:
    for seat in range(2):
        enemies = fight.armies[1 - seat]
        for kind in members(_kinds_of(fight.armies[seat])):
            damage = hp = 0.0
            for enemy in members(enemies.alive):
                damage += _damage_rate(table, kind, enemies, enemy) * enemies.hp[enemy]
                hp += enemies.hp[enemy]
            victims = 1 + table.kinds[kind].splash[1] / SPLASH_PIXELS
            matchups.threat[seat, kind] = max(victims * damage / hp, LEAST_THREAT)
    matchups.scale = _strength(matchups, fight, 0) + _strength(matchups, fight, 1)


@kernel
def rank_targets(matchups: Matchups, fight: Fight, table: UnitTable, seat: int, plan: Plan) -> None:
    enemies = fight.armies[1 - seat]
    for kind in members(_kinds_of(fight.armies[seat])):
        for enemy in members(enemies.alive):
            other = enemies.kind[enemy]
            relief = _damage_rate(table, kind, enemies, enemy) * matchups.threat[1 - seat, other]
            relief *= 2.0 ** plan.urgency[other]
            softness = 32 * table.kinds[kind].dpf / (relief + 1e-9)
            matchups.softness[kind, enemy] = int(min(softness + 1, MAX_SOFTNESS))
            can_hit = blow_of(table, other, kind).cooldown > 0
            matchups.danger[kind, enemy] = (table.kinds[other].reach + SAFE_MARGIN) * can_hit


@kernel
def judge(matchups: Matchups, fight: Fight, seat: int) -> float:
    """The lead in strength, as a share of the armies as they were and as they are. A draw is 0."""
    if is_over(fight) and winner(fight) == NOBODY:
        return 0.0
    own, enemy = _strength(matchups, fight, seat), _strength(matchups, fight, 1 - seat)
    return (own - enemy) * (1 / matchups.scale + 0.5 / (own + enemy))
