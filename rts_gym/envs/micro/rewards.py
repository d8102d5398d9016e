"""The reward of RTS-Micro-v0: the outcome, and the changes of three potentials.

A potential depends on the present state alone, so hit points or shields that come back take back
what their loss earned, and a loop of states earns nothing.
"""

from enum import IntEnum

import numpy as np

from rts_gym.arena.lanes import count
from rts_gym.arena.state import NOBODY, Army, Fight, UnitTable, winner
from rts_gym.compiled import Vector, kernel


class Term(IntEnum):
    OUTCOME = 0
    DAMAGE = 1  # the share of the enemy's hit points that is gone
    KILLS = 2  # the share of its units
    WOUNDS = 3  # the share of the own hit points


TERM_NAMES = tuple(term.name.lower() for term in Term)
# By term. Any win returns more than any draw, and any draw more than any loss.
WEIGHTS = (1.0, 0.5, 0.25, -0.25)


@kernel
def _share_lost(table: UnitTable, army: Army) -> float:
    left, whole = 0, 0
    for slot in range(army.slots):
        left += army.hp[slot]
        whole += table.kinds[army.kind[slot]].hp
    return 1.0 - left / whole


@kernel
def measure(fight: Fight, table: UnitTable, seat: int, potentials: Vector[np.float64]) -> None:
    enemies, victor = fight.armies[1 - seat], winner(fight)
    potentials[Term.OUTCOME] = 0.0 if victor == NOBODY else 1.0 if victor == seat else -1.0
    potentials[Term.DAMAGE] = _share_lost(table, enemies)
    potentials[Term.KILLS] = 1.0 - count(enemies.alive) / enemies.slots
    potentials[Term.WOUNDS] = _share_lost(table, fight.armies[seat])
    for term in range(len(WEIGHTS)):
        potentials[term] *= WEIGHTS[term]
