"""Policies of RTS-Classify-v0 that follow a rule or a model."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from rts_gym.envs.classify.evidence import CLOCK_SCALE, TICKS_PER_MINUTE, Feature, amounts
from rts_gym.envs.classify.steps import FIRST_DECLARATION, LAST_CALL, Action
from rts_gym.envs.full.observations import AGE_SCALE

FIRST_SCOUT_TICK = 3 * TICKS_PER_MINUTE // 2
CALM_TICKS = 2 * TICKS_PER_MINUTE

Floats = NDArray[np.float32]
Masks = NDArray[np.bool_]


class Model(Protocol):
    def confidences(self, features: Floats) -> Floats: ...


def scout_as_usual(observations: Floats, masks: Masks) -> NDArray[np.int64]:
    """The paper's way: only the host's routine scouts, alike against everyone."""
    return np.full(len(masks), Action.WAIT)


def scout_harder(observations: Floats, masks: Masks) -> NDArray[np.int64]:
    """One bold scout after another, for as long as the opponent has not attacked lately."""
    is_time = amounts(observations[:, Feature.CLOCK], CLOCK_SCALE) >= FIRST_SCOUT_TICK
    is_calm = observations[:, Feature.ATTACK_AGE] >= CALM_TICKS / (CALM_TICKS + AGE_SCALE)
    return np.where(is_time & is_calm & masks[:, Action.SCOUT], Action.SCOUT, Action.WAIT)


@dataclass(frozen=True)
class DeclareWhenSure:
    """Scouts harder until the model is this confident of a style, or until the last call."""

    model: Model
    confidence: float = 0.9

    def __call__(self, observations: Floats, masks: Masks) -> NDArray[np.int64]:
        confidences = self.model.confidences(observations)
        declares = (confidences.max(axis=1) >= self.confidence) | (observations[:, LAST_CALL] > 0)
        declarations = FIRST_DECLARATION + confidences.argmax(axis=1)
        return np.where(declares, declarations, scout_harder(observations, masks))
