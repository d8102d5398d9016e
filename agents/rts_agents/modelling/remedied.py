"""Our hierarchical model: the paper's, with the remedies that its discussion suggests.

- A neutral start: there are fuzzy sets for each minute, and in the first all styles' are alike.
- Attacks are enemy fighters near home, not losses, so our own attacks are not mistaken for them.
- Buildings stay remembered, and only units are discounted.
- Its tendencies are counted in recorded games, like the sets of the top level.

The remaining remedy, harder scouting of defensive opponents, is `policies.scout_harder`.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from rts_gym.envs.classify.evidence import (
    CLOCK_SCALE,
    COUNT_SCALE,
    TICKS_PER_MINUTE,
    Feature,
    amounts,
)
from rts_gym.envs.classify.steps import DEADLINE_TICKS
from rts_gym.envs.classify.styles import FAMILIES, STYLES

MINUTES = DEADLINE_TICKS // TICKS_PER_MINUTE
# Where one level of a cue ends and the next begins.
SHARE_EDGES = (0.001, 0.02, 0.06)
COUNT_EDGES = (0.3, 2.5, 6.5)
LEVELS = len(COUNT_EDGES) + 1
LEAST_MEMBERSHIP = 0.02  # so that no single cue rules a style out

Floats = NDArray[np.float32]


class RemediedModel:
    """It learns from recorded steps, as [step, feature], with a style's number as each's label."""

    def __init__(self, names: Sequence[str], features: Floats, labels: NDArray[np.int8]) -> None:
        units = [name.removeprefix("raiding_") for name in names if name.startswith("raiding_")]
        kinds = [name.removeprefix("met_") for name in names if name.startswith("met_")]
        cues = [f"{'fresh' if kind in units else 'met'}_{kind}" for kind in kinds]
        self._columns = [names.index(cue) for cue in cues]
        minutes, levels = self._read(features)
        counts = np.zeros((MINUTES, levels.shape[-1], LEVELS, len(STYLES)))
        np.add.at(counts, (minutes, np.arange(levels.shape[-1]), levels, labels[:, None]), 1)
        for family in FAMILIES:  # the first cue is the top level's, and knows only families
            counts[:, 0, :, family] = counts[:, 0, :, family].sum(axis=-1, keepdims=True)
        memberships = counts / np.maximum(counts.sum(axis=2, keepdims=True), 1)
        self._log_memberships = np.log(memberships + LEAST_MEMBERSHIP, dtype=np.float32)

    def confidences(self, features: Floats) -> Floats:
        """From [..., feature] to [..., style]: the product of a style's memberships, normalised."""
        minutes, levels = self._read(features)
        scores = sum(
            self._log_memberships[minutes[..., 0], cue, levels[..., cue]]
            for cue in range(levels.shape[-1])
        )
        return softmax(scores, axis=-1)

    def _read(self, features: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The minute, and the level of each cue."""
        ticks = amounts(features[..., [Feature.CLOCK]], CLOCK_SCALE).round().astype(np.intp)
        attacks = np.digitize(features[..., [Feature.ATTACK_SHARE]], SHARE_EDGES)
        kinds = np.digitize(amounts(features[..., self._columns], COUNT_SCALE), COUNT_EDGES)
        minutes = np.minimum(ticks // TICKS_PER_MINUTE, MINUTES - 1)
        return minutes, np.concatenate([attacks, kinds], axis=-1)
