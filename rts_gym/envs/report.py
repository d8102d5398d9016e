"""What every core tells its env after a step, and how potentials become rewards."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from rts_gym.compiled import Matrix, Vector, kernel

OUTCOME_TERM = 0  # in every env; shaping leaves it alone


class Fact(IntEnum):
    """What `info` reports at every step."""

    TICK = 0
    REFUSAL = 1
    ILLEGAL_ACTIONS = 2


class Report(NamedTuple):
    """A row for each game. The core overwrites it, so the envs hand out copies."""

    observations: Matrix[np.float32]
    masks: Matrix[np.bool_]
    terms: Matrix[np.float64]
    facts: Matrix[np.int64]
    rewards: Vector[np.float64]


@kernel
def settle(terms: Vector[np.float64], potentials: Vector[np.float64], shaping: float) -> float:
    """Move the new potentials from `terms` to `potentials`, leave their changes, and sum those."""
    reward = 0.0
    for term in range(len(terms)):
        now = terms[term] * (1.0 if term == OUTCOME_TERM else shaping)
        terms[term], potentials[term] = now - potentials[term], now
        reward += terms[term]
    return reward
