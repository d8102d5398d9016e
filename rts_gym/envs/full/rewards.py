"""The reward of RTS-Full-v0: the outcome, and the changes of three potentials.

Each potential lies between 0 and its weight, and a win fills them all. So a loop of states earns
nothing, every win earns the same however long it takes, and no other ending earns as much.
"""

from enum import IntEnum

import numpy as np

from rts_gym.compiled import Vector, kernel
from rts_gym.envs.full.observations import squash
from rts_gym.game.lookup import enemy_of
from rts_gym.game.state import Game, Player
from rts_gym.rules.tables import Role


class Term(IntEnum):
    OUTCOME = 0
    ECONOMY = 1  # the worth of its workers
    ARMY = 2  # the worth of its armed soldiers
    DAMAGE = 3  # the worth of the enemies that it has seen destroyed


TERM_NAMES = tuple(term.name.lower() for term in Term)
# By term. The outcome is a potential too: 0 until the end, and then 1, -1 or 0.
WEIGHTS = (1.0, 0.2, 0.4, 0.4)
ECONOMY_SCALE = 6000
ARMY_SCALE = 10_000
DAMAGE_SCALE = 20_000


@kernel
def measure_potentials(game: Game, player: Player, potentials: Vector[np.float64]) -> None:
    workers, soldiers = 0, 0
    for index in range(game.constants.kind_count):
        kind = player.kinds[index]
        if kind.role == Role.WORKER:
            workers += player.owned[index] * kind.worth
        elif kind.role == Role.SOLDIER and kind.weapon.targets != 0:
            soldiers += player.owned[index] * kind.worth
    outcome = int(player.buildings > 0) - int(enemy_of(game, player).buildings > 0)
    potentials[Term.OUTCOME] = outcome
    potentials[Term.ECONOMY] = squash(workers, ECONOMY_SCALE)
    potentials[Term.ARMY] = squash(soldiers, ARMY_SCALE)
    potentials[Term.DAMAGE] = squash(player.tally.worth_destroyed, DAMAGE_SCALE)
    for term in range(len(WEIGHTS)):
        potentials[term] = WEIGHTS[term] * (1.0 if outcome > 0 else potentials[term])
